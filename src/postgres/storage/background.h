/* Work that no client waits for, and what it takes of the machine. */
#ifndef PARTSIM_POSTGRES_STORAGE_BACKGROUND_H
#define PARTSIM_POSTGRES_STORAGE_BACKGROUND_H

#include "postgres/catalog/model.h"

/* Of one piece of work, or of all that is done in a second. */
typedef struct {
    double cpu_ns;
    double disk_ns; /* for which it keeps the whole disk busy */
    double wal_bytes;
    double written_pages;
} Background;

/* The pages that the kernel joins in one request, if they are neighbours. */
enum { JOINED_PAGES = 16 };

void background_add(Background *sum, Background work, double times);
/* The time that a request for so many pages takes of the disk's IOPS or bandwidth. */
double disk_request_ns(const Disk *disk, double pages);
double disk_busy_ns(const Server *server, double pages, double pages_per_request);
/* The share of so many pages, all used alike, that a cache of that size lacks. */
double uncached_share(double pages, double cache_bytes);
/* Reads some of `among_pages`, which share the caches. */
Background background_read(const Model *model, double pages, double pages_per_request,
                           double among_pages);
/* With its TOAST table and its indexes. */
double leaf_all_pages(const LeafClass *leaf);

#endif
