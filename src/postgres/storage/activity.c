#include "postgres/storage/activity.h"

#include "postgres/storage/wal_records.h"
#include "schema/partition_rows.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

Expiry table_expiry(const Table *table)
{
    int32_t key = NO_COLUMN;
    if (!(table->calendar.retention_s > 0)) {
        return EXPIRY_NONE;
    }
    (void)table_covered_s(table, &key);
    bool drops = key != NO_COLUMN;
    for (int32_t i = 0; i < table->column_count; i++) {
        drops &= !table->columns[i].counts_age || i == key;
    }
    return drops ? EXPIRY_DROP : EXPIRY_DELETE;
}

double expired_rows_per_s(const Traffic *traffic, int32_t table)
{
    const Table *definition = &traffic->model->scenario->schema.tables[table];
    double inserted = 0;
    double deleted = 0;
    if (table_expiry(definition) == EXPIRY_NONE) {
        return 0;
    }
    for (int32_t i = 0; i < traffic->map->use_count; i++) {
        const PageUse *use = &traffic->map->uses[i];
        if (use->class.table == table && use->class.kind == PAGES_HEAP) {
            inserted += use->counts.inserted * traffic->runs_per_s[use->script];
            deleted += use->counts.deleted * traffic->runs_per_s[use->script];
        }
    }
    const double arrived =
        inserted > 0 ? inserted : table_rows(definition) / definition->calendar.retention_s;
    return fmax(0, arrived - deleted);
}

double use_rate_per_leaf(const Traffic *traffic, const PageUse *use, const Activity *activity)
{
    const double shared =
        fmin(use->leaves.to, activity->leaves.to) - fmax(use->leaves.from, activity->leaves.from);
    return use->class.leaves == activity->class && shared > 0
               ? traffic->runs_per_s[use->script] / extent_length(use->leaves) * shared /
                     extent_length(activity->leaves)
               : 0;
}

static bool changes_rows(const PageUse *use)
{
    const PageCounts *counts = &use->counts;
    return (use->class.kind == PAGES_HEAP || use->class.kind == PAGES_TOAST) &&
           counts->inserted + counts->updated + counts->deleted > 0;
}

static void add_use(Arena *arena, const Traffic *traffic, int32_t position, Activity *activity)
{
    const PageUse *use = &traffic->map->uses[position];
    const PageCounts *counts = &use->counts;
    const double rate = use_rate_per_leaf(traffic, use, activity);
    if (use->class.kind == PAGES_TOAST) {
        activity->toast_pages_per_s +=
            rate * (counts->added + (counts->deleted > 0 ? counts->dirtied : 0));
        return;
    }
    const double hot_share =
        traffic->writes[position].changes_index || counts->dirtied <= 0
            ? 0
            : share_kept_in_page(activity->class, counts->updated / counts->dirtied);
    const double lasting = counts->updated * (1 - hot_share);
    activity->new_rows_per_s += rate * counts->inserted;
    activity->dead_rows_per_s += rate * (lasting + counts->deleted);
    activity->changed_rows_per_s += rate * (counts->inserted + counts->updated + counts->deleted);
    if (rate > 0 && counts->updated + counts->deleted > 0) {
        *ARENA_PUSH(arena, activity->changers, activity->changer_count) = position;
    }
}

static void add_class(Arena *arena, const Traffic *traffic, Activity whole, Activities *all)
{
    const PageMap *map = traffic->map;
    double *edges = NULL;
    int32_t edge_count = 0;
    int32_t *writers = NULL;
    int32_t writer_count = 0;
    *ARENA_PUSH(arena, edges, edge_count) = 0;
    *ARENA_PUSH(arena, edges, edge_count) = whole.class->leaf_count;
    for (int32_t i = 0; i < map->use_count; i++) {
        if (map->uses[i].class.leaves == whole.class && changes_rows(&map->uses[i])) {
            *ARENA_PUSH(arena, writers, writer_count) = i;
            *ARENA_PUSH(arena, edges, edge_count) = map->uses[i].leaves.from;
            *ARENA_PUSH(arena, edges, edge_count) = map->uses[i].leaves.to;
        }
    }
    gsl_sort(edges, 1, (size_t)edge_count);
    for (int32_t i = 1; i < edge_count; i++) {
        Activity part = whole;
        part.leaves = (Extent){edges[i - 1], edges[i]};
        for (int32_t j = 0; edges[i] > edges[i - 1] && j < writer_count; j++) {
            add_use(arena, traffic, writers[j], &part);
        }
        if (edges[i] > edges[i - 1] && part.changed_rows_per_s > 0) {
            *ARENA_PUSH(arena, all->items, all->count) = part;
        }
    }
}

Activities activities_find(Arena *arena, const Traffic *traffic)
{
    const Model *model = traffic->model;
    Activities all = {0};
    for (int32_t i = 0; i < model->scenario->schema.table_count; i++) {
        const Table *table = &model->scenario->schema.tables[i];
        const double expired_share =
            table_expiry(table) == EXPIRY_DELETE
                ? expired_rows_per_s(traffic, i) / fmax(1, table_rows(table))
                : 0;
        for (int32_t j = 0; j < catalog_class_count(model->catalog, i); j++) {
            const LeafClass *class = catalog_class(model->catalog, i, j);
            const double expired = expired_share * class->rows;
            add_class(arena, traffic,
                      (Activity){.table = i,
                                 .class = class,
                                 .changed_rows_per_s = expired,
                                 .expired_rows_per_s = expired,
                                 .toast_pages_per_s = expired_share * class->toast_pages,
                                 .vacuum_every_s = INFINITY},
                      &all);
        }
    }
    return all;
}
