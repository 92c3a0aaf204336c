#include "simulate/transaction.h"

#include "schema/partition_link.h"
#include "simulate/disk.h"
#include "simulate/epochs.h"
#include "simulate/lock_walk.h"
#include "simulate/pool.h"
#include "simulate/relation_locks.h"
#include "simulate/row_waits.h"
#include "simulate/stations.h"
#include "simulate/waiting.h"
#include "sql/fragments.h"

#include <math.h>
#include <strings.h>

/* Each part of a step returns whether the client must wait before the next one. */

static bool is_remote(const Client *client)
{
    return client->group->settings->host == HOST_REMOTE;
}

/* Between two transactions of a script, and in a pause there, the backend serves other clients. */
static bool claim_backend(Client *client)
{
    if (!client->group->pooled) {
        return false;
    }
    if (client->step->statement == NULL) {
        if (!client->in_transaction) {
            pool_release(client);
        }
        return false;
    }
    client->in_transaction = true;
    return pool_claim(client);
}

static bool claim_thread(Client *client)
{
    ClientThread *thread = client->thread;
    if (!client->group->shares_threads) {
        return false;
    }
    if (!thread->busy) {
        thread->busy = true;
        return false;
    }
    wait_begin(client, RESOURCE_CLIENT_THREAD, 0);
    wait_queue_push(&thread->clients, &client->queued);
    return true;
}

static bool work_on_thread(Client *client)
{
    const double work_ns = client->step->cpu_ns * client->jitter;
    if (!client->group->shares_threads) {
        return false; /* It saves an event to do this work together with the next wait. */
    }
    return is_remote(client) ? spend_off_cpu(client, work_ns, RESOURCE_NONE, 0)
                             : spend_on_cpu(client, work_ns);
}

static void pass_thread_on(ClientThread *thread)
{
    Client *next = wait_queue_pop(&thread->clients);
    thread->busy = next != NULL;
    if (next != NULL) {
        wake(next);
    }
}

static bool send(Client *client)
{
    const Group *group = client->group;
    const Step *step = client->step;
    double own_ns = 2 * client->simulation->setup->contention.wake_up_ns * step->round_trips;
    if (group->shares_threads) {
        pass_thread_on(client->thread);
    } else if (is_remote(client)) {
        own_ns += step->cpu_ns * client->jitter;
    } else {
        client->client_ns = step->cpu_ns;
    }
    const double network_ns =
        is_remote(client) ? group->settings->round_trip_ns * step->round_trips : 0;
    return spend_off_cpu(client, own_ns + network_ns,
                         network_ns > 0 ? RESOURCE_CLIENT : RESOURCE_NONE, own_ns);
}

static bool begin_statement(Client *client)
{
    Simulation *simulation = client->simulation;
    const Statement *statement = client->step->statement;
    if (client->cluster->storage.uses_disk && statement != NULL && statement_is_query(statement)) {
        client->unread = statement;
    }
    if (simulation->row_waits != NULL) {
        row_waits_next_statement(client);
    }
    if (statement == NULL) {
        return false;
    }
    const double timeout_ns = isnan(statement->statement_timeout_ns)
                                  ? simulation->scenario->server.statement_timeout_ns
                                  : statement->statement_timeout_ns;
    client->lock_timeout_ns = isnan(statement->lock_timeout_ns) ? client->usual_lock_timeout_ns
                                                                : statement->lock_timeout_ns;
    client->keeps_snapshot |= statement->keeps_snapshot;
    /* An index build passes over a VACUUM and over other concurrent builds. */
    client->has_snapshot |=
        (statement_is_query(statement) || statement_is_maintenance(statement)) &&
        statement->kind != STATEMENT_LOCK && !statement->needs_own_transaction;
    if (timeout_ns > 0 && client->statement_timeout.heap == NULL) {
        clock_after(&simulation->clock, &client->statement_timeout, timeout_ns);
    }
    return false;
}

