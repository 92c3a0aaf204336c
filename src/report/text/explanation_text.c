#include "report/text/explanation_text.h"

#include "base/number.h"
#include "report/text/answer_json.h"
#include "report/text/profile_text.h"
#include "report/text/rounding.h"
#include "report/text/wrap.h"
#include "results/columns.h"

#include <math.h>
#include <string.h>

enum { ACTION_COLUMN = 10 };

static void describe_trouble(const Explanation *explanation, Text *text)
{
    const Result *result = &explanation->result;
    const char *reason = result->reason != NULL ? result->reason : "see the figures below";
    switch (explanation->trouble) {
    case TROUBLE_FAILING:
        text_printf(text, "The server is failing: %s.", reason);
        break;
    case TROUBLE_OVERLOADED:
        text_printf(text, "The server is overloaded: %s.", reason);
        break;
    case TROUBLE_MEMORY:
        text_printf(text, "Memory runs out: the server needs %s MB, and has %s MB.",
                    rounded(result->total_mb).text,
                    rounded(explanation->scenario->server.memory_bytes / BYTES_PER_MB).text);
        break;
    case TROUBLE_STALL:
        text_printf(text, "Clients stall behind a table lock, for up to %s ms.",
                    rounded(result->max_ms).text);
        break;
    case TROUBLE_EVENT_FAILS:
        text_append(text, "The clients are served, but an event fails.");
        break;
    case TROUBLE_LOCK_TABLE_TIGHT:
        if (result->overflows_per_day > TOLERATED_OVERFLOWS_PER_DAY) {
            text_printf(text,
                        "The lock table is too small: when enough transactions coincide, it fills, "
                        "and about %s of them a day fail with \"out of shared memory\".",
                        rounded_to(result->overflows_per_day, 1).text);
            break;
        }
        text_printf(text, "The lock table is nearly full: a transaction holds %s of %s locks.",
                    rounded_count(most_locks_held(result)).text,
                    rounded_count(result->lock_table_capacity).text);
        break;
    case TROUBLE_NONE:
        break;
    }
}

static void describe_gain(const Explanation *explanation, double gain, Text *text)
{
    const bool is_lower = explanation->yardstick.lower_is_better;
    text_printf(text, "its %s could be %s times %s.", is_lower ? "latency" : "throughput",
                rounded_to(gain, 2).text, is_lower ? "lower" : "as high");
}

static void describe_verdict(const Explanation *explanation, Text *text)
{
    if (explanation->trouble == TROUBLE_NONE && explanation->result.is_unconverged) {
        text_append(text, "The run has not converged, so the figures below cannot be trusted.");
    } else if (explanation_is_all_clear(explanation) && explanation_has_large_patch(explanation)) {
        text_append(text, "Nothing is wrong with the server, but with a patch to PostgreSQL ");
        describe_gain(explanation, explanation->patches[0]->gain, text);
    } else if (explanation_is_all_clear(explanation)) {
        text_printf(text, "Nothing is wrong: no transaction fails, and no remedy gains %s.",
                    explanation->ranked_count + explanation->patch_count > 0 ? "much" : "anything");
    } else if (explanation->trouble == TROUBLE_NONE && explanation->result.errors > 0) {
        text_printf(text, "The server copes, but with %s.",
                    rounded_errors(explanation->result.errors).text);
    } else if (explanation->trouble == TROUBLE_NONE) {
        text_append(text, "The server copes, but ");
        describe_gain(explanation, explanation_best_gain(explanation), text);
    } else {
        describe_trouble(explanation, text);
    }
}

static void describe_settings(const Remedy *remedy, Text *text)
{
    for (int32_t i = 0; i < remedy->setting_count; i++) {
        text_printf(text, "%s%s=%s", i > 0 ? "; " : "", remedy->settings[i].key,
                    remedy->settings[i].value);
    }
}

static const char *cure_of(Trouble trouble)
{
    static const char *const cures[] = {
        [TROUBLE_NONE] = "",
        [TROUBLE_LOCK_TABLE_TIGHT] = "makes room",
        [TROUBLE_EVENT_FAILS] = "the event succeeds",
        [TROUBLE_STALL] = "ends the stall",
        [TROUBLE_MEMORY] = "fits",
        [TROUBLE_OVERLOADED] = "keeps up",
        [TROUBLE_FAILING] = "ends the errors",
    };
    return cures[trouble];
}

/* Without the failed attempts of events. */
static double client_errors(const Result *result)
{
    double errors = 0;
    for (int32_t i = 0; i < result->group_count; i++) {
        errors += result->groups[i].errors;
    }
    return errors;
}

