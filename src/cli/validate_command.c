#include "cli/console.h"
#include "cli/measured_input.h"
#include "report/text/validation_report.h"

static bool show(const Arguments *arguments, const Validation *validation, Error *error)
{
    const OutputFormat format = arguments_format(arguments);
    const bool summary_only = arguments_flag(arguments, "summary");
    const char *folder = arguments_value(arguments, "out");
    Text text = {0};
    if (!summary_only) {
        validation_format_rows(validation, format, &text);
    }
    if (summary_only || (format != FORMAT_CSV && format != FORMAT_JSON)) {
        text_append(&text, summary_only ? "" : "\n");
        validation_format_summary(validation, format, &text);
    }
    if (!console_output_and_free(&text, error) ||
        (folder != NULL && !validation_write_folder(validation, folder, error))) {
        return false;
    }
    if (folder != NULL) {
        console_note("The rows and the figures are in %s", folder);
    }
    return true;
}

static ExitStatus run_validate(const Arguments *arguments, Error *error)
{
    Arena arena = {0};
    Words paths = {0};
    for (int32_t i = 0; i < arguments_operand_count(arguments); i++) {
        words_add(&arena, &paths, arguments_operand(arguments, i));
    }
    int32_t setting_count = 0;
    const Setting *settings = arguments_settings(arguments, &setting_count);
    Observations observations = {0};
    Validation validation = {0};
    const bool done =
        measured_input_read(arguments, paths, settings, setting_count, &observations, error) &&
        validate(&observations, arguments_jobs(arguments), &validation, error) &&
        show(arguments, &validation, error);
    arena_free(&validation.arena);
    observations_free(&observations);
    arena_free(&arena);
    return done ? EXIT_DONE : EXIT_FAULT;
}

static const Option OPTIONS[] = {
    {"out", "DIR", "also write the rows as CSV, a scatter plot and each scenario's curves", false},
    {"summary", NULL, "print the summary alone", false},
    MEASURED_INPUT_OPTIONS,
    {NULL, NULL, NULL, false},
};

const Command validate_command = {
    .name = "validate",
    .operands = "MEASURED.csv...",
    .min_operands = 1,
    .max_operands = INT32_MAX,
    .summary = "compare predictions with measurements",
    .description =
        "Predicts each row of the measurement files, and prints the prediction beside the "
        "measurement, the errors by quantity, scenario and version, and the worst misses. "
        "--set server.machine=PROFILE.ini chooses the profile.",
    .example = "partsim validate measured.csv --set server.machine=mine.ini --out out",
    .common_options = TAKES_SET | TAKES_FORMAT | TAKES_JOBS | TAKES_SEED | TAKES_EXACT,
    .options = OPTIONS,
    .run = run_validate,
};
