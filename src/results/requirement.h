/* A condition on a result column, such as p99_ms<=5, total_mb<64GB or status=ok. */
#ifndef PARTSIM_RESULTS_REQUIREMENT_H
#define PARTSIM_RESULTS_REQUIREMENT_H

#include "base/words.h"
#include "bind/expr.h"
#include "results/columns.h"

typedef struct {
    const char *text;   /* as it was written */
    const char *column; /* as result_value takes it: "p99_ms", "lookup.p99_ms" */
    Comparison comparison;
    double limit;       /* in the column's unit */
    const char *word;   /* instead of the limit, for a column of text; else NULL */
    bool admits_errors; /* of the implied status=ok, where another condition limits them */
} Requirement;

/* The strings are put in the arena. */
bool requirement_parse(Arena *arena, const char *text, Origin origin, Requirement *requirement,
                       Error *error);
/* The same for the columns of another kind of record. A finder gives NULL on failure. */
typedef const ResultColumn *ColumnFinder(const char *name, Origin origin, Error *error);
bool requirement_parse_with(Arena *arena, const char *text, Origin origin, ColumnFinder *find,
                            Requirement *requirement, Error *error);
bool requirement_admits(const Requirement *requirement, ColumnValue value);
/* The figure that is compared; NAN for a column of text, or if the result lacks it. */
double requirement_value(const Requirement *requirement, const Result *result);
/* A figure that is not known meets nothing. A result that is overloaded or has not converged misses
 * every condition on status that a healthy one meets. */
bool requirement_is_met(const Requirement *requirement, const Result *result);
/* Fails if the column is that of a script or the like that the result lacks. */
bool requirement_applies(const Requirement *requirement, const Result *result, Error *error);
/* "p99_ms is 7.31" */
void requirement_describe_value(const Requirement *requirement, const Result *result, Text *text);

typedef struct {
    Requirement *items;
    int32_t count;
} Requirements;

/* Those of --require. A server that fails every transaction may well have a low latency, so
 * status=ok is put first, unless there are none or one of them is about status. */
bool requirements_parse(Arena *arena, Words texts, Requirements *requirements, Error *error);
/* The warning if a condition is on `locks`, and a script other than the first holds more; or NULL.
 */
const char *requirements_blind_spot(Arena *arena, Requirements requirements, const Result *result);
bool requirements_apply(Requirements requirements, const Result *result, Error *error);
/* NULL if all are met. */
const Requirement *requirements_first_unmet(Requirements requirements, const Result *result);

#endif
