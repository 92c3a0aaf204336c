#include "bind/command/utility.h"

#include "bind/clause/from.h"
#include "bind/clause/insert.h"
#include "bind/clause/outputs.h"
#include "bind/clause/relation.h"
#include "bind/value/coerce.h"
#include "bind/value/predicate.h"
#include "bind/value/routine.h"
#include "sql/fragments.h"

#include <string.h>

/* The first words of the statement. */
static const char *command_of(Binder *binder)
{
    SqlPiece first = sql_scan(binder->text);
    while (first.kind == PIECE_SPACE) {
        first = sql_scan(first.end);
    }
    SqlPiece last = first;
    if (sql_piece_is(&first, "create") || sql_piece_is(&first, "alter") ||
        sql_piece_is(&first, "drop")) {
        last = sql_scan(sql_scan(first.end).end);
    }
    return arena_substring(&binder->scratch, first.start, (size_t)(last.end - first.start));
}

static void refuse(Binder *binder, const char *type)
{
    static const char *const refusals[][2] = {
        {"CallStmt",
         "define the procedure in a [schema], or put the statements that it runs in the script"},
        {"PrepareStmt ExecuteStmt", "write the statement itself, and set protocol = prepared"},
        {"ExplainStmt", "write the query itself"},
        {"RefreshMatViewStmt",
         "for its locks alone, write BEGIN; LOCK TABLE ...; SELECT pg_sleep(...); COMMIT"},
    };
    const char *advice =
        "partsim models queries, COPY, CALL, DO and commands on tables, indexes and views";
    for (int32_t i = 0; i < LENGTH_OF(refusals); i++) {
        advice = name_is_among(type, refusals[i][0]) ? refusals[i][1] : advice;
    }
    binder_fail(binder, NULL, "%.40s is outside the model; %s", command_of(binder), advice);
}

static void note_isolation(Binder *binder)
{
    binder->statement->keeps_snapshot = sql_has(binder->text, "repeatable serializable");
    if (strcasestr(binder->text, "serializable") != NULL) {
        binder_warn(binder, "SERIALIZABLE is priced as READ COMMITTED");
    } else if (strcasestr(binder->text, "repeatable") != NULL &&
               strcasestr(binder->text, "only") == NULL) {
        binder_warn(binder, "REPEATABLE READ is priced as READ COMMITTED, so a writer that waits "
                            "for a row goes on, where a real one would fail");
    }
}

static void bind_transaction(Binder *binder, const json_t *body)
{
    const char *kind = node_text(body, "kind");
    if (strstr(kind, "PREPARE") != NULL || node_get(body, "chain") != NULL) {
        binder_fail(binder, NULL, "two-phase commit and AND CHAIN are outside the model");
    } else if (name_is_among(kind, "TRANS_STMT_BEGIN TRANS_STMT_START")) {
        binder->statement->kind = STATEMENT_BEGIN;
        note_isolation(binder);
    } else if (strcmp(kind, "TRANS_STMT_COMMIT") == 0) {
        binder->statement->kind = STATEMENT_COMMIT;
    } else if (strcmp(kind, "TRANS_STMT_ROLLBACK") == 0) {
        binder->statement->kind = STATEMENT_ROLLBACK;
    } else {
        const SavepointAction ending =
            strcmp(kind, "TRANS_STMT_RELEASE") == 0 ? SAVEPOINT_RELEASE : SAVEPOINT_ROLLBACK;
        binder->statement->savepoint_action =
            strcmp(kind, "TRANS_STMT_SAVEPOINT") == 0 ? SAVEPOINT_DEFINE : ending;
        binder->statement->savepoint =
            arena_string(binder->arena, node_text(body, "savepoint_name"));
        binder_warn_once(binder, "a savepoint is assumed to cost a round trip, and no more");
    }
}

static void bind_set(Binder *binder, const json_t *body)
{
    if (node_says(body, "kind", "VAR_SET_MULTI") || node_says(body, "kind", "VAR_SET_CURRENT")) {
        note_isolation(binder);
        return;
    }
    SettingChange change = {.name = node_text(body, "name"),
                            .is_local = node_get(body, "is_local") != NULL};
    const json_t *first = list_item(node_get(body, "args"), 0);
    if (first != NULL) {
        change.expr = coerce(binder, binder->bind_value(binder, scope_new(binder, NULL), first),
                             sql_type(TYPE_TEXT));
        change.value = change.expr->constant.kind == DATUM_TEXT ? change.expr->constant.text : NULL;
    }
    for (int32_t i = 1;
         change.value != NULL && i < list_length(node_get(body, "args")) && binder_spend(binder, i);
         i++) {
        change.value = arena_printf(binder->arena, "%s, %s", change.value,
                                    node_string(list_item(node_get(body, "args"), i)));
    }
    binder_add_change(binder, change);
}

static void bind_round_trip(Binder *binder, const json_t *body)
{
    if (node_says(body, "target", "DISCARD_ALL")) {
        binder_add_change(binder, (SettingChange){.name = ""});
    }
    binder_warn(binder, "%.40s is assumed to cost a round trip, and no more", command_of(binder));
}

static void bind_show(Binder *binder, const json_t *body)
{
    (void)body;
    binder->statement->returns_rows = true;
}

