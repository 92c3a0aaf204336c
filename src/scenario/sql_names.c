#include "scenario/sql_names.h"

#include "sql/fragments.h"

#include <string.h>

static bool is_plain_name(const char *text)
{
    const char *at = text;
    while (is_letter(*at) || *at == '_' || (unsigned char)*at >= 0x80 ||
           (at > text && (is_digit(*at) || *at == '$'))) {
        at++;
    }
    return at > text && *at == '\0';
}

static bool is_quoted_name(const char *text)
{
    const char *at = text + (text[0] == '"' ? 1 : 0);
    while (*at != '\0' && (at[0] != '"' || at[1] == '"')) {
        at += at[0] == '"' ? 2 : 1;
    }
    return text[0] == '"' && at > text + 1 && at[0] == '"' && at[1] == '\0';
}

const char *read_sql_name(Arena *arena, const char *text)
{
    if (is_plain_name(text)) {
        return arena_lower(arena, text);
    }
    return is_quoted_name(text) ? arena_unquoted(arena, text) : NULL;
}

QualifiedName read_relation_name(Arena *arena, const char *text)
{
    const Words parts = words_split(arena, text, '.');
    if (parts.count != 1 && parts.count != 2) {
        return (QualifiedName){0};
    }
    const QualifiedName name = {parts.count == 2 ? read_sql_name(arena, parts.items[0]) : NULL,
                                read_sql_name(arena, parts.items[parts.count - 1])};
    return name.name == NULL || (parts.count == 2 && name.schema == NULL) ? (QualifiedName){0}
                                                                          : name;
}

bool find_written_relation(Arena *scratch, const Schema *schema, const char *text,
                           NamedRelation *found)
{
    QualifiedName name = read_relation_name(scratch, text);
    name.name = name.name != NULL ? name.name : text;
    if (schema_find_relation(schema, name, found)) {
        return found->table != NO_TABLE;
    }
    int32_t count = 0;
    for (int32_t i = 0; i < schema->table_count; i++) {
        const QualifiedName own = schema->tables[i].name;
        if (same_ignoring_case(own.name, name.name) &&
            (name.schema == NULL || same_ignoring_case(own.schema, name.schema))) {
            *found = (NamedRelation){i, 0, NO_VIEW, NO_SEQUENCE};
            count++;
        }
    }
    return count == 1;
}

const char *write_sql_name(Arena *arena, const char *name)
{
    if (is_plain_name(name) && strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == NULL) {
        return name;
    }
    return sql_name_in_quotes(arena, name);
}

const char *write_relation_name(Arena *arena, const Schema *schema, QualifiedName name)
{
    const char *own = write_sql_name(arena, name.name);
    const char *usual = schema->search_path.count > 0 ? schema->search_path.items[0] : "public";
    return strcmp(name.schema, usual) == 0
               ? own
               : arena_printf(arena, "%s.%s", write_sql_name(arena, name.schema), own);
}
