/* One point of a scenario file: checked, complete and immutable. */
#ifndef PARTSIM_SCENARIO_SCENARIO_H
#define PARTSIM_SCENARIO_SCENARIO_H

#include "scenario/keys.h"
#include "scenario/machine.h"
#include "scenario/script.h"

typedef enum { PLAN_CACHE_AUTO, PLAN_CACHE_FORCE_GENERIC, PLAN_CACHE_FORCE_CUSTOM } PlanCacheMode;
typedef enum { SETTING_DEFAULT, SETTING_OFF, SETTING_ON } Switch;
typedef enum { PROTOCOL_SIMPLE, PROTOCOL_EXTENDED, PROTOCOL_PREPARED } Protocol;
typedef enum { EXCLUSION_PARTITION, EXCLUSION_ON, EXCLUSION_OFF } ConstraintExclusion;
typedef enum { HOST_SERVER, HOST_REMOTE } ClientHost;

typedef struct {
    double latency_ns;
    double iops;
    double bytes_per_s;
} Disk;

/* The settings of the log and of autovacuum. NAN stands for the version's default. */
typedef struct {
    double completion_target;
    double naptime_ns;
    double dead_threshold;
    double dead_scale_factor;
    double max_threshold;
    double insert_threshold;
    double insert_scale_factor;
    double analyze_threshold;
    double analyze_scale_factor;
    double cost_delay_ns;
    double cost_limit;
    Switch data_checksums;
    int32_t max_workers;
    bool full_page_writes;
    bool wal_log_hints;
    bool autovacuum;
} UpkeepSettings;

typedef struct {
    const char *version; /* "9.6", "16" */
    Hardware hardware;   /* the profile's, with the scenario's changes */
    double cpu_speed;    /* 2 halves every CPU cost */
    double memory_bytes; /* 0: not stated */
    double shared_buffers_bytes;
    Disk disk;
    bool bypasses_page_cache; /* debug_io_direct covers data */
    double checkpoint_timeout_ns;
    double max_wal_size_bytes;
    UpkeepSettings upkeep;
    int32_t max_connections;
    int32_t max_locks_per_transaction;
    int32_t max_prepared_transactions;
    int32_t max_files_per_process;
    PlanCacheMode plan_cache_mode;
    bool fsync;
    bool synchronous_commit;
    bool enable_partition_pruning;
    Switch jit;
    double jit_above_cost;
    double jit_inline_above_cost;
    double jit_optimize_above_cost;
    double random_page_cost;
    double seq_page_cost;
    double work_mem_bytes;
    double maintenance_work_mem_bytes;
    int32_t max_parallel_maintenance_workers;
    int32_t default_statistics_target;
    double effective_cache_size_bytes;
    ConstraintExclusion constraint_exclusion;
    bool enable_seqscan;
    bool enable_indexscan;
    bool enable_indexonlyscan;
    bool enable_bitmapscan;
    bool enable_nestloop;
    bool enable_hashjoin;
    bool enable_mergejoin;
    bool enable_partitionwise_join;
    bool enable_partitionwise_aggregate;
    double deadlock_timeout_ns;
    double lock_timeout_ns; /* 0 is none, for both */
    double statement_timeout_ns;
} Server;

typedef struct {
    const char *name; /* "client" for [client] */
    int32_t clients;
    int32_t threads; /* pgbench -j; 0: one a client */
    Protocol protocol;
    ClientHost host;
    double round_trip_ns;
    double rate_per_s; /* 0: closed loop. 0 is also "none" for the four that follow */
    double latency_limit_ns;
    double think_time_ns;
    double connection_lifetime_ns;
    int32_t pool_size;
    bool connect_per_transaction;
    int32_t *scripts; /* positions in Scenario.scripts; at least one has weight */
    int32_t script_count;
} ClientGroup;

typedef struct {
    const char *name;
    double at_ns;    /* NAN if not given */
    double every_ns; /* 0: once */
    double lock_timeout_ns;
    int32_t retries;
    double retry_delay_ns;
    int32_t script; /* position in Scenario.scripts */
} Event;

typedef struct {
    double duration_ns;   /* 0: until tps is known to `precision` */
    double warmup_ns;     /* NAN: chosen by the simulator */
    double precision;     /* 0.01 is 1% */
    int32_t replications; /* 0: chosen by the simulator */
    uint64_t seed;
    bool exact;
    double timeline_step_ns; /* 0: a time series only if there are events */
    int64_t max_events;
} RunOptions;

/* A key in its `section.key` form, and its value as text. */
typedef struct {
    const char *key;
    const char *value;
    Origin origin;
} Setting;

typedef struct {
    bool is_used; /* by any statement, nested ones too */
    bool has_stated_rows;
} TableFacts;

enum { MODEL_FILE_PRIOR, MODEL_FILE_PROFILE, MODEL_FILE_VERSION, MODEL_FILE_COUNT };

typedef struct {
    Arena arena;
    const char *path;
    Server server;
    Machine machine; /* with [costs] applied */
    int32_t mechanisms[MAX_MECHANISMS];
    ModelText model_texts[MODEL_FILE_COUNT]; /* they live only as long as the ScenarioFile */
    ClientGroup *groups;
    int32_t group_count;
    Schema schema;
    struct SchemaSource *schema_source; /* the DDL that it shares with other points, or NULL */
    TableFacts *table_facts;            /* one for each table */
    Script *scripts;                    /* the clients' scripts, then one for each event */
    int32_t script_count;
    int32_t client_script_count;
    int32_t statement_count;
    Event *events;
    int32_t event_count;
    RunOptions run;
    int32_t row_slots; /* a remedy: writers of a row take one of so many in its place; else 0 */
    Setting *passed_settings; /* those of [settings] that are not modelled, by their bare names */
    int32_t passed_setting_count;
    Setting *resolved; /* every key with a value, in full form; a default has no origin.file */
    int32_t resolved_count;
    const char **warnings;
    int32_t warning_count;
} Scenario;

/* The resolved setting of a key in short or full form; NULL if there is none. */
const Setting *scenario_setting(const Scenario *scenario, const char *key);
/* Whether the user wrote the key, rather than a default, a version or a profile giving its value.
 */
bool scenario_states(const Scenario *scenario, const char *key);
/* Of all client groups together. */
int64_t scenario_backends(const Scenario *scenario);
/* Gives the field of a key that is a PostgreSQL setting the number that the key has. */
void server_set(Server *server, KeyId id, double number);
/* The settings under which a statement runs: the server's, after its script's SET commands. */
Server scenario_server_for(const Scenario *scenario, const Statement *statement);

void scenario_free(Scenario *scenario);

#endif
