/* The order in which a schema's data are described, and when each partition's rows arrived. */
#include "schema/data/describe.h"

#include "schema/data/key_columns.h"
#include "schema/partitions.h"

#include <math.h>

/* With more values than this in each partition, a hash fills them about evenly. */
enum { FEW_VALUES_EACH = 8, MOST_HASHED_VALUES = 50000 };

/* Only one key can follow the order of arrival: a time, or else the highest. */
static void scatter_lesser_keys(Arena *arena, Table *table, const ColumnBounds *bounds)
{
    int32_t leading = NO_KEY;
    for (int32_t i = 0; i < table->key_count; i++) {
        const PartitionKey *key = &table->keys[i];
        const int32_t column = key->part_count > 0 ? key_part_column(table, key->parts) : NO_COLUMN;
        if (column == NO_COLUMN || table->columns[column].order != VALUES_ASCEND ||
            (!bounds[column].is_bounded && table->is_from_ddl)) {
            continue;
        }
        const bool leads_by_time =
            leading != NO_KEY && type_is_time(table->keys[leading].parts[0].type.kind);
        if (leading == NO_KEY || (!leads_by_time && (type_is_time(key->parts[0].type.kind) ||
                                                     i == table->partitions[0].key))) {
            leading = i;
        }
    }
    for (int32_t i = 0; leading != NO_KEY && i < table->column_count; i++) {
        Column *column = &table->columns[i];
        bool leads = type_is_time(column->type.kind) || column->stated_order == ORDER_ASCENDING;
        for (int32_t j = 0; j < table->keys[leading].part_count; j++) {
            leads = leads || key_part_column(table, &table->keys[leading].parts[j]) == i;
        }
        if (bounds[i].is_bounded && column->order == VALUES_ASCEND && !leads &&
            column->rule.steps[0].stretch_count > 0) {
            column_scatter(arena, column, described_rows(table));
        }
    }
}

/* Those of the time key, or else of the first column that has any stated. */
static Extents times_of(Arena *scratch, const Table *table, const ColumnBounds *bounds)
{
    Extents times = {0};
    for (int32_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        const Domain *domain = &column->domain;
        if (!type_is_time(column->type.kind)) {
            continue;
        }
        if (bounds[i].extents.count > 0) {
            return bounds[i].extents;
        }
        const double end_s = table->calendar.now_s + 1;
        if (times.count == 0 && domain->count > 0 && domain->listed == NULL) {
            *ARENA_PUSH(scratch, times.items, times.count) =
                (Extent){domain->first, domain->first + domain->step * domain->count, 1};
        } else if (times.count == 0 && column->stated_span_s > 0) {
            *ARENA_PUSH(scratch, times.items, times.count) =
                (Extent){end_s - column->stated_span_s, end_s, 1};
        }
    }
    return times;
}

static void describe_columns(Arena *arena, Arena *scratch, Table *table, ColumnBounds *bounds)
{
    for (int32_t i = 0; i < table->column_count; i++) {
        describe_width(table, &table->columns[i]);
        bounds[i].is_bounded =
            describe_bounded_column(arena, scratch, table, i, &bounds[i].extents);
    }
    const Extents times = times_of(scratch, table, bounds);
    for (int32_t i = 0; i < table->column_count; i++) {
        if (bounds[i].is_bounded) {
            /* The rows of the partitions say how many keys are NULL. */
            table->columns[i].null_fraction = 0;
        } else {
            describe_free_column(arena, table, &table->columns[i], i, times);
        }
        Column *column = &table->columns[i];
        if (column->stated_order == ORDER_SCATTERED && column->order == VALUES_ASCEND &&
            column->rule.step_count == 1 && column->rule.steps[0].stretch_count > 0) {
            column_scatter(arena, column, described_rows(table));
        }
    }
    scatter_lesser_keys(arena, table, bounds);
}

static void scale_rows(Table *table, int32_t partition, double factor)
{
    Partition *node = &table->partitions[partition];
    node->rows *= factor;
    for (int32_t i = 0; i < node->child_count; i++) {
        scale_rows(table, node->first_child + i, factor);
    }
}

