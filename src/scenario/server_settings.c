/* Maps each PostgreSQL setting to its field in Server, both for a scenario's keys and for SET. */
#include "scenario/scenario.h"

#include <string.h>

typedef struct {
    size_t offset;
    size_t bytes; /* tells its type: bool, a 32-bit number or enum, or double */
} ServerField;

#define FIELD(name)                                                                                \
    {                                                                                              \
        offsetof(Server, name), sizeof(((Server *)NULL)->name)                                     \
    }

static const ServerField FIELDS[KEY_COUNT] = {
    [KEY_SHARED_BUFFERS] = FIELD(shared_buffers_bytes),
    [KEY_CHECKPOINT_TIMEOUT] = FIELD(checkpoint_timeout_ns),
    [KEY_MAX_WAL_SIZE] = FIELD(max_wal_size_bytes),
    [KEY_FULL_PAGE_WRITES] = FIELD(upkeep.full_page_writes),
    [KEY_DATA_CHECKSUMS] = FIELD(upkeep.data_checksums),
    [KEY_WAL_LOG_HINTS] = FIELD(upkeep.wal_log_hints),
    [KEY_COMPLETION_TARGET] = FIELD(upkeep.completion_target),
    [KEY_AUTOVACUUM] = FIELD(upkeep.autovacuum),
    [KEY_VACUUM_WORKERS] = FIELD(upkeep.max_workers),
    [KEY_NAPTIME] = FIELD(upkeep.naptime_ns),
    [KEY_VACUUM_THRESHOLD] = FIELD(upkeep.dead_threshold),
    [KEY_VACUUM_SCALE] = FIELD(upkeep.dead_scale_factor),
    [KEY_VACUUM_MAX_THRESHOLD] = FIELD(upkeep.max_threshold),
    [KEY_INSERT_THRESHOLD] = FIELD(upkeep.insert_threshold),
    [KEY_INSERT_SCALE] = FIELD(upkeep.insert_scale_factor),
    [KEY_ANALYZE_THRESHOLD] = FIELD(upkeep.analyze_threshold),
    [KEY_ANALYZE_SCALE] = FIELD(upkeep.analyze_scale_factor),
    [KEY_VACUUM_DELAY] = FIELD(upkeep.cost_delay_ns),
    [KEY_VACUUM_LIMIT] = FIELD(upkeep.cost_limit),
    [KEY_MAX_CONNECTIONS] = FIELD(max_connections),
    [KEY_MAX_LOCKS] = FIELD(max_locks_per_transaction),
    [KEY_MAX_PREPARED] = FIELD(max_prepared_transactions),
    [KEY_MAX_FILES] = FIELD(max_files_per_process),
    [KEY_PLAN_CACHE_MODE] = FIELD(plan_cache_mode),
    [KEY_PARTITION_PRUNING] = FIELD(enable_partition_pruning),
    [KEY_FSYNC] = FIELD(fsync),
    [KEY_SYNCHRONOUS_COMMIT] = FIELD(synchronous_commit),
    [KEY_JIT] = FIELD(jit),
    [KEY_JIT_ABOVE_COST] = FIELD(jit_above_cost),
    [KEY_JIT_INLINE_ABOVE_COST] = FIELD(jit_inline_above_cost),
    [KEY_JIT_OPTIMIZE_ABOVE_COST] = FIELD(jit_optimize_above_cost),
    [KEY_SEQ_PAGE_COST] = FIELD(seq_page_cost),
    [KEY_RANDOM_PAGE_COST] = FIELD(random_page_cost),
    [KEY_WORK_MEM] = FIELD(work_mem_bytes),
    [KEY_MAINTENANCE_WORK_MEM] = FIELD(maintenance_work_mem_bytes),
    [KEY_MAINTENANCE_WORKERS] = FIELD(max_parallel_maintenance_workers),
    [KEY_STATISTICS_TARGET] = FIELD(default_statistics_target),
    [KEY_EFFECTIVE_CACHE_SIZE] = FIELD(effective_cache_size_bytes),
    [KEY_CONSTRAINT_EXCLUSION] = FIELD(constraint_exclusion),
    [KEY_ENABLE_SEQSCAN] = FIELD(enable_seqscan),
    [KEY_ENABLE_INDEXSCAN] = FIELD(enable_indexscan),
    [KEY_ENABLE_INDEXONLYSCAN] = FIELD(enable_indexonlyscan),
    [KEY_ENABLE_BITMAPSCAN] = FIELD(enable_bitmapscan),
    [KEY_ENABLE_NESTLOOP] = FIELD(enable_nestloop),
    [KEY_ENABLE_HASHJOIN] = FIELD(enable_hashjoin),
    [KEY_ENABLE_MERGEJOIN] = FIELD(enable_mergejoin),
    [KEY_PARTITIONWISE_JOIN] = FIELD(enable_partitionwise_join),
    [KEY_PARTITIONWISE_AGGREGATE] = FIELD(enable_partitionwise_aggregate),
    [KEY_DEADLOCK_TIMEOUT] = FIELD(deadlock_timeout_ns),
    [KEY_LOCK_TIMEOUT] = FIELD(lock_timeout_ns),
    [KEY_STATEMENT_TIMEOUT] = FIELD(statement_timeout_ns),
};

void server_set(Server *server, KeyId id, double number)
{
    unsigned char *field = (unsigned char *)server + FIELDS[id].offset;
    if (FIELDS[id].bytes == sizeof(bool)) {
        const bool flag = number != 0;
        memcpy(field, &flag, sizeof flag);
    } else if (FIELDS[id].bytes == sizeof(int32_t)) {
        const int32_t whole = (int32_t)number;
        memcpy(field, &whole, sizeof whole);
    } else if (FIELDS[id].bytes == sizeof number) {
        memcpy(field, &number, sizeof number);
    }
}

/* A value that is reset, or that cannot be read, is the server's own. */
static void apply_change(const Server *own, const SettingChange *change, Server *server)
{
    for (KeyId id = 0; id < KEY_COUNT; id++) {
        if (FIELDS[id].bytes == 0 ||
            (change->name[0] != '\0' && !same_ignoring_case(key_at(id)->name, change->name))) {
            continue;
        }
        memcpy((unsigned char *)server + FIELDS[id].offset,
               (const unsigned char *)own + FIELDS[id].offset, FIELDS[id].bytes);
        Arena scratch = {0};
        KeyValue value;
        Error ignored;
        if (change->value != NULL &&
            key_parse(&scratch, key_at(id), change->value, &value, &ignored)) {
            server_set(server, id, value.number);
        }
        arena_free(&scratch);
    }
}

Server scenario_server_for(const Scenario *scenario, const Statement *statement)
{
    Server server = scenario->server;
    for (int32_t i = 0; i < statement->setting_count; i++) {
        apply_change(&scenario->server, &statement->settings[i], &server);
    }
    return server;
}
