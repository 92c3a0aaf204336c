#include "live/measure/script_client.h"

#include "base/number.h"
#include "live/sql/lap.h"
#include "live/sql/statement_sql.h"
#include "scenario/pgbench/draw.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COMMAND_REFUSAL "the command failed: "

Protocol script_protocol(const Scenario *scenario, int32_t script)
{
    for (int32_t i = 0; i < scenario->group_count; i++) {
        for (int32_t j = 0; j < scenario->groups[i].script_count; j++) {
            if (scenario->groups[i].scripts[j] == script) {
                return scenario->groups[i].protocol;
            }
        }
    }
    return scenario->groups[0].protocol;
}

bool script_client_open(ScriptClient *client, const SqlTarget *target, const Dsn *dsn,
                        Protocol protocol, Error *error)
{
    *client = (ScriptClient){
        .target = target,
        .connection = connection_open(dsn, error),
        .protocol = protocol,
        .random = gsl_rng_alloc(gsl_rng_taus2),
    };
    client->prepared = ARENA_NEW(&client->arena, bool, target->scenario->statement_count + 1);
    gsl_rng_set(client->random, (unsigned long)target->scenario->run.seed);
    return client->connection != NULL;
}

void script_client_close(ScriptClient *client)
{
    PQfinish(client->connection);
    if (client->run != NULL) {
        script_run_free(client->run);
    }
    gsl_rng_free(client->random);
    arena_free(&client->run_arena);
    arena_free(&client->arena);
    *client = (ScriptClient){0};
}

static SqlTarget target_in(const ScriptClient *client, Arena *arena)
{
    SqlTarget target = *client->target;
    target.arena = arena;
    return target;
}

static void take_up_script(ScriptClient *client, const Script *script)
{
    if (client->run != NULL) {
        script_run_free(client->run);
    }
    const SqlTarget target = target_in(client, &client->arena);
    client->script = script;
    client->run = script_run_new(script);
    client->variables = sent_variables(&target, script, client->protocol);
}

static double draw(ScriptClient *client, const SentVariable *variable, DrawKind draws,
                   double lap_share)
{
    if (variable->sending == SENT_FRESH) {
        return variable->domain.first + client->fresh_values++;
    }
    if (draws == DRAW_AT_ONE) {
        return sent_number_at_one(variable);
    }
    const Distribution *distribution = &client->script->distribution;
    if (draws == DRAW_AT_RANDOM && distribution->kind == DISTRIBUTION_ZIPFIAN) {
        const double count = fmax(1, variable->domain.count);
        const int64_t position =
            draw_zipfian(client->random, (int64_t)count, distribution->parameter);
        return sent_number_at(variable, ((double)position + 0.5) / count);
    }
    const bool walks = draws == DRAW_IN_LAP &&
                       variable_walks(client->target->scenario, client->script, variable->free);
    return sent_number_at(variable, walks ? lap_share : gsl_rng_uniform(client->random));
}

void script_client_start(ScriptClient *client, const Script *script, DrawKind draws,
                         double lap_share)
{
    if (client->script != script) {
        take_up_script(client, script);
    }
    script_run_start(client->run, client->random, 0, draws == DRAW_AT_ONE);
    const SentVariables variables = client->variables;
    arena_free(&client->run_arena);
    double *numbers = client->numbers = ARENA_NEW(&client->run_arena, double, variables.count + 1);
    client->captured = ARENA_NEW(&client->run_arena, const char *, variables.count + 1);
    for (int32_t i = 0; i < variables.count; i++) {
        const Sending sending = variables.items[i].sending;
        if (sending == SENT_DRAWN || sending == SENT_FRESH) {
            numbers[i] = draw(client, &variables.items[i], draws, lap_share);
        }
    }
    for (int32_t i = 0; i < variables.count; i++) {
        const SentVariable *start = sent_range_start(script, variables, &variables.items[i]);
        if (start != NULL) {
            const double first = numbers[start - variables.items];
            numbers[start - variables.items] = fmin(first, numbers[i]);
            numbers[i] = fmax(first, numbers[i]);
        }
    }
}

