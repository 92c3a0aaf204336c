#include "simulate/rollout/holdings.h"

#include "postgres/locks/row_claim.h"

#include <stdlib.h>

/* A step is a position in the trace. */
typedef struct {
    int32_t taken_at;
    int32_t released_at;
    const char *name; /* NULL until it is needed */
} Tenure;

typedef struct {
    Arena *arena;
    const Batch *batch;
    const ScriptLocks *scripts;
    Tenure *tenures; /* by lock request */
    int32_t *places; /* by relation: its position in the list that is being made, plus 1 */
    int32_t place_capacity;
    HeldLock *list;
    /* Statements share this as long as each only adds to what the one before held. */
    HeldLock *shared;
    int32_t shared_count;
    int32_t shared_capacity;
    int32_t rows;
    int64_t entries;
    int64_t peak_entries;
} Holdings;

static LockMode strongest_mode(const StagedCommand *command)
{
    int32_t strongest = -1;
    for (int32_t i = 0; command != NULL && i < command->effect.action_count; i++) {
        const CommandAction *action = &command->effect.actions[i];
        const bool locks = action->kind == ACT_LOCK || action->kind == ACT_LOCK_FOR_SESSION;
        /* A lock on what it has made itself says nothing about it, unless it has no other. */
        const int32_t rank =
            (int32_t)action->mode +
            (action->relation < command->before->relation_count ? LOCK_MODE_COUNT : 0);
        strongest = locks && rank > strongest ? rank : strongest;
    }
    return strongest < 0 ? LOCK_MODE_COUNT : (LockMode)(strongest % LOCK_MODE_COUNT);
}

/* Returns the step after which the statement holds what is to be reported. */
static int32_t follow_steps(Holdings *holdings, int32_t position)
{
    const Batch *batch = holdings->batch;
    const Trace *trace = batch->trace;
    StatementOutcome *outcome = &batch->outcomes[position];
    int32_t reported = batch->first_steps[position];
    int32_t most_rows = -1;
    for (int32_t at = batch->first_steps[position]; at < batch->first_steps[position + 1]; at++) {
        const Step *step = &trace->steps[at];
        const bool takes = step->action == TRACE_LOCK;
        const bool releases = step->action == TRACE_UNLOCK;
        for (int32_t i = step->first_lock;
             (takes || releases) && i < step->first_lock + step->lock_count; i++) {
            Tenure *tenure = &holdings->tenures[i];
            *tenure = takes ? (Tenure){at, INT32_MAX, NULL}
                            : (Tenure){tenure->taken_at, at, tenure->name};
            holdings->rows += takes ? 1 : -1;
            holdings->entries += takes && trace->locks[i].is_first_mode;
        }
        holdings->entries += takes ? step->object_locks : step->takes_xid - step->object_locks;
        holdings->entries -= releases ? step->shared_locks : 0;
        if (holdings->entries > holdings->peak_entries) {
            holdings->peak_entries = holdings->entries;
        }
        const bool is_last = at + 1 == batch->first_steps[position + 1];
        if ((step->action == TRACE_COMMIT || is_last) && holdings->rows > most_rows) {
            most_rows = holdings->rows;
            reported = at;
        }
    }
    outcome->strongest_mode = strongest_mode(batch->commands[position]);
    outcome->own_lock_entries = holdings->peak_entries;
    return reported;
}

/* Some state at or after the command's own, which therefore knows all that it locks. */
static const SchemaState *naming_state(const Batch *batch, int32_t position)
{
    for (; position >= 0; position--) {
        if (batch->commands[position] != NULL && batch->commands[position]->state != NULL) {
            return batch->commands[position]->state;
        }
    }
    return NULL;
}

static bool are_same(const HeldLock *one, const HeldLock *other, int32_t count)
{
    bool same = true;
    for (int32_t i = 0; same && i < count; i++) {
        same = one[i].relation == other[i].relation && one[i].mode == other[i].mode;
    }
    return same;
}

