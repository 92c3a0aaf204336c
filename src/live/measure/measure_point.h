/* One point on one server: settings, tables, counts and timed rounds. */
#ifndef PARTSIM_LIVE_MEASURE_MEASURE_POINT_H
#define PARTSIM_LIVE_MEASURE_MEASURE_POINT_H

#include "live/measure/measure_plan.h"
#include "live/measure/timing.h"
#include "results/result.h"

/* A server, and what its scratch space holds. */
typedef struct {
    RealServer *server;
    uint64_t tables; /* the hash of their SQL; 0: none, or spoilt */
    bool has_grown;  /* by INSERTs alone, which other such points need not mind */
    Words notes;     /* about them, in the server's arena */
    Figures sizes;   /* as they were built */
} Workbench;

typedef struct {
    Status status;
    Figures figures;
    Adaptation adaptation; /* comes with the point's settings */
    ScriptCounts *scripts; /* in its arena */
    int32_t script_count;
    EventTime *events;
    int32_t event_count;
} PointOutcome;

/* A workload that fails as the simulated one can, on a full lock table for one, is an outcome. */
bool measure_point(Workbench *bench, const MeasureRequest *request, const TimingMethod *method,
                   const ScenarioFile *file, PointOutcome *outcome, Error *error);

#endif
