/* Cuts a server's SQL into words and values. Unlike sql/scan.h, it knows nothing of pgbench, takes
 * a number whole, and hashes as it goes: every statement of a log passes through it. */
#ifndef PARTSIM_IMPORT_LOG_LEXER_H
#define PARTSIM_IMPORT_LOG_LEXER_H

#include "import/log/entry.h"

typedef enum {
    LEXEME_END,
    LEXEME_CUT, /* a string, name or comment that does not close */
    LEXEME_WORD,
    LEXEME_QUOTED_NAME,
    LEXEME_SYMBOL, /* one character, or :: */
    /* Values: */
    LEXEME_NUMBER,
    LEXEME_STRING,
    LEXEME_PARAMETER,
} LexemeKind;

typedef struct {
    LexemeKind kind;
    const char *start;
    const char *end;
    uint64_t hash; /* of a word or a name, without its letter case; of a symbol */
} Lexeme;

/* The first after any white space and comments. */
Lexeme lexeme_at(const char *text);
/* Whether it is one of the words or symbols, which are in lower case with a space between. */
bool lexeme_is(Lexeme lexeme, const char *words);
/* What a string or a quoted name holds, a word in lower case, and anything else as it stands. */
char *lexeme_text(Arena *arena, Lexeme lexeme);

#endif
