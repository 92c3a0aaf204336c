#include "sql/fragments.h"

#include "base/words.h"

#include <string.h>
#include <strings.h>

SqlPiece token_at(const char *text)
{
    SqlPiece piece = sql_scan(text);
    while (piece.kind == PIECE_SPACE) {
        piece = sql_scan(piece.end);
    }
    return piece;
}

static size_t word_length(const char *words)
{
    size_t length = 0;
    while (words[length] != '\0' && words[length] != ' ') {
        length++;
    }
    return length;
}

static bool is_word(SqlPiece token, const char *word, size_t length)
{
    return (size_t)(token.end - token.start) == length &&
           strncasecmp(token.start, word, length) == 0;
}

bool token_is(SqlPiece token, const char *words)
{
    while (*words != '\0') {
        const size_t length = word_length(words);
        if (is_word(token, words, length)) {
            return true;
        }
        words += length + (words[length] == ' ');
    }
    return false;
}

bool token_is_name(SqlPiece token)
{
    return (token.kind == PIECE_WORD && !is_digit(*token.start)) ||
           (token.kind == PIECE_QUOTED && *token.start == '"');
}

void token_copy_name(SqlPiece token, char name[MAX_NAME_BYTES + 1])
{
    const int is_quoted = token.kind == PIECE_QUOTED && *token.start == '"';
    const char *at = token.start + is_quoted;
    size_t length = 0;
    for (; at < token.end - is_quoted && length < MAX_NAME_BYTES; at++) {
        name[length++] = (char)(is_quoted ? *at : lower_case(*at));
        at += is_quoted && *at == '"';
    }
    /* A long name is cut between characters. */
    for (; length > 0 && at < token.end && ((unsigned char)*at & 0xc0U) == 0x80; at--) {
        length--;
    }
    name[length] = '\0';
}

char *token_name(Arena *arena, SqlPiece token)
{
    char name[MAX_NAME_BYTES + 1];
    token_copy_name(token, name);
    return arena_string(arena, name);
}

const char *sql_after(const char *text, const char *words)
{
    while (text != NULL && *words != '\0') {
        const size_t length = word_length(words);
        const SqlPiece token = token_at(text);
        text = is_word(token, words, length) ? token.end : NULL;
        words += length + (words[length] == ' ');
    }
    return text;
}

const char *sql_past(const char *text, const char *words)
{
    const char *after = sql_after(text, words);
    return after != NULL ? after : text;
}

static int32_t depth_change(SqlPiece token)
{
    if (token.kind != PIECE_SYMBOL) {
        return 0;
    }
    const char symbol = *token.start;
    return (symbol == '(' || symbol == '[') - (symbol == ')' || symbol == ']');
}

SqlPiece sql_find(const char *text, const char *words)
{
    int32_t depth = 0;
    SqlPiece token = token_at(text);
    while (token.kind != PIECE_END && (depth > 0 || !token_is(token, words))) {
        depth += depth_change(token);
        if (depth < 0) {
            return (SqlPiece){.kind = PIECE_END, .start = token.start, .end = token.start};
        }
        token = token_at(token.end);
    }
    return token;
}

bool sql_has(const char *text, const char *words)
{
    SqlPiece token = token_at(text);
    while (token.kind != PIECE_END && !token_is(token, words)) {
        token = token_at(token.end);
    }
    return token.kind != PIECE_END;
}

const char *sql_name_end(const char *text)
{
    const char *end = token_at(text).end;
    for (const char *rest = sql_after(end, "."); rest != NULL; rest = sql_after(end, ".")) {
        end = token_at(rest).end;
    }
    return end;
}

char *sql_slice(Arena *arena, const char *start, const char *end)
{
    SqlPiece token = token_at(start);
    const char *first = token.start;
    const char *last = first;
    for (; token.kind != PIECE_END && token.start < end; token = token_at(token.end)) {
        last = token.end;
    }
    return arena_substring(arena, first, (size_t)(last - first));
}

char *sql_group(Arena *arena, const char *text)
{
    const char *start = sql_find(text, "(").end;
    return sql_slice(arena, start, sql_find(start, ")").start);
}

const char *sql_plain_name(Arena *arena, const char *name)
{
    const size_t plain = strspn(name, "abcdefghijklmnopqrstuvwxyz_0123456789");
    return name[plain] == '\0' && !is_digit(*name) ? name : sql_name_in_quotes(arena, name);
}

const char *sql_name_in_quotes(Arena *arena, const char *name)
{
    Text text = {0};
    text_append_quoted(&text, name, '"');
    return arena_take_text(arena, &text);
}