static const HeldLock *keep_list(Holdings *holdings, int32_t count)
{
    if (count > holdings->shared_capacity || count < holdings->shared_count ||
        !are_same(holdings->shared, holdings->list, holdings->shared_count)) {
        holdings->shared_capacity = holdings->batch->count > 1 ? 2 * count : count;
        holdings->shared = ARENA_NEW(holdings->arena, HeldLock, holdings->shared_capacity);
        holdings->shared_count = 0;
    }
    for (; holdings->shared_count < count; holdings->shared_count++) {
        holdings->shared[holdings->shared_count] = holdings->list[holdings->shared_count];
    }
    return holdings->shared;
}

static void list_held(Holdings *holdings, int32_t position, int32_t step)
{
    const Batch *batch = holdings->batch;
    const Trace *trace = batch->trace;
    const SchemaState *state = naming_state(batch, position);
    StatementOutcome *outcome = &batch->outcomes[position];
    int32_t count = 0;
    for (int32_t i = 0; i < trace->lock_count && holdings->tenures[i].taken_at <= step; i++) {
        const LockRequest *lock = &trace->locks[i];
        Tenure *tenure = &holdings->tenures[i];
        if (tenure->released_at <= step) {
            continue;
        }
        const RelationNumber number = numbering_number(&batch->traffic->numbering, lock->relation);
        RESERVE(holdings->places, holdings->place_capacity, number + 1);
        if (holdings->places[number] == 0) {
            tenure->name = tenure->name != NULL ? tenure->name
                                                : schema_state_name(holdings->arena, state, number);
            holdings->list[count] =
                (HeldLock){number, schema_state_kind(state, number), tenure->name,
                           (LockMode)lock->mode, lock->is_private};
            holdings->places[number] = ++count;
        }
        HeldLock *held = &holdings->list[holdings->places[number] - 1];
        held->mode = lock->mode > held->mode ? (LockMode)lock->mode : held->mode;
        outcome->locks++;
    }
    for (int32_t i = 0; i < count; i++) {
        holdings->places[holdings->list[i].relation] = 0;
    }
    outcome->held = keep_list(holdings, count);
    outcome->held_count = count;
}

int32_t batch_table_of(const Batch *batch, const HeldRows *rows)
{
    NamedRelation found;
    return schema_find_relation(&batch->traffic->model.scenario->schema, rows->table, &found)
               ? found.table
               : NO_TABLE;
}

/* ROW_MODE_COUNT if it waits for no row. */
static RowMode wanted_mode(const Statement *statement, const RangeEntry *entry)
{
    switch (entry->role) {
    case ROLE_READ:
        return ROW_MODE_COUNT;
    case ROLE_LOCK_ROWS:
        return entry->row_wait == ROW_SKIP_LOCKED ? ROW_MODE_COUNT : entry->row_mode;
    case ROLE_INSERT:
        return statement->query->on_conflict == CONFLICT_NONE ? ROW_MODE_COUNT : ROW_NO_KEY_UPDATE;
    case ROLE_DELETE:
        return ROW_UPDATE;
    default:
        return ROW_NO_KEY_UPDATE;
    }
}

static bool waits_for_rows(const Statement *statement, int32_t table, RowMode held)
{
    bool waits = false;
    for (int32_t i = 0; i < statement->entry_count; i++) {
        const RangeEntry *entry = statement->entries[i];
        const RowMode wanted = wanted_mode(statement, entry);
        waits |= entry->kind == ENTRY_TABLE && entry->table_number == table &&
                 wanted != ROW_MODE_COUNT && row_modes_conflict(wanted, held);
    }
    for (int32_t i = 0; !waits && i < statement->nested_count; i++) {
        waits = waits_for_rows(statement->nested[i].statement, table, held);
    }
    return waits;
}

