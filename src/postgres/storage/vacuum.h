/* The work of one VACUUM of a leaf, with its TOAST table and its indexes. */
#ifndef PARTSIM_POSTGRES_STORAGE_VACUUM_H
#define PARTSIM_POSTGRES_STORAGE_VACUUM_H

#include "postgres/catalog/model.h"

/* What has happened to the leaf since its last vacuum. */
typedef struct {
    double new_rows;        /* on pages of their own */
    double expired_rows;    /* the oldest, which lie together */
    double scattered_rows;  /* dead ones, which have index entries */
    double scattered_pages; /* that an update or a delete has changed */
    double scattered_span;  /* the pages among which those lie */
    double toast_pages;     /* changed */
    /* The share of its pages that were changed since the last checkpoint, and need no image. */
    double imaged_share;
} LeafChanges;

typedef struct {
    double heap_pages;  /* that the visibility map leaves: "scanned" in VACUUM VERBOSE */
    double index_pages; /* over all its passes */
    double index_passes;
    double toast_pages;
    double revisited_pages; /* of the heap, to free the dead rows' places */
    double dirtied_pages;
    double images;
    double wal_bytes;
    double cpu_ns; /* without that of reading pages into shared_buffers */
} VacuumWork;

VacuumWork vacuum_work(const Model *model, const Table *table, const LeafClass *leaf,
                       LeafChanges changes);

static inline double vacuum_read_pages(const VacuumWork *work)
{
    return work->heap_pages + work->revisited_pages + work->index_pages + work->toast_pages;
}

#endif
