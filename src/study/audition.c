#include "study/audition.h"

#include "results/columns.h"
#include "simulate/simulate.h"
#include "study/advice/likeness.h"
#include "study/outline.h"
#include "study/parallel.h"
#include "study/preview.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How far an estimate or a preview may understate a gain, beside another from the same source. */
#define ESTIMATE_ERROR 1.025
#define LEAD_ERROR 1.05
/* The analytic model may rank remedies where it comes this close to the simulated figure. */
#define TRUSTED_MISMATCH 1.15
/* Nearer to the offered rate than this, even a small gain may end an overload. */
#define FAR_OVERLOADED_SHARE 0.9

typedef enum {
    STANDING_IN,
    STANDING_OUT,
    STANDING_RESERVE, /* another of its kind looks better, but may bring new trouble */
} Standing;

typedef struct {
    const Audition *audition;
    Remedies remedies;
    Standing *standings;
    const Result *baseline; /* a run as long as the remedies' */
    double preview_share;
    Outline outline;
} Round;

double remedy_lead(const Remedy *remedy, const Remedy *than)
{
    if (remedy->cures != than->cures) {
        return remedy->cures ? INFINITY : 0;
    }
    return remedy->gain == than->gain ? than->result.latency_ms / remedy->result.latency_ms
                                      : remedy->gain / than->gain;
}

static Scenario *remedied_scenario(const Audition *audition, const Remedy *remedy, Error *error)
{
    Scenario *scenario =
        scenario_resolve(audition->file, remedy->settings, remedy->setting_count, error);
    if (scenario == NULL) {
        return NULL;
    }
    for (int32_t i = 0; remedy->adds_key_predicates && i < scenario->client_script_count; i++) {
        script_add_key_predicates(&scenario->arena, &scenario->schema, &scenario->scripts[i]);
    }
    if (remedy->reshaped_table != NULL) {
        scenario_hold_draws(scenario, audition->scenario);
    }
    scenario->row_slots = remedy->row_slots;
    return scenario;
}

static bool is_refusal(const Error *error)
{
    return error->kind == ERROR_INPUT || error->kind == ERROR_UNSUPPORTED;
}

static double gain_of(const Round *round, const Scenario *scenario, const Result *result)
{
    const Yardstick yardstick = round->audition->yardstick;
    const double before = result_number(round->baseline, yardstick.column);
    const double after = result_number(result, yardstick.column);
    if (yardstick.lower_is_better) {
        return before / after;
    }
    /* All that keep up do equally well, whatever the noise says. */
    const bool keeps_up = result->status == STATUS_OK && !isnan(offered_tps(scenario));
    return (keeps_up ? offered_tps(scenario) : after) / before;
}

static bool simulate_remedy(const Round *round, Remedy *remedy, Error *error)
{
    const Audition *audition = round->audition;
    result_free(&remedy->result);
    remedy->cures = false;
    remedy->gain = NAN;
    Scenario *scenario = remedied_scenario(audition, remedy, error);
    if (scenario != NULL) {
        preview_shorten(scenario, round->preview_share);
    }
    const bool ran = scenario != NULL && simulate(scenario, &remedy->result, error);
    if (ran) {
        remedy->trouble = trouble_of(scenario, &remedy->result);
        /* A server that served nearly all is not cured by a backlog without end. */
        remedy->cures =
            remedy->trouble < audition->trouble &&
            !(remedy->trouble == TROUBLE_OVERLOADED && audition->yardstick.lower_is_better);
        remedy->gain = gain_of(round, scenario, &remedy->result);
    }
    scenario_free(scenario);
    return ran || is_refusal(error);
}

static bool simulate_job(void *context, int32_t index, Error *error)
{
    const Round *round = context;
    return round->standings[index] != STANDING_IN ||
           simulate_remedy(round, &round->remedies.items[index], error);
}

static bool is_same_kind(const Remedy *a, const Remedy *b)
{
    return a->is_patch == b->is_patch && strcmp(a->kind, b->kind) == 0;
}

static bool are_rivals(const Round *round, int32_t a, int32_t b)
{
    return round->standings[a] == STANDING_IN && round->standings[b] == STANDING_IN &&
           is_same_kind(&round->remedies.items[a], &round->remedies.items[b]);
}

