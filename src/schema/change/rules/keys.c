#include "schema/change/rules/keys.h"

#include "schema/change/rules/storage.h"
#include "schema/ddl/constraints.h"
#include "schema/ddl/indexes.h"

#include <assert.h>

enum { TRIGGERS_OF_A_SIDE = 2 };

/* The table's own key that can stand for that one, or NULL. */
static DdlForeignKey *keys_own_match(const DdlRelation *table, const DdlForeignKey *key)
{
    for (int32_t i = 0; i < table->foreign_key_count; i++) {
        if (constraints_keys_match(&table->foreign_keys[i], key)) {
            return &table->foreign_keys[i];
        }
    }
    return NULL;
}

bool keys_is_attached(const DdlRelation *table, const DdlForeignKey *key)
{
    const DdlRelation *above = keys_own_match(table, key) == key ? partition_parent(table) : NULL;
    while (above != NULL && keys_own_match(above, key) == NULL) {
        above = partition_parent(above);
    }
    return above != NULL;
}

const DdlRelation *keys_owner(const DdlRelation *table, const char *name)
{
    while (table != NULL && constraints_find_key(table, name) < 0) {
        table = partition_parent(table);
    }
    return table;
}

DdlForeignKey *keys_make_own(Change *change, DdlRelation *table, const char *name)
{
    const DdlRelation *owner = keys_owner(table, name);
    if (owner != NULL && owner != table) {
        *ARENA_PUSH(&change->reader->scratch, table->foreign_keys, table->foreign_key_count) =
            owner->foreign_keys[constraints_find_key(owner, name)];
    }
    return owner != NULL ? &table->foreign_keys[constraints_find_key(table, name)] : NULL;
}

static void add_use(Change *change, KeyUses *uses, const DdlRelation *table, DdlForeignKey *key)
{
    if (!keys_is_attached(table, key)) {
        *ARENA_PUSH(&change->scratch, uses->items, uses->count) =
            (KeyUse){change->reader->relations[table->number], key};
    }
}

KeyUses keys_from(Change *change, const DdlRelation *table)
{
    KeyUses uses = {0};
    for (; table != NULL; table = partition_parent(table)) {
        for (int32_t i = 0; i < table->foreign_key_count; i++) {
            add_use(change, &uses, table, &table->foreign_keys[i]);
        }
    }
    return uses;
}

static bool has_table(KeyUses uses, int32_t first, const DdlRelation *table)
{
    while (first < uses.count && uses.items[first].table != table) {
        first++;
    }
    return first < uses.count;
}

KeyUses keys_to(Change *change, const DdlRelation *table)
{
    KeyUses uses = {0};
    for (; table != NULL; table = partition_parent(table)) {
        const int32_t first = uses.count;
        for (int32_t i = 0; i < table->dependent_count; i++) {
            const DdlRelation *other = table->dependents[i];
            const bool is_done = other->is_dropped || has_table(uses, first, other);
            for (int32_t j = 0; !is_done && j < other->foreign_key_count; j++) {
                if (other->foreign_keys[j].referenced == table) {
                    add_use(change, &uses, other, &other->foreign_keys[j]);
                }
            }
        }
    }
    return uses;
}

int32_t keys_objects_on(const Change *change, const DdlRelation *relation)
{
    return 1 + (!is_partitioned(relation) || change->rules->has_parent_key_triggers
                    ? TRIGGERS_OF_A_SIDE
                    : 0);
}

/* Making a trigger for a key also locks the table on the other side. */
static void make_triggers(Change *change, const DdlRelation *table, const DdlRelation *other)
{
    if (!is_partitioned(table) || change->rules->has_parent_key_triggers) {
        hold(change, table, LOCK_SHARE_ROW_EXCLUSIVE);
        hold(change, other, LOCK_ACCESS_SHARE);
    }
    act_alter(change, table);
}

const DdlIndex *keys_index(const DdlRelation *table, const DdlForeignKey *key)
{
    const int32_t found = constraints_unique_index(key->referenced, key->referenced_columns);
    if (table == key->referenced) {
        return found != NO_INDEX ? &table->indexes[found] : NULL;
    }
    const DdlIndex *parents = table->parent != NULL ? keys_index(table->parent, key) : NULL;
    return parents != NULL ? indexes_attached(table, parents) : NULL;
}

