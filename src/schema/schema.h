/* Every object that statements can name. It is built from DDL or from [table] sections, and does
 * not change once its scenario is resolved. */
#ifndef PARTSIM_SCHEMA_SCHEMA_H
#define PARTSIM_SCHEMA_SCHEMA_H

#include "schema/table.h"

enum { NO_VIEW = -1 };

typedef struct {
    QualifiedName name;
    const char *query_sql;
    Words column_names; /* if its definition lists them */
    bool is_security_barrier;
    Trigger *triggers; /* INSTEAD OF */
    int32_t trigger_count;
    Origin origin;
} View;

typedef struct {
    QualifiedName name;
    bool is_owned; /* by the column that draws from it */
} Sequence;

typedef struct {
    QualifiedName name;
    SqlType type; /* an enum, or a domain's base type */
} NamedType;

typedef enum { VOLATILITY_IMMUTABLE, VOLATILITY_STABLE, VOLATILITY_VOLATILE } Volatility;
typedef enum { LANGUAGE_SQL, LANGUAGE_PLPGSQL, LANGUAGE_OTHER } Language;

typedef struct {
    const char *name; /* NULL if it has none */
    SqlType type;
    const char *default_sql;
    bool is_input;
    bool is_output;
} RoutineArgument;

/* A function or a procedure. */
typedef struct {
    QualifiedName name;
    Language language;
    Volatility volatility;
    RoutineArgument *arguments;
    int32_t argument_count;
    SqlType returns;
    QualifiedName returned_table; /* of RETURNS [SETOF] a table; else its name is NULL */
    bool returns_set;
    bool is_procedure;
    bool is_block; /* made up for a DO statement */
    bool is_strict;
    bool is_security_definer;
    bool has_settings;          /* a SET clause, which keeps it from being inlined */
    const char *body_sql;       /* for SQL: its statements, also from BEGIN ATOMIC or RETURN */
    const char *definition_sql; /* the whole CREATE statement */
    Origin origin;
} Routine;

typedef enum {
    DETAIL_FOREIGN,
    DETAIL_QUERY,            /* of a materialized view */
    DETAIL_NOT_NULL,         /* on a column that a partition inherits */
    DETAIL_DISABLED_TRIGGER, /* its CREATE statement */
    DETAIL_OWN_TYPE,         /* of a column, which may be a domain */
} DetailKind;

/* What the DDL says of a table or a partition that matters to no query, but to later DDL. */
typedef struct {
    QualifiedName relation;
    DetailKind kind;
    const char *text; /* the SQL, or the column's name */
    QualifiedName type;
} SchemaDetail;

typedef struct {
    Table *tables;
    int32_t table_count;
    View *views;
    int32_t view_count;
    Sequence *sequences;
    int32_t sequence_count;
    NamedType *types;
    int32_t type_count;
    Routine *routines;
    int32_t routine_count;
    SchemaDetail *details;
    int32_t detail_count;
    /* What a server must run before the tables exist: CREATE SCHEMA, EXTENSION, TYPE and DOMAIN. */
    Words preamble_sql;
    Words search_path; /* empty: public, and then any schema in which the name is unique */
    bool is_from_ddl;  /* so a column that it lacks is an error */
    double now_s;      /* what now() returns */
} Schema;

/* What a relation's name stands for: a node of a table, a view or a sequence. The others are -1. */
typedef struct {
    int32_t table;
    int32_t partition;
    int32_t view;
    int32_t sequence;
} NamedRelation;

/* In all three, `name.schema` may be NULL. */
bool schema_find_relation(const Schema *schema, QualifiedName name, NamedRelation *found);
const NamedType *schema_find_type(const Schema *schema, QualifiedName name);
/* The overload that takes so many arguments, or NULL. */
const Routine *schema_find_routine(const Schema *schema, QualifiedName name, int32_t arguments);
/* Of the tables and views, for suggestions. */
Words schema_relation_names(Arena *arena, const Schema *schema);

#endif
