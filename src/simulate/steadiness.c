#include "simulate/steadiness.h"

#include "scenario/pgbench/program.h"

#include <math.h>

/* Of a timeout or of the lock table, the share that may have been used. */
static const double SAFE_SHARE = 0.5;
/* Of what the server gives when every client is busy. Above it, a burst can tip the server over. */
static const double SAFE_LOAD = 0.95;
static const double LEAST_SHARE_ON_TIME = 0.25;
/* The runs of the least frequent script in a sample, as a share of the least sample. */
static const double SCRIPT_SAMPLE_SHARE = 0.05;
static const double FLUSHES_SEEN = 2;

/* A branch that is seldom taken disturbs a run just as a rare script does. */
static bool has_branches(const Script *script)
{
    for (int32_t i = 0; i < script->program->instruction_count; i++) {
        if (script->program->instructions[i].kind == INSTRUCTION_JUMP_UNLESS) {
            return true;
        }
    }
    return false;
}

bool steadiness_is_possible(const Simulation *simulation)
{
    const Scenario *scenario = simulation->scenario;
    bool is_possible = !scenario->run.exact && scenario->event_count == 0 &&
                       simulation->timeline == NULL && simulation->relation_locks == NULL;
    double load = 0;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        const ClientGroup *settings = &scenario->groups[i];
        const DeckPile *frequent = &simulation->groups[i].deck.frequent;
        is_possible = is_possible && settings->connection_lifetime_ns == 0;
        for (int32_t j = 0; j < frequent->suit_count; j++) {
            is_possible &= !has_branches(&scenario->scripts[frequent->suits[j].script]);
        }
        load += settings->rate_per_s * simulation->setup->cycle_ns[i] / 1e9 / settings->clients;
    }
    return is_possible && load <= SAFE_LOAD;
}

static double stricter(double limit_ns, double other_ns)
{
    return other_ns > 0 && other_ns < limit_ns ? other_ns : limit_ns;
}

double steadiness_least_limit_ns(const Scenario *scenario)
{
    double limit_ns = stricter(INFINITY, scenario->server.statement_timeout_ns);
    limit_ns = stricter(limit_ns, scenario->server.lock_timeout_ns);
    for (int32_t i = 0; i < scenario->group_count; i++) {
        limit_ns = stricter(limit_ns, scenario->groups[i].latency_limit_ns);
    }
    for (int32_t i = 0; i < scenario->script_count; i++) {
        for (int32_t j = 0; j < scenario->scripts[i].statement_count; j++) {
            const Statement *statement = &scenario->scripts[i].statements[j];
            limit_ns = stricter(limit_ns, statement->statement_timeout_ns);
            limit_ns = stricter(limit_ns, statement->lock_timeout_ns);
        }
    }
    return limit_ns;
}

bool steadiness_holds(const Simulation *simulation, const QuietSample *sample, double limit_ns)
{
    return !sample->has_failures && !simulation->row_order.may_fail &&
           sample->slowest_ns < SAFE_SHARE * limit_ns &&
           sample->on_time >= LEAST_SHARE_ON_TIME * sample->arrivals &&
           (double)simulation->lock_space.peak_proclocks <=
               SAFE_SHARE * (double)lock_table_capacity(simulation->scenario);
}

/* How many times longer the series must be; infinite if it cannot tell. */
static double shortfall(const BatchSeries *series, double precision)
{
    const Estimate estimate = batch_series_estimate(series);
    const double ratio = estimate.half_width / (precision * estimate.value);
    return isnan(ratio) ? INFINITY : ratio * ratio;
}

double steadiness_sample_size(const Simulation *simulation, const QuietSample *sample,
                              double precision)
{
    const double least = 1 / (precision * precision);
    const double flushes_ns = FLUSHES_SEEN * simulation->setup->cluster->stats_work.interval_ns;
    double size = sample->transactions *
                  fmax(shortfall(&sample->rate, precision),
                       shortfall(&sample->latency, LATENCY_PRECISION_FACTOR * precision));
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        const Group *group = &simulation->groups[i];
        const double group_share =
            (double)group->ended / (double)(simulation->ended + simulation->credited);
        for (int32_t j = 0; j < group->deck.frequent.suit_count; j++) {
            const double share = group_share * group->deck.frequent.suits[j].share;
            size = fmax(size, share > 0 ? SCRIPT_SAMPLE_SHARE * least / share : INFINITY);
        }
        size =
            fmax(size, sample->transactions / sample->span_ns * flushes_ns / group->backend_count);
    }
    return fmax(size, least);
}
