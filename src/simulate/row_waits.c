#include "simulate/row_waits.h"

#include "postgres/locks/row_locks.h"
#include "postgres/session/row_demand.h"
#include "simulate/relation_locks.h"
#include "simulate/waiting.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Client *client;
    RowClaims claims;
    int32_t next_claim;
    int32_t statement;
    double put_off_ns;
    double owed_ns; /* CPU time for the wait that has just ended */
    bool is_waiting;
    double began_ns; /* the wait for the present holder, from which both timeouts count */
    bool has_checked;
    const Table *blamed; /* for its latest wait */
    double granted_ns;
    Timer alarm;
    /* The CPU time of waking to no avail, which it spends while it goes on waiting: */
    Timer vain_waking;
} RowWaiter;

struct RowWaits {
    Simulation *simulation;
    RowWaiter *waiters;
    int32_t waiter_count;
    RowWaitPrices prices;
    /* Those whom the latest commit has woken: */
    RowWaiter **granted;
    int32_t granted_count;
    RowWaiter **refused;
    int32_t refused_count;
};

static RowWaiter *waiter_of(const Client *client)
{
    return &client->simulation->row_waits->waiters[client->id];
}

static const RowClaim *awaited_claim(const RowWaiter *waiter)
{
    return &waiter->claims.items[waiter->next_claim - 1];
}

static double timeout_at_ns(const RowWaiter *waiter)
{
    const double own_ns = awaited_claim(waiter)->lock_timeout_ns;
    const double timeout_ns = isnan(own_ns) ? waiter->client->lock_timeout_ns : own_ns;
    return timeout_ns > 0 ? waiter->began_ns + timeout_ns : INFINITY;
}

static double check_at_ns(const RowWaiter *waiter)
{
    const Server *server = &waiter->client->simulation->scenario->server;
    return waiter->has_checked ? INFINITY : waiter->began_ns + server->deadlock_timeout_ns;
}

/* An alarm that is set is left to ring early, which saves moving it whenever the holder changes. */
static void set_alarm(RowWaiter *waiter)
{
    const double due_ns = fmin(timeout_at_ns(waiter), check_at_ns(waiter));
    if (waiter->alarm.heap == NULL && isfinite(due_ns)) {
        clock_at(&waiter->client->simulation->clock, &waiter->alarm, due_ns);
    }
}

static void wait_for_holder(RowWaiter *waiter)
{
    if (waiter->has_checked) {
        timer_cancel(&waiter->alarm);
    }
    waiter->is_waiting = true;
    waiter->began_ns = waiter->client->simulation->clock.now_ns;
    waiter->has_checked = false;
    set_alarm(waiter);
}

static void fail(Client *client, Failure outcome)
{
    client->outcome = outcome;
    client->part = PART_OVER;
}

static void ring(void *owner)
{
    RowWaiter *waiter = owner;
    Client *client = waiter->client;
    const Simulation *simulation = client->simulation;
    Failure outcome =
        simulation->clock.now_ns >= timeout_at_ns(waiter) ? FAILURE_LOCK_TIMEOUT : FAILURE_NONE;
    if (outcome == FAILURE_NONE && simulation->clock.now_ns >= check_at_ns(waiter)) {
        waiter->has_checked = true;
        if (row_locks_is_deadlocked(simulation->row_locks,
                                    relation_locks_manager(simulation->relation_locks),
                                    client->id)) {
            outcome = FAILURE_DEADLOCK;
        }
    }
    if (outcome == FAILURE_NONE) {
        set_alarm(waiter);
        return;
    }
    fail(client, outcome);
    row_waits_end_transaction(client);
    wake(client);
}

static void stop_waiting(RowWaiter *waiter)
{
    waiter->is_waiting = false;
    timer_cancel(&waiter->alarm);
}

/* A wait for one who had to wait meanwhile is put down to the table that held that one up. */
static void blame_table(RowWaiter *waiter, const RowWaiter *holder)
{
    const Client *client = waiter->client;
    const Simulation *simulation = client->simulation;
    const Schema *schema = &simulation->scenario->schema;
    waiter->blamed =
        holder->granted_ns > waiter->began_ns ? holder->blamed : awaited_claim(waiter)->table;
    waiter->granted_ns = simulation->clock.now_ns;
    for (int32_t i = 0; simulation->tally != NULL && i < schema->table_count; i++) {
        if (&schema->tables[i] == waiter->blamed) {
            simulation->setup->cluster->row_wait_ns[i] +=
                waiter->granted_ns - client->wait_began_ns;
        }
    }
}

/* An advisory lock has a queue, in which only the next is woken, and no timeout begins anew. */
static void end_wait(void *context, int32_t client_id, bool is_granted)
{
    RowWaits *waits = context;
    RowWaiter *waiter = &waits->waiters[client_id];
    const bool is_row = awaited_claim(waiter)->table != NULL;
    if (is_granted) {
        stop_waiting(waiter);
        waiter->owed_ns = waits->prices.sleep_ns + (is_row ? waits->prices.recheck_ns : 0);
        waits->granted[waits->granted_count++] = waiter;
    } else if (is_row) {
        wait_for_holder(waiter);
        waits->refused[waits->refused_count++] = waiter;
    }
}

static void do_nothing(void *owner)
{
    (void)owner;
}

