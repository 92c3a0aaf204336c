/* What a scenario asks for that its version lacks. */
#include "postgres/cost/mechanisms.h"
#include "schema/partition_link.h"
#include "schema/partitions.h"

static Origin origin_of(const Scenario *scenario, const char *key)
{
    const Setting *setting = scenario_setting(scenario, key);
    return setting != NULL && setting->origin.file != NULL ? setting->origin
                                                           : (Origin){scenario->path, 0};
}

static bool lacks(const Scenario *scenario, const char *key, const char *what, const char *instead,
                  Error *error)
{
    return error_at(error, ERROR_UNSUPPORTED, origin_of(scenario, key),
                    "%s: PostgreSQL %s has no %s; %s", key, scenario->server.version, what,
                    instead);
}

static bool table_lacks(const Scenario *scenario, const Table *table, const char *key,
                        const char *what, const char *instead, Error *error)
{
    Text full_key = {0};
    text_printf(&full_key, "table.%s.%s", table->section, key);
    if (table->is_from_ddl && !scenario_states(scenario, text_string(&full_key))) {
        text_free(&full_key);
        return error_at(error, ERROR_UNSUPPORTED, table->origin,
                        "table %s: PostgreSQL %s has no %s; use a later version", table->section,
                        scenario->server.version, what);
    }
    (void)lacks(scenario, text_string(&full_key), what, instead, error);
    text_free(&full_key);
    return false;
}

static bool table_supported(const Scenario *scenario, const Table *table, Error *error)
{
    const int32_t partitioning = scenario->mechanisms[MECHANISM_PARTITIONING];
    if (!partition_is_partitioned(table, 0) || partitioning == PARTITIONING_FULL) {
        return true;
    }
    if (partitioning == PARTITIONING_INHERITANCE) {
        return table_lacks(scenario, table, "partition_by", "declarative partitioning",
                           "use inheritance, or a later version", error);
    }
    bool has_default = false;
    for (int32_t i = 0; i < table->partition_count; i++) {
        if (partition_strategy(table, i) == PARTITION_HASH) {
            return table_lacks(scenario, table, i == 0 ? "partition_by" : "subpartition_by",
                               "hash partitioning", "use range or list, or a later version", error);
        }
        has_default |= table->partitions[i].bound.kind == BOUND_DEFAULT;
    }
    return !has_default || table_lacks(scenario, table, "default_partition", "default partitions",
                                       "turn it off, or use a later version", error);
}

static const char *missing_for_statement(const Scenario *scenario, const Statement *statement)
{
    const int32_t *mechanisms = scenario->mechanisms;
    if (statement->needs_own_transaction && partition_link_read(statement->sql).is_concurrent &&
        mechanisms[MECHANISM_DETACH_CONCURRENTLY] == 0) {
        return "DETACH PARTITION ... CONCURRENTLY";
    }
    if (statement->kind == STATEMENT_MERGE && mechanisms[MECHANISM_MERGE] == 0) {
        return "MERGE";
    }
    for (int32_t i = 0; mechanisms[MECHANISM_PARTITIONING] == PARTITIONING_RANGE_LIST &&
                        i < statement->query_count;
         i++) {
        const Query *query = statement->queries[i];
        if (query->on_conflict != CONFLICT_NONE && query->target != NULL &&
            partition_is_partitioned(query->target->table, query->target->partition)) {
            return "ON CONFLICT on a partitioned table";
        }
    }
    return NULL;
}

static bool settings_supported(const Scenario *scenario, Error *error)
{
    const Server *server = &scenario->server;
    const int32_t *mechanisms = scenario->mechanisms;
    if (server->plan_cache_mode != PLAN_CACHE_AUTO && mechanisms[MECHANISM_PLAN_CACHE_MODE] == 0) {
        return lacks(scenario, "server.plan_cache_mode", "such setting",
                     "use auto, a later version, or mechanisms.plan_cache_mode = on", error);
    }
    return server->jit != SETTING_ON || mechanisms[MECHANISM_JIT] != JIT_NONE ||
           lacks(scenario, "server.jit", "JIT compilation", "turn it off, or use a later version",
                 error);
}

bool mechanisms_support(const Scenario *scenario, Error *error)
{
    for (int32_t i = 0; i < scenario->schema.table_count; i++) {
        if (!table_supported(scenario, &scenario->schema.tables[i], error)) {
            return false;
        }
    }
    for (int32_t i = 0; i < scenario->script_count; i++) {
        const Script *script = &scenario->scripts[i];
        for (int32_t j = 0; j < script->statement_count; j++) {
            const Statement *statement = &script->statements[j];
            const char *missing = missing_for_statement(scenario, statement);
            if (missing != NULL) {
                return error_at(error, ERROR_UNSUPPORTED, statement->origin,
                                "script %s: PostgreSQL %s has no %s; use a later version",
                                script->name, scenario->server.version, missing);
            }
        }
    }
    return settings_supported(scenario, error);
}
