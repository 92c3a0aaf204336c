#include "study/migration/division.h"

#include "sql/fragments.h"
#include "study/migration/recipe.h"

#include <math.h>

/* Of the tolerated stall, and of the lock table, that one batch may take. */
static const double BATCH_SHARE = 0.5;

typedef struct {
    Arena *arena;
    Steps steps;
    Steps batch;
    double work_ms;
    double lock_entries;
} Division;

static MigrationStep step_of(const char *sql, Origin origin)
{
    return (MigrationStep){.sql = sql, .origin = origin, .role = step_role(sql)};
}

static void end_batch(Division *division)
{
    const Steps batch = division->batch;
    if (batch.count > 1) {
        steps_add(division->arena, &division->steps, step_of("BEGIN", batch.items[0].origin));
    }
    steps_add_all(division->arena, &division->steps, batch);
    if (batch.count > 1) {
        steps_add(division->arena, &division->steps,
                  step_of("COMMIT", batch.items[batch.count - 1].origin));
    }
    *division = (Division){.arena = division->arena, .steps = division->steps};
}

static bool can_stand_alone(const MigrationStep *step)
{
    if (step->role == ROLE_LOCAL_SETTING) {
        const char *setting = sql_after(step->sql, "set local");
        return setting != NULL &&
               token_is(token_at(setting), "lock_timeout statement_timeout work_mem "
                                           "maintenance_work_mem max_parallel_maintenance_workers");
    }
    return step->role != ROLE_ROLLBACK && step->role != ROLE_SAVEPOINT &&
           step->role != ROLE_UNREAD && step->retrying.retries == 0 &&
           !token_is(token_at(step->sql), "lock declare") &&
           !sql_has(step->sql, "temp temporary pg_advisory_xact_lock");
}

static void add_work(Division *division, const Finding *finding, double lock_entries,
                     double tolerance_ms)
{
    const double most_ms = BATCH_SHARE * tolerance_ms;
    const double most_entries = BATCH_SHARE * finding->lock_table_capacity;
    if (finding->refusal != NULL || division->work_ms + finding->work_ms > most_ms ||
        division->lock_entries + lock_entries > most_entries) {
        end_batch(division);
    }
    if (finding->refusal != NULL || finding->work_ms > most_ms || lock_entries > most_entries) {
        steps_add_divided(division->arena, &division->steps, finding->step);
        return;
    }
    steps_add(division->arena, &division->batch, finding->step);
    division->work_ms += finding->work_ms;
    division->lock_entries += lock_entries;
}

/* SET LOCAL must now outlast commits, and so be undone at the end. */
static void add_setting(Division *division, MigrationStep step, Steps *resets)
{
    const char *local = sql_after(step.sql, "set local");
    end_batch(division);
    if (local != NULL) {
        const char *name = token_name(division->arena, token_at(local));
        steps_add(division->arena, resets,
                  step_of(arena_printf(division->arena, "RESET %s", name), step.origin));
        step = step_of(arena_printf(division->arena, "SET%s", local), step.origin);
    }
    steps_add(division->arena, &division->steps, step);
}

Steps transaction_divided(Arena *arena, const Finding *findings, int32_t count, double tolerance_ms)
{
    Division division = {.arena = arena};
    double most_locks = 1;
    double most_entries = 0;
    for (int32_t i = 0; i < count; i++) {
        if (!can_stand_alone(&findings[i].step)) {
            return (Steps){0};
        }
        most_locks = fmax(most_locks, findings[i].locks);
        most_entries = fmax(most_entries, findings[i].own_lock_entries);
    }
    Steps resets = {0};
    for (int32_t i = 0; i < count; i++) {
        const Finding *finding = &findings[i];
        const double new_locks = finding->locks - (i > 0 ? findings[i - 1].locks : 0);
        if (finding->step.role == ROLE_WORK) {
            add_work(&division, finding, fmax(0, new_locks) * most_entries / most_locks,
                     tolerance_ms);
        } else if (finding->step.role != ROLE_BEGIN && finding->step.role != ROLE_COMMIT) {
            add_setting(&division, finding->step, &resets);
        }
    }
    end_batch(&division);
    steps_add_all(arena, &division.steps, resets);
    return division.steps;
}
