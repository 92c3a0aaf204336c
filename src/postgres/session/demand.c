#include "postgres/session/demand.h"

#include "postgres/session/script_mix.h"
#include "postgres/session/warm_up.h"

#include <stdlib.h>

enum { SAMPLED_RUNS = 256, SAMPLED_LOCKS = 4096, MAX_RUNS = 50000 };

/* The sums of one script's sampled traces. */
typedef struct {
    Demand sum;
    int32_t runs;
    int64_t locks;
} Sample;

static void sample_locks(Demand *sum, const Trace *trace, const Step *step, bool *held)
{
    for (int32_t i = 0; step->action == TRACE_WORK && i < step->lock_count; i++) {
        const LockRequest *lock = &trace->locks[step->first_lock + i];
        if (!lock->fast_path) {
            sum->acquires[lock->lock_partition]++;
            sum->release_visits[lock->lock_partition] +=
                lock->transient || !held[lock->lock_partition];
            held[lock->lock_partition] |= !lock->transient;
        }
    }
    for (int32_t i = 0; step->action == TRACE_COMMIT && i < sum->lock_partitions; i++) {
        held[i] = false;
    }
}

static void sample_trace(Sample *sample, const Trace *trace)
{
    bool held[MAX_LOCK_PARTITIONS] = {false};
    Demand *sum = &sample->sum;
    for (const Step *step = trace->steps; step != NULL && step < trace->steps + trace->step_count;
         step++) {
        for (Resource resource = 0; step->resources != 0 && resource < RESOURCE_COUNT; resource++) {
            sum->units[resource] += step->units[resource];
        }
        sample_locks(sum, trace, step, held);
    }
    sum->round_trips += trace->round_trips;
    sum->wait_ns += trace->wait_ns;
    sum->units[RESOURCE_LOCK_MANAGER] += trace->shared_locks;
    sample->locks += trace->lock_count;
    sample->runs++;
}

static bool wants_more(const Sample *sample)
{
    return sample->runs < 2 || (sample->runs < SAMPLED_RUNS && sample->locks < SAMPLED_LOCKS);
}

typedef struct {
    Session *session;
    const ClientGroup *group;
    gsl_rng *random;
    Sample *samples;
    double pace_ns;
    double now_ns;
    RowSamples rows;
} Observer;

static bool observe(Observer *observer, int32_t position, Error *error)
{
    Sample *sample = &observer->samples[position];
    Transaction run;
    if (observer->group->connect_per_transaction) {
        session_reconnect(observer->session);
    }
    cluster_name_true_relations(observer->session->cluster, wants_more(sample));
    if (!session_run(observer->session, observer->group->scripts[position], observer->random,
                     observer->now_ns, &run, error)) {
        return false;
    }
    if (wants_more(sample)) {
        sample_trace(sample, run.trace);
        if (observer->session->cluster->row_locking != NULL) {
            row_samples_add(&observer->rows, position, &run);
        }
    }
    observer->now_ns += observer->pace_ns > 0 ? observer->pace_ns
                                              : run.own_ns + run.trace->client_ns +
                                                    run.trace->server_ns + run.trace->wait_ns;
    return true;
}

/* Whole intervals of the statistics, so that their flush weighs what it should; then enough runs of
 * the scripts that were too rare for that. */
static bool observe_mix(Observer *observer, ScriptMix *mix, Error *error)
{
    Session *session = observer->session;
    pending_stats_flush(&session->stats);
    for (int32_t run = 0; run < MAX_RUNS; run++) {
        const bool flush_is_due = observer->now_ns >= session->stats.next_flush_ns;
        if ((flush_is_due && run >= 2) ||
            (observer->group->connect_per_transaction && run >= SAMPLED_RUNS)) {
            break;
        }
        if (!observe(observer, script_mix_next(mix), error)) {
            return false;
        }
    }
    for (int32_t i = 0; i < mix->group->script_count; i++) {
        while (mix->shares[i] > 0 && observer->samples[i].runs < 2) {
            if (!observe(observer, i, error)) {
                return false;
            }
        }
    }
    return true;
}

static void sum_samples(const Observer *observer, const ScriptMix *mix, Demand *demand)
{
    for (int32_t i = 0; i < mix->group->script_count; i++) {
        const Sample *sample = &observer->samples[i];
        Work work;
        if (sample->runs == 0 ||
            !cluster_script_work(observer->session->cluster, mix->group->scripts[i], &work)) {
            continue;
        }
        const double weight = mix->shares[i] / sample->runs;
        work_add(&demand->work, &work, mix->shares[i]);
        const ScriptStorage *storage =
            &observer->session->cluster->storage.scripts[mix->group->scripts[i]];
        demand->units[RESOURCE_DATA_READ] += mix->shares[i] * storage->read_wait_ns;
        demand->units[RESOURCE_DATA_WRITE] += mix->shares[i] * storage->write_wait_ns;
        demand->round_trips += weight * sample->sum.round_trips;
        demand->wait_ns += weight * sample->sum.wait_ns;
        for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
            demand->units[resource] += weight * sample->sum.units[resource];
        }
        for (int32_t j = 0; j < demand->lock_partitions; j++) {
            demand->acquires[j] += weight * sample->sum.acquires[j];
            demand->release_visits[j] += weight * sample->sum.release_visits[j];
        }
    }
}

bool demand_measure(Cluster *cluster, int32_t group, double pace_ns, Demand *demand, Error *error)
{
    const Model *model = &cluster->model;
    const bool named = cluster->names_true_relations;
    ScriptMix mix = script_mix_new(model->scenario, group);
    Observer observer = {warm_session_new(cluster, group, 0),
                         mix.group,
                         preparation_random(),
                         NEW(Sample, mix.group->script_count),
                         pace_ns,
                         0,
                         {0}};
    *demand = (Demand){.backends = model->backends,
                       .background_cpus = cluster->storage.background_cpus,
                       .disk_parallelism = cluster->storage.disk_parallelism,
                       .lock_partitions = model->mechanisms[MECHANISM_LOCK_PARTITIONS]};
    for (int32_t i = 0; i < mix.group->script_count; i++) {
        observer.samples[i].sum.lock_partitions = demand->lock_partitions;
    }
    cluster_reset_work(cluster);
    const bool observed = observe_mix(&observer, &mix, error);
    sum_samples(&observer, &mix, demand);
    row_samples_finish(&observer.rows, mix.shares, mix.group->script_count, demand->rows);
    demand_reprice(demand, &model->prices);
    cluster->names_true_relations = named;
    cluster_reset_work(cluster);
    session_free(observer.session);
    gsl_rng_free(observer.random);
    free(observer.samples);
    script_mix_free(&mix);
    return observed;
}

void demand_reprice(Demand *demand, const Prices *prices)
{
    work_resource_units(&demand->work, prices, demand->units);
}

CpuTime demand_cpu_time(const Demand *demand, const Prices *prices)
{
    double ns[PHASE_COUNT];
    work_price(&demand->work, prices, demand->backends, ns);
    CpuTime time = {.client_ns = ns[PHASE_CLIENT]};
    for (int32_t phase = PHASE_CLIENT + 1; phase < PHASE_COUNT; phase++) {
        time.server_ns += ns[phase];
    }
    return time;
}
