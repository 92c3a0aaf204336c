/* rewrite_ddl MAJOR_VERSION FILE: reads the DDL, and writes it again for that version. */
#include "base/file.h"
#include "schema/ddl.h"

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    if (count != 3) {
        return 2;
    }
    const long version = strtol(arguments[1], NULL, 10);
    Arena arena = {0};
    Text text = {0};
    Schema schema;
    Error error;
    const bool is_read =
        ddl_file_read(arguments[2], MAX_TEXT_FILE_BYTES, &text, &error) &&
        ddl_read(&arena, &(DdlFile){.path = arguments[2], .text = text_string(&text)}, 1, &schema,
                 &(Words){0}, &error);
    for (DdlPart part = DDL_BEFORE_ROWS; is_read && part <= DDL_AFTER_ROWS; part++) {
        const Words statements = ddl_write(
            &arena, &schema, part, (DdlDialect){version >= 11, version >= 10, version >= 18});
        for (int32_t i = 0; i < statements.count; i++) {
            printf("%s;\n", statements.items[i]);
        }
    }
    if (!is_read) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    text_free(&text);
    arena_free(&arena);
    return is_read ? 0 : 2;
}
