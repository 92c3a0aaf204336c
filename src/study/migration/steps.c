#include "study/migration/steps.h"

#include "base/number.h"
#include "sql/fragments.h"

#include <string.h>

enum { MAX_RETRIES = 100000 };

StepRole step_role(const char *sql)
{
    const SqlPiece first = token_at(sql);
    if (token_is(first, "begin") || sql_after(sql, "start transaction") != NULL) {
        return ROLE_BEGIN;
    }
    if (token_is(first, "commit end") && !sql_has(first.end, "prepared")) {
        return ROLE_COMMIT;
    }
    if (token_is(first, "rollback abort") && !sql_has(first.end, "prepared")) {
        return sql_has(first.end, "to") ? ROLE_SAVEPOINT : ROLE_ROLLBACK;
    }
    if (token_is(first, "savepoint release")) {
        return ROLE_SAVEPOINT;
    }
    if (token_is(first, "set") && token_is(token_at(first.end), "local transaction constraints")) {
        return ROLE_LOCAL_SETTING;
    }
    return token_is(first, "set reset") ? ROLE_SETTING : ROLE_WORK;
}

static bool ends_transaction(const MigrationStep *step)
{
    return step->role == ROLE_COMMIT || step->role == ROLE_ROLLBACK;
}

bool step_chains(const MigrationStep *step)
{
    return ends_transaction(step) && sql_has(step->sql, "chain") && !sql_has(step->sql, "no");
}

void steps_add(Arena *arena, Steps *steps, MigrationStep step)
{
    *ARENA_PUSH(arena, steps->items, steps->count) = step;
}

void steps_add_all(Arena *arena, Steps *steps, Steps more)
{
    for (int32_t i = 0; i < more.count; i++) {
        steps_add(arena, steps, more.items[i]);
    }
}

Steps steps_part(Steps steps, int32_t first, int32_t end)
{
    return (Steps){steps.items + first, end - first};
}

int32_t steps_transaction_end(Steps steps, int32_t first)
{
    int32_t last = first;
    while (steps.items[first].role == ROLE_BEGIN && last + 1 < steps.count &&
           !ends_transaction(&steps.items[last])) {
        last++;
    }
    return last + 1;
}

static void add_implied(Arena *arena, Steps *steps, const char *sql, Origin origin)
{
    steps_add(
        arena, steps,
        (MigrationStep){.sql = sql, .origin = origin, .role = step_role(sql), .is_implied = true});
}

void steps_add_retrying(Arena *arena, Steps *steps, Steps statements, Retrying retrying)
{
    const Origin origin = statements.items[0].origin;
    add_implied(arena, steps, "BEGIN", origin);
    steps->items[steps->count - 1].retrying = retrying;
    add_implied(arena, steps,
                arena_printf(arena, "SET LOCAL lock_timeout = '%.0fms'",
                             retrying.lock_timeout_ns / NS_PER_MS),
                origin);
    for (int32_t i = 0; i < statements.count; i++) {
        const MigrationStep *step = &statements.items[i];
        if (step->role != ROLE_BEGIN && step->role != ROLE_COMMIT) {
            steps_add(arena, steps, *step);
        }
    }
    add_implied(arena, steps, "COMMIT", origin);
}

/* PL/pgSQL refuses a statement that returns rows or controls the transaction. */
bool steps_can_retry(Steps transaction)
{
    for (int32_t i = 0; i < transaction.count; i++) {
        const MigrationStep *step = &transaction.items[i];
        const bool has_options = step->role == ROLE_BEGIN && sql_has(step->sql, "isolation read");
        const bool is_plain =
            step->role == ROLE_WORK
                ? token_is(token_at(step->sql), "alter create drop truncate lock grant revoke "
                                                "comment reindex refresh update delete insert") &&
                      !sql_has(step->sql, "returning concurrently")
                : step->role != ROLE_ROLLBACK && step->role != ROLE_SAVEPOINT &&
                      step->role != ROLE_UNREAD && !sql_has(step->sql, "lock_timeout transaction");
        if (step->retrying.retries > 0 || has_options || step_chains(step) ||
            !(is_plain || step->role == ROLE_BEGIN)) {
            return false;
        }
    }
    return true;
}

