/* What a variant of the range table provides. */
#ifndef PARTSIM_STRUCTURES_RANGE_TABLE_VARIANT_H
#define PARTSIM_STRUCTURES_RANGE_TABLE_VARIANT_H

#include "structures/range_table.h"

#include <stddef.h>

typedef struct {
    const char *name;
    size_t state_bytes; /* the state starts zeroed */
    void (*release)(void *state);
    /* Makes `entry` the last, at `position`: either the length so far, or 0 after a clear. */
    void (*put_last)(void *state, int32_t position, int32_t entry, Counters *counters);
    int32_t (*fetch)(const void *state, int32_t position, bool walk, Counters *counters);
    int32_t (*scan_to)(const void *state, int32_t position, bool walk, Counters *counters);
} RangeTableType;

extern const RangeTableType range_table_list;
extern const RangeTableType range_table_array;

#endif
