#include "assess/describe.h"

#include "assess/caveats.h"
#include "assess/error_band.h"
#include "assess/storage_facts.h"
#include "assess/time_split.h"
#include "assess/upkeep_facts.h"
#include "base/number.h"
#include "postgres/locks/lock_table.h"
#include "postgres/session/footprint.h"

#include <math.h>

static const double IDLE_UTILIZATION = 0.7;

static double sum_ms(TimeSplit split)
{
    double ms = 0;
    for (int32_t i = 0; i < split.count; i++) {
        ms += split.shares[i].ms;
    }
    return ms;
}

/* Sharing CPUs slows every phase alike. */
static double stretch_to(double latency_ms, TimeSplit waits, const double *phase_ns)
{
    double cpu_ns = 0;
    for (int32_t phase = 0; phase < PHASE_COUNT; phase++) {
        cpu_ns += phase_ns[phase];
    }
    const double stretch = (latency_ms - sum_ms(waits)) * NS_PER_MS / cpu_ns;
    return isfinite(stretch) && stretch > 0 ? stretch : 1;
}

static void split_time(const Model *model, const Work *work, double latency_ms, Arena *arena,
                       TimeSplit *phases, TimeSplit *structures)
{
    const TimeSplit waits = *phases;
    double phase_ns[PHASE_COUNT];
    work_price(work, &model->prices, model->backends, phase_ns);
    const double stretch = stretch_to(latency_ms, waits, phase_ns);
    *phases = (TimeSplit){0};
    split_by_phase(phase_ns, stretch, arena, phases);
    for (int32_t i = 0; i < waits.count; i++) {
        *ARENA_PUSH(arena, phases->shares, phases->count) = waits.shares[i];
    }
    if (structures != NULL) {
        Bill bill;
        work_bill(work, &model->prices, model->backends, &bill);
        split_by_structure(work, &bill, stretch, arena, structures);
    }
}

/* Also gives the work of the mean transaction. */
static void split_scripts(const Cluster *cluster, Result *result, Work *mean)
{
    double total_tps = 0;
    for (int32_t i = 0; i < result->script_count; i++) {
        total_tps += fmax(0, result->scripts[i].throughput.tps);
    }
    *mean = (Work){0};
    for (int32_t i = 0; i < result->script_count; i++) {
        ScriptResult *script = &result->scripts[i];
        Work work;
        if (cluster_script_work(cluster, i, &work)) {
            script->mean_locks = work_count(&work, COST_LOCAL_LOCK);
            split_time(&cluster->model, &work, script->throughput.latency_ms, &result->arena,
                       &script->phases, &script->structures);
            work_add(mean, &work,
                     total_tps > 0 ? fmax(0, script->throughput.tps) / total_tps
                                   : 1.0 / result->script_count);
        }
    }
}

/* A queue in front of the server is a symptom, unless a small pool holds an idle server back. */
static bool is_cause(const Result *result, const char *name)
{
    const Resource resource = resource_find(name);
    return resource != RESOURCE_BACKLOG &&
           (resource != RESOURCE_POOL || result->cpu_utilization < IDLE_UTILIZATION);
}

static void name_bottlenecks(Result *result)
{
    TimeShare first = {0};
    TimeShare second = {0};
    for (int32_t i = 0; i < result->phases.count; i++) {
        const TimeShare share = result->phases.shares[i];
        if (!is_cause(result, share.name)) {
            continue;
        }
        if (share.ms > first.ms) {
            second = first;
            first = share;
        } else if (share.ms > second.ms) {
            second = share;
        }
    }
    result->bottleneck = first.name;
    result->next_bottleneck = second.name;
}

static void name_awaited_table(const Cluster *cluster, Result *result)
{
    const Schema *schema = &cluster->model.scenario->schema;
    double longest_ns = 0;
    for (int32_t i = 0; i < schema->table_count; i++) {
        if (cluster->row_wait_ns[i] > longest_ns) {
            longest_ns = cluster->row_wait_ns[i];
            result->awaited_table = arena_string(&result->arena, schema->tables[i].section);
        }
    }
}

static bool measure_footprints(Cluster *cluster, Result *result, Error *error)
{
    const Model *model = &cluster->model;
    const Scenario *scenario = model->scenario;
    double total_bytes = scenario->server.shared_buffers_bytes;
    result->backend_mb = 0;
    /* A script that several groups run is described as the first runs it. */
    for (int32_t i = scenario->group_count - 1; i >= 0; i--) {
        const ClientGroup *group = &scenario->groups[i];
        Footprint footprint;
        if (!footprint_measure(cluster, i, &footprint, result, error)) {
            return false;
        }
        const double bytes = memory_use_bytes(&footprint.memory, &model->prices);
        total_bytes +=
            client_group_backends(group) * (bytes + model->prices.of[COST_BACKEND_BYTES]) +
            footprint.transient_bytes;
        if (footprint.memory.count[COST_CACHED_COPY_BYTES] *
                model->prices.of[COST_CACHED_COPY_BYTES] >
            bytes / 2) {
            result_warn(result, "most of backend_mb is the heap that building a generic UPDATE or "
                                "DELETE took; glibc keeps that memory in some runs and gives it "
                                "back in others, so a real backend may be far smaller");
        }
        result->backend_mb = fmax(result->backend_mb, bytes / BYTES_PER_MB);
        result->first_ms = footprint_first_ns(&footprint, &model->prices, group) / NS_PER_MS;
    }
    result->total_mb = total_bytes / BYTES_PER_MB;
    if (scenario->server.memory_bytes > 0 && total_bytes > scenario->server.memory_bytes) {
        result_warn(result, "shared_buffers and the backends need more than server.memory");
    }
    return true;
}

static void sum_up_locks(const Scenario *scenario, Result *result)
{
    for (int32_t i = result->script_count - 1; i >= 0; i--) {
        const ScriptResult *script = &result->scripts[i];
        if (scenario->scripts[i].weight > 0 && script->plan != NULL) {
            result->locks = script->locks;
            result->fastpath_locks = script->fastpath_locks;
            result->locks_sixth = script->locks_sixth;
            result->max_locks = fmax(result->max_locks, script->locks);
        }
    }
}

bool describe_result(Cluster *cluster, Saturation saturation, Result *result, Error *error)
{
    const Model *model = &cluster->model;
    const TimeSplit waits = result->phases;
    Work mean;
    split_scripts(cluster, result, &mean);
    split_time(model, &mean, result->latency_ms, &result->arena, &result->phases, NULL);
    name_bottlenecks(result);
    name_awaited_table(cluster, result);
    caveats_warn(cluster, result);
    storage_facts_note(cluster, result);
    upkeep_facts_note(cluster, result);
    result->lock_table_capacity = (double)lock_table_capacity(model->scenario);
    if (!measure_footprints(cluster, result, error)) {
        return false;
    }
    error_band_apply(model, &mean, waits, saturation, result);
    sum_up_locks(model->scenario, result);
    return true;
}
