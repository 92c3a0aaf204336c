/* The work that the structures count.
 *
 * Every structure is made with a `walk` flag. With it, each search follows every link. Without it,
 * a search is charged from the entry's known position. The counters come out equal. */
#ifndef PARTSIM_STRUCTURES_COUNTERS_H
#define PARTSIM_STRUCTURES_COUNTERS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    COUNTER_LINKS_FOLLOWED,    /* cells of a linked list: range table, inheritors */
    COUNTER_ARRAY_READS,       /* range table */
    COUNTER_APPENDS,           /* to a list or an array: range table, inheritors, statistics */
    COUNTER_HASH_LOOKUPS,      /* every search of a hash table, also one that inserts or removes */
    COUNTER_HASH_CHANGES,      /* entries inserted or removed, beyond the search */
    COUNTER_BUCKETS_SCANNED,   /* by a pass over a whole hash table */
    COUNTER_ENTRIES_VISITED,   /* by a pass over a hash table or the list of locks */
    COUNTER_STATS_COMPARED,    /* statistics entries whose OID a scan compared */
    COUNTER_STATS_BLOCKS,      /* blocks of statistics entries walked */
    COUNTER_STATS_FLUSHED,     /* statistics entries sent and cleared */
    COUNTER_BOUNDS_COMPARED,   /* steps of a binary search; a modulus counts as one */
    COUNTER_BYTES_PARSED,      /* of a stored expression, building its nodes included */
    COUNTER_NODES_COPIED,      /* of a cached expression */
    COUNTER_NODES_EVALUATED,   /* of an expression */
    COUNTER_SLOTS_INITIALISED, /* per-partition slots of tuple routing */
    COUNTER_SLOTS_CLEANED,     /* the same, looked at when the statement ends */
    COUNTER_FAST_PATH_SLOTS,   /* fast-path slots scanned */
    COUNTER_COUNT,
} Counter;

typedef struct {
    int64_t of[COUNTER_COUNT];
} Counters;

const char *counter_name(Counter counter);

#endif