static void block_writers(const Batch *batch, const HeldRows *rows, bool *blocks)
{
    const Scenario *scenario = batch->traffic->model.scenario;
    const int32_t table = batch_table_of(batch, rows);
    for (int32_t i = 0; table != NO_TABLE && i < scenario->script_count; i++) {
        for (int32_t j = 0; j < scenario->scripts[i].statement_count; j++) {
            blocks[i] |= waits_for_rows(&scenario->scripts[i].statements[j], table, rows->mode);
        }
    }
}

static void find_blocked(const Holdings *holdings, int32_t position)
{
    const Batch *batch = holdings->batch;
    const Trace *trace = batch->trace;
    const int32_t from = batch->first_steps[position];
    const int32_t to = batch->first_steps[position + 1];
    const int32_t scripts = holdings->scripts->script_count;
    bool *blocks = ARENA_NEW(holdings->arena, bool, scripts);
    for (int32_t i = 0; i < trace->lock_count && holdings->tenures[i].taken_at < to; i++) {
        const LockRequest *lock = &trace->locks[i];
        const Tenure *tenure = &holdings->tenures[i];
        const bool counts =
            !lock->is_private && (tenure->taken_at >= from || tenure->released_at >= to);
        for (int32_t script = 0; counts && script < scripts; script++) {
            blocks[script] = blocks[script] || script_locks_conflict(holdings->scripts, script,
                                                                     lock->relation, lock->mode);
        }
    }
    for (int32_t i = 0; i <= position; i++) {
        const StagedCommand *command = batch->commands[i];
        for (int32_t j = 0; command != NULL && j < command->row_set_count; j++) {
            block_writers(batch, &command->rows[j], blocks);
        }
    }
    batch->outcomes[position].blocks = blocks;
}

void batch_describe_locks(Arena *arena, const Batch *batch, const ScriptLocks *scripts)
{
    const int32_t requests = batch->trace->lock_count;
    Holdings holdings = {.arena = arena,
                         .batch = batch,
                         .scripts = scripts,
                         .tenures = NEW(Tenure, requests),
                         .list = NEW(HeldLock, requests)};
    for (int32_t i = 0; i < requests; i++) {
        holdings.tenures[i].taken_at = INT32_MAX;
    }
    for (int32_t i = 0; i < batch->count; i++) {
        const int32_t reported = follow_steps(&holdings, i);
        const StatementKind kind = batch->statements[i].kind;
        if (kind == STATEMENT_COMMIT || kind == STATEMENT_ROLLBACK) {
            batch->outcomes[i].blocks = ARENA_NEW(arena, bool, scripts->script_count);
        } else {
            list_held(&holdings, i, reported);
            find_blocked(&holdings, i);
        }
    }
    free(holdings.tenures);
    free(holdings.places);
    free(holdings.list);
}

bool batch_contests_single_partitions(const Batch *batch)
{
    const Catalog *catalog = cluster_catalog(batch->traffic);
    const Trace *trace = batch->trace;
    uint8_t *table_modes = NEW(uint8_t, batch->traffic->model.scenario->schema.table_count);
    bool contests = false;
    for (int32_t i = 0; !contests && i < trace->lock_count; i++) {
        const LockRequest *lock = &trace->locks[i];
        const RelationInfo info = catalog_describe(catalog, lock->relation);
        if (info.partition == 0 && info.index == NO_INDEX && !lock->is_released &&
            lock->mode > table_modes[info.table]) {
            table_modes[info.table] = lock->mode;
        }
        contests = info.partition > 0 && lock_mode_is_strong(lock->mode) &&
                   lock->mode > table_modes[info.table];
    }
    for (const Step *step = trace->steps; step < trace->steps + trace->step_count; step++) {
        contests |= step->action == TRACE_WAIT_FOR_LOCKERS &&
                    catalog_describe(catalog, step->relation).partition > 0;
    }
    free(table_modes);
    return contests;
}
