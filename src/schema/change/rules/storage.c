#include "schema/change/rules/storage.h"

#include "schema/change/rules/undo.h"
#include "schema/ddl/indexes.h"

enum { ROW_TYPES = 2 }; /* a table's own, and the array of that */

/* Building its index takes a ShareLock. */
static void hold_new_toast(Change *change, RelationNumber toast)
{
    if (toast != NO_RELATION_NUMBER) {
        if (change->rules->has_corrections) {
            hold_number(change, toast, LOCK_ACCESS_EXCLUSIVE);
        }
        hold_number(change, toast, LOCK_SHARE);
        hold_number(change, toast + 1, LOCK_ACCESS_EXCLUSIVE);
    }
}

void storage_make_toast(Change *change, const DdlRelation *table)
{
    const Kept *kept = undo_keep(change, table);
    if (kept == NULL || kept->facts.toast == NO_RELATION_NUMBER) {
        hold_new_toast(change, state_toast_number(change->state, table));
    }
}

static bool was_attached(Change *change, const DdlRelation *table, const DdlIndex *index)
{
    const Kept *kept = undo_keep(change, table);
    for (int32_t i = 0; kept != NULL && i < kept->before.index_count; i++) {
        if (kept->before.indexes[i].serial == index->serial) {
            return kept->before.indexes[i].parent_serial == index->parent_serial;
        }
    }
    return false;
}

void storage_make_indexes(Change *change, const DdlRelation *table, bool builds)
{
    for (int32_t i = 0; i < table->index_count; i++) {
        const DdlIndex *index = &table->indexes[i];
        const int32_t parents = indexes_parent(table, i);
        if (is_new_index(change, index)) {
            hold(change, table, LOCK_SHARE);
            hold_index(change, table, index, LOCK_ACCESS_EXCLUSIVE);
            act_on_index(change, ACT_CREATE, table, index);
            if (builds && has_storage(table)) {
                act_on_index(change, ACT_BUILD_INDEX, table, index);
            }
            act_invalidate(change, table);
        } else if (parents == NO_INDEX || was_attached(change, table, index)) {
            continue;
        } else {
            if (is_new_index(change, &table->parent->indexes[parents])) {
                hold(change, table, LOCK_SHARE);
                hold_index(change, table, index, LOCK_SHARE);
            }
            act_on_index(change, ACT_ALTER, table, index);
        }
        if (index->index.constraint != BACKS_NOTHING) {
            hold_dependencies(change,
                              is_new_index(change, index) +
                                  (parents != NO_INDEX &&
                                   !is_new_index(change, &table->parent->indexes[parents])));
        }
        if (parents != NO_INDEX && change->rules->has_corrections) {
            hold_index(change, table->parent, &table->parent->indexes[parents],
                       LOCK_SHARE_UPDATE_EXCLUSIVE);
        }
    }
}

/* The schema, the new row type, and the types of the columns. */
static void hold_types(Change *change, const DdlRelation *relation)
{
    hold_shared_dependency(change, NULL);
    hold_dependencies(change, relation->kind != DDL_SEQUENCE);
    for (const DdlRelation *at = relation; at != NULL; at = at->parent) {
        for (int32_t i = 0; i < at->column_count; i++) {
            hold_shared_dependency(change, at->columns[i].type.named);
        }
    }
}

void storage_make_relation(Change *change, const DdlRelation *relation)
{
    hold(change, relation, LOCK_ACCESS_EXCLUSIVE);
    act_on(change, ACT_CREATE, relation);
    hold_types(change, relation);
    for (const DdlRelation *at = relation; at != NULL; at = at->parent) {
        for (int32_t i = 0; i < at->column_count; i++) {
            const DdlColumn *column = &at->columns[i];
            if (column->sequence != NULL && column->column.identity == IDENTITY_NONE) {
                hold_dependency(change, state_number(change->state, column->sequence));
            }
        }
    }
    storage_make_toast(change, relation);
}