static void hold_key_index(Change *change, const DdlRelation *table, const DdlForeignKey *key)
{
    const DdlIndex *index = change->rules->locks_dependencies ? keys_index(table, key) : NULL;
    if (index != NULL) {
        hold_dependency(change, state_index_number(change->state, table, index));
    }
}

static void check_later(Change *change, const DdlRelation *leaf, const DdlForeignKey *key)
{
    if (has_storage(leaf) && !is_new_relation(change, leaf)) {
        *ARENA_PUSH(&change->scratch, change->key_checks, change->key_check_count) =
            (KeyCheck){leaf, key->referenced};
    }
}

static void act_check(Change *change, const DdlRelation *leaf, const DdlRelation *referenced)
{
    act_add(change, (CommandAction){.kind = ACT_CHECK_KEY,
                                    .relation = state_number(change->state, leaf),
                                    .other = state_number(change->state, referenced),
                                    .rows = state_rows(change->state, leaf)});
}

void keys_run_checks(Change *change)
{
    for (int32_t i = 0; i < change->key_check_count; i++) {
        const KeyCheck check = change->key_checks[i];
        hold(change, check.referenced, LOCK_ROW_SHARE);
        storage_plan_read(change, check.leaf);
        if (i == 0 || check.referenced != change->key_checks[i - 1].referenced) {
            storage_plan_read(change, check.referenced);
        }
        act_check(change, check.leaf, check.referenced);
    }
    change->key_check_count = 0;
}

/* The partition's own key gives up its triggers on the referenced side. */
static void adopt(Change *change, const DdlRelation *partition, const DdlForeignKey *key)
{
    const DdlRelation *top = key->referenced;
    assert(top != NULL);
    int32_t objects = -1;
    for (const DdlRelation *at = top; at != NULL;
         at = change->rules->has_corrections ? partition_walk(top, at) : NULL) {
        if (!is_partitioned(at) || change->rules->has_parent_key_triggers) {
            hold(change, at, LOCK_ACCESS_EXCLUSIVE);
        }
        objects += keys_objects_on(change, at);
    }
    if (top->first_child != NULL && is_partitioned(top) && change->rules->has_corrections) {
        hold(change, partition, LOCK_ACCESS_EXCLUSIVE);
    }
    hold_objects(change, objects);
    act_alter(change, partition);
}

static void give_key(Change *change, const DdlRelation *table, const DdlForeignKey *key,
                     bool may_adopt, bool checks_rows)
{
    const DdlForeignKey *own = may_adopt ? keys_own_match(table, key) : NULL;
    if (own != NULL &&
        (!own->key.is_not_valid || change->rules->partitioned_keys == KEYS_NOT_VALID)) {
        adopt(change, table, key);
        if (checks_rows && own->key.is_not_valid) {
            keys_validate(change, table, own);
        }
        return;
    }
    hold_key_index(change, key->referenced, key);
    hold_dependencies(change, 1);
    make_triggers(change, table, key->referenced);
    if (checks_rows) {
        check_later(change, table, key);
    }
    for (const DdlRelation *child = is_partitioned(table) ? table->first_child : NULL;
         child != NULL; child = child->next) {
        hold(change, child,
             change->mode == LOCK_SHARE_ROW_EXCLUSIVE ? change->mode : LOCK_ACCESS_EXCLUSIVE);
        give_key(change, child, key, true, checks_rows);
    }
}

/* Whether the referenced index's equality takes such a value as it is. */
static bool is_comparable(SqlType own, SqlType referenced)
{
    if (type_is_number(own.kind) && type_is_number(referenced.kind)) {
        return type_is_integer(own.kind) || own.kind <= referenced.kind || own.kind == TYPE_DOUBLE;
    }
    return own.kind == referenced.kind ||
           (type_is_time(own.kind) && type_is_time(referenced.kind)) || own.kind == TYPE_OTHER ||
           referenced.kind == TYPE_OTHER;
}

