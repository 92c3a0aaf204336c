#include "simulate/relation_locks.h"

#include "postgres/locks/row_locks.h"
#include "postgres/session/cluster.h"
#include "simulate/epochs.h"
#include "simulate/waiting.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Client *client;
    int32_t next_lock; /* of the step */
    bool holds_locks;
    Timer lock_timeout;
    Timer deadlock_check;
    int32_t *awaited; /* clients whose transactions must end first */
    int32_t awaited_count;
    int32_t awaited_capacity;
} Locker;

typedef enum { UNCONTESTED, NEWLY_CONTESTED, CONTESTED } Contest;

struct RelationLocks {
    LockManager *manager;
    uint8_t *contests; /* a Contest for each relation number below the capacity */
    int32_t contest_capacity;
    int32_t contesting_runs;  /* of events */
    bool has_client_commands; /* they come too often for a contest to be ended */
    bool has_contests;
    Locker *lockers;
    int32_t locker_count;
};

static RelationLocks *locks_of(const Locker *locker)
{
    return locker->client->simulation->relation_locks;
}

static Locker *locker_of(const Client *client)
{
    return &client->simulation->relation_locks->lockers[client->id];
}

static RelationNumber number_of(const Client *client, RelationId relation)
{
    return numbering_number(&client->cluster->numbering, relation);
}

/* As on a server, one waits for a transaction by asking for a lock that it holds on itself. */
static RelationNumber transaction_lock(int32_t client_id)
{
    return INT32_MAX - client_id;
}

