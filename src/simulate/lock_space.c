#include "simulate/lock_space.h"

static bool has_room(LockSpace *space)
{
    const int64_t locks =
        space->xids + space->objects +
        (space->relations < space->catalog_relations ? space->relations : space->catalog_relations);
    if (locks <= space->peak_locks && space->proclocks <= space->peak_proclocks) {
        return true;
    }
    if (!lock_table_admit(&space->table, locks, space->proclocks)) {
        return false;
    }
    space->peak_locks = locks > space->peak_locks ? locks : space->peak_locks;
    if (space->proclocks > space->peak_proclocks) {
        space->peak_proclocks = space->proclocks;
    }
    return true;
}

bool lock_space_take(LockSpace *space, LockHolding *holding, int64_t relations, bool takes_xid)
{
    SharedRelations *shared = holding->shared;
    int64_t new_relations = relations;
    if (shared != NULL) {
        const int64_t beyond = holding->relations + relations - shared->relations;
        new_relations = beyond > 0 ? beyond : 0;
    }
    const int64_t new_xids = takes_xid && !holding->has_xid ? 1 : 0;
    space->relations += new_relations;
    space->xids += new_xids;
    space->proclocks += relations + new_xids;
    if (!has_room(space)) {
        space->relations -= new_relations;
        space->xids -= new_xids;
        space->proclocks -= relations + new_xids;
        return false;
    }
    if (shared != NULL) {
        shared->holders += holding->relations == 0 && relations > 0 ? 1 : 0;
        shared->relations += new_relations;
    }
    holding->relations += relations;
    holding->has_xid = holding->has_xid || takes_xid;
    return true;
}

bool lock_space_take_objects(LockSpace *space, LockHolding *holding, int64_t objects)
{
    holding->objects += objects;
    space->objects += objects;
    space->proclocks += objects;
    return has_room(space);
}

void lock_space_give_back(LockSpace *space, LockHolding *holding, int64_t relations)
{
    if (relations == 0) {
        return;
    }
    SharedRelations *shared = holding->shared;
    holding->relations -= relations;
    space->proclocks -= relations;
    if (shared == NULL) {
        space->relations -= relations;
    } else if (holding->relations == 0 && --shared->holders == 0) {
        space->relations -= shared->relations;
        shared->relations = 0;
    }
}

void lock_space_give_back_objects(LockSpace *space, LockHolding *holding, int64_t objects)
{
    holding->objects -= objects;
    space->objects -= objects;
    space->proclocks -= objects;
}

void lock_space_release(LockSpace *space, LockHolding *holding)
{
    lock_space_give_back(space, holding, holding->relations);
    lock_space_give_back_objects(space, holding, holding->objects);
    if (holding->has_xid) {
        holding->has_xid = false;
        space->xids--;
        space->proclocks--;
    }
}
