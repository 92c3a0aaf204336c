#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "cli/console.h"
#include "cli/load.h"
#include "report/text/migration_text.h"
#include "report/text/migration_words.h"
#include "study/parallel.h"

#include <math.h>
#include <string.h>

enum { MAX_POINTS = 256, MAX_RETRIES = 10000, MAX_UNMET_LINES = 20 };
static const double TOLERANCE_MS = 100;

typedef struct {
    Arena arena;
    const Arguments *arguments;
    ScenarioFile *file;
    MigrationFile sql;
    MigrationQuestion question;
    Requirements requirements;
    Setting *points; /* `key_count` settings for each migration */
    int32_t key_count;
    Migration *migrations;
    int32_t count;
} Check;

static bool read_duration(const Arguments *arguments, const char *name, double *value_ns,
                          Error *error)
{
    const char *text = arguments_value(arguments, name);
    if (text != NULL && !(parse_duration(text, 0, value_ns, error) &&
                          (*value_ns >= 0 || error_set(error, ERROR_INPUT, "it is negative")))) {
        error_prefix(error, "--%s: ", name);
        return false;
    }
    return true;
}

/* A limit on stalls says what the user tolerates, so verdicts and recipes follow it. */
static double tolerance_of(Requirements requirements)
{
    double least_ms = NAN;
    for (int32_t i = 0; i < requirements.count; i++) {
        const Requirement *requirement = &requirements.items[i];
        if (name_is_among(requirement->column, "stall_ms behind_stall_ms blocked_ms") &&
            (requirement->comparison == COMPARE_LESS ||
             requirement->comparison == COMPARE_AT_MOST)) {
            least_ms = fmin(least_ms, fmax(0, requirement->limit));
        }
    }
    return isnan(least_ms) ? TOLERANCE_MS : least_ms;
}

/* An example that comes with partsim is named as its scenario is: shop/release.sql. */
static const char *sql_path(Check *check)
{
    const char *name = arguments_operand(check->arguments, 1);
    const char *shipped =
        data_path(&check->arena, arena_printf(&check->arena, "scenarios/%s", name));
    const bool is_example = !path_exists(name) && path_exists(shipped) &&
                            !path_exists(arguments_operand(check->arguments, 0));
    return is_example ? shipped : name;
}

static bool read_question(Check *check, Error *error)
{
    const Arguments *arguments = check->arguments;
    const PsqlOptions psql = {arguments_flag(arguments, "single-transaction"),
                              arguments_values(arguments, "variable")};
    RolloutOptions options = {.lock_timeout_ns = NAN,
                              .retry_delay_ns = NS_PER_S,
                              .takes_no_short_cuts = arguments_flag(arguments, "exact")};
    const bool is_read =
        finding_requirements_parse(&check->arena, arguments_values(arguments, "require"),
                                   &check->requirements, error) &&
        read_duration(arguments, "lock-timeout", &options.lock_timeout_ns, error) &&
        read_duration(arguments, "retry-delay", &options.retry_delay_ns, error) &&
        arguments_integer(arguments, "retries", 0, MAX_RETRIES, &options.retries, error) &&
        migration_file_read(sql_path(check), psql, &check->sql, error);
    /* CSV has no place for a recipe's SQL. */
    const bool shows_recipes =
        arguments_format(arguments) != FORMAT_CSV || arguments_flag(arguments, "write");
    check->question =
        (MigrationQuestion){&check->sql, options, tolerance_of(check->requirements),
                            shows_recipes && !arguments_flag(arguments, "no-recipes")};
    return is_read;
}

static bool is_asked_for(const SweepAxis *axis)
{
    return axis->origin.file != NULL && strcmp(axis->origin.file, "--set") == 0;
}

