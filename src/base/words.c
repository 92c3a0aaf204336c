#include "base/words.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_COMPARED = 96, MOST_LISTED = 24 };

bool is_space(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

char lower_case(char character)
{
    if (character >= 'A' && character <= 'Z') {
        return (char)(character - 'A' + 'a');
    }
    return character;
}

bool is_letter(char character)
{
    return lower_case(character) >= 'a' && lower_case(character) <= 'z';
}

bool same_ignoring_case(const char *a, const char *b)
{
    return strcasecmp(a, b) == 0;
}

bool same_text(const char *a, const char *b)
{
    return a == b || (a != NULL && b != NULL && strcmp(a, b) == 0);
}

bool name_is_among(const char *name, const char *names)
{
    const size_t length = strlen(name);
    const char *at = length > 0 && strchr(name, ' ') == NULL ? strstr(names, name) : NULL;
    for (; at != NULL; at = strstr(at + 1, name)) {
        if ((at == names || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix)
{
    const size_t length = strlen(text);
    return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

const char *skip_spaces(const char *text)
{
    while (is_space(*text)) {
        text++;
    }
    return text;
}

char *arena_trimmed(Arena *arena, const char *start, size_t length)
{
    while (length > 0 && is_space(start[0])) {
        start++;
        length--;
    }
    while (length > 0 && is_space(start[length - 1])) {
        length--;
    }
    return arena_substring(arena, start, length);
}

char *arena_lower(Arena *arena, const char *string)
{
    char *copy = arena_string(arena, string);
    for (char *at = copy; *at != '\0'; at++) {
        *at = lower_case(*at);
    }
    return copy;
}

char *arena_unquoted(Arena *arena, const char *string)
{
    char *copy = arena_string(arena, string);
    const size_t length = strlen(string);
    if (length >= 2 && string[0] == '"' && string[length - 1] == '"') {
        char *to = copy;
        for (size_t i = 1; i < length - 1; i += string[i] == '"' && string[i + 1] == '"' ? 2 : 1) {
            *to++ = string[i];
        }
        *to = '\0';
    }
    return copy;
}

char *arena_take_text(Arena *arena, Text *text)
{
    char *string = arena_string(arena, text_string(text));
    text_free(text);
    return string;
}

const char *arena_counted(Arena *arena, double count, const char *unit)
{
    return arena_printf(arena, "%.0f %s%s", count, unit, count == 1 ? "" : "s");
}

void text_append_quoted(Text *text, const char *string, char quote)
{
    text_append_char(text, quote);
    for (; *string != '\0'; string++) {
        if (*string == quote) {
            text_append_char(text, quote);
        }
        text_append_char(text, *string);
    }
    text_append_char(text, quote);
}

void words_add(Arena *arena, Words *words, const char *word)
{
    words->items =
        (const char **)arena_grow(arena, (void *)words->items, words->count, sizeof(const char *));
    words->items[words->count++] = word;
}

static size_t part_length(const char *text, char separator)
{
    int32_t depth = 0;
    bool quoted = false;
    const char *at = text;
    for (; *at != '\0'; at++) {
        if (*at == '"') {
            quoted = !quoted;
        } else if (quoted) {
            continue;
        } else if (*at == '(' || (*at == ')' && depth > 0)) {
            depth += *at == '(' ? 1 : -1;
        } else if (depth == 0 && (separator == ' ' ? is_space(*at) : *at == separator)) {
            break;
        }
    }
    return (size_t)(at - text);
}

Words words_split(Arena *arena, const char *text, char separator)
{
    Words words = {0};
    bool more = *skip_spaces(text) != '\0';
    while (more) {
        const size_t length = part_length(text, separator);
        if (length > 0 || separator != ' ') {
            words_add(arena, &words, arena_trimmed(arena, text, length));
        }
        more = text[length] != '\0';
        text += length + 1;
    }
    return words;
}

int32_t words_find(Words words, const char *word)
{
    for (int32_t i = 0; i < words.count; i++) {
        if (same_ignoring_case(words.items[i], word)) {
            return i;
        }
    }
    return -1;
}

void words_join(Words words, const char *separator, Text *text)
{
    for (int32_t i = 0; i < words.count; i++) {
        text_printf(text, "%s%s", i > 0 ? separator : "", words.items[i]);
    }
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

size_t word_distance(const char *a, const char *b)
{
    const size_t a_length = strlen(a);
    const size_t b_length = strlen(b);
    if (a_length > LONGEST_COMPARED || b_length > LONGEST_COMPARED) {
        return SIZE_MAX;
    }
    size_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++) {
        rows[0][j] = j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            const size_t replaced = lower_case(a[i - 1]) == lower_case(b[j - 1]) ? 0 : 1;
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + replaced);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = least(row[j], rows[(i - 2) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

const char *words_nearest(Words candidates, const char *word)
{
    const size_t length = strlen(word);
    const char *nearest = NULL;
    size_t nearest_distance = SIZE_MAX;
    for (int32_t i = 0; i < candidates.count; i++) {
        const char *candidate = candidates.items[i];
        const size_t distance = word_distance(word, candidate);
        const bool shortened = length >= 4 && strcasestr(candidate, word) != NULL;
        if ((distance <= length / 3 || shortened) && distance < nearest_distance) {
            nearest = candidate;
            nearest_distance = distance;
        }
    }
    return nearest;
}

void error_suggest(Error *error, Words candidates, const char *word)
{
    Text hint = {0};
    const char *nearest = words_nearest(candidates, word);
    if (nearest != NULL) {
        text_printf(&hint, "; did you mean %s?", nearest);
    } else if (candidates.count > 0 && candidates.count <= MOST_LISTED) {
        text_append(&hint, "; choose from ");
        words_join(candidates, ", ", &hint);
    }
    const size_t length = strlen(error->message);
    (void)snprintf(error->message + length, sizeof error->message - length, "%s",
                   text_string(&hint));
    text_free(&hint);
}

void words_add_once(Arena *arena, Words *words, const char *word)
{
    if (words_find(*words, word) < 0) {
        words_add(arena, words, word);
    }
}
