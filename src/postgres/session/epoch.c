#include "postgres/session/epoch.h"

#include "postgres/session/warm_up.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

Session *session_move(Session *session, Cluster *cluster, int32_t group)
{
    Session *moved = warm_session_new(cluster, group, session->client_id);
    if (!session->connected) {
        session_reconnect(moved);
    }
    moved->stats.next_flush_ns = session->stats.next_flush_ns;
    session_free(session);
    return moved;
}

/* `stage` moves on to where the script leaves the schema. */
static bool try_script(Cluster *cluster, int32_t script, SchemaStage **stage, Error *error)
{
    if (!script_has_commands(&cluster->model.scenario->scripts[script])) {
        return true;
    }
    Session *session = session_new(cluster, EVENT_GROUP, 0, true);
    gsl_rng *random = preparation_random();
    Transaction run;
    session->is_probe = true;
    session->stage = *stage;
    bool ok = session_run(session, script, random, 0, &run, error);
    if (ok && run.trace->refused != NULL) {
        *error = *run.trace->refused->refusal;
        ok = false;
    }
    for (int32_t i = 0; ok && i < run.trace->step_count; i++) {
        *stage = run.trace->steps[i].stage != NULL ? run.trace->steps[i].stage : *stage;
    }
    gsl_rng_free(random);
    session_free(session);
    return ok;
}

bool cluster_check_commands(Cluster *cluster, Error *error)
{
    const Scenario *scenario = cluster->model.scenario;
    double *times_ns = NEW(double, scenario->event_count);
    size_t *order = NEW(size_t, scenario->event_count);
    for (int32_t i = 0; i < scenario->event_count; i++) {
        const Event *event = &scenario->events[i];
        times_ns[i] = (isnan(event->at_ns) ? event->every_ns : event->at_ns) + i;
    }
    gsl_sort_index(order, times_ns, 1, (size_t)scenario->event_count);
    SchemaStage *stage = cluster->stage;
    bool ok = true;
    for (int32_t i = 0; ok && i < scenario->event_count; i++) {
        const int32_t script = scenario->events[order[i]].script;
        SchemaStage *first = cluster->stage;
        Error at_first;
        /* The simulation will want each of these versions, and now they need no replay. */
        ok = history_version(cluster->history, stage, error) != NULL &&
             (try_script(cluster, script, &stage, error) ||
              (stage != first && try_script(cluster, script, &first, &at_first)));
    }
    for (int32_t i = 0; ok && i < scenario->client_script_count; i++) {
        SchemaStage *first = cluster->stage;
        ok = try_script(cluster, i, &first, error);
    }
    free(order);
    free(times_ns);
    return ok;
}
