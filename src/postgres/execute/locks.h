/* A backend's side of relation locks: the local table, the fast path, and what is left for the
 * shared table. Waiting is the lock manager's business. */
#ifndef PARTSIM_POSTGRES_EXECUTE_LOCKS_H
#define PARTSIM_POSTGRES_EXECUTE_LOCKS_H

#include "postgres/execute/backend.h"

void lock_acquire(Backend *backend, RelationId relation, LockMode mode);
/* Gives up one hold before the transaction ends. */
void lock_release(Backend *backend, RelationId relation, LockMode mode);
void lock_release_wholly(Backend *backend, RelationId relation, LockMode mode);
/* Ends the transaction. */
void lock_release_all(Backend *backend);

#endif
