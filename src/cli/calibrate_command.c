#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "cli/console.h"
#include "cli/measured_input.h"
#include "cli/server_options.h"
#include "live/measure/calibration_set.h"
#include "postgres/cost/costs.h"
#include "postgres/cost/mechanisms.h"
#include "report/text/validation_report.h"

#include <unistd.h>

/* What --set says of the machine goes into the profile; the rest is laid over each row. */
typedef struct {
    Setting *facts;
    int32_t fact_count;
    Setting *others;
    int32_t other_count;
} Settings;

static void add_local_fact(Arena *arena, Settings *settings, const char *key, int64_t value,
                           const char *unit)
{
    if (value > 0) {
        *ARENA_PUSH(arena, settings->facts, settings->fact_count) = (Setting){
            key, arena_printf(arena, "%lld%s", (long long)value, unit), {"this machine", 0}};
    }
}

static Settings sort_settings(Arena *arena, const Arguments *arguments, bool server_is_local)
{
    const char *facts[] = {"server.machine",         "server.cores",    "server.threads_per_core",
                           "server.cores_per_cache", "server.l2_cache", "server.l3_cache"};
    int32_t count = 0;
    const Setting *given = arguments_settings(arguments, &count);
    Settings settings = {0};
    if (server_is_local) {
        add_local_fact(arena, &settings, "server.cores", parallel_cpu_count(), "");
        add_local_fact(arena, &settings, "server.l2_cache", sysconf(_SC_LEVEL2_CACHE_SIZE) / 1024,
                       "kB");
    }
    for (int32_t i = 0; i < count; i++) {
        if (words_find((Words){facts, LENGTH_OF(facts)}, given[i].key) >= 0) {
            *ARENA_PUSH(arena, settings.facts, settings.fact_count) = given[i];
        } else {
            *ARENA_PUSH(arena, settings.others, settings.other_count) = given[i];
        }
    }
    return settings;
}

/* The facts are checked as any scenario's are. The result holds the profile to start from. */
static Scenario *resolve_facts(const Settings *settings, Error *error)
{
    ScenarioFile *file =
        scenario_file_parse("[server]\nmachine = prior\n[script none]\nsql = select 1\n", "--set",
                            postgres_vocabulary(), error);
    Scenario *scenario =
        file != NULL ? scenario_resolve(file, settings->facts, settings->fact_count, error) : NULL;
    scenario_file_free(file);
    if (scenario != NULL) {
        scenario->machine.hardware = scenario->server.hardware;
    }
    return scenario;
}

static bool write_profile(const Arguments *arguments, Calibration *calibration, int32_t rows,
                          Error *error)
{
    const char *path = arguments_value(arguments, "out");
    const char *description = arguments_value(arguments, "description");
    Machine *machine = &calibration->machine;
    machine->description =
        description != NULL
            ? description
            : arena_printf(&calibration->arena, "calibrated on %d measurements", rows);
    Text text = {0};
    machine_format(machine, postgres_vocabulary(), &text);
    const bool written = file_write_text(path, &text, error);
    text_clear(&text);
    calibration_format_scores(calibration, arguments_format(arguments), &text);
    if (!written || !console_output(&text, error)) {
        text_free(&text);
        return false;
    }
    text_free(&text);
    console_warnings(calibration->warnings.items, calibration->warnings.count);
    int32_t fitted = 0;
    for (int32_t cost = 0; cost < COST_COUNT; cost++) {
        fitted += machine->fitted[cost];
    }
    console_note(
        "Wrote %s, with %d costs fitted and %d borrowed. Use it with --set server.machine=%s", path,
        fitted, COST_COUNT - fitted, path);
    return true;
}

/* The shell makes operands of all but the first file of --from pgbench_log.* */
static Words input_paths(Arena *arena, const Arguments *arguments)
{
    const Words lists[] = {arguments_values(arguments, "from"), arguments_operands(arguments)};
    Words paths = {0};
    for (int32_t i = 0; i < LENGTH_OF(lists); i++) {
        for (int32_t j = 0; j < lists[i].count; j++) {
            words_add(arena, &paths, lists[i].items[j]);
        }
    }
    return paths;
}

static bool is_among_files(const char *path, Words others)
{
    for (int32_t i = 0; i < others.count; i++) {
        if (path_is_same_file(path, others.items[i])) {
            return true;
        }
    }
    return false;
}

static bool check_usage(Arena *arena, const Arguments *arguments, Words paths, bool has_server,
                        Error *error)
{
    const char *path = arguments_value(arguments, "out");
    if (path == NULL || path_is_folder(path)) {
        return error_set(error, ERROR_INPUT,
                         "calibrate needs --out PROFILE.ini, the file to write");
    }
    if (is_among_files(path, paths) ||
        is_among_files(path, arguments_values(arguments, "scenario"))) {
        return error_set(error, ERROR_INPUT,
                         "--out %s would overwrite an input; name another file for the profile",
                         path);
    }
    if (paths.count == 0 && !has_server) {
        return error_set(error, ERROR_INPUT,
                         "calibrate needs --from MEASURED.csv, or a server to measure: --pg-bin "
                         "DIR or --dsn DSN");
    }
    return folder_make(path_folder(arena, path), error);
}

