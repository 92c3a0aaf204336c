/* A table with its columns, indexes and constraints, and the tree of its partitions.
 *
 * Names are as the catalogs hold them, without quotes. Expressions are SQL text, which is bound
 * when a statement needs it. */
#ifndef PARTSIM_SCHEMA_TABLE_H
#define PARTSIM_SCHEMA_TABLE_H

#include "base/error.h"
#include "schema/datum.h"

enum { NO_TABLE = -1, NO_COLUMN = -1, NO_INDEX = -1, NO_PARTITION = -1, NO_KEY = -1, NO_LEAF = -1 };
enum { NO_SEQUENCE = -1, MAX_INDEX_COLUMNS = 32, MAX_TABLE_COLUMNS = 1600 };

typedef struct {
    const char *schema; /* never NULL: "public" unless one was given */
    const char *name;
} QualifiedName;

/* The values of a column: `listed`, or else the numbers first, first + step and so on, which
 * values.h turns into values of the column's type. */
typedef struct {
    double first;
    double step;
    double count;
    const Datum *listed;
} Domain;

typedef enum {
    VALUES_ASCEND, /* with the order in which rows arrived */
    VALUES_CYCLE,  /* the rows take them in turn, so equal values are scattered */
} ValueOrder;

typedef enum { ORDER_UNSTATED, ORDER_ASCENDING, ORDER_SCATTERED } StatedOrder;

/* Spreads `rows` numbers evenly over `count` others:
 * n becomes first + floor((n - first_row) * count / rows). */
typedef struct {
    double first_row;
    double rows;
    double first;
    double count;
} Stretch;

/* Turns one whole number into another, by the last stretch that begins at or before it. Without
 * stretches, n becomes (n * multiplier + floor(n / run)) mod count, where a run of 0 adds nothing.
 */
typedef struct {
    const Stretch *stretches;
    int32_t stretch_count;
    double count;
    double multiplier;
    double run;
} RowStep;

/* The steps lead from a row's number to a position in `values`. A foreign key's column has those
 * that lead to the referenced row, and then the referenced column's. */
typedef struct {
    const RowStep *steps;
    int32_t step_count;
    int32_t digits; /* to which a number in text is padded with zeros */
    Domain values;  /* includes the column's domain */
    double distinct;
    double low; /* NAN unless the values are DATUM_NUMBER */
    double high;
    double true_share; /* of a flag that mostly has its default, among its values; else 0 */
} ValueRule;

typedef enum { IDENTITY_NONE, IDENTITY_BY_DEFAULT, IDENTITY_ALWAYS } Identity;

typedef struct {
    const char *name;
    SqlType type;
    bool not_null;
    const char *default_sql;   /* NULL if it has none, or only the sequence's next value */
    const char *generated_sql; /* of a generated column */
    int32_t sequence;          /* that its default or identity draws from, or NO_SEQUENCE */
    Identity identity;
    /* What the scenario states; 0 where it is silent: */
    double stated_distinct;
    double stated_width_bytes;
    double stated_span_s;
    StatedOrder stated_order;
    bool counts_age; /* retention goes by it */
    double null_fraction;
    bool has_stated_nulls;
    /* Set by schema_describe_data, which keeps a domain that is already there: */
    Domain domain;
    ValueRule rule;
    ValueOrder order;
    double width_bytes; /* mean, with its length word and before TOAST */
} Column;

/* A column or an expression, in an index or a partition key. */
typedef struct {
    int32_t column;             /* NO_COLUMN for an expression */
    const char *expression_sql; /* NULL for a column */
    SqlType type;               /* TYPE_UNKNOWN for an index's expression */
    const char *options_sql;    /* its COLLATE and operator class, or NULL */
    bool descending;
    bool nulls_first;
} KeyPart;

typedef enum { INDEX_BTREE, INDEX_HASH, INDEX_GIN, INDEX_GIST, INDEX_BRIN } IndexMethod;
typedef enum { BACKS_NOTHING, BACKS_UNIQUE, BACKS_PRIMARY_KEY, BACKS_EXCLUSION } IndexConstraint;

