#include "results/result_set.h"

#include "base/build.h"
#include "base/number.h"
#include "base/path.h"
#include "config.h"
#include "results/plot_fields.h"

#include <stdlib.h>
#include <string.h>

static const char *copy_optional(Arena *arena, const char *string)
{
    return string == NULL ? NULL : arena_string(arena, string);
}

static void copy_plots(ResultSet *set, const ScenarioFile *file)
{
    const PlotSpec *plots = scenario_file_plots(file, &set->plot_count);
    set->plots = ARENA_NEW(&set->arena, PlotSpec, set->plot_count);
    for (int32_t i = 0; i < set->plot_count; i++) {
        PlotSpec *plot = &set->plots[i];
        *plot = plots[i];
        plot->origin.file = copy_optional(&set->arena, plot->origin.file);
        for (const PlotField *field = plot_fields(); field->name != NULL; field++) {
            const char *text = copy_optional(&set->arena, plot_field_read(field, plot));
            Error unused;
            plot_field_write(field, plot, text, &unused);
        }
    }
}

void result_set_sign(ResultSet *set)
{
    set->program_version = PACKAGE_VERSION;
    set->commit = build_facts().commit;
}

void result_set_init(ResultSet *set, const ScenarioFile *file, const char *path)
{
    *set = (ResultSet){0};
    result_set_sign(set);
    Arena *arena = &set->arena;
    set->name = path_stem(arena, path);
    set->title = copy_optional(arena, scenario_file_title(file));
    set->columns = copy_optional(arena, scenario_file_columns(file));
    Text scenario = {0};
    scenario_file_format(file, &scenario);
    set->scenario = arena_take_text(arena, &scenario);
    copy_plots(set, file);
    const SweepAxis *axes = scenario_file_axes(file, &set->key_count);
    set->keys = ARENA_NEW(arena, const char *, set->key_count);
    for (int32_t i = 0; i < set->key_count; i++) {
        set->keys[i] = arena_string(arena, axes[i].key);
    }
    set->sweep_point_count = scenario_file_point_count(file);
}

void result_set_free(ResultSet *set)
{
    for (int32_t i = 0; i < set->point_count; i++) {
        result_free(&set->points[i].result);
    }
    free(set->points);
    arena_free(&set->arena);
    *set = (ResultSet){0};
}

static int compare_settings(const void *left, const void *right)
{
    return strcmp(((const Setting *)left)->key, ((const Setting *)right)->key);
}

void result_point_sort_settings(ResultPoint *point)
{
    if (point->resolved_count > 0) {
        qsort(point->resolved, (size_t)point->resolved_count, sizeof(Setting), compare_settings);
    }
}

ResultPoint result_point_make(int32_t index, const Setting *swept, int32_t swept_count,
                              const Scenario *scenario, Result *result)
{
    ResultPoint point = {.index = index, .value_count = swept_count, .result = *result};
    result_init(result);
    Arena *arena = &point.result.arena;
    point.values = ARENA_NEW(arena, const char *, swept_count);
    for (int32_t i = 0; i < swept_count; i++) {
        point.values[i] = arena_string(arena, swept[i].value);
    }
    if (scenario == NULL) {
        return point;
    }
    point.machine_description = copy_optional(arena, scenario->machine.description);
    point.resolved = ARENA_NEW(arena, Setting, scenario->resolved_count);
    for (int32_t i = 0; i < scenario->resolved_count; i++) {
        const Setting *setting = &scenario->resolved[i];
        if (setting->value != NULL) {
            point.resolved[point.resolved_count++] = (Setting){
                .key = arena_string(arena, setting->key),
                .value = arena_string(arena, setting->value),
            };
        }
    }
    result_point_sort_settings(&point);
    return point;
}

const char *result_point_setting(const ResultPoint *point, const char *key)
{
    if (point->resolved_count == 0) {
        return NULL;
    }
    const Setting wanted = {.key = key};
    const Setting *found = bsearch(&wanted, point->resolved, (size_t)point->resolved_count,
                                   sizeof(Setting), compare_settings);
    return found == NULL ? NULL : found->value;
}