/* A file's own sweep is about other questions, so only that of --set is followed. */
static bool list_points(Check *check, Error *error)
{
    int32_t axis_count = 0;
    const SweepAxis *axes = scenario_file_axes(check->file, &axis_count);
    double count = 1;
    for (int32_t i = 0; i < axis_count; i++) {
        check->key_count += is_asked_for(&axes[i]);
        count *= is_asked_for(&axes[i]) ? axes[i].value_count : 1;
    }
    if (count > MAX_POINTS) {
        return error_set(error, ERROR_INPUT, "the sweep has %.0f points, and the limit is %d",
                         count, MAX_POINTS);
    }
    check->count = (int32_t)count;
    check->points = ARENA_NEW(&check->arena, Setting, check->count * check->key_count);
    check->migrations = ARENA_NEW(&check->arena, Migration, check->count);
    for (int32_t point = 0; point < check->count; point++) {
        int32_t next = (point + 1) * check->key_count;
        for (int32_t i = axis_count - 1, rest = point; i >= 0; i--) {
            if (is_asked_for(&axes[i])) {
                check->points[--next] = (Setting){
                    axes[i].key, axes[i].values[rest % axes[i].value_count], axes[i].origin};
                rest /= axes[i].value_count;
            }
        }
    }
    return true;
}

static bool check_output(const Check *check, const char *path, Error *error)
{
    if (check->count > 1 || !check->question.wants_recipes) {
        return error_set(error, ERROR_INPUT, "--write does not go with a sweep or --no-recipes");
    }
    if (check->sql.has_omissions) {
        return error_set(error, ERROR_INPUT,
                         "--write would lose the rows of COPY FROM STDIN; load them from a file");
    }
    bool is_free = path_check_output(path, arguments_operand(check->arguments, 0), error);
    for (int32_t i = 0; is_free && i < check->sql.inputs.count; i++) {
        is_free = path_check_output(path, check->sql.inputs.items[i], error);
    }
    return is_free;
}

static bool check_point(void *context, int32_t index, Error *error)
{
    const Check *check = context;
    return migration_check(check->file, check->points + (ptrdiff_t)index * check->key_count,
                           check->key_count, check->question, &check->migrations[index], error);
}

static void print_warnings(Check *check)
{
    const Scenario *first = check->migrations->scenario;
    int32_t axis_count = 0;
    const SweepAxis *axes = scenario_file_axes(check->file, &axis_count);
    for (int32_t i = 0; i < axis_count; i++) {
        const Setting *setting = scenario_setting(first, axes[i].key);
        if (!is_asked_for(&axes[i]) && setting != NULL) {
            console_note("Taking the sweep at %s=%s; --set chooses another value, or several with "
                         "sweep.KEY.",
                         axes[i].key, setting->value);
        }
    }
    Words warnings = {0};
    for (int32_t point = 0; point < check->count; point++) {
        const Scenario *scenario = check->migrations[point].scenario;
        for (int32_t i = 0; i < scenario->warning_count; i++) {
            words_add_once(&check->arena, &warnings, scenario->warnings[i]);
        }
        const Words own = migration_warnings(&check->arena, &check->migrations[point]);
        for (int32_t i = 0; i < own.count; i++) {
            words_add_once(&check->arena, &warnings, own.items[i]);
        }
    }
    console_warnings(warnings.items, warnings.count);
    console_warnings(check->sql.warnings.items, check->sql.warnings.count);
}

static bool requirements_fit(Check *check, Error *error)
{
    const Scenario *scenario = check->migrations->scenario;
    Words scripts = {0};
    for (int32_t i = 0; i < scenario->script_count; i++) {
        words_add(&check->arena, &scripts, scenario->scripts[i].name);
    }
    return finding_requirements_apply(check->requirements, scripts, error);
}

static void judge_migration(Check *check, const Migration *migration, int32_t *unmet)
{
    Arena *arena = &check->arena;
    const char *point = migration_point_words(arena, migration);
    for (int32_t step = 0; step < check->sql.steps.count; step++) {
        const Finding *finding = &migration->findings[step];
        for (int32_t i = 0; !finding->step.is_implied && i < check->requirements.count; i++) {
            const Requirement *requirement = &check->requirements.items[i];
            const char *miss = finding_miss(arena, finding, requirement);
            if (miss != NULL && (*unmet)++ < MAX_UNMET_LINES) {
                console_note("Not met: %s at %s%s%s: %s", requirement->text,
                             migration_place(arena, migration, step, step + 1),
                             *point != '\0' ? ", " : "", point, miss);
            }
        }
    }
}

