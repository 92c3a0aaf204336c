/* All that the scripts' writes bring with them: WAL, checkpoints, page writes, vacuum and expiry.
 */
#ifndef PARTSIM_POSTGRES_STORAGE_UPKEEP_H
#define PARTSIM_POSTGRES_STORAGE_UPKEEP_H

#include "postgres/storage/wal.h"

typedef struct {
    ScriptWal *scripts;
    double evicted_pages_per_s; /* dirty ones, whose buffers are needed for others */
    UpkeepResult figures;       /* with an item for each table of the schema */
} Upkeep;

/* At those rates of the scripts, once the map has its groups and their misses. */
Upkeep upkeep_estimate(Arena *arena, const Model *model, const PageMap *map,
                       const double *runs_per_s);

#endif
