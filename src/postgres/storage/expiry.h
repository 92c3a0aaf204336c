/* What a table's retention costs: DELETE, or DROP of its partitions. */
#ifndef PARTSIM_POSTGRES_STORAGE_EXPIRY_H
#define PARTSIM_POSTGRES_STORAGE_EXPIRY_H

#include "postgres/storage/background.h"

enum { EXPIRY_JOB_EVERY_S = 86400 };

/* Of so many of the oldest rows, in jobs that run `jobs` times. The vacuum that has to follow a
 * DELETE is not in it, and nor are the actions of foreign keys and triggers. */
Background expiry_work(const Model *model, int32_t table, double rows, double jobs);

#endif
