/* Advances a simulation, and notices when it is interrupted, stuck or too long. */
#ifndef PARTSIM_SIMULATE_STEPPING_H
#define PARTSIM_SIMULATE_STEPPING_H

#include "simulate/state.h"

/* Until the clock reaches `until_ns` or `until_ended` transactions have ended, whichever is first.
 * `must_reach_ns`, if not 0, is a time that the run will go on to: one that could not get there
 * within run.max_events is refused early. False sets the simulation's error. */
bool simulation_advance(Simulation *simulation, double until_ns, int64_t until_ended,
                        double must_reach_ns);

/* Fires the next timer. False sets the error, also if there is none. */
bool simulation_step(Simulation *simulation);

/* Sets the error for transactions that take no time at all, and is false. */
bool simulation_diagnose_instant_transactions(const Simulation *simulation);

/* Lets every transaction in progress end, and returns NULL or the invariant that is broken. */
const char *simulation_close(Simulation *simulation);

#endif
