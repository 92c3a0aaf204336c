/* A backend's table of the locks that it holds (LOCALLOCK), keyed by relation and mode. A pass over
 * them scans the whole hash table, or follows an intrusive list. */
#ifndef PARTSIM_STRUCTURES_LOCAL_LOCKS_H
#define PARTSIM_STRUCTURES_LOCAL_LOCKS_H

#include "structures/counters.h"

typedef enum {
    LOCAL_LOCKS_HASH_SCAN,
    LOCAL_LOCKS_LIST,
    LOCAL_LOCKS_VARIANT_COUNT,
} LocalLocksVariant;

enum { LOCAL_LOCKS_FIRST_BUCKETS = 16 };

typedef struct {
    int32_t relation;
    int32_t mode;
    int32_t holds;   /* acquisitions not yet released: 1 means that the lock is new */
    int32_t payload; /* the caller's; 0 in a new lock */
} LocalLock;

typedef struct LocalLocks LocalLocks;

LocalLocks *local_locks_new(LocalLocksVariant variant, bool walk);
void local_locks_free(LocalLocks *locks);
const char *local_locks_variant_name(LocalLocksVariant variant);

int32_t local_locks_count(const LocalLocks *locks);
int32_t local_locks_bucket_count(const LocalLocks *locks);
/* Leaves the table as a past transaction with that many locks would have. */
void local_locks_grow(LocalLocks *locks, int32_t buckets);

/* Valid until it is released. */
LocalLock *local_locks_acquire(LocalLocks *locks, int32_t relation, int32_t mode,
                               Counters *counters);
/* Gives up one hold. True if that was the last; `released`, unless NULL, then gets the lock. */
bool local_locks_release(LocalLocks *locks, int32_t relation, int32_t mode, LocalLock *released,
                         Counters *counters);

typedef void LocalLockVisitor(void *context, const LocalLock *lock);
/* Each is one pass, in no promised order; `visit` may be NULL. A commit makes two: release_all, and
 * then a visit of the empty table for advisory locks. */
void local_locks_visit(LocalLocks *locks, LocalLockVisitor *visit, void *context,
                       Counters *counters);
void local_locks_release_all(LocalLocks *locks, LocalLockVisitor *visit, void *context,
                             Counters *counters);

#endif
