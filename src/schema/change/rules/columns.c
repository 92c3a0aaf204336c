#include "schema/change/rules/columns.h"

#include "schema/change/rules/constraints.h"
#include "schema/change/rules/keys.h"
#include "schema/change/rules/queries.h"
#include "schema/change/rules/remake.h"
#include "schema/change/rules/removal.h"
#include "schema/change/rules/undo.h"
#include "schema/change/rules/values.h"
#include "schema/ddl/columns.h"
#include "schema/ddl/expressions.h"
#include "schema/ddl/indexes.h"
#include "schema/ddl/types.h"
#include "schema/ddl/views.h"

#include <assert.h>
#include <string.h>

static const json_t *constraint_of(const json_t *definition, const char *kind)
{
    const json_t *constraints = node_get(definition, "constraints");
    for (int32_t i = 0; i < list_length(constraints); i++) {
        const json_t *constraint = node_get(list_item(constraints, i), "Constraint");
        if (node_says(constraint, "contype", kind)) {
            return constraint;
        }
    }
    return NULL;
}

/* The parser takes every generated column for a stored one. */
static bool is_virtual(const Change *change, const json_t *generated)
{
    const char *group = sql_find(reader_text_at(change->reader, generated), "as").end;
    return generated != NULL &&
           sql_after(sql_find(sql_past(group, "("), ")").end, "stored") == NULL;
}

bool column_rule_allows(Change *change, const json_t *definition)
{
    const json_t *generated = constraint_of(definition, "CONSTR_GENERATED");
    const ComputedColumns has = change->rules->computed_columns;
    const char *lacked = NULL;
    if (has < COMPUTED_IDENTITY && constraint_of(definition, "CONSTR_IDENTITY") != NULL) {
        lacked = "identity";
    } else if (has < COMPUTED_STORED && generated != NULL) {
        lacked = "generated";
    } else if (has < COMPUTED_VIRTUAL && is_virtual(change, generated)) {
        lacked = "virtual generated";
    }
    return lacked == NULL || refuse_here(change, "this version has no %s columns", lacked);
}

static bool must_recurse(Change *change, const Alteration *command)
{
    assert(command->table != NULL);
    return command->recurses || command->table->first_child == NULL ||
           refuse(change, "the partitions or children of %s must change with it; leave out ONLY",
                  command->table->name.name);
}

static void alter_reached(Change *change, const Alteration *command)
{
    const DdlRelation *top = command->table;
    for (const DdlRelation *at = top; at != NULL;
         at = command->recurses ? relation_walk(top, at) : NULL) {
        hold(change, at, change->mode);
        act_alter(change, at);
    }
}

static void mark_tree(Change *change, const DdlRelation *top, bool rewrites, bool verifies)
{
    for (const DdlRelation *at = top; at != NULL; at = relation_walk(top, at)) {
        Kept *kept = undo_keep(change, at);
        kept->is_rewritten = kept->is_rewritten || rewrites;
        kept->is_verified = kept->is_verified || verifies;
    }
}

static bool may_gain_identity(const Change *change, const DdlRelation *table)
{
    return table->first_child == NULL ||
           (is_partitioned(table) && change->rules->forms >= FORMS_PARENT_IDENTITY);
}

