#include "base/number.h"
#include "base/path.h"
#include "cli/console.h"
#include "cli/load.h"
#include "cli/server_options.h"
#include "live/measure/calibration_set.h"
#include "live/measure/emit.h"
#include "live/measure/point_list.h"
#include "report/text/script_comparison.h"
#include "report/text/validation_report.h"

#include <math.h>
#include <string.h>

enum { MAX_SCENARIOS = 10000, MAX_ROUNDS = 1000, MAX_LOADS = 100 };

static const Option OPTIONS[] = {
    SERVER_OPTIONS,
    {"out", "FILE", "write the measurement file after each point, and resume from it", false},
    {"fresh", NULL, "measure again the points that --out has already", false},
    {"compare", NULL, "print predicted beside measured, for each point and each script", false},
    {"by-script", NULL, "with --compare, print only the row of each script, also as CSV or JSON",
     false},
    {"rounds", "N", "runs of each point, of which the fastest is kept (default 4)", false},
    {"control", NULL,
     "time a light statement in pauses of pgbench, and correct tps for the machine's slow spells",
     false},
    {"load", "SHARE", "run each point again at a rate of this share of its tps, such as 80%", true},
    {"counts-only", NULL, "take only lock counts and memory, which needs no pgbench", false},
    {"lock-capacity", NULL,
     "also measure how many locks fit in the lock table of a throwaway cluster", false},
    {"emit", "DIR", "write the SQL and the scripts to DIR, and run nothing", false},
    {NULL, NULL, NULL, false},
};

typedef struct {
    Arena arena;
    MeasureRequest request;
    PointList points;
} Invocation;

static bool read_loads(Arena *arena, const Arguments *arguments, ScenarioToMeasure *scenario,
                       Error *error)
{
    const Words texts = arguments_values(arguments, "load");
    double *loads = ARENA_NEW(arena, double, texts.count + 1);
    for (int32_t i = 0; i < texts.count; i++) {
        if (i == MAX_LOADS || !parse_fraction(texts.items[i], &loads[i], error) || loads[i] <= 0 ||
            loads[i] > 2) {
            return error_set(
                error, ERROR_INPUT,
                "--load %s: write a share above 0 and up to 200%%, such as 0.8 or 80%%",
                texts.items[i]);
        }
    }
    scenario->loads = loads;
    scenario->load_count = texts.count;
    return true;
}

static bool add_operand(Invocation *invocation, const Arguments *arguments,
                        ScenarioToMeasure scenario, Error *error)
{
    const MeasureRequest *request = &invocation->request;
    if (ends_with(arena_lower(&invocation->arena, scenario.path), ".csv")) {
        return (arguments_value(arguments, "emit") == NULL ||
                error_set(error, ERROR_INPUT, "--emit takes scenarios, not a list of points")) &&
               point_list_read(&invocation->points, scenario.path, scenario, request->settings,
                               request->setting_count, error);
    }
    ScenarioFile *file = load_scenario_file(arguments, scenario.path, error);
    if (file != NULL) {
        point_list_add(&invocation->points, scenario, file);
    }
    return file != NULL;
}

static bool read_request(Invocation *invocation, const Arguments *arguments, Error *error)
{
    MeasureRequest *request = &invocation->request;
    const char *out = arguments_value(arguments, "out");
    const bool names_folder = out != NULL && (path_is_folder(out) || ends_with(out, "/"));
    request->out_path = names_folder ? path_join(&invocation->arena, out, "measured.csv") : out;
    request->settings = arguments_settings(arguments, &request->setting_count);
    request->fresh = arguments_flag(arguments, "fresh");
    request->counts_only = arguments_flag(arguments, "counts-only");
    request->lock_capacity = arguments_flag(arguments, "lock-capacity");
    if (arguments_flag(arguments, "control")) {
        measure_with_control(request);
    }
    request->tell = tell_console;
    ScenarioToMeasure each = {0};
    if (!arguments_integer(arguments, "rounds", 1, MAX_ROUNDS, &request->rounds, error) ||
        !read_loads(&invocation->arena, arguments, &each, error)) {
        return false;
    }
    if (each.load_count > 0 && request->counts_only) {
        return error_set(error, ERROR_INPUT,
                         "--load needs timed runs, which --counts-only leaves out");
    }
    for (int32_t i = 0; i < arguments_operand_count(arguments); i++) {
        each.path = arguments_operand(arguments, i);
        if (!add_operand(invocation, arguments, each, error)) {
            return false;
        }
    }
    request->scenarios = invocation->points.scenarios;
    request->scenario_count = invocation->points.count;
    return true;
}

