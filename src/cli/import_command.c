#include "base/file.h"
#include "base/path.h"
#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/log_options.h"
#include "import/catalog_reader.h"
#include "import/import.h"
#include "live/server/dsn.h"

#include <string.h>
#include <sys/stat.h>

/* pgbench runs at most 128 scripts. */
enum { DEFAULT_STATEMENTS = 20, MAX_STATEMENTS = 100 };

static const Option OPTIONS[] = {
    {"dsn", "DSN", "read this database, as any role that can connect to it", false},
    {"schema", "FILE", "read the output of pg_dump --schema-only instead; - is standard input",
     false},
    {"log", "FILE",
     "take the workload from a server's stderr, csvlog or jsonlog; - is standard input", true},
    {"log-line-prefix", "TEXT", "the server's log_line_prefix, unless it is a usual one", false},
    {"log-database", "NAME", "whose lines to take (default: the one that uses the schema most)",
     false},
    {"log-sample-rate", "SHARE", "the server's log_transaction_sample_rate (default 1)", false},
    {"table", "NAME", "take this table, and no partitioned one that is not named", true},
    {"statements", "N",
     "how many of the most called statements to take (default 20; of a log, 100 transactions)",
     false},
    {"out", "FILE", "write the scenario here, and its schema beside it as NAME.schema.sql", false},
    {NULL, NULL, NULL, false},
};

static bool read_inventory(Inventory *inventory, const char *dsn, const char *dump, Error *error)
{
    if ((dsn == NULL) == (dump == NULL)) {
        return error_set(error, ERROR_INPUT,
                         "give either --dsn DSN or --schema FILE; partsim never picks a server");
    }
    return dsn != NULL ? inventory_read_database(inventory, dsn, error)
                       : inventory_read_dump(inventory,
                                             strcmp(dump, "-") == 0 ? "/dev/stdin" : dump, error);
}

/* NULL if the scenario goes to a pipe or a device, beside which nothing can lie. */
static const char *schema_file_for(Arena *arena, const char *out)
{
    struct stat status;
    if (out == NULL || starts_with(out, "/dev/") ||
        (stat(out, &status) == 0 && !S_ISREG(status.st_mode))) {
        return NULL;
    }
    char *stem = path_stem(arena, out);
    /* In a scenario, these would divide the name or quote it. */
    for (char *at = strpbrk(stem, ",\"()"); at != NULL; at = strpbrk(at, ",\"()")) {
        *at = '_';
    }
    return arena_printf(arena, "%s.schema.sql", skip_spaces(stem));
}

static bool write_files(Inventory *inventory, const char *out, const char *schema_file,
                        const char *dump, const Text *scenario, Error *error)
{
    const char *path =
        schema_file != NULL ? path_beside(&inventory->arena, out, schema_file) : NULL;
    const bool has_schema = path == NULL || (dump != NULL && path_is_same_file(path, dump));
    return (dump == NULL || path_check_output(out, dump, error)) &&
           file_write_text(out, scenario, error) &&
           (has_schema || file_write(path, inventory->ddl, strlen(inventory->ddl), error));
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    Inventory inventory;
    inventory_init(&inventory);
    const char *dsn = dsn_take_argument(&inventory.arena, arguments_value(arguments, "dsn"));
    const char *dump = arguments_value(arguments, "schema");
    const char *out = arguments_value(arguments, "out");
    const bool has_log = arguments_values(arguments, "log").count > 0;
    ImportChoice choice = {arguments_values(arguments, "table"),
                           has_log ? MAX_STATEMENTS : DEFAULT_STATEMENTS,
                           schema_file_for(&inventory.arena, out), NULL};
    Text text = {0};
    bool done =
        arguments_integer(arguments, "statements", 1, MAX_STATEMENTS, &choice.statements, error) &&
        dsn_is_not_among(arguments_values(arguments, "schema"), error) &&
        log_options_check(arguments, error) && read_inventory(&inventory, dsn, dump, error) &&
        log_options_read(arguments, &inventory, &choice.log, error) &&
        import_scenario(&inventory, &choice, &text, error);
    console_warnings(inventory.warnings.items, inventory.warnings.count);
    done =
        done && (out != NULL ? write_files(&inventory, out, choice.schema_file, dump, &text, error)
                             : console_output(&text, error));
    text_free(&text);
    server_log_free(choice.log);
    inventory_free(&inventory);
    return done ? EXIT_DONE : EXIT_FAULT;
}

const Command import_command = {
    .name = "import",
    .operands = "",
    .summary = "write a scenario from a real database, or from its dump",
    .description =
        "Writes a commented scenario with the database's version, settings, schema and sizes and, "
        "where pg_stat_statements is installed, its busiest statements. What cannot be modelled is "
        "listed with its share of the calls.\n"
        "It reads the catalogs in one read-only transaction, and blocks no query or write. A dump "
        "gives only the schema.",
    .example =
        "partsim import --dsn 'host=replica dbname=app user=reader' --out app.ini\n"
        "partsim import --schema app-schema.sql --table billing.orders\n"
        "zcat postgresql.log.gz | partsim import --schema app-schema.sql --log - --out app.ini",
    .options = OPTIONS,
    .run = run,
};
