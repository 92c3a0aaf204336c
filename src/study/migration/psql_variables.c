#include "study/migration/psql_variables.h"

#include "base/file.h"
#include "sql/fragments.h"

#include <string.h>

enum { MAX_VARIABLES = 1000 };

const char *psql_variable(const PsqlVariables *variables, const char *name, size_t length)
{
    for (int32_t i = variables->names.count - 1; i >= 0; i--) {
        if (strncmp(variables->names.items[i], name, length) == 0 &&
            variables->names.items[i][length] == '\0') {
            return variables->values.items[i];
        }
    }
    return NULL;
}

bool psql_set(PsqlVariables *variables, const char *name, const char *value, Origin origin,
              Error *error)
{
    words_add(variables->arena, &variables->names, name);
    words_add(variables->arena, &variables->values, value);
    return variables->names.count <= MAX_VARIABLES ||
           error_at(error, ERROR_INPUT, origin, "variables are set more than %d times",
                    MAX_VARIABLES);
}

const char *psql_substituted(PsqlVariables *variables, const char *start, const char *end)
{
    Text text = {0};
    for (SqlPiece piece = sql_scan(start); piece.kind != PIECE_END && piece.start < end;
         piece = sql_scan(piece.end)) {
        const bool may_quote = token_is(piece, ":") && (*piece.end == '\'' || *piece.end == '"');
        const SqlPiece next = may_quote ? sql_scan(piece.end) : piece;
        const char *value = NULL;
        if (piece.kind == PIECE_VARIABLE) {
            value = psql_variable(variables, piece.name, piece.name_length);
        } else if (may_quote && next.kind == PIECE_QUOTED) {
            value = psql_variable(variables, next.start + 1, (size_t)(next.end - next.start) - 2);
        }
        if (value == NULL || variables->added_bytes > MAX_TEXT_FILE_BYTES) {
            text_append_bytes(&text, piece.start, (size_t)(piece.end - piece.start));
            continue;
        }
        variables->added_bytes += strlen(value);
        if (may_quote) {
            text_append_quoted(&text, value, *next.start);
        } else {
            text_append(&text, value);
        }
        piece = next;
    }
    const char *whole = text_string(&text);
    const char *result = sql_slice(variables->arena, whole, whole + text.length);
    text_free(&text);
    return result;
}

const char *psql_arguments(PsqlVariables *variables, const char *start)
{
    const char *arguments = psql_substituted(variables, start, start + strlen(start));
    Text text = {0};
    for (SqlPiece token = token_at(arguments); token.kind != PIECE_END;
         token = token_at(token.end)) {
        const int is_quoted = token.kind == PIECE_QUOTED && *token.start == '\'';
        for (const char *at = token.start + is_quoted; at < token.end - is_quoted; at++) {
            at += is_quoted && (*at == '\'' || *at == '\\') && at + 2 < token.end;
            text_append_char(&text, *at);
        }
    }
    return arena_take_text(variables->arena, &text);
}
