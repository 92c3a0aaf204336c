/* Each child is entered in a hash table that starts small and grows. */
#include "structures/inheritor_set_variant.h"

enum { FIRST_BUCKETS = 32 };

static Dynahash *create_index(bool walk)
{
    (void)walk;
    return dynahash_new(FIRST_BUCKETS, 0, true);
}

static bool is_new(const LinkedList *met, Dynahash *index, uint32_t oid, Counters *counters)
{
    (void)met;
    bool entered = false;
    dynahash_enter(index, oid, &entered, counters);
    return entered;
}

const InheritorsType inheritor_set_hash = {
    .name = "hash",
    .create_index = create_index,
    .is_new = is_new,
};
