/* The longest transaction of the workload that a batch would have to wait for. */
#ifndef PARTSIM_SIMULATE_ROLLOUT_BLOCKER_H
#define PARTSIM_SIMULATE_ROLLOUT_BLOCKER_H

#include "simulate/rollout/batch.h"
#include "simulate/rollout/script_locks.h"

typedef struct {
    int32_t script;    /* -1 if there is none */
    int32_t statement; /* of the batch: the first that must wait */
    double holds_ns;
    /* That transaction alone. It takes no time to reach the lock that conflicts. */
    TraceBuffer run;
} Blocker;

/* The caller frees `run` whatever is returned. */
bool blocker_find(const Batch *batch, const ScriptLocks *scripts, Blocker *blocker, Error *error);

#endif
