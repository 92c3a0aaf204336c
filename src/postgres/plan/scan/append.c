/* Builds the path of a whole scan: a path for each group of leaves, and the Append or MergeAppend
 * above them. */
#include "postgres/cost/mechanisms.h"
#include "postgres/plan/scan/costs.h"
#include "postgres/plan/scan/leaf_paths.h"
#include "postgres/plan/scan/restriction.h"
#include "postgres/plan/scan/scanner.h"
#include "schema/partitions.h"

#include <math.h>

static const double APPEND_ROW_COST = CPU_TUPLE_COST / 2;

typedef struct {
    LeafPlanning leaf;
    LeafPaths paths;
    double count;
} GroupPaths;

typedef struct {
    const PlanContext *context;
    const ScanLeaves *leaves;
    const PathRequest *request;
    Arena scratch;
    ExprList restrictions;
    GroupPaths *groups;
    double rows;
    double width_bytes;
    ScanDirection direction; /* in which the bounds give the wanted order */
} Appending;

/* One path for each group, and what they cost together. */
typedef struct {
    const LeafPath **paths;
    PathCosts costs;
} Selection;

static double output_bytes(const TableScan *scan)
{
    const Table *table = scan->entry->table;
    double bytes = 0;
    for (int32_t i = 0; scan->needed != NULL && i < table->column_count; i++) {
        bytes += scan->needed[i] ? column_stored_bytes(&table->columns[i]) : 0;
    }
    return bytes;
}

static bool is_lone_leaf(const Appending *appending)
{
    const ScanLeaves *leaves = appending->leaves;
    return leaves->planned.size == 1 &&
           (!leaves->scan->has_children || leaves->plans_per_child ||
            appending->context->mechanisms[MECHANISM_APPEND_NODE] == APPEND_ELIDED);
}

/* False if no index of any leaf serves the request. */
static bool plan_groups(Appending *appending)
{
    const ScanLeaves *leaves = appending->leaves;
    const PathRequest *request = appending->request;
    LeafPlanning leaf = {
        .scan = leaves->scan,
        .scratch = &appending->scratch,
        .restrictions = appending->restrictions,
        .join_clauses = request->join_clauses,
        .clauses =
            clauses_joined(&appending->scratch, appending->restrictions, request->join_clauses),
        .order = request->order,
        .loop_count = fmax(1, request->loop_count),
        .values_startup = request->fraction < 1 && request->join_clauses.count == 0,
    };
    for (int32_t i = 0; i < leaves->group_count; i++) {
        leaf.table_pages += leaves->groups[i].class->pages * leaves->groups[i].leaves.size;
    }
    bool is_joined = request->join_clauses.count == 0;
    bool is_ordered = request->order.count == 0;
    appending->groups = ARENA_NEW(&appending->scratch, GroupPaths, leaves->group_count);
    for (int32_t i = 0; i < leaves->group_count; i++) {
        leaf.view = leaf_view(appending->context, leaves->scan->entry, leaves->groups[i].example);
        leaf.rows = whole_rows(leaf.view.rows * restrictions_selectivity(&leaf.view, leaf.clauses));
        const LeafChoices choices =
            leaf_choices(&leaf, request->join_clauses.count > 0 && !leaves->scan->has_children);
        appending->groups[i] = (GroupPaths){leaf, choices.kept, leaves->groups[i].leaves.size};
        appending->rows += leaf.rows * appending->groups[i].count;
        is_joined |= choices.uses_join_clause;
        is_ordered |= cheapest_path(choices.kept, 1, true) != NULL;
    }
    return is_joined && is_ordered;
}

static bool is_planned(const ScanLeaves *leaves, const Partition *node)
{
    return leaf_set_count_below(&leaves->planned, node->end_leaf) >
           leaf_set_count_below(&leaves->planned, node->first_leaf);
}

static bool lists_are_in_order(const Table *table, const Partition *parent, int32_t count)
{
    const Partition *children = &table->partitions[parent->first_child];
    for (int32_t i = 0; i < count && children[i].bound.kind == BOUND_LIST; i++) {
        const PartitionBound *bound = &children[i].bound;
        if (bound->values[0].kind == DATUM_NULL ||
            (i + 1 < count && datum_compare(bound->values[bound->value_count - 1],
                                            children[i + 1].bound.values[0]) > 0)) {
            return false;
        }
    }
    return true;
}

