/* Renaming, comments, grants, sequences, types, and what changes only the catalogs. */
#include "schema/change/rules/keys.h"
#include "schema/change/rules/queries.h"
#include "schema/change/rules/statements.h"
#include "schema/change/rules/undo.h"
#include "schema/ddl/checks.h"
#include "schema/ddl/constraints.h"
#include "schema/ddl/indexes.h"
#include "schema/ddl/triggers.h"
#include "schema/ddl/types.h"

#include <string.h>

bool rule_catalog_only(Change *change)
{
    hold_objects(change, 1);
    return change_apply(change);
}

static LockMode mode_to_rename_index(const Change *change)
{
    return change->rules->mild_locks >= MILD_INDEX_NAMES ? LOCK_SHARE_UPDATE_EXCLUSIVE
                                                         : LOCK_ACCESS_EXCLUSIVE;
}

static void alter_all(Change *change, const DdlRelation *top, bool descends)
{
    for (const DdlRelation *at = top; at != NULL; at = descends ? relation_walk(top, at) : NULL) {
        hold(change, at, LOCK_ACCESS_EXCLUSIVE);
        act_alter(change, at);
    }
}

static bool rename_constraint(Change *change, DdlRelation *table, const char *name)
{
    const int32_t check = checks_find(table, name);
    const int32_t index = indexes_find(table, name);
    if (checks_is_inherited(table, name)) {
        return refuse(change, "table %s inherits the constraint %s; rename that in its parent",
                      table->name.name, name);
    }
    alter_all(change, table, check >= 0 && table->checks[check].is_inheritable);
    if (index != NO_INDEX && table->indexes[index].index.constraint != BACKS_NOTHING) {
        hold_index(change, table, &table->indexes[index], mode_to_rename_index(change));
        return true;
    }
    return check >= 0 || keys_make_own(change, table, name) != NULL ||
           (change->rules->has_not_null_constraints && ends_with(name, "_not_null")) ||
           refuse(change, "table %s has no constraint %s", table->name.name, name);
}

static bool rename_in(Change *change, DdlRelation *table, bool recurses)
{
    const char *kind = node_text(change->body, "renameType");
    const char *name = node_text(change->body, "subname");
    if (strcmp(kind, "OBJECT_TABCONSTRAINT") == 0) {
        return rename_constraint(change, table, name);
    }
    if (strcmp(kind, "OBJECT_TRIGGER") == 0) {
        alter_all(change, table,
                  is_partitioned(table) && change->rules->forms >= FORMS_CLUSTER_PARENT);
        return triggers_find(table, name) >= 0 ||
               refuse(change, "table %s has no trigger %s of its own", table->name.name, name);
    }
    const bool is_column = strcmp(kind, "OBJECT_COLUMN") == 0;
    alter_all(change, table, is_column);
    return !is_column || recurses || table->first_child == NULL ||
           refuse(change, "the partitions or children of %s must change with it; leave out ONLY",
                  table->name.name);
}

/* Also SET SCHEMA. */
bool rule_rename(Change *change)
{
    const json_t *range = node_get(change->body, "relation");
    if (node_says(change->body, "renameType", "OBJECT_SCHEMA") ||
        node_says(change->body, "renameType", "OBJECT_ATTRIBUTE")) {
        return change_unmodelled(
            change, "The new name is not applied, so later statements must use the old one.");
    }
    if (range == NULL) {
        return rule_catalog_only(change);
    }
    const QualifiedName name = name_of_range(range);
    const NamedIndex named = index_named(change, name);
    if (named.table != NULL) {
        (void)undo_keep(change, named.table);
        hold_index(change, named.table, named.index,
                   node_says(change->body, "renameType", "OBJECT_INDEX")
                       ? mode_to_rename_index(change)
                       : LOCK_ACCESS_EXCLUSIVE);
        act_on_index(change, ACT_ALTER, named.table, named.index);
        return change_apply(change);
    }
    if (node_flag(change->body, "missing_ok") && relation_find(change->reader, name) == NULL) {
        return true;
    }
    DdlRelation *table = relation_require(change->reader, name);
    if (table == NULL) {
        return false;
    }
    undo_keep_family(change, table);
    for (int32_t i = 0; node_get(change->body, "newschema") != NULL && i < table->column_count;
         i++) {
        const DdlRelation *sequence = table->columns[i].sequence;
        hold(change, table, LOCK_ACCESS_EXCLUSIVE);
        hold(change, sequence != NULL && sequence->owner == table ? sequence : NULL,
             LOCK_ACCESS_EXCLUSIVE);
    }
    return rename_in(change, table, node_flag(range, "inh")) && change_apply(change);
}

