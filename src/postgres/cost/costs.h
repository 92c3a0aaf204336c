/* Unit costs, and their prices in one scenario. */
#ifndef PARTSIM_POSTGRES_COST_COSTS_H
#define PARTSIM_POSTGRES_COST_COSTS_H

#include "scenario/scenario.h"

typedef enum {
#define COST(identifier, name, kind, help) COST_##identifier,
#include "postgres/cost/work_costs.def"
    WORK_COST_COUNT,
    BEFORE_CONTENTION_COSTS = WORK_COST_COUNT - 1,
#include "postgres/cost/contention_costs.def"
    FIRST_COMMAND_COST,
    BEFORE_COMMAND_COSTS = FIRST_COMMAND_COST - 1,
#include "postgres/cost/command_costs.def"
#undef COST
    COST_COUNT,
} Cost;

/* The profile's costs after server.cpu_speed and the version's factor. */
typedef struct {
    double of[COST_COUNT];
    Hardware hardware;
} Prices;

/* From `machine`, which a fit varies, rather than from the scenario's own profile. */
Prices prices_for(const Scenario *scenario, const Machine *machine);

#endif