bool column_rule_add(Change *change, const Alteration *command)
{
    DdlRelation *table = command->table;
    const json_t *definition = node_get(node_get(command->body, "def"), "ColumnDef");
    const char *name = node_text(definition, "colname");
    if (relation_column(table, name) != NULL && !relation_is_partition(table)) {
        return node_flag(command->body, "missing_ok") ||
               reader_fail_repeated(change->reader, "table %s already has a column %s",
                                    table->name.name, name);
    }
    if (relation_is_partition(table)) {
        return refuse(change, "%s is a partition; add the column to its parent", table->name.name);
    }
    const ConstraintCounts before = constraint_rule_count(table);
    if (!column_rule_allows(change, definition) || !must_recurse(change, command) ||
        !alteration_apply(command)) {
        return false;
    }
    alter_reached(change, command);
    const DdlColumn *column = relation_column(table, name);
    const json_t *generated = constraint_of(definition, "CONSTR_GENERATED");
    const json_t *written = node_get(constraint_of(definition, "CONSTR_DEFAULT"), "raw_expr");
    const char *of_domain = written == NULL && column->type.named != NULL
                                ? column->type.named->base.column.default_sql
                                : NULL;
    const bool has_value = column->column.default_sql != NULL || of_domain != NULL ||
                           column->sequence != NULL || generated != NULL;
    if (column->column.identity != IDENTITY_NONE && !may_gain_identity(change, table)) {
        return refuse(change,
                      "an identity column cannot be added to %s, which has partitions or children",
                      table->name.name);
    }
    if (column->column.not_null && !has_value && state_rows_below(change->state, table) > 0) {
        return refuse(change, "table %s has rows, so the NOT NULL column %s needs a default",
                      table->name.name, name);
    }
    /* A backfill finds the old rows by this. */
    table->columns[column - table->columns].column.null_fraction = has_value ? 0 : 1;
    hold_named_in(change, written);
    const bool rewrites =
        generated != NULL
            ? !is_virtual(change, generated)
            : type_is_constrained(column->type) || column->sequence != NULL ||
                  (has_value && change->rules->spares < SPARES_DEFAULTS) ||
                  expression_is_volatile(change, written) ||
                  (of_domain != NULL && expression_text_is_volatile(change, of_domain));
    if (column->sequence != NULL && state_rows_below(change->state, table) > 0) {
        hold(change, column->sequence, LOCK_ROW_EXCLUSIVE);
    }
    mark_tree(change, table, rewrites,
              column->column.not_null && (!has_value || generated != NULL));
    /* A key on a column that is all NULL needs no check. */
    return constraint_rule_added(
        change, command, before,
        written != NULL || (has_value && of_domain == NULL) ||
            (is_partitioned(table) && change->rules->partitioned_keys < KEYS_TO));
}

/* What keeps the server from dropping or retyping a column of one table; NULL if nothing. */
static const char *user_of(const DdlRelation *table, const char *column)
{
    for (int32_t i = 0; i < table->dependent_count; i++) {
        const DdlRelation *view = table->dependents[i];
        if (!view->is_dropped && views_use_column(view, table, column)) {
            return view->name.name;
        }
    }
    for (int32_t i = 0; i < table->trigger_count; i++) {
        const DdlTrigger *trigger = &table->triggers[i];
        if (name_position(trigger->columns, column) >= 0 ||
            ddl_text_names_column(trigger->trigger.when_sql, column)) {
            return trigger->trigger.name;
        }
    }
    for (int32_t i = 0; i < table->policy_count; i++) {
        const Policy *policy = &table->policies[i].policy;
        if (ddl_text_names_column(policy->using_sql, column) ||
            ddl_text_names_column(policy->check_sql, column)) {
            return policy->name;
        }
    }
    for (int32_t i = 0; i < table->column_count; i++) {
        if (ddl_text_names_column(table->columns[i].column.generated_sql, column)) {
            return table->columns[i].column.name;
        }
    }
    return NULL;
}

static const char *key_to_column(Change *change, const DdlRelation *table, const char *column)
{
    const KeyUses uses = table->dependent_count > 0 ? keys_to(change, table) : (KeyUses){0};
    for (int32_t i = 0; i < uses.count; i++) {
        if (name_position(uses.items[i].key->referenced_columns, column) >= 0) {
            return uses.items[i].key->key.name;
        }
    }
    return NULL;
}

bool column_rule_drop(Change *change, const Alteration *command)
{
    const DdlRelation *table = command->table;
    const char *name = command->name;
    const bool cascades = node_says(command->body, "behavior", "DROP_CASCADE");
    if (relation_own_column(table, name) == NULL) {
        return alteration_apply(command);
    }
    if (is_partitioned(table) && !must_recurse(change, command)) {
        return false;
    }
    if (!command->recurses && table->first_child != NULL) {
        change_unmodelled(change, "The children of %s are taken to lose the column too.",
                          table->name.name);
    }
    for (const DdlRelation *at = table; at != NULL; at = relation_walk(table, at)) {
        if (!removal_allows(change, cascades, name, user_of(at, name)) ||
            !removal_allows(change, cascades, name, key_to_column(change, at, name))) {
            return false;
        }
    }
    hold_tree(change, table, LOCK_ACCESS_EXCLUSIVE);
    return removal_drop_policies_on(change, table, name, cascades) && alteration_apply(command);
}