/* The relation in a dotted name that goes on with `parts` more. NULL on failure. */
static DdlRelation *relation_in(Change *change, const json_t *names, int32_t parts)
{
    const char *schema = node_name(names, parts + 1);
    return relation_require(
        change->reader, (QualifiedName){*schema != '\0' ? schema : NULL, node_name(names, parts)});
}

bool rule_comment(Change *change)
{
    const char *kind = node_text(change->body, "objtype");
    const json_t *names = node_items(node_get(change->body, "object"));
    const bool is_column = strcmp(kind, "OBJECT_COLUMN") == 0;
    const bool is_part =
        name_is_among(kind, "OBJECT_TABCONSTRAINT OBJECT_TRIGGER OBJECT_POLICY OBJECT_RULE");
    if (strcmp(kind, "OBJECT_INDEX") == 0) {
        const NamedIndex named = index_named(change, name_of_list(names));
        if (named.table != NULL) {
            hold_index(change, named.table, named.index, LOCK_SHARE_UPDATE_EXCLUSIVE);
        }
        return named.table != NULL || refuse(change, "there is no index %s", node_name(names, 0));
    }
    if (!is_column && !is_part &&
        !name_is_among(
            kind, "OBJECT_TABLE OBJECT_VIEW OBJECT_MATVIEW OBJECT_SEQUENCE OBJECT_FOREIGN_TABLE")) {
        hold_objects(change, 1);
        return true;
    }
    DdlRelation *relation = relation_in(change, names, is_column || is_part);
    hold(change, relation, is_part ? LOCK_ACCESS_SHARE : LOCK_SHARE_UPDATE_EXCLUSIVE);
    hold_objects(change, is_part);
    return relation != NULL && (!is_column || relation_require_column(change->reader, relation,
                                                                      node_name(names, 0)) != NULL);
}

static void grant_on(Change *change, const DdlRelation *relation)
{
    if (change->rules->locks_dependencies) {
        hold(change, relation, LOCK_ACCESS_SHARE);
    }
    act_alter(change, relation);
}

bool rule_grant(Change *change)
{
    const DdlReader *reader = change->reader;
    const json_t *objects = node_get(change->body, "objects");
    const bool is_sequence = node_says(change->body, "objtype", "OBJECT_SEQUENCE");
    if (!is_sequence && !node_says(change->body, "objtype", "OBJECT_TABLE")) {
        hold_objects(change, 1);
        return true;
    }
    for (int32_t i = 0; i < list_length(objects); i++) {
        const json_t *range = node_get(list_item(objects, i), "RangeVar");
        const json_t *schema = node_get(list_item(objects, i), "String");
        for (int32_t j = 0; schema != NULL && j < reader->relation_count; j++) {
            const DdlRelation *relation = reader->relations[j];
            if (!relation->is_dropped && (relation->kind == DDL_SEQUENCE) == is_sequence &&
                node_says(schema, "sval", relation->name.schema)) {
                act_alter(change, relation);
            }
        }
        const DdlRelation *named =
            range != NULL ? relation_require(change->reader, name_of_range(range)) : NULL;
        if (named != NULL) {
            grant_on(change, named);
        } else if (range != NULL) {
            return false;
        }
    }
    return true;
}

