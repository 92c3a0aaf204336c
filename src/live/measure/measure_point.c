#include "live/measure/measure_point.h"

#include "live/measure/build.h"
#include "live/measure/page_counts.h"
#include "live/measure/script_client.h"
#include "live/measure/storage_statistics.h"
#include "live/server/cpus.h"

#include <math.h>

enum { DEFAULT_ROUNDS = 4 };

/* Rows that were added would break the constraints of a real schema. */
static bool only_inserts(const Scenario *scenario)
{
    for (int32_t i = 0; i < scenario->script_count; i++) {
        for (int32_t j = 0; j < scenario->scripts[i].statement_count; j++) {
            const Statement *statement = &scenario->scripts[i].statements[j];
            const bool is_plain_insert = statement->kind == STATEMENT_INSERT &&
                                         statement->entry_count == 1 &&
                                         statement->query->on_conflict == CONFLICT_NONE;
            if (!is_plain_insert &&
                (statement->entry_count > 0 || statement_is_maintenance(statement))) {
                return false;
            }
        }
    }
    return !scenario->schema.is_from_ddl;
}

static bool build_anew(Workbench *bench, const SqlTarget *target, Error *error)
{
    Words notes = {0};
    const Scratch *scratch = &bench->server->scratch;
    const Dsn dsn = scratch_session(scratch, target, (Words){0});
    bench->sizes = figures_unknown();
    const bool built = build_tables(target, scratch, &notes, error) &&
                       take_sizes(target, &dsn, &bench->sizes, error);
    bench->notes = (Words){0};
    for (int32_t i = 0; i < notes.count; i++) {
        Arena *arena = &bench->server->arena;
        words_add(arena, &bench->notes, arena_string(arena, notes.items[i]));
    }
    return built;
}

static bool provide_tables(Workbench *bench, bool keeps_changes, SqlTarget *target,
                           Adaptation *adaptation, Error *error)
{
    RealServer *server = bench->server;
    const uint64_t tables = hash_tables(target);
    const bool adds_only = keeps_changes || only_inserts(target->scenario);
    const bool reuses = bench->tables == tables && (!bench->has_grown || adds_only);
    const bool changes = scenario_changes_tables(target->scenario);
    bench->tables = 0;
    if (!reuses && !(scratch_drop(&server->home, &server->scratch, error) &&
                     scratch_create(&server->arena, &server->home, &server->scratch, error))) {
        return false;
    }
    target->only_schema = server->scratch.is_schema ? server->scratch.name : NULL;
    if (!tables_can_be_built(target, error) || !scratch_confines(&server->scratch, target, error) ||
        !(reuses || build_anew(bench, target, error))) {
        return false;
    }
    for (int32_t i = 0; i < bench->notes.count; i++) {
        adaptation_note(adaptation, "%s", bench->notes.items[i]);
    }
    bench->tables = changes && !adds_only ? 0 : tables;
    bench->has_grown = changes;
    return true;
}

/* Filling the lock table uses up spare shared memory for good, so the server starts afresh. */
static bool configure_cluster(const RealServer *server, const ServerSetup *setup,
                              bool measures_capacity, Figures *figures, Error *error)
{
    Throwaway *cluster = server->throwaway;
    return cluster == NULL ||
           ((!measures_capacity || (throwaway_configure(cluster, &setup->start, true, error) &&
                                    take_lock_capacity(&server->home, figures, error))) &&
            throwaway_configure(cluster, &setup->start, measures_capacity, error));
}

/* pgbench fell behind its schedule by more than chance explains. */
static bool is_overloaded(const Scenario *scenario, const Figures *figures)
{
    double rate_per_s = 0;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        rate_per_s += scenario->groups[i].rate_per_s;
    }
    return figures->tps < rate_per_s * (0.95 - 3 / sqrt(figures->transactions));
}

