/* A result's sizes, and its counts of pages. */
#ifndef PARTSIM_ASSESS_STORAGE_FACTS_H
#define PARTSIM_ASSESS_STORAGE_FACTS_H

#include "postgres/session/cluster_state.h"

/* The result has its scripts' tps. */
void storage_facts_note(const Cluster *cluster, Result *result);

#endif
