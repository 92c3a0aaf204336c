#include "schema/ddl/alter.h"

#include "schema/ddl/columns.h"
#include "schema/ddl/constraints.h"
#include "schema/ddl/drop.h"
#include "schema/ddl/hierarchy.h"
#include "schema/ddl/indexes.h"
#include "schema/ddl/relations.h"
#include "schema/ddl/routines.h"
#include "schema/ddl/tables.h"
#include "schema/ddl/triggers.h"
#include "schema/ddl/types.h"
#include "schema/ddl/views.h"

#include <string.h>

static bool add_constraints(const Alteration *change)
{
    json_t *elements = json_pack("[O]", node_get(change->body, "def"));
    const bool ok = constraints_add(change->reader, change->table, elements, change->recurses);
    json_decref(elements);
    return ok;
}

static bool add_column(const Alteration *change)
{
    const json_t *definition = node_get(node_get(change->body, "def"), "ColumnDef");
    if (node_flag(change->body, "missing_ok") &&
        relation_column(change->table, node_text(definition, "colname")) != NULL) {
        return true;
    }
    if (relation_is_partition(change->table)) {
        return reader_fail(change->reader, "%s is a partition; add the column to its parent",
                           change->table->name.name);
    }
    return columns_define(change->reader, change->table, definition) && add_constraints(change);
}

static bool alter_column(const Alteration *change)
{
    return columns_alter(change->reader, change->table, change->body, change->text);
}

static bool drop_column(const Alteration *change)
{
    if (node_flag(change->body, "missing_ok") &&
        relation_column(change->table, change->name) == NULL) {
        return true;
    }
    return (!node_says(change->body, "behavior", "DROP_CASCADE") ||
            drop_views_of_column(change->reader, change->table, change->name)) &&
           columns_drop(change->reader, change->table, change->name);
}

static bool change_constraint(const Alteration *change)
{
    const json_t *definition = node_get(change->body, "def");
    const json_t *attributes = node_get(definition, node_type(definition));
    if (attributes != NULL) {
        constraints_alter(change->table, node_text(attributes, "conname"), attributes);
    } else if (starts_with(change->kind, "Validate")) {
        constraints_validate(change->table, change->name);
    } else if (!constraints_drop(change->reader, change->table, change->name) &&
               !node_flag(change->body, "missing_ok") && !ends_with(change->name, "_not_null")) {
        /* Versions make up different names, so the statement may be right. */
        reader_warn(change->reader,
                    "table %s has no constraint %s here, so none is dropped; give "
                    "it that name where it is made",
                    change->table->name.name, change->name);
    }
    return true;
}

static bool detach(DdlReader *reader, const DdlRelation *parent, DdlRelation *child)
{
    return child->parent == parent ? hierarchy_detach(reader, child)
                                   : reader_fail(reader, "table %s is not a partition of %s",
                                                 child->name.name, parent->name.name);
}

static bool move_partition(const Alteration *change)
{
    DdlReader *reader = change->reader;
    const json_t *command = node_get(node_get(change->body, "def"), "PartitionCmd");
    DdlRelation *child = relation_require_table(reader, node_get(command, "name"));
    if (child == NULL) {
        return false;
    }
    if (starts_with(change->kind, "Attach")) {
        return hierarchy_attach(reader, change->table, child, node_get(command, "bound")) &&
               indexes_copy(reader, change->table, child);
    }
    return (ends_with(change->kind, "Finalize") && child->parent == NULL) ||
           detach(reader, change->table, child);
}

static bool change_parent(const Alteration *change)
{
    DdlReader *reader = change->reader;
    DdlRelation *child = change->table;
    DdlRelation *parent =
        relation_require_table(reader, node_get(node_get(change->body, "def"), "RangeVar"));
    if (parent == NULL) {
        return false;
    }
    if (starts_with(change->kind, "Drop")) {
        return child->parent != parent || hierarchy_detach(reader, child);
    }
    if (child->parent != NULL && !relation_is_partition(child)) {
        reader_warn(reader, "table %s has several parents, and is taken as a child of %s alone",
                    child->name.name, child->parent->name.name);
        return true;
    }
    return hierarchy_attach(reader, parent, child, NULL);
}

static bool switch_triggers(const Alteration *change)
{
    triggers_enable(change->table, *change->name != '\0' ? change->name : NULL,
                    starts_with(change->kind, "Enable") && strstr(change->kind, "Replica") == NULL);
    return true;
}

