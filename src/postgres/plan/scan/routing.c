/* The partitions that new and moved rows are sent to. */
#include "bind/stored_value.h"
#include "postgres/plan/scan/scan.h"
#include "schema/partitions.h"
#include "schema/values.h"

#include <math.h>

/* Of more rows, so many are followed. */
enum { MAX_ROUTED_ROWS = 1024 };

typedef struct {
    const RangeEntry *target;
    const WriteAction *action;
    Bindings bindings;
    bool varies; /* another row may have another key */
} NewRow;

static Datum new_value(NewRow *row, int32_t column)
{
    const Column *definition = &row->target->table->columns[column];
    const Expr former = {.kind = EXPR_COLUMN,
                         .type = definition->type,
                         .entry = row->target,
                         .column = column,
                         .has_columns = true};
    const Expr *value = &former;
    for (int32_t i = 0; i < row->action->assignment_count; i++) {
        value = row->action->assignments[i].column == column ? row->action->assignments[i].value
                                                             : value;
    }
    const Expr *source = value;
    while (column_definition(source) != NULL) {
        source = column_definition(source);
    }
    row->varies |= source->has_columns || source->returns_set || source->has_aggregates ||
                   source->kind == EXPR_WINDOW || source->volatility == VOLATILITY_VOLATILE;
    return expr_evaluate_stored(value, &row->bindings, row->target->table, column);
}

static Datum read_new_value(const Bindings *bindings, const Expr *column)
{
    return column->column < 0 ? (Datum){0} : new_value((NewRow *)bindings->rows, column->column);
}

/* The child that takes the row. Where the model cannot compute the key, one that holds rows. */
static int32_t child_for(NewRow *row, int32_t node)
{
    const Table *table = row->target->table;
    const Partition *parent = &table->partitions[node];
    const PartitionKey *key = &table->keys[parent->key];
    Datum values[MAX_INDEX_COLUMNS];
    bool is_known = true;
    for (int32_t i = 0; i < key->part_count; i++) {
        if (key->parts[i].column != NO_COLUMN) {
            values[i] = new_value(row, key->parts[i].column);
        } else {
            Bindings of_row = row->bindings;
            of_row.read_row = read_new_value;
            of_row.rows = row;
            values[i] = expr_evaluate(row->target->expressions.key_parts[parent->key][i], &of_row);
        }
        is_known &= values[i].kind != DATUM_UNKNOWN;
    }
    if (is_known || parent->child_count == 0) {
        return partition_child_for(table, node, values);
    }
    const uint64_t draw =
        (row->bindings.seed + (uint64_t)row->bindings.row) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    int32_t child = key->strategy == PARTITION_RANGE
                        ? parent->child_count - 1
                        : (int32_t)(draw % (uint64_t)parent->child_count);
    while (child > 0 && table->partitions[parent->first_child + child].rows == 0) {
        child--;
    }
    return parent->first_child + child;
}

bool route_rows(const RangeEntry *target, const WriteAction *action, const Bindings *bindings,
                double rows, LeafSet *leaves)
{
    const Table *table = target->table;
    NewRow row = {.target = target, .action = action, .bindings = *bindings};
    const int32_t count = (int32_t)fmin(MAX_ROUTED_ROWS, ceil(rows));
    const int64_t step = rows > MAX_ROUTED_ROWS ? ((int64_t)(rows / count) - 1) | 1 : 1;
    bool all_fit = true;
    leaf_set_clear(leaves);
    for (int32_t i = 0; i < count && (i == 0 || row.varies); i++) {
        row.bindings.row = bindings->row + (double)(i * step);
        int32_t node = target->partition;
        while (node != NO_PARTITION && partition_routes_rows(table, node)) {
            node = child_for(&row, node);
        }
        if (node == NO_PARTITION) {
            all_fit = false;
        } else {
            leaf_set_add(leaves, table->partitions[node].first_leaf,
                         table->partitions[node].first_leaf + 1);
        }
    }
    leaf_set_sort(leaves);
    return all_fit;
}
