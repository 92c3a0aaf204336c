/* How much memory each kind of work allocates, and how many cache lines of lasting memory it reads.
 *
 * None of these is fitted. They decide which cache a working set outgrows and when the heap is
 * trimmed; the price of a miss or a fault is the profile's. Each group names its source:
 *   structures   added up from the sizes of PostgreSQL's structures, and rounded
 *   memory       the growth of a real backend's memory with the count of partitions, rounded
 *   estimate     an order of magnitude, from the pages and structures that the code passes through
 */
#ifndef PARTSIM_POSTGRES_COST_FOOTPRINTS_H
#define PARTSIM_POSTGRES_COST_FOOTPRINTS_H

enum {
    /* The hardware and glibc. Source: x86-64, and the defaults of mallopt. */
    CACHE_LINE_BYTES = 64,
    L1_CACHE_BYTES = 32 * 1024,
    HEAP_PAGE_BYTES = 4096,
    HEAP_KEPT_BYTES = 128 * 1024, /* M_TOP_PAD */
    /* PostgreSQL's blocks stop doubling at 8 MB, so the trim threshold stops at 16 MB. */
    ALWAYS_TRIMMED_BYTES = 24 * 1024 * 1024,

    /* The code and data that any statement passes through. Source: estimate. */
    RESIDENT_BYTES = 512 * 1024,
    RESIDENT_LINES = 500,
    RESIDENT_PLANNER_LINES = 1000,

    /* What a backend keeps of each relation that it has met. Source: memory. */
    LEAF_METADATA_BYTES = 8000,
    INDEX_METADATA_BYTES = 4000,

    /* Locks. Source: structures. */
    LOCAL_LOCK_LINES = 4,    /* its local entry and owner list */
    SHARED_LOCK_LINES = 6,   /* its LOCK, its PROCLOCK and their buckets */
    CATALOG_ROW_LINES = 6,   /* a child's row in pg_inherits */
    CATALOG_CHAIN_LINES = 4, /* the chain of the catalog cache that leads to its pg_class row */

    /* What the planner allocates. Source: memory. */
    PLANNED_RELATION_BYTES = 1700,
    TABLE_COLUMN_BYTES = 120,
    NEEDED_COLUMN_BYTES = 200,
    CLAUSE_BYTES = 600, /* beyond the first */
    PLANNED_INDEX_BYTES = 700,
    EXCLUSION_BYTES = 2000,
    SCAN_PATHS_BYTES = 500,
    INDEX_PATH_BYTES = 2000,
    RANGE_ENTRY_BYTES = 260,

    /* The metadata that it reads. Source: estimate. */
    PLANNED_RELATION_LINES = 40,
    PLANNED_INDEX_LINES = 25,
    STATISTICS_LINES = 40,
    INDEX_END_LINES = 250, /* a descent, a whole page, and its copy */

    /* What the executor allocates. Source: memory. */
    SCAN_BYTES = 7000,
    INDEX_STATE_BYTES = 15000, /* once an index scan is really run; little of it is written */
    OPENED_TARGET_BYTES = 500,
    PREPARED_TARGET_BYTES = 4000,
    ROUTED_LEAF_BYTES = 1000,

    /* The metadata that it reads. Source: estimate. */
    WRITTEN_SCAN_BYTES = 3000, /* the rest is the unused part of its memory contexts */
    RANGE_ENTRY_LINES = 2,
    SCANNED_RELATION_LINES = 12,
    SCANNED_INDEX_LINES = 12,
    BEGUN_INDEX_LINES = 70, /* the buffer table, and the upper pages of the index */
    TARGET_LINES = 6,
    PREPARED_TARGET_LINES = 30,
    WRITTEN_INDEX_LINES = 25,

    /* Pages in shared buffers. Source: estimate. */
    PROBE_LINES = 20,
    FETCH_LINES = 1,
    PAGE_LINES =
        4, /* its entry in the buffer table, its descriptor, its header and a line pointer */
    HEAP_WRITE_LINES = 8,
    INDEX_WRITE_LINES = 35,
    UPDATE_LINES = 60, /* making room in a page passes over all of it, but in order */

    /* Pages and rows. Source: structures, in a server with the default page size. */
    PAGE_BYTES = 8192,
    TABLE_PAGE_BYTES = 8168, /* without its header */
    INDEX_PAGE_BYTES = 8152,
    ROW_HEADER_BYTES = 23,
    TUPLE_HEADER_BYTES = 24, /* the same, aligned */
    ROW_OVERHEAD_BYTES = 28, /* with its line pointer too */
    ENTRY_HEADER_BYTES = 8,
    LINE_POINTER_BYTES = 4,
    ROW_ADDRESS_BYTES = 6,
    INDEX_ENTRY_BYTES = 22, /* of an integer key, with its line pointer and the page's free space */
    MAX_SHORT_VALUE_BYTES = 127,
    TOAST_THRESHOLD_BYTES = 2032,
    TOAST_CHUNK_BYTES = 1996,
    TOAST_PAGE_BYTES = 4 * TOAST_CHUNK_BYTES,
    TOAST_POINTER_BYTES = 18,
    BRIN_RANGE_PAGES = 128,
    SAMPLE_ROWS_PER_TARGET = 300, /* that ANALYZE reads for each unit of the statistics target */

    /* Values whose size nothing states. Source: estimate. */
    FIXED_VALUE_BYTES = 8,
    EXPRESSION_BYTES = 16, /* in an index */
    DIGEST_BYTES = 33,
    GIN_KEY_BYTES = 16,

    /* What the planner assumes. Source: the figures in its own formulas. */
    GUESSED_VALUE_BYTES = 32,
    LONGEST_GUESSED_BYTES = 1000,
    DEFAULT_ARRAY_LENGTH = 10,
    MERGE_INPUT_BYTES = 34 * PAGE_BYTES,
    HASH_ENTRY_BYTES = 72,

    /* The shared lock table, with the header of each hash entry. Source: structures. */
    LOCK_BYTES = 168,
    PROCLOCK_BYTES = 80,
    PREDICATE_TARGET_BYTES = 48,
    PREDICATE_LOCK_BYTES = 80,
    BUCKET_BYTES = 8,
};

#endif
