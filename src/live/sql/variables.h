/* The variables that a client holds for a script. pgbench's are numbers, so SQL turns them into
 * values of other types. */
#ifndef PARTSIM_LIVE_SQL_VARIABLES_H
#define PARTSIM_LIVE_SQL_VARIABLES_H

#include "live/sql/key_match.h"
#include "live/sql/names.h"

/* pgbench takes no more than 255 in a statement. */
enum { MAX_SENT_ELEMENTS = 200 };

typedef enum {
    SENT_AS_SET,   /* by the script's own \set, or by pgbench */
    SENT_CAPTURED, /* by \gset or \aset */
    SENT_DRAWN,    /* from the values of a free variable */
    SENT_FETCHED,  /* what an earlier query made of the drawn numbers: see sent_variables */
    SENT_FRESH,    /* a free variable that goes into a unique column: a value that no row has */
    SENT_WRAPPED,  /* the script's own value, wrapped round into the ids that exist */
    SENT_MATCHED,  /* its own value gives way to one that completes a composite foreign key */
} Sending;

typedef struct {
    Sending sending;
    const char *name;         /* in the SQL that is sent */
    int32_t variable;         /* of the script */
    const FreeVariable *free; /* NULL if the script sets it */
    int32_t element;          /* of an array, each of which is a variable of its own */
    Domain domain;            /* of the draws, of the fresh values or of the ids */
    KeyMatch match;
} SentVariable;

typedef struct {
    SentVariable *items;
    int32_t count;
} SentVariables;

/* A generic plan would convert a number anew for each row that it tests, which an application's
 * own parameter spares it. So a prepared statement gets the values that no index looks for
 * as the results of an earlier query. */
SentVariables sent_variables(const SqlTarget *target, const Script *script, Protocol protocol);
/* The value in its type, from the sent numbers of the free variable. */
const char *converted_variable_sql(const SqlTarget *target, SentVariables variables,
                                   const FreeVariable *free);
/* What stands for a :variable or a $n in that statement of the script; NULL if it stays. */
const char *sent_variable_sql(const SqlTarget *target, const Script *script,
                              SentVariables variables, const SqlPiece *piece, int32_t statement);
/* The variable that begins the range which this one ends; NULL if it ends none. */
const SentVariable *sent_range_start(const Script *script, SentVariables variables,
                                     const SentVariable *end);
/* The number with which locks are counted. */
double sent_number_at_one(const SentVariable *variable);
/* A number from its domain, so far along it. */
double sent_number_at(const SentVariable *variable, double share);

#endif
