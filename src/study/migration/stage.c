#include "study/migration/stage.h"

#include "base/number.h"
#include "postgres/locks/lock_modes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const Stage *stage;
    Arena *arena;
    const StatementOutcome **alone; /* by step; NULL for one that was not run */
    const StatementOutcome **behind;
    int64_t lock_capacity;
} Outcomes;

static Impact impact_of(const StatementOutcome *outcome)
{
    if (outcome == NULL) {
        return (Impact){NAN, NAN, NAN, NAN, NAN, NAN, NAN, FAILURE_NONE, NULL, NULL};
    }
    return (Impact){
        .duration_ms = outcome->duration_ns / NS_PER_MS,
        .waited_ms = outcome->waited_ns / NS_PER_MS,
        .stall_ms = outcome->stall_ns / NS_PER_MS,
        .backlog = outcome->peak_backlog,
        .recovery_ms = outcome->recovery_ns / NS_PER_MS,
        .errors = (double)outcome->failed_transactions,
        .attempts = outcome->attempts,
        .failure = outcome->failure,
        .remains = outcome->remains,
    };
}

static const char *kept(Arena *arena, const char *text)
{
    return text != NULL ? arena_string(arena, text) : NULL;
}

/* The finding says where the statement is. */
static const char *without_place(Arena *arena, const char *message, Origin origin)
{
    if (message == NULL) {
        return NULL;
    }
    const char *place = arena_printf(arena, "%s:%d: ", origin.file, origin.line);
    return arena_string(arena, message + (starts_with(message, place) ? strlen(place) : 0));
}

static const char *script_names(const Outcomes *outcomes, const bool *is_named)
{
    const Scenario *scenario = outcomes->stage->scenario;
    Text text = {0};
    for (int32_t i = 0; is_named != NULL && i < scenario->client_script_count; i++) {
        if (is_named[i]) {
            text_printf(&text, "%s%s", text.length > 0 ? " " : "", scenario->scripts[i].name);
        }
    }
    return arena_take_text(outcomes->arena, &text);
}

static bool is_table(RelationKind kind)
{
    return kind == RELATION_TABLE || kind == RELATION_PARTITIONED_TABLE || kind == RELATION_VIEW;
}

/* By relation, one more than the strongest mode that the statement asks for; 0 if it does not. */
static uint8_t *asked_modes(const CommandEffect *effect, int32_t *count)
{
    uint8_t *modes = NULL;
    int32_t capacity = 0;
    for (int32_t i = 0; i < effect->action_count; i++) {
        const CommandAction *action = &effect->actions[i];
        if (action->kind == ACT_LOCK || action->kind == ACT_LOCK_FOR_SESSION) {
            RESERVE(modes, capacity, action->relation + 1);
            modes[action->relation] = (uint8_t)fmax(modes[action->relation], action->mode + 1);
        }
    }
    *count = capacity;
    return modes;
}

/* Every new index and table is locked exclusively, which says nothing about who must wait. */
static void find_strongest(Arena *arena, const StatementOutcome *outcome, Finding *finding)
{
    int32_t count = 0;
    uint8_t *modes = outcome->effect != NULL ? asked_modes(outcome->effect, &count) : NULL;
    const HeldLock *best = NULL;
    int32_t best_mode = -1;
    for (int32_t i = 0; i < outcome->held_count; i++) {
        const HeldLock *held = &outcome->held[i];
        const int32_t mode =
            outcome->effect == NULL
                ? (held->mode == outcome->strongest_mode ? (int32_t)held->mode : -1)
            : held->relation < count ? modes[held->relation] - 1
                                     : -1;
        const bool is_plainer = best != NULL && is_table(held->kind) && !is_table(best->kind);
        if (!held->is_new && (mode > best_mode || (mode == best_mode && is_plainer))) {
            best = held;
            best_mode = mode;
        }
    }
    free(modes);
    if (best == NULL && outcome->effect == NULL && outcome->strongest_mode < LOCK_MODE_COUNT) {
        finding->lock_mode = lock_mode_pg_locks_name(outcome->strongest_mode);
    } else if (best != NULL) {
        finding->lock_mode = lock_mode_pg_locks_name((LockMode)best_mode);
        finding->relation = kept(arena, best->name);
        finding->keeps_out_writers = lock_mode_is_strong((LockMode)best_mode);
    }
}

