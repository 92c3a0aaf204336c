#include "schema/ddl/drop.h"

#include "schema/ddl/columns.h"
#include "schema/ddl/expressions.h"
#include "schema/ddl/hierarchy.h"
#include "schema/ddl/indexes.h"
#include "schema/ddl/relations.h"
#include "schema/ddl/routines.h"
#include "schema/ddl/triggers.h"
#include "schema/ddl/types.h"
#include "schema/ddl/views.h"

#include <string.h>

/* All relations that one statement drops, since they may depend on each other. */
typedef struct {
    DdlReader *reader;
    bool cascades;
    bool may_be_absent;
    DdlRelation **relations;
    int32_t count;
} Dropping;

static void doom(Dropping *dropping, DdlRelation *relation)
{
    if (!relation->is_dropped) {
        relation->is_dropped = true;
        *ARENA_PUSH(&dropping->reader->scratch, dropping->relations, dropping->count) = relation;
    }
}

static bool may_cascade(const Dropping *dropping, const DdlRelation *relation,
                        const DdlRelation *dependent)
{
    return dropping->cascades ||
           reader_fail(dropping->reader,
                       "%s cannot be dropped without CASCADE, because %s depends on it",
                       relation->name.name, dependent->name.name);
}

static bool drop_dependent(Dropping *dropping, const DdlRelation *relation, DdlRelation *other)
{
    bool depends = views_use(other, relation);
    if (depends) {
        doom(dropping, other);
    }
    for (int32_t i = other->foreign_key_count - 1; i >= 0; i--) {
        if (other->foreign_keys[i].referenced == relation) {
            depends = true;
            REMOVE_AT(other->foreign_keys, other->foreign_key_count, i);
        }
    }
    return !depends || may_cascade(dropping, relation, other);
}

static bool drop_relation(Dropping *dropping, DdlRelation *relation)
{
    for (DdlRelation *child = relation->first_child; child != NULL; child = child->next) {
        if (!child->is_dropped && !relation_is_partition(child) &&
            !may_cascade(dropping, relation, child)) {
            return false;
        }
        doom(dropping, child);
    }
    for (int32_t i = 0; i < relation->dependent_count; i++) {
        DdlRelation *other = relation->dependents[i];
        if (!other->is_dropped && !drop_dependent(dropping, relation, other)) {
            return false;
        }
    }
    name_forget(dropping->reader, NAME_OF_RELATION, relation->name);
    for (int32_t i = 0; i < relation->index_count; i++) {
        name_forget(dropping->reader, NAME_OF_INDEX,
                    (QualifiedName){relation->name.schema, relation->indexes[i].index.name});
    }
    hierarchy_unlink(relation);
    return true;
}

static bool name_relation(Dropping *dropping, QualifiedName name, bool may_be_absent)
{
    DdlRelation *relation = may_be_absent ? relation_find(dropping->reader, name)
                                          : relation_require(dropping->reader, name);
    if (relation != NULL) {
        doom(dropping, relation);
    }
    return relation != NULL || may_be_absent;
}

static void drop_schema(Dropping *dropping, const char *schema)
{
    DdlReader *reader = dropping->reader;
    for (int32_t i = 0; i < reader->relation_count; i++) {
        if (strcmp(reader->relations[i]->name.schema, schema) == 0) {
            doom(dropping, reader->relations[i]);
        }
    }
    for (int32_t i = 0; i < reader->routine_count; i++) {
        reader->routines[i]->is_dropped |=
            strcmp(reader->routines[i]->routine.name.schema, schema) == 0;
    }
    for (int32_t i = 0; i < reader->type_count; i++) {
        if (strcmp(reader->types[i]->name.schema, schema) == 0) {
            types_drop(reader, reader->types[i]->name);
        }
    }
}

static bool drop_index(const Dropping *dropping, QualifiedName name)
{
    DdlReader *reader = dropping->reader;
    const int32_t owner = dropping->may_be_absent ? name_find(reader, NAME_OF_INDEX, name)
                                                  : name_find_anywhere(reader, NAME_OF_INDEX, name);
    if (owner < 0) {
        return dropping->may_be_absent ||
               reader_fail(reader, "no index %s has been created at this point", name.name);
    }
    DdlRelation *table = reader->relations[owner];
    indexes_drop(reader, table, indexes_find(table, name.name));
    return true;
}

static bool drop_part(const Dropping *dropping, const json_t *names, bool is_trigger)
{
    DdlReader *reader = dropping->reader;
    const char *name = node_name(names, 0);
    const QualifiedName owner = {list_length(names) > 2 ? node_name(names, 2) : NULL,
                                 node_name(names, 1)};
    DdlRelation *relation =
        dropping->may_be_absent ? relation_find(reader, owner) : relation_require(reader, owner);
    if (relation == NULL) {
        return dropping->may_be_absent;
    }
    const int32_t found =
        is_trigger ? triggers_find(relation, name) : policies_find(relation, name);
    if (found < 0) {
        return dropping->may_be_absent || reader_fail(reader, "%s has no %s %s", owner.name,
                                                      is_trigger ? "trigger" : "policy", name);
    }
    if (is_trigger) {
        REMOVE_AT(relation->triggers, relation->trigger_count, found);
    } else {
        REMOVE_AT(relation->policies, relation->policy_count, found);
    }
    return true;
}

