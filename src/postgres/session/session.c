#include "postgres/session/session.h"

#include "postgres/execute/heap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

gsl_rng *preparation_random(void)
{
    return gsl_rng_alloc(gsl_rng_taus2);
}

void session_forget_repeats(Session *session)
{
    memset(session->repeats, 0,
           (size_t)session->cluster->model.scenario->script_count * sizeof(Shape *));
}

static void start_state(Session *session, bool warm)
{
    const Model *model = &session->cluster->model;
    session->connected = warm;
    session->lock_buckets = LOCAL_LOCKS_FIRST_BUCKETS;
    if (session->backend->tapes_locks) {
        local_locks_free(session->own_locks);
        session->own_locks =
            local_locks_new((LocalLocksVariant)model->mechanisms[MECHANISM_LOCAL_LOCKS],
                            model_variant_setup(model));
    }
    session->heap_bytes = 0;
    session->stage = session->cluster->stage;
    memset(session->plans, 0, (size_t)model->scenario->statement_count * sizeof(CachedPlan));
    session_forget_repeats(session);
    relation_cache_init(&session->relations, &model->scenario->schema, &session->cluster->used,
                        warm);
    pending_stats_init(&session->stats, &session->cluster->used);
}

Session *session_new(Cluster *cluster, int32_t group, int32_t client_id, bool warm)
{
    const Scenario *scenario = cluster->model.scenario;
    Session *session = NEW(Session, 1);
    session->cluster = cluster;
    session->protocol = group == EVENT_GROUP ? PROTOCOL_SIMPLE : scenario->groups[group].protocol;
    session->client_id = client_id;
    session->plans = NEW(CachedPlan, scenario->statement_count);
    session->repeats = NEW(Shape *, scenario->script_count);
    session->backend = scenario->run.exact ? backend_new(&cluster->model) : cluster->backend;
    start_state(session, warm);
    return session;
}

void session_reconnect(Session *session)
{
    relation_cache_free(&session->relations);
    pending_stats_free(&session->stats);
    start_state(session, false);
}

void session_free(Session *session)
{
    if (session == NULL) {
        return;
    }
    if (session->backend != session->cluster->backend) {
        backend_free(session->backend);
    }
    relation_cache_free(&session->relations);
    pending_stats_free(&session->stats);
    trace_buffer_free(&session->trace);
    local_locks_free(session->own_locks);
    free(session->plans);
    free(session->repeats);
    free(session);
}

static void drop_plans_on(Session *session, int32_t table)
{
    const Scenario *scenario = session->cluster->model.scenario;
    for (int32_t i = 0; i < scenario->script_count; i++) {
        for (int32_t j = 0; j < scenario->scripts[i].statement_count; j++) {
            plan_cache_invalidate(session->plans, &scenario->scripts[i].statements[j], table);
        }
    }
}

void session_invalidate(Session *session, int32_t table, bool has_new_descriptor)
{
    const int32_t position = session->cluster->used.position_of[table];
    if (position == NO_TABLE) {
        return;
    }
    if (has_new_descriptor) {
        relation_cache_invalidate(&session->relations, position);
    }
    drop_plans_on(session, table);
    session_forget_repeats(session);
}

static void flush_statistics(Session *session, double now_ns)
{
    const double interval_ns = session->cluster->stats_work.interval_ns;
    if (isnan(session->stats.next_flush_ns) && session->connected) {
        /* Warm sessions are spread evenly over the interval. */
        const double golden = 0.6180339887498949;
        session->stats.next_flush_ns =
            now_ns + interval_ns * (1 - fmod(session->client_id * golden, 1));
        return;
    }
    pending_stats_flush(&session->stats);
    session->stats.next_flush_ns = now_ns + interval_ns;
    session_forget_repeats(session);
}

void session_flush_if_due(Session *session, double now_ns)
{
    if (!(now_ns < session->stats.next_flush_ns)) {
        flush_statistics(session, now_ns);
    }
}

static void open_relations(Session *session, const Call *call, const Execution *execution,
                           Ledger *ledger)
{
    Cluster *cluster = session->cluster;
    for (TableUseWalk walk = table_use_walk(&cluster->model, call, execution);
         table_use_next(&walk);) {
        relation_cache_load(&session->relations, &walk.use, ledger);
        pending_stats_count(&session->stats, &cluster->stats_work, &walk, ledger);
    }
}

