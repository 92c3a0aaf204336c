#include "live/sql/script_file.h"

#include "base/number.h"
#include "live/sql/lap.h"
#include "live/sql/statement_sql.h"

#include <math.h>
#include <string.h>

/* pgbench refuses a smaller exponent. */
#define LEAST_ZIPFIAN_EXPONENT 1.001
#define FRESH_PER_STREAM 1e7

enum { RUNS_PER_FETCH = 200 };

static const char *lap_counter(const SqlTarget *target, const Script *script)
{
    return arena_printf(target->arena, "partsim_run_%td", script - target->scenario->scripts);
}

/* pgbench finds :scale by itself only for its built-in scripts. NAN if the script has none. */
static double initial_scale(const Script *script)
{
    double scale = NAN;
    for (int32_t i = 0; i < script->variable_count; i++) {
        if (script->variable_names[i] != NULL && strcmp(script->variable_names[i], "scale") == 0) {
            gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
            ScriptRun *run = script_run_new(script);
            script_run_start(run, random, 0, true);
            scale = script_run_bindings(run)->variables[i].number;
            script_run_free(run);
            gsl_rng_free(random);
        }
    }
    return scale;
}

const char *fresh_values_option(Arena *arena, int32_t stream)
{
    return arena_printf(arena, "--define=partsim_serial=%.0f", (double)stream * FRESH_PER_STREAM);
}

void script_file_definitions(const SqlTarget *target, const Script *script, int32_t lap_runs,
                             Words *definitions)
{
    const double scale = initial_scale(script);
    if (scale >= 1) {
        words_add(target->arena, definitions, arena_printf(target->arena, "scale=%.0f", scale));
    }
    if (lap_runs > 0 || script->free_variable_count > 0) {
        words_add(target->arena, definitions,
                  arena_printf(target->arena, "%s=-1", lap_counter(target, script)));
    }
}

static const char *drawn_position(Arena *arena, const Script *script, const Domain *domain)
{
    if (script->distribution.kind == DISTRIBUTION_ZIPFIAN) {
        const double exponent = fmax(LEAST_ZIPFIAN_EXPONENT, script->distribution.parameter);
        return arena_printf(arena, "random_zipfian(0, %.0f, %s)", domain->count - 1,
                            format_number(exponent).text);
    }
    return arena_printf(arena, "random(0, %.0f)", domain->count - 1);
}

static void define_drawn(const SqlTarget *target, const Script *script,
                         const SentVariable *variable, int32_t lap_runs, Text *text)
{
    Arena *arena = target->arena;
    const Domain *domain = &variable->domain;
    text_printf(text, "-- Locks are counted with %s = %s.\n\\set %s ", variable->name,
                format_number(sent_number_at_one(variable)).text, variable->name);
    if (domain->count <= 1) {
        text_printf(text, "%s\n", format_number(domain->first).text);
        return;
    }
    const char *position = drawn_position(arena, script, domain);
    if (lap_runs > 0 && variable_walks(target->scenario, script, variable->free)) {
        /* Arithmetic, since CASE came only with pgbench 11. */
        position = arena_printf(
            arena, "(:partsim_warm * %s + int((1 - :partsim_warm) * (:%s + 0.5) * %s))", position,
            lap_counter(target, script), format_number(domain->count / lap_runs).text);
    }
    if (domain->step != 1) {
        const TypeKind kind = variable->free->type.kind;
        const bool keeps_fraction = type_is_number(kind) && !type_is_integer(kind);
        position = arena_printf(arena, "%s(%s * %s)", keeps_fraction ? "" : "int", position,
                                format_number(domain->step).text);
    }
    if (domain->first != 0) {
        text_printf(text, "%s + ", format_number(domain->first).text);
    }
    text_printf(text, "%s\n", position);
}

static void put_range_in_order(const Script *script, SentVariables variables,
                               const SentVariable *end, Text *text)
{
    const SentVariable *start = sent_range_start(script, variables, end);
    if (start != NULL) {
        text_printf(text,
                    "\\set partsim_low least(:%s, :%s)\n\\set %s greatest(:%s, :%s)\n"
                    "\\set %s :partsim_low\n",
                    start->name, end->name, end->name, start->name, end->name, start->name);
    }
}

/* The values are renewed so rarely that the query hardly shows in the time of the runs. */
static void fetch_variables(const SqlTarget *target, const Script *script, SentVariables variables,
                            bool counts_runs, Text *text)
{
    Text outputs = {0};
    for (const SentVariable *sent = variables.items;
         variables.count > 0 && sent < variables.items + variables.count; sent++) {
        if (sent->sending == SENT_FETCHED) {
            text_printf(&outputs, "%s%s as %s", outputs.length > 0 ? ", " : "",
                        converted_variable_sql(target, variables, sent->free), sent->name);
        }
    }
    const char *counter = lap_counter(target, script);
    if (outputs.length > 0 && !counts_runs) {
        text_printf(text, "\\set %s :%s + 1\n", counter, counter);
    }
    if (outputs.length > 0) {
        text_printf(text, "\\if :%s %% %d = 0\nselect %s \\gset\n\\endif\n", counter,
                    RUNS_PER_FETCH, text_string(&outputs));
    }
    text_free(&outputs);
}

