/* CREATE, ALTER and DROP INDEX, and REINDEX. */
#include "schema/ddl/indexes.h"

#include "schema/change/rules/constraints.h"
#include "schema/change/rules/removal.h"
#include "schema/change/rules/statements.h"
#include "schema/change/rules/storage.h"
#include "schema/change/rules/undo.h"
#include "schema/ddl/alter.h"

#include <assert.h>
#include <string.h>

NamedIndex index_named(const Change *change, QualifiedName name)
{
    const DdlReader *reader = change->reader;
    const int32_t owner =
        relation_find(reader, name) == NULL ? name_find_anywhere(reader, NAME_OF_INDEX, name) : -1;
    DdlRelation *table = owner >= 0 ? reader->relations[owner] : NULL;
    return (NamedIndex){table,
                        table != NULL ? &table->indexes[indexes_find(table, name.name)] : NULL};
}

/* A concurrent command holds this across its transactions, which keeps other DDL and VACUUM out. */
static void begin_concurrently(Change *change, const DdlRelation *table)
{
    hold(change, table, LOCK_SHARE_UPDATE_EXCLUSIVE);
    act_with_mode(change, ACT_LOCK_FOR_SESSION, table, LOCK_SHARE_UPDATE_EXCLUSIVE);
}

static void end_concurrently(Change *change, const DdlRelation *table)
{
    act_invalidate(change, table);
    act_commit(change);
    act_with_mode(change, ACT_UNLOCK, table, LOCK_SHARE_UPDATE_EXCLUSIVE);
}

/* Lets the others see the index's new state, and waits for those who began before. */
static void outlast(Change *change, const DdlRelation *table, LockMode mode)
{
    act_invalidate(change, table);
    act_commit(change);
    act_with_mode(change, ACT_WAIT_FOR_LOCKERS, table, mode);
}

static void build_concurrently(Change *change, const DdlRelation *table, const DdlIndex *indexes,
                               int32_t count)
{
    static const ActionKind PASSES[] = {ACT_BUILD_INDEX, ACT_VALIDATE_INDEX};
    for (int32_t pass = 0; pass < LENGTH_OF(PASSES); pass++) {
        outlast(change, table, LOCK_SHARE);
        for (int32_t i = 0; i < count; i++) {
            act_on_index(change, PASSES[pass], table, &indexes[i]);
        }
    }
    act_commit(change);
    act_add(change, (CommandAction){.kind = ACT_WAIT_FOR_SNAPSHOTS,
                                    .relation = NO_RELATION_NUMBER,
                                    .other = NO_RELATION_NUMBER});
}

static void drop_concurrently(Change *change, const DdlRelation *table)
{
    outlast(change, table, LOCK_ACCESS_EXCLUSIVE);
    outlast(change, table, LOCK_ACCESS_EXCLUSIVE);
    hold(change, table, LOCK_SHARE_UPDATE_EXCLUSIVE);
}

bool rule_create_index(Change *change)
{
    const json_t *range = node_get(change->body, "relation");
    const bool is_concurrent = node_flag(change->body, "concurrent");
    if (is_concurrent && !change_needs_own_transaction(change, "CREATE INDEX CONCURRENTLY")) {
        return false;
    }
    const DdlRelation *table = relation_require_table(change->reader, range);
    if (table == NULL) {
        return false;
    }
    if (is_concurrent && is_partitioned(table)) {
        return refuse(change,
                      "an index on the partitioned table %s cannot be built CONCURRENTLY; "
                      "create it ON ONLY the table, build one on each partition, and attach those",
                      table->name.name);
    }
    const bool recurses = node_flag(range, "inh");
    for (const DdlRelation *at = table; at != NULL;
         at = recurses ? partition_walk(table, at) : NULL) {
        (void)undo_keep(change, at);
        hold(change, at, is_concurrent ? LOCK_SHARE_UPDATE_EXCLUSIVE : LOCK_SHARE);
    }
    const int32_t had = table->index_count;
    if (!change_apply(change)) {
        return false;
    }
    if (table->index_count == had) {
        return true;
    }
    const DdlIndex *index = &table->indexes[had];
    if (is_concurrent) {
        hold_index(change, table, index, LOCK_ACCESS_EXCLUSIVE);
        act_on_index(change, ACT_CREATE, table, index);
        begin_concurrently(change, table);
        build_concurrently(change, table, index, 1);
        end_concurrently(change, table);
    }
    for (const DdlRelation *at = table; !is_concurrent && at != NULL;
         at = recurses ? partition_walk(table, at) : NULL) {
        storage_make_indexes(change, at, true);
    }
    return constraint_rule_allows_index(change, table, index);
}

/* A partitioned index is valid once every partition has a valid one attached. */
static bool is_complete(const DdlRelation *table, const DdlIndex *index)
{
    for (const DdlRelation *child = is_partitioned(table) ? table->first_child : NULL;
         child != NULL; child = child->next) {
        const DdlIndex *copy = indexes_attached(child, index);
        if (copy == NULL || !is_complete(child, copy)) {
            return false;
        }
    }
    return true;
}

