/* Whether a point's server coped, and if not, why. */
#ifndef PARTSIM_RESULTS_STATUS_H
#define PARTSIM_RESULTS_STATUS_H

typedef enum { STATUS_OK, STATUS_OVERLOADED, STATUS_FAILING, STATUS_UNSUPPORTED } Status;

typedef enum {
    FAILURE_NONE,
    FAILURE_LOCK_TABLE_FULL,
    FAILURE_LOCK_TIMEOUT,
    FAILURE_STATEMENT_TIMEOUT,
    FAILURE_DEADLOCK,
    FAILURE_ROW_LOCKED,  /* NOWAIT */
    FAILURE_REFUSED,     /* a change of the schema has broken a statement */
    FAILURE_CONNECTIONS, /* more than max_connections */
    FAILURE_OVERLOAD,
    FAILURE_COUNT,
} Failure;

const char *status_name(Status status);
/* The words that every message about the failure contains. */
const char *failure_words(Failure failure);

#endif
