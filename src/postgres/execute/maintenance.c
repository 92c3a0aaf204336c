#include "postgres/execute/maintenance.h"

#include "postgres/execute/locks.h"

#include <stdlib.h>
#include <string.h>

/* What commands hold of one relation. A mode is released when nothing holds it any longer. */
typedef struct {
    int32_t holds[LOCK_MODE_COUNT];
    int32_t session_holds[LOCK_MODE_COUNT];
    int32_t request[LOCK_MODE_COUNT]; /* in Trace.locks */
    int32_t modes;
} Holding;

static Holding *holding_of(Maintenance *run, RelationId relation)
{
    enum { FIRST_BUCKETS = 16 };
    Counters uncounted = {0};
    bool is_new = false;
    run->held = run->held != NULL ? run->held : dynahash_new(FIRST_BUCKETS, sizeof(Holding), false);
    return dynahash_enter(run->held, (uint32_t)relation, &is_new, &uncounted);
}

/* The latest step, if it is a command's with that action; else a new one. */
static Step *continued_step(Maintenance *run, TraceAction action)
{
    TraceBuffer *out = run->backend->out;
    const Trace *trace = &out->trace;
    const Step *last = &trace->steps[trace->step_count - 1];
    if (last->action != action || !last->inside_command) {
        trace_add(
            out,
            &(Step){.action = action, .inside_command = true, .first_lock = trace->lock_count});
    }
    return &trace->steps[trace->step_count - 1];
}

static void add_time(Maintenance *run, ActionTime time)
{
    TraceBuffer *out = run->backend->out;
    if (time.cpu_ns > 0) {
        continued_step(run, TRACE_WORK)->cpu_ns += time.cpu_ns;
        out->trace.server_ns += time.cpu_ns;
        out->work->phases[PHASE_EXECUTE].extra_ns += time.cpu_ns;
    }
    if (time.wait_ns > 0) {
        Step step = {.action = TRACE_WAIT, .inside_command = true};
        step.units[RESOURCE_DATA_READ] = time.wait_ns;
        trace_add(out, &step);
    }
}

static void lock(Maintenance *run, const CommandAction *action)
{
    const Model *model = run->backend->model;
    const RelationId relation = numbering_id(run->setting.numbering, action->relation);
    Holding *holding = holding_of(run, relation);
    const bool is_held = holding->holds[action->mode] + holding->session_holds[action->mode] > 0;
    (action->kind == ACT_LOCK ? holding->holds : holding->session_holds)[action->mode]++;
    if (is_held) {
        return;
    }
    TraceBuffer *out = run->backend->out;
    Trace *trace = &out->trace;
    continued_step(run, TRACE_LOCK)->lock_count++;
    RESERVE(trace->locks, out->lock_capacity, trace->lock_count + 1);
    holding->request[action->mode] = trace->lock_count;
    trace->locks[trace->lock_count++] = (LockRequest){
        .relation = relation,
        .lock_partition = model_lock_partition(model, catalog_oid(model->catalog, relation)),
        .mode = (uint8_t)action->mode,
        .of_command = true,
        .is_first_mode = holding->modes++ == 0,
        .is_private = action->relation >= run->setting.stage->relation_count,
    };
}

static void release(Maintenance *run, int32_t request)
{
    TraceBuffer *out = run->backend->out;
    LockRequest *lock = &out->trace.locks[request];
    const Step *last = &out->trace.steps[out->trace.step_count - 1];
    if (last->action != TRACE_UNLOCK || last->first_lock + last->lock_count != request) {
        trace_add(out,
                  &(Step){.action = TRACE_UNLOCK, .inside_command = true, .first_lock = request});
    }
    Step *step = &out->trace.steps[out->trace.step_count - 1];
    step->lock_count++;
    lock->is_released = true;
    if (!lock->of_command) {
        step->shared_locks += !lock->fast_path;
        lock_release_wholly(run->backend, lock->relation, (LockMode)lock->mode);
        return;
    }
    Holding *holding = holding_of(run, lock->relation);
    holding->holds[lock->mode] = 0;
    *(lock->is_private ? &step->object_locks : &step->shared_locks) += --holding->modes == 0;
}

