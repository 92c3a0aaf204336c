#include "scenario/pgbench/sql_command.h"

#include "sql/scan.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PARAMETER_NUMBER = 65535 };

typedef struct {
    Builder *builder;
    Text text;
    int32_t *parameters; /* the variable of each $n of the text */
    int32_t parameter_count;
    int32_t *numbered; /* for each $n of the user's, its variable + 1 */
    int32_t numbered_capacity;
    SqlPiece last_word; /* if nothing but space has followed it */
    size_t last_word_offset;
    bool takes_expressions; /* wherever it takes a string */
    int32_t first_drawn;    /* of the variables that the binder asks for */
} Rewriter;

static int32_t numbered_variable(Rewriter *rewriter, int32_t number)
{
    Builder *builder = rewriter->builder;
    if (number < 1 || number > MAX_PARAMETER_NUMBER) {
        builder_fail(builder, "parameters run from $1 to $%d", MAX_PARAMETER_NUMBER);
        number = 0;
    }
    RESERVE(rewriter->numbered, rewriter->numbered_capacity, number + 1);
    if (rewriter->numbered[number] == 0) {
        const int32_t variable =
            variable_add(builder, arena_printf(builder->context->arena, "$%d", number), true);
        builder->program->variables[variable].statement = builder->script->statement_count;
        rewriter->numbered[number] = variable + 1;
    }
    return rewriter->numbered[number] - 1;
}

/* pg_stat_statements shows interval '1 day' as interval $1, which is not SQL. This gives the cast
 * that says the same, or "". */
static const char *take_back_type(Rewriter *rewriter)
{
    static const char *const casts[] = {"::interval", "::date", "::timestamp", "::timestamptz"};
    for (int32_t i = 0; rewriter->text.bytes != NULL && i < LENGTH_OF(casts); i++) {
        if (sql_piece_is(&rewriter->last_word, casts[i] + 2)) {
            memset(rewriter->text.bytes + rewriter->last_word_offset, ' ', strlen(casts[i] + 2));
            return casts[i];
        }
    }
    return "";
}

static void write_parameter(Rewriter *rewriter, int32_t variable, const char *cast)
{
    variable_require(rewriter->builder, variable);
    *ARENA_PUSH(&rewriter->builder->scratch, rewriter->parameters, rewriter->parameter_count) =
        variable;
    text_printf(&rewriter->text, " $%d%s ", rewriter->parameter_count, cast);
}

static void rewrite_variable(Rewriter *rewriter, const SqlPiece *piece)
{
    Builder *builder = rewriter->builder;
    const char *word_end = rewriter->last_word.end;
    if (word_end != NULL && word_end == piece->start && word_end[-1] == '_') {
        builder_fail(builder,
                     "a variable cannot be part of a name, as in %.*s; name a partition "
                     "as :partition(TABLE, NUMBER)",
                     (int)(piece->end - rewriter->last_word.start), rewriter->last_word.start);
    }
    const int32_t variable = piece->kind == PIECE_PARAMETER
                                 ? numbered_variable(rewriter, piece->number)
                                 : variable_read(builder, piece->name, piece->name_length);
    write_parameter(rewriter, variable, take_back_type(rewriter));
}

/* The next :name before `end` that a \set has defined; NULL if there is none. */
static const char *find_quoted_variable(Builder *builder, const char *at, const char *end,
                                        int32_t *variable)
{
    for (; at < end; at++) {
        const size_t length = *at == ':' && at[-1] != ':' ? sql_variable_name_length(at + 1) : 0;
        *variable = length > 0 ? variable_find(builder, at + 1, length) : NO_VARIABLE;
        if (*variable != NO_VARIABLE && builder->program->variables[*variable].is_set) {
            builder_warn(builder,
                         ":%s stands inside quotes; assumed to be replaced there, as it is "
                         "only with protocol = simple",
                         builder->program->variables[*variable].name);
            return at;
        }
    }
    return NULL;
}

/* As '{:a, :b, 3}' is. */
static bool is_list_of_numbers(const SqlPiece *piece)
{
    const char *at = piece->start + 2;
    for (size_t length = 1; piece->start[1] == '{' && length > 0; at += length) {
        length = *at == ':' ? 1 + sql_variable_name_length(at + 1) : strspn(at, "-0123456789, ");
    }
    return at + 2 == piece->end && *at == '}';
}

static void rewrite_list(Rewriter *rewriter, const SqlPiece *piece)
{
    text_append(&rewriter->text, "(array[");
    for (SqlPiece part = sql_scan(piece->start + 2);
         part.end < piece->end - 1 && part.kind != PIECE_END; part = sql_scan(part.end)) {
        if (part.kind == PIECE_VARIABLE) {
            write_parameter(rewriter, variable_read(rewriter->builder, part.name, part.name_length),
                            "");
        } else {
            text_append_bytes(&rewriter->text, part.start, (size_t)(part.end - part.start));
        }
    }
    text_append(&rewriter->text, "])");
}

/* With the simple protocol, pgbench also replaces variables inside quotes: interval ':n days'.
 * False if the string stays as it is. */
