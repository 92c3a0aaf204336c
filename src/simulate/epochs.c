#include "simulate/epochs.h"

#include "postgres/session/cluster.h"
#include "postgres/session/epoch.h"

#include <stdlib.h>

/* A cluster takes about as long to build as a short run takes, and all are kept. */
enum { PROMPT_EPOCHS = 16, LEAST_EPOCHS = 4, MOST_EPOCHS = 64, MOST_RELATIONS = 1000000 };

Epochs epochs_make(Cluster *cluster)
{
    return (Epochs){.cluster = cluster, .stage = cluster->stage, .cluster_stage = cluster->stage};
}

void epochs_free(Epochs *epochs)
{
    free(epochs->invalidations);
}

static bool has_built(const Epochs *epochs, int32_t most)
{
    return epochs->built >= most ||
           (epochs->built >= LEAST_EPOCHS && epochs->built_relations >= MOST_RELATIONS);
}

bool epochs_are_spent(const Epochs *epochs)
{
    return has_built(epochs, MOST_EPOCHS);
}

static bool is_changing(const Simulation *simulation)
{
    const Client *changer = simulation->epochs.changer;
    return changer != NULL && changer->is_playing;
}

Cluster *epochs_cluster(Simulation *simulation, bool may_lag)
{
    Epochs *epochs = &simulation->epochs;
    if (epochs->cluster_stage == epochs->stage ||
        (may_lag && has_built(epochs, PROMPT_EPOCHS) && is_changing(simulation))) {
        return epochs->cluster;
    }
    Cluster *cluster = cluster_at(epochs->cluster, epochs->stage, simulation->error);
    if (cluster == NULL) {
        simulation->failed = true;
        epochs->stage = epochs->cluster_stage;
        return epochs->cluster;
    }
    const int32_t relations = catalog_relation_count(cluster_catalog(cluster));
    if (relations > simulation->lock_space.catalog_relations) {
        simulation->lock_space.catalog_relations = relations;
    }
    cluster_name_true_relations(cluster, epochs->cluster->names_true_relations);
    epochs->cluster_stage = epochs->stage;
    epochs->built++;
    epochs->built_relations += relations;
    return epochs->cluster = cluster;
}

void epochs_update_session(Client *client, Cluster *cluster)
{
    const Epochs *epochs = &client->simulation->epochs;
    BackendSlot *backend = client->backend;
    if (backend->session->cluster != cluster) {
        backend->session = session_move(backend->session, cluster, client->group->index);
    }
    for (int32_t i = 0; backend->commits_seen < epochs->commits && i < epochs->invalidation_count;
         i++) {
        const Invalidation *each = &epochs->invalidations[i];
        RelationInfo info;
        if (each->plans_at > backend->commits_seen &&
            schema_version_find(cluster->stage->version, each->table, &info)) {
            session_invalidate(backend->session, info.table,
                               each->descriptor_at > backend->commits_seen);
        }
    }
    backend->commits_seen = epochs->commits;
}

static void invalidate(Epochs *epochs, RelationNumber table, bool has_new_descriptor)
{
    int32_t position = 0;
    while (position < epochs->invalidation_count &&
           epochs->invalidations[position].table != table) {
        position++;
    }
    if (position == epochs->invalidation_count) {
        RESERVE(epochs->invalidations, epochs->invalidation_capacity, position + 1);
        epochs->invalidations[epochs->invalidation_count++].table = table;
    }
    Invalidation *invalidation = &epochs->invalidations[position];
    invalidation->plans_at = ++epochs->commits;
    invalidation->descriptor_at =
        has_new_descriptor ? epochs->commits : invalidation->descriptor_at;
}

/* Where the commands that led from `from` to `to` lead from the schema as it is now. */
static SchemaStage *rebase(Client *client, const SchemaStage *from, SchemaStage *to)
{
    const Simulation *simulation = client->simulation;
    SchemaStage *stage = simulation->epochs.stage;
    if (stage == from) {
        return to;
    }
    const int32_t count = to->depth - from->depth;
    const StagedCommand **commands = NEW(const StagedCommand *, count);
    for (int32_t i = count - 1; i >= 0; i--) {
        commands[i] = to->made_by;
        to = to->made_by->before;
    }
    for (int32_t i = 0; i < count && stage != NULL; i++) {
        const StagedCommand *again =
            command_at(client->cluster->history, stage, &commands[i]->statement,
                       commands[i]->in_block, commands[i]->is_exact);
        stage = again->refusal == NULL ? again->after : NULL;
        client->refusal = again->refusal != NULL ? again->refusal->message : NULL;
    }
    free((void *)commands);
    return stage;
}

void epochs_commit(Client *client)
{
    Epochs *epochs = &client->simulation->epochs;
    SchemaStage *reached = client->step->stage;
    /* An attempt that follows a failed one goes again through what that one committed. */
    if (client->stage != NULL && reached != NULL && reached->depth > client->stage->depth) {
        SchemaStage *stage = rebase(client, client->stage, reached);
        if (stage == NULL) {
            client->outcome = FAILURE_REFUSED;
            client->part = PART_OVER;
            return;
        }
        epochs->stage = stage;
        epochs->changer = client;
        client->stage = reached;
    }
    for (const Step *step = client->step - 1;
         step > client->trace->steps && step->action != TRACE_COMMIT; step--) {
        if (step->action == TRACE_INVALIDATE || step->action == TRACE_INVALIDATE_PLANS) {
            invalidate(epochs, numbering_number(&client->cluster->numbering, step->relation),
                       step->action == TRACE_INVALIDATE);
        }
    }
}

bool epochs_is_out_of_reach(const Client *client, const LockRequest *lock)
{
    const Cluster *then = client->cluster;
    const Epochs *epochs = &client->simulation->epochs;
    if (then == epochs->cluster && epochs->cluster_stage == epochs->stage) {
        return false;
    }
    const RelationInfo was = catalog_describe(cluster_catalog(then), lock->relation);
    if (was.partition <= 0) {
        return false;
    }
    const Cluster *now = epochs_cluster(client->simulation, true);
    const RelationId root = catalog_partition(cluster_catalog(then), was.table, 0);
    RelationInfo is;
    RelationInfo root_is;
    if (!schema_version_find(now->stage->version,
                             numbering_number(&then->numbering, lock->relation), &is) ||
        !schema_version_find(now->stage->version, numbering_number(&then->numbering, root),
                             &root_is) ||
        is.table == root_is.table) {
        return false;
    }
    const LockRequest *earlier = client->trace->locks;
    while (earlier < lock && earlier->relation != root) {
        earlier++;
    }
    return earlier < lock;
}
