/* Heavyweight locks in time: who blocks, for how long, and who gives up.
 *
 * Queries never conflict with each other, so the lock manager sees their locks only on relations
 * that a running script's commands will contest. It knows relations by their lasting numbers. */
#ifndef PARTSIM_SIMULATE_RELATION_LOCKS_H
#define PARTSIM_SIMULATE_RELATION_LOCKS_H

#include "postgres/locks/lock_manager.h"
#include "simulate/state.h"

/* NULL if the scenario has no maintenance. */
RelationLocks *relation_locks_new(Simulation *simulation, int32_t client_count);
void relation_locks_free(RelationLocks *locks);

/* These two are for a run whose trace has commands. */
void relation_locks_begin_script(Client *client);
void relation_locks_end_script(Client *client);

/* These two carry out the client's step, and are true if it must wait for its `resume` timer. They
 * may fail its transaction. After a wait they are called again, and go on where they stopped. */
bool relation_locks_acquire(Client *client);
bool relation_locks_await_others(Client *client);
/* Carries out a step that releases some locks: an UNLOCK, the end of a statement, or a commit
 * inside a command. */
void relation_locks_release(Client *client);
/* Releases them all, and gives up any wait. */
void relation_locks_end_transaction(Client *client);

/* NULL if `locks` is. */
LockManager *relation_locks_manager(const RelationLocks *locks);
/* NULL, or the invariant that is broken: a conflict, or a lock that outlived its transaction. */
const char *relation_locks_check(const RelationLocks *locks, bool all_ended);

#endif
