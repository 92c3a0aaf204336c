#include "schema/ddl/relations.h"

#include <string.h>

DdlRelation *relation_create(DdlReader *reader, DdlKind kind, QualifiedName name)
{
    if (!name_claim(reader, NAME_OF_RELATION, name, reader->relation_count)) {
        return NULL;
    }
    DdlRelation *relation = ARENA_NEW(&reader->scratch, DdlRelation, 1);
    *relation = (DdlRelation){.kind = kind,
                              .name = name,
                              .origin = reader->origin,
                              .number = reader->relation_count,
                              .position = -1};
    *ARENA_PUSH(&reader->scratch, reader->relations, reader->relation_count) = relation;
    return relation;
}

DdlRelation *relation_create_table(DdlReader *reader, const json_t *body, const json_t *range,
                                   bool *exists)
{
    QualifiedName name;
    if (!name_new(reader, name_of_range(range), &name)) {
        return NULL;
    }
    *exists = node_flag(body, "if_not_exists") && name_is_taken(reader, name);
    DdlRelation *table = *exists ? NULL : relation_create(reader, DDL_TABLE, name);
    if (table != NULL) {
        table->is_unlogged = node_says(range, "relpersistence", "u");
        table->is_temporary = node_says(range, "relpersistence", "t");
    }
    return table;
}

DdlRelation *relation_find(const DdlReader *reader, QualifiedName name)
{
    const int32_t position = name_find(reader, NAME_OF_RELATION, name);
    return position >= 0 ? reader->relations[position] : NULL;
}

DdlRelation *relation_require(DdlReader *reader, QualifiedName name)
{
    const int32_t position = name_find_anywhere(reader, NAME_OF_RELATION, name);
    if (position >= 0) {
        return reader->relations[position];
    }
    Words names = {0};
    for (int32_t i = 0; i < reader->relation_count; i++) {
        const DdlRelation *other = reader->relations[i];
        if (!other->is_dropped && other->kind != DDL_SEQUENCE) {
            const bool is_elsewhere = strcmp(other->name.name, name.name) == 0;
            words_add(&reader->scratch, &names,
                      is_elsewhere
                          ? arena_printf(&reader->scratch, "%s.%s", other->name.schema, name.name)
                          : other->name.name);
        }
    }
    (void)reader_fail(reader, "no table %s%s%s has been created at this point",
                      name.schema != NULL ? name.schema : "", name.schema != NULL ? "." : "",
                      name.name);
    if (names.count > 0) {
        error_suggest(reader->error, names, name.name);
    }
    return NULL;
}

DdlRelation *relation_require_table(DdlReader *reader, const json_t *range_var)
{
    reader_point_at(reader, range_var);
    DdlRelation *relation = relation_require(reader, name_of_range(range_var));
    if (relation != NULL && relation->kind != DDL_TABLE) {
        (void)reader_fail(reader, "%s is not a table", relation->name.name);
        return NULL;
    }
    return relation;
}

void relation_add_dependent(DdlReader *reader, DdlRelation *relation, DdlRelation *dependent)
{
    const int32_t count = relation->dependent_count;
    if (count == 0 || relation->dependents[count - 1] != dependent) {
        *ARENA_PUSH(&reader->scratch, relation->dependents, relation->dependent_count) = dependent;
    }
}

DdlRelation *relation_walk(const DdlRelation *top, const DdlRelation *at)
{
    if (at->first_child != NULL) {
        return at->first_child;
    }
    while (at != top && at->next == NULL) {
        at = at->parent;
    }
    return at != top ? at->next : NULL;
}

bool relation_is_within(const DdlRelation *relation, const DdlRelation *top)
{
    while (relation != NULL && relation != top) {
        relation = relation->parent;
    }
    return relation != NULL;
}

bool relation_is_partition(const DdlRelation *relation)
{
    return relation->parent != NULL && relation->parent->strategy != PARTITION_NONE;
}

DdlColumn *relation_own_column(const DdlRelation *relation, const char *name)
{
    for (int32_t i = 0; i < relation->column_count; i++) {
        const char *own = relation->columns[i].column.name;
        if (*own == *name && strcmp(own, name) == 0) {
            return &relation->columns[i];
        }
    }
    return NULL;
}

