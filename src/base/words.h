/* Small operations on ASCII words, lists of them, and suggestions for misspelt ones. */
#ifndef PARTSIM_BASE_WORDS_H
#define PARTSIM_BASE_WORDS_H

#include "base/memory.h"
#include "base/text.h"

bool is_space(char character);
bool is_digit(char character);
bool is_letter(char character);
char lower_case(char character);
bool same_ignoring_case(const char *a, const char *b);
/* Either may be NULL, which equals only NULL. */
bool same_text(const char *a, const char *b);
/* `names` are separated by single spaces. */
bool name_is_among(const char *name, const char *names);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
const char *skip_spaces(const char *text);
/* Copies: without the white space around it; in lower case. */
char *arena_trimmed(Arena *arena, const char *start, size_t length);
char *arena_lower(Arena *arena, const char *string);
/* Text inside double quotes, with each "" made one; other text as it is. */
char *arena_unquoted(Arena *arena, const char *string);
/* Moves the text into the arena, and frees it. */
char *arena_take_text(Arena *arena, Text *text) __attribute__((returns_nonnull));
/* "1 day" or "3 days" */
const char *arena_counted(Arena *arena, double count, const char *unit);

typedef struct {
    const char **items;
    int32_t count;
} Words;

void words_add(Arena *arena, Words *words, const char *word);
void words_add_once(Arena *arena, Words *words, const char *word);
/* Trimmed parts. Separators inside parentheses or double quotes do not count. Empty parts are kept,
 * unless the separator is a space; blank text has no parts. */
Words words_split(Arena *arena, const char *text, char separator);
/* The position of a word, ignoring case; -1 if it is absent. */
int32_t words_find(Words words, const char *word);
void words_join(Words words, const char *separator, Text *text);

/* Appends the string between quotes, doubling those inside it, as SQL, CSV and our INI files do. */
void text_append_quoted(Text *text, const char *string, char quote);

/* Insertions, deletions, replacements and swaps of neighbours; SIZE_MAX for very long words. */
size_t word_distance(const char *a, const char *b);
/* The candidate that `word` is most likely a slip for; NULL if none is close. */
const char *words_nearest(Words candidates, const char *word);
/* Ends an error's message with "; did you mean X?", or else with the candidates if they are few. */
void error_suggest(Error *error, Words candidates, const char *word);

#endif
