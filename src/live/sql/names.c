#include "live/sql/names.h"

#include "schema/partitions.h"

#include <string.h>

const char *sql_quoted_string(Arena *arena, const char *text)
{
    Text quoted = {0};
    text_append(&quoted, strchr(text, '\\') != NULL ? "E'" : "'");
    for (; *text != '\0'; text++) {
        if (*text == '\'' || *text == '\\') {
            text_append_char(&quoted, *text);
        }
        text_append_char(&quoted, *text);
    }
    text_append_char(&quoted, '\'');
    return arena_take_text(arena, &quoted);
}

const char *sql_relation_name(const SqlTarget *target, QualifiedName name)
{
    Arena *arena = target->arena;
    const char *schema = target->only_schema != NULL ? target->only_schema : name.schema;
    return arena_printf(arena, "%s.%s", sql_name_in_quotes(arena, schema),
                        sql_name_in_quotes(arena, name.name));
}

const char *sql_partition_name(const SqlTarget *target, const Table *table, int32_t partition)
{
    return sql_relation_name(target, partition_name(target->arena, table, partition));
}

const char *sql_column_name(const SqlTarget *target, const Table *table, int32_t column)
{
    return sql_name_in_quotes(target->arena, table->columns[column].name);
}

QualifiedName numbered_partition_name(Arena *arena, const Table *table, int32_t number)
{
    const QualifiedName next = partition_next_name(arena, table);
    size_t length = strlen(next.name);
    while (is_digit(next.name[length - 1])) {
        length--;
    }
    const char *start = arena_substring(arena, next.name, length);
    return (QualifiedName){next.schema,
                           number < 0 ? start : arena_printf(arena, "%s%d", start, number)};
}

static Words schemas_in_use(Arena *arena, const Schema *schema)
{
    Words names = {0};
    words_add(arena, &names, "public");
    for (int32_t i = 0; i < schema->table_count; i++) {
        words_add_once(arena, &names, schema->tables[i].name.schema);
    }
    for (int32_t i = 0; i < schema->view_count; i++) {
        words_add_once(arena, &names, schema->views[i].name.schema);
    }
    for (int32_t i = 0; i < schema->routine_count; i++) {
        words_add_once(arena, &names, schema->routines[i].name.schema);
    }
    for (int32_t i = 0; i < schema->type_count; i++) {
        words_add_once(arena, &names, schema->types[i].name.schema);
    }
    return names;
}

const char *sql_search_path(const SqlTarget *target)
{
    if (target->only_schema != NULL) {
        return target->only_schema;
    }
    const Schema *schema = &target->scenario->schema;
    const Words names =
        schema->search_path.count > 0 ? schema->search_path : schemas_in_use(target->arena, schema);
    Text path = {0};
    for (int32_t i = 0; i < names.count; i++) {
        text_append(&path, i > 0 ? "," : "");
        text_append_quoted(&path, names.items[i], '"');
    }
    return arena_take_text(target->arena, &path);
}