static bool measure_server(Arena *arena, const Arguments *arguments, const ServerChoice *server,
                           const Settings *settings, Observations *observations, Error *error)
{
    const char *profile = arguments_value(arguments, "out");
    const char *path = path_beside(
        arena, profile, arena_printf(arena, "%s-measurements.csv", path_stem(arena, profile)));
    console_note(path_exists(path) ? "Going on from %s; remove it to measure afresh"
                                   : "The measurements go to %s",
                 path);
    MeasurementFile *file = measure_calibration_set(server, settings->others, settings->other_count,
                                                    path, tell_console, error);
    return file != NULL && observations_add(observations, file, &(ObservationFilter){0}, error);
}

static void warn_of_assumed_cores(const Observations *observations, const Scenario *facts)
{
    const int32_t cores = facts->server.hardware.cores;
    for (int32_t i = 0; !scenario_states(facts, "server.cores") && i < observations->count; i++) {
        const Scenario *scenario = observations->rows[i].scenario;
        if (scenario->groups[0].clients > 1 && !scenario_states(scenario, "server.cores")) {
            console_warning(
                "assuming that the machine has %d CPUs; say otherwise with --set server.cores=N "
                "--set server.threads_per_core=N",
                cores);
            return;
        }
    }
}

static bool read_freedom(const Arguments *arguments, double *freedom, Error *error)
{
    const char *text = arguments_value(arguments, "freedom");
    *freedom = 1;
    return text == NULL ||
           (parse_number(text, freedom, error) && *freedom >= 0.25 && *freedom <= 10) ||
           error_set(error, ERROR_INPUT, "--freedom %s: give a number from 0.25 to 10", text);
}

static ExitStatus run_calibrate(const Arguments *arguments, Error *error)
{
    Arena arena = {0};
    const ServerChoice server = server_choice_take(&arena, arguments);
    const bool has_server = server.dsn != NULL || server.pg_bins.count > 0;
    const Settings settings = sort_settings(&arena, arguments, server.pg_bins.count > 0);
    Observations observations = {0};
    Calibration calibration = {0};
    const Words paths = input_paths(&arena, arguments);
    double freedom = 1;
    Scenario *start = read_freedom(arguments, &freedom, error) &&
                              check_usage(&arena, arguments, paths, has_server, error)
                          ? resolve_facts(&settings, error)
                          : NULL;
    bool done =
        start != NULL &&
        (paths.count == 0 || measured_input_read(arguments, paths, settings.others,
                                                 settings.other_count, &observations, error)) &&
        (!has_server ||
         measure_server(&arena, arguments, &server, &settings, &observations, error));
    if (done) {
        warn_of_assumed_cores(&observations, start);
        done = calibrate(&observations, (FitStart){&start->machine, freedom},
                         !arguments_flag(arguments, "unchecked"), arguments_jobs(arguments),
                         &calibration, error) &&
               write_profile(arguments, &calibration, observations.count, error);
    }
    observations_free(&observations);
    arena_free(&calibration.arena);
    scenario_free(start);
    arena_free(&arena);
    return done ? EXIT_DONE : EXIT_FAULT;
}

static const Option OPTIONS[] = {
    {"from", "MEASURED.csv", "fit to these measurements, and to any operands", true},
    {"out", "PROFILE.ini", "the profile to write", false},
    {"description", "TEXT", "what the profile says of its machine and its measurements", false},
    {"freedom", "FACTOR",
     "let the costs move this many times as far from their starting values as usual", false},
    {"unchecked", NULL,
     "skip the test of the fit, which is much quicker; predictions then get a wide range", false},
    MEASURED_INPUT_OPTIONS,
    SERVER_OPTIONS,
    {NULL, NULL, NULL, false},
};

const Command calibrate_command = {
    .name = "calibrate",
    .operands = "[MEASURED.csv...]",
    .max_operands = INT32_MAX,
    .summary = "fit a machine profile to measurements",
    .description =
        "Fits the cost of each unit of work to measurements, and writes the costs as a machine "
        "profile. To test the fit, it repeats it without some of the rows, and prints the errors "
        "on those. With --pg-bin or --dsn it first measures a designed set of scenarios, in about "
        "five minutes.\nCosts that the measurements cannot decide are taken from the shipped "
        "profile named prior, or from the one that --set server.machine names. Give facts about "
        "the machine with --set: server.cores, server.threads_per_core, server.cores_per_cache, "
        "server.l2_cache and server.l3_cache.",
    .example = "partsim calibrate --pg-bin /usr/lib/postgresql/15/bin --out mine.ini\n"
               "partsim calibrate --from measured.csv --set server.cores=16 --out mine.ini",
    .common_options = TAKES_SET | TAKES_FORMAT | TAKES_JOBS,
    .options = OPTIONS,
    .run = run_calibrate,
};
