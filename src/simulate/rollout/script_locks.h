/* Every lock that each of a cluster's scripts may take, whatever it draws and however it is
 * planned. */
#ifndef PARTSIM_SIMULATE_ROLLOUT_SCRIPT_LOCKS_H
#define PARTSIM_SIMULATE_ROLLOUT_SCRIPT_LOCKS_H

#include "postgres/locks/lock_modes.h"
#include "postgres/session/cluster.h"
#include "postgres/session/session.h"

typedef struct {
    Cluster *cluster;
    int32_t script_count;
    int32_t relation_count;
    uint8_t *modes;         /* a LockMask, by script and then by relation */
    double *longest_ns;     /* by script: of the runs that were seen */
    bool *varies;           /* by script: its runs lock different relations */
    bool *misses_partition; /* by script: some run wrote a row that no partition takes */
    bool *is_destination;   /* by relation: a partition to which some script sends rows */
} ScriptLocks;

/* The caller frees them whatever is returned. */
bool script_locks_find(Cluster *cluster, ScriptLocks *locks, Error *error);
void script_locks_free(ScriptLocks *locks);
/* A connection that has just been opened, of a group that runs the script. */
Session *script_session_new(Cluster *cluster, int32_t script);

static inline bool script_locks_conflict(const ScriptLocks *locks, int32_t script,
                                         RelationId relation, LockMode mode)
{
    return relation < locks->relation_count &&
           (locks->modes[(size_t)script * (size_t)locks->relation_count + (size_t)relation] &
            lock_mode_conflicts(mode)) != 0;
}

#endif
