#include "study/migration/psql_file.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/number.h"
#include "base/path.h"
#include "sql/statements.h"
#include "study/migration/tool_markers.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_INCLUDE_DEPTH = 16, MAX_VARIABLES = 1000 };

/* They change what psql prints, or send the statement before them, and nothing else. */
static const char HARMLESS_COMMANDS[] =
    "a C echo qecho warn encoding f g gx H o out pset t T timing x restrict unrestrict conninfo "
    "errverbose l list z p print";

typedef enum { BRANCH_TAKEN, BRANCH_NOT_YET, BRANCH_DONE } Branch;

typedef struct {
    MigrationFile *file;
    Arena *arena;
    Words names; /* of variables; the latest of a name counts, and its value is NULL if unset */
    Words values;
    Branch branches[MAX_NESTING];
    int32_t branch_count;
    int32_t depth;
    size_t bytes; /* of all files and substituted values */
    bool in_block;
    bool has_quit;
    Error *error;
} Reader;

static const char *variable_value(const Reader *reader, const char *name, size_t length)
{
    for (int32_t i = reader->names.count - 1; i >= 0; i--) {
        if (strncmp(reader->names.items[i], name, length) == 0 &&
            reader->names.items[i][length] == '\0') {
            return reader->values.items[i];
        }
    }
    return NULL;
}

static bool set_variable(Reader *reader, const char *name, const char *value, Origin origin)
{
    words_add(reader->arena, &reader->names, name);
    words_add(reader->arena, &reader->values, value);
    return reader->names.count <= MAX_VARIABLES ||
           error_at(reader->error, ERROR_INPUT, origin, "variables are set more than %d times",
                    MAX_VARIABLES);
}

/* Replaces :name, :'name' and :"name". As in psql, one that is not set stays as it is. */
static const char *substituted(Reader *reader, const char *start, const char *end)
{
    Text text = {0};
    for (SqlPiece piece = sql_scan(start); piece.kind != PIECE_END && piece.start < end;
         piece = sql_scan(piece.end)) {
        const bool may_quote = token_is(piece, ":") && (*piece.end == '\'' || *piece.end == '"');
        const SqlPiece next = may_quote ? sql_scan(piece.end) : piece;
        const char *value = NULL;
        if (piece.kind == PIECE_VARIABLE) {
            value = variable_value(reader, piece.name, piece.name_length);
        } else if (may_quote && next.kind == PIECE_QUOTED) {
            value = variable_value(reader, next.start + 1, (size_t)(next.end - next.start) - 2);
        }
        if (value == NULL || reader->bytes > MAX_TEXT_FILE_BYTES) {
            text_append_bytes(&text, piece.start, (size_t)(piece.end - piece.start));
            continue;
        }
        reader->bytes += strlen(value);
        if (may_quote) {
            text_append_quoted(&text, value, *next.start);
        } else {
            text_append(&text, value);
        }
        piece = next;
    }
    const char *whole = text_string(&text);
    const char *result = sql_slice(reader->arena, whole, whole + text.length);
    text_free(&text);
    return result;
}

/* A command's arguments, joined as \set joins them. */
static const char *argument_text(Reader *reader, const char *start)
{
    const char *arguments = substituted(reader, start, start + strlen(start));
    Text text = {0};
    for (SqlPiece token = token_at(arguments); token.kind != PIECE_END;
         token = token_at(token.end)) {
        const int is_quoted = token.kind == PIECE_QUOTED && *token.start == '\'';
        for (const char *at = token.start + is_quoted; at < token.end - is_quoted; at++) {
            at += is_quoted && (*at == '\'' || *at == '\\') && at + 2 < token.end;
            text_append_char(&text, *at);
        }
    }
    const char *joined = arena_string(reader->arena, text_string(&text));
    text_free(&text);
    return joined;
}

static void push(Reader *reader, MigrationStep step)
{
    steps_add(reader->arena, &reader->file->steps, step);
}

static void imply(Reader *reader, const char *sql, Origin origin)
{
    const StepRole role = step_role(sql);
    push(reader, (MigrationStep){.sql = sql, .origin = origin, .role = role, .is_implied = true});
    reader->in_block = role == ROLE_BEGIN;
}

static void add_unread(Reader *reader, const char *command, Origin origin, const char *why)
{
    push(reader,
         (MigrationStep){.sql = command, .origin = origin, .role = ROLE_UNREAD, .unmodelled = why});
}

static bool is_off(const char *value)
{
    bool is_on = true;
    Error unused = {0};
    return value != NULL && parse_boolean(value, &is_on, &unused) && !is_on;
}

static bool add_retry_block(Reader *reader, const char *sql, Origin origin)
{
    Retrying retrying = {0};
    const char *body = retry_block_read(reader->arena, sql, &retrying, &origin.line);
    Steps inner = {0};
    for (SqlStatements found = {.rest = body, .rest_line = origin.line};
         body != NULL && statements_next(&found);) {
        const char *text = sql_slice(reader->arena, found.start, found.end);
        steps_add(reader->arena, &inner,
                  (MigrationStep){text, {origin.file, found.line}, .role = step_role(text)});
    }
    if (inner.count == 0 || !steps_can_retry(inner)) {
        return false;
    }
    steps_add_retrying(reader->arena, &reader->file->steps, inner, retrying);
    return true;
}

