#include "simulate/simulation.h"

#include "simulate/disk.h"
#include "simulate/epochs.h"
#include "simulate/events.h"
#include "simulate/lock_walk.h"
#include "simulate/relation_locks.h"
#include "simulate/row_waits.h"
#include "simulate/stations.h"
#include "simulate/transaction.h"

#include <math.h>
#include <stdlib.h>

/* A lock pace is worked out again once a hold has changed by this share. */
static const double STALE_DRIFT = 0.03;

double simulation_busy_cpu_ns(Simulation *simulation)
{
    const double now_ns = simulation->clock.now_ns;
    simulation->busy_cpu_ns += simulation->busy_cpus * (now_ns - simulation->busy_since_ns);
    simulation->busy_since_ns = now_ns;
    return simulation->busy_cpu_ns;
}

static LockPace lock_pace(Simulation *simulation, int32_t contenders)
{
    const Contention *contention = &simulation->setup->contention;
    if (simulation->walks != NULL) { /* the lane has only latch holders, and counts nanoseconds */
        return (LockPace){.lock_ns = fmax(1, contenders / contention->cpus),
                          .busy_cpus = fmin(contenders, contention->cpus)};
    }
    KnownPace *known = &simulation->lock_paces[contenders];
    const LockStation *station = &contention->locks;
    const LockLoad load = {contenders, (double)simulation->lock_space.proclocks};
    const double drift_ns = fabs(load.entries - known->entries) * station->entry_ns;
    const double hold_ns = station->own_hold_ns + station->acquire_transfer_ns;
    if (contenders > 0 && (known->pace.lock_ns == 0 || drift_ns > STALE_DRIFT * hold_ns)) {
        const LockPace nearby = known->pace.lock_ns > 0 ? known->pace : known[-1].pace;
        *known = (KnownPace){lock_station_pace(station, load, nearby), load.entries};
    }
    return known->pace;
}

static void set_paces(void *owner, const int32_t *jobs, double *pace_ns)
{
    Simulation *simulation = owner;
    double counts[LANE_COUNT];
    for (int32_t lane = 0; lane < LANE_COUNT; lane++) {
        counts[lane] = jobs[lane];
    }
    (void)simulation_busy_cpu_ns(simulation);
    simulation->busy_cpus = contention_paces(&simulation->setup->contention, counts,
                                             lock_pace(simulation, jobs[LANE_LOCKS]), pace_ns);
    if (pace_ns[LANE_CPU] < simulation->least_cpu_pace) {
        pace_ns[LANE_CPU] = simulation->least_cpu_pace;
    }
}

static void add_backends(Simulation *simulation, Group *group, int32_t count, int32_t first_id)
{
    group->backends = NEW(BackendSlot, count);
    group->backend_count = count;
    for (int32_t i = 0; i < count; i++) {
        BackendSlot *backend = &group->backends[i];
        backend->session = warm_session_new(simulation->setup->cluster, group->index, first_id + i);
        backend->idle.owner = backend;
        backend->id = first_id + i;
        if (group->pooled) {
            wait_queue_push(&group->idle_backends, &backend->idle);
        }
    }
}

static void add_group(Simulation *simulation, Group *group, int32_t clients, int32_t first_id)
{
    const ClientGroup *settings = group->settings;
    for (int32_t stream = 0; stream < STREAM_COUNT; stream++) {
        group->streams[stream] = random_stream_new();
    }
    group->pooled = settings->pool_size > 0;
    add_backends(simulation, group, group->pooled ? client_group_backends(settings) : clients,
                 first_id);
    group->shares_threads = settings->threads > 0 && settings->threads < clients;
    group->thread_count = group->shares_threads ? settings->threads : clients;
    group->threads = NEW(ClientThread, group->thread_count);
    if (settings->rate_per_s > 0) {
        group->arrival_gap_ns = 1e9 * group->thread_count / settings->rate_per_s;
    }
    for (int32_t i = 0; i < clients; i++) {
        Client *client = &simulation->clients[first_id + i];
        *client = (Client){
            .simulation = simulation,
            .group = group,
            .thread = &group->threads[i % group->thread_count],
            .backend = group->pooled ? NULL : &group->backends[i],
            .id = first_id + i,
            .usual_lock_timeout_ns = simulation->scenario->server.lock_timeout_ns,
        };
        transaction_init(client);
    }
}