/* A definition, which any of the table's partitions may have. */
typedef struct {
    const char *name; /* on the highest relation that has it */
    IndexMethod method;
    const char *other_method; /* such as spgist, which is priced as `method`; else NULL */
    KeyPart *parts;
    int32_t part_count;
    int32_t
        gained_parts;  /* the last of them: a new partition key, which a unique index must hold */
    int32_t *included; /* columns of INCLUDE */
    int32_t included_count;
    const char *predicate_sql; /* of a partial index */
    IndexConstraint constraint;
    int32_t fillfactor; /* 0: its method's default */
    bool unique;
    bool unused;               /* one of extra_indexes: no statement scans it */
    bool is_scanned_elsewhere; /* by statements that the scenario lacks */
} Index;

/* The indexes of one relation, as positions in Table.indexes. Alike partitions share one set. */
typedef struct {
    const int32_t *indexes;
    int32_t count;
} IndexSet;

typedef enum {
    PARTITION_NONE,
    PARTITION_RANGE,
    PARTITION_LIST,
    PARTITION_HASH,
    PARTITION_INHERITANCE,
} PartitionStrategy;

/* Inheritance has one part if its children's constraints are ordered ranges of one column, and
 * they then have BOUND_RANGE. Otherwise it has no parts, and they have BOUND_NONE. */
typedef struct {
    PartitionStrategy strategy;
    KeyPart *parts;
    int32_t part_count;
} PartitionKey;

/* A list partition of a [table] section may hold a long run of integers. It has BOUND_RANGE. */
typedef enum { BOUND_NONE, BOUND_RANGE, BOUND_LIST, BOUND_HASH, BOUND_DEFAULT } BoundKind;

typedef struct {
    BoundKind kind;
    int32_t value_count; /* of a list */
    int32_t modulus;
    int32_t remainder;
    const Datum *values; /* a list's, sorted; or a range's lower bound, one for each part */
    const Datum *upper;  /* a range's, excluded */
} PartitionBound;

/* What a CHECK constraint lets one column be: one of `values`, or if there are none, a range. */
typedef struct {
    int32_t column;
    const Datum *values;
    int32_t value_count;
    Datum lower; /* DATUM_MINVALUE and DATUM_MAXVALUE where it is open */
    Datum upper;
    bool excludes_lower;
    bool excludes_upper;
} ColumnLimit;

typedef struct {
    const char *name;
    const char *sql;
    int32_t comparisons;
    const ColumnLimit *limits; /* ANDed: those of its terms that constraint exclusion can use */
    int32_t limit_count;
    bool is_not_valid;
} CheckDefinition;

/* A node of the partition tree; node 0 is the table itself.
 *
 * A leaf is a node that stores rows: a plain one, or an inheritance parent. Leaves are
 * numbered depth first, so each node covers a run of them, and an inheritance parent is the first
 * of its own run. */
typedef struct {
    const QualifiedName *name; /* NULL: partition_name makes one up */
    int32_t parent;            /* NO_PARTITION for node 0 */
    int32_t key;               /* that divides it: a position in Table.keys, or NO_KEY */
    int32_t first_child; /* children are neighbours, in the order of their bounds, default last */
    int32_t child_count;
    int32_t first_leaf;
    int32_t end_leaf;
    PartitionBound bound;
    const IndexSet *indexes; /* never NULL. Those of a partitioned node are partitioned */
    /* If it has a name: pairs of the name of an Index, and that of its own copy. */
    Words index_names;
    const CheckDefinition *checks; /* its own, beyond Table.checks */
    int32_t check_count;
    double rows;      /* in it and below it */
    double first_row; /* of those, the earliest to arrive */
    double end_row;   /* the table's first row after the last of them */
} Partition;

typedef enum {
    ACTION_NONE,
    ACTION_RESTRICT,
    ACTION_CASCADE,
    ACTION_SET_NULL,
    ACTION_SET_DEFAULT,
} ReferentialAction;

typedef struct {
    const char *name;
    int32_t partition; /* the node that declares it */
    int32_t referenced_table;
    int32_t referenced_partition;
    int32_t columns[MAX_INDEX_COLUMNS];
    int32_t referenced_columns[MAX_INDEX_COLUMNS];
    int32_t column_count;
    ReferentialAction on_delete;
    ReferentialAction on_update;
    bool is_deferred; /* initially */
    bool is_not_valid;
} ForeignKey;

typedef enum { ON_SELECT = 1, ON_INSERT = 2, ON_UPDATE = 4, ON_DELETE = 8 } CommandBit;
typedef enum { FIRES_BEFORE, FIRES_AFTER, FIRES_INSTEAD } TriggerTiming;

