#include "bind/nested.h"

#include "bind/nested/body.h"
#include "bind/nested/keys.h"
#include "bind/nested/triggers.h"

#include <math.h>

static bool is_followed(const Nesting *nesting, const Expr *call)
{
    for (int32_t i = 0; i < nesting->count; i++) {
        if (nesting->nested[i].call == call) {
            return true;
        }
    }
    return false;
}

static bool nest_call(void *context, const Expr *expr)
{
    Nesting *nesting = context;
    Arena *arena = nesting->context->arena;
    const Routine *routine = expr->routine;
    if (routine == NULL || is_followed(nesting, expr)) {
        return true;
    }
    Variables variables = variables_of_call(arena, expr);
    const char *const kind = routine->is_procedure ? "procedure" : "function";
    const BodyCall call = {
        .kind = NESTED_ROUTINE,
        .name = routine->is_block ? "DO" : arena_printf(arena, "%s %s", kind, routine->name.name),
        .plan_owner = routine,
        .plan_count = 1};
    nesting_add(nesting, (NestedStatement){.kind = NESTED_ROUTINE,
                                           .owner = routine->name.name,
                                           .statement = body_follow(nesting, &call, &variables),
                                           .call = expr,
                                           .plan_count = 1,
                                           .found_rows = NAN});
    return true;
}

/* Of the WHEN clauses of MERGE that do the same, the first stands for all. */
static bool repeats_command(const Query *query, int32_t position)
{
    for (int32_t i = 0; i < position; i++) {
        if (query->actions[i].command == query->actions[position].command) {
            return true;
        }
    }
    return false;
}

static bool may_move(Arena *arena, const RowChange *change)
{
    const Table *table = change->entry->table;
    const WriteAction *action = change->action;
    for (int32_t i = 0; action->command == COMMAND_UPDATE && i < action->assignment_count; i++) {
        const int32_t column = action->assignments[i].column;
        if (entry_key_reads(change->entry, column) && change_alters(arena, change, column)) {
            return partition_is_partitioned(table, change->entry->partition);
        }
    }
    return false;
}

/* The version decides whether the keys that refer to a moved row take it as deleted. */
static void nest_moves(Nesting *nesting, const RowChange *update)
{
    if (!may_move(nesting->context->arena, update)) {
        return;
    }
    const WriteAction removal = {.command = COMMAND_DELETE};
    WriteAction arrival = *update->action;
    arrival.command = COMMAND_INSERT;
    const RowChange deleted = {update->query, update->entry, &removal, true};
    const RowChange inserted = {update->query, update->entry, &arrival, true};
    nest_triggers(nesting, &deleted, FIRES_BEFORE);
    nest_triggers(nesting, &inserted, FIRES_BEFORE);
    nest_foreign_keys(nesting, &deleted);
    nest_triggers(nesting, &deleted, FIRES_AFTER);
    nest_foreign_keys(nesting, &inserted);
    nest_triggers(nesting, &inserted, FIRES_AFTER);
}

static void nest_writes(Nesting *nesting, const Query *query)
{
    if (query->instead_of != NULL) {
        const RowChange change = {query, query->instead_of, query->instead_action, false};
        nest_triggers(nesting, &change, FIRES_BEFORE);
        nest_triggers(nesting, &change, FIRES_INSTEAD);
        nest_triggers(nesting, &change, FIRES_AFTER);
    }
    for (int32_t i = 0; query->target != NULL && i < query->action_count; i++) {
        const RowChange change = {query, query->target, &query->actions[i], false};
        if (!repeats_command(query, i)) {
            nest_triggers(nesting, &change, FIRES_BEFORE);
            nesting_note_change(nesting, &change);
            nest_foreign_keys(nesting, &change);
            nest_triggers(nesting, &change, FIRES_AFTER);
            nest_moves(nesting, &change);
        }
    }
}

void bind_nested(BindContext *context, const BindHooks *hooks, StatementBinder *bind,
                 Statement *statement)
{
    Nesting nesting = {.context = context, .hooks = hooks, .bind = bind};
    nesting_begin(context, statement);
    for (int32_t i = 0; i < statement->query_count; i++) {
        query_walk(statement->queries[i], nest_call, &nesting);
        nest_writes(&nesting, statement->queries[i]);
    }
    statement->nested = nesting.nested;
    statement->nested_count = nesting.count;
}
