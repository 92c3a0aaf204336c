#include "schema/change/rules/partitions.h"

#include "schema/change/rules/keys.h"
#include "schema/change/rules/proof.h"
#include "schema/change/rules/storage.h"
#include "schema/change/rules/undo.h"
#include "schema/ddl/bounds.h"
#include "schema/ddl/checks.h"
#include "schema/ddl/read.h"
#include "schema/type_reader.h"

#include <assert.h>
#include <string.h>

static bool check_bound(Change *change, const DdlRelation *partition)
{
    if (partition->bound.kind == BOUND_DEFAULT && !change->rules->has_partitioned_indexes) {
        return refuse_here(change, "this version has no default partitions");
    }
    return bounds_check(change->reader, partition->parent);
}

typedef bool Proof(Change *change, const DdlRelation *table, const DdlRelation *partition);

/* Reads each leaf for which the checks at or above it are not enough. */
static void verify(Change *change, const DdlRelation *table, Proof *proves,
                   const DdlRelation *partition)
{
    hold(change, table, LOCK_ACCESS_EXCLUSIVE);
    if (proves(change, table, partition)) {
        return;
    }
    if (has_storage(table)) {
        act_on(change, ACT_SCAN, table);
    }
    for (const DdlRelation *child = table->first_child; child != NULL; child = child->next) {
        verify(change, child, proves, partition);
    }
}

static bool has_row_triggers(const DdlRelation *parent)
{
    for (; parent != NULL; parent = partition_parent(parent)) {
        for (int32_t i = 0; i < parent->trigger_count; i++) {
            if (parent->triggers[i].trigger.for_each_row) {
                return true;
            }
        }
    }
    return false;
}

static void copy_from_parent(Change *change, const DdlRelation *partition)
{
    for (const DdlRelation *at = partition; at != NULL; at = relation_walk(partition, at)) {
        storage_make_indexes(change, at, true);
    }
    if (has_row_triggers(partition->parent)) {
        hold_tree(change, partition, LOCK_SHARE_ROW_EXCLUSIVE);
    }
    keys_attach(change, partition->parent, partition);
    act_alter(change, partition->parent);
}

bool partition_rule_create(Change *change, const DdlRelation *partition)
{
    if (!check_bound(change, partition)) {
        return false;
    }
    const DdlRelation *fallback = default_partition(partition->parent);
    if (fallback != NULL && fallback != partition) {
        hold(change, fallback, LOCK_ACCESS_EXCLUSIVE);
        if (!proves_outside(change, fallback, partition)) {
            hold_tree(change, fallback, LOCK_ACCESS_EXCLUSIVE);
        }
        verify(change, fallback, proves_outside, partition);
        act_invalidate(change, fallback);
    }
    copy_from_parent(change, partition);
    return true;
}

static bool check_columns(Change *change, const DdlRelation *parent, const DdlRelation *child)
{
    const Words names = relation_column_names(&change->scratch, parent);
    for (int32_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const DdlColumn *own = relation_column(child, name);
        if (own == NULL) {
            return refuse(change, "table %s lacks the column %s of %s", child->name.name, name,
                          parent->name.name);
        }
        const SqlType type = own->type.type;
        const SqlType wanted = relation_column(parent, name)->type.type;
        if (type.kind != wanted.kind || type.is_array != wanted.is_array ||
            type.length != wanted.length || type.scale != wanted.scale ||
            (type.kind == TYPE_TEXT && strcmp(type_name(type), type_name(wanted)) != 0 &&
             own->type.named == NULL)) {
            return refuse(change, "column %s has another type in %s than in %s", name,
                          child->name.name, parent->name.name);
        }
        if (relation_column(parent, name)->column.generated_sql != NULL &&
            own->column.generated_sql == NULL && change->rules->has_corrections) {
            return refuse(change, "column %s of %s must be generated, as it is in %s", name,
                          child->name.name, parent->name.name);
        }
        if (relation_is_not_null(parent, name) && !relation_is_not_null(child, name)) {
            return refuse(change, "column %s of %s must be NOT NULL, as it is in %s", name,
                          child->name.name, parent->name.name);
        }
    }
    return true;
}

