/* The state of one replication: the clients, the backends and everything that they share. */
#ifndef PARTSIM_SIMULATE_STATE_H
#define PARTSIM_SIMULATE_STATE_H

#include "assess/error_band.h"
#include "engine/processor.h"
#include "engine/random.h"
#include "engine/wait_queue.h"
#include "postgres/session/warm_up.h"
#include "simulate/contention.h"
#include "simulate/lock_space.h"
#include "simulate/row_order.h"
#include "simulate/script_deck.h"
#include "simulate/tally.h"

typedef struct Simulation Simulation;
typedef struct Client Client;
typedef struct Decision Decision;
typedef struct EventSchedule EventSchedule;
typedef struct LockWalks LockWalks;
typedef struct RelationLocks RelationLocks;
typedef struct RowLocks RowLocks;
typedef struct RowWaits RowWaits;
typedef struct Timeline Timeline;

/* Latency is sought to a precision so many times looser than tps. */
enum { LATENCY_PRECISION_FACTOR = 5 };

/* What all replications of a point have in common. */
typedef struct Setup {
    const Scenario *scenario;
    Cluster *cluster;
    Contention contention;
    Jitter jitter;
    double *cycle_ns; /* by group: an estimate of the time between a client's transactions */
    Saturation saturation;
    Decision *decision; /* NULL unless a run may stop as soon as that is clear */
} Setup;

typedef struct {
    Session *session;
    double expires_ns;
    int64_t commits_seen; /* of Epochs.commits */
    Waiter idle;
    int32_t id;
    int64_t runs;
    /* For rare_marks.h: */
    PendingStats unmarked; /* as before a rare run, with the time that was left until the flush */
    double marked_until_ns;
    int64_t faded_at_runs;
} BackendSlot;

/* A pgbench thread. It keeps its own schedule, and serves one of its clients at a time. */
typedef struct {
    double scheduled_ns; /* of the last transaction that a client has taken on */
    bool busy;
    WaitQueue clients;
} ClientThread;

typedef enum { STREAM_SCRIPTS, STREAM_KEYS, STREAM_JITTER, STREAM_ARRIVALS, STREAM_COUNT } Stream;

typedef struct {
    const ClientGroup *settings;
    int32_t index;
    gsl_rng *streams[STREAM_COUNT];
    ScriptDeck deck;
    BackendSlot *backends;
    int32_t backend_count;
    bool pooled;
    WaitQueue idle_backends;
    WaitQueue pool_queue;
    ClientThread *threads;
    int32_t thread_count;
    bool shares_threads;
    double arrival_gap_ns; /* mean, on one thread; 0 in a closed loop */
    bool is_paused;        /* its clients begin nothing after what they have begun */
    int64_t ended;         /* transactions, failed ones too */
    int64_t on_time;       /* arrivals that found their client free */
    double counted_ns;     /* the latencies that were measured, of failures too */
    double carried_in_ns;  /* of those, the ones that began in the warm-up */
} Group;

/* The `part` of a client whose script has ended or failed. */
enum { PART_OVER = -1 };

/* A pgbench client, or the session that runs an event, with its transaction in progress. */
struct Client {
    Timer resume;
    Simulation *simulation;
    Group *group;
    ClientThread *thread;
    BackendSlot *backend; /* NULL while a pooled client has none */
    void (*ended)(Client *client, Failure outcome);
    Waiter queued; /* for a pool, a thread, a latch or a batch */
    int32_t id;

    int32_t script;
    double started_ns;
    double drawn_ns; /* when its script was drawn, which is later if it had a backlog */
    double ended_ns;
    double on_time_ns; /* when it last began, or will begin, without a backlog */
    bool is_running;
    bool is_rare; /* its script is */
    bool is_paused;
    bool is_straggler;   /* it was running when the measuring ended */
    bool is_playing;     /* its trace, unlike one that waits for a backend */
    Cluster *cluster;    /* whose tables and relations the trace names */
    SchemaStage *stage;  /* that its commits have led to; NULL if they leave the schema as it is */
    const char *refusal; /* why it fails with FAILURE_REFUSED */
    bool has_snapshot;
    bool keeps_snapshot; /* until its transaction ends */
    const Trace *trace;
    TraceBuffer own_trace; /* a copy, since a pooled backend may serve others meanwhile */
    bool in_transaction;
    const Step *step;
    int32_t part;              /* of the step: how many are behind it */
    uint32_t unused_resources; /* of the step */
    const Statement *unread;   /* the one just sent, until its pages have been read */
    bool owes_writes;
    Failure outcome;
    double jitter;
    double own_ns;
    double owed_ns;   /* time that a lone client has spent without telling the clock */
    double client_ns; /* the client's own work, where it is done together with the server's */
    int32_t displaced_locks; /* that a strong lock has kept off the fast path */
    LockHolding holding;

