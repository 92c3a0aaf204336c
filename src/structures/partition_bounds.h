/* Which partition takes a key: a binary search over sorted bounds, or a modulus. Immutable, so all
 * backends may share one. */
#ifndef PARTSIM_STRUCTURES_PARTITION_BOUNDS_H
#define PARTSIM_STRUCTURES_PARTITION_BOUNDS_H

#include "structures/counters.h"

enum { NO_BOUND_MATCHES = -1 };

typedef struct {
    int64_t *bounds; /* partition k takes bounds[k] <= key < bounds[k + 1]; NULL for a modulus */
    int32_t partition_count;
} PartitionBounds;

/* Partition k takes the k-th run of keys, from 0. */
PartitionBounds partition_bounds_ranges(int32_t partition_count, int64_t keys_per_partition);
/* Partition k takes the keys that leave the remainder k; the caller hashes them first. */
PartitionBounds partition_bounds_modulus(int32_t partition_count);
void partition_bounds_free(PartitionBounds *bounds);

/* The partition, or NO_BOUND_MATCHES. O(log n), so it always walks. */
int32_t partition_bounds_find(const PartitionBounds *bounds, int64_t key, Counters *counters);

#endif
