#include "study/migration/migration.h"

#include "postgres/locks/lock_table.h"

#include <math.h>

enum { MOST_LOCKS_PER_TRANSACTION = 1000000 };
static const double LOCK_PRECISION = 0.03;

/* An implied COMMIT has no row, so the statement before it answers for it. */
static void fold_impact(Impact *into, const Impact *commit)
{
    into->stall_ms = fmax(into->stall_ms, commit->stall_ms);
    into->backlog = fmax(into->backlog, commit->backlog);
    into->recovery_ms = fmax(into->recovery_ms, commit->recovery_ms);
    into->errors += commit->errors;
    into->failure = into->failure != FAILURE_NONE ? into->failure : commit->failure;
}

static void number_findings(Migration *migration)
{
    const Steps steps = migration->question.file->steps;
    int32_t statements = 0;
    for (int32_t first = 0, end = 0, transaction = 1; first < steps.count; first = end) {
        end = steps_transaction_end(steps, first);
        Finding *shown = NULL;
        for (Finding *finding = migration->findings + first; finding < migration->findings + end;
             finding++) {
            finding->transaction = transaction;
            if (!finding->step.is_implied) {
                finding->number = ++statements;
                shown = finding;
            } else if (finding->step.role == ROLE_COMMIT && shown != NULL) {
                fold_impact(&shown->alone, &finding->alone);
                fold_impact(&shown->behind, &finding->behind);
                finding_judge(&migration->arena, shown, migration->question.tolerance_ms);
            }
        }
        transaction += shown != NULL;
    }
}

static void note_proposals(Migration *migration)
{
    int32_t next = 0;
    for (int32_t p = 0; p < migration->proposals.count; p++) {
        const Proposal *proposal = &migration->proposals.items[p];
        Text names = {0};
        words_join(proposal->recipe.names, " ", &names);
        const char *recipe = arena_take_text(&migration->arena, &names);
        for (int32_t i = proposal->first; i < proposal->end; i++) {
            migration->findings[i].recipe = recipe;
            migration->findings[i].recipe_stall_ms = proposal->after.stall_ms;
            migration->findings[i].recipe_behind_stall_ms = proposal->after.behind_stall_ms;
        }
        const Harm between = harm_of(migration->findings + next, proposal->first - next);
        migration->revised_harm =
            harm_of_both(migration->revised_harm, harm_of_both(between, proposal->after));
        next = proposal->end;
    }
    migration->revised_harm = harm_of_both(
        migration->revised_harm,
        harm_of(migration->findings + next, migration->question.file->steps.count - next));
}

static int32_t least_setting_for(const Scenario *scenario, double entries)
{
    Scenario larger = *scenario;
    int32_t too_few = scenario->server.max_locks_per_transaction;
    int32_t enough = MOST_LOCKS_PER_TRANSACTION;
    while (enough - too_few > 1) {
        const int32_t middle = too_few + (enough - too_few) / 2;
        larger.server.max_locks_per_transaction = middle;
        *((double)lock_table_capacity(&larger) >= entries ? &enough : &too_few) = middle;
    }
    return enough;
}

static bool try_setting(const ScenarioFile *file, const Migration *migration, int32_t setting,
                        bool *overflows, Error *error)
{
    Arena arena = {0};
    const Steps steps = migration->question.file->steps;
    Setting *settings = ARENA_NEW(&arena, Setting, migration->point_count + 1);
    bool *is_timed = ARENA_NEW(&arena, bool, steps.count);
    for (int32_t i = 0; i < migration->point_count; i++) {
        settings[i] = migration->point[i];
    }
    settings[migration->point_count] = (Setting){"server.max_locks_per_transaction",
                                                 arena_printf(&arena, "%d", setting),
                                                 {.file = "a recipe"}};
    for (int32_t i = 0; i < steps.count; i++) {
        is_timed[i] = harm_of(&migration->findings[i], 1).overflows;
    }
    Scenario *scenario = scenario_resolve(file, settings, migration->point_count + 1, error);
    const Stage stage = {scenario, scenario != NULL ? rollout_new(scenario, error) : NULL,
                         migration->question.options, migration->question.tolerance_ms};
    const Finding *findings =
        stage.rollout != NULL ? stage_run(&stage, &arena, steps, is_timed, error) : NULL;
    *overflows = findings == NULL || harm_of(findings, steps.count).overflows;
    rollout_free(stage.rollout);
    scenario_free(scenario);
    arena_free(&arena);
    return findings != NULL;
}