static ScanDirection bounds_direction(const Appending *appending, int32_t node)
{
    const ScanLeaves *leaves = appending->leaves;
    const RangeEntry *entry = leaves->scan->entry;
    const Table *table = entry->table;
    const int32_t *mechanisms = appending->context->mechanisms;
    const PartitionStrategy strategy = partition_strategy(table, node);
    if (mechanisms[MECHANISM_ORDERED_APPEND] == 0 ||
        (strategy != PARTITION_RANGE && strategy != PARTITION_LIST)) {
        return ORDER_NONE;
    }
    const Partition *parent = &table->partitions[node];
    const int32_t fallback = partition_default_child(table, node);
    if ((fallback != NO_PARTITION && (mechanisms[MECHANISM_PARTITION_LOOP] == PARTITION_LOOP_ALL ||
                                      is_planned(leaves, &table->partitions[fallback]))) ||
        !lists_are_in_order(table, parent, partition_bounded_children(table, node))) {
        return ORDER_NONE;
    }
    const PartitionKey *key = &table->keys[parent->key];
    const SortedParts sorted = {key->parts, key->part_count, entry->expressions.key_parts,
                                parent->key, true};
    return parts_direction(&sorted, entry, appending->restrictions, appending->request->order);
}

/* An Append or a MergeAppend of one child gives way to that child's own. */
static int32_t lowest_common_node(const ScanLeaves *leaves)
{
    const Table *table = leaves->scan->entry->table;
    const int32_t end = leaves->planned.runs[leaves->planned.run_count - 1].end;
    int32_t node = table->leaves[leaves->planned.runs[0].first];
    while (node != leaves->scan->entry->partition &&
           (table->partitions[node].key == NO_KEY || table->partitions[node].end_leaf < end)) {
        node = table->partitions[node].parent;
    }
    return node;
}

static PathCosts child_costs(const Appending *appending, const GroupPaths *group,
                             const LeafPath *path)
{
    if (appending->request->order.count == 0 || path->direction != ORDER_NONE) {
        return (PathCosts){path->startup_cost, path->total_cost};
    }
    const bool counts_all =
        appending->direction == ORDER_NONE &&
        appending->context->mechanisms[MECHANISM_MERGE_APPEND_SORTS] == SORTS_ALL_ROWS;
    const double rows = counts_all ? group->leaf.view.rows : group->leaf.rows;
    const double startup =
        path->total_cost +
        sort_cost(appending->context, rows, appending->width_bytes, appending->request->limit_rows);
    return (PathCosts){startup, startup + CPU_OPERATOR_COST * fmax(2, rows)};
}

static void add_own_costs(const Appending *appending, PathCosts *costs)
{
    const bool merges = appending->request->order.count > 0 && appending->direction == ORDER_NONE;
    if (is_lone_leaf(appending) || appending->leaves->plans_per_child) {
        return;
    }
    if (appending->context->mechanisms[MECHANISM_APPEND_NODE] != APPEND_FREE) {
        costs->total += APPEND_ROW_COST * appending->rows;
    }
    if (merges) {
        const double count = fmax(2, appending->leaves->planned.size);
        const double sifting = 2 * CPU_OPERATOR_COST * log2(count);
        costs->startup += sifting * count;
        costs->total += sifting * (count + appending->rows);
    }
}

/* Each leaf's best path for `wanted_rows` of its rows. Only one without the order is sorted. */
static Selection select_paths(Appending *appending, double wanted_rows)
{
    const bool is_ordered = appending->request->order.count > 0;
    const int32_t count = appending->leaves->group_count;
    Selection selection = {.paths = ARENA_NEW(&appending->scratch, const LeafPath *, count)};
    for (int32_t i = 0; i < count; i++) {
        const GroupPaths *group = &appending->groups[i];
        const LeafPath *path =
            cheapest_path(group->paths, fmin(1, wanted_rows / group->leaf.rows), is_ordered);
        selection.paths[i] = path != NULL ? path : cheapest_path(group->paths, 1, false);
        const PathCosts costs = child_costs(appending, group, selection.paths[i]);
        selection.costs.total += group->count * costs.total;
        if (is_ordered) {
            selection.costs.startup += group->count * costs.startup;
        } else if (i == 0) {
            selection.costs.startup = costs.startup;
        }
    }
    add_own_costs(appending, &selection.costs);
    return selection;
}

static Selection better_selection(Selection kept, Selection offered, double fraction)
{
    const CostOrder order = compare_costs(offered.costs, kept.costs, fraction < 1);
    const double gain = (1 - fraction) * (kept.costs.startup - offered.costs.startup) +
                        fraction * (kept.costs.total - offered.costs.total);
    return order == COSTS_LESS || (order == COSTS_DIFFER && gain > 0) ? offered : kept;
}

