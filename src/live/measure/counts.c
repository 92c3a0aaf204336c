#include "live/measure/counts.h"

#include "base/file.h"
#include "base/number.h"
#include "base/progress.h"
#include "live/measure/script_client.h"
#include "live/sql/lap.h"
#include "live/sql/statement_sql.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A lap that would take longer is left out, if each run locks every partition already. */
#define QUICK_LAP_S 1.0

/* A write's first visit to a partition can hold one more lock, so a few steady runs are compared.
 */
enum { GENERIC_PLAN_RUN = 6, STEADY_RUN = 8, LAST_RUN = 20 };
enum { FIRST_USER_OID = 16384, PROC_FILE_BYTES = 1 << 16, PLAN_COUNTS_VERSION = 140000 };

typedef struct {
    double locks;
    double fastpath_locks;
} LockCount;

typedef struct {
    ScriptClient client;
    PGconn *observer; /* asks pg_locks, so that the backend's own memory stays as it is */
    const char *backend_id;
    bool in_block; /* between the script's own BEGIN and COMMIT */
    bool commits;
    bool counts_locks;
    LockCount most; /* among the transactions of this run */
    double busy_s;
    double asleep_s;
    bool *found_rows; /* by statement of the script, in any run */
} Counter;

static bool count_locks(Counter *counter, Error *error)
{
    const char *sql = arena_printf(
        counter->client.target->arena,
        "select count(*), count(nullif(fastpath, false)) from pg_catalog.pg_locks where pid = %s "
        "and locktype = 'relation' and relation >= %d",
        counter->backend_id, FIRST_USER_OID);
    PGresult *result = connection_query(counter->observer, sql, error);
    if (result != NULL && field_number(result, 0, 0) > counter->most.locks) {
        counter->most = (LockCount){field_number(result, 0, 0), field_number(result, 0, 1)};
    }
    PQclear(result);
    return result != NULL;
}

static bool in_transaction(const Counter *counter)
{
    return PQtransactionStatus(counter->client.connection) != PQTRANS_IDLE;
}

static bool end_transaction(Counter *counter, bool commits, Error *error)
{
    counter->in_block = false;
    return !in_transaction(counter) ||
           ((!counter->counts_locks || count_locks(counter, error)) &&
            connection_run(counter->client.connection, commits ? "commit" : "rollback", error));
}

static bool takes_locks(const Statement *statement)
{
    return statement_is_maintenance(statement) ? !statement->needs_own_transaction
                                               : statement_is_query(statement);
}

static bool run_statement(Counter *counter, const Statement *statement, Error *error)
{
    ScriptClient *client = &counter->client;
    if (statement->kind == STATEMENT_COMMIT || statement->kind == STATEMENT_ROLLBACK) {
        return end_transaction(counter, counter->commits && statement->kind == STATEMENT_COMMIT,
                               error);
    }
    if (!counter->in_block && !statement->same_message &&
        !end_transaction(counter, counter->commits, error)) {
        return false;
    }
    if (statement->sleep_ns > 0 && statement->entry_count == 0) {
        counter->asleep_s += statement->sleep_ns / NS_PER_S;
        return true;
    }
    /* What such a statement sets for the session must not be rolled back. */
    const bool needs_begin = !in_transaction(counter) && takes_locks(statement) &&
                             (statement->change_count == 0 || statement->entry_count > 0);
    if (needs_begin && !connection_run(client->connection, "begin", error)) {
        return false;
    }
    counter->in_block = counter->in_block || statement->kind == STATEMENT_BEGIN;
    const double start_s = wall_clock_s();
    const bool done = script_client_execute(client, statement, error);
    counter->busy_s += wall_clock_s() - start_s;
    counter->found_rows[statement - client->script->statements] |= client->found_rows;
    return done;
}

