#include "report/text/advice_text.h"

#include "base/date.h"
#include "report/text/advice_words.h"
#include "report/text/answer_json.h"
#include "report/text/escape.h"
#include "report/text/rounding.h"
#include "report/text/wrap.h"

#include <math.h>
#include <string.h>

static const char *column_name(const Advice *advice, int32_t column)
{
    return column != NO_COLUMN ? outlook_table(&advice->contest.last)->columns[column].name : NULL;
}

static const char *joined(Arena *arena, Words words, const char *separator)
{
    Text text = {0};
    words_join(words, separator, &text);
    return arena_take_text(arena, &text);
}

static void add_headings(Sheet *sheet, const char *headings)
{
    const Words words = words_split(&sheet->arena, headings, ' ');
    for (int32_t i = 0; i < words.count; i++) {
        sheet_column(sheet, words.items[i]);
    }
}

static void add_layout(Sheet *sheet, const Advice *advice, Layout layout)
{
    sheet_text(sheet, strategy_name(layout.strategy));
    sheet_text(sheet, column_name(advice, layout.column));
    sheet_text(sheet, interval_words(&sheet->arena, layout.interval));
    sheet_count(sheet, layout.count);
}

static void add_sub_level(Sheet *sheet, const Advice *advice, Layout layout)
{
    sheet_text(sheet, layout.sub_count > 0 ? strategy_name(layout.sub_strategy) : NULL);
    sheet_text(sheet, column_name(advice, layout.sub_column));
    sheet_count(sheet, layout.sub_count);
}

static double today_tps(const Advice *advice, const Candidate *candidate)
{
    const Trial *trial =
        advice->contest.today.reference != NULL ? &candidate->today : &candidate->last;
    return trial->flaw <= FLAW_VACUUM ? trial->result.tps : NAN;
}

/* KEY=VALUE, for --set. */
static const char *settings_words(Arena *arena, const Advice *advice, const Candidate *candidate)
{
    const Settings settings =
        trial_settings(arena, &advice->contest.last, &candidate->last, BOUNDS_END_NOW);
    Words words = {0};
    for (int32_t i = 0; i < settings.count; i++) {
        words_add(arena, &words,
                  arena_printf(arena, "%s=%s", settings.items[i].key, settings.items[i].value));
    }
    return joined(arena, words, "; ");
}

static void add_results(Sheet *sheet, const Result *result)
{
    const ColumnList columns = record_columns(RECORD_RESULT);
    for (int32_t i = 0; i < columns.count; i++) {
        const ColumnValue value = column_read(&columns.columns[i], result);
        if (value.is_text) {
            sheet_text(sheet, value.text);
        } else {
            sheet_number(sheet, value.number);
        }
    }
}

static void fill_for_programs(const Advice *advice, Sheet *sheet)
{
    const ColumnList columns = record_columns(RECORD_RESULT);
    add_headings(sheet, "partition_by key interval partitions");
    for (int32_t i = 0; i < columns.count; i++) {
        sheet_column(sheet, columns.columns[i].name);
    }
    add_headings(sheet, "subpartition_by subpartition_key subpartitions gain gain_low gain_high "
                        "as_good is_today tps_today meets trouble needs settings");
    for (int32_t i = 0; i < advice->ranked_count; i++) {
        const Candidate *candidate = advice->ranked[i];
        const Trial *worst = candidate_worst(candidate);
        const Ratio gain = candidate_ratio(candidate, advice->contest.plain);
        add_layout(sheet, advice, candidate->last.layout);
        add_results(sheet, &candidate->last.result);
        add_sub_level(sheet, advice, candidate->last.layout);
        sheet_number(sheet, gain.value);
        sheet_number(sheet, gain.low);
        sheet_number(sheet, gain.high);
        sheet_text(sheet, candidate_matches(candidate, advice->best) ? "yes" : "no");
        sheet_text(sheet, candidate == advice->contest.current ? "yes" : "no");
        sheet_number(sheet, today_tps(advice, candidate));
        sheet_text(sheet, worst->flaw == FLAW_NONE ? "yes" : "no");
        sheet_text(sheet, worst->trouble);
        sheet_text(sheet, joined(&sheet->arena, mend_words(&sheet->arena, worst->mends), "; "));
        sheet_text(sheet, settings_words(&sheet->arena, advice, candidate));
    }
}

static const char *remark_on(Arena *arena, const Advice *advice, const Candidate *candidate)
{
    static const char *const FLAWS[] = {[FLAW_VACUUM] = "vacuum lags",
                                        [FLAW_UNMET] = "unmet",
                                        [FLAW_MEMORY] = "out of memory",
                                        [FLAW_FAILING] = "fails"};
    const Flaw flaw = candidate_worst(candidate)->flaw;
    Words words = {0};
    if (candidate_matches(candidate, advice->best)) {
        words_add(arena, &words, candidate == advice->best ? "advised" : "as good");
    }
    if (candidate == advice->contest.current) {
        words_add(arena, &words, "today");
    }
    if (flaw != FLAW_NONE && flaw < LENGTH_OF(FLAWS)) {
        words_add(arena, &words, FLAWS[flaw]);
    }
    return joined(arena, words, ", ");
}

