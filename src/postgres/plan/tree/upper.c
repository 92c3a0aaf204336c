#include "postgres/plan/tree/upper.h"

#include "postgres/cost/mechanisms.h"
#include "postgres/plan/tree/groups.h"

#include <math.h>

enum { MAX_CANDIDATES = 3 * MAX_REL_PATHS };

/* The paths so far that may still win. */
typedef struct {
    const PlanNode *paths[MAX_CANDIDATES];
    int32_t count;
} Candidates;

static void add(Candidates *candidates, const PlanNode *path)
{
    if (path != NULL && candidates->count < MAX_CANDIDATES) {
        candidates->paths[candidates->count++] = path;
    }
}

static const PlanNode *best_of(const Candidates *candidates, double fraction)
{
    const PlanNode *best = candidates->paths[0];
    for (int32_t i = 1; i < candidates->count; i++) {
        best = path_beats(candidates->paths[i], best, fraction) ? candidates->paths[i] : best;
    }
    return best;
}

/* Keys can be grouped in any order, so they take that of ORDER BY as far as it goes. */
static SortOrder grouping_order(Arena *arena, ExprList keys, SortOrder order)
{
    SortKey *sorted = ARENA_NEW(arena, SortKey, keys.count + order.count);
    ExprList taken = {0};
    while (taken.count < order.count && expr_list_holds(keys, order.keys[taken.count].expr)) {
        sorted[taken.count] = order.keys[taken.count];
        expr_list_add(arena, &taken, sorted[taken.count].expr);
    }
    for (int32_t i = 0; i < keys.count; i++) {
        if (!expr_list_holds(taken, keys.items[i])) {
            sorted[taken.count].expr = keys.items[i];
            expr_list_add(arena, &taken, keys.items[i]);
        }
    }
    return (SortOrder){sorted, taken.count};
}

/* DISTINCT ON keeps the first row of each group, so it needs the whole of ORDER BY. */
static SortOrder distinct_order(Arena *arena, const Block *block)
{
    return block->order.count > block->distinct.count
               ? block->order
               : grouping_order(arena, block->distinct, block->order);
}

SortOrder upper_wanted_order(Arena *arena, const Block *block)
{
    if (block->query->is_aggregated) {
        return grouping_order(arena, block->groups, block->order);
    }
    if (block->query->has_windows) {
        return block->window_order;
    }
    return block->distinct.count > 0 ? distinct_order(arena, block) : block->order;
}

static const PlanNode *incrementally_sorted(const BlockPlanning *state, const PlanNode *path,
                                            SortOrder order, int32_t presorted)
{
    if (presorted == 0 || state->context->mechanisms[MECHANISM_INCREMENTAL_SORT] == 0) {
        return NULL;
    }
    ExprList keys = {0};
    for (int32_t i = 0; i < presorted; i++) {
        expr_list_add(state->context->arena, &keys, order.keys[i].expr);
    }
    return node_incremental_sort(state->planning, path, order,
                                 estimate_groups(state, keys, path->rows).expected);
}

static Candidates sorted(const BlockPlanning *state, const Candidates *input, SortOrder order,
                         double limit_rows)
{
    const PlanNode *cheapest = best_of(input, 1);
    Candidates output = {0};
    if (presorted_keys(state->block, cheapest->order, order) < order.count) {
        add(&output, node_sort(state->planning, cheapest, order, limit_rows));
    }
    for (int32_t i = 0; i < input->count; i++) {
        const PlanNode *path = input->paths[i];
        const int32_t presorted = presorted_keys(state->block, path->order, order);
        add(&output,
            presorted == order.count ? path : incrementally_sorted(state, path, order, presorted));
    }
    return output;
}

static bool can_hash(ExprList aggregates)
{
    for (int32_t i = 0; i < aggregates.count; i++) {
        if (aggregates.items[i]->is_distinct) {
            return false;
        }
    }
    return true;
}

static bool groups_by_partition_key(const Block *block)
{
    for (int32_t i = 0; i < block->groups.count; i++) {
        const Expr *key = block->groups.items[i];
        if (key->kind == EXPR_COLUMN && key->entry->kind == ENTRY_TABLE &&
            is_partition_key(key->entry->table, key->column)) {
            return true;
        }
    }
    return false;
}

