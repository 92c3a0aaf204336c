/* Statistics entries in a linked list of blocks. `StatsBlocks blocks = {0}` is empty. */
#ifndef PARTSIM_STRUCTURES_STATS_BLOCKS_H
#define PARTSIM_STRUCTURES_STATS_BLOCKS_H

#include "structures/stats_entries.h"

typedef struct StatsBlock StatsBlock;

typedef struct {
    StatsBlock *first;
    int32_t entry_count;
} StatsBlocks;

/* Without `walk` the entries are only counted, and no block is allocated. */
void stats_blocks_free(StatsBlocks *blocks);
/* Walks past the full blocks to find room: O(n / 100). */
void stats_blocks_add(StatsBlocks *blocks, uint32_t oid, bool walk, Counters *counters);
/* Compares every entry until one matches, and adds one where the search ends: O(n). True if it
 * added one. Always walks. */
bool stats_blocks_search(StatsBlocks *blocks, uint32_t oid, Counters *counters);
/* The same without walking, for an entry known to be at `position`, or to be new if that is the
 * entry count. */
bool stats_blocks_charge_search(StatsBlocks *blocks, int32_t position, Counters *counters);
/* Clears the entries and keeps the blocks. */
void stats_blocks_flush(StatsBlocks *blocks);

#endif
