/* One message of a server's log, whatever the format. */
#ifndef PARTSIM_IMPORT_LOG_ENTRY_H
#define PARTSIM_IMPORT_LOG_ENTRY_H

#include "base/words.h"

#include <string.h>

/* Bytes that are not terminated. */
typedef struct {
    const char *start;
    size_t length;
} Slice;

typedef enum { SEVERITY_OTHER, SEVERITY_LOG, SEVERITY_ERROR } Severity;

/* What the log does not tell is empty or 0. The last three slices are terminated. */
typedef struct {
    double time_s;
    bool has_milliseconds;
    bool has_unknown_zone;
    Severity severity;
    uint64_t session;
    uint64_t transaction; /* the virtual one's number in its backend */
    Slice role;
    Slice database;
    Slice application;
    Slice message;
    Slice detail;
    Slice statement; /* that failed */
} LogEntry;

static inline bool slice_is(Slice slice, const char *text)
{
    return slice.length == strlen(text) && memcmp(slice.start, text, slice.length) == 0;
}

/* Passes `prefix`, if the slice begins with it. */
static inline bool slice_take(Slice *slice, const char *prefix)
{
    const size_t length = strlen(prefix);
    if (slice->length < length || memcmp(slice->start, prefix, length) != 0) {
        return false;
    }
    *slice = (Slice){slice->start + length, slice->length - length};
    return true;
}

static inline Slice slice_between(const char *start, const char *end)
{
    return (Slice){start, (size_t)(end - start)};
}

static inline Slice slice_of(const char *text)
{
    return (Slice){text, strlen(text)};
}

#endif
