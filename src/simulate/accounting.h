/* Holds a replication to Little's law: the time that clients spend in scripts must be in the
 * latencies that were measured. It is not, where a long run is still going on at the end. */
#ifndef PARTSIM_SIMULATE_ACCOUNTING_H
#define PARTSIM_SIMULATE_ACCOUNTING_H

#include "simulate/state.h"

/* Figures that leave out more than this share of a group's time have not converged. */
static const double MOST_UNFINISHED_SHARE = 0.05;

/* Counts the client's run, which has just ended. */
void account_for_run(Client *client);

/* In a closed loop, the time for which long waits will still keep a client away, on average. It
 * belongs to the batch that began them. It is 0 where clients depend on a pool or another group. */
double accounting_owed_ns(const Simulation *simulation);

/* Whether every script has ended a run, and the runs in progress no longer matter. */
bool accounting_is_complete(const Simulation *simulation);

/* Whether they matter so much that the run would have to be several times as long. */
bool accounting_is_far_off(const Simulation *simulation);

/* Call the first when the measuring ends, and the second when the stragglers have ended too. */
void accounting_mark_stragglers(Simulation *simulation);
void accounting_settle(const Simulation *simulation, Tally *tally);

#endif