/* Within a kind the mildest comes first, and holds its place until a later one is worth the effort.
 * Only close calls need full runs of both. */
static void reserve_the_beaten(const Round *round)
{
    const Remedy *items = round->remedies.items;
    for (int32_t i = 0; i < round->remedies.count; i++) {
        bool has_rival = false;
        bool loses = true;
        bool wins = true;
        for (int32_t j = 0; j < i; j++) {
            if (are_rivals(round, i, j)) {
                const bool is_clear =
                    !items[i].result.is_unconverged && !items[j].result.is_unconverged;
                const double lead = is_clear ? remedy_lead(&items[i], &items[j]) : NAN;
                has_rival = true;
                loses &=
                    lead < WORTH_MORE_EFFORT / LEAD_ERROR && items[j].trouble <= items[i].trouble;
                wins &= lead > WORTH_MORE_EFFORT * LEAD_ERROR &&
                        (items[i].cures || items[i].trouble <= items[j].trouble);
            }
        }
        for (int32_t j = 0; wins && j < i; j++) {
            round->standings[j] = are_rivals(round, i, j) ? STANDING_RESERVE : round->standings[j];
        }
        if (has_rival && loses) {
            round->standings[i] = STANDING_RESERVE;
        }
    }
}

static double outline_figure(const Round *round, const Outline *outline)
{
    return round->audition->yardstick.lower_is_better ? 1 / outline->latency_ms : outline->tps;
}

/* How much better the analytic model finds the scenario than the simulation did. A remedy might
 * gain that much by removing a cost that only the simulation knows. */
static double outline_optimism(const Round *round)
{
    const Result *result = round->audition->result;
    return outline_figure(round, &round->outline) /
           (round->audition->yardstick.lower_is_better ? 1 / result->latency_ms : result->tps);
}

/* The analytic model leaves out what groups do to each other, so any change in one may matter. */
static bool changes_a_group(const Round *round, const Outline *outline)
{
    bool changes = false;
    for (int32_t i = 0; i < round->audition->scenario->group_count; i++) {
        const double ratio = outline->group_latency_ms[i] / round->outline.group_latency_ms[i];
        changes |= !(fmax(ratio, 1 / ratio) < ESTIMATE_ERROR) ||
                   outline->group_backends[i] != round->outline.group_backends[i];
    }
    return changes;
}

static bool estimate_job(void *context, int32_t index, Error *error)
{
    const Round *round = context;
    Remedy *remedy = &round->remedies.items[index];
    Scenario *scenario = remedied_scenario(round->audition, remedy, error);
    Outline outline = {0};
    const bool ran = scenario != NULL && outline_make(scenario, &outline, error);
    bool may_gain = false;
    if (ran) {
        remedy->gain = outline_figure(round, &outline) / outline_figure(round, &round->outline);
        remedy->result.latency_ms = outline.latency_ms;
        may_gain =
            scenario->group_count > 1
                ? changes_a_group(round, &outline)
                : !(remedy->gain * fmax(1, outline_optimism(round)) * ESTIMATE_ERROR < LEAST_GAIN);
    }
    round->standings[index] = may_gain ? STANDING_IN : STANDING_OUT;
    outline_free(&outline);
    scenario_free(scenario);
    return ran || is_refusal(error);
}

/* The analytic model knows only a steady state, and nothing of errors, stalls or memory. */
static bool suits_estimates(const Audition *audition)
{
    const Result *result = audition->result;
    const bool is_far_overloaded =
        audition->trouble == TROUBLE_OVERLOADED &&
        result->tps < FAR_OVERLOADED_SHARE * offered_tps(audition->scenario);
    return audition->scenario->event_count == 0 && !audition->scenario->run.exact &&
           !result->is_unconverged && !(result->errors > 0) &&
           (audition->trouble == TROUBLE_NONE || is_far_overloaded);
}

