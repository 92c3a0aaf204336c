#include "schema/change/rules/removal.h"

#include "schema/change/rules/keys.h"
#include "schema/change/rules/undo.h"
#include "schema/ddl/checks.h"
#include "schema/ddl/constraints.h"
#include "schema/ddl/expressions.h"
#include "schema/ddl/indexes.h"

#include <string.h>

bool removal_allows(Change *change, bool cascades, const char *name, const char *dependent)
{
    return cascades || dependent == NULL ||
           refuse(change, "%s cannot be dropped without CASCADE, because %s depends on it", name,
                  dependent);
}

static bool has_default(const DdlColumn *column)
{
    return column->column.default_sql != NULL || column->column.generated_sql != NULL ||
           (column->sequence != NULL && column->column.identity == IDENTITY_NONE);
}

int32_t removal_column_objects(const Change *change, const DdlRelation *table,
                               const DdlColumn *column)
{
    return has_default(column) + (change->rules->has_not_null_constraints &&
                                  relation_is_not_null(table, column->column.name));
}

/* Its rows in other catalogs than pg_class, but for indexes and for its own foreign keys. */
static int32_t objects_of(Change *change, const DdlRelation *relation)
{
    const bool has_toast = state_facts(change->state, relation)->toast != NO_RELATION_NUMBER;
    if (relation->kind == DDL_SEQUENCE) {
        return change->rules->has_all_row_types;
    }
    int32_t count = 2 + (relation->view.query_sql != NULL) + relation->policy_count +
                    (has_toast && change->rules->has_all_row_types);
    for (const DdlRelation *at = relation; at != NULL; at = at->parent) {
        for (int32_t i = 0; i < at->column_count; i++) {
            count += removal_column_objects(change, relation, &at->columns[i]);
        }
        for (int32_t i = 0; i < at->check_count; i++) {
            count += (at == relation || at->checks[i].is_inheritable) &&
                     !checks_is_inherited(at, at->checks[i].check.name);
        }
        for (int32_t i = 0; i < at->trigger_count; i++) {
            count += at == relation || (is_partitioned(at) && at->triggers[i].trigger.for_each_row);
        }
    }
    return count;
}

static void remove_index(Change *change, const DdlRelation *table, const DdlIndex *index)
{
    hold(change, table, LOCK_ACCESS_EXCLUSIVE);
    hold_index(change, table, index, LOCK_ACCESS_EXCLUSIVE);
    hold_objects(change, index->index.constraint != BACKS_NOTHING);
    act_on_index(change, ACT_REMOVE, table, index);
    act_invalidate(change, table);
}

/* While the relations are swapped. */
static const DdlRelation *after(Change *change, const DdlRelation *relation)
{
    const Kept *kept = change->kept_by_number[relation->number];
    return kept != NULL ? &kept->before : relation;
}

static bool keeps_key(const DdlRelation *now, const DdlForeignKey *key)
{
    for (int32_t i = 0; !now->is_dropped && i < now->foreign_key_count; i++) {
        if (now->foreign_keys[i].key.name == key->key.name) {
            return true;
        }
    }
    return false;
}

static void remove_relation(Change *change, const DdlRelation *relation)
{
    hold(change, relation, LOCK_ACCESS_EXCLUSIVE);
    for (int32_t i = 0; i < relation->index_count; i++) {
        remove_index(change, relation, &relation->indexes[i]);
    }
    hold_toast(change, relation, LOCK_ACCESS_EXCLUSIVE);
    int32_t objects = objects_of(change, relation);
    const DdlRelation *parent = partition_parent(relation);
    const KeyUses inherited = parent != NULL ? keys_from(change, parent) : (KeyUses){0};
    for (int32_t i = 0; i < inherited.count; i++) {
        if (keeps_key(after(change, inherited.items[i].table), inherited.items[i].key)) {
            objects += keys_objects_on(change, relation);
        }
    }
    hold_objects(change, objects);
    if (parent != NULL && !after(change, parent)->is_dropped) {
        hold(change, parent, LOCK_ACCESS_EXCLUSIVE);
        /* The server has locked all that goes before it removes any of it. */
        for (const DdlRelation *at = relation_walk(relation, relation); at != NULL;
             at = relation_walk(relation, at)) {
            hold(change, at, LOCK_ACCESS_EXCLUSIVE);
            hold_indexes(change, at, LOCK_ACCESS_EXCLUSIVE);
            hold_toast(change, at, LOCK_ACCESS_EXCLUSIVE);
        }
        hold(change, default_partition(parent), LOCK_ACCESS_EXCLUSIVE);
        act_invalidate(change, default_partition(parent));
        act_invalidate(change, parent);
    }
    act_on(change, ACT_REMOVE, relation);
    act_invalidate(change, relation);
}

typedef enum { REACH_TABLE, REACH_PARTITIONS, REACH_TREE } Reach;

