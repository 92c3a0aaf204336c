/* The records of csvlog and jsonlog. They are decoded in place, because a general parser's
 * allocations would take most of an import's time. */
#ifndef PARTSIM_IMPORT_LOG_RECORDS_H
#define PARTSIM_IMPORT_LOG_RECORDS_H

#include "import/log/fields.h"

/* Each takes terminated text, and is false if that is not one whole record. */
bool record_from_csv(LogClock *clock, char *text, LogEntry *entry);
bool record_from_json(LogClock *clock, char *text, LogEntry *entry);

#endif