static bool estimate_all(Round *round, int32_t threads, Error *error)
{
    const Audition *audition = round->audition;
    if (!outline_make(audition->scenario, &round->outline, error)) {
        return false;
    }
    const double optimism = outline_optimism(round);
    if (!(fmax(optimism, 1 / optimism) < TRUSTED_MISMATCH)) {
        return true;
    }
    if (!parallel_run((Workers){threads, "estimating remedies"}, round->remedies.count,
                      estimate_job, round, error)) {
        return false;
    }
    if (audition->trouble == TROUBLE_NONE && audition->scenario->group_count == 1) {
        reserve_the_beaten(round);
    }
    return true;
}

/* Near its capacity a paced server takes long to settle, which a remedy for overload may bring. */
static bool saves_time(const Audition *audition, const Result *preview)
{
    return !preview_is_coarse(audition->scenario) ||
           audition->result->transactions > LEAST_PREVIEW_SAVING * preview->transactions ||
           (audition->trouble >= TROUBLE_OVERLOADED && !isnan(offered_tps(audition->scenario)));
}

static bool preview_all(Round round, int32_t threads, Error *error)
{
    Remedy nothing = {0};
    round.preview_share = preview_share(round.audition->scenario, round.audition->result);
    if (round.preview_share == 0) {
        return true;
    }
    bool ok = simulate_remedy(&round, &nothing, error);
    if (ok && saves_time(round.audition, &nothing.result)) {
        round.baseline = &nothing.result;
        ok = parallel_run((Workers){threads, "previewing remedies"}, round.remedies.count,
                          simulate_job, &round, error);
        for (int32_t i = 0; i < round.remedies.count; i++) {
            const Remedy *remedy = &round.remedies.items[i];
            if (round.standings[i] == STANDING_IN && !remedy->cures &&
                !remedy->result.is_unconverged && !(remedy->gain * ESTIMATE_ERROR >= LEAST_GAIN)) {
                round.standings[i] = STANDING_OUT;
            }
        }
        reserve_the_beaten(&round);
    }
    result_free(&nothing.result);
    return ok;
}

/* Whether a full run of this kind has gone otherwise than its estimate or preview promised. */
static bool has_let_down(const Round *round, const Remedy *reserve, const Remedy *promises)
{
    bool found = false;
    for (int32_t i = 0; i < round->remedies.count; i++) {
        const Remedy *remedy = &round->remedies.items[i];
        found |= round->standings[i] == STANDING_IN && is_same_kind(remedy, reserve) &&
                 (isnan(remedy->gain) || remedy->result.is_unconverged ||
                  remedy->trouble > promises[i].trouble ||
                  (!remedy->cures && remedy->gain < LEAST_GAIN));
    }
    return found;
}

static bool simulate_all(Round *round, int32_t threads, Error *error)
{
    const Workers workers = {threads, "trying remedies"};
    const int32_t count = round->remedies.count;
    Remedy *items = round->remedies.items;
    Remedy *promises = NEW(Remedy, count);
    Standing *next = NEW(Standing, count);
    for (int32_t i = 0; i < count; i++) {
        promises[i] = items[i];
        if (round->standings[i] != STANDING_IN) {
            items[i].cures = false;
            items[i].gain = isnan(items[i].gain) ? NAN : 1;
        }
    }
    bool ok = parallel_run(workers, count, simulate_job, round, error);
    for (int32_t i = 0; i < count; i++) {
        const bool is_called =
            round->standings[i] == STANDING_RESERVE && has_let_down(round, &items[i], promises);
        next[i] = is_called ? STANDING_IN : STANDING_OUT;
    }
    Round reserves = *round;
    reserves.standings = next;
    ok = ok && parallel_run(workers, count, simulate_job, &reserves, error);
    free(next);
    free(promises);
    return ok;
}

bool audition_all(const Audition *audition, Remedies remedies, int32_t threads, Error *error)
{
    Round round = {.audition = audition,
                   .remedies = remedies,
                   .standings = NEW(Standing, remedies.count),
                   .baseline = audition->result};
    const bool ok = (!suits_estimates(audition) || estimate_all(&round, threads, error)) &&
                    preview_all(round, threads, error) && simulate_all(&round, threads, error);
    outline_free(&round.outline);
    free(round.standings);
    return ok;
}

bool audition_one(const Audition *audition, Remedy *remedy, Error *error)
{
    const Round round = {.audition = audition, .baseline = audition->result};
    return simulate_remedy(&round, remedy, error);
}
