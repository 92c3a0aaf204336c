#include "simulate/replication.h"

#include "simulate/accounting.h"
#include "simulate/clients.h"
#include "simulate/decision.h"
#include "simulate/events.h"
#include "simulate/overload.h"
#include "simulate/simulation.h"
#include "simulate/skipping.h"
#include "simulate/stepping.h"
#include "simulate/timeline.h"

#include <inttypes.h>
#include <math.h>

/* A cycle is one transaction of every client. Exact runs are slow, and mix faster. */
enum { CYCLES_PER_BATCH = 10, EXACT_CYCLES_PER_BATCH = 3, ROUGH_CYCLES_PER_BATCH = 2 };
static const double ROUGH_PRECISION = 0.05;
enum { LEAST_BATCHES = 8, LEAST_BATCH_LIMIT = 32, BATCHES_PER_DURATION = 20 };
/* A batch that has its exact share of rare runs is long, and much like the next. */
enum { LEAST_RARE_DECKS = 4, LEAST_RARE_DECK_SIZE = 100000 };
enum { LEAST_EXACT_BATCH = 20, PILOT_BATCH = 2000 };
/* Transactions spent on what is nice to have: seeing slow rhythms, and a settled latency. */
static const double RHYTHM_BUDGET = 2e5;
static const double LATENCY_BUDGET = 1e6;
static const double PRECISION_BUDGET = 1e7; /* at 1% */
/* Of the run's precision, the share that skipping may use up. A duration asks for more. */
static const double SKIPPING_PRECISION_SHARE = 0.7;
static const double TIMED_SKIPPING_PRECISION_SHARE = 0.5;
/* BackendSlot time that holds several flushes of statistics. */
static const double LEAST_BACKEND_NS = 2e9;
static const double SKIPS_PER_BACKLOG = 20;
static const double LIFETIMES_SEEN = 10;
static const double WINDOW_MARGIN_NS = 1e9;
static const double WINDOW_SLICE_NS = 0.25e9;
static const double LEAST_DRAIN_NS = 10e9;

typedef struct {
    Simulation *simulation;
    int32_t siblings; /* replications, this one included */
    double began_ns;
    int64_t began_ended;
    int32_t batches;
    double owed_ns; /* at the end of the last batch */
    BatchSeries rate;
    BatchSeries latency;
    LoadHistory load;
    Skipping skipping;
} Replication;

static double elapsed_ns(const Replication *replication)
{
    return replication->simulation->clock.now_ns - replication->began_ns;
}

static double measured_transactions(const Replication *replication)
{
    return (double)(replication->simulation->ended - replication->began_ended);
}

static bool run_batch(Replication *replication, double until_ns, int64_t until_ended,
                      double must_reach_ns)
{
    Simulation *simulation = replication->simulation;
    Tally *tally = simulation->tally;
    const double from_ns = simulation_time_ns(simulation);
    const int64_t done_before = tally->outcomes[FAILURE_NONE];
    const double latency_before_ns = tally->latency_ns;
    if (replication->siblings == 1) { /* so that batch b meets the same numbers at every point */
        simulation_seed(simulation, (uint32_t)replication->batches + 1);
    }
    if (!skipping_advance(&replication->skipping, until_ns, until_ended, must_reach_ns)) {
        return false;
    }
    const double now_ns = simulation_time_ns(simulation);
    if (now_ns <= from_ns) {
        return simulation_diagnose_instant_transactions(simulation);
    }
    const double owed_ns = accounting_owed_ns(simulation);
    const double span_ns = now_ns - from_ns + (owed_ns - replication->owed_ns);
    replication->owed_ns = owed_ns;
    simulation->measured_until_ns = now_ns;
    const double done = (double)(tally->outcomes[FAILURE_NONE] - done_before);
    replication->batches++;
    batch_series_add(&replication->rate, done, span_ns);
    batch_series_add(&replication->latency, tally->latency_ns - latency_before_ns, done);
    load_history_mark(&replication->load, simulation);
    tally->measured_ns += span_ns;
    if (replication->siblings == 1) {
        tally_close_batch(tally);
    }
    return true;
}

