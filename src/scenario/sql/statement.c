/* Sends each kind of statement to its translation, or refuses it. */
#include "base/number.h"
#include "scenario/sql/functions.h"
#include "scenario/sql/translator.h"

#include <string.h>

enum { MAX_DEPTH = 1500, UNPRICED_ROWS = 1000 };

bool translator_spend(Translator *translator, int32_t steps)
{
    Builder *builder = translator->builder;
    builder->steps_left -= steps;
    if (builder->steps_left < 0 || translator->depth > MAX_DEPTH) {
        builder_fail(builder, "the script's SQL is too intricate to model");
    }
    return !builder->has_failed;
}

bool translator_descend(Translator *translator)
{
    const bool may = translator_spend(translator, 1);
    translator->depth += may;
    return may;
}

void translator_deliver(Translator *translator)
{
    Script *script = translator->builder->script;
    *ARENA_PUSH(translator->builder->context->arena, script->statements, script->statement_count) =
        translator->statement;
}

static void move_use_first(Statement *statement, int32_t use)
{
    const TableUse first = statement->uses[0];
    statement->uses[0] = statement->uses[use];
    statement->uses[use] = first;
    for (int32_t i = 0; i < statement->use_count; i++) {
        for (int32_t j = 0; j < statement->uses[i].join_count; j++) {
            int32_t *other = &statement->uses[i].joins[j].other_use;
            if (*other == 0 || *other == use) {
                *other = use - *other;
            }
        }
    }
}

/* A SELECT with a CTE that writes counts as that write. */
static void settle_kind(Statement *statement)
{
    statement->kind = STATEMENT_SELECT;
    for (int32_t i = 0; i < statement->use_count; i++) {
        const TableRole role = statement->uses[i].role;
        if (role >= ROLE_INSERT) {
            statement->kind = (StatementKind)(STATEMENT_INSERT + (role - ROLE_INSERT));
            move_use_first(statement, i);
            return;
        }
    }
}

static void translate_any_query(Translator *translator, const json_t *node, SqlOutputs *outputs)
{
    Statement *statement = &translator->statement;
    statement->query_count = 0;
    Query *query = translate_query(translator, NULL, node);
    statement->returns_rows = node_get(node, "SelectStmt") != NULL || query->targets != NULL;
    finish_equalities(translator);
    if (outputs != NULL) {
        list_outputs(translator, query, outputs);
    }
    settle_kind(statement);
    if (translator->most_made_rows >= UNPRICED_ROWS &&
        (statement->kind != STATEMENT_INSERT || statement->uses[0].inserted_rows == 0)) {
        builder_warn(translator->builder,
                     "the %s rows that a function makes are assumed to cost nothing",
                     format_significant(translator->most_made_rows, 6).text);
    }
    translator_deliver(translator);
}

static void translate_transaction(Translator *translator, const json_t *body)
{
    const char *kind = node_text(body, "kind");
    Statement *statement = &translator->statement;
    statement->kind = STATEMENT_TRIVIAL;
    if (strstr(kind, "PREPARE") != NULL || node_get(body, "chain") != NULL) {
        builder_fail(translator->builder, "two-phase commit and AND CHAIN are outside the model");
    } else if (name_is_among(kind, "TRANS_STMT_BEGIN TRANS_STMT_START")) {
        statement->kind = STATEMENT_BEGIN;
        if (strcasestr(translator->text, "serializable") != NULL) {
            builder_warn(translator->builder, "SERIALIZABLE is priced as READ COMMITTED");
        }
    } else if (strcmp(kind, "TRANS_STMT_COMMIT") == 0) {
        statement->kind = STATEMENT_COMMIT;
    } else if (strcmp(kind, "TRANS_STMT_ROLLBACK") == 0) {
        statement->kind = STATEMENT_ROLLBACK;
    } else {
        builder_warn(translator->builder,
                     "a savepoint is assumed to cost a round trip, and to release no locks");
    }
    translator_deliver(translator);
}

/* The first words of the statement. */
static const char *command_of(Translator *translator)
{
    const SqlPiece first = sql_scan(translator->statement.sql);
    SqlPiece last = first;
    if (sql_piece_is(&first, "create") || sql_piece_is(&first, "alter") ||
        sql_piece_is(&first, "drop")) {
        last = sql_scan(sql_scan(first.end).end);
    }
    return arena_substring(&translator->scratch, first.start, (size_t)(last.end - first.start));
}

static void translate_trivial(Translator *translator, const json_t *node)
{
    const char *setting = node_text(node_get(node, "VariableSetStmt"), "name");
    translator->statement.returns_rows = node_get(node, "VariableShowStmt") != NULL;
    if (*setting != '\0' &&
        !name_is_among(setting, "application_name search_path timezone client_encoding role "
                                "client_min_messages datestyle extra_float_digits")) {
        builder_warn(translator->builder,
                     "SET %s is assumed to change nothing; settings that the model knows are "
                     "keys of the scenario",
                     setting);
    } else if (*setting == '\0' && !translator->statement.returns_rows) {
        builder_warn(translator->builder, "%.40s is assumed to cost a round trip, and no more",
                     command_of(translator));
    }
    translator->statement.kind = STATEMENT_TRIVIAL;
    translator_deliver(translator);
}

static const struct {
    const char *types;
    const char *advice;
} REFUSALS[] = {
    {"CallStmt DoStmt", "put the statements that it runs in the script"},
    {"PrepareStmt ExecuteStmt", "write the statement itself, and set protocol = prepared"},
    {"CopyStmt", "INSERT ... SELECT ... FROM generate_series(...) routes rows as COPY does"},
    {"ExplainStmt DeclareCursorStmt FetchStmt ClosePortalStmt", "write the query itself"},
    {"VacuumStmt IndexStmt ReindexStmt ClusterStmt RefreshMatViewStmt",
     "for its locks alone, write BEGIN; LOCK TABLE ...; SELECT pg_sleep(...); COMMIT"},
};

static void refuse(Translator *translator, const char *type)
{
    const char *advice =
        "it knows SELECT, INSERT, UPDATE, DELETE and the maintenance of partitions";
    for (int32_t i = 0; i < LENGTH_OF(REFUSALS); i++) {
        advice = name_is_among(type, REFUSALS[i].types) ? REFUSALS[i].advice : advice;
    }
    builder_fail(translator->builder, "%.40s is outside the model; %s", command_of(translator),
                 advice);
}

static void translate(Translator *translator, SqlOutputs *outputs)
{
    const json_t *node = node_get(list_item(node_get(translator->tree, "stmts"), 0), "stmt");
    const char *type = node_type(node);
    if (name_is_among(type, "SelectStmt InsertStmt UpdateStmt DeleteStmt MergeStmt")) {
        translate_any_query(translator, node, outputs);
    } else if (strcmp(type, "TransactionStmt") == 0) {
        translate_transaction(translator, node_get(node, type));
    } else if (name_is_among(type, "VariableSetStmt VariableShowStmt DiscardStmt DeallocateStmt "
                                   "NotifyStmt ListenStmt UnlistenStmt ConstraintsSetStmt")) {
        translate_trivial(translator, node);
    } else if (!translate_maintenance(translator, node)) {
        refuse(translator, type);
    }
}

void sql_translate(Builder *builder, const char *sql, SqlOutputs *outputs)
{
    Translator translator = {
        .builder = builder,
        .statement = {.origin = builder_origin(builder), .sql = sql, .query_count = 1}};
    if (translator_parse(&translator)) {
        translate(&translator, outputs);
    }
    json_decref(translator.tree);
    json_decref(translator.mentions);
    arena_free(&translator.scratch);
}
