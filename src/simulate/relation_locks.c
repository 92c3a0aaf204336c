#include "simulate/relation_locks.h"

#include "postgres/locks/row_locks.h"
#include "simulate/departures.h"
#include "simulate/waiting.h"

#include <stdlib.h>

typedef struct {
    Client *client;
    int32_t next_lock; /* of the step */
    bool holds_locks;
    Timer lock_timeout;
    Timer deadlock_check;
    Departure *changes; /* which others learn of at commit */
    int32_t changed_count;
    int32_t changed_capacity;
    int32_t awaited_lockers;
} Locker;

/* One client waits until another's transaction ends. */
typedef struct {
    int32_t waiter;
    int32_t holder;
} LockerWait;

struct RelationLocks {
    LockManager *manager;
    bool *contested; /* by relation */
    Departures departures;
    Locker *lockers;
    int32_t locker_count;
    LockerWait *waits;
    int32_t wait_count;
    int32_t wait_capacity;
};

static RelationLocks *locks_of(const Locker *locker)
{
    return locker->client->simulation->relation_locks;
}

static Locker *locker_of(const Client *client)
{
    return &client->simulation->relation_locks->lockers[client->id];
}

static void stop_timers(Locker *locker)
{
    timer_cancel(&locker->lock_timeout);
    timer_cancel(&locker->deadlock_check);
}

static void end_wait(void *context, int32_t client_id)
{
    Locker *locker = &((RelationLocks *)context)->lockers[client_id];
    stop_timers(locker);
    wake(locker->client);
}

static void begin_wait(Locker *locker, Resource resource)
{
    Client *client = locker->client;
    Simulation *simulation = client->simulation;
    wait_begin(client, resource, 0);
    if (client->lock_timeout_ns > 0) {
        clock_after(&simulation->clock, &locker->lock_timeout, client->lock_timeout_ns);
    }
    if (resource == RESOURCE_RELATION) {
        clock_after(&simulation->clock, &locker->deadlock_check,
                    simulation->scenario->server.deadlock_timeout_ns);
    }
}

static void fail(Client *client, Failure outcome)
{
    client->outcome = outcome;
    client->part = PART_OVER;
}

static void give_up_waiting(Client *client, Failure outcome)
{
    fail(client, outcome);
    relation_locks_end_transaction(client);
    wake(client);
}

static void time_out(void *owner)
{
    give_up_waiting(((Locker *)owner)->client, FAILURE_LOCK_TIMEOUT);
}

static void check_deadlock(void *owner)
{
    const Locker *locker = owner;
    LockManager *manager = locks_of(locker)->manager;
    RowLocks *rows = locker->client->simulation->row_locks;
    if (lock_manager_check_deadlock(manager, locker->client->id) ||
        (rows != NULL && row_locks_is_deadlocked(rows, manager, locker->client->id))) {
        give_up_waiting(locker->client, FAILURE_DEADLOCK);
    }
}

static AcquireResult acquire(Locker *locker, RelationId relation, LockMode mode, bool has_slot)
{
    const AcquireResult result = lock_manager_acquire(locks_of(locker)->manager, locker->client->id,
                                                      relation, mode, has_slot);
    locker->holds_locks = true;
    if (result == ACQUIRE_WAITING) {
        begin_wait(locker, RESOURCE_RELATION);
    } else if (result == ACQUIRE_DEADLOCK) {
        fail(locker->client, FAILURE_DEADLOCK);
    }
    return result;
}

static bool holds_any_mode(const Client *client, RelationId relation)
{
    const LockManager *manager = client->simulation->relation_locks->manager;
    for (LockMode mode = 0; mode < LOCK_MODE_COUNT; mode++) {
        if (lock_manager_holds(manager, client->id, relation, mode)) {
            return true;
        }
    }
    return false;
}

