#include "postgres/plan/tree/nodes.h"

#include "postgres/cost/footprints.h"
#include "postgres/plan/scan/costs.h"
#include "postgres/plan/scan/selectivity.h"

#include <math.h>

static const double FUZZ_FACTOR = 1.01;

double whole_rows(double rows)
{
    return fmin(1e100, fmax(1, rint(rows)));
}

bool path_beats(const PlanNode *path, const PlanNode *old, double fraction)
{
    if (path == NULL || old == NULL) {
        return path != NULL;
    }
    const double cost = plan_fractional_cost(path, fraction);
    const double old_cost = plan_fractional_cost(old, fraction);
    if (fraction >= 1 && cost <= old_cost * FUZZ_FACTOR && old_cost <= cost * FUZZ_FACTOR &&
        (path->startup_cost > old->startup_cost * FUZZ_FACTOR ||
         old->startup_cost > path->startup_cost * FUZZ_FACTOR)) {
        return path->startup_cost < old->startup_cost;
    }
    return cost < old_cost * (1 - 1e-10);
}

PlanNode node_above(PlanKind kind, const PlanNode *child)
{
    PlanNode node = {.kind = kind, .rows = 1, .group = -1, .index = NO_INDEX, .selectivity = 1};
    if (child != NULL) {
        node.startup_cost = child->startup_cost;
        node.total_cost = child->total_cost;
        node.rows = child->rows;
        node.width_bytes = child->width_bytes;
        node.order = child->order;
    }
    return node;
}

PlanNode *node_make(Planning *planning, PlanNode node, const PlanNode *first,
                    const PlanNode *second)
{
    Arena *arena = planning->context->arena;
    if (first != NULL) {
        const PlanNode *const children[] = {first, second};
        node.child_count = second != NULL ? 2 : 1;
        node.children = arena_copy(arena, children, (size_t)node.child_count, sizeof(PlanNode *));
    }
    planning->node_count++;
    return arena_copy(arena, &node, 1, sizeof node);
}

int32_t presorted_keys(const Block *block, SortOrder order, SortOrder wanted)
{
    int32_t count = 0;
    while (count < order.count && count < wanted.count &&
           order.keys[count].descending == wanted.keys[count].descending &&
           order.keys[count].nulls_first == wanted.keys[count].nulls_first &&
           block_equates(block, order.keys[count].expr, wanted.keys[count].expr)) {
        count++;
    }
    return count;
}

const PlanNode *node_sort(Planning *planning, const PlanNode *child, SortOrder order,
                          double limit_rows)
{
    PlanNode sort = node_above(PLAN_SORT, child);
    sort.order = order;
    sort.startup_cost = child->total_cost +
                        sort_cost(planning->context, child->rows, child->width_bytes, limit_rows);
    sort.total_cost = sort.startup_cost + CPU_OPERATOR_COST * fmax(2, child->rows);
    return node_make(planning, sort, child, NULL);
}

const PlanNode *node_incremental_sort(Planning *planning, const PlanNode *child, SortOrder order,
                                      double groups)
{
    const double rows = fmax(2, child->rows);
    const double group_rows = fmax(2, rows / groups);
    const double sorting = sort_cost(planning->context, group_rows, child->width_bytes, 0);
    PlanNode sort = node_above(PLAN_INCREMENTAL_SORT, child);
    sort.order = order;
    sort.group_count = groups;
    sort.startup_cost += sorting + (child->total_cost - child->startup_cost) / groups;
    sort.total_cost += groups * (sorting + CPU_OPERATOR_COST * group_rows + 2 * CPU_TUPLE_COST) +
                       CPU_TUPLE_COST * rows;
    return node_make(planning, sort, child, NULL);
}

/* A hash table that outgrows memory writes its input out and reads it back. */
static double spill_cost(const Server *server, const PlanNode *child, double groups)
{
    if (groups * (child->width_bytes + HASH_ENTRY_BYTES) <= 2 * server->work_mem_bytes) {
        return 0;
    }
    const double pages = 2 * child->rows * (child->width_bytes + 24) / PAGE_BYTES;
    return pages * (server->random_page_cost + server->seq_page_cost) +
           2 * CPU_TUPLE_COST * child->rows;
}

PlanNode *node_group(Planning *planning, PlanKind kind, const PlanNode *child, ExprList keys,
                     ExprList aggregates, GroupCount groups)
{
    Arena *arena = planning->context->arena;
    PlanNode group = node_above(kind, child);
    double per_row = CPU_OPERATOR_COST * keys.count;
    for (int32_t i = 0; i < aggregates.count; i++) {
        const Expr *aggregate = aggregates.items[i];
        per_row += CPU_OPERATOR_COST;
        for (int32_t j = 0; j < aggregate->argument_count; j++) {
            per_row += CPU_OPERATOR_COST * aggregate->arguments[j]->operator_count;
        }
        expr_list_add(arena, &group.expressions, aggregate);
    }
    for (int32_t i = 0; i < keys.count; i++) {
        expr_list_add(arena, &group.expressions, keys.items[i]);
    }
    group.conditions = keys;
    group.rows = groups.expected;
    group.group_count = groups.most;
    group.total_cost += per_row * child->rows;
    if (kind == PLAN_HASH_AGGREGATE) {
        group.total_cost += spill_cost(planning->context->server, child, groups.expected);
    }
    if (kind == PLAN_HASH_AGGREGATE || kind == PLAN_AGGREGATE) {
        group.startup_cost = group.total_cost;
        group.order = (SortOrder){0};
    }
    const bool only_compares =
        kind == PLAN_UNIQUE || (kind == PLAN_GROUP_AGGREGATE && aggregates.count == 0);
    group.total_cost += only_compares ? 0 : CPU_TUPLE_COST * groups.expected;
    return node_make(planning, group, child, NULL);
}

void node_add_filters(const Planning *planning, PlanNode *node, ExprList filters)
{
    node->filters = filters;
    node->total_cost += exprs_cost(filters) * node->rows;
    for (int32_t i = 0; i < filters.count; i++) {
        if (filters.items[i]->has_columns || filters.items[i]->has_aggregates) {
            node->selectivity *= clause_selectivity(planning->context, filters.items[i]);
        }
    }
    node->rows = whole_rows(node->rows * node->selectivity);
}
