#include "postgres/storage/entry_pages.h"

#include "postgres/cost/mechanisms.h"
#include "postgres/storage/key_place.h"

#include <math.h>

enum {
    MAX_TURNS = 4,     /* of a statement's rows, so many are followed to their pages */
    SPLIT_BUFFERS = 3, /* the new page, its neighbour and the parent */
    REMEMBERED_FROM_HEIGHT = 2,
};

static bool find_sequence(void *context, const Expr *expr)
{
    bool *found = context;
    *found |= expr->kind == EXPR_FUNCTION && expr->name != NULL && ends_with(expr->name, "val");
    return !*found;
}

/* The clock, a sequence and a constant keep to the end. A script's own numbers land among the rows.
 */
static Extent new_arrival(const Batch *batch, int32_t column, const Expr *value)
{
    const Table *table = batch->place.entry->table;
    const Column *definition = &table->columns[column];
    const ColumnStatistics values = partition_statistics(table, batch->node, column);
    const Datum datum = expr_evaluate(value, &batch->bindings);
    if (datum.kind == DATUM_NUMBER) {
        const bool is_drawn = value->has_parameters && definition->sequence == NO_SEQUENCE;
        const Datum placed = is_drawn ? value_among_rows(table, column, datum) : datum;
        return placed.number < values.high ? value_extent(column, values, placed) : LAST_ROW;
    }
    bool counts_up = definition->sequence != NO_SEQUENCE ||
                     !type_is_number(definition->type.kind) ||
                     value->volatility != VOLATILITY_VOLATILE;
    expr_walk(value, find_sequence, &counts_up);
    return counts_up ? LAST_ROW : ALL_ROWS;
}

RowPlace entry_place(const Batch *batch, int32_t position)
{
    const Table *table = batch->place.entry->table;
    const Index *index = &table->indexes[position];
    RowPlace place = batch->place;
    for (int32_t part = 0; part < index->part_count; part++) {
        const int32_t column = index->parts[part].column;
        const Expr *value = column != NO_COLUMN ? assigned_value(batch->action, column) : NULL;
        if (value == NULL && batch->action->command != COMMAND_INSERT) {
            continue;
        }
        if (value != NULL && index->method != INDEX_HASH && column_follows_arrival(table, column)) {
            place.box.on[AXIS_ARRIVAL] = new_arrival(batch, column, value);
            break;
        }
        if (part == 0) {
            place.order.key_index = position;
            place.box.on[AXIS_KEY] = ALL_ROWS;
        }
        if (value != NULL && place.order.key_index == position &&
            (part == 0 || extent_length(place.box.on[AXIS_KEY]) < 1)) {
            const Datum datum = expr_evaluate(value, &batch->bindings);
            place.box.on[AXIS_KEY] =
                extent_within(place.box.on[AXIS_KEY],
                              value_extent(index->method == INDEX_BTREE ? column : NO_COLUMN,
                                           partition_statistics(table, batch->node, column),
                                           value_among_rows(table, column, datum)));
        }
    }
    const double open_share = place.leaves->index_sizes[position].open_share;
    if (open_share > 0 && place.box.on[AXIS_ARRIVAL].to >= 1) {
        place.box.on[AXIS_ARRIVAL] = (Extent){1 - open_share, 1};
    }
    return place;
}

static Datum read_assigned(const Bindings *bindings, const Expr *column)
{
    const Batch *batch = bindings->rows;
    const Expr *value = assigned_value(batch->action, column->column);
    return value != NULL ? expr_evaluate(value, &batch->bindings) : (Datum){0};
}

/* Of the rows, those that a partial index takes. */
static double indexed_share(const Batch *batch, int32_t index)
{
    const RangeEntry *entry = batch->place.entry;
    const Expr *predicate = index_predicate(entry, index);
    if (predicate == NULL) {
        return 1;
    }
    const double held = page_survey_held(batch->surveyed->survey, &batch->context, entry, index);
    Bindings of_row = batch->bindings;
    of_row.read_row = read_assigned;
    of_row.rows = batch;
    const Datum truth = expr_evaluate(predicate, &of_row);
    return truth.kind == DATUM_UNKNOWN ? held : truth.kind == DATUM_NUMBER && truth.number != 0;
}

static void insert_entries(const Batch *batch, int32_t index)
{
    const Table *table = batch->place.entry->table;
    const IndexMethod method = table->indexes[index].method;
    const IndexSize *size = &batch->place.leaves->index_sizes[index];
    const double entries = batch->rows * indexed_share(batch, index);
    Touch touch = {.place = entry_place(batch, index),
                   .kind = PAGES_INDEX,
                   .index = index,
                   .role = batch->is_hot ? TOUCH_MOVED : TOUCH_NEW};
    const PageClass class = {batch->place.entry->table_number, batch->place.leaves, PAGES_INDEX,
                             index, 0};
    const PageFile file = page_file(table, class, 1);
    const double leaves = extent_length(touch.place.box.on[AXIS_LEAF]);
    const double reach = page_region(&file, touch.place.order, &touch.place.box).pages;
    const double growth = size->entries > 0 && size->leaf_pages > 1
                              ? size->leaf_pages / size->entries
                              : size->entry_bytes / INDEX_PAGE_BYTES;
    const bool is_remembered = method == INDEX_BTREE && size->runs <= 1 &&
                               size->height >= REMEMBERED_FROM_HEIGHT && reach <= 1 &&
                               touch.place.box.on[AXIS_ARRIVAL].to >= 1 &&
                               batch->context.mechanisms[MECHANISM_BTREE_APPEND] == BTREE_REMEMBERS;
    const bool is_by_key = size->runs > 1 && extent_length(touch.place.box.on[AXIS_KEY]) < 1;
    const double pages = is_by_key ? entries : leaves * pages_met(reach, entries / leaves);
    const double splits = entries * growth;
    touch.counts = (PageCounts){
        .buffers = entries * (size->fan_out > 0 ? 1 : 2) + splits * SPLIT_BUFFERS,
        .visits = pages,
        .dirtied = pages,
        .added = splits,
        .inserted = method == INDEX_BRIN ? 0 : entries,
        .bytes = entries * size->entry_bytes,
    };
    touch.descents = is_remembered ? splits : entries;
    page_survey_add(batch->surveyed->survey, &touch);
}

void insert_all_entries(Batch batch)
{
    const IndexSet *set = batch.place.leaves->indexes;
    const int32_t turns = (int32_t)fmin(MAX_TURNS, ceil(batch.rows));
    const double rows = batch.rows;
    batch.context = *batch.surveyed->context;
    batch.bindings = *batch.context.bindings;
    batch.context.bindings = &batch.bindings;
    batch.rows /= turns;
    for (int32_t turn = 0; turn < turns; turn++) {
        batch.bindings.row = batch.surveyed->context->bindings->row + floor(turn * rows / turns);
        for (int32_t i = 0; i < set->count; i++) {
            insert_entries(&batch, set->indexes[i]);
        }
    }
}
