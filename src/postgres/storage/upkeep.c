#include "postgres/storage/upkeep.h"

#include "base/number.h"
#include "postgres/storage/autovacuum.h"
#include "postgres/storage/expiry.h"

#include <math.h>

enum { SEGMENT_BYTES = 16 << 20, HALVINGS = 12 };
/* Linux writes a page back once it has been dirty this long. */
static const double WRITE_BACK_S = 30;

typedef struct {
    Traffic traffic;
    const Server *server;
    Activities activities;
    Background *tables; /* a second's vacuum and expiry */
    Upkeep upkeep;
} Estimate;

/* The WAL that forces a checkpoint. The old checkpoints' WAL is kept until the new one is done. */
static double checkpoint_distance_bytes(const Model *model)
{
    const Server *server = &model->scenario->server;
    const double target = isnan(server->upkeep.completion_target)
                              ? model->mechanisms[MECHANISM_COMPLETION_PERCENT] / 100.0
                              : server->upkeep.completion_target;
    const double cycles = model->mechanisms[MECHANISM_KEPT_CHECKPOINTS] + target;
    return SEGMENT_BYTES *
           fmax(1, floor(floor(server->max_wal_size_bytes / SEGMENT_BYTES) / cycles));
}

static Background all_tables(const Estimate *estimate)
{
    Background sum = {0};
    for (int32_t i = 0; i < estimate->upkeep.figures.table_count; i++) {
        background_add(&sum, estimate->tables[i], 1);
    }
    return sum;
}

/* Checkpoints that come sooner cause more images, and so come sooner still. Leaves the scripts' WAL
 * as it is at the time that is found. */
static void find_checkpoint_time(Estimate *estimate)
{
    Upkeep *upkeep = &estimate->upkeep;
    const double distance_bytes = checkpoint_distance_bytes(estimate->traffic.model);
    const double others_per_s = all_tables(estimate).wal_bytes;
    double too_long_s = estimate->server->checkpoint_timeout_ns / NS_PER_S;
    double short_enough_s = 0;
    double span_s = too_long_s;
    for (int32_t halvings = 0; halvings <= HALVINGS;) {
        const double bytes_per_s =
            others_per_s +
            wal_of_scripts(&estimate->traffic, estimate->activities, span_s, upkeep->scripts);
        upkeep->figures.checkpoint_s = span_s;
        upkeep->figures.wal_mb_per_s = bytes_per_s / BYTES_PER_MB;
        if (bytes_per_s * span_s > distance_bytes) {
            too_long_s = span_s;
        } else if (span_s < too_long_s) {
            short_enough_s = span_s;
        } else {
            return;
        }
        halvings += short_enough_s > 0;
        span_s = short_enough_s > 0 ? (short_enough_s + too_long_s) / 2 : span_s / 2;
    }
}

static void plan_tables(Estimate *estimate)
{
    const Traffic *traffic = &estimate->traffic;
    const Scenario *scenario = traffic->model->scenario;
    UpkeepResult *figures = &estimate->upkeep.figures;
    VacuumClock clock = {.checkpoint_s = figures->checkpoint_s};
    for (int32_t i = 0; i < scenario->script_count; i++) {
        clock.commits_per_s += traffic->runs_per_s[i] * estimate->upkeep.scripts[i].commits;
    }
    for (int32_t i = 0; i < figures->table_count; i++) {
        const double rows_per_s = expired_rows_per_s(traffic, i);
        estimate->tables[i] = expiry_work(traffic->model, i, rows_per_s, 1.0 / EXPIRY_JOB_EVERY_S);
        figures->tables[i] = (TableUpkeep){.table = scenario->schema.tables[i].section,
                                           .expiry = table_expiry(&scenario->schema.tables[i]),
                                           .expired_rows_per_s = rows_per_s,
                                           .expiry_wal_bytes_per_s = estimate->tables[i].wal_bytes};
    }
    autovacuum_plan(traffic, estimate->activities, clock, figures->tables, estimate->tables);
    for (int32_t i = 0; i < figures->table_count; i++) {
        figures->tables[i].wal_bytes_per_s = estimate->tables[i].wal_bytes;
        figures->tables[i].cpus = estimate->tables[i].cpu_ns / NS_PER_S;
    }
}

/* Each checkpoint writes the dirty pages in order, and a page that loses its buffer in between is
 * written then. The kernel merges what comes soon after each other. */
