/* Runs a list of SQL statements, as psql would, against a scenario's traffic, and says what each of
 * them does to it. */
#ifndef PARTSIM_SIMULATE_ROLLOUT_H
#define PARTSIM_SIMULATE_ROLLOUT_H

#include "results/status.h"
#include "scenario/scenario.h"
#include "schema/change/state.h"

/* A scenario, ready for any number of runs. The scenario outlives it. */
typedef struct Rollout Rollout;
typedef struct SchemaStage SchemaStage;

/* DDL, a query, BEGIN, COMMIT, ROLLBACK or SET. Outside a transaction block each commits. */
typedef struct {
    const char *sql;
    Origin origin;
    /* Its locks are counted and its change is made, but it meets no traffic, so its times are NAN.
     * A transaction is simulated whole if any of its statements is. */
    bool is_untimed;
    /* On a transaction's first statement, retries above 0 take the place of the options' two. */
    int32_t retries;
    double retry_delay_ns;
} RolloutStatement;

/* Each transaction finds the traffic in its steady state, and none of the scenario's events. */
typedef enum {
    ARRIVAL_ALONE,
    ARRIVAL_BEHIND, /* but for the longest script or event that it conflicts with, just begun */
} Arrival;

typedef struct {
    Arrival arrival;
    double lock_timeout_ns; /* until a SET changes it; 0 is none, and NAN is the server's */
    int32_t retries;        /* of a transaction that a timeout or a deadlock has ended */
    double retry_delay_ns;
    bool takes_no_short_cuts; /* every moment is simulated */
    /* NULL, or the same list's outcomes when alone, which must outlive the result. They stand for
     * the transactions that have nothing to arrive behind. */
    const struct StatementOutcome *alone;
} RolloutOptions;

typedef struct {
    RelationNumber relation;
    RelationKind kind;
    const char *name;
    LockMode mode; /* the strongest */
    bool is_new;   /* its transaction has created it, so nobody else can wait for it */
} HeldLock;

typedef struct StatementOutcome {
    /* These need no traffic: */
    const CommandEffect *effect; /* NULL unless it is DDL or maintenance */
    SchemaStage *before;         /* for rollout_version; both are NULL for BEGIN and its kin */
    SchemaStage *after;
    const char *refusal;    /* why a server would refuse it; it then changes nothing */
    const char *unmodelled; /* why partsim cannot say what it does, or all of it */
    /* What its transaction holds when it ends. If it commits on its way, the most that it holds. */
    const HeldLock *held;
    int32_t held_count;
    int32_t locks;             /* rows of pg_locks for those: one for each relation and mode */
    LockMode strongest_mode;   /* that it asks for itself; LOCK_MODE_COUNT if there is none */
    int64_t own_lock_entries;  /* of the shared table, at its transaction's peak; objects too */
    double work_ns;            /* its time on an idle server */
    const bool *blocks;        /* by script: it conflicts with a lock that is held or asked for */
    const char *const *breaks; /* by script: why it fails from this statement on, or NULL */
    /* These are simulated: */
    Failure failure;     /* of the last attempt. Later statements run as if it had succeeded */
    const char *remains; /* what that failure leaves behind, so that no retry helps; or NULL */
    int32_t attempts;
    int32_t behind_script;     /* that it arrived behind, or -1 */
    int64_t peak_lock_entries; /* of all sessions */
    double duration_ns;        /* with its waits, and with earlier attempts and their delays */
    double waited_ns;          /* for locks, lockers and snapshots */
    /* The longest that a client waited for a lock, of the waits that went on during this statement.
     * A wait that lasts until the COMMIT is counted up to the end of each statement. */
    double stall_ns;
    double peak_backlog; /* transactions that were due or waiting, and not being served */
    double recovery_ns;  /* from its transaction's end until that was served; INFINITY: never */
    const bool *waited;  /* by script: some run of it did wait */
    int64_t failed_transactions; /* of clients */
} StatementOutcome;

typedef struct {
    Arena arena;
    StatementOutcome *statements; /* one for each that was given */
    int32_t statement_count;
    int64_t lock_capacity; /* entries that one transaction can have on an idle server */
} RolloutResult;

/* NULL on failure. */
Rollout *rollout_new(const Scenario *scenario, Error *error);
void rollout_free(Rollout *rollout);

/* Every run starts from the scenario's own schema. Runs whose lists begin alike share the work of
 * changing it. A statement that fails is an outcome, and no error. The result lives no longer than
 * the rollout, and the caller frees it whatever is returned. */
bool rollout_run(Rollout *rollout, const RolloutStatement *statements, int32_t count,
                 const RolloutOptions *options, RolloutResult *result, Error *error);
/* The schema before or after a statement. It lives as long as the rollout. NULL on failure. */
const SchemaVersion *rollout_version(Rollout *rollout, SchemaStage *stage, Error *error);
void rollout_result_free(RolloutResult *result);

#endif
