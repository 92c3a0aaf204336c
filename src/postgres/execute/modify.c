#include "postgres/execute/modify.h"

#include "postgres/execute/expressions.h"
#include "postgres/execute/table_locks.h"
#include "postgres/execute/toast.h"
#include "postgres/plan/writes.h"

#include <math.h>

/* The executor fetches a constraint once per target and statement, and tests every row. */
static void check_rows(Backend *backend, const RangeEntry *target, double fetches, double rows)
{
    CheckConstraint *check = backend->checks[target->table_number];
    if (check == NULL || rows <= 0) {
        return;
    }
    Counters once = {0};
    check_constraint_fetch(check, &once);
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        backend->counters.of[counter] += llround((double)once.of[counter] * fetches);
    }
    Counters per_row = {0};
    (void)check_constraint_holds(check, 0, &per_row);
    charge(backend, COST_EVALUATE_NODE, (double)per_row.of[COUNTER_NODES_EVALUATED] * rows);
}

/* A new entry lands anywhere in the index if its first key varies from one statement to the next.
 * Constants, sequences and the clock keep to one page. */
static bool lands_anywhere(const Index *index, const WriteAction *action)
{
    if (action->command != COMMAND_INSERT || index->parts[0].column == NO_COLUMN) {
        return true;
    }
    for (int32_t i = 0; i < action->assignment_count; i++) {
        const Expr *value = action->assignments[i].value;
        if (action->assignments[i].column == index->parts[0].column) {
            return value->has_parameters || value->has_columns ||
                   (value->type.kind == TYPE_UUID && value->volatility == VOLATILITY_VOLATILE);
        }
    }
    return false;
}

/* Spreads the rows evenly over the leaves. `places` of them lie apart from the others. */
static void insert_entries(Backend *backend, const RangeEntry *target, const WriteAction *action,
                           const LeafSet *leaves, double rows, double places)
{
    static const Cost COSTS[] = {[INDEX_BTREE] = COST_INDEX_INSERT,
                                 [INDEX_HASH] = COST_INDEX_INSERT,
                                 [INDEX_GIN] = COST_GIN_INSERT,
                                 [INDEX_GIST] = COST_GIST_INSERT,
                                 [INDEX_BRIN] = COST_BRIN_INSERT};
    double scattered = 0;
    for (LeafWalk walk = leaf_walk(leaves); leaf_walk_next(&walk);) {
        const IndexSet *set = table_leaf(target->table, walk.leaf)->indexes;
        for (int32_t i = 0; i < set->count; i++) {
            const Index *index = &target->table->indexes[set->indexes[i]];
            charge(backend, COSTS[index->method], rows / leaves->size);
            scattered += COSTS[index->method] == COST_INDEX_INSERT && lands_anywhere(index, action)
                             ? places / leaves->size
                             : 0;
        }
    }
    charge(backend, COST_INDEX_PLACE, scattered);
    backend_touch_data(backend, target, scattered * INDEX_WRITE_LINES);
}

/* Listed rows land anywhere, whereas those of a query follow each other. */
static double separate_places(const Write *write, double rows)
{
    const JoinTree *from = write->node->query->from;
    const bool is_listed = from != NULL && from->entry != NULL && from->entry->kind == ENTRY_VALUES;
    return fmin(rows, fmax(is_listed ? from->entry->row_count : 1, write->routed.size));
}

static void store_rows(Backend *backend, const Write *write, const WriteAction *action, double rows)
{
    const RangeEntry *target = write->node->query->target;
    insert_entries(backend, target, action, &write->routed, rows, separate_places(write, rows));
    charge(backend, COST_INSERT_ROW, rows);
    backend_touch_data(backend, target, fmin(rows, write->routed.size) * HEAP_WRITE_LINES);
}

static bool is_routed_by_trigger(const Write *write)
{
    const RangeEntry *target = write->node->query->target;
    return partition_strategy(target->table, target->partition) == PARTITION_INHERITANCE &&
           write->routed.size > 0 &&
           write->routed.runs[write->routed.run_count - 1].end >
               target->table->partitions[target->partition].first_leaf + 1;
}

static void insert_rows(Backend *backend, const Write *write, const WriteAction *action)
{
    const Query *query = write->node->query;
    const double offered = write->inserted_rows + write->conflicts;
    const bool by_trigger = is_routed_by_trigger(write);
    charge(backend, COST_ROUTING_TRIGGER, by_trigger ? offered : 0);
    charge(backend, COST_INDEX_PROBE, query->on_conflict != CONFLICT_NONE ? offered : 0);
    charge(backend, COST_LOCK_ROW, query->on_conflict == CONFLICT_DO_UPDATE ? write->conflicts : 0);
    /* A trigger runs one statement per row. */
    check_rows(backend, query->target, by_trigger ? offered : write->routed.size, offered);
    store_rows(backend, write, action, write->inserted_rows);
    charge(backend, COST_WRITE_BYTE,
           write->inserted_rows *
               toast_write(backend, query->target, action, &write->routed, write->inserted_rows));
}