static bool set_property(const Alteration *change)
{
    DdlRelation *table = change->table;
    if (ends_with(change->kind, "ForceRowSecurity")) {
        table->forces_row_security = starts_with(change->kind, "Force");
    } else if (ends_with(change->kind, "RowSecurity")) {
        table->has_row_security = starts_with(change->kind, "Enable");
    } else {
        table->is_unlogged = strcmp(change->kind, "SetUnLogged") == 0;
    }
    return true;
}

static bool set_options(const Alteration *change)
{
    tables_set_options(change->reader, change->table, node_items(node_get(change->body, "def")),
                       starts_with(change->kind, "Reset"));
    return true;
}

static bool apply(const Alteration *change)
{
    static const struct {
        bool (*apply)(const Alteration *change);
        const char *kinds;
    } COMMANDS[] = {
        {add_constraints, "AddConstraint"},
        {move_partition, "AttachPartition DetachPartition DetachPartitionFinalize"},
        {alter_column, "ColumnDefault AddIdentity DropIdentity AlterColumnType SetNotNull "
                       "DropNotNull DropExpression SetExpression"},
        {add_column, "AddColumn"},
        {drop_column, "DropColumn"},
        {change_constraint, "DropConstraint AlterConstraint ValidateConstraint"},
        {change_parent, "AddInherit DropInherit"},
        {switch_triggers, "EnableTrig EnableAlwaysTrig EnableReplicaTrig EnableTrigAll "
                          "EnableTrigUser DisableTrig DisableTrigAll DisableTrigUser"},
        {set_property, "EnableRowSecurity DisableRowSecurity ForceRowSecurity NoForceRowSecurity "
                       "SetLogged SetUnLogged"},
        {set_options, "SetRelOptions ResetRelOptions"},
    };
    if (change->table->kind != DDL_TABLE) {
        if (strcmp(change->kind, "SetRelOptions") == 0) {
            views_set_options(change->table, node_items(node_get(change->body, "def")));
        }
        return true;
    }
    for (int32_t i = 0; i < LENGTH_OF(COMMANDS); i++) {
        if (name_is_among(change->kind, COMMANDS[i].kinds)) {
            return COMMANDS[i].apply(change);
        }
    }
    return true;
}

static bool spend_on_tree(DdlReader *reader, const DdlRelation *table)
{
    int64_t visits = 0;
    for (const DdlRelation *at = table; at != NULL; at = relation_walk(table, at)) {
        visits += 1 + at->dependent_count + at->index_count + at->check_count;
    }
    return reader_spend(reader, visits * STEPS_OF_A_VISIT);
}

static bool spend_on_partitions(const Alteration *change)
{
    return !name_is_among(change->kind, "DropColumn DropConstraint") ||
           spend_on_tree(change->reader, change->table);
}

/* IF EXISTS lets it be absent, and ALTER TABLE also takes an index. */
static bool is_ignored(const DdlReader *reader, const json_t *body)
{
    const QualifiedName name = name_of_range(node_get(body, "relation"));
    return relation_find(reader, name) == NULL &&
           (node_flag(body, "missing_ok") || name_find(reader, NAME_OF_INDEX, name) >= 0);
}

Alteration alteration_begin(DdlReader *reader, DdlRelation *table, const json_t *body)
{
    const json_t *range = node_get(body, "relation");
    return (Alteration){.reader = reader,
                        .table = table,
                        .text = sql_past(sql_name_end(reader_text_at(reader, range)), ")"),
                        .recurses = node_flag(range, "inh"),
                        .commands = node_get(body, "cmds")};
}

bool alteration_next(Alteration *change)
{
    if (change->next == list_length(change->commands)) {
        return false;
    }
    change->text = change->next > 0 ? sql_find(change->text, ",").end : change->text;
    change->body = node_get(list_item(change->commands, change->next++), "AlterTableCmd");
    change->kind = node_text(change->body, "subtype");
    change->kind += starts_with(change->kind, "AT_") ? strlen("AT_") : 0;
    change->name = node_text(change->body, "name");
    change->reader->location = (int32_t)(token_at(change->text).start - change->reader->sql);
    return true;
}

bool alteration_apply(const Alteration *change)
{
    return spend_on_partitions(change) && apply(change);
}

bool alter_table(DdlReader *reader, const json_t *body)
{
    if (node_says(body, "objtype", "OBJECT_TYPE") || node_says(body, "objtype", "OBJECT_INDEX") ||
        is_ignored(reader, body)) {
        return true;
    }
    const json_t *range = node_get(body, "relation");
    reader_point_at(reader, range);
    DdlRelation *table = relation_require(reader, name_of_range(range));
    bool ok = table != NULL;
    for (Alteration change = alteration_begin(reader, table, body);
         ok && alteration_next(&change);) {
        ok = alteration_apply(&change);
    }
    return ok;
}

