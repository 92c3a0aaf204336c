#include "simulate/rollout/script_locks.h"

#include "postgres/session/table_use.h"

#include <math.h>
#include <stdlib.h>

/* Runs are drawn until so many in a row have found nothing new, unless their relations vary. */
enum { QUIET_RUNS = 8, MOST_RUNS = 32 };

Session *script_session_new(Cluster *cluster, int32_t script)
{
    const Scenario *scenario = cluster->model.scenario;
    int32_t group = EVENT_GROUP;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        const ClientGroup *each = &scenario->groups[i];
        for (int32_t j = 0; j < each->script_count; j++) {
            /* Generic plans lock the most. */
            if (each->scripts[j] == script &&
                (group == EVENT_GROUP || each->protocol == PROTOCOL_PREPARED)) {
                group = i;
            }
        }
    }
    return session_new(cluster, group, 0, true);
}

typedef struct {
    uint8_t runs; /* that have locked the relation */
    uint8_t last_run;
} Sightings;

/* `run` counts from 1. True if some lock is new. */
static bool note_run(const Trace *trace, int32_t run, int32_t relation_count, uint8_t *modes,
                     Sightings *sightings)
{
    bool has_new = false;
    for (const LockRequest *lock = trace->locks; lock != trace->locks + trace->lock_count; lock++) {
        if (lock->relation < relation_count) {
            Sightings *seen = &sightings[lock->relation];
            has_new |= (modes[lock->relation] & lock_mode_bit(lock->mode)) == 0;
            modes[lock->relation] |= (uint8_t)lock_mode_bit(lock->mode);
            *seen = (Sightings){(uint8_t)(seen->runs + (seen->last_run != run)), (uint8_t)run};
        }
    }
    return has_new;
}

static void note_write(ScriptLocks *locks, int32_t script, const Write *write)
{
    const RangeEntry *target = write->node->query->target;
    locks->misses_partition[script] |= write->misses_partition;
    for (LeafWalk walk = leaf_walk(&write->routed); leaf_walk_next(&walk);) {
        int32_t node = target->table->leaves[walk.leaf];
        for (; node > 0; node = target->table->partitions[node].parent) {
            const Partition *parent =
                &target->table->partitions[target->table->partitions[node].parent];
            const bool is_hashed = target->table->partitions[node].bound.kind == BOUND_HASH;
            const int32_t first = is_hashed ? parent->first_child : node;
            for (int32_t i = 0; i < (is_hashed ? parent->child_count : 1); i++) {
                locks->is_destination[catalog_partition(cluster_catalog(locks->cluster),
                                                        target->table_number, first + i)] = true;
            }
        }
    }
}

/* Where the latest run has sent its rows. */
static void note_writes(ScriptLocks *locks, int32_t script)
{
    const Cluster *cluster = locks->cluster;
    for (int32_t i = 0; i < cluster->model.scenario->scripts[script].statement_count; i++) {
        for (const Call *call = cluster_call(cluster, script, i); call != NULL;
             call = call_next_query(call)) {
            const Execution *execution = call_execution(call);
            for (int32_t j = 0; j < execution->write_count; j++) {
                note_write(locks, script, &execution->writes[j]);
            }
        }
    }
}

static void copy_modes(RelationId from, RelationId to, uint8_t *modes)
{
    if (from != NO_RELATION && to != NO_RELATION) {
        modes[to] |= modes[from];
    }
}

static void lock_alike(const Catalog *catalog, int32_t table, int32_t model, int32_t node,
                       uint8_t *modes)
{
    const IndexSet *set = catalog_indexes(catalog, table, node);
    copy_modes(catalog_partition(catalog, table, model), catalog_partition(catalog, table, node),
               modes);
    copy_modes(catalog_toast_table(catalog, table, model),
               catalog_toast_table(catalog, table, node), modes);
    copy_modes(catalog_toast_index(catalog, table, model),
               catalog_toast_index(catalog, table, node), modes);
    for (int32_t i = 0; i < set->count; i++) {
        copy_modes(catalog_index(catalog, table, model, set->indexes[i]),
                   catalog_index(catalog, table, node, set->indexes[i]), modes);
    }
}

/* Leaves that only one run has met tell of others that none has. Those are taken to lie among and
 * around them, or anywhere if the keys are hashed or have a long tail. */
