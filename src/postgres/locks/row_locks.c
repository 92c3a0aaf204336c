#include "postgres/locks/row_locks.h"

#include "structures/dynahash.h"

#include <math.h>
#include <stdlib.h>
#include <sys/queue.h>

typedef struct Holder Holder;

typedef struct Holding {
    const RowClaim *claim;
    Holder *holder;
    double reached; /* it holds the rows whose place is below this */
    LIST_ENTRY(Holding) of_row;
    struct Holding *next; /* of its holder, or among the spare ones */
} Holding;

typedef LIST_HEAD(HoldingList, Holding) HoldingList;
typedef TAILQ_HEAD(HolderQueue, Holder) HolderQueue;

struct Holder {
    Holding *holdings;
    const RowClaim *awaited; /* NULL unless it waits */
    Holder *blocker;
    HolderQueue waiters; /* for its transaction */
    TAILQ_ENTRY(Holder) in_queue;
    int64_t search; /* the last deadlock search that met it */
};

struct RowLocks {
    Holder *holders;
    int32_t holder_count;
    Dynahash *rows; /* a HoldingList for each key */
    HoldingList sets;
    Holding *spare;
    Arena arena;
    Counters uncounted;
    RowWaitEnded *ended;
    void *context;
    int64_t searches;
    int32_t *unfollowed; /* in a search */
    int32_t unfollowed_count;
};

RowLocks *row_locks_new(int32_t backends, RowWaitEnded *ended, void *context)
{
    RowLocks *locks = NEW(RowLocks, 1);
    locks->holders = NEW(Holder, backends);
    locks->holder_count = backends;
    locks->rows = dynahash_new(4 * backends, sizeof(HoldingList), false);
    locks->ended = ended;
    locks->context = context;
    locks->unfollowed = NEW(int32_t, backends);
    for (int32_t i = 0; i < backends; i++) {
        TAILQ_INIT(&locks->holders[i].waiters);
    }
    return locks;
}

void row_locks_free(RowLocks *locks)
{
    dynahash_free(locks->rows);
    arena_free(&locks->arena);
    free(locks->unfollowed);
    free(locks->holders);
    free(locks);
}

static bool blocks(const Holding *holding, const Holder *asker, const RowClaim *claim)
{
    return holding->holder != asker && row_claims_conflict(holding->claim, claim) &&
           (isinf(holding->reached) || row_claim_place(claim) < holding->reached);
}

/* The first that a scan would meet. */
static const Holding *set_obstacle(const RowLocks *locks, const Holder *asker, const RowClaim *set)
{
    const Holding *first = NULL;
    const double reached = asker->awaited == set ? asker->holdings->reached : 0;
    for (int32_t i = 0; i < locks->holder_count; i++) {
        for (const Holding *held = locks->holders[i].holdings; held != NULL; held = held->next) {
            if (blocks(held, asker, set) &&
                (held->claim->is_set || row_claim_place(held->claim) >= reached) &&
                (first == NULL || row_claim_place(held->claim) < row_claim_place(first->claim))) {
                first = held;
            }
        }
    }
    return first;
}

static const Holding *first_blocking(const HoldingList *list, const Holder *asker,
                                     const RowClaim *claim)
{
    const Holding *held = list != NULL ? LIST_FIRST(list) : NULL;
    while (held != NULL && !blocks(held, asker, claim)) {
        held = LIST_NEXT(held, of_row);
    }
    return held;
}

static const Holding *row_obstacle(RowLocks *locks, const Holder *asker, const RowClaim *row)
{
    const Holding *held =
        first_blocking(dynahash_find(locks->rows, row->key, &locks->uncounted), asker, row);
    return held != NULL ? held : first_blocking(&locks->sets, asker, row);
}

static void hold(RowLocks *locks, Holder *holder, const RowClaim *claim, double reached)
{
    if (holder->holdings != NULL && holder->holdings->claim == claim) {
        holder->holdings->reached = fmax(holder->holdings->reached, reached);
        return;
    }
    Holding *holding = locks->spare != NULL ? locks->spare : ARENA_NEW(&locks->arena, Holding, 1);
    locks->spare = holding->next;
    *holding =
        (Holding){.claim = claim, .holder = holder, .reached = reached, .next = holder->holdings};
    holder->holdings = holding;
    bool is_new = false;
    HoldingList *list = claim->is_set
                            ? &locks->sets
                            : dynahash_enter(locks->rows, claim->key, &is_new, &locks->uncounted);
    LIST_INSERT_HEAD(list, holding, of_row);
}

