#include "report/text/results_table.h"

#include "report/text/bench_text.h"
#include "report/text/key_labels.h"
#include "report/text/rounding.h"
#include "results/columns.h"
#include "results/ratio.h"
#include "results/requirement.h"

#include <math.h>
#include <string.h>

enum { TERMINAL_COLUMNS = 100, PAGE_COLUMNS = 80, MOST_FOOTNOTES = 9 };

/* In their order, with the turn in which each gives way to a narrow terminal; 0 is never. */
static const struct {
    const char *name;
    int32_t turn;
} figures[] = {
    {"latency_ms", 2}, {"p99_ms", 4}, {"max_locks", 3},
    {"backend_mb", 1}, {"errors", 0}, {"bottleneck", 5},
};
enum { LAST_TURN = 5 };

typedef struct {
    const ResultSet *set;
    Arena arena;
    const Ratio *ratios;
    Requirements requirements;
    Words footnotes;
    bool has_unlisted_footnotes;
    const char **remarks; /* by point; NULL if no point has one */
    bool has_band;
} Overview;

static bool is_count(const char *column)
{
    static const char *const endings[] = {"locks",    "locks_sixth", "errors", "runs",
                                          "timeouts", "failures",    "_peak",  "_capacity"};
    for (int32_t i = 0; i < LENGTH_OF(endings); i++) {
        if (ends_with(column, endings[i])) {
            return true;
        }
    }
    return false;
}

static void add_value(Sheet *sheet, const char *column, ColumnValue value)
{
    if (value.is_text) {
        sheet_text(sheet, value.text);
    } else if (is_count(column)) {
        sheet_count(sheet, value.number);
    } else {
        sheet_number(sheet, value.number);
    }
}

static const char *with_footnote(Overview *overview, const char *word, const char *cause)
{
    if (cause == NULL) {
        return word;
    }
    if (words_find(overview->footnotes, cause) < 0 && overview->footnotes.count < MOST_FOOTNOTES) {
        words_add(&overview->arena, &overview->footnotes, cause);
    }
    const int32_t number = words_find(overview->footnotes, cause) + 1;
    overview->has_unlisted_footnotes |= number == 0;
    return number == 0 ? word : arena_printf(&overview->arena, "%s [%d]", word, number);
}

static const char *remark_on(Overview *overview, const ResultPoint *point)
{
    const Result *result = &point->result;
    Words parts = {0};
    Arena *arena = &overview->arena;
    if (result->status != STATUS_OK) {
        words_add(arena, &parts,
                  with_footnote(overview, status_name(result->status), result->reason));
    }
    if (result->is_unconverged) {
        words_add(arena, &parts, "not converged");
    }
    if (result_point_lacks_memory(point)) {
        words_add(arena, &parts,
                  with_footnote(overview, "short of memory",
                                "total_mb is more than server.memory; swapping is not simulated"));
    }
    if (result->extrapolated != NULL) {
        const char *cause =
            arena_printf(arena, "Outside the validated range: %s", result->extrapolated);
        words_add(arena, &parts, with_footnote(overview, "extrapolated", cause));
    }
    for (int32_t i = 0; i < overview->requirements.count; i++) {
        const Requirement *requirement = &overview->requirements.items[i];
        const bool says_itself =
            result->status == STATUS_UNSUPPORTED ||
            (result->status != STATUS_OK && strcmp(requirement->column, "status") == 0);
        if (!says_itself && !requirement_is_met(requirement, result)) {
            words_add(arena, &parts, arena_printf(arena, "misses %s", requirement->text));
        }
    }
    Text remark = {0};
    words_join(parts, ", ", &remark);
    return arena_take_text(arena, &remark);
}