/* A script without weight is only passed over. */
static bool check_refusals(const Scenario *scenario, const PointCounts *counts, Teller *tell,
                           Error *error)
{
    Text cure = {0};
    int32_t count = 0;
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        const ScriptCounts *script = &counts->scripts[i];
        if (script->refusal != NULL) {
            tell(script->refusal, true);
        }
        if (script->refusal != NULL && scenario->scripts[i].weight > 0) {
            text_printf(&cure, " --set script.%s.weight=0", script->name);
            count++;
        }
    }
    if (count > 0) {
        error_record(error, ERROR_SYSTEM, (Origin){0},
                     "the server refuses %d script%s, as told above; to measure the rest, add%s",
                     count, count == 1 ? "" : "s", text_string(&cure));
    }
    text_free(&cure);
    return count == 0;
}

static bool run_workload(const SqlTarget *target, const Dsn *dsn, const Dsn *superuser,
                         const MeasureRequest *request, TimingMethod method, PointOutcome *outcome,
                         Error *error)
{
    const Scenario *scenario = target->scenario;
    outcome->scripts = script_counts_unknown(target->arena, scenario);
    outcome->script_count = scenario->client_script_count;
    for (int32_t i = 0; i < scenario->event_count; i++) {
        *ARENA_PUSH(target->arena, outcome->events, outcome->event_count) =
            (EventTime){arena_string(target->arena, scenario->events[i].name), NAN};
    }
    PointCounts counts = {outcome->scripts, &outcome->adaptation, outcome->events};
    if (method.rounds == 0) {
        method.rounds =
            scenario->run.replications > 0 ? scenario->run.replications : DEFAULT_ROUNDS;
    }
    if (take_counts(target, dsn, &counts, &outcome->figures, error) &&
        check_refusals(scenario, &counts, request->tell, error) &&
        (request->counts_only ||
         take_timings(target, dsn, &method, &counts, &outcome->figures, error)) &&
        (request->keeps_changed_tables ||
         take_page_counts(target, dsn, superuser, &counts, &outcome->figures, error))) {
        outcome->status =
            is_overloaded(scenario, &outcome->figures) ? STATUS_OVERLOADED : STATUS_OK;
        return true;
    }
    if (error->kind != ERROR_SYSTEM ||
        !(request->passes_over_refusals || is_workload_failure(error->message))) {
        return false;
    }
    outcome->status = STATUS_FAILING;
    adaptation_note(&outcome->adaptation, "%s", error->message);
    *error = (Error){0};
    return true;
}

static Scenario *resolve(const ScenarioFile *file, const Adaptation *adaptation, Error *error)
{
    return scenario_resolve(file, adaptation->settings, adaptation->setting_count, error);
}

bool measure_point(Workbench *bench, const MeasureRequest *request, const TimingMethod *method,
                   const ScenarioFile *file, PointOutcome *outcome, Error *error)
{
    RealServer *server = bench->server;
    Adaptation *adaptation = &outcome->adaptation;
    ServerSetup setup;
    Scenario *asked = resolve(file, adaptation, error);
    bool going = asked != NULL && real_server_start(server, error) &&
                 real_server_plan(server, asked, adaptation, &setup, error);
    if (going) {
        adapt_to_pgbench(adaptation, asked);
    }
    if (going && scenario_changes_tables(asked) && !scenario_states(asked, "server.autovacuum") &&
        real_server_stops_autovacuum(server)) {
        adaptation_set(adaptation, asked, "server.autovacuum", "off");
    }
    scenario_free(asked);
    Scenario *scenario = going ? resolve(file, adaptation, error) : NULL;
    SqlTarget target = {adaptation->arena, scenario, server->version, NULL};
    going = scenario != NULL &&
            configure_cluster(server, &setup, request->lock_capacity, &outcome->figures, error) &&
            provide_tables(bench, request->keeps_changed_tables, &target, adaptation, error) &&
            scratch_configure(&server->home, &server->scratch, setup.role_settings, error);
    if (going) {
        const Dsn dsn = scratch_session(&server->scratch, &target, setup.session_settings);
        const CpuSet before = cpus_pin(setup.start.cpus);
        const Dsn *superuser = server->throwaway != NULL ? &server->home : NULL;
        figures_merge(&outcome->figures, &bench->sizes);
        going = run_workload(&target, &dsn, superuser, request, *method, outcome, error);
        cpus_restore(&before);
    }
    scenario_free(scenario);
    return going;
}