static void define_variables(const SqlTarget *target, const Script *script, SentVariables variables,
                             const ScriptFileOptions *options, Text *text)
{
    if (options->lap_runs > 0) {
        const char *counter = lap_counter(target, script);
        text_printf(text, "\\set %s :%s + 1\n\\set partsim_warm least(1, :%s / %d)\n", counter,
                    counter, counter, options->lap_runs);
    }
    for (const SentVariable *sent = variables.items;
         variables.count > 0 && sent < variables.items + variables.count; sent++) {
        if (sent->sending == SENT_DRAWN) {
            define_drawn(target, script, sent, options->lap_runs, text);
        } else if (sent->sending == SENT_FRESH) {
            text_printf(text,
                        "\\set partsim_serial :partsim_serial + %d\n"
                        "\\set %s %.0f + :partsim_serial + :client_id\n",
                        options->clients, sent->name, sent->domain.first);
        }
    }
    for (int32_t i = 0; i < variables.count; i++) {
        put_range_in_order(script, variables, &variables.items[i], text);
    }
    fetch_variables(target, script, variables, options->lap_runs > 0, text);
}

/* The script may set a variable anywhere, so this comes before each statement that sends it. */
static void wrap_variables(const Script *script, SentVariables variables, const char *sql,
                           Text *text)
{
    for (const SentVariable *sent = variables.items;
         variables.count > 0 && sent < variables.items + variables.count; sent++) {
        if (sent->sending == SENT_WRAPPED && strstr(sql, sent->name) != NULL) {
            const Domain *ids = &sent->domain;
            text_printf(text, "\\set %s %.0f + ((int(:%s) - %.0f) %% %.0f + %.0f) %% %.0f\n",
                        sent->name, ids->first, script->variable_names[sent->variable], ids->first,
                        ids->count, ids->count, ids->count);
        } else if (sent->sending == SENT_MATCHED && strstr(sql, sent->name) != NULL) {
            key_match_write(&sent->match, script, sent->name, text);
        }
    }
}

static bool ends_statement(PieceKind kind)
{
    return kind == PIECE_END || kind == PIECE_SEMICOLON || kind == PIECE_JOINER ||
           kind == PIECE_META;
}

/* Returns the piece that ends the statement which starts at `piece`. */
static SqlPiece write_statement(const char *sql, SqlPiece piece, Text *text)
{
    while (!ends_statement(piece.kind)) {
        piece = sql_scan(piece.end);
    }
    const bool captures = sql_piece_is(&piece, "gset") || sql_piece_is(&piece, "aset");
    const char *ending = piece.kind == PIECE_JOINER ? " \\;\n" : ";\n";
    text_printf(text, "%s%s", sql, captures ? " " : ending);
    return piece;
}

/* pgbench takes no meta-command between statements that \; joins. */
static const char *message_sql(const SqlTarget *target, const Script *script,
                               SentVariables variables, int32_t position)
{
    Text sql = {0};
    do {
        text_append(&sql, statement_sql(target, script, variables, position++, 0));
    } while (position < script->statement_count && script->statements[position].same_message);
    return arena_take_text(target->arena, &sql);
}

const char *script_file_text(const SqlTarget *target, const Script *script,
                             const ScriptFileOptions *options)
{
    Text text = {0};
    const SentVariables variables = sent_variables(target, script, options->protocol);
    define_variables(target, script, variables, options, &text);
    int32_t position = 0;
    bool is_joined = false;
    for (SqlPiece piece = token_at(script->source); piece.kind != PIECE_END;
         piece = token_at(piece.end)) {
        if (!ends_statement(piece.kind) && position < script->statement_count) {
            if (!is_joined) {
                wrap_variables(script, variables, message_sql(target, script, variables, position),
                               &text);
            }
            piece = write_statement(statement_sql(target, script, variables, position++, 0), piece,
                                    &text);
            is_joined = piece.kind == PIECE_JOINER;
        }
        if (piece.kind == PIECE_META) {
            text_append_bytes(&text, piece.start, (size_t)(piece.end - piece.start));
            text_append_char(&text, '\n');
        }
    }
    if (options->think_time_ns > 0) {
        text_printf(&text, "\\sleep %.0f us\n", options->think_time_ns / NS_PER_US);
    }
    return arena_take_text(target->arena, &text);
}