bool rule_alter_sequence(Change *change)
{
    const QualifiedName name = name_of_range(node_get(change->body, "sequence"));
    if (node_flag(change->body, "missing_ok") && relation_find(change->reader, name) == NULL) {
        return true;
    }
    DdlRelation *sequence = relation_require(change->reader, name);
    if (sequence == NULL) {
        return false;
    }
    if (sequence->kind != DDL_SEQUENCE) {
        return refuse(change, "%s is not a sequence", name.name);
    }
    if (change->rules->computed_columns >= COMPUTED_IDENTITY) {
        hold(change, sequence, LOCK_SHARE_ROW_EXCLUSIVE);
        hold(change, sequence, LOCK_ROW_EXCLUSIVE);
    } else {
        hold(change, sequence, LOCK_ACCESS_SHARE);
    }
    act_alter(change, sequence);
    (void)undo_keep(change, sequence);
    if (option_named(node_get(change->body, "options"), "owned_by") == NULL) {
        return true;
    }
    const bool ok = change_apply(change);
    hold(change, sequence->owner, LOCK_ACCESS_SHARE);
    return ok;
}

static bool holds_literal(const char *sql, const char *literal)
{
    return sql != NULL && strstr(sql, literal) != NULL;
}

static bool spells_label(const DdlRelation *table, const char *label, const char *literal)
{
    bool spells = holds_literal(table->view.query_sql, literal);
    for (int32_t i = 0; i < table->column_count; i++) {
        spells |= holds_literal(table->columns[i].column.default_sql, literal);
    }
    for (int32_t i = 0; i < table->index_count; i++) {
        spells |= holds_literal(table->indexes[i].index.predicate_sql, literal);
    }
    for (int32_t i = 0; i < table->check_count; i++) {
        spells |= holds_literal(table->checks[i].check.sql, literal);
    }
    for (int32_t i = 0; table->bound.kind == BOUND_LIST && i < table->bound.value_count; i++) {
        const Datum value = table->bound.values[i];
        spells |= value.kind == DATUM_TEXT && holds_literal(value.text, label);
    }
    return spells;
}

bool rule_alter_enum(Change *change)
{
    const bool adds = node_get(change->body, "oldVal") == NULL;
    const char *label = node_text(change->body, "oldVal");
    const char *literal = arena_printf(&change->scratch, "'%s'", label);
    for (int32_t i = 0; !adds && i < change->reader->relation_count; i++) {
        const DdlRelation *table = change->reader->relations[i];
        if (!table->is_dropped && spells_label(table, label, literal)) {
            return change_unmodelled(
                change,
                "The definition of %s has the old label, so the new one is not "
                "applied. Queries that use the old one would fail.",
                table->name.name);
        }
    }
    return (!adds || change->rules->forms >= FORMS_ENUM_IN_BLOCK ||
            change_needs_own_transaction(change, "in this version, ALTER TYPE ... ADD VALUE")) &&
           rule_catalog_only(change);
}

/* A new constraint is tested on every column of the domain, while writers wait. */
bool rule_alter_domain(Change *change)
{
    const DdlReader *reader = change->reader;
    const QualifiedName name = name_of_list(node_get(change->body, "typeName"));
    DdlType *domain = types_find(reader, name);
    if (domain == NULL) {
        return refuse(change, "there is no type %s", name.name);
    }
    const char *kind = node_text(change->body, "subtype");
    const json_t *constraint = node_get(node_get(change->body, "def"), "Constraint");
    const bool scans = name_is_among(kind, "O V") ||
                       (constraint != NULL && !node_flag(constraint, "skip_validation"));
    domain->has_check = domain->has_check || name_is_among(kind, "O C");
    hold_objects(change, 1);
    for (int32_t i = 0; scans && i < reader->relation_count; i++) {
        const DdlRelation *table = reader->relations[i];
        bool uses = false;
        for (const DdlRelation *at = table; at != NULL; at = at->parent) {
            for (int32_t j = 0; j < at->column_count; j++) {
                uses = uses || at->columns[j].type.named == domain;
            }
        }
        if (uses && !table->is_dropped && has_storage(table)) {
            hold(change, table, LOCK_SHARE);
            act_on(change, ACT_SCAN, table);
        }
    }
    return true;
}

