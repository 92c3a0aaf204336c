#include "simulate/clients.h"

#include "simulate/accounting.h"
#include "simulate/pool.h"
#include "simulate/rare_marks.h"
#include "simulate/transaction.h"
#include "simulate/waiting.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* Skipped arrivals beyond this many are counted by their mean instead of being drawn. */
static const double MOST_SKIPS_DRAWN = 100;
static const double DRAINED_LAG_NS = 10e6;

static void renew_connection(const Client *client)
{
    const ClientGroup *settings = client->group->settings;
    BackendSlot *backend = client->backend;
    const double now_ns = client->simulation->clock.now_ns;
    /* Behind a pool, a client's reconnection does not reach the server. */
    const bool every_time = settings->connect_per_transaction && settings->pool_size == 0;
    if (every_time || now_ns >= backend->expires_ns) {
        session_reconnect(backend->session);
        backend->expires_ns = settings->connection_lifetime_ns > 0
                                  ? now_ns + settings->connection_lifetime_ns
                                  : INFINITY;
    }
}

static void use_backend(void *owner)
{
    Client *client = owner;
    wait_end(client);
    renew_connection(client);
    client->backend->session->client_id = client->id;
    if (client->is_rare && client->simulation->relation_locks == NULL) {
        rare_marks_expect(client->simulation, client->backend);
    }
    client->backend->runs++;
    transaction_begin(client);
}

static void begin(void *owner)
{
    Client *client = owner;
    Simulation *simulation = client->simulation;
    Group *group = client->group;
    const double now_ns = simulation->clock.now_ns;
    if (simulation->closing) {
        return;
    }
    if (client->has_waited) {
        client->has_waited = false;
        for (int32_t event = 0; event < RESOURCE_COUNT; event++) {
            client->wait_ns[event] = 0;
        }
    }
    if (group->arrival_gap_ns == 0) {
        client->started_ns = now_ns;
    } else if (client->started_ns < now_ns) {
        wait_add(client, RESOURCE_BACKLOG, now_ns - client->started_ns);
    }
    simulation->begun++;
    client->drawn_ns = now_ns;
    client->is_running = true;
    const DeckCard card = script_deck_draw(&group->deck, group->streams[STREAM_SCRIPTS]);
    group->deck.gap -= (double)(simulation->weight - 1);
    client->script = card.script;
    client->is_rare = card.is_rare;
    simulation->rare_begun += card.is_rare ? 1 : 0;
    client->resume.fire = use_backend;
    if (!pool_claim(client)) {
        use_backend(client);
    }
}

/* As pgbench -R: the schedule never slips, and what is already past the limit is never sent. */
static double take_next_arrival(const Client *client, double free_ns)
{
    const Group *group = client->group;
    ClientThread *thread = client->thread;
    gsl_rng *arrivals = group->streams[STREAM_ARRIVALS];
    const double limit_ns = group->settings->latency_limit_ns;
    const double earliest_ns = limit_ns > 0 ? free_ns - limit_ns : -INFINITY;
    double skipped = 0;
    if (earliest_ns - thread->scheduled_ns > MOST_SKIPS_DRAWN * group->arrival_gap_ns) {
        skipped = round((earliest_ns - thread->scheduled_ns) / group->arrival_gap_ns);
        thread->scheduled_ns = earliest_ns;
    }
    thread->scheduled_ns += gsl_ran_exponential(arrivals, group->arrival_gap_ns);
    while (thread->scheduled_ns < earliest_ns) {
        skipped++;
        thread->scheduled_ns += gsl_ran_exponential(arrivals, group->arrival_gap_ns);
    }
    if (client->simulation->tally != NULL) {
        client->simulation->tally->skipped[group->index] +=
            skipped * (double)client->simulation->weight;
    }
    return thread->scheduled_ns;
}

static void begin_when_due(Client *client, double free_ns)
{
    Simulation *simulation = client->simulation;
    Group *group = client->group;
    double due_ns = free_ns;
    if (group->arrival_gap_ns > 0) {
        client->started_ns = take_next_arrival(client, free_ns);
        if (client->started_ns >= free_ns) {
            group->on_time += simulation->weight;
            due_ns = client->started_ns + simulation->setup->contention.oversleep_ns;
            client->on_time_ns = due_ns;
        }
    } else {
        client->on_time_ns = due_ns;
    }
    if (due_ns > simulation->clock.now_ns) {
        client->resume.fire = begin;
        clock_at(&simulation->clock, &client->resume, due_ns);
    } else {
        begin(client);
    }
}

