/* Work counts: how many of each unit a backend did, by phase. */
#ifndef PARTSIM_POSTGRES_WORK_H
#define PARTSIM_POSTGRES_WORK_H

#include "postgres/costs.h"

typedef enum {
    PHASE_CLIENT,   /* the client's own CPU time */
    PHASE_PROTOCOL, /* messages, the socket and the context switch */
    PHASE_CONNECT,
    PHASE_PARSE,
    PHASE_PLAN,
    PHASE_LOCK,
    PHASE_EXECUTE,
    PHASE_STATISTICS,
    PHASE_COMMIT,
    PHASE_COUNT,
} Phase;

const char *phase_name(Phase phase);

typedef struct {
    double count[PHASE_COUNT][WORK_COST_COUNT];
    double cache_lines[PHASE_COUNT]; /* of per-relation data, which may have left the CPU caches */
    double extra_ns;                 /* the scripts' extra_cpu */
} Work;

#endif
