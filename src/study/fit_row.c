#include "study/fit_row.h"

#include "base/number.h"
#include "postgres/cost/mechanisms.h"
#include "simulate/analytic.h"
#include "simulate/simulate.h"

#include <math.h>

/* Below this, a backend's growth is lost in the steps by which its heap grows. */
static const double LEAST_MEMORY_MB = 0.1;
/* What a prediction that failed counts as. */
static const double WORST_RESIDUAL = 10;

/* Under a rate, tps is the rate, and says nothing about the costs. */
static bool tps_tells_costs(const Observation *observation)
{
    const Scenario *scenario = observation->scenario;
    return scenario->group_count == 1 && scenario->event_count == 0 &&
           scenario->groups[0].rate_per_s == 0 && !(observed(observation, "errors") > 0);
}

static double positive(double value, double least)
{
    return value > least ? value : NAN;
}

bool fit_row_count_work(FitRow *row, const Observation *observation, Error *error)
{
    row->observation = observation;
    row->correction = 1;
    row->measured[TARGET_TPS] =
        tps_tells_costs(observation) ? positive(observed(observation, "tps"), 0) : NAN;
    row->measured[TARGET_FIRST_MS] = positive(observed(observation, "first_ms"), 0);
    row->measured[TARGET_BACKEND_MB] =
        positive(observed(observation, "backend_mb"), LEAST_MEMORY_MB);
    Cluster *cluster = cluster_new(observation->scenario, error);
    if (cluster == NULL) {
        return false;
    }
    const double pace_ns =
        NS_PER_S * observation->scenario->groups[0].clients / row->measured[TARGET_TPS];
    const bool probed =
        !isnan(row->measured[TARGET_FIRST_MS]) || !isnan(row->measured[TARGET_BACKEND_MB]);
    const bool counted =
        (isnan(pace_ns) || demand_measure(cluster, 0, pace_ns, &row->demand, error)) &&
        (!probed || footprint_measure(cluster, 0, &row->footprint, NULL, error));
    cluster_free(cluster);
    return counted;
}

static double tps_at(const FitRow *row, const Prices *prices, double extra_ns)
{
    Demand demand = row->demand;
    demand.work.phases[PHASE_EXECUTE].extra_ns += extra_ns;
    demand_reprice(&demand, prices);
    return analytic_tps(row->observation->scenario, &demand, prices);
}

bool fit_row_simulate(FitRow *row, Error *error)
{
    if (isnan(row->measured[TARGET_TPS])) {
        return true;
    }
    const Scenario *scenario = row->observation->scenario;
    Result result;
    const bool simulated = simulate(scenario, &result, error);
    if (simulated) {
        const Prices prices = prices_for(scenario, &scenario->machine);
        row->correction = result.tps > 0 ? result.tps / tps_at(row, &prices, 0) : 1;
        row->waiting = waiting_of(result.phases);
        row->plans = plans_doubt(&result);
    }
    result_free(&result);
    return simulated;
}

static double log_ratio(double predicted, double measured)
{
    const double residual = log(predicted / measured);
    return isfinite(residual) ? residual : WORST_RESIDUAL;
}

double fit_row_residual(const FitRow *row, Target target, const Machine *machine)
{
    const Scenario *scenario = row->observation->scenario;
    const Prices prices = prices_for(scenario, machine);
    double predicted = NAN;
    if (target == TARGET_TPS) {
        predicted = row->correction * tps_at(row, &prices, 0);
    } else if (target == TARGET_FIRST_MS) {
        predicted = footprint_first_ns(&row->footprint, &prices, &scenario->groups[0]) / NS_PER_MS;
    } else {
        predicted = memory_use_bytes(&row->footprint.memory, &prices) / BYTES_PER_MB;
    }
    return log_ratio(predicted, row->measured[target]);
}

void fit_row_exposure(const FitRow *row, const Machine *machine, Exposure *exposure)
{
    const Prices prices = prices_for(row->observation->scenario, machine);
    exposure_find(&row->demand.work, &prices, row->demand.backends, row->waiting, exposure);
    exposure->doubts[DOUBT_PLANS] = row->plans;
}

/* The client's time, locks, faults and files are resources of their own once backends share them.
 */
bool fit_row_has_slope(const FitRow *row, Cost cost)
{
    const bool is_shared = cost == COST_CLIENT_STATEMENT || cost == COST_SHARED_LOCK ||
                           cost == COST_PAGE_FAULT || cost == COST_FILE_REOPEN;
    return cost < WORK_COST_COUNT && postgres_vocabulary()->costs[cost].kind == COST_KIND_CPU &&
           (!is_shared || row->demand.backends == 1);
}

bool fit_row_depends_on(const FitRow *row, Cost cost)
{
    switch (cost) {
    case COST_WAL_FLUSH:
        return row->demand.units[RESOURCE_WAL_FLUSH] > 0;
    case COST_TRIM_PLANNER:
    case COST_TRIM_REUSE:
        return row->demand.units[RESOURCE_PAGE_FAULT] > 0;
    default:
        return cost < WORK_COST_COUNT || (cost < FIRST_COMMAND_COST && row->demand.backends > 1);
    }
}

void fit_row_slopes(const FitRow *row, const Machine *machine, double residual, double *slopes)
{
    const Prices prices = prices_for(row->observation->scenario, machine);
    const double step_ns = 1e-4 * demand_cpu_time(&row->demand, &prices).server_ns;
    const double stepped =
        log_ratio(row->correction * tps_at(row, &prices, step_ns), row->measured[TARGET_TPS]);
    Bill bill;
    work_bill(&row->demand.work, &prices, row->demand.backends, &bill);
    for (int32_t cost = 0; cost < WORK_COST_COUNT; cost++) {
        double ns = 0;
        for (int32_t phase = 0; phase < PHASE_COUNT; phase++) {
            ns += bill.ns[phase][cost];
        }
        slopes[cost] = step_ns > 0 ? (stepped - residual) * ns / step_ns : 0;
    }
}