static bool check_is_possible(Change *change, const DdlRelation *table, const DdlForeignKey *key)
{
    const PartitionedKeys has = change->rules->partitioned_keys;
    const DdlRelation *referenced = key->referenced;
    if (is_partitioned(table) && has < KEYS_FROM) {
        return refuse_here(change, "in this version a partitioned table can have no foreign key");
    }
    if (is_partitioned(referenced) && has < KEYS_TO) {
        return refuse_here(change,
                           "in this version no foreign key can reference a partitioned table");
    }
    if (is_partitioned(table) && key->key.is_not_valid && has < KEYS_NOT_VALID) {
        return refuse_here(
            change,
            "in this version a foreign key of the partitioned table %s cannot be "
            "NOT VALID; add it so to each partition, validate those, and then add it "
            "to the parent",
            table->name.name);
    }
    if (is_partitioned(table) && referenced != table && relation_is_within(referenced, table)) {
        return refuse(change, "table %s cannot reference one of its own partitions",
                      table->name.name);
    }
    for (int32_t i = 0; i < key->columns.count; i++) {
        const char *other = key->referenced_columns.items[i];
        if (!table->has_guessed_columns && !referenced->has_guessed_columns &&
            !is_comparable(relation_column(table, key->columns.items[i])->type.type,
                           relation_column(referenced, other)->type.type)) {
            return refuse(
                change, "the foreign key %s cannot compare %s with %s of %s, as their types differ",
                key->key.name, key->columns.items[i], other, referenced->name.name);
        }
    }
    return !referenced->is_unlogged || table->is_unlogged ||
           refuse(change, "the logged table %s cannot reference the unlogged table %s",
                  table->name.name, referenced->name.name);
}

/* The triggers of the referenced side, but for those on the tree of `left_out`. */
static void guard_referenced(Change *change, const DdlRelation *top, const DdlRelation *table,
                             const DdlForeignKey *key, const DdlRelation *left_out)
{
    for (const DdlRelation *at = top; at != NULL; at = partition_walk(top, at)) {
        if (left_out == NULL || !relation_is_within(at, left_out)) {
            if (at != top) {
                hold(change, at, LOCK_SHARE_ROW_EXCLUSIVE);
            }
            make_triggers(change, at, table);
            if (at != key->referenced) {
                hold_key_index(change, at, key);
                hold_dependencies(change, 1);
            }
        }
    }
}

bool keys_add(Change *change, const DdlRelation *table, const DdlForeignKey *key, bool checks_rows)
{
    if (!check_is_possible(change, table, key)) {
        return false;
    }
    hold(change, key->referenced, LOCK_SHARE_ROW_EXCLUSIVE);
    guard_referenced(change, key->referenced, table, key, NULL);
    give_key(change, table, key, false, checks_rows && !key->key.is_not_valid);
    return true;
}

/* The server removes the newest dependents first, so it comes to a parent after its partitions. */
static int32_t remove_from_side(Change *change, const DdlRelation *table, bool is_referenced)
{
    int32_t objects = keys_objects_on(change, table);
    for (const DdlRelation *child = is_partitioned(table) ? table->last_child : NULL; child != NULL;
         child = child->previous) {
        objects += remove_from_side(change, child, is_referenced);
    }
    if (!is_referenced || !is_partitioned(table) || change->rules->has_parent_key_triggers) {
        hold(change, table, LOCK_ACCESS_EXCLUSIVE);
        act_alter(change, table);
    }
    return objects;
}

void keys_remove(Change *change, const DdlRelation *table, const DdlForeignKey *key)
{
    hold(change, table, LOCK_ACCESS_EXCLUSIVE);
    const int32_t own = remove_from_side(change, table, false);
    const int32_t referenced = remove_from_side(change, key->referenced, true);
    hold_objects(change, own + referenced - 1); /* the two tables share one constraint */
}

