/* Lock counts and backend memory, from connections that run the scripts step by step. */
#ifndef PARTSIM_LIVE_MEASURE_COUNTS_H
#define PARTSIM_LIVE_MEASURE_COUNTS_H

#include "live/pgbench/figures.h"
#include "live/server/adaptation.h"
#include "live/server/dsn.h"
#include "live/sql/names.h"

/* What was measured of one script. A number that was not is NAN. */
typedef struct {
    const char *name;
    const char *refusal; /* why the server does not run it; else NULL */
    const char *plan;    /* as in a result; NULL where the server does not tell */
    double locks;
    double fastpath_locks;
    double locks_sixth;
    double latency_ms; /* from the timed rounds */
    PageFigures pages;
    /* For planning those rounds: */
    double busy_s; /* of one warm run, round trips included */
    double asleep_s;
    int32_t lap_runs; /* 0 if each run touches every partition anyway */
} ScriptCounts;

typedef struct {
    const char *name;
    double longest_ms; /* of its runs, with their waits and retries; NAN if it had none */
} EventTime;

typedef struct {
    ScriptCounts *scripts; /* one for each client script */
    Adaptation *adaptation;
    EventTime *events; /* one for each; take_timings fills them */
} PointCounts;

ScriptCounts *script_counts_unknown(Arena *arena, const Scenario *scenario);
/* Runs each script until its plans have settled, with every free variable at 1, and rolls that back
 * if it can. Sets the figures of locks and, if the backend is a process that we can see,
 * backend_mb. A script that the server refuses is no failure: it gets a refusal. */
bool take_counts(const SqlTarget *target, const Dsn *dsn, PointCounts *counts, Figures *figures,
                 Error *error);

/* Takes advisory locks until the lock table is full: only for a fresh server of our own. */
bool take_lock_capacity(const Dsn *dsn, Figures *figures, Error *error);

#endif
