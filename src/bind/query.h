/* A query whose names are resolved, with its views expanded, its row-security policies added, and
 * those SQL functions inlined that the server inlines. Nothing here depends on the version. */
#ifndef PARTSIM_BIND_QUERY_H
#define PARTSIM_BIND_QUERY_H

#include "bind/expr.h"
#include "schema/lock_mode.h"

typedef enum {
    ENTRY_TABLE,
    ENTRY_SUBQUERY, /* also a view, and an inlined function */
    ENTRY_CTE,
    ENTRY_FUNCTION,
    ENTRY_VALUES,
} EntryKind;

typedef enum {
    ROLE_READ,
    ROLE_LOCK_ROWS, /* FOR UPDATE and its kin */
    ROLE_INSERT,
    ROLE_UPDATE,
    ROLE_DELETE,
    ROLE_MERGE,
} TableRole;

typedef struct {
    const char *name;
    const Query *query;
    int32_t reference_count;
    bool is_materialized; /* it says so, writes, is recursive or is volatile */
    bool is_recursive;    /* its own references to itself are ENTRY_VALUES of one unknown row */
} Cte;

/* A table's own expressions, over the columns of one entry. Each is NULL for a bare column. */
typedef struct {
    const Expr *const *const *index_parts; /* by index, then by part */
    const Expr *const *index_predicates;   /* by index; NULL unless it is partial */
    const Expr *const *const *key_parts;   /* by partition key, then by part */
} TableExpressions;

/* One mention of a table or of another source of rows. */
struct RangeEntry {
    EntryKind kind;
    int32_t number; /* its position in Statement.entries, which holds those of every depth */
    const char *alias;
    TableRole role;   /* of a view too, which is locked in that role's mode */
    RowMode row_mode; /* these two are of ROLE_LOCK_ROWS */
    RowWaitPolicy row_wait;
    /* ENTRY_TABLE: */
    const Table *table;
    int32_t table_number;
    int32_t partition; /* the node that the statement names */
    bool is_only;
    TableExpressions expressions;
    ExprList policies; /* row security: conditions that are tested before the query's own */
    /* ENTRY_SUBQUERY: */
    const Query *query;
    int32_t view; /* or NO_VIEW */
    bool is_security_barrier;
    /* The other kinds: */
    int32_t sequence; /* that is read as a table, or NO_SEQUENCE */
    const Cte *cte;
    const Expr *function;
    bool has_ordinality;  /* its last column numbers the function's rows */
    const ExprList *rows; /* of VALUES */
    int32_t row_count;
    const SqlType *column_types; /* of any entry that is no table */
    Words column_names;
};

typedef enum { JOIN_INNER, JOIN_LEFT, JOIN_FULL, JOIN_SEMI, JOIN_ANTI } JoinType;

/* FROM. A comma is an inner join without a condition, and a right join is turned round. */
typedef struct JoinTree {
    const RangeEntry *entry; /* NULL for a join */
    JoinType type;
    const struct JoinTree *left;
    const struct JoinTree *right;
    const Expr *condition;
} JoinTree;

typedef struct {
    const Expr *expr;
    bool descending;
    bool nulls_first;
} SortKey;

typedef struct {
    const SortKey *keys;
    int32_t count;
} SortOrder;

typedef struct {
    int32_t column;
    const Expr *value;
} Assignment;

typedef enum {
    COMMAND_SELECT,
    COMMAND_INSERT,
    COMMAND_UPDATE,
    COMMAND_DELETE,
    COMMAND_MERGE
} QueryCommand;

/* What is done to the target's rows. An INSERT assigns every column, its defaults too. */
typedef struct {
    QueryCommand command; /* INSERT, UPDATE or DELETE */
    const Assignment *assignments;
    int32_t assignment_count;
    const Expr *condition; /* of a WHEN clause or of DO UPDATE, or NULL */
} WriteAction;

typedef enum { CONFLICT_NONE, CONFLICT_DO_NOTHING, CONFLICT_DO_UPDATE } OnConflict;
typedef enum { SET_NONE, SET_UNION_ALL, SET_UNION, SET_INTERSECT, SET_EXCEPT } SetOperation;

struct Query {
    QueryCommand command;
    /* NULL if it reads nothing. UPDATE and DELETE have their target in it. So has MERGE, on the
     * right of a left join if it can insert. INSERT has its source: nothing for one row of VALUES,
     * and else one entry. A set operation has its arms, as subqueries in a chain of inner joins
     * without conditions, and its outputs are the first arm's columns. */
    const JoinTree *from;
    SetOperation set_operation;
    const Expr *where;
    ExprList outputs; /* or RETURNING */
    Words output_names;
    ExprList groups;
    const Expr *having;
    bool is_aggregated; /* it has aggregates, GROUP BY or HAVING */
    bool has_windows;
    ExprList window_groups; /* what every window is partitioned by */
    SortOrder window_order; /* of the first window: its PARTITION BY, and then its ORDER BY */
    bool has_set_outputs;   /* a set-returning function among the outputs */
    ExprList distinct;      /* the outputs, or those of DISTINCT ON */
    SortOrder order;
    const Expr *limit;
    const Expr *offset;
    bool locks_rows;
    const Cte *const *ctes;
    int32_t cte_count;
    const RangeEntry *target;
    const WriteAction *actions; /* one; the WHEN clauses of MERGE; or INSERT and its DO UPDATE */
    int32_t action_count;
    OnConflict on_conflict;
    bool names_arbiter; /* ON CONFLICT names columns or a constraint */
    /* A write to a view with an INSTEAD OF trigger is a SELECT of the rows that fire it: */
    const RangeEntry *instead_of;
    const WriteAction *instead_action; /* assigns columns of the view */
    /* These cover its subqueries too: */
    ExprList outer_columns; /* that it reads of queries around it, or of entries beside it */
    Volatility volatility;
    bool has_parameters;
};

/* Walks each expression of the query itself and of its entries, but not those of other queries. */
void query_walk(const Query *query, ExprVisitor *visit, void *context);
/* The query behind a subquery or a CTE; else NULL. */
const Query *entry_query(const RangeEntry *entry);
/* Whether a partition key of the table has the column as a part, or in an expression. */
bool entry_key_reads(const RangeEntry *entry, int32_t column);
/* What a subquery or a CTE gives as that column; NULL for any other expression. */
const Expr *column_definition(const Expr *column);
/* The table's column that a value shows, through subqueries and CTEs; else NULL. */
const Expr *column_origin(const Expr *value);
/* NULL if the action leaves the column alone. */
const Expr *assigned_value(const WriteAction *action, int32_t column);
int32_t entry_column_count(const RangeEntry *entry);

#endif
