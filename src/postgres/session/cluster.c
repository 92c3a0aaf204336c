#include "postgres/session/cluster.h"

#include "postgres/execute/maintenance.h"
#include "postgres/session/page_sample.h"
#include "postgres/session/reach.h"
#include "postgres/session/warm_up.h"

#include <stdlib.h>

static void script_state_init(ScriptState *state, const Model *model, const Script *script)
{
    state->run = script_run_new(script);
    state->sites = NEW(CallSite *, script->statement_count);
    state->utility_calls = NEW(Call, script->statement_count);
    for (int32_t i = 0; i < script->statement_count; i++) {
        const Statement *statement = &script->statements[i];
        state->sites[i] =
            statement_is_query(statement) ? call_site_new(model, statement, script->rows) : NULL;
        state->utility_calls[i].statement = statement;
    }
}

static void script_state_free(ScriptState *state, const Script *script)
{
    for (int32_t i = 0; i < script->statement_count; i++) {
        if (state->sites[i] != NULL) {
            call_site_free(state->sites[i]);
        }
    }
    free(state->sites);
    free(state->utility_calls);
    script_run_free(state->run);
}

Cluster *cluster_new(const Scenario *scenario, Error *error)
{
    if (!mechanisms_support(scenario, error)) {
        return NULL;
    }
    Cluster *cluster = NEW(Cluster, 1);
    Model *model = &cluster->model;
    model_init(model, scenario);
    stats_work_init(&cluster->stats_work, model);
    cluster->warm_sessions = NEW(Session *, scenario->group_count);
    cluster->lock_histories = NEW(LockHistory, scenario->group_count);
    for (int32_t i = 0; i < scenario->group_count; i++) {
        lock_history_init(&cluster->lock_histories[i], scenario->groups[i].script_count);
    }
    cluster->used = used_tables_find(scenario);
    cluster->invalidated_at = NEW(int64_t, cluster->used.count);
    cluster->row_locking = row_locking_new(model);
    cluster->row_wait_ns = NEW(double, scenario->schema.table_count);
    cluster->scripts = NEW(ScriptState, scenario->script_count);
    for (int32_t i = 0; i < scenario->script_count; i++) {
        script_state_init(&cluster->scripts[i], model, &scenario->scripts[i]);
    }
    storage_init(&cluster->storage, scenario);
    gsl_rng *random = preparation_random();
    const bool measured = reach_measure(cluster, random, error) && pages_sample(cluster, error);
    gsl_rng_free(random);
    cluster->backend = backend_new(model);
    trace_memo_init(&cluster->memo, cluster->backend->files != NULL);
    if (!measured || !cluster_warm_up(cluster, error)) {
        cluster_free(cluster);
        return NULL;
    }
    return cluster;
}

void cluster_free(Cluster *cluster)
{
    if (cluster == NULL) {
        return;
    }
    const Scenario *scenario = cluster->model.scenario;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        session_free(cluster->warm_sessions[i]);
        lock_history_free(&cluster->lock_histories[i]);
    }
    for (int32_t i = 0; i < scenario->script_count; i++) {
        script_state_free(&cluster->scripts[i], &scenario->scripts[i]);
    }
    row_locking_free(cluster->row_locking);
    free(cluster->row_wait_ns);
    backend_free(cluster->backend);
    trace_memo_free(&cluster->memo);
    stats_work_free(&cluster->stats_work);
    used_tables_free(&cluster->used);
    storage_free(&cluster->storage);
    model_free(&cluster->model);
    free(cluster->scripts);
    free(cluster->warm_sessions);
    free(cluster->lock_histories);
    free(cluster->call_order);
    free(cluster->sleeps);
    free(cluster->invalidated_at);
    free(cluster);
}

const Catalog *cluster_catalog(const Cluster *cluster)
{
    return cluster->model.catalog;
}

const Prices *cluster_prices(const Cluster *cluster)
{
    return &cluster->model.prices;
}

void cluster_name_true_relations(Cluster *cluster, bool on)
{
    cluster->names_true_relations = on;
}

void cluster_invalidate(Cluster *cluster, int32_t table)
{
    const int32_t position = cluster->used.position_of[table];
    if (position != NO_TABLE) {
        cluster->invalidated_at[position] = ++cluster->invalidations;
    }
}

static void mark_contested(Backend *backend, const Statement *statement, bool *contested)
{
    TraceBuffer buffer = {0};
    Work work = {0};
    const Trace *trace = &buffer.trace;
    trace_buffer_reset(&buffer, &work);
    backend->out = &buffer;
    maintenance_run(backend, statement, false);
    backend->out = NULL;
    for (int32_t i = 0; i < trace->lock_count; i++) {
        contested[trace->locks[i].relation] = true;
    }
    trace_buffer_free(&buffer);
}

bool *cluster_contested_relations(Cluster *cluster)
{
    const Scenario *scenario = cluster->model.scenario;
    bool *contested = NULL;
    for (int32_t i = 0; i < scenario->script_count; i++) {
        const Script *script = &scenario->scripts[i];
        for (int32_t j = 0; j < script->statement_count; j++) {
            if (!statement_is_maintenance(&script->statements[j])) {
                continue;
            }
            if (contested == NULL) {
                contested = NEW(bool, catalog_relation_count(cluster->model.catalog));
            }
            mark_contested(cluster->backend, &script->statements[j], contested);
        }
    }
    return contested;
}