/* The last partition's index makes the parent's valid, and the server then looks one level up. */
static void validate_upwards(Change *change, const DdlRelation *table, const DdlIndex *index)
{
    assert(table != NULL);
    const int32_t parents = indexes_parent(table, (int32_t)(index - table->indexes));
    if (parents != NO_INDEX && is_complete(table, index)) {
        hold_index(change, table->parent, &table->parent->indexes[parents], LOCK_ACCESS_EXCLUSIVE);
        hold(change, table->parent, LOCK_ACCESS_EXCLUSIVE);
        validate_upwards(change, table->parent, &table->parent->indexes[parents]);
    }
}

static bool attach_index(Change *change, NamedIndex parent, const json_t *range)
{
    const NamedIndex child = index_named(change, name_of_range(range));
    const char *name = node_text(range, "relname");
    const char *parents = parent.index->index.name;
    if (child.table == NULL) {
        return refuse(change, "there is no index %s", name);
    }
    if (partition_parent(child.table) != parent.table) {
        return refuse(change, "index %s is not on a partition of %s", name,
                      parent.table->name.name);
    }
    hold_index(change, parent.table, parent.index, change->rules->attach_parent_mode);
    hold(change, parent.table, LOCK_ACCESS_SHARE);
    hold(change, child.table, LOCK_ACCESS_SHARE);
    hold_index(change, child.table, child.index, LOCK_ACCESS_EXCLUSIVE);
    if (child.index->parent_serial == parent.index->serial) {
        return true;
    }
    if (child.index->parent_serial != 0 || indexes_attached(child.table, parent.index) != NULL) {
        return refuse(change, "index %s is attached elsewhere, or %s already has one for %s", name,
                      parents, child.table->name.name);
    }
    if (!indexes_match(child.index, parent.index)) {
        return refuse(change,
                      "index %s cannot be attached, as its definition or its constraint "
                      "differs from that of %s",
                      name, parents);
    }
    (void)undo_keep(change, child.table);
    child.index->parent_serial = parent.index->serial;
    change->effect->changes_schema = true;
    act_on_index(change, ACT_ALTER, child.table, child.index);
    validate_upwards(change, parent.table, parent.index);
    return true;
}

static LockMode mode_for_index(const Change *change, const Alteration *command)
{
    const json_t *options = node_items(node_get(command->body, "def"));
    bool is_mild = change->rules->mild_locks >= MILD_OPTIONS &&
                   name_is_among(command->kind, "SetRelOptions ResetRelOptions SetStatistics");
    for (int32_t i = 0; i < list_length(options); i++) {
        is_mild = is_mild &&
                  name_is_among(node_text(node_get(list_item(options, i), "DefElem"), "defname"),
                                "fillfactor deduplicate_items");
    }
    return is_mild ? LOCK_SHARE_UPDATE_EXCLUSIVE : LOCK_ACCESS_EXCLUSIVE;
}

bool rule_alter_index(Change *change, NamedIndex named)
{
    Alteration command = alteration_begin(change->reader, named.table, change->body);
    while (alteration_next(&command)) {
        if (strcmp(command.kind, "AttachPartition") == 0) {
            return attach_index(change, named,
                                node_field(node_get(command.body, "def"), "PartitionCmd", "name"));
        }
        if (ends_with(command.kind, "RelOptions") && is_partitioned(named.table)) {
            return refuse(change, "the partitioned index %s has no storage parameters to change",
                          named.index->index.name);
        }
        hold_index(change, named.table, named.index, mode_for_index(change, &command));
        act_on_index(change, ACT_ALTER, named.table, named.index);
        if (strcmp(command.kind, "SetTableSpace") == 0 && has_storage(named.table)) {
            change_unmodelled(change, "The time to copy the index is left out.");
        }
    }
    return true;
}

bool rule_drop_index(Change *change, QualifiedName name)
{
    const bool is_concurrent = node_flag(change->body, "concurrent");
    const bool cascades = node_says(change->body, "behavior", "DROP_CASCADE");
    if (is_concurrent && !change_needs_own_transaction(change, "DROP INDEX CONCURRENTLY")) {
        return false;
    }
    if (is_concurrent && (cascades || list_length(node_get(change->body, "objects")) > 1)) {
        return refuse(change, "DROP INDEX CONCURRENTLY takes one index, and no CASCADE");
    }
    const NamedIndex named = index_named(change, name);
    const DdlRelation *table = named.table;
    if (table == NULL) {
        return node_flag(change->body, "missing_ok") ||
               refuse(change, "there is no index %s", name.name);
    }
    if (named.index->parent_serial != 0) {
        return refuse(change, "index %s is attached to one of %s; drop that instead", name.name,
                      table->parent->name.name);
    }
    if (named.index->index.constraint != BACKS_NOTHING) {
        return refuse(change, "index %s backs a constraint; drop that with ALTER TABLE", name.name);
    }
    if (is_concurrent && is_partitioned(table)) {
        return refuse(change, "the partitioned index %s cannot be dropped CONCURRENTLY", name.name);
    }
    undo_keep_family(change, table);
    if (is_concurrent) {
        begin_concurrently(change, table);
        drop_concurrently(change, table);
        hold_index(change, table, named.index, LOCK_ACCESS_EXCLUSIVE);
        act_on_index(change, ACT_REMOVE, table, named.index);
        end_concurrently(change, table);
    } else if (change->rules->has_corrections) {
        hold_partitions(change, table, LOCK_ACCESS_EXCLUSIVE);
    }
    return removal_drop_keys_on(change, table, named.index, cascades);
}

