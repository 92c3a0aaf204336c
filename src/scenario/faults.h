/* What makes a script fail on a server although it binds. */
#ifndef PARTSIM_SCENARIO_FAULTS_H
#define PARTSIM_SCENARIO_FAULTS_H

#include "scenario/scenario.h"

/* Why `script` of `changed` fails as it did not in `scenario`, where it is `original`; or NULL.
 * `warnings` are those that binding it again has given. */
const char *script_new_fault(const Scenario *scenario, const Script *original, Scenario *changed,
                             const Script *script, Words warnings);

#endif
