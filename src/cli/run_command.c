#include "base/path.h"
#include "cli/console.h"
#include "cli/load.h"
#include "cli/publish.h"
#include "report/output/results_output.h"
#include "results/requirement.h"
#include "study/repeat.h"
#include "study/shard.h"
#include "study/sweep.h"

#include <string.h>

static void append_shell_word(Text *text, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=.,:/@%";
    const char *quote = word[strspn(word, plain)] == '\0' ? "" : "'";
    text_printf(text, " %s", quote);
    for (; *word != '\0'; word++) {
        text_append_bytes(text, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    }
    text_append(text, quote);
}

/* Only the options that change the results, so that --jobs and --shard change no byte of them. */
static const char *repeating_command(Arena *arena, const Arguments *arguments)
{
    static const char *const names[] = {"set", "seed", "exact", "baseline", "require"};
    Text text = {0};
    text_append(&text, "partsim run");
    append_shell_word(&text, arguments_operand(arguments, 0));
    for (int32_t n = 0; n < LENGTH_OF(names); n++) {
        const Words values = arguments_values(arguments, names[n]);
        for (int32_t v = 0; v < values.count; v++) {
            text_printf(&text, " --%s", names[n]);
            if (values.items[v] != NULL) {
                append_shell_word(&text, values.items[v]);
            }
        }
    }
    return arena_take_text(arena, &text);
}

static bool describe_run(const Arguments *arguments, const ScenarioFile *file, ResultSet *set,
                         Error *error)
{
    const Words conditions = arguments_values(arguments, "require");
    const char *shard = arguments_value(arguments, "shard");
    const char *folder = arguments_value(arguments, "out");
    set->command = repeating_command(&set->arena, arguments);
    set->baseline = arguments_value(arguments, "baseline");
    set->requirements = conditions.items;
    set->requirement_count = conditions.count;
    Requirements checked = {0};
    return requirements_parse(&set->arena, conditions, &checked, error) &&
           (shard == NULL || shard_parse(shard, set, error)) &&
           (folder == NULL ||
            results_check_folder(set, folder, arguments_operands(arguments), error)) &&
           results_prepare(set, file, error);
}

/* `repeat` is NULL unless the set is that of a repeat. */
static ExitStatus finish(const Arguments *arguments, Sweep *sweep, ResultSet *set, Repeat *repeat,
                         bool *is_saved, Error *error)
{
    if (!sweep_finish(sweep, error)) {
        return EXIT_FAULT;
    }
    if (repeat != NULL) {
        repeat_restore_names(repeat);
    }
    return publish_results(arguments, set, is_saved, error);
}

static ExitStatus run_with_journal(const Arguments *arguments, Sweep *sweep, ResultSet *set,
                                   Repeat *repeat, Journal *journal, Error *error)
{
    const char *stale = journal_stale_path(journal);
    if (stale != NULL) {
        console_note("Not using %s: the scenario, the profile or partsim has changed since", stale);
    }
    sweep_resume(sweep, journal);
    if (journal_point_count(journal) > 0) {
        console_note("Resuming after %d saved points", journal_point_count(journal));
    }
    bool is_saved = false;
    const ExitStatus status = finish(arguments, sweep, set, repeat, &is_saved, error);
    if (!is_saved && journal_point_count(journal) > 0) {
        console_note("%d points are saved; the same command goes on from there",
                     journal_point_count(journal));
    }
    journal_close(journal, is_saved);
    return status;
}

static ExitStatus run_sweep(const Arguments *arguments, Sweep *sweep, ResultSet *set,
                            Repeat *repeat, Error *error)
{
    const char *folder = arguments_value(arguments, "out");
    if (set->shard_count > 0) {
        set->fingerprint = sweep_fingerprint(sweep);
    }
    if (folder != NULL) {
        Journal *journal = journal_open(
            folder, set, set->shard_count > 0 ? set->fingerprint : sweep_fingerprint(sweep), error);
        return journal != NULL ? run_with_journal(arguments, sweep, set, repeat, journal, error)
                               : EXIT_FAULT;
    }
    if (set->shard_count > 0 && arguments_format(arguments) != FORMAT_JSON) {
        console_warning("merge needs a shard that was saved with --out DIR or --format json");
    }
    bool is_saved = false;
    return finish(arguments, sweep, set, repeat, &is_saved, error);
}

static bool check_repeat_options(const Arguments *arguments, Error *error)
{
    static const char *const names[] = {"set", "seed", "exact", "baseline", "require", "shard"};
    for (int32_t i = 0; i < LENGTH_OF(names); i++) {
        if (arguments_values(arguments, names[i]).count > 0) {
            return error_set(error, ERROR_INPUT,
                             "saved results are repeated as they were, so --%s does not apply; run "
                             "the scenario itself to change it",
                             names[i]);
        }
    }
    return true;
}

static void report_repeat(const Repeat *repeat)
{
    if (repeat_is_identical(repeat)) {
        console_note("The new results are those of %s, byte for byte.", repeat->path);
        return;
    }
    Arena arena = {0};
    const Words lines = repeat_differences(&arena, repeat);
    console_note("The new results differ from those of %s.", repeat->path);
    for (int32_t i = 0; i < lines.count; i++) {
        console_note("  %s", lines.items[i]);
    }
    arena_free(&arena);
}

static ExitStatus run_again(const Arguments *arguments, const char *path, Error *error)
{
    Repeat repeat = {0};
    const char *folder = arguments_value(arguments, "out");
    const bool is_ready =
        check_repeat_options(arguments, error) && repeat_open(path, &repeat, error) &&
        (folder == NULL ||
         results_check_folder(&repeat.set, folder, arguments_operands(arguments), error));
    Sweep *sweep =
        is_ready ? sweep_new(repeat.file, &repeat.set, arguments_jobs(arguments), error) : NULL;
    const ExitStatus status =
        sweep != NULL ? run_sweep(arguments, sweep, &repeat.set, &repeat, error) : EXIT_FAULT;
    if (status == EXIT_DONE || status == EXIT_UNMET) {
        report_repeat(&repeat);
    }
    sweep_free(sweep);
    repeat_free(&repeat);
    return status;
}

static bool names_results(const char *path)
{
    const char *extension = strrchr(path_base_name(path), '.');
    return extension != NULL && same_ignoring_case(extension, ".json");
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const char *path = arguments_operand(arguments, 0);
    if (names_results(path)) {
        return run_again(arguments, path, error);
    }
    ScenarioFile *file = load_scenario_file(arguments, path, error);
    if (file == NULL) {
        return EXIT_FAULT;
    }
    ResultSet set = {0};
    result_set_init(&set, file, path);
    Sweep *sweep = describe_run(arguments, file, &set, error)
                       ? sweep_new(file, &set, arguments_jobs(arguments), error)
                       : NULL;
    for (int32_t i = 0; sweep != NULL && i < set.key_count; i++) {
        load_warn_of_span(file, set.keys[i]);
    }
    const ExitStatus status =
        sweep != NULL ? run_sweep(arguments, sweep, &set, NULL, error) : EXIT_FAULT;
    sweep_free(sweep);
    result_set_free(&set);
    scenario_file_free(file);
    return status;
}

static const Option options[] = {
    {"out", "DIR", "also write the results and figures there, saving each point as it finishes",
     false},
    {"require", "CONDITION",
     "exit with status 1 unless every point meets this condition, as in 'p99_ms<=5'", true},
    {"baseline", "KEY=VALUE", "also show tps as a ratio to the points with this swept value",
     false},
    {"shard", "I/N", "run only the Ith of N parts of the sweep, for partsim merge", false},
    {0},
};

const Command run_command = {
    .name = "run",
    .operands = "SCENARIO",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "simulate every point of a scenario's sweep",
    .description = "Simulates every point of the scenario's sweep and prints a row for each. "
                   "SCENARIO is a file, or a name from partsim list.\nGiven saved results (a .json "
                   "file) instead, it repeats their run. If the new results are not identical, it "
                   "says what differs.\nWith --out, a sweep that was stopped goes on where it left "
                   "off when the same command is run again.",
    .example = "partsim run local-locks --baseline mechanisms.local_locks=hash_scan --out out\n"
               "partsim run starter --set server.version=18 --require 'p99_ms<=5'",
    .common_options = TAKES_SET | TAKES_FORMAT | TAKES_JOBS | TAKES_SEED | TAKES_EXACT,
    .options = options,
    .run = run,
};
