#include "simulate/contention.h"

#include <assert.h>
#include <math.h>

/* Latch holders run ahead of everything else, but never stop it altogether. */
static const double LEAST_FREE_CPUS = 0.01;

static Station station_make(const Contention *contention, Resource resource, const Prices *prices,
                            double foreign_share)
{
    const Service *service = resource_service(resource);
    const ServiceCosts costs = service->costs;
    const double *price = prices->of;
    Station station = {.resource = resource, .kind = service->kind};
    switch (service->kind) {
    case SERVICE_LATCHES:
        station.unit_ns = 2 * contention->locks.own_hold_ns;
        station.transfer_ns = foreign_share * price[costs.transfer];
        break;
    case SERVICE_SERIAL:
        station.unit_ns = fmin(price[costs.serial], price[costs.unit]);
        station.crowding = price[costs.crowding];
        break;
    case SERVICE_PARALLEL:
        station.unit_ns = price[costs.unit];
        station.transfer_ns = foreign_share * price[costs.transfer];
        station.serial_ns = price[costs.serial];
        break;
    case SERVICE_BATCHES:
        station.unit_ns = price[costs.unit];
        break;
    case SERVICE_DELAY:
    case SERVICE_DISK:
    case SERVICE_QUEUE:
        break;
    }
    if (service_uses_cpu(service->kind) && !contention->is_parallel) {
        station.unit_ns = 0;
    }
    return station;
}

Contention contention_make(const Scenario *scenario, const Demand *demand, const Prices *prices)
{
    const double *price = prices->of;
    const double cpus = prices->hardware.cores;
    const double parallel_backends = fmin(cpus, (double)scenario_backends(scenario));
    const double foreign_share = 1 - 1 / parallel_backends;
    Contention contention = {
        .cpus = cpus,
        .background_cpus = demand->background_cpus,
        .is_parallel = parallel_backends > 1,
        .wake_up_ns = cpus > 1 ? price[COST_WAKE_UP] : 0,
        .oversleep_ns = price[COST_OVERSLEEP],
        .neighbour_slowdown = price[COST_NEIGHBOUR_SLOWDOWN],
        .sibling_slowdown =
            prices->hardware.threads_per_core > 1 ? price[COST_SIBLING_SLOWDOWN] : 0,
        .locks = lock_station_make(demand, prices, foreign_share),
    };
    int32_t lane = LANE_LOCKS;
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        Station *station = &contention.stations[resource];
        *station = station_make(&contention, resource, prices, foreign_share);
        if (service_uses_cpu(station->kind)) {
            assert(lane < LANE_COUNT && (lane == LANE_LOCKS) == (station->kind == SERVICE_LATCHES));
            station->lane = lane;
            contention.lanes[lane++] = *station;
        }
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
    const double runnable = contention_runnable(jobs);
    const double free_cpus =
        at_least(contention->cpus - contention->background_cpus - locks.busy_cpus, LEAST_FREE_CPUS);
    double busy_cpus = runnable + locks.busy_cpus;
    double stretch = 1;
    double running_share = 1; /* of the other runnable backends, as a running one sees them */
    if (runnable > free_cpus) {
        busy_cpus = contention->cpus - contention->background_cpus;
        stretch = runnable / free_cpus;
        running_share = free_cpus > 1 ? (free_cpus - 1) / (runnable - 1) : 0;
    }
    const double slow = slowdown(contention, busy_cpus);
    pace_ns[LANE_CPU] = stretch * slow;
    pace_ns[LANE_LOCKS] = locks.lock_ns;
    for (int32_t lane = LANE_LOCKS + 1; lane < LANE_COUNT; lane++) {
        const Station *station = &contention->lanes[lane];
        const double others = at_least(jobs[lane] - 1, 0) * running_share;
        const double crowding = station->crowding * others;
        pace_ns[lane] = station->kind == SERVICE_SERIAL
                            ? stretch * station->unit_ns * (1 + others) * (1 + crowding * crowding)
                            : stretch * (slow * station->unit_ns + station->transfer_ns +
                                         station->serial_ns * others);
    }
    return busy_cpus;
}
