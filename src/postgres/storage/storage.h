/* What the scripts ask of memory and of the disk, in a steady state. */
#ifndef PARTSIM_POSTGRES_STORAGE_STORAGE_H
#define PARTSIM_POSTGRES_STORAGE_STORAGE_H

#include "postgres/catalog/model.h"
#include "postgres/storage/pages.h"
#include "results/result.h"

/* Of a script's mean run. */
typedef struct {
    StorageCounts counts;
    double requests;      /* times that a process sleeps for a read from the disk */
    double read_wait_ns;  /* for them, on an idle disk */
    double write_wait_ns; /* the same, for the dirty pages that it writes itself */
    double disk_busy_ns;  /* its share of the disk's IOPS or bandwidth, reads and writes */
} ScriptStorage;

/* What one run of a client's statement reads from the disk. */
typedef struct {
    double requests;
    double variance; /* of their count */
    double wait_ns;
} StatementReads;

typedef struct {
    PageMap map;
    double *runs_per_s;         /* by script: as estimated before the simulation */
    ScriptStorage *scripts;     /* by script */
    StatementReads *statements; /* by Statement.id */
    double *statement_runs;     /* by Statement.id: in one run of its script */
    bool uses_disk;             /* some script waits for it */
    double page_cache_bytes;    /* infinite unless the scenario says how much memory there is */
    double background_share;    /* of the disk, what no script's run accounts for */
    double background_cpus;
    bool has_upkeep; /* left out while runs_per_s is only a guess */
    /* So many backends can wait for the disk at once before it slows them down. */
    double disk_parallelism;
} Storage;

/* With an empty map, whose uses the caller then surveys. */
void storage_init(Storage *storage, const Scenario *scenario);
void storage_free(Storage *storage);
/* Finds the rest from the map and from runs_per_s, and may be called again when those change. */
void storage_solve(Storage *storage, const Model *model);
/* Whether the waits depend on how fast the scripts run, and not only on their mix. */
bool storage_heeds_pace(const Storage *storage, const Schema *schema);

typedef struct {
    double heap_bytes; /* with TOAST */
    double index_bytes;
} TableSize;

/* `map` tells the sizes of partial indexes. */
TableSize table_size(const Model *model, const PageMap *map, int32_t table);

#endif