void keys_validate(Change *change, const DdlRelation *table, const DdlForeignKey *key)
{
    hold(change, table, LOCK_SHARE_UPDATE_EXCLUSIVE);
    check_later(change, table, key);
    for (const DdlRelation *child = is_partitioned(table) ? table->first_child : NULL;
         child != NULL; child = child->next) {
        const DdlForeignKey *own = keys_own_match(child, key);
        if (own == NULL || own->key.is_not_valid) {
            keys_validate(change, child, key);
        }
    }
}

void keys_attach(Change *change, const DdlRelation *parent, const DdlRelation *child)
{
    const KeyUses from = keys_from(change, parent);
    for (int32_t i = 0; i < from.count; i++) {
        const DdlForeignKey *key = from.items[i].key;
        if (change->rules->partitioned_keys >= KEYS_TO) {
            hold_partitions(change, key->referenced, LOCK_SHARE_ROW_EXCLUSIVE);
        }
        hold_dependencies(change, 1);
        give_key(change, child, key, !is_new_relation(change, child), !key->key.is_not_valid);
    }
    const KeyUses to = keys_to(change, parent);
    for (int32_t i = 0; i < to.count; i++) {
        hold(change, to.items[i].table,
             change->rules->has_parent_key_triggers ? LOCK_SHARE_ROW_EXCLUSIVE : LOCK_ACCESS_SHARE);
        hold_dependencies(change, 1);
        guard_referenced(change, child, to.items[i].table, to.items[i].key, NULL);
    }
}

void keys_check_unreferenced(Change *change, const DdlRelation *partition)
{
    const KeyUses to = keys_to(change, partition->parent);
    for (int32_t i = 0; i < to.count; i++) {
        const DdlRelation *table = to.items[i].table;
        hold(change, table, LOCK_SHARE);
        hold_ancestors(change, partition);
        storage_plan_read(change, table);
        storage_plan_read(change, partition);
        for (const DdlRelation *at = table; at != NULL; at = partition_walk(table, at)) {
            if (has_storage(at)) {
                act_check(change, at, partition);
            }
        }
    }
}

/* Without triggers on partitioned tables, a key to one cannot be split off, so the server drops it.
 */
static bool is_lost_by_detach(const Change *change, const DdlForeignKey *key)
{
    return change->rules->has_corrections && !change->rules->has_parent_key_triggers &&
           is_partitioned(key->referenced);
}

void keys_end_detach(Change *change, const DdlRelation *parent, DdlRelation *table)
{
    const KeyUses from = keys_from(change, parent);
    for (int32_t i = 0; i < from.count; i++) {
        const DdlForeignKey *own = keys_own_match(table, from.items[i].key);
        if (own != NULL && is_lost_by_detach(change, own)) {
            (void)constraints_drop(change->reader, table, own->key.name);
        }
    }
}

void keys_detach(Change *change, const DdlRelation *partition)
{
    const KeyUses from = keys_from(change, partition->parent);
    for (int32_t i = 0; i < from.count; i++) {
        const DdlRelation *referenced = from.items[i].key->referenced;
        if (is_lost_by_detach(change, from.items[i].key)) {
            for (const DdlRelation *at = partition; at != NULL;
                 at = partition_walk(partition, at)) {
                hold(change, at, LOCK_ACCESS_EXCLUSIVE);
                hold_objects(change, keys_objects_on(change, at));
            }
        } else if (change->rules->has_corrections) {
            hold(change, referenced, LOCK_SHARE_ROW_EXCLUSIVE);
            guard_referenced(change, referenced, partition, from.items[i].key, partition);
        } else {
            hold(change, referenced, LOCK_SHARE_ROW_EXCLUSIVE);
            hold(change, partition, LOCK_ACCESS_SHARE);
            act_alter(change, referenced);
        }
    }
    const KeyUses to = keys_to(change, partition->parent);
    for (int32_t i = 0; i < to.count; i++) {
        hold(change, to.items[i].table, LOCK_ACCESS_EXCLUSIVE);
        act_alter(change, to.items[i].table);
        for (const DdlRelation *at = partition; at != NULL; at = partition_walk(partition, at)) {
            hold(change, at, LOCK_ACCESS_EXCLUSIVE);
            hold_objects(change, keys_objects_on(change, at));
        }
    }
}