static void unlock(Maintenance *run, const CommandAction *action)
{
    Holding *holding = holding_of(run, numbering_id(run->setting.numbering, action->relation));
    int32_t *holds = holding->holds[action->mode] > 0 ? holding->holds : holding->session_holds;
    if (holds[action->mode] > 0 &&
        --holds[action->mode] + holding->session_holds[action->mode] == 0) {
        release(run, holding->request[action->mode]);
    }
}

/* All that were taken from that request on, but for those of the session. Returns the first that
 * is still held. */
static int32_t release_since(Maintenance *run, int32_t first)
{
    const Trace *trace = &run->backend->out->trace;
    int32_t first_held = trace->lock_count;
    for (int32_t i = first; i < trace->lock_count; i++) {
        const LockRequest *lock = &trace->locks[i];
        if (!lock_lasts(lock)) {
            continue;
        }
        Holding *holding = lock->of_command ? holding_of(run, lock->relation) : NULL;
        if (holding != NULL && holding->session_holds[lock->mode] > 0) {
            holding->holds[lock->mode] = 0;
            first_held = i < first_held ? i : first_held;
        } else {
            release(run, i);
        }
    }
    return first_held;
}

/* Sessions keep their caches by table, so that is what they forget. */
static void invalidate(Maintenance *run, RelationNumber number)
{
    const Catalog *catalog = run->backend->model->catalog;
    const RelationInfo info =
        catalog_describe(catalog, numbering_id(run->setting.numbering, number));
    if (info.table == NO_TABLE) {
        return;
    }
    const RelationId table = catalog_partition(catalog, info.table, 0);
    const bool is_parent = info.kind == RELATION_PARTITIONED_TABLE;
    if (run->invalidated != table + 1) {
        trace_add(run->backend->out,
                  &(Step){.action = is_parent ? TRACE_INVALIDATE : TRACE_INVALIDATE_PLANS,
                          .inside_command = true,
                          .relation = table});
        run->invalidated = is_parent ? table + 1 : run->invalidated;
    }
}

void maintenance_remove_files(Maintenance *run)
{
    add_time(run, (ActionTime){.cpu_ns = run->freeing_ns});
    run->freeing_ns = 0;
}

static void commit_inside(Maintenance *run, const StagedCommand *command)
{
    const Model *model = run->backend->model;
    const Server *server = &model->scenario->server;
    add_time(run, (ActionTime){.cpu_ns = model->prices.of[COST_TRANSACTION] +
                                         model->prices.of[COST_WRITE_COMMIT]});
    Step step = {.action = TRACE_COMMIT,
                 .inside_command = true,
                 .object_locks = run->objects,
                 .stage = command->shows_at_first_commit ? command->after : NULL};
    step.units[RESOURCE_WAL_FLUSH] = server->fsync && server->synchronous_commit;
    trace_add(run->backend->out, &step);
    run->first_lock = release_since(run, run->first_lock);
    run->objects = run->invalidated = 0;
    maintenance_remove_files(run);
}

static void take_action(Maintenance *run, const StagedCommand *command, const CommandAction *action)
{
    TraceBuffer *out = run->backend->out;
    switch (action->kind) {
    case ACT_LOCK:
    case ACT_LOCK_FOR_SESSION:
        lock(run, action);
        break;
    case ACT_UNLOCK:
        unlock(run, action);
        break;
    case ACT_LOCK_OBJECTS:
        continued_step(run, TRACE_LOCK)->object_locks += action->count;
        run->objects += action->count;
        break;
    case ACT_WAIT_FOR_LOCKERS:
        trace_add(out, &(Step){.action = TRACE_WAIT_FOR_LOCKERS,
                               .inside_command = true,
                               .relation = numbering_id(run->setting.numbering, action->relation),
                               .mode = action->mode});
        break;
    case ACT_WAIT_FOR_SNAPSHOTS:
        trace_add(out, &(Step){.action = TRACE_WAIT_FOR_SNAPSHOTS, .inside_command = true});
        break;
    case ACT_INVALIDATE:
        invalidate(run, action->relation);
        break;
    case ACT_COMMIT:
        commit_inside(run, command);
        break;
    default:
        break;
    }
}

