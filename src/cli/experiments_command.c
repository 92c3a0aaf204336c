#include "base/path.h"
#include "cli/console.h"
#include "cli/load.h"
#include "report/output/results_output.h"
#include "report/text/experiments_report.h"
#include "study/sweep.h"

static bool write_sweep(const Arguments *arguments, const char *path, const char *folder,
                        Error *error)
{
    ScenarioFile *file = load_scenario_file(arguments, path, error);
    if (file == NULL) {
        return false;
    }
    ResultSet set = {0};
    result_set_init(&set, file, path);
    set.command = arena_printf(&set.arena, "partsim run %s", set.name);
    const bool written = results_prepare(&set, file, error) &&
                         sweep_run(file, &set, arguments_jobs(arguments), error) &&
                         results_write_folder(&set, folder, error);
    result_set_free(&set);
    scenario_file_free(file);
    return written;
}

static bool print_gains(const Arguments *arguments, const char *path, Error *error)
{
    Observations observations = {0};
    Validation validation = {0};
    MeasurementFile *file = measurement_file_load(path, error);
    bool done = file != NULL &&
                observations_add(&observations, file, &(ObservationFilter){0}, error) &&
                validate(&observations, arguments_jobs(arguments), &validation, error);
    if (done) {
        Text text = {0};
        experiments_format(&validation, arguments_format(arguments), &text);
        done = console_output_and_free(&text, error);
    }
    arena_free(&validation.arena);
    observations_free(&observations);
    return done;
}

static ExitStatus run_experiments(const Arguments *arguments, Error *error)
{
    Arena arena = {0};
    const char *source = data_path(&arena, "scenarios/experiments");
    const char *folder = arguments_value(arguments, "out");
    const Words names = folder_list(&arena, source, ".ini");
    bool done = print_gains(arguments, path_join(&arena, source, "published.csv"), error);
    for (int32_t i = 0; done && folder != NULL && i < names.count; i++) {
        done = write_sweep(arguments, path_join(&arena, source, names.items[i]), folder, error);
    }
    arena_free(&arena);
    return done ? EXIT_DONE : EXIT_FAULT;
}

static const Option OPTIONS[] = {
    {"out", "DIR", "also run each sweep, and write its results and figures there", false},
    {0},
};

const Command experiments_command = {
    .name = "experiments",
    .operands = "",
    .summary = "predict five published patches, and compare with their authors' results",
    .description =
        "Predicts the gain of five patches from pgsql-hackers, each of which changed a data "
        "structure, and prints it beside the gain that the authors measured.",
    .example = "partsim experiments --out out",
    .common_options = TAKES_FORMAT | TAKES_JOBS,
    .options = OPTIONS,
    .run = run_experiments,
};
