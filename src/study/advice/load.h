/* The load of a scenario's clients, as something to raise and lower. `reference` has their own
 * pace. */
#ifndef PARTSIM_STUDY_ADVICE_LOAD_H
#define PARTSIM_STUDY_ADVICE_LOAD_H

#include "scenario/scenario.h"

/* 0 for a group that goes at full speed. */
double group_paced_tps(const ClientGroup *group);
/* Several paced groups must keep their proportions, so they cannot simply be let loose. */
bool load_keeps_proportions(const Scenario *reference);
/* Shares `tps` among the groups by `shares`; 0 lets them go at full speed. */
void load_set(Scenario *scenario, const Scenario *reference, const double *shares, double tps);
double *load_paced_shares(Arena *arena, const Scenario *reference);

#endif
