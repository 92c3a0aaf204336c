#include "cli/console.h"

#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool console_output(const Text *text, Error *error)
{
    return descriptor_write(STDOUT_FILENO, text_string(text), text->length) ||
           error_set(error, ERROR_SYSTEM, "cannot write to standard output: %s", strerror(errno));
}

bool console_output_and_free(Text *text, Error *error)
{
    const bool written = console_output(text, error);
    text_free(text);
    return written;
}

/* As https://no-color.org asks, an empty NO_COLOR does not count. */
static bool wants_colour(void)
{
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return (no_color == NULL || no_color[0] == '\0') && terminal != NULL &&
           strcmp(terminal, "dumb") != 0 && isatty(STDERR_FILENO) == 1;
}

PRINTF_LIKE(3, 0)
static void print_line(const char *label, const char *colour, const char *format, va_list arguments)
{
    Text line = {0};
    if (label != NULL && wants_colour()) {
        text_printf(&line, "partsim: \033[%sm%s:\033[0m ", colour, label);
    } else if (label != NULL) {
        text_printf(&line, "partsim: %s: ", label);
    }
    text_vprintf(&line, format, arguments);
    text_append_char(&line, '\n');
    (void)descriptor_write(STDERR_FILENO, text_string(&line), line.length);
    text_free(&line);
}

void console_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(NULL, NULL, format, arguments);
    va_end(arguments);
}

void console_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("warning", "1;33", format, arguments);
    va_end(arguments);
}

void console_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("error", "1;31", format, arguments);
    va_end(arguments);
}

void console_warnings(const char *const *warnings, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        console_warning("%s", warnings[i]);
    }
}