    Resource waiting;
    double wait_began_ns; /* later than the wait began, by the time that it would take alone */
    bool has_waited;
    double wait_ns[RESOURCE_COUNT];
    double usual_lock_timeout_ns; /* unless a SET has changed it */
    double lock_timeout_ns;
    Timer statement_timeout;
};

/* A resource that serves in batches, as one flush of the write-ahead log serves every commit that
 * was waiting when it began. */
typedef struct {
    Clock *clock;
    double batch_ns;
    Timer served;
    WaitQueue serving;
    WaitQueue next;
} BatchQueue;

typedef struct {
    LockPace pace;
    double entries; /* in the shared table, when it was worked out */
} KnownPace;

typedef struct {
    RelationNumber table;
    int64_t plans_at; /* both are values of Epochs.commits */
    int64_t descriptor_at;
} Invalidation;

typedef struct {
    SchemaStage *stage; /* as committed */
    Cluster *cluster;
    SchemaStage *cluster_stage; /* that it stands for: an earlier one, until the next is built */
    const Client *changer;      /* that led to the stage */
    int32_t built;
    int64_t built_relations;
    int64_t commits; /* counts invalidations */
    Invalidation *invalidations;
    int32_t invalidation_count;
    int32_t invalidation_capacity;
} Epochs;

struct Simulation {
    const Scenario *scenario;
    const Setup *setup;
    Clock clock;
    Processor processor;
    Processor disk;
    KnownPace *lock_paces; /* by number of contenders */
    double busy_cpus;
    double busy_since_ns;
    double busy_cpu_ns;
    bool lone; /* one client and nothing else: a transaction is a single event */

    Group *groups; /* the scenario's, then one for the events */
    Client *clients;
    int32_t client_count; /* without those of the events, which follow */
    LockSpace lock_space;
    SharedRelations *script_relations;
    BatchQueue batches[RESOURCE_COUNT];
    LockWalks *walks;              /* NULL unless every lock is simulated */
    RelationLocks *relation_locks; /* NULL unless some lock can conflict */
    RowWaits *row_waits;           /* both are NULL unless transactions can meet on a row */
    RowLocks *row_locks;
    RowOrder row_order; /* of the frequent scripts */
    EventSchedule *events;
    Epochs epochs;
    struct Encounter *encounter; /* NULL unless a rollout drives it */
    double least_cpu_pace;       /* stands for the load of groups that are paused; else 0 */

    Tally *tally;       /* NULL during the warm-up */
    Timeline *timeline; /* NULL unless one is being recorded */
    double measured_from_ns;
    double measured_until_ns; /* the end of the last batch, skipped time included */
    /* A run of a script that takes longer than this is long. Unless the scenario sets the span,
     * it counts if it began while measuring, whenever it ends. */
    double long_run_ns;
    int64_t begun; /* transactions of clients */
    int64_t ended;
    int64_t rare_begun;
    int64_t rare_ended;
    /* For skipping.h. The groups' counts and the tally include what is credited. */
    int64_t weight;    /* the transactions for which each one stands */
    int64_t credited;  /* transactions that count, but were not simulated */
    double skipped_ns; /* the time that they took, which the clock leaves out */
    double slowest_ns; /* the longest latency in this slice */
    int64_t steps;
    int64_t checked_steps; /* when the clock was last seen to move */
    double checked_ns;
    bool closing; /* no further transaction begins */
    bool failed;  /* the simulator, not the simulated server */
    Error *error;
};

static inline double simulation_time_ns(const Simulation *simulation)
{
    return simulation->clock.now_ns + simulation->skipped_ns;
}

#endif