static ExitStatus judge(Check *check)
{
    int32_t unmet = 0;
    for (int32_t i = 0; i < check->count; i++) {
        judge_migration(check, &check->migrations[i], &unmet);
    }
    if (unmet > MAX_UNMET_LINES) {
        console_note("Not met: %d more", unmet - MAX_UNMET_LINES);
    }
    return unmet > 0 ? EXIT_UNMET : EXIT_DONE;
}

static bool write_revised(const Migration *migration, const char *path, Error *error)
{
    Text text = {0};
    migration_write_revised(migration, &text);
    const bool is_written = file_write_text(path, &text, error);
    if (is_written) {
        console_note("Wrote %s", path);
    }
    text_free(&text);
    return is_written;
}

static ExitStatus answer(Check *check, Error *error)
{
    const Arguments *arguments = check->arguments;
    const char *output = arguments_value(arguments, "write");
    const Workers workers = {arguments_jobs(arguments), NULL};
    if (!read_question(check, error) || !list_points(check, error) ||
        (output != NULL && !check_output(check, output, error)) ||
        !parallel_run(workers, check->count, check_point, check, error) ||
        !requirements_fit(check, error)) {
        return EXIT_FAULT;
    }
    Text text = {0};
    print_warnings(check);
    migrations_format(check->migrations, check->count, arguments_format(arguments), &text);
    return console_output_and_free(&text, error) &&
                   (output == NULL || write_revised(check->migrations, output, error))
               ? judge(check)
               : EXIT_FAULT;
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    Check check = {.arguments = arguments,
                   .file = load_scenario_file(arguments, arguments_operand(arguments, 0), error)};
    if (check.file == NULL) {
        return EXIT_FAULT;
    }
    const ExitStatus status = answer(&check, error);
    for (int32_t i = 0; i < check.count; i++) {
        migration_free(&check.migrations[i]);
    }
    scenario_file_free(check.file);
    arena_free(&check.sql.arena);
    arena_free(&check.arena);
    return status;
}

static const Option options[] = {
    {"require", "CONDITION",
     "exit with status 1 unless every statement meets this condition, as in 'stall_ms<=200' or "
     "verdict=safe",
     true},
    {"single-transaction", NULL, "run the whole file in one transaction, as psql's option does",
     false},
    {"variable", "NAME=VALUE", "set a variable of psql", true},
    {"lock-timeout", "DURATION", "the migration's lock_timeout, until the file sets one", false},
    {"retries", "N", "how often a transaction is tried again after a timeout or a deadlock", false},
    {"retry-delay", "DURATION", "the pause before each retry (default: 1s)", false},
    {"write", "FILE", "save the whole migration there, with the recipes in place", false},
    {"no-recipes", NULL,
     "do not look for safer recipes; this is the default for CSV without --write", false},
    {0},
};

const Command migration_command = {
    .name = "migration",
    .operands = "SCENARIO FILE.sql",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "check what a file of SQL does to the running workload",
    .description =
        "Runs the file, as psql would, against the scenario's traffic; - is standard input. For "
        "each statement it gives the locks, whether they fit in the lock table, the scripts that "
        "must wait, and how long it takes. It also gives the stall and the backlog that the "
        "statement causes, both alone and when it arrives behind the longest transaction. Where a "
        "statement does harm, it simulates recipes, which are safer ways to make the same change, "
        "and gives the SQL of those that do better.\nA statement that is not modelled, that the "
        "server would refuse, that overflows the lock table or that breaks a script is never safe, "
        "and meets no requirement.",
    .example =
        "partsim migration shop shop/release.sql --set orders.partitions=365 --write safer.sql\n"
        "partsim migration shop shop/release.sql --require verdict=safe --format markdown",
    .common_options = TAKES_SET | TAKES_FORMAT | TAKES_JOBS | TAKES_SEED | TAKES_EXACT,
    .options = options,
    .run = run,
};
