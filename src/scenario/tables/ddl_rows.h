/* The rows that [table] sections give to a table of the DDL, and to single partitions. */
#ifndef PARTSIM_SCENARIO_TABLES_DDL_ROWS_H
#define PARTSIM_SCENARIO_TABLES_DDL_ROWS_H

#include "scenario/resolver.h"

/* The rows in all that the open section states, or else those of so many partitions. */
double expected_rows(const Resolver *resolver, const Table *table, double partitions);
/* `plain_partitions` is how many partitions with rows a table without any stands for. */
bool resolve_ddl_rows(Resolver *resolver, Table *table, int32_t plain_partitions);

typedef struct {
    int32_t partition;
    double rows;
} PartitionRows;

/* Gives single partitions their rows. If `keeps_total`, the others share what is left; false if
 * nothing is. */
bool take_partition_rows(Table *table, const PartitionRows *stated, int32_t count,
                         bool keeps_total);

#endif