static const char *value_text(const ScriptClient *client, Arena *arena, int32_t position)
{
    const SentVariable *variable = &client->variables.items[position];
    const Domain *ids = &variable->domain;
    Datum value = script_run_bindings(client->run)->variables[variable->variable];
    if (client->captured[position] != NULL) {
        return client->captured[position];
    }
    if (variable->sending == SENT_DRAWN || variable->sending == SENT_FRESH) {
        value = datum_number(client->numbers[position]);
    } else if (variable->sending == SENT_WRAPPED && value.kind == DATUM_NUMBER) {
        const double past = round(value.number) - ids->first;
        value.number = ids->first + past - floor(past / ids->count) * ids->count;
    } else if (variable->sending == SENT_MATCHED) {
        const Datum *variables = script_run_bindings(client->run)->variables;
        value = datum_number(
            key_match_value(&variable->match, variables[variable->match.anchor_variable].number));
    }
    return datum_format(arena, (SqlType){.kind = TYPE_DOUBLE}, value);
}

/* NULL for a name that is no variable, which pgbench leaves as it is. */
static const char *variable_text(const ScriptClient *client, Arena *arena, const SqlPiece *piece)
{
    for (int32_t i = 0; piece->kind == PIECE_VARIABLE && i < client->variables.count; i++) {
        const char *name = client->variables.items[i].name;
        if (strlen(name) == piece->name_length &&
            strncmp(name, piece->name, piece->name_length) == 0) {
            return value_text(client, arena, i);
        }
    }
    return NULL;
}

/* With `parameters`, each mention of a variable becomes a parameter of its own, as in pgbench. */
static const char *bind_variables(const ScriptClient *client, Arena *arena, const char *sql,
                                  Words *parameters)
{
    Text bound = {0};
    for (SqlPiece piece = sql_scan(sql); piece.kind != PIECE_END; piece = sql_scan(piece.end)) {
        const char *value = variable_text(client, arena, &piece);
        if (value == NULL) {
            text_append_bytes(&bound, piece.start, (size_t)(piece.end - piece.start));
        } else if (parameters == NULL) {
            text_append(&bound, value);
        } else {
            words_add(arena, parameters, value);
            text_printf(&bound, "$%d", parameters->count);
        }
    }
    return arena_take_text(arena, &bound);
}

static PGresult *send_statement(ScriptClient *client, Arena *arena, const Statement *statement,
                                const char *sql, Error *error)
{
    PGconn *connection = client->connection;
    if (client->protocol == PROTOCOL_SIMPLE) {
        return connection_query(connection, bind_variables(client, arena, sql, NULL), error);
    }
    Words values = {0};
    sql = bind_variables(client, arena, sql, &values);
    if (client->protocol == PROTOCOL_EXTENDED) {
        return connection_await(
            connection,
            PQsendQueryParams(connection, sql, values.count, NULL, values.items, NULL, NULL, 0),
            error);
    }
    const char *name = arena_printf(arena, "statement_%d", statement->id);
    if (!client->prepared[statement->id]) {
        PGresult *prepared = connection_await(
            connection, PQsendPrepare(connection, name, sql, values.count, NULL), error);
        if (prepared == NULL) {
            return NULL;
        }
        PQclear(prepared);
        client->prepared[statement->id] = true;
    }
    return connection_await(
        connection,
        PQsendQueryPrepared(connection, name, values.count, values.items, NULL, NULL, 0), error);
}

/* \gset names a variable after its column, perhaps with a prefix. The first such column counts. */
static void capture(ScriptClient *client, const PGresult *result)
{
    for (int32_t i = 0; PQntuples(result) > 0 && i < client->variables.count; i++) {
        const SentVariable *variable = &client->variables.items[i];
        if (variable->sending != SENT_CAPTURED || client->captured[i] != NULL) {
            continue;
        }
        size_t longest = 0;
        for (int32_t column = 0; column < PQnfields(result); column++) {
            const char *name = PQfname(result, column);
            if (ends_with(variable->name, name) && strlen(name) > longest) {
                longest = strlen(name);
                client->captured[i] =
                    arena_string(&client->run_arena, PQgetvalue(result, 0, column));
            }
        }
    }
}