/* An object of the table that has a copy on each relation within reach. */
static void remove_copies(Change *change, const DdlRelation *table, Reach reach, int32_t objects)
{
    const bool descends =
        reach == REACH_TREE || (reach == REACH_PARTITIONS && is_partitioned(table));
    int32_t count = 0;
    for (const DdlRelation *at = table; at != NULL;
         at = descends ? relation_walk(table, at) : NULL) {
        hold(change, at, LOCK_ACCESS_EXCLUSIVE);
        act_alter(change, at);
        count += objects;
    }
    hold_objects(change, count);
}

/* An object that stays also keeps the very string that is its name. */
#define STAYS(found, now, items, count, field, value)                                              \
    do {                                                                                           \
        (found) = false;                                                                           \
        for (int32_t j = 0; !(found) && j < (now)->count; j++) {                                   \
            (found) = (now)->items[j].field == (value);                                            \
        }                                                                                          \
    } while (false)

static void remove_parts(Change *change, const DdlRelation *table, const DdlRelation *now)
{
    bool stays;
    for (int32_t i = 0; table->kind == DDL_TABLE && i < table->column_count; i++) {
        STAYS(stays, now, columns, column_count, column.name, table->columns[i].column.name);
        if (!stays && now->parent == table->parent) {
            remove_copies(change, table, REACH_TREE,
                          removal_column_objects(change, table, &table->columns[i]));
        }
    }
    for (int32_t i = 0; i < table->index_count; i++) {
        STAYS(stays, now, indexes, index_count, serial, table->indexes[i].serial);
        if (!stays) {
            remove_index(change, table, &table->indexes[i]);
        }
    }
    for (int32_t i = 0; i < table->check_count; i++) {
        const DdlCheck *check = &table->checks[i];
        STAYS(stays, now, checks, check_count, check.name, check->check.name);
        if (!stays && !checks_is_inherited(table, check->check.name)) {
            remove_copies(change, table, check->is_inheritable ? REACH_TREE : REACH_TABLE, 1);
        }
    }
    for (int32_t i = 0; i < table->trigger_count; i++) {
        const Trigger *trigger = &table->triggers[i].trigger;
        STAYS(stays, now, triggers, trigger_count, trigger.name, trigger->name);
        if (!stays) {
            remove_copies(change, table, trigger->for_each_row ? REACH_PARTITIONS : REACH_TABLE, 1);
        }
    }
    for (int32_t i = 0; i < table->policy_count; i++) {
        STAYS(stays, now, policies, policy_count, policy.name, table->policies[i].policy.name);
        if (!stays) {
            remove_copies(change, table, REACH_TABLE, 1);
        }
    }
}

void removal_account(Change *change)
{
    undo_swap(change);
    for (int32_t i = 0; i < change->kept_count; i++) {
        const DdlRelation *relation = change->kept[i]->relation;
        const DdlRelation *now = &change->kept[i]->before;
        if (relation->is_dropped) {
            continue;
        }
        if (now->is_dropped) {
            remove_relation(change, relation);
        } else {
            remove_parts(change, relation, now);
        }
        for (int32_t j = relation->foreign_key_count - 1; j >= 0; j--) {
            const DdlForeignKey *key = &relation->foreign_keys[j];
            if (!keeps_key(now, key) && !keys_is_attached(relation, key)) {
                keys_remove(change, relation, key);
            }
        }
    }
    undo_swap(change);
}

const char *removal_first(Change *change)
{
    for (int32_t i = 0; i < change->kept_count; i++) {
        const DdlRelation *now = change->kept[i]->relation;
        const DdlRelation *was = &change->kept[i]->before;
        if (now->is_dropped != was->is_dropped || now->column_count < was->column_count ||
            now->index_count < was->index_count || now->trigger_count < was->trigger_count ||
            now->policy_count < was->policy_count || now->check_count < was->check_count) {
            return now->name.name;
        }
    }
    return NULL;
}

static bool drop_sequence(Change *change, const DdlRelation *owned, bool cascades)
{
    DdlReader *reader = change->reader;
    for (int32_t i = 0; i < reader->relation_count; i++) {
        DdlRelation *other = reader->relations[i];
        for (int32_t j = 0; !other->is_dropped && j < other->column_count; j++) {
            if (other->columns[j].sequence != owned) {
                continue;
            }
            if (other->columns[j].column.identity != IDENTITY_NONE) {
                return refuse(
                    change,
                    "sequence %s belongs to an identity column of %s; drop the identity instead",
                    owned->name.name, other->name.name);
            }
            if (!removal_allows(change, cascades, owned->name.name, other->name.name)) {
                return false;
            }
            (void)undo_keep(change, other);
            other->columns[j].sequence = NULL;
            other->columns[j].column.default_sql = NULL;
            remove_copies(change, other, REACH_TREE, 1);
        }
    }
    if (!owned->is_dropped) {
        (void)undo_keep(change, owned);
        reader->relations[owned->number]->is_dropped = true;
        name_forget(reader, NAME_OF_RELATION, owned->name);
    }
    return true;
}

