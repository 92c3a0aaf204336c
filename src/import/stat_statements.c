#include "import/stat_statements.h"

#include "base/csv_numbers.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/number.h"
#include "base/path.h"
#include "import/psql_table.h"
#include "import/statement_kind.h"
#include "import/statement_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HOW_TO_EXPORT                                                                              \
    "export it with: \\copy (select * from pg_stat_statements) to 'statements.csv' csv header"

static const double LARGEST_FIGURE = 1e18;

typedef struct {
    const CsvTable *table;
    const CsvRow *row;
    Error *error;
    bool has_failed;
} StatRow;

/* The first of these columns that the table has; -1 if it has none. */
static int32_t find_column(const CsvTable *table, const char *names)
{
    for (int32_t i = 0; i < table->columns.count; i++) {
        char name[64];
        size_t length = 0;
        for (const char *at = table->columns.items[i]; *at != '\0' && length + 1 < sizeof name;
             at++) {
            name[length++] = (char)(*at == ' ' ? '_' : lower_case(*at));
        }
        name[length] = '\0';
        if (length > 0 && name_is_among(name, names)) {
            return i;
        }
    }
    return -1;
}

typedef enum {
    STAT_QUERY,
    STAT_CALLS,
    STAT_TOP_LEVEL,
    STAT_DATABASE,
    STAT_PLANS,
    STAT_ROWS,
    STAT_TOTAL_EXECUTION,
    STAT_MEAN_EXECUTION,
    STAT_TOTAL_PLANNING,
    STAT_MEAN_PLANNING,
    STAT_READ_TIME,
    STAT_WRITE_TIME,
    STAT_BLOCKS_HIT,
    STAT_BLOCKS_READ,
    STAT_COUNT,
} StatColumn;

/* Versions 13 and 17 renamed some. */
static const char *const COLUMN_NAMES[STAT_COUNT] = {
    [STAT_QUERY] = "query",
    [STAT_CALLS] = "calls",
    [STAT_TOP_LEVEL] = "toplevel",
    [STAT_DATABASE] = "datname dbid",
    [STAT_PLANS] = "plans",
    [STAT_ROWS] = "rows",
    [STAT_TOTAL_EXECUTION] = "total_exec_time total_time",
    [STAT_MEAN_EXECUTION] = "mean_exec_time mean_time",
    [STAT_TOTAL_PLANNING] = "total_plan_time",
    [STAT_MEAN_PLANNING] = "mean_plan_time",
    [STAT_READ_TIME] = "shared_blk_read_time blk_read_time",
    [STAT_WRITE_TIME] = "shared_blk_write_time blk_write_time",
    [STAT_BLOCKS_HIT] = "shared_blks_hit",
    [STAT_BLOCKS_READ] = "shared_blks_read",
};

/* "" if the table lacks the column, or the cell is NULL as pgAdmin writes that. */
static const char *cell_of(const CsvRow *row, int32_t column)
{
    const char *cell = column >= 0 ? row->cells[column] : "";
    return same_ignoring_case(cell, "null") || same_ignoring_case(cell, "[null]") ? "" : cell;
}

static double figure(StatRow *at, int32_t column)
{
    const char *cell = cell_of(at->row, column);
    double value = 0;
    Error cause;
    if (cell[0] == '\0' || at->has_failed) {
        return 0;
    }
    const bool is_number = parse_number(cell, &value, &cause);
    if (!is_number || value < 0 || value > LARGEST_FIGURE) {
        at->has_failed = true;
        (void)error_at(at->error, ERROR_INPUT, ((Origin){at->table->path, at->row->line}), "%s: %s",
                       at->table->columns.items[column],
                       is_number ? "it must be a number from 0 to 1e18" : cause.message);
    }
    return at->has_failed ? 0 : value;
}