static bool run_for_duration(Replication *replication, double duration_ns)
{
    const double end_ns = replication->began_ns + duration_ns;
    replication->simulation->long_run_ns = duration_ns / BATCHES_PER_DURATION;
    for (int32_t left = BATCHES_PER_DURATION - 1; left >= 0; left--) {
        if (!run_batch(replication, end_ns - duration_ns * left / BATCHES_PER_DURATION, INT64_MAX,
                       end_ns)) {
            return false;
        }
    }
    return true;
}

static int64_t mixing_transactions(const Simulation *simulation)
{
    const RunOptions *run = &simulation->scenario->run;
    const bool is_rough = run->precision >= ROUGH_PRECISION && run->duration_ns == 0;
    return (int64_t)simulation->client_count * (run->exact ? EXACT_CYCLES_PER_BATCH
                                                : is_rough ? ROUGH_CYCLES_PER_BATCH
                                                           : CYCLES_PER_BATCH);
}

/* Whole decks, so that every batch has the same mix of scripts. */
static int64_t batch_transactions(const Simulation *simulation)
{
    double deck = LEAST_EXACT_BATCH;
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        const ScriptDeck *of_group = &simulation->groups[i].deck;
        if (of_group->suit_count > 1 || !simulation->scenario->run.exact) {
            deck = fmax(deck, of_group->size);
        }
    }
    if (decision_waives_rare(simulation->setup->decision)) {
        deck = fmin(deck, PILOT_BATCH);
    }
    return (int64_t)(deck * ceil((double)mixing_transactions(simulation) / deck));
}

static bool has_seen_rhythms(const Replication *replication)
{
    const Simulation *simulation = replication->simulation;
    const Scenario *scenario = simulation->scenario;
    const double transactions = measured_transactions(replication);
    for (int32_t i = 0; i < scenario->group_count; i++) {
        const Group *group = &simulation->groups[i];
        const double wanted_ns =
            fmax(LEAST_BACKEND_NS, LIFETIMES_SEEN * group->settings->connection_lifetime_ns);
        const bool too_few =
            scenario->group_count > 1 &&
            (double)simulation->tally->groups[i].latencies.count < 2 * group->deck.size;
        if ((transactions < RHYTHM_BUDGET &&
             elapsed_ns(replication) * group->backend_count < wanted_ns) ||
            (transactions < LATENCY_BUDGET && too_few && !scenario->run.exact)) {
            return false;
        }
    }
    return true;
}

static bool is_known(const BatchSeries *series, double precision)
{
    const Estimate estimate = batch_series_estimate(series);
    return !(estimate.half_width > precision * estimate.value);
}

/* With a latency limit, an overloaded group is steady only long after its backlog has filled. */
static bool has_outlived_ramp(const Simulation *simulation, int32_t position)
{
    const Group *group = &simulation->groups[position];
    return group->settings->latency_limit_ns == 0 ||
           simulation->tally->skipped[position] >
               SKIPS_PER_BACKLOG * group_backlog(group, simulation->clock.now_ns);
}

/* Under an open load tps is just the rate, and latency is what has to settle, if it ever can. */
static bool has_settled_latency(const Replication *replication, double precision)
{
    const Scenario *scenario = replication->simulation->scenario;
    bool open = false;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        if (group_is_overloaded(&replication->load, scenario, i, false)) {
            return has_outlived_ramp(replication->simulation, i);
        }
        open = open || scenario->groups[i].rate_per_s > 0;
    }
    return !open || is_known(&replication->latency, LATENCY_PRECISION_FACTOR * precision);
}

