/* A plan is a tree of PostgreSQL's nodes. Alike partitions share one node. */
#ifndef PARTSIM_POSTGRES_PLAN_NODE_H
#define PARTSIM_POSTGRES_PLAN_NODE_H

#include "postgres/rewrite/table_scan.h"

typedef enum {
    PLAN_SEQ_SCAN,
    PLAN_INDEX_SCAN,
    PLAN_INDEX_ONLY_SCAN,
    PLAN_BITMAP_HEAP_SCAN,
    PLAN_BITMAP_INDEX_SCAN,
    PLAN_BITMAP_AND,
    PLAN_BITMAP_OR,
    PLAN_APPEND, /* of a table's leaves if it has a scan, and else of subqueries */
    PLAN_MERGE_APPEND,
    PLAN_RESULT,
    PLAN_VALUES_SCAN,
    PLAN_FUNCTION_SCAN,
    PLAN_SUBQUERY_SCAN,
    PLAN_CTE_SCAN,
    PLAN_NESTED_LOOP, /* a join's children are its outer and its inner side */
    PLAN_HASH_JOIN,
    PLAN_MERGE_JOIN,
    PLAN_HASH,
    PLAN_MATERIALIZE,
    PLAN_MEMOIZE,
    PLAN_SORT,
    PLAN_INCREMENTAL_SORT,
    PLAN_AGGREGATE,
    PLAN_GROUP_AGGREGATE,
    PLAN_HASH_AGGREGATE,
    PLAN_UNIQUE,
    PLAN_WINDOW,
    PLAN_LOCK_ROWS,
    PLAN_LIMIT,
    PLAN_MODIFY_TABLE,
    PLAN_KIND_COUNT,
} PlanKind;

enum { ROW_MAGNITUDES = 48 };

typedef struct PlanNode PlanNode;

/* A subquery that is planned on its own: a CTE, or a sublink that did not become a join. */
typedef struct {
    const PlanNode *root;
    bool is_correlated; /* it runs for each row of the node; else once */
    bool is_hashed;
    bool needs_one_row;
    const Query *query; /* NULL for min() or max() */
} SubPlan;

struct PlanNode {
    PlanKind kind;
    int32_t id; /* in its finished plan, from 0 */
    const PlanNode *const *children;
    int32_t child_count;
    /* The planner's estimates for one run. Of a node with a group, they are for one leaf. */
    double startup_cost;
    double total_cost;
    double rows;
    double width_bytes;
    ExprList conditions; /* that an index applies, or that a join hashes or merges by */
    ExprList filters;    /* tested on each row */
    SortOrder order;     /* in which its rows come */

    /* Every node that belongs to the scan of one table has these: */
    const TableScan *scan;
    int32_t group;      /* in ScanLeaves.groups; -1 for the node above the leaves */
    int32_t leaf_count; /* in that group */
    int32_t index;      /* a position in Table.indexes, or NO_INDEX */
    bool is_backward;
    bool skips;            /* through the index's first columns */
    ExprList join_clauses; /* of its top node: those that each outer row supplies values for */

    /* Nodes above the scans have these: */
    JoinType join_type;
    bool is_inner_unique;
    bool is_swapped;    /* the side that the join keeps is the inner one */
    double selectivity; /* of a join's or a filter's clauses; else 1 */
    double group_count; /* the most different rows that a grouping can give */
    /* Real groups as a share of group_count, by the logarithm of the input's rows; 0 until known.
     */
    double *group_shares;
    bool sides_align; /* a join whose sides are both narrowed by the joined value, and so match */
    int32_t partitionwise;   /* partitions for each of which this node is repeated; else 0 */
    ExprList expressions;    /* that it computes for each row: outputs, aggregates or keys */
    const RangeEntry *entry; /* of a function, VALUES or a CTE */
    const Query *query;      /* of ModifyTable and Limit */
    const SubPlan *subplans; /* that its expressions run */
    int32_t subplan_count;
};

static inline double plan_fractional_cost(const PlanNode *node, double fraction)
{
    return node->startup_cost + fraction * (node->total_cost - node->startup_cost);
}

/* What a node really does in one execution, summed over its loops and its leaves. */
typedef struct {
    double loops;         /* times that it is run, on any leaf */
    double rows;          /* that it returns; of ModifyTable, that it changes */
    double rows_read;     /* that it takes from the heap or its children, before its filters */
    double index_entries; /* that it reads */
    double probes;        /* descents of an index */
    double pages;         /* of the heap */
} NodeRun;

#endif
