/* Cuts the text of a pgbench script into pieces, without parsing it. The pieces cover the text:
 *
 *     for (SqlPiece piece = sql_scan(text); piece.kind != PIECE_END; piece = sql_scan(piece.end))
 */
#ifndef PARTSIM_SQL_SCAN_H
#define PARTSIM_SQL_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_NESTING = 200,    /* of \if, of a \set expression, and of parentheses in SQL */
    MAX_SQL_DEPTH = 1000, /* words and operators, in a chain such as 1 + 1 + ... */
};

/* What pg_stat_statements writes for all but the first item of a list, from version 18. */
#define SHORTENED_LIST "/*, ... */"

typedef enum {
    PIECE_END,
    PIECE_SPACE,     /* white space, or a comment */
    PIECE_WORD,      /* a key word, a bare name or digits */
    PIECE_QUOTED,    /* a string or a quoted name */
    PIECE_SYMBOL,    /* any other character, ::, or \: */
    PIECE_VARIABLE,  /* :name */
    PIECE_PARAMETER, /* $1; its name is the digits */
    PIECE_PARTITION, /* :oldest(t) and its kin; its name is the table's */
    PIECE_SEMICOLON,
    PIECE_JOINER,   /* \; */
    PIECE_META,     /* a backslash command with its continuation lines; its name is the command */
    PIECE_UNCLOSED, /* a string, a comment or a partition macro that does not end as it must */
} PieceKind;

typedef enum {
    MACRO_OLDEST,
    MACRO_NEWEST,
    MACRO_NEXT,
    MACRO_DEFAULT,
    MACRO_NUMBERED, /* :partition(t, k) */
} PartitionMacro;

typedef struct {
    PieceKind kind;
    const char *start;
    const char *end;
    const char *name; /* not terminated */
    size_t name_length;
    PartitionMacro macro;
    int32_t number; /* k of :partition(t, k), or n of $n; INT32_MAX if larger */
} SqlPiece;

SqlPiece sql_scan(const char *text);
/* Whether the piece's name is `word`, in any letter case. */
bool sql_piece_is(const SqlPiece *piece, const char *word);
/* The length of the variable name that `text` begins with; 0 if there is none. */
size_t sql_variable_name_length(const char *text);

#endif
