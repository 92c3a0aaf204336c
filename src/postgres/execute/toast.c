#include "postgres/execute/toast.h"

#include "postgres/execute/locks.h"

#include <math.h>

/* Moves the widest values out until the row fits, and leaves in `bytes` only those that moved.
 * Returns what is left of the row. */
static double move_out(const Table *table, double *bytes)
{
    bool moved[MAX_TABLE_COLUMNS];
    double row_bytes = TUPLE_HEADER_BYTES;
    for (int32_t i = 0; i < table->column_count; i++) {
        moved[i] = false;
        row_bytes += bytes[i];
    }
    while (row_bytes > TOAST_THRESHOLD_BYTES) {
        int32_t widest = NO_COLUMN;
        for (int32_t i = 0; i < table->column_count; i++) {
            if (!moved[i] && can_be_wide(table->columns[i].type) &&
                bytes[i] > (widest == NO_COLUMN ? TUPLE_HEADER_BYTES : bytes[widest])) {
                widest = i;
            }
        }
        if (widest == NO_COLUMN) {
            break;
        }
        moved[widest] = true;
        row_bytes -= bytes[widest] - TOAST_POINTER_BYTES;
    }
    for (int32_t i = 0; i < table->column_count; i++) {
        bytes[i] = moved[i] ? bytes[i] : 0;
    }
    return row_bytes;
}

static void fill_widths(const Table *table, double *bytes)
{
    for (int32_t i = 0; i < table->column_count; i++) {
        bytes[i] = table->columns[i].width_bytes;
    }
}

static double chunks(double bytes)
{
    return ceil(bytes / TOAST_CHUNK_BYTES);
}

static void lock_toast(Backend *backend, const RangeEntry *entry, const LeafSet *leaves,
                       double rows, LockMode mode)
{
    const Catalog *catalog = backend->model->catalog;
    const bool keeps = mode == LOCK_ROW_EXCLUSIVE &&
                       backend->model->mechanisms[MECHANISM_TOAST_LOCKS] == TOAST_LOCKS_KEPT;
    int32_t locked = 0;
    for (LeafWalk walk = leaf_walk(leaves); leaf_walk_next(&walk) && locked < rows; locked++) {
        const int32_t partition = entry->table->leaves[walk.leaf];
        const RelationId table = catalog_toast_table(catalog, entry->table_number, partition);
        const RelationId index = catalog_toast_index(catalog, entry->table_number, partition);
        if (table == NO_RELATION) {
            continue;
        }
        lock_acquire(backend, table, mode);
        lock_acquire(backend, index, mode);
        if (!keeps) {
            lock_release(backend, index, mode);
            lock_release(backend, table, mode);
        }
    }
}

static void read_from(Backend *backend, const ScanLeaves *scan, double rows)
{
    const Table *table = scan->scan->entry->table;
    double bytes[MAX_TABLE_COLUMNS];
    double values = 0;
    fill_widths(table, bytes);
    (void)move_out(table, bytes);
    for (int32_t i = 0; i < table->column_count; i++) {
        if (bytes[i] > 0 && scan->scan->needed[i]) {
            values += rows;
            charge(backend, COST_TOAST_READ_CHUNK, rows * chunks(bytes[i]));
        }
    }
    charge(backend, COST_TOAST_FETCH, values);
    lock_toast(backend, scan->scan->entry, &scan->scanned, values, LOCK_ACCESS_SHARE);
}

void toast_read(Backend *backend, const Execution *execution)
{
    const double rows = execution->runs[execution->plan->root->id].rows;
    for (int32_t i = 0; execution->plan->statement->returns_rows && i < execution->scan_count;
         i++) {
        if (execution->scans[i].scanned.size > 0) {
            read_from(backend, &execution->scans[i], rows);
        }
    }
}

double toast_write(Backend *backend, const RangeEntry *target, const WriteAction *action,
                   const LeafSet *leaves, double rows)
{
    const Table *table = target->table;
    double stored[MAX_TABLE_COLUMNS];
    double written[MAX_TABLE_COLUMNS];
    fill_widths(table, stored);
    (void)move_out(table, stored);
    double deleted_chunks = 0;
    for (int32_t i = 0; i < table->column_count; i++) {
        const double kept = stored[i] > 0 ? TOAST_POINTER_BYTES : table->columns[i].width_bytes;
        written[i] = action->command == COMMAND_UPDATE ? kept : 0;
        deleted_chunks += action->command == COMMAND_DELETE ? chunks(stored[i]) : 0;
    }
    for (int32_t i = 0; i < action->assignment_count; i++) {
        const int32_t column = action->assignments[i].column;
        const Expr *value = action->assignments[i].value;
        if (value->kind != EXPR_COLUMN || value->entry != target || value->column != column) {
            written[column] = value_bytes(value, table->columns[column].width_bytes);
            deleted_chunks += action->command == COMMAND_UPDATE ? chunks(stored[column]) : 0;
        }
    }
    const double row_bytes = move_out(table, written);
    double new_chunks = 0;
    for (int32_t i = 0; i < table->column_count; i++) {
        new_chunks += chunks(written[i]);
    }
    if (new_chunks + deleted_chunks > 0) {
        charge(backend, COST_TOAST_FETCH, rows * ((new_chunks > 0) + (deleted_chunks > 0)));
        charge(backend, COST_TOAST_WRITE_CHUNK, rows * new_chunks);
        charge(backend, COST_DELETE_ROW, rows * deleted_chunks);
        lock_toast(backend, target, leaves, rows, LOCK_ROW_EXCLUSIVE);
    }
    return row_bytes;
}

void toast_move(Backend *backend, const Write *write)
{
    const RangeEntry *target = write->node->query->target;
    double stored[MAX_TABLE_COLUMNS];
    double moved_chunks = 0;
    fill_widths(target->table, stored);
    (void)move_out(target->table, stored);
    for (int32_t i = 0; i < target->table->column_count; i++) {
        moved_chunks += write->moved_rows * chunks(stored[i]);
    }
    if (moved_chunks > 0) {
        charge(backend, COST_DELETE_ROW, moved_chunks);
        charge(backend, COST_TOAST_WRITE_CHUNK, moved_chunks);
        lock_toast(backend, target, &write->changed, write->moved_rows, LOCK_ROW_EXCLUSIVE);
        lock_toast(backend, target, &write->routed, write->moved_rows, LOCK_ROW_EXCLUSIVE);
    }
}
