#include "postgres/storage/write_pages.h"

#include "postgres/plan/writes.h"
#include "postgres/storage/entry_pages.h"
#include "postgres/storage/new_row.h"

#include <math.h>

enum {
    MAX_LEAF_RUNS = 8, /* of a write's scattered leaves, so many stand for all */
    /* As pg_statio counts them: */
    NEW_PAGE_BUFFERS = 3, /* the free space map is asked, and told of the full page */
    UPDATE_BUFFERS = 2,   /* the old row is fetched, and then replaced */
};

typedef enum { TOAST_READ, TOAST_DELETE, TOAST_INSERT } ToastAction;

static void touch_toast(Surveyed *surveyed, RowPlace place, ToastAction action, double values,
                        double bytes)
{
    const double chunks = values * ceil(bytes / TOAST_CHUNK_BYTES);
    const double filled = values * bytes / TOAST_PAGE_BYTES;
    const TouchRole role =
        action == TOAST_READ ? TOUCH_ROWS : TOUCH_CHANGE + (action - TOAST_DELETE);
    Touch heap = {.place = place, .kind = PAGES_TOAST, .index = NO_INDEX, .role = role};
    Touch index = {.place = place, .kind = PAGES_TOAST_INDEX, .index = NO_INDEX, .role = role};
    if (action == TOAST_INSERT) {
        heap.place.box.on[AXIS_KEY] = ALL_ROWS;
        heap.place.box.on[AXIS_ARRIVAL] = LAST_ROW;
        index.place = heap.place;
        const double last = fmin(1, values);
        heap.counts = (PageCounts){.buffers = chunks + filled * NEW_PAGE_BUFFERS,
                                   .visits = last,
                                   .dirtied = last,
                                   .added = filled,
                                   .inserted = chunks,
                                   .bytes = values * bytes + chunks * (TUPLE_HEADER_BYTES + 12)};
        index.counts = (PageCounts){.buffers = chunks + values,
                                    .visits = last,
                                    .dirtied = last,
                                    .added = chunks * INDEX_ENTRY_BYTES / INDEX_PAGE_BYTES,
                                    .inserted = chunks,
                                    .bytes = chunks * place.leaves->toast_index.entry_bytes};
        index.descents = chunks + values;
    } else {
        /* A page has four chunks, and a value may begin at any of them. */
        const double pages = values + (chunks - values) * filled / chunks;
        const bool deletes = action == TOAST_DELETE;
        heap.counts = (PageCounts){.buffers = pages + (deletes ? chunks : 0),
                                   .visits = pages,
                                   .dirtied = deletes ? pages : 0,
                                   .deleted = deletes ? chunks : 0};
        index.counts = (PageCounts){.buffers = values, .visits = values};
        index.descents = values;
    }
    page_survey_add(surveyed->survey, &heap);
    page_survey_add(surveyed->survey, &index);
}

static bool is_toasted(const RowPlace *place, int32_t column)
{
    return place->entry->table->columns[column].width_bytes >= place->leaves->toasted_from_bytes;
}

/* Returns the size of each new row in the heap. */
static double write_toast(const Batch *batch)
{
    const Table *table = batch->place.entry->table;
    const QueryCommand command = batch->action->command;
    double row_bytes = batch->place.leaves->row_bytes;
    for (int32_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        const Expr *value = assigned_value(batch->action, i);
        const bool was_out = is_toasted(&batch->place, i);
        if (was_out && command != COMMAND_INSERT && (value != NULL || command == COMMAND_DELETE)) {
            touch_toast(batch->surveyed, batch->place, TOAST_DELETE,
                        batch->rows * (1 - column->null_fraction), column->width_bytes);
        }
        if (value == NULL || !can_be_wide(column->type) || column->type.is_padded) {
            continue;
        }
        const double bytes = value_bytes(value, column->width_bytes);
        const bool goes_out =
            bytes >= fmin(TOAST_THRESHOLD_BYTES, batch->place.leaves->toasted_from_bytes);
        row_bytes +=
            (goes_out ? TOAST_POINTER_BYTES : bytes) -
            (was_out ? TOAST_POINTER_BYTES : column->width_bytes) * (1 - column->null_fraction);
        if (goes_out) {
            touch_toast(batch->surveyed, batch->place, TOAST_INSERT, batch->rows, bytes);
        }
    }
    return fmax(TUPLE_HEADER_BYTES, row_bytes);
}