/* `index` is NULL for all of the leaf's. */
static void reindex_leaf(Change *change, const DdlRelation *leaf, const DdlIndex *index,
                         bool is_concurrent)
{
    if (is_concurrent) {
        begin_concurrently(change, leaf);
        build_concurrently(change, leaf, index != NULL ? index : leaf->indexes,
                           index != NULL ? 1 : leaf->index_count);
        drop_concurrently(change, leaf);
        act_on(change, ACT_ALTER, leaf);
        end_concurrently(change, leaf);
    } else if (index != NULL) {
        hold(change, leaf, LOCK_SHARE);
        hold_index(change, leaf, index, LOCK_ACCESS_EXCLUSIVE);
        act_on_index(change, ACT_BUILD_INDEX, leaf, index);
        act_invalidate(change, leaf);
    } else {
        storage_reindex(change, leaf, true);
    }
}

/* Each leaf has a transaction of its own. */
static void reindex_below(Change *change, const DdlRelation *table, const DdlIndex *index,
                          bool is_concurrent)
{
    if (has_storage(table)) {
        act_commit(change);
        reindex_leaf(change, table, index, is_concurrent);
        return;
    }
    for (const DdlRelation *child = table->first_child; child != NULL; child = child->next) {
        const DdlIndex *copy = index != NULL ? indexes_attached(child, index) : NULL;
        if (index == NULL || copy != NULL) {
            reindex_below(change, child, copy, is_concurrent);
        }
    }
}

static bool reindex_all(Change *change, bool is_concurrent)
{
    const DdlReader *reader = change->reader;
    const bool is_schema = node_says(change->body, "kind", "REINDEX_OBJECT_SCHEMA");
    if (node_says(change->body, "kind", "REINDEX_OBJECT_SYSTEM")) {
        return change_unmodelled(change, "The system catalogs are not modelled.");
    }
    for (int32_t i = 0; i < reader->relation_count; i++) {
        const DdlRelation *table = reader->relations[i];
        if (!table->is_dropped && has_storage(table) &&
            (!is_schema || node_says(change->body, "name", table->name.schema))) {
            reindex_below(change, table, NULL, is_concurrent);
        }
    }
    return change_needs_own_transaction(change, "REINDEX of a schema or a database");
}

bool rule_reindex(Change *change)
{
    const json_t *range = node_get(change->body, "relation");
    const bool is_concurrent = option_is_on(node_get(change->body, "params"), "concurrently");
    const ReindexForms forms = change->rules->reindex_forms;
    if (is_concurrent && forms < REINDEX_CONCURRENT) {
        return refuse_here(change, "this version has no REINDEX CONCURRENTLY");
    }
    if (is_concurrent && !change_needs_own_transaction(change, "REINDEX CONCURRENTLY")) {
        return false;
    }
    if (range == NULL) {
        return reindex_all(change, is_concurrent);
    }
    const bool is_index = node_says(change->body, "kind", "REINDEX_OBJECT_INDEX");
    const NamedIndex named =
        is_index ? index_named(change, name_of_range(range))
                 : (NamedIndex){relation_require_table(change->reader, range), NULL};
    const DdlRelation *table = named.table;
    if (table == NULL) {
        return is_index && refuse(change, "there is no index %s", node_text(range, "relname"));
    }
    if (!is_partitioned(table)) {
        reindex_leaf(change, table, named.index, is_concurrent);
        return true;
    }
    hold(change, table, is_concurrent ? LOCK_SHARE_UPDATE_EXCLUSIVE : LOCK_SHARE);
    if (forms < REINDEX_PARTITIONED) {
        /* It skips a partitioned table, with a warning. */
        return !is_index || is_concurrent ||
               refuse_here(change, "this version cannot rebuild a partitioned index");
    }
    if (!is_index) {
        hold_tree(change, table, LOCK_SHARE);
    }
    reindex_below(change, table, named.index, is_concurrent);
    return change_needs_own_transaction(change, "REINDEX of a partitioned table or index");
}