static void add_groups(Simulation *simulation)
{
    static const ClientGroup event_settings = {.name = "events"};
    const Scenario *scenario = simulation->scenario;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        simulation->client_count += scenario->groups[i].clients;
    }
    simulation->clients = NEW(Client, simulation->client_count + scenario->event_count);
    simulation->groups = NEW(Group, scenario->group_count + 1);
    int32_t first_id = 0;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        const ClientGroup *settings = &scenario->groups[i];
        const bool dealt = scenario->run.duration_ns == 0 && settings->rate_per_s == 0 &&
                           scenario->event_count == 0;
        simulation->groups[i] = (Group){
            .settings = settings, .index = i, .deck = script_deck_make(scenario, settings, dealt)};
        add_group(simulation, &simulation->groups[i], settings->clients, first_id);
        first_id += settings->clients;
    }
    Group *events = &simulation->groups[scenario->group_count];
    *events = (Group){.settings = &event_settings, .index = EVENT_GROUP};
    add_group(simulation, events, scenario->event_count, first_id);
}

static bool has_statement_timeout(const Scenario *scenario)
{
    bool has_any = scenario->server.statement_timeout_ns > 0;
    for (int32_t i = 0; i < scenario->script_count; i++) {
        for (int32_t j = 0; j < scenario->scripts[i].statement_count; j++) {
            has_any |= scenario->scripts[i].statements[j].statement_timeout_ns > 0;
        }
    }
    return has_any;
}

Simulation *simulation_new(const Setup *setup, Error *error)
{
    const Scenario *scenario = setup->scenario;
    Simulation *simulation = NEW(Simulation, 1);
    *simulation = (Simulation){
        .scenario = scenario,
        .setup = setup,
        .lock_space = {.table = lock_table_space(scenario),
                       .catalog_relations =
                           catalog_relation_count(cluster_catalog(setup->cluster))},
        .script_relations = NEW(SharedRelations, scenario->script_count),
        .epochs = epochs_make(setup->cluster),
        .long_run_ns = INFINITY,
        .weight = 1,
        .error = error,
    };
    processor_init(&simulation->processor, &simulation->clock, set_paces, simulation);
    batch_queues_init(simulation);
    disk_init(simulation);
    add_groups(simulation);
    const int32_t sessions = simulation->client_count + scenario->event_count;
    simulation->lock_paces = NEW(KnownPace, sessions + 1);
    simulation->relation_locks = relation_locks_new(simulation, sessions);
    simulation->row_waits = row_waits_new(simulation, sessions);
    simulation->events = event_schedule_new(simulation);
    if (scenario->run.exact && setup->contention.is_parallel) {
        simulation->walks = lock_walks_new(simulation, sessions);
    }
    simulation->lone = sessions == 1 && !scenario->run.exact &&
                       simulation->relation_locks == NULL && scenario->run.timeline_step_ns == 0 &&
                       !has_statement_timeout(scenario);
    return simulation;
}

static void free_group(Group *group)
{
    for (int32_t stream = 0; stream < STREAM_COUNT; stream++) {
        gsl_rng_free(group->streams[stream]);
    }
    for (int32_t i = 0; i < group->backend_count; i++) {
        if (group->backends[i].unmarked.tables != NULL) {
            pending_stats_free(&group->backends[i].unmarked);
        }
        session_free(group->backends[i].session);
    }
    script_deck_free(&group->deck);
    free(group->backends);
    free(group->threads);
}

void simulation_free(Simulation *simulation)
{
    lock_walks_free(simulation->walks);
    event_schedule_free(simulation->events);
    row_waits_free(simulation->row_waits);
    relation_locks_free(simulation->relation_locks);
    for (int32_t i = 0; i <= simulation->scenario->group_count; i++) {
        free_group(&simulation->groups[i]);
    }
    for (int32_t i = 0; i < simulation->client_count + simulation->scenario->event_count; i++) {
        trace_buffer_free(&simulation->clients[i].own_trace);
    }
    epochs_free(&simulation->epochs);
    processor_free(&simulation->processor);
    processor_free(&simulation->disk);
    clock_free(&simulation->clock);
    free(simulation->lock_paces);
    free(simulation->groups);
    free(simulation->clients);
    free(simulation->script_relations);
    free(simulation);
}

void simulation_seed(Simulation *simulation, uint32_t replication)
{
    for (int32_t i = 0; i <= simulation->scenario->group_count; i++) {
        const Group *group = &simulation->groups[i];
        for (int32_t stream = 0; stream < STREAM_COUNT; stream++) {
            const int32_t purpose = (group->index - EVENT_GROUP) * STREAM_COUNT + stream;
            random_stream_seed(group->streams[stream], simulation->scenario->run.seed, replication,
                               (uint32_t)purpose);
        }
    }
}
