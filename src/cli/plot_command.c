#include "base/path.h"
#include "cli/arguments.h"
#include "cli/console.h"
#include "postgres/cost/mechanisms.h"
#include "report/figures/measured_points.h"
#include "report/figures/plot_kinds.h"
#include "report/figures/plots.h"
#include "results/plot_fields.h"
#include "results/ratio.h"
#include "results/result_file.h"
#include "results/side_by_side.h"

#include <string.h>

/* From --name on, each sets the key of a [plot] section that has its name. */
static const Option options[] = {
    {"out", "DIR", "where to write the figures; by default, beside the results", false},
    {"plot", "NAME", "draw only this figure of the results", true},
    {"where", "KEY=VALUE", "use only the points with this value; repeat it to allow several values",
     true},
    {"name", "NAME", "the end of a new figure's file names", false},
    {"kind", "KIND", "curves, speedup, phases, heatmap, latency or timeline", false},
    {"x", "KEY", "the swept key on the x axis", false},
    {"y", "COLUMN", "the result column on the y axis; in a heat map, a swept key", false},
    {"z", "COLUMN", "the result column that colours a heat map", false},
    {"series", "KEYS", "swept keys with a line for each value", false},
    {"panels", "KEYS", "swept keys with a panel for each value", false},
    {"baseline", "KEY=VALUE", "what a speed-up is measured against", false},
    {"require", "COND", "in a heat map, draw a line round the cells that meet this condition",
     false},
    {"measured", "FILE", "a measurement file to lay over the curves", false},
    {"measured-label", "TEXT", "the name of the measured points in the legend", false},
    {"title", "TEXT", "the title, or none", false},
    {"x-label", "TEXT", "the label of the x axis", false},
    {"y-label", "TEXT", "the label of the y axis", false},
    {"x-scale", "SCALE", "auto, linear or log", false},
    {"y-scale", "SCALE", "auto, linear or log", false},
    {"size", "SIZE", "screen, one_column or two_column", false},
    {"band", "BAND", "model, noise or none", false},
    {"ratio", "WHEN", "ratios under curves or in a heat map: auto, shown or hidden", false},
    {"rename", "OLD=NEW,...", "other names for values, phases and events", false},
    {"height", "LENGTH", "the height of the figure, such as 2.2in or 55mm", false},
    {"x-range", "FROM:TO", "the ends of the x axis; either may be left out", false},
    {"y-range", "FROM:TO", "the ends of the y axis", false},
    {"note", "TEXT", "the small print under the figure, or none", false},
    {"formats", "LIST", "any of svg, pdf, png, tex and txt; txt alone is printed", false},
    {0},
};

static bool choose_points(ResultSet *set, Words texts, ResultSet *view, Error *error)
{
    const Origin origin = {"--where", 0};
    for (int32_t i = 0; i < texts.count; i++) {
        if (!ratio_check_baseline(set, NULL, texts.items[i], origin, error)) {
            return false;
        }
    }
    return result_set_view(&set->arena, set, texts, origin, view, error);
}

static bool apply_options(const Arguments *arguments, Arena *arena, PlotSpec *spec, Error *error)
{
    for (const PlotField *field = plot_fields(); field->name != NULL; field++) {
        char *option = arena_string(arena, field->name);
        char *underscore = strchr(option, '_');
        if (underscore != NULL) {
            *underscore = '-';
        }
        /* --where narrows the results, and leaves each plot's own choice in place. */
        const char *value =
            strcmp(option, "where") == 0 ? NULL : arguments_value(arguments, option);
        if (value != NULL && !plot_field_write(field, spec, value, error)) {
            return false;
        }
        spec->origin = value != NULL ? (Origin){0} : spec->origin;
    }
    return true;
}

static bool asks_for_new_figure(const Arguments *arguments)
{
    static const char *const contents[] = {"name", "kind", "x", "y", "z", "series", "panels"};
    bool asks = false;
    for (int32_t i = 0; i < LENGTH_OF(contents); i++) {
        asks |= arguments_value(arguments, contents[i]) != NULL;
    }
    return asks && arguments_values(arguments, "plot").count == 0;
}

static bool new_spec(const Arguments *arguments, Arena *arena, PlotSpecs *specs, Error *error)
{
    PlotSpec *spec = ARENA_NEW(arena, PlotSpec, 1);
    if (!apply_options(arguments, arena, spec, error)) {
        return false;
    }
    if (spec->name == NULL) {
        const char *column = spec->y != NULL ? spec->y : "tps";
        spec->name = spec->kind == PLOT_CURVES ? column : plot_kind_name(spec->kind);
    }
    *specs = (PlotSpecs){spec, 1};
    return true;
}

static bool choose_specs(const Arguments *arguments, Arena *arena, const ResultSet *set,
                         PlotSpecs *specs, Error *error)
{
    if (asks_for_new_figure(arguments)) {
        return new_spec(arguments, arena, specs, error);
    }
    const PlotSpecs saved = plot_specs_of(arena, set);
    Words names = {0};
    for (int32_t i = 0; i < saved.count; i++) {
        words_add(arena, &names, saved.items[i].name);
    }
    const Words asked = arguments_values(arguments, "plot");
    const Words wanted = asked.count > 0 ? asked : names;
    PlotSpec *chosen = ARENA_NEW(arena, PlotSpec, wanted.count);
    for (int32_t i = 0; i < wanted.count; i++) {
        const int32_t position = words_find(names, wanted.items[i]);
        if (position < 0) {
            error_record(error, ERROR_INPUT, (Origin){"--plot", 0},
                         "these results have no plot \"%s\"", wanted.items[i]);
            error_suggest(error, names, wanted.items[i]);
            return false;
        }
        chosen[i] = saved.items[position];
        if (!apply_options(arguments, arena, &chosen[i], error)) {
            return false;
        }
    }
    *specs = (PlotSpecs){chosen, wanted.count};
    return true;
}