void storage_make_sequences(Change *change)
{
    for (int32_t i = change->old_relation_count; i < change->reader->relation_count; i++) {
        const DdlRelation *sequence = change->reader->relations[i];
        if (sequence->kind != DDL_SEQUENCE) {
            continue;
        }
        storage_make_relation(change, sequence);
        if (sequence->owner != NULL) {
            hold(change, sequence, LOCK_SHARE_ROW_EXCLUSIVE);
            hold(change, sequence, LOCK_ROW_EXCLUSIVE);
            hold(change, sequence->owner, LOCK_ACCESS_SHARE);
        }
    }
}

void storage_reindex(Change *change, const DdlRelation *leaf, bool with_toast)
{
    hold(change, leaf, LOCK_SHARE);
    for (int32_t i = 0; i < leaf->index_count; i++) {
        hold_index(change, leaf, &leaf->indexes[i], LOCK_ACCESS_EXCLUSIVE);
        act_on_index(change, ACT_BUILD_INDEX, leaf, &leaf->indexes[i]);
    }
    if (with_toast) {
        hold_number(change, state_toast_number(change->state, leaf), LOCK_SHARE);
        hold_number(change, state_toast_index_number(change->state, leaf), LOCK_ACCESS_EXCLUSIVE);
    }
    act_invalidate(change, leaf);
}

/* The TOAST table of the new heap, which has one only if the present columns need it. The table
 * keeps its own number for whichever is left. */
static RelationNumber replace_toast(Change *change, const DdlRelation *leaf)
{
    SchemaState *state = change->state;
    const RelationNumber old = state_toast_number(state, leaf);
    (void)undo_keep(change, leaf);
    state_facts(state, leaf)->toast = NO_RELATION_NUMBER;
    const RelationNumber made = state_toast_number(state, leaf);
    state_facts(state, leaf)->toast = made != NO_RELATION_NUMBER ? old : made;
    return made;
}

void storage_rewrite(Change *change, const DdlRelation *leaf, bool keeps_toast)
{
    const RelationNumber old_toast = state_toast_number(change->state, leaf);
    hold(change, leaf, LOCK_ACCESS_EXCLUSIVE);
    const RelationNumber heap = state_new_number(change->state, RELATION_TABLE, leaf);
    hold_number(change, heap, LOCK_ACCESS_EXCLUSIVE);
    if (leaf->is_materialized_view && !keeps_toast && old_toast != NO_RELATION_NUMBER) {
        hold_number(change, heap, LOCK_EXCLUSIVE);
    }
    hold_types(change, leaf);
    const RelationNumber new_toast = replace_toast(change, leaf);
    hold_new_toast(change, new_toast);
    act_on(change, ACT_REWRITE, leaf);
    hold_number(change, new_toast, LOCK_ACCESS_EXCLUSIVE);
    if (old_toast != NO_RELATION_NUMBER) {
        hold_number(change, old_toast, LOCK_ACCESS_EXCLUSIVE);
        hold_number(change, old_toast + 1, LOCK_ACCESS_EXCLUSIVE);
    }
    if (new_toast != NO_RELATION_NUMBER && !keeps_toast &&
        change->rules->mild_locks >= MILD_INDEX_NAMES) {
        hold_number(change, new_toast + 1, LOCK_SHARE_UPDATE_EXCLUSIVE);
    }
    storage_reindex(change, leaf, false);
    /* The passing heap's row types go, of which hold_types may have locked one already. */
    hold_objects(change, ROW_TYPES - change->rules->locks_dependencies +
                             (old_toast != NO_RELATION_NUMBER && change->rules->has_all_row_types));
}

void storage_truncate(Change *change, const DdlRelation *leaf)
{
    (void)undo_keep(change, leaf);
    hold_number(change, state_toast_number(change->state, leaf), LOCK_ACCESS_EXCLUSIVE);
    act_on(change, ACT_TRUNCATE, leaf);
    state_set_rows(change->state, leaf, 0);
    storage_reindex(change, leaf, true);
}

void storage_plan_read(Change *change, const DdlRelation *table)
{
    if (is_partitioned(table)) {
        hold_ancestors(change, table);
    }
    for (const DdlRelation *at = table; at != NULL; at = partition_walk(table, at)) {
        hold(change, at, LOCK_ACCESS_SHARE);
        if (!is_partitioned(at) || at->first_child == NULL || change->rules->locks_parent_indexes) {
            hold_indexes(change, at, LOCK_ACCESS_SHARE);
        }
    }
}
