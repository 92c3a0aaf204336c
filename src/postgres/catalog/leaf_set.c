#include "postgres/catalog/leaf_set.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_BITS = 64 };

static int32_t smaller(int32_t one, int32_t other)
{
    return one < other ? one : other;
}

static int32_t larger(int32_t one, int32_t other)
{
    return one > other ? one : other;
}

void leaf_set_clear(LeafSet *set)
{
    set->run_count = 0;
    set->size = 0;
}

void leaf_set_free(LeafSet *set)
{
    free(set->runs);
    *set = (LeafSet){0};
}

void leaf_set_add(LeafSet *set, int32_t first, int32_t end)
{
    if (first >= end) {
        return;
    }
    LeafRun *last = set->run_count > 0 ? &set->runs[set->run_count - 1] : NULL;
    if (last != NULL && last->first <= first && first <= last->end) {
        set->size += larger(0, end - last->end);
        last->end = larger(last->end, end);
        return;
    }
    RESERVE(set->runs, set->capacity, set->run_count + 1);
    set->runs[set->run_count++] = (LeafRun){first, end};
    set->size += end - first;
}

static int compare_runs(const void *one, const void *other)
{
    return ((const LeafRun *)one)->first - ((const LeafRun *)other)->first;
}

void leaf_set_sort(LeafSet *set)
{
    const int32_t count = set->run_count;
    if (count < 2) {
        return;
    }
    qsort(set->runs, (size_t)count, sizeof *set->runs, compare_runs);
    leaf_set_clear(set);
    for (int32_t i = 0; i < count; i++) {
        leaf_set_add(set, set->runs[i].first, set->runs[i].end);
    }
}

void leaf_set_copy(LeafSet *copy, const LeafSet *set)
{
    RESERVE(copy->runs, copy->capacity, set->run_count + 1);
    for (int32_t i = 0; i < set->run_count; i++) {
        copy->runs[i] = set->runs[i];
    }
    copy->run_count = set->run_count;
    copy->size = set->size;
}

int32_t leaf_set_at(const LeafSet *set, int32_t position)
{
    const LeafRun *run = set->runs;
    for (; position >= run->end - run->first; run++) {
        position -= run->end - run->first;
    }
    return run->first + position;
}

void leaf_set_intersect(const LeafSet *one, const LeafSet *other, LeafSet *both)
{
    leaf_set_clear(both);
    for (int32_t i = 0, j = 0; i < one->run_count && j < other->run_count;) {
        const LeafRun left = one->runs[i];
        const LeafRun right = other->runs[j];
        leaf_set_add(both, larger(left.first, right.first), smaller(left.end, right.end));
        if (left.end < right.end) {
            i++;
        } else {
            j++;
        }
    }
}

int32_t leaf_set_count_below(const LeafSet *set, int32_t end)
{
    int32_t count = 0;
    for (int32_t i = 0; i < set->run_count && set->runs[i].first < end; i++) {
        count += smaller(set->runs[i].end, end) - set->runs[i].first;
    }
    return count;
}

bool leaf_set_has(const LeafSet *set, int32_t leaf)
{
    int32_t run = 0;
    while (run < set->run_count && set->runs[run].end <= leaf) {
        run++;
    }
    return run < set->run_count && set->runs[run].first <= leaf;
}

static void add_to_few(LeafMarks *marks, const LeafSet *set)
{
    for (LeafWalk walk = leaf_walk(set); leaf_walk_next(&walk);) {
        int32_t position = 0;
        while (position < marks->count && marks->few[position] != walk.leaf) {
            position++;
        }
        if (position == marks->count) {
            marks->few[marks->count++] = walk.leaf;
        }
    }
}

int32_t leaf_marks_add(LeafMarks *marks, const LeafSet *set, int32_t leaf_count)
{
    const int32_t before = marks->count;
    if (before == leaf_count || set->size == leaf_count) {
        marks->count = leaf_count;
        return leaf_count - before;
    }
    if (marks->words == NULL && before + set->size <= FEW_LEAVES) {
        add_to_few(marks, set);
        return marks->count - before;
    }
    if (marks->words == NULL) {
        marks->words = NEW(uint64_t, leaf_count / WORD_BITS + 1);
        for (int32_t i = 0; i < before; i++) {
            marks->words[marks->few[i] / WORD_BITS] |= UINT64_C(1) << marks->few[i] % WORD_BITS;
        }
    }
    for (int32_t i = 0; i < set->run_count; i++) {
        for (int32_t leaf = set->runs[i].first; leaf < set->runs[i].end;) {
            const int32_t bits = smaller(WORD_BITS - leaf % WORD_BITS, set->runs[i].end - leaf);
            const uint64_t mask = UINT64_MAX >> (WORD_BITS - bits) << leaf % WORD_BITS;
            uint64_t *word = &marks->words[leaf / WORD_BITS];
            marks->count += __builtin_popcountll(mask & ~*word);
            *word |= mask;
            leaf += bits;
        }
    }
    return marks->count - before;
}

LeafMarks leaf_marks_copy(const LeafMarks *marks, int32_t leaf_count)
{
    LeafMarks copy = *marks;
    if (marks->words != NULL) {
        const int32_t words = leaf_count / WORD_BITS + 1;
        copy.words = memcpy(NEW(uint64_t, words), marks->words, (size_t)words * sizeof(uint64_t));
    }
    return copy;
}

void leaf_marks_clear(LeafMarks *marks)
{
    free(marks->words);
    *marks = (LeafMarks){0};
}