static bool move_relation(DdlReader *reader, DdlRelation *relation, QualifiedName to)
{
    const QualifiedName from = relation->name;
    name_forget(reader, NAME_OF_RELATION, from);
    relation->name = to;
    bool ok = name_claim(reader, NAME_OF_RELATION, to, relation->number);
    for (int32_t i = 0; ok && to.schema != from.schema && i < relation->index_count; i++) {
        const char *index = relation->indexes[i].index.name;
        name_forget(reader, NAME_OF_INDEX, (QualifiedName){from.schema, index});
        ok = name_claim(reader, NAME_OF_INDEX, (QualifiedName){to.schema, index}, relation->number);
    }
    return ok;
}

/* `to` has either a schema or a name, and the other stays as it is. */
static QualifiedName moved_name(QualifiedName from, QualifiedName to)
{
    return (QualifiedName){to.schema != NULL ? to.schema : from.schema,
                           to.name != NULL ? to.name : from.name};
}

static bool move_object(DdlReader *reader, const json_t *body, const char *kind, QualifiedName to)
{
    const json_t *object = node_get(body, "object");
    if (node_get(body, "relation") != NULL) {
        const QualifiedName name = name_of_range(node_get(body, "relation"));
        const int32_t owner = name_find_anywhere(reader, NAME_OF_INDEX, name);
        if (owner >= 0 && to.name != NULL) {
            DdlRelation *table = reader->relations[owner];
            return indexes_rename(reader, table, indexes_find(table, name.name), to.name);
        }
        if (is_ignored(reader, body) || strcmp(kind, "OBJECT_INDEX") == 0 ||
            (strcmp(kind, "OBJECT_SEQUENCE") == 0 && relation_find(reader, name) == NULL)) {
            return true;
        }
        DdlRelation *relation = relation_require(reader, name);
        return relation != NULL && move_relation(reader, relation, moved_name(relation->name, to));
    }
    if (name_is_among(kind, "OBJECT_TYPE OBJECT_DOMAIN")) {
        const DdlType *type = types_find(reader, name_of_list(node_items(object)));
        return type == NULL || types_rename(reader, type->name, moved_name(type->name, to));
    }
    DdlRoutine *routine = routines_find(reader, node_get(object, "ObjectWithArgs"));
    return routine == NULL ||
           routines_rename(reader, routine, moved_name(routine->routine.name, to));
}

static bool rename_part(DdlReader *reader, const json_t *body, const char *to)
{
    DdlRelation *relation = relation_require(reader, name_of_range(node_get(body, "relation")));
    const char *from = node_text(body, "subname");
    if (relation == NULL || !spend_on_tree(reader, relation)) {
        return false;
    }
    if (node_says(body, "renameType", "OBJECT_COLUMN")) {
        return columns_rename(reader, relation, from, to);
    }
    if (node_says(body, "renameType", "OBJECT_TABCONSTRAINT")) {
        return constraints_rename(reader, relation, from, to);
    }
    const bool is_trigger = node_says(body, "renameType", "OBJECT_TRIGGER");
    const int32_t found =
        is_trigger ? triggers_find(relation, from) : policies_find(relation, from);
    if (found >= 0) {
        *(is_trigger ? &relation->triggers[found].trigger.name
                     : &relation->policies[found].policy.name) = to;
    }
    return true;
}

bool alter_name(DdlReader *reader, const json_t *body)
{
    const char *kind = node_text(body, "renameType");
    const char *to = reader_word(reader, body, "newname");
    if (name_is_among(kind, "OBJECT_COLUMN OBJECT_TABCONSTRAINT OBJECT_TRIGGER OBJECT_POLICY")) {
        return is_ignored(reader, body) || rename_part(reader, body, to);
    }
    if (strcmp(kind, "OBJECT_SCHEMA") == 0) {
        return reader_fail(reader, "a schema cannot be renamed here; give the files its last "
                                   "name throughout, or use the output of pg_dump --schema-only");
    }
    return node_get(body, "subname") != NULL ||
           move_object(reader, body, kind, (QualifiedName){NULL, to});
}

bool alter_schema(DdlReader *reader, const json_t *body)
{
    QualifiedName to;
    return name_new(reader, (QualifiedName){node_text(body, "newschema"), ""}, &to) &&
           move_object(reader, body, node_text(body, "objectType"),
                       (QualifiedName){to.schema, NULL});
}
