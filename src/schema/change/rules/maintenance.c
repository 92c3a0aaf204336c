/* VACUUM, ANALYZE, CLUSTER, REFRESH MATERIALIZED VIEW, LOCK TABLE, and what pg_dump does. */
#include "schema/change/rules/queries.h"
#include "schema/change/rules/statements.h"
#include "schema/change/rules/storage.h"
#include "schema/ddl/indexes.h"

#include <string.h>

typedef struct {
    const DdlRelation **items;
    int32_t count;
} Tables;

static void add_table(Change *change, Tables *tables, const DdlRelation *table)
{
    *ARENA_PUSH(&change->scratch, tables->items, tables->count) = table;
}

static Tables all_tables(Change *change)
{
    Tables tables = {0};
    for (int32_t i = 0; i < change->reader->relation_count; i++) {
        const DdlRelation *table = change->reader->relations[i];
        if (!table->is_dropped && table->kind == DDL_TABLE) {
            add_table(change, &tables, table);
        }
    }
    return tables;
}

static void vacuum(Change *change, const DdlRelation *table, bool is_full)
{
    if (is_full && has_storage(table)) {
        storage_rewrite(change, table, true);
        return;
    }
    hold(change, table, is_full ? LOCK_ACCESS_EXCLUSIVE : LOCK_SHARE_UPDATE_EXCLUSIVE);
    if (has_storage(table)) {
        hold_indexes(change, table, LOCK_ROW_EXCLUSIVE);
        act_on(change, ACT_VACUUM, table);
        act_invalidate(change, table);
    }
}

/* The table's own rows, and then a sample of the whole tree below it. */
static void analyze(Change *change, const DdlRelation *table)
{
    hold(change, table, LOCK_SHARE_UPDATE_EXCLUSIVE);
    if (has_storage(table)) {
        hold_indexes(change, table, LOCK_ACCESS_SHARE);
    }
    for (const DdlRelation *at = relation_walk(table, table); at != NULL;
         at = relation_walk(table, at)) {
        (is_partitioned(at) ? hold_briefly : hold)(change, at, LOCK_ACCESS_SHARE);
    }
    act_add(change, (CommandAction){.kind = ACT_SAMPLE,
                                    .relation = state_number(change->state, table),
                                    .other = NO_RELATION_NUMBER,
                                    .rows = state_rows_below(change->state, table)});
    act_invalidate(change, table);
}

static bool name_tables(Change *change, Tables *tables)
{
    const json_t *named = node_get(change->body, "rels");
    const bool has_only = change->rules->forms >= FORMS_VACUUM_ONLY;
    if (list_length(named) > 1 && change->rules->forms < FORMS_PROCEDURES) {
        return refuse_here(change, "in this version the command takes one table");
    }
    for (int32_t i = 0; i < list_length(named); i++) {
        const json_t *range = node_field(list_item(named, i), "VacuumRelation", "relation");
        const DdlRelation *table = relation_require(change->reader, name_of_range(range));
        if (table == NULL) {
            return false;
        }
        if (!node_flag(range, "inh") && !has_only) {
            return refuse_here(change, "this version has no VACUUM or ANALYZE with ONLY");
        }
        const bool descends = node_flag(range, "inh") && (has_only || is_partitioned(table));
        for (const DdlRelation *at = table; at != NULL && at->kind == DDL_TABLE;
             at = descends ? relation_walk(table, at) : NULL) {
            add_table(change, tables, at);
        }
    }
    if (named == NULL) {
        *tables = all_tables(change);
    }
    return true;
}

bool rule_vacuum(Change *change)
{
    const json_t *options = node_get(change->body, "options");
    const bool vacuums = node_flag(change->body, "is_vacuumcmd");
    const bool analyzes = !vacuums || option_is_on(options, "analyze");
    Tables tables = {0};
    if ((vacuums && !change_needs_own_transaction(change, "VACUUM")) ||
        !name_tables(change, &tables)) {
        return false;
    }
    for (int32_t i = 0; i < tables.count; i++) {
        if (i > 0 && !change->in_block) {
            act_commit(change);
        }
        if (vacuums) {
            vacuum(change, tables.items[i], option_is_on(options, "full"));
        }
        if (vacuums && analyzes) {
            act_commit(change);
        }
        if (analyzes) {
            analyze(change, tables.items[i]);
        }
    }
    return true;
}

/* For a B-tree it asks the planner whether to sort instead. */
static void cluster(Change *change, const DdlRelation *leaf, bool plans)
{
    hold(change, leaf, LOCK_ACCESS_EXCLUSIVE);
    if (plans) {
        hold_indexes(change, leaf, LOCK_ACCESS_SHARE);
    }
    storage_rewrite(change, leaf, true);
}

static void cluster_below(Change *change, const DdlRelation *table, const DdlIndex *index)
{
    if (has_storage(table)) {
        act_commit(change);
        cluster(change, table, index->index.method == INDEX_BTREE);
        return;
    }
    for (const DdlRelation *child = table->first_child; child != NULL; child = child->next) {
        if (indexes_attached(child, index) != NULL) {
            cluster_below(change, child, indexes_attached(child, index));
        }
    }
}

