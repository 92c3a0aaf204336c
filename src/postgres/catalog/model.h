/* What all backends of a simulation know alike. It does not change once the cluster is made. */
#ifndef PARTSIM_POSTGRES_CATALOG_MODEL_H
#define PARTSIM_POSTGRES_CATALOG_MODEL_H

#include "postgres/catalog/catalog.h"
#include "postgres/catalog/leaf_set.h"
#include "postgres/cost/costs.h"
#include "postgres/cost/mechanisms.h"
#include "scenario/pooling.h"

/* How the clients' statements spread over a table's leaves. */
typedef struct {
    double busy_leaves;    /* as many equally popular leaves would strain the caches alike */
    double reached_leaves; /* met sooner or later */
} TableReach;

typedef struct {
    const Scenario *scenario;
    const int32_t *mechanisms;
    Catalog *catalog;
    TableReach *reach; /* by table */
    Prices prices;
    int32_t backends;
    int32_t fast_path_slots;
    int32_t open_file_limit;
    uint32_t lock_hash_salt;
} Model;

void model_init(Model *model, const Scenario *scenario);
void model_free(Model *model);
uint16_t model_lock_partition(const Model *model, uint32_t oid);
/* Working sets, for the CPU caches: one backend's metadata, and the shared pages. */
double model_metadata_bytes(const Model *model);
double model_data_bytes(const Model *model);
double model_table_bytes(const Model *model, int32_t table);

#endif
