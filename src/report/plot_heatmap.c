/* A result column over two swept keys, with a line around the points that meet a requirement. */
#include "report/plot_kinds.h"

#include "report/key_labels.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    int32_t columns;
    int32_t rows;
    bool *met;
} Region;

static bool is_inside(const Region *region, int32_t x, int32_t y)
{
    return x >= 0 && x < region->columns && y >= 0 && y < region->rows &&
           region->met[(size_t)y * (size_t)region->columns + (size_t)x];
}

/* It follows the cells' edges: nothing is known of what lies between two points. */
static void trace(Figure *figure, const Region *region, Series *outline)
{
    for (int32_t y = 0; y <= region->rows; y++) {
        for (int32_t x = 0; x <= region->columns; x++) {
            if (is_inside(region, x, y) != is_inside(region, x - 1, y)) {
                figure_point(figure, outline, x - 0.5, y - 0.5);
                figure_point(figure, outline, x - 0.5, y + 0.5);
            }
            if (is_inside(region, x, y) != is_inside(region, x, y - 1)) {
                figure_point(figure, outline, x - 0.5, y - 0.5);
                figure_point(figure, outline, x + 0.5, y - 0.5);
            }
        }
    }
}

static const char *requirements_text(const PlotPlan *plan, Arena *arena)
{
    const char *text = plan->requirements[0].text;
    for (int32_t i = 1; i < plan->requirement_count; i++) {
        text = arena_printf(arena, "%s and %s", text, plan->requirements[i].text);
    }
    return text;
}

static bool meets_requirements(const PlotPlan *plan, const Result *result)
{
    bool met = true;
    for (int32_t i = 0; i < plan->requirement_count; i++) {
        met = met && requirement_is_met(&plan->requirements[i], result);
    }
    return met;
}

const char *plot_heatmap(const PlotPlan *plan, Figure *figure)
{
    if (plan->x_key < 0 || plan->y_key < 0) {
        return "it needs two swept keys";
    }
    const ResultSet *set = plan->set;
    const PointGroups panels = plot_panels(plan, figure);
    const int32_t *xs = plot_categories(plan, figure, plan->x_key, &figure->x);
    const int32_t *ys = plot_categories(plan, figure, plan->y_key, &figure->y);
    figure->z.label = column_label(&figure->arena, plan->column);
    if ((double)figure->x.category_count * figure->y.category_count > 1e6) {
        return "it would have over a million cells";
    }
    bool has_values = false;
    bool is_ever_met = false;
    for (int32_t p = 0; p < panels.count; p++) {
        Panel *panel = figure->panels[p];
        Series *cells = figure_series(figure, panel, NULL, SERIES_CELLS);
        Region region = {figure->x.category_count, figure->y.category_count, NULL};
        region.met = NEW(bool, region.columns *region.rows);
        for (int32_t i = 0; i < set->point_count; i++) {
            if (panels.group_of[i] != p) {
                continue;
            }
            const Result *result = &set->points[i].result;
            const double z = result_number(result, plan->column);
            /* The figures of a server that fails would pass for good ones. */
            if (isfinite(z) && result->status != STATUS_FAILING) {
                figure_point(figure, cells, xs[i], ys[i])->z = z;
                has_values = true;
            }
            const double aside = result->status == STATUS_FAILING ? 0 : 0.33;
            plot_flag(figure, panel, result->status, xs[i] + aside, ys[i] + aside / 2);
            region.met[ys[i] * region.columns + xs[i]] = meets_requirements(plan, result);
        }
        if (plan->requirement_count > 0) {
            const char *label = arena_printf(&figure->arena, "%s holds inside the line",
                                             requirements_text(plan, &figure->arena));
            Series *outline = figure_series(figure, panel, label, SERIES_OUTLINE);
            trace(figure, &region, outline);
            is_ever_met |= outline->point_count > 0;
        }
        free(region.met);
    }
    if (plan->requirement_count > 0 && !is_ever_met) {
        plot_note(figure, "No point meets %s.", requirements_text(plan, &figure->arena));
    }
    return has_values ? NULL
                      : arena_printf(&figure->arena, "no point has a value of %s", plan->column);
}
