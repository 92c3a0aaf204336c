#include "postgres/execute/firing.h"

#include "postgres/execute/expressions.h"

#include <math.h>

enum { ROWS_IN_ORDER = 8 };
static const double MAX_ROWS = 1e9;

static int32_t count_within(const LeafSet *leaves, LeafRun within)
{
    return leaf_set_count_below(leaves, within.end) - leaf_set_count_below(leaves, within.first);
}

/* A partition has the triggers and keys of the tables above it, but a child by inheritance has not.
 */
static LeafRun firing_leaves(const NestedStatement *nested)
{
    const Table *table = nested->target->table;
    const Partition *node = &table->partitions[nested->partition];
    return (LeafRun){node->first_leaf, partition_is_partitioned(table, nested->partition)
                                           ? node->end_leaf
                                           : node->first_leaf + 1};
}

static double rows_that_fire(const Write *write, const NestedStatement *nested,
                             bool moves_as_update)
{
    const double rows = write_rows(write, nested->command);
    const bool sees_update = nested->kind == NESTED_KEY_ACTION && moves_as_update;
    if (nested->is_for_moves) {
        return sees_update ? 0 : write->moved_rows;
    }
    if (nested->runs_before) {
        return rows + (nested->command == COMMAND_INSERT ? write->conflicts : 0);
    }
    const bool misses_moves = nested->command == COMMAND_UPDATE && !sees_update;
    return rows - (misses_moves ? write->moved_rows : 0);
}

static double changed_rows(const Write *write, const NestedStatement *nested, Firing *firing)
{
    const bool is_new = nested->command == COMMAND_INSERT;
    firing->leaves = is_new || write->source == NULL ? &write->routed : &write->changed;
    firing->within = firing_leaves(nested);
    return rows_that_fire(write, nested, firing->moves_as_update) *
           count_within(firing->leaves, firing->within) / fmax(1, firing->leaves->size);
}

static double firing_rows(const Execution *execution, const NestedStatement *nested, Firing *firing)
{
    if (nested->call != NULL) {
        return execution_count_calls(execution, nested->call);
    }
    if (!nested->for_each_row) {
        return 1;
    }
    for (int32_t i = 0; i < execution->write_count; i++) {
        if (execution->writes[i].node->query->target == nested->target) {
            return changed_rows(&execution->writes[i], nested, firing);
        }
    }
    /* The rows that the query finds fire a view's INSTEAD OF trigger. */
    return nested->target == NULL ? execution->runs[execution->plan->root->id].rows : 0;
}

Firing firing_of(const Model *model, const Execution *execution, const NestedStatement *nested)
{
    Firing firing = {.bindings = &execution->bindings,
                     .moves_as_update = model->mechanisms[MECHANISM_PARENT_KEY_TRIGGERS] != 0};
    firing.times = firing_rows(execution, nested, &firing);
    firing.rows = llround(fmin(MAX_ROWS, fmax(1, firing.times)));
    return firing;
}

static int64_t common_divisor(int64_t one, int64_t other)
{
    return other == 0 ? one : common_divisor(other, one % other);
}

int64_t firing_row(const Firing *firing, int64_t turn)
{
    const double golden = 0.6180339887498949;
    int64_t stride = firing->rows > ROWS_IN_ORDER ? llround(golden * (double)firing->rows) : 1;
    while (common_divisor(firing->rows, stride) != 1) {
        stride++;
    }
    return turn * stride % firing->rows;
}

int32_t firing_leaf(const Firing *firing, int64_t row)
{
    const int32_t count = firing->leaves != NULL ? count_within(firing->leaves, firing->within) : 0;
    if (count == 0) {
        return NO_LEAF;
    }
    int32_t position =
        leaf_set_count_below(firing->leaves, firing->within.first) + (int32_t)(row % count);
    const LeafRun *run = firing->leaves->runs;
    for (; position >= run->end - run->first; run++) {
        position -= run->end - run->first;
    }
    return run->first + position;
}

static double guard_value(const Guard *guard, const Bindings *bindings)
{
    const Datum value = guard->expr != NULL ? expr_evaluate(guard->expr, bindings) : (Datum){0};
    if (value.kind == DATUM_NULL) {
        return 0;
    }
    return value.kind == DATUM_NUMBER ? value.number : guard->assumed;
}

static double guard_repeats(const Guard *guard, const Bindings *bindings, const double *found_rows)
{
    switch (guard->kind) {
    case GUARD_IF:
        return guard_value(guard, bindings) != 0;
    case GUARD_UNLESS:
        return guard_value(guard, bindings) == 0;
    case GUARD_COUNT:
        return fmin(MAX_ROWS, fmax(0, floor(guard_value(guard, bindings))));
    case GUARD_ELEMENTS:
        return array_length(guard->expr, bindings);
    default:
        return found_rows[guard->source];
    }
}

void firing_bind(const Firing *firing, int64_t row, Bindings *of_row, Bindings *inner)
{
    *of_row = *inner = *firing->bindings;
    of_row->row = (double)row;
    inner->row = 0;
    inner->read_row = NULL;
    inner->firing = of_row;
}

double firing_repeats(const Firing *firing, int64_t row, const Guard *guard,
                      const double *found_rows)
{
    Bindings of_row;
    Bindings bindings;
    firing_bind(firing, row, &of_row, &bindings);
    double times = 1;
    for (; guard != NULL && times > 0; guard = guard->outer) {
        times *= guard_repeats(guard, &bindings, found_rows);
    }
    return times;
}
