#include "schema/change/rules/constraints.h"

#include "schema/change/rules/keys.h"
#include "schema/change/rules/proof.h"
#include "schema/change/rules/removal.h"
#include "schema/change/rules/undo.h"
#include "schema/ddl/checks.h"
#include "schema/ddl/constraints.h"
#include "schema/ddl/indexes.h"

#include <assert.h>
#include <string.h>

static void verify(Change *change, const DdlRelation *table)
{
    undo_keep(change, table)->is_verified = true;
}

bool constraint_rule_forbid_nulls(Change *change, const Alteration *command, const char *column,
                                  bool verifies)
{
    const DdlRelation *top = command->table;
    const CommandRules *rules = change->rules;
    /* The partitions of a table whose column is NOT NULL are known to be so too. */
    if (relation_is_not_null(top, column) &&
        (rules->has_not_null_constraints || (is_partitioned(top) && rules->has_corrections))) {
        return true;
    }
    const bool recurses = command->recurses || is_partitioned(top);
    for (const DdlRelation *at = top; at != NULL; at = recurses ? relation_walk(top, at) : NULL) {
        hold(change, at, LOCK_ACCESS_EXCLUSIVE);
        if (relation_is_not_null(at, column)) {
            continue;
        }
        if (at != top && !command->recurses) {
            return refuse(change,
                          "column %s must be NOT NULL in the partition %s first, or leave out ONLY",
                          column, at->name.name);
        }
        act_alter(change, at);
        if (verifies && has_storage(at) &&
            !(rules->spares >= SPARES_PROVED && proves_not_null(change, at, column))) {
            verify(change, at);
        }
    }
    return true;
}

ConstraintCounts constraint_rule_count(const DdlRelation *table)
{
    return (ConstraintCounts){table->index_count, table->check_count, table->foreign_key_count};
}

/* A child that has a check of that name keeps it, and so do all below it. */
static void give_check(Change *change, const DdlRelation *table, const DdlCheck *check)
{
    act_alter(change, table);
    if (check->is_valid) {
        verify(change, table);
    }
    for (const DdlRelation *child = check->is_inheritable ? table->first_child : NULL;
         child != NULL; child = child->next) {
        hold(change, child, LOCK_ACCESS_EXCLUSIVE);
        if (checks_find(child, check->check.name) < 0) {
            give_check(change, child, check);
        }
    }
}

static bool add_check(Change *change, const Alteration *command, const DdlCheck *check)
{
    const DdlRelation *table = command->table;
    if (!check->is_inheritable && is_partitioned(table)) {
        return refuse(change, "the partitioned table %s can have no NO INHERIT constraint",
                      table->name.name);
    }
    if (check->is_inheritable && !command->recurses && table->first_child != NULL) {
        return refuse(change,
                      "the partitions or children of %s need the constraint too; leave out ONLY",
                      table->name.name);
    }
    give_check(change, table, check);
    return true;
}

bool constraint_rule_allows_index(Change *change, const DdlRelation *table, const DdlIndex *index)
{
    const bool has_all = change->rules->has_partitioned_indexes;
    if (is_partitioned(table) && !has_all) {
        return refuse_here(change,
                           "in this version the partitioned table %s can have no index; put "
                           "one on each partition",
                           table->name.name);
    }
    if (is_partitioned(table) && index->index.constraint == BACKS_EXCLUSION &&
        change->rules->forms < FORMS_PARENT_IDENTITY) {
        return refuse_here(change,
                           "in this version a partitioned table can have no exclusion constraint");
    }
    for (int32_t i = 0; index->index.method == INDEX_BTREE && i < index->index.part_count; i++) {
        const char *column = index->parts[i].column;
        const SqlType type =
            column != NULL ? relation_column(table, column)->type.type : (SqlType){0};
        if (type.kind == TYPE_JSON && !type.is_array && index->parts[i].part.options_sql == NULL) {
            return refuse(change,
                          "column %s is json, which has no order for an index; make it jsonb",
                          column);
        }
    }
    return has_all || index->included.count == 0 ||
           refuse_here(change, "this version has no INCLUDE");
}

bool constraint_rule_added(Change *change, const Alteration *command, ConstraintCounts before,
                           bool checks_keys)
{
    const DdlRelation *table = command->table;
    bool ok = true;
    for (int32_t i = before.indexes; ok && i < table->index_count; i++) {
        ok = constraint_rule_allows_index(change, table, &table->indexes[i]);
    }
    for (int32_t i = before.checks; ok && i < table->check_count; i++) {
        ok = add_check(change, command, &table->checks[i]);
    }
    for (int32_t i = before.keys; ok && i < table->foreign_key_count; i++) {
        ok = (command->recurses || !is_partitioned(table) ||
              refuse(change, "a foreign key of the partitioned table %s cannot be added with ONLY",
                     table->name.name)) &&
             keys_add(change, table, &table->foreign_keys[i], checks_keys);
    }
    return ok;
}