/* What a remedy ends, and all that it leaves. */
static void describe_cure(const Explanation *explanation, const Remedy *remedy, Text *text)
{
    const Result *result = &remedy->result;
    const bool has_errors = result->errors > 0;
    const bool cures = remedy->cures && !(explanation->trouble == TROUBLE_FAILING && has_errors);
    if (cures) {
        text_printf(text, "%s, ", cure_of(explanation->trouble));
    }
    if (remedy->trouble >= TROUBLE_MEMORY) {
        text_printf(text, "%s %s, ", remedy->cures ? "but is then" : "still",
                    remedy->trouble == TROUBLE_MEMORY ? "short of memory"
                                                      : status_name(result->status));
    } else if (remedy->trouble == TROUBLE_STALL && remedy->cures) {
        text_printf(text, "%s a stall of %s ms, ", cures ? "but leaves" : "leaves",
                    rounded(result->max_ms).text);
    }
    if (client_errors(result) > 0) {
        text_printf(text, "clients get %s, ", rounded_errors(client_errors(result)).text);
    }
    if (has_failed_event(result)) {
        text_append(text, "an event gives up, ");
    } else if (result->errors > client_errors(result) + 1e-9) {
        text_append(text, "an event must retry, ");
    }
}

static void describe_outcome(const Explanation *explanation, const Remedy *remedy, Text *text)
{
    const Result *result = &remedy->result;
    describe_cure(explanation, remedy, text);
    if (explanation->trouble == TROUBLE_MEMORY) {
        text_printf(text, "%s MB", rounded(result->total_mb).text);
    } else if (explanation->trouble == TROUBLE_STALL) {
        text_printf(text, "longest %s ms", rounded(result->max_ms).text);
    } else if (explanation->yardstick.lower_is_better ||
               (result->status == STATUS_OK && !isnan(offered_tps(explanation->scenario)))) {
        text_printf(text, "mean %s ms, p99 %s ms", rounded(result->latency_ms).text,
                    rounded(result->p99_ms).text);
    } else {
        text_printf(text, "%s tps", rounded(result->tps).text);
    }
}

static void format_remedy(const Explanation *explanation, const Remedy *remedy, Text *text)
{
    Text line = {0};
    text_printf(&line, "%s: ", remedy->action);
    describe_outcome(explanation, remedy, &line);

    if (isfinite(remedy->gain)) {
        text_printf(text, "%7sx ", rounded_to(remedy->gain, remedy->gain < 2 ? 3 : 2).text);
    } else {
        text_printf(text, "%8s ", "cure");
    }
    wrap_words(text, ACTION_COLUMN, text_string(&line));
    if (remedy->caveat != NULL) {
        wrap_words(text, ACTION_COLUMN + 2, remedy->caveat);
    }
    text_free(&line);
}

static const char *yardstick_words(Yardstick yardstick)
{
    if (!yardstick.lower_is_better) {
        return "throughput";
    }
    if (strcmp(yardstick.column, "latency_ms") == 0) {
        return "mean latency, as the clients set the throughput";
    }
    return strcmp(yardstick.column, "max_ms") == 0 ? "the longest latency" : "total memory";
}

static void format_useless(const char *opening, Words kinds, Text *text)
{
    if (kinds.count > 0) {
        Text list = {0};
        words_join(kinds, ", ", &list);
        wrap_printf(text, 0, "%s, with no gain to speak of: %s.", opening, text_string(&list));
        text_free(&list);
    }
}

static void format_patches(const Explanation *explanation, Text *text)
{
    if (explanation->patch_count > 0) {
        text_append(text,
                    "\nPatches to PostgreSQL, which need a server built from changed sources:\n");
    }
    for (int32_t i = 0; i < explanation->patch_count; i++) {
        format_remedy(explanation, explanation->patches[i], text);
    }
    format_useless("Patches tried", explanation->useless_patches, text);
}

static void format_remedies(const Explanation *explanation, Text *text)
{
    text_append_char(text, '\n');
    if (explanation->ranked_count > 0) {
        text_printf(text, "Remedies, each simulated alone, by their gain in %s:\n",
                    yardstick_words(explanation->yardstick));
    }
    for (int32_t i = 0; i < explanation->ranked_count; i++) {
        format_remedy(explanation, explanation->ranked[i], text);
    }
    if (explanation->together.action != NULL) {
        format_remedy(explanation, &explanation->together, text);
    }
    format_useless("Remedies tried", explanation->useless_kinds, text);
}

static void add_row(const Explanation *explanation, const Remedy *remedy, Sheet *sheet)
{
    Text settings = {0};
    describe_settings(remedy, &settings);
    sheet_text(sheet, remedy->action);
    sheet_text(sheet, remedy->is_patch ? "patch" : remedy->kind);
    sheet_number(sheet, isfinite(remedy->gain) ? remedy->gain : NAN);
    sheet_text(sheet, explanation->yardstick.column);
    sheet_text(sheet, trouble_name(remedy->trouble));
    sheet_text(sheet, status_name(remedy->result.status));
    sheet_number(sheet, remedy->result.tps);
    sheet_number(sheet, remedy->result.latency_ms);
    sheet_number(sheet, remedy->result.p99_ms);
    sheet_number(sheet, remedy->result.max_ms);
    sheet_number(sheet, remedy->result.total_mb);
    sheet_text(sheet, remedy->adds_key_predicates || remedy->row_slots > 0
                          ? NULL
                          : text_string(&settings));
    sheet_text(sheet, remedy->caveat);
    text_free(&settings);
}

