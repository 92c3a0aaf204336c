/* The mechanisms that DDL and maintenance commands depend on, in the form that schema/ takes. */
#ifndef PARTSIM_POSTGRES_COST_COMMAND_RULES_H
#define PARTSIM_POSTGRES_COST_COMMAND_RULES_H

#include "schema/change/run.h"

/* `mechanisms` has a value for each Mechanism. */
const CommandRules *command_rules(Arena *arena, const int32_t *mechanisms);

#endif
