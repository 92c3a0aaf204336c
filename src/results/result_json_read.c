#include "results/result_json.h"

#include "base/number.h"
#include "results/columns.h"
#include "results/plot_fields.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

/* Reading goes on after a fault, with empty values; the first fault is the one reported. A field
 * that is absent is unknown, and one that we do not know is skipped, so formats can grow. */
typedef struct {
    Arena *arena;
    Origin origin;
    Error *error;
    bool failed;
} Reader;

static void complain(Reader *reader, const char *field, const char *expected)
{
    if (!reader->failed) {
        error_record(reader->error, ERROR_INPUT, reader->origin,
                     "damaged results: \"%s\" must be %s", field, expected);
    }
    reader->failed = true;
}

static bool is_absent(const json_t *value)
{
    return value == NULL || json_is_null(value);
}

static double as_number(Reader *reader, const json_t *value, const char *field)
{
    if (!is_absent(value) && !json_is_number(value)) {
        complain(reader, field, "a number");
    }
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static const char *as_text(Reader *reader, const json_t *value, const char *field)
{
    if (!is_absent(value) && !json_is_string(value)) {
        complain(reader, field, "a string");
    }
    return json_is_string(value) ? arena_string(reader->arena, json_string_value(value)) : NULL;
}

static const char *as_required_text(Reader *reader, const json_t *value, const char *field)
{
    const char *text = as_text(reader, value, field);
    if (text == NULL) {
        complain(reader, field, "a string");
    }
    return text == NULL ? "" : text;
}

static const char *get_text(Reader *reader, const json_t *object, const char *field)
{
    return as_text(reader, json_object_get(object, field), field);
}

static const char *get_required_text(Reader *reader, const json_t *object, const char *field)
{
    return as_required_text(reader, json_object_get(object, field), field);
}

/* Some tools write 1 as 1.0. It is -1 for anything but a whole number that a double holds exactly.
 */
static json_int_t whole_value(const json_t *value)
{
    const double real = json_is_real(value) ? json_real_value(value) : -1;
    if (json_is_integer(value)) {
        return json_integer_value(value);
    }
    return real == floor(real) && fabs(real) < 0x1p53 ? (json_int_t)real : -1;
}

static int32_t get_count(Reader *reader, const json_t *object, const char *field)
{
    const json_t *value = json_object_get(object, field);
    const json_int_t count = whole_value(value);
    if (count < 0 || count > INT32_MAX) {
        complain(reader, field, "a whole number, 0 or more");
        return 0;
    }
    return (int32_t)count;
}

/* An array or an object; NULL, which Jansson treats as empty, if it is absent. */
static json_t *get_container(Reader *reader, const json_t *object, const char *field,
                             json_type type)
{
    json_t *value = json_object_get(object, field);
    if (!is_absent(value) && json_typeof(value) != type) {
        complain(reader, field, type == JSON_ARRAY ? "an array" : "an object");
    }
    return value != NULL && json_typeof(value) == type ? value : NULL;
}

static int32_t get_length(Reader *reader, const json_t *object, const char *field)
{
    return (int32_t)json_array_size(get_container(reader, object, field, JSON_ARRAY));
}

static const json_t *get_item(const json_t *object, const char *field, int32_t position)
{
    return json_array_get(json_object_get(object, field), (size_t)position);
}

static const char **get_texts(Reader *reader, const json_t *object, const char *field,
                              int32_t *count)
{
    const char **texts = NULL;
    *count = 0;
    for (int32_t i = 0; i < get_length(reader, object, field); i++) {
        *ARENA_PUSH(reader->arena, texts, *count) =
            as_required_text(reader, get_item(object, field, i), field);
    }
    return texts;
}

static double get_number_at(Reader *reader, const json_t *object, const char *field,
                            int32_t position)
{
    return as_number(reader, get_item(object, field, position), field);
}

static TimeSplit get_split(Reader *reader, const json_t *object, const char *field)
{
    TimeSplit split = {0};
    json_t *shares = get_container(reader, object, field, JSON_OBJECT);
    for (void *at = json_object_iter(shares); at != NULL; at = json_object_iter_next(shares, at)) {
        *ARENA_PUSH(reader->arena, split.shares, split.count) = (TimeShare){
            .name = arena_string(reader->arena, json_object_iter_key(at)),
            .ms = as_number(reader, json_object_iter_value(at), field),
        };
    }
    return split;
}

static void read_columns(Reader *reader, const json_t *object, RecordKind kind, void *record)
{
    const ColumnList list = record_columns(kind);
    for (int32_t i = 0; i < list.count; i++) {
        const ResultColumn *column = &list.columns[i];
        ColumnValue value = {.is_text = column->type != HOLDS_NUMBER};
        if (value.is_text) {
            value.text = get_text(reader, object, column->name);
        } else {
            value.number = as_number(reader, json_object_get(object, column->name), column->name);
        }
        if (!column_write(column, record, value)) {
            complain(reader, column->name, "ok, overloaded, failing or unsupported");
        }
    }
}

static void read_records(Reader *reader, const json_t *point, const char *field, RecordKind kind,
                         Result *result)
{
    for (int32_t i = 0; i < get_length(reader, point, field) && !reader->failed; i++) {
        const json_t *object = get_item(point, field, i);
        void *record = record_add(result, kind, get_required_text(reader, object, "name"));
        read_columns(reader, object, kind, record);
        if (kind == RECORD_SCRIPT) {
            result->scripts[i].phases = get_split(reader, object, "phases");
            result->scripts[i].structures = get_split(reader, object, "structures");
        }
    }
}

static void read_distributions(Reader *reader, const json_t *point, Result *result)
{
    result->replication_count = get_length(reader, point, "replication_tps");
    result->replication_tps = ARENA_NEW(reader->arena, double, result->replication_count);
    for (int32_t i = 0; i < result->replication_count; i++) {
        result->replication_tps[i] = get_number_at(reader, point, "replication_tps", i);
    }
    result->error_profile = get_text(reader, point, "error_profile");
    result->error_term_count = get_length(reader, point, "error_terms");
    result->error_terms = ARENA_NEW(reader->arena, double, result->error_term_count);
    for (int32_t i = 0; i < result->error_term_count; i++) {
        result->error_terms[i] = get_number_at(reader, point, "error_terms", i);
    }
    const json_t *histogram = get_container(reader, point, "latency_histogram", JSON_OBJECT);
    result->latency_bin_count = get_length(reader, histogram, "share");
    result->latency_bins = ARENA_NEW(reader->arena, LatencyBin, result->latency_bin_count);
    for (int32_t i = 0; i < result->latency_bin_count; i++) {
        result->latency_bins[i].upper_ms = get_number_at(reader, histogram, "upper_ms", i);
        result->latency_bins[i].share = get_number_at(reader, histogram, "share", i);
    }
}

static void read_timeline(Reader *reader, const json_t *point, Result *result)
{
    const json_t *timeline = get_container(reader, point, "timeline", JSON_OBJECT);
    json_t *waiting = get_container(reader, timeline, "waiting", JSON_OBJECT);
    if (json_object_size(waiting) > MAX_WAIT_EVENTS) {
        complain(reader, "waiting", "a shorter list of wait events");
        return;
    }
    for (void *at = json_object_iter(waiting); at; at = json_object_iter_next(waiting, at)) {
        result->wait_events[result->wait_event_count++] =
            arena_string(reader->arena, json_object_iter_key(at));
    }
    result->timeline_count = get_length(reader, timeline, "time_s");
    result->timeline = ARENA_NEW(reader->arena, TimelineSample, result->timeline_count);
    for (int32_t i = 0; i < result->timeline_count; i++) {
        TimelineSample *sample = &result->timeline[i];
        sample->time_s = get_number_at(reader, timeline, "time_s", i);
        sample->tps = get_number_at(reader, timeline, "tps", i);
        sample->p99_ms = get_number_at(reader, timeline, "p99_ms", i);
        sample->backlog = get_number_at(reader, timeline, "backlog", i);
        for (int32_t event = 0; event < result->wait_event_count; event++) {
            sample->waiting[event] = get_number_at(reader, waiting, result->wait_events[event], i);
        }
    }
}

static void add_settings(Reader *reader, json_t *settings, ResultPoint *point)
{
    for (void *at = json_object_iter(settings); at; at = json_object_iter_next(settings, at)) {
        const char *key = arena_string(reader->arena, json_object_iter_key(at));
        point->resolved[point->resolved_count++] = (Setting){
            .key = key,
            .value = as_required_text(reader, json_object_iter_value(at), key),
        };
    }
}

static void read_settings(Reader *reader, const json_t *object, json_t *shared, ResultPoint *point)
{
    json_t *own = get_container(reader, object, "settings", JSON_OBJECT);
    if (own != NULL) {
        point->resolved =
            ARENA_NEW(reader->arena, Setting, json_object_size(shared) + json_object_size(own));
        add_settings(reader, shared, point);
        add_settings(reader, own, point);
        result_point_sort_settings(point);
    }
}

static bool read_point(const ResultSet *set, const json_t *object, json_t *shared, Origin origin,
                       ResultPoint *point, Error *error)
{
    *point = (ResultPoint){.value_count = set->key_count};
    Result *result = &point->result;
    result_init(result);
    Reader reader = {.arena = &result->arena, .origin = origin, .error = error};
    point->index = get_count(&reader, object, "index");
    point->values = ARENA_NEW(reader.arena, const char *, set->key_count);
    for (int32_t i = 0; i < set->key_count; i++) {
        point->values[i] =
            get_required_text(&reader, json_object_get(object, "keys"), set->keys[i]);
    }
    read_columns(&reader, object, RECORD_RESULT, result);
    result->phases = get_split(&reader, object, "phases");
    read_records(&reader, object, "scripts", RECORD_SCRIPT, result);
    read_records(&reader, object, "clients", RECORD_GROUP, result);
    read_records(&reader, object, "events", RECORD_EVENT, result);
    read_distributions(&reader, object, result);
    read_timeline(&reader, object, result);
    result->warnings = get_texts(&reader, object, "warnings", &result->warning_count);
    result_complete(result);
    point->machine_description = get_text(&reader, object, "machine_description");
    read_settings(&reader, object, shared, point);
    if (reader.failed) {
        result_free(result);
        *point = (ResultPoint){0};
    }
    return !reader.failed;
}

static void read_plots(Reader *reader, const json_t *root, ResultSet *set)
{
    for (int32_t i = 0; i < get_length(reader, root, "plots") && !reader->failed; i++) {
        const json_t *object = get_item(root, "plots", i);
        PlotSpec *plot = ARENA_PUSH(reader->arena, set->plots, set->plot_count);
        plot->origin = reader->origin;
        plot->name = get_required_text(reader, object, "name");
        for (const PlotField *field = plot_fields(); field->name != NULL; field++) {
            const char *text = get_text(reader, object, field->name);
            Error unused;
            if (text != NULL && !plot_field_write(field, plot, text, &unused)) {
                complain(reader, field->name, "a choice that this partsim knows");
            }
        }
    }
}

static void read_measured(Reader *reader, const json_t *root, ResultSet *set)
{
    for (int32_t i = 0; i < get_length(reader, root, "measured") && !reader->failed; i++) {
        const json_t *object = get_item(root, "measured", i);
        MeasuredPoint *measured = ARENA_PUSH(reader->arena, set->measured, set->measured_count);
        measured->file = get_required_text(reader, object, "file");
        measured->column = get_required_text(reader, object, "column");
        measured->number = as_number(reader, json_object_get(object, "value"), "value");
        measured->values = ARENA_NEW(reader->arena, const char *, set->key_count);
        for (int32_t k = 0; k < set->key_count; k++) {
            measured->values[k] = get_text(reader, json_object_get(object, "keys"), set->keys[k]);
        }
    }
}

static void read_model_texts(Reader *reader, const json_t *root, ModelTexts *texts)
{
    for (int32_t i = 0; i < get_length(reader, root, "model_files") && !reader->failed; i++) {
        const json_t *object = get_item(root, "model_files", i);
        ModelText *text = ARENA_PUSH(reader->arena, texts->items, texts->count);
        text->path = get_required_text(reader, object, "path");
        text->text = get_required_text(reader, object, "text");
    }
}

static uint64_t get_seed(Reader *reader, const json_t *root)
{
    const json_t *value = json_object_get(root, "seed");
    uint64_t seed = (uint64_t)whole_value(value);
    Error unused;
    if (!json_is_integer(value) && whole_value(value) < 0 &&
        !(json_is_string(value) && parse_unsigned(json_string_value(value), &seed, &unused))) {
        complain(reader, "seed", "a whole number");
    }
    return seed;
}

static bool check_format(const json_t *root, Origin origin, Error *error)
{
    const char *format = json_string_value(json_object_get(root, "format"));
    if (format == NULL || strcmp(format, RESULTS_FORMAT_NAME) != 0) {
        return error_at(error, ERROR_INPUT, origin,
                        "not a results file; make one with partsim run SCENARIO --out DIR");
    }
    const double version = json_number_value(json_object_get(root, "format_version"));
    return check_format_version(format_number(version).text, RESULTS_FORMAT_VERSION, origin, error);
}

static bool read_set(const json_t *root, const char *path, ResultSet *set, Error *error)
{
    Reader reader = {&set->arena, {arena_string(&set->arena, path), 0}, error, false};
    set->program_version = get_text(&reader, root, "program_version");
    set->commit = get_text(&reader, root, "commit");
    set->seed = get_seed(&reader, root);
    set->name = get_required_text(&reader, root, "name");
    set->title = get_text(&reader, root, "title");
    set->command = get_text(&reader, root, "command");
    set->scenario = get_text(&reader, root, "scenario");
    set->baseline = get_text(&reader, root, "baseline");
    set->columns = get_text(&reader, root, "columns");
    set->requirements = get_texts(&reader, root, "requirements", &set->requirement_count);
    set->keys = get_texts(&reader, root, "swept_keys", &set->key_count);
    if (set->key_count > MAX_RESULT_KEYS) {
        complain(&reader, "swept_keys", "at most 64 keys");
    }
    set->sweep_point_count = get_count(&reader, root, "sweep_point_count");
    if (json_object_get(root, "shard_count") != NULL) {
        set->shard_number = get_count(&reader, root, "shard_number");
        set->shard_count = get_count(&reader, root, "shard_count");
        set->fingerprint = get_text(&reader, root, "fingerprint");
    }
    read_model_texts(&reader, root, &set->model_texts);
    read_plots(&reader, root, set);
    read_measured(&reader, root, set);
    json_t *shared = get_container(&reader, root, "settings", JSON_OBJECT);
    for (int32_t i = 0; i < get_length(&reader, root, "points") && !reader.failed; i++) {
        ResultPoint point;
        if (!read_point(set, get_item(root, "points", i), shared, reader.origin, &point, error)) {
            return false;
        }
        result_set_add(set, &point);
    }
    return !reader.failed;
}

static json_t *parse(const char *text, size_t length, Origin origin, Error *error)
{
    json_error_t problem;
    json_t *root = json_loadb(text, length, JSON_REJECT_DUPLICATES, &problem);
    if (root == NULL) {
        origin.line = origin.line > 0 ? origin.line : problem.line;
        error_record(error, ERROR_INPUT, origin, "damaged results: %s", problem.text);
    }
    return root;
}

bool result_set_parse_json(const char *text, const char *path, ResultSet *set, Error *error)
{
    *set = (ResultSet){0};
    const Origin origin = {path, 0};
    json_t *root = parse(text, strlen(text), origin, error);
    const bool read =
        root != NULL && check_format(root, origin, error) && read_set(root, path, set, error);
    json_decref(root);
    if (!read) {
        result_set_free(set);
    }
    return read;
}

bool result_point_parse_line(const ResultSet *set, const char *line, size_t length, Origin origin,
                             ResultPoint *point, Error *error)
{
    json_t *root = parse(line, length, origin, error);
    const bool read = root != NULL && read_point(set, root, NULL, origin, point, error);
    json_decref(root);
    return read;
}
