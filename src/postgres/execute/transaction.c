#include "postgres/execute/transaction.h"

#include "postgres/cost/footprints.h"
#include "postgres/execute/locks.h"
#include "postgres/execute/query.h"

#include <math.h>

static int32_t count_round_trips(const Call *call, Protocol protocol)
{
    /* Preparing a statement is a round trip of its own. */
    const bool prepares = protocol == PROTOCOL_PREPARED && call->parses && call_is_query(call);
    return !call->statement->same_message + prepares;
}

static void send_statement(Backend *backend, const Call *call, Protocol protocol)
{
    const int32_t round_trips = count_round_trips(call, protocol);
    trace_add(
        backend->out,
        &(Step){.action = TRACE_SEND, .statement = call->statement, .round_trips = round_trips});
    backend_enter(backend, PHASE_CLIENT);
    charge(backend, COST_CLIENT_STATEMENT, round_trips);
    backend_enter(backend, PHASE_PROTOCOL);
    charge(backend, COST_ROUND_TRIP, round_trips);
    charge(backend, COST_BIND, protocol != PROTOCOL_SIMPLE);
    work_touch(&backend->work, PHASE_PROTOCOL, ACCESS_RESIDENT,
               (double)RESIDENT_LINES * round_trips, RESIDENT_BYTES);
}

static void commit(Backend *backend, const Statement *statement, Step *end)
{
    const Server *server = &backend->model->scenario->server;
    query_run_deferred(backend, statement->kind != STATEMENT_ROLLBACK);
    backend_enter(backend, PHASE_COMMIT);
    charge(backend, COST_TRANSACTION, 1);
    charge(backend, COST_WRITE_COMMIT, backend->wrote);
    end->action = TRACE_COMMIT;
    end->rolls_back = statement->kind == STATEMENT_ROLLBACK;
    end->units[RESOURCE_WAL_FLUSH] = backend->wrote && server->fsync &&
                                     server->synchronous_commit &&
                                     statement->kind != STATEMENT_ROLLBACK;
    lock_release_all(backend);
    backend->wrote = false;
}

static void count_locks(const Trace *trace, Step *work, Step *end)
{
    end->first_lock = work->first_lock;
    end->lock_count = work->lock_count = trace->lock_count - work->first_lock;
    for (int32_t i = work->first_lock; i < trace->lock_count; i++) {
        work->shared_locks += !trace->locks[i].fast_path;
        end->shared_locks += !trace->locks[i].fast_path && trace->locks[i].transient;
    }
}

/* What a statement sweeps over is its own working set. */
static void size_sweep(Work *work)
{
    double lines = 0;
    for (int32_t phase = 0; phase < PHASE_COUNT; phase++) {
        lines += work->phases[phase].lines[ACCESS_SWEEP];
    }
    work->line_bytes[ACCESS_SWEEP] = lines * lines * CACHE_LINE_BYTES;
}

static void anchor(Work *work, const Script *script)
{
    if (script->plan_scale > 0) {
        work_scale_planning(work, script->plan_scale);
    }
    if (script->execute_scale > 0) {
        work_scale_running(work, script->execute_scale);
    }
}

static void add_work(Backend *backend, const Script *script, Step step, bool commits)
{
    const Model *model = backend->model;
    double ns[PHASE_COUNT];
    backend_enter(backend, PHASE_COMMIT);
    backend_book(backend, PHASE_LOCK, &backend->lock_counters);
    size_sweep(&backend->work);
    anchor(&backend->work, script);
    work_price(&backend->work, &model->prices, model->backends, ns);
    /* Taking a lock is the larger part of its cost; the rest falls to the commit. */
    const double release_ns = commits ? ns[PHASE_LOCK] / 3 : 0;
    step.lock_phase_ns = ns[PHASE_PLAN] + ns[PHASE_LOCK] - release_ns;
    double server_ns = 0;
    for (Phase phase = PHASE_CLIENT + 1; phase < PHASE_COUNT; phase++) {
        server_ns += ns[phase];
    }
    const double finish_ns = commits ? ns[PHASE_COMMIT] : ns[PHASE_PROTOCOL] / 2;
    step.execute_share = server_ns > 0 ? ns[PHASE_EXECUTE] / server_ns : 0;
    step.finish_share = server_ns > 0 ? finish_ns / server_ns : 0;
    work_resource_units(&backend->work, &model->prices, step.units);
    trace_add_work(backend->out, step, &backend->work, ns);
}

static void add_wait(TraceBuffer *out, Resource resource, double wait_ns)
{
    if (wait_ns > 0) {
        Step step = {.action = TRACE_WAIT};
        step.units[resource] = wait_ns;
        trace_add(out, &step);
    }
}

