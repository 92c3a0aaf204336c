/* From text to a tree, through libpg_query. */
#include "sql/tree.h"

#include "sql/fingerprint.h"
#include "sql/newer.h"
#include "sql/repair.h"
#include "sql/scan.h"

#include <pg_query.h>
#include <string.h>

/* libpg_query writes its tree recursively and unchecked, so the depth is bounded beforehand. */
typedef struct {
    int32_t chain;   /* pieces since the last comma, AND or OR, with the deepest group among them */
    int32_t deepest; /* of the chains so far */
    int32_t joints;  /* set operations and joins, which no comma ends */
    int32_t inner;   /* the deepest group in the chain */
    bool in_between;
} Level;

static bool is_any(const SqlPiece *piece, const char *a, const char *b, const char *c)
{
    return sql_piece_is(piece, a) || sql_piece_is(piece, b) || sql_piece_is(piece, c);
}

static void extend_level(Level *level, const SqlPiece *piece, int32_t group_depth)
{
    const bool is_and = sql_piece_is(piece, "and");
    if ((is_and && !level->in_between) || is_any(piece, ",", "or", "when") ||
        piece->kind == PIECE_SEMICOLON) {
        level->chain = 0;
        level->inner = 0;
    }
    level->in_between = sql_piece_is(piece, "between") || (level->in_between && !is_and);
    level->joints += is_any(piece, "union", "intersect", "except") || sql_piece_is(piece, "join");
    level->chain += 1 + (group_depth > level->inner ? group_depth - level->inner : 0);
    level->inner = group_depth > level->inner ? group_depth : level->inner;
    level->deepest = level->chain > level->deepest ? level->chain : level->deepest;
}

/* Where the text gets too deep; NULL if it does not. */
static const char *find_excess_depth(const char *sql)
{
    if (strnlen(sql, MAX_NESTING) < MAX_NESTING) {
        return NULL;
    }
    Level levels[MAX_NESTING + 1] = {0};
    int32_t top = 0;
    for (SqlPiece piece = sql_scan(sql); piece.kind != PIECE_END; piece = sql_scan(piece.end)) {
        int32_t group_depth = 0;
        if (piece.kind == PIECE_SPACE) {
            continue;
        }
        if (piece.kind != PIECE_WORD && piece.kind != PIECE_SYMBOL) {
            piece.name_length = 0;
        }
        if (is_any(&piece, "(", "[", "case")) {
            if (top == MAX_NESTING) {
                return piece.start;
            }
            levels[++top] = (Level){0};
        } else if (top > 0 && is_any(&piece, ")", "]", "end")) {
            group_depth = levels[top].deepest + levels[top].joints;
            top--;
        }
        extend_level(&levels[top], &piece, group_depth);
        if (levels[top].deepest + levels[top].joints > MAX_SQL_DEPTH) {
            return piece.start;
        }
    }
    return NULL;
}

/* PostgreSQL counts characters, from 1. */
static size_t offset_of_position(const char *sql, int position)
{
    size_t offset = 0;
    for (; sql[offset] != '\0'; offset++) {
        if (((unsigned char)sql[offset] & 0xc0U) != 0x80 && --position <= 0) {
            break;
        }
    }
    return offset;
}

/* The server takes these for letters, which makes for puzzling messages. NULL if there is none. */
static const char *find_odd_space(const char *sql, const char **name)
{
    static const char *const SPACES[][2] = {
        {"\xc2\xa0", "a no-break space (U+00A0)"},
        {"\xe2\x80\xaf", "a narrow no-break space (U+202F)"},
        {"\xe2\x80\x8b", "a zero-width space (U+200B)"},
        {"\xef\xbb\xbf", "a byte order mark (U+FEFF)"},
    };
    if (strpbrk(sql, "\xc2\xe2\xef") == NULL) {
        return NULL;
    }
    for (SqlPiece piece = sql_scan(sql); piece.kind != PIECE_END; piece = sql_scan(piece.end)) {
        for (int32_t i = 0; piece.kind == PIECE_WORD && i < LENGTH_OF(SPACES); i++) {
            const char *found = memmem(piece.start, (size_t)(piece.end - piece.start), SPACES[i][0],
                                       strlen(SPACES[i][0]));
            if (found != NULL) {
                *name = SPACES[i][1];
                return found;
            }
        }
    }
    return NULL;
}