/* A transaction sees its own changes before it commits them. */
static bool meets_condition(const Locker *locker, const Step *step)
{
    if (step->condition == STEP_ALWAYS) {
        return true;
    }
    bool is_detached = departures_find(&locks_of(locker)->departures, step->table,
                                       step->partition) == step->partition;
    for (int32_t i = 0; i < locker->changed_count; i++) {
        const Departure *own = &locker->changes[i];
        if (own->table == step->table && own->partition == step->partition &&
            own->change != CHANGE_NONE) {
            is_detached = own->change == CHANGE_DETACH;
        }
    }
    return is_detached == (step->condition == STEP_IF_DETACHED);
}

/* A partition that has left is no longer reached through its parent, but only by its own name. */
static bool is_out_of_reach(const Client *client, RelationId relation)
{
    const Simulation *simulation = client->simulation;
    const Departures *departures = &simulation->relation_locks->departures;
    const Catalog *catalog = cluster_catalog(simulation->setup->cluster);
    const RelationInfo info = catalog_describe(catalog, relation);
    const int32_t departed = departures_find(departures, info.table, info.partition);
    const Step *step = client->step;
    if (departed == NO_PARTITION) {
        return false;
    }
    if (step->inside_command) {
        return step->table != info.table ||
               departures_find(departures, step->table, step->partition) != departed;
    }
    const int32_t parent =
        simulation->scenario->schema.tables[info.table].partitions[departed].parent;
    return holds_any_mode(client, catalog_partition(catalog, info.table, parent));
}

/* False if it needs no request: it is held already, or the table is full. */
static bool enter_in_table(Client *client, const LockRequest *lock)
{
    const LockManager *manager = client->simulation->relation_locks->manager;
    if (!holds_any_mode(client, lock->relation) &&
        !lock_space_take(&client->simulation->lock_space, &client->holding, 1, false)) {
        fail(client, FAILURE_LOCK_TABLE_FULL);
        return false;
    }
    return !lock_manager_holds(manager, client->id, lock->relation, lock->mode);
}

bool relation_locks_acquire(Client *client)
{
    Locker *locker = locker_of(client);
    const RelationLocks *locks = locks_of(locker);
    const Step *step = client->step;
    if (locker->next_lock == 0 && !meets_condition(locker, step)) {
        return false;
    }
    const bool any_strong = lock_manager_counts(locks->manager).strong_locks > 0;
    while (locker->next_lock < step->lock_count && client->outcome == FAILURE_NONE) {
        const LockRequest *lock = &client->trace->locks[step->first_lock + locker->next_lock++];
        if (any_strong && lock->fast_path &&
            !lock_manager_allows_fast_path(locks->manager, lock->relation)) {
            client->displaced_locks++;
        }
        if (locks->contested[lock->relation] && !is_out_of_reach(client, lock->relation) &&
            (!step->inside_command || enter_in_table(client, lock)) &&
            acquire(locker, lock->relation, lock->mode, lock->fast_path) == ACQUIRE_WAITING) {
            return true;
        }
    }
    locker->next_lock = 0;
    if (step->object_locks > 0 && client->outcome == FAILURE_NONE &&
        !lock_space_take_objects(&client->simulation->lock_space, &client->holding,
                                 step->object_locks)) {
        fail(client, FAILURE_LOCK_TABLE_FULL);
    }
    return false;
}

static void await_holder(void *context, int32_t holder)
{
    Locker *locker = context;
    RelationLocks *locks = locks_of(locker);
    if (holder != locker->client->id) {
        RESERVE(locks->waits, locks->wait_capacity, locks->wait_count + 1);
        locks->waits[locks->wait_count++] = (LockerWait){locker->client->id, holder};
        locker->awaited_lockers++;
    }
}

bool relation_locks_await_lockers(Client *client, RelationId relation)
{
    Locker *locker = locker_of(client);
    lock_manager_visit_holders(locks_of(locker)->manager, relation, LOCK_ACCESS_EXCLUSIVE,
                               await_holder, locker);
    if (locker->awaited_lockers > 0) {
        begin_wait(locker, RESOURCE_LOCKERS);
    }
    return locker->awaited_lockers > 0;
}