/* What follows a number or a quoted duration; NULL if the text does not begin with one. */
static const char *read_figure(Arena *arena, const char *text, double bare_unit_ns, double *value)
{
    if (text == NULL) {
        return NULL;
    }
    const SqlPiece token = token_at(text);
    const int is_quoted = token.kind == PIECE_QUOTED;
    const char *figure = arena_substring(arena, token.start + is_quoted,
                                         (size_t)(token.end - token.start - is_quoted - is_quoted));
    Error unused = {0};
    return parse_duration(figure, bare_unit_ns, value, &unused) ? token.end : NULL;
}

static const char *find_handler(const char *text)
{
    for (SqlPiece token = token_at(text); token.kind != PIECE_END; token = token_at(token.end)) {
        if (sql_after(token.start, "return ; exception when lock_not_available") != NULL) {
            return token.start;
        }
    }
    return NULL;
}

const char *retry_block_read(Arena *arena, const char *sql, Retrying *retrying, int32_t *line)
{
    const char *after_do = sql_after(sql, "do");
    const SqlPiece quoted = token_at(after_do != NULL ? after_do : "");
    if (quoted.kind != PIECE_QUOTED || *quoted.start != '$') {
        return NULL;
    }
    const size_t tag = strcspn(quoted.start + 1, "$") + 2;
    const char *body =
        arena_substring(arena, quoted.start + tag, (size_t)(quoted.end - quoted.start) - 2 * tag);
    double attempts = 0;
    const char *at =
        read_figure(arena, sql_after(body, "begin for lock_attempt in 1 . ."), 1, &attempts);
    at = read_figure(arena, sql_after(at, "loop begin set local lock_timeout ="), NS_PER_MS,
                     &retrying->lock_timeout_ns);
    const char *first = sql_after(at, ";");
    const char *handler = first != NULL ? find_handler(first) : NULL;
    at = sql_after(handler, "return ; exception when lock_not_available then perform pg_sleep (");
    at = sql_after(read_figure(arena, at, NS_PER_S, &retrying->delay_ns),
                   ") ; end ; end loop ; raise lock_not_available ; end");
    if (at == NULL || token_at(at).kind != PIECE_END || attempts < 2 || attempts > MAX_RETRIES) {
        return NULL;
    }
    retrying->retries = (int32_t)attempts - 1;
    for (at = sql; at < quoted.start + tag + (first - body); at++) {
        *line += *at == '\n';
    }
    return arena_substring(arena, first, (size_t)(handler - first));
}

static void write_step(const MigrationStep *step, const char *indent, Text *text)
{
    text_printf(text, "%s%s%s\n", indent, step->sql, step->role == ROLE_UNREAD ? "" : ";");
}

static void write_retry_block(Steps transaction, Text *text)
{
    const Retrying retrying = transaction.items[0].retrying;
    Text body = {0};
    text_printf(&body, " BEGIN FOR lock_attempt IN 1..%d LOOP BEGIN\n", retrying.retries + 1);
    for (int32_t i = 1; i < transaction.count - 1; i++) {
        write_step(&transaction.items[i], "    ", &body);
    }
    text_printf(&body,
                "    RETURN;\n"
                "EXCEPTION WHEN lock_not_available THEN PERFORM pg_sleep(%.0f);\n"
                "END; END LOOP; RAISE lock_not_available; END ",
                retrying.delay_ns / NS_PER_S);
    Text tag = {0};
    for (int32_t n = 0; n == 0 || strstr(text_string(&body), text_string(&tag)) != NULL; n++) {
        text_clear(&tag);
        text_printf(&tag, "$retry%.0d$", n);
    }
    text_printf(text, "DO %s%s%s;\n", text_string(&tag), text_string(&body), text_string(&tag));
    text_free(&tag);
    text_free(&body);
}

void steps_write(Steps steps, Text *text)
{
    for (int32_t first = 0, end = 0; first < steps.count; first = end) {
        end = steps_transaction_end(steps, first);
        if (steps.items[first].retrying.retries > 0) {
            write_retry_block(steps_part(steps, first, end), text);
            continue;
        }
        for (int32_t i = first; i < end; i++) {
            write_step(&steps.items[i], "", text);
        }
    }
}
