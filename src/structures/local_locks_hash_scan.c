/* A pass scans every bucket, so it costs as much as the widest transaction so far. */
#include "structures/local_locks_variant.h"

static void pass(void *state, Dynahash *hash, DynahashVisitor *visit, void *context,
                 Counters *counters)
{
    (void)state;
    dynahash_scan(hash, visit, context, counters);
}

const LocalLocksType local_locks_hash_scan = {
    .name = "hash_scan",
    .entry_bytes = sizeof(LocalLock),
    .pass = pass,
};