static void take_lock_space(Client *client, int32_t locks, bool takes_xid)
{
    if ((locks > 0 || takes_xid) && client->outcome == FAILURE_NONE &&
        !lock_space_take(&client->simulation->lock_space, &client->holding, locks, takes_xid)) {
        client->outcome = FAILURE_LOCK_TABLE_FULL;
    }
}

/* A backend in the middle of its burst holds half of its locks, on average. */
static bool take_shared_locks(Client *client)
{
    const int32_t locks = client->step->shared_locks + client->displaced_locks;
    take_lock_space(client, locks / 2, false);
    if (client->simulation->walks != NULL) {
        return lock_walk_acquire(client);
    }
    return locks > 0 && station_visit(client, RESOURCE_LOCK_MANAGER, locks);
}

static bool work_on_server(Client *client)
{
    const Simulation *simulation = client->simulation;
    const Step *step = client->step;
    const Contention *contention = &simulation->setup->contention;
    const Station *latches = &contention->lanes[LANE_LOCKS];
    const int32_t locks = step->shared_locks + client->displaced_locks;
    take_lock_space(client, locks - locks / 2, step->takes_xid);
    const double elsewhere_ns =
        stations_cpu_ns(contention, step) +
        (simulation->walks != NULL ? lock_walk_ns(client) : step->shared_locks * latches->unit_ns);
    double work_ns = step->cpu_ns > elsewhere_ns ? step->cpu_ns - elsewhere_ns : 0;
    if (simulation->row_waits != NULL) {
        work_ns = row_waits_put_off(client, work_ns);
    }
    work_ns += client->client_ns;
    const double transfer_ns = locks * latches->transfer_ns;
    if (transfer_ns > 0) {
        wait_add(client, RESOURCE_LOCK_MANAGER, transfer_ns * client->jitter);
    }
    work_ns += transfer_ns + client->own_ns;
    client->own_ns = client->client_ns = 0;
    client->displaced_locks = 0;
    if (client->outcome != FAILURE_NONE) {
        client->part = PART_OVER;
    }
    return spend_on_cpu(client, work_ns * client->jitter);
}

static bool use_resources(Client *client)
{
    while (client->unused_resources != 0 && client->part != PART_OVER) {
        const Resource resource = (Resource)(ffs((int)client->unused_resources) - 1);
        client->unused_resources &= client->unused_resources - 1;
        if (station_visit(client, resource, client->step->units[resource])) {
            return true;
        }
    }
    return false;
}

static void stop_statement_timeout(Client *client)
{
    if (client->statement_timeout.heap != NULL) {
        timer_cancel(&client->statement_timeout);
    }
}

static void release_all(Client *client)
{
    Simulation *simulation = client->simulation;
    client->has_snapshot = client->keeps_snapshot = false;
    if (client->holding.relations > 0 || client->holding.objects > 0 || client->holding.has_xid) {
        lock_space_release(&simulation->lock_space, &client->holding);
    }
    if (simulation->relation_locks != NULL) {
        relation_locks_end_transaction(client);
    }
    if (simulation->row_waits != NULL) {
        row_waits_end_transaction(client);
    }
}

static void release_some(Client *client)
{
    Simulation *simulation = client->simulation;
    lock_space_give_back(&simulation->lock_space, &client->holding, client->step->shared_locks);
    if (client->step->object_locks > 0) {
        lock_space_give_back_objects(&simulation->lock_space, &client->holding,
                                     client->step->object_locks);
    }
    if (simulation->relation_locks != NULL) {
        relation_locks_release(client);
    }
}

static void end(Client *client)
{
    stop_statement_timeout(client);
    release_all(client);
    client->is_playing = false;
    if (client->trace->has_commands) {
        relation_locks_end_script(client);
    }
    if (client->simulation->walks != NULL) {
        lock_walk_forget(client);
    }
    client->ended(client, client->outcome);
}

/* If the client stands before that part of its step, it now stands after it. */
static bool passes(Client *client, int32_t part)
{
    if (client->part != part) {
        return false;
    }
    client->part = part + 1;
    return true;
}

