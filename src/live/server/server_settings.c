#include "live/server/server_settings.h"

#include "base/number.h"
#include "postgres/cost/footprints.h"

#include <math.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const Scenario *scenario;
    WantedSettings *wanted;
} Collector;

static void want(Collector *collector, const char *section, const char *name, const char *value)
{
    WantedSettings *wanted = collector->wanted;
    WantedSetting *setting = NULL;
    for (int32_t i = 0; i < wanted->count; i++) {
        setting = same_ignoring_case(wanted->items[i].name, name) ? &wanted->items[i] : setting;
    }
    if (setting == NULL) {
        setting = ARENA_PUSH(collector->arena, wanted->items, wanted->count);
        setting->name = arena_string(collector->arena, name);
        setting->key = arena_printf(collector->arena, "%s.%s", section, name);
    }
    const Setting *resolved = scenario_setting(collector->scenario, setting->key);
    setting->value = arena_string(collector->arena, value);
    setting->is_stated = resolved != NULL && resolved->origin.file != NULL;
}

static void want_number(Collector *collector, const char *name, double value)
{
    want(collector, "server", name, format_number(value).text);
}

static void want_switch(Collector *collector, const char *name, bool value)
{
    want(collector, "server", name, value ? "on" : "off");
}

static void want_planner(Collector *collector, const Server *server)
{
    static const char *const EXCLUSIONS[] = {
        [EXCLUSION_PARTITION] = "partition", [EXCLUSION_ON] = "on", [EXCLUSION_OFF] = "off"};
    want_number(collector, "jit_above_cost", server->jit_above_cost);
    want_number(collector, "jit_inline_above_cost", server->jit_inline_above_cost);
    want_number(collector, "jit_optimize_above_cost", server->jit_optimize_above_cost);
    want_number(collector, "random_page_cost", server->random_page_cost);
    want_number(collector, "seq_page_cost", server->seq_page_cost);
    want_number(collector, "work_mem", ceil(server->work_mem_bytes / 1024));
    want_number(collector, "effective_cache_size",
                ceil(server->effective_cache_size_bytes / PAGE_BYTES));
    want(collector, "server", "constraint_exclusion", EXCLUSIONS[server->constraint_exclusion]);
    want_switch(collector, "enable_seqscan", server->enable_seqscan);
    want_switch(collector, "enable_indexscan", server->enable_indexscan);
    want_switch(collector, "enable_indexonlyscan", server->enable_indexonlyscan);
    want_switch(collector, "enable_bitmapscan", server->enable_bitmapscan);
    want_switch(collector, "enable_nestloop", server->enable_nestloop);
    want_switch(collector, "enable_hashjoin", server->enable_hashjoin);
    want_switch(collector, "enable_mergejoin", server->enable_mergejoin);
    want_switch(collector, "enable_partitionwise_join", server->enable_partitionwise_join);
    want_switch(collector, "enable_partitionwise_aggregate",
                server->enable_partitionwise_aggregate);
}

/* Their defaults differ between versions, so only those that the scenario states are set. */
static void want_upkeep(Collector *collector)
{
    for (KeyId id = KEY_FULL_PAGE_WRITES; id <= KEY_VACUUM_LIMIT; id++) {
        const char *name = key_at(id)->name;
        const Setting *setting = scenario_setting(
            collector->scenario, arena_printf(collector->arena, "server.%s", name));
        if (setting != NULL && setting->origin.file != NULL &&
            strcmp(setting->value, "default") != 0) {
            want(collector, "server", name, setting->value);
        }
    }
}