static Contest contest_of(const RelationLocks *locks, RelationNumber relation)
{
    return relation >= 0 && relation < locks->contest_capacity ? locks->contests[relation]
                                                               : UNCONTESTED;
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

/* True if the client must wait. */
static bool acquire(Locker *locker, RelationNumber relation, LockMode mode, bool has_slot,
                    Resource resource)
{
    Client *client = locker->client;
    Simulation *simulation = client->simulation;
    const AcquireResult result =
        lock_manager_acquire(locks_of(locker)->manager, client->id, relation, mode, has_slot);
    locker->holds_locks = true;
    if (result == ACQUIRE_DEADLOCK) {
        fail(client, FAILURE_DEADLOCK);
    } else if (result == ACQUIRE_WAITING) {
        wait_begin(client, resource, 0);
        if (client->lock_timeout_ns > 0) {
            clock_after(&simulation->clock, &locker->lock_timeout, client->lock_timeout_ns);
        }
        clock_after(&simulation->clock, &locker->deadlock_check,
                    simulation->scenario->server.deadlock_timeout_ns);
    }
    return result == ACQUIRE_WAITING;
}

/* A command's locks enter the shared table one by one. */
static bool enter_in_table(Client *client, const LockRequest *lock)
{
    LockSpace *space = &client->simulation->lock_space;
    if (lock->is_first_mode &&
        !(lock->is_private ? lock_space_take_objects(space, &client->holding, 1)
                           : lock_space_take(space, &client->holding, 1, false))) {
        fail(client, FAILURE_LOCK_TABLE_FULL);
    }
    return !lock->is_private && client->outcome == FAILURE_NONE;
}

bool relation_locks_acquire(Client *client)
{
    Locker *locker = locker_of(client);
    const RelationLocks *locks = locks_of(locker);
    const Step *step = client->step;
    if (!locks->has_contests && !step->inside_command) {
        locker->next_lock = 0;
        return false;
    }
    const bool any_strong = lock_manager_counts(locks->manager).strong_locks > 0;
    while (locker->next_lock < step->lock_count && client->outcome == FAILURE_NONE) {
        const LockRequest *lock = &client->trace->locks[step->first_lock + locker->next_lock++];
        const RelationNumber relation = number_of(client, lock->relation);
        if (any_strong && lock->fast_path &&
            !lock_manager_allows_fast_path(locks->manager, relation)) {
            client->displaced_locks++;
        }
        const bool is_seen = lock->of_command ? enter_in_table(client, lock)
                                              : contest_of(locks, relation) != UNCONTESTED &&
                                                    !epochs_is_out_of_reach(client, lock);
        if (is_seen && acquire(locker, relation, lock->mode, lock->fast_path, RESOURCE_RELATION)) {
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

/* Tells the lock manager what the client's queries have locked so far, of the relations that have
 * just become contested. */
static void enter_earlier_locks(Locker *locker)
{
    const Client *client = locker->client;
    const RelationLocks *locks = locks_of(locker);
    const Trace *trace = client->trace;
    int32_t first_released = trace->lock_count;
    bool has_ended = false; /* the step's statement */
    for (int32_t at = (int32_t)(client->step - trace->steps); at >= 0; at--) {
        const Step *step = &trace->steps[at];
        const bool is_past = step != client->step;
        if (is_past && step->action == TRACE_COMMIT) {
            break;
        }
        has_ended |= is_past && step->action == TRACE_END_STATEMENT;
        if (is_past && step->action == TRACE_UNLOCK && step->first_lock < first_released) {
            first_released = step->first_lock;
        }
        const int32_t end = step->first_lock + (is_past ? step->lock_count : locker->next_lock);
        for (int32_t i = step->first_lock; step->action == TRACE_LOCK && i < end; i++) {
            const LockRequest *lock = &trace->locks[i];
            const RelationNumber relation = number_of(client, lock->relation);
            if (contest_of(locks, relation) == NEWLY_CONTESTED && !lock->of_command &&
                !(lock->transient && has_ended) && !(lock->is_released && i >= first_released) &&
                !epochs_is_out_of_reach(client, lock)) {
                lock_manager_note_held(locks->manager, client->id, relation, lock->mode,
                                       lock->fast_path);
                locker->holds_locks = true;
            }
        }
    }
}

/* True if it was not contested yet. */
static bool contest(RelationLocks *locks, RelationNumber relation)
{
    if (contest_of(locks, relation) != UNCONTESTED) {
        return false;
    }
    RESERVE(locks->contests, locks->contest_capacity, relation + 1);
    locks->contests[relation] = NEWLY_CONTESTED;
    return true;
}

void relation_locks_begin_script(Client *client)
{
    RelationLocks *locks = client->simulation->relation_locks;
    const Trace *trace = client->trace;
    bool has_more = false;
    for (const LockRequest *lock = trace->locks; lock != trace->locks + trace->lock_count; lock++) {
        if (!lock->is_private && lock_mode_is_strong(lock->mode)) {
            has_more |= contest(locks, number_of(client, lock->relation));
        }
    }
    for (const Step *step = trace->steps; step < trace->steps + trace->step_count; step++) {
        if (step->action == TRACE_WAIT_FOR_LOCKERS) {
            has_more |= contest(locks, number_of(client, step->relation));
        }
    }
    locks->contesting_runs += client->group->index == EVENT_GROUP;
    locks->has_client_commands |= client->group->index != EVENT_GROUP;
    locks->has_contests |= has_more;
    for (int32_t i = 0; has_more && i < locks->locker_count; i++) {
        const Client *other = locks->lockers[i].client;
        if (other->is_playing && other->part != PART_OVER) {
            enter_earlier_locks(&locks->lockers[i]);
        }
    }
    for (int32_t i = 0; has_more && i < locks->contest_capacity; i++) {
        locks->contests[i] = locks->contests[i] == UNCONTESTED ? UNCONTESTED : CONTESTED;
    }
}

void relation_locks_end_script(Client *client)
{
    RelationLocks *locks = client->simulation->relation_locks;
    if (client->group->index == EVENT_GROUP && --locks->contesting_runs == 0 &&
        locks->has_contests && !locks->has_client_commands) {
        memset(locks->contests, UNCONTESTED, (size_t)locks->contest_capacity);
        locks->has_contests = false;
    }
}

static void await_client(void *context, int32_t other)
{
    Locker *locker = context;
    if (other != locker->client->id) {
        RESERVE(locker->awaited, locker->awaited_capacity, locker->awaited_count + 1);
        locker->awaited[locker->awaited_count++] = other;
    }
}

static void list_awaited(Locker *locker)
{
    RelationLocks *locks = locks_of(locker);
    const Step *step = locker->client->step;
    locker->awaited_count = 0;
    if (step->action == TRACE_WAIT_FOR_LOCKERS) {
        lock_manager_visit_holders(locks->manager, number_of(locker->client, step->relation),
                                   step->mode, await_client, locker);
    }
    for (int32_t i = 0; step->action == TRACE_WAIT_FOR_SNAPSHOTS && i < locks->locker_count; i++) {
        if (locks->lockers[i].client->has_snapshot) {
            await_client(locker, i);
        }
    }
    for (int32_t i = 0; i < locker->awaited_count; i++) {
        const int32_t other = locker->awaited[i];
        lock_manager_note_held(locks->manager, other, transaction_lock(other), LOCK_ROW_EXCLUSIVE,
                               false);
        locks->lockers[other].holds_locks = true;
    }
}

bool relation_locks_await_others(Client *client)
{
    Locker *locker = locker_of(client);
    if (locker->next_lock == 0) {
        list_awaited(locker);
    }
    while (client->part != PART_OVER) {
        if (locker->next_lock > 0) {
            lock_manager_release(locks_of(locker)->manager, client->id,
                                 transaction_lock(locker->awaited[locker->next_lock - 1]),
                                 LOCK_SHARE);
        }
        if (locker->next_lock == locker->awaited_count) {
            break;
        }
        if (acquire(locker, transaction_lock(locker->awaited[locker->next_lock++]), LOCK_SHARE,
                    false, RESOURCE_LOCKERS)) {
            return true;
        }
    }
    locker->next_lock = 0;
    return false;
}

void relation_locks_release(Client *client)
{
    LockManager *manager = client->simulation->relation_locks->manager;
    const Step *step = client->step;
    if (!locker_of(client)->holds_locks) {
        return;
    }
    for (int32_t i = 0; i < step->lock_count; i++) {
        const LockRequest *lock = &client->trace->locks[step->first_lock + i];
        if (lock->transient || step->action == TRACE_UNLOCK) {
            lock_manager_release(manager, client->id, number_of(client, lock->relation),
                                 lock->mode);
        }
    }
    if (step->action == TRACE_COMMIT) {
        lock_manager_release(manager, client->id, transaction_lock(client->id), LOCK_ROW_EXCLUSIVE);
    }
}

void relation_locks_end_transaction(Client *client)
{
    Locker *locker = locker_of(client);
    if (client->outcome != FAILURE_NONE) {
        stop_timers(locker);
        locker->next_lock = 0;
    }
    if (locker->holds_locks) {
        locker->holds_locks = false;
        lock_manager_release_all(locks_of(locker)->manager, client->id);
    }
}

LockManager *relation_locks_manager(const RelationLocks *locks)
{
    return locks != NULL ? locks->manager : NULL;
}

const char *relation_locks_check(const RelationLocks *locks, bool all_ended)
{
    if (all_ended && lock_manager_counts(locks->manager).holdings > 0) {
        return "a lock has outlived its transaction";
    }
    return lock_manager_check(locks->manager);
}

RelationLocks *relation_locks_new(Simulation *simulation, int32_t client_count)
{
    if (simulation->setup->cluster->history == NULL) {
        return NULL;
    }
    RelationLocks *locks = NEW(RelationLocks, 1);
    *locks = (RelationLocks){
        .manager = lock_manager_new(end_wait, locks),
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
        free(locks->lockers[i].awaited);
    }
    lock_manager_free(locks->manager);
    free(locks->contests);
    free(locks->lockers);
    free(locks);
}
