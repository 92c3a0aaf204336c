#include "postgres/plan/tree/join.h"

#include "postgres/plan/scan/selectivity.h"
#include "postgres/plan/tree/groups.h"

#include <math.h>

static bool is_settled(const SpecialJoin *special, RelSet one, RelSet other)
{
    const RelSet joined = rel_set_union(one, other);
    const RelSet both = rel_set_union(special->left, special->right);
    if (special->type == JOIN_FULL && rel_set_overlaps(special->left, joined) &&
        !rel_set_within(joined, special->left)) {
        return rel_set_within(both, one) || rel_set_within(both, other);
    }
    const RelSet holder = rel_set_within(special->right, one) ? one : other;
    return !rel_set_overlaps(special->right, joined) || rel_set_within(joined, special->right) ||
           rel_set_within(both, holder) ||
           (special->type == JOIN_SEMI && rel_set_within(special->right, holder) &&
            !rel_set_equal(special->right, holder));
}

bool join_is_legal(const Block *block, const Rel *one, const Rel *other, Join *join)
{
    *join = (Join){.left = one, .right = other, .type = JOIN_INNER};
    for (int32_t i = 0; i < block->special_count; i++) {
        const SpecialJoin *special = &block->specials[i];
        if (is_settled(special, one->rels, other->rels)) {
            continue;
        }
        const bool is_reversed = rel_set_equal(special->right, one->rels);
        const Rel *left = is_reversed ? other : one;
        const Rel *right = is_reversed ? one : other;
        const bool has_left = rel_set_within(special->left, left->rels);
        if (join->special != NULL || !rel_set_equal(special->right, right->rels) ||
            (!has_left && special->unique_by.count == 0)) {
            return false;
        }
        *join = (Join){.left = left,
                       .right = right,
                       .type = special->type,
                       .special = special,
                       .needs_unique_right = !has_left};
    }
    return !rel_set_overlaps(one->lateral, other->rels) ||
           !rel_set_overlaps(other->lateral, one->rels);
}

static const Expr *member_within(const EquivalenceClass *class, RelSet rels)
{
    for (int32_t i = 0; i < class->members.count; i++) {
        if (rel_set_within(class->members.items[i].rels, rels)) {
            return class->members.items[i].expr;
        }
    }
    return NULL;
}

static bool spans(RelSet rels, RelSet one, RelSet other)
{
    return rel_set_overlaps(rels, one) && rel_set_overlaps(rels, other);
}

bool rels_are_linked(const Block *block, const Rel *one, const Rel *other)
{
    bool is_linked =
        rel_set_overlaps(one->lateral, other->rels) || rel_set_overlaps(other->lateral, one->rels);
    for (int32_t i = 0; !is_linked && i < block->class_count; i++) {
        is_linked = member_within(&block->classes[i], one->rels) != NULL &&
                    member_within(&block->classes[i], other->rels) != NULL;
    }
    for (int32_t i = 0; !is_linked && i < block->clauses.count; i++) {
        is_linked = spans(block->clauses.items[i].rels, one->rels, other->rels);
    }
    for (int32_t i = 0; !is_linked && i < block->special_count; i++) {
        const SpecialJoin *special = &block->specials[i];
        is_linked = spans(rel_set_union(special->left, special->right), one->rels, other->rels);
    }
    return is_linked;
}

/* The clauses of inner joins that need both sets, and nothing more. */
static ExprList clauses_between(const BlockPlanning *state, RelSet one, RelSet other)
{
    const Block *block = state->block;
    Arena *arena = state->context->arena;
    ExprList clauses = {0};
    for (int32_t i = 0; i < block->class_count; i++) {
        const EquivalenceClass *class = &block->classes[i];
        const Expr *left = class->constant == NULL ? member_within(class, one) : NULL;
        const Expr *right = left != NULL ? member_within(class, other) : NULL;
        if (right != NULL) {
            expr_list_add(arena, &clauses, expr_compare(arena, COMPARE_EQUAL, left, right));
        }
    }
    for (int32_t i = 0; i < block->clauses.count; i++) {
        const RelExpr clause = block->clauses.items[i];
        if (spans(clause.rels, one, other) &&
            rel_set_within(clause.rels, rel_set_union(one, other))) {
            expr_list_add(arena, &clauses, clause.expr);
        }
    }
    return clauses;
}

const Expr *clause_side(const Block *block, const Expr *clause, RelSet side)
{
    for (int32_t i = 0; i < 2 && expr_is_equality(clause); i++) {
        const RelSet own = block_rels_of(block, clause->arguments[i]);
        const RelSet other = block_rels_of(block, clause->arguments[1 - i]);
        if (!rel_set_is_empty(own) && rel_set_within(own, side) && !rel_set_is_empty(other) &&
            !rel_set_overlaps(other, side)) {
            return clause->arguments[i];
        }
    }
    return NULL;
}

