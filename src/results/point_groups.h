/* The points of a sweep, grouped by the values of some of its keys. */
#ifndef PARTSIM_RESULTS_POINT_GROUPS_H
#define PARTSIM_RESULTS_POINT_GROUPS_H

#include "results/result_set.h"

/* Bit k stands for swept key k. */
typedef uint64_t KeyMask;

static inline KeyMask key_bit(int32_t key)
{
    return key < 0 ? 0 : (KeyMask)1 << key;
}

/* Groups are numbered in the order of their first points. */
typedef struct {
    int32_t count;
    int32_t *group_of;    /* by point */
    int32_t *first_point; /* by group */
} PointGroups;

PointGroups point_groups(Arena *arena, const ResultSet *set, KeyMask keys);
/* The keys that do not have one value at all points. */
KeyMask varying_keys(const ResultSet *set);

#endif
