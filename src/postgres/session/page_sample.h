/* Runs the clients' scripts to find which pages they touch. */
#ifndef PARTSIM_POSTGRES_SESSION_PAGE_SAMPLE_H
#define PARTSIM_POSTGRES_SESSION_PAGE_SAMPLE_H

#include "postgres/session/cluster_state.h"

/* Fills cluster->storage, for a first guess at each group's pace. */
bool pages_sample(Cluster *cluster, Error *error);
/* Solves it again for these transactions per second, by group. */
void pages_set_pace(Cluster *cluster, const double *group_tps);

#endif
