#include "simulate/rollout/batch.h"

#include "bind/command/maintenance.h"
#include "scenario/pgbench/settings.h"
#include "sql/fragments.h"

#include <stdlib.h>
#include <string.h>

static StatementKind unbound_kind(SqlPiece first)
{
    if (token_is(first, "do") &&
        (strcasestr(first.end, "create") != NULL || strcasestr(first.end, "alter") != NULL ||
         strcasestr(first.end, "drop") != NULL)) {
        return STATEMENT_COMMAND;
    }
    if (token_is(first, "select insert update delete merge with values table call do copy (")) {
        return STATEMENT_LATE_QUERY;
    }
    return token_is(first, "lock") ? STATEMENT_LOCK : STATEMENT_COMMAND;
}

static const Statement *read_statement(BindContext *context, const RolloutStatement *given,
                                       StatementOutcome *outcome)
{
    const BindHooks hooks = {.origin = given->origin};
    const SqlPiece first = token_at(given->sql);
    const bool sets_config = token_is(first, "select") && sql_has(given->sql, "set_config") &&
                             !sql_has(given->sql, "from");
    if (!sets_config && !token_is(first, "begin start commit end rollback abort savepoint release "
                                         "set reset show discard")) {
        Statement *statement = unbound_statement(context, &hooks, unbound_kind(first), given->sql);
        statement->needs_own_transaction =
            token_is(first, "vacuum") || sql_has(given->sql, "concurrently");
        return statement;
    }
    Error error;
    Statement *bound = bind_statement(context, &hooks, given->sql, &error);
    if (bound == NULL) {
        outcome->unmodelled = arena_string(context->arena, error.message);
        return unbound_statement(context, &hooks, STATEMENT_TRIVIAL, given->sql);
    }
    bound->kind = sets_config ? STATEMENT_TRIVIAL : bound->kind;
    return bound;
}

Statement *rollout_statements_read(Arena *arena, const Scenario *scenario,
                                   const RolloutStatement *given, int32_t count,
                                   StatementOutcome *outcomes)
{
    Statement *statements = ARENA_NEW(arena, Statement, count);
    Words warnings = {0};
    BindContext context = {.arena = arena, .schema = &scenario->schema, .warnings = &warnings};
    bool in_block = false;
    for (int32_t i = 0; i < count; i++) {
        if (!in_block) {
            settings_end_transaction(&context);
        }
        statements[i] = *read_statement(&context, &given[i], &outcomes[i]);
        settings_follow(&context, &statements[i]);
        const StatementKind kind = statements[i].kind;
        in_block = kind == STATEMENT_BEGIN ||
                   (in_block && kind != STATEMENT_COMMIT && kind != STATEMENT_ROLLBACK);
    }
    return statements;
}

int32_t batch_length(const Statement *statements, int32_t count)
{
    int32_t length = 1;
    while (statements[0].kind == STATEMENT_BEGIN && length < count &&
           statements[length - 1].kind != STATEMENT_COMMIT &&
           statements[length - 1].kind != STATEMENT_ROLLBACK) {
        length++;
    }
    return length;
}

void batch_trace(Batch *batch, bool is_priced, TraceBuffer *buffer)
{
    Cluster *traffic = batch->traffic;
    Call *calls = NEW(Call, batch->count);
    const Call **order = NEW(const Call *, batch->count);
    for (int32_t i = 0; i < batch->count; i++) {
        calls[i].statement = &batch->statements[i];
        order[i] = &calls[i];
    }
    const Script script = {.is_constant = true};
    const ScriptCalls run = {.script = &script,
                             .calls = order,
                             .call_count = batch->count,
                             .commands = {.history = traffic->history,
                                          .stage = batch->before,
                                          .numbering = &traffic->numbering,
                                          .is_exact = true,
                                          .is_unpriced = !is_priced},
                             .done = batch->commands};
    Work work = {0};
    (void)transaction_execute(traffic->backend, &run, buffer, &work);
    traffic->backend->wrote = false; /* A list may end inside a block. */
    batch->trace = &buffer->trace;
    batch->after = batch->before;
    int32_t sent = 0;
    for (int32_t i = 0; i < batch->trace->step_count; i++) {
        const Step *step = &batch->trace->steps[i];
        if (step->action == TRACE_SEND) {
            batch->first_steps[sent++] = i;
        }
        batch->after = step->stage != NULL ? step->stage : batch->after;
    }
    batch->first_steps[sent] = batch->trace->step_count;
    free((void *)order);
    free(calls);
}
