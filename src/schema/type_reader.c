#include "schema/type_reader.h"

#include "sql/fragments.h"

#include <string.h>

/* As SQL spells the parser's own names for them. */
static const char *usual_spelling(const char *name)
{
    static const char *const spellings[][2] = {
        {"int2", "smallint"},
        {"int4", "integer"},
        {"int8", "bigint"},
        {"float4", "real"},
        {"float8", "double precision"},
        {"bool", "boolean"},
        {"char", "\"char\""},
    };
    for (int32_t i = 0; i < LENGTH_OF(spellings); i++) {
        if (strcmp(name, spellings[i][0]) == 0) {
            return spellings[i][1];
        }
    }
    return name;
}

const char *qualified_name_sql(Arena *arena, QualifiedName name)
{
    if (name.schema == NULL) {
        return sql_name_in_quotes(arena, name.name);
    }
    const bool is_public = strcmp(name.schema, "public") == 0;
    return arena_printf(arena, "%s.%s",
                        is_public ? name.schema : sql_name_in_quotes(arena, name.schema),
                        sql_plain_name(arena, name.name));
}

static void append_modifiers(Arena *arena, Text *text, const json_t *modifiers)
{
    for (int32_t i = 0; i < list_length(modifiers); i++) {
        const json_t *modifier = list_item(modifiers, i);
        const json_t *word = node_field(modifier, "ColumnRef", "fields");
        text_append(text, i == 0 ? "(" : ",");
        if (word != NULL) {
            text_append(text, sql_plain_name(arena, node_name(word, 0)));
        } else if (node_field(modifier, "A_Const", "sval") != NULL) {
            text_append_quoted(text, node_string(modifier), '\'');
        } else {
            text_printf(text, "%d", node_count(modifier));
        }
    }
    text_append(text, list_length(modifiers) > 0 ? ")" : "");
}

static SqlType built_in_type(Arena *arena, const char *name, const json_t *modifiers,
                             Text *spelling)
{
    SqlType type = {.kind = type_kind_named(name), .is_padded = strcmp(name, "bpchar") == 0};
    if (type.kind == TYPE_TEXT || type.kind == TYPE_NUMERIC) {
        type.length = node_count(list_item(modifiers, 0));
        type.scale = node_count(list_item(modifiers, 1));
    }
    const char *usual = type.is_padded && type.length > 0 ? "char" : usual_spelling(name);
    if (usual != name) {
        text_append(spelling, usual);
    } else {
        text_append(spelling, sql_plain_name(arena, name));
    }
    /* An interval's modifier is a mask of its fields, which changes neither size nor order. */
    if (type.kind != TYPE_INTERVAL) {
        append_modifiers(arena, spelling, modifiers);
    }
    return type;
}

SqlType sql_type_of(Arena *arena, const Schema *schema, const json_t *type_name)
{
    const json_t *body = node_get(type_name, "TypeName");
    body = body != NULL ? body : type_name;
    const json_t *names = node_get(body, "names");
    const char *qualifier = node_name(names, 1);
    const QualifiedName name = {*qualifier != '\0' ? qualifier : NULL, node_name(names, 0)};
    const bool is_catalog = strcmp(qualifier, "pg_catalog") == 0;
    /* The server looks in pg_catalog first. */
    const bool is_built_in =
        is_catalog || (name.schema == NULL && type_kind_named(name.name) != TYPE_OTHER);
    const NamedType *named = schema == NULL || is_built_in ? NULL : schema_find_type(schema, name);

    Text spelling = {0};
    SqlType type;
    if (named != NULL) {
        type = named->type;
        text_append(&spelling, qualified_name_sql(arena, named->name));
    } else {
        if (name.schema != NULL && !is_catalog) {
            text_append(&spelling, sql_plain_name(arena, name.schema));
            text_append_char(&spelling, '.');
        }
        type = built_in_type(arena, name.name, node_get(body, "typmods"), &spelling);
    }
    if (node_get(body, "arrayBounds") != NULL) {
        type.is_array = true;
        text_append(&spelling, "[]");
    }
    type.sql = arena_take_text(arena, &spelling);
    return type;
}
