/* Results go to standard output; notes, warnings and progress to standard error. */
#ifndef PARTSIM_CLI_CONSOLE_H
#define PARTSIM_CLI_CONSOLE_H

#include "base/text.h"

/* Writes to standard output, unbuffered. Fails on a full disk or a closed pipe. */
bool console_output(const Text *text, Error *error);
bool console_output_and_free(Text *text, Error *error);

/* Each prints one line on standard error; the newline is added. */
void console_note(const char *format, ...) PRINTF_LIKE(1, 2);
void console_warning(const char *format, ...) PRINTF_LIKE(1, 2);
void console_error(const char *format, ...) PRINTF_LIKE(1, 2);
void console_warnings(const char *const *warnings, int32_t count);

#endif
