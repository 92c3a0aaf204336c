/* One SQL statement, with the statements that run behind it. */
#ifndef PARTSIM_BIND_STATEMENT_H
#define PARTSIM_BIND_STATEMENT_H

#include "bind/query.h"
#include "schema/lock_mode.h"

typedef enum {
    STATEMENT_SELECT, /* also COPY TO, and CALL or DO: a query without FROM that fires the body */
    STATEMENT_INSERT, /* also COPY FROM */
    STATEMENT_UPDATE,
    STATEMENT_DELETE,
    STATEMENT_MERGE,
    STATEMENT_BEGIN,
    STATEMENT_COMMIT,
    STATEMENT_ROLLBACK,
    STATEMENT_TRIVIAL, /* SET, SHOW and the like: a round trip, and no table */
    /* Maintenance, from here on. It stays text until it runs, on the schema as that is by then: */
    STATEMENT_COMMAND,
    STATEMENT_LOCK,
    STATEMENT_DUMP,
    STATEMENT_LATE_QUERY, /* it needs what an earlier command makes */
} StatementKind;

/* The statement that stands for all that pg_dump does inside its transaction. */
#define DUMP_SQL "pg_dump"
#define SCHEMA_DUMP_SQL "pg_dump schema_only"

typedef enum {
    SAVEPOINT_NONE,
    SAVEPOINT_DEFINE,
    SAVEPOINT_RELEASE,
    SAVEPOINT_ROLLBACK,
} SavepointAction;

typedef struct {
    const char *name;
    const char *value; /* NULL if it is reset, or is no constant */
    const Expr *expr;  /* the value; NULL if it is reset */
    bool is_local;     /* to the transaction */
} SettingChange;

typedef struct Statement Statement;

typedef enum {
    NESTED_KEY_CHECK,  /* looks for the referenced row */
    NESTED_KEY_ACTION, /* looks for referencing rows, or changes them */
    NESTED_TRIGGER,
    NESTED_ROUTINE,
} NestedKind;

typedef enum {
    PLANS_CACHED,          /* for as long as the connection lasts */
    PLANS_OF_BLOCK,        /* a DO block's are forgotten when it ends */
    PLANS_OF_SQL_FUNCTION, /* the version decides */
    PLANS_NONE,            /* EXECUTE plans its text each time */
    PLANS_NEEDLESS,        /* a simple expression of PL/pgSQL, which needs no executor either */
} NestedPlans;

typedef enum {
    GUARD_IF,
    GUARD_UNLESS,
    GUARD_COUNT,    /* a loop that runs `expr` times */
    GUARD_ELEMENTS, /* once for each element of that array */
    GUARD_ROWS,     /* once for each row of the nested statement at position `source` */
} GuardKind;

/* A branch or a loop around a nested statement. */
typedef struct Guard {
    GuardKind kind;
    const Expr *expr;
    int32_t source;
    double assumed; /* the value that stands in for one that cannot be computed */
    const struct Guard *outer;
} Guard;

/* A statement that the server runs on behalf of another. The call of a trigger or a routine is a
 * STATEMENT_TRIVIAL without a query: its node_count is its steps, and the statements of its body
 * are nested in it. Statements that share a cached plan have the same id. */
typedef struct {
    NestedKind kind;
    const char *owner; /* the name of the constraint, trigger or routine */
    const Statement *statement;
    const RangeEntry *target; /* whose changed rows fire it; NULL for a routine and in a body */
    int32_t partition;        /* the node of the target's table whose rows do */
    QueryCommand command;     /* the change that fires it */
    const Expr *call;         /* of a routine */
    const Guard *guard;       /* the innermost, or NULL */
    NestedPlans plans;
    int32_t plan_count; /* ids from the statement's own, for partitions that keep their own plans */
    double found_rows;  /* that it must find for its statement to succeed; else NAN */
    bool for_each_row;
    bool runs_before;
    bool
        is_for_moves; /* by rows that an UPDATE deletes from one partition and inserts in another */
    bool is_for_repeats; /* only by the later of several runs of an UPDATE on the same rows */
    bool is_deferred;
    bool reads_own_leaf; /* it names one leaf, and is run on that of the row which fires it */
} NestedStatement;

struct Statement {
    StatementKind kind;
    int32_t id; /* among all statements of the scenario, nested ones too */
    Origin origin;
    const char *sql; /* as written, with its :variables and without the final semicolon */
    const Query *query;
    const RangeEntry *const *entries; /* in the order in which the server first locks them */
    int32_t entry_count;
    const Query *const *queries; /* of every depth, inner ones first */
    int32_t query_count;
    const NestedStatement *nested;
    int32_t nested_count;
    int32_t parameter_count;       /* mentions of parameters */
    int32_t node_count;            /* column references, constants, operators and calls */
    const SettingChange *settings; /* made by SET above it in its script, and still in force */
    int32_t setting_count;
    const SettingChange *changes; /* that it makes itself. RESET ALL has the name "" */
    int32_t change_count;
    ExprList varying_sleeps; /* lengths in seconds, whose mean its script adds to sleep_ns */
    bool is_copy;
    bool returns_rows;
    bool same_message; /* joined to the statement before it by \; or a pipeline */
    double sleep_ns;   /* pg_sleep */
    /* As SET has left them; NAN if it has not: */
    double lock_timeout_ns;
    double statement_timeout_ns;
    bool keeps_snapshot; /* until its transaction ends, as REPEATABLE READ does */
    SavepointAction savepoint_action;
    const char *savepoint;
    /* Of maintenance: */
    bool needs_own_transaction;
    const int32_t *named_tables; /* those that exist from the start */
    int32_t named_table_count;
};

static inline bool statement_is_query(const Statement *statement)
{
    return statement->kind <= STATEMENT_MERGE;
}

static inline bool statement_is_maintenance(const Statement *statement)
{
    return statement->kind >= STATEMENT_COMMAND;
}

#endif
