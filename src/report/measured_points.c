#include "report/measured_points.h"

#include "base/path.h"
#include "results/columns.h"
#include "scenario/measurement.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    ResultSet *set;
    const ScenarioFile *file;
    const MeasurementFile *measurements;
    const char *path;
    Arena arena;
} Loader;

/* The row's settings, without "lookup.tps" and the like, which only look like keys. */
static Setting *row_settings(Loader *loader, const Measurement *row, bool swept_only,
                             int32_t *count)
{
    Setting *settings = NULL;
    *count = 0;
    for (int32_t i = 0; i < row->setting_count; i++) {
        const char *key = row->settings[i].key;
        if (result_column_find(key) == NULL &&
            (!swept_only || result_set_find_key(loader->set, key) >= 0)) {
            *ARENA_PUSH(&loader->arena, settings, *count) = row->settings[i];
        }
    }
    return settings;
}

static Scenario *resolve_row(Loader *loader, const Measurement *row, bool swept_only)
{
    int32_t count = 0;
    const Setting *settings = row_settings(loader, row, swept_only, &count);
    Error unused;
    return scenario_resolve(loader->file, settings, count, &unused);
}

/* How long it ran, and with what seed, does not make it another scenario. */
static bool describe_the_same(const Scenario *measured, const Scenario *simulated)
{
    for (int32_t i = 0; i < measured->resolved_count; i++) {
        const Setting *setting = &measured->resolved[i];
        const Setting *other = scenario_setting(simulated, setting->key);
        if (!starts_with(setting->key, "run.") && setting->value != NULL &&
            (other == NULL || other->value == NULL ||
             !key_values_equal(setting->value, other->value))) {
            return false;
        }
    }
    return true;
}

/* A swept key that the row leaves out has the value that the scenario gives it. */
static const char **swept_values(Loader *loader, const Measurement *row, const Scenario *scenario)
{
    ResultSet *set = loader->set;
    const char **values = ARENA_NEW(&set->arena, const char *, set->key_count);
    for (int32_t i = 0; i < row->setting_count; i++) {
        const int32_t key = result_set_find_key(set, row->settings[i].key);
        if (key >= 0) {
            values[key] = arena_string(&set->arena, row->settings[i].value);
        }
    }
    for (int32_t key = 0; key < set->key_count; key++) {
        const Setting *setting = scenario_setting(scenario, set->keys[key]);
        if (values[key] == NULL && setting != NULL && setting->value != NULL) {
            values[key] = arena_string(&set->arena, setting->value);
        }
    }
    return values;
}

static void add_figures(Loader *loader, const Measurement *row, const char **values)
{
    ResultSet *set = loader->set;
    const Words columns = loader->measurements->columns;
    for (int32_t i = 0; i < columns.count; i++) {
        const double number = measurement_number(loader->measurements, row, columns.items[i]);
        if (isfinite(number) && result_column_find(columns.items[i]) != NULL) {
            *ARENA_PUSH(&set->arena, set->measured, set->measured_count) = (MeasuredPoint){
                loader->path, values, arena_string(&set->arena, columns.items[i]), number};
        }
    }
}

static void add_row(Loader *loader, const Measurement *row)
{
    if (row->scenario != NULL &&
        strcmp(path_stem(&loader->arena, row->scenario), loader->set->name) != 0) {
        return;
    }
    Scenario *measured = resolve_row(loader, row, false);
    Scenario *simulated = measured == NULL ? NULL : resolve_row(loader, row, true);
    if (simulated != NULL && describe_the_same(measured, simulated)) {
        add_figures(loader, row, swept_values(loader, row, simulated));
    }
    if (simulated != NULL) {
        scenario_free(simulated);
    }
    if (measured != NULL) {
        scenario_free(measured);
    }
}

bool measured_points_load(ResultSet *set, const ScenarioFile *file, const char *path, Error *error)
{
    for (int32_t i = 0; i < set->measured_count; i++) {
        if (strcmp(set->measured[i].file, path) == 0) {
            return true;
        }
    }
    MeasurementFile *measurements = measurement_file_load_points(path, error);
    if (measurements == NULL) {
        return false;
    }
    Loader loader = {set, file, measurements, arena_string(&set->arena, path), {0}};
    const int32_t before = set->measured_count;
    for (int32_t i = 0; i < measurements->row_count; i++) {
        add_row(&loader, &measurements->rows[i]);
    }
    if (set->measured_count == before) {
        (void)fprintf(stderr, "partsim: warning: no row of %s has the scenario %s with these "
                      "settings, so none is drawn\n", path, set->name);
    }
    arena_free(&loader.arena);
    measurement_file_free(measurements);
    return true;
}
