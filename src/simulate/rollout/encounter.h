/* Simulates one transaction of a rollout among the traffic. */
#ifndef PARTSIM_SIMULATE_ROLLOUT_ENCOUNTER_H
#define PARTSIM_SIMULATE_ROLLOUT_ENCOUNTER_H

#include "simulate/rollout/blocker.h"
#include "simulate/state.h"

/* Fills in the simulated part of the batch's outcomes. The setup may be that of any epoch. */
bool batch_meet_traffic(Arena *arena, const Batch *batch, const Blocker *blocker,
                        const Setup *setup, const RolloutOptions *options, Error *error);

#endif
