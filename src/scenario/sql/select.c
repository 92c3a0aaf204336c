/* SELECT, and what all four kinds of query share. */
#include "scenario/sql/functions.h"
#include "scenario/sql/value.h"

#include <math.h>
#include <string.h>

enum { ASSUMED_LIMIT = 100, MAX_QUERIES = 1000 };

static Query *query_new(Translator *translator, Query *outer)
{
    Query *query = ARENA_NEW(&translator->scratch, Query, 1);
    query->outer = outer;
    query->rows = 1;
    if (++translator->statement.query_count > MAX_QUERIES) {
        builder_fail(translator->builder, "a statement may have at most %d subqueries",
                     MAX_QUERIES);
    }
    return query;
}

void set_query_repeats(Translator *translator, Query *query, bool repeats)
{
    for (int32_t i = query->first_use; repeats != query->repeats && i < query->end_use; i++) {
        translator->statement.uses[i].repeats += repeats ? 1 : -1;
    }
    query->repeats = repeats;
}

void translate_where(Translator *translator, Query *query, const json_t *body)
{
    const json_t *where = node_get(body, "whereClause");
    survey(translator, query, where, false);
    translate_condition(translator, (Clause){query, 0, query->source_count}, where);
    check_joined(translator, query);
}

/* An item of ORDER BY or GROUP BY may also be the name or number of a result column. */
static Places survey_key(Translator *translator, Query *query, const json_t *node)
{
    const json_t *fields = node_field(node, "ColumnRef", "fields");
    const char *name = list_length(fields) == 1 ? node_name(fields, 0) : "";
    int32_t position = node_count(node) - 1;
    if (*name != '\0' && translator_spend(translator, list_length(query->targets))) {
        position = output_position(query, name);
    }
    if (position >= 0 || (query->arms[0] != NULL && *name != '\0')) {
        return trace_output(translator, query, position, name);
    }
    survey(translator, query, node, true);
    return resolve_node(translator, query, node);
}

static void translate_grouping(Translator *translator, Query *query, const json_t *body)
{
    const json_t *keys = node_get(body, "groupClause");
    const json_t *distinct = node_get(body, "distinctClause");
    const bool is_distinct_on = *node_type(list_item(distinct, 0)) != '\0';
    for (int32_t i = 0; i < list_length(keys); i++) {
        if (node_get(list_item(keys, i), "GroupingSet") != NULL) {
            builder_warn(translator->builder, "grouping sets are priced as one GROUP BY");
        }
        (void)survey_key(translator, query, list_item(keys, i));
    }
    for (int32_t i = 0; is_distinct_on && i < list_length(distinct); i++) {
        (void)survey_key(translator, query, list_item(distinct, i));
    }
    survey(translator, query, node_get(body, "havingClause"), true);
    survey(translator, query, node_get(body, "windowClause"), true);
    query->groups = keys != NULL || distinct != NULL;
    if (query->has_windows || is_distinct_on) {
        query->reach = REACH_NOTHING;
    } else if (query->groups || query->aggregate_count > 0) {
        query->reach = REACH_CONSTANTS;
    }
    if (query->aggregate_count > 0 && keys == NULL) {
        query->rows = 1;
    }
}

static void translate_extremes(Translator *translator, Query *query)
{
    if (query->extreme_count == 0 || query->extreme_count < query->aggregate_count ||
        query->mixes_extremes || query->groups || query->source_count != 1 ||
        query->sources[0].use == NO_USE) {
        return;
    }
    const Places places =
        resolve_node(translator, query, list_item(node_get(query->extreme, "args"), 0));
    if (places.count == 1 && places.items[0].query == query) {
        TableUse *use = &translator->statement.uses[places.items[0].use];
        use->min_max = true;
        use->order_column = places.items[0].column;
        use->descending = strcmp(node_name(node_get(query->extreme, "funcname"), 0), "max") == 0;
    }
}

/* 0 if the clause is absent or NULL. */
static double count_of(Translator *translator, Query *query, const json_t *node, const char *clause)
{
    double count = 0;
    survey(translator, query, node, false);
    if (node == NULL || node_field(node, "A_Const", "isnull") != NULL) {
        return 0;
    }
    if (!estimate_node(translator, query, node, &count)) {
        builder_warn(translator->builder, "%s is not known; assumed to be %d", clause,
                     ASSUMED_LIMIT);
        return ASSUMED_LIMIT;
    }
    return fmax(round(count), strcmp(clause, "LIMIT") == 0 ? 1 : 0);
}

/* An index has its nulls last, or first when it is read backwards. */
static bool index_has_order(const json_t *key)
{
    const bool descends = node_says(key, "sortby_dir", "SORTBY_DESC");
    return !node_says(key, "sortby_nulls", descends ? "SORTBY_NULLS_LAST" : "SORTBY_NULLS_FIRST");
}

static void limit_use(TableUse *use, const Query *query, double limit)
{
    use->limit = limit;
    use->limit_is_inner = limit > 0 && query->outer != NULL && query->source_count == 1;
}

