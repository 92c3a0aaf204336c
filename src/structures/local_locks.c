#include "base/memory.h"
#include "structures/local_locks_variant.h"

#include <stdlib.h>

static const LocalLocksType *const types[LOCAL_LOCKS_VARIANT_COUNT] = {
    [LOCAL_LOCKS_HASH_SCAN] = &local_locks_hash_scan,
    [LOCAL_LOCKS_LIST] = &local_locks_list,
};

struct LocalLocks {
    const LocalLocksType *type;
    void *state;
    Dynahash *hash;
};

typedef struct {
    LocalLocks *locks;
    LocalLockVisitor *visit;
    void *context;
    Counters *counters;
} Pass;

LocalLocks *local_locks_new(LocalLocksVariant variant, bool walk)
{
    LocalLocks *locks = NEW(LocalLocks, 1);
    locks->type = types[variant];
    locks->state = memory_new(1, locks->type->state_bytes);
    locks->hash = dynahash_new(LOCAL_LOCKS_FIRST_BUCKETS, locks->type->entry_bytes, walk);
    return locks;
}

void local_locks_free(LocalLocks *locks)
{
    if (locks != NULL) {
        dynahash_free(locks->hash);
        free(locks->state);
        free(locks);
    }
}

const char *local_locks_variant_name(LocalLocksVariant variant)
{
    return types[variant]->name;
}

int32_t local_locks_count(const LocalLocks *locks)
{
    return dynahash_entry_count(locks->hash);
}

int32_t local_locks_bucket_count(const LocalLocks *locks)
{
    return dynahash_bucket_count(locks->hash);
}

void local_locks_grow(LocalLocks *locks, int32_t buckets)
{
    dynahash_grow(locks->hash, buckets);
}

LocalLock *local_locks_acquire(LocalLocks *locks, int32_t relation, int32_t mode,
                               Counters *counters)
{
    bool is_new = false;
    LocalLock *lock =
        dynahash_enter(locks->hash, local_lock_key(relation, mode), &is_new, counters);
    if (is_new) {
        lock->relation = relation;
        lock->mode = mode;
        if (locks->type->added != NULL) {
            locks->type->added(locks->state, lock);
        }
    }
    lock->holds++;
    return lock;
}

static void remove_lock(LocalLocks *locks, uint64_t key, LocalLock *lock, Counters *counters)
{
    if (locks->type->removed != NULL) {
        locks->type->removed(locks->state, lock);
    }
    dynahash_remove(locks->hash, key, counters);
}

bool local_locks_release(LocalLocks *locks, int32_t relation, int32_t mode, LocalLock *released,
                         Counters *counters)
{
    const uint64_t key = local_lock_key(relation, mode);
    LocalLock *lock = dynahash_find(locks->hash, key, counters);
    if (lock == NULL || --lock->holds > 0) {
        return false;
    }
    if (released != NULL) {
        *released = *lock;
    }
    remove_lock(locks, key, lock, counters);
    return true;
}

static void show_lock(void *context, uint64_t key, void *lock)
{
    (void)key;
    const Pass *pass = context;
    if (pass->visit != NULL) {
        pass->visit(pass->context, lock);
    }
}

static void show_and_remove_lock(void *context, uint64_t key, void *lock)
{
    const Pass *pass = context;
    show_lock(context, key, lock);
    remove_lock(pass->locks, key, lock, pass->counters);
}

void local_locks_visit(LocalLocks *locks, LocalLockVisitor *visit, void *context,
                       Counters *counters)
{
    Pass pass = {.visit = visit, .context = context};
    locks->type->pass(locks->state, locks->hash, show_lock, &pass, counters);
}

void local_locks_release_all(LocalLocks *locks, LocalLockVisitor *visit, void *context,
                             Counters *counters)
{
    Pass pass = {.locks = locks, .visit = visit, .context = context, .counters = counters};
    locks->type->pass(locks->state, locks->hash, show_and_remove_lock, &pass, counters);
}