static void fill_for_people(const Advice *advice, Sheet *sheet)
{
    Arena *arena = &sheet->arena;
    const bool has_horizon = advice->contest.today.reference != NULL;
    add_headings(sheet, has_horizon ? "layout partitions tps tps_today" : "layout partitions tps");
    add_headings(sheet, "gain disk_reads max_locks note");
    for (int32_t i = 0; i < advice->ranked_count; i++) {
        const Candidate *candidate = advice->ranked[i];
        const Layout layout = candidate->last.layout;
        const Result *result = &candidate->last.result;
        const char *key = column_name(advice, layout.column);
        const char *interval = interval_words(arena, layout.interval);
        const char *sub_key = column_name(advice, layout.sub_column);
        sheet_text(sheet,
                   arena_printf(arena, "%s%s%s%s%s%s%s", strategy_name(layout.strategy),
                                key != NULL ? " " : "", key != NULL ? key : "",
                                interval != NULL ? ", " : "", interval != NULL ? interval : "",
                                sub_key != NULL ? " x " : "", sub_key != NULL ? sub_key : ""));
        sheet_number_as(sheet, layout.count, "%s%s", rounded_count(layout.count).text,
                        layout.sub_count > 0 ? arena_printf(arena, " x %d", layout.sub_count) : "");
        sheet_number(sheet, candidate->last.flaw <= FLAW_VACUUM ? result->tps : NAN);
        if (has_horizon) {
            sheet_number(sheet, today_tps(advice, candidate));
        }
        sheet_number(sheet, candidate_ratio(candidate, advice->contest.plain).value);
        sheet_number(sheet, round(100 * result->storage.disk_reads) / 100);
        sheet_count(sheet, result->max_locks);
        sheet_text(sheet, remark_on(arena, advice, candidate));
    }
}

static json_t *json_of_screened(const Advice *advice)
{
    Sheet sheet = {0};
    add_headings(&sheet, "partition_by key interval partitions subpartition_by subpartition_key "
                         "subpartitions estimated_tps trouble");
    for (int32_t i = 0; i < advice->contest.candidate_count; i++) {
        const Trial *trial = &advice->contest.candidates[i]->last;
        if (trial->estimated_tps > 0 || trial->flaw == FLAW_REFUSED) {
            add_layout(&sheet, advice, trial->layout);
            add_sub_level(&sheet, advice, trial->layout);
            sheet_number(&sheet, trial->estimated_tps > 0 ? trial->estimated_tps : NAN);
            sheet_text(&sheet, trial->trouble);
        }
    }
    json_t *rows = answer_json_rows(&sheet);
    sheet_free(&sheet);
    return rows;
}

static json_t *json_of_slowdowns(const Advice *advice)
{
    json_t *list = json_array();
    for (int32_t i = 0; i < advice->slowdown_count; i++) {
        const Slowdown *slowdown = &advice->slowdowns[i];
        json_array_append_new(list, json_pack("{sososo}", "script", json_of_text(slowdown->script),
                                              "before_ms", json_of_number(slowdown->before_ms),
                                              "after_ms", json_of_number(slowdown->after_ms)));
    }
    return list;
}

static void format_json(const Advice *advice, Sheet *sheet, Text *text)
{
    Arena *arena = &sheet->arena;
    const Contest *contest = &advice->contest;
    json_t *answer = answer_json_new("advise", joined(arena, advice_sentences(arena, advice), " "));
    json_object_set_new(answer, "table", json_of_text(outlook_table(&contest->last)->section));
    json_object_set_new(answer, "verdict",
                        json_string(!advice_is_met(advice)             ? "unmet"
                                    : advice->best == contest->plain   ? "do_not_partition"
                                    : advice->best == contest->current ? "keep"
                                                                       : "partition"));
    json_object_set_new(answer, "until",
                        isnan(advice->until_s) ? json_null()
                                               : json_string(format_date(advice->until_s).text));
    json_object_set_new(answer, "slower", json_of_slowdowns(advice));
    json_object_set_new(answer, "changes", json_of_words(advice->changes));
    json_object_set_new(answer, "needs", json_of_words(mend_words(arena, advice->mends)));
    json_object_set_new(answer, "notes", json_of_words(advice_notes(arena, advice)));
    json_object_set_new(answer, "layouts", answer_json_rows(sheet));
    json_object_set_new(answer, "screened", json_of_screened(advice));
    answer_json_finish(answer, text);
}

static void format_for_people(const Advice *advice, OutputFormat format, Sheet *sheet, Text *text)
{
    const Words sentences = advice_sentences(&sheet->arena, advice);
    for (int32_t i = 0; i < sentences.count; i++) {
        if (format == FORMAT_TABLE) {
            wrap_words(text, 0, sentences.items[i]);
            text_append_char(text, '\n');
        } else if (format == FORMAT_MARKDOWN) {
            escape_markdown(text, sentences.items[i]);
            text_append(text, "\n\n");
        } else {
            sheet_note(sheet, "%s", sentences.items[i]);
        }
    }
    sheet_note(sheet, "tps is the most that the server carries, and gain its ratio to that of a "
                      "plain table.");
    const Words notes = advice_notes(&sheet->arena, advice);
    for (int32_t i = 0; i < notes.count; i++) {
        sheet_note(sheet, "%s", notes.items[i]);
    }
    sheet_format(sheet, format, text);
}

void advice_format(const Advice *advice, OutputFormat format, Text *text)
{
    Sheet sheet = {0};
    if (format == FORMAT_JSON) {
        fill_for_programs(advice, &sheet);
        format_json(advice, &sheet, text);
    } else if (format == FORMAT_CSV) {
        fill_for_programs(advice, &sheet);
        sheet_format(&sheet, format, text);
    } else {
        fill_for_people(advice, &sheet);
        format_for_people(advice, format, &sheet, text);
    }
    sheet_free(&sheet);
}
