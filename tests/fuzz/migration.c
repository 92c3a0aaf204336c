/* A migration: read as psql would, divided, and written out again. */
#include "fuzz/harness.h"
#include "study/migration/psql_file.h"
#include "study/migration/recipe.h"

#include <string.h>

static bool includes_a_file(const char *text)
{
    for (const char *at = strstr(text, "\\i"); at != NULL; at = strstr(at + 1, "\\i")) {
        if (at[2] != 'f') {
            return true;
        }
    }
    return false;
}

bool fuzz_migration(const char *text, Error *error)
{
    if (includes_a_file(text)) {
        return error_set(error, ERROR_INPUT, "it would read another file");
    }
    MigrationFile file;
    const bool is_read = migration_file_parse(text, "fuzzed.sql", (PsqlOptions){0}, &file, error);
    Steps divided = {0};
    for (int32_t first = 0, end = 0; is_read && first < file.steps.count; first = end) {
        end = steps_transaction_end(file.steps, first);
        const StepRole last = file.steps.items[end - 1].role;
        REQUIRE(file.steps.items[first].role != ROLE_BEGIN || last == ROLE_COMMIT ||
                last == ROLE_ROLLBACK);
        steps_add_divided(&file.arena, &divided, file.steps.items[first]);
    }
    Text written = {0};
    steps_write(is_read ? file.steps : divided, &written);
    text_free(&written);
    arena_free(&file.arena);
    return is_read;
}
