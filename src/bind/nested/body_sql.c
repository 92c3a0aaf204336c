#include "bind/nested/body_sql.h"

#include "bind/nested/dynamic.h"
#include "sql/tokens.h"

#include <math.h>
#include <string.h>

void body_warn(Body *body, const char *what)
{
    bind_warn(body->nesting.context, body->nesting.hooks->origin, "%s: %s", body->call->name, what);
}

static bool mentions(const Tokens *tokens, const char *word)
{
    for (int32_t i = 0; word != NULL && i < tokens->count; i++) {
        if (tokens_are(tokens, i, word)) {
            return true;
        }
    }
    return false;
}

/* A transition table becomes a CTE with the row at hand, whose fields count as no parameters. */
static const char *with_transition_table(const Body *body, const char *sql, const char *table,
                                         const char *row, int32_t *added_parameters)
{
    Arena *arena = body->variables->arena;
    Tokens tokens = tokens_of(arena, sql);
    if (!mentions(&tokens, table)) {
        return sql;
    }
    const Words fields = variables_fields(body->variables, row);
    const bool has_ctes = tokens_accept(&tokens, "with");
    const bool is_recursive = has_ctes && tokens_accept(&tokens, "recursive");
    Text text = {0};
    text_printf(&text, "with %s%s as materialized (select ", is_recursive ? "recursive " : "",
                table);
    words_join(fields, ", ", &text);
    text_printf(&text, ")%s %s", has_ctes ? "," : "", tokens.pieces[tokens.at].start);
    sql = arena_take_text(arena, &text);
    *added_parameters += fields.count;
    return sql;
}

static Statement *bind_sql(Body *body, Variables *variables, const char *sql, Error *error)
{
    const BindHooks hooks = variables_hooks(variables, body->nesting.hooks);
    int32_t added = 0;
    sql = variables_expand(body->variables, sql);
    if (body->call->old_table != NULL || body->call->new_table != NULL) {
        sql = with_transition_table(body, sql, body->call->old_table, "old", &added);
        sql = with_transition_table(body, sql, body->call->new_table, "new", &added);
    }
    Statement *statement = body->nesting.bind(body->nesting.context, &hooks, sql, error);
    if (statement != NULL) {
        statement->parameter_count -=
            added < statement->parameter_count ? added : statement->parameter_count;
    }
    return statement;
}

static NestedPlans plans_of(const Routine *routine)
{
    if (routine->language == LANGUAGE_SQL) {
        return PLANS_OF_SQL_FUNCTION;
    }
    return routine->is_block ? PLANS_OF_BLOCK : PLANS_CACHED;
}

static void keep(Body *body, Statement *statement, NestedPlans plans)
{
    const BodyCall *call = body->call;
    statement->id =
        nesting_plan_id(&body->nesting, call->plan_owner, body->number, call->plan_count);
    nesting_add(&body->nesting, (NestedStatement){.kind = call->kind,
                                                  .owner = call->name,
                                                  .statement = statement,
                                                  .guard = body->guard,
                                                  .plans = plans,
                                                  .plan_count = call->plan_count,
                                                  .found_rows = NAN});
}

static bool find_sequence(void *context, const Expr *expr)
{
    *(bool *)context |= expr->kind == EXPR_FUNCTION && expr->sequence != NO_SEQUENCE;
    return true;
}

static void warn_of_failure(Body *body, const char *sql, const Error *error)
{
    const char *place = strstr(error->message, ": ");
    const bool has_place = place != NULL && body->nesting.hooks->origin.file != NULL &&
                           starts_with(error->message, body->nesting.hooks->origin.file);
    body_warn(body, arena_printf(body->variables->arena, "\"%.60s\" is not counted: %s", sql,
                                 has_place ? place + 2 : error->message));
}

