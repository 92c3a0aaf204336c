/* CREATE TABLE, VIEW, SEQUENCE, TRIGGER, FUNCTION and POLICY. */
#include "schema/change/rules/columns.h"
#include "schema/change/rules/constraints.h"
#include "schema/change/rules/keys.h"
#include "schema/change/rules/partitions.h"
#include "schema/change/rules/queries.h"
#include "schema/change/rules/statements.h"
#include "schema/change/rules/storage.h"
#include "schema/change/rules/undo.h"
#include "schema/ddl/columns.h"
#include "schema/ddl/routines.h"

#include <string.h>

/* The first relation that the statement has made; NULL if IF NOT EXISTS left nothing to do. */
static DdlRelation *made_relation(const Change *change)
{
    return change->reader->relation_count > change->old_relation_count
               ? change->reader->relations[change->old_relation_count]
               : NULL;
}

static bool hold_sources(Change *change, const json_t *body)
{
    const json_t *elements = node_get(body, "tableElts");
    for (int32_t i = 0; i < list_length(elements); i++) {
        const json_t *like = node_field(list_item(elements, i), "TableLikeClause", "relation");
        if (like != NULL) {
            hold(change, relation_require(change->reader, name_of_range(like)), LOCK_ACCESS_SHARE);
        }
        if (!column_rule_allows(change, node_get(list_item(elements, i), "ColumnDef"))) {
            return false;
        }
    }
    const json_t *parents = node_get(body, "inhRelations");
    for (int32_t i = 0; i < list_length(parents); i++) {
        const DdlRelation *parent =
            relation_require_table(change->reader, node_get(list_item(parents, i), "RangeVar"));
        if (parent == NULL) {
            return false;
        }
        (void)undo_keep(change, parent);
        (void)undo_keep(change, parent->last_child);
        hold(change, parent,
             node_get(body, "partbound") != NULL ? LOCK_ACCESS_EXCLUSIVE
                                                 : LOCK_SHARE_UPDATE_EXCLUSIVE);
        act_invalidate(change, parent);
    }
    return true;
}

static bool is_already_there(Change *change, const json_t *body, const json_t *range)
{
    QualifiedName name;
    return node_flag(body, "if_not_exists") &&
           name_new(change->reader, name_of_range(range), &name) &&
           name_is_taken(change->reader, name);
}

bool rule_create_table(Change *change)
{
    const json_t *body =
        node_get(change->body, "base") != NULL ? node_get(change->body, "base") : change->body;
    const CommandRules *rules = change->rules;
    if (!rules->has_partitions &&
        (node_get(body, "partspec") != NULL || node_get(body, "partbound") != NULL)) {
        return refuse_here(change, "this version has no declarative partitioning");
    }
    if (is_already_there(change, body, node_get(body, "relation"))) {
        return true;
    }
    if (!hold_sources(change, body) || !change_apply(change)) {
        return false;
    }
    const DdlRelation *table = made_relation(change);
    if (table->strategy == PARTITION_HASH && !rules->has_partitioned_indexes) {
        return refuse_here(change, "this version has no hash partitioning");
    }
    if (is_partitioned(table) && list_length(node_get(body, "options")) > 0) {
        return refuse(change,
                      "a partitioned table has no storage parameters; set them on its partitions");
    }
    storage_make_sequences(change);
    storage_make_relation(change, table);
    if (relation_is_partition(table)) {
        if (!partition_rule_create(change, table)) {
            return false;
        }
    } else {
        storage_make_indexes(change, table, true);
    }
    bool ok = true;
    for (int32_t i = 0; ok && i < table->index_count; i++) {
        ok = constraint_rule_allows_index(change, table, &table->indexes[i]);
    }
    for (int32_t i = 0; ok && i < table->foreign_key_count; i++) {
        hold(change, table, LOCK_SHARE_ROW_EXCLUSIVE);
        ok = keys_add(change, table, &table->foreign_keys[i], false);
    }
    hold_objects(change, 1); /* its schema */
    return ok;
}

bool rule_create_table_as(Change *change)
{
    const json_t *into = node_get(change->body, "into");
    hold_named_in(change, node_get(change->body, "query"));
    if (!change_apply(change)) {
        return false;
    }
    if (made_relation(change) != NULL) {
        storage_make_relation(change, made_relation(change));
        hold_objects(change, 1);
        if (!node_flag(into, "skipData")) {
            query_rule_run(change, node_get(change->body, "query"));
            if (made_relation(change)->is_materialized_view &&
                change->rules->forms >= FORMS_PARENT_IDENTITY) {
                hold(change, made_relation(change), LOCK_EXCLUSIVE);
                storage_rewrite(change, made_relation(change), false);
            }
        }
    }
    return true;
}