static const Call *plan_call(Session *session, ScriptState *state, CallSite *site, Ledger *ledger)
{
    const Call *first =
        call_site_run(site, session->plans, session->protocol, script_run_bindings(state->run));
    for (const Call *call = first; call != NULL; call = call_next_query(call)) {
        const Execution *execution = call_execution(call);
        if (call->source == PLANNED_REJECTED) {
            open_relations(session, call, call->generic, ledger);
        }
        open_relations(session, call, execution, ledger);
        for (int32_t i = 0; i < execution->write_count; i++) {
            state->misses_partition |= execution->writes[i].misses_partition && call == first;
        }
    }
    return first;
}

/* Runs the script's commands, and plans the statements that they lead to. */
static bool list_calls(Session *session, int32_t script, gsl_rng *random, Ledger *ledger,
                       ScriptCalls *run, Error *error)
{
    Cluster *cluster = session->cluster;
    ScriptState *state = &cluster->scripts[script];
    int32_t sleeps = 0;
    ScriptStep step;
    StepKind kind = STEP_END;
    const bool claims_rows = row_locking_concerns(cluster->row_locking, script);
    if (claims_rows) {
        row_locking_begin(cluster->row_locking, script);
    }
    script_run_start(state->run, random, session->client_id, session->is_probe);
    while ((kind = script_run_next(state->run, &step, error)) < STEP_END) {
        const Call *call = NULL;
        if (kind == STEP_SLEEP) {
            RESERVE(cluster->sleeps, cluster->sleep_capacity, sleeps + 1);
            cluster->sleeps[sleeps++].sleep_ns = step.sleep_ns;
        } else {
            const ptrdiff_t position = step.statement - run->script->statements;
            CallSite *site = state->sites[position];
            call = site != NULL ? plan_call(session, state, site, ledger)
                                : &state->utility_calls[position];
        }
        if (claims_rows) {
            row_locking_add(cluster->row_locking, call);
        }
        RESERVE(cluster->call_order, cluster->call_capacity, run->call_count + 1);
        cluster->call_order[run->call_count++] = call;
    }
    run->calls = cluster->call_order;
    /* Only now have the sleeps stopped moving. */
    for (int32_t i = run->call_count - 1; sleeps > 0; i--) {
        run->calls[i] = run->calls[i] != NULL ? run->calls[i] : &cluster->sleeps[--sleeps];
    }
    return kind == STEP_END;
}

static bool locks_every_leaf(const Model *model, const Call *call)
{
    for (TableUseWalk walk = table_use_walk(model, call, call_execution(call));
         table_use_next(&walk);) {
        /* A lock or two on one partition's indexes hardly matter beside those on all tables. */
        if (walk.use.opened->size != walk.use.named_leaves ||
            (call->source == PLAN_REUSED && walk.use.scan == NULL)) {
            return false;
        }
    }
    return true;
}

static bool locks_same_relations(const Model *model, const ScriptCalls *run)
{
    for (int32_t i = 0; !run->script->is_constant && i < run->call_count; i++) {
        for (const Call *call = run->calls[i]; call != NULL && call_is_query(call);
             call = call_next_query(call)) {
            if (!locks_every_leaf(model, call)) {
                return false;
            }
        }
    }
    return true;
}

static bool will_repeat(const ScriptCalls *run)
{
    for (int32_t i = 0; run->script->is_constant && i < run->call_count; i++) {
        for (const Call *call = run->calls[i]; call != NULL && call_is_query(call);
             call = call_next_query(call)) {
            const bool is_cached = run->protocol == PROTOCOL_PREPARED || call->nested != NULL;
            if (call->is_unfamiliar || (is_cached && call->source != PLAN_REUSED)) {
                return false;
            }
        }
    }
    return run->script->is_constant;
}

static const Trace *execute(Session *session, const ScriptCalls *run, Shape *shape)
{
    Backend *backend = session->backend;
    backend_set_lock_buckets(backend, session->lock_buckets);
    shape->heap_bytes = transaction_execute(backend, run, &session->trace, &shape->sampled_work);
    shape->buckets_after = local_locks_bucket_count(backend->local_locks);
    session->trace.trace.same_relations = locks_same_relations(backend->model, run);
    if (backend->tapes_locks && shape->keeps_trace && shape->tape_count < MAX_SHAPE_TAPES) {
        lock_tape_copy(&shape->tapes[shape->tape_count++], &backend->lock_tape);
    }
    trace_memo_sample(&session->cluster->memo, shape, &session->trace.trace);
    return &session->trace.trace;
}

