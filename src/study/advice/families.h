/* The layouts that are worth trying for a table, given what its statements filter on. */
#ifndef PARTSIM_STUDY_ADVICE_FAMILIES_H
#define PARTSIM_STUDY_ADVICE_FAMILIES_H

#include "study/advice/layout.h"

enum { MOST_ADVISED_LEAVES = 10000 };

/* Layouts that differ only in their count, from the fewest partitions to the most. */
typedef struct {
    Layout *layouts;
    int32_t count;
} Family;

typedef struct {
    Family *items;
    int32_t count;
    Words passed_over; /* columns that statements filter on, beyond the limit for one strategy */
} Families;

/* Those of one level. Ranges of the table's age come first, if it has one. None is empty. */
Families families_for(Arena *arena, const Scenario *scenario, int32_t position);
/* The layout, with each partition hashed by that column. It may be empty. */
Family family_of_two_levels(Arena *arena, const Table *table, Layout top, int32_t column);

#endif
