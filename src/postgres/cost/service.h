/* How each resource serves those who ask for it, and at which costs. */
#ifndef PARTSIM_POSTGRES_COST_SERVICE_H
#define PARTSIM_POSTGRES_COST_SERVICE_H

#include "postgres/cost/work.h"
#include "results/resource.h"

typedef enum {
    /* These three keep a CPU busy, and a step's CPU time includes their uncontended price. */
    SERVICE_LATCHES,  /* the partitions of the shared lock table */
    SERVICE_SERIAL,   /* the `serial` part of a unit is done for one CPU at a time */
    SERVICE_PARALLEL, /* each other CPU that uses it adds `serial` to a unit */
    SERVICE_BATCHES,  /* one unit serves all who were waiting when it began */
    SERVICE_DELAY,    /* a unit is a nanosecond, and nobody queues */
    SERVICE_DISK,     /* a unit is a nanosecond on an idle disk, which serves several at once */
    SERVICE_QUEUE,    /* a waiter goes on when another transaction lets it */
} ServiceKind;

/* Each kind reads only the costs that it needs. */
typedef struct {
    Cost unit;
    Cost serial;
    Cost transfer; /* fetching its cache lines from another CPU */
    Cost crowding; /* the inverse of the number of contenders that doubles `serial` */
} ServiceCosts;

typedef struct {
    ServiceKind kind;
    ServiceCosts costs;
} Service;

const Service *resource_service(Resource resource);

static inline bool service_uses_cpu(ServiceKind kind)
{
    return kind <= SERVICE_PARALLEL;
}

/* Sets the units of the resources that follow from counted work, and leaves the others alone. */
void work_resource_units(const Work *work, const Prices *prices, double *units);

#endif
