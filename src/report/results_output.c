#include "report/results_output.h"

#include "base/file.h"
#include "base/path.h"
#include "report/measured_points.h"
#include "report/plot_plan.h"
#include "report/plots.h"
#include "report/results_table.h"
#include "results/result_csv.h"
#include "results/result_json.h"

#include <stdio.h>

static bool prepare_plot(ResultSet *set, const ScenarioFile *file, const PlotSpec *spec,
                         Error *error)
{
    Arena arena = {0};
    PlotPlan plan;
    const bool planned = plot_plan_make(&arena, set, spec, &plan, error);
    arena_free(&arena);
    return planned &&
           (spec->baseline == NULL ||
            ratio_check_baseline(set, file, spec->baseline, spec->origin, error)) &&
           (spec->measured == NULL || measured_points_load(set, file, spec->measured, error));
}

/* A --set of a swept key ends that sweep, which must not turn a good [plot] into an error. */
static const char *if_swept(const ResultSet *set, const Scenario *scenario, Arena *arena,
                            const char *list)
{
    const Words items = words_split(arena, list != NULL ? list : "", ',');
    const char *kept = NULL;
    for (int32_t i = 0; i < items.count; i++) {
        const char *key = arena_trimmed(arena, items.items[i], strcspn(items.items[i], "="));
        if (result_set_find_key(set, key) >= 0 || scenario_setting(scenario, key) == NULL) {
            kept = kept == NULL ? items.items[i] : arena_printf(arena, "%s, %s", kept, items.items[i]);
        }
    }
    return kept;
}

bool results_prepare(ResultSet *set, const ScenarioFile *file, Error *error)
{
    bool ready = set->baseline == NULL ||
                 ratio_check_baseline(set, file, set->baseline, (Origin){"--baseline", 0}, error);
    for (int32_t i = 0; i < set->plot_count && ready; i++) {
        ready = prepare_plot(set, file, &set->plots[i], error);
    }
    return ready;
}

void results_format(const ResultSet *set, OutputFormat format, Text *text)
{
    if (format == FORMAT_CSV) {
        result_set_format_csv(set, text);
    } else if (format == FORMAT_JSON) {
        result_set_format_json(set, text);
    } else {
        results_table_format(set, format, text);
    }
}

static bool write_format(const ResultSet *set, OutputFormat format, const char *path, Error *error)
{
    Text text = {0};
    results_format(set, format, &text);
    const bool written = file_write_text(path, &text, error);
    text_free(&text);
    return written;
}

bool results_write_folder(const ResultSet *set, const char *folder, Error *error)
{
    Arena arena = {0};
    const char *stem = path_join(&arena, folder, figure_file_stem(&arena, set->name));
    bool done = folder_make(folder, error) &&
                write_format(set, FORMAT_JSON, arena_printf(&arena, "%s.json", stem), error) &&
                write_format(set, FORMAT_CSV, arena_printf(&arena, "%s.csv", stem), error);
    if (done) {
        (void)fprintf(stderr, "wrote %s.{json,csv}\n", stem);
        Plots plots;
        done = plots_build(set, plot_specs_of(&arena, set), &plots, error) &&
               plots_write(&plots, folder, error);
        plots_free(&plots);
    }
    arena_free(&arena);
    return done;
}