static bool load_measured(ResultSet *set, const char *path, Error *error)
{
    if (path == NULL) {
        return true;
    }
    if (set->scenario == NULL) {
        return error_set(error, ERROR_INPUT,
                         "--measured needs the scenario, which only the JSON results hold");
    }
    /* The saved text names shipped files from the top of the data folder. */
    ScenarioFile *file = scenario_file_parse(
        set->scenario, data_path(&set->arena, "saved scenario"), postgres_vocabulary(), error);
    if (file == NULL) {
        return false;
    }
    measured_points_forget(set, path);
    const bool loaded = measured_points_load(set, file, path, error);
    scenario_file_free(file);
    return loaded;
}

static bool print_figures(const Plots *plots, Arena *arena, Error *error)
{
    console_warnings(plots->skipped.items, plots->skipped.count);
    Text *drawings = ARENA_NEW(arena, Text, plots->count);
    bool done = figures_draw(plots->figures, plots->count, FIGURE_TXT, drawings, error);
    for (int32_t i = 0; i < plots->count; i++) {
        done = done && console_output(&drawings[i], error);
        text_free(&drawings[i]);
    }
    return done;
}

static bool deliver(const Arguments *arguments, const Plots *plots, Arena *arena, Error *error)
{
    const char *path = arguments_operand(arguments, 0);
    const char *folder = arguments_value(arguments, "out");
    if (plots->count == 0) {
        return error_set(error, ERROR_INPUT, "%s", plots->skipped.items[0]);
    }
    if (folder == NULL && arguments_value(arguments, "formats") != NULL &&
        plots->figures[0].formats == FIGURE_TXT) {
        return print_figures(plots, arena, error);
    }
    if (folder == NULL) {
        folder = path_is_folder(path) ? path : path_folder(arena, path);
    }
    return plots_write(plots, folder, error);
}

/* Frees the set. */
static bool draw(const Arguments *arguments, ResultSet *set, Error *error)
{
    ResultSet view;
    PlotSpecs specs = {0};
    Plots plots = {0};
    const char *baseline = arguments_value(arguments, "baseline");
    set->baseline = baseline != NULL ? baseline : set->baseline;
    const bool done =
        load_measured(set, arguments_value(arguments, "measured"), error) &&
        choose_points(set, arguments_values(arguments, "where"), &view, error) &&
        (baseline == NULL ||
         ratio_check_baseline(&view, NULL, baseline, (Origin){"--baseline", 0}, error)) &&
        choose_specs(arguments, &set->arena, &view, &specs, error) &&
        plots_build(&view, specs, &plots, error) && deliver(arguments, &plots, &set->arena, error);
    plots_free(&plots);
    result_set_free(set);
    return done;
}

/* One file that cannot be drawn does not keep the others from it. */
static bool draw_folder(const Arguments *arguments, Arena *arena, const char *folder, Words names,
                        Error *error)
{
    int32_t failures = 0;
    for (int32_t i = 0; i < names.count; i++) {
        ResultSet set;
        Error own = {0};
        const bool loaded = result_set_load(path_join(arena, folder, names.items[i]), &set, &own);
        if (loaded && set.shard_count > 0) {
            console_warning("%s is a shard, and is not drawn; use partsim merge", names.items[i]);
            result_set_free(&set);
        } else if (!loaded || !draw(arguments, &set, &own)) {
            if (own.kind != ERROR_INPUT) {
                *error = own;
                return false;
            }
            console_warning("%s is not drawn: %s", names.items[i], own.message);
            failures++;
        }
    }
    return failures == 0 || error_at(error, ERROR_INPUT, (Origin){folder, 0},
                                     "%d of %d files could not be drawn", failures, names.count);
}

static ExitStatus run_plot(const Arguments *arguments, Error *error)
{
    const Words paths = arguments_operands(arguments);
    Arena arena = {0};
    const Words names = folder_list(&arena, paths.items[0], ".json");
    ResultSet set;
    bool done = false;
    if (paths.count > 1) {
        done = result_sets_load_side_by_side(paths, &set, error) && draw(arguments, &set, error);
    } else if (names.count > 1) {
        done = draw_folder(arguments, &arena, paths.items[0], names, error);
    } else {
        done = result_set_load(paths.items[0], &set, error) && draw(arguments, &set, error);
    }
    arena_free(&arena);
    return done ? EXIT_DONE : EXIT_FAULT;
}

const Command plot_command = {
    .name = "plot",
    .operands = "RESULTS...",
    .min_operands = 1,
    .max_operands = MAX_PANELS,
    .summary = "draw figures from saved results",
    .description =
        "Draws the figures of a run again, with no simulation. RESULTS is the JSON or CSV file "
        "that run --out wrote, or a folder, all of whose runs are drawn. Two or more RESULTS of "
        "one sweep are set side by side, as the values of a key named results.\nAny of --kind, "
        "--x, --y, --z, --series, --panels and --name makes one new figure, unless --plot names an "
        "existing figure to change. The other options apply to every figure that is drawn.",
    .example = "partsim plot out/local-locks.json --size one_column --formats pdf,tex\n"
               "partsim plot out/local-locks.json --y p99_ms --formats txt\n"
               "partsim plot before.json after.json --out figures",
    .options = options,
    .run = run_plot,
};
