/* How many of a client group's backends are busy at once, as a birth-death chain: transactions
 * arrive as the clients send them, and n busy backends finish them as fast as a closed loop of n
 * clients does. That is the flow-equivalent server of queueing theory. */
#ifndef PARTSIM_SIMULATE_OCCUPANCY_H
#define PARTSIM_SIMULATE_OCCUPANCY_H

#include "postgres/session/demand.h"

typedef struct {
    ClientGroup group;
    int32_t backends;
    double *served_per_s; /* these two by the count of busy backends, from 0 */
    double *chance;
    double mean_busy;
    double tps;
    double latency_ns; /* with the wait for a backend */
} Occupancy;

/* As if the other groups were idle. */
Occupancy occupancy_make(const Scenario *scenario, const ClientGroup *group, const Demand *demand,
                         const Prices *prices);
/* Scales the speed of service so that the mean count is the one that a simulation saw. */
void occupancy_match(Occupancy *occupancy, double mean_busy);
void occupancy_free(Occupancy *occupancy);

#endif
