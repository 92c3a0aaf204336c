#include "structures/stats_blocks.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { COUNTS_PER_ENTRY = 15 };

/* About as wide as PostgreSQL's, so that a scan meets as many cache lines. */
typedef struct {
    uint32_t oid;
    int64_t counts[COUNTS_PER_ENTRY];
} StatsEntry;

struct StatsBlock {
    StatsBlock *next;
    int32_t used;
    StatsEntry entries[STATS_BLOCK_ENTRIES];
};

void stats_blocks_free(StatsBlocks *blocks)
{
    while (blocks->first != NULL) {
        StatsBlock *block = blocks->first;
        blocks->first = block->next;
        free(block);
    }
}

static StatsBlock *follow(StatsBlock **link, Counters *counters)
{
    counters->of[COUNTER_STATS_BLOCKS]++;
    if (*link == NULL) {
        *link = NEW(StatsBlock, 1);
    }
    return *link;
}

static void count_added(StatsBlocks *blocks, Counters *counters)
{
    counters->of[COUNTER_APPENDS]++;
    blocks->entry_count++;
}

void stats_blocks_add(StatsBlocks *blocks, uint32_t oid, bool walk, Counters *counters)
{
    if (walk) {
        StatsBlock *block = follow(&blocks->first, counters);
        while (block->used == STATS_BLOCK_ENTRIES) {
            block = follow(&block->next, counters);
        }
        block->entries[block->used++].oid = oid;
    } else {
        counters->of[COUNTER_STATS_BLOCKS] += blocks->entry_count / STATS_BLOCK_ENTRIES + 1;
    }
    count_added(blocks, counters);
}

bool stats_blocks_search(StatsBlocks *blocks, uint32_t oid, Counters *counters)
{
    for (StatsBlock *block = follow(&blocks->first, counters);;
         block = follow(&block->next, counters)) {
        for (int32_t i = 0; i < block->used; i++) {
            if (block->entries[i].oid == oid) {
                counters->of[COUNTER_STATS_COMPARED] += i + 1;
                return false;
            }
        }
        counters->of[COUNTER_STATS_COMPARED] += block->used;
        if (block->used < STATS_BLOCK_ENTRIES) {
            block->entries[block->used++].oid = oid;
            count_added(blocks, counters);
            return true;
        }
    }
}

bool stats_blocks_charge_search(StatsBlocks *blocks, int32_t position, Counters *counters)
{
    const bool is_new = position == blocks->entry_count;
    counters->of[COUNTER_STATS_BLOCKS] += position / STATS_BLOCK_ENTRIES + 1;
    counters->of[COUNTER_STATS_COMPARED] += is_new ? position : position + 1;
    if (is_new) {
        count_added(blocks, counters);
    }
    return is_new;
}

void stats_blocks_flush(StatsBlocks *blocks)
{
    for (StatsBlock *block = blocks->first; block != NULL; block = block->next) {
        memset(block->entries, 0, (size_t)block->used * sizeof(StatsEntry));
        block->used = 0;
    }
    blocks->entry_count = 0;
}
