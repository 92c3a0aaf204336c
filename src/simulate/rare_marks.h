/* What a rare run leaves behind in its backend.
 *
 * Frequent transactions fill a backend's pending statistics by the clock, which skipped time does
 * not move. But a rare run's entries must be gone when their flush is due, skipped time included,
 * or the next rare run would find them and be too cheap. */
#ifndef PARTSIM_SIMULATE_RARE_MARKS_H
#define PARTSIM_SIMULATE_RARE_MARKS_H

#include "simulate/state.h"

/* The backend is about to begin a rare run. */
void rare_marks_expect(const Simulation *simulation, BackendSlot *backend);
/* A warm backend begins with the entries of every script, as if the rare ones had just run. */
void rare_marks_assume(Simulation *simulation);
/* So much time has just been skipped. */
void rare_marks_age(Simulation *simulation, double skipped_ns);
/* Whether every local lock table that can shrink has had the transactions to do so. */
bool rare_marks_have_faded(const Simulation *simulation);

#endif
