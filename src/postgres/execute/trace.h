/* One run of a script by one backend, as priced steps for the event engine to play. Queries and
 * maintenance commands are made of the same steps. */
#ifndef PARTSIM_POSTGRES_EXECUTE_TRACE_H
#define PARTSIM_POSTGRES_EXECUTE_TRACE_H

#include "postgres/catalog/catalog.h"
#include "postgres/cost/service.h"

enum { MAX_LOCK_PARTITIONS = 1024 };

/* A lock that the backend did not hold yet. */
typedef struct {
    RelationId relation;
    uint16_t lock_partition;
    uint8_t mode;         /* a LockMode */
    bool fast_path;       /* it finds a slot, unless a strong lock forbids that */
    bool transient;       /* released when the statement ends, as an INSERT's indexes are */
    bool is_released : 1; /* by an UNLOCK step */
    bool of_command : 1;
    /* Of a command's: */
    bool is_first_mode : 1; /* so it takes an entry in the shared table */
    bool is_private : 1;    /* its transaction has made the relation, so nobody else sees it */
} LockRequest;

/* Whether it is held until its transaction ends. */
static inline bool lock_lasts(const LockRequest *lock)
{
    return !lock->transient && !lock->is_released;
}

typedef enum {
    TRACE_SEND,       /* the client's part of a statement or a \sleep, and the network */
    TRACE_LOCK,       /* asks for its locks in order, and waits where they conflict */
    TRACE_WORK,       /* CPU time, which includes entering its locks in the shared table */
    TRACE_WAIT,       /* off the CPU with the locks held: \sleep, pg_sleep, extra_wait */
    TRACE_INVALIDATE, /* at the next commit, others forget the descriptor of the table `relation` */
    TRACE_INVALIDATE_PLANS,   /* or only their plans on it */
    TRACE_WAIT_FOR_LOCKERS,   /* until those who now hold `relation` in conflict with `mode` end */
    TRACE_WAIT_FOR_SNAPSHOTS, /* until the transactions that now have a snapshot end */
    TRACE_REFUSAL,            /* the server refuses the command, and the run ends */
    TRACE_UNLOCK,             /* releases its locks, which are those of earlier steps */
    TRACE_END_STATEMENT,      /* releases the transient ones of its locks */
    TRACE_COMMIT, /* or a rollback; releases every lock, unless it is inside a command */
} TraceAction;

/* CPU times are those of a backend that meets no other; they include the uncontended price of the
 * resources that are used on a CPU. */
typedef struct {
    TraceAction action;
    /* It comes before the end of a maintenance command, whose locks enter the shared table one by
     * one, and whose time does not vary from run to run. */
    bool inside_command;
    bool takes_xid;             /* the first write: one more entry in the shared lock table */
    bool rolls_back;            /* of a COMMIT */
    const Statement *statement; /* of a SEND; NULL for \sleep */
    double cpu_ns;              /* the client's in a SEND, the server's in a WORK */
    double lock_phase_ns;       /* the part of it over which the locks are taken */
    double execute_share;       /* the part in which rows are found and locked */
    double finish_share;        /* the part after that, until the commit or the reply */
    int32_t round_trips;
    int32_t first_lock; /* in Trace.locks */
    int32_t lock_count;
    int32_t shared_locks; /* of those, the ones off the fast path that it enters or releases */
    int32_t object_locks; /* on types, constraints and the like, for which nobody waits */
    RelationId relation;
    LockMode mode;
    struct SchemaStage *stage; /* that a COMMIT leads to; NULL if it changes no schema */
    uint32_t resources;        /* a bit for each resource that has units */
    double units[RESOURCE_COUNT];
} Step;

typedef struct {
    Step *steps;
    int32_t step_count;
    LockRequest *locks; /* in the order taken */
    int32_t lock_count;
    bool has_commands;
    const struct StagedCommand *refused; /* the first that the server refuses, or NULL */
    const struct StagedCommand *assumed; /* the first that the model has something to say about */
    bool same_relations;                 /* every run of the script locks just these relations */
    double client_ns;                    /* sums over the steps */
    double server_ns;
    double wait_ns;
    int32_t round_trips;
    int32_t shared_locks;
} Trace;

/* A trace, which many transactions may share, and what this one adds to its first statement. */
typedef struct {
    const Trace *trace;
    double own_ns; /* CPU: connecting, filling caches, statistics entries and their flush */
    const struct RowClaims *rows; /* that others may want; NULL if its script locks none */
} Transaction;

/* A trace that can grow. */
typedef struct {
    Trace trace;
    int32_t step_capacity;
    int32_t lock_capacity;
    Work *work; /* what is priced into a step is also added here */
} TraceBuffer;

/* Empties the trace, and keeps its memory. */
void trace_buffer_reset(TraceBuffer *buffer, Work *work);
void trace_buffer_free(TraceBuffer *buffer);
void trace_buffer_copy(TraceBuffer *buffer, const Trace *trace);
/* Appends the step, and adds it to the sums. */
void trace_add(TraceBuffer *buffer, const Step *step);
/* Prices the work as a WORK step. The client's part goes to the latest SEND. */
void trace_add_work(TraceBuffer *buffer, Step step, const Work *work, const double *phase_ns);

#endif
