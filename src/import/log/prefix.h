/* The lines of a stderr log, which begin as log_line_prefix says. */
#ifndef PARTSIM_IMPORT_LOG_PREFIX_H
#define PARTSIM_IMPORT_LOG_PREFIX_H

#include "import/log/fields.h"

enum { MAX_PREFIX_BYTES = 200 };

/* The prefixes that are recognised; NULL past the last. */
const char *known_prefix(int32_t position);
bool prefix_check(const char *prefix, Error *error);
/* Fills in what the prefix tells, and the message. `label` is LOG, DETAIL and the like. The line is
 * terminated. */
bool prefix_match(const char *prefix, LogClock *clock, Slice line, LogEntry *entry, Slice *label);

#endif
