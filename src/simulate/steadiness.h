/* Whether a sample of frequent transactions may stand for many more. It may not where the state
 * grows, or where something so rare that the sample would miss it could change the result. */
#ifndef PARTSIM_SIMULATE_STEADINESS_H
#define PARTSIM_SIMULATE_STEADINESS_H

#include "engine/estimate.h"
#include "simulate/state.h"

/* What has been simulated while no rare run was felt. `QuietSample sample = {0}` is empty. */
typedef struct {
    double transactions;
    double span_ns;
    double arrivals; /* of open loads */
    double on_time;
    double slowest_ns;
    bool has_failures;
    BatchSeries rate;
    BatchSeries latency;
} QuietSample;

/* By the scenario alone. */
bool steadiness_is_possible(const Simulation *simulation);
/* Of all timeouts and latency limits; infinite if there is none. */
double steadiness_least_limit_ns(const Scenario *scenario);
/* Whether the sample is far from every way to fail or to fall behind. */
bool steadiness_holds(const Simulation *simulation, const QuietSample *sample, double limit_ns);
/* The transactions that a sample needs, for tps to be known to that precision. */
double steadiness_sample_size(const Simulation *simulation, const QuietSample *sample,
                              double precision);

#endif
