#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

static void keep_message(Error *error, Text *message)
{
    (void)snprintf(error->message, sizeof error->message, "%s", text_string(message));
    text_free(message);
}

void error_record(Error *error, ErrorKind kind, Origin origin, const char *format, ...)
{
    Text message = {0};
    if (origin.file != NULL && origin.line > 0) {
        text_printf(&message, "%s:%d: ", origin.file, origin.line);
    } else if (origin.file != NULL) {
        text_printf(&message, "%s: ", origin.file);
    }
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    error->kind = kind;
    keep_message(error, &message);
}

void error_prefix(Error *error, const char *format, ...)
{
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    text_append(&message, error->message);
    keep_message(error, &message);
}
