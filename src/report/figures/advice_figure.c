#include "report/figures/advice_figure.h"

#include "base/date.h"
#include "postgres/cost/work.h"

#include <math.h>

enum { MOST_OTHER_LADDERS = 3 };

static const char *ladder_label(Figure *figure, const Advice *advice, const Ladder *ladder)
{
    const Table *table = outlook_table(&advice->contest.last);
    const Layout layout = ladder->rungs[0]->last.layout;
    const char *key = table->columns[layout.column].name;
    return layout.sub_count > 0
               ? arena_printf(&figure->arena, "%s of %s, then hash",
                              interval_words(&figure->arena, layout.interval), key)
               : arena_printf(&figure->arena, "%s on %s", strategy_name(layout.strategy), key);
}

static bool has_capacity(const Candidate *candidate)
{
    return candidate->last.is_simulated && candidate->last.flaw <= FLAW_VACUUM;
}

/* The plain table begins every curve of one level, as a single partition. */
static Ladder from_plain(Figure *figure, const Advice *advice, const Ladder *ladder)
{
    Ladder curve = {0};
    if (ladder == NULL || ladder->rungs[0]->last.layout.sub_count == 0) {
        *ARENA_PUSH(&figure->arena, curve.rungs, curve.count) = advice->contest.plain;
    }
    for (int32_t i = 0; ladder != NULL && i < ladder->count; i++) {
        *ARENA_PUSH(&figure->arena, curve.rungs, curve.count) = ladder->rungs[i];
    }
    return curve;
}

/* Without requirements, an estimate can stand in for a simulation. */
static void draw_capacity(Figure *figure, Panel *panel, const Advice *advice, const Ladder *ladder,
                          int32_t style)
{
    Series *series = figure_series(
        figure, panel, ladder != NULL ? ladder_label(figure, advice, ladder) : NULL, SERIES_LINE);
    series->style = style;
    const Ladder curve = from_plain(figure, advice, ladder);
    for (int32_t i = 0; i < curve.count; i++) {
        const Candidate *rung = curve.rungs[i];
        const Trial *trial = &rung->last;
        const double leaves = layout_leaves(trial->layout);
        if (has_capacity(rung)) {
            FigurePoint *point = figure_point(figure, series, leaves, trial->result.tps);
            const Ratio ratio = candidate_ratio(rung, advice->best);
            if (ladder == advice->ladder && ratio.value > 0) {
                point->low = trial->result.tps * ratio.low / ratio.value;
                point->high = trial->result.tps * ratio.high / ratio.value;
            }
        } else if (!trial->is_simulated && trial->estimated_tps > 0 &&
                   advice->contest.last.requirements.count == 0) {
            (void)figure_point(figure, series, leaves, trial->estimated_tps);
        }
    }
}

static double cost_ms(const TimeSplit *phases)
{
    return time_split_ms(phases, phase_name(PHASE_PLAN)) +
           time_split_ms(phases, phase_name(PHASE_LOCK)) +
           time_split_ms(phases, phase_name(PHASE_STATISTICS)) +
           time_split_blamed_ms(phases, BLAME_CONTENTION);
}

static double data_ms(const TimeSplit *phases)
{
    return time_split_ms(phases, phase_name(PHASE_EXECUTE)) +
           time_split_blamed_ms(phases, BLAME_DISK);
}

static void draw_time(Figure *figure, const Advice *advice, int32_t style)
{
    Panel *panel = figure_panel(figure, NULL);
    panel->y = (Axis){.label = "ms in each", .scale = SCALE_LOG};
    Series *cost = figure_series(figure, panel, "the cost: planning, locks", SERIES_LINE);
    Series *gain = figure_series(figure, panel, "the gain: execution, disk", SERIES_LINE);
    cost->style = style;
    gain->style = style + 1;
    const Ladder curve = from_plain(figure, advice, advice->ladder);
    for (int32_t i = 0; i < curve.count; i++) {
        const Trial *trial = &curve.rungs[i]->last;
        const TimeSplit *phases = &trial_at_full_speed(trial)->phases;
        if (trial->is_simulated && trial->flaw < FLAW_FAILING && cost_ms(phases) > 0) {
            (void)figure_point(figure, cost, layout_leaves(trial->layout), cost_ms(phases));
            (void)figure_point(figure, gain, layout_leaves(trial->layout), data_ms(phases));
        }
    }
}

static void mark(Figure *figure, const char *label, const Candidate *candidate)
{
    *ARENA_PUSH(&figure->arena, figure->milestones, figure->milestone_count) =
        (Milestone){label, layout_leaves(candidate->last.layout)};
}

void advice_figure(const Advice *advice, Figure *figure)
{
    const Contest *contest = &advice->contest;
    *figure = (Figure){
        .name = "advice",
        .x = {"Partitions (1 is the plain table)", SCALE_LOG},
        .y = {"Transactions/s", SCALE_LINEAR},
        .stacked = true,
        .note = "The band is the model's error against the advised layout. The lower panel is for "
                "the first curve, at full speed.",
    };
    const bool has_horizon = contest->today.reference != NULL;
    figure->title = arena_printf(&figure->arena, "Layouts of %s%s%s",
                                 outlook_table(&contest->last)->section, has_horizon ? " on " : "",
                                 has_horizon ? format_date(advice->until_s).text : "");
    Panel *panel = figure_panel(figure, NULL);
    draw_capacity(figure, panel, advice, advice->ladder, 0);
    int32_t others = 0;
    for (int32_t i = 0; i < advice->ranked_count; i++) {
        for (const Ladder *ladder = contest->ladders;
             ladder < contest->ladders + contest->ladder_count; ladder++) {
            if (ladder != advice->ladder && ladder_leader(ladder) == advice->ranked[i] &&
                others < MOST_OTHER_LADDERS) {
                draw_capacity(figure, panel, advice, ladder, ++others);
            }
        }
    }
    draw_time(figure, advice, MOST_OTHER_LADDERS + 1);
    if (advice_is_met(advice)) {
        mark(figure, "advised", advice->best);
    }
    if (contest->current != advice->best && contest->current != contest->plain) {
        mark(figure, "today", contest->current);
    }
}