/* Clients need entries too, and more of them once a strong lock closes their fast path. So the
 * setting grows from what the statements need until a simulation passes, and is then narrowed. */
static bool find_least_locks(const ScenarioFile *file, Migration *migration, Error *error)
{
    double entries = 0;
    for (int32_t i = 0; i < migration->question.file->steps.count; i++) {
        entries = fmax(entries, migration->findings[i].own_lock_entries);
    }
    int32_t too_few = least_setting_for(migration->scenario, entries) - 1;
    int32_t step = (int32_t)ceil(LOCK_PRECISION * too_few);
    int32_t *enough = &migration->least_locks;
    while (*enough == 0 ? too_few + step < MOST_LOCKS_PER_TRANSACTION
                        : *enough - too_few > ceil(LOCK_PRECISION * too_few)) {
        const int32_t setting = *enough == 0 ? too_few + step : too_few + (*enough - too_few) / 2;
        bool overflows = true;
        if (!try_setting(file, migration, setting, &overflows, error)) {
            return false;
        }
        *(overflows ? &too_few : enough) = setting;
        step *= *enough == 0 ? 4 : 1;
    }
    return true;
}

static bool check_on(const Stage *stage, Migration *migration, Error *error)
{
    const Steps steps = migration->question.file->steps;
    migration->findings = stage_run(stage, &migration->arena, steps, NULL, error);
    if (migration->findings == NULL) {
        return false;
    }
    migration->harm = harm_of(migration->findings, steps.count);
    if (migration->question.wants_recipes &&
        !revise(stage, &migration->arena, steps, migration->findings, &migration->proposals,
                error)) {
        return false;
    }
    note_proposals(migration);
    number_findings(migration);
    return true;
}

bool migration_check(const ScenarioFile *file, const Setting *point, int32_t point_count,
                     MigrationQuestion question, Migration *migration, Error *error)
{
    *migration = (Migration){.question = question,
                             .point = point,
                             .point_count = point_count,
                             .scenario = scenario_resolve(file, point, point_count, error)};
    const Stage stage = {migration->scenario,
                         migration->scenario != NULL ? rollout_new(migration->scenario, error)
                                                     : NULL,
                         question.options, question.tolerance_ms};
    const bool is_checked = stage.rollout != NULL && check_on(&stage, migration, error);
    rollout_free(stage.rollout);
    return is_checked && (!migration->harm.overflows || !question.wants_recipes ||
                          find_least_locks(file, migration, error));
}

void migration_free(Migration *migration)
{
    scenario_free(migration->scenario);
    arena_free(&migration->arena);
}

void migration_write_revised(const Migration *migration, Text *text)
{
    const Steps steps = migration->question.file->steps;
    int32_t next = 0;
    text_append(text, "-- Run this with psql, and not in a single transaction.\n"
                      "\\set ON_ERROR_STOP on\n\n");
    for (int32_t p = 0; p < migration->proposals.count; p++) {
        const Proposal *proposal = &migration->proposals.items[p];
        steps_write(steps_part(steps, next, proposal->first), text);
        text_printf(text, "%s-- In place of line %d", proposal->first > next ? "\n" : "",
                    steps.items[proposal->first].origin.line);
        text_append(text, proposal->end - proposal->first > 1 ? " and its transaction:\n" : ":\n");
        steps_write(proposal->recipe.steps, text);
        next = proposal->end;
        text_append(text, next < steps.count ? "\n" : "");
    }
    steps_write(steps_part(steps, next, steps.count), text);
}
