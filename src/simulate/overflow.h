/* How often the shared lock table overflows because wide transactions happen to coincide. That may
 * be daily and still far too rare for a run to see, so it is worked out: from how many backends are
 * busy at once, and from how many entries a busy backend holds. */
#ifndef PARTSIM_SIMULATE_OVERFLOW_H
#define PARTSIM_SIMULATE_OVERFLOW_H

#include "postgres/session/cluster.h"
#include "simulate/tally.h"

/* Sets overflows_per_day of an otherwise finished result, and warns if the run gave no sign of it.
 */
bool overflow_assess(Cluster *cluster, const Tally *tally, Result *result, Error *error);

#endif
