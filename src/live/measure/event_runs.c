#include "live/measure/event_runs.h"

#include "base/interrupt.h"
#include "base/number.h"
#include "base/progress.h"
#include "live/measure/script_client.h"
#include "live/sql/maintenance_sql.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* The calm before the first event and after the last, in a run without a duration. */
#define LEAD_S 2.0
#define TAIL_S 3.0
#define NAP_S 0.02

typedef struct {
    EventRuns *all;
    const Event *event;
    ScriptClient client;
    pthread_t thread;
    bool started;
    int32_t given_up;
    double longest_s; /* NAN until it has run */
    bool failed;
    Error error;
} EventRun;

struct EventRuns {
    const SqlTarget *target;
    double start_s;
    double length_s;
    atomic_bool stopping;
    EventRun *items;
    int32_t count;
};

static double stated_start_s(const Event *event)
{
    return isnan(event->at_ns) ? fmin(LEAD_S, event->every_ns / NS_PER_S) : event->at_ns / NS_PER_S;
}

double event_start_s(const Scenario *scenario, const Event *event)
{
    double first_s = INFINITY;
    for (int32_t i = 0; i < scenario->event_count; i++) {
        if (!isnan(scenario->events[i].at_ns)) {
            first_s = fmin(first_s, stated_start_s(&scenario->events[i]));
        }
    }
    const bool skips_ahead = scenario->run.duration_ns == 0 && !isnan(event->at_ns);
    return stated_start_s(event) - (skips_ahead ? fmax(0, first_s - LEAD_S) : 0);
}

double events_window_s(const Scenario *scenario)
{
    double window_s = 0;
    for (int32_t i = 0; i < scenario->event_count; i++) {
        const Script *script = &scenario->scripts[scenario->events[i].script];
        double end_s = event_start_s(scenario, &scenario->events[i]);
        for (int32_t j = 0; j < script->statement_count; j++) {
            end_s += script->statements[j].sleep_ns / NS_PER_S;
        }
        window_s = fmax(window_s, end_s + TAIL_S);
    }
    return window_s;
}

/* False if the run ended first. */
static bool sleep_until(const EventRuns *runs, double when_s)
{
    while (!atomic_load(&runs->stopping) && !interrupt_requested()) {
        const double left_s = when_s - wall_clock_s();
        if (left_s <= 0) {
            return true;
        }
        (void)usleep((useconds_t)(fmin(left_s, NAP_S) * 1e6));
    }
    return false;
}

static bool attempt(EventRun *run, const Script *script, int32_t repeat)
{
    run->client.repeat = repeat;
    script_client_start(&run->client, script, DRAW_AT_RANDOM, 0);
    bool going = true;
    for (StepKind kind = STEP_SLEEP; going && kind != STEP_END;) {
        ScriptStep step;
        kind = script_run_next(run->client.run, &step, &run->error);
        if (kind == STEP_SLEEP) {
            (void)sleep_until(run->all, wall_clock_s() + step.sleep_ns / NS_PER_S);
        } else if (kind != STEP_END) {
            going = kind == STEP_STATEMENT &&
                    script_client_execute(&run->client, step.statement, &run->error);
        }
    }
    Error ignored;
    (void)connection_run(run->client.connection, going ? "commit" : "rollback", &ignored);
    return going;
}

static bool prepare(EventRun *run, const Script *script, int32_t repeat)
{
    Arena arena = {0};
    SqlTarget target = *run->all->target;
    target.arena = &arena;
    bool prepared = true;
    for (int32_t i = 0; prepared && i < script->statement_count; i++) {
        prepared =
            connection_run(run->client.connection,
                           maintenance_preparation_sql(&target, script, i, repeat), &run->error);
    }
    arena_free(&arena);
    return prepared;
}

static bool attempt_with_retries(EventRun *run, const Script *script, int32_t repeat)
{
    for (int32_t retries = 0; !attempt(run, script, repeat); retries++) {
        run->failed = !is_workload_failure(run->error.message);
        if (run->failed || retries == run->event->retries ||
            !sleep_until(run->all, wall_clock_s() + run->event->retry_delay_ns / NS_PER_S)) {
            return false;
        }
    }
    return true;
}

static void *run_event(void *argument)
{
    EventRun *run = argument;
    const EventRuns *all = run->all;
    const Scenario *scenario = all->target->scenario;
    const Script *script = &scenario->scripts[run->event->script];
    const double every_s = run->event->every_ns > 0 ? run->event->every_ns / NS_PER_S : INFINITY;
    double due_s = event_start_s(scenario, run->event);
    for (int32_t done = 0; due_s < all->length_s && !run->failed;) {
        run->failed = !prepare(run, script, done);
        if (run->failed || !sleep_until(all, all->start_s + due_s)) {
            break;
        }
        const double start_s = wall_clock_s();
        *(attempt_with_retries(run, script, done) ? &done : &run->given_up) += 1;
        run->longest_s = fmax(run->longest_s, wall_clock_s() - start_s);
        due_s += every_s;
    }
    return NULL;
}

static bool connect_event(EventRun *run, const Dsn *dsn, Error *error)
{
    const SqlTarget *target = run->all->target;
    const double timeout_ms = ceil(run->event->lock_timeout_ns / NS_PER_MS);
    return script_client_open(&run->client, target, dsn, PROTOCOL_SIMPLE, error) &&
           (!(timeout_ms > 0) ||
            connection_run(run->client.connection,
                           arena_printf(target->arena, "set lock_timeout = %.0f", timeout_ms),
                           error));
}

bool event_runs_start(const SqlTarget *target, const Dsn *dsn, double length_s, EventRuns **runs,
                      Error *error)
{
    const Scenario *scenario = target->scenario;
    EventRuns *all = NEW(EventRuns, 1);
    *runs = all;
    all->target = target;
    all->length_s = length_s;
    all->items = NEW(EventRun, scenario->event_count + 1);
    while (all->count < scenario->event_count) {
        EventRun *run = &all->items[all->count];
        *run = (EventRun){.all = all, .event = &scenario->events[all->count++], .longest_s = NAN};
        if (!connect_event(run, dsn, error)) {
            return false;
        }
    }
    all->start_s = wall_clock_s();
    for (int32_t i = 0; i < all->count; i++) {
        EventRun *run = &all->items[i];
        run->started = pthread_create(&run->thread, NULL, run_event, run) == 0;
        if (!run->started) {
            return error_set(error, ERROR_SYSTEM, "cannot start a thread for event %s",
                             run->event->name);
        }
    }
    return true;
}

bool event_runs_finish(EventRuns *runs, const PointCounts *counts, Figures *figures, Error *error)
{
    bool went_well = true;
    atomic_store(&runs->stopping, true);
    for (int32_t i = 0; i < runs->count; i++) {
        EventRun *run = &runs->items[i];
        if (run->started) {
            (void)pthread_join(run->thread, NULL);
        }
        counts->events[i].longest_ms = run->longest_s * NS_PER_S / NS_PER_MS;
        figures->event_failures = fmax(figures->event_failures, 0) + run->given_up;
        if (run->failed) {
            *error = run->error;
            went_well = false;
        } else if (run->given_up > 0) {
            adaptation_note(counts->adaptation, "event %s gave up %d times: %s", run->event->name,
                            run->given_up, run->error.message);
        }
        script_client_close(&run->client);
    }
    free(runs->items);
    free(runs);
    return went_well;
}