bool rule_cluster(Change *change)
{
    const json_t *range = node_get(change->body, "relation");
    if (range == NULL) {
        return change_unmodelled(change, "The tables that were clustered before are unknown.") &&
               change_needs_own_transaction(change, "CLUSTER of all tables");
    }
    const DdlRelation *table = relation_require_table(change->reader, range);
    if (table == NULL) {
        return false;
    }
    const char *name = node_text(change->body, "indexname");
    const int32_t index = indexes_find(table, name);
    if (index == NO_INDEX && (*name != '\0' || is_partitioned(table))) {
        return refuse(change, "CLUSTER needs the name of an index of %s", table->name.name);
    }
    if (index != NO_INDEX && (table->indexes[index].index.predicate_sql != NULL ||
                              (table->indexes[index].index.method != INDEX_BTREE &&
                               table->indexes[index].index.method != INDEX_GIST))) {
        return refuse(change, "index %s does not order all rows, so CLUSTER cannot use it", name);
    }
    if (!is_partitioned(table)) {
        cluster(change, table,
                index == NO_INDEX || table->indexes[index].index.method == INDEX_BTREE);
        return true;
    }
    if (change->rules->forms < FORMS_CLUSTER_PARENT) {
        return refuse_here(change, "this version cannot cluster a partitioned table");
    }
    hold(change, table, LOCK_ACCESS_EXCLUSIVE);
    cluster_below(change, table, &table->indexes[index]);
    return change_needs_own_transaction(change, "CLUSTER of a partitioned table");
}

bool rule_refresh(Change *change)
{
    const DdlRelation *view =
        relation_require_table(change->reader, node_get(change->body, "relation"));
    if (view == NULL) {
        return false;
    }
    if (!view->is_materialized_view) {
        return refuse(change, "%s is not a materialized view", view->name.name);
    }
    const bool is_concurrent = node_flag(change->body, "concurrent");
    hold(change, view, is_concurrent ? LOCK_EXCLUSIVE : LOCK_ACCESS_EXCLUSIVE);
    if (!node_flag(change->body, "skipData")) {
        query_rule_run_view(change, view);
    } else {
        change_unmodelled(change, "Queries of %s fail until it is refreshed again.",
                          view->name.name);
    }
    if (!is_concurrent) {
        hold(change, view, LOCK_EXCLUSIVE);
        if (!change->rules->locks_parent_indexes) {
            hold(change, view, LOCK_ACCESS_SHARE);
        }
        storage_rewrite(change, view, false);
        return true;
    }
    bool has_key = false;
    for (int32_t i = 0; i < view->index_count; i++) {
        has_key = has_key ||
                  (view->indexes[i].index.unique && view->indexes[i].index.predicate_sql == NULL);
    }
    hold(change, view, LOCK_ROW_EXCLUSIVE);
    hold_indexes(change, view, LOCK_ROW_EXCLUSIVE);
    act_on(change, ACT_SCAN, view);
    return has_key ||
           refuse(change, "%s needs a unique index to be refreshed CONCURRENTLY", view->name.name);
}

bool rule_lock(Change *change)
{
    const json_t *ranges = node_get(change->body, "relations");
    const LockMode mode = (LockMode)(json_integer_value(node_get(change->body, "mode")) - 1);
    for (int32_t i = 0; i < list_length(ranges); i++) {
        const json_t *range = node_get(list_item(ranges, i), "RangeVar");
        const DdlRelation *relation = relation_require(change->reader, name_of_range(range));
        if (relation == NULL) {
            return false;
        }
        if (relation->kind == DDL_SEQUENCE || relation->is_materialized_view) {
            return refuse(change, "%s is no table or view, so LOCK does not take it",
                          relation->name.name);
        }
        if (relation->kind == DDL_VIEW) {
            hold_through_views(change, relation, mode);
        } else if (node_flag(range, "inh")) {
            hold_tree(change, relation, mode);
        } else {
            hold(change, relation, mode);
        }
    }
    return change->in_block || refuse(change, "LOCK TABLE can run only inside a transaction block");
}

/* Beside the tables, it keeps the locks of printing a view and of reading a sequence's value. */
static bool is_kept_by_dump(const Change *change, const DdlRelation *relation, bool with_data)
{
    if (relation->kind == DDL_SEQUENCE) {
        return with_data && change->rules->forms < FORMS_VACUUM_ONLY;
    }
    return (relation->kind == DDL_VIEW || relation->is_materialized_view) &&
           change->rules->view_names_itself;
}

/* All in one transaction: first every table is locked, and then each is copied. */
bool rule_dump(Change *change, Words names, bool with_data)
{
    Tables tables = names.count == 0 ? all_tables(change) : (Tables){0};
    for (int32_t i = 0; i < names.count; i++) {
        const SqlPiece first = token_at(names.items[i]);
        const char *second = sql_after(first.end, ".");
        const DdlRelation *table = relation_require(
            change->reader,
            (QualifiedName){
                second != NULL ? token_name(&change->scratch, first) : NULL,
                token_name(&change->scratch, second != NULL ? token_at(second) : first)});
        if (table == NULL) {
            return false;
        }
        for (const DdlRelation *at = table; at != NULL; at = relation_walk(table, at)) {
            add_table(change, &tables, at);
        }
    }
    for (int32_t i = 0; i < tables.count; i++) {
        if (tables.items[i]->kind == DDL_TABLE && !tables.items[i]->is_materialized_view) {
            hold(change, tables.items[i], LOCK_ACCESS_SHARE);
        }
    }
    for (int32_t i = 0; names.count == 0 && i < change->reader->relation_count; i++) {
        const DdlRelation *relation = change->reader->relations[i];
        if (!relation->is_dropped && is_kept_by_dump(change, relation, with_data)) {
            hold(change, relation, LOCK_ACCESS_SHARE);
        }
    }
    for (int32_t i = 0; with_data && i < tables.count; i++) {
        if (has_storage(tables.items[i]) && !tables.items[i]->is_materialized_view) {
            act_on(change, ACT_COPY_OUT, tables.items[i]);
        }
    }
    return true;
}