static void fill_sheet(const Explanation *explanation, Sheet *sheet)
{
    static const char *const headings[] = {
        "remedy",     "kind",   "gain",   "gain_in",  "trouble",  "status", "tps",
        "latency_ms", "p99_ms", "max_ms", "total_mb", "settings", "caveat",
    };
    for (int32_t i = 0; i < LENGTH_OF(headings); i++) {
        sheet_column(sheet, headings[i]);
    }
    for (int32_t i = 0; i < explanation->ranked_count; i++) {
        add_row(explanation, explanation->ranked[i], sheet);
    }
    if (explanation->together.action != NULL) {
        add_row(explanation, &explanation->together, sheet);
    }
    for (int32_t i = 0; i < explanation->patch_count; i++) {
        add_row(explanation, explanation->patches[i], sheet);
    }
}

static void add_paper_row(const Remedy *remedy, Sheet *sheet)
{
    const char *action = remedy->action;
    if (remedy->result.status != STATUS_OK) {
        action = arena_printf(&sheet->arena, "%s (%s)", action, status_name(remedy->result.status));
    }
    if (remedy->caveat != NULL) {
        sheet_note(sheet, "[%d] %s", sheet->note_count + 1, remedy->caveat);
        action = arena_printf(&sheet->arena, "%s [%d]", action, sheet->note_count);
    }
    sheet_text(sheet, action);
    sheet_number(sheet, isfinite(remedy->gain) ? remedy->gain : NAN);
    sheet_number(sheet, remedy->result.tps);
    sheet_number(sheet, remedy->result.latency_ms);
    sheet_number(sheet, remedy->result.p99_ms);
}

/* Only what one column of a paper holds. */
static void fill_paper_sheet(const Explanation *explanation, Sheet *sheet)
{
    static const char *const headings[] = {"remedy", "gain", "tps", "latency_ms", "p99_ms"};
    for (int32_t i = 0; i < LENGTH_OF(headings); i++) {
        sheet_column(sheet, headings[i]);
    }
    for (int32_t i = 0; i < explanation->ranked_count; i++) {
        add_paper_row(explanation->ranked[i], sheet);
    }
    if (explanation->together.action != NULL) {
        add_paper_row(&explanation->together, sheet);
    }
    for (int32_t i = 0; i < explanation->patch_count; i++) {
        add_paper_row(explanation->patches[i], sheet);
    }
    sheet_note(sheet, "The gain is in %s.", yardstick_words(explanation->yardstick));
}

static const Result *closed_loop_of(const Explanation *explanation)
{
    return explanation->closed_loop.phases.count > 0 ? &explanation->closed_loop : NULL;
}

static void format_json(const Explanation *explanation, const char *verdict, const Sheet *remedies,
                        Text *text)
{
    json_t *answer = answer_json_new("explanation", verdict);
    json_object_set_new(answer, "all_clear", json_boolean(explanation_is_all_clear(explanation)));
    json_object_set_new(answer, "trouble", json_string(trouble_name(explanation->trouble)));
    json_t *rows = answer_json_rows(remedies);
    json_t *patches = json_array();
    const size_t first_patch = json_array_size(rows) - (size_t)explanation->patch_count;
    while (json_array_size(rows) > first_patch) {
        json_array_append(patches, json_array_get(rows, first_patch));
        json_array_remove(rows, first_patch);
    }
    json_object_set_new(answer, "remedies", rows);
    json_object_set_new(answer, "patches", patches);
    json_object_set_new(answer, "result",
                        answer_json_result(explanation->scenario, &explanation->result));
    if (closed_loop_of(explanation) != NULL) {
        json_object_set_new(answer, "closed_loop",
                            answer_json_result(explanation->scenario, &explanation->closed_loop));
    }
    answer_json_finish(answer, text);
}

void explanation_format(const Explanation *explanation, OutputFormat format, Text *text)
{
    Text verdict = {0};
    Sheet sheet = {0};
    describe_verdict(explanation, &verdict);
    (format == FORMAT_LATEX ? fill_paper_sheet : fill_sheet)(explanation, &sheet);
    if (format == FORMAT_TABLE) {
        wrap_words(text, 0, text_string(&verdict));
        text_append_char(text, '\n');
        profile_format(explanation->scenario, &explanation->result, closed_loop_of(explanation),
                       text);
        format_remedies(explanation, text);
        format_patches(explanation, text);
    } else if (format == FORMAT_JSON) {
        format_json(explanation, text_string(&verdict), &sheet, text);
    } else {
        sheet_note(&sheet, "%s", text_string(&verdict));
        sheet_format(&sheet, format, text);
    }
    sheet_free(&sheet);
    text_free(&verdict);
}
