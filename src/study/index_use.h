/* Which indexes a scenario could do without. */
#ifndef PARTSIM_STUDY_INDEX_USE_H
#define PARTSIM_STUDY_INDEX_USE_H

#include "scenario/scenario.h"

/* For each index of the table: whether a constraint, a foreign key or the retention needs it, or
 * any statement could scan it under any plan. */
bool *indexes_needed(Arena *arena, const Scenario *scenario, int32_t table);

#endif