static RecordedStatement statement_of(StatRow *at, const int32_t *columns)
{
    RecordedStatement statement = {.calls = figure(at, columns[STAT_CALLS])};
    statement.plans = figure(at, columns[STAT_PLANS]);
    statement.rows = figure(at, columns[STAT_ROWS]);
    statement.execution_ms = columns[STAT_TOTAL_EXECUTION] >= 0
                                 ? figure(at, columns[STAT_TOTAL_EXECUTION])
                                 : statement.calls * figure(at, columns[STAT_MEAN_EXECUTION]);
    statement.planning_ms = columns[STAT_TOTAL_PLANNING] >= 0
                                ? figure(at, columns[STAT_TOTAL_PLANNING])
                                : statement.plans * figure(at, columns[STAT_MEAN_PLANNING]);
    statement.io_ms = figure(at, columns[STAT_READ_TIME]);
    statement.io_ms += figure(at, columns[STAT_WRITE_TIME]);
    statement.blocks_hit = figure(at, columns[STAT_BLOCKS_HIT]);
    statement.blocks_read = figure(at, columns[STAT_BLOCKS_READ]);
    return statement;
}

static void add_totals(RecordedStatement *sum, const RecordedStatement *more)
{
    sum->calls += more->calls;
    sum->plans += more->plans;
    sum->rows += more->rows;
    sum->execution_ms += more->execution_ms;
    sum->planning_ms += more->planning_ms;
    sum->io_ms += more->io_ms;
    sum->blocks_hit += more->blocks_hit;
    sum->blocks_read += more->blocks_read;
}

/* The database in which statements on the schema's tables were called most. */
static const char *likeliest_database(Inventory *inventory, const CsvTable *table,
                                      const int32_t *columns)
{
    json_t *calls = json_object();
    const char *best = "";
    double most = -1;
    for (int32_t i = 0; i < table->row_count; i++) {
        const char *database = cell_of(&table->rows[i], columns[STAT_DATABASE]);
        const bool fits =
            statement_names_table(&inventory->schema, table->rows[i].cells[columns[STAT_QUERY]]);
        const double sum =
            json_real_value(json_object_get(calls, database)) +
            (fits ? fmin(fabs(strtod(table->rows[i].cells[columns[STAT_CALLS]], NULL)),
                         LARGEST_FIGURE)
                  : 0);
        if (database[0] != '\0') {
            json_object_set_new_nocheck(calls, database, json_real(sum));
            best = sum > most ? database : best;
            most = fmax(most, sum);
        }
    }
    if (json_object_size(calls) > 1) {
        inventory_warn(
            inventory,
            "the statements are from %zu databases; those with %s = %.80s fit the schema "
            "best and are taken, and --database chooses another",
            json_object_size(calls), table->columns.items[columns[STAT_DATABASE]], best);
    }
    json_decref(calls);
    return best;
}

static int by_calls(const void *left, const void *right)
{
    const RecordedStatement *one = left;
    const RecordedStatement *other = right;
    return one->calls != other->calls ? (one->calls < other->calls) - (one->calls > other->calls)
                                      : strcmp(one->sql, other->sql);
}

/* A statement that was planned less often than it ran was prepared. */
static void find_protocol(Inventory *inventory)
{
    double prepared_calls = 0;
    double planned_calls = 0;
    for (int32_t i = 0; i < inventory->statement_count; i++) {
        const RecordedStatement *statement = &inventory->statements[i];
        planned_calls += statement->plans > 0 ? statement->calls : 0;
        prepared_calls +=
            statement->plans > 0 && 2 * statement->plans < statement->calls ? statement->calls : 0;
    }
    /* Many prepared statements keep their custom plans, so a minority is proof enough. */
    const bool is_prepared = 10 * prepared_calls > planned_calls;
    for (int32_t i = 0; i < inventory->statement_count; i++) {
        inventory->statements[i].protocol = is_prepared ? PROTOCOL_PREPARED : PROTOCOL_SIMPLE;
    }
}