/* Few values leave some hash partitions empty, and others several times as full. */
static void share_rows_by_hash(Arena *scratch, Table *table)
{
    const Partition *top = table->partitions;
    if (!table->is_from_ddl || partition_strategy(table, 0) != PARTITION_HASH ||
        table->keys[top->key].part_count > 1 ||
        table->keys[top->key].parts[0].column == NO_COLUMN) {
        return;
    }
    const Column *column = &table->columns[table->keys[top->key].parts[0].column];
    const double values = column->domain.count;
    if (values > fmin(FEW_VALUES_EACH * (double)top->child_count, MOST_HASHED_VALUES) ||
        values != column->rule.distinct || column->type.kind == TYPE_ENUM) {
        return;
    }
    double *counts = ARENA_NEW(scratch, double, table->partition_count);
    for (int32_t i = 0; i < values; i++) {
        const Datum value = column_value(scratch, column, i);
        const int32_t child = partition_child_for(table, 0, &value);
        if (child == NO_PARTITION || table->partitions[child].rows == 0) {
            return;
        }
        counts[child]++;
    }
    for (int32_t i = top->first_child; i < top->first_child + top->child_count; i++) {
        const double rows = table->partitions[i].rows;
        scale_rows(table, i, rows > 0 ? top->rows * counts[i] / values / rows : 0);
    }
}

static bool fills_children_in_turn(const Table *table, int32_t partition)
{
    const int32_t key = table->partitions[partition].key;
    const int32_t column = key != NO_KEY && table->keys[key].part_count > 0
                               ? key_part_column(table, table->keys[key].parts)
                               : NO_COLUMN;
    return column == NO_COLUMN || (partition_strategy(table, partition) != PARTITION_HASH &&
                                   table->columns[column].order == VALUES_ASCEND);
}

static void place_children(Table *table, int32_t partition)
{
    const Partition *node = &table->partitions[partition];
    Partition *children = &table->partitions[node->first_child];
    const bool in_turn = node->rows > 0 && fills_children_in_turn(table, partition);
    const bool default_is_oldest = partition_default_child(table, partition) != NO_PARTITION &&
                                   children[0].bound.kind == BOUND_RANGE &&
                                   children[0].bound.values[0].kind != DATUM_MINVALUE;
    const double window = node->end_row - node->first_row;
    double rows = 0;
    double first_row = node->first_row;
    for (int32_t i = 0; i < node->child_count; i++) {
        Partition *child =
            &children[default_is_oldest ? (i + node->child_count - 1) % node->child_count : i];
        rows += child->rows;
        child->first_row = first_row;
        child->end_row = node->end_row;
        if (in_turn) {
            first_row =
                fmin(node->end_row, node->first_row + ceil(window * rows / node->rows - 1e-4));
            child->end_row = first_row;
        }
    }
}

static void place_rows(Arena *scratch, Table *table)
{
    share_rows_by_hash(scratch, table);
    table->partitions[0].first_row = 0;
    table->partitions[0].end_row = round(table_rows(table));
    for (int32_t i = 0; i < table->partition_count; i++) {
        if (table->partitions[i].child_count > 0) {
            place_children(table, i);
        }
    }
    table->is_described = true;
}

Column column_unbounded(Arena *arena, const Table *table, int32_t column, double rows)
{
    Table plain = *table;
    plain.partitions = &(Partition){.parent = NO_PARTITION, .key = NO_KEY, .rows = rows};
    plain.partition_count = 1;
    Column described = table->columns[column];
    describe_width(&plain, &described);
    describe_free_column(arena, &plain, &described, column, (Extents){0});
    return described;
}

void schema_describe_data(Arena *arena, Schema *schema)
{
    Arena scratch = {0};
    ColumnBounds **bounds = (ColumnBounds **)ARENA_NEW(&scratch, void *, schema->table_count);
    for (int32_t i = 0; i < schema->table_count; i++) {
        Table *table = &schema->tables[i];
        if (table->is_described) {
            continue;
        }
        if (table->is_from_ddl || !table->calendar.is_set) {
            table->calendar.now_s = schema->now_s;
        }
        bounds[i] = ARENA_NEW(&scratch, ColumnBounds, table->column_count);
        describe_columns(arena, &scratch, table, bounds[i]);
    }
    describe_references(arena, &scratch, schema, bounds);
    for (int32_t i = 0; i < schema->table_count; i++) {
        if (!schema->tables[i].is_described) {
            place_rows(&scratch, &schema->tables[i]);
        }
    }
    arena_free(&scratch);
}