/* ADD CONSTRAINT ... USING INDEX. Gives the index's columns. */
static bool adopt_index(Change *change, const DdlRelation *table, const json_t *constraint,
                        Words *columns)
{
    const char *name = node_text(constraint, "indexname");
    const int32_t found = indexes_find(table, name);
    if (found == NO_INDEX) {
        return refuse(change, "table %s has no index %s", table->name.name, name);
    }
    const DdlIndex *index = &table->indexes[found];
    if (is_partitioned(table)) {
        return refuse(change,
                      "a constraint of the partitioned table %s cannot be added USING INDEX",
                      table->name.name);
    }
    bool is_plain = index->index.unique && index->index.constraint == BACKS_NOTHING &&
                    index->index.predicate_sql == NULL;
    for (int32_t i = 0; i < index->index.part_count; i++) {
        is_plain = is_plain && index->parts[i].column != NULL && !index->parts[i].part.descending;
        words_add(&change->scratch, columns, index->parts[i].column);
    }
    hold_index(change, table, index, LOCK_ACCESS_SHARE);
    if (node_get(constraint, "conname") != NULL && !node_says(constraint, "conname", name)) {
        hold_index(change, table, index,
                   change->rules->mild_locks >= MILD_INDEX_NAMES ? LOCK_SHARE_UPDATE_EXCLUSIVE
                                                                 : LOCK_ACCESS_EXCLUSIVE);
    }
    act_alter(change, table);
    return is_plain || refuse(change,
                              "index %s cannot back a constraint: that needs a unique index on "
                              "plain columns in their default order, which backs no constraint yet",
                              name);
}

static bool has_constraint(const DdlRelation *table, const char *name)
{
    const int32_t index = indexes_find(table, name);
    return checks_find(table, name) >= 0 || constraints_find_key(table, name) >= 0 ||
           (index != NO_INDEX && table->indexes[index].index.constraint != BACKS_NOTHING);
}

bool constraint_rule_add(Change *change, const Alteration *command)
{
    DdlRelation *table = command->table;
    const json_t *constraint = node_get(node_get(command->body, "def"), "Constraint");
    const char *name = node_text(constraint, "conname");
    const bool is_not_null = node_says(constraint, "contype", "CONSTR_NOTNULL");
    const bool is_unproved = is_not_null && token_is(sql_find(command->text, "valid ,"), "valid");
    if ((is_not_null || node_flag(constraint, "is_not_enforced")) &&
        !change->rules->has_not_null_constraints) {
        return refuse_here(change, "this version has no %s",
                           is_not_null ? "ADD CONSTRAINT ... NOT NULL" : "NOT ENFORCED");
    }
    if (node_flag(constraint, "is_not_enforced")) {
        change_unmodelled(change, "The locks of a constraint that is NOT ENFORCED are left out.");
    }
    if (has_constraint(table, name)) {
        return reader_fail_repeated(change->reader, "table %s already has a constraint %s",
                                    table->name.name, name);
    }
    if (change->rules->has_not_null_constraints && command->recurses) {
        hold_tree(change, table, change->mode);
    }
    Words columns = reader_words(change->reader, node_get(constraint, "keys"));
    if (node_get(constraint, "indexname") != NULL &&
        !adopt_index(change, table, constraint, &columns)) {
        return false;
    }
    const bool forbids = is_not_null || node_says(constraint, "contype", "CONSTR_PRIMARY");
    for (int32_t i = 0; forbids && i < columns.count; i++) {
        if (!constraint_rule_forbid_nulls(change, command, columns.items[i], !is_unproved)) {
            return false;
        }
    }
    if (is_unproved) {
        words_add(&change->reader->scratch, &table->unproved_not_nulls,
                  *name != '\0' ? arena_string(change->reader->arena, name)
                                : arena_printf(change->reader->arena, "%s_%s_not_null",
                                               table->name.name, columns.items[0]));
    }
    const ConstraintCounts before = constraint_rule_count(table);
    return alteration_apply(command) && constraint_rule_added(change, command, before, true);
}

/* Only their names tell of NOT NULL constraints. */
static bool is_not_null_name(const Change *change, const DdlRelation *table, const char *name)
{
    return change->rules->has_not_null_constraints &&
           (ends_with(name, "_not_null") || name_position(table->unproved_not_nulls, name) >= 0);
}

/* The names that servers make up differ among versions, so the message offers those known here. */
static bool refuse_unknown(Change *change, const Alteration *command)
{
    const DdlRelation *table = command->table;
    Words names = {0};
    for (int32_t i = 0; i < table->foreign_key_count; i++) {
        words_add(&change->scratch, &names, table->foreign_keys[i].key.name);
    }
    for (int32_t i = 0; i < table->check_count; i++) {
        words_add(&change->scratch, &names, table->checks[i].check.name);
    }
    (void)refuse(change, "table %s has no constraint %s", table->name.name, command->name);
    if (names.count > 0) {
        error_suggest(change->reader->error, names, command->name);
    }
    return false;
}

