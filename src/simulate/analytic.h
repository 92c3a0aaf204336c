/* The simulator's throughput by mean value analysis: smooth and quick, which a fit needs. */
#ifndef PARTSIM_SIMULATE_ANALYTIC_H
#define PARTSIM_SIMULATE_ANALYTIC_H

#include "postgres/session/demand.h"

/* The first client group in a closed loop, at these prices instead of the scenario's own. */
double analytic_tps(const Scenario *scenario, const Demand *demand, const Prices *prices);
/* Any one group, as if the others were idle. */
double analytic_group_tps(const Scenario *scenario, const ClientGroup *group, const Demand *demand,
                          const Prices *prices);
/* All groups at once, each with its own demand and at no more than its rate. */
void analytic_joint_tps(const Scenario *scenario, const Demand *demands, const Prices *prices,
                        double *group_tps);

#endif
