#include "assess/error_band.h"

#include "assess/evidence.h"

#include <math.h>

/* Shares of a transaction's time from which it is of another kind. */
static const double CONTENDED_SHARE = 0.25;
static const double TRIMMING_SHARE = 0.05;
/* Sweeping over this many lines takes about as long as a statement's fixed costs. */
static const double WIDE_LINES = 3000;
/* The deviation of a wait for a row: what waking costs, and the dead versions that waiters keep. */
static const double ROW_WAIT_ERROR = 0.15;
/* Error terms are saved to this many parts of one, and smaller ones are none. */
static const double TERM_STEPS = 1e4;

static RunKind run_kind(const Model *model, const Work *work, const Exposure *exposure)
{
    double lines = 0;
    for (int32_t phase = 0; phase < PHASE_COUNT; phase++) {
        lines += work->phases[phase].lines[ACCESS_SWEEP];
    }
    if (exposure->contended_share > CONTENDED_SHARE) {
        return RUN_KIND_CONTENDED;
    }
    if (exposure->trimming_share > TRIMMING_SHARE) {
        return RUN_KIND_TRIMMING;
    }
    if (model->backends > 1) {
        return RUN_KIND_PARALLEL;
    }
    return lines > WIDE_LINES ? RUN_KIND_WIDE : RUN_KIND_LIGHT;
}

/* The tps of a server that is `speed` times as fast as the model thinks, where `load` is the share
 * of the clients' time, or of the CPUs, that the server's speed decides. */
static double tps_at(double tps, double speed, double load, bool open_loop)
{
    return open_loop ? tps * fmin(1, speed / load) : tps / (1 - load + load / speed);
}

/* What the clients would send to a server that took no time. */
static double most_sent_tps(const Scenario *scenario)
{
    double tps = 0;
    for (const ClientGroup *group = scenario->groups;
         group < scenario->groups + scenario->group_count; group++) {
        const double paused =
            group->think_time_ns > 0 ? 1e9 * group->clients / group->think_time_ns : INFINITY;
        tps += group->rate_per_s > 0 ? fmin(group->rate_per_s, paused) : paused;
    }
    return tps;
}

/* `reach` is how much of an error in the server's speed shows in tps. */
static void keep_terms(const Exposure *exposure, const Machine *machine, double reach,
                       Result *result)
{
    double terms[MAX_ERROR_TERMS];
    const int32_t count = exposure_terms(exposure, &machine->uncertainty, terms);
    for (int32_t i = 0; i < count; i++) {
        /* Adding zero turns -0 into 0. */
        terms[i] = round(terms[i] * reach * TERM_STEPS) / TERM_STEPS + 0.0;
    }
    result->error_terms = arena_copy(&result->arena, terms, (size_t)count, sizeof *terms);
    result->error_term_count = count;
    result->error_profile = arena_string(&result->arena, machine->name);
}

static double held_up_ms(TimeSplit waits)
{
    return time_split_waited_ms(&waits, RESOURCE_ROW) +
           time_split_waited_ms(&waits, RESOURCE_ADVISORY);
}

static void widen_by_noise(Result *result)
{
    if (result->tps_ci > 0) {
        result->tps_low =
            fmax(0, result->tps - hypot(result->tps - result->tps_low, result->tps_ci));
        result->tps_high = result->tps + hypot(result->tps_high - result->tps, result->tps_ci);
    }
}

void error_band_apply(const Model *model, const Work *work, TimeSplit waits, Saturation saturation,
                      Result *result)
{
    const Scenario *scenario = model->scenario;
    Exposure exposure;
    exposure_find(work, &model->prices, model->backends, waiting_of(waits), &exposure);
    exposure.doubts[DOUBT_PLANS] = plans_doubt(result);
    Text excess = {0};
    evidence_judge(scenario, work, result->cpu_utilization, &exposure, &excess);
    if (excess.length > 0) {
        result->extrapolated = arena_string(&result->arena, text_string(&excess));
    }
    text_free(&excess);
    bool open_loop = result->status != STATUS_OVERLOADED;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        open_loop &= scenario->groups[i].rate_per_s > 0;
    }
    /* A waiter goes at its holder's pace, so the server's speed decides as much of its time. */
    const double waiting = fmin(1 - 1.0 / (model->backends + 1),
                                fmax(0, result->tps * held_up_ms(waits) / 1e3 / model->backends));
    const double busy = result->tps * exposure.busy_ns / 1e9 / model->backends / (1 - waiting);
    exposure.beyond_evidence = hypot(exposure.beyond_evidence, ROW_WAIT_ERROR * waiting);
    const double load =
        result->status == STATUS_OVERLOADED
            ? 1
            : fmin(1, fmax(fmax(busy, result->cpu_utilization), open_loop ? saturation.load : 0));
    const Uncertainty *uncertainty = &scenario->machine.uncertainty;
    const Doubt band = exposure_band(&exposure, exposure_cost_error(&exposure, uncertainty),
                                     uncertainty->residuals);
    result->run_kind = run_kind(model, work, &exposure);
    result->error_low = exp(-band.longer);
    result->error_high = exp(band.shorter);
    result->tps_low = tps_at(result->tps, result->error_low, load, open_loop);
    result->tps_high = tps_at(result->tps, result->error_high, load, open_loop);
    result->tps_high = fmin(result->tps_high, fmax(result->tps, most_sent_tps(scenario)));
    if (open_loop && result->error_low < load && saturation.tps > 0) {
        result->tps_low = fmin(result->tps_low, result->error_low * saturation.tps);
    }
    const double reach = log(result->tps_high / result->tps_low) / (band.longer + band.shorter);
    keep_terms(&exposure, &scenario->machine, isfinite(reach) ? reach : 1, result);
    widen_by_noise(result);
}
