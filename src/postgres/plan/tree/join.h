/* Whether two relations can be joined, by which clauses, and how many rows that gives. */
#ifndef PARTSIM_POSTGRES_PLAN_TREE_JOIN_H
#define PARTSIM_POSTGRES_PLAN_TREE_JOIN_H

#include "postgres/plan/tree/nodes.h"

typedef struct {
    const Rel *left; /* the side that an outer, semi or anti join keeps */
    const Rel *right;
    JoinType type;
    const SpecialJoin *special;
    bool needs_unique_right; /* a semi join that is done before its left side is complete */
    ExprList clauses;
    ExprList filters;        /* of an outer join: tested on its result */
    double selectivity;      /* of the clauses, among all pairs */
    double real_selectivity; /* clauses are seldom independent, so this is the strictest one's */
    double matched_share;    /* of the left side's rows, those that have a partner */
    bool sides_align;        /* both are narrowed by the joined value, so their rows really match */
    double rows;
} Join;

/* Sets the sides and the type. False if an outer, semi or anti join forbids it. */
bool join_is_legal(const Block *block, const Rel *one, const Rel *other, Join *join);
/* Whether a clause, an equivalence or a special join links the two. */
bool rels_are_linked(const Block *block, const Rel *one, const Rel *other);
/* Sets the rest. */
void join_estimate(const BlockPlanning *state, Join *join);
/* Of an equality between two sides: its argument that reads only `side`; else NULL. */
const Expr *clause_side(const Block *block, const Expr *clause, RelSet side);

#endif
