/* Counts statements and transactions for their group of clients. */
#ifndef PARTSIM_IMPORT_LOG_GROUP_COUNTS_H
#define PARTSIM_IMPORT_LOG_GROUP_COUNTS_H

#include "import/log/groups.h"
#include "import/log/messages.h"
#include "import/log/transaction.h"

/* Entries are written a little out of order. Further back, it is an earlier file. */
#define MOST_DISORDER_S 5.0

/* One statement of a message. */
typedef struct {
    const LogEntry *entry;
    const Message *message;
    LoggedStep step;
    Slice sql;
    Slice parameters;
} Arrival;

/* Before the statement is added to its transaction. */
void group_count_statement(LoggedGroup *group, Transaction *transaction, const Arrival *arrival,
                           double parses);
/* `last_end_s` is that of the session's transaction before; 0 if there was none. */
void group_count_transaction(LoggedGroup *group, const Transaction *transaction, double last_end_s);
/* Of a statement that has been counted, which may be logged a line later. */
void group_count_duration(LoggedGroup *group, const Transaction *transaction, double duration_ms);

#endif
