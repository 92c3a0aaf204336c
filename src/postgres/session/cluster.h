/* The server of one simulation: the work model's face to the event engine. */
#ifndef PARTSIM_POSTGRES_SESSION_CLUSTER_H
#define PARTSIM_POSTGRES_SESSION_CLUSTER_H

#include "postgres/session/cluster_state.h"

/* Checks mechanisms_support and warms a first backend per client group. NULL on failure. */
Cluster *cluster_new(const Scenario *scenario, Error *error);
/* Free the sessions first. */
void cluster_free(Cluster *cluster);
const Catalog *cluster_catalog(const Cluster *cluster);
const Prices *cluster_prices(const Cluster *cluster);

/* A remembered trace names the partitions of the run that it was made from. While this is on,
 * traces name the partitions that were really drawn, as conflicts with strong locks need. */
void cluster_name_true_relations(Cluster *cluster, bool on);

/* For a caller with commands of its own. Without any, a cluster has no history. */
bool cluster_open_history(Cluster *cluster, Error *error);
/* The same server at any stage of its history. Both live as long as the first cluster, and are
 * NULL on failure. */
Cluster *cluster_at(Cluster *cluster, SchemaStage *stage, Error *error);
const Epoch *cluster_epoch_at(Cluster *cluster, SchemaStage *stage, Error *error);

#endif