static bool may_retype(Change *change, const Alteration *command)
{
    const DdlRelation *table = command->table;
    const char *name = command->name;
    if (relation_own_column(table, name) == NULL) {
        return refuse(change, "table %s inherits its column %s; change that in its parent",
                      table->name.name, name);
    }
    for (const DdlRelation *at = table; at != NULL; at = relation_walk(table, at)) {
        if (ddl_key_reads_column(at, name)) {
            return refuse(change,
                          "column %s is in the partition key of %s, so its type cannot change",
                          name, at->name.name);
        }
        const char *user = user_of(at, name);
        user = user == NULL && at == table ? removal_policy_on(change, table, name) : user;
        if (user != NULL) {
            return refuse(change, "the type of column %s cannot change while %s uses it", name,
                          user);
        }
    }
    return must_recurse(change, command);
}

/* USING that only casts the column is as good as none. */
static Retyping retyping_with(Change *change, const Alteration *command, DdlTypeUse from)
{
    const json_t *definition = node_get(node_get(command->body, "def"), "ColumnDef");
    const json_t *using = node_get(definition, "raw_default");
    const DdlTypeUse to = types_read_use(change->reader, node_get(definition, "typeName"));
    const json_t *cast = node_get(using, "TypeCast");
    const json_t *inner = cast != NULL ? node_get(cast, "arg") : using;
    Retyping retyping = retyping_of(change, from, to);
    if (using != NULL &&
        strcmp(node_name(node_field(inner, "ColumnRef", "fields"), 0), command->name) != 0) {
        return RETYPE_REWRITE;
    }
    if (cast != NULL) {
        const DdlTypeUse between = types_read_use(change->reader, node_get(cast, "typeName"));
        const Retyping first = retyping_of(change, from, between);
        const Retyping second = retyping_of(change, between, to);
        retyping = first >= RETYPE_REWRITE || second >= RETYPE_REWRITE
                       ? RETYPE_REWRITE
                       : (first > second ? first : second);
    }
    return retyping == RETYPE_IN_PLACE && node_get(definition, "collClause") != NULL
               ? RETYPE_NEW_ORDER
               : retyping;
}

bool column_rule_retype(Change *change, const Alteration *command)
{
    DdlRelation *table = command->table;
    const DdlColumn *column = relation_require_column(change->reader, table, command->name);
    if (column == NULL || !may_retype(change, command)) {
        return false;
    }
    const DdlColumn old = *column;
    if (old.column.generated_sql != NULL &&
        node_field(node_get(command->body, "def"), "ColumnDef", "raw_default") != NULL) {
        return refuse(change, "column %s is generated, so its new type takes no USING",
                      command->name);
    }
    const Retyping retyping = retyping_with(change, command, old.type);
    if (retyping == RETYPE_NEEDS_USING) {
        return refuse(change,
                      "the server does not convert column %s to that type by itself; add USING",
                      command->name);
    }
    if (!alteration_apply(command)) {
        return false;
    }
    alter_reached(change, command);
    if (old.column.identity != IDENTITY_NONE) {
        hold(change, old.sequence, LOCK_SHARE_ROW_EXCLUSIVE);
        hold(change, old.sequence, LOCK_ROW_EXCLUSIVE);
    }
    mark_tree(change, table, retyping == RETYPE_REWRITE, false);
    if (old.sequence != NULL) {
        hold_dependency(change, state_number(change->state, old.sequence));
    }
    return remake_for_column(change, table, command->name, retyping == RETYPE_IN_PLACE);
}