static bool run_once(Counter *counter, const Script *script, DrawKind draws, double lap_share,
                     Error *error)
{
    counter->most = (LockCount){0};
    counter->busy_s = counter->asleep_s = 0;
    script_client_start(&counter->client, script, draws, lap_share);
    for (;;) {
        ScriptStep step;
        const StepKind kind = script_run_next(counter->client.run, &step, error);
        if (kind == STEP_END) {
            return end_transaction(counter, counter->commits, error);
        }
        if (kind == STEP_SLEEP) {
            counter->asleep_s += step.sleep_ns / NS_PER_S;
        } else if (kind == STEP_FAILED || !run_statement(counter, step.statement, error)) {
            return false;
        }
    }
}

/* Under real constraints, a later transaction may need the rows that an earlier one inserted. */
static bool must_commit(const Schema *schema, const Script *script)
{
    bool in_block = false;
    bool has_inserted = false;
    for (int32_t i = 0; schema->is_from_ddl && i < script->statement_count; i++) {
        const Statement *statement = &script->statements[i];
        if (has_inserted && !in_block && !statement->same_message) {
            return true;
        }
        in_block = statement->kind == STATEMENT_BEGIN ||
                   (in_block && statement->kind != STATEMENT_COMMIT &&
                    statement->kind != STATEMENT_ROLLBACK);
        has_inserted = has_inserted || statement_has_role(statement, ROLE_INSERT);
    }
    return false;
}

static bool run_to_steady_state(Counter *counter, const Script *script, ScriptCounts *counts,
                                Error *error)
{
    const SqlTarget *target = counter->client.target;
    counter->commits = must_commit(&target->scenario->schema, script);
    counter->found_rows = ARENA_NEW(target->arena, bool, script->statement_count + 1);
    const bool varies = script->variable_count > script->free_variable_count;
    for (int32_t number = 1; number <= (varies ? LAST_RUN : STEADY_RUN); number++) {
        counter->counts_locks = number == GENERIC_PLAN_RUN || number >= STEADY_RUN;
        if (!run_once(counter, script, DRAW_AT_ONE, 0, error)) {
            return false;
        }
        if (number > GENERIC_PLAN_RUN) {
            counts->busy_s = fmin(counts->busy_s, counter->busy_s);
            counts->asleep_s = counter->asleep_s;
        }
        if (number == GENERIC_PLAN_RUN) {
            counts->locks_sixth = counter->most.locks;
        } else if (number >= STEADY_RUN && !(counts->locks <= counter->most.locks)) {
            counts->locks = counter->most.locks;
            counts->fastpath_locks = counter->most.fastpath_locks;
        }
    }
    counter->counts_locks = false;
    const Lap lap = script_lap(target->scenario, script);
    const bool is_needless = counts->locks > lap.leaves && lap.runs * counts->busy_s > QUICK_LAP_S;
    counts->lap_runs = is_needless ? 0 : lap.runs;
    return true;
}

static bool read_plan_kind(const Counter *counter, const Script *script, ScriptCounts *counts,
                           Error *error)
{
    const ScriptClient *client = &counter->client;
    Arena *arena = client->target->arena;
    Text names = {0};
    for (int32_t i = 0; i < script->statement_count; i++) {
        if (statement_is_query(&script->statements[i]) && script->statements[i].entry_count > 0) {
            text_printf(&names, "'statement_%d', ", script->statements[i].id);
        }
    }
    const char *list = arena_take_text(arena, &names);
    if (list[0] == '\0' || client->protocol != PROTOCOL_PREPARED) {
        counts->plan = list[0] == '\0' ? "none" : "custom";
    } else if (client->target->version >= PLAN_COUNTS_VERSION) {
        counts->plan = connection_value(
            arena, client->connection,
            arena_printf(arena,
                         "select case when min(generic_plans) > 0 then 'generic' when "
                         "max(generic_plans) > 0 then 'mixed' else 'custom' end from "
                         "pg_catalog.pg_prepared_statements where name in (%s'')",
                         list),
            error);
        return counts->plan != NULL;
    }
    return true;
}

