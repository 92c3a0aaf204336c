/* WAL and upkeep at the simulated throughput. */
#ifndef PARTSIM_ASSESS_UPKEEP_FACTS_H
#define PARTSIM_ASSESS_UPKEEP_FACTS_H

#include "postgres/session/cluster_state.h"

/* The lateness from which autovacuum cannot keep up. */
#define VACUUM_FAR_TOO_LATE 1.5

/* Also warns of an autovacuum or a disk that cannot keep up, and of what is not priced. */
void upkeep_facts_note(const Cluster *cluster, Result *result);

#endif