/* Memory that the process never had is faulted in, even if it will not be trimmed. */
static void grow_heap(Session *session, const Shape *shape, const Trace *trace, Ledger *ledger)
{
    double pages = (shape->heap_bytes - session->heap_bytes) / HEAP_PAGE_BYTES;
    for (int32_t i = 0; i < trace->step_count; i++) {
        pages -= trace->steps[i].units[RESOURCE_PAGE_FAULT];
    }
    ledger_charge(ledger, PHASE_PLAN, COST_PAGE_FAULT, fmax(0, pages));
    session->heap_bytes = shape->heap_bytes;
}

static void play_locks(Session *session, const Shape *shape, bool remembered, Ledger *ledger)
{
    if (session->own_locks != NULL) {
        session->played = remembered ? &shape->tapes[shape->runs % shape->tape_count]
                                     : &session->backend->lock_tape;
        charge_lock_tape(session->played, session->own_locks, ledger);
    }
}

/* Reading pages depends on what all sessions have read, and so is no part of a trace. */
static Ledger open_ledger(Cluster *cluster, int32_t script)
{
    Ledger ledger = {&cluster->scripts[script].own_work, &cluster->model.prices, 0};
    const ScriptStorage *storage = &cluster->storage.scripts[script];
    ledger_charge(&ledger, PHASE_EXECUTE, COST_BUFFER_READ, storage->counts.buffer_reads);
    ledger_charge(&ledger, PHASE_EXECUTE, COST_DISK_REQUEST, storage->requests);
    return ledger;
}

static bool run_script(Session *session, int32_t script, gsl_rng *random, Transaction *transaction,
                       Error *error)
{
    Cluster *cluster = session->cluster;
    const Scenario *scenario = cluster->model.scenario;
    Ledger ledger = open_ledger(cluster, script);
    ScriptCalls run = {.script = &scenario->scripts[script],
                       .protocol = session->protocol,
                       .commands = {.history = cluster->history,
                                    .stage = session->stage,
                                    .numbering = &cluster->numbering}};
    if (!session->connected) {
        ledger_charge(&ledger, PHASE_CONNECT, COST_CONNECT, 1);
        ledger_charge(&ledger, PHASE_PARSE, COST_FIRST_STATEMENT, 1);
        session->connected = true;
    }
    if (!list_calls(session, script, random, &ledger, &run, error)) {
        return false;
    }
    Shape *shape = trace_memo_find(&cluster->memo, script, &run, session->lock_buckets,
                                   !scenario->run.exact && !session->is_probe);
    const bool remembered =
        shape->is_ready && (!cluster->names_true_relations || shape->mean.trace.same_relations);
    transaction->trace = remembered ? &shape->mean.trace : execute(session, &run, shape);
    transaction->rows = row_locking_concerns(cluster->row_locking, script)
                            ? row_locking_claims(cluster->row_locking)
                            : NULL;
    shape->runs++;
    play_locks(session, shape, remembered, &ledger);
    if (shape->heap_bytes > session->heap_bytes) {
        grow_heap(session, shape, transaction->trace, &ledger);
    }
    if (shape->buckets_after > session->lock_buckets) {
        session->lock_buckets = shape->buckets_after;
        session_forget_repeats(session);
    } else if (remembered && transaction->rows == NULL && will_repeat(&run)) {
        session->repeats[script] = shape;
    }
    transaction->own_ns = ledger.ns;
    return true;
}

bool session_run(Session *session, int32_t script, gsl_rng *random, double now_ns,
                 Transaction *transaction, Error *error)
{
    session_flush_if_due(session, now_ns);
    Shape *repeat = session->repeats[script];
    if (repeat == NULL) {
        return run_script(session, script, random, transaction, error);
    }
    repeat->runs++;
    Ledger ledger = open_ledger(session->cluster, script);
    play_locks(session, repeat, true, &ledger);
    *transaction = (Transaction){.trace = &repeat->mean.trace, .own_ns = ledger.ns};
    return true;
}
