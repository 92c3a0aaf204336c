#include "import/anchor.h"

#include "base/number.h"

#include <math.h>

/* A slower or busier machine explains so much, and what it adds follows the layout as the modelled
 * work does. Any more is work of an unknown kind, which is taken to stay as it is. */
static const double MOST_SLOWDOWN = 3;
static const double LEAST_SCALE = 0.001;
static const double MOST_SCALE = 1000;
/* Two figures differ much beyond both the factor and the gap. */
static const double NOTABLE_FACTOR = 3;
static const double NOTABLE_GAP_MS = 0.05;
static const double NOTABLE_GAP_BLOCKS = 10;
static const double NOTABLE_IO_SHARE = 0.3;

static bool far_exceeds(double one, double other, double gap)
{
    return one > NOTABLE_FACTOR * other && one > other + gap;
}

static const char *cause_of_slow_server(const ScriptTrial *trial, const Agreement *agreement)
{
    const RecordedStatement *statement = trial->statement;
    if (statement->io_ms > NOTABLE_IO_SHARE * statement->execution_ms) {
        return "the server waited for its disk";
    }
    if (!trial->knows_sizes) {
        return "its tables are probably larger than assumed; give their sizes with --rows";
    }
    if (far_exceeds(agreement->observed.blocks, agreement->modelled.blocks, NOTABLE_GAP_BLOCKS)) {
        return "the server read far more pages, so it has another plan, skewed values or dead rows";
    }
    return "the server waited for locks or a CPU, or ran code that is not modelled";
}

static const char *cause_of_slow_model(const ScriptTrial *trial, const Agreement *agreement)
{
    if (!trial->knows_sizes) {
        return "the sizes of its tables are only assumed; give them with --rows";
    }
    if (isnan(agreement->observed.blocks) ||
        far_exceeds(agreement->modelled.blocks, agreement->observed.blocks, NOTABLE_GAP_BLOCKS)) {
        return "the model reads far more; a hidden constant may pick a partial index or a rare "
               "value, so write the real one into the script";
    }
    return "the server is faster than the machine profile";
}

static const char *likely_cause(const ScriptTrial *trial, const Agreement *agreement)
{
    const CallFigures *observed = &agreement->observed;
    const CallFigures *modelled = &agreement->modelled;
    if (far_exceeds(observed->execution_ms, modelled->execution_ms, NOTABLE_GAP_MS) ||
        (trial->knows_sizes &&
         far_exceeds(observed->blocks, modelled->blocks, NOTABLE_GAP_BLOCKS))) {
        return cause_of_slow_server(trial, agreement);
    }
    if (far_exceeds(modelled->execution_ms, observed->execution_ms, NOTABLE_GAP_MS) ||
        far_exceeds(modelled->blocks, observed->blocks, NOTABLE_GAP_BLOCKS)) {
        return cause_of_slow_model(trial, agreement);
    }
    if (far_exceeds(observed->planning_ms, modelled->planning_ms, NOTABLE_GAP_MS)) {
        return "the server plans more: its connections may be short-lived, or it prunes less or "
               "reuses fewer plans";
    }
    if (far_exceeds(modelled->planning_ms, observed->planning_ms, NOTABLE_GAP_MS)) {
        return "the server plans less: it prunes by a hidden constant, or reuses a generic plan";
    }
    return NULL;
}

static void set_scale(ScriptTrial *trial, const char *key, double scale)
{
    script_trial_set(trial, key,
                     format_significant(fmin(fmax(scale, LEAST_SCALE), MOST_SCALE), 3).text);
}

static void set_duration(ScriptTrial *trial, const char *key, double ms)
{
    const double us = fmin(round(ms * NS_PER_MS / NS_PER_US), 1e12);
    if (us >= 1) {
        script_trial_set(trial, key, format_duration(us * NS_PER_US).text);
    }
}

/* pg_stat_statements times planning and running apart. */
static void anchor_statement(ScriptTrial *trial, CallFigures observed, const ModelledCall *model)
{
    const RecordedStatement *statement = trial->statement;
    /* Planning that only one of the two does for each call is a matter of the plan cache. */
    if (observed.planning_ms > 0 && model->planning_ms > 0 &&
        2 * statement->plans >= statement->calls) {
        set_scale(trial, "plan_scale",
                  fmax(observed.planning_ms - model->locking_ms, observed.planning_ms / 2) /
                      model->planning_ms);
    }
    const double io_ms = fmin(statement->io_ms, statement->execution_ms) / statement->calls;
    const double cpu_ms = observed.execution_ms - io_ms;
    if (observed.execution_ms > 0 && model->running_ms > 0) {
        set_scale(trial, "execute_scale", fmin(cpu_ms / model->running_ms, MOST_SLOWDOWN));
    }
    if (observed.execution_ms > 0) {
        set_duration(trial, "extra_cpu", cpu_ms - MOST_SLOWDOWN * model->running_ms);
        set_duration(trial, "extra_wait", io_ms);
    }
}

/* A log times all that the server does for a statement. */
static void anchor_transaction(ScriptTrial *trial, double observed_ms, const ModelledCall *model)
{
    const double scalable_ms = model->planning_ms + model->running_ms;
    if (!(observed_ms > 0) || scalable_ms <= 0) {
        return;
    }
    const double scale = fmax(1 + (observed_ms - model->server_ms) / scalable_ms,
                              fmin(1, observed_ms / model->server_ms) / 2);
    set_scale(trial, "plan_scale", fmin(scale, MOST_SLOWDOWN));
    set_scale(trial, "execute_scale", fmin(scale, MOST_SLOWDOWN));
    set_duration(trial, "extra_cpu", (scale - MOST_SLOWDOWN) * scalable_ms);
}

Agreement anchor_script(ScriptTrial *trial)
{
    Agreement agreement = {.observed = observed_call(trial->statement),
                           .modelled = {NAN, NAN, NAN}};
    ModelledCall model;
    if (!script_trial_price(trial, &model)) {
        return agreement;
    }
    agreement.modelled = modelled_call(trial->statement, &model);
    agreement.cause = likely_cause(trial, &agreement);
    if (agreement.observed.blocks > 0 && model.blocks > 0) {
        set_scale(trial, "block_scale", agreement.observed.blocks / model.blocks);
        /* Reading them is part of the time. */
        (void)script_trial_price(trial, &model);
    }
    if (trial->statement->is_script) {
        anchor_transaction(trial, agreement.observed.execution_ms, &model);
    } else {
        anchor_statement(trial, agreement.observed, &model);
    }
    return agreement;
}
