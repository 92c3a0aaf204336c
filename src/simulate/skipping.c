#include "simulate/skipping.h"

#include "simulate/rare_marks.h"
#include "simulate/simulation.h"
#include "simulate/stepping.h"

#include <math.h>

/* A cycle is one transaction of every client, but no fewer than these. */
enum { LEAST_CYCLE = 16, CYCLES_PER_SLICE = 3 };
/* The first round ends what a rare run held up, and the second what those held up in turn. */
enum { SETTLING_ROUNDS = 2 };
/* So much of the sample is simulated in full, before anything is skipped. */
static const double LEARNING_SHARE = 0.25;
static const double GROWTH_BETWEEN_REVIEWS = 1.25;
/* Of run.max_events: until then, a run that looks too long may yet begin to skip. */
static const double HOPEFUL_SHARE = 0.01;

typedef struct {
    int64_t transactions;
    int64_t weight;
} WeightedSlice;

/* Running totals, whose differences describe a slice. */
typedef struct {
    double clock_ns;
    double latency_ns;
    double busy_cpu_ns;
    int64_t ended;
    int64_t done;
    int64_t arrivals;
    int64_t on_time;
    int64_t rare_begun;
    int64_t rare_ended;
} RunningTotals;

Skipping skipping_make(Simulation *simulation, SkipPlan plan)
{
    const Skipping skipping = {.simulation = simulation,
                               .plan = plan,
                               .is_possible = (plan.span_ns > 0 || plan.transactions > 0) &&
                                              steadiness_is_possible(simulation),
                               .limit_ns = steadiness_least_limit_ns(simulation->scenario),
                               .most_weight = 1,
                               .rounds_left = SETTLING_ROUNDS,
                               .round_began_ns = simulation->clock.now_ns};
    if (skipping.is_possible) {
        rare_marks_assume(simulation);
    }
    return skipping;
}

static RunningTotals totals_of(Simulation *simulation)
{
    RunningTotals totals = {.clock_ns = simulation->clock.now_ns,
                            .latency_ns = simulation->tally->latency_ns,
                            .busy_cpu_ns = simulation_busy_cpu_ns(simulation),
                            .ended = simulation->ended,
                            .done = simulation->tally->outcomes[FAILURE_NONE],
                            .rare_begun = simulation->rare_begun,
                            .rare_ended = simulation->rare_ended};
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        const Group *group = &simulation->groups[i];
        totals.arrivals += group->arrival_gap_ns > 0 ? group->ended : 0;
        totals.on_time += group->on_time;
    }
    return totals;
}

static void review_weight(Skipping *skipping)
{
    const Simulation *simulation = skipping->simulation;
    const QuietSample *sample = &skipping->sample;
    const SkipPlan *plan = &skipping->plan;
    /* The backends' statistics are steady only once each has flushed them. */
    const bool is_early =
        plan->span_ns > 0 &&
        simulation->clock.now_ns < simulation->setup->cluster->stats_work.interval_ns;
    if (is_early ||
        sample->transactions < GROWTH_BETWEEN_REVIEWS * skipping->reviewed_transactions) {
        return;
    }
    skipping->reviewed_transactions = sample->transactions;
    const double size = steadiness_sample_size(simulation, sample, plan->precision);
    const double covered =
        plan->transactions + plan->span_ns * sample->transactions / sample->span_ns;
    skipping->most_weight = sample->transactions < LEARNING_SHARE * size ? 1 : covered / size;
}

/* `left` transactions remain to the batch. */
static WeightedSlice plan_slice(const Skipping *skipping, int64_t left)
{
    const Simulation *simulation = skipping->simulation;
    const int64_t cycle =
        simulation->client_count > LEAST_CYCLE ? simulation->client_count : LEAST_CYCLE;
    const int64_t wanted = skipping->rounds_left > 0 ? cycle : CYCLES_PER_SLICE * cycle;
    WeightedSlice slice = {.transactions = wanted < left ? wanted : left, .weight = 1};
    if (skipping->rounds_left > 0 || skipping->most_weight < 2 ||
        !steadiness_holds(simulation, &skipping->sample, skipping->limit_ns)) {
        return slice;
    }
    double weight = fmin(skipping->most_weight, (double)left / (double)slice.transactions);
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        /* Every idle client may draw a script without ending it, and none may be rare. */
        const Group *group = &simulation->groups[i];
        weight =
            fmin(weight, group->deck.gap / (double)(slice.transactions + group->settings->clients));
    }
    slice.weight = weight > 1 ? (int64_t)weight : 1;
    return slice;
}

