/* What is known about one point. A figure that is not known is NAN. */
#ifndef PARTSIM_RESULTS_RESULT_H
#define PARTSIM_RESULTS_RESULT_H

#include "base/memory.h"
#include "results/status.h"
#include "results/time_share.h"
#include "scenario/machine.h"

/* How a script or a client group fared. */
typedef struct {
    const char *name;
    double tps;
    double tps_ci;
    double latency_ms;
    double p50_ms;
    double p95_ms;
    double p99_ms;
    double max_ms;
    double errors;
} Throughput;

/* What the mean transaction does to pages and to the write-ahead log. */
typedef struct {
    double buffers;      /* pages of tables and indexes touched */
    double buffer_reads; /* those not in shared_buffers */
    double disk_reads;   /* those not in the page cache either */
    double wal_bytes;
    double full_page_images;
} StorageCounts;

typedef struct {
    Throughput throughput;
    TimeSplit phases;
    TimeSplit structures;
    double partitions_planned;
    double partitions_locked;
    double partitions_scanned;
    double locks;
    double max_locks; /* the same, under the name that the whole result has for it */
    double table_locks;
    double index_locks;
    double fastpath_locks;
    double locks_sixth;
    double
        mean_locks; /* taken in the simulated runs, if far more than `locks`; else 0. Not saved */
    /* What a plan that is estimated about alike could save or add, as shares of its time. Not saved
     */
    double rival_saving;
    double rival_loss;
    const char *plan; /* "custom", "generic", "mixed" or "none" */
    const char *plan_reason;
    StorageCounts storage;
} ScriptResult;

typedef struct {
    const char *name;
    double runs;
    double lock_timeouts;
    double deadlocks;
    double failures; /* runs that gave up, after all their retries */
    double longest_ms;
} EventResult;

typedef struct {
    double upper_ms;
    double share; /* of all transactions, above the bin before */
} LatencyBin;

typedef enum { EXPIRY_NONE, EXPIRY_DELETE, EXPIRY_DROP } Expiry;

/* What keeps one table in order. Not saved. */
typedef struct {
    const char *table;
    double vacuumed_leaves;
    /* Of the leaf whose pass takes longest: */
    double vacuum_every_s;
    double vacuum_s;
    double heap_pages;
    double index_pages;
    double lateness; /* the time between its passes, against what the thresholds ask for */
    Expiry expiry;
    double expired_rows_per_s;
    double expiry_wal_bytes_per_s;
    double wal_bytes_per_s; /* of vacuum and expiry, as is the next */
    double cpus;
} TableUpkeep;

/* What the server does beside the transactions, at their rate. */
typedef struct {
    double wal_mb_per_s;        /* of the transactions too */
    double checkpoint_s;        /* from one to the next */
    double background_cpus;     /* kept busy by images, page writes, vacuum and expiry */
    double background_disk;     /* the share of the disk that those and the log take */
    double vacuum_s;            /* the longest pass over one leaf */
    double vacuum_pages;        /* that it reads */
    double written_pages_per_s; /* not saved, and nor are the tables */
    TableUpkeep *tables;
    int32_t table_count;
} UpkeepResult;

enum { MAX_WAIT_EVENTS = RESOURCE_COUNT };

typedef struct {
    double time_s;
    double tps;
    double p99_ms;
    double backlog;
    double waiting[MAX_WAIT_EVENTS]; /* mean backends, in the order of Result.wait_events */
} TimelineSample;

typedef struct {
    Arena arena; /* owns everything below */
    Status status;
    const char *reason;  /* of a status other than ok */
    Failure failure;     /* the one that `reason` tells of */
    bool is_overloaded;  /* also where another failure has set the status */
    bool is_unconverged; /* the figures leave out too much of the work; a warning says what */
    double tps;
    double tps_ci;
    double tps_low;
    double tps_high;
    double latency_ms;
    double p50_ms;
    double p95_ms;
    double p99_ms;
    double max_ms;
    double first_ms;
    double max_locks; /* of any script; the next three are of the first */
    double locks;
    double fastpath_locks;
    double locks_sixth;
    double lock_table_peak;
    double lock_table_capacity;
    double overflows_per_day; /* transactions that find the lock table full, seen or not */
    double backend_mb;
    double total_mb; /* shared_buffers and every backend */
    double heap_mb;  /* all tables, with their TOAST */
    double index_mb;
    StorageCounts storage;
    UpkeepResult upkeep;
    double errors;
    double transactions;
    double skipped;
    double late;
    double slower_than_100_ms;
    double cpu_utilization; /* 0 to 1 */
    double simulated_s;
    double error_low; /* measured over predicted capacity, nine times in ten */
    double error_high;
    /* How far each of the profile's independent sources of error moves the logarithm of tps. */
    double *error_terms;
    int32_t error_term_count;
    const char *error_profile; /* its name: runs with another share no source */
    RunKind run_kind;          /* RUN_KIND_COUNT if it is not known */
    const char *bottleneck;
    const char *next_bottleneck;
    const char *awaited_table; /* whose rows are waited for longest, or NULL; it is not saved */
    const char *extrapolated;  /* how the run leaves the validated range; NULL inside it */
    TimeSplit phases;          /* CPU phases and wait events; they add up to latency_ms */
    ScriptResult *scripts;
    int32_t script_count;
    Throughput *groups;
    int32_t group_count;
    EventResult *events;
    int32_t event_count;
    double *replication_tps; /* replication r uses the same random streams at every point */
    int32_t replication_count;
    LatencyBin *latency_bins;
    int32_t latency_bin_count;
    const char *wait_events[MAX_WAIT_EVENTS];
    int32_t wait_event_count;
    int32_t timeline_count;
    TimelineSample *timeline;
    const char **warnings;
    int32_t warning_count;
} Result;

/* The words with which the warning of an unconverged result begins. */
#define UNCONVERGED_WORDS "the run has not converged"

/* About one a month. More overflows than this get a warning, and set a limit. */
#define TOLERATED_OVERFLOWS_PER_DAY 0.03

/* Status ok, every figure NAN, every list empty. */
void result_init(Result *result);
void result_free(Result *result);
/* Adds a warning, unless the result has it already. */
void result_warn(Result *result, const char *format, ...) PRINTF_LIKE(2, 3);
/* For readers of files, which keep a failure only as its message, and may lack max_locks. */
void result_complete(Result *result);

#endif
