/* The values of one swept key, from a list with ranges in it. */
#ifndef PARTSIM_SCENARIO_SWEEP_VALUES_H
#define PARTSIM_SCENARIO_SWEEP_VALUES_H

#include "scenario/keys.h"

/* The values are not yet checked. The message has neither the place nor the key. */
bool sweep_values(Arena *arena, const Key *key, const char *text, Words versions, Words *values,
                  Error *error);

#endif
