#include "postgres/session/page_sample.h"

#include "base/number.h"
#include "postgres/session/script_mix.h"
#include "postgres/session/session.h"
#include "postgres/storage/statement_pages.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CONSTANT_RUNS = 4,
    FEW_RUNS = 32, /* enough to count pages, where all of them fit in shared_buffers */
    MANY_RUNS = 1024,
    MANY_CALLS = 4096, /* of a script's statements, nested ones too */
};
static const double GUESSED_LATENCY_NS = 1e6;

typedef struct {
    Cluster *cluster;
    PageSurvey *survey; /* NULL while the plans settle */
    CachedPlan *plans;
    gsl_rng *random;
    int32_t script;
    const ClientGroup *group;
    int32_t runs;
    int64_t calls;
} Sampler;

static void survey_call(const Sampler *sampler, const Statement *statement, const Call *call)
{
    const Model *model = &sampler->cluster->model;
    const Execution *execution = call_execution(call);
    const PlanContext context = {.catalog = model->catalog,
                                 .mechanisms = model->mechanisms,
                                 .server = call->settings,
                                 .bindings = &execution->bindings,
                                 .generic = execution->plan->generic};
    page_survey_begin_call(sampler->survey, statement, call->times);
    statement_pages_add(sampler->survey, &context, execution, call->source != PLAN_REUSED);
}

static bool sample_run(Sampler *sampler, Error *error)
{
    Cluster *cluster = sampler->cluster;
    const ScriptState *state = &cluster->scripts[sampler->script];
    const Statement *statements = cluster->model.scenario->scripts[sampler->script].statements;
    ScriptStep step;
    StepKind kind = STEP_END;
    script_run_start(state->run, sampler->random, sampler->runs % sampler->group->clients, false);
    while ((kind = script_run_next(state->run, &step, error)) < STEP_END) {
        if (kind != STEP_STATEMENT || !statement_is_query(step.statement)) {
            continue;
        }
        const Call *call = call_site_run(state->sites[step.statement - statements], sampler->plans,
                                         sampler->group->protocol, script_run_bindings(state->run));
        for (; sampler->survey != NULL && call != NULL; call = call_next_query(call)) {
            survey_call(sampler, step.statement, call);
            sampler->calls++;
        }
        cluster->storage.statement_runs[step.statement->id] += sampler->survey != NULL;
    }
    return kind == STEP_END;
}

/* The pages that it changes follow from its rows, and stay as they are. */
static void scale_blocks(PageMap *map, int32_t script, double scale)
{
    for (int32_t i = 0; scale > 0 && i < map->use_count; i++) {
        PageCounts *counts = &map->uses[i].counts;
        if (map->uses[i].script == script) {
            counts->visits = fmax(counts->visits * scale, counts->dirtied);
            counts->buffers = fmax(counts->buffers * scale, counts->visits);
        }
    }
}

static bool sample_script(Sampler *sampler, PageSurvey *survey, int32_t runs, Error *error)
{
    const Scenario *scenario = sampler->cluster->model.scenario;
    const Script *script = &scenario->scripts[sampler->script];
    bool ran = true;
    memset(sampler->plans, 0, (size_t)scenario->statement_count * sizeof(CachedPlan));
    sampler->survey = NULL;
    sampler->runs = 0;
    sampler->calls = 0;
    for (int32_t i = 0; ran && i < RUNS_TO_STEADY_STATE; i++) {
        ran = sample_run(sampler, error);
    }
    for (int32_t i = 0; i < script->statement_count; i++) {
        const CallSite *site = sampler->cluster->scripts[sampler->script].sites[i];
        if (site != NULL) {
            call_site_settle(site, sampler->plans);
        }
    }
    sampler->survey = survey;
    for (; ran && sampler->runs < runs && (sampler->runs < FEW_RUNS || sampler->calls < MANY_CALLS);
         sampler->runs++) {
        page_survey_begin_run(survey);
        ran = sample_run(sampler, error);
    }
    page_survey_end_script(survey, sampler->script);
    scale_blocks(&sampler->cluster->storage.map, sampler->script, script->block_scale);
    for (int32_t i = 0; i < script->statement_count; i++) {
        if (statement_is_query(&script->statements[i])) {
            sampler->cluster->storage.statement_runs[script->statements[i].id] /=
                fmax(1, sampler->runs);
        }
    }
    return ran;
}

/* Where nothing is read or written, it does not matter which pages are popular. */
static int32_t runs_needed(const Cluster *cluster, const Script *script)
{
    const Model *model = &cluster->model;
    double bytes = 0;
    for (int32_t i = 0; i < cluster->used.count; i++) {
        const TableSize size = table_size(model, &cluster->storage.map, cluster->used.tables[i]);
        bytes += size.heap_bytes + size.index_bytes;
    }
    if (script->is_constant) {
        return CONSTANT_RUNS;
    }
    return bytes > model->scenario->server.shared_buffers_bytes ? MANY_RUNS : FEW_RUNS;
}

bool pages_sample(Cluster *cluster, Error *error)
{
    const Scenario *scenario = cluster->model.scenario;
    PageSurvey *survey = page_survey_new(scenario, cluster->model.catalog, &cluster->storage.map);
    Sampler sampler = {.cluster = cluster,
                       .plans = NEW(CachedPlan, scenario->statement_count),
                       .random = preparation_random()};
    bool *is_sampled = NEW(bool, scenario->script_count);
    double *tps = NEW(double, scenario->group_count);
    bool ran = true;
    for (int32_t i = 0; ran && i < scenario->group_count; i++) {
        const ClientGroup *group = sampler.group = &scenario->groups[i];
        tps[i] = group->rate_per_s > 0
                     ? group->rate_per_s
                     : NS_PER_S * group->clients / (GUESSED_LATENCY_NS + group->think_time_ns);
        for (int32_t j = 0; ran && j < group->script_count; j++) {
            sampler.script = group->scripts[j];
            const Script *script = &scenario->scripts[sampler.script];
            if (!is_sampled[sampler.script] && script->weight > 0) {
                is_sampled[sampler.script] = true;
                ran = sample_script(&sampler, survey, runs_needed(cluster, script), error);
            }
        }
    }
    if (ran) {
        pages_set_pace(cluster, tps);
    }
    free(tps);
    free(is_sampled);
    gsl_rng_free(sampler.random);
    free(sampler.plans);
    page_survey_free(survey);
    return ran;
}

void pages_set_pace(Cluster *cluster, const double *group_tps)
{
    const Scenario *scenario = cluster->model.scenario;
    double *runs_per_s = cluster->storage.runs_per_s;
    memset(runs_per_s, 0, (size_t)scenario->script_count * sizeof *runs_per_s);
    for (int32_t i = 0; i < scenario->group_count; i++) {
        ScriptMix mix = script_mix_new(scenario, i);
        for (int32_t j = 0; j < mix.group->script_count; j++) {
            runs_per_s[mix.group->scripts[j]] += group_tps[i] * mix.shares[j];
        }
        script_mix_free(&mix);
    }
    storage_solve(&cluster->storage, &cluster->model);
}
