#include "live/measure/emit.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/number.h"
#include "base/path.h"
#include "live/measure/event_runs.h"
#include "live/measure/measure_plan.h"
#include "live/pgbench/job.h"
#include "live/server/role.h"
#include "live/server/server_settings.h"
#include "live/server/version.h"
#include "live/sql/maintenance_sql.h"
#include "live/sql/script_file.h"
#include "live/sql/table_sql.h"
#include "postgres/cost/mechanisms.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#define DEFAULT_DURATION_S 10.0

enum { MAX_EMITTED_POINTS = 10000 };

static bool write_and_free(const SqlTarget *target, const char *folder, const char *name,
                           Text *text, Error *error)
{
    const bool written = file_write_text(path_join(target->arena, folder, name), text, error);
    text_free(text);
    return written;
}

static void append_shell_word(Text *text, const char *word)
{
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=@.+/";
    const bool is_plain = word[strspn(word, PLAIN)] == '\0';
    text_append(text, is_plain ? "" : "'");
    for (; *word != '\0'; word++) {
        text_append(text, *word == '\'' ? "'\\'" : "");
        text_append_char(text, *word);
    }
    text_append(text, is_plain ? "" : "'");
}

static bool emit_tables(const SqlTarget *target, const char *folder, Error *error)
{
    static const char *const AROUND[][2] = {
        [BUILD_TRANSACTION] = {"begin;\n", "commit;\n"},
        [BUILD_OPTIONAL] = {"\\set ON_ERROR_STOP off\n", "\\set ON_ERROR_STOP on\n"},
        [BUILD_ROWS] = {"", ""},
        [BUILD_VACUUM] = {"", ""}};
    const BuildSteps steps = build_steps(target);
    Text sql = {0};
    text_printf(&sql,
                "\\set ON_ERROR_STOP on\nset client_encoding = 'UTF8';\nset timezone = 'GMT';\n"
                "set search_path = %s;\n",
                sql_search_path(target));
    if (target->scenario->schema.is_from_ddl) {
        text_append(&sql, "do $$ begin if exists (" POWERFUL_ROLES_SQL ") then raise 'a schema may "
                          "hold code: connect as an ordinary role that owns the database'; end if; "
                          "end $$;\n");
    }
    for (const BuildStep *step = steps.steps; step != NULL && step < steps.steps + steps.count;
         step++) {
        text_printf(&sql, "%s%s%s", AROUND[step->kind][0], step->sql, AROUND[step->kind][1]);
    }
    return write_and_free(target, folder, "tables.sql", &sql, error);
}

static bool emit_settings(const SqlTarget *target, const char *folder, Error *error)
{
    WantedSettings wanted;
    if (!wanted_settings(target->arena, target->scenario, &wanted, error)) {
        return false;
    }
    Text text = {0};
    text_printf(&text, "# For the postgresql.conf of a PostgreSQL %s, which is then restarted.\n",
                target->scenario->server.version);
    if (target->scenario->mechanisms[MECHANISM_ALLOCATOR] == ALLOCATOR_POOL) {
        text_append(&text, "# Start it with MALLOC_TRIM_THRESHOLD_=1073741824 and "
                           "MALLOC_MMAP_THRESHOLD_=33554432 in its environment.\n");
    }
    for (int32_t i = 0; i < wanted.count; i++) {
        if (setting_exists(wanted.items[i].name, target->version)) {
            const char *quoted = sql_quoted_string(target->arena, wanted.items[i].value);
            text_printf(&text, "%s = %s\n", wanted.items[i].name, strchr(quoted, '\''));
        }
    }
    return write_and_free(target, folder, "settings.conf", &text, error);
}

static double run_length_s(const Scenario *scenario)
{
    return ceil(scenario->run.duration_ns > 0
                    ? scenario->run.duration_ns / NS_PER_S
                    : fmax(DEFAULT_DURATION_S, events_window_s(scenario)));
}

