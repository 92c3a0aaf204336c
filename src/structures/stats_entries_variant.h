/* What a variant of the statistics entries provides. */
#ifndef PARTSIM_STRUCTURES_STATS_ENTRIES_VARIANT_H
#define PARTSIM_STRUCTURES_STATS_ENTRIES_VARIANT_H

#include "structures/stats_entries.h"

typedef struct {
    const char *name;
    void *(*create)(bool walk);
    void (*destroy)(void *state);
    bool (*touch)(void *state, uint32_t oid, Counters *counters);
    /* For an OID known to be new. It may be `touch` itself, if that is quick. */
    bool (*preload)(void *state, uint32_t oid, Counters *counters);
    void (*flush)(void *state);
} StatsType;

extern const StatsType stats_entries_scan;
extern const StatsType stats_entries_hash;
extern const StatsType stats_entries_shared;

#endif
