/* What the mean transaction of a client group asks of the machine, before any queueing. */
#ifndef PARTSIM_POSTGRES_SESSION_DEMAND_H
#define PARTSIM_POSTGRES_SESSION_DEMAND_H

#include "postgres/session/cluster.h"
#include "postgres/session/row_demand.h"

typedef struct {
    Work work;
    int32_t backends; /* of all groups: they share the CPU caches */
    double background_cpus;
    double round_trips;
    double wait_ns;
    double units[RESOURCE_COUNT];
    RowQueue rows[ROW_QUEUES];
    double disk_parallelism; /* as in Storage */
    int32_t lock_partitions;
    double acquires[MAX_LOCK_PARTITIONS];       /* shared locks taken in each lock partition */
    double release_visits[MAX_LOCK_PARTITIONS]; /* times each is latched to release them */
} Demand;

/* `pace_ns` is the time from one transaction of a backend to its next, which decides how often
 * statistics are flushed; 0 means back to back. */
bool demand_measure(Cluster *cluster, int32_t group, double pace_ns, Demand *demand, Error *error);

typedef struct {
    double client_ns;
    double server_ns;
} CpuTime;

/* Some units follow from the prices too: call this after changing them. */
void demand_reprice(Demand *demand, const Prices *prices);
CpuTime demand_cpu_time(const Demand *demand, const Prices *prices);

#endif
