/* The entries are also on an intrusive list, so a pass costs as much as the locks now held. */
#include "structures/local_locks_variant.h"

#include <sys/queue.h>

typedef struct ListedLock {
    LocalLock lock;
    LIST_ENTRY(ListedLock) links;
} ListedLock;

typedef LIST_HEAD(LockList, ListedLock) LockList;

static void added(void *state, LocalLock *lock)
{
    LockList *list = state;
    ListedLock *listed = (ListedLock *)lock;
    LIST_INSERT_HEAD(list, listed, links);
}

static void removed(void *state, LocalLock *lock)
{
    (void)state;
    ListedLock *listed = (ListedLock *)lock;
    LIST_REMOVE(listed, links);
}

static void pass(void *state, Dynahash *hash, DynahashVisitor *visit, void *context,
                 Counters *counters)
{
    (void)hash;
    const LockList *list = state;
    ListedLock *listed = LIST_FIRST(list);
    while (listed != NULL) {
        ListedLock *next = LIST_NEXT(listed, links);
        counters->of[COUNTER_ENTRIES_VISITED]++;
        visit(context, local_lock_key(listed->lock.relation, listed->lock.mode), listed);
        listed = next;
    }
}

const LocalLocksType local_locks_list = {
    .name = "list",
    .entry_bytes = sizeof(ListedLock),
    .state_bytes = sizeof(LockList),
    .added = added,
    .removed = removed,
    .pass = pass,
};
