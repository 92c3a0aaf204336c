#include "simulate/contention.h"

#include <math.h>

/* Latch holders run ahead of everything else, but never stop it altogether. */
static const double LEAST_FREE_CPUS = 0.01;

int64_t scenario_backends(const Scenario *scenario)
{
    int64_t backends = 0;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        backends += client_group_backends(&scenario->groups[i]);
    }
    return backends;
}

Contention contention_make(const Scenario *scenario, const Demand *demand, const Prices *prices)
{
    const double *price = prices->of;
    const Server *server = &scenario->server;
    const double cpus = prices->hardware.cores;
    const double parallel_backends = fmin(cpus, (double)scenario_backends(scenario));
    const double foreign_share = 1 - 1 / parallel_backends;
    Contention contention = {
        .cpus = cpus,
        .is_parallel = parallel_backends > 1,
        .wake_up_ns = cpus > 1 ? price[COST_WAKE_UP] : 0,
        .oversleep_ns = price[COST_OVERSLEEP],
        .flush_ns = server->fsync && server->synchronous_commit ? price[COST_WAL_FLUSH] : 0,
        .neighbour_slowdown = price[COST_NEIGHBOUR_SLOWDOWN],
        .sibling_slowdown =
            prices->hardware.threads_per_core > 1 ? price[COST_SIBLING_SLOWDOWN] : 0,
        .latch_transfer_ns = foreign_share * price[COST_LATCH_TRANSFER],
        .fault_crowding = price[COST_FAULT_CROWDING],
        .reopen_transfer_ns = foreign_share * price[COST_REOPEN_TRANSFER],
        .reopen_serial_ns = price[COST_REOPEN_SERIAL],
        .unit_ns = {[LANE_CPU] = 1},
        .locks = lock_station_make(demand, prices, foreign_share),
    };
    if (contention.is_parallel) {
        contention.unit_ns[LANE_LOCKS] = 2 * contention.locks.own_hold_ns;
        contention.unit_ns[LANE_FAULTS] = fmin(price[COST_FAULT_SERIAL], price[COST_PAGE_FAULT]);
        contention.unit_ns[LANE_REOPENS] = price[COST_FILE_REOPEN];
    }
    return contention;
}

/* The kernel spreads work over idle cores first, though not perfectly, so the chance that a busy
 * thread's sibling is busy too rises along an S. */
static double slowdown(const Contention *contention, double busy_cpus)
{
    if (busy_cpus <= 1) {
        return 1;
    }
    const double load = (busy_cpus - 1) / (contention->cpus - 1);
    const double sibling_busy = load * load * (3 - 2 * load);
    return 1 + contention->neighbour_slowdown * (1 - 1 / busy_cpus) +
           contention->sibling_slowdown * sibling_busy;
}

static double at_least(double value, double floor)
{
    return value > floor ? value : floor;
}

double contention_paces(const Contention *contention, const double *jobs, LockPace locks,
                        double *pace_ns)
{
    const double runnable = jobs[LANE_CPU] + jobs[LANE_FAULTS] + jobs[LANE_REOPENS];
    const double free_cpus = at_least(contention->cpus - locks.busy_cpus, LEAST_FREE_CPUS);
    double busy_cpus = runnable + locks.busy_cpus;
    double stretch = 1;
    double running_share = 1; /* of the other runnable backends, as a running one sees them */
    if (runnable > free_cpus) {
        busy_cpus = contention->cpus;
        stretch = runnable / free_cpus;
        running_share = free_cpus > 1 ? (free_cpus - 1) / (runnable - 1) : 0;
    }
    const double slow = slowdown(contention, busy_cpus);
    const double faulting = at_least(jobs[LANE_FAULTS] - 1, 0) * running_share;
    const double reopening = at_least(jobs[LANE_REOPENS] - 1, 0) * running_share;
    const double crowding = contention->fault_crowding * faulting;
    pace_ns[LANE_CPU] = stretch * slow;
    pace_ns[LANE_LOCKS] = locks.lock_ns;
    pace_ns[LANE_FAULTS] =
        stretch * contention->unit_ns[LANE_FAULTS] * (1 + faulting) * (1 + crowding * crowding);
    pace_ns[LANE_REOPENS] =
        stretch * (slow * contention->unit_ns[LANE_REOPENS] + contention->reopen_transfer_ns +
                   contention->reopen_serial_ns * reopening);
    return busy_cpus;
}
