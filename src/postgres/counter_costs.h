/* Which unit cost prices each of the structures' counters. */
#ifndef PARTSIM_POSTGRES_COUNTER_COSTS_H
#define PARTSIM_POSTGRES_COUNTER_COSTS_H

#include "postgres/costs.h"
#include "structures/counters.h"

Cost counter_cost(Counter counter);

#endif
