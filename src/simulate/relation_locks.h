/* Heavyweight locks in time: who blocks, for how long, and who gives up.
 *
 * Queries never conflict with each other, so the lock manager sees only the relations that some
 * maintenance statement of the scenario locks. */
#ifndef PARTSIM_SIMULATE_RELATION_LOCKS_H
#define PARTSIM_SIMULATE_RELATION_LOCKS_H

#include "postgres/locks/lock_manager.h"
#include "simulate/state.h"

/* NULL if the scenario has no maintenance. */
RelationLocks *relation_locks_new(Simulation *simulation, int32_t client_count);
void relation_locks_free(RelationLocks *locks);

/* These two carry out the client's step, and are true if it must wait for its `resume` timer. They
 * may fail its transaction. After a wait, relation_locks_acquire goes on with the next lock. */
bool relation_locks_acquire(Client *client);
bool relation_locks_await_lockers(Client *client, RelationId relation);
void relation_locks_note_change(Client *client);
void relation_locks_end_statement(Client *client);
/* Commits, or aborts if the client's outcome is an error. */
void relation_locks_end_transaction(Client *client);
void relation_locks_end_script(Client *client);

/* NULL if `locks` is. */
LockManager *relation_locks_manager(const RelationLocks *locks);

/* NULL, or the invariant that is broken: a conflict, or a lock that outlived its transaction. */
const char *relation_locks_check(const RelationLocks *locks, bool all_ended);

#endif
