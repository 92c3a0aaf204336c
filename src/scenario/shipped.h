/* What comes with partsim: PostgreSQL versions, machine profiles and scenarios. */
#ifndef PARTSIM_SCENARIO_SHIPPED_H
#define PARTSIM_SCENARIO_SHIPPED_H

#include "base/words.h"

/* Oldest first: 9.5, 9.6, 10 ... */
Words shipped_versions(Arena *arena);
Words shipped_machines(Arena *arena);
/* Such as "experiments/local-locks". */
Words shipped_scenarios(Arena *arena);
/* The file of a shipped scenario, named with or without its folder and .ini; NULL if none. */
const char *shipped_scenario_path(Arena *arena, const char *name);

#endif
