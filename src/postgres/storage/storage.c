#include "postgres/storage/storage.h"

#include "base/number.h"
#include "postgres/storage/activity.h"
#include "postgres/storage/background.h"
#include "postgres/storage/cache_model.h"
#include "postgres/storage/page_groups.h"
#include "postgres/storage/upkeep_load.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void storage_init(Storage *storage, const Scenario *scenario)
{
    *storage = (Storage){0};
    Arena *arena = &storage->map.arena;
    storage->map.held = ARENA_NEW(arena, double *, scenario->schema.table_count);
    storage->runs_per_s = ARENA_NEW(arena, double, scenario->script_count);
    storage->scripts = ARENA_NEW(arena, ScriptStorage, scenario->script_count);
    storage->statements = ARENA_NEW(arena, StatementReads, scenario->statement_count);
    storage->statement_runs = ARENA_NEW(arena, double, scenario->statement_count);
}

void storage_free(Storage *storage)
{
    arena_free(&storage->map.arena);
}

TableSize table_size(const Model *model, const PageMap *map, int32_t table)
{
    const bool has_toast = table_has_toast(&model->scenario->schema.tables[table]);
    TableSize size = {0};
    for (int32_t number = 0; number < catalog_class_count(model->catalog, table); number++) {
        const LeafClass *class = catalog_class(model->catalog, table, number);
        double index_pages = has_toast ? class->toast_index.pages : 0;
        for (int32_t i = 0; i < class->indexes->count; i++) {
            const int32_t index = class->indexes->indexes[i];
            const IndexSize *whole = &class->index_sizes[index];
            index_pages += 1 + ceil(page_map_held(map, table, index) * (whole->pages - 1)) +
                           whole->spare_pages;
        }
        size.heap_bytes += (class->pages + class->toast_pages) * class->leaf_count * PAGE_BYTES;
        size.index_bytes += index_pages * class->leaf_count * PAGE_BYTES;
    }
    return size;
}

static double page_cache_bytes(const Model *model)
{
    const Server *server = &model->scenario->server;
    if (server->bypasses_page_cache || server->memory_bytes <= 0) {
        return server->bypasses_page_cache ? 0 : INFINITY;
    }
    const double backend_bytes = model->prices.of[COST_BACKEND_BYTES] +
                                 model->prices.of[COST_STATEMENT_BYTES] +
                                 model_metadata_bytes(model);
    return fmax(0, server->memory_bytes - server->shared_buffers_bytes -
                       model->backends * backend_bytes);
}

/* A page that each transaction of a lone client visits is visited at equal intervals. */
static CachedPages cached_pages(const Storage *storage, const PageGroup *group, double all_per_s,
                                int32_t backends)
{
    CachedPages pages = {.pages = group->pages};
    for (int32_t i = 0; i < group->share_count; i++) {
        const PageUse *use = &storage->map.uses[group->shares[i].use];
        const double rate = use->counts.visits / use->pages * storage->runs_per_s[use->script];
        pages.rate += rate;
        pages.kept_rate += rate * use->kept;
    }
    pages.regularity = pow(fmin(1, pages.rate / all_per_s), 2) / backends;
    return pages;
}

/* Without a fillfactor, the first update of each page between two checkpoints moves its row. */
static void count_moves(Storage *storage, const Scenario *scenario)
{
    PageMap *map = &storage->map;
    const double interval_s = scenario->server.checkpoint_timeout_ns / NS_PER_S;
    double *updates = NEW(double, scenario->schema.table_count);
    double *moves = NEW(double, scenario->schema.table_count);
    for (int32_t i = 0; i < map->group_count; i++) {
        const PageGroup *group = &map->groups[i];
        double rows = 0;
        for (int32_t j = 0; j < group->share_count; j++) {
            const PageUse *use = &map->uses[group->shares[j].use];
            rows += group->shares[j].share * use->counts.updated *
                    storage->runs_per_s[use->script] * interval_s;
        }
        updates[group->class.table] += rows;
        const bool is_full = group->class.leaves->spare_rows < 1;
        moves[group->class.table] +=
            rows > 0 && is_full ? group->pages * -expm1(-rows / group->pages) : 0;
    }
    for (int32_t i = 0; i < map->use_count; i++) {
        PageUse *use = &map->uses[i];
        if (use->if_moved.buffers > 0 && updates[use->class.table] > 0) {
            const double share = moves[use->class.table] / updates[use->class.table];
            use->counts.buffers = share * use->if_moved.buffers;
            use->counts.visits = share * use->if_moved.visits;
        }
    }
    free(moves);
    free(updates);
}

