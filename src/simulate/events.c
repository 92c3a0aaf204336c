#include "simulate/events.h"

#include "simulate/epochs.h"
#include "simulate/meetings.h"
#include "simulate/transaction.h"

#include <math.h>
#include <stdlib.h>

static const double UNTIMED_START_NS = 1e9;
static const double LONGEST_GAP_NS = 10e9;
enum { FREQUENT_RUNS_SHOWN = 3 };

typedef struct {
    const Event *settings;
    Client *client;
    Timer due;
    double due_ns;
    bool running;
    int32_t attempts;
    int32_t runs_to_show;
    double longest_ns;
    Cluster *began_in;   /* the run in progress */
    Cluster *last_taken; /* in which a server last took its commands, or NULL */
} EventRunner;

struct EventSchedule {
    Simulation *simulation;
    EventRunner *runners;
    int32_t count;
    int32_t next_pair; /* of events, whose meeting is yet to be shown */
    bool is_staging;   /* events run only for those meetings */
};

static EventTally *tally_of(const Client *client)
{
    const Simulation *simulation = client->simulation;
    return &simulation->tally->events[client->id - simulation->client_count];
}

static EventRunner *runner_of(const Client *client)
{
    const Simulation *simulation = client->simulation;
    return &simulation->events->runners[client->id - simulation->client_count];
}

static bool changes_schema(const Trace *trace)
{
    for (int32_t i = 0; i < trace->step_count; i++) {
        if (trace->steps[i].stage != NULL) {
            return true;
        }
    }
    return false;
}

/* A job that names its partitions stands for one that names others each time. So where a later run
 * would be refused, it does what the last one did, and leaves the schema as it is. */
static bool prepare_afresh(Client *client, Transaction *transaction)
{
    Simulation *simulation = client->simulation;
    EventRunner *runner = runner_of(client);
    runner->began_in = epochs_cluster(simulation, false);
    client->stage = runner->began_in->stage;
    if (!transaction_prepare(client, runner->began_in, transaction)) {
        return false;
    }
    const StagedCommand *refused = transaction->trace->refused;
    const char *refusal = refused != NULL ? refused->refusal->message : client->refusal;
    if (refusal != NULL && runner->last_taken != NULL) {
        EventTally *tally = tally_of(client);
        if (tally->unrepeatable == NULL && runner->settings->every_ns > 0) {
            tally->unrepeatable = refusal;
        }
        runner->began_in = runner->last_taken;
        client->stage = NULL;
        return transaction_prepare(client, runner->began_in, transaction);
    }
    if (runner->last_taken != NULL && epochs_are_spent(&simulation->epochs)) {
        tally_of(client)->has_outrun_epochs |= changes_schema(transaction->trace);
        client->stage = NULL;
    }
    if (refusal == NULL && transaction->trace->has_commands) {
        runner->last_taken = runner->began_in;
    }
    return true;
}

static void attempt(void *owner)
{
    Client *client = owner;
    if (client->simulation->closing) {
        return;
    }
    const EventRunner *runner = runner_of(client);
    const bool has_committed =
        runner->attempts > 0 && client->stage != NULL && client->stage != runner->began_in->stage;
    Transaction transaction;
    if (has_committed ? transaction_prepare(client, runner->began_in, &transaction)
                      : prepare_afresh(client, &transaction)) {
        tally_note_commands(client->simulation->tally, client->script, transaction.trace->assumed,
                            NULL);
        transaction_play(client, &transaction);
    }
}

static void begin_run(void *owner)
{
    EventRunner *runner = owner;
    Client *client = runner->client;
    runner->running = true;
    runner->attempts = 0;
    client->started_ns = client->simulation->clock.now_ns;
    tally_of(client)->runs++;
    attempt(client);
}

static void set_due(EventRunner *runner, double due_ns)
{
    runner->due_ns = due_ns;
    timer_cancel(&runner->due);
    clock_at(&runner->client->simulation->clock, &runner->due, due_ns);
}

