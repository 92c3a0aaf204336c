/* One backend's state between transactions, and a run of a script in it. */
#ifndef PARTSIM_POSTGRES_SESSION_SESSION_H
#define PARTSIM_POSTGRES_SESSION_SESSION_H

#include "postgres/session/cluster_state.h"
#include "postgres/session/relation_cache.h"

struct Session {
    Cluster *cluster;
    Protocol protocol;
    int32_t client_id;
    bool connected;
    bool is_probe; /* its free variables are 1, and it executes every run */
    int32_t lock_buckets;
    LocalLocks *own_locks;  /* NULL unless the backend tapes its locks */
    const LockTape *played; /* on those, by the latest run */
    double heap_bytes;      /* the most that a statement has allocated */
    SchemaStage *stage;     /* at which its commands run */
    CachedPlan *plans;      /* by statement */
    RelationCache relations;
    PendingStats stats;
    Shape **repeats; /* by script: what a constant script does next, while nothing changes */
    Backend *backend;
    TraceBuffer trace;
};

enum { EVENT_GROUP = -1 };
/* Enough for five custom plans, a generic one, and the choice between them. */
enum { RUNS_TO_STEADY_STATE = 8 };

/* A backend of a client group, or for EVENT_GROUP one that runs events. A warm one is connected and
 * has met every partition; a cold one has just been asked for. */
Session *session_new(Cluster *cluster, int32_t group, int32_t client_id, bool warm);
/* Makes it cold: its next transaction pays for the connection. */
void session_reconnect(Session *session);
void session_free(Session *session);

/* Runs the script, drawing its variables. The trace is valid until the session's next run. */
bool session_run(Session *session, int32_t script, gsl_rng *random, double now_ns,
                 Transaction *transaction, Error *error);

/* Flushes its statistics if they are due, as a run does first of all. */
void session_flush_if_due(Session *session, double now_ns);

/* It replans its statements on the table, and may have to rebuild its partition descriptor. */
void session_invalidate(Session *session, int32_t table, bool has_new_descriptor);
/* Call it when the session's state has changed other than by a run. */
void session_forget_repeats(Session *session);

/* A stream for runs that prepare a simulation, the same in every one. */
gsl_rng *preparation_random(void);

#endif