static bool check_fits(Change *change, const DdlRelation *parent, const DdlRelation *child)
{
    if (child->parent != NULL || relation_is_within(parent, child)) {
        return true; /* The reader has more to say of these. */
    }
    for (const DdlRelation *at = parent; at != NULL; at = at->parent) {
        for (int32_t i = 0; i < at->check_count; i++) {
            const DdlCheck *check = &at->checks[i];
            const int32_t own = checks_find(child, check->check.name);
            if (check->is_inheritable &&
                (own < 0 || (check->is_valid && !child->checks[own].is_valid))) {
                return refuse(
                    change, "table %s needs the constraint %s of %s, under that name and as valid",
                    child->name.name, check->check.name, at->name.name);
            }
        }
    }
    return check_columns(change, parent, child);
}

static DdlRelation *partition_named(const Alteration *command)
{
    return relation_require_table(
        command->reader, node_field(node_get(command->body, "def"), "PartitionCmd", "name"));
}

bool partition_rule_attach(Change *change, const Alteration *command)
{
    const DdlRelation *parent = command->table;
    const DdlRelation *child = partition_named(command);
    if (child == NULL || !check_fits(change, parent, child)) {
        return false;
    }
    const DdlRelation *fallback = default_partition(parent);
    undo_keep_family(change, child);
    (void)undo_keep(change, parent->last_child);
    hold(change, fallback, LOCK_ACCESS_EXCLUSIVE);
    hold_tree(change, child, LOCK_ACCESS_EXCLUSIVE);
    if (!alteration_apply(command) || !check_bound(change, child)) {
        return false;
    }
    copy_from_parent(change, child);
    hold_ancestors(change, parent);
    verify(change, child, proves_within, child);
    /* A leaf that has only its keys checked is opened once more, in the statement's own mode. */
    for (int32_t i = 0; i < change->key_check_count; i++) {
        if (proves_within(change, change->key_checks[i].leaf, child)) {
            hold(change, change->key_checks[i].leaf, change->mode);
        }
    }
    if (fallback != NULL) {
        verify(change, fallback, proves_outside, child);
        act_invalidate(change, fallback);
    }
    act_alter(change, child);
    return true;
}

/* The first transaction hides the partition from new queries, and then waits for the older. */
static bool begin_concurrent_detach(Change *change, const DdlRelation *parent,
                                    const DdlRelation *child)
{
    if (default_partition(parent) != NULL) {
        return refuse(change,
                      "table %s has a default partition, so none can be detached CONCURRENTLY",
                      parent->name.name);
    }
    hold(change, child, LOCK_SHARE_UPDATE_EXCLUSIVE);
    keys_check_unreferenced(change, child);
    act_alter(change, parent);
    act_commit(change);
    act_with_mode(change, ACT_WAIT_FOR_LOCKERS, parent, LOCK_ACCESS_EXCLUSIVE);
    hold(change, parent, LOCK_SHARE_UPDATE_EXCLUSIVE);
    return true;
}

/* A table that was detached concurrently keeps its bounds, as a CHECK constraint. */
static bool add_bounds_check(Change *change, const DdlRelation *table, const char *bounds)
{
    DdlReader *reader = change->reader;
    const char *own_sql = reader->sql;
    hold_tree(change, table, LOCK_SHARE_UPDATE_EXCLUSIVE);
    const bool ok =
        reader_apply(reader,
                     arena_printf(&change->scratch, "alter table %s add check (%s)",
                                  qualified_name_sql(&change->scratch, table->name), bounds),
                     reader->origin);
    reader->sql = own_sql;
    reader->location = 0;
    return ok;
}

