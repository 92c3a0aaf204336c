/* One SQL statement, reduced to what decides its cost. */
#ifndef PARTSIM_SCENARIO_STATEMENT_H
#define PARTSIM_SCENARIO_STATEMENT_H

#include "base/error.h"

typedef enum {
    LOCK_ACCESS_SHARE,
    LOCK_ROW_SHARE,
    LOCK_ROW_EXCLUSIVE,
    LOCK_SHARE_UPDATE_EXCLUSIVE,
    LOCK_SHARE,
    LOCK_SHARE_ROW_EXCLUSIVE,
    LOCK_EXCLUSIVE,
    LOCK_ACCESS_EXCLUSIVE,
    LOCK_MODE_COUNT,
} LockMode;

typedef enum {
    STATEMENT_SELECT,
    STATEMENT_INSERT,
    STATEMENT_UPDATE,
    STATEMENT_DELETE,
    STATEMENT_BEGIN,
    STATEMENT_COMMIT,
    STATEMENT_ROLLBACK,
    STATEMENT_TRIVIAL, /* SET, SHOW and the like: a round trip, and no table */
    /* Maintenance, from here on. It has one use, which names its table and partition. */
    STATEMENT_CREATE_PARTITION,
    STATEMENT_ATTACH,
    STATEMENT_DETACH,
    STATEMENT_DETACH_CONCURRENTLY,
    STATEMENT_DROP,
    STATEMENT_TRUNCATE,
    STATEMENT_ANALYZE,
    STATEMENT_LOCK,
} StatementKind;

enum { NO_VARIABLE = -1 };

/* When the server learns a value. An expression is known as late as its latest part. */
typedef enum {
    KNOWN_AT_PARSE, /* a literal */
    KNOWN_AT_BIND,  /* a :variable: a literal in a custom plan, a parameter in a generic one */
    KNOWN_AT_START, /* stable, as now() is: prunes when the executor starts */
    KNOWN_AT_RUN,   /* a scalar subquery: prunes while the executor runs */
    KNOWN_PER_ROW,  /* volatile, or beyond the model: prunes nothing */
} KnownAt;

/* scale * variable + offset, in the units of the column's keys. */
typedef struct {
    KnownAt known_at;
    int32_t variable; /* a value that the model cannot compute gets a drawn variable of its own */
    double scale;
    double offset;
} Operand;

typedef enum {
    PREDICATE_ANY_OF, /* =, IN, = ANY, or an OR of those on one column */
    PREDICATE_ABOVE,  /* > and >=; BETWEEN is one ABOVE and one BELOW */
    PREDICATE_BELOW,
    PREDICATE_OTHER, /* prunes nothing; its column is one of those that it reads */
} PredicateKind;

typedef struct {
    PredicateKind kind;
    int32_t column;
    bool inclusive;
    Operand *operands;
    int32_t operand_count;
    /* These two describe PREDICATE_OTHER. */
    bool is_equality;      /* of an expression, such as lower(email) = :e */
    int32_t *alternatives; /* of an OR of equalities on several columns: each value's column */
    int32_t alternative_count;
} Predicate;

typedef enum { ROLE_READ, ROLE_LOCK_ROWS, ROLE_INSERT, ROLE_UPDATE, ROLE_DELETE } TableRole;

/* An equality with a column of another use, from a join or from IN or EXISTS with a subquery.
 * Both uses list it. */
typedef struct {
    int32_t column;
    int32_t other_use;
    int32_t other_column;
    bool keeps_all_rows; /* of this use, as on the left of a LEFT JOIN: it cannot be looked up */
} JoinClause;

/* Besides these, `partition` is a top-level partition that the statement names directly. */
enum { WHOLE_TABLE = -1, NEXT_PARTITION = -2, DEFAULT_PARTITION = -3, PARENT_ONLY = -4 };

/* One mention of a table, at any depth of the statement. */
typedef struct {
    int32_t table;
    int32_t partition;
    TableRole role;
    /* ANDed, with those that equalities imply: a.id = b.id and a.id = 1 gives b.id = 1.
     * For ROLE_INSERT: one ANY_OF per partition key column, with an operand per row of VALUES. */
    Predicate *predicates;
    int32_t predicate_count;
    JoinClause *joins;
    int32_t join_count;
    int32_t order_column; /* first ORDER BY or min/max column if it is this use's, or NO_COLUMN */
    bool descending;
    bool must_sort;         /* no index has that order of nulls */
    bool min_max;           /* the query is min() or max() of order_column alone */
    double limit;           /* 0: none, or one that does not stop this scan early */
    bool limit_is_inner;    /* it is a subquery's, so it comes before any join */
    int32_t repeats;        /* correlated subqueries around it, which run for each outer row */
    int32_t output_columns; /* that the query needs from it; -1 is all */
    bool updates_indexed_column;
    bool updates_key;
    double inserted_rows; /* 0: as many as the other uses give */
    bool on_conflict;
    bool updates_on_conflict; /* DO UPDATE */
} TableUse;

typedef struct {
    StatementKind kind;
    int32_t id; /* position among all statements of the scenario */
    Origin origin;
    const char *sql; /* as written, with its :variables and without the final semicolon */
    TableUse *uses;  /* the target of a write comes first */
    int32_t use_count;
    int32_t parameter_count; /* mentions of :variables */
    int32_t node_count;      /* column references, constants, operators and calls */
    int32_t query_count;     /* 1, and 1 more for each subquery, CTE or arm of a set operation */
    int32_t aggregate_count;
    bool groups; /* GROUP BY or DISTINCT */
    bool sorts;
    bool returns_rows;
    bool same_message;  /* joined to the statement before it by \; or a pipeline */
    double sleep_ns;    /* pg_sleep */
    LockMode lock_mode; /* of STATEMENT_LOCK */
} Statement;

static inline bool statement_is_query(const Statement *statement)
{
    return statement->kind <= STATEMENT_DELETE;
}

static inline bool statement_is_maintenance(const Statement *statement)
{
    return statement->kind >= STATEMENT_CREATE_PARTITION;
}

#endif