static bool may_allow_nulls(Change *change, const Alteration *command)
{
    const DdlRelation *table = command->table;
    const char *name = command->name;
    for (int32_t i = 0; i < table->index_count; i++) {
        if (table->indexes[i].index.constraint == BACKS_PRIMARY_KEY &&
            indexes_use_column(&table->indexes[i], name)) {
            return refuse(change, "column %s is in the primary key, so it stays NOT NULL", name);
        }
    }
    if (relation_column(table, name)->column.identity != IDENTITY_NONE) {
        return refuse(change, "%s is an identity column, so it stays NOT NULL", name);
    }
    if (table->parent != NULL && relation_is_not_null(table->parent, name) &&
        (relation_is_partition(table) || change->rules->has_not_null_constraints)) {
        return refuse(change, "column %s is NOT NULL in the parent of %s", name, table->name.name);
    }
    return !is_partitioned(table) || change->rules->has_not_null_constraints ||
           must_recurse(change, command);
}

bool column_rule_null(Change *change, const Alteration *command)
{
    if (relation_require_column(change->reader, command->table, command->name) == NULL) {
        return false;
    }
    if (starts_with(command->kind, "Set")) {
        return constraint_rule_forbid_nulls(change, command, command->name, true) &&
               alteration_apply(command);
    }
    if (!may_allow_nulls(change, command)) {
        return false;
    }
    if (!change->rules->has_not_null_constraints ||
        relation_is_not_null(command->table, command->name)) {
        alter_reached(change, command);
    }
    return alteration_apply(command);
}

static bool change_identity(Change *change, const Alteration *command, const DdlColumn *column)
{
    const bool adds = starts_with(command->kind, "Add");
    const bool is_identity = column->column.identity != IDENTITY_NONE;
    if (change->rules->computed_columns < COMPUTED_IDENTITY) {
        return refuse_here(change, "this version has no identity columns");
    }
    if (adds && (!relation_is_not_null(command->table, command->name) ||
                 column->column.default_sql != NULL || column->sequence != NULL)) {
        return refuse(change,
                      "column %s must be NOT NULL and have no default to become an identity",
                      command->name);
    }
    if (!adds && !is_identity) {
        return node_flag(command->body, "missing_ok") ||
               refuse(change, "%s is not an identity column", command->name);
    }
    if (starts_with(command->kind, "Set")) {
        hold(change, column->sequence, LOCK_SHARE_ROW_EXCLUSIVE);
        hold(change, column->sequence, LOCK_ROW_EXCLUSIVE);
    }
    if (change->rules->forms >= FORMS_PARENT_IDENTITY) {
        hold_partitions(change, command->table, LOCK_ACCESS_EXCLUSIVE);
    }
    act_alter(change, command->table);
    return alteration_apply(command);
}

bool column_rule_set(Change *change, const Alteration *command)
{
    const char *kind = command->kind;
    const DdlColumn *column =
        relation_require_column(change->reader, command->table, command->name);
    if (column == NULL) {
        return false;
    }
    if (ends_with(kind, "Identity")) {
        return change_identity(change, command, column);
    }
    if (ends_with(kind, "Options") || strcmp(kind, "SetCompression") == 0) {
        act_alter(change, command->table);
        return true;
    }
    const bool is_default = strcmp(kind, "ColumnDefault") == 0;
    if (is_default &&
        (column->column.generated_sql != NULL ||
         (column->column.identity != IDENTITY_NONE && command->table->parent == NULL))) {
        return refuse(change,
                      "column %s is generated or an identity, so it has no default to change",
                      command->name);
    }
    alter_reached(change, command);
    if (is_default && (column->column.default_sql != NULL || column->sequence != NULL)) {
        for (const DdlRelation *at = command->table; at != NULL;
             at = command->recurses ? relation_walk(command->table, at) : NULL) {
            hold_objects(change, 1);
        }
    }
    hold_named_in(change, node_get(command->body, "def"));
    mark_tree(change, command->table, strcmp(kind, "SetExpression") == 0, false);
    if (!alteration_apply(command)) {
        return false;
    }
    if (is_default && column->sequence != NULL && node_get(command->body, "def") != NULL) {
        hold_dependency(change, state_number(change->state, column->sequence));
    }
    return true;
}
