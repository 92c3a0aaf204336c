#include "postgres/locks/lock_manager_internal.h"

#include <assert.h>
#include <stdlib.h>

LockManager *lock_manager_new(LockGranted *granted, void *context)
{
    enum { FIRST_BUCKETS = 64 };
    LockManager *manager = NEW(LockManager, 1);
    manager->locks = dynahash_new(FIRST_BUCKETS, sizeof(Lock), true);
    manager->proclocks = dynahash_new(FIRST_BUCKETS, sizeof(ProcLock), true);
    TAILQ_INIT(&manager->waiters);
    manager->granted = granted;
    manager->context = context;
    manager->uncounted = NEW(Counters, 1);
    return manager;
}

void lock_manager_free(LockManager *manager)
{
    if (manager == NULL) {
        return;
    }
    for (int32_t backend = 0; backend < manager->proc_capacity; backend++) {
        free(manager->procs[backend]);
    }
    free(manager->procs);
    dynahash_free(manager->locks);
    dynahash_free(manager->proclocks);
    free(manager->uncounted);
    free(manager);
}

static uint64_t proclock_key(int32_t backend, RelationId relation)
{
    return (uint64_t)(uint32_t)backend << 32U | (uint32_t)relation;
}

static Proc *find_proc(const LockManager *manager, int32_t backend)
{
    return backend < manager->proc_capacity ? manager->procs[backend] : NULL;
}

static ProcLock *find_proclock(const LockManager *manager, int32_t backend, RelationId relation)
{
    return dynahash_find(manager->proclocks, proclock_key(backend, relation), manager->uncounted);
}

static Proc *enter_proc(LockManager *manager, int32_t backend)
{
    RESERVE(manager->procs, manager->proc_capacity, backend + 1);
    if (manager->procs[backend] == NULL) {
        manager->procs[backend] = NEW(Proc, 1);
        manager->procs[backend]->backend = backend;
    }
    return manager->procs[backend];
}

static ProcLock *enter_proclock(LockManager *manager, Proc *proc, RelationId relation)
{
    bool is_new = false;
    ProcLock *proclock = dynahash_enter(manager->proclocks, proclock_key(proc->backend, relation),
                                        &is_new, manager->uncounted);
    if (!is_new) {
        return proclock;
    }
    Lock *lock = dynahash_enter(manager->locks, (uint32_t)relation, &is_new, manager->uncounted);
    if (is_new) {
        lock->relation = relation;
        TAILQ_INIT(&lock->queue);
    }
    proclock->lock = lock;
    proclock->proc = proc;
    LIST_INSERT_HEAD(&lock->proclocks, proclock, of_lock);
    LIST_INSERT_HEAD(&proc->proclocks, proclock, of_proc);
    manager->counts.holdings++;
    return proclock;
}

/* Keeps the shared table's counts in step with a change of modes. */
static void recount_shared(LockManager *manager, ProcLock *proclock)
{
    const bool shared =
        proclock->held != proclock->fast_path || proclock->proc->awaited == proclock;
    if (shared == proclock->shared) {
        return;
    }
    const int32_t change = shared ? 1 : -1;
    proclock->shared = shared;
    proclock->lock->shared_proclocks += change;
    manager->counts.shared_proclocks += change;
    if (proclock->lock->shared_proclocks == (shared ? 1 : 0)) {
        manager->counts.shared_locks += change;
    }
}

/* After a mode was given up: serves the queue, and drops the entries that nobody needs. */
static void settle(LockManager *manager, ProcLock *proclock)
{
    Lock *lock = proclock->lock;
    recount_shared(manager, proclock);
    lock_serve_queue(manager, lock);
    if (proclock->held != 0) {
        return;
    }
    LIST_REMOVE(proclock, of_lock);
    LIST_REMOVE(proclock, of_proc);
    manager->counts.holdings--;
    dynahash_remove(manager->proclocks, proclock_key(proclock->proc->backend, lock->relation),
                    manager->uncounted);
    if (LIST_EMPTY(&lock->proclocks)) {
        dynahash_remove(manager->locks, (uint32_t)lock->relation, manager->uncounted);
    }
}

static void count_mode(int32_t *counts, LockMask *present, LockMode mode, int32_t change)
{
    counts[mode] += change;
    *present = counts[mode] > 0 ? *present | lock_mode_bit(mode) : *present & ~lock_mode_bit(mode);
}

static void count_strong(LockManager *manager, const Lock *lock, LockMode mode, int32_t change)
{
    if (lock_mode_is_strong(mode)) {
        manager->strong_counts[strong_counter_of(lock->relation)] += change;
        manager->counts.strong_locks += change;
    }
}