static bool emit_group(const SqlTarget *target, int32_t position, const char *folder, Text *run,
                       Error *error)
{
    const Scenario *scenario = target->scenario;
    const ClientGroup *group = &scenario->groups[position];
    const char *name = plain_file_name(target->arena, group->name, "client", position);
    const char *place = scenario->group_count > 1 ? name : ".";
    const PgbenchJob job = pgbench_job(target, group, NULL);
    text_append(run, "(cd ");
    append_shell_word(run, place);
    text_append(run, " && exec pgbench");
    for (int32_t i = 0; i < job.options.count; i++) {
        text_append_char(run, ' ');
        append_shell_word(run, job.options.items[i]);
    }
    text_printf(run, " \\\n    %s --time=%.0f --log \"$1\" >summary.txt) &\njobs=\"$jobs $!\"\n",
                fresh_values_option(target->arena, position + 1), run_length_s(scenario));
    return pgbench_job_write(&job, path_join(target->arena, folder, place), error);
}

/* An event's first time only, without retries. */
static bool emit_event(const SqlTarget *target, int32_t position, const char *folder, Text *run,
                       Error *error)
{
    const Scenario *scenario = target->scenario;
    const Event *event = &scenario->events[position];
    const Script *script = &scenario->scripts[event->script];
    const char *name = arena_printf(target->arena, "event-%s.sql",
                                    plain_file_name(target->arena, event->name, "event", position));
    Text sql = {0};
    for (int32_t i = 0; i < script->statement_count; i++) {
        text_append(&sql, maintenance_preparation_sql(target, script, i, 0));
    }
    if (event->lock_timeout_ns > 0) {
        text_printf(&sql, "set lock_timeout = %.0f;\n", ceil(event->lock_timeout_ns / NS_PER_MS));
    }
    text_printf(&sql, "\\sleep %.0f ms\n%s", event_start_s(scenario, event) * NS_PER_S / NS_PER_MS,
                script_file_text(target, script, &(ScriptFileOptions){.clients = 1}));
    text_printf(run, "pgbench --no-vacuum --transactions=1 %s --file=",
                fresh_values_option(target->arena, scenario->group_count + position + 1));
    append_shell_word(run, name);
    text_append(run, " \"$1\" >/dev/null &\n");
    return write_and_free(target, folder, name, &sql, error);
}

/* pgbench's output does not say which point ran, or what was left out of it. */
static const char *validate_hint(const char *path, const Adaptation *adaptation)
{
    Arena *arena = adaptation->arena;
    Text hint = {0};
    text_append(&hint, "To compare with the prediction, in the folder of run.sh:\n"
                       "partsim validate summary.txt pgbench_log.* --scenario ");
    append_shell_word(&hint, scenario_cell(arena, path, NULL));
    for (int32_t i = 0; i < adaptation->setting_count; i++) {
        const Setting *setting = &adaptation->settings[i];
        text_append(&hint, " --set ");
        append_shell_word(&hint, arena_printf(arena, "%s=%s", setting->key, setting->value));
    }
    return arena_take_text(arena, &hint);
}

static bool emit_run(const SqlTarget *target, const char *folder, const char *hint, Error *error)
{
    const Scenario *scenario = target->scenario;
    Text run = {0};
    text_append(&run, "#!/bin/sh\n"
                      "# Builds the tables in an empty database, and runs the workload there.\n"
                      "# The server should have the settings in settings.conf.\n"
                      "set -eu\n"
                      ": \"${1:?usage: run.sh DSN_OF_AN_EMPTY_DATABASE}\"\n"
                      "cd \"$(dirname \"$0\")\"\n"
                      "export PGCLIENTENCODING=UTF8 PGTZ=GMT PGOPTIONS=");
    append_shell_word(&run,
                      server_option(target->arena, arena_printf(target->arena, "search_path=%s",
                                                                sql_search_path(target))));
    text_append(
        &run,
        "\npsql --no-psqlrc --quiet --set=ON_ERROR_STOP=1 --file=tables.sql --output=/dev/null "
        "--dbname=\"$1\"\njobs=\n");
    bool written = true;
    for (int32_t i = 0; written && i < scenario->group_count; i++) {
        written = emit_group(target, i, folder, &run, error);
    }
    for (int32_t i = 0; written && i < scenario->event_count; i++) {
        written = emit_event(target, i, folder, &run, error);
    }
    text_append(&run, "for job in $jobs; do wait \"$job\"; done\nwait\n");
    /* `validate` reads the output of one pgbench only. */
    if (scenario->group_count == 1) {
        text_append(&run, "printf '%s\\n' ");
        append_shell_word(&run, hint);
        text_append_char(&run, '\n');
    }
    written = written && write_and_free(target, folder, "run.sh", &run, error);
    text_free(&run);
    (void)chmod(path_join(target->arena, folder, "run.sh"), 0755);
    return written;
}

