/* What the kinds of plot share. */
#include "report/figures/plot_kinds.h"

#include "postgres/cost/work.h"
#include "report/text/key_labels.h"
#include "results/resource.h"
#include "results/side_by_side.h"

#include <stdlib.h>
#include <string.h>

void plot_note(Figure *figure, const char *format, ...)
{
    Text note = {0};
    if (figure->note != NULL) {
        text_printf(&note, "%s ", figure->note);
    }
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&note, format, arguments);
    va_end(arguments);
    figure->note = arena_take_text(&figure->arena, &note);
}

PointGroups plot_groups(const PlotPlan *plan, Figure *figure, KeyMask keys, int32_t most,
                        const char *plural_noun)
{
    PointGroups groups = point_groups(&figure->arena, plan->set, keys);
    if (groups.count > most) {
        plot_note(figure, "The first %d of %d %s; choose others with partsim plot --where.", most,
                  groups.count, plural_noun);
        groups.count = most;
    }
    return groups;
}

const char *plot_value_label(const PlotPlan *plan, Figure *figure, int32_t key, const char *value)
{
    const char *words = key_value_words(&figure->arena, plan->set, key, value);
    return plot_looks_rename(&plan->looks, value, words);
}

const char *plot_name(const PlotPlan *plan, Figure *figure, const char *name)
{
    return plot_looks_rename(&plan->looks, name, name_in_words(&figure->arena, name));
}

bool plot_shows_native_time(const PlotPlan *plan)
{
    return result_set_is_bench(plan->set) && same_ignoring_case(plan->column, "latency_ms");
}

const char *plot_ratio_label(const PlotPlan *plan, Figure *figure)
{
    const char *baseline = plot_value_label(plan, figure, plan->baseline.key, plan->baseline.value);
    if (same_ignoring_case(plan->column, "tps")) {
        return arena_printf(&figure->arena, "Speed-up over %s", baseline);
    }
    const char *column =
        plot_shows_native_time(plan) ? "CPU time" : column_label(&figure->arena, plan->column);
    const char *unit = strstr(column, " (");
    const char *rest = unit != NULL ? strchr(unit, ')') : NULL;
    const int length = (int)(rest != NULL ? (size_t)(unit - column) : strlen(column));
    return arena_printf(&figure->arena, "%.*s%s over %s", length, column,
                        rest != NULL ? rest + 1 : "", baseline);
}

const char *plot_group_label(const PlotPlan *plan, Figure *figure, const PointGroups *groups,
                             int32_t group, KeyMask keys)
{
    const ResultPoint *point = &plan->set->points[groups->first_point[group]];
    const char *label = NULL;
    for (int32_t key = 0; key < plan->set->key_count; key++) {
        if (keys & key_bit(key)) {
            const char *part = plot_value_label(plan, figure, key, point->values[key]);
            label = label == NULL ? part : arena_printf(&figure->arena, "%s, %s", label, part);
        }
    }
    return label;
}

PointGroups plot_panels(const PlotPlan *plan, Figure *figure)
{
    const PointGroups groups = plot_groups(plan, figure, plan->panel_keys, MAX_PANELS, "panels");
    for (int32_t group = 0; group < groups.count; group++) {
        figure_panel(figure, plot_group_label(plan, figure, &groups, group, plan->panel_keys));
    }
    return groups;
}

typedef struct {
    double rank;
    int32_t group;
} RankedValue;

static int compare_ranks(const void *left, const void *right)
{
    const RankedValue *a = left;
    const RankedValue *b = right;
    return a->rank == b->rank ? a->group - b->group : (a->rank > b->rank) - (a->rank < b->rank);
}

static const char *category_name(Arena *arena, const ResultSet *set, int32_t key, const char *value)
{
    const bool is_plain = key_counts_partitions(set, key) && key_value_number(set, key, value) == 0;
    if (is_letter(value[0]) && strcmp(set->keys[key], RESULTS_KEY) != 0) {
        return name_in_words(arena, value);
    }
    return is_plain ? "plain" : key_value_text(arena, set, key, value);
}

