#include "study/outline.h"

#include "base/number.h"
#include "simulate/occupancy.h"
#include "simulate/simulate.h"
#include "simulate/state.h"

#include <math.h>
#include <stdlib.h>

/* The demand is measured over one interval of the statistics, which this pace fills quickly. */
static const double QUICK_PACE_NS = 1e7;

static bool add_group(const Setup *setup, int32_t position, Outline *outline, Error *error)
{
    const ClientGroup *group = &setup->scenario->groups[position];
    const double cycle_ns = group->rate_per_s > 0
                                ? NS_PER_S * client_group_backends(group) / group->rate_per_s
                                : group->think_time_ns;
    Demand *demand = NEW(Demand, 1);
    const bool ok =
        demand_measure(setup->cluster, position, fmax(cycle_ns, QUICK_PACE_NS), demand, error);
    if (ok) {
        const Prices *prices = cluster_prices(setup->cluster);
        Occupancy occupancy = occupancy_make(setup->scenario, group, demand, prices);
        const double late_ns = group->rate_per_s > 0
                                   ? contention_make(setup->scenario, demand, prices).oversleep_ns
                                   : 0;
        outline->group_latency_ms[position] = (occupancy.latency_ns + late_ns) / NS_PER_MS;
        outline->group_backends[position] = occupancy.backends;
        outline->tps += occupancy.tps;
        outline->latency_ms += occupancy.tps * outline->group_latency_ms[position];
        occupancy_free(&occupancy);
    }
    free(demand);
    return ok;
}

bool outline_make(const Scenario *scenario, Outline *outline, Error *error)
{
    *outline = (Outline){.group_latency_ms = NEW(double, scenario->group_count),
                         .group_backends = NEW(int32_t, scenario->group_count)};
    Setup setup;
    bool ok = setup_make_cluster(scenario, &setup, error);
    for (int32_t i = 0; ok && i < scenario->group_count; i++) {
        ok = add_group(&setup, i, outline, error);
    }
    outline->latency_ms /= outline->tps;
    setup_free(&setup);
    return ok;
}

void outline_free(Outline *outline)
{
    free(outline->group_latency_ms);
    free(outline->group_backends);
}
