/* A table of a scenario, and which partition holds which key.
 *
 * Keys are doubles. In a table with an `interval` they are seconds since 1970, UTC. A hash table
 * puts key k in partition k mod n, which stands for a uniform hash. A list or range subpartition
 * level divides its column's values into equal runs. */
#ifndef PARTSIM_SCENARIO_TABLE_H
#define PARTSIM_SCENARIO_TABLE_H

#include "base/memory.h"

typedef enum {
    PARTITION_NONE,
    PARTITION_RANGE,
    PARTITION_LIST,
    PARTITION_HASH,
    PARTITION_INHERITANCE,
} PartitionStrategy;

typedef enum { INDEX_ON_PARENT, INDEX_ON_PARTITIONS } IndexPlace;

typedef enum { COLUMN_INTEGER, COLUMN_TEXT, COLUMN_TIME, COLUMN_BOOLEAN } ColumnType;

typedef struct {
    const char *name;
    double distinct; /* 0: unique */
    ColumnType type; /* as the SQL uses it, for a column that is no key */
    bool is_read;    /* some statement reads it by name */
} Column;

enum { MAX_INDEX_COLUMNS = 32, NO_COLUMN = -1 };

typedef struct {
    int32_t columns[MAX_INDEX_COLUMNS];
    int32_t column_count;
    bool unique;
    bool unused; /* one of extra_indexes: no statement scans it */
} Index;

typedef struct {
    PartitionStrategy strategy; /* PARTITION_NONE: no such level */
    int32_t column;
    int32_t partitions; /* without the default partition */
} PartitionLevel;

typedef struct {
    bool is_set;
    int32_t interval_months; /* one of these two is 0 */
    double interval_s;
    double start_s;           /* NAN if not given */
    double retention_s;       /* 0: kept for ever */
    int32_t retention_months; /* not 0 if the retention is whole calendar months */
    int32_t plain_intervals;  /* how many intervals the rows of an unpartitioned table span */
    int32_t premake;          /* partitions ahead of the present one; they hold no rows */
    double now_s;             /* what now() returns */
} Calendar;

typedef struct {
    const char *name;     /* of its section */
    const char *schema;   /* NULL if not given */
    const char *relation; /* its name in SQL, unquoted */
    PartitionLevel top;   /* partitions = 0 makes the strategy PARTITION_NONE */
    PartitionLevel sub;
    bool default_partition; /* an empty leaf at the top level */
    double rows;            /* in all */
    double first_key;       /* with a calendar: where the oldest partition begins */
    double keys_per_partition;
    Calendar calendar;
    Column *columns;
    int32_t column_count;
    Index *indexes; /* extra_indexes included */
    int32_t index_count;
    IndexPlace index_on;
    int32_t oid_stride;  /* 0: follows from the version and the definition */
    int32_t check_terms; /* comparisons in each leaf's CHECK constraint, beyond its bounds */
    int32_t foreign_keys;
    int32_t triggers;
} Table;

/* The values of a column: first, first + step, ... */
typedef struct {
    double first;
    double step;
    double count;
} Domain;

enum { BELOW_ALL_PARTITIONS = -1 };

static inline bool table_is_declarative(const Table *table)
{
    return table->top.strategy != PARTITION_NONE && table->top.strategy != PARTITION_INHERITANCE;
}

/* Tables that hold rows: 1 for a plain table. The default partition counts, and is the last. */
int32_t table_leaf_count(const Table *table);
/* Top-level partitions that hold rows: all but the premade ones and the default. At least 1. */
int32_t table_filled_partitions(const Table *table);
/* Adds the column if the table lacks it: columns need no declaration. */
int32_t table_add_column(Arena *arena, Table *table, const char *name);
int32_t table_find_column(const Table *table, const char *name);
/* Of either level. */
bool is_partition_key(const Table *table, int32_t column);
bool is_time_key(const Table *table, int32_t column);
Domain table_column_domain(const Table *table, int32_t column);
/* `level` is &table->top or &table->sub.
 * BELOW_ALL_PARTITIONS or level->partitions where no bound admits the key. */
int32_t table_partition_of(const Table *table, const PartitionLevel *level, double key);
/* The least key of a partition; partition = level->partitions gives the end of the last one. */
double table_lower_bound(const Table *table, const PartitionLevel *level, int32_t partition);

#endif