static int32_t count_queries(const ScriptCalls *run)
{
    int32_t queries = 0;
    for (int32_t i = 0; i < run->call_count; i++) {
        queries += call_is_query(run->calls[i]);
    }
    return queries;
}

static void run_statement(Maintenance *maintenance, const ScriptCalls *run, int32_t position,
                          double extra_share, bool commits)
{
    Backend *backend = maintenance->backend;
    const Call *call = run->calls[position];
    const Statement *statement = call->statement;
    TraceBuffer *out = backend->out;
    const bool had_xid = backend->wrote;
    double wait_ns = statement->sleep_ns;
    backend->work = (Work){0};
    backend->heap = (HeapUse){0};
    send_statement(backend, call, run->protocol);
    if (statement_is_maintenance(statement)) {
        const bool in_block = !commits || statement->same_message;
        StagedCommand *command = maintenance_run(maintenance, statement, in_block);
        wait_ns += command->sleep_ns;
        backend->wrote |= statement->kind == STATEMENT_COMMAND ||
                          (command->query != NULL &&
                           command->query->scripts->statements->kind != STATEMENT_SELECT);
        if (run->done != NULL) {
            run->done[position] = command;
        }
    } else if (statement->savepoint_action != SAVEPOINT_NONE) {
        maintenance_savepoint(maintenance, statement);
    }
    Step work = {.first_lock = out->trace.lock_count};
    Step end = {.action = TRACE_END_STATEMENT};
    if (statement_is_query(statement)) {
        query_execute(backend, call, run->protocol);
        backend->work.phases[PHASE_EXECUTE].extra_ns = run->script->extra_cpu_ns * extra_share;
        wait_ns += run->script->extra_wait_ns * extra_share;
    } else {
        backend_enter(backend, PHASE_PARSE);
        charge(backend, COST_UTILITY_STATEMENT, 1);
    }
    work.takes_xid = backend->wrote && !had_xid;
    if (commits) {
        commit(backend, statement, &end);
        maintenance_end_transaction(maintenance, &end);
    }
    count_locks(&out->trace, &work, &end);
    trace_add(out, &(Step){.action = TRACE_LOCK,
                           .first_lock = work.first_lock,
                           .lock_count = work.lock_count});
    add_work(backend, run->script, work, commits);
    add_wait(out,
             statement->sleep_ns > 0 || statement_is_maintenance(statement) ? RESOURCE_PG_SLEEP
                                                                            : RESOURCE_EXTRA,
             wait_ns);
    trace_add(out, &end);
    if (commits) {
        maintenance_remove_files(maintenance);
    }
}

/* The empty work is where a script that begins with \sleep pays for its connection. */
static void run_sleep(TraceBuffer *out, double sleep_ns)
{
    trace_add(out, &(Step){.action = TRACE_SEND});
    trace_add(out, &(Step){.action = TRACE_WORK});
    add_wait(out, RESOURCE_CLIENT, sleep_ns);
}

/* Statements in one message share a transaction. */
static bool message_ends(const ScriptCalls *run, int32_t position)
{
    const Statement *next =
        position + 1 < run->call_count ? run->calls[position + 1]->statement : NULL;
    return next == NULL || !next->same_message;
}

double transaction_execute(Backend *backend, const ScriptCalls *run, TraceBuffer *out, Work *work)
{
    const double extra_share = 1 / fmax(1, count_queries(run));
    double peak_heap_bytes = 0;
    bool in_block = false;
    Maintenance maintenance = {.backend = backend, .setting = run->commands};
    trace_buffer_reset(out, work);
    backend->out = out;
    backend->lock_tape.count = 0;
    backend->keys_vary =
        !run->script->is_constant && run->script->distribution.kind != DISTRIBUTION_FIXED;
    for (int32_t i = 0; i < run->call_count; i++) {
        const Call *call = run->calls[i];
        if (call->statement == NULL) {
            run_sleep(out, call->sleep_ns);
            continue;
        }
        const StatementKind kind = call->statement->kind;
        const bool ends_block = kind == STATEMENT_COMMIT || kind == STATEMENT_ROLLBACK;
        in_block = kind == STATEMENT_BEGIN || (in_block && !ends_block);
        run_statement(&maintenance, run, i, extra_share,
                      ends_block || (!in_block && message_ends(run, i)));
        peak_heap_bytes =
            fmax(peak_heap_bytes, backend->heap.planner_bytes + backend->heap.executor_bytes);
    }
    maintenance_free(&maintenance);
    return peak_heap_bytes;
}
