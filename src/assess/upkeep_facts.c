#include "assess/upkeep_facts.h"

#include "base/number.h"
#include "postgres/storage/upkeep.h"

#include <math.h>
#include <stdlib.h>

static const double BUSY_DISK = 0.9;
/* Less is an artefact of the formulas, which never say never. */
static const double LEAST_IMAGES = 1e-9;

static void warn_of_vacuum(const TableUpkeep *table, Result *result)
{
    if (table->lateness > VACUUM_FAR_TOO_LATE) {
        result_warn(
            result,
            "autovacuum cannot keep up with table %s: the table is vacuumed less often than the "
            "thresholds ask, so dead rows and old statistics pile up, which is not modelled; raise "
            "server.autovacuum_vacuum_cost_limit or server.autovacuum_max_workers",
            table->table);
    }
}

static void warn_of_unpriced_expiry(const Schema *schema, int32_t position, Result *result)
{
    const Table *table = &schema->tables[position];
    bool fires = false;
    for (int32_t i = 0; i < table->trigger_count; i++) {
        fires |= (table->triggers[i].commands & ON_DELETE) != 0;
    }
    for (int32_t i = 0; i < schema->table_count; i++) {
        for (int32_t j = 0; j < schema->tables[i].foreign_key_count; j++) {
            fires |= schema->tables[i].foreign_keys[j].referenced_table == position;
        }
    }
    if (fires) {
        result_warn(result,
                    "the DELETE for the retention of table %s is priced without the foreign keys "
                    "and triggers that it fires",
                    table->section);
    }
}

static bool compresses_images(const Scenario *scenario)
{
    for (int32_t i = 0; i < scenario->passed_setting_count; i++) {
        const Setting *setting = &scenario->passed_settings[i];
        bool is_on = true;
        Error names_a_method;
        if (same_ignoring_case(setting->key, "wal_compression")) {
            return !parse_boolean(setting->value, &is_on, &names_a_method) || is_on;
        }
    }
    return false;
}

static void warn(const Scenario *scenario, Result *result)
{
    for (int32_t i = 0; i < result->upkeep.table_count; i++) {
        warn_of_vacuum(&result->upkeep.tables[i], result);
        if (result->upkeep.tables[i].expiry == EXPIRY_DELETE) {
            warn_of_unpriced_expiry(&scenario->schema, i, result);
        }
    }
    if (result->upkeep.background_disk > BUSY_DISK) {
        result_warn(result,
                    "WAL, dirty pages and vacuum keep the disk busy; check server.disk, and "
                    "try a larger server.max_wal_size");
    }
    if (result->storage.full_page_images > 0 && compresses_images(scenario)) {
        result_warn(result, "wal_compression is not modelled: full-page images count in full");
    }
}

void upkeep_facts_note(const Cluster *cluster, Result *result)
{
    const Scenario *scenario = cluster->model.scenario;
    double *runs_per_s = NEW(double, scenario->script_count);
    double all_per_s = 0;
    for (int32_t i = 0; i < result->script_count; i++) {
        all_per_s += cluster->storage.runs_per_s[i];
    }
    /* The mix is the expected one, since a short run may not have met a rare script. */
    for (int32_t i = 0; i < result->script_count; i++) {
        const double tps = result->scripts[i].throughput.tps;
        runs_per_s[i] =
            scenario->group_count > 1 && tps > 0
                ? tps
                : cluster->storage.runs_per_s[i] * (result->tps > 0 ? result->tps / all_per_s : 1);
    }
    Arena scratch = {0};
    const Upkeep upkeep =
        upkeep_estimate(&scratch, &cluster->model, &cluster->storage.map, runs_per_s);
    result->upkeep = upkeep.figures;
    result->upkeep.tables = ARENA_NEW(&result->arena, TableUpkeep, upkeep.figures.table_count + 1);
    for (int32_t i = 0; i < upkeep.figures.table_count; i++) {
        result->upkeep.tables[i] = upkeep.figures.tables[i];
        result->upkeep.tables[i].table =
            arena_string(&result->arena, upkeep.figures.tables[i].table);
    }
    all_per_s = 0;
    for (int32_t i = 0; i < result->script_count; i++) {
        all_per_s += runs_per_s[i];
    }
    result->storage.wal_bytes = result->storage.full_page_images = 0;
    for (int32_t i = 0; i < result->script_count; i++) {
        StorageCounts *own = &result->scripts[i].storage;
        if (runs_per_s[i] > 0) {
            own->wal_bytes = upkeep.scripts[i].bytes;
            own->full_page_images =
                upkeep.scripts[i].images < LEAST_IMAGES ? 0 : upkeep.scripts[i].images;
            result->storage.wal_bytes += runs_per_s[i] / all_per_s * own->wal_bytes;
            result->storage.full_page_images += runs_per_s[i] / all_per_s * own->full_page_images;
        }
    }
    warn(scenario, result);
    arena_free(&scratch);
    free(runs_per_s);
}