/* OR REPLACE may only add columns, at the end. */
static bool check_replacement(Change *change, const DdlRelation *old, const DdlRelation *view)
{
    for (int32_t i = 0;
         !old->has_guessed_columns && !view->has_guessed_columns && i < old->column_count; i++) {
        const char *name = old->columns[i].column.name;
        if (i >= view->column_count || strcmp(view->columns[i].column.name, name) != 0) {
            return refuse(change, "the new query of view %s must keep the column %s in its place",
                          view->name.name, name);
        }
    }
    return true;
}

bool rule_create_view(Change *change)
{
    QualifiedName name;
    if (!name_new(change->reader, name_of_range(node_get(change->body, "view")), &name)) {
        return false;
    }
    const Kept *old = undo_keep(change, relation_find(change->reader, name));
    hold_named_in(change, node_get(change->body, "query"));
    if (!change_apply(change)) {
        return false;
    }
    hold_objects(change, 1);
    if (old == NULL) {
        storage_make_relation(change, made_relation(change));
        return true;
    }
    hold(change, old->relation, LOCK_ACCESS_EXCLUSIVE);
    act_alter(change, old->relation);
    return check_replacement(change, &old->before, old->relation);
}

bool rule_create_sequence(Change *change)
{
    const json_t *range = node_get(change->body, "sequence");
    QualifiedName name;
    if (!name_new(change->reader, name_of_range(range), &name)) {
        return false;
    }
    if (name_is_taken(change->reader, name)) {
        return node_flag(change->body, "if_not_exists") ||
               reader_fail_repeated(change->reader, "relation %s already exists", name.name);
    }
    if (!change_apply(change)) {
        return false;
    }
    storage_make_relation(change, made_relation(change));
    hold(change, made_relation(change)->owner, LOCK_ACCESS_SHARE);
    hold_objects(change, 1);
    return true;
}

bool rule_create_trigger(Change *change)
{
    enum { TIMING_BEFORE = 2 };
    const json_t *body = change->body;
    const DdlRelation *table =
        relation_require(change->reader, name_of_range(node_get(body, "relation")));
    if (table == NULL) {
        return false;
    }
    const bool has_copies = is_partitioned(table) && node_flag(body, "row");
    const bool is_before = json_integer_value(node_get(body, "timing")) == TIMING_BEFORE;
    if (has_copies &&
        change->rules->partitioned_triggers < (is_before ? TRIGGERS_BEFORE : TRIGGERS_AFTER)) {
        return refuse_here(change,
                           "in this version the partitioned table %s can have no %s trigger "
                           "for each row; put one on each partition",
                           table->name.name, is_before ? "BEFORE" : "AFTER");
    }
    if (node_flag(body, "replace") && change->rules->forms < FORMS_REPLACE_TRIGGER) {
        return refuse_here(change, "this version has no CREATE OR REPLACE TRIGGER");
    }
    (void)undo_keep(change, table);
    for (const DdlRelation *at = table; at != NULL;
         at = has_copies ? relation_walk(table, at) : NULL) {
        hold(change, at, LOCK_SHARE_ROW_EXCLUSIVE);
        hold_dependencies(change, at == table || is_partitioned(at));
        act_alter(change, at);
    }
    return change_apply(change);
}

/* The server checks the body of an SQL function, and so locks what it names. */
bool rule_create_routine(Change *change)
{
    if (node_flag(change->body, "is_procedure") && change->rules->forms < FORMS_PROCEDURES) {
        return refuse_here(change, "this version has no procedures");
    }
    if (!rule_catalog_only(change)) {
        return false;
    }
    const DdlRoutine *made =
        routines_named(change->reader, name_of_list(node_get(change->body, "funcname")));
    if (made != NULL && made->routine.language == LANGUAGE_SQL) {
        size_t offset;
        Error ignored;
        json_t *tree = tree_parse(made->routine.body_sql, &offset, &ignored);
        hold_rewritten(change, tree);
        json_decref(tree);
    }
    return true;
}

bool rule_policy(Change *change)
{
    const DdlRelation *table =
        relation_require_table(change->reader, node_get(change->body, "table"));
    if (table == NULL) {
        return false;
    }
    (void)undo_keep(change, table);
    hold(change, table, LOCK_ACCESS_EXCLUSIVE);
    hold_named_in(change, node_get(change->body, "qual"));
    hold_named_in(change, node_get(change->body, "with_check"));
    act_alter(change, table);
    return change_apply(change);
}
