/* Deadlock detection. A waiter has a hard edge to each holder that it conflicts with, and a soft
 * edge to each such waiter ahead of it. A cycle of hard edges is a deadlock. Any other cycle goes
 * away when the queues are put in an order that follows the hard edges.
 *
 * PostgreSQL searches for the fewest reorderings instead, so it may move fewer waiters. */
#include "postgres/locks/lock_manager_internal.h"

#include <stdlib.h>

typedef struct {
    Proc *proc;
    ProcLock *next_holder;
} Frame;

typedef struct {
    int64_t number;
    const Proc *start;
    bool returned; /* an edge led back to the start */
    Frame *frames; /* of waiters still to be followed; each is there at most once */
    int32_t frame_count;
} Search;

static Search search_begin(LockManager *manager, const Proc *start)
{
    return (Search){.number = ++manager->searches,
                    .start = start,
                    .frames = NEW(Frame, manager->counts.waiters)};
}

static void meet(Search *search, Proc *proc)
{
    if (proc->awaited != NULL && proc->search != search->number) {
        proc->search = search->number;
        search->frames[search->frame_count++] =
            (Frame){.proc = proc, .next_holder = LIST_FIRST(&proc->awaited->lock->proclocks)};
    }
}

static void follow_edge(Search *search, Proc *target)
{
    search->returned = search->returned || target == search->start;
    meet(search, target);
}

/* The end of the frame's next hard edge, or NULL. */
static Proc *next_blocker(Frame *frame)
{
    const LockMask conflicts = lock_mode_conflicts(frame->proc->awaited_mode);
    while (frame->next_holder != NULL) {
        const ProcLock *holder = frame->next_holder;
        frame->next_holder = LIST_NEXT(holder, of_lock);
        if (holder->proc != frame->proc && (holder->held & conflicts) != 0) {
            return holder->proc;
        }
    }
    return NULL;
}

void lock_manager_visit_blockers(const LockManager *manager, int32_t backend, bool with_queue,
                                 LockHolderVisitor *visit, void *context)
{
    if (!lock_manager_is_waiting(manager, backend)) {
        return;
    }
    Proc *proc = manager->procs[backend];
    Frame frame = {.proc = proc, .next_holder = LIST_FIRST(&proc->awaited->lock->proclocks)};
    for (const Proc *holder = next_blocker(&frame); holder != NULL; holder = next_blocker(&frame)) {
        visit(context, holder->backend);
    }
    for (const Proc *ahead = TAILQ_FIRST(&proc->awaited->lock->queue); with_queue && ahead != proc;
         ahead = TAILQ_NEXT(ahead, in_queue)) {
        if (lock_modes_conflict(proc->awaited_mode, ahead->awaited_mode)) {
            visit(context, ahead->backend);
        }
    }
}

void lock_manager_pass_queue(LockManager *manager, int32_t backend)
{
    Proc *proc = manager->procs[backend];
    Lock *lock = proc->awaited->lock;
    Frame frame = {.proc = proc, .next_holder = LIST_FIRST(&lock->proclocks)};
    if (next_blocker(&frame) == NULL) {
        TAILQ_REMOVE(&lock->queue, proc, in_queue);
        TAILQ_INSERT_HEAD(&lock->queue, proc, in_queue);
        lock_serve_queue(manager, lock);
    }
}

static void follow_soft_edges(Search *search, const Proc *proc)
{
    for (Proc *ahead = TAILQ_FIRST(&proc->awaited->lock->queue); ahead != proc;
         ahead = TAILQ_NEXT(ahead, in_queue)) {
        if (lock_modes_conflict(proc->awaited_mode, ahead->awaited_mode)) {
            follow_edge(search, ahead);
        }
    }
}

static bool is_on_cycle(LockManager *manager, Proc *start, bool with_soft_edges)
{
    Search search = search_begin(manager, start);
    meet(&search, start);
    while (search.frame_count > 0 && !search.returned) {
        Frame frame = search.frames[--search.frame_count];
        for (Proc *holder = next_blocker(&frame); holder != NULL; holder = next_blocker(&frame)) {
            follow_edge(&search, holder);
        }
        if (with_soft_edges) {
            follow_soft_edges(&search, frame.proc);
        }
    }
    free(search.frames);
    return search.returned;
}

/* Sends each waiter to the end of its queue, longest wait first, but only after the waiters that it
 * depends on through held locks. Fills `locks` with what each awaits. */
static void reorder_queues(LockManager *manager, Lock **locks)
{
    Search search = search_begin(manager, NULL);
    for (Proc *waiter = TAILQ_FIRST(&manager->waiters); waiter != NULL;
         waiter = TAILQ_NEXT(waiter, in_waiters)) {
        meet(&search, waiter);
        while (search.frame_count > 0) {
            Proc *holder = next_blocker(&search.frames[search.frame_count - 1]);
            if (holder != NULL) {
                meet(&search, holder);
                continue;
            }
            Proc *proc = search.frames[--search.frame_count].proc;
            Lock *lock = proc->awaited->lock;
            TAILQ_REMOVE(&lock->queue, proc, in_queue);
            TAILQ_INSERT_TAIL(&lock->queue, proc, in_queue);
            *locks++ = lock;
        }
    }
    free(search.frames);
}

bool lock_manager_check_deadlock(LockManager *manager, int32_t backend)
{
    if (!lock_manager_is_waiting(manager, backend)) {
        return false;
    }
    Proc *proc = manager->procs[backend];
    if (is_on_cycle(manager, proc, false)) {
        return true;
    }
    if (is_on_cycle(manager, proc, true)) {
        const int32_t waiters = manager->counts.waiters;
        Lock **locks = NEW(Lock *, waiters);
        reorder_queues(manager, locks);
        for (int32_t i = 0; i < waiters; i++) {
            lock_serve_queue(manager, locks[i]);
        }
        free(locks);
    }
    return false;
}
