#include "schema/ddl/types.h"

#include "schema/ddl/names.h"
#include "schema/type_reader.h"

#include <string.h>

DdlType *types_find(const DdlReader *reader, QualifiedName name)
{
    const bool is_built_in = name.schema == NULL && type_kind_named(name.name) != TYPE_OTHER;
    const int32_t position = reader->type_count == 0 || is_built_in
                                 ? -1
                                 : name_find_anywhere(reader, NAME_OF_TYPE, name);
    return position >= 0 ? reader->types[position] : NULL;
}

static SqlType type_of(const DdlType *type)
{
    if (type->labels != NULL) {
        return (SqlType){.kind = TYPE_ENUM, .labels = type->labels};
    }
    return type->definition_sql != NULL ? (SqlType){.kind = TYPE_OTHER} : type->base.type.type;
}

DdlTypeUse types_read_use(DdlReader *reader, const json_t *type_name)
{
    DdlTypeUse use = {.named = types_find(reader, name_of_list(node_get(type_name, "names")))};
    if (use.named == NULL) {
        use.type = sql_type_of(reader->arena, NULL, type_name);
        return use;
    }
    use.type = type_of(use.named);
    use.type.is_array = use.type.is_array || node_get(type_name, "arrayBounds") != NULL;
    use.type = types_finish_use(reader->arena, use);
    return use;
}

SqlType types_finish_use(Arena *arena, DdlTypeUse use)
{
    if (use.named != NULL) {
        const bool adds_array = use.type.is_array && !type_of(use.named).is_array;
        use.type.sql = arena_printf(arena, "%s%s", qualified_name_sql(arena, use.named->name),
                                    adds_array ? "[]" : "");
    }
    return use.type;
}

/* NULL on failure. */
static DdlType *create(DdlReader *reader, QualifiedName written)
{
    DdlType *type = ARENA_NEW(&reader->scratch, DdlType, 1);
    if (!name_new(reader, written, &type->name)) {
        return NULL;
    }
    if (name_find(reader, NAME_OF_TYPE, type->name) >= 0) {
        (void)reader_fail_repeated(reader, "type %s already exists", type->name.name);
        return NULL;
    }
    name_enter(reader, NAME_OF_TYPE, type->name, reader->type_count);
    *ARENA_PUSH(&reader->scratch, reader->types, reader->type_count) = type;
    return type;
}

static bool check_label_count(DdlReader *reader, const DdlType *type)
{
    return type->labels->count <= MAX_ENUM_LABELS ||
           reader_fail(reader, "enum %s has more than %d labels", type->name.name, MAX_ENUM_LABELS);
}

bool types_create_enum(DdlReader *reader, const json_t *body)
{
    DdlType *type = create(reader, name_of_list(node_get(body, "typeName")));
    if (type == NULL) {
        return false;
    }
    type->labels = ARENA_NEW(reader->arena, Words, 1);
    *type->labels = reader_words(reader, node_get(body, "vals"));
    return check_label_count(reader, type);
}

bool types_alter_enum(DdlReader *reader, const json_t *body)
{
    const QualifiedName name = name_of_list(node_get(body, "typeName"));
    const DdlType *type = types_find(reader, name);
    if (type == NULL || type->labels == NULL) {
        return reader_fail(reader, "no enum %s has been created at this point", name.name);
    }
    Words *labels = type->labels;
    const char *label = arena_string(reader->arena, node_text(body, "newVal"));
    if (name_position(*labels, label) >= 0) {
        return node_flag(body, "skipIfNewValExists") ||
               reader_fail_repeated(reader, "enum %s already has the label %s", name.name, label);
    }
    const char *replaced = reader_word(reader, body, "oldVal");
    const char *beside = replaced != NULL ? replaced : reader_word(reader, body, "newValNeighbor");
    int32_t position = beside != NULL ? name_position(*labels, beside) : labels->count;
    if (position < 0) {
        return reader_fail(reader, "enum %s has no label %s", name.name, beside);
    }
    if (replaced == NULL) {
        position += beside != NULL && node_flag(body, "newValIsAfter");
        words_add(reader->arena, labels, label);
        for (int32_t i = labels->count - 1; i > position; i--) {
            labels->items[i] = labels->items[i - 1];
        }
    }
    labels->items[position] = label;
    return check_label_count(reader, type);
}

const char *types_default_text(DdlReader *reader, const json_t *definition, int32_t position)
{
    const json_t *constraints = node_get(definition, "constraints");
    const json_t *own = node_get(list_item(constraints, position), "Constraint");
    const char *start = sql_find(reader_text_at(reader, own), "default").end;
    const json_t *next = node_get(list_item(constraints, position + 1), "Constraint");
    const char *end = sql_find(start, ", collate").start;
    if (next != NULL && reader_text_at(reader, next) < end) {
        end = reader_text_at(reader, next);
    }
    return sql_slice(reader->arena, start, end);
}

