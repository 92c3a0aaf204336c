#include "structures/partition_bounds.h"

#include "base/memory.h"

#include <stdlib.h>

PartitionBounds partition_bounds_ranges(int32_t partition_count, int64_t keys_per_partition)
{
    int64_t *bounds = NEW(int64_t, partition_count + 1);
    for (int32_t i = 0; i <= partition_count; i++) {
        if (__builtin_mul_overflow(keys_per_partition, i, &bounds[i])) {
            bounds[i] = INT64_MAX;
        }
    }
    return (PartitionBounds){.bounds = bounds, .partition_count = partition_count};
}

PartitionBounds partition_bounds_modulus(int32_t partition_count)
{
    return (PartitionBounds){.partition_count = partition_count};
}

void partition_bounds_free(PartitionBounds *bounds)
{
    free(bounds->bounds);
    *bounds = (PartitionBounds){0};
}

int32_t partition_bounds_find(const PartitionBounds *bounds, int64_t key, Counters *counters)
{
    if (bounds->partition_count == 0) {
        return NO_BOUND_MATCHES;
    }
    if (bounds->bounds == NULL) {
        counters->of[COUNTER_BOUNDS_COMPARED]++;
        return (int32_t)((uint64_t)key % (uint64_t)bounds->partition_count);
    }
    /* The last bound at or below the key is between these; -1 stands for none. */
    int32_t low = -1;
    int32_t high = bounds->partition_count;
    int32_t compared = 0;
    for (; low < high; compared++) {
        const int32_t middle = (low + high + 1) / 2;
        if (bounds->bounds[middle] <= key) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    counters->of[COUNTER_BOUNDS_COMPARED] += compared;
    return low >= 0 && low < bounds->partition_count ? low : NO_BOUND_MATCHES;
}
