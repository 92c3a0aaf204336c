/* Whether the user wrote a key, rather than a default, a version or a profile giving its value. */
#ifndef PARTSIM_SCENARIO_STATED_H
#define PARTSIM_SCENARIO_STATED_H

#include "scenario/scenario.h"

static inline bool scenario_states(const Scenario *scenario, const char *key)
{
    const Setting *setting = scenario_setting(scenario, key);
    return setting != NULL && setting->origin.file != NULL;
}

#endif
