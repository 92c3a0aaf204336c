/* What a variant of the local lock table provides. */
#ifndef PARTSIM_STRUCTURES_LOCAL_LOCKS_VARIANT_H
#define PARTSIM_STRUCTURES_LOCAL_LOCKS_VARIANT_H

#include "structures/dynahash.h"
#include "structures/local_locks.h"

/* Each value of the hash table starts with a LocalLock, and a variant may add to it. */
typedef struct {
    const char *name;
    size_t entry_bytes;
    size_t state_bytes;                            /* the state starts zeroed */
    void (*added)(void *state, LocalLock *lock);   /* either may be NULL */
    void (*removed)(void *state, LocalLock *lock); /* called while the entry is still valid */
    /* `visit` may remove the entry that it is given. */
    void (*pass)(void *state, Dynahash *hash, DynahashVisitor *visit, void *context,
                 Counters *counters);
} LocalLocksType;

extern const LocalLocksType local_locks_hash_scan;
extern const LocalLocksType local_locks_list;

static inline uint64_t local_lock_key(int32_t relation, int32_t mode)
{
    return (uint64_t)(uint32_t)mode << 32U | (uint32_t)relation;
}

#endif
