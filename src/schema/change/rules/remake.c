#include "schema/change/rules/remake.h"

#include "schema/change/rules/constraints.h"
#include "schema/change/rules/keys.h"
#include "schema/change/rules/removal.h"
#include "schema/change/rules/undo.h"
#include "schema/ddl/checks.h"
#include "schema/ddl/expressions.h"
#include "schema/ddl/indexes.h"

static bool has_expressions(const DdlIndex *index)
{
    bool found = index->index.predicate_sql != NULL;
    for (int32_t i = 0; i < index->index.part_count; i++) {
        found = found || index->parts[i].column == NULL;
    }
    return found;
}

/* The old index's file is used again only if it is no partition's copy, and is plain. */
static void remake_index(Change *change, const DdlRelation *table, int32_t position,
                         bool keeps_order)
{
    const DdlIndex *index = &table->indexes[position];
    const RelationKind kind = is_partitioned(table) ? RELATION_PARTITIONED_INDEX : RELATION_INDEX;
    const RelationNumber old = state_new_number(change->state, kind, table);
    const int32_t parents = indexes_parent(table, position);
    const bool is_reused = keeps_order && parents == NO_INDEX && !has_expressions(index) &&
                           !undo_keep(change, table)->is_rewritten;
    if (is_reused) {
        hold_number(change, old, LOCK_ACCESS_SHARE);
    }
    hold_number(change, old, LOCK_ACCESS_EXCLUSIVE);
    hold_objects(change, index->index.constraint != BACKS_NOTHING);
    hold(change, table, LOCK_SHARE);
    hold_index(change, table, index, LOCK_ACCESS_EXCLUSIVE);
    act_on_index(change, ACT_CREATE, table, index);
    if (parents != NO_INDEX && change->rules->has_corrections) {
        hold_index(change, table->parent, &table->parent->indexes[parents],
                   LOCK_SHARE_UPDATE_EXCLUSIVE);
    }
    if (has_storage(table) && !undo_keep(change, table)->is_rewritten && !is_reused) {
        act_on_index(change, ACT_BUILD_INDEX, table, index);
    }
}

static bool remake_key(Change *change, const DdlRelation *table, const DdlForeignKey *key,
                       bool checks)
{
    keys_remove(change, table, key);
    return keys_add(change, table, key, checks);
}

static bool remake_keys(Change *change, const DdlRelation *table, const char *column, bool checks)
{
    bool ok = true;
    for (int32_t i = 0; ok && i < table->foreign_key_count; i++) {
        const DdlForeignKey *key = &table->foreign_keys[i];
        ok = name_position(key->columns, column) < 0 || keys_is_attached(table, key) ||
             remake_key(change, table, key, checks);
    }
    const KeyUses uses = table->dependent_count > 0 ? keys_to(change, table) : (KeyUses){0};
    for (int32_t i = 0; ok && i < uses.count; i++) {
        const KeyUse use = uses.items[i];
        ok = use.key->referenced != table ||
             name_position(use.key->referenced_columns, column) < 0 ||
             remake_key(change, use.table, use.key, checks);
    }
    return ok;
}

bool remake_for_column(Change *change, const DdlRelation *table, const char *column,
                       bool keeps_order)
{
    const DdlColumn *retyped = relation_column(table, column);
    for (const DdlRelation *at = table; at != NULL; at = relation_walk(table, at)) {
        hold_objects(change, removal_column_objects(change, at, retyped));
        for (int32_t i = 0; i < at->index_count; i++) {
            if (indexes_use_column(&at->indexes[i], column)) {
                if (!constraint_rule_allows_index(change, at, &at->indexes[i])) {
                    return false;
                }
                remake_index(change, at, i, keeps_order);
            }
        }
        for (const DdlRelation *above = at; above != NULL; above = above->parent) {
            for (int32_t i = 0; i < above->check_count; i++) {
                const DdlCheck *check = &above->checks[i];
                if (check == checks_nearest(at, check->check.name) &&
                    ddl_text_names_column(check->check.sql, column)) {
                    hold_objects(change, 1);
                    undo_keep(change, at)->is_verified |= check->is_valid;
                }
            }
        }
    }
    bool ok = true;
    for (const DdlRelation *at = table; ok && at != NULL; at = relation_walk(table, at)) {
        ok = remake_keys(change, at, column, !keeps_order);
    }
    return ok;
}