static Selection best_selection(Appending *appending)
{
    const PathRequest *request = appending->request;
    const double fraction = request->fraction > 0 ? fmin(1, request->fraction) : 1;
    const double wanted_rows = fraction * appending->rows;
    if (!appending->leaves->scan->has_children) {
        return select_paths(appending, wanted_rows);
    }
    const int32_t tried = appending->context->mechanisms[MECHANISM_APPEND_CHILDREN];
    const bool is_ordered = request->order.count > 0;
    Selection best = select_paths(appending, INFINITY);
    if (fraction == 1 || request->join_clauses.count > 0) {
        return best;
    }
    if (is_ordered || tried == CHILDREN_STARTUP) {
        best = better_selection(best, select_paths(appending, 0), fraction);
    }
    if (tried == CHILDREN_FRACTION || (is_ordered && tried != CHILDREN_TOTAL)) {
        best = better_selection(best, select_paths(appending, wanted_rows), fraction);
    }
    return best;
}

static ExprList kept_list(const Appending *appending, ExprList list)
{
    return clauses_joined(appending->context->arena, list, (ExprList){0});
}

static PlanNode *new_node(const Appending *appending, PlanKind kind, int32_t group, PathCosts costs)
{
    PlanNode *node = ARENA_NEW(appending->context->arena, PlanNode, 1);
    *node = (PlanNode){
        .kind = kind,
        .startup_cost = costs.startup,
        .total_cost = costs.total,
        .rows = group < 0 ? appending->rows : appending->groups[group].leaf.rows,
        .width_bytes = appending->width_bytes,
        .scan = appending->leaves->scan,
        .group = group,
        .leaf_count = group < 0 ? appending->leaves->planned.size
                                : appending->leaves->groups[group].leaves.size,
        .index = NO_INDEX,
        .selectivity = 1,
    };
    return node;
}

static const PlanNode **make_room(const Appending *appending, PlanNode *node, int32_t count)
{
    const PlanNode **children = ARENA_NEW(appending->context->arena, const PlanNode *, count);
    node->children = children;
    node->child_count = count;
    return children;
}

static PlanNode *path_node(const Appending *appending, int32_t group, const LeafPath *path)
{
    PlanNode *node =
        new_node(appending, path->kind, group, (PathCosts){path->startup_cost, path->total_cost});
    node->conditions = kept_list(appending, path->conditions);
    node->filters = kept_list(appending, path->filters);
    node->index = path->index;
    node->is_backward = path->direction == ORDER_BACKWARD;
    node->skips = path->search.skips;
    if (path->kind >= PLAN_BITMAP_INDEX_SCAN) {
        node->rows = whole_rows(path->search.selectivity * appending->groups[group].leaf.view.rows);
    }
    const PlanNode **children = make_room(appending, node, path->child_count);
    for (int32_t i = 0; i < path->child_count; i++) {
        children[i] = path_node(appending, group, path->children[i]);
    }
    return node;
}

static PlanNode *group_node(const Appending *appending, int32_t group, const LeafPath *path)
{
    PlanNode *node = path_node(appending, group, path);
    if (appending->request->order.count > 0 && path->direction == ORDER_NONE) {
        PlanNode *sort = new_node(appending, PLAN_SORT, group,
                                  child_costs(appending, &appending->groups[group], path));
        make_room(appending, sort, 1)[0] = node;
        node = sort;
    }
    node->order = appending->request->order;
    return node;
}

static PlanNode *top_node(Appending *appending)
{
    const bool is_ordered = appending->request->order.count > 0;
    if (is_ordered && appending->leaves->scan->has_children) {
        appending->direction = bounds_direction(appending, lowest_common_node(appending->leaves));
    }
    const Selection selection = best_selection(appending);
    if (is_lone_leaf(appending)) {
        return group_node(appending, 0, selection.paths[0]);
    }
    const bool merges = is_ordered && appending->direction == ORDER_NONE;
    PlanNode *node =
        new_node(appending, merges ? PLAN_MERGE_APPEND : PLAN_APPEND, -1, selection.costs);
    node->is_backward = appending->direction == ORDER_BACKWARD;
    const PlanNode **children = make_room(appending, node, appending->leaves->group_count);
    for (int32_t i = 0; i < node->child_count; i++) {
        children[i] = group_node(appending, i, selection.paths[i]);
    }
    return node;
}

const PlanNode *scan_path(Scanner *scanner, const PlanContext *context, const ScanLeaves *leaves,
                          const PathRequest *request)
{
    Appending appending = {.context = context,
                           .leaves = leaves,
                           .request = request,
                           .restrictions = scanner_restrictions(scanner, context),
                           .width_bytes = output_bytes(scanner->scan)};
    PlanNode *node = NULL;
    if (leaves->planned.size == 0) {
        node = new_node(&appending, PLAN_RESULT, -1, (PathCosts){0, 0});
    } else if (plan_groups(&appending)) {
        node = top_node(&appending);
    }
    if (node != NULL) {
        node->order = request->order;
        node->join_clauses = kept_list(&appending, request->join_clauses);
    }
    arena_free(&appending.scratch);
    return node;
}
