#include "study/migration/retries.h"

#include "base/number.h"
#include "sql/fragments.h"

#include <math.h>

enum { ATTEMPTS = 60, MAX_FAMILIES = 8 };

/* The attempts last this many times as long as the wait that they avoid. */
static const double PATIENCE = 3;
/* Of the tolerated stall. The statement's own work, and its other waits, take the rest. */
static const double TIMEOUT_SHARE = 0.5;

/* How long it waited, if that is what harmed the clients or itself; else 0. */
static double harmful_wait_ms(const Finding *findings, int32_t count, double tolerance_ms)
{
    const Harm harm = harm_of(findings, count);
    double waited_ms = 0;
    for (int32_t i = 0; i < count; i++) {
        waited_ms += fmax(0, fmax(findings[i].alone.waited_ms, findings[i].behind.waited_ms));
    }
    const bool harms =
        fmax(harm.stall_ms, harm.behind_stall_ms) > tolerance_ms || harm.fails || harm.fails_behind;
    return harms && !harm.overflows && waited_ms > TIMEOUT_SHARE * tolerance_ms ? waited_ms : 0;
}

bool recipe_with_retries(Arena *arena, const Recipe *tried, const Finding *findings,
                         double tolerance_ms, Recipe *recipe)
{
    const Steps steps = tried->steps;
    double family_wait_ms[MAX_FAMILIES] = {0};
    for (int32_t i = 0; i < steps.count; i++) {
        double *wait_ms = &family_wait_ms[steps.items[i].family];
        *wait_ms = fmax(*wait_ms, harmful_wait_ms(&findings[i], 1, tolerance_ms));
    }
    *recipe = (Recipe){0};
    if (words_find(tried->names, "lock_timeout") >= 0) {
        return false;
    }
    Retrying retrying = {fmax(1, floor(TIMEOUT_SHARE * tolerance_ms)) * NS_PER_MS, 0, 0};
    for (int32_t first = 0, end = 0; first < steps.count; first = end) {
        end = steps_transaction_end(steps, first);
        const Steps transaction = steps_part(steps, first, end);
        const int32_t family = steps.items[first].family;
        const double wait_ms = family != 0
                                   ? family_wait_ms[family]
                                   : harmful_wait_ms(findings + first, end - first, tolerance_ms);
        if (wait_ms > 0 && steps_can_retry(transaction)) {
            retrying.retries = ATTEMPTS - 1;
            retrying.delay_ns = ceil(PATIENCE * wait_ms / ATTEMPTS / 1e3) * NS_PER_S;
            steps_add_retrying(arena, &recipe->steps, transaction, retrying);
        } else {
            steps_add_all(arena, &recipe->steps, transaction);
        }
    }
    recipe_add_remarks(arena, recipe, tried);
    words_add(arena, &recipe->names, "lock_timeout");
    words_add(arena, &recipe->explanations,
              arena_printf(arena,
                           "Wait at most %s for each lock, so that clients do not queue behind the "
                           "request, and try up to %d times.",
                           duration_words(arena, retrying.lock_timeout_ns / NS_PER_MS), ATTEMPTS));
    return retrying.retries > 0;
}

void recipe_lift_timeout(Arena *arena, Recipe *recipe, const char *restoring_sql)
{
    Steps steps = {0};
    bool is_lifted = false;
    for (int32_t i = 0; i <= recipe->steps.count; i++) {
        const bool is_last = i == recipe->steps.count;
        const MigrationStep step = recipe->steps.items[i - is_last];
        if (is_lifted != (!is_last && sql_has(step.sql, "concurrently"))) {
            is_lifted = !is_lifted;
            steps_add(arena, &steps,
                      (MigrationStep){.sql = is_lifted ? "SET lock_timeout = 0" : restoring_sql,
                                      .origin = step.origin,
                                      .role = ROLE_SETTING});
        }
        if (!is_last) {
            steps_add(arena, &steps, step);
        }
    }
    recipe->steps = steps;
}