static void find_misses(Storage *storage, const Model *model)
{
    PageMap *map = &storage->map;
    Caches caches = {.buffer_pages = model->scenario->server.shared_buffers_bytes / PAGE_BYTES,
                     .kernel_pages = storage->page_cache_bytes / PAGE_BYTES};
    double all_per_s = 0;
    for (int32_t i = 0; i < model->scenario->script_count; i++) {
        all_per_s += storage->runs_per_s[i];
    }
    for (int32_t i = 0; i < map->use_count; i++) {
        PageUse *use = &map->uses[i];
        caches.added_rate += use->counts.added * storage->runs_per_s[use->script];
        use->buffer_reads = use->disk_reads = 0;
    }
    CachedPages *pages = NEW(CachedPages, map->group_count);
    for (int32_t i = 0; i < map->group_count; i++) {
        pages[i] = cached_pages(storage, &map->groups[i], all_per_s, model->backends);
    }
    map->evicts = cache_model_solve(caches, pages, map->group_count);
    for (int32_t i = 0; i < map->group_count; i++) {
        PageGroup *group = &map->groups[i];
        group->buffer_miss = pages[i].buffer_miss;
        group->disk_miss = pages[i].disk_miss;
        for (int32_t j = 0; j < group->share_count; j++) {
            PageUse *use = &map->uses[group->shares[j].use];
            const double visits = group->shares[j].share * use->counts.visits;
            use->buffer_reads += visits * group->buffer_miss;
            use->disk_reads += visits * group->disk_miss;
        }
    }
    free(pages);
}

static void add_use(Storage *storage, const Disk *disk, const PageUse *use)
{
    ScriptStorage *script = &storage->scripts[use->script];
    const double requests = use->disk_reads / use->run_pages;
    const double busy_ns = disk_request_ns(disk, use->run_pages);
    const double alone_ns =
        disk->latency_ns + NS_PER_S * (use->run_pages - 1) * PAGE_BYTES / disk->bytes_per_s;
    const double wait_ns = requests * fmax(busy_ns, alone_ns / use->in_flight);
    script->counts.buffers += use->counts.buffers;
    script->counts.buffer_reads += use->buffer_reads;
    script->counts.disk_reads += use->disk_reads;
    script->requests += requests * (use->is_handed_over ? 2 : 1);
    script->read_wait_ns += wait_ns;
    script->disk_busy_ns += requests * busy_ns;
    if (requests > 0) {
        StatementReads *reads = &storage->statements[use->statement->id];
        const double runs = storage->statement_runs[use->statement->id];
        reads->requests += requests / runs;
        reads->variance += requests / runs * (1 - use->disk_reads / use->counts.visits);
        reads->wait_ns += wait_ns / runs;
    }
}

static double disk_parallelism(const Storage *storage, int32_t script_count)
{
    double waiting = 0;
    double busy = 0;
    for (int32_t i = 0; i < script_count; i++) {
        const ScriptStorage *script = &storage->scripts[i];
        waiting += storage->runs_per_s[i] * (script->read_wait_ns + script->write_wait_ns);
        busy += storage->runs_per_s[i] * script->disk_busy_ns;
    }
    return waiting > 0 && busy > 0 ? (1 - storage->background_share) * waiting / busy : INFINITY;
}

void storage_solve(Storage *storage, const Model *model)
{
    const Scenario *scenario = model->scenario;
    PageMap *map = &storage->map;
    if (map->group_count == 0) {
        page_groups_find(map);
    }
    storage->page_cache_bytes = page_cache_bytes(model);
    count_moves(storage, scenario);
    find_misses(storage, model);
    memset(storage->scripts, 0, (size_t)scenario->script_count * sizeof(ScriptStorage));
    memset(storage->statements, 0, (size_t)scenario->statement_count * sizeof(StatementReads));
    for (int32_t i = 0; i < map->use_count; i++) {
        add_use(storage, &scenario->server.disk, &map->uses[i]);
    }
    if (storage->has_upkeep) {
        upkeep_load(storage, model);
    }
    storage->disk_parallelism = disk_parallelism(storage, scenario->script_count);
    storage->uses_disk = isfinite(storage->disk_parallelism);
}

bool storage_heeds_pace(const Storage *storage, const Schema *schema)
{
    bool writes = false;
    for (int32_t i = 0; i < schema->table_count; i++) {
        writes |= table_expiry(&schema->tables[i]) == EXPIRY_DELETE;
    }
    for (int32_t i = 0; i < storage->map.use_count; i++) {
        writes |= storage->map.uses[i].counts.dirtied > 0;
    }
    return writes;
}