static void deliver(Binder *binder, Scope *scope)
{
    scope_finish(binder, scope);
    binder->statement->query = scope->query;
}

static void bind_copied_table(Binder *binder, Scope *scope, const json_t *body)
{
    json_t *item = json_pack("{sO}", "RangeVar", node_get(body, "relation"));
    scope->query->from = bind_from_item(binder, scope, item);
    json_decref(item);
    const Words names = names_of(binder, node_get(body, "attlist"));
    for (int32_t i = 0; i < names.count && !binder->has_failed; i++) {
        const int32_t position =
            source_require_column(binder, scope->sources, names.items[i], NULL);
        if (position != NO_COLUMN) {
            add_output(binder, scope->query, names.items[i],
                       source_column(binder, scope->sources, position));
        }
    }
    if (names.count == 0) {
        scope_expand_star(binder, scope, "", NULL);
    }
}

static void bind_copy(Binder *binder, const json_t *body)
{
    Statement *statement = binder->statement;
    statement->is_copy = true;
    statement->returns_rows = node_get(body, "is_from") == NULL;
    if (node_get(body, "query") != NULL) {
        statement->query = binder->bind_query(binder, NULL, node_get(body, "query"))->query;
        return;
    }
    Scope *scope = scope_new(binder, NULL);
    (statement->returns_rows ? bind_copied_table : bind_copy_from)(binder, scope, body);
    deliver(binder, scope);
}

static void deliver_call(Binder *binder, Scope *scope, const Routine *routine, const json_t *call)
{
    const ExprList values = bind_values(binder, scope, node_get(call, "args"));
    add_output(binder, scope->query, routine->name.name,
               call_routine(binder, routine, call, values));
    deliver(binder, scope);
}

static void bind_procedure_call(Binder *binder, const json_t *body)
{
    const json_t *call = node_get(body, "funccall");
    const char *schema = node_name(node_get(call, "funcname"), 1);
    const Routine *routine = schema_find_routine(
        binder->schema,
        (QualifiedName){*schema != '\0' ? schema : NULL, node_name(node_get(call, "funcname"), 0)},
        list_length(node_get(call, "args")));
    if (routine == NULL) {
        refuse(binder, "CallStmt");
        return;
    }
    for (int32_t i = 0; i < routine->argument_count; i++) {
        binder->statement->returns_rows |= routine->arguments[i].is_output;
    }
    deliver_call(binder, scope_new(binder, NULL), routine, call);
}

/* The block becomes a function that is called once. */
static void bind_block(Binder *binder, const json_t *body)
{
    Routine routine = {.name = {"public", "inline_code_block"},
                       .language = LANGUAGE_PLPGSQL,
                       .volatility = VOLATILITY_VOLATILE,
                       .returns = sql_type(TYPE_OTHER),
                       .is_block = true,
                       .body_sql = "",
                       .origin = binder->hooks->origin};
    for (int32_t i = 0; i < list_length(node_get(body, "args")); i++) {
        const json_t *option = node_get(list_item(node_get(body, "args"), i), "DefElem");
        const char *text = node_text(node_field(option, "arg", "String"), "sval");
        if (node_says(option, "defname", "as")) {
            routine.body_sql = arena_string(binder->arena, text);
        } else if (!same_ignoring_case(text, "plpgsql")) {
            routine.language = LANGUAGE_OTHER;
        }
    }
    Text definition = {0};
    text_append(&definition,
                "CREATE FUNCTION inline_code_block() RETURNS void LANGUAGE plpgsql AS ");
    text_append_quoted(&definition, routine.body_sql, '\'');
    routine.definition_sql = arena_take_text(binder->arena, &definition);
    deliver_call(binder, scope_new(binder, NULL),
                 arena_copy(binder->arena, &routine, 1, sizeof routine), NULL);
}

static void bind_cursor(Binder *binder, const json_t *body)
{
    binder_warn(binder, "a cursor is assumed to read and send all its rows when it is declared; a "
                        "LIMIT says how many are fetched");
    binder->statement->query = binder->bind_query(binder, NULL, node_get(body, "query"))->query;
    binder->statement->returns_rows = true;
}

void bind_utility(Binder *binder, const json_t *node)
{
    static const struct {
        const char *types;
        void (*bind)(Binder *binder, const json_t *body);
    } utilities[] = {
        {"TransactionStmt", bind_transaction},
        {"VariableSetStmt", bind_set},
        {"VariableShowStmt FetchStmt ClosePortalStmt", bind_show},
        {"DiscardStmt DeallocateStmt NotifyStmt ListenStmt UnlistenStmt ConstraintsSetStmt",
         bind_round_trip},
        {"CopyStmt", bind_copy},
        {"CallStmt", bind_procedure_call},
        {"DoStmt", bind_block},
        {"DeclareCursorStmt", bind_cursor},
    };
    const char *type = node_type(node);
    binder->statement->kind = STATEMENT_TRIVIAL;
    for (int32_t i = 0; i < LENGTH_OF(utilities); i++) {
        if (name_is_among(type, utilities[i].types)) {
            utilities[i].bind(binder, node_get(node, type));
            return;
        }
    }
    refuse(binder, type);
}
