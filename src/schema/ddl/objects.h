/* The objects that DDL has made so far. Later statements rename, move and drop them, so they point
 * to each other and name their columns; positions and typed values come once the last is read. */
#ifndef PARTSIM_SCHEMA_DDL_OBJECTS_H
#define PARTSIM_SCHEMA_DDL_OBJECTS_H

#include "schema/schema.h"

typedef struct DdlRelation DdlRelation;
typedef struct DdlType DdlType;
typedef struct DdlRoutine DdlRoutine;

typedef struct {
    SqlType type;
    const DdlType *named; /* the schema's own type, if it is one */
} DdlTypeUse;

typedef struct {
    Column column; /* but for its type and its sequence */
    DdlTypeUse type;
    const DdlRelation *sequence;
    const Column *described; /* in the schema that a SchemaState was opened with, or NULL */
} DdlColumn;

struct DdlType {
    QualifiedName name;
    bool is_dropped;
    Words *labels;              /* of an enum */
    DdlColumn base;             /* of a domain: its type, default and NOT NULL */
    bool has_check;             /* of a domain */
    const char *definition_sql; /* of any other: what follows its name */
    DdlColumn *attributes;      /* of a composite type */
    int32_t attribute_count;
};

typedef struct {
    const char *column; /* NULL for an expression */
    const char *name;   /* of an expression, in the name of its index */
    KeyPart part;
} DdlKeyPart;

/* Its arrays are shared among partitions, and so are never changed. */
typedef struct {
    Index index; /* but for its parts and its included columns */
    const DdlKeyPart *parts;
    Words included;
    const char *signature; /* the same for equal definitions */
    int32_t serial;        /* its own among all indexes that the reader has made */
    int32_t parent_serial; /* of the partitioned index that it is attached to, or 0 */
} DdlIndex;

typedef enum { TERM_BELOW, TERM_UP_TO, TERM_AMONG, TERM_FROM, TERM_ABOVE } TermKind;

/* A comparison of a column with constants. */
typedef struct {
    const char *column;
    TermKind kind;
    Words literals;
    TypeKind cast;  /* of the constants, or TYPE_UNKNOWN */
    bool is_stable; /* the result depends on the time zone, so the planner cannot use it */
} DdlTerm;

typedef struct {
    CheckDefinition check; /* but for its limits */
    const DdlTerm *terms;
    int32_t term_count;
    bool is_inheritable;
    bool is_valid;
} DdlCheck;

typedef struct {
    ForeignKey key; /* its name, its actions and whether it is deferred */
    Words columns;
    DdlRelation *referenced;
    Words referenced_columns;
} DdlForeignKey;

typedef struct {
    Trigger trigger; /* but for its columns and its definition */
    Words columns;
    const DdlRoutine *routine; /* NULL if the files do not define it */
    bool function_has_schema;
    bool is_constraint;
    bool is_disabled;
    const char *events_sql;    /* between its name and ON */
    const char *options_sql;   /* between the table's name and WHEN or EXECUTE */
    const char *arguments_sql; /* of the function */
} DdlTrigger;

typedef struct {
    Policy policy;
    const char *roles; /* "" for all */
} DdlPolicy;

struct DdlRoutine {
    Routine routine;
    bool is_dropped;
    const char *signature;       /* the types of its input arguments */
    const char *tail_sql;        /* its definition, after its name */
    const DdlRelation *returned; /* of RETURNS [SETOF] a table */
    DdlRoutine *overload;        /* the one before it with that name */
    int32_t number;              /* in the order of creation */
};

/* A place in a view's query that names a relation. */
typedef struct {
    DdlRelation *relation;
    QualifiedName name_then;
    int32_t start;
    int32_t end;
    bool has_alias;
    bool is_plain;      /* the name alone finds it under the default search path */
    Words column_names; /* pairs, in the order of renaming: a column's old name, and its new one */
} DdlReference;

typedef struct {
    const char *query_sql;
    Words column_names;
    bool is_recursive;
    bool is_security_barrier;
    DdlReference *references; /* in the order of the text */
    int32_t reference_count;
} DdlView;

typedef enum { DDL_TABLE, DDL_VIEW, DDL_SEQUENCE } DdlKind;

struct DdlRelation {
    DdlKind kind;
    QualifiedName name;
    Origin origin;
    int32_t number; /* in the order of creation */
    int32_t fillfactor;
    bool is_dropped;
    bool is_unlogged;
    bool is_foreign;
    bool is_temporary;
    bool is_materialized_view;
    bool has_guessed_columns; /* from a query, so there may be more */
    bool has_row_security;
    bool forces_row_security;

    /* A child has only the columns, checks, foreign keys and triggers that it does not inherit. */
    DdlColumn *columns;
    int32_t column_count;
    DdlIndex *indexes;
    int32_t index_count;
    DdlCheck *checks;
    int32_t check_count;
    DdlForeignKey *foreign_keys;
    int32_t foreign_key_count;
    DdlTrigger *triggers;
    int32_t trigger_count;
    DdlPolicy *policies;
    int32_t policy_count;
    Words not_null_columns;   /* of those that it inherits, beyond the parent's own NOT NULL */
    Words unproved_not_nulls; /* the names of its NOT NULL constraints that are NOT VALID */

    PartitionStrategy strategy; /* of PARTITION BY */
    DdlKeyPart *key;
    int32_t key_count;
    PartitionBound bound; /* its values are still literals, as DATUM_TEXT, and in any order */
    Origin bound_origin;
    int32_t bound_statement; /* how many statements came before that one */
    DdlRelation *parent;
    DdlRelation *first_child;
    DdlRelation *last_child;
    DdlRelation *previous;
    DdlRelation *next;

    DdlView view;             /* also of a materialized view */
    const DdlRelation *owner; /* of a serial or identity column's sequence */
    DdlRelation **dependents; /* views and tables that have named it; they may no longer */
    int32_t dependent_count;

    /* Its place in the finished schema, among its kind; -1 until it has one. */
    int32_t position;
    int32_t node;
};

#endif