static bool release_locks(Client *client)
{
    const Step *step = client->step;
    if (!step->inside_command) {
        stop_statement_timeout(client);
    }
    if (use_resources(client) || (passes(client, 0) && client->simulation->walks != NULL &&
                                  !step->inside_command && lock_walk_release(client))) {
        return true;
    }
    if (client->part != PART_OVER && client->trace->has_commands && step->action == TRACE_COMMIT &&
        !step->rolls_back) {
        epochs_commit(client);
    }
    if (client->part == PART_OVER) {
        return false;
    }
    if (step->action == TRACE_COMMIT && !step->inside_command) {
        release_all(client);
        client->in_transaction = false;
        pool_release(client);
    } else {
        client->has_snapshot &= client->keeps_snapshot;
        release_some(client);
    }
    return false;
}

/* True if the client must wait. It is then called again, and goes on where it stopped. */
static bool take_step(Client *client)
{
    switch (client->step->action) {
    case TRACE_SEND:
        return (passes(client, 0) && claim_backend(client)) ||
               (passes(client, 1) && claim_thread(client)) ||
               (passes(client, 2) && work_on_thread(client)) ||
               (passes(client, 3) && send(client)) || begin_statement(client);
    case TRACE_LOCK:
        return client->simulation->relation_locks != NULL && relation_locks_acquire(client);
    case TRACE_WORK:
        if (client->step->inside_command) {
            return (client->simulation->row_waits != NULL && row_waits_go_on(client)) ||
                   (passes(client, 0) && spend_on_cpu(client, client->step->cpu_ns));
        }
        return (passes(client, 0) && take_shared_locks(client)) ||
               (client->unread != NULL && disk_read_pages(client)) ||
               (client->owes_writes && disk_write_pages(client)) ||
               (passes(client, 1) && work_on_server(client)) ||
               (client->simulation->row_waits != NULL && row_waits_go_on(client)) ||
               use_resources(client);
    case TRACE_WAIT:
        return use_resources(client);
    case TRACE_INVALIDATE:
    case TRACE_INVALIDATE_PLANS:
        return false; /* the commit looks back for these */
    case TRACE_WAIT_FOR_LOCKERS:
    case TRACE_WAIT_FOR_SNAPSHOTS:
        return relation_locks_await_others(client);
    case TRACE_REFUSAL:
        client->refusal = client->trace->refused->refusal->message;
        client->outcome = FAILURE_REFUSED;
        client->part = PART_OVER;
        return false;
    case TRACE_UNLOCK:
        release_some(client);
        return false;
    case TRACE_END_STATEMENT:
    case TRACE_COMMIT:
        return release_locks(client);
    }
    return false;
}

static void enter_step(Client *client, const Step *step)
{
    const bool is_last = step == client->trace->steps + client->trace->step_count;
    client->step = step;
    client->part = is_last ? PART_OVER : 0;
    client->unused_resources = is_last ? 0 : step->resources;
}

/* True if the client waits; false if it has reached the end. */
static bool play(Client *client)
{
    while (client->part != PART_OVER) {
        if (take_step(client)) {
            return true;
        }
        if (client->part != PART_OVER) {
            enter_step(client, client->step + 1);
        }
    }
    return false;
}

static void resume(void *owner)
{
    Client *client = owner;
    wait_end(client);
    if (!play(client)) {
        end(client);
    }
}

static void time_out_statement(void *owner)
{
    Client *client = owner;
    Simulation *simulation = client->simulation;
    if (client->outcome == FAILURE_NONE) {
        client->outcome = FAILURE_STATEMENT_TIMEOUT;
    }
    if (client->waiting == RESOURCE_WAL_FLUSH) {
        client->part = PART_OVER; /* a commit inside a command: it ends when its flush is done */
        return;
    }
    if (simulation->walks != NULL && lock_walk_in_progress(client)) {
        return; /* a latch cannot be interrupted: the walk stops at its next lock */
    }
    if (!processor_cancel(&simulation->processor, &client->resume) &&
        !processor_cancel(&simulation->disk, &client->resume)) {
        timer_cancel(&client->resume);
    }
    wait_end(client);
    end(client);
}