bool result_point_lacks_memory(const ResultPoint *point)
{
    const char *memory = result_point_setting(point, "server.memory");
    double bytes = 0;
    Error unused;
    return memory != NULL && parse_bytes(memory, 1, &bytes, &unused) && bytes > 0 &&
           point->result.total_mb > bytes / BYTES_PER_MB;
}

void result_set_add(ResultSet *set, ResultPoint *point)
{
    RESERVE(set->points, set->point_capacity, set->point_count + 1);
    set->points[set->point_count++] = *point;
    *point = (ResultPoint){0};
}

Requirements result_set_requirements(Arena *arena, const ResultSet *set)
{
    Requirements parsed = {0};
    Error unused;
    const Words texts = {set->requirements, set->requirement_count};
    return requirements_parse(arena, texts, &parsed, &unused) ? parsed : (Requirements){0};
}

const ResultPoint *result_set_first_resolved(const ResultSet *set)
{
    for (int32_t i = 0; i < set->point_count; i++) {
        if (set->points[i].resolved_count > 0) {
            return &set->points[i];
        }
    }
    return NULL;
}

bool result_set_shares_setting(const ResultSet *set, const Setting *setting)
{
    for (int32_t i = 0; i < set->point_count; i++) {
        const char *value = result_point_setting(&set->points[i], setting->key);
        if (set->points[i].resolved_count > 0 &&
            (value == NULL || strcmp(value, setting->value) != 0)) {
            return false;
        }
    }
    return true;
}

bool result_set_uses(const ResultSet *set, const char *ending)
{
    for (int32_t i = 0; i < set->point_count; i++) {
        for (int32_t s = 0; s < set->points[i].resolved_count; s++) {
            const Setting *setting = &set->points[i].resolved[s];
            if (ends_with(setting->key, ending) && strpbrk(setting->value, "123456789") != NULL) {
                return true;
            }
        }
    }
    return false;
}

bool result_set_is_bench(const ResultSet *set)
{
    return set->key_count >= BENCH_KEY_COUNT && starts_with(set->keys[0], "bench.");
}

Words result_set_phases(Arena *arena, const ResultSet *set)
{
    Words names = {0};
    for (int32_t i = 0; i < set->point_count; i++) {
        const TimeSplit *phases = &set->points[i].result.phases;
        for (int32_t p = 0; p < phases->count; p++) {
            if (phases->shares[p].ms > 0 && words_find(names, phases->shares[p].name) < 0) {
                words_add(arena, &names, phases->shares[p].name);
            }
        }
    }
    return names;
}

/* Whether `longer` is `shorter` with more words in front. */
static bool ends_with_words(const char *longer, const char *shorter)
{
    for (const char *dot = strchr(longer, '.'); dot != NULL; dot = strchr(dot + 1, '.')) {
        if (same_ignoring_case(dot + 1, shorter)) {
            return true;
        }
    }
    return false;
}

int32_t result_set_find_key(const ResultSet *set, const char *key)
{
    int32_t found = words_find((Words){set->keys, set->key_count}, key);
    if (found >= 0) {
        return found;
    }
    for (int32_t i = 0; i < set->key_count; i++) {
        if (ends_with_words(set->keys[i], key) || ends_with_words(key, set->keys[i])) {
            if (found >= 0) {
                return -1;
            }
            found = i;
        }
    }
    return found;
}

bool result_set_require_key(const ResultSet *set, const char *key, Origin origin, int32_t *position,
                            Error *error)
{
    *position = result_set_find_key(set, key);
    if (*position >= 0) {
        return true;
    }
    Text keys = {0};
    words_join((Words){set->keys, set->key_count}, ", ", &keys);
    error_record(error, ERROR_INPUT, origin, "\"%s\" is not a swept key; the sweep has %s", key,
                 set->key_count > 0 ? text_string(&keys) : "none");
    text_free(&keys);
    return false;
}

bool key_values_equal(const char *left, const char *right)
{
    double a = 0;
    double b = 0;
    Error unused;
    return same_ignoring_case(left, right) ||
           (parse_number(left, &a, &unused) && parse_number(right, &b, &unused) && a == b) ||
           (parse_duration(left, 0, &a, &unused) && parse_duration(right, 0, &b, &unused) &&
            a == b);
}