static void note_length(EventRunner *runner)
{
    const Client *client = runner->client;
    EventTally *tally = tally_of(client);
    runner->longest_ns =
        fmax(runner->longest_ns, client->simulation->clock.now_ns - client->started_ns);
    tally->first_ns = tally->first_ns > 0 ? tally->first_ns : runner->longest_ns;
    tally->longest_ns = fmax(tally->longest_ns, runner->longest_ns);
}

static void end_attempt(Client *client, Failure outcome)
{
    Simulation *simulation = client->simulation;
    if (simulation->closing) {
        return;
    }
    EventRunner *runner = runner_of(client);
    const Event *settings = runner->settings;
    if (outcome == FAILURE_REFUSED) {
        tally_note_commands(simulation->tally, client->script, NULL, client->refusal);
    }
    const bool retries = outcome != FAILURE_NONE && runner->attempts < settings->retries;
    const char *remains = retries ? transaction_remains(client) : NULL;
    if (remains != NULL) {
        tally_note_commands(simulation->tally, client->script, NULL, remains);
    }
    tally_of(client)->outcomes[outcome]++;
    if (retries && remains == NULL) {
        runner->attempts++;
        client->resume.fire = attempt;
        clock_after(&simulation->clock, &client->resume, settings->retry_delay_ns);
        return;
    }
    tally_of(client)->given_up += outcome != FAILURE_NONE ? 1 : 0;
    note_length(runner);
    runner->running = false;
    runner->runs_to_show -= runner->runs_to_show > 0 ? 1 : 0;
    /* A run that outlasts its period delays the next. */
    if (settings->every_ns > 0 && !simulation->events->is_staging) {
        set_due(runner, fmax(simulation->clock.now_ns, runner->due_ns + settings->every_ns));
    }
}

EventSchedule *event_schedule_new(Simulation *simulation)
{
    const Scenario *scenario = simulation->scenario;
    EventSchedule *schedule = NEW(EventSchedule, 1);
    *schedule = (EventSchedule){.simulation = simulation,
                                .runners = NEW(EventRunner, scenario->event_count),
                                .count = scenario->event_count};
    for (int32_t i = 0; i < schedule->count; i++) {
        const Event *settings = &scenario->events[i];
        const bool frequent = settings->every_ns > 0 && settings->every_ns <= LONGEST_GAP_NS;
        Client *client = &simulation->clients[simulation->client_count + i];
        client->script = settings->script;
        client->ended = end_attempt;
        client->usual_lock_timeout_ns = settings->lock_timeout_ns;
        schedule->runners[i] = (EventRunner){
            .settings = settings,
            .client = client,
            .due = {.fire = begin_run, .owner = &schedule->runners[i]},
            .runs_to_show = frequent ? FREQUENT_RUNS_SHOWN : 1,
        };
    }
    return schedule;
}

void event_schedule_free(EventSchedule *schedule)
{
    free(schedule->runners);
    free(schedule);
}

/* An event that gives no time comes after one period, or early enough to be seen. */
static double first_time_ns(const Event *event, double duration_ns)
{
    if (!isnan(event->at_ns)) {
        return event->at_ns;
    }
    if (event->every_ns > 0 && (duration_ns == 0 || event->every_ns <= duration_ns / 2)) {
        return event->every_ns;
    }
    return duration_ns > 0 ? duration_ns / 4 : UNTIMED_START_NS;
}

void event_schedule_start(EventSchedule *schedule)
{
    const Simulation *simulation = schedule->simulation;
    for (int32_t i = 0; i < schedule->count; i++) {
        EventRunner *runner = &schedule->runners[i];
        set_due(runner, simulation->clock.now_ns +
                            first_time_ns(runner->settings, simulation->scenario->run.duration_ns));
    }
}

void event_schedule_stop(EventSchedule *schedule)
{
    for (int32_t i = 0; i < schedule->count; i++) {
        EventRunner *runner = &schedule->runners[i];
        timer_cancel(&runner->due);
        if (runner->running) {
            note_length(runner);
            tally_of(runner->client)->cut_short = runner->runs_to_show > 0;
        }
    }
}

int32_t event_schedule_runs_to_show(const EventSchedule *schedule)
{
    int32_t runs = 0;
    for (int32_t i = 0; i < schedule->count; i++) {
        runs += schedule->runners[i].runs_to_show;
    }
    return runs;
}