static void widen(const Cluster *cluster, int32_t number, bool has_tail, const Sightings *sightings,
                  uint8_t *modes)
{
    const Catalog *catalog = cluster_catalog(cluster);
    const Table *table = &cluster->model.scenario->schema.tables[number];
    int32_t first = NO_LEAF;
    int32_t last = NO_LEAF;
    for (int32_t leaf = 0; leaf < table->leaf_count; leaf++) {
        const uint8_t seen =
            sightings[catalog_partition(catalog, number, table->leaves[leaf])].runs;
        if (seen == 1 || seen == 2) {
            first = first == NO_LEAF ? leaf : first;
            last = leaf;
        }
    }
    const bool is_hashed = partition_strategy(table, 0) == PARTITION_HASH;
    const int32_t margin = has_tail || is_hashed ? table->leaf_count : last - first;
    for (int32_t leaf = 0; first != NO_LEAF && leaf < table->leaf_count; leaf++) {
        if (leaf >= first - margin && leaf <= last + margin && table_leaf(table, leaf)->rows > 0) {
            lock_alike(catalog, number, table->leaves[last], table->leaves[leaf], modes);
            for (int32_t above = table_leaf(table, leaf)->parent; above > 0;
                 above = table->partitions[above].parent) {
                copy_modes(catalog_partition(catalog, number, table->leaves[last]),
                           catalog_partition(catalog, number, above), modes);
            }
        }
    }
}

static bool survey(ScriptLocks *locks, int32_t script, Error *error)
{
    Cluster *cluster = locks->cluster;
    const Scenario *scenario = cluster->model.scenario;
    const Script *source = &scenario->scripts[script];
    uint8_t *modes = locks->modes + (size_t)script * (size_t)locks->relation_count;
    Sightings *sightings = NEW(Sightings, locks->relation_count);
    Session *session = script_session_new(cluster, script);
    gsl_rng *random = preparation_random();
    const bool is_planned_afresh = source->is_constant && session->protocol != PROTOCOL_PREPARED;
    bool ok = true;
    bool has_wandered = false;
    int32_t runs = 0;
    for (int32_t quiet = 0; ok && runs < MOST_RUNS && quiet < (is_planned_afresh ? 1 : QUIET_RUNS);
         runs++) {
        Transaction run;
        ok = session_run(session, script, random, 0, &run, error);
        if (ok) {
            const Trace *trace = run.trace;
            const bool has_new = note_run(trace, runs + 1, locks->relation_count, modes, sightings);
            has_wandered |= has_new && runs > 0;
            quiet = has_new || has_wandered ? 0 : quiet + 1;
            note_writes(locks, script);
            locks->varies[script] |= !trace->same_relations;
            locks->longest_ns[script] = fmax(locks->longest_ns[script],
                                             trace->client_ns + trace->server_ns + trace->wait_ns);
        }
    }
    for (int32_t i = 0; locks->varies[script] && i < scenario->schema.table_count; i++) {
        widen(cluster, i, source->distribution.kind == DISTRIBUTION_ZIPFIAN, sightings, modes);
    }
    gsl_rng_free(random);
    session_free(session);
    free(sightings);
    return ok;
}

bool script_locks_find(Cluster *cluster, ScriptLocks *locks, Error *error)
{
    const int32_t scripts = cluster->model.scenario->script_count;
    const int32_t relations = catalog_relation_count(cluster_catalog(cluster));
    *locks = (ScriptLocks){.cluster = cluster,
                           .script_count = scripts,
                           .relation_count = relations,
                           .modes = NEW(uint8_t, (size_t)scripts * (size_t)relations),
                           .longest_ns = NEW(double, scripts),
                           .varies = NEW(bool, scripts),
                           .misses_partition = NEW(bool, scripts),
                           .is_destination = NEW(bool, relations)};
    cluster_name_true_relations(cluster, true);
    bool ok = true;
    for (int32_t i = 0; ok && i < scripts; i++) {
        ok = survey(locks, i, error);
    }
    return ok;
}

void script_locks_free(ScriptLocks *locks)
{
    free(locks->modes);
    free(locks->longest_ns);
    free(locks->varies);
    free(locks->is_destination);
    free(locks->misses_partition);
}