static Overview survey(const ResultSet *set)
{
    Overview overview = {.set = set};
    Arena *arena = &overview.arena;
    overview.ratios = result_set_ratios(arena, set);
    overview.requirements = result_set_requirements(arena, set);
    const char **remarks = ARENA_NEW(arena, const char *, set->point_count);
    for (int32_t i = 0; i < set->point_count; i++) {
        remarks[i] = remark_on(&overview, &set->points[i]);
        overview.remarks = remarks[i][0] != '\0' ? remarks : overview.remarks;
        overview.has_band |= isfinite(set->points[i].result.tps_low) && set->columns == NULL;
    }
    return overview;
}

static bool says_something(const ResultSet *set, const char *column)
{
    for (int32_t i = 0; i < set->point_count; i++) {
        ColumnValue value = {0};
        result_value(&set->points[i].result, column, &value);
        if (value.text != NULL || value.number > 0) {
            return true;
        }
    }
    return false;
}

static Words choose_columns(Overview *overview, int32_t turn)
{
    if (overview->set->columns != NULL) {
        return words_split(&overview->arena, overview->set->columns, ',');
    }
    Words columns = {0};
    for (int32_t i = 0; i < overview->requirements.count; i++) {
        const char *name = overview->requirements.items[i].column;
        if (strcmp(name, "tps") != 0 && strcmp(name, "status") != 0 &&
            words_find(columns, name) < 0) {
            words_add(&overview->arena, &columns, name);
        }
    }
    for (int32_t i = 0; i < LENGTH_OF(figures); i++) {
        if ((figures[i].turn == 0 || figures[i].turn > turn) &&
            words_find(columns, figures[i].name) < 0 &&
            says_something(overview->set, figures[i].name)) {
            words_add(&overview->arena, &columns, figures[i].name);
        }
    }
    return columns;
}

static void add_ratio(Sheet *sheet, Ratio ratio)
{
    const double error = ratio.high - ratio.value;
    /* Three decimals only where the error allows them, so that a gain of 2% shows. */
    const int32_t digits = ratio.value >= 1 && ratio.value < 2 && error < 0.005 ? 4 : 3;
    if (error > 5e-5 * ratio.value) {
        sheet_number_as(sheet, ratio.value, "%s ±%s%%", rounded_to(ratio.value, digits).text,
                        rounded_to(100 * error / ratio.value, 1).text);
    } else {
        sheet_number_as(sheet, ratio.value, "%s",
                        ratio.value == 1 ? "1" : rounded(ratio.value).text);
    }
}

static void add_row(Overview *overview, int32_t position, Words columns, Sheet *sheet)
{
    const ResultSet *set = overview->set;
    const ResultPoint *point = &set->points[position];
    const Result *result = &point->result;
    for (int32_t key = 0; key < set->key_count; key++) {
        const double number = key_value_number(set, key, point->values[key]);
        const char *shown = key_value_text(&sheet->arena, set, key, point->values[key]);
        if (isnan(number)) {
            sheet_text(sheet, shown);
        } else {
            sheet_number_as(sheet, number, "%s", shown);
        }
    }
    if (set->columns == NULL) {
        sheet_number(sheet, result->tps);
    }
    if (overview->has_band) {
        sheet_number_as(sheet, result->tps_low, "%s to %s", rounded_down(result->tps_low).text,
                        rounded_up(result->tps_high).text);
    }
    if (overview->ratios != NULL) {
        add_ratio(sheet, overview->ratios[position]);
    }
    for (int32_t i = 0; i < columns.count; i++) {
        ColumnValue value = {.number = NAN};
        result_value(result, columns.items[i], &value);
        add_value(sheet, columns.items[i], value);
    }
    if (overview->remarks != NULL) {
        sheet_text(sheet, overview->remarks[position]);
    }
}

