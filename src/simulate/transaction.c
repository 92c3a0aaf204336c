#include "simulate/transaction.h"

#include "simulate/lock_walk.h"
#include "simulate/relation_locks.h"
#include "simulate/waiting.h"

/* Each stage returns whether the client must wait before the next one. */

static bool is_remote(const Client *client)
{
    return client->group->settings->host == HOST_REMOTE;
}

static bool claim_thread(Client *client)
{
    ClientThread *thread = client->thread;
    if (!client->group->shares_threads) {
        client->stage = STAGE_SEND; /* its own work goes with a later stage */
        return false;
    }
    if (!thread->busy) {
        thread->busy = true;
        return false;
    }
    wait_begin(client, WAIT_CLIENT_THREAD, 0);
    wait_queue_push(&thread->clients, &client->queued);
    return true;
}

static bool work_on_thread(Client *client)
{
    const double work_ns = client->exchange->client_ns * client->jitter;
    return is_remote(client) ? spend_off_cpu(client, work_ns, WAIT_NONE, 0)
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
    const Exchange *exchange = client->exchange;
    double own_ns = 2 * client->simulation->setup->contention.wake_up_ns * exchange->round_trips;
    if (group->shares_threads) {
        pass_thread_on(client->thread);
    } else if (is_remote(client)) {
        own_ns += exchange->client_ns * client->jitter;
    }
    const double network_ns =
        is_remote(client) ? group->settings->round_trip_ns * exchange->round_trips : 0;
    return spend_off_cpu(client, own_ns + network_ns, network_ns > 0 ? WAIT_CLIENT : WAIT_NONE,
                         own_ns);
}

static bool begin_statement(Client *client)
{
    Simulation *simulation = client->simulation;
    const double timeout_ns = simulation->scenario->server.statement_timeout_ns;
    if (timeout_ns > 0 && client->exchange->statement != NULL &&
        client->statement_timeout.heap == NULL) {
        clock_after(&simulation->clock, &client->statement_timeout, timeout_ns);
    }
    return simulation->relation_locks != NULL && relation_locks_acquire(client);
}

static void take_lock_space(Client *client, int32_t locks, bool takes_xid)
{
    if ((locks > 0 || takes_xid) && client->outcome == OUTCOME_DONE &&
        !lock_space_take(&client->simulation->lock_space, &client->holding, locks, takes_xid)) {
        client->outcome = OUTCOME_LOCK_TABLE_FULL;
    }
}

static bool visit_lane(Client *client, Lane lane, double units, WaitEvent event)
{
    Simulation *simulation = client->simulation;
    const double unit_ns = simulation->setup->contention.unit_ns[lane];
    if (units * unit_ns <= 0) {
        return false;
    }
    wait_begin(client, event, units * client->jitter * unit_ns);
    processor_run(&simulation->processor, (int32_t)lane, units * client->jitter, &client->resume);
    return true;
}

/* A backend in the middle of its burst holds half of its locks, on average. */
static bool take_shared_locks(Client *client)
{
    take_lock_space(client, client->shared_locks / 2, false);
    if (client->simulation->walks != NULL) {
        return lock_walk_acquire(client);
    }
    return visit_lane(client, LANE_LOCKS, client->shared_locks, WAIT_LOCK_MANAGER);
}

static bool work_on_server(Client *client)
{
    const Simulation *simulation = client->simulation;
    const Exchange *exchange = client->exchange;
    const double *unit_ns = simulation->setup->contention.unit_ns;
    take_lock_space(client, client->shared_locks - client->shared_locks / 2, exchange->takes_xid);
    const double elsewhere_ns =
        exchange->page_faults * unit_ns[LANE_FAULTS] +
        exchange->file_reopens * unit_ns[LANE_REOPENS] +
        (simulation->walks != NULL ? lock_walk_ns(client)
                                   : exchange->shared_locks * unit_ns[LANE_LOCKS]);
    double work_ns = exchange->server_ns > elsewhere_ns ? exchange->server_ns - elsewhere_ns : 0;
    if (!client->group->shares_threads && !is_remote(client)) {
        work_ns += exchange->client_ns;
    }
    const double transfer_ns =
        client->shared_locks * simulation->setup->contention.latch_transfer_ns;
    if (transfer_ns > 0) {
        wait_add(client, WAIT_LOCK_MANAGER, transfer_ns * client->jitter);
    }
    work_ns += transfer_ns + client->own_ns;
    client->own_ns = 0;
    if (client->outcome != OUTCOME_DONE) {
        client->stage = STAGE_END;
    }
    return spend_on_cpu(client, work_ns * client->jitter);
}

static bool wait_as_scripted(Client *client)
{
    const Exchange *exchange = client->exchange;
    if (exchange->wait_ns <= 0) {
        return false;
    }
    WaitEvent event = WAIT_CLIENT;
    if (exchange->statement != NULL) {
        event = exchange->statement->sleep_ns > 0 ? WAIT_PG_SLEEP : WAIT_EXTRA;
    }
    return spend_off_cpu(client, exchange->wait_ns, event, 0);
}

static void begin_flush(Simulation *simulation)
{
    GroupCommit *commits = &simulation->commits;
    commits->flushing = commits->next;
    commits->next = (WaitQueue){0};
    if (commits->flushing.first != NULL) {
        clock_after(&simulation->clock, &commits->flushed, simulation->setup->contention.flush_ns);
    }
}

static void end_flush(void *owner)
{
    Simulation *simulation = owner;
    while (simulation->commits.flushing.first != NULL) {
        wake(wait_queue_pop(&simulation->commits.flushing));
    }
    begin_flush(simulation);
}

void group_commit_init(Simulation *simulation)
{
    simulation->commits.flushed = (Timer){.fire = end_flush, .owner = simulation};
}