static bool calls(const char *sql, const char *function)
{
    char name[MAX_NAME_BYTES + 1];
    for (SqlPiece token = token_at(sql != NULL ? sql : ""); token.kind != PIECE_END;
         token = token_at(token.end)) {
        token_copy_name(token, name);
        if (strcmp(name, function) == 0 && sql_after(token.end, "(") != NULL) {
            return true;
        }
    }
    return false;
}

static void drop_callers(Dropping *dropping, DdlRelation *relation, const DdlRoutine *routine)
{
    const char *name = routine->routine.name.name;
    if (calls(relation->view.query_sql, name)) {
        doom(dropping, relation);
    }
    for (int32_t i = relation->index_count - 1; i >= 0; i--) {
        if (calls(relation->indexes[i].signature, name)) {
            indexes_drop(dropping->reader, relation, i);
        }
    }
    for (int32_t i = relation->trigger_count - 1; i >= 0; i--) {
        if (relation->triggers[i].routine == routine) {
            REMOVE_AT(relation->triggers, relation->trigger_count, i);
        }
    }
    for (int32_t i = relation->policy_count - 1; i >= 0; i--) {
        const Policy *policy = &relation->policies[i].policy;
        if (calls(policy->using_sql, name) || calls(policy->check_sql, name)) {
            REMOVE_AT(relation->policies, relation->policy_count, i);
        }
    }
}

/* Nothing records who uses a routine or a type, so each such statement looks at every relation. */
static bool may_search_all(DdlReader *reader)
{
    return reader_spend(reader, (int64_t)reader->relation_count * STEPS_OF_A_VISIT);
}

static bool drop_routine(Dropping *dropping, DdlRoutine *routine)
{
    DdlReader *reader = dropping->reader;
    routine->is_dropped = true;
    for (int32_t i = 0; dropping->cascades && i < reader->relation_count; i++) {
        if (!reader->relations[i]->is_dropped) {
            drop_callers(dropping, reader->relations[i], routine);
        }
    }
    return !dropping->cascades || may_search_all(reader);
}

static bool drop_columns_of_type(Dropping *dropping, DdlRelation *relation, const DdlType *type)
{
    for (int32_t i = relation->column_count - 1; !relation->is_dropped && i >= 0; i--) {
        if (relation->columns[i].type.named != type) {
            continue;
        }
        if (relation->view.query_sql != NULL) {
            doom(dropping, relation);
        } else if (!columns_drop(dropping->reader, relation, relation->columns[i].column.name)) {
            return false;
        }
    }
    return true;
}

static bool drop_type(Dropping *dropping, QualifiedName name)
{
    DdlReader *reader = dropping->reader;
    const DdlType *type = dropping->cascades ? types_find(reader, name) : NULL;
    bool ok = type == NULL || may_search_all(reader);
    for (int32_t i = 0; ok && type != NULL && i < reader->relation_count; i++) {
        ok = drop_columns_of_type(dropping, reader->relations[i], type);
    }
    types_drop(reader, name);
    return ok;
}

static bool drop_object(Dropping *dropping, const char *kind, const json_t *object)
{
    DdlReader *reader = dropping->reader;
    const json_t *names = node_items(object);
    if (name_is_among(kind, "OBJECT_TABLE OBJECT_VIEW OBJECT_MATVIEW OBJECT_FOREIGN_TABLE")) {
        return name_relation(dropping, name_of_list(names), dropping->may_be_absent);
    }
    if (name_is_among(kind, "OBJECT_SEQUENCE")) {
        return name_relation(dropping, name_of_list(names), true);
    }
    if (name_is_among(kind, "OBJECT_INDEX")) {
        return drop_index(dropping, name_of_list(names));
    }
    if (name_is_among(kind, "OBJECT_TRIGGER OBJECT_POLICY")) {
        return drop_part(dropping, names, name_is_among(kind, "OBJECT_TRIGGER"));
    }
    if (name_is_among(kind, "OBJECT_TYPE OBJECT_DOMAIN")) {
        return drop_type(dropping, name_of_list(node_field(object, "TypeName", "names")));
    }
    if (name_is_among(kind, "OBJECT_SCHEMA")) {
        drop_schema(dropping, node_text(node_get(object, "String"), "sval"));
        return may_search_all(reader);
    }
    DdlRoutine *routine = routines_find(reader, node_get(object, "ObjectWithArgs"));
    return routine == NULL || drop_routine(dropping, routine);
}

static bool drop_doomed(Dropping *dropping)
{
    for (int32_t i = 0; i < dropping->count; i++) {
        if (!drop_relation(dropping, dropping->relations[i])) {
            return false;
        }
    }
    return true;
}

bool drop_views_of_column(DdlReader *reader, const DdlRelation *table, const char *column)
{
    Dropping dropping = {.reader = reader, .cascades = true};
    for (const DdlRelation *at = table; at != NULL; at = relation_walk(table, at)) {
        for (int32_t i = 0; i < at->dependent_count; i++) {
            DdlRelation *view = at->dependents[i];
            if (views_use_column(view, at, column)) {
                doom(&dropping, view);
            }
        }
    }
    return drop_doomed(&dropping);
}

bool drop_objects(DdlReader *reader, const json_t *body)
{
    Dropping dropping = {.reader = reader,
                         .cascades = node_says(body, "behavior", "DROP_CASCADE"),
                         .may_be_absent = node_flag(body, "missing_ok")};
    const json_t *objects = node_get(body, "objects");
    for (int32_t i = 0; i < list_length(objects); i++) {
        if (!drop_object(&dropping, node_text(body, "removeType"), list_item(objects, i))) {
            return false;
        }
    }
    return drop_doomed(&dropping);
}
