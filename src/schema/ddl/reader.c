#include "schema/ddl/reader.h"

#include <string.h>

void reader_point_at(DdlReader *reader, const json_t *body)
{
    const json_int_t location = json_integer_value(node_get(body, "location"));
    reader->location = location > 0 ? (int32_t)location : 0;
}

Origin reader_origin(const DdlReader *reader)
{
    Origin origin = reader->origin;
    for (int32_t i = 0; i < reader->location && reader->sql[i] != '\0'; i++) {
        origin.line += reader->sql[i] == '\n';
    }
    return origin;
}

void reader_warn(DdlReader *reader, const char *format, ...)
{
    if (++reader->warning_count > MAX_DDL_WARNINGS) {
        return;
    }
    Text text = {0};
    text_printf(&text, "%s:%d: ", reader->origin.file, reader_origin(reader).line);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    words_add_once(reader->arena, reader->warnings, arena_take_text(reader->arena, &text));
}

bool reader_check_room(DdlReader *reader, const DdlRelation *table, int32_t count, const char *what)
{
    return count < MAX_OBJECT_PARTS || reader_fail(reader, "table %s has more than %d %s",
                                                   table->name.name, MAX_OBJECT_PARTS, what);
}

bool reader_spend(DdlReader *reader, int64_t steps)
{
    reader->step_count += steps;
    return reader->step_count <= MAX_DDL_STEPS ||
           reader_fail(reader, "the statements up to here change too many columns, indexes and "
                               "partitions; dump only the tables that you need, with pg_dump "
                               "--schema-only --table");
}

const char *reader_text_at(const DdlReader *reader, const json_t *body)
{
    const json_int_t location = json_integer_value(node_get(body, "location"));
    return reader->sql + (location > 0 ? location : 0);
}

const char *reader_word(DdlReader *reader, const json_t *body, const char *field)
{
    const char *text = json_string_value(node_get(body, field));
    return text != NULL ? arena_string(reader->arena, text) : NULL;
}

Words reader_words(DdlReader *reader, const json_t *list)
{
    Words words = {0};
    for (int32_t i = 0; i < list_length(list); i++) {
        const char *word = node_text(node_get(list_item(list, i), "String"), "sval");
        words_add(reader->arena, &words, arena_string(reader->arena, word));
    }
    return words;
}

bool node_flag(const json_t *body, const char *field)
{
    return json_is_true(node_get(body, field));
}

int32_t name_position(Words names, const char *name)
{
    for (int32_t i = 0; i < names.count; i++) {
        if (strcmp(names.items[i], name) == 0) {
            return i;
        }
    }
    return -1;
}

Words names_renamed(Arena *arena, Words names, const char *from, const char *to)
{
    Words renamed = {0};
    for (int32_t i = 0; i < names.count; i++) {
        words_add(arena, &renamed, strcmp(names.items[i], from) == 0 ? to : names.items[i]);
    }
    return renamed;
}
