#include "study/advice/trial.h"

#include "base/interrupt.h"
#include "simulate/simulate.h"
#include "study/advice/likeness.h"
#include "study/advice/load.h"

#include <math.h>

const Table *outlook_table(const Outlook *outlook)
{
    return &outlook->reference->schema.tables[outlook->table];
}

const Result *trial_at_full_speed(const Trial *trial)
{
    return trial->full_speed.tps > 0 ? &trial->full_speed : &trial->result;
}

Settings trial_settings(Arena *arena, const Outlook *outlook, const Trial *trial, TimeBounds bounds)
{
    Settings settings = {0};
    settings_put_all(arena, &settings, outlook->growth);
    if (!trial->is_kept) {
        settings_put_all(arena, &settings,
                         layout_settings(arena, outlook->reference, outlook_table(outlook),
                                         trial->layout, bounds));
    }
    settings_put_all(arena, &settings, trial->mends);
    return settings;
}

Scenario *trial_scenario(const Outlook *outlook, const Trial *trial, TimeBounds bounds,
                         Error *error)
{
    Arena scratch = {0};
    const Settings settings = trial_settings(&scratch, outlook, trial, bounds);
    Scenario *scenario = interrupt_check(error) ? scenario_resolve(outlook->file, settings.items,
                                                                   settings.count, error)
                                                : NULL;
    arena_free(&scratch);
    if (scenario != NULL && !trial->is_kept &&
        !scenario_hold_alike(scenario, outlook->reference, outlook->table, error)) {
        scenario_free(scenario);
        return NULL;
    }
    return scenario;
}

Scenario *trial_steady_scenario(const Outlook *outlook, const Trial *trial, Error *error)
{
    Scenario *scenario = trial_scenario(outlook, trial, BOUNDS_END_NOW, error);
    if (scenario != NULL) {
        scenario->event_count = 0;
        scenario->script_count = scenario->client_script_count;
        scenario->run.duration_ns = 0;
        scenario->run.warmup_ns = NAN;
        scenario->run.timeline_step_ns = 0;
    }
    return scenario;
}

bool trial_estimate(const Outlook *outlook, Trial *trial, Scenario *scenario, Error *error)
{
    const Scenario *reference = outlook->reference;
    double *alone_tps = ARENA_NEW(&trial->arena, double, scenario->group_count);
    load_set(scenario, reference, NULL, 0);
    if (!simulate_estimate(scenario, alone_tps, error)) {
        return false;
    }
    const double *shares =
        load_keeps_proportions(reference) ? load_paced_shares(&trial->arena, reference) : NULL;
    double sum = 0;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        sum += shares != NULL ? shares[i] / alone_tps[i] : alone_tps[i];
    }
    trial->estimated_tps = shares != NULL ? 1 / sum : sum;
    return true;
}

bool trial_note_refusal(Trial *trial, const Error *error)
{
    trial->flaw = FLAW_REFUSED;
    trial->trouble = arena_string(&trial->arena, error->message);
    return error->kind == ERROR_INPUT || error->kind == ERROR_UNSUPPORTED;
}

bool trial_screen(const Outlook *outlook, Trial *trial, Error *error)
{
    Scenario *scenario = trial_steady_scenario(outlook, trial, error);
    const bool ran = scenario != NULL && trial_estimate(outlook, trial, scenario, error);
    scenario_free(scenario);
    return ran || trial_note_refusal(trial, error);
}

bool trial_simulate_alone(const Outlook *outlook, const Trial *trial, Result *result, Error *error)
{
    Scenario *scenario = trial_steady_scenario(outlook, trial, error);
    result_init(result);
    for (int32_t i = 0; scenario != NULL && i < scenario->group_count; i++) {
        ClientGroup *group = &scenario->groups[i];
        group->clients = 1;
        group->threads = group->pool_size = 0;
        group->rate_per_s = group->think_time_ns = group->latency_limit_ns = 0;
    }
    const bool ran = scenario != NULL && simulate(scenario, result, error);
    scenario_free(scenario);
    return ran;
}

void trial_free(Trial *trial)
{
    result_free(&trial->result);
    result_free(&trial->full_speed);
    arena_free(&trial->arena);
}