static void take_actions(Maintenance *run, const StagedCommand *command)
{
    const Prices *prices = &run->backend->model->prices;
    const Trace *trace = &run->backend->out->trace;
    const double lock_ns = prices->of[COST_LOCAL_LOCK] + prices->of[COST_SHARED_LOCK];
    int32_t priced_locks = trace->lock_count;
    add_time(run, (ActionTime){.cpu_ns = command->first_ns});
    for (int32_t i = 0; i < command->effect.action_count; i++) {
        ActionTime time = command->times != NULL ? command->times[i] : (ActionTime){0};
        /* A run of locks is one step, and is paid for with the work that follows it. */
        if (time.cpu_ns > 0 && command->query == NULL) {
            time.cpu_ns += (trace->lock_count - priced_locks) * lock_ns;
            priced_locks = trace->lock_count;
        }
        take_action(run, command, &command->effect.actions[i]);
        add_time(run, time);
        run->freeing_ns += time.freeing_ns;
    }
    if (command->query == NULL) {
        add_time(run, (ActionTime){.cpu_ns = (trace->lock_count - priced_locks) * lock_ns});
    }
}

StagedCommand *maintenance_run(Maintenance *run, const Statement *statement, bool in_block)
{
    const CommandSetting *setting = &run->setting;
    Trace *trace = &run->backend->out->trace;
    StagedCommand *command =
        command_at(setting->history, run->stage != NULL ? run->stage : setting->stage, statement,
                   in_block, setting->is_exact);
    if (command->refusal != NULL && !setting->is_exact) {
        trace->refused = trace->refused != NULL ? trace->refused : command;
        trace_add(run->backend->out, &(Step){.action = TRACE_REFUSAL, .inside_command = true});
    }
    if (!setting->is_unpriced) {
        command_price(setting->history, command, NULL,
                      trace->has_commands || (setting->is_exact && setting->stage->depth > 0));
    }
    take_actions(run, command);
    run->stage = command->after;
    trace->has_commands = true;
    trace->assumed =
        trace->assumed == NULL && (command->note != NULL || command->effect.unmodelled != NULL)
            ? command
            : trace->assumed;
    return command;
}

void maintenance_savepoint(Maintenance *run, const Statement *statement)
{
    TraceBuffer *out = run->backend->out;
    int32_t position = run->savepoint_count - 1;
    if (statement->savepoint_action == SAVEPOINT_DEFINE) {
        RESERVE(run->savepoints, run->savepoint_capacity, run->savepoint_count + 1);
        run->savepoints[run->savepoint_count++] =
            (Savepoint){statement->savepoint, out->trace.lock_count, run->objects, run->stage};
        return;
    }
    while (position >= 0 && strcmp(run->savepoints[position].name, statement->savepoint) != 0) {
        position--;
    }
    if (position < 0) {
        return;
    }
    const Savepoint *savepoint = &run->savepoints[position];
    run->savepoint_count = position + (statement->savepoint_action == SAVEPOINT_ROLLBACK);
    if (statement->savepoint_action == SAVEPOINT_ROLLBACK) {
        (void)release_since(run, savepoint->lock_count);
        if (run->objects > savepoint->objects) {
            continued_step(run, TRACE_UNLOCK)->object_locks += run->objects - savepoint->objects;
        }
        run->objects = savepoint->objects;
        run->stage = savepoint->stage;
    }
}

void maintenance_end_transaction(Maintenance *run, Step *end)
{
    if (!end->rolls_back && run->stage != NULL && run->stage != run->setting.stage) {
        end->stage = run->setting.stage = run->stage;
    }
    if (run->held != NULL) {
        dynahash_reset(run->held);
    }
    run->freeing_ns = end->rolls_back ? 0 : run->freeing_ns;
    run->stage = NULL;
    run->first_lock = run->backend->out->trace.lock_count;
    run->objects = run->invalidated = run->savepoint_count = 0;
}

void maintenance_free(Maintenance *run)
{
    if (run->held != NULL) {
        dynahash_free(run->held);
    }
    free(run->savepoints);
}