static Background write_group(Estimate *estimate, const PageGroup *group)
{
    const Traffic *traffic = &estimate->traffic;
    const Server *server = estimate->server;
    const double span_s = estimate->upkeep.figures.checkpoint_s;
    double dirtied_per_s = 0;
    for (int32_t i = 0; i < group->share_count; i++) {
        const PageUse *use = &traffic->map->uses[group->shares[i].use];
        dirtied_per_s +=
            group->shares[i].share * dirtied_by(traffic, use) * traffic->runs_per_s[use->script];
    }
    if (dirtied_per_s <= 0) {
        return (Background){0};
    }
    const double dirty = group_dirtied_pages(traffic, group, span_s) * (1 - group->buffer_miss);
    const double evicted_per_s = dirtied_per_s * group->buffer_miss;
    const double batch = server->bypasses_page_cache
                             ? 0
                             : -group->pages * expm1(-evicted_per_s * WRITE_BACK_S / group->pages);
    const double pages[] = {dirty / span_s, batch > 0 ? batch / WRITE_BACK_S : evicted_per_s};
    const double shares[] = {dirty / group->pages, batch / group->pages};
    Background work = {.written_pages = pages[0] + evicted_per_s};
    for (int32_t i = 0; i < LENGTH_OF(pages); i++) {
        work.disk_ns += disk_busy_ns(server, pages[i], 1 / fmax(1.0 / JOINED_PAGES, 1 - shares[i]));
    }
    estimate->upkeep.evicted_pages_per_s += evicted_per_s;
    return work;
}

static Background write_pages(Estimate *estimate)
{
    const Traffic *traffic = &estimate->traffic;
    const PageMap *map = traffic->map;
    const double *price = traffic->model->prices.of;
    Background work = {0};
    for (int32_t i = 0; i < map->group_count; i++) {
        background_add(&work, write_group(estimate, &map->groups[i]), 1);
    }
    for (int32_t i = 0; i < map->use_count; i++) {
        const double added = map->uses[i].counts.added * traffic->runs_per_s[map->uses[i].script];
        work.written_pages += added;
        work.disk_ns += disk_busy_ns(estimate->server, added, JOINED_PAGES);
    }
    work.cpu_ns = work.written_pages * price[COST_PAGE_WRITE];
    for (int32_t i = 0; i < traffic->model->scenario->script_count; i++) {
        work.cpu_ns +=
            traffic->runs_per_s[i] * estimate->upkeep.scripts[i].images * price[COST_PAGE_IMAGE];
    }
    return work;
}

Upkeep upkeep_estimate(Arena *arena, const Model *model, const PageMap *map,
                       const double *runs_per_s)
{
    const Scenario *scenario = model->scenario;
    const int32_t table_count = scenario->schema.table_count;
    RowWrites *writes = ARENA_NEW(arena, RowWrites, map->use_count + 1);
    for (int32_t i = 0; i < map->use_count; i++) {
        const PageUse *use = &map->uses[i];
        if (use->class.kind == PAGES_HEAP && use->counts.dirtied > 0) {
            writes[i] = row_writes_of(map, use);
        }
    }
    Estimate estimate = {
        .traffic = {model, map, runs_per_s, writes},
        .server = &scenario->server,
        .tables = ARENA_NEW(arena, Background, table_count + 1),
        .upkeep = {.scripts = ARENA_NEW(arena, ScriptWal, scenario->script_count + 1),
                   .figures = {.tables = ARENA_NEW(arena, TableUpkeep, table_count + 1),
                               .table_count = table_count}},
    };
    UpkeepResult *figures = &estimate.upkeep.figures;
    estimate.activities = activities_find(arena, &estimate.traffic);
    /* Vacuum's own WAL brings the checkpoints forward, which changes that WAL only a little. */
    find_checkpoint_time(&estimate);
    plan_tables(&estimate);
    find_checkpoint_time(&estimate);
    Background work = all_tables(&estimate);
    background_add(&work, write_pages(&estimate), 1);
    figures->written_pages_per_s = work.written_pages;
    figures->background_cpus = work.cpu_ns / NS_PER_S;
    figures->background_disk = work.disk_ns / NS_PER_S + figures->wal_mb_per_s * BYTES_PER_MB /
                                                             scenario->server.disk.bytes_per_s;
    for (const TableUpkeep *table = figures->tables; table < figures->tables + table_count;
         table++) {
        if (table->vacuum_s > figures->vacuum_s) {
            figures->vacuum_s = table->vacuum_s;
            figures->vacuum_pages = table->heap_pages + table->index_pages;
        }
    }
    return estimate.upkeep;
}