static void stop_statement_timeout(Client *client)
{
    if (client->statement_timeout.heap != NULL) {
        timer_cancel(&client->statement_timeout);
    }
}

static bool flush_log(Client *client)
{
    Simulation *simulation = client->simulation;
    const double flush_ns = simulation->setup->contention.flush_ns;
    stop_statement_timeout(client);
    if (!client->exchange->flushes_wal || flush_ns <= 0) {
        return false;
    }
    if (simulation->lone) {
        return spend_off_cpu(client, flush_ns, WAIT_WAL_FLUSH, 0);
    }
    wait_begin(client, WAIT_WAL_FLUSH, 0);
    wait_queue_push(&simulation->commits.next, &client->queued);
    if (simulation->commits.flushed.heap == NULL) {
        begin_flush(simulation);
    }
    return true;
}

static void release_all(Client *client)
{
    Simulation *simulation = client->simulation;
    if (client->holding.relations > 0 || client->holding.has_xid) {
        lock_space_release(&simulation->lock_space, &client->holding);
    }
    if (simulation->relation_locks != NULL) {
        relation_locks_end_transaction(client);
    }
}

static void enter_exchange(Client *client, const Exchange *exchange)
{
    const Trace *trace = client->trace;
    client->exchange = exchange;
    if (exchange == trace->exchanges + trace->exchange_count) {
        client->stage = STAGE_END;
        return;
    }
    client->stage = STAGE_CLAIM_THREAD;
    client->shared_locks = exchange->shared_locks;
}

static void leave_exchange(Client *client)
{
    Simulation *simulation = client->simulation;
    const Exchange *exchange = client->exchange;
    if (exchange->ends_transaction) {
        release_all(client);
    } else {
        lock_space_give_back(&simulation->lock_space, &client->holding,
                             exchange->transient_shared_locks);
        if (simulation->relation_locks != NULL) {
            relation_locks_end_statement(client);
        }
    }
    enter_exchange(client, exchange + 1);
}

static void end(Client *client)
{
    stop_statement_timeout(client);
    release_all(client);
    if (client->simulation->walks != NULL) {
        lock_walk_forget(client);
    }
    client->ended(client, client->outcome);
}

/* If the client stands before that stage, it now stands after it. */
static bool passes(Client *client, Stage stage)
{
    if (client->stage != stage) {
        return false;
    }
    client->stage = stage + 1;
    return true;
}

/* A chain of tests, which compiles to straight code where a switch would jump for each stage. */
static bool waits_in_exchange(Client *client)
{
    const Exchange *exchange = client->exchange;
    return (passes(client, STAGE_CLAIM_THREAD) && claim_thread(client)) ||
           (passes(client, STAGE_CLIENT_WORK) && work_on_thread(client)) ||
           (passes(client, STAGE_SEND) && send(client)) ||
           (passes(client, STAGE_RELATION_LOCKS) && begin_statement(client)) ||
           (passes(client, STAGE_SHARED_LOCKS) && take_shared_locks(client)) ||
           (passes(client, STAGE_SERVER_WORK) && work_on_server(client)) ||
           (passes(client, STAGE_PAGE_FAULTS) &&
            visit_lane(client, LANE_FAULTS, exchange->page_faults, WAIT_PAGE_FAULT)) ||
           (passes(client, STAGE_FILE_REOPENS) &&
            visit_lane(client, LANE_REOPENS, exchange->file_reopens, WAIT_FILE_REOPEN)) ||
           (passes(client, STAGE_WAIT) && wait_as_scripted(client)) ||
           (passes(client, STAGE_FLUSH) && flush_log(client)) ||
           (passes(client, STAGE_RELEASE) && client->simulation->walks != NULL &&
            lock_walk_release(client));
}

/* True if the client waits; false if it has reached the end. */
static bool play(Client *client)
{
    while (client->stage != STAGE_END) {
        if (waits_in_exchange(client)) {
            return true;
        }
        if (client->stage == STAGE_NEXT_EXCHANGE) {
            leave_exchange(client);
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
    if (client->outcome == OUTCOME_DONE) {
        client->outcome = OUTCOME_STATEMENT_TIMEOUT;
    }
    if (simulation->walks != NULL && lock_walk_in_progress(client)) {
        return; /* a latch cannot be interrupted: the walk stops at its next lock */
    }
    if (!processor_cancel(&simulation->processor, &client->resume)) {
        timer_cancel(&client->resume);
    }
    wait_end(client);
    end(client);
}

void transaction_init(Client *client)
{
    client->resume.owner = client;
    client->queued.owner = client;
    client->waiting = WAIT_NONE;
    client->statement_timeout = (Timer){.fire = time_out_statement, .owner = client};
}

void transaction_begin(Client *client)
{
    Simulation *simulation = client->simulation;
    gsl_rng *const *streams = client->group->streams;
    Transaction transaction;
    if (!session_run(client->backend->session, client->script, streams[STREAM_KEYS],
                     simulation->clock.now_ns, &transaction, simulation->error)) {
        simulation->failed = true;
        return;
    }
    client->resume.fire = resume;
    client->trace = transaction.trace;
    client->own_ns = transaction.own_ns;
    client->owed_ns = 0;
    client->jitter = jitter_draw(&simulation->setup->jitter, streams[STREAM_JITTER]);
    client->outcome = OUTCOME_DONE;
    client->holding.shared =
        transaction.trace->same_relations ? &simulation->script_relations[client->script] : NULL;
    enter_exchange(client, transaction.trace->exchanges);
    /* It ends through the clock even if it took no time, or such transactions would nest. */
    if (!play(client)) {
        clock_after(&simulation->clock, &client->resume, client->owed_ns);
    }
}
