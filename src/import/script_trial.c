#include "import/script_trial.h"

#include "base/number.h"
#include "import/trial.h"
#include "postgres/session/demand.h"

#include <math.h>
#include <stdlib.h>

void script_trial_set(ScriptTrial *trial, const char *key, const char *value)
{
    const int32_t known = words_find(trial->keys, key);
    if (known >= 0) {
        trial->values.items[known] = arena_string(trial->arena, value);
        return;
    }
    words_add(trial->arena, &trial->keys, key);
    words_add(trial->arena, &trial->values, arena_string(trial->arena, value));
}

Scenario *script_trial_resolve(const ScriptTrial *trial, Error *error)
{
    const Origin origin = {"import", 1};
    Arena scratch = {0};
    const Words protocols = words_split(&scratch, key_at(KEY_PROTOCOL)->choices, ' ');
    Setting *settings = NULL;
    int32_t count = 0;

    *ARENA_PUSH(&scratch, settings, count) =
        (Setting){"client.protocol", protocols.items[trial->statement->protocol], origin};
    for (int32_t i = 0; i < trial->keys.count; i++) {
        *ARENA_PUSH(&scratch, settings, count) =
            (Setting){arena_printf(&scratch, TRIAL_SCRIPT ".%s", trial->keys.items[i]),
                      trial->values.items[i], origin};
    }
    Scenario *scenario = trial_resolve(trial->file, settings, count, error);
    arena_free(&scratch);
    return scenario;
}

static void price_demand(Demand *demand, const Prices *prices, ModelledCall *call)
{
    double ns[PHASE_COUNT];
    work_price(&demand->work, prices, 1, ns);
    double server_ns = demand->units[RESOURCE_PG_SLEEP] +
                       demand->units[RESOURCE_WAL_FLUSH] * prices->of[COST_WAL_FLUSH];
    for (Phase phase = PHASE_PARSE; phase < PHASE_COUNT; phase++) {
        server_ns += ns[phase];
    }
    const bool plans = work_count(&demand->work, COST_PLAN_QUERY) >= 0.5;
    const double executing_ns = ns[PHASE_EXECUTE];
    *call = (ModelledCall){.planning_ms = plans ? ns[PHASE_PLAN] / NS_PER_MS : 0,
                           .locking_ms = plans ? ns[PHASE_LOCK] / NS_PER_MS : 0,
                           .server_ms = server_ns / NS_PER_MS};
    work_scale_running(&demand->work, 0);
    work_price(&demand->work, prices, 1, ns);
    call->running_ms = (executing_ns - ns[PHASE_EXECUTE]) / NS_PER_MS;
}

bool script_trial_price(const ScriptTrial *trial, ModelledCall *call)
{
    Error ignored;
    Scenario *scenario = script_trial_resolve(trial, &ignored);
    Cluster *cluster = scenario != NULL ? cluster_new(scenario, &ignored) : NULL;
    Demand *demand = NEW(Demand, 1);
    const bool is_priced = cluster != NULL && demand_measure(cluster, 0, 0, demand, &ignored);
    if (is_priced) {
        price_demand(demand, cluster_prices(cluster), call);
        call->blocks = cluster->storage.scripts[0].counts.buffers;
    }
    free(demand);
    if (cluster != NULL) {
        cluster_free(cluster);
    }
    scenario_free(scenario);
    return is_priced;
}

static double per_call(const RecordedStatement *statement, double total)
{
    return total > 0 ? total / statement->calls : NAN;
}

CallFigures observed_call(const RecordedStatement *statement)
{
    const double planning_apart_ms = statement->is_script ? 0 : statement->planning_ms;
    return (CallFigures){
        .planning_ms = per_call(statement, planning_apart_ms),
        .execution_ms = per_call(statement, statement->execution_ms + statement->planning_ms -
                                                planning_apart_ms),
        .blocks = per_call(statement, statement->blocks_hit + statement->blocks_read)};
}

CallFigures modelled_call(const RecordedStatement *statement, const ModelledCall *call)
{
    return statement->is_script ? (CallFigures){NAN, call->server_ms, call->blocks}
                                : (CallFigures){call->planning_ms + call->locking_ms,
                                                call->running_ms, call->blocks};
}
