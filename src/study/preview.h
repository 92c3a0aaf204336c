/* A shorter run of a scenario whose own is long, to find out which full runs are worth making. */
#ifndef PARTSIM_STUDY_PREVIEW_H
#define PARTSIM_STUDY_PREVIEW_H

#include "results/result.h"
#include "scenario/scenario.h"

/* A preview is worth making if the full run is this many times as long. */
#define LEAST_PREVIEW_SAVING 3.0

/* Whether the run chooses its own span, so that a preview differs only in asking for less
 * precision.
 */
bool preview_is_coarse(const Scenario *scenario);
/* The share of the duration that a preview takes, given a full run's result; 0 if that run is short
 * enough to need no previews. */
double preview_share(const Scenario *scenario, const Result *result);
bool preview_has_rare(const Result *result);
/* Whether the rare scripts of this full run take so little time that previews can do without them.
 */
bool preview_can_waive_rare(const Result *result);
/* A share of 0 changes nothing. */
void preview_shorten(Scenario *scenario, double share);

#endif
