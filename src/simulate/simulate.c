#include "simulate/simulate.h"

#include "assess/describe.h"
#include "postgres/session/page_sample.h"
#include "simulate/analytic.h"
#include "simulate/decision.h"
#include "simulate/overflow.h"
#include "simulate/replication.h"
#include "simulate/summary.h"
#include "simulate/timeline.h"

#include <math.h>
#include <stdlib.h>

/* The batches of a run with events are not alike, so its interval needs whole runs. */
enum { EVENT_REPLICATIONS = 3 };
enum { MOST_CHOSEN_SAMPLES = 400, MOST_ASKED_SAMPLES = 100000 };
enum { PACE_ROUNDS = 12 };
static const double PACE_TOLERANCE = 0.02;
/* A demand is measured over one interval of the statistics, which this pace fills with few runs. */
static const double QUICK_PACE_NS = 1e7;
static const double CHOSEN_STEP_NS = 50e6;
static const double NEARLY_FULL_LOAD = 0.95;

static void add_lock_traffic(Demand *total, const Demand *demand, double tps)
{
    total->lock_partitions = demand->lock_partitions;
    for (int32_t i = 0; i < demand->lock_partitions; i++) {
        total->acquires[i] += tps * demand->acquires[i];
        total->release_visits[i] += tps * demand->release_visits[i];
    }
}

/* Under contention, throughput peaks with fewer backends than the group has. */
static double peak_tps(const Setup *setup, const ClientGroup *group, const Demand *demand)
{
    ClientGroup fewer = *group;
    double peak = 0;
    fewer.think_time_ns = 0;
    fewer.pool_size = 0;
    for (fewer.clients = client_group_backends(group); fewer.clients > 0;
         fewer.clients = fewer.clients * 2 / 3) {
        peak = fmax(peak, analytic_group_tps(setup->scenario, &fewer, demand,
                                             cluster_prices(setup->cluster)));
    }
    return peak;
}

/* Estimates each group's pace, and from those how the locks spread over the lock partitions. */
static bool estimate_load(Setup *setup, Demand *total, Error *error)
{
    const Scenario *scenario = setup->scenario;
    Demand *demand = NEW(Demand, 1);
    bool ok = true;
    for (int32_t i = 0; ok && i < scenario->group_count; i++) {
        const ClientGroup *group = &scenario->groups[i];
        const double offered_tps = group->rate_per_s > 0 ? group->rate_per_s : INFINITY;
        const double pace_ns =
            fmax(group->think_time_ns, 1e9 * client_group_backends(group) / offered_tps);
        ok = demand_measure(setup->cluster, i, pace_ns, demand, error);
        if (ok) {
            const double tps =
                analytic_group_tps(scenario, group, demand, cluster_prices(setup->cluster));
            setup->cycle_ns[i] = 1e9 * group->clients / tps;
            const double timeout_ns = scenario->server.statement_timeout_ns;
            if (timeout_ns > 0) {
                setup->cycle_ns[i] = fmin(setup->cycle_ns[i], group->think_time_ns + timeout_ns);
            }
            if (group->rate_per_s > 0) {
                setup->saturation.load =
                    fmax(setup->saturation.load, offered_tps / peak_tps(setup, group, demand));
                setup->saturation.tps = scenario->group_count == 1 ? tps : 0;
            }
            add_lock_traffic(total, demand, fmin(tps, offered_tps));
        }
    }
    free(demand);
    return ok;
}

/* The groups' paces decide whose pages stay in memory and how much is written, and that decides the
 * paces in turn. */
static bool settle_pages(Setup *setup, Error *error)
{
    const Scenario *scenario = setup->scenario;
    Storage *storage = &setup->cluster->storage;
    const bool shares_caches =
        scenario->group_count > 1 && (storage->map.evicts || storage->uses_disk);
    storage->has_upkeep = storage_heeds_pace(storage, &scenario->schema);
    bool is_moving = shares_caches || storage->has_upkeep;
    Demand *demands = is_moving ? NEW(Demand, scenario->group_count) : NULL;
    double *tps = NEW(double, scenario->group_count);
    double *found = NEW(double, scenario->group_count);
    bool ok = true;
    for (int32_t round = 0; is_moving && ok && round < PACE_ROUNDS; round++) {
        is_moving = false;
        for (int32_t i = 0; ok && i < scenario->group_count; i++) {
            ok =
                demand_measure(setup->cluster, i, scenario->groups[i].think_time_ns + QUICK_PACE_NS,
                               &demands[i], error);
        }
        if (!ok) {
            break;
        }
        analytic_joint_tps(scenario, demands, cluster_prices(setup->cluster), found);
        for (int32_t i = 0; i < scenario->group_count; i++) {
            is_moving |= fabs(found[i] - tps[i]) > PACE_TOLERANCE * found[i];
            /* Half a step, since a faster pace brings more upkeep, and so a slower one. */
            tps[i] = round < 2 ? found[i] : sqrt(found[i] * tps[i]);
        }
        pages_set_pace(setup->cluster, tps);
        is_moving &= shares_caches || storage->uses_disk ||
                     storage->background_cpus > PACE_TOLERANCE * scenario->server.hardware.cores;
    }
    if (demands != NULL) {
        setup->cluster->group_tps = tps;
    } else {
        free(tps);
    }
    free(found);
    free(demands);
    return ok;
}

static bool prepare(Setup *setup, Error *error)
{
    const Scenario *scenario = setup->scenario;
    const Prices *prices = cluster_prices(setup->cluster);
    const bool one_client = scenario->group_count == 1 && scenario->groups[0].clients == 1;
    Demand *total = NEW(Demand, 1);
    const bool ok =
        settle_pages(setup, error) && (one_client || estimate_load(setup, total, error));
    total->background_cpus = setup->cluster->storage.background_cpus;
    setup->contention = contention_make(scenario, total, prices);
    jitter_init(&setup->jitter, prices->of[COST_JITTER]);
    free(total);
    return ok;
}

