#include "import/statement_text.h"

#include "sql/fragments.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Words *assumptions;
} Guesser;

/* What stands for the text up to `end`; `end` is NULL if the rule does not match. */
typedef struct {
    const char *end;
    const char *text;
} Replacement;

static void assume(const Guesser *guesser, const char *assumption)
{
    words_add_once(guesser->arena, guesser->assumptions, assumption);
}

/* NULL unless a parameter comes next. */
static const char *after_parameter(const char *text)
{
    return text != NULL && token_at(text).kind == PIECE_PARAMETER ? token_at(text).end : NULL;
}

static const char *after_any(const char *text, const char *const *phrases, int32_t count)
{
    const char *end = NULL;
    for (int32_t i = 0; end == NULL && i < count; i++) {
        end = sql_after(text, phrases[i]);
    }
    return end;
}

/* In `$1 * interval $2`, the first stands for the whole span. */
static Replacement interval_unit(const Guesser *guesser, const char *at)
{
    const char *factor_end = after_parameter(at);
    const char *end = after_parameter(sql_after(factor_end, "* interval"));
    end = end != NULL ? end : sql_after(after_parameter(sql_after(factor_end, "*")), ":: interval");
    return end == NULL
               ? (Replacement){0}
               : (Replacement){end, arena_printf(guesser->arena, "%s * interval '1 minute'",
                                                 sql_slice(guesser->arena, at, factor_end))};
}

/* A bare parameter would be taken for a time. */
static Replacement time_ago(const Guesser *guesser, const char *at)
{
    static const char *const CLOCKS[] = {"now ( ) -", "current_timestamp -"};
    const char *end = after_parameter(after_any(at, CLOCKS, LENGTH_OF(CLOCKS)));
    return end == NULL || token_is(token_at(end), "* ::")
               ? (Replacement){0}
               : (Replacement){end, arena_printf(guesser->arena, "%s::interval",
                                                 sql_slice(guesser->arena, at, end))};
}

/* A type's name can only stand before a constant. */
static Replacement typed_parameter(const Guesser *guesser, const char *at)
{
    static const char *const TYPES[] = {"timestamp with time zone",
                                        "timestamp without time zone",
                                        "timestamp",
                                        "timestamptz",
                                        "date",
                                        "time",
                                        "uuid",
                                        "jsonb"};
    const char *type_end = after_any(at, TYPES, LENGTH_OF(TYPES));
    const char *end = after_parameter(type_end);
    return end == NULL ? (Replacement){0}
                       : (Replacement){end, arena_printf(guesser->arena, "%s::%s",
                                                         sql_slice(guesser->arena, type_end, end),
                                                         sql_slice(guesser->arena, at, type_end))};
}

static Replacement time_unit(const Guesser *guesser, const char *at)
{
    static const char *const CALLS[][2] = {{"extract (", "extract(day"},
                                           {"date_trunc (", "date_trunc('day'"},
                                           {"date_part (", "date_part('day'"}};
    for (int32_t i = 0; i < LENGTH_OF(CALLS); i++) {
        const char *end = after_parameter(sql_after(at, CALLS[i][0]));
        if (end != NULL) {
            assume(guesser, "The unit of time is taken to be a day.");
            return (Replacement){end, CALLS[i][1]};
        }
    }
    return (Replacement){0};
}

static Replacement replacement_at(const Guesser *guesser, SqlPiece token)
{
    static Replacement (*const RULES[])(const Guesser *, const char *) = {
        time_ago, interval_unit, time_unit, typed_parameter};

    for (int32_t i = 0; i < LENGTH_OF(RULES); i++) {
        const Replacement replacement = RULES[i](guesser, token.start);
        if (replacement.end != NULL) {
            return replacement;
        }
    }
    return (Replacement){token.end, token.kind == PIECE_SEMICOLON
                                        ? ""
                                        : sql_slice(guesser->arena, token.start, token.end)};
}

/* 9.6 and older write ? for a constant. A statement that has them has no $n above these. */
static const char *numbered_marks(Arena *arena, const char *sql)
{
    enum { FIRST_NUMBER = 101 };
    Text numbered = {0};
    int32_t number = strchr(sql, '$') != NULL ? FIRST_NUMBER : 1;
    for (SqlPiece piece = sql_scan(sql); piece.kind != PIECE_END; piece = sql_scan(piece.end)) {
        if (sql_piece_is(&piece, "?")) {
            text_printf(&numbered, "$%d", number++);
        } else {
            text_append_bytes(&numbered, piece.start, (size_t)(piece.end - piece.start));
        }
    }
    return arena_take_text(arena, &numbered);
}

const char *statement_text(Arena *arena, const RecordedStatement *statement, int32_t version,
                           Words *assumptions)
{
    const char *sql =
        version > 0 && version < 100000 ? numbered_marks(arena, statement->sql) : statement->sql;
    const Guesser guesser = {arena, assumptions};

    Text line = {0};
    for (SqlPiece token = token_at(sql); token.kind != PIECE_END; token = token_at(sql)) {
        const Replacement replacement = replacement_at(&guesser, token);
        text_printf(&line, "%s%s", token.start > sql ? " " : "", replacement.text);
        sql = replacement.end;
        if (starts_with(skip_spaces(sql), SHORTENED_LIST)) {
            text_append(&line, " " SHORTENED_LIST);
            sql = skip_spaces(sql) + strlen(SHORTENED_LIST);
        }
    }
    const char *result = arena_trimmed(arena, text_string(&line), line.length);
    text_free(&line);
    return result;
}

const char *statement_without_prepare(const char *sql)
{
    const SqlPiece as = sql_find(sql, "as");
    return sql_after(sql, "prepare") != NULL && as.kind != PIECE_END ? token_at(as.end).start : sql;
}