static Sheet overview_sheet(Overview *overview, int32_t turn)
{
    const ResultSet *set = overview->set;
    const Words columns = choose_columns(overview, turn);
    Sheet sheet = {0};
    for (int32_t key = 0; key < set->key_count; key++) {
        sheet_column(&sheet, key_heading(set, key));
    }
    if (set->columns == NULL) {
        sheet_column(&sheet, "tps");
    }
    if (overview->has_band) {
        sheet_column(&sheet, "likely range");
    }
    if (overview->ratios != NULL) {
        sheet_column(&sheet, "ratio");
    }
    for (int32_t i = 0; i < columns.count; i++) {
        sheet_column(&sheet, columns.items[i]);
    }
    if (overview->remarks != NULL) {
        sheet_column(&sheet, "note");
    }
    for (int32_t i = 0; i < set->point_count; i++) {
        add_row(overview, i, columns, &sheet);
    }
    return sheet;
}

static void add_notes(const Overview *overview, Sheet *sheet)
{
    if (overview->has_band) {
        sheet_note(sheet, "Likely range: where a real server's tps should land nine times in ten.");
    }
    if (overview->ratios != NULL) {
        sheet_note(sheet,
                   "Ratio: tps divided by the tps with %s, ± the model's error and the "
                   "simulation's noise.",
                   overview->set->baseline);
    }
    for (int32_t i = 0; i < overview->footnotes.count; i++) {
        sheet_note(sheet, "[%d] %s", i + 1, overview->footnotes.items[i]);
    }
    if (overview->has_unlisted_footnotes) {
        sheet_note(sheet,
                   "The other causes are in the columns reason and extrapolated of the CSV.");
    }
}

static void format_records(const Result *result, RecordKind kind, OutputFormat format, Text *text)
{
    static const char *const shown[] = {
        "tps",  "latency_ms", "p99_ms",        "max_ms",    "errors",   "locks",
        "plan", "runs",       "lock_timeouts", "deadlocks", "failures", "longest_ms",
    };
    if (record_count(result, kind) < (kind == RECORD_EVENT ? 1 : 2)) {
        return;
    }
    Sheet sheet = {0};
    sheet_column(&sheet, record_kind_name(kind));
    for (int32_t i = 0; i < LENGTH_OF(shown); i++) {
        if (record_column_find(kind, shown[i]) != NULL) {
            sheet_column(&sheet, shown[i]);
        }
    }
    for (int32_t r = 0; r < record_count(result, kind); r++) {
        const void *record = record_at(result, kind, r);
        sheet_text(&sheet, record_name(record));
        for (int32_t i = 1; i < sheet.column_count; i++) {
            const ResultColumn *column = record_column_find(kind, sheet.headings[i]);
            add_value(&sheet, column->name, column_read(column, record));
        }
    }
    text_append_char(text, '\n');
    sheet_format(&sheet, format, text);
    sheet_free(&sheet);
}

bool results_table_check_columns(const char *list, Origin origin, Error *error)
{
    Arena arena = {0};
    const Words columns = words_split(&arena, list != NULL ? list : "", ',');
    bool known = true;
    for (int32_t i = 0; i < columns.count && known; i++) {
        known = result_column_require(columns.items[i], origin, error) != NULL;
    }
    arena_free(&arena);
    return known;
}

void results_table_format(const ResultSet *set, OutputFormat format, Text *text)
{
    if (result_set_is_bench(set)) {
        bench_table_format(set, format, text);
        return;
    }
    Overview overview = survey(set);
    Sheet sheet = overview_sheet(&overview, 0);
    const bool must_fit = format == FORMAT_TABLE || format == FORMAT_LATEX;
    const int32_t room = format == FORMAT_LATEX ? PAGE_COLUMNS : TERMINAL_COLUMNS;
    for (int32_t turn = 1; turn <= LAST_TURN && must_fit && sheet_width(&sheet) > room; turn++) {
        sheet_free(&sheet);
        sheet = overview_sheet(&overview, turn);
    }
    add_notes(&overview, &sheet);
    sheet_format(&sheet, format, text);
    for (RecordKind kind = RECORD_SCRIPT; kind <= RECORD_EVENT && set->point_count == 1; kind++) {
        format_records(&set->points[0].result, kind, format, text);
    }
    sheet_free(&sheet);
    arena_free(&overview.arena);
}