static double found_rows(const Surveyed *surveyed)
{
    double rows = 0;
    for (int32_t i = 0; i < surveyed->found_count; i++) {
        rows += surveyed->found[i].rows;
    }
    return rows;
}

static void change_rows(const Batch *batch, double pages)
{
    const bool updates = batch->action->command == COMMAND_UPDATE;
    const double row_bytes = write_toast(batch);
    const Touch touch = {.place = batch->place,
                         .kind = PAGES_HEAP,
                         .index = NO_INDEX,
                         .role = TOUCH_CHANGE,
                         .counts = {.buffers = batch->rows * (updates ? UPDATE_BUFFERS : 1),
                                    .dirtied = pages,
                                    .updated = updates ? batch->rows : 0,
                                    .deleted = updates ? 0 : batch->rows,
                                    .bytes = updates ? batch->rows * row_bytes : 0}};
    page_survey_add(batch->surveyed->survey, &touch);
    if (updates) {
        Batch entries = *batch;
        entries.is_hot = !changes_indexed_column(batch->place.entry, batch->action);
        insert_all_entries(entries);
    }
}

static void change_found(Surveyed *surveyed, const Write *write, const WriteAction *action,
                         double rows)
{
    const double share = rows / found_rows(surveyed);
    for (int32_t i = 0; rows > 0 && write->changed.size > 0 && i < surveyed->found_count; i++) {
        const FoundRows *found = &surveyed->found[i];
        const Batch batch = {.surveyed = surveyed,
                             .action = action,
                             .place = found->place,
                             .rows = share * found->rows,
                             .node =
                                 found->place.entry->table->leaves[write->changed.runs[0].first]};
        change_rows(&batch, fmin(found->pages, batch.rows));
    }
}

void found_rows_change(Surveyed *surveyed, const Write *write)
{
    change_found(surveyed, write, query_action(write->node->query, COMMAND_UPDATE),
                 write->updated_rows - write->moved_rows);
    change_found(surveyed, write, &(WriteAction){.command = COMMAND_DELETE},
                 write->deleted_rows + write->moved_rows);
}

void found_rows_lock(Surveyed *surveyed, double rows)
{
    const double share = fmin(1, rows / found_rows(surveyed));
    for (int32_t i = 0; i < surveyed->found_count; i++) {
        const FoundRows *found = &surveyed->found[i];
        const double locked = share * found->rows;
        const Touch touch = {
            .place = found->place,
            .kind = PAGES_HEAP,
            .index = NO_INDEX,
            .role = TOUCH_CHANGE,
            .counts = {.buffers = locked, .dirtied = fmin(found->pages, locked), .locked = locked}};
        page_survey_add(surveyed->survey, &touch);
    }
}

void found_rows_detoast(Surveyed *surveyed, const TableScan *scan, double rows)
{
    const Table *table = scan->entry->table;
    const double share = fmin(1, rows / found_rows(surveyed));
    for (int32_t i = 0; rows > 0 && i < surveyed->found_count; i++) {
        const FoundRows *found = &surveyed->found[i];
        for (int32_t j = 0; found->place.leaves->toast_pages > 0 && j < table->column_count; j++) {
            if (scan->needed[j] && is_toasted(&found->place, j)) {
                touch_toast(surveyed, found->place, TOAST_READ,
                            share * found->rows * (1 - table->columns[j].null_fraction),
                            table->columns[j].width_bytes);
            }
        }
    }
}

