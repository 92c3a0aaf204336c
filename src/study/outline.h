/* What the analytic model expects of a scenario: a few milliseconds' work, which tells which
 * simulations are worth making. */
#ifndef PARTSIM_STUDY_OUTLINE_H
#define PARTSIM_STUDY_OUTLINE_H

#include "scenario/scenario.h"

/* Over all client groups, each as if the others were idle. */
typedef struct {
    double tps; /* a group that is overloaded counts with what it gets done */
    double latency_ms;
    double *group_latency_ms; /* these two by group; the caller frees the outline */
    int32_t *group_backends;
} Outline;

bool outline_make(const Scenario *scenario, Outline *outline, Error *error);
void outline_free(Outline *outline);

#endif