const DdlColumn *relation_column(const DdlRelation *relation, const char *name)
{
    const DdlColumn *column = NULL;
    for (; column == NULL && relation != NULL; relation = relation->parent) {
        column = relation_own_column(relation, name);
    }
    return column;
}

const DdlColumn *relation_require_column(DdlReader *reader, DdlRelation *relation, const char *name)
{
    if (relation->has_guessed_columns && relation_column(relation, name) == NULL &&
        !relation_add_column(reader, relation,
                             (DdlColumn){.column.name = arena_string(reader->arena, name),
                                         .type.type.kind = TYPE_TEXT})) {
        return NULL;
    }
    const DdlColumn *column = relation_column(relation, name);
    if (column == NULL) {
        (void)reader_fail(reader, "table %s has no column %s", relation->name.name, name);
        error_suggest(reader->error, relation_column_names(&reader->scratch, relation), name);
    }
    return column;
}

bool relation_require_columns(DdlReader *reader, DdlRelation *relation, Words names)
{
    for (int32_t i = 0; i < names.count; i++) {
        if (relation_require_column(reader, relation, names.items[i]) == NULL) {
            return false;
        }
    }
    return true;
}

typedef struct {
    DdlReader *reader;
    DdlRelation *relation;
    bool failed;
} ColumnSearch;

static bool require_named_column(void *state, const char *type, json_t *body)
{
    ColumnSearch *search = state;
    if (search->failed || strcmp(type, "ColumnRef") != 0) {
        /* A type's modifiers look like columns. */
        return !search->failed && strcmp(type, "typeName") != 0;
    }
    const char *name = node_name(node_get(body, "fields"), 0);
    if (*name != '\0' && strcmp(name, search->relation->name.name) != 0 &&
        strcmp(name, "tableoid") != 0 && relation_column(search->relation, name) == NULL) {
        reader_point_at(search->reader, body);
        search->failed = relation_require_column(search->reader, search->relation, name) == NULL;
    }
    return false;
}

bool relation_require_columns_of(DdlReader *reader, DdlRelation *relation, const json_t *expression)
{
    ColumnSearch search = {reader, relation, false};
    tree_walk(expression, require_named_column, &search);
    return !search.failed;
}

bool relation_is_not_null(const DdlRelation *relation, const char *column)
{
    for (; relation != NULL; relation = relation->parent) {
        const DdlColumn *own = relation_own_column(relation, column);
        if (own != NULL || name_position(relation->not_null_columns, column) >= 0) {
            return own == NULL || own->column.not_null;
        }
    }
    return false;
}

void relation_set_not_null(DdlReader *reader, DdlRelation *relation, const char *column,
                           bool not_null)
{
    DdlColumn *own = relation_own_column(relation, column);
    if (own != NULL) {
        own->column.not_null = not_null;
    } else if (not_null && !relation_is_not_null(relation, column)) {
        words_add(&reader->scratch, &relation->not_null_columns,
                  arena_string(&reader->scratch, column));
    }
    for (DdlRelation *at = relation; !not_null && at != NULL; at = relation_walk(relation, at)) {
        const int32_t found = name_position(at->not_null_columns, column);
        if (found >= 0) {
            at->not_null_columns.items[found] =
                at->not_null_columns.items[--at->not_null_columns.count];
        }
    }
}

Words relation_column_names(Arena *arena, const DdlRelation *relation)
{
    Words names = {0};
    if (relation->parent != NULL) {
        names = relation_column_names(arena, relation->parent);
    }
    for (int32_t i = 0; i < relation->column_count; i++) {
        words_add(arena, &names, relation->columns[i].column.name);
    }
    return names;
}

bool relation_add_column(DdlReader *reader, DdlRelation *relation, DdlColumn column)
{
    if (relation->column_count == MAX_TABLE_COLUMNS) {
        return reader_fail(reader, "table %s has more than %d columns", relation->name.name,
                           MAX_TABLE_COLUMNS);
    }
    *ARENA_PUSH(&reader->scratch, relation->columns, relation->column_count) = column;
    return reader_spend(reader, STEPS_OF_A_VISIT + relation->column_count);
}
