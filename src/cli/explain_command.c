#include "cli/console.h"
#include "cli/load.h"
#include "report/output/results_output.h"
#include "report/text/explanation_text.h"
#include "report/text/plan_text.h"
#include "report/text/sensitivity_text.h"
#include "report/text/trace_text.h"
#include "study/sweep.h"

static bool check_file(const Arguments *arguments, const ScenarioFile *file, Error *error)
{
    const char *path = arguments_operand(arguments, 0);
    ResultSet set = {0};
    result_set_init(&set, file, path);
    Sweep *sweep = results_prepare(&set, file, error)
                       ? sweep_new(file, &set, arguments_jobs(arguments), error)
                       : NULL;
    Text text = {0};
    if (sweep != NULL) {
        const Words warnings = sweep_warnings(sweep);
        console_warnings(warnings.items, warnings.count);
        text_printf(&text, "%s is valid: %d point%s", path, set.sweep_point_count,
                    set.sweep_point_count == 1 ? "" : "s");
        if (sweep_unsupported_count(sweep) > 0) {
            text_printf(&text, ", %d of them unsupported", sweep_unsupported_count(sweep));
        }
        text_append_char(&text, '\n');
    }
    const bool ok = sweep != NULL && console_output_and_free(&text, error);
    sweep_free(sweep);
    result_set_free(&set);
    return ok;
}

static bool explain_file(const Arguments *arguments, const ScenarioFile *file, Error *error)
{
    Explanation explanation = {0};
    bool ok = explain(file, arguments_jobs(arguments), &explanation, error);
    if (ok) {
        Text text = {0};
        load_note_fixed_sweep(file, explanation.scenario, NULL);
        console_warnings(explanation.result.warnings, explanation.result.warning_count);
        explanation_format(&explanation, arguments_format(arguments), &text);
        ok = console_output_and_free(&text, error);
    }
    explanation_free(&explanation);
    return ok;
}

static bool show_plans(const Arguments *arguments, const ScenarioFile *file, Error *error)
{
    const OutputFormat format = arguments_format(arguments);
    if (format != FORMAT_TABLE && format != FORMAT_JSON) {
        return error_set(error, ERROR_INPUT, "--plan prints trees; use --format table or json");
    }
    Scenario *scenario = scenario_resolve(file, NULL, 0, error);
    PlanReport report = {0};
    bool ok = scenario != NULL && plan_report_make(scenario, &report, error);
    if (ok) {
        Text text = {0};
        load_note_fixed_sweep(file, scenario, NULL);
        console_warnings(report.warnings.items, report.warnings.count);
        if (format == FORMAT_JSON) {
            plan_report_format_json(&report, &text);
        } else {
            plan_report_format_text(&report, &text);
        }
        ok = console_output_and_free(&text, error);
    }
    arena_free(&report.arena);
    scenario_free(scenario);
    return ok;
}

static bool show_trace(const Arguments *arguments, const ScenarioFile *file, Error *error)
{
    Scenario *scenario = scenario_resolve(file, NULL, 0, error);
    WorkTrace trace = {0};
    bool ok = scenario != NULL && work_trace_make(scenario, &trace, error);
    if (ok) {
        Text text = {0};
        load_note_fixed_sweep(file, scenario, NULL);
        console_warnings(scenario->warnings, scenario->warning_count);
        work_trace_format(&trace, arguments_format(arguments), &text);
        ok = console_output_and_free(&text, error);
    }
    arena_free(&trace.arena);
    scenario_free(scenario);
    return ok;
}

static bool show_sensitivity(const Arguments *arguments, const ScenarioFile *file, Error *error)
{
    Sensitivity sensitivity = {0};
    bool ok = sensitivity_find(file, arguments_value(arguments, "baseline"), &sensitivity, error);
    if (ok) {
        Text text = {0};
        load_note_fixed_sweep(file, sensitivity.scenario, NULL);
        sensitivity_format(&sensitivity, arguments_format(arguments), &text);
        ok = console_output_and_free(&text, error);
    }
    sensitivity_free(&sensitivity);
    return ok;
}

static bool show(const Arguments *arguments, const ScenarioFile *file, Error *error)
{
    if (arguments_flag(arguments, "sensitivity")) {
        return show_sensitivity(arguments, file, error);
    }
    if (arguments_value(arguments, "baseline") != NULL) {
        return error_set(error, ERROR_INPUT, "explain takes --baseline only with --sensitivity");
    }
    if (arguments_flag(arguments, "trace") && !arguments_flag(arguments, "check")) {
        return show_trace(arguments, file, error);
    }
    if (arguments_flag(arguments, "plan") && !arguments_flag(arguments, "check")) {
        return show_plans(arguments, file, error);
    }
    return arguments_flag(arguments, "check") ? check_file(arguments, file, error)
                                              : explain_file(arguments, file, error);
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    ScenarioFile *file = load_scenario_file(arguments, arguments_operand(arguments, 0), error);
    if (file == NULL) {
        return EXIT_FAULT;
    }
    const bool ok = show(arguments, file, error);
    scenario_file_free(file);
    return ok ? EXIT_DONE : EXIT_FAULT;
}

static const Option options[] = {
    {"check", NULL, "only check the file and every point of its sweep; simulate nothing", false},
    {"plan", NULL,
     "only print the plans, including those of triggers and foreign keys; JSON adds the locks",
     false},
    {"trace", NULL,
     "only list the units of work in one transaction of each script, with their counts and times",
     false},
    {"sensitivity", NULL,
     "list the unit costs that move tps most, with their values and whether they were fitted",
     false},
    {"baseline", "KEY=VALUE",
     "with --sensitivity, rank the costs by their effect on the gain over this setting", false},
    {0},
};

const Command explain_command = {
    .name = "explain",
    .operands = "SCENARIO",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "show where the time, the locks and the memory go, and what would help",
    .description =
        "Shows where the time, the locks and the memory go, for the server and for each script. "
        "Then it simulates each remedy that applies, and ranks them by their gain. Proposed "
        "patches to PostgreSQL are simulated too, and ranked apart.\nWith --plan it prints each "
        "statement's plan instead. That is the plan from the eighth execution on, when the plan "
        "cache has settled.\nIt explains a single point, so use --set to choose one value of each "
        "swept key. The formats other than table and json hold only the remedies, with the "
        "settings that reproduce each.",
    .example = "partsim explain starter --set events.partitions=365",
    .common_options = TAKES_SET | TAKES_FORMAT | TAKES_JOBS | TAKES_SEED | TAKES_EXACT,
    .options = options,
    .run = run,
};
