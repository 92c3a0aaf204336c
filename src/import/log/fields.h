/* The fields that all formats of a log share. */
#ifndef PARTSIM_IMPORT_LOG_FIELDS_H
#define PARTSIM_IMPORT_LOG_FIELDS_H

#include "import/log/entry.h"

/* Lines come many to a minute, so the last one's is remembered. `{0}` is ready. */
typedef struct {
    char minute[17];
    double minute_s;
} LogClock;

/* Reads 2026-01-31 12:30:15.123 UTC from terminated text. Returns its end, or NULL. */
const char *field_time(LogClock *clock, const char *text, LogEntry *entry);
/* The 17 of 3/17. */
uint64_t field_transaction(Slice text);
Severity field_severity(Slice text);
uint64_t slice_hash(uint64_t key, Slice text);

#endif