static bool suits_a_terminal(const MeasurementFile *file, const char *column)
{
    static const char *const SHOWN[] = {
        "status",    "tps",         "latency_ms",     "p99_ms",
        "locks",     "locks_sixth", "fastpath_locks", "lock_table_capacity",
        "max_locks", "backend_mb",  "buffer_reads",   "wal_bytes"};
    for (int32_t i = 0; i < LENGTH_OF(SHOWN); i++) {
        if (strcmp(column, SHOWN[i]) == 0) {
            return true;
        }
    }
    const bool names_the_point =
        measurement_column_is_key(column) || strcmp(column, "scenario") == 0;
    for (int32_t i = 1; names_the_point && i < file->row_count; i++) {
        if (strcmp(measurement_text(file, &file->rows[i], column),
                   measurement_text(file, &file->rows[0], column)) != 0) {
            return true;
        }
    }
    return false;
}

static void format_as_sheet(const MeasurementFile *file, OutputFormat format, Text *text)
{
    Sheet sheet = {0};
    for (int32_t i = 0; i < file->columns.count; i++) {
        if (format == FORMAT_JSON || suits_a_terminal(file, file->columns.items[i])) {
            sheet_column(&sheet, file->columns.items[i]);
        }
    }
    for (const Measurement *row = file->rows; row != NULL && row < file->rows + file->row_count;
         row++) {
        for (int32_t i = 0; i < sheet.column_count; i++) {
            const char *column = sheet.headings[i];
            const double number = measurement_number(file, row, column);
            if (isnan(number) || measurement_column_is_key(column)) {
                const char *cell = measurement_text(file, row, column);
                sheet_text(&sheet, cell[0] == '\0' ? NULL : cell);
            } else if (strstr(column, "lock") != NULL) {
                sheet_count(&sheet, number);
            } else {
                sheet_number(&sheet, number);
            }
        }
    }
    sheet_format(&sheet, format, text);
    sheet_free(&sheet);
}

/* Takes over the file. */
static bool compare(const Arguments *arguments, MeasurementFile *file, Error *error)
{
    Arena arena = {0};
    int32_t count = 0;
    const Setting *settings = arguments_settings(arguments, &count);
    Setting *for_predicting = ARENA_NEW(&arena, Setting, count + 1);
    ObservationFilter filter = {.settings = for_predicting};
    /* The rows have the other settings already, as they were applied. */
    for (int32_t i = 0; i < count; i++) {
        if (key_is_for_predicting(settings[i].key)) {
            for_predicting[filter.setting_count++] = settings[i];
        }
    }
    Observations observations = {0};
    Validation validation = {0};
    Text text = {0};
    const bool done = observations_add(&observations, file, &filter, error) &&
                      validate(&observations, arguments_jobs(arguments), &validation, error);
    const OutputFormat format = arguments_format(arguments);
    const bool only_scripts = arguments_flag(arguments, "by-script");
    if (done && !only_scripts) {
        validation_format_rows(&validation, format, &text);
    }
    if (done && (only_scripts || (format != FORMAT_CSV && format != FORMAT_JSON))) {
        text_append(&text, only_scripts ? "" : "\n");
        validation_format_scripts(&validation, format, &text);
    }
    arena_free(&validation.arena);
    observations_free(&observations);
    arena_free(&arena);
    return done && console_output_and_free(&text, error);
}

