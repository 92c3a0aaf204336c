/* Where each key stands in a sequence that only grows: the uncounted short cut by which a search is
 * charged without being walked. */
#ifndef PARTSIM_STRUCTURES_POSITIONS_H
#define PARTSIM_STRUCTURES_POSITIONS_H

#include "structures/dynahash.h"

static inline Dynahash *positions_new(void)
{
    return dynahash_new(1, sizeof(int32_t), true);
}

/* The key's position; a new key is put last. */
static inline int32_t positions_enter(Dynahash *positions, uint64_t key)
{
    Counters uncounted;
    uncounted.of[COUNTER_HASH_LOOKUPS] = 0;
    uncounted.of[COUNTER_HASH_CHANGES] = 0;
    bool is_new = false;
    int32_t *position = dynahash_enter(positions, key, &is_new, &uncounted);
    if (is_new) {
        *position = dynahash_entry_count(positions) - 1;
    }
    return *position;
}

#endif