/* A run is long if it outlasts many cycles at the pace of the warm-up, which rare scripts miss. */
static void define_long_runs(Simulation *simulation)
{
    if (simulation->ended > 0 && !simulation->lone) {
        simulation->long_run_ns = CYCLES_PER_BATCH * simulation->client_count *
                                  simulation->clock.now_ns / (double)simulation->ended;
    }
}

static bool is_overloaded(const Replication *replication)
{
    const Scenario *scenario = replication->simulation->scenario;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        if (group_is_overloaded(&replication->load, scenario, i, false)) {
            return true;
        }
    }
    return false;
}

/* Without a steady state, there is nothing to account for. */
static bool is_accounted_for(const Replication *replication)
{
    return is_overloaded(replication) ||
           decision_waives_rare(replication->simulation->setup->decision) ||
           accounting_is_complete(replication->simulation);
}

static bool has_rare_scripts(const Simulation *simulation)
{
    bool has_any = false;
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        has_any |= simulation->groups[i].deck.rare.suit_count > 0;
    }
    return has_any;
}

static int32_t least_batches(const Simulation *simulation)
{
    const Group *group = simulation->groups;
    const bool deals_rare_runs = simulation->scenario->group_count == 1 && group->deck.dealt &&
                                 group->deck.size >= LEAST_RARE_DECK_SIZE;
    return deals_rare_runs ? LEAST_RARE_DECKS : LEAST_BATCHES;
}

static Decided judge_batch(const Replication *replication)
{
    const Simulation *simulation = replication->simulation;
    Decision *decision = simulation->setup->decision;
    if (decision == NULL || replication->siblings > 1) {
        return JUDGED_OPEN;
    }
    decision_add_batch(decision, simulation->tally);
    return decision_judge(decision, is_overloaded(replication));
}

static bool is_over_budget(const Replication *replication, double spent)
{
    const Simulation *simulation = replication->simulation;
    if (spent <= RHYTHM_BUDGET) {
        return false;
    }
    /* Failures are quick, and would crowd out what is being measured. */
    if (simulation->tally->outcomes[FAILURE_LOCK_TABLE_FULL] > 0) {
        return true;
    }
    /* A collapse in mid-run, or rare long runs, keep tps uncertain for longer than is worth it. */
    if (is_overloaded(replication)) {
        return spent > (has_rare_scripts(simulation) ? RHYTHM_BUDGET : LATENCY_BUDGET);
    }
    return spent > (accounting_is_far_off(simulation) ? LATENCY_BUDGET : PRECISION_BUDGET);
}

static bool run_counted_batch(Replication *replication, int64_t until_ended)
{
    const bool ok = run_batch(replication, INFINITY, until_ended, 0);
    if (replication->batches == 1 && replication->began_ended == 0) { /* It had no warm-up. */
        define_long_runs(replication->simulation);
    }
    return ok;
}

/* The beginning of a large deck shows whether the frequent scripts alone miss a requirement. A rare
 * run in it would weigh too much, unless the analytic model finds the server overloaded too. */
static bool run_pilot(Replication *replication, int64_t batch, bool *is_unmet)
{
    const Simulation *simulation = replication->simulation;
    const int64_t part = PILOT_BATCH + mixing_transactions(simulation);
    if (simulation->setup->decision == NULL || batch < 2 * part * LEAST_BATCHES) {
        return true;
    }
    Decided judgement = JUDGED_OPEN;
    for (int32_t i = 1; i <= LEAST_BATCHES; i++) {
        if (!run_counted_batch(replication, replication->began_ended + i * part)) {
            return false;
        }
        judgement = judge_batch(replication);
    }
    *is_unmet = judgement == JUDGED_UNMET &&
                (simulation->rare_begun == 0 ||
                 (is_overloaded(replication) && simulation->setup->saturation.load > 1));
    return true;
}

