#include "scenario/measurement.h"

#include "base/file.h"
#include "base/ini.h"
#include "base/number.h"
#include "base/path.h"
#include "scenario/shipped.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const RESULT_COLUMNS[] = {
    "tps",
    "tps_ci",
    "tps_low",
    "tps_high",
    "tps_second_best",
    "locks",
    "fastpath_locks",
    "locks_sixth",
    "max_locks",
    "lock_table_peak",
    "backend_mb",
    "errors",
    "lock_table_capacity",
    "heap_mb",
    "index_mb",
    "buffers",
    "buffer_reads",
    "disk_reads",
    "wal_bytes",
    "full_page_images",
};
static const char *const MISSING_MARKS[] = {"na", "n/a", "#n/a", "nan", "null", "-", "\u2013"};

static bool is_about_column(const char *name)
{
    for (const char *dot = strchr(name, '.'); dot != NULL; dot = strchr(dot + 1, '.')) {
        if (key_about_column(dot + 1) != NULL) {
            return true;
        }
    }
    return false;
}

/* Also one script's result, such as lookup.tps. */
static bool is_result_column(const char *name)
{
    const Words names = {(const char **)RESULT_COLUMNS, LENGTH_OF(RESULT_COLUMNS)};
    const char *dot = strrchr(name, '.');
    return !starts_with(name, "settings.") && !is_about_column(name) &&
           (words_find(names, dot != NULL ? dot + 1 : name) >= 0 || ends_with(name, "_ms"));
}

bool measurement_column_is_key(const char *name)
{
    const bool is_plan = starts_with(name, "script.") && ends_with(name, ".plan");
    return strchr(name, '.') != NULL && !is_result_column(name) && !is_plan;
}

static bool check_result(const char *column, const char **cell, Origin origin, Error *error)
{
    if (words_find((Words){(const char **)MISSING_MARKS, LENGTH_OF(MISSING_MARKS)}, *cell) >= 0) {
        *cell = "";
    }
    double value = 0;
    if ((*cell)[0] != '\0' && !parse_number(*cell, &value, error)) {
        error_prefix(error, "%s:%d: %s: ", origin.file, origin.line, column);
        return false;
    }
    return value >= 0 || error_at(error, ERROR_INPUT, origin,
                                  "%s: %s is negative; a measurement is 0 or more", column, *cell);
}

/* Rows in a run mostly name one scenario, so the row before answers for the file system. */
static void find_scenario(MeasurementFile *file, Measurement *row)
{
    if (row > file->rows && row[-1].scenario != NULL &&
        strcmp(row[-1].scenario, row->scenario) == 0) {
        row->scenario_path = row[-1].scenario_path;
        return;
    }
    row->scenario_path = path_beside(&file->arena, file->path, row->scenario);
    if (!path_exists(row->scenario_path)) {
        Arena scratch = {0};
        const char *shipped = shipped_scenario_path(&scratch, row->scenario);
        if (shipped != NULL) {
            row->scenario_path = arena_string(&file->arena, shipped);
        }
        arena_free(&scratch);
    }
}

/* The label of a spreadsheet's summary row, or NULL. It is capitalised, unlike a column's name, and
 * stands first in a row that names no scenario. */
static const char *summary_label(MeasurementFile *file, const Measurement *row)
{
    static const char *const LABELS[] = {"total", "totals",  "grand total", "subtotal",
                                         "sum",   "average", "mean"};
    int32_t first = 0;
    while (first < file->columns.count - 1 && row->cells[first][0] == '\0') {
        first++;
    }
    const char *cell = skip_spaces(row->cells[first]);
    const char *scenario = measurement_text(file, row, "scenario");
    if (*cell < 'A' || *cell > 'Z' ||
        (*scenario != '\0' && strcmp(file->columns.items[first], "scenario") != 0)) {
        return NULL;
    }
    const char *label = arena_trimmed(&file->arena, cell, strcspn(cell, ":"));
    const bool is_label = words_find((Words){(const char **)LABELS, LENGTH_OF(LABELS)}, label) >= 0;
    return is_label && !path_exists(path_beside(&file->arena, file->path, cell)) ? label : NULL;
}

