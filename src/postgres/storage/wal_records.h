/* The sizes of WAL records, as pg_waldump shows them on 15 and 18, without images and padding. */
#ifndef PARTSIM_POSTGRES_STORAGE_WAL_RECORDS_H
#define PARTSIM_POSTGRES_STORAGE_WAL_RECORDS_H

#include "postgres/catalog/leaf_class.h"
#include "scenario/scenario.h"

enum {
    WAL_COMMIT_BYTES = 34,
    WAL_INSERT_BYTES = 31,         /* and the row with its header */
    WAL_COPIED_ROW_SAVING = 15,    /* against that row, in a record of many */
    WAL_CONFIRM_BYTES = 48,        /* of a row that ON CONFLICT inserts */
    WAL_UPDATE_IN_PAGE_BYTES = 70, /* and the part of the row that differs */
    WAL_UPDATE_AWAY_BYTES = 58,    /* and the whole row */
    WAL_DELETE_BYTES = 54,
    WAL_LOCK_BYTES = 54,
    WAL_PRUNE_BYTES = 54, /* and a slot for each row */
    WAL_SLOT_BYTES = 2,
    WAL_VISIBLE_BYTES = 59,
    WAL_SEQUENCE_BYTES = 99,
    WAL_SEQUENCE_VALUES = 32,    /* that one such record covers */
    WAL_BTREE_INSERT_BYTES = 48, /* and the entry, as for the next three */
    WAL_HASH_INSERT_BYTES = 56,
    WAL_GIST_INSERT_BYTES = 50,
    WAL_GIN_PENDING_BYTES = 142,
    WAL_GIN_MERGE_BYTES = 131, /* for each key that leaves the pending list */
    WAL_SPLIT_BYTES = 160,     /* with the parent's entry; and the entries that move */
    WAL_INDEX_VACUUM_BYTES = 50,
    WAL_IMAGE_BYTES = 5,       /* and the page without its hole */
    WAL_HINT_BYTES = 49,       /* the record that carries an image which nothing else would */
    WAL_RELATION_BYTES = 5000, /* the catalog rows of a new table or index, and their removal */
};

/* What a record of that mean size takes of the log, with its padding and the log's page headers. */
double wal_space(double record_bytes);
/* The different ones among so many pages that so many random visits meet. */
double distinct_pages(double pages, double visits);
/* Of so many new versions in one page, the share that find the room which earlier ones left. */
double share_kept_in_page(const LeafClass *leaf, double rows);
double heap_image_bytes(const LeafClass *leaf);
double index_image_bytes(const LeafClass *leaf, int32_t index);
/* Whether a page's first hint bit after a checkpoint is logged with an image. */
bool wal_logs_hints(const Scenario *scenario);
/* Whether the rows that arrive together have their entries together in that index. */
bool index_follows_arrival(const Table *table, const Index *index);

#endif
