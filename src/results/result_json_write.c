#include "results/result_json.h"

#include "results/columns.h"
#include "results/json_text.h"
#include "results/plot_fields.h"
#include "results/ratio.h"

#include <inttypes.h>
#include <string.h>

static void put(json_t *object, const char *key, json_t *value)
{
    json_object_set_new_nocheck(object, key, value);
}

/* One field of each of `count` records. */
static json_t *numbers_json(const void *records, int32_t count, size_t record_bytes, size_t offset)
{
    json_t *array = json_array();
    for (int32_t i = 0; i < count; i++) {
        const void *field = (const char *)records + (size_t)i * record_bytes + offset;
        json_array_append_new(array, json_of_number(*(const double *)field));
    }
    return array;
}

static json_t *values_json(const ResultSet *set, const char *const *values)
{
    json_t *object = json_object();
    for (int32_t key = 0; key < set->key_count; key++) {
        put(object, set->keys[key], json_of_text(values[key]));
    }
    return object;
}

static json_t *split_json(const TimeSplit *split)
{
    json_t *object = json_object();
    for (int32_t i = 0; i < split->count; i++) {
        put(object, split->shares[i].name, json_of_number(split->shares[i].ms));
    }
    return object;
}

static void put_columns(json_t *object, RecordKind kind, const void *record)
{
    const ColumnList list = record_columns(kind);
    for (int32_t i = 0; i < list.count; i++) {
        const ColumnValue value = column_read(&list.columns[i], record);
        put(object, list.columns[i].name,
            value.is_text ? json_of_text(value.text) : json_of_number(value.number));
    }
}

