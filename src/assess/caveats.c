#include "assess/caveats.h"

#include "postgres/execute/jit.h"
#include "postgres/locks/lock_table.h"

/* The server hands out entries in batches, which the model ignores and a small table feels. */
enum { SMALL_LOCK_TABLE = 2000 };

static void warn_of_write(const RangeEntry *entry, Result *result)
{
    const Table *table = entry->table;
    if (table->unpriced_foreign_keys > 0 || table->unpriced_triggers > 0) {
        result_warn(result,
                    "table %s: foreign keys and triggers are not priced; give the scripts "
                    "that write to it an extra_cpu",
                    table->section);
    }
}

static void warn_of_call(const Model *model, const Script *script, const Call *call, Result *result)
{
    const double limit = call->settings->jit_above_cost;
    const double cost = call_execution(call)->plan->root->total_cost;
    if (jit_is_on(model, call->settings) && limit >= 0 && cost > limit / 2) {
        result_warn(result,
                    "script %s: a plan %s jit_above_cost, and JIT compilation, which grows with "
                    "the partitions, is %s; jit = off avoids it",
                    script->name, cost > limit ? "crosses" : "may cross",
                    cost > limit ? "repeated in every execution" : "not priced below it");
    }
    const bool is_check = call->nested != NULL && call->nested->kind <= NESTED_KEY_ACTION;
    for (int32_t i = 0; !is_check && i < call->statement->entry_count; i++) {
        const RangeEntry *entry = call->statement->entries[i];
        if (entry->kind == ENTRY_TABLE && entry->role != ROLE_READ) {
            warn_of_write(entry, result);
        }
    }
}

void caveats_warn(const Cluster *cluster, Result *result)
{
    const Model *model = &cluster->model;
    const Scenario *scenario = model->scenario;
    for (int32_t i = 0; i < scenario->warning_count; i++) {
        result_warn(result, "%s", scenario->warnings[i]);
    }
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        const Script *script = &scenario->scripts[i];
        for (int32_t j = 0; script->weight > 0 && j < script->statement_count; j++) {
            for (const Call *call = cluster_call(cluster, i, j); call != NULL;
                 call = call_next_query(call)) {
                warn_of_call(model, script, call, result);
            }
        }
        if (cluster->scripts[i].misses_partition) {
            result_warn(result,
                        "script %s inserts keys that no partition takes, which a real server "
                        "refuses; they were priced as if they fitted",
                        script->name);
        }
    }
    if (lock_table_capacity(scenario) < SMALL_LOCK_TABLE) {
        result_warn(result, "a lock table this small may overflow at half of lock_table_capacity");
    }
}
