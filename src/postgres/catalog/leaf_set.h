/* Sets of a table's leaves: as runs, for a statement, and as a bitmap, for what a backend has met.
 */
#ifndef PARTSIM_POSTGRES_CATALOG_LEAF_SET_H
#define PARTSIM_POSTGRES_CATALOG_LEAF_SET_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int32_t first;
    int32_t end;
} LeafRun;

/* `LeafSet set = {0}` is empty. */
typedef struct {
    LeafRun *runs;
    int32_t run_count;
    int32_t capacity;
    int32_t size;
} LeafSet;

void leaf_set_clear(LeafSet *set);
void leaf_set_free(LeafSet *set);
/* Adds [first, end). Unless runs come in order, leaf_set_sort must follow. */
void leaf_set_add(LeafSet *set, int32_t first, int32_t end);
void leaf_set_sort(LeafSet *set);
void leaf_set_copy(LeafSet *copy, const LeafSet *set);
/* Its leaves are counted from 0. */
int32_t leaf_set_at(const LeafSet *set, int32_t position);
/* `both` is neither of the others. */
void leaf_set_intersect(const LeafSet *one, const LeafSet *other, LeafSet *both);
int32_t leaf_set_count_below(const LeafSet *set, int32_t end);
bool leaf_set_has(const LeafSet *set, int32_t leaf);

typedef struct {
    const LeafSet *set;
    int32_t run;
    int32_t leaf;
} LeafWalk;

/* for (LeafWalk walk = leaf_walk(set); leaf_walk_next(&walk);) uses walk.leaf. */
static inline LeafWalk leaf_walk(const LeafSet *set)
{
    return (LeafWalk){set, 0, set->run_count > 0 ? set->runs[0].first - 1 : 0};
}

static inline bool leaf_walk_next(LeafWalk *walk)
{
    const LeafSet *set = walk->set;
    if (walk->run < set->run_count && ++walk->leaf >= set->runs[walk->run].end &&
        ++walk->run < set->run_count) {
        walk->leaf = set->runs[walk->run].first;
    }
    return walk->run < set->run_count;
}

/* For asking about ascending leaves. It starts as {set, 0}. */
typedef struct {
    const LeafSet *set;
    int32_t run;
} LeafCursor;

/* Also lowers `end` to the next leaf for which the answer differs. */
static inline bool leaf_cursor_has(LeafCursor *cursor, int32_t leaf, int32_t *end)
{
    const LeafSet *set = cursor->set;
    while (cursor->run < set->run_count && set->runs[cursor->run].end <= leaf) {
        cursor->run++;
    }
    if (cursor->run == set->run_count) {
        return false;
    }
    const LeafRun run = set->runs[cursor->run];
    const int32_t change = run.first <= leaf ? run.end : run.first;
    *end = change < *end ? change : *end;
    return run.first <= leaf;
}

enum { FEW_LEAVES = 8 };

/* `LeafMarks marks = {0}` has none. A short-lived connection meets few, and needs no bitmap. */
typedef struct {
    uint64_t *words;
    int32_t few[FEW_LEAVES];
    int32_t count;
} LeafMarks;

/* Returns how many were not marked yet. */
int32_t leaf_marks_add(LeafMarks *marks, const LeafSet *set, int32_t leaf_count);
LeafMarks leaf_marks_copy(const LeafMarks *marks, int32_t leaf_count);
void leaf_marks_clear(LeafMarks *marks);

#endif
