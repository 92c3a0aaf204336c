/* What `bench` times: a structure filled to a size, and one operation on it. */
#ifndef PARTSIM_STUDY_BENCH_OPERATIONS_H
#define PARTSIM_STUDY_BENCH_OPERATIONS_H

#include "structures/range_table.h"

typedef struct Subject Subject;

typedef struct {
    void (*fill)(Subject *subject, int32_t variant);
    void (*step)(Subject *subject, Counters *counters);
    bool step_empties; /* it is filled again, untimed, before each step */
} Operation;

Subject *subject_new(int32_t entries);
void subject_free(Subject *subject);
/* The steps that follow choose the same entries as the first steps did. */
void subject_rewind(Subject *subject);

/* Variants of bench_lookup: those of the range table, and then a hash table. */
enum { LOOKUP_HASH = RANGE_TABLE_VARIANT_COUNT, LOOKUP_VARIANT_COUNT };

const char *lookup_variant_name(int32_t variant);

extern const Operation bench_lookup;
extern const Operation bench_append;
extern const Operation bench_hash_change;
extern const Operation bench_short_transaction;
extern const Operation bench_empty_pass;
extern const Operation bench_full_pass;
extern const Operation bench_stats_find;
extern const Operation bench_stats_epoch;
extern const Operation bench_stats_flush;
extern const Operation bench_inheritor_find;
extern const Operation bench_check_fetch;
extern const Operation bench_check_evaluate;
extern const Operation bench_bounds_find;
extern const Operation bench_route_row;
extern const Operation bench_route_nothing;
extern const Operation bench_fast_path;

#endif
