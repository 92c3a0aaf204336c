#include "study/explain.h"

#include "simulate/simulate.h"
#include "study/audition.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LARGE_GAIN 1.3

static bool helps(const Explanation *explanation, const Remedy *remedy)
{
    const Result *before = &explanation->result;
    const double noise =
        explanation->yardstick.lower_is_better
            ? 0
            : hypot(before->tps_ci / before->tps, remedy->result.tps_ci / remedy->result.tps);
    if (remedy->result.is_unconverged && !before->is_unconverged) {
        return false;
    }
    return remedy->cures ||
           (remedy->trouble == explanation->trouble && remedy->gain >= fmax(LEAST_GAIN, 1 + noise));
}

static bool is_clearly_better(const Remedy *remedy, const Remedy *than)
{
    return remedy_lead(remedy, than) > WORTH_MORE_EFFORT;
}

static int compare_remedies(const void *left, const void *right)
{
    const Remedy *a = *(const Remedy *const *)left;
    const Remedy *b = *(const Remedy *const *)right;
    if (a->cures != b->cures) {
        return a->cures ? -1 : 1;
    }
    if (a->gain > b->gain || a->gain < b->gain) {
        return a->gain > b->gain ? -1 : 1;
    }
    if (a->result.latency_ms != b->result.latency_ms) {
        return a->result.latency_ms < b->result.latency_ms ? -1 : 1;
    }
    return a < b ? -1 : 1;
}

/* Either the patches or the other remedies. Returns the count of those that help. */
static int32_t rank(Explanation *explanation, bool patches, const Remedy ***ranked, Words *useless)
{
    int32_t count = 0;
    const Remedy *end = explanation->tried.items + explanation->tried.count;
    *ranked = ARENA_NEW(&explanation->arena, const Remedy *, explanation->tried.count);
    for (const Remedy *remedy = explanation->tried.items; remedy != end;) {
        if (remedy->is_patch != patches) {
            remedy++;
            continue;
        }
        const char *kind = remedy->kind;
        const Remedy *best = NULL;
        bool has_run = false;
        for (; remedy != end && remedy->is_patch == patches && strcmp(remedy->kind, kind) == 0;
             remedy++) {
            has_run = has_run || !isnan(remedy->result.tps) || !isnan(remedy->gain);
            if (helps(explanation, remedy) && (best == NULL || is_clearly_better(remedy, best))) {
                best = remedy;
            }
        }
        if (best != NULL) {
            (*ranked)[count++] = best;
        } else if (has_run) {
            words_add(&explanation->arena, useless, kind);
        }
    }
    qsort(*ranked, (size_t)count, sizeof(const Remedy *), compare_remedies);
    return count;
}

static bool sets_key(const Remedy *remedy, const char *key)
{
    for (int32_t i = 0; i < remedy->setting_count; i++) {
        if (strcmp(remedy->settings[i].key, key) == 0) {
            return true;
        }
    }
    return false;
}

/* A table can have only one layout. */
static bool is_reshaped_before(const Explanation *explanation, int32_t position)
{
    for (int32_t i = 0; i < position; i++) {
        if (explanation->ranked[i]->reshaped_table ==
            explanation->ranked[position]->reshaped_table) {
            return true;
        }
    }
    return false;
}

/* Gains do not multiply: two remedies may remove the same work, or one may uncover another's. */
static bool try_together(const Audition *audition, Explanation *explanation, Error *error)
{
    Remedy *together = &explanation->together;
    if (explanation->ranked_count < 2) {
        return true;
    }
    *together = (Remedy){.kind = "together", .gain = NAN};
    for (int32_t r = 0; r < explanation->ranked_count; r++) {
        const Remedy *remedy = explanation->ranked[r];
        if (remedy->reshaped_table != NULL && is_reshaped_before(explanation, r)) {
            continue;
        }
        together->adds_key_predicates |= remedy->adds_key_predicates;
        together->row_slots += remedy->row_slots;
        if (remedy->reshaped_table != NULL) {
            together->reshaped_table = remedy->reshaped_table;
        }
        for (int32_t s = 0; s < remedy->setting_count; s++) {
            if (!sets_key(together, remedy->settings[s].key)) {
                remedy_set(&explanation->arena, together, remedy->settings[s].key,
                           remedy->settings[s].value);
            }
        }
    }
    if (!audition_one(audition, together, error)) {
        return false;
    }
    if (helps(explanation, together) && is_clearly_better(together, explanation->ranked[0])) {
        together->action = "All of these together";
    }
    return true;
}

static bool run_closed_loop(const ScenarioFile *file, Explanation *explanation, Error *error)
{
    Scenario *scenario = scenario_resolve(file, NULL, 0, error);
    if (scenario == NULL) {
        return false;
    }
    for (int32_t i = 0; i < explanation->result.group_count; i++) {
        if (isnan(explanation->result.groups[i].latency_ms)) {
            scenario->groups[i].rate_per_s = 0;
        }
    }
    const bool ran = simulate(scenario, &explanation->closed_loop, error);
    scenario_free(scenario);
    return ran;
}

bool explain(const ScenarioFile *file, int32_t threads, Explanation *explanation, Error *error)
{
    *explanation = (Explanation){.scenario = scenario_resolve(file, NULL, 0, error)};
    const Scenario *scenario = explanation->scenario;
    if (scenario == NULL || !simulate(scenario, &explanation->result, error)) {
        return false;
    }
    if (explanation->result.tps > 0 && explanation->result.phases.count == 0 &&
        !run_closed_loop(file, explanation, error)) {
        return false;
    }
    explanation->trouble = trouble_of(scenario, &explanation->result);
    explanation->yardstick = yardstick_for(scenario, &explanation->result);
    explanation->tried =
        remedies_propose(&explanation->arena, file, scenario, &explanation->result);
    const Audition audition = {file, scenario, &explanation->result, explanation->trouble,
                               explanation->yardstick};
    if (!audition_all(&audition, explanation->tried, threads, error)) {
        return false;
    }
    explanation->ranked_count =
        rank(explanation, false, &explanation->ranked, &explanation->useless_kinds);
    explanation->patch_count =
        rank(explanation, true, &explanation->patches, &explanation->useless_patches);
    return try_together(&audition, explanation, error);
}

double explanation_best_gain(const Explanation *explanation)
{
    if (explanation->together.action != NULL) {
        return explanation->together.gain;
    }
    return explanation->ranked_count > 0 ? explanation->ranked[0]->gain : 1;
}

bool explanation_has_large_patch(const Explanation *explanation)
{
    return explanation->patch_count > 0 && explanation->patches[0]->gain >= LARGE_GAIN;
}

bool explanation_is_all_clear(const Explanation *explanation)
{
    return explanation->trouble == TROUBLE_NONE && !(explanation->result.errors > 0) &&
           !explanation->result.is_unconverged && explanation_best_gain(explanation) < LARGE_GAIN;
}

void explanation_free(Explanation *explanation)
{
    for (int32_t i = 0; i < explanation->tried.count; i++) {
        result_free(&explanation->tried.items[i].result);
    }
    result_free(&explanation->together.result);
    result_free(&explanation->closed_loop);
    result_free(&explanation->result);
    scenario_free(explanation->scenario);
    arena_free(&explanation->arena);
}
