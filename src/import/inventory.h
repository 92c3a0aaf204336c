/* What `import` knows of a user's database, whether from its catalogs or from a dump. */
#ifndef PARTSIM_IMPORT_INVENTORY_H
#define PARTSIM_IMPORT_INVENTORY_H

#include "import/workload.h"
#include "scenario/scenario.h"

#include <jansson.h>

/* As in pg_stats. */
typedef struct {
    const char *name;
    double distinct; /* 0: unknown; below 0: that share of the rows */
    double width_bytes;
    double null_fraction;
    double correlation; /* NAN if it is unknown */
    double earliest_s;  /* of a column of time; NAN if it is unknown */
} ColumnSample;

/* What the catalogs know of a table or a partition, beyond its DDL. */
typedef struct {
    double oid;
    double rows; /* its own */
    ColumnSample *columns;
    int32_t column_count;
    bool is_sampled_in_part; /* the columns are those of its largest partition */
    bool is_stated; /* its rows are the user's word for the whole table; its columns come from a log
                     */
    const char *retention; /* pg_partman's */
} RelationFacts;

typedef struct {
    Arena arena;
    const char *origin; /* "database app", or the dump's name */
    int32_t version;    /* 0: unknown */
    double now_s;       /* NAN for a dump, as are the next two */
    double connections;
    double statistics_age_s;
    const char *role;      /* whose settings these are; NULL for a dump */
    Words scanned_indexes; /* as schema.name */
    Setting *settings;     /* by their bare names */
    int32_t setting_count;
    const char *ddl; /* the statements that matter */
    Schema schema;
    RelationFacts *facts;
    int32_t fact_count;
    json_t *fact_positions;
    RecordedStatement *statements; /* most calls first */
    int32_t statement_count;
    RecordedStatement unlisted; /* the totals of a log's rarer transactions, without sql */
    Words warnings;
} Inventory;

enum { MAX_DUMP_BYTES = 512 << 20 };

void inventory_init(Inventory *inventory);
void inventory_free(Inventory *inventory);
void inventory_warn(Inventory *inventory, const char *format, ...) PRINTF_LIKE(2, 3);

bool inventory_read_dump(Inventory *inventory, const char *path, Error *error);
/* Reads DDL into the schema; `path` is for messages. */
bool inventory_take_ddl(Inventory *inventory, const char *text, const char *path, Error *error);

/* Valid until the next is added. */
RelationFacts *inventory_add_facts(Inventory *inventory, QualifiedName name);
/* For a dump: `statement` is TABLE=ROWS, as the option --rows has it. */
bool inventory_state_rows(Inventory *inventory, const char *statement, Error *error);
/* NULL if there are none, as in a dump. */
RelationFacts *inventory_facts(const Inventory *inventory, QualifiedName name);

#endif
