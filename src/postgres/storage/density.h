/* From a sample of the places that a statement touched, to the distribution that it draws them
 * from. The sample has a few hundred places, and the table may have a billion. */
#ifndef PARTSIM_POSTGRES_STORAGE_DENSITY_H
#define PARTSIM_POSTGRES_STORAGE_DENSITY_H

#include "postgres/storage/pages.h"

/* Leaves are counted among those of their class. The other two run from 0 to 1 in each leaf. */
typedef enum { AXIS_LEAF, AXIS_KEY, AXIS_ARRIVAL, AXIS_COUNT } Axis;

/* Keeps a box from vanishing in a double, however many rows there are. */
#define LEAST_LENGTH 1e-13
#define ALL_ROWS ((Extent){0, 1})
#define FIRST_ROW ((Extent){0, LEAST_LENGTH})
#define LAST_ROW ((Extent){1 - LEAST_LENGTH, 1})

/* Some rows of a table. */
typedef struct {
    Extent on[AXIS_COUNT];
} RowBox;

typedef struct {
    RowBox box;
    double weight;
} Draw;

/* A part of the distribution, within which draws are even. */
typedef struct {
    RowBox box;
    double share; /* of all the weight */
    /* If not 0, it only meets so many boxes of the size of `unit`, which lie anywhere in `box`. */
    double unit_count;
    RowBox unit;
} Patch;

typedef struct {
    Patch *items;
    int32_t count;
} Patches;

/* The draws come from `runs` runs of a script, on a class of so many leaves. It reorders them. */
Patches density_estimate(Arena *arena, Draw *draws, int32_t count, int32_t runs, double leaves);

static inline double extent_length(Extent extent)
{
    return extent.to - extent.from;
}

#endif