static bool check_text(const char *sql, size_t *error_offset, Error *error)
{
    const char *name = NULL;
    const char *space = find_odd_space(sql, &name);
    if (space != NULL) {
        *error_offset = (size_t)(space - sql);
        return error_set(error, ERROR_INPUT,
                         "SQL has %s, as text copied from a web page may; write a plain space",
                         name);
    }
    const char *excess = find_excess_depth(sql);
    *error_offset = excess != NULL ? (size_t)(excess - sql) : 0;
    return excess == NULL ||
           error_set(error, ERROR_INPUT,
                     "SQL is nested too deeply: the limits are %d parentheses, and %d words and "
                     "operators in one expression",
                     MAX_NESTING, MAX_SQL_DEPTH);
}

static const char *text_of(const Respelling *respelling)
{
    return respelling->edit_count > 0 ? text_string(&respelling->text) : respelling->original;
}

static bool respell_after(Respelling *respelling, const PgQueryError *failure, bool *is_respelt)
{
    enum { MOST_ALIASES = 64 };
    if (!*is_respelt) {
        *is_respelt = true;
        if (respell_newer_syntax(respelling)) {
            return true;
        }
    }
    return strstr(failure->message, "in FROM must have an alias") != NULL &&
           respelling->alias_count < MOST_ALIASES &&
           respell_missing_alias(respelling,
                                 offset_of_position(text_of(respelling), failure->cursorpos));
}

static PgQueryParseResult parse_respelt(Respelling *respelling)
{
    /* A newer parser would give that syntax nodes of its own. */
    bool is_respelt = PG_VERSION_NUM >= 160000;
    if (is_respelt) {
        (void)respell_newer_syntax(respelling);
    }
    PgQueryParseResult result = pg_query_parse(text_of(respelling));
    while (result.error != NULL && respell_after(respelling, result.error, &is_respelt)) {
        pg_query_free_parse_result(result);
        result = pg_query_parse(text_of(respelling));
    }
    return result;
}

static void report(const char *sql, const PgQueryError *failure, Error *error)
{
    const char *newer = PG_VERSION_NUM < 180000 ? newer_syntax_in(sql) : NULL;
    if (newer == NULL) {
        (void)error_set(error, ERROR_INPUT, "%.200s", failure->message);
    } else {
        (void)error_set(error, ERROR_INPUT,
                        "%.200s; %s is newer than the parser that partsim was built with, that of "
                        "PostgreSQL " PG_MAJORVERSION " (libpg_query)",
                        failure->message, newer);
    }
}

json_t *tree_parse(const char *sql, size_t *error_offset, Error *error)
{
    if (!check_text(sql, error_offset, error)) {
        return NULL;
    }
    Respelling respelling = {.original = sql};
    const PgQueryParseResult result = parse_respelt(&respelling);
    json_error_t cause;
    json_t *tree = result.error == NULL ? json_loads(result.parse_tree, 0, &cause) : NULL;
    if (result.error != NULL) {
        *error_offset = respelling_original_offset(
            &respelling, offset_of_position(text_of(&respelling), result.error->cursorpos));
        report(sql, result.error, error);
    } else if (tree == NULL) {
        (void)error_set(error, ERROR_INPUT, "SQL %s",
                        json_error_code(&cause) == json_error_stack_overflow
                            ? "is nested too deeply"
                            : "holds text that is not UTF-8");
    } else if (respelling.edit_count > 0 || PG_VERSION_NUM >= 160000 ||
               (strchr(sql, '-') != NULL && strstr(result.parse_tree, "\"ival\":{}") != NULL)) {
        tree_repair(tree, text_of(&respelling), &respelling);
    }
    pg_query_free_parse_result(result);
    respelling_free(&respelling);
    return tree;
}

bool tree_fingerprint(const char *sql, uint64_t *fingerprint)
{
    if (find_excess_depth(sql) != NULL) {
        return false;
    }
    const PgQueryFingerprintResult result = pg_query_fingerprint(sql);
    const bool is_parsed = result.error == NULL;
    *fingerprint = is_parsed ? result.fingerprint : *fingerprint;
    pg_query_free_fingerprint_result(result);
    return is_parsed;
}
