#include "study/migration/psql_file.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/number.h"
#include "base/path.h"
#include "sql/statements.h"
#include "study/migration/psql_variables.h"
#include "study/migration/tool_markers.h"

#include <string.h>

enum { MAX_INCLUDE_DEPTH = 16 };

/* They change what psql prints, or send the statement before them, and nothing else. */
static const char HARMLESS_COMMANDS[] =
    "a C echo qecho warn encoding f g gx H o out pset t T timing x restrict unrestrict conninfo "
    "errverbose l list z p print";

typedef enum { BRANCH_TAKEN, BRANCH_NOT_YET, BRANCH_DONE } Branch;

typedef struct {
    MigrationFile *file;
    Arena *arena;
    PsqlVariables variables;
    Branch branches[MAX_NESTING];
    int32_t branch_count;
    int32_t depth;
    size_t bytes; /* of all files */
    bool in_block;
    bool has_quit;
    Error *error;
} Reader;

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
        is_off(psql_variable(&reader->variables, "AUTOCOMMIT", strlen("AUTOCOMMIT"))) &&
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
    if (!parse_boolean(psql_arguments(&reader->variables, rest), &holds, &unused)) {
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

static bool read_statements(Reader *reader, const char *text, const char *shown);

static bool include(Reader *reader, const char *name, const char *rest, Origin origin)
{
    const char *written = psql_arguments(&reader->variables, rest);
    const char *path = name_is_among(name, "ir include_relative")
                           ? path_beside(reader->arena, origin.file, written)
                           : written;
    if (reader->depth >= MAX_INCLUDE_DEPTH) {
        return error_at(reader->error, ERROR_INPUT, origin,
                        "files include each other more than %d deep", MAX_INCLUDE_DEPTH);
    }
    Text text = {0};
    Error cause = {0};
    words_add(reader->arena, &reader->file->inputs, path);
    reader->depth++;
    const bool is_read = file_read_text(path, MAX_TEXT_FILE_BYTES, &text, &cause)
                             ? read_statements(reader, text_string(&text), path)
                             : error_at(reader->error, cause.kind, origin, "%s", cause.message);
    reader->depth--;
    text_free(&text);
    return is_read;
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
        return psql_set(&reader->variables, arena_substring(reader->arena, variable, length),
                        name[0] == 's' ? psql_arguments(&reader->variables, variable + length)
                                       : NULL,
                        origin, reader->error);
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
    const Steps *steps = &reader->file->steps;
    reader->bytes += strlen(text);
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
            add_statement(reader, psql_substituted(&reader->variables, found.start, found.end),
                          origin);
        }
        if (steps->count > MAX_MIGRATION_STATEMENTS ||
            reader->bytes + reader->variables.added_bytes > MAX_TEXT_FILE_BYTES) {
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
        if (!psql_set(&reader->variables, arena_substring(reader->arena, text, length),
                      text + length + 1, origin, reader->error)) {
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

bool migration_file_parse(const char *text, const char *path, PsqlOptions options,
                          MigrationFile *file, Error *error)
{
    *file = (MigrationFile){.path = path};
    Reader reader = {
        .file = file, .arena = &file->arena, .variables = {.arena = &file->arena}, .error = error};
    char *sql = arena_string(&file->arena, text);
    if (options.is_single_transaction) {
        imply(&reader, "BEGIN", (Origin){path, 1});
    }
    follow_tool(&reader, sql, path);
    const bool is_wrapped = reader.in_block;
    return read_variables(&reader, options.variables) && read_statements(&reader, sql, path) &&
           finish(&reader, is_wrapped);
}

bool migration_file_read(const char *path, PsqlOptions options, MigrationFile *file, Error *error)
{
    const bool is_piped = strcmp(path, "-") == 0;
    Text text = {0};
    *file = (MigrationFile){0};
    const bool is_read =
        file_read_text(is_piped ? "/dev/stdin" : path, MAX_TEXT_FILE_BYTES, &text, error) &&
        migration_file_parse(text_string(&text), is_piped ? "standard input" : path, options, file,
                             error);
    words_add(&file->arena, &file->inputs, path);
    text_free(&text);
    return is_read;
}
