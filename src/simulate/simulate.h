/* One scenario point in, one result out. */
#ifndef PARTSIM_SIMULATE_SIMULATE_H
#define PARTSIM_SIMULATE_SIMULATE_H

#include "results/requirement.h"
#include "results/result.h"
#include "scenario/scenario.h"

/* Initialises the result, which the caller frees whatever is returned. Fails with ERROR_UNSUPPORTED
 * where the version lacks a feature. A simulated server that fails is a result, not an error. */
bool simulate(const Scenario *scenario, Result *result, Error *error);
/* The same, but a run without a duration stops once it is clear whether the requirements are met.
 * Its figures may then be rough. With `waives_rare` it does not wait for rare scripts to run, which
 * suits a caller who knows that they weigh little. */
bool simulate_to_decide(const Scenario *scenario, Requirements requirements, bool waives_rare,
                        Result *result, Error *error);
/* Without simulating: the analytic tps of each client group in a closed loop, were it alone. */
bool simulate_estimate(const Scenario *scenario, double *group_tps, Error *error);

/* What all simulations of the point share. The caller frees it whatever is returned. */
struct Setup;
bool setup_make(const Scenario *scenario, struct Setup *setup, Error *error);
/* Only the cluster, with its pages settled: enough for the analytic model. */
bool setup_make_cluster(const Scenario *scenario, struct Setup *setup, Error *error);
void setup_free(struct Setup *setup);

#endif