/* Without --out, standard output is the measurement file. */
static bool print_rows(const Invocation *invocation, const Arguments *arguments,
                       const MeasuredRows *rows, bool compares, Error *error)
{
    const char *out_path = invocation->request.out_path;
    const bool chose_format = arguments_value(arguments, "format") != NULL;
    const OutputFormat format =
        chose_format || compares || out_path != NULL ? arguments_format(arguments) : FORMAT_CSV;
    Text text = {0};
    if (format == FORMAT_CSV && !compares) {
        measured_rows_format(rows, &text);
        return console_output_and_free(&text, error);
    }
    MeasurementFile *file =
        measured_rows_as_file(rows, out_path != NULL ? out_path : "measured", error);
    if (file == NULL) {
        return false;
    }
    if (compares) {
        return compare(arguments, file, error);
    }
    format_as_sheet(file, format, &text);
    measurement_file_free(file);
    return console_output_and_free(&text, error);
}

static bool measure_and_print(const Invocation *invocation, const Arguments *arguments,
                              Error *error)
{
    MeasuredRows rows = {0};
    bool done = measure(&invocation->request, &rows, error);
    if (done) {
        done = print_rows(
            invocation, arguments, &rows,
            arguments_flag(arguments, "compare") || arguments_flag(arguments, "by-script"), error);
    } else if (rows.count > 0 && invocation->request.out_path == NULL) {
        Error second;
        (void)print_rows(invocation, arguments, &rows, false, &second);
    } else if (rows.count > 0 && path_exists(invocation->request.out_path)) {
        console_note("%s keeps the rows so far; the same command resumes",
                     invocation->request.out_path);
    }
    measured_rows_free(&rows);
    return done;
}

static bool emit(const Invocation *invocation, const char *folder, Error *error)
{
    const MeasureRequest *request = &invocation->request;
    if (request->server.dsn != NULL || request->server.pg_bins.count > 0 ||
        request->out_path != NULL) {
        return error_set(error, ERROR_INPUT,
                         "--emit runs nothing: leave out --pg-bin, --dsn and --out");
    }
    if (!emit_points(request, folder, error)) {
        return false;
    }
    console_note("wrote %s; run.sh builds the tables and runs pgbench", folder);
    return true;
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    Invocation invocation = {0};
    invocation.request.server = server_choice_take(&invocation.arena, arguments);
    const char *folder = arguments_value(arguments, "emit");
    const bool done = read_request(&invocation, arguments, error) &&
                      (folder != NULL ? emit(&invocation, folder, error)
                                      : measure_and_print(&invocation, arguments, error));
    point_list_free(&invocation.points);
    arena_free(&invocation.arena);
    return done ? EXIT_DONE : EXIT_FAULT;
}

const Command measure_command = {
    .name = "measure",
    .operands = "SCENARIO...",
    .min_operands = 1,
    .max_operands = MAX_SCENARIOS,
    .summary = "run a scenario on a real PostgreSQL server",
    .description =
        "Builds the scenario's tables, runs every point of its sweep with pgbench, and writes a "
        "measurement file for `validate` and `calibrate`: to --out, or else to standard output. An "
        "operand that ends in .csv is a measurement file, whose points are run.\nThe server is a "
        "throwaway cluster (--pg-bin, once for each version) or one that you name (--dsn), where "
        "it works in a scratch database or schema. Either is removed afterwards. A key that a real "
        "server cannot follow gets a warning, and each row records what really ran.",
    .example = "partsim measure daily.ini --pg-bin /usr/lib/postgresql/15/bin --compare\n"
               "partsim measure daily.ini --dsn 'host=staging dbname=app' --out measured.csv",
    .common_options = TAKES_SET | TAKES_FORMAT | TAKES_SEED | TAKES_JOBS,
    .options = OPTIONS,
    .run = run,
};