static void translate_order(Translator *translator, Query *query, const json_t *body)
{
    const json_t *keys = node_get(body, "sortClause");
    const double count = count_of(translator, query, node_get(body, "limitCount"), "LIMIT");
    const double skipped = count_of(translator, query, node_get(body, "limitOffset"), "OFFSET");
    const double limit = query->reach == REACH_ALL && count > 0 ? count + skipped : 0;
    for (int32_t i = 0; i < list_length(keys); i++) {
        const json_t *key = node_get(list_item(keys, i), "SortBy");
        const Places places = survey_key(translator, query, node_get(key, "node"));
        for (int32_t j = 0; i == 0 && j < places.count; j++) {
            TableUse *use = &translator->statement.uses[places.items[j].use];
            if (places.items[j].reach == REACH_ALL && !use->min_max) {
                use->order_column = places.items[j].column;
                use->descending = node_says(key, "sortby_dir", "SORTBY_DESC");
                use->must_sort = !index_has_order(key);
                limit_use(use, query, limit);
            }
        }
    }
    if (keys == NULL && query->source_count > 0 && query->sources[0].use != NO_USE) {
        limit_use(&translator->statement.uses[query->sources[0].use], query, limit);
    }
    translator->statement.sorts |= keys != NULL;
    if (count > 0 || node_get(body, "limitOffset") != NULL) {
        query->reach = REACH_NOTHING;
        query->rows = count > 0 ? fmin(query->rows, count) : query->rows;
    }
}

/* `alias` is empty for all sources. */
static void lock_rows(Translator *translator, const Query *query, const char *alias)
{
    for (int32_t i = 0; i < query->source_count && translator_spend(translator, 1); i++) {
        const Source *source = &query->sources[i];
        if (source->is_cte || (*alias != '\0' && strcmp(source->alias, alias) != 0)) {
            continue;
        }
        if (source->use != NO_USE) {
            translator->statement.uses[source->use].role = ROLE_LOCK_ROWS;
        } else if (source->query != NULL) {
            lock_rows(translator, source->query, "");
        }
    }
}

static void translate_locking(Translator *translator, const Query *query, const json_t *clauses)
{
    for (int32_t i = 0; i < list_length(clauses); i++) {
        const json_t *names = node_field(list_item(clauses, i), "LockingClause", "lockedRels");
        for (int32_t j = 0; j == 0 || j < list_length(names); j++) {
            lock_rows(translator, query,
                      node_text(node_get(list_item(names, j), "RangeVar"), "relname"));
        }
    }
}

static bool visit_set_call(void *found, const char *name, json_t *body)
{
    if (strcmp(name, "FuncCall") == 0 &&
        function_kind(node_name(node_get(body, "funcname"), 0)) == FUNCTION_SET) {
        *(json_t **)found = body;
    }
    return strcmp(name, "subselect") != 0;
}

static void multiply_rows_by_targets(Translator *translator, Query *query)
{
    json_t *call = NULL;
    tree_walk(query->targets, visit_set_call, &call);
    if (call != NULL) {
        json_t *node = json_pack("{sO}", "FuncCall", call);
        const double rows = rows_of_call(translator, query, node);
        query->rows = fmin(query->rows * rows, 1e15);
        translator->most_made_rows = fmax(translator->most_made_rows, rows);
        json_decref(node);
    }
}

static void translate_select(Translator *translator, Query *query, const json_t *body);

static void translate_set_operation(Translator *translator, Query *query, const json_t *body)
{
    for (int32_t i = 0; i < 2; i++) {
        query->arms[i] = query_new(translator, query);
        translate_select(translator, query->arms[i], node_get(body, i == 0 ? "larg" : "rarg"));
    }
    query->groups = node_get(body, "all") == NULL || !node_says(body, "op", "SETOP_UNION");
    if (query->groups) {
        query->reach = node_says(body, "op", "SETOP_EXCEPT") ? REACH_NOTHING : REACH_CONSTANTS;
    }
    const double left = query->arms[0]->rows;
    const double right = query->arms[1]->rows;
    query->rows = left > 0 && right > 0 ? left + right : 0;
}

static void translate_select(Translator *translator, Query *query, const json_t *body)
{
    const json_t *rows = node_get(body, "valuesLists");
    if (node_get(body, "intoClause") != NULL) {
        builder_fail(translator->builder, "SELECT INTO makes a table, which is outside the model");
    }
    translate_with(translator, query, node_get(body, "withClause"));
    if (node_get(body, "larg") != NULL) {
        translate_set_operation(translator, query, body);
    } else if (rows != NULL) {
        survey(translator, query, rows, true);
        query->rows = list_length(rows);
    } else {
        translate_from(translator, query, node_get(body, "fromClause"));
        translate_where(translator, query, body);
        query->targets = node_get(body, "targetList");
        survey(translator, query, query->targets, true);
        translate_grouping(translator, query, body);
        multiply_rows_by_targets(translator, query);
        translate_extremes(translator, query);
    }
    translate_order(translator, query, body);
    translate_locking(translator, query, node_get(body, "lockingClause"));
    translator->statement.groups |= query->groups;
}

Query *translate_query(Translator *translator, Query *outer, const json_t *node)
{
    Query *query = query_new(translator, outer);
    const char *type = node_type(node);
    const json_t *body = node_get(node, type);
    query->first_use = translator->statement.use_count;
    if (strcmp(type, "SelectStmt") == 0) {
        translate_select(translator, query, body);
    } else if (strcmp(type, "InsertStmt") == 0) {
        translate_insert(translator, query, body);
    } else if (name_is_among(type, "UpdateStmt DeleteStmt")) {
        translate_change(translator, query, body, *type == 'U' ? ROLE_UPDATE : ROLE_DELETE);
    } else {
        builder_fail(translator->builder, "MERGE is outside the model; write it as INSERT ... ON "
                                          "CONFLICT, or as UPDATE ... FROM");
    }
    query->end_use = translator->statement.use_count;
    set_query_repeats(translator, query, query->is_correlated);
    return query;
}