typedef struct {
    Change *change;
    bool with_partitions;
    bool removes;
    bool ok;
} Naming;

static void note_missing_identity(Change *change, const DdlRelation *top)
{
    for (const DdlRelation *at = top; at != NULL; at = relation_walk(top, at)) {
        bool has_key = !has_storage(at) || at->is_materialized_view || at->is_unlogged;
        for (int32_t i = 0; i < at->index_count; i++) {
            has_key |= at->indexes[i].index.constraint == BACKS_PRIMARY_KEY;
        }
        if (!has_key && !at->is_dropped) {
            change_unmodelled(
                change,
                "Table %s has no primary key. Once it is published, UPDATE and DELETE "
                "on it fail unless it has a REPLICA IDENTITY, which is not known.",
                at->name.name);
        }
    }
}

static bool hold_named_table(void *state, const char *type, json_t *body)
{
    Naming *naming = state;
    if (naming->ok && name_is_among(type, "RangeVar relation")) {
        const DdlRelation *table = relation_require_table(naming->change->reader, body);
        naming->ok = table != NULL;
        if (table != NULL && naming->with_partitions && !is_partitioned(table) &&
            node_flag(body, "inh")) {
            hold_tree(naming->change, table, LOCK_SHARE_UPDATE_EXCLUSIVE);
        }
        hold(naming->change, table, LOCK_SHARE_UPDATE_EXCLUSIVE);
        act_invalidate(naming->change, table);
        if (table != NULL && naming->with_partitions && !naming->removes) {
            note_missing_identity(naming->change, table);
        }
    }
    return true;
}

bool rule_name_tables(Change *change)
{
    Naming naming = {change, node_get(change->body, "pubname") != NULL,
                     node_says(change->body, "action", "AP_DropObjects"), true};
    if (!change->rules->has_partitions) {
        return refuse_here(change, "this version has no %s", change->effect->tag);
    }
    hold_objects(change, 1);
    tree_walk(change->body, hold_named_table, &naming);
    bool names_many = node_flag(change->body, "for_all_tables");
    const json_t *objects = node_get(change->body, "pubobjects");
    for (int32_t i = 0; i < list_length(objects); i++) {
        names_many |= node_field(list_item(objects, i), "PublicationObjSpec", "pubtable") == NULL;
    }
    for (int32_t i = 0; names_many && !naming.removes && i < change->reader->relation_count; i++) {
        note_missing_identity(change, change->reader->relations[i]);
    }
    return naming.ok;
}

/* These of PostgreSQL's own define only types, functions and operators. */
bool rule_create_extension(Change *change)
{
    const char *name = node_text(change->body, "extname");
    if (!name_is_among(name, "bloom btree_gin btree_gist citext cube earthdistance fuzzystrmatch "
                             "hstore intarray isn ltree moddatetime pg_trgm pgcrypto plpgsql seg "
                             "tablefunc unaccent uuid-ossp")) {
        change_unmodelled(change, "What the script of the extension %s locks and makes is unknown.",
                          name);
    }
    return rule_catalog_only(change);
}

bool rule_create_rule(Change *change)
{
    const DdlRelation *table =
        relation_require(change->reader, name_of_range(node_get(change->body, "relation")));
    if (table == NULL) {
        return false;
    }
    alter_all(change, table, false);
    hold_named_in(change, node_get(change->body, "actions"));
    return change_unmodelled(change,
                             "Later statements are taken to run as if the rule were not there.");
}
