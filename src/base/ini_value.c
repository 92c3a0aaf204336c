#include "base/ini_value.h"

#include <string.h>
#include <strings.h>

enum { TAB_COLUMNS = 8, LONGEST_COMMAND = 16, SHORTEST_MISSPELT_COMMAND = 5 };

static const char *const SQL_COMMANDS[] = {
    "abort",   "alter",   "analyse", "analyze", "begin",  "call",       "checkpoint",
    "close",   "cluster", "commit",  "copy",    "create", "deallocate", "declare",
    "delete",  "discard", "do",      "drop",    "end",    "execute",    "explain",
    "fetch",   "grant",   "insert",  "listen",  "lock",   "merge",      "notify",
    "prepare", "refresh", "reindex", "release", "reset",  "rollback",   "savepoint",
    "select",  "set",     "show",    "start",   "table",  "truncate",   "update",
    "vacuum",  "values",  "with",
};

bool ini_next_line(IniLines *lines)
{
    if (lines->rest == NULL) {
        return false;
    }
    char *end = strchr(lines->rest, '\n');
    lines->line = lines->rest;
    lines->rest = end != NULL && end[1] != '\0' ? end + 1 : NULL;
    if (end != NULL) {
        *end = '\0';
    }
    lines->origin.line++;
    return true;
}

bool ini_is_blank(const char *text)
{
    return strchr(";#", *skip_spaces(text)) != NULL;
}

bool ini_is_code_key(const char *key)
{
    return strcmp(key, "sql") == 0 || ends_with(key, ".sql");
}

static size_t indent_columns(const char *line)
{
    size_t columns = 0;
    for (; *line == ' ' || *line == '\t'; line++) {
        columns += *line == '\t' ? TAB_COLUMNS - columns % TAB_COLUMNS : 1;
    }
    return columns;
}

/* The next line with text if it is indented more deeply than `key_indent`, or else NULL. */
static const char *deeper_line(const IniLines *lines, size_t key_indent)
{
    if (lines->rest == NULL) {
        return NULL;
    }
    const char *text = skip_spaces(lines->rest);
    const char *line = text;
    while (line > lines->rest && line[-1] != '\n') {
        line--;
    }
    return *text != '\0' && indent_columns(line) > key_indent ? line : NULL;
}

static void trim_end(Text *text)
{
    while (text->length > 0 && is_space(text->bytes[text->length - 1])) {
        text->bytes[--text->length] = '\0';
    }
}

static char last_of(const Text *text)
{
    if (text->bytes == NULL || text->length == 0) {
        return '\0';
    }
    return text->bytes[text->length - 1];
}

/* After a final backslash. */
static bool continue_line(IniLines *lines, Text *value, Error *error)
{
    value->bytes[--value->length] = '\0';
    return ini_next_line(lines) ||
           error_at(error, ERROR_INPUT, lines->origin,
                    "the file ends after a backslash, which continues a value on the next line");
}

/* "Patch #5" keeps its number. */
static bool starts_comment(const char *at)
{
    return is_space(at[-1]) && (at[0] == ';' || (at[0] == '#' && !is_digit(at[1])));
}

static void append_until_comment(const char *start, Text *value)
{
    bool quoted = false;
    const char *at = start;
    for (; *at != '\0' && (quoted || at == start || !starts_comment(at)); at++) {
        quoted = quoted != (*at == '"');
    }
    text_append_bytes(value, start, (size_t)(at - start));
    trim_end(value);
}

static bool read_plain(IniLines *lines, const char *start, Text *value, Error *error)
{
    const size_t key_indent = indent_columns(lines->line);
    for (;;) {
        if (!ini_is_blank(start) || (start[0] == '#' && is_digit(start[1]))) {
            append_until_comment(start, value);
        }
        const char last = last_of(value);
        const char *next = last == ',' || last == '|' ? deeper_line(lines, key_indent) : NULL;
        if (last == '\\') {
            if (!continue_line(lines, value, error)) {
                return false;
            }
        } else if (next != NULL && next == lines->rest && ini_next_line(lines)) {
            text_append_char(value, ' ');
        } else {
            return true;
        }
        start = skip_spaces(lines->line);
    }
}

