#include "postgres/execute/action_pricer.h"

#include "base/number.h"

#include <math.h>

void pricer_charge(ActionPricer *pricer, Cost cost, double count)
{
    pricer->time->cpu_ns += count * pricer->context->model->prices.of[cost] / pricer->sharers;
}

static bool deduplicates(const ActionPricer *pricer)
{
    return pricer->context->model->mechanisms[MECHANISM_BTREE_DEDUPLICATION] != 0;
}

SizedRelation pricer_find(ActionPricer *pricer, VersionSizes *sizes, RelationNumber relation)
{
    SizedRelation found = {0};
    if (!schema_version_find(sizes->version, relation, &found.place) ||
        found.place.table == NO_TABLE) {
        return found;
    }
    const Schema *schema = schema_version_schema(sizes->version);
    const Table *table = &schema->tables[found.place.table];
    const Partition *node = &table->partitions[found.place.partition];
    if (node->first_leaf == node->end_leaf) {
        return found;
    }
    if (sizes->classes == NULL) {
        sizes->classes = ARENA_NEW(&pricer->arena, LeafClasses, schema->table_count);
    }
    LeafClasses *classes = &sizes->classes[found.place.table];
    if (classes->classes == NULL) {
        *classes = leaf_classes_find(&pricer->arena, table, deduplicates(pricer));
    }
    found.table = table;
    found.class = &classes->classes[classes->runs[classes->run_of_leaf[node->first_leaf]].class];
    return found;
}

SizedRelation sized_before(ActionPricer *pricer, RelationNumber relation)
{
    const SizedRelation found = pricer_find(pricer, &pricer->before, relation);
    return found.table != NULL ? found : pricer_find(pricer, &pricer->after, relation);
}

SizedRelation sized_after(ActionPricer *pricer, RelationNumber relation)
{
    const SizedRelation found = pricer_find(pricer, &pricer->after, relation);
    return found.table != NULL ? found : pricer_find(pricer, &pricer->before, relation);
}

double sized_heap_pages(SizedRelation leaf, double rows)
{
    if (leaf.table == NULL) {
        return 0;
    }
    return ceil(leaf.class->rows > 0
                    ? rows * leaf.class->pages / leaf.class->rows
                    : rows * (leaf.class->row_bytes + LINE_POINTER_BYTES) / TABLE_PAGE_BYTES);
}

double sized_toast_pages(SizedRelation leaf, double rows)
{
    return leaf.table != NULL && leaf.class->rows > 0
               ? rows * leaf.class->toast_pages / leaf.class->rows
               : 0;
}

double sized_index_pages(const ActionPricer *pricer, SizedRelation index, double rows)
{
    return index_size(index.table, index.class, index.place.index, rows, deduplicates(pricer))
        .pages;
}

static void wait_for_disk(ActionPricer *pricer, double pages)
{
    pricer->time->wait_ns += pages * PAGE_BYTES / pricer->settings->disk.bytes_per_s * NS_PER_S;
}

/* A table is taken to have up to half of a cache. */
static double missed_share(double cache_bytes, double table_pages)
{
    return fmax(0, 1 - cache_bytes / PAGE_BYTES / 2 / fmax(1, table_pages));
}

void pricer_read_pages(ActionPricer *pricer, double pages, double table_pages)
{
    const Server *settings = pricer->settings;
    const double unbuffered = pages * missed_share(settings->shared_buffers_bytes, table_pages);
    pricer_charge(pricer, COST_SCAN_PAGE, pages);
    pricer_charge(pricer, COST_BUFFER_READ, unbuffered);
    /* The command's backend has not yet mapped the shared buffers that hold the others. */
    pricer_charge(pricer, COST_PAGE_FAULT, (pages - unbuffered) * PAGE_BYTES / HEAP_PAGE_BYTES);
    if (settings->bypasses_page_cache) {
        wait_for_disk(pricer, unbuffered);
    } else if (settings->memory_bytes > 0) {
        wait_for_disk(pricer, pages * missed_share(settings->memory_bytes, table_pages));
    }
    pricer->time->pages += pages;
}

void pricer_wait_for_writes(ActionPricer *pricer, double pages)
{
    wait_for_disk(pricer, pricer->settings->fsync ? pages : 0);
}

/* Each goes to the log, and to its file. */
void pricer_write_pages(ActionPricer *pricer, double pages)
{
    pricer_charge(pricer, COST_BULK_WRITE_PAGE, pages);
    pricer_wait_for_writes(pricer, 2 * pages);
    pricer->time->pages += pages;
}

double sized_table_pages(SizedRelation leaf)
{
    return leaf.table != NULL ? sized_heap_pages(leaf, table_rows(leaf.table)) : 0;
}

void pricer_scan(ActionPricer *pricer, SizedRelation leaf, double rows)
{
    pricer_read_pages(pricer, sized_heap_pages(leaf, rows), sized_table_pages(leaf));
    pricer_charge(pricer, COST_SCAN_ROW, rows);
}

/* A sort finds in one pass that its input is in order. */
double sort_comparisons(double count, bool is_sorted)
{
    return count * (is_sorted ? 1 : log2(fmax(2, count)));
}

/* What comparing takes beyond that of integers. */
void pricer_compare_values(ActionPricer *pricer, SqlType type, double comparisons)
{
    if (type.is_array || type.kind == TYPE_JSONB || type.kind == TYPE_TSVECTOR) {
        /* Both are taken apart. */
        pricer_charge(pricer, COST_JSON_OPERATOR, 2 * comparisons);
    } else if (type_fixed_bytes(type) == 0 || type.kind == TYPE_UUID) {
        pricer_charge(pricer, COST_COLLATE_COMPARE, comparisons);
    }
}
