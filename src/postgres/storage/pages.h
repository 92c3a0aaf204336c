/* Which pages the scripts touch, how often, and where those pages are found. */
#ifndef PARTSIM_POSTGRES_STORAGE_PAGES_H
#define PARTSIM_POSTGRES_STORAGE_PAGES_H

#include "postgres/catalog/catalog.h"

typedef enum { PAGES_HEAP, PAGES_INDEX, PAGES_TOAST, PAGES_TOAST_INDEX, PAGES_MAP } PageKind;

/* The heaps, or one level of one index, of all leaves that are alike. */
typedef struct {
    int32_t table;
    const LeafClass *leaves;
    PageKind kind;
    int32_t index; /* a position in Table.indexes, or NO_INDEX */
    int32_t level; /* of an index; 0 is its leaf pages */
} PageClass;

/* A half-open stretch. */
typedef struct {
    double from;
    double to;
} Extent;

/* What a script does to some pages, in its mean run. */
typedef struct {
    double buffers; /* touches, as pg_statio counts them */
    double visits;  /* the same without returns to a page that the run has just had */
    double dirtied; /* of the visits, those that change the page */
    double added;   /* new pages at a file's end, which are dirty and are never read */
    /* Rows of a heap, chunks of TOAST, or entries of an index's level 0: */
    double inserted;
    double updated; /* new versions; an index has them as inserted */
    double deleted;
    double locked; /* by FOR UPDATE and its kin */
    double bytes;  /* of all that are inserted and updated, with their headers */
} PageCounts;

/* Pages of one class that a statement draws from evenly. Skewed keys make several of these. */
typedef struct {
    PageClass class;
    int32_t script;
    const Statement *statement; /* the client's, also for what runs behind it */
    Extent leaves;              /* counted among those of the class */
    Extent place;               /* in each of their files, from 0 to 1 */
    double file_pages;          /* of each such file */
    double coverage;            /* the share of the pages there that it ever meets */
    double pages;               /* so many in all */
    double run_pages;           /* that one request to the disk brings */
    double in_flight;           /* requests that are under way together */
    bool is_handed_over;        /* to a worker, so that two processes sleep for each request */
    double kept;                /* the share that stays in shared_buffers; a ring drops the rest */
    PageCounts counts;
    /* Of the entries that a HOT update needs after all when its page is full: the counts if every
     * page were. `counts` has the share of the buffers and visits that happens. Otherwise all 0. */
    PageCounts if_moved;
    double buffer_reads; /* of its visits, those that miss shared_buffers */
    double disk_reads;   /* and the page cache too */
} PageUse;

typedef struct {
    int32_t use;  /* a position in PageMap.uses */
    double share; /* of that use's counts */
} PageShare;

/* Pages of one class that are equally popular with every script. No page is in two groups. */
typedef struct {
    PageClass class;
    double pages;
    const PageShare *shares;
    int32_t share_count;
    double buffer_miss; /* the chance that a visit finds its page outside shared_buffers */
    double disk_miss;   /* and outside the page cache too */
} PageGroup;

/* `PageMap map = {0}` is empty. */
typedef struct {
    Arena arena;
    PageUse *uses;
    int32_t use_count;
    PageGroup *groups;
    int32_t group_count;
    bool evicts;   /* the pages in use, or those that are added, outgrow shared_buffers */
    double **held; /* by table, then by index; see page_map_held */
} PageMap;

/* The share of a table's rows that an index has: 1, unless it is partial and a script meets it. */
static inline double page_map_held(const PageMap *map, int32_t table, int32_t index)
{
    const double *held = index != NO_INDEX ? map->held[table] : NULL;
    return held != NULL && held[index] > 0 ? held[index] : 1;
}

#endif
