/* Heavyweight locks in time: who blocks, for how long, and who gives up.
 *
 * Queries never conflict with each other, so the lock manager sees only the relations that some
 * maintenance statement of the scenario locks. */
#ifndef PARTSIM_SIMULATE_RELATION_LOCKS_H
#define PARTSIM_SIMULATE_RELATION_LOCKS_H

#include "simulate/simulation.h"

/* NULL if the scenario has no maintenance. */
RelationLocks *relation_locks_new(Simulation *simulation, int32_t client_count);
void relation_locks_free(RelationLocks *locks);

/* A stage of the client's exchange: takes a query's locks, or carries out a maintenance command.
 * True if the client must wait for its `resume` timer. It may set the client's next stage. */
bool relation_locks_acquire(Client *client);
void relation_locks_end_statement(Client *client);
/* Commits, or aborts if the client's outcome is an error. */
void relation_locks_end_transaction(Client *client);

/* NULL, or the invariant that is broken: a conflict, or a lock that outlived its transaction. */
const char *relation_locks_check(const RelationLocks *locks, bool all_ended);

#endif