bool row_locks_acquire(RowLocks *locks, int32_t backend, const RowClaim *claim)
{
    Holder *asker = &locks->holders[backend];
    const Holding *obstacle =
        claim->is_set ? set_obstacle(locks, asker, claim) : row_obstacle(locks, asker, claim);
    asker->awaited = NULL;
    if (obstacle == NULL && !claim->only_waits) {
        hold(locks, asker, claim, INFINITY);
    }
    if (obstacle == NULL || claim->policy != ROW_WAIT) {
        return obstacle == NULL;
    }
    if (claim->is_set) {
        hold(locks, asker, claim, row_claim_place(obstacle->claim));
    }
    asker->awaited = claim;
    asker->blocker = obstacle->holder;
    TAILQ_INSERT_TAIL(&obstacle->holder->waiters, asker, in_queue);
    return false;
}

static void drop_holdings(RowLocks *locks, Holder *holder)
{
    while (holder->holdings != NULL) {
        Holding *holding = holder->holdings;
        const uint64_t key = holding->claim->key;
        LIST_REMOVE(holding, of_row);
        if (!holding->claim->is_set && LIST_NEXT(holding, of_row) == NULL &&
            LIST_EMPTY((HoldingList *)dynahash_find(locks->rows, key, &locks->uncounted))) {
            (void)dynahash_remove(locks->rows, key, &locks->uncounted);
        }
        holder->holdings = holding->next;
        holding->next = locks->spare;
        locks->spare = holding;
    }
}

void row_locks_release_all(RowLocks *locks, int32_t backend)
{
    Holder *holder = &locks->holders[backend];
    if (holder->awaited != NULL) {
        TAILQ_REMOVE(&holder->blocker->waiters, holder, in_queue);
        holder->awaited = NULL;
    }
    drop_holdings(locks, holder);
    while (!TAILQ_EMPTY(&holder->waiters)) {
        Holder *waiter = TAILQ_FIRST(&holder->waiters);
        const int32_t number = (int32_t)(waiter - locks->holders);
        TAILQ_REMOVE(&holder->waiters, waiter, in_queue);
        locks->ended(locks->context, number, row_locks_acquire(locks, number, waiter->awaited));
    }
}

static void meet(void *context, int32_t backend)
{
    RowLocks *locks = context;
    if (backend < locks->holder_count && locks->holders[backend].search != locks->searches) {
        locks->holders[backend].search = locks->searches;
        locks->unfollowed[locks->unfollowed_count++] = backend;
    }
}

static void meet_blockers(RowLocks *locks, const LockManager *relations, int32_t backend,
                          bool with_queues)
{
    const Holder *holder = &locks->holders[backend];
    if (holder->awaited != NULL) {
        meet(locks, (int32_t)(holder->blocker - locks->holders));
    } else if (relations != NULL) {
        lock_manager_visit_blockers(relations, backend, with_queues, meet, locks);
    }
}

static bool is_on_cycle(RowLocks *locks, const LockManager *relations, int32_t backend,
                        bool with_queues)
{
    locks->searches++;
    locks->unfollowed_count = 0;
    meet_blockers(locks, relations, backend, with_queues);
    while (locks->unfollowed_count > 0) {
        meet_blockers(locks, relations, locks->unfollowed[--locks->unfollowed_count], with_queues);
    }
    return locks->holders[backend].search == locks->searches;
}

bool row_locks_is_deadlocked(RowLocks *locks, LockManager *relations, int32_t backend)
{
    if (is_on_cycle(locks, relations, backend, false)) {
        return true;
    }
    if (relations == NULL || !is_on_cycle(locks, relations, backend, true)) {
        return false;
    }
    for (int32_t i = 0; i < locks->holder_count; i++) {
        if (lock_manager_is_waiting(relations, i) && is_on_cycle(locks, relations, i, true)) {
            lock_manager_pass_queue(relations, i);
        }
    }
    return false;
}