static json_t *records_json(const Result *result, RecordKind kind)
{
    json_t *array = json_array();
    for (int32_t i = 0; i < record_count(result, kind); i++) {
        const void *record = record_at(result, kind, i);
        json_t *object = json_object();
        put(object, "name", json_of_text(record_name(record)));
        put_columns(object, kind, record);
        if (kind == RECORD_SCRIPT) {
            put(object, "phases", split_json(&result->scripts[i].phases));
            put(object, "structures", split_json(&result->scripts[i].structures));
        }
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *histogram_json(const Result *result)
{
    json_t *object = json_object();
    const LatencyBin *bins = result->latency_bins;
    const int32_t count = result->latency_bin_count;
    put(object, "upper_ms",
        numbers_json(bins, count, sizeof *bins, offsetof(LatencyBin, upper_ms)));
    put(object, "share", numbers_json(bins, count, sizeof *bins, offsetof(LatencyBin, share)));
    return object;
}

static json_t *samples_json(const Result *result, size_t offset)
{
    return numbers_json(result->timeline, result->timeline_count, sizeof(TimelineSample), offset);
}

static json_t *timeline_json(const Result *result)
{
    json_t *object = json_object();
    put(object, "time_s", samples_json(result, offsetof(TimelineSample, time_s)));
    put(object, "tps", samples_json(result, offsetof(TimelineSample, tps)));
    put(object, "p99_ms", samples_json(result, offsetof(TimelineSample, p99_ms)));
    put(object, "backlog", samples_json(result, offsetof(TimelineSample, backlog)));
    json_t *waiting = json_object();
    for (int32_t i = 0; i < result->wait_event_count; i++) {
        put(waiting, result->wait_events[i],
            samples_json(result, offsetof(TimelineSample, waiting) + (size_t)i * sizeof(double)));
    }
    put(object, "waiting", waiting);
    return object;
}

/* Without those in `shared`, which may be NULL. */
static json_t *settings_json(const ResultPoint *point, const json_t *shared)
{
    if (point->resolved_count == 0) {
        return json_null();
    }
    json_t *object = json_object();
    for (int32_t i = 0; i < point->resolved_count; i++) {
        if (json_object_get(shared, point->resolved[i].key) == NULL) {
            put(object, point->resolved[i].key, json_of_text(point->resolved[i].value));
        }
    }
    return object;
}

static json_t *point_json(const ResultSet *set, const ResultPoint *point, const json_t *shared,
                          const Ratio *ratio)
{
    const Result *result = &point->result;
    json_t *object = json_object();
    put(object, "index", json_integer(point->index));
    put(object, "keys", values_json(set, point->values));
    put_columns(object, RECORD_RESULT, result);
    if (ratio != NULL) {
        put(object, "tps_ratio", json_of_number(ratio->value));
        put(object, "tps_ratio_low", json_of_number(ratio->low));
        put(object, "tps_ratio_high", json_of_number(ratio->high));
    }
    put(object, "phases", split_json(&result->phases));
    put(object, "scripts", records_json(result, RECORD_SCRIPT));
    put(object, "clients", records_json(result, RECORD_GROUP));
    put(object, "events", records_json(result, RECORD_EVENT));
    put(object, "replication_tps",
        numbers_json(result->replication_tps, result->replication_count, sizeof(double), 0));
    if (result->error_term_count > 0) {
        put(object, "error_profile", json_of_text(result->error_profile));
        put(object, "error_terms",
            numbers_json(result->error_terms, result->error_term_count, sizeof(double), 0));
    }
    put(object, "latency_histogram", histogram_json(result));
    put(object, "timeline", timeline_json(result));
    put(object, "warnings", json_of_texts(result->warnings, result->warning_count));
    put(object, "machine_description", json_of_text(point->machine_description));
    put(object, "settings", settings_json(point, shared));
    return object;
}

static json_t *plots_json(const ResultSet *set)
{
    json_t *array = json_array();
    for (int32_t i = 0; i < set->plot_count; i++) {
        json_t *object = json_object();
        for (const PlotField *field = plot_fields(); field->name != NULL; field++) {
            const char *text = plot_field_read(field, &set->plots[i]);
            if (text != NULL) {
                put(object, field->name, json_of_text(text));
            }
        }
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *measured_json(const ResultSet *set)
{
    json_t *array = json_array();
    for (int32_t i = 0; i < set->measured_count; i++) {
        const MeasuredPoint *measured = &set->measured[i];
        json_t *object = json_object();
        put(object, "file", json_of_text(measured->file));
        put(object, "keys", values_json(set, measured->values));
        put(object, "column", json_of_text(measured->column));
        put(object, "value", json_of_number(measured->number));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *model_texts_json(ModelTexts texts)
{
    json_t *array = json_array();
    for (int32_t i = 0; i < texts.count; i++) {
        json_t *object = json_object();
        put(object, "path", json_of_text(texts.items[i].path));
        put(object, "text", json_of_text(texts.items[i].text));
        json_array_append_new(array, object);
    }
    return array;
}

/* JSON's integers stop at 63 bits. */
static json_t *seed_json(uint64_t seed)
{
    return seed <= INT64_MAX ? json_integer((json_int_t)seed) : json_sprintf("%" PRIu64, seed);
}

static json_t *header_json(const ResultSet *set)
{
    json_t *object = json_object();
    put(object, "format", json_string(RESULTS_FORMAT_NAME));
    put(object, "format_version", json_integer(RESULTS_FORMAT_VERSION));
    put(object, "program_version", json_of_text(set->program_version));
    put(object, "commit", json_of_text(set->commit));
    put(object, "seed", seed_json(set->seed));
    put(object, "name", json_of_text(set->name));
    put(object, "title", json_of_text(set->title));
    put(object, "command", json_of_text(set->command));
    put(object, "scenario", json_of_text(set->scenario));
    put(object, "baseline", json_of_text(set->baseline));
    if (set->columns != NULL) {
        put(object, "columns", json_of_text(set->columns));
    }
    put(object, "requirements", json_of_texts(set->requirements, set->requirement_count));
    put(object, "model_files", model_texts_json(set->model_texts));
    put(object, "plots", plots_json(set));
    put(object, "measured", measured_json(set));
    put(object, "swept_keys", json_of_texts(set->keys, set->key_count));
    put(object, "sweep_point_count", json_integer(set->sweep_point_count));
    if (set->shard_count > 0) {
        put(object, "shard_number", json_integer(set->shard_number));
        put(object, "shard_count", json_integer(set->shard_count));
        put(object, "fingerprint", json_of_text(set->fingerprint));
    }
    return object;
}

static json_t *shared_settings_json(const ResultSet *set)
{
    json_t *object = json_object();
    const ResultPoint *first = result_set_first_resolved(set);
    for (int32_t i = 0; first != NULL && i < first->resolved_count; i++) {
        if (result_set_shares_setting(set, &first->resolved[i])) {
            put(object, first->resolved[i].key, json_of_text(first->resolved[i].value));
        }
    }
    return object;
}

/* A point at a time, so that a large sweep is never all in memory as JSON values. */
static void append_points(const ResultSet *set, const json_t *shared, Text *text)
{
    Arena arena = {0};
    const Ratio *ratios = result_set_ratios(&arena, set);
    text_append(text, ",\n  \"points\": [");
    for (int32_t i = 0; i < set->point_count; i++) {
        json_t *point = point_json(set, &set->points[i], shared, ratios ? &ratios[i] : NULL);
        text_append(text, i > 0 ? ",\n    " : "\n    ");
        json_append(text, point, 2, 2);
        json_decref(point);
    }
    text_append(text, "\n  ]");
    arena_free(&arena);
}

void result_set_format_json(const ResultSet *set, Text *text)
{
    static const char ending[] = "\n}";
    json_t *header = header_json(set);
    json_t *shared = shared_settings_json(set);
    put(header, "settings", shared);
    Text start = {0};
    json_append(&start, header, 0, 2);
    text_append_bytes(text, start.bytes, start.length - strlen(ending));
    append_points(set, shared, text);
    text_printf(text, "%s\n", ending);
    text_free(&start);
    json_decref(header);
}

static void append_line(Text *text, json_t *value)
{
    json_append(text, value, 0, 0);
    text_append_char(text, '\n');
    json_decref(value);
}

void result_set_format_header_line(const ResultSet *set, Text *text)
{
    append_line(text, header_json(set));
}

void result_point_format_line(const ResultSet *set, const ResultPoint *point, Text *text)
{
    append_line(text, point_json(set, point, NULL, NULL));
}
