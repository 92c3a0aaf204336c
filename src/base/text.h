/* A growing string. `Text text = {0}` is empty. */
#ifndef PARTSIM_BASE_TEXT_H
#define PARTSIM_BASE_TEXT_H

#include "base/error.h"

#include <stdarg.h>
#include <stddef.h>

typedef struct {
    char *bytes;
    size_t length;
    size_t capacity;
} Text;

void text_append_bytes(Text *text, const char *bytes, size_t length);
void text_append(Text *text, const char *string);
void text_append_char(Text *text, char character);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Never NULL; valid until the text changes. */
const char *text_string(const Text *text);
void text_clear(Text *text);
void text_free(Text *text);

#endif
