#include "live/sql/clock.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

enum { TICKING_S = 60 };

/* Adding an interval keeps each as stable, or as volatile, as the function that it stands for. No
 * replacement has a quote, since it may stand inside a routine's quoted body. */
static const struct {
    const char *name;
    bool is_call;
    const char *ending;
} CLOCKS[] = {
    {"now", true, ")"},
    {"transaction_timestamp", true, ")"},
    {"statement_timestamp", true, ")"},
    {"clock_timestamp", true, " + (clock_timestamp() - now()))"},
    {"current_timestamp", false, ")"},
    {"localtimestamp", false, ")::timestamp"},
    {"current_date", false, ")::date"},
};

static void write_present(SqlClock clock, Text *text)
{
    if (clock.ticks) {
        text_printf(
            text, "(to_timestamp(%s) + make_interval(0, 0, 0, 0, 0, 0, extract(second from now()))",
            format_number(clock.now_s - TICKING_S).text);
    } else {
        text_printf(text, "(to_timestamp(%s) + make_interval()", format_number(clock.now_s).text);
    }
}

const char *clock_rewrite_piece(SqlClock clock, SqlPiece piece, Text *text)
{
    if (piece.kind != PIECE_WORD || isnan(clock.now_s)) {
        return NULL;
    }
    if (sql_piece_is(&piece, "pg_catalog") && *piece.end == '.') {
        piece = sql_scan(piece.end + 1);
    }
    for (int32_t i = 0; i < LENGTH_OF(CLOCKS); i++) {
        if (!sql_piece_is(&piece, CLOCKS[i].name)) {
            continue;
        }
        const bool has_parentheses = *token_at(piece.end).start == '(';
        if (CLOCKS[i].is_call && !has_parentheses) {
            return NULL;
        }
        write_present(clock, text);
        text_append(text, CLOCKS[i].ending);
        const char *closing = has_parentheses ? strchr(piece.end, ')') : NULL;
        return closing != NULL ? closing + 1 : piece.end;
    }
    return NULL;
}

/* The length of the quote that opens a string: ' or $tag$. */
static size_t quote_length(const SqlPiece *piece)
{
    if (piece->kind != PIECE_QUOTED || (*piece->start != '\'' && *piece->start != '$')) {
        return 0;
    }
    return *piece->start == '\'' ? 1 : 2 + strcspn(piece->start + 1, "$");
}

static void rewrite(Arena *arena, SqlClock clock, const char *sql, bool has_body, Text *text)
{
    bool follows_as = false;
    bool follows_dot = false;
    for (SqlPiece piece = sql_scan(sql); piece.kind != PIECE_END;) {
        const char *end = follows_dot ? NULL : clock_rewrite_piece(clock, piece, text);
        const size_t length = (size_t)(piece.end - piece.start);
        const size_t quote = has_body && follows_as ? quote_length(&piece) : 0;
        if (quote > 0) {
            text_append_bytes(text, piece.start, quote);
            rewrite(arena, clock, arena_substring(arena, piece.start + quote, length - 2 * quote),
                    false, text);
            text_append_bytes(text, piece.start, quote);
        } else if (end == NULL) {
            text_append_bytes(text, piece.start, length);
        }
        follows_as = piece.kind == PIECE_SPACE ? follows_as : sql_piece_is(&piece, "as");
        follows_dot = *piece.start == '.';
        piece = sql_scan(end != NULL ? end : piece.end);
    }
}

const char *clock_rewrite(Arena *arena, SqlClock clock, const char *sql)
{
    Text text = {0};
    rewrite(arena, clock, sql, true, &text);
    return arena_take_text(arena, &text);
}