static bool changes_key(const RangeEntry *target, const WriteAction *action)
{
    for (int32_t i = 0; i < action->assignment_count; i++) {
        if (entry_key_reads(target, action->assignments[i].column)) {
            return true;
        }
    }
    return false;
}

/* Rows that one probe finds lie side by side, unless the scan says otherwise. */
static double updated_pages(const Backend *backend, const Execution *execution, const Write *write,
                            double rows)
{
    if (write->source == NULL || write->changed.size == 0) {
        return rows;
    }
    const LeafClass *class =
        catalog_leaf_class(backend->model->catalog, write->source->scan->entry->table_number,
                           write->changed.runs[0].first, NULL);
    double probes = 0;
    double visited = 0;
    for (int32_t i = 0; i < execution->plan->node_count; i++) {
        const PlanNode *node = execution->plan->nodes[i];
        if (node->scan == write->source->scan && node->group >= 0 && node->kind != PLAN_SEQ_SCAN) {
            probes += execution->runs[i].probes;
            visited += execution->runs[i].pages;
        }
    }
    return fmin(rows, fmax(visited, probes + rows * class->pages / fmax(1, class->rows)));
}

/* A partition's constraint is tested from the top, and no further than the bound that fails. */
static int32_t first_to_fail(const Table *table, const WriteAction *action, int32_t partition)
{
    int32_t failing = partition;
    for (int32_t node = partition; node > 0; node = table->partitions[node].parent) {
        const PartitionKey *key =
            &table->keys[table->partitions[table->partitions[node].parent].key];
        for (int32_t i = 0; i < action->assignment_count; i++) {
            if (key_parts_have(key->parts, key->part_count, action->assignments[i].column)) {
                failing = node;
            }
        }
    }
    return failing;
}

static void update_rows(Backend *backend, const Execution *execution, const Write *write,
                        const WriteAction *action)
{
    const RangeEntry *target = write->node->query->target;
    const LeafSet *leaves = write->source != NULL ? &write->changed : &write->routed;
    const double staying = write->updated_rows - write->moved_rows;
    const double pages = updated_pages(backend, execution, write, staying);
    charge(backend, COST_UPDATE_ROW, staying);
    charge(backend, COST_UPDATE_PAGE, pages);
    backend_touch_data(backend, target, pages * UPDATE_LINES);
    if (changes_indexed_column(target, action)) {
        insert_entries(backend, target, action, leaves, staying, pages);
    }
    charge(backend, COST_ROUTING,
           write->source != NULL && write->source->scan->has_children && write->routed.size == 0 &&
               changes_key(target, action));
    charge(backend, COST_DELETE_ROW, write->moved_rows);
    store_rows(backend, write, action, write->moved_rows);
    check_rows(backend, target, leaves->size, write->updated_rows);
    charge(backend, COST_WRITE_BYTE,
           write->updated_rows * toast_write(backend, target, action, leaves, write->updated_rows));
    if (write->moved_rows > 0) {
        toast_move(backend, write);
    }
    lock_parents_of_unfamiliar(backend, target, leaves, true);
    for (LeafWalk walk = leaf_walk(leaves); leaf_walk_next(&walk);) {
        const int32_t leaf = target->table->leaves[walk.leaf];
        lock_hash_ancestors(backend, target,
                            staying > 0 ? leaf : first_to_fail(target->table, action, leaf));
    }
}

void modify_rows(Backend *backend, const Execution *execution, const Write *write)
{
    const WriteAction *insert = query_action(write->node->query, COMMAND_INSERT);
    const WriteAction *update = query_action(write->node->query, COMMAND_UPDATE);
    targets_prepare(backend, write);
    targets_route(backend, write);
    /* A new row is built with all its columns, and each partition's are matched with the parent's.
     */
    charge(backend, COST_START_COLUMN,
           insert == NULL && update == NULL ? 0
                                            : (1.0 + write->routed.size + write->changed.size) *
                                                  write->node->query->target->table->column_count);
    if (insert != NULL) {
        insert_rows(backend, write, insert);
    }
    if (update != NULL && write->updated_rows > 0) {
        update_rows(backend, execution, write, update);
    }
    if (write->deleted_rows > 0) {
        charge(backend, COST_DELETE_ROW, write->deleted_rows);
        (void)toast_write(backend, write->node->query->target,
                          &(WriteAction){.command = COMMAND_DELETE}, &write->changed,
                          write->deleted_rows);
    }
    backend->wrote |= write->inserted_rows + write->updated_rows + write->deleted_rows > 0;
}
