/* One pass over an expression, for all that does not depend on its place in the query. */
#include "base/number.h"
#include "scenario/sql/functions.h"
#include "scenario/sql/value.h"

#include <math.h>
#include <string.h>

/* The field that we add to a SubLink: its position in Translator.sublinks. */
static const char QUERY_FIELD[] = "partsim_query";

typedef struct {
    Translator *translator;
    Query *scope;
    bool is_needed;
} Survey;

Query *sublink_query(const Translator *translator, const json_t *sublink)
{
    const json_t *position = node_get(sublink, QUERY_FIELD);
    return position != NULL ? translator->sublinks[json_integer_value(position)] : NULL;
}

static void survey_sublink(const Survey *state, json_t *sublink)
{
    Translator *translator = state->translator;
    Query *query = translate_query(translator, state->scope, node_get(sublink, "subselect"));
    const bool needs_one_row = node_says(sublink, "subLinkType", "EXISTS_SUBLINK") &&
                               !query->is_correlated && query->reach == REACH_ALL;
    if (needs_one_row && query->source_count == 1 && query->sources[0].use != NO_USE) {
        translator->statement.uses[query->sources[0].use].limit = 1;
    }
    (void)json_object_set_new(sublink, QUERY_FIELD, json_integer(translator->sublink_count));
    *ARENA_PUSH(&translator->scratch, translator->sublinks, translator->sublink_count) = query;
}

static void survey_column(const Survey *state, const json_t *column_ref)
{
    const json_t *fields = node_get(column_ref, "fields");
    if (*node_name(fields, 0) == '\0') {
        mark_all_needed(state->translator, state->scope, node_name(fields, 1));
        return;
    }
    const Places places = resolve_column(state->translator, state->scope, column_ref);
    for (int32_t i = 0; i < places.count; i++) {
        const Place place = places.items[i];
        table_of_use(state->translator, place.use)->columns[place.column].is_read = true;
    }
    if (state->is_needed) {
        mark_needed(state->translator, places);
    }
}

static const char *column_argument(const json_t *call)
{
    return node_name(node_field(list_item(node_get(call, "args"), 0), "ColumnRef", "fields"), 0);
}

static void survey_aggregate(const Survey *state, const json_t *call, const char *name)
{
    Query *query = state->scope;
    Statement *statement = &state->translator->statement;
    query->aggregate_count++;
    statement->aggregate_count++;
    statement->groups |= node_get(call, "agg_distinct") != NULL;
    statement->sorts |= node_get(call, "agg_order") != NULL;
    if (name_is_among(name, "min max") && node_get(call, "agg_filter") == NULL) {
        query->mixes_extremes |= query->extreme != NULL && strcmp(column_argument(query->extreme),
                                                                  column_argument(call)) != 0;
        query->extreme = call;
        query->extreme_count++;
    }
}

static void survey_sleep(const Survey *state, const json_t *call)
{
    Translator *translator = state->translator;
    const json_t *length = list_item(node_get(call, "args"), 0);
    double seconds = 0;
    if (!estimate_node(translator, state->scope, length, &seconds)) {
        builder_fail(translator->builder,
                     "pg_sleep needs a number, or a variable that \\set gives a value");
    } else if (node_get(length, "A_Const") == NULL && translator->parameter_count > 0) {
        builder_warn(translator->builder, "pg_sleep is assumed to take its mean of %s s every time",
                     format_significant(seconds, 3).text);
    }
    if (state->scope->rows != 1 && state->scope->aggregate_count == 0) {
        builder_warn(translator->builder, "pg_sleep is assumed to run once, not for every row");
    }
    translator->statement.sleep_ns += fmin(fmax(seconds, 0), INT32_MAX) * NS_PER_S;
}

static void survey_call(const Survey *state, const json_t *call)
{
    Translator *translator = state->translator;
    const char *name = node_name(node_get(call, "funcname"), 0);
    const FunctionKind kind = function_kind(name);
    if (node_get(call, "over") != NULL) {
        builder_warn(translator->builder,
                     "the window function %s() is priced as a sort of all its rows", name);
        state->scope->has_windows = true;
        translator->statement.sorts = true;
    } else if (kind == FUNCTION_AGGREGATE || node_get(call, "agg_star") != NULL) {
        survey_aggregate(state, call, name);
    } else if (kind == FUNCTION_SLEEP) {
        survey_sleep(state, call);
    } else if (kind == FUNCTION_UNKNOWN) {
        builder_warn(translator->builder,
                     "%s() is unknown to the model; assumed to be volatile, cheap, and to touch no "
                     "table or lock (extra_cpu adds its time)",
                     name);
    }
}

static bool is_search(const json_t *operator)
{
    return name_is_among(node_text(operator, "kind"), "AEXPR_LIKE AEXPR_ILIKE AEXPR_SIMILAR") ||
           name_is_among(node_name(node_get(operator, "name"), 0), "~ ~* @@ @> <@ && ? <->");
}

static bool visit(void *opaque, const char *name, json_t *body)
{
    const Survey *state = opaque;
    Translator *translator = state->translator;
    if ((!json_is_object(body) && !json_is_array(body)) ||
        name_is_among(name, "subselect typeName") || !translator_spend(translator, 1)) {
        return false;
    }
    translator->statement.node_count +=
        name_is_among(name, "ColumnRef A_Const ParamRef A_Expr BoolExpr FuncCall NullTest SubLink "
                            "BooleanTest CaseWhen CoalesceExpr MinMaxExpr SQLValueFunction");
    if (strcmp(name, "ColumnRef") == 0) {
        survey_column(state, body);
    } else if (strcmp(name, "SubLink") == 0) {
        survey_sublink(state, body);
    } else if (strcmp(name, "FuncCall") == 0) {
        survey_call(state, body);
    } else if (strcmp(name, "CurrentOfExpr") == 0) {
        builder_fail(translator->builder, "cursors are outside the model");
    } else if (strcmp(name, "A_Expr") == 0 && is_search(body)) {
        builder_warn(translator->builder,
                     "LIKE and other searches for patterns, text or elements are assumed to use "
                     "no index, and to cost as little as a comparison");
    }
    return !name_is_among(name, "ColumnRef A_Const");
}

void survey(Translator *translator, Query *scope, const json_t *tree, bool is_needed)
{
    Survey state = {translator, scope, is_needed};
    tree_walk(tree, visit, &state);
}
