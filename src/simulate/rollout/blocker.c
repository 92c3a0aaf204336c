#include "simulate/rollout/blocker.h"

#include <stdlib.h>

enum { NO_STATEMENT = INT32_MAX, DRAWS = 8, DRAWS_FOR_A_RARE_LOCK = 2000 };
/* A shorter run is not worth searching for the one draw in a thousand that conflicts. */
static const double NOTABLE_NS = 5e6;

typedef struct {
    const Batch *batch;
    /* By relation and mode: the first statement that must wait for its holder, plus 1. */
    int32_t (*waiters)[LOCK_MODE_COUNT];
    int32_t relation_count;
    int32_t snapshot_waiter;
} Wants;

static void want(Wants *wants, RelationId relation, LockMode mode, int32_t statement)
{
    for (LockMode held = 0; relation < wants->relation_count && held < LOCK_MODE_COUNT; held++) {
        if (lock_modes_conflict(mode, held) && wants->waiters[relation][held] == 0) {
            wants->waiters[relation][held] = statement + 1;
        }
    }
}

static void list_wants(Wants *wants)
{
    const Batch *batch = wants->batch;
    const Trace *trace = batch->trace;
    int32_t statement = 0;
    for (int32_t at = 0; at < trace->step_count; at++) {
        const Step *step = &trace->steps[at];
        statement += at == batch->first_steps[statement + 1];
        for (int32_t i = 0; step->action == TRACE_LOCK && i < step->lock_count; i++) {
            const LockRequest *lock = &trace->locks[step->first_lock + i];
            want(wants, lock->relation, lock->mode, statement);
        }
        if (step->action == TRACE_WAIT_FOR_LOCKERS) {
            want(wants, step->relation, step->mode, statement);
        } else if (step->action == TRACE_WAIT_FOR_SNAPSHOTS) {
            wants->snapshot_waiter = statement;
        }
    }
}

static double step_ns(const Step *step)
{
    double ns = step->cpu_ns + step->units[RESOURCE_DATA_READ];
    for (Resource resource = 0; step->action == TRACE_WAIT && resource < RESOURCE_COUNT;
         resource++) {
        ns += resource != RESOURCE_DATA_READ ? step->units[resource] : 0;
    }
    return ns;
}

/* Of the locks that last until the transaction ends, or that a command holds for a while. */
static int32_t first_waiter(const Wants *wants, const Trace *trace, const Step *step)
{
    int32_t first = NO_STATEMENT;
    for (int32_t i = 0; step->action == TRACE_LOCK && i < step->lock_count; i++) {
        const LockRequest *lock = &trace->locks[step->first_lock + i];
        const int32_t waiter = lock->relation < wants->relation_count
                                   ? wants->waiters[lock->relation][lock->mode] - 1
                                   : -1;
        first = waiter >= 0 && waiter < first && !lock->transient ? waiter : first;
    }
    return first;
}

static void cut_out(const Trace *trace, int32_t begin, int32_t conflict, int32_t end,
                    TraceBuffer *run)
{
    trace_buffer_copy(run, trace);
    Step *steps = run->trace.steps;
    int32_t count = 0;
    for (int32_t at = begin; at <= end; at++) {
        Step step = trace->steps[at];
        if (at < conflict && step.action == TRACE_WORK && !step.inside_command) {
            step = (Step){
                .action = TRACE_LOCK, .inside_command = true, .object_locks = step.shared_locks};
        } else if (at < conflict && step.action == TRACE_SEND) {
            step = (Step){.action = TRACE_SEND, .statement = step.statement};
        }
        if (at >= conflict || step.action == TRACE_LOCK || step.action == TRACE_SEND ||
            step.action == TRACE_UNLOCK) {
            steps[count++] = step;
        }
    }
    run->trace.step_count = count;
    run->trace.same_relations = false;
}