const Expr *body_evaluate(Body *body, const char *sql)
{
    Arena *arena = body->variables->arena;
    Error error;
    Statement *statement =
        bind_sql(body, body->variables, arena_printf(arena, "select %s", sql), &error);
    if (statement == NULL) {
        const Tokens tokens = tokens_of(arena, sql);
        if (mentions(&tokens, "select")) {
            warn_of_failure(body, sql, &error);
        }
        return NULL;
    }
    const Query *query = statement->query;
    const bool is_simple = query->from == NULL && statement->query_count <= 1;
    bool draws = false;
    query_walk(query, find_sequence, &draws);
    if (!is_simple || draws || statement->nested_count > 0) {
        const NestedPlans plans = plans_of(body->variables->routine);
        keep(body, statement, is_simple && plans != PLANS_OF_SQL_FUNCTION ? PLANS_NEEDLESS : plans);
    }
    return is_simple && query->outputs.count == 1 ? query->outputs.items[0] : NULL;
}

/* INTO keeps a value that does not come from the statement's own rows, and else just its type. */
static void set_targets(Body *body, Words targets, const Statement *statement)
{
    const ExprList outputs = statement != NULL ? statement->query->outputs : (ExprList){0};
    if (targets.count == 1 && outputs.count > 1) {
        variables_set_row(body->variables, targets.items[0], statement->query->output_names);
        return;
    }
    for (int32_t i = 0; i < targets.count; i++) {
        const Expr *output = outputs.count == targets.count ? outputs.items[i] : NULL;
        const bool is_known = output != NULL && !output->has_columns && !output->has_aggregates &&
                              !output->has_sublinks;
        variables_set(body->variables, targets.items[i],
                      output != NULL ? output->type : (SqlType){0}, is_known ? output : NULL);
    }
}

static bool run_sql(Body *body, Variables *variables, const char *sql, Words targets,
                    NestedPlans plans)
{
    Error error;
    Statement *statement = bind_sql(body, variables, sql, &error);
    const bool is_query = statement != NULL && statement_is_query(statement);
    if (statement == NULL) {
        warn_of_failure(body, sql, &error);
    } else if (statement_is_maintenance(statement)) {
        (void)error_set(&error, ERROR_INPUT, "only queries are followed inside a routine");
        warn_of_failure(body, sql, &error);
    } else if (is_query) {
        keep(body, statement, plans);
    }
    set_targets(body, targets, is_query ? statement : NULL);
    return is_query;
}

bool body_run(Body *body, const OutlineStep *step)
{
    return run_sql(body, body->variables, step->text, step->targets,
                   plans_of(body->variables->routine));
}

/* Puts NEW or OLD in place of the parameter that passes it, so that its fields can be found. */
static const char *with_rows_named(Arena *arena, const char *sql, Words arguments)
{
    Text text = {0};
    for (SqlPiece piece = sql_scan(sql); piece.kind != PIECE_END; piece = sql_scan(piece.end)) {
        const bool is_argument =
            piece.kind == PIECE_PARAMETER && piece.number >= 1 && piece.number <= arguments.count;
        const char *argument = is_argument ? arguments.items[piece.number - 1] : "";
        if (same_ignoring_case(argument, "new") || same_ignoring_case(argument, "old")) {
            text_append(&text, argument);
        } else {
            text_append_bytes(&text, piece.start, (size_t)(piece.end - piece.start));
        }
    }
    sql = arena_take_text(arena, &text);
    return sql;
}

bool body_execute(Body *body, const OutlineStep *step)
{
    Arena *arena = body->variables->arena;
    ExprList values = {0};
    for (int32_t i = 0; i < step->arguments.count; i++) {
        expr_list_add(arena, &values, body_evaluate(body, step->arguments.items[i]));
    }
    const Expr *expr = body_evaluate(body, step->text);
    const char *sql = expr != NULL ? dynamic_text(arena, expr, &values) : NULL;
    if (sql == NULL) {
        body_warn(body, "an EXECUTE is not counted, since its text depends on the data");
        set_targets(body, step->targets, NULL);
        return false;
    }
    Variables parameters = {.arena = arena};
    for (int32_t i = 0; i < values.count; i++) {
        variables_set(&parameters, arena_printf(arena, "$%d", i + 1), (SqlType){0},
                      values.items[i]);
        expr_list_add(arena, &parameters.numbered, parameters.latest->expr);
    }
    parameters.latest = body->variables->latest;
    return run_sql(body, &parameters, with_rows_named(arena, sql, step->arguments), step->targets,
                   PLANS_NONE);
}
