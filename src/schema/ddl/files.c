/* Files of DDL as text. */
#include "schema/ddl.h"

#include "base/file.h"
#include "schema/ddl/relevance.h"
#include "sql/statements.h"

bool ddl_file_read(const char *path, size_t limit_bytes, Text *text, Error *error)
{
    Text bytes = {0};
    bool read = file_read_bytes(path, limit_bytes, &bytes, error);
    if (read && (starts_with(text_string(&bytes), "PGDMP") ||
                 starts_with(text_string(&bytes), "toc.dat"))) {
        read = error_at(
            error, ERROR_INPUT, ((Origin){path, 0}),
            "this is an archive; make SQL of it with pg_restore --schema-only --file=FILE");
    }
    read = read && text_decode(text_string(&bytes), bytes.length, path, text, error);
    text_free(&bytes);
    return read;
}

const char *ddl_essentials(Arena *arena, const char *text)
{
    Text kept = {0};
    for (SqlStatements at = {.rest = text}; statements_next(&at);) {
        Arena scratch = {0};
        const char *sql = sql_slice(&scratch, at.start, at.end);
        if (*sql != '\\' && !statement_is_harmless(sql)) {
            text_printf(&kept, "%s;\n", sql);
        }
        arena_free(&scratch);
    }
    return arena_take_text(arena, &kept);
}
