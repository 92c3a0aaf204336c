/* When autovacuum visits each leaf, how long it stays, and whether it keeps up. */
#ifndef PARTSIM_POSTGRES_STORAGE_AUTOVACUUM_H
#define PARTSIM_POSTGRES_STORAGE_AUTOVACUUM_H

#include "postgres/storage/activity.h"
#include "postgres/storage/background.h"

typedef struct {
    double checkpoint_s;
    double commits_per_s; /* of transactions that write */
} VacuumClock;

/* Sets each activity's vacuum_every_s, and the figures of vacuum in `tables`. Adds a second's work
 * to `work`. Both have an item for each table of the schema. */
void autovacuum_plan(const Traffic *traffic, Activities activities, VacuumClock clock,
                     TableUpkeep *tables, Background *work);

#endif
