#include "study/migration/revision.h"

#include "base/interrupt.h"
#include "base/number.h"
#include "sql/fragments.h"
#include "study/migration/division.h"
#include "study/migration/parts.h"
#include "study/migration/retries.h"

#include <math.h>

static bool does_harm_alone(Harm harm, double tolerance_ms)
{
    return harm.refused > 0 || harm.fails || harm.overflows || harm.stall_ms > tolerance_ms;
}

static bool does_harm(Harm harm, double tolerance_ms)
{
    return does_harm_alone(harm, tolerance_ms) || harm.fails_behind ||
           harm.behind_stall_ms > tolerance_ms;
}

static int32_t work_count(Steps steps)
{
    int32_t count = 0;
    for (int32_t i = 0; i < steps.count; i++) {
        count += steps.items[i].role == ROLE_WORK;
    }
    return count;
}

/* A block that only waits is kept whole, and may retry. */
static void add_parts(const Stage *stage, Arena *arena, Attempt whole, int32_t owner, Parts *parts)
{
    const Steps steps = whole.recipe.steps;
    const bool divides = work_count(steps) == 1 ? does_harm(whole.harm, stage->tolerance_ms)
                                                : does_harm_alone(whole.harm, stage->tolerance_ms);
    const Steps divided =
        divides ? transaction_divided(arena, whole.findings, steps.count, stage->tolerance_ms)
                : (Steps){0};
    if (divided.count == 0 || (divided.count == 1 && steps.count == 1) ||
        (divided.count > 1 && steps_transaction_end(divided, 0) == divided.count)) {
        *ARENA_PUSH(arena, parts->items, parts->count) = (Part){owner, steps, .best = whole};
        return;
    }
    Recipe recipe = {0};
    words_add(arena, &recipe.names, "split");
    words_add(arena, &recipe.explanations,
              steps.count == 1         ? "Make each change in a statement of its own."
              : work_count(steps) == 1 ? "Run it outside a transaction block."
                                       : "Commit in between, so that locks are released sooner. A "
                                         "failure then no longer undoes what came before it.");
    for (int32_t first = 0, end = 0; first < divided.count; first = end) {
        end = steps_transaction_end(divided, first);
        recipe.steps = steps_part(divided, first, end);
        *ARENA_PUSH(arena, parts->items, parts->count) =
            (Part){owner, recipe.steps, .waiting = {recipe}, .waiting_count = 1};
    }
}

/* `timeout_sql` is what set the session's lock_timeout, or NULL. */
static bool propose(const Stage *stage, Arena *arena, const char *timeout_sql, Part *part,
                    Error *error)
{
    const Finding *finding = part->best.findings;
    if (part->steps.count > 1 || !does_harm(part->best.harm, stage->tolerance_ms) ||
        finding->before == NULL || !may_have_recipe(finding->step.sql)) {
        return true;
    }
    Subject subject = {arena, stage->scenario, finding,
                       .before = rollout_version(stage->rollout, finding->before, error)};
    if (subject.before == NULL ||
        (subject.after = rollout_version(stage->rollout, finding->after, error)) == NULL) {
        return false;
    }
    recipes_propose(&subject);
    for (int32_t i = 0; i < subject.recipe_count; i++) {
        Recipe *recipe = &part->waiting[part->waiting_count++];
        *recipe = (Recipe){.steps = subject.recipes[i].steps};
        recipe_add_remarks(arena, recipe, &part->best.recipe);
        recipe_add_remarks(arena, recipe, &subject.recipes[i]);
        if (timeout_sql != NULL) {
            recipe_lift_timeout(arena, recipe, timeout_sql);
        }
    }
    return interrupt_check(error);
}

static bool try_recipes(const Stage *stage, Arena *arena, Parts parts, Error *error)
{
    const double first_ns = isnan(stage->options.lock_timeout_ns)
                                ? stage->scenario->server.lock_timeout_ns
                                : stage->options.lock_timeout_ns;
    const char *first_sql =
        first_ns > 0 ? arena_printf(arena, "SET lock_timeout = '%.0fms'", first_ns / NS_PER_MS)
                     : NULL;
    const char *timeout_sql = first_sql;
    for (Part *part = parts.items; part != parts.items + parts.count; part++) {
        if (!propose(stage, arena, timeout_sql, part, error)) {
            return false;
        }
        for (int32_t i = 0; i < part->steps.count; i++) {
            const MigrationStep *step = &part->steps.items[i];
            if (step->role == ROLE_SETTING && sql_has(step->sql, "lock_timeout all")) {
                timeout_sql = sql_after(step->sql, "set") != NULL ? step->sql : first_sql;
            }
        }
    }
    return parts_try(stage, arena, parts, error);
}

/* A recipe has been tried with retries already. */
static bool try_retries(const Stage *stage, Arena *arena, Parts parts, Error *error)
{
    for (Part *part = parts.items; part != parts.items + parts.count; part++) {
        const Attempt *best = &part->best;
        part->waiting_count = best->recipe.steps.items == part->steps.items &&
                              recipe_with_retries(arena, &best->recipe, best->findings,
                                                  stage->tolerance_ms, &part->waiting[0]);
    }
    return parts_try(stage, arena, parts, error);
}

static void collect(const Stage *stage, Arena *arena, Steps steps, const Finding *findings,
                    Parts parts, Proposals *proposals)
{
    for (int32_t i = 0; i < parts.count;) {
        Proposal proposal = {.first = parts.items[i].owner};
        proposal.end = steps_transaction_end(steps, proposal.first);
        proposal.before = harm_of(findings + proposal.first, proposal.end - proposal.first);
        for (; i < parts.count && parts.items[i].owner == proposal.first; i++) {
            const Attempt *best = &parts.items[i].best;
            steps_add_all(arena, &proposal.recipe.steps, best->recipe.steps);
            recipe_add_remarks(arena, &proposal.recipe, &best->recipe);
            proposal.after = harm_of_both(proposal.after, best->harm);
        }
        if (proposal.recipe.names.count > 0 &&
            harm_is_less(proposal.after, proposal.before, stage->tolerance_ms)) {
            *ARENA_PUSH(arena, proposals->items, proposals->count) = proposal;
        }
    }
}

bool revise(const Stage *stage, Arena *arena, Steps steps, const Finding *findings,
            Proposals *proposals, Error *error)
{
    Parts parts = {0};
    for (int32_t first = 0, end = 0; first < steps.count; first = end) {
        end = steps_transaction_end(steps, first);
        const Attempt whole = {{.steps = steps_part(steps, first, end)},
                               findings + first,
                               harm_of(findings + first, end - first)};
        add_parts(stage, arena, whole, first, &parts);
    }
    if (!parts_try(stage, arena, parts, error) || !try_recipes(stage, arena, parts, error) ||
        !try_retries(stage, arena, parts, error)) {
        return false;
    }
    collect(stage, arena, steps, findings, parts, proposals);
    return true;
}
