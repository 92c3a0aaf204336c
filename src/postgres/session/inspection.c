#include "postgres/session/inspection.h"

#include <stdlib.h>
#include <string.h>

enum { VARYING_RUNS = 20 };

static HeldLocks find_held_locks(const Trace *trace)
{
    HeldLocks most = {0};
    HeldLocks open = {0};
    for (const Step *step = trace->steps; step != NULL && step < trace->steps + trace->step_count;
         step++) {
        for (int32_t i = 0; step->action == TRACE_LOCK && i < step->lock_count; i++) {
            const LockRequest *lock = &trace->locks[step->first_lock + i];
            open.locks = open.lock_count++ == 0 ? lock : open.locks;
            open.held += lock_lasts(lock);
        }
        if (step->action == TRACE_COMMIT) {
            most = open.held > most.held ? open : most;
            open = (HeldLocks){0};
        }
    }
    return most;
}

/* Keeps the numbers that the variables ended with, and says whether any has changed. */
static bool note_values(const ScriptRun *run, int32_t count, double *numbers)
{
    const Datum *variables = script_run_bindings(run)->variables;
    bool changed = false;
    for (int32_t i = 0; i < count; i++) {
        const double number = variables[i].kind == DATUM_NUMBER ? variables[i].number : 0;
        changed |= number != numbers[i];
        numbers[i] = number;
    }
    return changed;
}

Session *inspection_session_new(Cluster *cluster, int32_t group)
{
    Session *session = session_new(cluster, group, 0, false);
    session->is_probe = true;
    return session;
}

bool inspect_script(Session *session, int32_t script, RunInspector *inspect, void *context,
                    Error *error)
{
    const Scenario *scenario = session->cluster->model.scenario;
    ScriptState *state = &session->cluster->scripts[script];
    const int32_t variables = scenario->scripts[script].variable_count;
    const bool missed = state->misses_partition;
    double *numbers = NEW(double, variables);
    gsl_rng *random = preparation_random();
    InspectedRun run = {.session = session, .script = script};
    int32_t runs = RUNS_TO_STEADY_STATE;
    int32_t least = INT32_MAX;
    bool ran = true;
    /* Scripts share the plans of foreign keys and triggers, whose first runs take more locks. */
    memset(session->plans, 0, (size_t)scenario->statement_count * sizeof(CachedPlan));
    while (ran && run.number++ < runs) {
        Transaction done;
        session->heap_bytes = 0; /* so that it tells of this run alone */
        ran = session_run(session, script, random, 0, &done, error);
        if (ran) {
            runs =
                note_values(state->run, variables, numbers) && run.number > 1 ? VARYING_RUNS : runs;
            run.trace = done.trace;
            run.locks = find_held_locks(done.trace);
            run.is_steadier = run.number >= RUNS_TO_STEADY_STATE && run.locks.held < least;
            least = run.is_steadier ? run.locks.held : least;
            inspect(context, &run);
        }
    }
    state->misses_partition = missed;
    gsl_rng_free(random);
    free(numbers);
    return ran;
}

const Call *inspected_call(const InspectedRun *run, const Step *step)
{
    const Cluster *cluster = run->session->cluster;
    const Script *script = &cluster->model.scenario->scripts[run->script];
    return step->statement == NULL ? NULL
                                   : cluster_call(cluster, run->script,
                                                  (int32_t)(step->statement - script->statements));
}
