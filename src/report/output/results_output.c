#include "report/output/results_output.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "report/figures/measured_points.h"
#include "report/figures/plot_plan.h"
#include "report/figures/plots.h"
#include "report/text/results_table.h"
#include "results/result_csv.h"
#include "results/result_file.h"
#include "results/result_json.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static bool prepare_plot(ResultSet *set, const ScenarioFile *file, const PlotSpec *spec,
                         Error *error)
{
    Arena arena = {0};
    PlotPlan plan;
    bool planned = plot_plan_make(&arena, set, spec, &plan, error);
    const Words where = words_split(&arena, spec->where != NULL ? spec->where : "", ',');
    for (int32_t i = 0; i < where.count && planned; i++) {
        planned = ratio_check_baseline(set, file, where.items[i], spec->origin, error);
    }
    arena_free(&arena);
    return planned &&
           (spec->baseline == NULL ||
            ratio_check_baseline(set, file, spec->baseline, spec->origin, error)) &&
           (spec->measured == NULL || measured_points_load(set, file, spec->measured, error));
}

/* Whether `text`, a KEY or KEY=VALUE, names a key of the scenario that is not swept. */
static bool is_fixed(ResultSet *set, const ScenarioFile *file, const char *text)
{
    if (text == NULL) {
        return false;
    }
    const char *key = arena_trimmed(&set->arena, text, strcspn(text, "="));
    KeyInfo info;
    Error unused;
    return result_set_find_key(set, key) < 0 &&
           scenario_file_key(&set->arena, file, key, &info, &unused);
}

static const char *without_fixed(ResultSet *set, const ScenarioFile *file, const char *list)
{
    const Words keys = words_split(&set->arena, list != NULL ? list : "", ',');
    const char *kept = NULL;
    for (int32_t i = 0; i < keys.count; i++) {
        if (!is_fixed(set, file, keys.items[i])) {
            kept = kept == NULL ? keys.items[i]
                                : arena_printf(&set->arena, "%s, %s", kept, keys.items[i]);
        }
    }
    return kept;
}

/* A --set of a swept key ends that sweep, which must not turn a good [plot] into an error. A plot
 * does without a series or panels, and is left out if it loses an axis or its baseline. */
static void adapt_plots(ResultSet *set, const ScenarioFile *file)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < set->plot_count; i++) {
        PlotSpec spec = set->plots[i];
        spec.series = without_fixed(set, file, spec.series);
        spec.panels = without_fixed(set, file, spec.panels);
        spec.where = without_fixed(set, file, spec.where);
        if (!is_fixed(set, file, spec.x) && !is_fixed(set, file, spec.baseline) &&
            !(spec.kind == PLOT_HEATMAP && is_fixed(set, file, spec.y))) {
            set->plots[kept++] = spec;
        }
    }
    set->plot_count = kept;
}

bool results_prepare(ResultSet *set, const ScenarioFile *file, Error *error)
{
    adapt_plots(set, file);
    bool ready = set->baseline == NULL ||
                 ratio_check_baseline(set, file, set->baseline, (Origin){"--baseline", 0}, error);
    ready =
        ready && results_table_check_columns(set->columns, (Origin){"scenario.columns", 0}, error);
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

static bool spares(const char *stem, const char *input, Arena *arena, Error *error)
{
    return input == NULL ||
           (path_check_output(arena_printf(arena, "%s.json", stem), input, error) &&
            path_check_output(arena_printf(arena, "%s.csv", stem), input, error));
}

/* The results that the set would replace, if they are of another sweep; otherwise an empty set. */
static ResultSet other_sweep_at(Arena *arena, const ResultSet *set, const char *stem)
{
    ResultSet old = {0};
    Error unreadable;
    const char *path = arena_printf(arena, "%s.json", stem);
    struct stat file;
    if (stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
        result_set_load(path, &old, &unreadable) &&
        (old.scenario == NULL || set->scenario == NULL ||
         strcmp(old.scenario, set->scenario) == 0)) {
        result_set_free(&old);
    }
    return old;
}

static void warn_of_other_sweep(Arena *arena, const ResultSet *set, const char *stem)
{
    ResultSet old = other_sweep_at(arena, set, stem);
    if (old.scenario != NULL) {
        (void)fprintf(stderr,
                      "partsim: warning: %s.json is of another sweep (%s), and will be replaced "
                      "with its figures; to keep both, give another --out\n",
                      stem, old.command != NULL ? old.command : old.name);
    }
    result_set_free(&old);
}

static bool remove_other_figures(Arena *arena, const ResultSet *old, const Plots *plots,
                                 const char *folder, Error *error)
{
    Plots old_plots = {0};
    Error undrawable;
    const bool removed = old->point_count == 0 ||
                         !plots_build(old, plot_specs_of(arena, old), &old_plots, &undrawable) ||
                         figures_remove_others(old_plots.figures, old_plots.count, plots->figures,
                                               plots->count, folder, error);
    plots_free(&old_plots);
    return removed;
}

bool results_check_folder(const ResultSet *set, const char *folder, Words inputs, Error *error)
{
    Arena arena = {0};
    const char *stem = path_join(&arena, folder, figure_file_stem(&arena, set->name));
    bool ok = true;
    for (int32_t i = 0; ok && i < inputs.count; i++) {
        ok = spares(stem, inputs.items[i], &arena, error);
    }
    for (int32_t i = 0; ok && i < set->plot_count; i++) {
        ok = spares(stem, set->plots[i].measured, &arena, error);
    }
    if (ok && set->shard_count == 0) {
        warn_of_other_sweep(&arena, set, stem);
    }
    arena_free(&arena);
    return ok;
}

bool results_write_folder(const ResultSet *set, const char *folder, Error *error)
{
    Arena arena = {0};
    const char *stem = path_join(&arena, folder, figure_file_stem(&arena, set->name));
    ResultSet old = other_sweep_at(&arena, set, stem);
    interrupt_hold(); /* so that all the files are of one run */
    bool done = folder_make(folder, error) &&
                write_format(set, FORMAT_JSON, arena_printf(&arena, "%s.json", stem), error) &&
                write_format(set, FORMAT_CSV, arena_printf(&arena, "%s.csv", stem), error);
    if (done) {
        (void)fprintf(stderr, "wrote %s.{json,csv}\n", stem);
        Plots plots;
        done = plots_build(set, plot_specs_of(&arena, set), &plots, error) &&
               remove_other_figures(&arena, &old, &plots, folder, error) &&
               plots_write(&plots, folder, error);
        plots_free(&plots);
    }
    interrupt_release();
    result_set_free(&old);
    arena_free(&arena);
    return done;
}