const char *transaction_remains(const Client *client)
{
    const Trace *trace = client->trace;
    const Step *step = client->step;
    bool has_committed = false;
    if (client->outcome == FAILURE_REFUSED || step == trace->steps + trace->step_count) {
        return NULL;
    }
    for (; step > trace->steps && step->action != TRACE_SEND; step--) {
        has_committed |= step->action == TRACE_COMMIT && step->inside_command;
    }
    const char *sql = has_committed && step->statement != NULL ? step->statement->sql : "";
    if (partition_link_read(sql).is_concurrent) {
        return "an interrupted DETACH CONCURRENTLY leaves the partition pending, and a second one "
               "is refused: it takes DETACH PARTITION ... FINALIZE";
    }
    return token_is(token_at(sql), "create")
               ? "an interrupted CREATE INDEX CONCURRENTLY leaves an invalid index, which must be "
                 "dropped before another attempt"
               : NULL;
}

void transaction_init(Client *client)
{
    client->resume.owner = client;
    client->queued.owner = client;
    client->waiting = RESOURCE_NONE;
    client->statement_timeout = (Timer){.fire = time_out_statement, .owner = client};
}

static bool has_pause_between_transactions(const Trace *trace)
{
    for (int32_t i = 0; i + 1 < trace->step_count; i++) {
        const Step *step = &trace->steps[i];
        if (step->action == TRACE_COMMIT ||
            (step->action == TRACE_SEND && step->statement == NULL)) {
            return true;
        }
    }
    return false;
}

bool transaction_prepare(Client *client, Cluster *cluster, Transaction *transaction)
{
    Simulation *simulation = client->simulation;
    client->cluster = cluster;
    client->refusal = cluster->failures != NULL ? cluster->failures[client->script] : NULL;
    if (cluster->history != NULL) {
        epochs_update_session(client, cluster);
    }
    simulation->failed |=
        !session_run(client->backend->session, client->script, client->group->streams[STREAM_KEYS],
                     simulation->clock.now_ns, transaction, simulation->error);
    return !simulation->failed;
}

void transaction_play(Client *client, const Transaction *transaction)
{
    Simulation *simulation = client->simulation;
    if (simulation->row_waits != NULL) {
        row_waits_begin(client, transaction->rows);
        if (transaction->rows != NULL && !client->is_rare) {
            row_order_note(&simulation->row_order, transaction->rows);
        }
    }
    client->resume.fire = resume;
    client->trace = transaction->trace;
    client->in_transaction = false;
    if (client->group->pooled && has_pause_between_transactions(transaction->trace)) {
        trace_buffer_copy(&client->own_trace, transaction->trace);
        client->trace = &client->own_trace.trace;
    }
    client->own_ns = transaction->own_ns;
    client->unread = NULL;
    client->owes_writes = client->cluster->storage.uses_disk;
    client->owed_ns = client->client_ns = 0;
    client->displaced_locks = 0;
    client->jitter = jitter_draw(&simulation->setup->jitter, client->group->streams[STREAM_JITTER]);
    client->outcome = client->refusal != NULL ? FAILURE_REFUSED : FAILURE_NONE;
    client->holding.shared = transaction->trace->same_relations && !transaction->trace->has_commands
                                 ? &simulation->script_relations[client->script]
                                 : NULL;
    if (client->trace->has_commands) {
        relation_locks_begin_script(client);
    }
    client->is_playing = true;
    enter_step(client, client->trace->steps);
    /* It ends through the clock even if it took no time, or such transactions would nest. */
    if (!play(client)) {
        clock_after(&simulation->clock, &client->resume, client->owed_ns);
    }
}

void transaction_begin(Client *client)
{
    Simulation *simulation = client->simulation;
    Cluster *cluster = simulation->epochs.cluster;
    Transaction transaction;
    if (simulation->epochs.cluster_stage != simulation->epochs.stage) {
        cluster = epochs_cluster(simulation, true);
    }
    if (transaction_prepare(client, cluster, &transaction)) {
        transaction_play(client, &transaction);
    }
}