bool inventory_take_statements(Inventory *inventory, const CsvTable *table, const char *database,
                               Error *error)
{
    Arena *arena = &inventory->arena;
    int32_t columns[STAT_COUNT];
    for (int32_t i = 0; i < STAT_COUNT; i++) {
        columns[i] = find_column(table, COLUMN_NAMES[i]);
        if (columns[i] < 0 && i <= STAT_CALLS) {
            return error_at(error, ERROR_INPUT, ((Origin){table->path, table->header_line}),
                            "there is no column named %s; " HOW_TO_EXPORT, COLUMN_NAMES[i]);
        }
    }
    database = database != NULL ? database : likeliest_database(inventory, table, columns);
    inventory->statements = NULL;
    inventory->statement_count = 0;
    json_t *positions = json_object();
    StatRow at = {.table = table, .error = error};
    for (int32_t i = 0; i < table->row_count && !at.has_failed; i++) {
        at.row = &table->rows[i];
        const char *sql = statement_without_prepare(cell_of(at.row, columns[STAT_QUERY]));
        const char *own_database = cell_of(at.row, columns[STAT_DATABASE]);
        const char *top_level = cell_of(at.row, columns[STAT_TOP_LEVEL]);
        /* A spreadsheet's row of totals has no statement. */
        if (sql[0] == '\0' || same_ignoring_case(sql, "total") || lower_case(top_level[0]) == 'f' ||
            top_level[0] == '0' ||
            (columns[STAT_DATABASE] >= 0 && strcmp(own_database, database) != 0)) {
            continue;
        }
        RecordedStatement statement = statement_of(&at, columns);
        const json_t *known = json_object_get(positions, sql);
        if (known != NULL) {
            add_totals(&inventory->statements[json_integer_value(known)], &statement);
        } else if (statement.calls >= 1) {
            statement.sql = arena_string(arena, sql);
            json_object_set_new_nocheck(positions, sql, json_integer(inventory->statement_count));
            *ARENA_PUSH(arena, inventory->statements, inventory->statement_count) = statement;
        }
        at.has_failed = at.has_failed || !interrupt_check(error);
    }
    json_decref(positions);
    if (inventory->statement_count > 0) {
        qsort(inventory->statements, (size_t)inventory->statement_count,
              sizeof *inventory->statements, by_calls);
    }
    find_protocol(inventory);
    if (columns[STAT_TOTAL_EXECUTION] < 0 && columns[STAT_MEAN_EXECUTION] < 0) {
        inventory_warn(
            inventory,
            "%s has no column total_exec_time, so the model cannot be compared with the server",
            path_base_name(table->path));
    }
    return !at.has_failed;
}

bool inventory_parse_export(Inventory *inventory, const char *text, const char *path,
                            const char *database, Error *error)
{
    Arena scratch = {0};
    CsvTable table = {.path = path};
    bool is_read = csv_parse(&scratch, text, path, "calls", &table, error);
    /* Bars are psql's, which quotes nothing, unless a quote follows one. */
    if (!is_read ||
        (table.separator == '|' && strstr(text, "|\"") == NULL && strstr(text, "\"|") == NULL)) {
        CsvTable printed = {.path = path};
        if (psql_table_parse(&scratch, text, (PsqlColumns){"query", "calls"}, &printed)) {
            table = printed;
            csv_normalize_numbers(&scratch, &table);
            is_read = true;
        } else if (!is_read && table.columns.count == 0) {
            (void)error_set(
                error, ERROR_INPUT,
                "%s: found no header row with the columns query and calls; " HOW_TO_EXPORT, path);
        }
    }
    is_read = is_read && inventory_take_statements(inventory, &table, database, error);
    if (is_read && inventory->statement_count == 0) {
        is_read = error_set(error, ERROR_INPUT, "%s has no statement that was called%s", path,
                            database != NULL ? " in the database that --database names; give the "
                                               "value of its dbid or datname column"
                                             : "");
    }
    arena_free(&scratch);
    return is_read;
}

/* A web page, such as a console's, shows spaces as no-break spaces. */
static void restore_spaces(Text *text)
{
    size_t length = 0;
    for (size_t i = 0; i < text->length; i++) {
        const bool is_no_break = starts_with(text->bytes + i, "\u00a0");
        text->bytes[length++] = (char)(is_no_break ? ' ' : text->bytes[i]);
        i += is_no_break ? 1 : 0;
    }
    if (length > 0) {
        text->bytes[length] = '\0';
    }
    text->length = length;
}

bool inventory_read_export(Inventory *inventory, const char *path, const char *database,
                           Error *error)
{
    Text text = {0};
    bool is_read = file_read_text(path, MAX_CSV_BYTES, &text, error);
    restore_spaces(&text);
    is_read =
        is_read && inventory_parse_export(inventory, text_string(&text), path, database, error);
    text_free(&text);
    return is_read;
}