static void end(Client *client, Failure outcome)
{
    Simulation *simulation = client->simulation;
    Group *group = client->group;
    double free_ns = simulation->clock.now_ns;
    const double latency_ns = free_ns - client->started_ns;
    simulation->ended++;
    simulation->rare_ended += client->is_rare ? 1 : 0;
    group->ended += simulation->weight;
    if (latency_ns > simulation->slowest_ns) {
        simulation->slowest_ns = latency_ns;
    }
    client->is_running = false;
    client->ended_ns = free_ns;
    if (simulation->tally != NULL) {
        account_for_run(client);
    }
    if (simulation->timeline != NULL && outcome == FAILURE_NONE) {
        timeline_count_transaction(simulation->timeline, latency_ns);
    }
    pool_release(client);
    if (group->settings->think_time_ns > 0) {
        free_ns +=
            gsl_ran_exponential(group->streams[STREAM_ARRIVALS], group->settings->think_time_ns);
    }
    client->is_paused = group->is_paused;
    if (!client->is_paused) {
        begin_when_due(client, free_ns);
    }
}

void clients_resume(Simulation *simulation, Group *group, double served_ns)
{
    const double now_ns = simulation->clock.now_ns;
    const double cycle_ns =
        group->arrival_gap_ns > 0 ? 0 : simulation->setup->cycle_ns[group->index];
    group->is_paused = false;
    for (int32_t i = 0; i < group->thread_count; i++) {
        ClientThread *thread = &group->threads[i];
        thread->scheduled_ns =
            fmax(thread->scheduled_ns, fmin(now_ns, thread->scheduled_ns + served_ns));
    }
    int32_t position = 0;
    for (int32_t i = 0; i < simulation->client_count; i++) {
        Client *client = &simulation->clients[i];
        if (client->group == group && client->is_paused) {
            client->is_paused = false;
            begin_when_due(client, now_ns + cycle_ns * position++ / group->settings->clients);
        }
    }
}

/* With no warm-up, connections that have a lifetime all open together. */
static void age_connections(const Group *group, bool all_new)
{
    const double lifetime_ns = group->settings->connection_lifetime_ns;
    for (int32_t i = 0; i < group->backend_count; i++) {
        BackendSlot *backend = &group->backends[i];
        if (lifetime_ns == 0) {
            backend->expires_ns = INFINITY;
        } else if (!all_new) {
            backend->expires_ns = lifetime_ns * gsl_rng_uniform(group->streams[STREAM_ARRIVALS]);
        }
    }
}

/* Clients that start together stay together for long, so they start as a steady run would find
 * them: spread over one cycle, on connections of all ages. */
void clients_start(Simulation *simulation)
{
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        age_connections(&simulation->groups[i], simulation->scenario->run.warmup_ns == 0);
    }
    int32_t position = 0;
    for (int32_t i = 0; i < simulation->client_count; i++) {
        Client *client = &simulation->clients[i];
        const Group *group = client->group;
        position = i > 0 && client[-1].group == group ? position + 1 : 0;
        const double cycle_ns =
            group->arrival_gap_ns > 0 ? 0 : simulation->setup->cycle_ns[group->index];
        client->ended = end;
        begin_when_due(client, cycle_ns * position / group->settings->clients);
    }
}

double group_backlog(const Group *group, double now_ns)
{
    if (group->arrival_gap_ns == 0) {
        return 0;
    }
    const double limit_ns = group->settings->latency_limit_ns;
    double behind_ns = 0;
    for (int32_t i = 0; i < group->thread_count; i++) {
        const double lag_ns = fmax(0, now_ns - group->threads[i].scheduled_ns);
        behind_ns += limit_ns > 0 ? fmin(lag_ns, limit_ns) : lag_ns;
    }
    return behind_ns / group->arrival_gap_ns;
}

double clients_backlog(const Simulation *simulation)
{
    double backlog = 0;
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        backlog += group_backlog(&simulation->groups[i], simulation->clock.now_ns);
    }
    return backlog;
}

bool group_has_drained(const Group *group, double now_ns)
{
    const ClientGroup *settings = group->settings;
    return group_backlog(group, now_ns) <=
           settings->clients + settings->rate_per_s * DRAINED_LAG_NS / 1e9;
}

bool clients_have_drained(const Simulation *simulation)
{
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        if (!group_has_drained(&simulation->groups[i], simulation->clock.now_ns)) {
            return false;
        }
    }
    return true;
}
