#include "structures/counters.h"

const char *counter_name(Counter counter)
{
    static const char *const names[COUNTER_COUNT] = {
        [COUNTER_LINKS_FOLLOWED] = "links_followed",
        [COUNTER_ARRAY_READS] = "array_reads",
        [COUNTER_APPENDS] = "appends",
        [COUNTER_HASH_LOOKUPS] = "hash_lookups",
        [COUNTER_HASH_CHANGES] = "hash_changes",
        [COUNTER_BUCKETS_SCANNED] = "buckets_scanned",
        [COUNTER_ENTRIES_VISITED] = "entries_visited",
        [COUNTER_STATS_COMPARED] = "stats_compared",
        [COUNTER_STATS_BLOCKS] = "stats_blocks",
        [COUNTER_STATS_FLUSHED] = "stats_flushed",
        [COUNTER_BOUNDS_COMPARED] = "bounds_compared",
        [COUNTER_BYTES_PARSED] = "bytes_parsed",
        [COUNTER_NODES_COPIED] = "nodes_copied",
        [COUNTER_NODES_EVALUATED] = "nodes_evaluated",
        [COUNTER_SLOTS_INITIALISED] = "slots_initialised",
        [COUNTER_SLOTS_CLEANED] = "slots_cleaned",
        [COUNTER_FAST_PATH_SLOTS] = "fast_path_slots",
    };
    return names[counter];
}