/* The first quote that is not doubled. */
static const char *closing_quote(const char *start)
{
    const char *at = strchr(start + 1, *start);
    while (at != NULL && at[1] == *start) {
        at = strchr(at + 2, *start);
    }
    return at;
}

/* SQL's own quotes come in pairs, and need no doubling. */
static const char *closing_quote_of_sql(const char *start)
{
    const char *at = strchr(start + 1, *start);
    while (at != NULL && at[1] != '\0' && !(is_space(at[1]) && ini_is_blank(at + 1))) {
        at = strchr(at + 1, *start);
        at = at != NULL ? strchr(at + 1, *start) : NULL;
    }
    return at;
}

static void append_unquoted(const char *start, const char *close, Text *value)
{
    for (const char *at = start + 1; at < close; at++) {
        text_append_char(value, *at);
        at += at[0] == *start && at[1] == *start ? 1 : 0;
    }
}

/* Whether SQL goes on after a semicolon, rather than a comment in words. */
static bool starts_statement(const char *text)
{
    text = skip_spaces(text);
    char word[LONGEST_COMMAND] = {0};
    size_t length = 0;
    for (; is_letter(text[length]) && length < LONGEST_COMMAND - 1; length++) {
        word[length] = lower_case(text[length]);
    }
    if (length == 0) {
        return *text == '\0' || *text == '\\' || starts_with(text, "--") ||
               starts_with(text, "/*") || strncasecmp(text, "(select", strlen("(select")) == 0;
    }
    const Words commands = {(const char **)SQL_COMMANDS, LENGTH_OF(SQL_COMMANDS)};
    /* A misspelt command must reach the SQL parser, which will refuse it. */
    const char *nearest = words_nearest(commands, word);
    return words_find(commands, word) >= 0 ||
           (nearest != NULL && length >= SHORTEST_MISSPELT_COMMAND && nearest[0] == word[0] &&
            strlen(nearest) > SHORTEST_MISSPELT_COMMAND && strlen(nearest) >= length);
}

/* Whether what follows a # is plainly the rest of an operator, or its operand. */
static bool continues_operator(const char *text)
{
    if (*text == '>' || *text == '-') {
        return true;
    }
    text = skip_spaces(text);
    size_t length = 0;
    while (is_letter(text[length])) {
        length++;
    }
    const char after = text[length];
    return is_digit(after) || after == '_' || after == '(' ||
           (after == '.' && is_letter(text[length + 1])) ||
           (length == 0 && after != '\0' && strchr(":'\"$", after) != NULL);
}

/* Follows SQL's quotes and comments from line to line. */
typedef struct {
    const char *closer; /* of the one that we are in, or NULL */
    size_t closer_length;
    bool backslash_escapes;
} SqlQuoting;

/* Steps over one character, or over one opening or closing mark. */
static const char *step_over_sql(SqlQuoting *quoting, const char *at, const char *line)
{
    if (quoting->closer != NULL) {
        if (strncmp(at, quoting->closer, quoting->closer_length) == 0) {
            quoting->closer = NULL;
            return at + quoting->closer_length;
        }
        return at + (quoting->backslash_escapes && at[0] == '\\' && at[1] != '\0' ? 2 : 1);
    }
    size_t length = 1;
    if (starts_with(at, "--")) {
        length = strlen(at);
    } else if (starts_with(at, "/*")) {
        *quoting = (SqlQuoting){"*/", 2, false};
        length = 2;
    } else if (*at == '\'' || *at == '"') {
        const bool escapes = *at == '\'' && at > line && lower_case(at[-1]) == 'e' &&
                             (at - 1 == line || !is_letter(at[-2]));
        *quoting = (SqlQuoting){at, 1, escapes};
    } else if (*at == '$') {
        while (is_letter(at[length]) || at[length] == '_') {
            length++;
        }
        if (at[length] == '$') {
            *quoting = (SqlQuoting){at, ++length, false};
        }
    }
    return at + length;
}

