/* What the server's messages about statements and connections say. */
#ifndef PARTSIM_IMPORT_LOG_MESSAGES_H
#define PARTSIM_IMPORT_LOG_MESSAGES_H

#include "import/log/entry.h"

typedef enum {
    MESSAGE_OTHER,
    MESSAGE_QUERY, /* of the simple protocol */
    MESSAGE_PARSE,
    MESSAGE_BIND,
    MESSAGE_EXECUTE,
    MESSAGE_FETCH,    /* more rows of the last execution */
    MESSAGE_DURATION, /* without a statement */
    MESSAGE_CONNECTION,
    MESSAGE_DISCONNECTION,
} MessageKind;

typedef struct {
    MessageKind kind;
    bool has_duration; /* so it was logged after the work, and not before */
    bool is_named;
    double duration_ms;
    const char *sql;
    Slice parameters; /* $1 = '7', $2 = NULL */
} Message;

Message message_of(const LogEntry *entry);
/* The entry with the role, database and application that "connection authorized" names. */
LogEntry message_connection(const LogEntry *entry);
/* For EXECUTE in SQL: the prepared statement, which only the detail has, and its arguments in the
 * form of parameters. NULL without that detail. */
const char *message_prepared(const LogEntry *entry, Slice execute, Text *parameters);

#endif
