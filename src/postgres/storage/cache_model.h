/* How often pages are found in shared_buffers and in the page cache behind it, in a steady state.
 *
 * Each cache has one time that all its pages share, as in Che's approximation of LRU: a turn of the
 * clock hand, or the age at which the kernel drops a page. It is as long as just fills the cache.
 */
#ifndef PARTSIM_POSTGRES_STORAGE_CACHE_MODEL_H
#define PARTSIM_POSTGRES_STORAGE_CACHE_MODEL_H

#include <stdbool.h>
#include <stdint.h>

/* Equally popular pages. */
typedef struct {
    double pages;
    double rate;       /* visits to each, in any unit of time */
    double kept_rate;  /* those after which it is not dropped at once, as from a ring */
    double regularity; /* 0 if visits come at random, and 1 if at equal intervals */
    /* The results, as shares of the visits: */
    double buffer_miss;
    double disk_miss;
} CachedPages;

typedef struct {
    double buffer_pages;
    double kernel_pages; /* may be 0 or infinite */
    double added_rate;   /* of new pages, which are filled and never visited again */
} Caches;

/* False if nothing ever has to leave shared_buffers. */
bool cache_model_solve(Caches caches, CachedPages *groups, int32_t count);

#endif
