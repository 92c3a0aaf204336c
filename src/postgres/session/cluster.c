#include "postgres/session/cluster.h"

#include "postgres/execute/late_query.h"
#include "postgres/session/epoch.h"
#include "postgres/session/page_sample.h"
#include "postgres/session/reach.h"
#include "postgres/session/warm_up.h"
#include "scenario/rebind.h"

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

static void enter_history(Cluster *cluster, Cluster *first, SchemaStage *stage)
{
    cluster->first = first;
    cluster->history = first->history;
    cluster->stage = stage;
    cluster->numbering = numbering_make(cluster->model.catalog, stage->version);
}

bool cluster_open_history(Cluster *cluster, Error *error)
{
    if (cluster->history == NULL &&
        (cluster->history = history_new(&cluster->model, error)) != NULL) {
        cluster->history->run_query = late_query_run;
        enter_history(cluster, cluster, &cluster->history->first);
    }
    return cluster->history != NULL;
}

static bool check_commands(Cluster *cluster, Error *error)
{
    const Scenario *scenario = cluster->model.scenario;
    for (int32_t i = 0; i < scenario->script_count; i++) {
        if (script_has_commands(&scenario->scripts[i])) {
            return cluster_open_history(cluster, error) && cluster_check_commands(cluster, error);
        }
    }
    return true;
}

/* `first` and `stage` are NULL for the scenario's own schema. */
static Cluster *build(const Scenario *scenario, Cluster *first, SchemaStage *stage, Error *error)
{
    Cluster *cluster = NEW(Cluster, 1);
    Model *model = &cluster->model;
    model_init(model, scenario);
    if (first != NULL) {
        enter_history(cluster, first, stage);
    }
    stats_work_init(&cluster->stats_work, model);
    cluster->warm_sessions = NEW(Session *, scenario->group_count);
    cluster->lock_histories = NEW(LockHistory, scenario->group_count);
    for (int32_t i = 0; i < scenario->group_count; i++) {
        lock_history_init(&cluster->lock_histories[i], scenario->groups[i].script_count);
    }
    cluster->used = used_tables_find(scenario);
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
    if (!measured || (first == NULL && !check_commands(cluster, error)) ||
        !cluster_warm_up(cluster, error)) {
        cluster_free(cluster);
        return NULL;
    }
    return cluster;
}

Cluster *cluster_new(const Scenario *scenario, Error *error)
{
    return mechanisms_support(scenario, error) ? build(scenario, NULL, NULL, error) : NULL;
}

static Epoch *find_epoch(Cluster *first, SchemaStage *stage, Error *error)
{
    for (int32_t i = first->epoch_count - 1; i >= 0; i--) {
        if (first->epochs[i]->stage == stage) {
            return first->epochs[i];
        }
    }
    const SchemaVersion *version = history_version(first->history, stage, error);
    if (version == NULL) {
        return NULL;
    }
    Epoch *epoch = ARENA_NEW(&first->history->arena, Epoch, 1);
    epoch->stage = stage;
    epoch->scenario =
        scenario_rebind(first->model.scenario, schema_version_schema(version), &epoch->failures);
    *ARENA_PUSH(&first->history->arena, first->epochs, first->epoch_count) = epoch;
    return epoch;
}

const Epoch *cluster_epoch_at(Cluster *cluster, SchemaStage *stage, Error *error)
{
    return find_epoch(cluster->first, stage, error);
}

Cluster *cluster_at(Cluster *cluster, SchemaStage *stage, Error *error)
{
    Cluster *first = cluster->first;
    if (stage == first->stage) {
        return first;
    }
    Epoch *epoch = find_epoch(first, stage, error);
    if (epoch != NULL && epoch->cluster == NULL &&
        (epoch->cluster = build(epoch->scenario, first, stage, error)) != NULL) {
        epoch->cluster->failures = epoch->failures;
        epoch->cluster->storage.has_upkeep = first->storage.has_upkeep;
        if (first->group_tps != NULL) {
            pages_set_pace(epoch->cluster, first->group_tps);
        }
    }
    return epoch != NULL ? epoch->cluster : NULL;
}

void cluster_free(Cluster *cluster)
{
    if (cluster == NULL) {
        return;
    }
    const Scenario *scenario = cluster->model.scenario;
    for (int32_t i = 0; i < cluster->epoch_count; i++) {
        cluster_free(cluster->epochs[i]->cluster);
        scenario_free(cluster->epochs[i]->scenario);
    }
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
    free(cluster->group_tps);
    numbering_free(&cluster->numbering);
    history_free(cluster->first == cluster ? cluster->history : NULL);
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