void relation_locks_note_change(Client *client)
{
    Locker *locker = locker_of(client);
    const Step *step = client->step;
    RESERVE(locker->changes, locker->changed_capacity, locker->changed_count + 1);
    locker->changes[locker->changed_count++] =
        (Departure){step->table, step->partition, step->change, client->id};
}

void relation_locks_end_script(Client *client)
{
    Simulation *simulation = client->simulation;
    const int32_t event = client->id - simulation->client_count;
    departures_end_script(&simulation->relation_locks->departures, client->id,
                          event < 0 || simulation->scenario->events[event].every_ns > 0);
}

void relation_locks_end_statement(Client *client)
{
    const RelationLocks *locks = client->simulation->relation_locks;
    const Step *step = client->step;
    for (int32_t i = 0; i < step->lock_count; i++) {
        const LockRequest *lock = &client->trace->locks[step->first_lock + i];
        if (lock->transient && locks->contested[lock->relation]) {
            lock_manager_release(locks->manager, client->id, lock->relation, lock->mode);
        }
    }
}

static void end_locker_waits(RelationLocks *locks, int32_t client_id)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < locks->wait_count; i++) {
        const LockerWait wait = locks->waits[i];
        if (wait.holder != client_id && wait.waiter != client_id) {
            locks->waits[kept++] = wait;
        } else if (--locks->lockers[wait.waiter].awaited_lockers == 0 && wait.holder == client_id) {
            end_wait(locks, wait.waiter);
        }
    }
    locks->wait_count = kept;
}

void relation_locks_end_transaction(Client *client)
{
    Locker *locker = locker_of(client);
    RelationLocks *locks = locks_of(locker);
    if (client->outcome == FAILURE_NONE) {
        const bool rolls_back = client->part != PART_OVER && client->step->rolls_back;
        for (int32_t i = 0; !rolls_back && i < locker->changed_count; i++) {
            cluster_invalidate(client->simulation->setup->cluster, locker->changes[i].table);
            departures_apply(&locks->departures, locker->changes[i]);
        }
    } else {
        stop_timers(locker);
        locker->next_lock = 0;
    }
    locker->changed_count = 0;
    if (locker->holds_locks) {
        locker->holds_locks = false;
        lock_manager_release_all(locks->manager, client->id);
    }
    end_locker_waits(locks, client->id);
}

LockManager *relation_locks_manager(const RelationLocks *locks)
{
    return locks != NULL ? locks->manager : NULL;
}

const char *relation_locks_check(const RelationLocks *locks, bool all_ended)
{
    if (all_ended && (lock_manager_counts(locks->manager).holdings > 0 || locks->wait_count > 0)) {
        return "a lock has outlived its transaction";
    }
    return lock_manager_check(locks->manager);
}

RelationLocks *relation_locks_new(Simulation *simulation, int32_t client_count)
{
    bool *contested = cluster_contested_relations(simulation->setup->cluster);
    if (contested == NULL) {
        return NULL;
    }
    RelationLocks *locks = NEW(RelationLocks, 1);
    *locks = (RelationLocks){
        .manager = lock_manager_new(end_wait, locks),
        .contested = contested,
        .departures = departures_make(simulation->scenario),
        .lockers = NEW(Locker, client_count),
        .locker_count = client_count,
    };
    for (int32_t i = 0; i < client_count; i++) {
        Locker *locker = &locks->lockers[i];
        locker->client = &simulation->clients[i];
        locker->lock_timeout = (Timer){.fire = time_out, .owner = locker};
        locker->deadlock_check = (Timer){.fire = check_deadlock, .owner = locker};
    }
    cluster_name_true_relations(simulation->setup->cluster, true);
    return locks;
}

void relation_locks_free(RelationLocks *locks)
{
    if (locks == NULL) {
        return;
    }
    for (int32_t i = 0; i < locks->locker_count; i++) {
        free(locks->lockers[i].changes);
    }
    departures_free(&locks->departures);
    lock_manager_free(locks->manager);
    free(locks->contested);
    free(locks->lockers);
    free(locks->waits);
    free(locks);
}
