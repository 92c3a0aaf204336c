/* Keeps a comparison of layouts fair: the same rows, and the same keys drawn. */
#ifndef PARTSIM_STUDY_ADVICE_LIKENESS_H
#define PARTSIM_STUDY_ADVICE_LIKENESS_H

#include "scenario/scenario.h"

/* `scenario` is `reference` with another layout of that table. Gives it the reference's draws and
 * order of values wherever its own followed from the layout, so the reference must outlive it.
 * Fails with ERROR_INPUT if the table holds other data. */
bool scenario_hold_alike(Scenario *scenario, const Scenario *reference, int32_t table,
                         Error *error);

/* The draws alone. */
void scenario_hold_draws(Scenario *scenario, const Scenario *reference);

#endif
