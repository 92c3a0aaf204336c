/* What the sessions of one simulated server share. */
#ifndef PARTSIM_POSTGRES_SESSION_CLUSTER_STATE_H
#define PARTSIM_POSTGRES_SESSION_CLUSTER_STATE_H

#include "postgres/execute/row_locking.h"
#include "postgres/session/lock_history.h"
#include "postgres/session/statistics.h"
#include "postgres/session/trace_memo.h"
#include "postgres/storage/storage.h"

typedef struct Cluster Cluster;
typedef struct Session Session;

/* A script's working space, which sessions use in turn, and the sum of its runs. */
typedef struct {
    ScriptRun *run;
    CallSite **sites;    /* by statement; NULL unless it is a query */
    Call *utility_calls; /* by statement, for the others */
    Work own_work;
    bool misses_partition;
} ScriptState;

/* The scenario, bound to the schema of a later stage. */
typedef struct {
    const SchemaStage *stage;
    Scenario *scenario;
    const char **failures; /* by script: why it no longer binds, or NULL */
    Cluster *cluster;      /* NULL until it is needed */
} Epoch;

struct Cluster {
    Model model;
    Backend *backend; /* executes for every session, unless the run is exact */
    TraceMemo memo;
    StatsWork stats_work;
    UsedTables used;
    Storage storage;
    ScriptState *scripts;
    Session **warm_sessions;     /* by group: what a new warm session copies */
    LockHistory *lock_histories; /* by group */
    const Call **call_order;
    int32_t call_capacity;
    Call *sleeps;
    int32_t sleep_capacity;
    /* These are NULL if no command runs. The first cluster owns the history and the epochs. */
    History *history;
    SchemaStage *stage;
    Numbering numbering;
    Cluster *first;
    const char *const *failures; /* its epoch's; NULL in the first */
    double *group_tps; /* at which its storage was settled; NULL if the pace does not matter */
    Epoch **epochs;
    int32_t epoch_count;
    RowLocking *row_locking; /* NULL if no two transactions can meet on a row */
    double *row_wait_ns;     /* by table: how long its rows were waited for while measuring */
    bool names_true_relations;
};

/* Its latest run's call for a statement of the script; NULL unless it is a query that has run. */
static inline const Call *cluster_call(const Cluster *cluster, int32_t script, int32_t statement)
{
    const CallSite *site = cluster->scripts[script].sites[statement];
    return site != NULL ? call_site_latest(site) : NULL;
}

/* The work of each script's runs since the last reset, for the split by phase and structure. */
void cluster_reset_work(Cluster *cluster);
/* The mean of one run; false if there was none. */
bool cluster_script_work(const Cluster *cluster, int32_t script, Work *mean);

#endif