static void add_statement(Reader *reader, const char *sql, Origin origin)
{
    MigrationStep step = {.sql = sql, .origin = origin, .role = step_role(sql)};
    if (!reader->in_block && step.role == ROLE_WORK &&
        is_off(variable_value(reader, "AUTOCOMMIT", strlen("AUTOCOMMIT"))) &&
        !token_is(token_at(sql), "vacuum") &&
        !(sql_has(sql, "concurrently") && sql_has(sql, "index reindex"))) {
        imply(reader, "BEGIN", origin);
    }
    if (!reader->in_block && add_retry_block(reader, sql, origin)) {
        return;
    }
    const bool chains = step_chains(&step);
    if (chains) {
        step.sql = step.role == ROLE_COMMIT ? "COMMIT" : "ROLLBACK";
    }
    push(reader, step);
    reader->in_block = step.role == ROLE_BEGIN ||
                       (reader->in_block && step.role != ROLE_COMMIT && step.role != ROLE_ROLLBACK);
    if (chains) {
        imply(reader, "BEGIN", origin);
    }
}

static bool is_active(const Reader *reader)
{
    return reader->branch_count == 0 || reader->branches[reader->branch_count - 1] == BRANCH_TAKEN;
}

static Branch test_condition(Reader *reader, const char *command, const char *rest, Origin origin)
{
    bool holds = true;
    Error unused = {0};
    if (!parse_boolean(argument_text(reader, rest), &holds, &unused)) {
        add_unread(reader, command, origin,
                   "The condition is not known, and is taken to hold. --variable can set it.");
        holds = true;
    }
    return holds ? BRANCH_TAKEN : BRANCH_NOT_YET;
}

static bool read_branch(Reader *reader, const char *name, const char *command, Origin origin)
{
    const char *rest = command + 1 + strlen(name);
    if (strcmp(name, "if") == 0) {
        if (reader->branch_count == MAX_NESTING) {
            return error_at(reader->error, ERROR_INPUT, origin, "\\if is nested more than %d deep",
                            MAX_NESTING);
        }
        const Branch branch =
            is_active(reader) ? test_condition(reader, command, rest, origin) : BRANCH_DONE;
        reader->branches[reader->branch_count++] = branch;
        return true;
    }
    if (reader->branch_count == 0) {
        return error_at(reader->error, ERROR_INPUT, origin, "\\%s has no \\if before it", name);
    }
    Branch *branch = &reader->branches[reader->branch_count - 1];
    if (strcmp(name, "endif") == 0) {
        reader->branch_count--;
    } else if (*branch != BRANCH_NOT_YET) {
        *branch = BRANCH_DONE;
    } else {
        *branch = strcmp(name, "else") == 0 ? BRANCH_TAKEN
                                            : test_condition(reader, command, rest, origin);
    }
    return true;
}

static bool read_file(Reader *reader, const char *path, const char *shown, Origin from);

static bool include(Reader *reader, const char *name, const char *rest, Origin origin)
{
    const char *written = argument_text(reader, rest);
    const char *path = name_is_among(name, "ir include_relative")
                           ? path_beside(reader->arena, origin.file, written)
                           : written;
    if (reader->depth >= MAX_INCLUDE_DEPTH) {
        return error_at(reader->error, ERROR_INPUT, origin,
                        "files include each other more than %d deep", MAX_INCLUDE_DEPTH);
    }
    return read_file(reader, path, path, origin);
}

static bool read_command(Reader *reader, const char *command, Origin origin)
{
    const char *name = arena_substring(reader->arena, command + 1, strcspn(command + 1, " \t"));
    const char *rest = command + 1 + strlen(name);
    if (name_is_among(name, "if elif else endif")) {
        return read_branch(reader, name, command, origin);
    }
    if (!is_active(reader)) {
        return true;
    }
    if (name_is_among(name, "i include ir include_relative")) {
        return include(reader, name, rest, origin);
    }
    if (name_is_among(name, "set unset") && strchr(rest, '`') == NULL) {
        const char *variable = skip_spaces(rest);
        const size_t length = strcspn(variable, " \t");
        return set_variable(reader, arena_substring(reader->arena, variable, length),
                            name[0] == 's' ? argument_text(reader, variable + length) : NULL,
                            origin);
    }
    if (name_is_among(name, "q quit")) {
        reader->has_quit = true;
    } else if (strcmp(name, "gexec") == 0) {
        add_unread(reader, command, origin,
                   "It runs statements that only a server can make; put those in its place.");
    } else if (!name_is_among(name, HARMLESS_COMMANDS) && name[0] != 'd') {
        add_unread(reader, command, origin, "What this command of psql does is not modelled.");
    }
    return true;
}

