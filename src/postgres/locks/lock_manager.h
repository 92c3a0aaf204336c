/* The heavyweight lock manager: who holds which relation, and who waits. It knows no clock; the
 * caller decides when to time out or to look for a deadlock.
 *
 * Backends are numbered densely from 0. Each waits for at most one lock, and asks for nothing and
 * releases nothing meanwhile. Holds are not counted: the local lock table does that. */
#ifndef PARTSIM_POSTGRES_LOCKS_LOCK_MANAGER_H
#define PARTSIM_POSTGRES_LOCKS_LOCK_MANAGER_H

#include "postgres/catalog/catalog.h"
#include "postgres/locks/lock_modes.h"

typedef struct LockManager LockManager;

/* A backend's wait has ended with the lock granted. It must not call the lock manager. */
typedef void LockGranted(void *context, int32_t backend);

LockManager *lock_manager_new(LockGranted *granted, void *context);
void lock_manager_free(LockManager *manager);

typedef enum {
    ACQUIRE_FAST_PATH, /* granted, outside the shared table */
    ACQUIRE_SHARED,    /* granted */
    ACQUIRE_WAITING,
    ACQUIRE_DEADLOCK, /* it and a waiter block each other, which is an error at once; not queued */
} AcquireResult;

/* `has_slot`: the backend has a fast-path slot for it. A strong request moves the relation's
 * fast-path locks to the shared table. */
AcquireResult lock_manager_acquire(LockManager *manager, int32_t backend, RelationId relation,
                                   LockMode mode, bool has_slot);
/* Enters a lock that was granted unseen, and so conflicts with none. The backend may be waiting. */
void lock_manager_note_held(LockManager *manager, int32_t backend, RelationId relation,
                            LockMode mode, bool has_slot);
/* These three grant what then can be granted. Each does nothing if there is nothing to do. */
void lock_manager_release(LockManager *manager, int32_t backend, RelationId relation,
                          LockMode mode);
void lock_manager_cancel_wait(LockManager *manager, int32_t backend);
/* Cancels its wait too. */
void lock_manager_release_all(LockManager *manager, int32_t backend);

/* What a waiter does once, after deadlock_timeout. True if it is on a cycle of waits for held
 * locks: the caller then aborts it. A cycle that is only due to the order of a queue is undone by
 * reordering, which may grant locks, this backend's too. */
bool lock_manager_check_deadlock(LockManager *manager, int32_t backend);

bool lock_manager_is_waiting(const LockManager *manager, int32_t backend);
bool lock_manager_holds(const LockManager *manager, int32_t backend, RelationId relation,
                        LockMode mode);
/* False while a strong lock is held or awaited on any relation that shares this one's counter. */
bool lock_manager_allows_fast_path(const LockManager *manager, RelationId relation);

typedef void LockHolderVisitor(void *context, int32_t backend);
/* Each backend that holds the relation in a mode that conflicts with `mode`; with
 * LOCK_ACCESS_EXCLUSIVE, every holder. `visit` must not change the lock manager. */
void lock_manager_visit_holders(const LockManager *manager, RelationId relation, LockMode mode,
                                LockHolderVisitor *visit, void *context);

/* Each backend that holds what this one waits for in a conflicting mode, and if `with_queue`, each
 * that waits ahead of it in one. */
void lock_manager_visit_blockers(const LockManager *manager, int32_t backend, bool with_queue,
                                 LockHolderVisitor *visit, void *context);
/* Grants a waiter its lock out of turn, unless a holder conflicts with it. */
void lock_manager_pass_queue(LockManager *manager, int32_t backend);

typedef struct {
    int32_t holdings;         /* pairs of a backend and a relation that it holds or awaits */
    int32_t shared_proclocks; /* of those, the ones in the shared table */
    int32_t shared_locks;     /* relations in the shared table */
    int32_t strong_locks;     /* held or awaited */
    int32_t waiters;
} LockCounts;

LockCounts lock_manager_counts(const LockManager *manager);

/* NULL, or the invariant that is broken. O(everything held). */
const char *lock_manager_check(const LockManager *manager);

#endif
