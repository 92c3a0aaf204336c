/* How fast backends get on when they share a machine. The simulator and the mean value analysis
 * both take their rates from here. */
#ifndef PARTSIM_SIMULATE_CONTENTION_H
#define PARTSIM_SIMULATE_CONTENTION_H

#include "engine/processor.h"
#include "postgres/catalog/model.h"
#include "simulate/lock_station.h"

/* The processor has a lane for plain work, whose unit is a nanosecond of a CPU that is alone, and
 * then one for each resource that is used on a CPU. */
enum { LANE_CPU, LANE_LOCKS, LANE_COUNT = PROCESSOR_LANES };

/* A resource's service, at this machine's prices. */
typedef struct {
    Resource resource;
    ServiceKind kind;
    int32_t lane;
    double unit_ns; /* uncontended; on a CPU, this much of a step's time moves to the lane */
    double transfer_ns;
    double serial_ns;
    double crowding;
} Station;

typedef struct {
    double cpus;
    double background_cpus; /* of those, busy with upkeep */
    bool is_parallel;       /* two backends can run at once; if not, LANE_CPU takes all the work */
    double wake_up_ns;
    double oversleep_ns;
    double neighbour_slowdown;
    double sibling_slowdown;
    Station stations[RESOURCE_COUNT];
    Station lanes[LANE_COUNT]; /* the same again, from LANE_LOCKS on */
    LockStation locks;
} Contention;

Contention contention_make(const Scenario *scenario, const Demand *demand, const Prices *prices);

/* Of the backends in each lane, those that the kernel schedules: all but the lock table's. */
static inline double contention_runnable(const double *jobs)
{
    double runnable = jobs[LANE_CPU];
    for (int32_t lane = LANE_LOCKS + 1; lane < LANE_COUNT; lane++) {
        runnable += jobs[lane];
    }
    return runnable;
}

/* Sets the time that a unit of work takes in each lane and returns the number of busy CPUs. `jobs`
 * counts the backends in each lane; `locks` is the pace of those in LANE_LOCKS. */
double contention_paces(const Contention *contention, const double *jobs, LockPace locks,
                        double *pace_ns);

#endif
