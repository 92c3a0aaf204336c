/* Follows each session through a log's entries, and hands its transactions to their kinds. */
#ifndef PARTSIM_IMPORT_LOG_SESSIONS_H
#define PARTSIM_IMPORT_LOG_SESSIONS_H

#include "import/log/groups.h"
#include "import/log/kinds.h"

enum { MAX_SESSIONS = 10000 };

/* What is left of a log once it has been read. */
typedef struct {
    Kinds kinds;
    Groups groups;
    double first_s; /* of the statements in the file that is being read */
    double last_s;
    bool lacks_sessions;
    bool lacks_milliseconds;
    bool has_unknown_zone;
    bool lacks_groups; /* it has too many databases */
} Traffic;

typedef struct Sessions Sessions;

Sessions *sessions_new(const Known *known, Traffic *traffic);
/* An EntryHandler. */
void sessions_take(void *context, const LogEntry *entry);
/* Ends every session, and releases them. */
void sessions_finish(Sessions *sessions);

#endif
