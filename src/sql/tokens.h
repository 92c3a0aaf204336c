/* A cursor over the pieces of some SQL, without its white space. It is for readers that look back
 * or count pieces; sql/fragments.h only looks ahead, and allocates nothing to do so. */
#ifndef PARTSIM_SQL_TOKENS_H
#define PARTSIM_SQL_TOKENS_H

#include "base/words.h"
#include "sql/scan.h"

typedef struct {
    Arena *arena;
    SqlPiece *pieces; /* the last is PIECE_END */
    int32_t count;
    int32_t at;
} Tokens;

Tokens tokens_of(Arena *arena, const char *sql);
/* Whether the piece at that position is one of the words or symbols, which spaces separate. */
bool tokens_are(const Tokens *tokens, int32_t position, const char *words);
/* Passes the next piece if it is one of them. */
bool tokens_accept(Tokens *tokens, const char *words);
/* Where the next of them is, outside parentheses and CASE; else the next semicolon, or the end. */
int32_t tokens_find(const Tokens *tokens, const char *words);
/* The text from one position up to another; NULL if there is none. */
const char *tokens_text(const Tokens *tokens, int32_t first, int32_t end);
/* Passes the text before what tokens_find finds, and returns it. */
const char *tokens_take_until(Tokens *tokens, const char *words);
/* Passes a name with its dots. Its parts are in lower case, unless they were quoted. */
const char *tokens_take_name(Tokens *tokens);

#endif
