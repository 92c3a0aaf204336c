#include "base/file.h"
#include "base/path.h"
#include "cli/console.h"
#include "cli/measured_input.h"
#include "postgres/costs.h"
#include "postgres/mechanisms.h"
#include "report/validation_report.h"

/* What --set says of the machine goes into the profile; the rest is laid over each row. */
typedef struct {
    Setting *facts;
    int32_t fact_count;
    Setting *others;
    int32_t other_count;
} Settings;

static Settings sort_settings(Arena *arena, const Arguments *arguments)
{
    const char *facts[] = {"server.machine", "server.cores", "server.threads_per_core",
                           "server.cores_per_cache", "server.l2_cache", "server.l3_cache"};
    int32_t count = 0;
    const Setting *given = arguments_settings(arguments, &count);
    Settings settings = {0};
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
    ScenarioFile *file = scenario_file_parse("[server]\nmachine = prior\n[script none]\nsql = select 1\n",
                                             "--set", postgres_vocabulary(), error);
    Scenario *scenario = file != NULL ? scenario_resolve(file, settings->facts, settings->fact_count, error) : NULL;
    scenario_file_free(file);
    if (scenario != NULL) {
        scenario->machine.hardware = scenario->server.hardware;
    }
    return scenario;
}

static bool write_profile(const Arguments *arguments, Calibration *calibration, int32_t rows, Error *error)
{
    const char *path = arguments_value(arguments, "out");
    const char *description = arguments_value(arguments, "description");
    Machine *machine = &calibration->machine;
    machine->description = description != NULL ? description : arena_printf(&calibration->arena, "calibrated on %d measurements", rows);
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
    int32_t fitted = 0;
    for (int32_t cost = 0; cost < COST_COUNT; cost++) {
        fitted += machine->fitted[cost];
    }
    console_note("Wrote %s, with %d costs fitted and %d borrowed. Use it with --set server.machine=%s",
                 path, fitted, COST_COUNT - fitted, path);
    return true;
}

static bool check_usage(Arena *arena, const Arguments *arguments, Error *error)
{
    const char *path = arguments_value(arguments, "out");
    if (path == NULL) {
        return error_set(error, ERROR_INPUT, "calibrate needs --out PROFILE.ini");
    }
    if (arguments_values(arguments, "from").count == 0) {
        return error_set(error, ERROR_INPUT, "calibrate needs --from MEASURED.csv");
    }
    return folder_make(path_folder(arena, path), error);
}

static ExitStatus run_calibrate(const Arguments *arguments, Error *error)
{
    Arena arena = {0};
    const Settings settings = sort_settings(&arena, arguments);
    Observations observations = {0};
    Calibration calibration = {0};
    Scenario *start = check_usage(&arena, arguments, error) ? resolve_facts(&settings, error) : NULL;
    const bool done = start != NULL &&
                      measured_input_read(arguments, arguments_values(arguments, "from"), settings.others,
                                          settings.other_count, &observations, error) &&
                      calibrate(&observations, &start->machine, arguments_jobs(arguments), &calibration, error) &&
                      write_profile(arguments, &calibration, observations.count, error);
    observations_free(&observations);
    arena_free(&calibration.arena);
    scenario_free(start);
    arena_free(&arena);
    return done ? EXIT_DONE : EXIT_FAULT;
}

static const Option OPTIONS[] = {
    {"from", "MEASURED.csv", "fit to these measurements", true},
    {"out", "PROFILE.ini", "the profile to write", false},
    {"description", "TEXT", "what the profile says of its machine and its measurements", false},
    MEASURED_INPUT_OPTIONS,
    {NULL, NULL, NULL, false},
};

const Command calibrate_command = {
    .name = "calibrate",
    .operands = "",
    .summary = "fit a machine profile to measurements",
    .description = "Fits the unit costs to measurements, and prints the errors on rows that were left out "
                   "of the fit. Costs that the measurements cannot decide are borrowed from the prior "
                   "profile, or from the one that --set server.machine names. Give facts about the machine "
                   "with --set: server.cores, server.threads_per_core, server.cores_per_cache, "
                   "server.l2_cache and server.l3_cache.",
    .example = "partsim calibrate --from measured.csv --set server.cores=16 --out mine.ini",
    .common_options = TAKES_SET | TAKES_FORMAT | TAKES_JOBS,
    .options = OPTIONS,
    .run = run_calibrate,
};