static bool append_sql_line(const IniLines *lines, const char *start, SqlQuoting *quoting,
                            Text *value, Error *error)
{
    const char *at = start;
    for (; *at != '\0'; at = step_over_sql(quoting, at, start)) {
        if (quoting->closer != NULL || (at > start && !is_space(at[-1]))) {
            continue;
        }
        if (*at == ';' && !starts_statement(at + 1)) {
            break;
        }
        if (*at == '#') {
            if (at < start + 2 || is_space(at[-2]) || at[-2] == ';' || at[-1] == '\t') {
                break;
            }
            if (!continues_operator(at + 1)) {
                return error_at(error, ERROR_INPUT, lines->origin,
                                "sql: this # could start a comment or be SQL's XOR; put two spaces "
                                "before a comment, and none around the operator");
            }
        }
    }
    text_append_bytes(value, start, (size_t)(at - start));
    if (at > start) {
        trim_end(value);
    }
    return true;
}

static bool is_header(const char *line)
{
    const char *text = skip_spaces(line);
    return text[0] == '[' && is_letter(text[1]);
}

/* Blank lines are kept, so that an error in the SQL names the right line of the file. */
static void advance_to(IniLines *lines, const char *line, IniEntry *entry, Text *value)
{
    while (lines->line != line && ini_next_line(lines)) {
        if (value->length > 0) {
            text_append_char(value, '\n');
        } else {
            entry->origin = lines->origin;
        }
    }
}

static bool read_sql(IniLines *lines, const char *start, IniEntry *entry, Text *value, Error *error)
{
    const size_t key_indent = indent_columns(lines->line);
    SqlQuoting quoting = {0};
    for (;;) {
        const size_t before = value->length;
        const bool is_comment = quoting.closer == NULL && ini_is_blank(start) &&
                                *skip_spaces(start + (*start == ';' ? 1 : 0)) != '\0';
        if (!is_comment && !append_sql_line(lines, start, &quoting, value, error)) {
            return false;
        }
        if (value->length > before && last_of(value) == '\\') {
            if (!continue_line(lines, value, error)) {
                return false;
            }
        } else {
            const char *next = deeper_line(lines, key_indent);
            if (next == NULL || is_header(next)) {
                return true;
            }
            advance_to(lines, next, entry, value);
        }
        start = skip_spaces(lines->line);
    }
}

static void read_verbatim(IniLines *lines, IniEntry *entry, Text *value)
{
    const size_t key_indent = indent_columns(lines->line);
    size_t margin = SIZE_MAX;
    for (const char *next = deeper_line(lines, key_indent); next != NULL;
         next = deeper_line(lines, key_indent)) {
        advance_to(lines, next, entry, value);
        const size_t indent = strspn(lines->line, " \t");
        margin = indent < margin ? indent : margin;
        text_append(value, lines->line + margin);
    }
}

static bool read_any(IniLines *lines, const char *start, IniEntry *entry, Text *value, Error *error)
{
    const bool is_code = ini_is_code_key(entry->key);
    if (*start == '"' || *start == '\'') {
        const char *close = is_code ? closing_quote_of_sql(start) : closing_quote(start);
        if (close == NULL) {
            return error_at(error, ERROR_INPUT, lines->origin,
                            "%s: the opening %c is not closed at the end of this line", entry->key,
                            *start);
        }
        if (ini_is_blank(close + 1)) {
            append_unquoted(start, close, value);
            entry->double_quoted = *start == '"';
            return true;
        }
    }
    if (is_code && *start == '|' && ini_is_blank(start + 1)) {
        read_verbatim(lines, entry, value);
        return true;
    }
    return is_code ? read_sql(lines, start, entry, value, error)
                   : read_plain(lines, start, value, error);
}

bool ini_read_value(IniLines *lines, const char *start, IniEntry *entry, Error *error)
{
    Text value = {0};
    const bool done = read_any(lines, skip_spaces(start), entry, &value, error) &&
                      (value.length <= MAX_INI_VALUE_BYTES ||
                       error_at(error, ERROR_INPUT, entry->origin,
                                "%s: the value is longer than the limit of %dMB", entry->key,
                                MAX_INI_VALUE_BYTES >> 20));
    if (ini_is_code_key(entry->key)) {
        trim_end(&value);
    }
    entry->value = arena_take_text(lines->arena, &value);
    return done;
}