bool event_schedule_is_showing(const EventSchedule *schedule)
{
    for (int32_t i = 0; i < schedule->count; i++) {
        if (schedule->runners[i].runs_to_show > 0 && schedule->runners[i].running) {
            return true;
        }
    }
    return false;
}

double event_schedule_horizon_ns(const EventSchedule *schedule)
{
    const TimerHeap *pending = &schedule->simulation->clock.pending;
    double horizon_ns = 0;
    for (int32_t i = 0; i < schedule->count; i++) {
        const EventRunner *runner = &schedule->runners[i];
        const Timer *resume = &runner->client->resume;
        if (runner->runs_to_show > 0 && !runner->running) {
            return 0; /* it may stop the clients, and then time passes for free */
        }
        if (runner->runs_to_show > 0 && resume->heap == pending) {
            horizon_ns = fmax(horizon_ns, pending->entries[resume->position].time);
        }
    }
    return horizon_ns;
}

/* The next run to show, or the start of a repeated event that would still be running then. */
static double next_time_of_note_ns(const EventSchedule *schedule)
{
    const EventRunner *end = schedule->runners + schedule->count;
    double shown_ns = INFINITY;
    for (const EventRunner *runner = schedule->runners; runner < end; runner++) {
        shown_ns = runner->runs_to_show > 0 ? fmin(shown_ns, runner->due_ns) : shown_ns;
    }
    double time_ns = shown_ns;
    for (const EventRunner *runner = schedule->runners; runner < end; runner++) {
        if (runner->due.heap != NULL && runner->settings->every_ns > 0 &&
            runner->due_ns < shown_ns) {
            const double before_ns = fmod(shown_ns - runner->due_ns, runner->settings->every_ns);
            time_ns =
                before_ns < runner->longest_ns ? fmin(time_ns, shown_ns - before_ns) : time_ns;
        }
    }
    return time_ns;
}

void event_schedule_skip_ahead(EventSchedule *schedule, double lead_ns)
{
    const double now_ns = schedule->simulation->clock.now_ns;
    const double gap_ns = next_time_of_note_ns(schedule) - now_ns;
    if (gap_ns <= LONGEST_GAP_NS) {
        return;
    }
    for (int32_t i = 0; i < schedule->count; i++) {
        EventRunner *runner = &schedule->runners[i];
        if (runner->due.heap == NULL) {
            continue;
        }
        const double every_ns = runner->settings->every_ns;
        double due_ns = runner->due_ns - (gap_ns - lead_ns);
        if (due_ns < now_ns && every_ns > 0) {
            due_ns += ceil((now_ns - due_ns) / every_ns) * every_ns;
        }
        set_due(runner, fmax(now_ns, due_ns));
    }
}

/* False if one of them is still running. */
static bool stop_repeating(EventSchedule *schedule)
{
    bool is_quiet = true;
    schedule->is_staging = true;
    for (int32_t i = 0; i < schedule->count; i++) {
        timer_cancel(&schedule->runners[i].due);
        is_quiet = is_quiet && !schedule->runners[i].running;
    }
    return is_quiet;
}

bool event_schedule_stage_meeting(EventSchedule *schedule)
{
    const Simulation *simulation = schedule->simulation;
    for (; schedule->next_pair < schedule->count * schedule->count; schedule->next_pair++) {
        EventRunner *first = &schedule->runners[schedule->next_pair / schedule->count];
        EventRunner *second = &schedule->runners[schedule->next_pair % schedule->count];
        Meeting meeting;
        if (!events_meet(simulation->scenario, first->settings, second->settings,
                         tally_of(first->client)->first_ns, &meeting) ||
            meeting.at_once) {
            continue;
        }
        if (stop_repeating(schedule)) {
            first->runs_to_show = second->runs_to_show = 1;
            set_due(first, simulation->clock.now_ns);
            set_due(second, simulation->clock.now_ns + meeting.offset_ns);
            schedule->next_pair++;
        }
        return true;
    }
    return false;
}