static bool has_lost(const DdlRelation *table, const DdlColumn *column)
{
    const DdlColumn *now = table->is_dropped ? NULL : relation_column(table, column->column.name);
    return now == NULL ||
           (column->column.identity != IDENTITY_NONE && now->column.identity == IDENTITY_NONE);
}

bool removal_drop_sequences(Change *change, bool cascades)
{
    const int32_t count = change->kept_count;
    for (int32_t i = 0; i < count; i++) {
        const Kept *kept = change->kept[i];
        const DdlRelation *now = kept->relation;
        if (now->kind == DDL_SEQUENCE && now->is_dropped && !kept->before.is_dropped &&
            !drop_sequence(change, now, cascades)) {
            return false;
        }
        for (int32_t j = 0; j < kept->before.column_count; j++) {
            const DdlColumn *column = &kept->before.columns[j];
            const DdlRelation *sequence = column->sequence;
            if (sequence != NULL && !sequence->is_dropped && sequence->owner == now &&
                has_lost(now, column) && !drop_sequence(change, sequence, cascades)) {
                return false;
            }
        }
    }
    /* A sequence may be OWNED BY a table that does not draw from it. */
    for (int32_t i = 0; i < change->reader->relation_count; i++) {
        const DdlRelation *sequence = change->reader->relations[i];
        if (!sequence->is_dropped && sequence->owner != NULL && sequence->owner->is_dropped &&
            !drop_sequence(change, sequence, cascades)) {
            return false;
        }
    }
    return true;
}

bool removal_drop_key(Change *change, DdlRelation *table, const DdlForeignKey *key)
{
    undo_keep_family(change, table);
    return constraints_drop(change->reader, table, key->key.name);
}

bool removal_drop_keys_on(Change *change, const DdlRelation *table, const DdlIndex *index,
                          bool cascades)
{
    for (const DdlRelation *child = table->first_child; child != NULL; child = child->next) {
        const DdlIndex *copy = indexes_attached(child, index);
        if (copy != NULL && !removal_drop_keys_on(change, child, copy, cascades)) {
            return false;
        }
    }
    const KeyUses uses = table->dependent_count > 0 ? keys_to(change, table) : (KeyUses){0};
    for (int32_t i = uses.count - 1; i >= 0; i--) {
        const KeyUse use = uses.items[i];
        if (keys_index(table, use.key) == index &&
            !(removal_allows(change, cascades, index->index.name, use.key->key.name) &&
              removal_drop_key(change, use.table, use.key))) {
            return false;
        }
    }
    return true;
}

static bool reads(const char *sql, const DdlRelation *table, const char *column)
{
    char name[MAX_NAME_BYTES + 1];
    for (SqlPiece token = token_at(sql != NULL ? sql : ""); token.kind != PIECE_END;
         token = token_at(token.end)) {
        if (token_is(token, "from join")) {
            const SqlPiece first = token_at(sql_past(token.end, "("));
            const char *second = sql_after(first.end, ".");
            token_copy_name(second != NULL ? token_at(second) : first, name);
            if (strcmp(name, table->name.name) == 0) {
                return column == NULL || ddl_text_names_column(sql, column);
            }
        }
    }
    return false;
}

/* Returns its table, or NULL. */
static DdlRelation *find_policy_on(const DdlReader *reader, const DdlRelation *table,
                                   const char *column, int32_t *position)
{
    for (int32_t i = 0; i < reader->relation_count; i++) {
        DdlRelation *other = reader->relations[i];
        for (*position = 0; *position < other->policy_count && !other->is_dropped; ++*position) {
            const Policy *policy = &other->policies[*position].policy;
            if (reads(policy->using_sql, table, column) ||
                reads(policy->check_sql, table, column)) {
                return other;
            }
        }
    }
    return NULL;
}

const char *removal_policy_on(const Change *change, const DdlRelation *table, const char *column)
{
    int32_t position;
    const DdlRelation *other = find_policy_on(change->reader, table, column, &position);
    return other != NULL ? other->policies[position].policy.name : NULL;
}

bool removal_drop_policies_on(Change *change, const DdlRelation *table, const char *column,
                              bool cascades)
{
    int32_t position;
    for (DdlRelation *other;
         (other = find_policy_on(change->reader, table, column, &position)) != NULL;) {
        if (!removal_allows(change, cascades, column != NULL ? column : table->name.name,
                            other->policies[position].policy.name)) {
            return false;
        }
        (void)undo_keep(change, other);
        REMOVE_AT(other->policies, other->policy_count, position);
    }
    return true;
}
