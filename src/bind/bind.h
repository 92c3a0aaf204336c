/* From the text of a statement to a Statement. */
#ifndef PARTSIM_BIND_BIND_H
#define PARTSIM_BIND_BIND_H

#include "bind/statement.h"

typedef struct BindHooks BindHooks;
typedef struct NestingState NestingState;

/* What all statements of a scenario are bound against, and add to. */
typedef struct {
    Arena *arena;
    const Schema *schema;
    int32_t statement_count; /* so far: the next statement's id */
    Words *warnings;         /* what was assumed */
    /* Without DDL, columns need no declaration: this adds one to its table, or if it is there but
     * its type is only assumed, gives it the type of its use. NULL with DDL. */
    int32_t (*declare_column)(void *declarer, int32_t table, const char *name, TypeKind type);
    void *declarer;
    /* What the script at hand has set so far, oldest first, for current_setting(): */
    const SettingChange *settings;
    int32_t setting_count;
    int64_t steps_taken;   /* beyond what the length of the SQL so far allows */
    bool follows_change;   /* a command came before, so a query that fails may bind later */
    NestingState *nesting; /* NULL at first */
} BindContext;

/* Where a statement's text stands, and what its $n and its names that are no columns mean. */
struct BindHooks {
    Origin origin;
    int32_t depth; /* of nested statements around it */
    void *context;
    /* Each may be NULL, and gives NULL for what it does not know. `name` has one or two parts, as
     * in total or new.total. */
    const Expr *(*parameter)(void *context, int32_t number);
    const Expr *(*variable)(void *context, Words name);
    /* A value that the client or a default gives to a column, drawn as the script's free variables
     * are: one for the statement, or if `rows` is not 0, an array of so many. May be NULL. */
    const Expr *(*drawn)(void *context, int32_t table, int32_t column, double rows);
    double array_length;        /* of a parameter that is an array; 0 if not stated */
    double copy_rows;           /* 0 if not stated */
    bool bypasses_row_security; /* as the statements of foreign keys do */
};

enum { MAX_STATEMENT_TABLES = 256, MAX_STATEMENT_QUERIES = 1000, MAX_BIND_WARNINGS = 200 };

enum { ASSUMED_ARRAY_LENGTH = 10 };

/* Adds a warning with its place, unless it is there already or there are too many. */
void bind_warn(BindContext *context, Origin origin, const char *format, ...) PRINTF_LIKE(3, 4);

/* Binds one statement, and through nested.h those behind it. NULL on failure. */
Statement *bind_statement(BindContext *context, const BindHooks *hooks, const char *sql,
                          Error *error);

#endif
