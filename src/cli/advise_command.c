#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "cli/console.h"
#include "cli/load.h"
#include "report/figures/advice_figure.h"
#include "report/text/advice_ddl.h"
#include "report/text/advice_text.h"

/* Refuses to replace the scenario's own DDL, which may well be an earlier layout.sql. */
static bool write_file(Arena *arena, const Advice *advice, const char *path, Text *text,
                       Text *written, Error *error)
{
    const Setting *inputs = scenario_setting(advice->scenario, "schema.file");
    const Words names = inputs != NULL ? words_split(arena, inputs->value, ',') : (Words){0};
    bool ok = true;
    for (int32_t i = 0; ok && i < names.count; i++) {
        const char *name = arena_unquoted(arena, names.items[i]);
        ok = path_check_output(path, name, error) &&
             path_check_output(path, path_beside(arena, advice->scenario->path, name), error);
    }
    ok = ok && file_write_text(path, text, error);
    text_printf(written, "%s\n", path);
    text_clear(text);
    return ok;
}

static bool write_folder(const Advice *advice, const char *folder, Error *error)
{
    Arena arena = {0};
    Text text = {0};
    Text written = {0};
    Figure figure;
    advice_figure(advice, &figure);
    advice_format_ddl(advice, &text);
    interrupt_hold(); /* so that all the files are of one run */
    bool ok =
        write_file(&arena, advice, path_join(&arena, folder, "layout.sql"), &text, &written, error);
    advice_format(advice, FORMAT_CSV, &text);
    ok = ok && write_file(&arena, advice, path_join(&arena, folder, "advice.csv"), &text, &written,
                          error);
    advice_format(advice, FORMAT_JSON, &text);
    ok = ok &&
         write_file(&arena, advice, path_join(&arena, folder, "advice.json"), &text, &written,
                    error) &&
         figures_write(&figure, 1, folder, &written, error);
    interrupt_release();
    if (ok) {
        written.bytes[--written.length] = '\0';
        text_clear(&text);
        words_join(words_split(&arena, text_string(&written), '\n'), ", ", &text);
        console_note("wrote %s", text_string(&text));
    }
    figure_free(&figure);
    text_free(&written);
    text_free(&text);
    arena_free(&arena);
    return ok;
}

static bool prepare_folder(const char *folder, Error *error)
{
    Arena arena = {0};
    if (path_exists(path_join(&arena, folder, "advice.json"))) {
        console_warning(
            "%s holds earlier advice, which will be replaced; to keep both, give another --out",
            folder);
    }
    arena_free(&arena);
    return folder_make(folder, error);
}

/* What the new layout does to constraints is in the answer already. */
static void warn(const Advice *advice)
{
    const Result *result = &advice->best->last.result;
    const Words own = {advice->scenario->warnings, advice->scenario->warning_count};
    const Words of_layout = {advice->built->warnings, advice->built->warning_count};
    for (int32_t i = 0; i < result->warning_count; i++) {
        const char *warning = result->warnings[i];
        if (words_find(own, warning) >= 0 || words_find(of_layout, warning) < 0) {
            console_warning("%s", warning);
        }
    }
}

static ExitStatus answer(const Arguments *arguments, const ScenarioFile *file,
                         AdviceQuestion question, Error *error)
{
    const char *folder = arguments_value(arguments, "out");
    Advice advice = {0};
    ExitStatus status = EXIT_FAULT;
    if ((folder == NULL || prepare_folder(folder, error)) &&
        advice_find(file, question, arguments_jobs(arguments), &advice, error)) {
        const Result *result = &advice.best->last.result;
        Text text = {0};
        load_note_fixed_sweep(file, advice.scenario, "");
        warn(&advice);
        const char *blind_spot = requirements_blind_spot(&advice.contest.arena,
                                                         advice.contest.last.requirements, result);
        console_warnings(&blind_spot, blind_spot != NULL);
        advice_format(&advice, arguments_format(arguments), &text);
        if (console_output_and_free(&text, error) &&
            (folder == NULL || write_folder(&advice, folder, error))) {
            status = advice_is_met(&advice) ? EXIT_DONE : EXIT_UNMET;
        }
    }
    advice_free(&advice);
    return status;
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const AdviceQuestion question = {
        .table = arguments_value(arguments, "table"),
        .until = arguments_value(arguments, "until"),
        .conditions = arguments_values(arguments, "require"),
    };
    if (question.table == NULL) {
        error_record(error, ERROR_INPUT, (Origin){0},
                     "advise needs --table NAME, the table whose layout is in question");
        return EXIT_FAULT;
    }
    ScenarioFile *file = load_scenario_file(arguments, arguments_operand(arguments, 0), error);
    if (file == NULL) {
        return EXIT_FAULT;
    }
    const ExitStatus status = answer(arguments, file, question, error);
    scenario_file_free(file);
    return status;
}

static const Option options[] = {
    {"table", "NAME", "the table whose layout is in question", false},
    {"require", "CONDITION", "what must hold, as in 'p99_ms<=5'", true},
    {"until", "DATE", "also judge each layout with the rows that the tables will have on this date",
     false},
    {"out", "FOLDER", "write the figure, the DDL and the layouts there", false},
    {0},
};

const Command advise_command = {
    .name = "advise",
    .operands = "SCENARIO",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "find the best way to partition a table, or none",
    .description =
        "Simulates many layouts of one table, all with the same rows: unpartitioned, by ranges of "
        "each time or ascending column, by a hash or a list of each column that the statements "
        "filter on, and in two levels. It ranks the layouts by the most transactions a second at "
        "which the conditions hold. It names the best layout, the partition counts that are as "
        "good, what limits them, the scripts that get slower and the constraints that must change. "
        "Set server.memory: without it all data count as cached, and partitions can hardly "
        "gain.\nThe exit status is 1 if no layout meets the conditions.",
    .example = "partsim advise shop --table orders --set server.memory=16GB\n"
               "partsim advise shop --table orders --require 'p99_ms<=20' --until 2027-12-31",
    .common_options = TAKES_SET | TAKES_FORMAT | TAKES_JOBS | TAKES_SEED | TAKES_EXACT,
    .options = options,
    .run = run,
};
