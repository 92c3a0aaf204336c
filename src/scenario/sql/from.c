/* WITH and FROM: the sources that a query's columns come from. */
#include "scenario/sql/value.h"

#include <math.h>
#include <string.h>

static void add_source(Translator *translator, Query *query, Source source, const json_t *alias)
{
    if (alias != NULL) {
        source.alias = node_text(alias, "aliasname");
    }
    if (node_get(alias, "colnames") != NULL) {
        source.column_names = node_get(alias, "colnames");
    }
    query->rows = fmin(query->rows * source.rows, 1e15);
    translator->most_made_rows = fmax(translator->most_made_rows, fmax(query->rows, source.rows));
    *ARENA_PUSH(&translator->scratch, query->sources, query->source_count) = source;
}

static bool count_mention(void *mentions, const char *name, json_t *body)
{
    if (strcmp(name, "RangeVar") == 0) {
        const char *relation = node_text(body, "relname");
        const json_int_t count = json_integer_value(node_get(mentions, relation));
        (void)json_object_set_new(mentions, relation, json_integer(count + 1));
    }
    return true;
}

static bool is_inlined(Translator *translator, const json_t *cte)
{
    if (translator->mentions == NULL) {
        translator->mentions = json_object();
        tree_walk(translator->tree, count_mention, translator->mentions);
    }
    const json_t *select = node_field(cte, "ctequery", "SelectStmt");
    return select != NULL && node_get(select, "lockingClause") == NULL &&
           !node_says(cte, "ctematerialized", "CTEMaterializeAlways") &&
           json_integer_value(node_get(translator->mentions, node_text(cte, "ctename"))) == 1;
}

void translate_with(Translator *translator, Query *query, const json_t *with)
{
    const json_t *ctes = node_get(with, "ctes");
    const bool is_recursive = node_get(with, "recursive") != NULL;
    if (is_recursive) {
        builder_warn(translator->builder, "a recursive CTE is assumed to take one step");
    }
    for (int32_t i = 0; i < list_length(ctes) && !translator->builder->has_failed; i++) {
        const json_t *cte = node_get(list_item(ctes, i), "CommonTableExpr");
        Source source = {.alias = node_text(cte, "ctename"),
                         .column_names = node_get(cte, "aliascolnames"),
                         .use = NO_USE,
                         .reach = is_inlined(translator, cte) ? REACH_ALL : REACH_NOTHING,
                         .is_cte = true,
                         .rows = 1};
        if (is_recursive) {
            *ARENA_PUSH(&translator->scratch, query->ctes, query->cte_count) = source;
        }
        source.query = translate_query(translator, query, node_get(cte, "ctequery"));
        source.rows = source.query->rows;
        query->cte_count -= is_recursive;
        *ARENA_PUSH(&translator->scratch, query->ctes, query->cte_count) = source;
    }
}

void add_table_source(Translator *translator, Query *query, const json_t *range, int32_t use)
{
    const char *name = node_text(range, "relname");
    if (use != NO_USE && macro_named(translator, name) != NULL) {
        name = table_of_use(translator, use)->relation;
    }
    if (node_field(range, "alias", "colnames") != NULL) {
        builder_fail(translator->builder, "a table's columns cannot be renamed in FROM");
    }
    add_source(translator, query, (Source){.alias = name, .use = use}, node_get(range, "alias"));
}

static void translate_range(Translator *translator, Query *query, const json_t *range)
{
    for (const Query *scope = query; scope != NULL; scope = scope->outer) {
        for (int32_t i = 0; i < scope->cte_count && node_get(range, "schemaname") == NULL; i++) {
            if (node_says(range, "relname", scope->ctes[i].alias)) {
                add_source(translator, query, scope->ctes[i], node_get(range, "alias"));
                return;
            }
        }
    }
    const int32_t use = use_add(translator, relation_of_range(translator, range), ROLE_READ);
    add_table_source(translator, query, range, use);
}

static void translate_function(Translator *translator, Query *query, const json_t *range)
{
    const json_t *functions = node_get(range, "functions");
    const json_t *call = list_item(node_items(list_item(functions, 0)), 0);
    survey(translator, query, functions, true);
    /* Its arguments see the sources before it, but not the function itself. */
    Query *scope = arena_copy(&translator->scratch, query, 1, sizeof *query);
    const Source source = {.alias = node_function(call),
                           .use = NO_USE,
                           .function = call,
                           .function_scope = scope,
                           .rows = rows_of_call(translator, scope, call)};
    add_source(translator, query, source, node_get(range, "alias"));
}

static void translate_item(Translator *translator, Query *query, const json_t *item);

static void translate_join(Translator *translator, Query *query, const json_t *join)
{
    if (node_get(join, "isNatural") != NULL || node_get(join, "alias") != NULL) {
        builder_fail(translator->builder, "a NATURAL join, or a join with an alias, needs the "
                                          "tables' column lists; write ON or USING, and no alias");
    }
    Clause left = {query, query->source_count, 0};
    translate_item(translator, query, node_get(join, "larg"));
    left.end_source = query->source_count;
    translate_item(translator, query, node_get(join, "rarg"));
    const Clause right = {query, left.end_source, query->source_count};
    Clause clause = {query, left.first_source, right.end_source};
    if (node_says(join, "jointype", "JOIN_LEFT")) {
        clause = right;
    } else if (node_says(join, "jointype", "JOIN_RIGHT")) {
        clause = left;
    } else if (node_says(join, "jointype", "JOIN_FULL")) {
        clause.end_source = clause.first_source;
    }
    const json_t *names = node_get(join, "usingClause");
    for (int32_t i = 0; i < list_length(names); i++) {
        const Places ours = resolve_among(translator, left, node_name(names, i));
        add_edges(translator, clause, ours, resolve_among(translator, right, node_name(names, i)));
        translator->statement.node_count += 3;
        query->merges_columns = true;
    }
    survey(translator, query, node_get(join, "quals"), false);
    translate_condition(translator, clause, node_get(join, "quals"));
}

static void translate_item(Translator *translator, Query *query, const json_t *item)
{
    const json_t *subselect = node_get(item, "RangeSubselect");
    if (!translator_spend(translator, 1 + query->source_count / 8)) {
        return;
    }
    if (node_get(item, "RangeVar") != NULL) {
        translate_range(translator, query, node_get(item, "RangeVar"));
    } else if (node_get(item, "JoinExpr") != NULL) {
        translate_join(translator, query, node_get(item, "JoinExpr"));
    } else if (node_get(item, "RangeFunction") != NULL) {
        translate_function(translator, query, node_get(item, "RangeFunction"));
    } else if (subselect != NULL) {
        Query *inner = translate_query(translator, query, node_get(subselect, "subquery"));
        add_source(translator, query,
                   (Source){.alias = "", .use = NO_USE, .query = inner, .rows = inner->rows},
                   node_get(subselect, "alias"));
        if (inner->reach == REACH_ALL) {
            pull_up_subquery(translator, (Clause){query, 0, 0}, inner, true);
        }
    } else {
        builder_fail(translator->builder, "TABLESAMPLE and XMLTABLE are outside the model");
    }
}

void translate_from(Translator *translator, Query *query, const json_t *items)
{
    for (int32_t i = 0; i < list_length(items); i++) {
        translate_item(translator, query, list_item(items, i));
    }
}
