#include "base/file.h"
#include "base/path.h"
#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/log_options.h"
#include "import/catalog_reader.h"
#include "import/import.h"
#include "import/stat_statements.h"
#include "live/server/dsn.h"
#include "report/text/import_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* pgbench runs at most 128 scripts. */
enum { MAX_STATEMENTS = 100 };

static const Option OPTIONS[] = {
    {"dsn", "DSN", "read this database, as any role that can connect to it", false},
    {"schema", "FILE", "read the output of pg_dump --schema-only instead; - is standard input",
     false},
    {"log", "FILE",
     "take the workload from a server's stderr, csvlog or jsonlog; - is standard input", true},
    {"log-line-prefix", "TEXT", "the server's log_line_prefix, unless it is a usual one", false},

    {"log-sample-rate", "SHARE", "the server's log_transaction_sample_rate (default 1)", false},
    {"table", "NAME", "take this table, and leave out the partitioned tables that are not named",
     true},
    {"stat-statements", "FILE",
     "take the workload from an export of pg_stat_statements; - is standard input", false},
    {"database", "NAME",
     "the database to take from an export or a log (default: the one that fits the schema)", false},
    {"role", "NAME", "with --dsn: the role whose settings to take (default: the busiest)", false},
    {"rows", "TABLE=N", "with --schema: the rows of a table, which a dump does not tell", true},
    {"machine", "PROFILE",
     "the machine profile for the scenario, against which its times are scaled", false},
    {"statements", "N",
     "how many of the most called statements to take (default 60; of a log, 100 transactions)",
     false},
    {"out", "FILE", "write the scenario here, and its schema beside it as NAME.schema.sql", false},
    {NULL, NULL, NULL, false},
};

static const char *input_path(const char *path)
{
    return strcmp(path, "-") == 0 ? "/dev/stdin" : path;
}

static bool check_sources(const Arguments *arguments, const char *dsn, Error *error)
{
    const char *dump = arguments_value(arguments, "schema");
    const char *export = arguments_value(arguments, "stat-statements");
    const char *out = arguments_value(arguments, "out");
    if ((dsn == NULL) == (dump == NULL)) {
        return error_set(error, ERROR_INPUT,
                         "give either --dsn DSN or --schema FILE; partsim never picks a server");
    }
    if (dsn != NULL && arguments_values(arguments, "rows").count > 0) {
        return error_set(error, ERROR_INPUT,
                         "--rows goes with --schema; a server tells its own sizes");
    }
    if (dsn == NULL && arguments_value(arguments, "role") != NULL) {
        return error_set(error, ERROR_INPUT, "--role goes with --dsn; a dump has no settings");
    }
    if (export != NULL && arguments_values(arguments, "log").count > 0) {
        return error_set(error, ERROR_INPUT,
                         "give either --stat-statements or --log; each is a whole workload, and a "
                         "log tells more");
    }
    if (dump != NULL && export != NULL && strcmp(dump, "-") == 0 && strcmp(export, "-") == 0) {
        return error_set(error, ERROR_INPUT, "only one file can be read from standard input");
    }
    return dsn_is_not_among(arguments_values(arguments, "schema"), error) &&
           dsn_is_not_among(arguments_values(arguments, "stat-statements"), error) &&
           (out == NULL || export == NULL || path_check_output(out, export, error));
}

static bool read_inventory(Inventory *inventory, const Arguments *arguments, const char *dsn,
                           Error *error)
{
    const char *export = arguments_value(arguments, "stat-statements");
    const Words sizes = arguments_values(arguments, "rows");
    const DatabaseChoice database = {
        dsn, arguments_value(arguments, "role"),
        .reads_statements = export == NULL && arguments_values(arguments, "log").count == 0};
    bool is_read =
        dsn != NULL ? inventory_read_database(inventory, &database, error)
                    : inventory_read_dump(inventory,
                                          input_path(arguments_value(arguments, "schema")), error);
    for (int32_t i = 0; is_read && i < sizes.count; i++) {
        is_read = inventory_state_rows(inventory, sizes.items[i], error);
    }
    return is_read &&
           (export == NULL || inventory_read_export(inventory, input_path(export),
                                                    arguments_value(arguments, "database"), error));
}

/* A profile's file is named in full, since the scenario may lie in another folder. */
static const char *machine_name(Arena *arena, const char *given)
{
    char *full = given != NULL ? realpath(given, NULL) : NULL;
    const char *name = full != NULL ? arena_string(arena, full) : given;
    free(full);
    return name;
}

/* It goes to standard error where the scenario has standard output. */
static bool print_table(const ImportedScripts *imported, OutputFormat format, bool has_output,
                        Error *error)
{
    Text table = {0};
    if (imported->count > 0) {
        import_text(imported, format, &table);
    }
    if (!has_output) {
        (void)fputs(text_string(&table), stderr);
        text_clear(&table);
    }
    return console_output_and_free(&table, error);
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
    ImportChoice choice = {
        arguments_values(arguments, "table"),
        arguments_values(arguments, "log").count > 0 ? MAX_STATEMENTS : 0,
        .schema_file = schema_file_for(&inventory.arena, out),
        .machine = machine_name(&inventory.arena, arguments_value(arguments, "machine"))};
    ImportedScripts imported;
    Text text = {0};
    bool done =
        arguments_integer(arguments, "statements", 1, MAX_STATEMENTS, &choice.statements, error) &&
        check_sources(arguments, dsn, error) && log_options_check(arguments, error) &&
        read_inventory(&inventory, arguments, dsn, error) &&
        log_options_read(arguments, &inventory, &choice.log, error) &&
        import_scenario(&inventory, &choice, &text, &imported, error);
    console_warnings(inventory.warnings.items, inventory.warnings.count);
    done =
        done && (out != NULL ? write_files(&inventory, out, choice.schema_file, dump, &text, error)
                             : console_output(&text, error));
    done = done &&
           print_table(&imported, arguments_format(arguments), choice.schema_file != NULL, error);
    text_free(&text);
    server_log_free(choice.log);
    inventory_free(&inventory);
    return done ? EXIT_DONE : EXIT_FAULT;
}

const Command import_command = {
    .name = "import",
    .operands = "",
    .summary = "write a scenario from a database, or from its dump, statistics and logs",
    .description =
        "Writes a commented scenario with the database's version, settings, schema and sizes and, "
        "where pg_stat_statements is installed, its busiest statements. The statements can also "
        "come from an export of that view, or from a server log. Each script is scaled to the time "
        "that was observed. A closing table shows the observed and the modelled times, and the "
        "share of all calls and time that the scenario covers.\nIt reads the catalogs in one "
        "read-only transaction, and blocks no query or write. A dump gives only the schema.",
    .example =
        "partsim import --dsn 'host=replica dbname=app user=reader' --out app.ini\n"
        "partsim import --schema app-schema.sql --stat-statements statements.csv --rows "
        "orders=250M\n"
        "zcat postgresql.log.gz | partsim import --schema app-schema.sql --log - --out app.ini",
    .options = OPTIONS,
    .common_options = TAKES_FORMAT,
    .run = run,
};
