/* How fast the rows of each leaf come, change and expire. */
#ifndef PARTSIM_POSTGRES_STORAGE_ACTIVITY_H
#define PARTSIM_POSTGRES_STORAGE_ACTIVITY_H

#include "postgres/catalog/model.h"
#include "postgres/storage/density.h"
#include "postgres/storage/row_writes.h"
#include "results/result.h"

/* The scripts at some rate. */
typedef struct {
    const Model *model;
    const PageMap *map;
    const double *runs_per_s; /* by client script */
    RowWrites *writes;        /* by use */
} Traffic;

/* Leaves of one class that the scripts write alike. The rates are those of one leaf. */
typedef struct {
    int32_t table;
    const LeafClass *class;
    Extent leaves;
    double new_rows_per_s;
    double dead_rows_per_s; /* that keep index entries, so that pruning cannot remove them */
    double changed_rows_per_s;
    double expired_rows_per_s; /* that retention deletes */
    double toast_pages_per_s;  /* changed */
    int32_t *changers;         /* the uses that update or delete its rows */
    int32_t changer_count;
    double vacuum_every_s; /* set by autovacuum_plan; infinite if it never comes */
} Activity;

typedef struct {
    Activity *items; /* a table's are neighbours */
    int32_t count;
} Activities;

/* Only leaves that change are listed. */
Activities activities_find(Arena *arena, const Traffic *traffic);
Expiry table_expiry(const Table *table);
/* Rows expire as fast as the scripts insert them, or else as fast as the table was filled. */
double expired_rows_per_s(const Traffic *traffic, int32_t table);
/* Runs a second of the use's script, for each of the activity's leaves; 0 if it has none of them.
 */
double use_rate_per_leaf(const Traffic *traffic, const PageUse *use, const Activity *activity);

#endif
