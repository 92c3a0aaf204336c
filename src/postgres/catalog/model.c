#include "postgres/catalog/model.h"

#include "postgres/cost/footprints.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_FAST_PATH_SLOTS = 16384,
    RESERVED_FILES = 14, /* PostgreSQL's reserve of 10, and what a backend inherits */
};

static int32_t fast_path_slots(const Scenario *scenario)
{
    int32_t slots = scenario->mechanisms[MECHANISM_FAST_PATH_SLOTS];
    if (scenario->mechanisms[MECHANISM_FAST_PATH_SIZING] == FAST_PATH_FIXED ||
        scenario_states(scenario, "mechanisms.fast_path_slots")) {
        return slots;
    }
    while (slots > 0 && slots < scenario->server.max_locks_per_transaction &&
           slots < MAX_FAST_PATH_SLOTS) {
        slots *= 2;
    }
    return slots;
}

void model_init(Model *model, const Scenario *scenario)
{
    *model = (Model){
        .scenario = scenario,
        .mechanisms = scenario->mechanisms,
        .catalog = catalog_new(scenario),
        .reach = NEW(TableReach, scenario->schema.table_count),
        .prices = prices_for(scenario, &scenario->machine),
        .backends = (int32_t)scenario_backends(scenario),
        .fast_path_slots = fast_path_slots(scenario),
        .open_file_limit =
            (int32_t)fmax(1, scenario->server.max_files_per_process - RESERVED_FILES),
    };
}

void model_free(Model *model)
{
    free(model->reach);
    catalog_free(model->catalog);
}

uint16_t model_lock_partition(const Model *model, uint32_t oid)
{
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    uint64_t hash = ((uint64_t)model->lock_hash_salt << 32 | oid) * golden;
    hash = (hash ^ hash >> 32) * golden;
    hash = (hash ^ hash >> 29) * golden;
    return (uint16_t)((hash >> 32) * (uint64_t)model->mechanisms[MECHANISM_LOCK_PARTITIONS] >> 32);
}

/* The middle leaf stands for the others: odd and empty ones lie at the ends. */
static const LeafClass *typical_leaf(const Model *model, int32_t table)
{
    const int32_t leaves = model->scenario->schema.tables[table].leaf_count;
    if (leaves == 0) {
        static const IndexSet NO_INDEXES = {0};
        static const LeafClass NO_LEAVES = {.indexes = &NO_INDEXES};
        return &NO_LEAVES;
    }
    const LeafClass *middle = catalog_leaf_class(model->catalog, table, leaves / 2, NULL);
    return middle->rows > 0 ? middle : catalog_leaf_class(model->catalog, table, 0, NULL);
}

double model_metadata_bytes(const Model *model)
{
    double bytes = 0;
    for (int32_t i = 0; i < model->scenario->schema.table_count; i++) {
        const double indexes = typical_leaf(model, i)->indexes->count;
        bytes +=
            model->reach[i].busy_leaves * (LEAF_METADATA_BYTES + indexes * INDEX_METADATA_BYTES);
    }
    return bytes;
}

double model_table_bytes(const Model *model, int32_t table)
{
    const LeafClass *leaf = typical_leaf(model, table);
    return model->reach[table].busy_leaves * leaf->rows * (leaf->row_bytes + INDEX_ENTRY_BYTES);
}

double model_data_bytes(const Model *model)
{
    double bytes = 0;
    for (int32_t i = 0; i < model->scenario->schema.table_count; i++) {
        bytes += model_table_bytes(model, i);
    }
    return bytes;
}
