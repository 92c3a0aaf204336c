/* The short cut through a long command: a client group that has shown itself steady is paused until
 * something changes, and its schedule is then put where it would have been. */
#ifndef PARTSIM_SIMULATE_ROLLOUT_PAUSES_H
#define PARTSIM_SIMULATE_ROLLOUT_PAUSES_H

#include "simulate/state.h"

/* What a group has done since it was last looked at. */
typedef struct {
    double began_ns;
    int64_t began_ended;
    int64_t began_on_time;
    int64_t length; /* in transactions */
    int64_t failures;
    /* If it is paused: */
    double served_share; /* of the load that is offered; INFINITY if it has no backlog */
    double failures_per_ns;
} Probe;

typedef struct {
    Simulation *simulation;
    Probe *probes; /* by group */
    /* Since the latest change: how long the command has been on a CPU, and what it got done. */
    double on_cpu_ns;
    double work_done_ns;
} Pauses;

Pauses pauses_make(Simulation *simulation);
void pauses_free(Pauses *pauses);
/* A transaction of the group has ended. `blocks` has the scripts that may now have to wait, or is
 * NULL. */
void pauses_note_end(Pauses *pauses, Group *group, Failure outcome, const bool *blocks);
/* Something has changed, so every group runs again. Returns how many transactions would have failed
 * meanwhile. */
double pauses_end(Pauses *pauses);

#endif
