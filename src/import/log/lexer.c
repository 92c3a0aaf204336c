#include "import/log/lexer.h"

static inline bool is_figure(char character)
{
    return (unsigned char)(character - '0') < 10;
}

static inline bool starts_word(char character)
{
    return (unsigned char)((character | ' ') - 'a') < 26 || character == '_' ||
           (unsigned char)character >= 0x80;
}

static inline uint64_t hash_letter(uint64_t hash, char character)
{
    return (hash << 7U | hash >> 57U) + ((unsigned char)character | (unsigned char)' ');
}

/* This and the next three give NULL if the text ends first. */
static const char *after_comment(const char *at)
{
    for (size_t depth = 0; *at != '\0'; at += strcspn(at, "*/")) {
        const bool opens = at[0] == '/' && at[1] == '*';
        const bool closes = at[0] == '*' && at[1] == '/';
        at += opens || closes ? 2 : 1;
        depth = depth + opens - closes;
        if (depth == 0) {
            return at;
        }
    }
    return NULL;
}

static const char *after_quotes(const char *opening)
{
    const char *at = strchr(opening + 1, *opening);
    while (at != NULL && at[1] == *opening) {
        at = strchr(at + 2, *opening);
    }
    return at != NULL ? at + 1 : NULL;
}

static const char *after_escaped(const char *opening)
{
    for (const char *at = opening + 1; *at != '\0'; at++) {
        if ((*at == '\\' && at[1] != '\0') || (*at == '\'' && at[1] == '\'')) {
            at++;
        } else if (*at == '\'') {
            return at + 1;
        }
    }
    return NULL;
}

static const char *after_dollars(const char *start, size_t tag_length)
{
    for (const char *at = strchr(start + tag_length, '$'); at != NULL; at = strchr(at + 1, '$')) {
        if (strncmp(at, start, tag_length) == 0) {
            return at + tag_length;
        }
    }
    return NULL;
}

static Lexeme closed(LexemeKind kind, const char *start, const char *end)
{
    return end != NULL ? (Lexeme){kind, start, end, 0}
                       : (Lexeme){LEXEME_CUT, start, start + strlen(start), 0};
}

static Lexeme dollar_at(const char *start)
{
    const char *at = start + 1;
    if (is_figure(*at)) {
        while (is_figure(*at)) {
            at++;
        }
        return closed(LEXEME_PARAMETER, start, at);
    }
    while (starts_word(*at) || is_figure(*at)) {
        at++;
    }
    return closed(LEXEME_STRING, start,
                  *at == '$' ? after_dollars(start, (size_t)(at + 1 - start)) : NULL);
}

/* With letters, as in 1e-5, 0xff and 1_000. */
static Lexeme number_at(const char *start)
{
    const char *at = start;
    while (is_figure(*at) || *at == '.' || starts_word(*at) ||
           ((*at == '-' || *at == '+') && (at[-1] | ' ') == 'e')) {
        at++;
    }
    return closed(LEXEME_NUMBER, start, at);
}

static Lexeme word_at(const char *start)
{
    const char first = (char)(*start | ' ');
    if (start[1] == '\'' && strchr("ebxn", first) != NULL) {
        return closed(LEXEME_STRING, start,
                      first == 'e' ? after_escaped(start + 1) : after_quotes(start + 1));
    }
    if (start[1] == '&' && start[2] == '\'' && first == 'u') {
        return closed(LEXEME_STRING, start, after_quotes(start + 2));
    }
    uint64_t hash = 0;
    const char *at = start;
    for (; starts_word(*at) || is_figure(*at) || *at == '$'; at++) {
        hash = hash_letter(hash, *at);
    }
    return (Lexeme){LEXEME_WORD, start, at, hash};
}

static Lexeme quoted_name_at(const char *start)
{
    uint64_t hash = 0;
    const char *at = start;
    do {
        for (at++; *at != '"' && *at != '\0'; at++) {
            hash = hash_letter(hash, *at);
        }
    } while (*at == '"' && *++at == '"');
    return at[-1] == '"' && at - start > 1 ? (Lexeme){LEXEME_QUOTED_NAME, start, at, hash}
                                           : closed(LEXEME_CUT, start, NULL);
}

Lexeme lexeme_at(const char *text)
{
    const char *at = text;
    for (;;) {
        while (*at != '\0' && (unsigned char)*at <= ' ') {
            at++;
        }
        if (starts_word(*at)) {
            return word_at(at);
        }
        if (at[0] == '-' && at[1] == '-') {
            at += strcspn(at, "\r\n");
        } else if (at[0] != '/' || at[1] != '*') {
            break;
        } else if ((at = after_comment(at)) == NULL) {
            return closed(LEXEME_CUT, text, NULL);
        }
    }
    switch (*at) {
    case '\0':
        return closed(LEXEME_END, at, at);
    case '\'':
        return closed(LEXEME_STRING, at, after_quotes(at));
    case '"':
        return quoted_name_at(at);
    case '$':
        return dollar_at(at);
    default:
        break;
    }
    if (is_figure(*at) || (*at == '.' && is_figure(at[1]))) {
        return number_at(at);
    }
    return (Lexeme){LEXEME_SYMBOL, at, at + (at[0] == ':' && at[1] == ':' ? 2 : 1),
                    (unsigned char)*at};
}

bool lexeme_is(Lexeme lexeme, const char *words)
{
    while ((lexeme.kind == LEXEME_WORD || lexeme.kind == LEXEME_SYMBOL) && *words != '\0') {
        const char *at = lexeme.start;
        while (at < lexeme.end && *words == (*at >= 'A' && *at <= 'Z' ? *at | ' ' : *at)) {
            at++;
            words++;
        }
        if (at == lexeme.end && (*words == ' ' || *words == '\0')) {
            return true;
        }
        while (*words != '\0' && *words++ != ' ') {
        }
    }
    return false;
}

char *lexeme_text(Arena *arena, Lexeme lexeme)
{
    char *text = arena_substring(arena, lexeme.start, (size_t)(lexeme.end - lexeme.start));
    if (lexeme.kind != LEXEME_STRING && lexeme.kind != LEXEME_QUOTED_NAME) {
        for (char *at = text; *at != '\0'; at++) {
            *at = lower_case(*at);
        }
        return text;
    }
    if (*text == '$') {
        const size_t tag_length = strcspn(text + 1, "$") + 2;
        text[strlen(text) - tag_length] = '\0';
        return text + tag_length;
    }
    const bool has_escapes = lower_case(*text) == 'e';
    const char *opening = lexeme.start + strcspn(lexeme.start, "'\"");
    char *written = text;
    for (const char *at = opening + 1; at < lexeme.end - 1; at++) {
        at += *at == *opening || (has_escapes && *at == '\\');
        *written++ = *at;
    }
    *written = '\0';
    return text;
}