static bool run_to_precision(Replication *replication)
{
    Simulation *simulation = replication->simulation;
    const RunOptions *options = &simulation->scenario->run;
    const double precision = options->precision * sqrt(replication->siblings);
    const double budget_factor = 1e-4 / (precision * precision);
    const int64_t batch = batch_transactions(simulation);
    define_long_runs(simulation);
    replication->owed_ns = accounting_owed_ns(simulation);
    bool is_unmet = false;
    if (!run_pilot(replication, batch, &is_unmet)) {
        return false;
    }
    for (int64_t batches = 1; !is_unmet; batches++) {
        const int64_t steps_before = simulation->steps;
        if (!run_counted_batch(replication, replication->began_ended + batches * batch)) {
            return false;
        }
        const Decided judgement = judge_batch(replication);
        if (batches < least_batches(simulation)) {
            continue;
        }
        is_unmet = judgement == JUDGED_UNMET;
        const double cost = batches < LEAST_BATCH_LIMIT ? 0 : 1 / budget_factor;
        const double spent = cost * measured_transactions(replication);
        const double covered = spent + cost * (double)simulation->credited;
        const bool at_limit =
            2 * (simulation->steps - steps_before) > options->max_events - simulation->steps;
        const bool rate_known = is_known(&replication->rate, precision);
        const bool latency_known =
            judgement == JUDGED_MET || has_settled_latency(replication, precision);
        if (at_limit || is_over_budget(replication, spent) ||
            (rate_known && has_seen_rhythms(replication) && is_accounted_for(replication) &&
             ((latency_known && !decision_is_close(simulation->setup->decision)) ||
              covered > LATENCY_BUDGET))) {
            simulation->tally->imprecise_rate |= !rate_known;
            simulation->tally->imprecise_latency |= !latency_known;
            return true;
        }
    }
    return true;
}

/* Goes on until every event has been shown and what it held up has been served, or will not be. */
static bool run_window(Replication *replication)
{
    Simulation *simulation = replication->simulation;
    simulation->long_run_ns = WINDOW_SLICE_NS;
    double event_ended_ns = 0;
    double calm_since_ns = -WINDOW_MARGIN_NS;
    for (;;) {
        const double now_ns = elapsed_ns(replication);
        int32_t unshown = event_schedule_runs_to_show(simulation->events);
        const bool hopeless = now_ns - event_ended_ns > fmax(LEAST_DRAIN_NS, 2 * event_ended_ns);
        if (event_schedule_is_showing(simulation->events) ||
            (!clients_have_drained(simulation) && !hopeless)) {
            calm_since_ns = now_ns;
        }
        if (now_ns - calm_since_ns >= WINDOW_MARGIN_NS) {
            if (unshown > 0) {
                event_schedule_skip_ahead(simulation->events, WINDOW_MARGIN_NS);
            } else if (event_schedule_stage_meeting(simulation->events)) {
                unshown = event_schedule_runs_to_show(simulation->events);
            } else {
                return true;
            }
        }
        const double slice_ns = WINDOW_SLICE_NS * ceil(now_ns / 100 / WINDOW_SLICE_NS + 0.001);
        if (!run_batch(replication, simulation->clock.now_ns + slice_ns, INT64_MAX,
                       event_schedule_horizon_ns(simulation->events))) {
            return false;
        }
        if (event_schedule_runs_to_show(simulation->events) < unshown) {
            event_ended_ns = elapsed_ns(replication);
            calm_since_ns = event_ended_ns;
        }
    }
}

static bool warm_up(Simulation *simulation)
{
    const double warmup_ns = simulation->scenario->run.warmup_ns;
    clients_start(simulation);
    return isnan(warmup_ns)
               ? simulation_advance(simulation, INFINITY, mixing_transactions(simulation), 0)
               : simulation_advance(simulation, warmup_ns, INT64_MAX, warmup_ns);
}

