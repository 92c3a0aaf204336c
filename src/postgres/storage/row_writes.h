/* How a statement writes a table's rows, as far as that decides their WAL. */
#ifndef PARTSIM_POSTGRES_STORAGE_ROW_WRITES_H
#define PARTSIM_POSTGRES_STORAGE_ROW_WRITES_H

#include "postgres/storage/pages.h"

typedef struct {
    bool is_copy;
    bool may_conflict;    /* ON CONFLICT */
    bool locks_first;     /* a trigger does, before the row is updated or deleted */
    bool changes_index;   /* so that no update is HOT */
    double changed_bytes; /* by an update: from the first column that it sets to the last */
    int32_t sequences;    /* that a new row draws from */
    double
        shared_share; /* of the pages with rows that it locks, those that its script changes too */
    double moved_share; /* of an index's `if_moved`, the part that happens; set by wal_of_scripts */
} RowWrites;

/* Of the use's statement and all that runs behind it, for the use's table. */
RowWrites row_writes_of(const PageMap *map, const PageUse *use);

#endif
