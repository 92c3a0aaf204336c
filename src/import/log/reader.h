/* Streams a log as entries. Each line's format is recognised by itself, so a file may begin in the
 * middle of a record, or hold several logs. */
#ifndef PARTSIM_IMPORT_LOG_READER_H
#define PARTSIM_IMPORT_LOG_READER_H

#include "import/log/entry.h"

#include <stdio.h>

enum { MAX_ENTRY_BYTES = 2 << 20 };

typedef void EntryHandler(void *context, const LogEntry *entry);

typedef struct {
    const char *prefix; /* NULL: one of those that are known */
    EntryHandler *handle;
    void *context;
    /* Counts, over all files: */
    int64_t entries;
    int64_t skipped_lines;    /* cut, foreign or too long */
    int64_t unprefixed_lines; /* of those, the ones that another prefix might match */
} LogReader;

/* `name` is for messages. */
bool log_reader_read(LogReader *reader, FILE *file, const char *name, Error *error);

#endif
