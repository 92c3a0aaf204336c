#include "bind/command/parse.h"

#include "bind/clause/relation.h"

#include <string.h>

static const char *with_macros_named(Binder *binder, const char *sql)
{
    Text text = {0};
    for (SqlPiece piece = sql_scan(sql); piece.kind != PIECE_END; piece = sql_scan(piece.end)) {
        if (piece.kind == PIECE_PARTITION) {
            text_printf(&text, " \"" MACRO_PREFIX "%d\" ", binder->macro_count);
            *ARENA_PUSH(&binder->scratch, binder->macros, binder->macro_count) = piece;
        } else {
            text_append_bytes(&text, piece.start, (size_t)(piece.end - piece.start));
        }
    }
    return arena_take_text(&binder->scratch, &text);
}

static void report_syntax(Binder *binder, const Error *cause, size_t offset)
{
    const BindHooks *hooks = binder->hooks;
    const SqlPiece piece = sql_scan(binder->text + offset);
    const Expr *parameter = piece.kind == PIECE_PARAMETER && hooks->parameter != NULL
                                ? hooks->parameter(hooks->context, piece.number)
                                : NULL;
    const char *word =
        arena_lower(&binder->scratch, arena_substring(&binder->scratch, piece.start,
                                                      (size_t)(piece.end - piece.start)));
    const char *message = cause->message;
    if (parameter != NULL && parameter->name != NULL) {
        message = arena_printf(&binder->scratch,
                               "syntax error at %s; a variable can only stand for a value",
                               parameter->name);
    } else if (starts_with(word, "\"" MACRO_PREFIX)) {
        message = "syntax error at a partition's name; it can only stand for a table";
    } else if (memchr(binder->text, '\n', offset) != NULL &&
               name_is_among(word, "select insert update delete begin commit end")) {
        message = arena_printf(&binder->scratch, "%s; is a semicolon missing before it?", message);
    }
    binder_fail_at_byte(binder, offset, message);
}

/* A new partition's bounds follow from its table, so they may be left out. */
static json_t *parse_with_bounds(Binder *binder)
{
    const SqlPiece first = sql_scan(binder->text);
    if (!sql_piece_is(&first, "create") && !sql_piece_is(&first, "alter")) {
        return NULL;
    }
    Error ignored = {0};
    size_t offset = 0;
    return tree_parse(arena_printf(&binder->scratch, "%s for values in (0)", binder->text), &offset,
                      &ignored);
}

json_t *parse_statement(Binder *binder, const char *sql)
{
    binder->text = with_macros_named(binder, sql);
    Error cause = {0};
    size_t offset = 0;
    json_t *tree = tree_parse(binder->text, &offset, &cause);
    if (tree == NULL && binder->text[offset] == '\0') {
        tree = parse_with_bounds(binder);
    }
    if (tree == NULL) {
        report_syntax(binder, &cause, offset);
    }
    return tree;
}