const int32_t *plot_categories(const PlotPlan *plan, Figure *figure, int32_t key, Axis *axis)
{
    const ResultSet *set = plan->set;
    Arena *arena = &figure->arena;
    const PointGroups groups = point_groups(arena, set, key_bit(key));
    const bool is_numeric = key_has_numbers(set, key);
    RankedValue *ranked = ARENA_NEW(arena, RankedValue, groups.count);
    for (int32_t group = 0; group < groups.count; group++) {
        const char *value = set->points[groups.first_point[group]].values[key];
        ranked[group] = (RankedValue){is_numeric ? key_value_number(set, key, value) : 0, group};
    }
    qsort(ranked, (size_t)groups.count, sizeof *ranked, compare_ranks);
    *axis = (Axis){.label = key_axis_label(arena, set, key), .category_count = groups.count};
    axis->categories = ARENA_NEW(arena, const char *, groups.count);
    int32_t *of_group = ARENA_NEW(arena, int32_t, groups.count);
    for (int32_t i = 0; i < groups.count; i++) {
        const char *value = set->points[groups.first_point[ranked[i].group]].values[key];
        axis->categories[i] =
            plot_looks_rename(&plan->looks, value, category_name(arena, set, key, value));
        of_group[ranked[i].group] = i;
    }
    for (int32_t i = 0; i < set->point_count; i++) {
        groups.group_of[i] = of_group[groups.group_of[i]];
    }
    return groups.group_of;
}

void plot_flag(Figure *figure, Panel *panel, Status status, int32_t colour, double x, double y)
{
    if (status != STATUS_FAILING && status != STATUS_OVERLOADED) {
        return;
    }
    const int32_t style = status == STATUS_OVERLOADED;
    Series *flags = NULL;
    for (int32_t s = 0; s < panel->series_count; s++) {
        if (panel->series[s]->kind == SERIES_FLAGS && panel->series[s]->style == style &&
            panel->series[s]->flag_colour == colour) {
            flags = panel->series[s];
        }
    }
    if (flags == NULL) {
        flags = figure_series(figure, panel, name_in_words(&figure->arena, status_name(status)),
                              SERIES_FLAGS);
        flags->style = style;
        flags->flag_colour = colour;
    }
    figure_point(figure, flags, x, y);
}

void plot_hollow(Figure *figure, Panel *panel, int32_t style, double x, double y)
{
    Series *marks = NULL;
    for (int32_t s = 0; s < panel->series_count; s++) {
        if (panel->series[s]->kind == SERIES_HOLLOW && panel->series[s]->style == style) {
            marks = panel->series[s];
        }
    }
    if (marks == NULL) {
        marks = figure_series(figure, panel, "Extrapolated", SERIES_HOLLOW);
        marks->style = style;
    }
    figure_point(figure, marks, x, y);
}

void plot_note_extrapolated(Figure *figure, int32_t extrapolated, int32_t drawn)
{
    if (extrapolated > 0 && extrapolated == drawn) {
        plot_note(figure, "Extrapolated beyond the validated range.");
    } else if (extrapolated > 0) {
        plot_note(figure, "%d of these %d runs %s extrapolated.", extrapolated, drawn,
                  extrapolated == 1 ? "is" : "are");
    }
}

void plot_sum_up_hollows(Figure *figure, int32_t drawn)
{
    Series **hollows = NULL;
    int32_t count = 0;
    int32_t marked = 0;
    for (int32_t p = 0; p < figure->panel_count; p++) {
        for (int32_t s = 0; s < figure->panels[p]->series_count; s++) {
            Series *series = figure->panels[p]->series[s];
            if (series->kind == SERIES_HOLLOW) {
                *ARENA_PUSH(&figure->arena, hollows, count) = series;
                marked += series->point_count;
            }
        }
    }
    if (marked == drawn) {
        for (int32_t i = 0; i < count; i++) {
            hollows[i]->point_count = 0;
        }
        plot_note_extrapolated(figure, marked, drawn);
    }
}

void plot_drop_baseline_panels(const PlotPlan *plan, Figure *figure, const PointGroups *panels,
                               const int32_t *baselines)
{
    if (baselines == NULL || !(plan->panel_keys & key_bit(plan->baseline.key))) {
        return;
    }
    int32_t kept = 0;
    for (int32_t panel = 0; panel < panels->count; panel++) {
        const int32_t point = panels->first_point[panel];
        if (baselines[point] != point) {
            figure->panels[kept++] = figure->panels[panel];
        }
    }
    figure->panel_count = kept > 0 ? kept : figure->panel_count;
}

int32_t plot_fill(const char *name)
{
    int32_t style = 1;
    for (Phase phase = 0; name != NULL && phase < PHASE_COUNT; phase++, style++) {
        if (strcmp(name, phase_name(phase)) == 0) {
            return style;
        }
    }
    for (Resource event = 0; name != NULL && event < RESOURCE_COUNT; event++, style++) {
        if (strcmp(name, resource_wait_event(event)) == 0) {
            return style;
        }
    }
    return 0;
}