static double matched_share(const BlockPlanning *state, const Join *join, const Expr *clause,
                            double selectivity)
{
    const Expr *right = clause_side(state->block, clause, join->right->rels);
    if (right == NULL) {
        return selectivity;
    }
    const Expr *left = clause->arguments[right == clause->arguments[0]];
    bool left_is_default = false;
    bool right_is_default = false;
    const double left_values = planned_distinct(state, left, &left_is_default);
    double right_values = planned_distinct(state, right, &right_is_default);
    if (right_values >= join->right->rows) {
        right_values = join->right->rows;
        right_is_default = false;
    }
    const double share =
        left_is_default || right_is_default ? 0.5 : fmin(1, right_values / left_values);
    return fmin(share, join->right->rows * selectivity);
}

/* A planner that takes a parent for as small as its restrictions leave it sees fewer values. */
static double planned_excess(const BlockPlanning *state, const Expr *clause)
{
    double real = 1;
    double planned = 1;
    for (int32_t i = 0; i < 2 && expr_is_equality(clause); i++) {
        bool is_default = false;
        real = fmax(real, expr_distinct(state->context, clause->arguments[i], NULL));
        planned = fmax(planned, planned_distinct(state, clause->arguments[i], &is_default));
    }
    return real / planned;
}

static bool is_narrowed(const Block *block, const Expr *column)
{
    const int32_t rel = column->kind == EXPR_COLUMN ? block_rel_of(block, column->entry) : -1;
    for (int32_t i = 0; rel >= 0 && i < block->rels[rel].restrictions.count; i++) {
        const Expr *clause = block->rels[rel].restrictions.items[i];
        if (clause->comparison != COMPARE_NONE && clause->comparison != COMPARE_UNEQUAL &&
            clause->argument_count == 2 &&
            (expr_equal(clause->arguments[0], column) ||
             expr_equal(clause->arguments[1], column))) {
            return true;
        }
    }
    return false;
}

static double joined_rows(const Join *join)
{
    const double left = join->left->rows;
    const double pairs = left * join->right->rows * join->selectivity;
    switch (join->type) {
    case JOIN_LEFT:
        return fmax(pairs, left);
    case JOIN_FULL:
        return fmax(pairs, fmax(left, join->right->rows));
    case JOIN_SEMI:
        return left * join->matched_share;
    case JOIN_ANTI:
        return left * (1 - join->matched_share);
    default:
        return pairs;
    }
}

/* Where the planner has no statistics, as on a parent that was never analysed, it guesses. */
static double real_selectivity(const Expr *clause, double estimate)
{
    double most_values = 0;
    for (int32_t i = 0; i < 2 && expr_is_equality(clause); i++) {
        const Expr *origin = column_origin(clause->arguments[i]);
        if (origin != NULL && origin->column >= 0) {
            const Table *table = origin->entry->table;
            most_values = fmax(
                most_values, fmin(table_rows(table), table->columns[origin->column].domain.count));
        }
    }
    return most_values > 0 ? fmin(estimate, 1 / most_values) : estimate;
}

void join_estimate(const BlockPlanning *state, Join *join)
{
    join->clauses = clauses_between(state, join->left->rels, join->right->rels);
    if (join->type != JOIN_INNER && join->type != JOIN_SEMI) {
        join->filters = join->clauses;
        join->clauses = join->special->clauses;
    }
    join->selectivity = join->real_selectivity = join->matched_share = 1;
    for (int32_t i = 0; i < join->clauses.count; i++) {
        const Expr *clause = join->clauses.items[i];
        const double real = clause_selectivity(state->context, clause);
        const double selectivity = fmin(1, real * planned_excess(state, clause));
        join->selectivity *= selectivity;
        join->sides_align |= expr_is_equality(clause) &&
                             is_narrowed(state->block, clause->arguments[0]) &&
                             is_narrowed(state->block, clause->arguments[1]);
        join->real_selectivity = fmin(join->real_selectivity, real_selectivity(clause, real));
        if (join->type == JOIN_SEMI || join->type == JOIN_ANTI) {
            join->matched_share *= matched_share(state, join, clause, selectivity);
        }
    }
    join->rows = joined_rows(join);
    for (int32_t i = 0; i < join->filters.count; i++) {
        join->rows *= clause_selectivity(state->context, join->filters.items[i]);
    }
    join->rows = whole_rows(join->rows);
}