bool partition_rule_detach(Change *change, const Alteration *command)
{
    const DdlRelation *parent = command->table;
    DdlRelation *child = partition_named(command);
    assert(parent != NULL);
    const bool finalizes = ends_with(command->kind, "Finalize");
    const bool is_concurrent =
        node_flag(node_get(node_get(command->body, "def"), "PartitionCmd"), "concurrent");
    if ((finalizes || is_concurrent) && !change->rules->has_concurrent_detach) {
        return refuse_here(change, "this version has no DETACH PARTITION CONCURRENTLY");
    }
    if (child == NULL ||
        (is_concurrent && !change_needs_own_transaction(change, "DETACH PARTITION CONCURRENTLY"))) {
        return false;
    }
    if (partition_parent(child) != parent) {
        return refuse(change, "table %s is not a partition of %s", child->name.name,
                      parent->name.name);
    }
    undo_keep_family(change, child);
    if (is_concurrent && !begin_concurrent_detach(change, parent, child)) {
        return false;
    }
    const DdlRelation *fallback = default_partition(parent);
    const LockMode mode = change->rules->detach_partition_mode;
    hold(change, fallback, LOCK_ACCESS_EXCLUSIVE);
    hold(change, child, mode);
    const bool gets_check =
        is_concurrent && parent->strategy != PARTITION_HASH && !proves_within(change, child, child);
    const char *bounds = gets_check ? proof_bounds_sql(change, child) : NULL;
    if (finalizes) {
        act_add(change, (CommandAction){.kind = ACT_WAIT_FOR_SNAPSHOTS,
                                        .relation = NO_RELATION_NUMBER,
                                        .other = NO_RELATION_NUMBER});
    } else if (!is_concurrent) {
        keys_check_unreferenced(change, child);
    }
    if (has_row_triggers(parent) && change->rules->partitioned_keys < KEYS_TO) {
        change_unmodelled(change, "In this version the detached table keeps its parent's triggers, "
                                  "which is not modelled.");
    } else if (has_row_triggers(parent)) {
        hold_tree(change, child, LOCK_ACCESS_EXCLUSIVE);
    }
    keys_detach(change, child);
    for (int32_t i = 0; i < child->index_count; i++) {
        if (child->indexes[i].parent_serial != 0) {
            hold_index(change, child, &child->indexes[i], LOCK_ACCESS_EXCLUSIVE);
        }
    }
    if (is_partitioned(child) && change->rules->has_corrections) {
        hold_tree(change, child, LOCK_ACCESS_EXCLUSIVE);
    }
    act_alter(change, child);
    act_alter(change, parent);
    act_invalidate(change, fallback);
    if (!alteration_apply(command)) {
        return false;
    }
    keys_end_detach(change, parent, child);
    return !gets_check || add_bounds_check(change, child, bounds);
}

bool partition_rule_inherit(Change *change, const Alteration *command)
{
    const DdlRelation *child = command->table;
    const DdlRelation *parent = relation_require_table(
        change->reader, node_get(node_get(command->body, "def"), "RangeVar"));
    if (parent == NULL) {
        return false;
    }
    const bool joins = starts_with(command->kind, "Add");
    if (relation_is_partition(child)) {
        return refuse(change, "%s is a partition, so its inheritance cannot be changed",
                      child->name.name);
    }
    if (joins == (child->parent == parent)) {
        return refuse(change, "table %s %s from %s", child->name.name,
                      joins ? "already inherits" : "does not inherit", parent->name.name);
    }
    (void)undo_keep(change, parent);
    (void)undo_keep(change, parent->last_child);
    hold(change, parent, joins ? LOCK_SHARE_UPDATE_EXCLUSIVE : LOCK_ACCESS_SHARE);
    for (const DdlRelation *at = child->first_child; joins && at != NULL; at = at->next) {
        hold_tree(change, at, LOCK_ACCESS_SHARE);
    }
    act_alter(change, child);
    act_invalidate(change, parent);
    return (!joins || check_fits(change, parent, child)) && alteration_apply(command);
}
