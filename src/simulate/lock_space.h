/* Who has how many entries in the shared lock table. */
#ifndef PARTSIM_SIMULATE_LOCK_SPACE_H
#define PARTSIM_SIMULATE_LOCK_SPACE_H

#include "postgres/locks/lock_table.h"

/* Transactions that lock the same relations, and so share their LOCK entries. */
typedef struct {
    int32_t holders;
    int64_t relations;
} SharedRelations;

/* One transaction's entries. */
typedef struct {
    SharedRelations *shared; /* NULL: its relations count as its own */
    int64_t relations;
    int64_t objects;
    bool has_xid;
} LockHolding;

typedef struct {
    LockTableSpace table;
    int64_t catalog_relations;
    int64_t relations; /* counted once per script or transaction, so perhaps more than exist */
    int64_t xids;
    int64_t objects;
    int64_t proclocks;
    int64_t peak_locks;
    int64_t peak_proclocks;
} LockSpace;

/* False is "out of shared memory"; the caller then releases the holding. */
bool lock_space_take(LockSpace *space, LockHolding *holding, int64_t relations, bool takes_xid);
/* Locks on objects other than relations, which no other transaction shares. */
bool lock_space_take_objects(LockSpace *space, LockHolding *holding, int64_t objects);
void lock_space_give_back(LockSpace *space, LockHolding *holding, int64_t relations);
void lock_space_give_back_objects(LockSpace *space, LockHolding *holding, int64_t objects);
void lock_space_release(LockSpace *space, LockHolding *holding);

#endif
