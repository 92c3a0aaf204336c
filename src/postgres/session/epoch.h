/* The clusters of a server whose schema changes: one for each stage that traffic meets. */
#ifndef PARTSIM_POSTGRES_SESSION_EPOCH_H
#define PARTSIM_POSTGRES_SESSION_EPOCH_H

#include "postgres/session/session.h"

/* Gives the session's backend another cluster's schema. It keeps its connection, and the caller
 * invalidates what has changed. The old session is freed. */
Session *session_move(Session *session, Cluster *cluster, int32_t group);
/* Runs the commands of each script once, the events' in the order in which they are first due.
 * Fails for one that a server would refuse both then and at the start. */
bool cluster_check_commands(Cluster *cluster, Error *error);

#endif