static void credit(Simulation *simulation, const RunningTotals *before, const RunningTotals *after)
{
    const int64_t copies = simulation->weight - 1;
    const double skipped_ns = (double)copies * (after->clock_ns - before->clock_ns);
    simulation->credited += copies * (after->ended - before->ended);
    simulation->skipped_ns += skipped_ns;
    simulation->tally->busy_cpu_ns += (double)copies * (after->busy_cpu_ns - before->busy_cpu_ns);
    rare_marks_age(simulation, skipped_ns);
}

static void add_to_sample(QuietSample *sample, const Simulation *simulation,
                          const RunningTotals *before, const RunningTotals *after)
{
    const double weight = (double)simulation->weight;
    const double transactions = (double)(after->ended - before->ended);
    const double span_ns = after->clock_ns - before->clock_ns;
    sample->transactions += transactions;
    sample->span_ns += span_ns;
    sample->arrivals += (double)(after->arrivals - before->arrivals) / weight;
    sample->on_time += (double)(after->on_time - before->on_time) / weight;
    sample->slowest_ns = fmax(sample->slowest_ns, simulation->slowest_ns);
    sample->has_failures |=
        after->done - before->done < simulation->weight * (after->ended - before->ended);
    batch_series_add(&sample->rate, transactions, span_ns);
    batch_series_add(&sample->latency, (after->latency_ns - before->latency_ns) / weight,
                     transactions);
}

static bool has_round_ended(const Skipping *skipping)
{
    const Simulation *simulation = skipping->simulation;
    for (int32_t i = 0; i < simulation->client_count; i++) {
        if (simulation->clients[i].on_time_ns <= skipping->round_began_ns) {
            return false;
        }
    }
    return rare_marks_have_faded(simulation);
}

static void learn(Skipping *skipping, const RunningTotals *before, const RunningTotals *after)
{
    if (after->rare_begun > before->rare_ended) {
        skipping->rounds_left = SETTLING_ROUNDS;
        skipping->round_began_ns = after->clock_ns;
    } else if (skipping->rounds_left == 0) {
        add_to_sample(&skipping->sample, skipping->simulation, before, after);
        review_weight(skipping);
    } else if (has_round_ended(skipping)) {
        skipping->rounds_left--;
        skipping->round_began_ns = after->clock_ns;
    }
}

static bool run_slice(Skipping *skipping, WeightedSlice slice, double until_ns,
                      double must_reach_ns)
{
    Simulation *simulation = skipping->simulation;
    const RunningTotals before = totals_of(simulation);
    const double left_ns = fmax(0, until_ns - simulation_time_ns(simulation));
    const double until_clock_ns = simulation->skipped_ns == 0 && slice.weight == 1
                                      ? until_ns
                                      : before.clock_ns + left_ns / (double)slice.weight;
    const bool has_hope =
        simulation->skipped_ns > 0 || slice.weight > 1 ||
        (double)simulation->steps < HOPEFUL_SHARE * (double)simulation->scenario->run.max_events;
    simulation->weight = slice.weight;
    simulation->slowest_ns = 0;
    const bool ok =
        simulation_advance(simulation, until_clock_ns, before.ended + slice.transactions,
                           has_hope ? 0 : must_reach_ns);
    const RunningTotals after = totals_of(simulation);
    if (slice.weight > 1) {
        credit(simulation, &before, &after);
    }
    learn(skipping, &before, &after);
    simulation->weight = 1;
    return ok;
}

bool skipping_advance(Skipping *skipping, double until_ns, int64_t until_ended,
                      double must_reach_ns)
{
    Simulation *simulation = skipping->simulation;
    if (!skipping->is_possible) {
        return simulation_advance(simulation, until_ns, until_ended, must_reach_ns);
    }
    for (int64_t left = 0; (left = until_ended - simulation->ended - simulation->credited) > 0;) {
        const WeightedSlice slice = plan_slice(skipping, left);
        const int64_t slice_end = simulation->ended + slice.transactions;
        if (!run_slice(skipping, slice, until_ns, must_reach_ns)) {
            return false;
        }
        if (simulation->ended < slice_end) { /* the time is up */
            break;
        }
    }
    return true;
}
