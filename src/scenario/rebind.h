/* The same point of a scenario, after DDL has changed its schema. */
#ifndef PARTSIM_SCENARIO_REBIND_H
#define PARTSIM_SCENARIO_REBIND_H

#include "scenario/scenario.h"

/* Binds the scripts again; they keep their positions. The result shares
 * the rest with `scenario` and `schema`, which must outlive it. scenario_free frees it.
 *
 * `failures` gets, for each script, NULL or the reason why it now fails. One that no longer binds
 * becomes one `SELECT 1`, since a server refuses it about as quickly. */
Scenario *scenario_rebind(const Scenario *scenario, const Schema *schema, const char ***failures);

#endif
