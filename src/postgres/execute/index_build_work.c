#include "postgres/execute/index_build_work.h"

#include "postgres/cost/footprints.h"
#include "schema/values.h"

#include <math.h>

enum {
    PARALLEL_FROM_PAGES = 1024, /* min_parallel_table_scan_size */
    WORKER_MEMORY_BYTES = 32 << 20,
};

static double build_processes(const ActionPricer *pricer, double pages)
{
    const Server *settings = pricer->settings;
    if (pricer->context->model->mechanisms[MECHANISM_PARALLEL_INDEX_BUILD] == 0 ||
        pages < PARALLEL_FROM_PAGES) {
        return 1;
    }
    /* One more worker each time the table is three times as large. */
    const double workers = fmin(1 + floor(log(pages / PARALLEL_FROM_PAGES) / log(3)),
                                settings->max_parallel_maintenance_workers);
    return fmax(
        1, fmin(1 + workers, floor(settings->maintenance_work_mem_bytes / WORKER_MEMORY_BYTES)));
}

static double key_bytes(const Table *table, const Index *index)
{
    double bytes = 0;
    for (int32_t i = 0; i < index->part_count; i++) {
        const int32_t column = index->parts[i].column;
        bytes += column != NO_COLUMN ? table->columns[column].width_bytes : EXPRESSION_BYTES;
    }
    return bytes;
}

static void read_keys(ActionPricer *pricer, SizedRelation index, double rows)
{
    const Index *definition = &index.table->indexes[index.place.index];
    int32_t last_column = 0;
    for (int32_t i = 0; i < definition->part_count; i++) {
        const int32_t column = definition->parts[i].column;
        last_column = column > last_column ? column : last_column;
        pricer_charge(pricer, COST_JSON_BUILD, column == NO_COLUMN ? rows : 0);
    }
    pricer_scan(pricer, index, rows);
    pricer_charge(pricer, COST_READ_COLUMN, rows * (last_column + 1));
    pricer_charge(pricer, COST_TEST_ROW, definition->predicate_sql != NULL ? rows : 0);
}

/* The planner's guess for a condition that it knows nothing of. */
static double entries_of(const Index *index, double rows)
{
    return index->predicate_sql != NULL ? rows / 3 : rows;
}

/* Workers share the scan and the sort. Their runs are merged, and the pages written, by one. */
static void build_btree(ActionPricer *pricer, SizedRelation index, double rows)
{
    const Table *table = index.table;
    const Index *definition = &table->indexes[index.place.index];
    const KeyPart *first = definition->parts;
    bool is_sorted = false;
    bool has_ties = false;
    SqlType type = {.kind = TYPE_TEXT};
    if (first->column != NO_COLUMN) {
        const Column *column = &table->columns[first->column];
        const double distinct =
            partition_statistics(table, index.place.partition, first->column).distinct;
        is_sorted = distinct <= 1 || (column->order == VALUES_ASCEND && !first->descending);
        has_ties = distinct < rows / 2;
        type = column->type;
    }
    const double processes = build_processes(pricer, sized_heap_pages(index, rows));
    pricer->sharers = fmin(processes, pricer->settings->hardware.cores);
    read_keys(pricer, index, rows);
    rows = entries_of(definition, rows);
    const double comparisons = sort_comparisons(rows, is_sorted);
    pricer_charge(pricer, COST_BUILD_COMPARE, comparisons);
    pricer_charge(pricer, COST_COLLATE_COMPARE, has_ties ? comparisons : 0);
    pricer_compare_values(pricer, type, comparisons);
    pricer->sharers = 1;
    pricer_charge(pricer, COST_START_WORKER, processes > 1);
    pricer_charge(pricer, COST_BUILD_ENTRY, rows);
    if (processes > 1 || rows * (key_bytes(table, definition) + SORT_ENTRY_OVERHEAD_BYTES) >
                             pricer->settings->maintenance_work_mem_bytes) {
        pricer_charge(pricer, COST_SPILL_ENTRY, rows);
    }
}

void price_index_build(ActionPricer *pricer, const CommandAction *action)
{
    const SizedRelation index = sized_after(pricer, action->relation);
    const double rows = action->rows;
    pricer_charge(pricer, COST_ALTER_RELATION, 1);
    if (index.table == NULL || index.place.kind != RELATION_INDEX) {
        pricer_charge(pricer, COST_BUILD_ENTRY,
                      index.place.kind == RELATION_TOAST_INDEX ? 0 : rows);
        pricer_write_pages(pricer, 1);
        return;
    }
    const Index *definition = &index.table->indexes[index.place.index];
    if (definition->method == INDEX_BTREE) {
        build_btree(pricer, index, rows);
    } else {
        static const Cost COSTS[] = {[INDEX_HASH] = COST_HASH_INDEX_BUILD,
                                     [INDEX_GIN] = COST_GIN_BUILD,
                                     [INDEX_GIST] = COST_GIST_BUILD,
                                     [INDEX_BRIN] = COST_BRIN_BUILD};
        const double entries = entries_of(definition, rows);
        read_keys(pricer, index, rows);
        pricer_charge(pricer, COSTS[definition->method], entries * definition->part_count);
        if (definition->method == INDEX_GIN) {
            pricer_charge(pricer, COST_GIN_SHARED_KEY,
                          entries * floor(key_bytes(index.table, definition) / GIN_KEY_BYTES));
        }
    }
    pricer_write_pages(pricer, sized_index_pages(pricer, index, entries_of(definition, rows)));
}

/* The addresses in the index are sorted, and merged with another scan of the table. */
void price_index_validation(ActionPricer *pricer, const CommandAction *action)
{
    const SizedRelation index = sized_after(pricer, action->relation);
    if (index.table == NULL || index.place.kind != RELATION_INDEX) {
        return;
    }
    const int32_t column = index.table->indexes[index.place.index].parts[0].column;
    const double pages = sized_index_pages(pricer, index, action->rows);
    pricer_read_pages(pricer, pages, sized_table_pages(index));
    const bool is_sorted =
        column != NO_COLUMN && index.table->columns[column].order == VALUES_ASCEND;
    pricer_charge(pricer, COST_SORT_COMPARE, sort_comparisons(action->rows, is_sorted));
    pricer_scan(pricer, index, action->rows);
}
