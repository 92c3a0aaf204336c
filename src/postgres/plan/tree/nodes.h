/* Nodes with one child, and their costs by the planner's formulas. */
#ifndef PARTSIM_POSTGRES_PLAN_TREE_NODES_H
#define PARTSIM_POSTGRES_PLAN_TREE_NODES_H

#include "postgres/plan/tree/planning.h"

/* As the planner rounds an estimate: a whole number, at least 1. */
double whole_rows(double rows);
/* Costs within a hundredth count as equal, and the start-up cost then decides. */
bool path_beats(const PlanNode *path, const PlanNode *old, double fraction);

/* A node that costs nothing yet. With a child, it has the child's costs, rows and order. */
PlanNode node_above(PlanKind kind, const PlanNode *child);
/* Copies it into the plan's arena. Either child may be NULL. */
PlanNode *node_make(Planning *planning, PlanNode node, const PlanNode *first,
                    const PlanNode *second);

/* How many of the wanted keys, from the first on, the rows are already sorted by. */
int32_t presorted_keys(const Block *block, SortOrder order, SortOrder wanted);
const PlanNode *node_sort(Planning *planning, const PlanNode *child, SortOrder order,
                          double limit_rows);
const PlanNode *node_incremental_sort(Planning *planning, const PlanNode *child, SortOrder order,
                                      double groups);

typedef struct {
    double expected; /* the planner's estimate */
    double most;     /* without the restrictions */
    bool is_default;
} GroupCount;

/* Of PLAN_AGGREGATE, PLAN_GROUP_AGGREGATE, PLAN_HASH_AGGREGATE or PLAN_UNIQUE. */
PlanNode *node_group(Planning *planning, PlanKind kind, const PlanNode *child, ExprList keys,
                     ExprList aggregates, GroupCount groups);
/* Tests the node's rows. */
void node_add_filters(const Planning *planning, PlanNode *node, ExprList filters);

#endif
