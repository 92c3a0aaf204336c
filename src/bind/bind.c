#include "bind/bind.h"

#include "bind/clause/insert.h"
#include "bind/clause/modify.h"
#include "bind/clause/policy.h"
#include "bind/clause/select.h"
#include "bind/command/maintenance.h"
#include "bind/command/parse.h"
#include "bind/command/utility.h"
#include "bind/nested.h"
#include "bind/value/value.h"

#include <math.h>
#include <string.h>

enum { STEPS_PER_BYTE = 8, STEPS_PER_STATEMENT = 500, MOST_PASSES = 4 };

typedef void QueryBinder(Binder *binder, Scope *scope, const json_t *body);

/* NULL if the node is no query. */
static QueryBinder *binder_for(const json_t *node)
{
    static const struct {
        const char *type;
        QueryBinder *bind;
    } kinds[] = {{"SelectStmt", bind_select},
                 {"InsertStmt", bind_insert},
                 {"UpdateStmt", bind_update},
                 {"DeleteStmt", bind_delete},
                 {"MergeStmt", bind_merge}};
    for (int32_t i = 0; i < LENGTH_OF(kinds); i++) {
        if (node_get(node, kinds[i].type) != NULL) {
            return kinds[i].bind;
        }
    }
    return NULL;
}

static Scope *bind_query(Binder *binder, Scope *outer, const json_t *node)
{
    Scope *scope = scope_new(binder, outer);
    QueryBinder *bind = binder_for(node);
    if (bind == NULL) {
        binder_fail(binder, NULL, "a query must stand here");
    } else if (binder_descend(binder)) {
        bind(binder, scope, node_get(node, node_type(node)));
        scope_finish(binder, scope);
        binder->depth--;
    }
    return scope;
}

/* The schema as it is seen after the script's SET search_path. */
static const Schema *schema_in_force(BindContext *context)
{
    const char *path = NULL;
    for (int32_t i = 0; i < context->setting_count; i++) {
        path = strcmp(context->settings[i].name, "search_path") == 0 ? context->settings[i].value
                                                                     : path;
    }
    if (path == NULL) {
        return context->schema;
    }
    Schema *schema = arena_copy(context->arena, context->schema, 1, sizeof *schema);
    schema->search_path = words_split(context->arena, path, ',');
    for (int32_t i = 0; i < schema->search_path.count; i++) {
        schema->search_path.items[i] = arena_unquoted(context->arena, schema->search_path.items[i]);
    }
    return schema;
}

static Binder binder_for_text(BindContext *context, const BindHooks *hooks, const char *sql,
                              Error *error)
{
    context->steps_taken -= STEPS_PER_STATEMENT + STEPS_PER_BYTE * (int64_t)strlen(sql);
    Statement *statement = ARENA_NEW(context->arena, Statement, 1);
    statement->origin = hooks->origin;
    statement->lock_timeout_ns = statement->statement_timeout_ns = NAN;
    return (Binder){.context = context,
                    .hooks = hooks,
                    .schema = schema_in_force(context),
                    .arena = context->arena,
                    .statement = statement,
                    .error = error,
                    .bind_value = bind_value,
                    .bind_query = bind_query};
}

static void binder_free(Binder *binder)
{
    json_decref(binder->trees);
    arena_free(&binder->scratch);
}

/* The server locks what a statement names before what its views and policies do. */
static void list_entries(Binder *binder)
{
    Statement *statement = binder->statement;
    const RangeEntry **entries =
        ARENA_NEW(binder->arena, const RangeEntry *, statement->entry_count);
    int32_t count = 0;
    for (int32_t depth = 0; count < statement->entry_count; depth++) {
        for (int32_t i = 0; i < statement->entry_count; i++) {
            if (binder->entry_depths[i] == depth) {
                binder->entries[i]->number = count;
                entries[count++] = binder->entries[i];
            }
        }
    }
    statement->entries = entries;
}

static void bind_node(Binder *binder, const json_t *node)
{
    Statement *statement = binder->statement;
    if (binder_for(node) != NULL) {
        statement->query = bind_query(binder, NULL, node)->query;
        statement->returns_rows =
            node_get(node, "SelectStmt") != NULL || statement->query->outputs.count > 0;
    } else if (!bind_maintenance(binder, node)) {
        bind_utility(binder, node);
    }
    add_policies(binder);
    list_entries(binder);
    statement->queries = (const Query *const *)binder->queries;
    statement->changes = binder->changes;
    if (statement->query != NULL) {
        statement->kind =
            (StatementKind)(STATEMENT_SELECT + (statement->query->command - COMMAND_SELECT));
    }
}

static Statement *bind_once(BindContext *context, const BindHooks *hooks, const char *sql,
                            bool *must_repeat, Error *error)
{
    Binder binder = binder_for_text(context, hooks, sql, error);
    binder.statement->sql = arena_string(context->arena, sql);
    json_t *tree = parse_statement(&binder, sql);
    const json_t *statements = node_get(tree, "stmts");
    const json_t *node = node_get(list_item(statements, 0), "stmt");
    const bool is_query = binder_for(node) != NULL;
    if (list_length(statements) == 1) {
        bind_node(&binder, node);
    } else {
        binder_fail(&binder, NULL, "there must be one statement here, not %d",
                    list_length(statements));
    }
    json_decref(tree);
    binder_free(&binder);
    *must_repeat = binder.must_repeat;
    if (binder.has_failed && is_query && context->follows_change && hooks->depth == 0) {
        *must_repeat = false;
        return unbound_statement(context, hooks, STATEMENT_LATE_QUERY, sql);
    }
    return binder.has_failed ? NULL : binder.statement;
}

Statement *bind_statement(BindContext *context, const BindHooks *hooks, const char *sql,
                          Error *error)
{
    Statement *statement = bind_dump(context, hooks, sql);
    bool must_repeat = statement == NULL;
    for (int32_t pass = 0; must_repeat && pass < MOST_PASSES; pass++) {
        statement = bind_once(context, hooks, sql, &must_repeat, error);
    }
    if (statement != NULL) {
        statement->id = context->statement_count++;
        bind_nested(context, hooks, bind_statement, statement);
    }
    return statement;
}