/* True if the transaction from `begin` to `end` conflicts at all. */
static bool consider(const Wants *wants, const Trace *trace, int32_t begin, int32_t end,
                     int32_t script, Blocker *best)
{
    int32_t conflict = -1;
    int32_t waiter = NO_STATEMENT;
    bool has_snapshot = false;
    double holds_ns = 0;
    for (int32_t at = begin; at <= end; at++) {
        const Step *step = &trace->steps[at];
        const Statement *sent = step->statement;
        has_snapshot |= sent != NULL && !sent->needs_own_transaction &&
                        (statement_is_query(sent) || sent->kind == STATEMENT_DUMP);
        int32_t first = first_waiter(wants, trace, step);
        if (first == NO_STATEMENT && has_snapshot && step->action == TRACE_WORK) {
            first = wants->snapshot_waiter;
        }
        if (conflict < 0 && first != NO_STATEMENT) {
            conflict = at;
            waiter = first;
        }
        holds_ns += conflict >= 0 ? step_ns(step) : 0;
    }
    if (conflict >= 0 && holds_ns > best->holds_ns) {
        *best = (Blocker){script, waiter, holds_ns, best->run};
        cut_out(trace, begin, conflict, end, &best->run);
    }
    return conflict >= 0;
}

/* Its own strong locks would stall the traffic, and that would be put down to the batch. */
static bool stalls_traffic(const Trace *trace)
{
    bool stalls = trace->refused != NULL;
    for (const LockRequest *lock = trace->locks; lock != trace->locks + trace->lock_count; lock++) {
        stalls |= lock_mode_is_strong(lock->mode) && !lock->is_private;
    }
    return stalls;
}

static bool may_conflict(const Wants *wants, const ScriptLocks *scripts, int32_t script)
{
    const uint8_t *modes = scripts->modes + (size_t)script * (size_t)scripts->relation_count;
    for (RelationId relation = 0; relation < wants->relation_count; relation++) {
        for (LockMode mode = 0; modes[relation] >> mode != 0; mode++) {
            if ((modes[relation] & lock_mode_bit(mode)) != 0 &&
                wants->waiters[relation][mode] > 0) {
                return true;
            }
        }
    }
    return wants->snapshot_waiter != NO_STATEMENT;
}

static bool try_script(const Wants *wants, const ScriptLocks *scripts, int32_t script,
                       Blocker *best, Error *error)
{
    Session *session = script_session_new(scripts->cluster, script);
    gsl_rng *random = preparation_random();
    const bool is_worth_more = scripts->varies[script] && scripts->longest_ns[script] > NOTABLE_NS;
    bool ok = true;
    bool is_found = false;
    for (int32_t i = 0; ok && !is_found && i < (is_worth_more ? DRAWS_FOR_A_RARE_LOCK : DRAWS);
         i++) {
        Transaction run;
        ok = session_run(session, script, random, 0, &run, error);
        if (!ok || stalls_traffic(run.trace)) {
            break;
        }
        for (int32_t begin = 0, end = 0; end < run.trace->step_count; end++) {
            const Step *step = &run.trace->steps[end];
            if (step->action == TRACE_COMMIT && !step->inside_command) {
                is_found |= consider(wants, run.trace, begin, end, script, best);
                begin = end + 1;
            }
        }
    }
    gsl_rng_free(random);
    session_free(session);
    return ok;
}

bool blocker_find(const Batch *batch, const ScriptLocks *scripts, Blocker *blocker, Error *error)
{
    Wants wants = {.batch = batch,
                   .waiters = memory_new((size_t)scripts->relation_count, sizeof *wants.waiters),
                   .relation_count = scripts->relation_count,
                   .snapshot_waiter = NO_STATEMENT};
    *blocker = (Blocker){.script = -1};
    list_wants(&wants);
    cluster_name_true_relations(scripts->cluster, true);
    bool ok = true;
    /* Events come last, and tend to be the longest. */
    for (int32_t i = scripts->script_count - 1; ok && i >= 0; i--) {
        if (scripts->longest_ns[i] > blocker->holds_ns && may_conflict(&wants, scripts, i)) {
            ok = try_script(&wants, scripts, i, blocker, error);
        }
    }
    free((void *)wants.waiters);
    return ok;
}