/* The share of its work that a statement does in its longest transaction with a strong lock; NAN
 * if it does not commit on its way. */
static double longest_locked_share(const CommandEffect *effect)
{
    double all = 0;
    double longest = 0;
    double present = 0;
    bool is_locked = false;
    bool commits = false;
    for (int32_t i = 0; effect != NULL && i < effect->action_count; i++) {
        const CommandAction *action = &effect->actions[i];
        const bool is_commit = action->kind == ACT_COMMIT;
        commits |= is_commit;
        is_locked = !is_commit &&
                    (is_locked || (action->kind == ACT_LOCK && lock_mode_is_strong(action->mode)));
        present = is_commit ? 0 : present + (is_locked ? action->rows + 1 : 0);
        all += action->rows + 1;
        longest = fmax(longest, present);
    }
    return commits ? longest / all : NAN;
}

static void copy_outcome(const Outcomes *outcomes, int32_t step, Finding *finding)
{
    const StatementOutcome *alone = outcomes->alone[step];
    const StatementOutcome *behind = outcomes->behind[step];
    Arena *arena = outcomes->arena;
    finding->before = alone->before;
    finding->after = alone->after;
    finding->refusal = without_place(arena, alone->refusal, finding->step.origin);
    finding->unmodelled = without_place(arena, alone->unmodelled, finding->step.origin);
    finding->locks = alone->locks;
    finding->own_lock_entries = (double)alone->own_lock_entries;
    finding->lock_table_need = fmax(finding->own_lock_entries, (double)alone->peak_lock_entries);
    finding->blocks = script_names(outcomes, alone->blocks);
    finding->work_ms = alone->work_ns / NS_PER_MS;
    if (behind != NULL && behind->behind_script >= 0) {
        finding->behind_script = outcomes->stage->scenario->scripts[behind->behind_script].name;
    }
    for (int32_t i = 0; alone->effect != NULL && i < alone->effect->action_count; i++) {
        finding->rewrites |= alone->effect->actions[i].kind == ACT_REWRITE;
    }
    find_strongest(arena, alone, finding);
}

static const char *break_at(const Outcomes *outcomes, int32_t step, int32_t script)
{
    for (; step >= 0; step--) {
        const StatementOutcome *outcome = outcomes->alone[step];
        if (outcome != NULL && outcome->breaks != NULL) {
            return outcome->breaks[script];
        }
    }
    return NULL;
}

/* Clients never see what their transaction mends before it ends. */
static void find_breaks(const Outcomes *outcomes, int32_t step, int32_t last, Finding *finding)
{
    const Scenario *scenario = outcomes->stage->scenario;
    const char *const *breaks = outcomes->alone[step]->breaks;
    bool *is_broken = NEW(bool, scenario->script_count);
    for (int32_t i = 0; breaks != NULL && i < scenario->client_script_count; i++) {
        is_broken[i] = breaks[i] != NULL && break_at(outcomes, step - 1, i) == NULL &&
                       break_at(outcomes, last, i) != NULL;
        if (is_broken[i] && finding->breaks_why == NULL) {
            finding->breaks_why = arena_printf(outcomes->arena, "It breaks the script %s: %s",
                                               scenario->scripts[i].name, breaks[i]);
        }
    }
    finding->breaks = script_names(outcomes, is_broken);
    free(is_broken);
}

