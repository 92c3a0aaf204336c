#include "report/text/advice_ddl.h"

#include "postgres/locks/lock_table.h"
#include "report/text/advice_words.h"
#include "report/text/wrap.h"
#include "schema/ddl.h"

#include <math.h>
#include <stdlib.h>

/* Wrapping makes spaces of any line breaks in a name, so nothing leaves the comment. */
static void write_comment(Text *text, const char *paragraph)
{
    Text lines = {0};
    wrap_words(&lines, 3, paragraph);
    for (size_t i = 0; i < lines.length; i++) {
        if (i == 0 || lines.bytes[i - 1] == '\n') {
            lines.bytes[i] = lines.bytes[i + 1] = '-';
        }
    }
    text_printf(text, "%s--\n", text_string(&lines));
    text_free(&lines);
}

/* A command on the whole table locks each partition, with its indexes and its TOAST table. */
static Settings needed_settings(Arena *arena, const Advice *advice)
{
    const Table *table = outlook_table(&advice->contest.last);
    const Layout layout = advice->best->last.layout;
    const double locks =
        layout_leaves(layout) * (1 + table->index_count + 2 * table_has_toast(table));
    Settings settings = {0};
    settings_put_all(arena, &settings, advice->mends);
    Scenario roomier = *advice->built;
    while (2 * locks > (double)lock_table_capacity(&roomier)) {
        roomier.server.max_locks_per_transaction *= 2;
        settings_put(arena, &settings, "server.max_locks_per_transaction",
                     arena_printf(arena, "%d", roomier.server.max_locks_per_transaction));
    }
    return settings;
}

static void write_settings(Arena *arena, const Advice *advice, Text *text)
{
    const Words settings = mend_words(arena, needed_settings(arena, advice));
    write_comment(text, settings.count == 0
                            ? "The server's settings can stay as they are."
                            : "The server needs these settings first, for the load and for "
                              "commands on the whole table. A new max_locks_per_transaction takes "
                              "a restart, of the standbys first.");
    for (int32_t i = 0; i < settings.count; i++) {
        text_printf(text, "-- alter system set %s;\n", settings.items[i]);
    }
}

static void write_upkeep(Arena *arena, const Advice *advice, Text *text)
{
    const Trial *trial = &advice->best->last;
    const Table *table = outlook_table(&advice->contest.last);
    const char *interval = interval_words(arena, trial->layout.interval);
    if (interval != NULL) {
        write_comment(text, arena_printf(arena,
                                         "A row that no partition admits is an error. Have a job, "
                                         "such as pg_partman's, make each partition of %s ahead of "
                                         "time%s.",
                                         interval,
                                         table->calendar.retention_s > 0
                                             ? ", and drop those that are past the retention"
                                             : ""));
    } else if (!trial->is_kept && (trial->layout.strategy == PARTITION_RANGE ||
                                   trial->layout.strategy == PARTITION_LIST)) {
        write_comment(text, "The bounds follow the values that the model assumes for the key. "
                            "Check them against the real ones, and add partitions as new values "
                            "come.");
    }
}

void advice_format_ddl(const Advice *advice, Text *text)
{
    Arena arena = {0};
    const double version = strtod(advice->built->server.version, NULL);
    const DdlDialect dialect = {.has_partitioned_indexes = version >= 11,
                                .has_identity = version >= 10,
                                .has_unchecked_parent_keys = version >= 18};
    write_comment(text, advice_sentences(&arena, advice).items[0]);
    write_comment(text, "This builds the whole schema in an empty database, as partsim knows it: "
                        "without owners, privileges or storage parameters other than fillfactor.");
    for (int32_t i = 0; i < advice->changes.count; i++) {
        write_comment(text, advice->changes.items[i]);
    }
    write_upkeep(&arena, advice, text);
    write_settings(&arena, advice, text);
    text_append(text, "\nset timezone = 'UTC';\n");
    for (DdlPart part = DDL_BEFORE_ROWS; part <= DDL_AFTER_ROWS; part++) {
        const Words statements = ddl_write(&arena, &advice->built->schema, part, dialect);
        for (int32_t i = 0; i < statements.count; i++) {
            text_printf(text, "%s;\n", statements.items[i]);
        }
    }
    arena_free(&arena);
}
