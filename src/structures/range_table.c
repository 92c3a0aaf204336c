#include "base/memory.h"
#include "structures/range_table_variant.h"

#include <assert.h>
#include <stdlib.h>

static const RangeTableType *const types[RANGE_TABLE_VARIANT_COUNT] = {
    [RANGE_TABLE_LIST] = &range_table_list,
    [RANGE_TABLE_ARRAY] = &range_table_array,
};

struct RangeTable {
    const RangeTableType *type;
    void *state;
    int32_t length;
    bool walk;
};

RangeTable *range_table_new(RangeTableVariant variant, bool walk)
{
    RangeTable *table = NEW(RangeTable, 1);
    table->type = types[variant];
    table->state = memory_new(1, table->type->state_bytes);
    table->walk = walk;
    return table;
}

void range_table_free(RangeTable *table)
{
    if (table != NULL) {
        table->type->release(table->state);
        free(table->state);
        free(table);
    }
}

const char *range_table_variant_name(RangeTableVariant variant)
{
    return types[variant]->name;
}

void range_table_clear(RangeTable *table)
{
    table->length = 0;
}

int32_t range_table_length(const RangeTable *table)
{
    return table->length;
}

int32_t range_table_append(RangeTable *table, int32_t entry, Counters *counters)
{
    table->type->put_last(table->state, table->length, entry, counters);
    return table->length++;
}

int32_t range_table_fetch(const RangeTable *table, int32_t position, Counters *counters)
{
    assert(position >= 0 && position < table->length);
    return table->type->fetch(table->state, position, table->walk, counters);
}

int32_t range_table_scan_to(const RangeTable *table, int32_t position, Counters *counters)
{
    assert(position >= 0 && position < table->length);
    return table->type->scan_to(table->state, position, table->walk, counters);
}