static void append_rows(const Batch *batch)
{
    const double row_bytes = write_toast(batch);
    const double added = batch->rows / rows_in_page(batch->place.entry->table, row_bytes);
    const double pages = fmin(batch->rows, extent_length(batch->place.box.on[AXIS_LEAF]));
    const Touch touch = {.place = batch->place,
                         .kind = PAGES_HEAP,
                         .index = NO_INDEX,
                         .role = TOUCH_NEW,
                         .counts = {.buffers = batch->rows + added * NEW_PAGE_BUFFERS,
                                    .visits = pages,
                                    .dirtied = pages,
                                    .added = added,
                                    .inserted = batch->rows,
                                    .bytes = batch->rows * row_bytes}};
    page_survey_add(batch->surveyed->survey, &touch);
    insert_all_entries(*batch);
}

/* ON CONFLICT searches each unique index first. The first of them leads to the rows that exist. */
static void find_conflicts(Batch batch, const Write *write, double share)
{
    const Query *query = write->node->query;
    const IndexSet *set = batch.place.leaves->indexes;
    double conflicts = share * write->conflicts;
    batch.context = *batch.surveyed->context;
    batch.bindings = *batch.context.bindings;
    batch.place.box.on[AXIS_ARRIVAL] = conflicts > 0 ? ALL_ROWS : LAST_ROW;
    for (int32_t i = 0; i < set->count; i++) {
        if (!query->target->table->indexes[set->indexes[i]].unique) {
            continue;
        }
        const double probes = share * write->inserted_rows + conflicts;
        Touch touch = {.place = entry_place(&batch, set->indexes[i]),
                       .kind = PAGES_INDEX,
                       .index = set->indexes[i],
                       .counts = {.buffers = probes, .visits = conflicts},
                       .descents = probes};
        page_survey_add(batch.surveyed->survey, &touch);
        const bool updates = query->on_conflict == CONFLICT_DO_UPDATE;
        touch = (Touch){.place = touch.place,
                        .kind = PAGES_HEAP,
                        .index = NO_INDEX,
                        .counts = {.buffers = conflicts,
                                   .visits = conflicts,
                                   .locked = updates ? conflicts : 0}};
        page_survey_add(batch.surveyed->survey, &touch);
        if (updates && conflicts > 0) {
            Batch update = batch;
            update.action = query_action(query, COMMAND_UPDATE);
            update.place = touch.place;
            update.rows = conflicts;
            change_rows(&update, conflicts);
        }
        conflicts = 0;
    }
}

void routed_rows_store(Surveyed *surveyed, const Write *write)
{
    const Query *query = write->node->query;
    const RangeEntry *target = query->target;
    const WriteAction *insert = query_action(query, COMMAND_INSERT);
    const LeafSet *routed = &write->routed;
    const int32_t runs = routed->run_count < MAX_LEAF_RUNS ? routed->run_count : MAX_LEAF_RUNS;
    LeafRun chosen[MAX_LEAF_RUNS];
    const LeafClass *classes[MAX_LEAF_RUNS];
    double count = 0;
    for (int32_t i = 0; i < runs; i++) {
        int32_t end = 0;
        chosen[i] = routed->runs[(int64_t)i * routed->run_count / runs];
        classes[i] = catalog_leaf_class(surveyed->context->catalog, target->table_number,
                                        chosen[i].first, &end);
        chosen[i].end = end < chosen[i].end ? end : chosen[i].end;
        count += chosen[i].end - chosen[i].first;
    }
    for (int32_t i = 0; i < runs; i++) {
        const double share = (chosen[i].end - chosen[i].first) / count;
        const Extent leaves = page_survey_leaves(surveyed->survey, target->table_number, chosen[i]);
        const Batch batch = {
            .surveyed = surveyed,
            .action = insert != NULL ? insert : query_action(query, COMMAND_UPDATE),
            .place = {target, classes[i], {NO_INDEX, 1}, {{leaves, ALL_ROWS, LAST_ROW}}},
            .rows = share * (write->inserted_rows + write->moved_rows),
            .node = target->table->leaves[chosen[i].first]};
        if (query->on_conflict != CONFLICT_NONE) {
            find_conflicts(batch, write, share);
        }
        if (batch.rows > 0) {
            append_rows(&batch);
        }
    }
}