static Timeline *timeline_for(const Scenario *scenario)
{
    if (scenario->run.timeline_step_ns > 0) {
        return timeline_new(scenario->run.timeline_step_ns, MOST_ASKED_SAMPLES);
    }
    if (scenario->event_count == 0) {
        return NULL;
    }
    double step_ns = CHOSEN_STEP_NS;
    while (step_ns * MOST_CHOSEN_SAMPLES <= scenario->run.duration_ns) {
        step_ns *= 2;
    }
    return timeline_new(step_ns, MOST_CHOSEN_SAMPLES);
}

static bool measure(const Setup *setup, Tally *tally, Result *result, Error *error)
{
    const Scenario *scenario = setup->scenario;
    int32_t replications = scenario->run.replications;
    if (replications == 0) {
        replications = scenario->event_count > 0 ? EVENT_REPLICATIONS : 1;
    }
    Timeline *timeline = timeline_for(scenario);
    bool ok = true;
    for (int32_t i = 0; ok && i < replications; i++) {
        ok = replication_run(setup, i, replications, tally, i == 0 ? timeline : NULL, error);
    }
    if (ok && timeline != NULL) {
        timeline_export(timeline, result);
        if (scenario->run.timeline_step_ns > 0 &&
            timeline->step_ns > scenario->run.timeline_step_ns) {
            result_warn(result, "the time series has a step of %g s, to stay under %d samples",
                        timeline->step_ns / 1e9, MOST_ASKED_SAMPLES);
        }
    }
    timeline_free(timeline);
    return ok;
}

/* A short run can end before its backlog stands out from chance, or while it is still filling to
 * its usual size. */
static bool is_load_in_doubt(const Setup *setup, const Tally *tally)
{
    const Scenario *scenario = setup->scenario;
    const bool looks_full = setup->saturation.load > NEARLY_FULL_LOAD;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        if (tally->overloaded[i]) {
            return scenario->event_count == 0 && !looks_full;
        }
    }
    return (scenario->event_count == 0 || tally->undrained) &&
           (tally->is_seldom_idle || looks_full);
}

/* In doubt, a run that chooses its own span, and has no events, decides whether the server keeps
 * up. */
static bool confirm_load(const Setup *setup, Tally *tally, Error *error)
{
    const Scenario *scenario = setup->scenario;
    if (scenario->run.duration_ns == 0 || !is_load_in_doubt(setup, tally)) {
        return true;
    }
    Scenario unlimited = *scenario;
    unlimited.run.duration_ns = 0;
    unlimited.event_count = 0;
    Setup steady = *setup;
    steady.scenario = &unlimited;
    Tally longer;
    tally_init(&longer, &unlimited);
    const bool ok = replication_run(&steady, 0, 1, &longer, NULL, error);
    for (int32_t i = 0; i < scenario->group_count; i++) {
        tally->overloaded[i] = longer.overloaded[i];
    }
    tally_free(&longer);
    return ok;
}

bool setup_make(const Scenario *scenario, Setup *setup, Error *error)
{
    *setup = (Setup){.scenario = scenario,
                     .cluster = cluster_new(scenario, error),
                     .cycle_ns = NEW(double, scenario->group_count)};
    return setup->cluster != NULL && prepare(setup, error);
}

void setup_free(Setup *setup)
{
    decision_free(setup->decision);
    free(setup->cycle_ns);
    cluster_free(setup->cluster);
}

bool simulate_to_decide(const Scenario *scenario, Requirements requirements, bool waives_rare,
                        Result *result, Error *error)
{
    result_init(result);
    Setup setup;
    Tally tally;
    tally_init(&tally, scenario);
    bool ok = setup_make(scenario, &setup, error);
    if (requirements.count > 0 && scenario->run.duration_ns == 0) {
        setup.decision = decision_new(scenario, requirements, waives_rare);
    }
    ok = ok && measure(&setup, &tally, result, error);
    if (ok) {
        summarize_figures(&tally, result);
        ok = describe_result(setup.cluster, setup.saturation, result, error) &&
             confirm_load(&setup, &tally, error);
        summarize_verdict(&tally, result);
        ok = ok && overflow_assess(setup.cluster, &tally, result, error);
    }
    tally_free(&tally);
    setup_free(&setup);
    return ok;
}

bool simulate(const Scenario *scenario, Result *result, Error *error)
{
    return simulate_to_decide(scenario, (Requirements){0}, false, result, error);
}

bool setup_make_cluster(const Scenario *scenario, Setup *setup, Error *error)
{
    *setup = (Setup){.scenario = scenario, .cluster = cluster_new(scenario, error)};
    return setup->cluster != NULL && settle_pages(setup, error);
}

bool simulate_estimate(const Scenario *scenario, double *group_tps, Error *error)
{
    Setup setup;
    Demand *demand = NEW(Demand, 1);
    bool ok = setup_make_cluster(scenario, &setup, error);
    for (int32_t i = 0; ok && i < scenario->group_count; i++) {
        const ClientGroup *group = &scenario->groups[i];
        if (setup.cluster->group_tps != NULL) {
            group_tps[i] = setup.cluster->group_tps[i];
        } else if ((ok = demand_measure(setup.cluster, i, QUICK_PACE_NS, demand, error))) {
            group_tps[i] =
                analytic_group_tps(scenario, group, demand, cluster_prices(setup.cluster));
        }
    }
    free(demand);
    setup_free(&setup);
    return ok;
}