static void note_empty_lookups(const Counter *counter, const Script *script, Adaptation *adaptation)
{
    for (int32_t i = 0; i < script->statement_count; i++) {
        const Statement *statement = &script->statements[i];
        if (counter->client.target->scenario->schema.is_from_ddl && !counter->found_rows[i] &&
            statement_is_query(statement) && statement->kind != STATEMENT_INSERT) {
            adaptation_note(adaptation,
                            "script %s: the statement on line %d finds none of the made-up rows, "
                            "and so may run faster than predicted; a variable that no \\set "
                            "defines is drawn from the rows",
                            script->name, statement->origin.line);
            return;
        }
    }
}

static bool read_process_file(const Counter *counter, const char *name, Text *text)
{
    Error unreadable;
    const char *path =
        arena_printf(counter->client.target->arena, "/proc/%s/%s", counter->backend_id, name);
    return file_read_bytes(path, PROC_FILE_BYTES, text, &unreadable);
}

/* On another host, or in a container, the same number is some other process. */
static bool backend_is_visible(const Counter *counter)
{
    const PGconn *connection = counter->client.connection;
    const char *names = arena_printf(counter->client.target->arena, " %s %s ", PQuser(connection),
                                     PQdb(connection));
    Text title = {0};
    const bool visible = connection_is_local(connection) &&
                         read_process_file(counter, "cmdline", &title) &&
                         strstr(text_string(&title), names) != NULL;
    text_free(&title);
    return visible;
}

static double private_memory_mb(const Counter *counter)
{
    static const char LABEL[] = "RssAnon:";
    Text status = {0};
    const char *line = backend_is_visible(counter) && read_process_file(counter, "status", &status)
                           ? strstr(text_string(&status), LABEL)
                           : NULL;
    const double megabytes = line != NULL ? strtod(line + strlen(LABEL), NULL) / 1024 : NAN;
    text_free(&status);
    return megabytes;
}

/* Close its client whatever is returned. */
static bool counter_open(Counter *counter, const SqlTarget *target, const Dsn *dsn, int32_t script,
                         Error *error)
{
    const Protocol protocol = script_protocol(target->scenario, script);
    if (!script_client_open(&counter->client, target, dsn, protocol, error)) {
        return false;
    }
    counter->backend_id = connection_value(target->arena, counter->client.connection,
                                           "select pg_backend_pid()", error);
    return counter->backend_id != NULL;
}

/* Each script gets a new connection, since the plans of foreign keys and triggers are shared. */
static bool count_script(const SqlTarget *target, const Dsn *dsn, Counter *shared, int32_t position,
                         PointCounts *counts, Error *error)
{
    const Script *script = &target->scenario->scripts[position];
    ScriptCounts *own = &counts->scripts[position];
    Counter counter = {.observer = shared->observer};
    bool counted = counter_open(&counter, target, dsn, position, error);
    counter.client.fresh_values = shared->client.fresh_values;
    counted = counted && run_to_steady_state(&counter, script, own, error) &&
              read_plan_kind(&counter, script, own, error);
    if (counted) {
        note_empty_lookups(&counter, script, counts->adaptation);
    }
    shared->client.fresh_values = counter.client.fresh_values;
    const bool is_refusal = !counted && error->kind == ERROR_SYSTEM &&
                            PQstatus(counter.client.connection) == CONNECTION_OK &&
                            !is_workload_failure(error->message);
    script_client_close(&counter.client);
    if (is_refusal) {
        explain_script_failure(&target->scenario->schema, error);
        own->refusal = arena_string(target->arena, error->message);
        *error = (Error){0};
    }
    return counted || is_refusal;
}

static bool was_counted(const ScriptCounts *counts)
{
    return counts->refusal == NULL && !isnan(counts->locks);
}