/* A commit wakes all who wait for it, and they share the CPUs, though most find the row taken
 * again. As many of those as there are CPUs stand for the rest, so that it takes few events. */
static void wake_waiters(RowWaits *waits, const RowWaiter *holder)
{
    Simulation *simulation = waits->simulation;
    const Contention *contention = &simulation->setup->contention;
    const int32_t refused = waits->refused_count;
    const int32_t jobs = (int32_t)fmin(refused, contention->cpus);
    for (int32_t i = 0; i < jobs; i++) {
        Timer *done = &waits->refused[refused - 1 - i]->vain_waking;
        if (done->heap == NULL) {
            processor_run(&simulation->processor, LANE_CPU, waits->prices.sleep_ns * refused / jobs,
                          done);
        }
    }
    const double crowd_ns = waits->prices.sleep_ns * (refused - jobs) / contention->cpus;
    for (int32_t i = 0; i < waits->granted_count; i++) {
        blame_table(waits->granted[i], holder);
        clock_after(&simulation->clock, &waits->granted[i]->client->resume,
                    contention->wake_up_ns + crowd_ns);
    }
    waits->granted_count = waits->refused_count = 0;
}

RowWaits *row_waits_new(Simulation *simulation, int32_t client_count)
{
    const Cluster *cluster = simulation->setup->cluster;
    if (cluster->row_locking == NULL) {
        return NULL;
    }
    RowWaits *waits = NEW(RowWaits, 1);
    *waits = (RowWaits){.simulation = simulation,
                        .waiters = NEW(RowWaiter, client_count),
                        .waiter_count = client_count,
                        .prices = row_wait_prices(cluster_prices(cluster)),
                        .granted = NEW(RowWaiter *, client_count),
                        .refused = NEW(RowWaiter *, client_count)};
    for (int32_t i = 0; i < client_count; i++) {
        RowWaiter *waiter = &waits->waiters[i];
        waiter->client = &simulation->clients[i];
        waiter->alarm = (Timer){.fire = ring, .owner = waiter};
        waiter->vain_waking = (Timer){.fire = do_nothing};
    }
    simulation->row_locks = row_locks_new(client_count, end_wait, waits);
    return waits;
}

void row_waits_free(RowWaits *waits)
{
    if (waits == NULL) {
        return;
    }
    for (int32_t i = 0; i < waits->waiter_count; i++) {
        free(waits->waiters[i].claims.items);
    }
    row_locks_free(waits->simulation->row_locks);
    free(waits->waiters);
    free(waits->granted);
    free(waits->refused);
    free(waits);
}

void row_waits_begin(Client *client, const RowClaims *claims)
{
    RowWaiter *waiter = waiter_of(client);
    waiter->claims.count = waiter->next_claim = 0;
    waiter->statement = -1;
    waiter->put_off_ns = waiter->owed_ns = 0;
    for (int32_t i = 0; claims != NULL && i < claims->count; i++) {
        row_claims_add(&waiter->claims, &claims->items[i]);
    }
}

void row_waits_next_statement(Client *client)
{
    waiter_of(client)->statement++;
}

static const RowClaim *due_claim(const RowWaiter *waiter)
{
    const RowClaim *claim = waiter->next_claim < waiter->claims.count
                                ? &waiter->claims.items[waiter->next_claim]
                                : NULL;
    return claim != NULL && claim->statement <= waiter->statement ? claim : NULL;
}

double row_waits_put_off(Client *client, double work_ns)
{
    RowWaiter *waiter = waiter_of(client);
    const RowClaim *claim = due_claim(waiter);
    if (claim != NULL) {
        waiter->put_off_ns =
            fmin(work_ns, client->step->cpu_ns * row_locked_share(client->step, claim));
    }
    return work_ns - waiter->put_off_ns;
}

bool row_waits_go_on(Client *client)
{
    RowWaiter *waiter = waiter_of(client);
    const RowClaim *claim = NULL;
    double work_ns = waiter->owed_ns;
    waiter->owed_ns = 0;
    while (work_ns == 0 && client->part != PART_OVER && (claim = due_claim(waiter)) != NULL) {
        waiter->next_claim++;
        if (row_locks_acquire(client->simulation->row_locks, client->id, claim)) {
            continue;
        }
        if (claim->policy == ROW_NOWAIT) {
            fail(client, FAILURE_ROW_LOCKED);
        } else if (claim->policy == ROW_WAIT) {
            wait_begin(client, claim->table != NULL ? RESOURCE_ROW : RESOURCE_ADVISORY, 0);
            wait_for_holder(waiter);
            return true;
        }
    }
    if (client->part == PART_OVER) {
        return false;
    }
    if (due_claim(waiter) == NULL) {
        work_ns += waiter->put_off_ns;
        waiter->put_off_ns = 0;
    }
    return spend_on_cpu(client, work_ns * client->jitter);
}

void row_waits_end_transaction(Client *client)
{
    RowWaiter *waiter = waiter_of(client);
    if (waiter->is_waiting) {
        stop_waiting(waiter);
    }
    RowWaits *waits = client->simulation->row_waits;
    row_locks_release_all(client->simulation->row_locks, client->id);
    if (waits->granted_count + waits->refused_count > 0) {
        wake_waiters(waits, waiter);
    }
}
