/* Failures, as values that travel up to the command that reports them. */
#ifndef PARTSIM_BASE_ERROR_H
#define PARTSIM_BASE_ERROR_H

#include <stdbool.h>
#include <stdint.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

typedef enum {
    ERROR_NONE,
    ERROR_INPUT,       /* bad input or usage */
    ERROR_UNSUPPORTED, /* good input that the chosen PostgreSQL version lacks */
    ERROR_SYSTEM,      /* a disk, a child process, a server */
    ERROR_INTERRUPTED,
} ErrorKind;

enum { ERROR_MESSAGE_BYTES = 2048 };

typedef struct {
    ErrorKind kind;
    char message[ERROR_MESSAGE_BYTES];
} Error;

/* Where a value was written. `file` may be a label such as "--set"; line 0 is no line. */
typedef struct {
    const char *file;
    int32_t line;
} Origin;

void error_record(Error *error, ErrorKind kind, Origin origin, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Both are false, so that a failing function can `return error_set(...)`. */
#define error_set(error, kind, ...) (error_record(error, kind, (Origin){0}, __VA_ARGS__), failed())
#define error_at(error, kind, origin, ...)                                                         \
    (error_record(error, kind, origin, __VA_ARGS__), failed())

static inline bool failed(void)
{
    return false;
}

/* Puts context in front of the message. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
