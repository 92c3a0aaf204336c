#include "report/text/capacity_text.h"

#include "base/date.h"
#include "report/text/answer_json.h"
#include "report/text/capacity_words.h"
#include "report/text/wrap.h"
#include "results/columns.h"
#include "study/forecast.h"

#include <math.h>
#include <string.h>

/* For people, a value this close to the one above it adds nothing to the table. */
#define LEAST_SHOWN_RATIO 1.4

static void add_position(Sheet *sheet, const Dial *dial, double position)
{
    if (isnan(position) || dial->kind == DIAL_WHOLE || dial->kind == DIAL_NUMBER) {
        sheet_number_as(sheet, position, "%s", isnan(position) ? "" : format_number(position).text);
    } else {
        sheet_text(sheet, dial_text(&sheet->arena, dial, position));
    }
}

static double position_of(const Probe *probe)
{
    return probe != NULL ? probe->position : NAN;
}

static void add_date(Sheet *sheet, double date_s)
{
    sheet_text(sheet, isnan(date_s) ? NULL : format_date(date_s).text);
}

static void add_forecast(Sheet *sheet, Forecast forecast)
{
    add_date(sheet, forecast.date_s);
    add_date(sheet, forecast.earliest_date_s);
    add_date(sheet, forecast.latest_date_s);
    sheet_number(sheet, forecast.retention_s / SECONDS_PER_DAY);
    sheet_number(sheet, forecast.cautious_retention_s / SECONDS_PER_DAY);
}

static void add_limit(Sheet *sheet, const Capacity *capacity, Direction direction)
{
    const Dial *dial = &capacity->dial;
    const Limit *limit = &capacity->limits[direction];
    const Probe *outside = limit->edge.outside;
    const bool is_upper = direction == UPWARDS;
    const double edge = outside != NULL ? limit->edge.inside->position : NAN;
    const double cautious = outside != NULL ? limit->cautious : NAN;
    const double hopeful = outside != NULL && !limit->hopeful_is_open ? limit->hopeful : NAN;
    static const char *const sides[] = {[DOWNWARDS] = "minimum", [UPWARDS] = "maximum"};
    const char *other_side = capacity->foothold->meets ? "unlimited" : "impossible";
    sheet_text(sheet, dial->key);
    sheet_text(sheet, outside != NULL ? sides[direction] : other_side);
    add_position(sheet, dial, edge);
    add_position(sheet, dial, is_upper ? cautious : hopeful);
    add_position(sheet, dial, is_upper ? hopeful : cautious);
    add_position(sheet, dial, dial->today);
    const double headroom = is_upper ? edge / dial->today : dial->today / edge;
    sheet_number(sheet, isfinite(headroom) ? headroom : NAN);
    sheet_text(sheet, outside != NULL && outside->broken != NULL ? outside->broken->text : NULL);
    sheet_text(sheet, outside != NULL ? capacity_miss(&sheet->arena, outside) : NULL);
    add_position(sheet, dial, position_of(capacity->best));
    add_forecast(sheet, is_upper ? forecast_of(capacity) : (Forecast){NAN, NAN, NAN, NAN, NAN});
}

static void fill_limits(const Capacity *capacity, Sheet *sheet)
{
    static const char *const headings[] = {
        "key",   "bound",    "limit",        "limit_low",      "limit_high",
        "today", "headroom", "breaks_first", "cause",          "best",
        "date",  "date_low", "date_high",    "retention_days", "retention_days_low",
    };
    for (int32_t i = 0; i < LENGTH_OF(headings); i++) {
        sheet_column(sheet, headings[i]);
    }
    const bool has_lower = capacity->limits[DOWNWARDS].edge.outside != NULL;
    if (capacity->dial.kind != DIAL_CHOICE &&
        (capacity->limits[UPWARDS].edge.outside != NULL || !has_lower)) {
        add_limit(sheet, capacity, UPWARDS);
    }
    if (has_lower) {
        add_limit(sheet, capacity, DOWNWARDS);
    }
}

static bool is_landmark(const Capacity *capacity, const Probe *probe)
{
    const Edge low = capacity->limits[DOWNWARDS].edge;
    const Edge high = capacity->limits[UPWARDS].edge;
    const Probe *const landmarks[] = {capacity->today, capacity->best, low.inside,
                                      low.outside,     high.inside,    high.outside};
    bool found = capacity->dial.kind == DIAL_CHOICE;
    for (int32_t i = 0; i < LENGTH_OF(landmarks); i++) {
        found = found || position_of(landmarks[i]) == probe->position;
    }
    return found;
}