static bool check_closed(Reader *reader, const SqlStatements *found, Origin origin)
{
    for (SqlPiece token = token_at(found->start); token.start < found->end;
         token = token_at(token.end)) {
        if (token.kind == PIECE_UNCLOSED) {
            return error_at(reader->error, ERROR_INPUT, origin,
                            "the quote or comment that begins with %.*s is never closed",
                            (int)strcspn(token.start, " \n") % 40, token.start);
        }
    }
    return true;
}

static bool read_statements(Reader *reader, const char *text, const char *shown)
{
    Steps *steps = &reader->file->steps;
    for (SqlStatements found = {.rest = text, .rest_line = 1};
         !reader->has_quit && statements_next(&found);) {
        const Origin origin = {shown, found.line};
        const bool is_command = *found.start == '\\';
        if (!interrupt_check(reader->error) || !check_closed(reader, &found, origin)) {
            return false;
        }
        reader->file->has_omissions |= found.rest != found.end; /* the rows of a COPY */
        if (is_command && !read_command(reader,
                                        arena_trimmed(reader->arena, found.start,
                                                      (size_t)(found.end - found.start)),
                                        origin)) {
            return false;
        }
        if (!is_command && is_active(reader)) {
            add_statement(reader, substituted(reader, found.start, found.end), origin);
        }
        if (steps->count > MAX_MIGRATION_STATEMENTS || reader->bytes > MAX_TEXT_FILE_BYTES) {
            return error_at(reader->error, ERROR_INPUT, origin,
                            "a migration may have at most %d statements, and %s in all",
                            MAX_MIGRATION_STATEMENTS, format_bytes(MAX_TEXT_FILE_BYTES).text);
        }
    }
    reader->has_quit = false; /* it ends only the file that it is in */
    return true;
}

static void follow_tool(Reader *reader, char *text, const char *shown)
{
    const ToolMarkers markers = tool_markers_apply(text);
    if (markers.tool == NULL) {
        return;
    }
    const bool wraps = markers.has_transaction && !reader->in_block;
    words_add(reader->arena, &reader->file->warnings,
              arena_printf(reader->arena, "%s is a file of %s, so only its up part is run%s", shown,
                           markers.tool, wraps ? ", in one transaction" : ""));
    if (wraps) {
        imply(reader, "BEGIN", (Origin){shown, 1});
    }
}

static bool read_file(Reader *reader, const char *path, const char *shown, Origin from)
{
    Text text = {0};
    Error cause = {0};
    if (!file_read_text(path, MAX_TEXT_FILE_BYTES, &text, &cause)) {
        text_free(&text);
        return error_at(reader->error, cause.kind, from, "%s", cause.message);
    }
    char *sql = memory_string(text_string(&text));
    reader->bytes += text.length;
    text_free(&text);
    words_add(reader->arena, &reader->file->inputs, path);
    if (reader->depth++ == 0) {
        follow_tool(reader, sql, shown);
    }
    const bool is_read = read_statements(reader, sql, shown);
    reader->depth--;
    free(sql);
    return is_read;
}

static bool read_variables(Reader *reader, Words variables)
{
    const Origin origin = {.file = "--variable"};
    for (int32_t i = 0; i < variables.count; i++) {
        const char *text = variables.items[i];
        const size_t length = strcspn(text, "=");
        if (length == 0 || text[length] == '\0') {
            return error_at(reader->error, ERROR_INPUT, origin, "\"%.200s\": write NAME=VALUE",
                            text);
        }
        if (!set_variable(reader, arena_substring(reader->arena, text, length), text + length + 1,
                          origin)) {
            return false;
        }
    }
    return true;
}

/* `is_wrapped` says that the tool which runs the file commits after it. */
static bool finish(Reader *reader, bool is_wrapped)
{
    MigrationFile *file = reader->file;
    const MigrationStep *last = NULL;
    for (int32_t i = 0; i < file->steps.count; i++) {
        last = file->steps.items[i].is_implied ? last : &file->steps.items[i];
    }
    if (last == NULL || reader->branch_count > 0) {
        return error_at(reader->error, ERROR_INPUT, (Origin){.file = file->path}, "%s",
                        last == NULL ? "there is no statement to run" : "an \\if has no \\endif");
    }
    if (reader->in_block && !is_wrapped) {
        words_add(reader->arena, &file->warnings,
                  arena_printf(reader->arena,
                               "%s ends inside a transaction, which psql would roll back; it is "
                               "taken to commit",
                               file->path));
    }
    if (reader->in_block) {
        imply(reader, "COMMIT", last->origin);
    }
    return true;
}

bool migration_file_read(const char *path, PsqlOptions options, MigrationFile *file, Error *error)
{
    const bool is_standard_input = strcmp(path, "-") == 0;
    *file = (MigrationFile){.path = is_standard_input ? "standard input" : path};
    Reader reader = {.file = file, .arena = &file->arena, .error = error};
    if (options.is_single_transaction) {
        imply(&reader, "BEGIN", (Origin){file->path, 1});
    }
    return read_variables(&reader, options.variables) &&
           read_file(&reader, is_standard_input ? "/dev/stdin" : path, file->path, (Origin){0}) &&
           finish(&reader, options.is_single_transaction || file->warnings.count > 0);
}
