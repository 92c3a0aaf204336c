/* Runs a scenario's first script on one backend, without the simulator and with its variables at 1.
 */
#ifndef PARTSIM_TESTS_ONE_BACKEND_H
#define PARTSIM_TESTS_ONE_BACKEND_H

#include "support/scenario_text.h"

#include "postgres/execute/transaction.h"

enum { MAX_STATEMENTS = 8 };

typedef struct {
    const Script *script;
    Model model;
    Backend *backend;
    History *history; /* NULL unless the script has commands */
    Numbering numbering;
    ScriptRun *run;
    gsl_rng *random;
    CachedPlan *plans;
    CallSite *sites[MAX_STATEMENTS];
    TraceBuffer trace;
    Work work; /* of the latest run */
} OneBackend;

static inline OneBackend *one_backend_new(const Scenario *scenario)
{
    OneBackend *one = NEW(OneBackend, 1);
    one->script = &scenario->scripts[0];
    model_init(&one->model, scenario);
    one->backend = backend_new(&one->model);
    if (script_has_commands(one->script)) {
        Error error;
        one->history = history_new(&one->model, &error);
        assert_done(one->history != NULL, &error);
        one->numbering = numbering_make(one->model.catalog, one->history->first.version);
    }
    one->run = script_run_new(one->script);
    one->random = gsl_rng_alloc(gsl_rng_taus2);
    one->plans = NEW(CachedPlan, scenario->statement_count);
    assert_true(one->script->statement_count <= MAX_STATEMENTS);
    for (int32_t i = 0; i < one->script->statement_count; i++) {
        one->sites[i] = call_site_new(&one->model, &one->script->statements[i], NAN);
    }
    return one;
}

static inline void one_backend_free(OneBackend *one)
{
    for (int32_t i = 0; i < one->script->statement_count; i++) {
        call_site_free(one->sites[i]);
    }
    trace_buffer_free(&one->trace);
    free(one->plans);
    gsl_rng_free(one->random);
    script_run_free(one->run);
    backend_free(one->backend);
    numbering_free(&one->numbering);
    history_free(one->history);
    model_free(&one->model);
    free(one);
}

/* Runs the script once, and lists the locks that it holds to its end. */
static inline Words held_locks(Arena *arena, OneBackend *one, Protocol protocol)
{
    const Call *calls[MAX_STATEMENTS];
    ScriptCalls run = {.script = one->script, .protocol = protocol, .calls = calls};
    if (one->history != NULL) {
        run.commands = (CommandSetting){
            .history = one->history, .stage = &one->history->first, .numbering = &one->numbering};
    }
    ScriptStep step;
    Error error;
    one->work = (Work){0};
    script_run_start(one->run, one->random, 0, true);
    while (script_run_next(one->run, &step, &error) == STEP_STATEMENT) {
        calls[run.call_count] = call_site_run(one->sites[run.call_count], one->plans, protocol,
                                              script_run_bindings(one->run));
        run.call_count++;
    }
    (void)transaction_execute(one->backend, &run, &one->trace, &one->work);
    const Trace *trace = &one->trace.trace;
    Words held = {0};
    for (const LockRequest *lock = trace->locks; lock < trace->locks + trace->lock_count; lock++) {
        if (!lock->transient) {
            const char *name = catalog_relation_name(arena, one->model.catalog, lock->relation);
            words_add(arena, &held, arena_printf(arena, "%s:%d", name, lock->mode));
        }
    }
    return held;
}

#endif
