#include "postgres/execute/locks.h"

/* Tapes a request if need be, and says where the table counts its work. */
static Counters *note_request(Backend *backend, TapeAction action, RelationId relation,
                              int32_t mode)
{
    if (!backend->tapes_locks) {
        return &backend->lock_counters;
    }
    lock_tape_add(&backend->lock_tape, (TapeEntry){action, relation, mode});
    return &backend->stand_in_counters;
}

void lock_acquire(Backend *backend, RelationId relation, LockMode mode)
{
    LocalLock *lock =
        local_locks_acquire(backend->local_locks, relation, (int32_t)mode,
                            note_request(backend, TAPE_ACQUIRE, relation, (int32_t)mode));
    if (lock->holds > 1) {
        return;
    }
    const uint32_t oid = catalog_oid(backend->model->catalog, relation);
    const bool fast =
        fast_path_grant(backend->fast_path, oid, (int32_t)mode, &backend->lock_counters);
    Trace *trace = &backend->out->trace;
    RESERVE(trace->locks, backend->out->lock_capacity, trace->lock_count + 1);
    lock->payload = trace->lock_count++;
    trace->locks[lock->payload] = (LockRequest){
        .relation = relation,
        .lock_partition = model_lock_partition(backend->model, oid),
        .mode = (uint8_t)mode,
        .fast_path = fast,
        .transient = backend->is_committing,
    };
    PhaseWork *work = &backend->work.phases[PHASE_LOCK];
    work->count[COST_LOCAL_LOCK]++;
    work->count[fast ? COST_FAST_PATH_LOCK : COST_SHARED_LOCK]++;
    work->lines[ACCESS_SWEEP] += LOCAL_LOCK_LINES + (fast ? 0 : SHARED_LOCK_LINES);
}

static void free_slot(Backend *backend, const LocalLock *lock)
{
    (void)fast_path_release(backend->fast_path,
                            catalog_oid(backend->model->catalog, lock->relation), lock->mode,
                            &backend->lock_counters);
}

void lock_release(Backend *backend, RelationId relation, LockMode mode)
{
    LocalLock lock;
    if (local_locks_release(backend->local_locks, relation, (int32_t)mode, &lock,
                            note_request(backend, TAPE_RELEASE, relation, (int32_t)mode))) {
        LockRequest *request = &backend->out->trace.locks[lock.payload];
        request->transient = true;
        if (request->fast_path) {
            free_slot(backend, &lock);
        }
    }
}

void lock_release_wholly(Backend *backend, RelationId relation, LockMode mode)
{
    LocalLock lock;
    while (!local_locks_release(backend->local_locks, relation, (int32_t)mode, &lock,
                                note_request(backend, TAPE_RELEASE, relation, (int32_t)mode))) {
    }
    if (backend->out->trace.locks[lock.payload].fast_path) {
        free_slot(backend, &lock);
    }
}

static void release_one(void *context, const LocalLock *lock)
{
    Backend *backend = context;
    if (backend->out->trace.locks[lock->payload].fast_path) {
        free_slot(backend, lock);
    }
}

void lock_release_all(Backend *backend)
{
    local_locks_commit(backend->local_locks, release_one, backend,
                       note_request(backend, TAPE_COMMIT, 0, 0));
}