static bool emit_point(const MeasureRequest *request, const ScenarioToMeasure *source,
                       int32_t point, const char *folder, Words *told, Arena *keep, Error *error)
{
    const ScenarioFile *file = source->file;
    Arena arena = {0};
    Adaptation adaptation =
        point_settings(&arena, file, point, request->settings, request->setting_count);
    Scenario *asked = scenario_resolve(file, adaptation.settings, adaptation.setting_count, error);
    Scenario *scenario = NULL;
    if (asked != NULL && mechanisms_support(asked, error)) {
        adapt_to_pgbench(&adaptation, asked);
        scenario = scenario_resolve(file, adaptation.settings, adaptation.setting_count, error);
    }
    for (int32_t i = 0; asked != NULL && i < asked->warning_count; i++) {
        words_add(&arena, &adaptation.notes, asked->warnings[i]);
    }
    for (int32_t i = 0; i < adaptation.notes.count; i++) {
        if (words_find(*told, adaptation.notes.items[i]) < 0) {
            words_add(keep, told, arena_string(keep, adaptation.notes.items[i]));
            request->tell(adaptation.notes.items[i], true);
        }
    }
    const SqlTarget target = {
        &arena, scenario, scenario != NULL ? version_number(scenario->server.version) : 0, NULL};
    const bool written = scenario != NULL && tables_can_be_built(&target, error) &&
                         folder_make(folder, error) && emit_settings(&target, folder, error) &&
                         emit_tables(&target, folder, error) &&
                         emit_run(&target, folder, validate_hint(source->path, &adaptation), error);
    scenario_free(scenario);
    scenario_free(asked);
    arena_free(&arena);
    return written;
}

bool emit_points(const MeasureRequest *request, const char *folder, Error *error)
{
    int64_t total = 0;
    for (int32_t i = 0; i < request->scenario_count; i++) {
        total += scenario_file_point_count(request->scenarios[i].file);
    }
    if (total > MAX_EMITTED_POINTS) {
        return error_set(error, ERROR_INPUT, "more than %d points to write; narrow the sweep",
                         MAX_EMITTED_POINTS);
    }
    Arena arena = {0};
    Words told = {0};
    Text index = {0};
    bool going = true;
    for (int32_t i = 0, number = 0; going && i < request->scenario_count; i++) {
        const ScenarioToMeasure *scenario = &request->scenarios[i];
        for (int32_t j = 0; going && j < scenario_file_point_count(scenario->file); j++) {
            const char *name = arena_printf(&arena, "point-%03d", ++number);
            const char *place = total == 1 ? folder : path_join(&arena, folder, name);
            going = interrupt_check(error) &&
                    emit_point(request, scenario, j, place, &told, &arena, error);
            const bool is_left_out = !going && error->kind == ERROR_UNSUPPORTED && total > 1;
            text_printf(&index, "%s  %s%s\n", name,
                        sweep_point_title(&arena, scenario->path, scenario->file, j),
                        is_left_out ? "  (left out: the version cannot run it)" : "");
            if (is_left_out) {
                request->tell(error->message, true);
                *error = (Error){0};
                going = true;
            }
        }
    }
    going = going && (total == 1 ||
                      (folder_make(folder, error) &&
                       file_write_text(path_join(&arena, folder, "points.txt"), &index, error)));
    text_free(&index);
    arena_free(&arena);
    return going;
}
