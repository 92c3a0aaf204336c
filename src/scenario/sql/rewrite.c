/* Turns pgbench's SQL into PostgreSQL's, and parses it. */
#include "base/words.h"
#include "scenario/sql/translator.h"

#include <stdlib.h>
#include <string.h>

#define MACRO_PREFIX "partsim:partition:"

enum { MAX_PARAMETER_NUMBER = 65535 };

typedef struct {
    Translator *translator;
    Text text;
    int32_t *numbered; /* for each $n of the user's, its variable + 1 */
    int32_t numbered_capacity;
    SqlPiece last_word; /* if nothing but space has followed it */
    size_t last_word_offset;
} Rewriter;

const SqlPiece *macro_named(const Translator *translator, const char *name)
{
    if (!starts_with(name, MACRO_PREFIX)) {
        return NULL;
    }
    const long position = strtol(name + strlen(MACRO_PREFIX), NULL, 10);
    return position >= 0 && position < translator->macro_count ? &translator->macros[position]
                                                               : NULL;
}

void require_variable(Builder *builder, int32_t variable)
{
    if (!builder->variables[variable].is_free && !builder->variables[variable].is_always_set) {
        builder_emit(builder, (Instruction){.kind = INSTRUCTION_SET,
                                            .target = variable,
                                            .expression = variable_expression(builder, variable)});
    }
}

static int32_t numbered_variable(Rewriter *rewriter, int32_t number)
{
    Builder *builder = rewriter->translator->builder;
    if (number < 1 || number > MAX_PARAMETER_NUMBER) {
        builder_fail(builder, "parameters run from $1 to $%d", MAX_PARAMETER_NUMBER);
        number = 0;
    }
    RESERVE(rewriter->numbered, rewriter->numbered_capacity, number + 1);
    if (rewriter->numbered[number] == 0) {
        const int32_t variable =
            variable_add(builder, arena_printf(builder->context->arena, "$%d", number), true);
        builder->variables[variable].statement = builder->script->statement_count;
        rewriter->numbered[number] = variable + 1;
    }
    return rewriter->numbered[number] - 1;
}

/* pg_stat_statements shows interval '1 day' as interval $1, which is not SQL. */
static const char *take_back_type(Rewriter *rewriter)
{
    static const char *const types[] = {"interval", "date", "timestamp", "timestamptz"};
    for (int32_t i = 0; rewriter->text.bytes != NULL && i < LENGTH_OF(types); i++) {
        if (sql_piece_is(&rewriter->last_word, types[i])) {
            memset(rewriter->text.bytes + rewriter->last_word_offset, ' ', strlen(types[i]));
            return types[i];
        }
    }
    return NULL;
}

static void rewrite_variable(Rewriter *rewriter, const SqlPiece *piece)
{
    Translator *translator = rewriter->translator;
    Builder *builder = translator->builder;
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
    require_variable(builder, variable);
    *ARENA_PUSH(&translator->scratch, translator->parameters, translator->parameter_count) =
        variable;
    const char *type = take_back_type(rewriter);
    text_printf(&rewriter->text, " $%d%s%s ", translator->parameter_count, type != NULL ? "::" : "",
                type != NULL ? type : "");
}

static void rewrite_piece(Rewriter *rewriter, const SqlPiece *piece)
{
    Translator *translator = rewriter->translator;
    const size_t offset = rewriter->text.length;
    if (piece->kind == PIECE_VARIABLE || piece->kind == PIECE_PARAMETER) {
        rewrite_variable(rewriter, piece);
    } else if (piece->kind == PIECE_PARTITION) {
        text_printf(&rewriter->text, " \"" MACRO_PREFIX "%d\" ", translator->macro_count);
        *ARENA_PUSH(&translator->scratch, translator->macros, translator->macro_count) = *piece;
    } else {
        const char *start = piece->start + (*piece->start == '\\');
        text_append_bytes(&rewriter->text, start, (size_t)(piece->end - start));
    }
    if (piece->kind != PIECE_SPACE) {
        rewriter->last_word = piece->kind == PIECE_WORD ? *piece : (SqlPiece){0};
        rewriter->last_word_offset = offset;
    }
}

static bool begins_statement(const SqlPiece *piece)
{
    static const char *const words[] = {"select", "insert", "update", "delete",
                                        "begin",  "commit", "end"};
    bool found = false;
    for (int32_t i = 0; i < LENGTH_OF(words); i++) {
        found |= sql_piece_is(piece, words[i]);
    }
    return found;
}

static void report_syntax(Translator *translator, const Error *cause, size_t offset)
{
    Builder *builder = translator->builder;
    const SqlPiece piece = sql_scan(translator->text + offset);
    const int32_t first_line = builder->line;
    for (size_t i = 0; i < offset && first_line > 0; i++) {
        builder->line += translator->text[i] == '\n';
    }
    if (piece.kind == PIECE_PARAMETER && piece.number >= 1 &&
        piece.number <= translator->parameter_count) {
        const char *name = builder->variables[translator->parameters[piece.number - 1]].name;
        builder_fail(builder, "syntax error at %s%s; a variable can only stand for a value",
                     *name == '$' ? "" : ":", name);
    } else if (starts_with(piece.start, "\"" MACRO_PREFIX)) {
        builder_fail(builder, "syntax error at a partition's name; it can only stand for a table");
    } else {
        const bool may_lack_end = builder->line > first_line && begins_statement(&piece);
        builder_fail(builder, "%s%s", cause->message,
                     may_lack_end ? "; is a semicolon missing before it?" : "");
    }
}

/* A new partition's bounds follow from its table, so they may be left out. NULL on failure. */
static json_t *parse_with_bounds(Translator *translator)
{
    const SqlPiece first = sql_scan(translator->statement.sql);
    if (!sql_piece_is(&first, "create") && !sql_piece_is(&first, "alter")) {
        return NULL;
    }
    Error ignored = {0};
    size_t offset = 0;
    return tree_parse(arena_printf(&translator->scratch, "%s for values in (0)", translator->text),
                      &offset, &ignored);
}

bool translator_parse(Translator *translator)
{
    Rewriter rewriter = {.translator = translator};
    for (SqlPiece piece = sql_scan(translator->statement.sql); piece.kind != PIECE_END;
         piece = sql_scan(piece.end)) {
        rewrite_piece(&rewriter, &piece);
    }
    translator->text = arena_string(&translator->scratch, text_string(&rewriter.text));
    translator->statement.parameter_count = translator->parameter_count;
    text_free(&rewriter.text);
    free(rewriter.numbered);
    Error cause = {0};
    size_t offset = 0;
    translator->tree = tree_parse(translator->text, &offset, &cause);
    if (translator->tree == NULL && translator->text[offset] == '\0') {
        translator->tree = parse_with_bounds(translator);
    }
    if (translator->tree == NULL) {
        report_syntax(translator, &cause, offset);
    }
    return !translator->builder->has_failed;
}
