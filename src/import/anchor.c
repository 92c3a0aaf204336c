#include "import/anchor.h"

#include "base/number.h"

#include <math.h>

/* A slower or busier machine explains so much, and what it adds follows the layout as the modelled
 * work does. Any more is work of an unknown kind, which is taken to stay as it is. */
static const double MOST_SLOWDOWN = 3;
static const double LEAST_SCALE = 0.001;
static const double MOST_SCALE = 1000;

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
    if (observed.planning_ms > 0 && model->planning_ms > 0) {
        set_scale(trial, "plan_scale",
                  fmax(observed.planning_ms - model->locking_ms, observed.planning_ms / 2) /
                      model->planning_ms);
    }
    const double io_ms = fmin(statement->io_ms, statement->execution_ms) / statement->calls;
    const double cpu_ms = observed.execution_ms - io_ms;
    if (observed.execution_ms > 0 && model->running_ms > 0) {
        set_scale(trial, "execute_scale", fmin(cpu_ms / model->running_ms, MOST_SLOWDOWN));
    }
    /* The model keeps a generic plan, where the server made one for each call. */
    const bool lacks_planning =
        observed.planning_ms > 0 && model->planning_ms == 0 && plans_most_calls(statement);
    if (observed.execution_ms > 0) {
        set_duration(trial, "extra_cpu",
                     fmax(0, cpu_ms - MOST_SLOWDOWN * model->running_ms) +
                         (lacks_planning ? observed.planning_ms : 0));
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