static void begin_measuring(Replication *replication, Tally *tally, Timeline *timeline)
{
    Simulation *simulation = replication->simulation;
    const double now_ns = simulation->clock.now_ns;
    if (tally->replications++ == 0) {
        cluster_reset_work(simulation->setup->cluster);
    }
    tally->busy_cpu_ns -= simulation_busy_cpu_ns(simulation);
    simulation->tally = tally;
    simulation->timeline = timeline;
    simulation->measured_from_ns = now_ns;
    replication->began_ns = now_ns;
    replication->began_ended = simulation->ended;
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        script_deck_shuffle(&simulation->groups[i].deck);
    }
    if (timeline != NULL) {
        timeline_begin(timeline, now_ns);
        for (int32_t i = 0; i < simulation->client_count; i++) {
            if (simulation->clients[i].waiting != RESOURCE_NONE) {
                timeline_count_waiter(timeline, simulation->clients[i].waiting, 1, now_ns);
            }
        }
    }
    load_history_mark(&replication->load, simulation);
    event_schedule_start(simulation->events);
}

/* Without a duration or a rare script, a run stops as soon as it could begin to skip. */
static SkipPlan plan_skipping(const Replication *replication)
{
    const Simulation *simulation = replication->simulation;
    const RunOptions *options = &simulation->scenario->run;
    const double precision = options->precision * sqrt(replication->siblings);
    if (options->duration_ns > 0) {
        return (SkipPlan){.span_ns = options->duration_ns,
                          .precision = TIMED_SKIPPING_PRECISION_SHARE * precision};
    }
    const int64_t batches = has_rare_scripts(simulation) ? least_batches(simulation) : 0;
    return (SkipPlan){.transactions = (double)(batches * batch_transactions(simulation)),
                      .precision = SKIPPING_PRECISION_SHARE * precision};
}

static bool measure(Replication *replication)
{
    const Scenario *scenario = replication->simulation->scenario;
    replication->skipping = skipping_make(replication->simulation, plan_skipping(replication));
    if (scenario->run.duration_ns > 0) {
        return run_for_duration(replication, scenario->run.duration_ns);
    }
    return scenario->event_count > 0 ? run_window(replication) : run_to_precision(replication);
}

static bool end_measuring(Replication *replication)
{
    Simulation *simulation = replication->simulation;
    const Scenario *scenario = simulation->scenario;
    Tally *tally = simulation->tally;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        tally->overloaded[i] |=
            group_is_overloaded(&replication->load, scenario, i, scenario->event_count == 0);
        const Group *group = &simulation->groups[i];
        tally->is_seldom_idle |= group->arrival_gap_ns > 0 && 2 * group->on_time < group->ended;
    }
    if (simulation->lock_space.peak_proclocks > tally->lock_table_peak) {
        tally->lock_table_peak = simulation->lock_space.peak_proclocks;
    }
    tally->busy_cpu_ns += simulation_busy_cpu_ns(simulation);
    tally->undrained |= scenario->event_count > 0 && !clients_have_drained(simulation);
    if (replication->siblings > 1) {
        tally_close_batch(tally);
    }
    event_schedule_stop(simulation->events);
    simulation->tally = NULL;
    simulation->timeline = NULL;
    accounting_mark_stragglers(simulation);
    const char *broken = simulation_close(simulation);
    accounting_settle(simulation, tally);
    if (broken != NULL && !simulation->failed) {
        return error_set(simulation->error, ERROR_SYSTEM,
                         "%s: fault in partsim: %s (seed %" PRIu64 ", at %g s)", scenario->path,
                         broken, scenario->run.seed, simulation->clock.now_ns / 1e9);
    }
    return !simulation->failed;
}

bool replication_run(const Setup *setup, int32_t index, int32_t count, Tally *tally,
                     Timeline *timeline, Error *error)
{
    Replication replication = {.simulation = simulation_new(setup, error), .siblings = count};
    simulation_seed(replication.simulation, (uint32_t)index);
    bool ok = warm_up(replication.simulation);
    if (ok) {
        begin_measuring(&replication, tally, timeline);
        ok = measure(&replication) && end_measuring(&replication);
    }
    load_history_free(&replication.load);
    simulation_free(replication.simulation);
    return ok;
}
