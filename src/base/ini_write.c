#include "base/ini_value.h"

#include <stdlib.h>
#include <string.h>

static bool needs_protection(const char *value, const char *marks)
{
    const size_t length = strlen(value);
    return length > 0 && (strpbrk(value, marks) != NULL || strchr("\"'|", value[0]) != NULL ||
                          strchr("\\,|", value[length - 1]) != NULL || is_space(value[0]) ||
                          is_space(value[length - 1]));
}

static void append_on_one_line(Text *text, const char *value, char quote)
{
    char *line = memory_string(value);
    for (char *at = strpbrk(line, "\r\n"); at != NULL; at = strpbrk(at, "\r\n")) {
        *at = ' ';
    }
    text_append_quoted(text, line, quote);
    free(line);
}

static void append_block(Text *text, const char *code)
{
    text_append_char(text, '|');
    while (*code != '\0') {
        const size_t length = strcspn(code, "\r\n");
        text_printf(text, "\n%s%.*s", length > 0 ? "    " : "", (int)length, code);
        code += length;
        code += *code == '\r' ? 1 : 0;
        code += *code == '\n' ? 1 : 0;
    }
}

void ini_write_entry(Text *text, const char *key, const char *value)
{
    text_printf(text, "%s =%s", key, value[0] != '\0' ? " " : "");
    if (!needs_protection(value, ";#\r\n")) {
        text_append(text, value);
    } else if (ini_is_code_key(key)) {
        append_block(text, value);
    } else {
        append_on_one_line(text, value, '\'');
    }
    text_append_char(text, '\n');
}

void ini_write_header(Text *text, const char *kind, const char *name)
{
    text_printf(text, "[%s%s", kind, name != NULL ? " " : "");
    if (name != NULL && needs_protection(name, "]\"\r\n")) {
        append_on_one_line(text, name, '"');
    } else if (name != NULL) {
        text_append(text, name);
    }
    text_append(text, "]\n");
}
