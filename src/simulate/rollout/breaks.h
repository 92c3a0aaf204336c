/* Finding out what a transaction does to the scripts takes milliseconds, and a list may have
 * thousands of them. These say when there is anything to find. */
#ifndef PARTSIM_SIMULATE_ROLLOUT_BREAKS_H
#define PARTSIM_SIMULATE_ROLLOUT_BREAKS_H

#include "simulate/rollout/batch.h"
#include "simulate/rollout/script_locks.h"

/* `command` may be NULL. */
bool command_may_break_scripts(const Scenario *scenario, const StagedCommand *command);
bool command_may_mend_scripts(const StagedCommand *command);
/* Whether it detaches or drops a partition to which some script sends rows. */
bool command_removes_destination(const Batch *batch, const StagedCommand *command,
                                 const ScriptLocks *scripts);

#endif