/* Each partition's partial result costs as much as three and a half rows save by not being
 * appended. */
static int32_t partitionwise_groupings(const BlockPlanning *state, const PlanNode *input,
                                       double groups)
{
    if (!state->context->server->enable_partitionwise_aggregate) {
        return 0;
    }
    const bool appends_leaves = input->kind == PLAN_APPEND && input->scan != NULL;
    const int32_t partitions = appends_leaves
                                   ? state->planning->leaves[input->scan->number].planned.size
                                   : input->partitionwise;
    const double partial_rows =
        groups_by_partition_key(state->block) ? groups : groups * partitions;
    return input->rows > 3.5 * partial_rows ? partitions : 0;
}

static const PlanNode *aggregated(const BlockPlanning *state, PlanKind kind, const PlanNode *input,
                                  GroupCount groups)
{
    const Block *block = state->block;
    PlanNode *node =
        node_group(state->planning, kind, input, block->groups, block->aggregates, groups);
    node->partitionwise = partitionwise_groupings(state, input, node->rows);
    node_add_filters(state->planning, node, block->having);
    return node;
}

static Candidates grouped(const BlockPlanning *state, const Candidates *input)
{
    const Block *block = state->block;
    const PlanNode *cheapest = best_of(input, 1);
    const GroupCount groups = estimate_groups(state, block->groups, cheapest->rows);
    Candidates output = {0};
    if (block->groups.count == 0) {
        const bool has_keys = block->query->groups.count > 0; /* all of which equal constants */
        add(&output,
            aggregated(state, has_keys ? PLAN_GROUP_AGGREGATE : PLAN_AGGREGATE, cheapest, groups));
        return output;
    }
    const Candidates in_order = sorted(state, input, state->wanted_order, 0);
    for (int32_t i = 0; i < in_order.count; i++) {
        add(&output, aggregated(state, PLAN_GROUP_AGGREGATE, in_order.paths[i], groups));
    }
    if (can_hash(block->aggregates)) {
        add(&output, aggregated(state, PLAN_HASH_AGGREGATE, cheapest, groups));
    }
    return output;
}

static Candidates windowed(const BlockPlanning *state, const Candidates *input)
{
    const SortOrder order = state->block->window_order;
    Candidates output = sorted(state, input, order, 0);
    for (int32_t i = 0; i < output.count; i++) {
        PlanNode window = node_above(PLAN_WINDOW, output.paths[i]);
        window.total_cost += window.rows * (CPU_TUPLE_COST + CPU_OPERATOR_COST * (1 + order.count));
        output.paths[i] = node_make(state->planning, window, output.paths[i], NULL);
    }
    return output;
}

static Candidates made_distinct(const BlockPlanning *state, const Candidates *input)
{
    const Block *block = state->block;
    const PlanNode *cheapest = best_of(input, 1);
    const ExprList none = {0};
    const GroupCount groups = block->query->is_aggregated
                                  ? (GroupCount){cheapest->rows, INFINITY, false}
                                  : estimate_groups(state, block->distinct, cheapest->rows);
    Candidates output = sorted(state, input, distinct_order(state->context->arena, block), 0);
    for (int32_t i = 0; i < output.count; i++) {
        output.paths[i] = node_group(state->planning, PLAN_UNIQUE, output.paths[i], block->distinct,
                                     none, groups);
    }
    const bool keeps_first = block->query->distinct.count != block->query->outputs.count;
    if (!keeps_first && block->distinct.count > 0) {
        add(&output, node_group(state->planning, PLAN_HASH_AGGREGATE, cheapest, block->distinct,
                                none, groups));
    }
    return output;
}

const PlanNode *upper_plan(const BlockPlanning *state, const Rel *joined)
{
    const Query *query = state->block->query;
    Candidates candidates = {0};
    candidates.count = rel_paths(joined, candidates.paths);
    if (query->is_aggregated) {
        candidates = grouped(state, &candidates);
    }
    if (query->has_windows) {
        candidates = windowed(state, &candidates);
    }
    if (query->distinct.count > 0) {
        candidates = made_distinct(state, &candidates);
    }
    candidates = sorted(state, &candidates, state->block->order, state->limit_rows);
    return best_of(&candidates, state->fraction);
}