bool constraint_rule_drop(Change *change, const Alteration *command)
{
    const DdlRelation *table = command->table;
    const char *name = command->name;
    if (change->rules->has_partitioned_indexes) {
        hold_partitions(change, table, LOCK_ACCESS_EXCLUSIVE);
    }
    const int32_t check = checks_find(table, name);
    const int32_t key = constraints_find_key(table, name);
    const int32_t index = has_constraint(table, name) ? indexes_find(table, name) : NO_INDEX;
    if (checks_is_inherited(table, name) ||
        (index != NO_INDEX && table->indexes[index].parent_serial != 0) ||
        (key >= 0 ? keys_is_attached(table, &table->foreign_keys[key])
                  : keys_owner(table, name) != NULL)) {
        return refuse(change, "table %s inherits the constraint %s; drop that from its parent",
                      table->name.name, name);
    }
    if (!has_constraint(table, name)) {
        if (node_flag(command->body, "missing_ok")) {
            return true;
        }
        if (!is_not_null_name(change, table, name)) {
            return refuse_unknown(change, command);
        }
        hold_tree(change, table, LOCK_ACCESS_EXCLUSIVE);
        act_alter(change, table);
        return true;
    }
    if (check >= 0 && !command->recurses && table->first_child != NULL) {
        if (is_partitioned(table) && !change->rules->has_not_null_constraints) {
            return refuse(change,
                          "the partitions of %s must lose the constraint too; leave out ONLY",
                          table->name.name);
        }
        change_unmodelled(change, "The children of %s are taken to lose the constraint too.",
                          table->name.name);
    }
    if (key >= 0) {
        hold(change, table->foreign_keys[key].referenced, LOCK_ACCESS_EXCLUSIVE);
    }
    return (index == NO_INDEX ||
            removal_drop_keys_on(change, table, &table->indexes[index],
                                 node_says(command->body, "behavior", "DROP_CASCADE"))) &&
           alteration_apply(command);
}

static bool validate_check(Change *change, const Alteration *command, DdlCheck check)
{
    DdlRelation *table = command->table;
    assert(table != NULL);
    if (check.is_valid) {
        return true;
    }
    if (check.is_inheritable && !command->recurses && table->first_child != NULL) {
        return refuse(change,
                      "the partitions or children of %s must be validated too; leave out ONLY",
                      table->name.name);
    }
    for (const DdlRelation *at = table; at != NULL;
         at = check.is_inheritable ? relation_walk(table, at) : NULL) {
        hold(change, at, LOCK_SHARE_UPDATE_EXCLUSIVE);
        if (!checks_nearest(at, command->name)->is_valid) {
            verify(change, at);
            act_alter(change, at);
        }
    }
    if (checks_find(table, command->name) < 0) {
        *ARENA_PUSH(&change->reader->scratch, table->checks, table->check_count) = check;
    }
    return alteration_apply(command);
}

static bool validate_key(Change *change, const Alteration *command)
{
    const DdlForeignKey *key = keys_make_own(change, command->table, command->name);
    if (key->key.is_not_valid) {
        keys_validate(change, command->table, key);
        act_alter(change, command->table);
    }
    return alteration_apply(command);
}

bool constraint_rule_alter(Change *change, const Alteration *command)
{
    const DdlRelation *table = command->table;
    const json_t *definition = node_get(command->body, "def");
    if (definition != NULL) {
        const char *name = node_text(node_get(definition, node_type(definition)), "conname");
        if (constraints_find_key(table, name) < 0) {
            return refuse(change, "table %s has no foreign key %s of its own", table->name.name,
                          name);
        }
        if (token_is(sql_find(command->text, "enforced inherit ,"), "enforced inherit")) {
            change_unmodelled(change, "ALTER CONSTRAINT is modelled only for deferring.");
        }
        hold_partitions(change, table, LOCK_ACCESS_EXCLUSIVE);
        act_alter(change, table);
        return alteration_apply(command);
    }
    const DdlCheck *check = checks_nearest(table, command->name);
    const DdlRelation *owner = keys_owner(table, command->name);
    if (check != NULL || owner != NULL) {
        return check != NULL ? validate_check(change, command, *check)
                             : validate_key(change, command);
    }
    if (!is_not_null_name(change, table, command->name)) {
        return has_constraint(table, command->name)
                   ? refuse(change, "%s is no check or foreign key, so it cannot be validated",
                            command->name)
                   : refuse_unknown(change, command);
    }
    for (const DdlRelation *at = table; at != NULL; at = relation_walk(table, at)) {
        hold(change, at, LOCK_SHARE_UPDATE_EXCLUSIVE);
        verify(change, at);
        act_alter(change, at);
    }
    return true;
}