static void grant(LockManager *manager, ProcLock *proclock, LockMode mode)
{
    proclock->held |= lock_mode_bit(mode);
    count_mode(proclock->lock->granted, &proclock->lock->granted_modes, mode, 1);
    count_strong(manager, proclock->lock, mode, 1);
    recount_shared(manager, proclock);
}

static void ungrant(LockManager *manager, ProcLock *proclock, LockMode mode)
{
    proclock->held &= ~lock_mode_bit(mode);
    proclock->fast_path &= proclock->held;
    count_mode(proclock->lock->granted, &proclock->lock->granted_modes, mode, -1);
    count_strong(manager, proclock->lock, mode, -1);
}

/* In front of `follower`, or last if that is NULL. */
static void enqueue(LockManager *manager, ProcLock *proclock, LockMode mode, Proc *follower)
{
    Proc *proc = proclock->proc;
    Lock *lock = proclock->lock;
    proc->awaited = proclock;
    proc->awaited_mode = mode;
    if (follower != NULL) {
        TAILQ_INSERT_BEFORE(follower, proc, in_queue);
    } else {
        TAILQ_INSERT_TAIL(&lock->queue, proc, in_queue);
    }
    TAILQ_INSERT_TAIL(&manager->waiters, proc, in_waiters);
    count_mode(lock->waiting, &lock->waiting_modes, mode, 1);
    count_strong(manager, lock, mode, 1);
    manager->counts.waiters++;
    recount_shared(manager, proclock);
}

static ProcLock *dequeue(LockManager *manager, Proc *proc)
{
    ProcLock *proclock = proc->awaited;
    Lock *lock = proclock->lock;
    TAILQ_REMOVE(&lock->queue, proc, in_queue);
    TAILQ_REMOVE(&manager->waiters, proc, in_waiters);
    count_mode(lock->waiting, &lock->waiting_modes, proc->awaited_mode, -1);
    count_strong(manager, lock, proc->awaited_mode, -1);
    manager->counts.waiters--;
    proc->awaited = NULL;
    return proclock;
}

/* A backend never conflicts with itself. */
static bool conflicts_with_holders(const ProcLock *proclock, LockMode mode)
{
    const Lock *lock = proclock->lock;
    const LockMask conflicting = lock_mode_conflicts(mode) & lock->granted_modes;
    if ((conflicting & ~proclock->held) != 0) {
        return true;
    }
    for (LockMode own = 0; conflicting != 0 && own < LOCK_MODE_COUNT; own++) {
        if ((conflicting & lock_mode_bit(own)) != 0 && lock->granted[own] > 1) {
            return true;
        }
    }
    return false;
}

void lock_serve_queue(LockManager *manager, Lock *lock)
{
    LockMask blocked = 0; /* the modes that conflict with a waiter left ahead */
    Proc *next = TAILQ_FIRST(&lock->queue);
    while (next != NULL && (lock->waiting_modes & ~blocked) != 0) {
        Proc *proc = next;
        const LockMode mode = proc->awaited_mode;
        next = TAILQ_NEXT(proc, in_queue);
        if ((blocked & lock_mode_bit(mode)) != 0 || conflicts_with_holders(proc->awaited, mode)) {
            blocked |= lock_mode_conflicts(mode);
        } else {
            grant(manager, dequeue(manager, proc), mode);
            manager->granted(manager->context, proc->backend);
        }
    }
}

static void transfer_fast_path_locks(LockManager *manager, Lock *lock)
{
    for (ProcLock *holder = LIST_FIRST(&lock->proclocks); holder != NULL;
         holder = LIST_NEXT(holder, of_lock)) {
        holder->fast_path = 0;
        recount_shared(manager, holder);
    }
}

/* A holder goes in front of the first waiter that it blocks, which could not be served anyway. */
static AcquireResult join_queue(LockManager *manager, ProcLock *proclock, LockMode mode)
{
    const LockMask conflicts = lock_mode_conflicts(mode);
    LockMask ahead = 0;
    Proc *follower = proclock->held != 0 ? TAILQ_FIRST(&proclock->lock->queue) : NULL;
    while (follower != NULL &&
           (lock_mode_conflicts(follower->awaited_mode) & proclock->held) == 0) {
        ahead |= lock_mode_bit(follower->awaited_mode);
        follower = TAILQ_NEXT(follower, in_queue);
    }
    if (follower != NULL && (conflicts & follower->awaited->held) != 0) {
        return ACQUIRE_DEADLOCK;
    }
    if (follower != NULL && (conflicts & ahead) == 0 && !conflicts_with_holders(proclock, mode)) {
        grant(manager, proclock, mode);
        return ACQUIRE_SHARED;
    }
    enqueue(manager, proclock, mode, follower);
    return ACQUIRE_WAITING;
}