static bool warm_up(Counter *counter, const Script *script, ScriptCounts counts, Error *error)
{
    const int32_t runs = counts.lap_runs;
    bool going = run_to_steady_state(counter, script, &counts, error);
    for (int32_t i = 0; going && i < runs; i++) {
        going = run_once(counter, script, DRAW_IN_LAP, (i + 0.5) / runs, error);
    }
    return going;
}

static bool take_memory(Counter *counter, const PointCounts *counts, Figures *figures, Error *error)
{
    const Scenario *scenario = counter->client.target->scenario;
    const double before_mb = private_memory_mb(counter);
    for (int32_t i = 0; !isnan(before_mb) && i < scenario->client_script_count; i++) {
        if (was_counted(&counts->scripts[i]) &&
            !warm_up(counter, &scenario->scripts[i], counts->scripts[i], error)) {
            explain_script_failure(&scenario->schema, error);
            return false;
        }
    }
    const double grown_mb = private_memory_mb(counter) - before_mb;
    figures->backend_mb = grown_mb < 0 ? 0 : grown_mb;
    return true;
}

static void sum_up(const Scenario *scenario, const PointCounts *counts, Figures *figures)
{
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        const ScriptCounts *script = &counts->scripts[i];
        if (was_counted(script)) {
            figures->max_locks = fmax(figures->max_locks, script->locks);
        }
    }
    if (scenario->client_script_count > 0 && was_counted(counts->scripts)) {
        figures->locks = counts->scripts[0].locks;
        figures->fastpath_locks = counts->scripts[0].fastpath_locks;
        figures->locks_sixth = counts->scripts[0].locks_sixth;
    }
}

ScriptCounts *script_counts_unknown(Arena *arena, const Scenario *scenario)
{
    ScriptCounts *scripts = ARENA_NEW(arena, ScriptCounts, scenario->client_script_count + 1);
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        scripts[i] = (ScriptCounts){.name = arena_string(arena, scenario->scripts[i].name),
                                    .locks = NAN,
                                    .locks_sixth = NAN,
                                    .latency_ms = NAN,
                                    .pages = figures_unknown().pages,
                                    .busy_s = INFINITY};
    }
    return scripts;
}

bool take_counts(const SqlTarget *target, const Dsn *dsn, PointCounts *counts, Figures *figures,
                 Error *error)
{
    const Scenario *scenario = target->scenario;
    Counter shared = {.observer = connection_open(dsn, error)};
    bool going = shared.observer != NULL &&
                 connection_run(shared.observer, "set statement_timeout = 0", error);
    for (int32_t i = 0; going && i < scenario->client_script_count; i++) {
        /* The first script gives the lock counts even without weight. */
        going = (i > 0 && scenario->scripts[i].weight == 0) ||
                count_script(target, dsn, &shared, i, counts, error);
    }
    sum_up(scenario, counts, figures);
    const double fresh_values = shared.client.fresh_values;
    going = going && counter_open(&shared, target, dsn, 0, error);
    shared.client.fresh_values = fresh_values;
    going = going && take_memory(&shared, counts, figures, error);
    PQfinish(shared.observer);
    script_client_close(&shared.client);
    return going;
}

bool take_lock_capacity(const Dsn *dsn, Figures *figures, Error *error)
{
    /* Session locks outlast the error, and the variable tells how far the loop came. */
    static const char FILL[] =
        "do $$ declare held int := 0; begin "
        "begin loop perform pg_advisory_lock(held); held := held + 1; end loop; "
        "exception when out_of_memory then perform pg_advisory_unlock_all(); end; "
        "perform set_config('partsim.held', held::text, false); end $$; "
        "select current_setting('partsim.held')";
    PGconn *connection = connection_open(dsn, error);
    PGresult *result = connection != NULL ? connection_query(connection, FILL, error) : NULL;
    if (result != NULL) {
        figures->lock_table_capacity = field_number(result, 0, 0);
    }
    PQclear(result);
    PQfinish(connection);
    return result != NULL;
}