static void fill_transaction(const Outcomes *outcomes, Steps steps, int32_t first, int32_t end,
                             Finding *findings)
{
    double blocked_ms = 0;
    for (int32_t i = first; i < end; i++) {
        Finding *finding = &findings[i];
        *finding = (Finding){
            .step = steps.items[i],
            .line = steps.items[i].origin.line,
            .unmodelled = steps.items[i].unmodelled,
            .locks = NAN,
            .lock_table_need = NAN,
            .lock_table_capacity = (double)outcomes->lock_capacity,
            .blocks = "",
            .alone = impact_of(outcomes->alone[i]),
            .behind = impact_of(outcomes->behind[i]),
            .recipe_stall_ms = NAN,
            .recipe_behind_stall_ms = NAN,
        };
        if (outcomes->alone[i] != NULL) {
            copy_outcome(outcomes, i, finding);
            if (finding->behind_script == NULL && i > first) {
                finding->behind_script = findings[i - 1].behind_script;
            }
            find_breaks(outcomes, i, end - 1, finding);
            const double share = longest_locked_share(outcomes->alone[i]->effect);
            blocked_ms += *finding->blocks == '\0' ? 0 : finding->work_ms * fmin(1, share);
            finding->blocked_ms = *finding->blocks == '\0' ? 0 : blocked_ms;
        }
        finding_judge(outcomes->arena, finding, outcomes->stage->tolerance_ms);
    }
}

static int32_t list_statements(Steps steps, const bool *is_timed, RolloutStatement *statements)
{
    int32_t count = 0;
    for (int32_t i = 0; i < steps.count; i++) {
        const MigrationStep *step = &steps.items[i];
        if (step->role != ROLE_UNREAD) {
            statements[count++] = (RolloutStatement){
                .sql = step->sql,
                .origin = step->origin,
                .is_untimed = is_timed != NULL && !is_timed[i],
                .retries = step->retrying.retries,
                .retry_delay_ns = step->retrying.delay_ns,
            };
        }
    }
    return count;
}

static const StatementOutcome **by_step(Steps steps, const RolloutResult *result)
{
    const StatementOutcome **outcomes = NEW(const StatementOutcome *, steps.count);
    for (int32_t i = 0, next = 0; i < steps.count && next < result->statement_count; i++) {
        outcomes[i] = steps.items[i].role != ROLE_UNREAD ? &result->statements[next++] : NULL;
    }
    return outcomes;
}

static Finding *collect(const Stage *stage, Arena *arena, Steps steps, const RolloutResult *alone,
                        const RolloutResult *behind)
{
    const Outcomes outcomes = {stage, arena, by_step(steps, alone), by_step(steps, behind),
                               alone->lock_capacity};
    Finding *findings = ARENA_NEW(arena, Finding, steps.count);
    for (int32_t first = 0, end = 0; first < steps.count; first = end) {
        end = steps_transaction_end(steps, first);
        fill_transaction(&outcomes, steps, first, end, findings);
    }
    free(outcomes.alone);
    free(outcomes.behind);
    return findings;
}

Finding *stage_run(const Stage *stage, Arena *arena, Steps steps, const bool *is_timed,
                   Error *error)
{
    RolloutStatement *statements = NEW(RolloutStatement, steps.count);
    const int32_t count = list_statements(steps, is_timed, statements);
    const bool meets_traffic =
        is_timed == NULL || memchr(is_timed, true, (size_t)steps.count) != NULL;
    RolloutOptions options = stage->options;
    RolloutResult alone = {0};
    RolloutResult behind = {0};
    options.arrival = ARRIVAL_ALONE;
    bool ran = rollout_run(stage->rollout, statements, count, &options, &alone, error);
    options.arrival = ARRIVAL_BEHIND;
    options.alone = alone.statements;
    ran = ran && (!meets_traffic ||
                  rollout_run(stage->rollout, statements, count, &options, &behind, error));
    Finding *findings = ran ? collect(stage, arena, steps, &alone, &behind) : NULL;
    rollout_result_free(&alone);
    rollout_result_free(&behind);
    free(statements);
    return findings;
}