AcquireResult lock_manager_acquire(LockManager *manager, int32_t backend, RelationId relation,
                                   LockMode mode, bool has_slot)
{
    Proc *proc = enter_proc(manager, backend);
    assert(proc->awaited == NULL);
    ProcLock *proclock = enter_proclock(manager, proc, relation);
    const LockMask bit = lock_mode_bit(mode);
    if ((proclock->held & bit) != 0) {
        return (proclock->fast_path & bit) != 0 ? ACQUIRE_FAST_PATH : ACQUIRE_SHARED;
    }
    if (has_slot && lock_mode_is_weak(mode) && lock_manager_allows_fast_path(manager, relation)) {
        proclock->fast_path |= bit;
        grant(manager, proclock, mode);
        return ACQUIRE_FAST_PATH;
    }
    if (lock_mode_is_strong(mode)) {
        transfer_fast_path_locks(manager, proclock->lock);
    }
    if ((lock_mode_conflicts(mode) & proclock->lock->waiting_modes) != 0 ||
        conflicts_with_holders(proclock, mode)) {
        return join_queue(manager, proclock, mode);
    }
    grant(manager, proclock, mode);
    return ACQUIRE_SHARED;
}

void lock_manager_note_held(LockManager *manager, int32_t backend, RelationId relation,
                            LockMode mode, bool has_slot)
{
    ProcLock *proclock = enter_proclock(manager, enter_proc(manager, backend), relation);
    if ((proclock->held & lock_mode_bit(mode)) == 0) {
        proclock->fast_path |=
            has_slot && lock_manager_allows_fast_path(manager, relation) ? lock_mode_bit(mode) : 0;
        grant(manager, proclock, mode);
    }
}

void lock_manager_release(LockManager *manager, int32_t backend, RelationId relation, LockMode mode)
{
    assert(!lock_manager_is_waiting(manager, backend));
    ProcLock *proclock = find_proclock(manager, backend, relation);
    if (proclock != NULL && (proclock->held & lock_mode_bit(mode)) != 0) {
        ungrant(manager, proclock, mode);
        settle(manager, proclock);
    }
}

void lock_manager_cancel_wait(LockManager *manager, int32_t backend)
{
    if (lock_manager_is_waiting(manager, backend)) {
        settle(manager, dequeue(manager, manager->procs[backend]));
    }
}

void lock_manager_release_all(LockManager *manager, int32_t backend)
{
    lock_manager_cancel_wait(manager, backend);
    const Proc *proc = find_proc(manager, backend);
    while (proc != NULL && !LIST_EMPTY(&proc->proclocks)) {
        ProcLock *proclock = LIST_FIRST(&proc->proclocks);
        while (proclock->held != 0) {
            ungrant(manager, proclock, (LockMode)__builtin_ctz(proclock->held));
        }
        settle(manager, proclock);
    }
}

bool lock_manager_is_waiting(const LockManager *manager, int32_t backend)
{
    const Proc *proc = find_proc(manager, backend);
    return proc != NULL && proc->awaited != NULL;
}

bool lock_manager_holds(const LockManager *manager, int32_t backend, RelationId relation,
                        LockMode mode)
{
    const ProcLock *proclock = find_proclock(manager, backend, relation);
    return proclock != NULL && (proclock->held & lock_mode_bit(mode)) != 0;
}

bool lock_manager_allows_fast_path(const LockManager *manager, RelationId relation)
{
    return manager->counts.strong_locks == 0 ||
           manager->strong_counts[strong_counter_of(relation)] == 0;
}

void lock_manager_visit_holders(const LockManager *manager, RelationId relation, LockMode mode,
                                LockHolderVisitor *visit, void *context)
{
    const Lock *lock = dynahash_find(manager->locks, (uint32_t)relation, manager->uncounted);
    for (const ProcLock *holder = lock != NULL ? LIST_FIRST(&lock->proclocks) : NULL;
         holder != NULL; holder = LIST_NEXT(holder, of_lock)) {
        if ((holder->held & lock_mode_conflicts(mode)) != 0) {
            visit(context, holder->proc->backend);
        }
    }
}

LockCounts lock_manager_counts(const LockManager *manager)
{
    return manager->counts;
}
