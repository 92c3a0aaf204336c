#include "sql/tokens.h"

#include "sql/fragments.h"

Tokens tokens_of(Arena *arena, const char *sql)
{
    Tokens tokens = {.arena = arena};
    for (SqlPiece piece = token_at(sql);; piece = token_at(piece.end)) {
        *ARENA_PUSH(arena, tokens.pieces, tokens.count) = piece;
        if (piece.kind == PIECE_END) {
            return tokens;
        }
    }
}

static const SqlPiece *piece_at(const Tokens *tokens, int32_t position)
{
    return &tokens
                ->pieces[position >= 0 && position < tokens->count ? position : tokens->count - 1];
}

bool tokens_are(const Tokens *tokens, int32_t position, const char *words)
{
    return token_is(*piece_at(tokens, position), words);
}

bool tokens_accept(Tokens *tokens, const char *words)
{
    const bool found = tokens_are(tokens, tokens->at, words);
    tokens->at += found;
    return found;
}

int32_t tokens_find(const Tokens *tokens, const char *words)
{
    int32_t depth = 0;
    int32_t position = tokens->at;
    for (; position < tokens->count - 1 && !tokens_are(tokens, position, ";"); position++) {
        if (tokens_are(tokens, position - 1, ".") &&
            piece_at(tokens, position)->kind == PIECE_WORD) {
            continue;
        }
        if (depth <= 0 && tokens_are(tokens, position, words)) {
            break;
        }
        depth += tokens_are(tokens, position, "( [ case") - tokens_are(tokens, position, ") ] end");
    }
    return position;
}

const char *tokens_text(const Tokens *tokens, int32_t first, int32_t end)
{
    const char *start = piece_at(tokens, first)->start;
    return first < end ? arena_substring(tokens->arena, start,
                                         (size_t)(piece_at(tokens, end - 1)->end - start))
                       : NULL;
}

const char *tokens_take_until(Tokens *tokens, const char *words)
{
    const int32_t first = tokens->at;
    tokens->at = tokens_find(tokens, words);
    return tokens_text(tokens, first, tokens->at);
}

const char *tokens_take_name(Tokens *tokens)
{
    const char *name = NULL;
    do {
        if (tokens->at >= tokens->count - 1) {
            return name != NULL ? name : "";
        }
        const char *text = tokens_text(tokens, tokens->at, tokens->at + 1);
        const char *part =
            *text == '"' ? arena_unquoted(tokens->arena, text) : arena_lower(tokens->arena, text);
        name = name != NULL ? arena_printf(tokens->arena, "%s.%s", name, part) : part;
        tokens->at++;
    } while (tokens_accept(tokens, "."));
    return name;
}