static bool read_row(MeasurementFile *file, Measurement *row, bool needs_scenario, Error *error)
{
    const char *label = summary_label(file, row);
    if (label != NULL) {
        return error_at(error, ERROR_INPUT, row->origin,
                        "the row '%s' sums up other rows, and is no measurement; remove it", label);
    }
    for (int32_t i = 0; i < file->columns.count; i++) {
        const char *column = file->columns.items[i];
        const char *cell = row->cells[i];
        if (cell[0] == '\0') {
            continue;
        }
        if (is_space(cell[0]) || is_space(cell[strlen(cell) - 1])) {
            row->cells[i] = arena_trimmed(&file->arena, cell, strlen(cell));
        }
        if (measurement_column_is_key(column) && row->cells[i][0] != '\0') {
            *ARENA_PUSH(&file->arena, row->settings, row->setting_count) =
                (Setting){column, row->cells[i], row->origin};
        } else if (is_result_column(column) &&
                   !check_result(column, &row->cells[i], row->origin, error)) {
            return false;
        }
    }
    const char *format = measurement_text(file, row, "format_version");
    if (format[0] != '\0' &&
        !check_format_version(format, MEASUREMENT_FORMAT_VERSION, row->origin, error)) {
        return false;
    }
    const char *scenario = measurement_text(file, row, "scenario");
    if (scenario[0] == '\0') {
        return !needs_scenario || error_at(error, ERROR_INPUT, row->origin,
                                           "scenario is empty; name a scenario file in every row");
    }
    row->scenario = scenario;
    find_scenario(file, row);
    return true;
}

static bool read_rows(MeasurementFile *file, const char *text, bool needs_scenario, Error *error)
{
    CsvTable table;
    if (!csv_parse(&file->arena, text, file->path, needs_scenario ? "scenario" : NULL, &table,
                   error)) {
        return false;
    }
    for (int32_t i = 0; i < table.columns.count; i++) {
        const char *name = table.columns.items[i];
        char *column = ini_key_form(&file->arena, name, strlen(name));
        /* A spreadsheet's "Latency ms" is latency_ms. */
        for (char *at = column; *at != '\0' && strchr(name, '.') == NULL; at++) {
            if (*at == ' ' || *at == '-') {
                *at = '_';
            }
        }
        words_add(&file->arena, &file->columns, column);
    }
    file->rows = ARENA_NEW(&file->arena, Measurement, table.row_count);
    file->row_count = table.row_count;
    for (int32_t i = 0; i < table.row_count; i++) {
        file->rows[i].origin = (Origin){file->path, table.rows[i].line};
        file->rows[i].cells = table.rows[i].cells;
        if (!read_row(file, &file->rows[i], needs_scenario, error)) {
            return false;
        }
    }
    return true;
}

static MeasurementFile *parse(const char *text, const char *path, bool needs_scenario, Error *error)
{
    MeasurementFile *file = NEW(MeasurementFile, 1);
    file->path = arena_string(&file->arena, path);
    if (!read_rows(file, text, needs_scenario, error)) {
        measurement_file_free(file);
        return NULL;
    }
    return file;
}

static MeasurementFile *load(const char *path, bool needs_scenario, Error *error)
{
    Text text = {0};
    MeasurementFile *file = file_read_text(path, MAX_CSV_BYTES, &text, error)
                                ? parse(text_string(&text), path, needs_scenario, error)
                                : NULL;
    text_free(&text);
    return file;
}

MeasurementFile *measurement_file_parse(const char *text, const char *path, Error *error)
{
    return parse(text, path, true, error);
}

MeasurementFile *measurement_file_load(const char *path, Error *error)
{
    return load(path, true, error);
}

MeasurementFile *measurement_file_load_points(const char *path, Error *error)
{
    return load(path, false, error);
}

void measurement_file_free(MeasurementFile *file)
{
    if (file != NULL) {
        arena_free(&file->arena);
        free(file);
    }
}

const char *measurement_text(const MeasurementFile *file, const Measurement *row,
                             const char *column)
{
    const int32_t position = words_find(file->columns, column);
    return position >= 0 ? row->cells[position] : "";
}

double measurement_number(const MeasurementFile *file, const Measurement *row, const char *column)
{
    const char *cell = measurement_text(file, row, column);
    Error ignored;
    double value = NAN;
    return cell[0] != '\0' && parse_number(cell, &value, &ignored) ? value : (double)NAN;
}
