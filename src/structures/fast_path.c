#include "structures/fast_path.h"

#include "base/memory.h"

#include <stdlib.h>

enum { OID_MULTIPLIER = 49157, NO_SLOT = -1 };

typedef struct {
    uint32_t oids[FAST_PATH_GROUP_SLOTS];
    uint8_t modes[FAST_PATH_GROUP_SLOTS]; /* a bit each; none in a free slot */
    int32_t used;
} Group;

struct FastPath {
    Group *groups;
    int32_t group_count;
    int32_t used;
};

FastPath *fast_path_new(int32_t slots)
{
    FastPath *fast_path = NEW(FastPath, 1);
    fast_path->group_count = slots / FAST_PATH_GROUP_SLOTS;
    fast_path->groups = NEW(Group, fast_path->group_count);
    return fast_path;
}

void fast_path_free(FastPath *fast_path)
{
    if (fast_path != NULL) {
        free(fast_path->groups);
        free(fast_path);
    }
}

int32_t fast_path_used_slots(const FastPath *fast_path)
{
    return fast_path->used;
}

static Group *group_of(const FastPath *fast_path, uint32_t oid)
{
    if (fast_path->group_count <= 1) {
        return fast_path->group_count == 1 ? fast_path->groups : NULL;
    }
    return &fast_path->groups[(uint64_t)oid * OID_MULTIPLIER % (uint64_t)fast_path->group_count];
}

static uint8_t mode_bit(int32_t mode)
{
    return (uint8_t)(1U << (uint32_t)mode);
}

bool fast_path_grant(FastPath *fast_path, uint32_t oid, int32_t mode, Counters *counters)
{
    Group *group = group_of(fast_path, oid);
    if (group == NULL || group->used == FAST_PATH_GROUP_SLOTS) {
        return false;
    }
    int32_t free_slot = 0;
    for (int32_t slot = 0; slot < FAST_PATH_GROUP_SLOTS; slot++) {
        if (group->modes[slot] == 0) {
            free_slot = slot;
        } else if (group->oids[slot] == oid) {
            counters->of[COUNTER_FAST_PATH_SLOTS] += slot + 1;
            group->modes[slot] |= mode_bit(mode);
            return true;
        }
    }
    counters->of[COUNTER_FAST_PATH_SLOTS] += FAST_PATH_GROUP_SLOTS;
    group->oids[free_slot] = oid;
    group->modes[free_slot] = mode_bit(mode);
    group->used++;
    fast_path->used++;
    return true;
}

bool fast_path_release(FastPath *fast_path, uint32_t oid, int32_t mode, Counters *counters)
{
    Group *group = group_of(fast_path, oid);
    if (group == NULL) {
        return false;
    }
    counters->of[COUNTER_FAST_PATH_SLOTS] += FAST_PATH_GROUP_SLOTS;
    int32_t found = NO_SLOT;
    for (int32_t slot = 0; slot < FAST_PATH_GROUP_SLOTS; slot++) {
        if (group->oids[slot] == oid && (group->modes[slot] & mode_bit(mode)) != 0) {
            found = slot;
        }
    }
    if (found == NO_SLOT) {
        return false;
    }
    group->modes[found] ^= mode_bit(mode);
    if (group->modes[found] == 0) {
        group->used--;
        fast_path->used--;
    }
    return true;
}
