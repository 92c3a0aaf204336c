/* Who has locked which rows, and for whose transaction each waiter waits. It knows no clock.
 *
 * As on a server, a request is tested only against the holders, so one that they allow passes those
 * who wait. A waiter for a set holds the part of it that lies before the row that stopped it. */
#ifndef PARTSIM_POSTGRES_LOCKS_ROW_LOCKS_H
#define PARTSIM_POSTGRES_LOCKS_ROW_LOCKS_H

#include "postgres/locks/lock_manager.h"
#include "postgres/locks/row_claim.h"

typedef struct RowLocks RowLocks;

/* The transaction that a backend waited for has ended. It now has its rows, or else waits for
 * another. It must not call the row locks. */
typedef void RowWaitEnded(void *context, int32_t backend, bool is_granted);

RowLocks *row_locks_new(int32_t backends, RowWaitEnded *ended, void *context);
void row_locks_free(RowLocks *locks);

/* False if another has the row. The backend then waits, if that is the claim's policy. The claim
 * must stay where it is until the backend releases it. */
bool row_locks_acquire(RowLocks *locks, int32_t backend, const RowClaim *claim);
/* Cancels its wait too. Those who waited for it try again, the longest waiting first. */
void row_locks_release_all(RowLocks *locks, int32_t backend);
/* Whether it is on a cycle of waits for rows and for the relations of `relations`, which may be
 * NULL. A cycle that is due only to the order of a queue is undone, which grants locks. */
bool row_locks_is_deadlocked(RowLocks *locks, LockManager *relations, int32_t backend);

#endif