static bool fetch_values(ScriptClient *client, const SqlTarget *target, Error *error)
{
    for (int32_t i = 0; i < client->variables.count; i++) {
        const SentVariable *variable = &client->variables.items[i];
        if (variable->sending != SENT_FETCHED || client->captured[i] != NULL) {
            continue;
        }
        const char *sql =
            arena_printf(target->arena, "select %s",
                         converted_variable_sql(target, client->variables, variable->free));
        client->captured[i] =
            connection_value(&client->run_arena, client->connection,
                             bind_variables(client, target->arena, sql, NULL), error);
        if (client->captured[i] == NULL) {
            return false;
        }
    }
    return true;
}

bool script_client_execute(ScriptClient *client, const Statement *statement, Error *error)
{
    Arena arena = {0};
    const SqlTarget target = target_in(client, &arena);
    const Script *script = client->script;
    const char *sql = statement_sql(&target, script, client->variables,
                                    (int32_t)(statement - script->statements), client->repeat);
    PGresult *result = fetch_values(client, &target, error)
                           ? send_statement(client, &arena, statement, sql, error)
                           : NULL;
    if (result != NULL) {
        client->found_rows = strcmp(PQcmdTuples(result), "0") != 0;
        capture(client, result);
    } else if (error->kind == ERROR_SYSTEM) {
        const Error cause = *error;
        error_record(error, ERROR_SYSTEM, statement->origin, "script %s: %s%s", script->name,
                     statement->kind == STATEMENT_COMMAND ? COMMAND_REFUSAL : "", cause.message);
    }
    PQclear(result);
    arena_free(&arena);
    return result != NULL;
}

static const char *advice_for(const Schema *schema, const char *message)
{
    static const char *const MISMATCHES[] = {"[42883]", "[42804]", "[42846]",
                                             "[42725]", "[22P02]", "[22007]"};
    for (int32_t i = 0; !schema->is_from_ddl && i < LENGTH_OF(MISMATCHES); i++) {
        if (strstr(message, MISMATCHES[i]) != NULL) {
            return "without a [schema], most columns are built as integers; give the real DDL, or "
                   "rewrite the statement to suit";
        }
    }
    if (strstr(message, COMMAND_REFUSAL) != NULL) {
        return strstr(message, "[23") == NULL
                   ? NULL
                   : "measure makes up rows that satisfy only the schema's own constraints; put "
                     "this "
                     "one in the schema, and let the event add it again under another name";
    }
    if (strstr(message, "[23503]") != NULL || strstr(message, "violates foreign key") != NULL) {
        return "measure makes up the rows, with ids from 1, and the script's own values do not "
               "suit them; let it read the key from the referenced table with \\gset, or insert "
               "that row first";
    }
    if (strstr(message, "[23505]") != NULL || strstr(message, "duplicate key") != NULL) {
        return "a variable that no \\set defines gets a new value in each run, where it goes into "
               "a unique column";
    }
    return NULL;
}

void explain_script_failure(const Schema *schema, Error *error)
{
    const Error cause = *error;
    const char *advice = advice_for(schema, cause.message);
    if (advice != NULL) {
        error_record(error, cause.kind, (Origin){0}, "%s\n  %s", cause.message, advice);
    }
}

bool is_workload_failure(const char *message)
{
    /* pgbench prints no SQLSTATE, and a server may speak another language. */
    static const char *const SIGNS[] = {"max_locks_per_transaction",
                                        "out of shared memory",
                                        "due to lock timeout",
                                        "due to statement timeout",
                                        "deadlock detected",
                                        "[55P03]",
                                        "[40P01]"};
    for (int32_t i = 0; i < LENGTH_OF(SIGNS); i++) {
        if (strstr(message, SIGNS[i]) != NULL) {
            return true;
        }
    }
    return false;
}
