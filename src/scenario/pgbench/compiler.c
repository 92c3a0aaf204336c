/* Cuts a script into SQL statements and backslash commands. */
#include "scenario/pgbench/compiler.h"

#include "scenario/pgbench/free_variable.h"
#include "scenario/pgbench/meetings.h"
#include "scenario/pgbench/rehearsal.h"
#include "scenario/pgbench/settings.h"
#include "scenario/pgbench/sql_command.h"

#include <string.h>

/* The statement being gathered. */
typedef struct {
    const char *start; /* NULL: none has begun */
    const char *end;
    int32_t line;
} Pending;

static void track_transaction(Compiler *compiler, const Statement *statement)
{
    Builder *builder = &compiler->builder;
    const bool is_sure = !compiler->branches_transactions;
    if (statement->kind >= STATEMENT_BEGIN && statement->kind <= STATEMENT_ROLLBACK) {
        compiler->branches_transactions |= builder->open_ifs > 0;
        compiler->in_transaction = statement->kind == STATEMENT_BEGIN;
        compiler->transaction_line = builder->line;
    } else if (statement->needs_own_transaction && is_sure &&
               (compiler->in_transaction || statement->same_message)) {
        builder_fail(builder,
                     "VACUUM and commands with CONCURRENTLY cannot run inside a transaction block");
    } else if (statement->kind == STATEMENT_LOCK && is_sure && !compiler->in_transaction) {
        builder_warn(builder, "LOCK TABLE needs BEGIN and COMMIT around it; assumed to release "
                              "its lock as soon as its message is done");
    }
}

static void compile_statement(Compiler *compiler, Pending *pending)
{
    Builder *builder = &compiler->builder;
    Script *script = builder->script;
    if (pending->start == NULL) {
        return;
    }
    if (!compiler->joins_next) {
        compiler->first_of_command = script->statement_count;
    }
    if (!compiler->joins_next && !compiler->in_transaction && !compiler->in_pipeline) {
        settings_end_transaction(builder->context);
    }
    builder->line = pending->line;
    const size_t length = (size_t)(pending->end - pending->start);
    const char *sql =
        with_whole_lists(builder, arena_substring(builder->context->arena, pending->start, length));
    const Statement *bound = bind_sql_command(builder, sql);
    if (bound != NULL) {
        Statement *statement =
            ARENA_PUSH(builder->context->arena, script->statements, script->statement_count);
        *statement = *bound;
        statement->sql = sql;
        statement->same_message = compiler->joins_next;
        compiler->joins_next = true;
        track_transaction(compiler, statement);
        settings_track(builder, statement);
        note_meetings(builder, statement);
        builder_emit(builder, (Instruction){.kind = INSTRUCTION_STATEMENT,
                                            .target = script->statement_count - 1});
    }
    compiler->follows_sql = true;
    *pending = (Pending){0};
}

static void compile_piece(Compiler *compiler, const SqlPiece *piece, int32_t line, Pending *pending)
{
    Builder *builder = &compiler->builder;
    switch (piece->kind) {
    case PIECE_SPACE:
        break;
    case PIECE_UNCLOSED:
        builder->line = line;
        builder_fail(builder, "%s",
                     *piece->start == ':'
                         ? "write a partition as :oldest(TABLE), :newest(TABLE), :next(TABLE), "
                           ":default(TABLE) or :partition(TABLE, NUMBER)"
                         : "the quotation or comment that begins here is never closed");
        break;
    case PIECE_JOINER:
        compile_statement(compiler, pending);
        break;
    case PIECE_SEMICOLON:
    case PIECE_META:
    case PIECE_END:
        compile_statement(compiler, pending);
        compiler->joins_next &= compiler->in_pipeline;
        if (piece->kind == PIECE_META && !builder->has_failed) {
            builder->line = line;
            compile_meta_command(compiler, piece);
            compiler->follows_sql = false;
        }
        break;
    default:
        if (pending->start == NULL) {
            *pending = (Pending){.start = piece->start, .line = line};
        }
        pending->end = piece->end;
    }
}

static void compile_source(Compiler *compiler)
{
    Builder *builder = &compiler->builder;
    const bool has_lines = builder->script->origin.line > 0;
    int32_t line = builder->script->origin.line;
    int32_t commands = 0;
    Pending pending = {0};
    SqlPiece piece = {.end = builder->script->source};
    do {
        piece = sql_scan(piece.end);
        compile_piece(compiler, &piece, line, &pending);
        for (const char *at = piece.start; has_lines && at < piece.end; at++) {
            line += *at == '\n';
        }
        commands += piece.kind == PIECE_META;
        if (commands + builder->script->statement_count > MAX_SCRIPT_COMMANDS) {
            builder_fail(builder, "a script may have at most %d commands", MAX_SCRIPT_COMMANDS);
        }
    } while (piece.kind != PIECE_END && !builder->has_failed);
}

static void check_all_closed(Compiler *compiler)
{
    Builder *builder = &compiler->builder;
    if (builder->open_ifs > 0) {
        builder->line = compiler->ifs[builder->open_ifs - 1].line;
        builder_fail(builder, "\\if without \\endif");
    } else if (compiler->in_pipeline) {
        builder->line = compiler->pipeline_line;
        builder_fail(builder, "\\startpipeline without \\endpipeline");
    } else if (compiler->in_transaction && !compiler->branches_transactions) {
        builder->line = compiler->transaction_line;
        builder_fail(builder,
                     "the script ends inside the transaction that begins here; add COMMIT");
    } else if (builder->program->instruction_count == 0) {
        builder_fail(builder, "the script is empty");
    }
}

bool script_compile(BindContext *context, int32_t scale, Script *script, Error *error)
{
    if (strlen(script->source) > MAX_SCRIPT_BYTES) {
        return error_at(error, ERROR_INPUT, script->origin, "a script may have at most %d bytes",
                        MAX_SCRIPT_BYTES);
    }
    ScriptProgram *program = ARENA_NEW(context->arena, ScriptProgram, 1);
    program->schema = context->schema;
    program->client_id_variable = NO_VARIABLE;
    script->program = program;
    script->scale = scale;
    script->statements = NULL;
    script->statement_count = 0;
    script->free_variables = NULL;
    script->free_variable_count = 0;
    script->variable_count = 0;
    Compiler compiler = {.builder = {.context = context,
                                     .script = script,
                                     .program = program,
                                     .scale = scale,
                                     .line = script->origin.line,
                                     .error = error}};
    Builder *builder = &compiler.builder;
    compile_source(&compiler);
    check_all_closed(&compiler);
    builder_emit(builder, (Instruction){.kind = INSTRUCTION_END});
    script->is_constant = script->variable_count == 0 && !builder->draws;
    context->setting_count = 0;
    json_decref(builder->mentions);
    arena_free(&builder->scratch);
    return !builder->has_failed;
}

bool script_finish(BindContext *context, Script *script, Error *error)
{
    Builder builder = {.context = context,
                       .script = script,
                       .program = (ScriptProgram *)script->program,
                       .error = error};
    const bool succeeded = free_variables_finish(&builder) && script_rehearse(&builder);
    arena_free(&builder.scratch);
    return succeeded;
}
