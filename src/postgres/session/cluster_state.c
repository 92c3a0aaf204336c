#include "postgres/session/cluster_state.h"

void cluster_reset_work(Cluster *cluster)
{
    for (int32_t i = 0; i < cluster->memo.count; i++) {
        Shape *shape = cluster->memo.shapes[i];
        shape->runs = 0;
        if (!shape->keeps_trace) {
            shape->samples = 0;
            shape->sampled_work = (Work){0};
        }
    }
    for (int32_t i = 0; i < cluster->model.scenario->script_count; i++) {
        cluster->scripts[i].own_work = (Work){0};
    }
    for (int32_t i = 0; i < cluster->epoch_count; i++) {
        if (cluster->epochs[i]->cluster != NULL) {
            cluster_reset_work(cluster->epochs[i]->cluster);
        }
    }
}

/* Returns the number of runs. */
static double add_script_work(const Cluster *cluster, int32_t script, Work *sum)
{
    const TraceMemo *memo = &cluster->memo;
    double runs = 0;
    work_add(sum, &cluster->scripts[script].own_work, 1);
    for (int32_t i = 0; i < memo->count; i++) {
        const Shape *shape = memo->shapes[i];
        if (shape->script == script && shape->runs > 0) {
            work_add(sum, &shape->sampled_work, (double)shape->runs / (double)shape->samples);
            runs += (double)shape->runs;
        }
    }
    return runs;
}

bool cluster_script_work(const Cluster *cluster, int32_t script, Work *mean)
{
    Work sum = {0};
    double runs = add_script_work(cluster, script, &sum);
    for (int32_t i = 0; i < cluster->epoch_count; i++) {
        const Cluster *later = cluster->epochs[i]->cluster;
        runs += later != NULL ? add_script_work(later, script, &sum) : 0;
    }
    *mean = (Work){0};
    if (runs > 0) {
        work_add(mean, &sum, 1 / runs);
    }
    return runs > 0;
}