bool types_create_domain(DdlReader *reader, const json_t *body)
{
    const DdlTypeUse base = types_read_use(reader, node_get(body, "typeName"));
    DdlType *type = create(reader, name_of_list(node_get(body, "domainname")));
    if (type == NULL) {
        return false;
    }
    type->base = base.named != NULL ? base.named->base : (DdlColumn){0};
    type->base.type = base;
    type->has_check = base.named != NULL && base.named->has_check;
    const json_t *constraints = node_get(body, "constraints");
    for (int32_t i = 0; i < list_length(constraints); i++) {
        const json_t *constraint = node_get(list_item(constraints, i), "Constraint");
        if (node_says(constraint, "contype", "CONSTR_NOTNULL")) {
            type->base.column.not_null = true;
        } else if (node_says(constraint, "contype", "CONSTR_CHECK")) {
            type->has_check = true;
        } else if (node_says(constraint, "contype", "CONSTR_DEFAULT")) {
            type->base.column.default_sql = types_default_text(reader, body, i);
        }
    }
    return true;
}

static DdlType *create_other(DdlReader *reader, QualifiedName name)
{
    DdlType *type = create(reader, name);
    if (type != NULL) {
        type->definition_sql = arena_string(reader->arena, sql_find(reader->sql, "as").start);
    }
    return type;
}

bool types_create_composite(DdlReader *reader, const json_t *body)
{
    DdlType *type = create_other(reader, name_of_range(node_get(body, "typevar")));
    const json_t *attributes = node_get(body, "coldeflist");
    for (int32_t i = 0; type != NULL && i < list_length(attributes); i++) {
        const json_t *attribute = node_get(list_item(attributes, i), "ColumnDef");
        *ARENA_PUSH(&reader->scratch, type->attributes, type->attribute_count) =
            (DdlColumn){.column.name = reader_word(reader, attribute, "colname"),
                        .type = types_read_use(reader, node_get(attribute, "typeName"))};
    }
    return type != NULL;
}

bool types_create_range(DdlReader *reader, const json_t *body)
{
    return create_other(reader, name_of_list(node_get(body, "typeName"))) != NULL;
}

bool types_rename(DdlReader *reader, QualifiedName from, QualifiedName to)
{
    if (name_find(reader, NAME_OF_TYPE, to) >= 0) {
        return reader_fail_repeated(reader, "type %s already exists", to.name);
    }
    const int32_t position = name_find(reader, NAME_OF_TYPE, from);
    name_forget(reader, NAME_OF_TYPE, from);
    reader->types[position]->name = to;
    name_enter(reader, NAME_OF_TYPE, to, position);
    return true;
}

void types_drop(DdlReader *reader, QualifiedName name)
{
    const int32_t position = name_find(reader, NAME_OF_TYPE, name);
    if (position >= 0) {
        reader->types[position]->is_dropped = true;
        name_forget(reader, NAME_OF_TYPE, reader->types[position]->name);
    }
}

/* A domain is written without its constraints, which the rows that `measure` makes up could not be
 * sure to meet. Its default and NOT NULL are in its columns. */
static const char *definition_of(Arena *arena, const DdlType *type)
{
    const char *name = qualified_name_sql(arena, type->name);
    if (type->definition_sql != NULL) {
        return arena_printf(arena, "create type %s %s", name, type->definition_sql);
    }
    if (type->labels == NULL) {
        /* Made-up values might fail its check, but that it has one decides on rewrites. */
        return arena_printf(arena, "create domain %s as %s%s", name,
                            types_finish_use(arena, type->base.type).sql,
                            type->has_check ? " check (true)" : "");
    }
    Text labels = {0};
    for (int32_t i = 0; i < type->labels->count; i++) {
        text_append(&labels, i > 0 ? ", " : "");
        text_append_quoted(&labels, type->labels->items[i], '\'');
    }
    const char *sql =
        arena_printf(arena, "create type %s as enum (%s)", name, text_string(&labels));
    text_free(&labels);
    return sql;
}

void types_finish(DdlReader *reader, Schema *schema)
{
    Arena *arena = reader->arena;
    for (int32_t i = 0; i < reader->type_count; i++) {
        const DdlType *type = reader->types[i];
        if (!type->is_dropped) {
            *ARENA_PUSH(arena, schema->types, schema->type_count) =
                (NamedType){type->name, types_finish_use(arena, (DdlTypeUse){type_of(type), type})};
            words_add(arena, &schema->preamble_sql, definition_of(arena, type));
        }
    }
}
