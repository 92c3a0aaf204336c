/* A backend's fast-path lock slots, in groups of 16. A relation's OID chooses its group, and one
 * slot holds it in every mode. A full group refuses, even if others have room. */
#ifndef PARTSIM_STRUCTURES_FAST_PATH_H
#define PARTSIM_STRUCTURES_FAST_PATH_H

#include "structures/counters.h"

enum { FAST_PATH_GROUP_SLOTS = 16 };

typedef struct FastPath FastPath;

/* `slots` is a multiple of 16; with 0 nothing is ever granted. */
FastPath *fast_path_new(int32_t slots);
void fast_path_free(FastPath *fast_path);

int32_t fast_path_used_slots(const FastPath *fast_path);
/* Modes are 0 to 7. False if the group is full, which is known without a scan. */
bool fast_path_grant(FastPath *fast_path, uint32_t oid, int32_t mode, Counters *counters);
/* Scans the whole group. False if the lock was not there. */
bool fast_path_release(FastPath *fast_path, uint32_t oid, int32_t mode, Counters *counters);

#endif