typedef struct {
    const char *name;
    int32_t partition; /* the node that declares it */
    QualifiedName function;
    TriggerTiming timing;
    uint32_t commands; /* of CommandBit */
    bool for_each_row;
    int32_t *columns; /* of UPDATE OF */
    int32_t column_count;
    const char *when_sql;
    const char *definition_sql; /* the whole CREATE TRIGGER */
} Trigger;

typedef struct {
    const char *name;
    uint32_t commands; /* of CommandBit */
    bool is_restrictive;
    const char *using_sql;
    const char *check_sql;
} Policy;

/* How a table's time key is cut into equal partitions, and what now() is. */
typedef struct {
    bool is_set;
    int32_t interval_months; /* one of these two is 0 */
    double interval_s;
    double start_s;           /* NAN if not given */
    double retention_s;       /* 0: kept for ever */
    int32_t retention_months; /* not 0 if the retention is whole calendar months */
    int32_t premake;          /* partitions ahead of the present one; they hold no rows */
    double now_s;
} Calendar;

typedef struct {
    QualifiedName name;
    const char *section; /* its name in the scenario's keys: orders, as in orders.partitions */
    Origin origin;
    Column *columns;
    int32_t column_count;
    Index *indexes;
    int32_t index_count;
    PartitionKey *keys; /* each different one, once */
    int32_t key_count;
    Partition *partitions; /* at least node 0 */
    int32_t partition_count;
    int32_t *leaves; /* the node of each leaf */
    int32_t leaf_count;
    CheckDefinition *checks; /* of node 0, which every partition inherits */
    int32_t check_count;
    ForeignKey *foreign_keys; /* from this table to others */
    int32_t foreign_key_count;
    Trigger *triggers;
    int32_t trigger_count;
    Policy *policies;
    int32_t policy_count;
    int32_t fillfactor; /* of its leaves; 0 if they are filled whole */
    bool has_row_security;
    bool forces_row_security;
    bool is_unlogged;
    bool is_materialized_view;
    bool is_from_ddl;  /* else a [table] section made it, and its parent has no statistics */
    bool is_described; /* by schema_describe_data, which then leaves it alone */
    Calendar calendar;
    /* Keys of a [table] section that stand for what it cannot define: */
    int32_t oid_stride;  /* 0: follows from the version and the definition */
    int32_t check_terms; /* comparisons in each leaf's CHECK constraint, beyond its bounds */
    int32_t unpriced_foreign_keys;
    int32_t unpriced_triggers;
} Table;

static inline double table_rows(const Table *table)
{
    return table->partitions[0].rows;
}

static inline const Partition *table_leaf(const Table *table, int32_t leaf)
{
    return &table->partitions[table->leaves[leaf]];
}

static inline PartitionStrategy partition_strategy(const Table *table, int32_t partition)
{
    const int32_t key = table->partitions[partition].key;
    return key == NO_KEY ? PARTITION_NONE : table->keys[key].strategy;
}

/* Whether the node is divided declaratively, and so has no storage. */
static inline bool partition_is_partitioned(const Table *table, int32_t partition)
{
    const PartitionStrategy strategy = partition_strategy(table, partition);
    return strategy != PARTITION_NONE && strategy != PARTITION_INHERITANCE;
}

static inline bool table_has_subpartitions(const Table *table)
{
    return table->partition_count > 1 + table->partitions[0].child_count;
}

int32_t table_find_column(const Table *table, const char *name);
/* Whether a key of any level has it as a part. */
bool is_partition_key(const Table *table, int32_t column);
bool is_in_unique_index(const Table *table, int32_t column);
bool key_parts_have(const KeyPart *parts, int32_t count, int32_t column);
bool index_set_has(const IndexSet *set, int32_t index);
/* 0 for a type whose values vary in length. */
int32_t type_fixed_bytes(SqlType type);
/* A trigger before each INSERT into an inheritance parent is taken to send the row to its child. */
bool trigger_routes(const Table *table, const Trigger *trigger);
/* Whether rows that are inserted into the node go on to those below it. */
bool partition_routes_rows(const Table *table, int32_t partition);
/* Whether its leaves get a TOAST table, by the server's rule. Without DDL, none does. */
bool table_has_toast(const Table *table);

#endif
