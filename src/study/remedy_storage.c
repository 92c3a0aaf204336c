/* Remedies for pages that miss the caches, and for the log that they fill. */
#include "study/remedy.h"

#include "base/number.h"
#include "study/advice/changes.h"
#include "study/advice/families.h"

#include <math.h>

enum { FINER_BY = 4, MOST_FAMILIES = 3, LARGER_LOG_BY = 8 };
/* Fewer reads or images in a transaction cannot matter. */
static const double LEAST_PAGES = 0.05;
/* The page cache and the backends need the rest. */
static const double MOST_BUFFER_SHARE = 0.4;
static const double MOST_LOG_BYTES = 256 * 1024 * BYTES_PER_MB;
/* A smaller share of all rows is not worth dividing. */
static const double LEAST_ROW_SHARE = 0.1;

static void propose_more_buffers(Proposals *proposals)
{
    const Server *server = &proposals->scenario->server;
    const Result *result = proposals->result;
    const double data_bytes = (result->heap_mb + result->index_mb) * BYTES_PER_MB;
    const double sizes[] = {server->memory_bytes / 4, server->memory_bytes * MOST_BUFFER_SHARE};
    for (int32_t i = 0; result->storage.buffer_reads > LEAST_PAGES && i < LENGTH_OF(sizes); i++) {
        /* Without a stated memory, only a modest step is safe to name. */
        const double wanted = server->memory_bytes > 0 ? sizes[i]
                              : i == 0                 ? 4 * server->shared_buffers_bytes
                                                       : 0;
        const double unit = wanted > 8 * 1024 * BYTES_PER_MB ? 1024 * BYTES_PER_MB : BYTES_PER_MB;
        const double bytes = unit * floor(fmin(wanted, 2 * data_bytes) / unit);
        if (bytes > 1.5 * server->shared_buffers_bytes) {
            const NumberText value = format_bytes(bytes);
            remedy_set(proposals->arena,
                       proposals_add(proposals, "shared_buffers",
                                     server->memory_bytes > 0
                                         ? "It takes a restart."
                                         : "It takes a restart, and the memory to spare.",
                                     "Set shared_buffers = %s", value.text),
                       "server.shared_buffers", value.text);
        }
    }
}

static void propose_rarer_checkpoints(Proposals *proposals)
{
    const Server *server = &proposals->scenario->server;
    const Result *result = proposals->result;
    const bool is_forced = result->upkeep.checkpoint_s < server->checkpoint_timeout_ns / NS_PER_S;
    double bytes = server->max_wal_size_bytes;
    for (int32_t i = 0; i < 2 && is_forced && result->storage.full_page_images > LEAST_PAGES &&
                        bytes * LARGER_LOG_BY <= MOST_LOG_BYTES;
         i++) {
        bytes *= LARGER_LOG_BY;
        const NumberText value = format_bytes(bytes);
        remedy_set(
            proposals->arena,
            proposals_add(proposals, "max_wal_size",
                          "It takes that much disk, and recovery after a crash takes longer.",
                          "Set max_wal_size = %s", value.text),
            "server.max_wal_size", value.text);
    }
}

void propose_storage_remedies(Proposals *proposals)
{
    propose_more_buffers(proposals);
    propose_rarer_checkpoints(proposals);
}

static void propose_layout(Proposals *proposals, const Table *table, Layout layout)
{
    Arena *arena = proposals->arena;
    const bool is_plain = partition_strategy(table, 0) == PARTITION_NONE;
    Remedy *remedy =
        proposals_add(proposals,
                      arena_printf(arena, is_plain ? "partitioning %s" : "finer partitions of %s",
                                   table->section),
                      layout_weakens_uniqueness(table, layout)
                          ? "Unique indexes must gain the partition key. `partsim advise` names "
                            "them, and tries more layouts."
                          : "`partsim advise` tries more layouts.",
                      "Partition %s by %s", table->section, layout_words(arena, table, layout));
    const Settings settings =
        layout_settings(arena, proposals->scenario, table, layout, BOUNDS_END_NOW);
    for (int32_t i = 0; i < settings.count; i++) {
        remedy_set(arena, remedy, settings.items[i].key, settings.items[i].value);
    }
    remedy->reshaped_table = table;
}

/* Two steps up the family. */
static void propose_steps(Proposals *proposals, const Table *table, Family family, double leaves)
{
    for (int32_t i = 0, steps = 0; i < family.count && steps < 2; i++) {
        if (layout_leaves(family.layouts[i]) >= FINER_BY * leaves ||
            (i + 1 == family.count && layout_leaves(family.layouts[i]) > leaves)) {
            propose_layout(proposals, table, family.layouts[i]);
            leaves = layout_leaves(family.layouts[i]);
            steps++;
        }
    }
}

static bool is_large(const Scenario *scenario, const Table *table)
{
    double rows = 0;
    for (int32_t i = 0; i < scenario->schema.table_count; i++) {
        rows += scenario->table_facts[i].is_used ? table_rows(&scenario->schema.tables[i]) : 0;
    }
    return table_rows(table) >= LEAST_ROW_SHARE * rows;
}

void propose_finer_layouts(Proposals *proposals, int32_t position)
{
    const Scenario *scenario = proposals->scenario;
    const Table *table = &scenario->schema.tables[position];
    const StorageCounts *counts = &proposals->result->storage;
    const Layout today = layout_of(table);
    if (!(counts->buffer_reads > LEAST_PAGES || counts->full_page_images > LEAST_PAGES) ||
        !is_large(scenario, table) || today.sub_count > 0) {
        return;
    }
    const Families families = families_for(proposals->arena, scenario, position);
    for (int32_t i = 0, taken = 0; i < families.count && taken < MOST_FAMILIES; i++) {
        const Layout first = families.items[i].layouts[0];
        /* Without DDL, the key's values lie in order, which would flatter a new key but a time. */
        const bool is_fair = table->is_from_ddl || interval_length_s(first.interval) > 0;
        if (today.strategy == PARTITION_NONE
                ? is_fair
                : first.strategy == today.strategy && first.column == today.column) {
            propose_steps(proposals, table, families.items[i],
                          today.strategy == PARTITION_NONE ? FINER_BY : today.count);
            taken++;
        }
    }
}
