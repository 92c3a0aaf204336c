/* Which leaves of a table are alike, and how large each is. */
#ifndef PARTSIM_POSTGRES_CATALOG_LEAF_CLASS_H
#define PARTSIM_POSTGRES_CATALOG_LEAF_CLASS_H

#include "postgres/cost/footprints.h"
#include "schema/table.h"

typedef struct {
    double pages;
    double entries;
    int32_t height; /* levels above the leaf pages */
    double leaf_pages;
    double fan_out;     /* of those levels; 0 if it is no tree */
    double entry_bytes; /* of a new one, with its header */
    double spare_pages; /* beyond `pages`: what GIN's pending list takes */
    /* The places at which new entries land. With 1, the entries are in the order of arrival. */
    double runs;
    double fill;       /* of its leaf pages */
    double open_share; /* of such an index, the end within which they land anywhere */
} IndexSize;

/* Leaves of one table that look alike to the planner, which plans one and counts it many times. */
typedef struct {
    int32_t number;  /* among the table's classes */
    int32_t example; /* one of its leaves */
    double rows;     /* of each; 0 also means that it has no statistics */
    double pages;
    double row_bytes; /* in the heap, with its header and without what TOAST takes */
    double rows_per_page;
    double spare_rows; /* that fillfactor leaves room for in each page */
    double toast_pages;
    double toasted_from_bytes; /* values at least so wide are there */
    IndexSize toast_index;
    int32_t leaf_count;
    const IndexSet *indexes;
    const IndexSize *index_sizes; /* by position in Table.indexes; of a partial one, as if whole */
} LeafClass;

/* Neighbouring leaves of one class. */
typedef struct {
    int32_t class;
    int32_t end;
} ClassRun;

typedef struct {
    LeafClass *classes;
    int32_t class_count;
    ClassRun *runs;
    int32_t *run_of_leaf;
} LeafClasses;

LeafClasses leaf_classes_find(Arena *arena, const Table *table, bool deduplicates);

bool index_sets_equal(const IndexSet *one, const IndexSet *other);

/* So many rows of that size are inserted into one page. */
double rows_in_page(const Table *table, double row_bytes);
/* The bytes of a value in a row, as the planner's statistics give them. */
double column_stored_bytes(const Column *column);
/* Whether later rows are taken to have greater values. Text and UUIDs come in any order, unless
 * ranges are cut by them or they are said to ascend. */
bool column_follows_arrival(const Table *table, int32_t column);
/* The size of that index over `entries` of a leaf's rows. */
IndexSize index_size(const Table *table, const LeafClass *class, int32_t index, double entries,
                     bool deduplicates);

#endif