static void add_probe(Sheet *sheet, const Capacity *capacity, Words columns, const Probe *probe)
{
    add_position(sheet, &capacity->dial, probe->position);
    sheet_text(sheet, probe->meets ? "yes" : "no");
    for (int32_t i = 0; i < columns.count; i++) {
        ColumnValue value = {.number = NAN};
        if (result_value(&probe->result, columns.items[i], &value) && value.is_text) {
            sheet_text(sheet, value.text);
        } else if (value.number == round(value.number)) {
            sheet_count(sheet, value.number);
        } else {
            sheet_number(sheet, value.number);
        }
    }
}

/* A short run that met the requirements beyond the limit that full runs have set. */
static bool is_overruled(const Capacity *capacity, const Probe *probe)
{
    const Edge low = capacity->limits[DOWNWARDS].edge;
    const Edge high = capacity->limits[UPWARDS].edge;
    return probe->is_preview && probe->meets &&
           ((high.outside != NULL && probe->position > high.inside->position) ||
            (low.outside != NULL && probe->position < low.inside->position));
}

static bool has_overflows(const Capacity *capacity)
{
    bool found = false;
    for (int32_t i = 0; i < capacity->probe_count; i++) {
        found = found || capacity->probes[i]->result.overflows_per_day > 0;
    }
    return found;
}

static void fill_probes(const Capacity *capacity, bool wants_all, Sheet *sheet)
{
    Words columns = {0};
    words_add_once(&sheet->arena, &columns, "status");
    words_add_once(&sheet->arena, &columns, "tps");
    for (int32_t i = 0; i < capacity->requirements.count; i++) {
        const char *column = capacity->requirements.items[i].column;
        if (strcmp(column, OVERFLOWS_COLUMN) != 0 || has_overflows(capacity)) {
            words_add_once(&sheet->arena, &columns, column);
        }
    }
    if (capacity->objective != NULL) {
        words_add_once(&sheet->arena, &columns, capacity->objective->column);
    }
    if (capacity->scenario->server.memory_bytes > 0) {
        words_add_once(&sheet->arena, &columns, "total_mb");
    }
    words_add_once(&sheet->arena, &columns, "bottleneck");
    sheet_column(sheet, capacity->dial.key);
    sheet_column(sheet, "meets");
    for (int32_t i = 0; i < columns.count; i++) {
        sheet_column(sheet, columns.items[i]);
    }
    double last_shown = 0;
    for (int32_t i = 0; i < capacity->probe_count; i++) {
        const Probe *probe = capacity->probes[i];
        if (is_overruled(capacity, probe)) {
            continue;
        }
        if (wants_all || is_landmark(capacity, probe) ||
            probe->position >= last_shown * LEAST_SHOWN_RATIO) {
            add_probe(sheet, capacity, columns, probe);
            last_shown = probe->position;
        }
    }
}

static void format_json(const Capacity *capacity, Words sentences, const Sheet *limits,
                        const Sheet *probes, Text *text)
{
    Text words = {0};
    words_join(sentences, " ", &words);
    json_t *answer = answer_json_new("capacity", text_string(&words));
    json_object_set_new(answer, "limits", answer_json_rows(limits));
    json_object_set_new(answer, "tried", answer_json_rows(probes));
    if (capacity->today != NULL) {
        json_object_set_new(answer, "today",
                            answer_json_result(capacity->scenario, &capacity->today->result));
    }
    answer_json_finish(answer, text);
    text_free(&words);
}

void capacity_format(const Capacity *capacity, OutputFormat format, Text *text)
{
    Sheet limits = {0};
    Sheet probes = {0};
    fill_limits(capacity, &limits);
    fill_probes(capacity, format == FORMAT_JSON, &probes);
    const Words sentences = capacity_sentences(&probes.arena, capacity);
    if (format == FORMAT_JSON) {
        format_json(capacity, sentences, &limits, &probes, text);
    } else if (format == FORMAT_CSV) {
        sheet_format(capacity->dial.kind == DIAL_CHOICE ? &probes : &limits, format, text);
    } else {
        for (int32_t i = 0; i < sentences.count; i++) {
            if (format == FORMAT_TABLE) {
                wrap_words(text, 0, sentences.items[i]);
            } else {
                sheet_note(&probes, "%s", sentences.items[i]);
            }
        }
        text_append(text, format == FORMAT_TABLE ? "\n" : "");
        sheet_format(&probes, format, text);
    }
    sheet_free(&probes);
    sheet_free(&limits);
}
