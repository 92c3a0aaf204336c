/* Work counts: how many of each unit a backend did, by phase. */
#ifndef PARTSIM_POSTGRES_COST_WORK_H
#define PARTSIM_POSTGRES_COST_WORK_H

#include "postgres/cost/costs.h"
#include "postgres/cost/footprints.h"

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

/* Memory that may have left the CPU caches, by the way it is reached. */
typedef enum {
    ACCESS_SCATTERED, /* the metadata of a partition chosen at random */
    ACCESS_SWEEP,     /* the same lines in the same order, in every transaction */
    ACCESS_RESIDENT,  /* what every statement uses */
    ACCESS_DATA,      /* pages in shared buffers */
    ACCESS_COUNT,
} Access;

/* Heap pages that a statement frees, by how likely glibc is to give them back to the kernel. */
typedef enum { HEAP_ALWAYS_TRIMMED, HEAP_PLANNER, HEAP_REUSE, HEAP_KIND_COUNT } HeapKind;

typedef struct {
    double count[WORK_COST_COUNT];
    double lines[ACCESS_COUNT];
    double heap_pages[HEAP_KIND_COUNT];
    double extra_ns; /* the scripts' extra_cpu */
} PhaseWork;

/* Counts only: misses and page faults depend on the machine, and follow when work is priced. */
typedef struct {
    PhaseWork phases[PHASE_COUNT];
    double line_bytes[ACCESS_COUNT]; /* the sum, over lines, of the working set of each */
    double spared[WORK_COST_COUNT];  /* units of PHASE_EXECUTE that warm code does for nothing */
} Work;

void work_add(Work *sum, const Work *work, double times);
void work_scale_planning(Work *work, double factor);
/* Running a plan, without starting and ending it: the part that pg_stat_statements times. */
void work_scale_running(Work *work, double factor);
/* Touches lines that belong to one backend's working set of that size. */
void work_touch(Work *work, Phase phase, Access access, double lines, double working_set_bytes);

/* Nanoseconds by phase and unit cost, for one of `backends` that share the caches. */
typedef struct {
    double ns[PHASE_COUNT][WORK_COST_COUNT];
} Bill;

void work_bill(const Work *work, const Prices *prices, int32_t backends, Bill *bill);
/* The bill's sum for each phase, with extra_ns. */
void work_price(const Work *work, const Prices *prices, int32_t backends, double *phase_ns);
/* Of a cyclic pass over `fill` caches: it hits until it outgrows one, then misses nearly always. */
double cyclic_miss_ratio(double fill);
double work_count(const Work *work, Cost cost);
double work_page_faults(const Work *work, const Prices *prices);

#endif