static bool rewrite_string(Rewriter *rewriter, const SqlPiece *piece)
{
    int32_t variable = NO_VARIABLE;
    const char *at = piece->start + 1;
    const char *colon = find_quoted_variable(rewriter->builder, at, piece->end, &variable);
    if (colon == NULL) {
        return false;
    }
    if (colon == at && colon + sql_variable_name_length(colon + 1) + 2 == piece->end) {
        write_parameter(rewriter, variable, take_back_type(rewriter));
        return true;
    }
    if (!rewriter->takes_expressions) {
        return false;
    }
    const char *cast = take_back_type(rewriter);
    if (is_list_of_numbers(piece)) {
        rewrite_list(rewriter, piece);
        return true;
    }
    text_append(&rewriter->text, "('");
    for (; colon != NULL;
         colon = find_quoted_variable(rewriter->builder, at, piece->end, &variable)) {
        text_printf(&rewriter->text, "%.*s' ||", (int)(colon - at), at);
        write_parameter(rewriter, variable, "");
        text_append(&rewriter->text, "|| '");
        at = colon + 1 + sql_variable_name_length(colon + 1);
    }
    text_printf(&rewriter->text, "%.*s)::unknown%s", (int)(piece->end - at), at, cast);
    return true;
}

static void rewrite_piece(Rewriter *rewriter, const SqlPiece *piece)
{
    const size_t offset = rewriter->text.length;
    if (piece->kind == PIECE_VARIABLE || piece->kind == PIECE_PARAMETER) {
        rewrite_variable(rewriter, piece);
    } else if (piece->kind != PIECE_QUOTED || *piece->start != '\'' ||
               !rewrite_string(rewriter, piece)) {
        const bool is_escaped = *piece->start == '\\';
        text_append_bytes(&rewriter->text, piece->start + is_escaped,
                          (size_t)(piece->end - piece->start - is_escaped));
    }
    if (piece->kind != PIECE_SPACE) {
        rewriter->last_word = piece->kind == PIECE_WORD ? *piece : (SqlPiece){0};
        rewriter->last_word_offset = offset;
    }
}

static const Expr *give_parameter(void *context, int32_t number)
{
    const Rewriter *rewriter = context;
    const Builder *builder = rewriter->builder;
    return number >= 1 && number <= rewriter->parameter_count
               ? variable_parameter(builder->context->arena, builder->program,
                                    rewriter->parameters[number - 1])
               : NULL;
}

static const Expr *give_drawn(void *context, int32_t table, int32_t column, double rows)
{
    const Rewriter *rewriter = context;
    Builder *builder = rewriter->builder;
    int32_t variable = rewriter->first_drawn;
    while (variable < builder->script->variable_count &&
           (builder->program->variables[variable].meeting.table != table ||
            builder->program->variables[variable].meeting.column != column)) {
        variable++;
    }
    if (variable == builder->script->variable_count) {
        variable_meet(builder, variable_add(builder, NULL, true),
                      meeting_at(builder->context->schema, table, column, CLAIM_STORED));
    }
    Expr node = *variable_parameter(builder->context->arena, builder->program, variable);
    node.array_length = rows;
    return expr_make(builder->context->arena, node);
}

const Statement *bind_sql_command(Builder *builder, const char *sql)
{
    const SqlPiece first = sql_scan(sql);
    const char *command = arena_lower(
        &builder->scratch, arena_substring(&builder->scratch, sql, (size_t)(first.end - sql)));
    Rewriter rewriter = {.builder = builder,
                         .takes_expressions = name_is_among(
                             command, "select insert update delete merge with call (")};
    for (SqlPiece piece = first; piece.kind != PIECE_END; piece = sql_scan(piece.end)) {
        rewrite_piece(&rewriter, &piece);
    }
    rewriter.first_drawn = builder->script->variable_count;
    const BindHooks hooks = {.origin = builder_origin(builder),
                             .context = &rewriter,
                             .parameter = give_parameter,
                             .drawn = give_drawn,
                             .array_length = builder->script->array_length,
                             .copy_rows = builder->script->copy_rows};
    const Statement *statement =
        builder->has_failed
            ? NULL
            : bind_statement(builder->context, &hooks, text_string(&rewriter.text), builder->error);
    builder->has_failed |= statement == NULL;
    text_free(&rewriter.text);
    free(rewriter.numbered);
    return statement;
}

const char *with_whole_lists(Builder *builder, const char *sql)
{
    if (strstr(sql, SHORTENED_LIST) == NULL) {
        return sql;
    }
    const double stated = builder->script->array_length;
    const int32_t length = stated > 0 ? (int32_t)stated : ASSUMED_ARRAY_LENGTH;
    int32_t number = 0;
    for (SqlPiece piece = sql_scan(sql); piece.kind != PIECE_END; piece = sql_scan(piece.end)) {
        number = piece.kind == PIECE_PARAMETER && piece.number > number ? piece.number : number;
    }
    Text whole = {0};
    for (SqlPiece piece = sql_scan(sql); piece.kind != PIECE_END; piece = sql_scan(piece.end)) {
        if (piece.kind != PIECE_SPACE || !starts_with(piece.start, SHORTENED_LIST)) {
            text_append_bytes(&whole, piece.start, (size_t)(piece.end - piece.start));
            continue;
        }
        for (int32_t i = 1; i < length && number <= MAX_PARAMETER_NUMBER; i++) {
            text_printf(&whole, ", $%d", ++number);
        }
        if (stated <= 0) {
            builder_warn(builder,
                         "a shortened list is assumed to hold %d values; the script's "
                         "`array_length` says how many",
                         length);
        }
    }
    return arena_take_text(builder->context->arena, &whole);
}
