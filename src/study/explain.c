#include "study/explain.h"

#include "results/columns.h"
#include "simulate/simulate.h"
#include "study/advice/likeness.h"
#include "study/parallel.h"
#include "study/preview.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Smaller gains are within the model's error between two like runs. */
#define LEAST_GAIN 1.07
#define LARGE_GAIN 1.3
/* A stronger remedy of a kind is preferred only if it gains this much over a milder one. */
#define WORTH_MORE_EFFORT 1.1

typedef struct {
    const ScenarioFile *file;
    const Explanation *explanation;
    Remedy **remedies;
    const Result *baseline;
    double preview_share;
} Trials;

static double gain_of(const Trials *trials, const Scenario *scenario, const Result *result)
{
    const Yardstick yardstick = trials->explanation->yardstick;
    const double before = result_number(trials->baseline, yardstick.column);
    const double after = result_number(result, yardstick.column);
    if (yardstick.lower_is_better) {
        return before / after;
    }
    /* All that keep up do equally well, whatever the noise says. */
    const bool keeps_up = result->status == STATUS_OK && !isnan(offered_tps(scenario));
    return (keeps_up ? offered_tps(scenario) : after) / before;
}

static void add_key_predicates(Scenario *scenario)
{
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        script_add_key_predicates(&scenario->arena, &scenario->schema, &scenario->scripts[i]);
    }
}

/* A remedy that the scenario does not admit is dropped. */
static bool try_remedy(void *context, int32_t index, Error *error)
{
    const Trials *trials = context;
    Remedy *remedy = trials->remedies[index];
    result_free(&remedy->result);
    result_init(&remedy->result);
    Scenario *scenario =
        scenario_resolve(trials->file, remedy->settings, remedy->setting_count, error);
    if (scenario != NULL && remedy->adds_key_predicates) {
        add_key_predicates(scenario);
    }
    if (scenario != NULL) {
        if (remedy->reshaped_table != NULL) {
            scenario_hold_draws(scenario, trials->explanation->scenario);
        }
        scenario->row_slots = remedy->row_slots;
        preview_shorten(scenario, trials->preview_share);
    }
    const bool ran = scenario != NULL && simulate(scenario, &remedy->result, error);
    if (ran) {
        remedy->trouble = trouble_of(scenario, &remedy->result);
        /* A server that served nearly all is not cured by a backlog without end. */
        remedy->cures = remedy->trouble < trials->explanation->trouble &&
                        !(remedy->trouble == TROUBLE_OVERLOADED &&
                          trials->explanation->yardstick.lower_is_better);
        remedy->gain = gain_of(trials, scenario, &remedy->result);
    }
    scenario_free(scenario);
    return ran || error->kind == ERROR_INPUT || error->kind == ERROR_UNSUPPORTED;
}

static bool helps(const Explanation *explanation, const Remedy *remedy)
{
    const Result *before = &explanation->result;
    const double noise =
        explanation->yardstick.lower_is_better
            ? 0
            : hypot(before->tps_ci / before->tps, remedy->result.tps_ci / remedy->result.tps);
    return remedy->cures ||
           (remedy->trouble == explanation->trouble && remedy->gain >= fmax(LEAST_GAIN, 1 + noise));
}

static bool is_clearly_better(const Remedy *remedy, const Remedy *than)
{
    if (remedy->cures != than->cures) {
        return remedy->cures;
    }
    if (remedy->gain == than->gain) {
        return remedy->result.latency_ms * WORTH_MORE_EFFORT < than->result.latency_ms;
    }
    return remedy->gain > than->gain * WORTH_MORE_EFFORT;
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
            has_run = has_run || !isnan(remedy->result.tps);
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
static bool try_together(const ScenarioFile *file, Explanation *explanation, Error *error)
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
    Trials trials = {file, explanation, &together, &explanation->result, 0};
    if (!try_remedy(&trials, 0, error)) {
        return false;
    }
    if (helps(explanation, together) && is_clearly_better(together, explanation->ranked[0])) {
        together->action = "All of these together";
    }
    return true;
}

/* Keeps the remedies that a preview does not rule out. The others are left with no gain. */
static bool preview(Trials trials, int32_t threads, int32_t *count, Error *error)
{
    Remedy nothing = {0};
    Remedy *baseline[] = {&nothing};
    Trials first = trials;
    first.remedies = baseline;
    trials.baseline = &nothing.result;
    const bool ok =
        try_remedy(&first, 0, error) &&
        parallel_run((Workers){threads, "previewing remedies"}, *count, try_remedy, &trials, error);
    int32_t kept = 0;
    for (int32_t i = 0; i < *count; i++) {
        Remedy *remedy = trials.remedies[i];
        if (remedy->cures || remedy->gain >= LEAST_GAIN) {
            trials.remedies[kept++] = remedy;
        }
    }
    *count = kept;
    result_free(&nothing.result);
    return ok;
}

static bool try_each(const ScenarioFile *file, int32_t threads, Explanation *explanation,
                     Error *error)
{
    int32_t count = explanation->tried.count;
    Trials trials = {file, explanation, ARENA_NEW(&explanation->arena, Remedy *, count),
                     &explanation->result,
                     preview_share(explanation->scenario, &explanation->result)};
    for (int32_t i = 0; i < count; i++) {
        trials.remedies[i] = &explanation->tried.items[i];
    }
    if (trials.preview_share > 0 && !preview(trials, threads, &count, error)) {
        return false;
    }
    trials.preview_share = 0;
    return parallel_run((Workers){threads, "trying remedies"}, count, try_remedy, &trials, error);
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
    if (!try_each(file, threads, explanation, error)) {
        return false;
    }
    explanation->ranked_count =
        rank(explanation, false, &explanation->ranked, &explanation->useless_kinds);
    explanation->patch_count =
        rank(explanation, true, &explanation->patches, &explanation->useless_patches);
    return try_together(file, explanation, error);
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
