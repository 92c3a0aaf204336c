/* The WAL that the scripts write, and the pages that they leave dirty, between two checkpoints.
 *
 * The tables are taken to be as they are soon after loading and vacuuming: their pages are full. */
#ifndef PARTSIM_POSTGRES_STORAGE_WAL_H
#define PARTSIM_POSTGRES_STORAGE_WAL_H

#include "postgres/storage/activity.h"

/* Of a script's mean run. */
typedef struct {
    double bytes;
    double images;
    double commits; /* of transactions that write */
} ScriptWal;

/* Fills `scripts`, which has an item for each script, and returns the bytes of a second. */
double wal_of_scripts(const Traffic *traffic, Activities activities, double checkpoint_s,
                      ScriptWal *scripts);
/* The different pages of the group that are changed in so long a time. */
double group_dirtied_pages(const Traffic *traffic, const PageGroup *group, double span_s);
/* The pages that one run of the use's script dirties. */
double dirtied_by(const Traffic *traffic, const PageUse *use);

#endif