static void want_modelled(Collector *collector, const Server *server)
{
    static const char *const PLAN_CACHE_MODES[] = {"auto", "force_generic_plan",
                                                   "force_custom_plan"};
    want_number(collector, "max_connections", server->max_connections);
    want_number(collector, "max_locks_per_transaction", server->max_locks_per_transaction);
    want_number(collector, "max_prepared_transactions", server->max_prepared_transactions);
    want_number(collector, "max_files_per_process", server->max_files_per_process);
    want_number(collector, "shared_buffers", ceil(server->shared_buffers_bytes / PAGE_BYTES));
    want_number(collector, "checkpoint_timeout", ceil(server->checkpoint_timeout_ns / NS_PER_S));
    /* Its unit was a segment before 10, so it is written as the server shows it. */
    const double wal_mb = ceil(server->max_wal_size_bytes / BYTES_PER_MB);
    want(collector, "server", "max_wal_size",
         fmod(wal_mb, 1024) == 0 ? arena_printf(collector->arena, "%.0fGB", wal_mb / 1024)
                                 : arena_printf(collector->arena, "%.0fMB", wal_mb));
    want_switch(collector, "fsync", server->fsync);
    want_switch(collector, "synchronous_commit", server->synchronous_commit);
    want(collector, "server", "plan_cache_mode", PLAN_CACHE_MODES[server->plan_cache_mode]);
    want_switch(collector, "enable_partition_pruning", server->enable_partition_pruning);
    if (server->jit != SETTING_DEFAULT) {
        want_switch(collector, "jit", server->jit == SETTING_ON);
    }
    want_planner(collector, server);
    want_number(collector, "maintenance_work_mem", ceil(server->maintenance_work_mem_bytes / 1024));
    want_number(collector, "max_parallel_maintenance_workers",
                server->max_parallel_maintenance_workers);
    want_number(collector, "default_statistics_target", server->default_statistics_target);
    want_number(collector, "deadlock_timeout", ceil(server->deadlock_timeout_ns / NS_PER_MS));
    want_number(collector, "lock_timeout", ceil(server->lock_timeout_ns / NS_PER_MS));
    want_number(collector, "statement_timeout", ceil(server->statement_timeout_ns / NS_PER_MS));
}

static bool is_ours_to_set(const char *name)
{
    static const char *const ENDINGS[] = {"_command", "_file", "_directory", "_directories",
                                          "_path"};
    static const char *const NAMES[] = {"listen_addresses", "port", "role", "session_authorization",
                                        "application_name"};
    bool found = starts_with(name, "unix_socket_");
    for (int32_t i = 0; i < LENGTH_OF(ENDINGS); i++) {
        found = found || ends_with(name, ENDINGS[i]);
    }
    for (int32_t i = 0; i < LENGTH_OF(NAMES); i++) {
        found = found || strcmp(name, NAMES[i]) == 0;
    }
    return found || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_.")] != '\0';
}

bool wanted_settings(Arena *arena, const Scenario *scenario, WantedSettings *wanted, Error *error)
{
    *wanted = (WantedSettings){0};
    Collector collector = {arena, scenario, wanted};
    want_modelled(&collector, &scenario->server);
    if (!scenario_states(scenario, "server.autovacuum")) {
        want(&collector, "settings", "autovacuum", "off");
    }
    want_upkeep(&collector);
    want(&collector, "settings", "max_parallel_workers_per_gather", "0");
    for (int32_t i = 0; i < scenario->passed_setting_count; i++) {
        const Setting *passed = &scenario->passed_settings[i];
        const char *name = arena_lower(arena, passed->key);
        if (is_ours_to_set(name)) {
            return error_at(
                error, ERROR_INPUT, passed->origin,
                "settings.%s: a scenario cannot set commands, paths, addresses or roles", name);
        }
        want(&collector, "settings", name, passed->value);
    }
    return true;
}

bool setting_exists(const char *name, int32_t version)
{
    static const struct {
        const char *name;
        int32_t since;
    } NEWER[] = {{"max_parallel_workers_per_gather", 90600},
                 {"enable_partition_pruning", 110000},
                 {"max_parallel_maintenance_workers", 110000},
                 {"jit", 110000},
                 {"jit_above_cost", 110000},
                 {"jit_inline_above_cost", 110000},
                 {"jit_optimize_above_cost", 110000},
                 {"enable_partitionwise_join", 110000},
                 {"enable_partitionwise_aggregate", 110000},
                 {"plan_cache_mode", 120000}};
    for (int32_t i = 0; i < LENGTH_OF(NEWER); i++) {
        if (strcmp(name, NEWER[i].name) == 0) {
            return version >= NEWER[i].since;
        }
    }
    return true;
}
