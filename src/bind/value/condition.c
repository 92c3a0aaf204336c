/* A parameter can switch a filter on or off. The planner simplifies that away in each custom plan,
 * but never in a generic one. It does so for an OR, so a COALESCE or CASE that serves this purpose
 * is rewritten as an OR. */
#include "bind/value/condition.h"

#include "bind/value/coerce.h"
#include "bind/value/operator.h"

static const Expr *either(Binder *binder, const Expr *left, const Expr *right)
{
    return make_logical(binder, EXPR_OR, (ExprList){(const Expr *[]){left, right}, 2});
}

/* column = COALESCE($1, column) */
static const Expr *open_coalesce(Binder *binder, const Expr *test)
{
    for (int32_t side = 0; side < 2; side++) {
        const Expr *column = test->arguments[side];
        const Expr *choice = test->arguments[1 - side];
        if (expr_is_call(choice, "coalesce") && choice->argument_count == 2 &&
            expr_is_known_at_bind(choice->arguments[0]) &&
            expr_equal(choice->arguments[1], column) && comparison_holds(test->comparison, 0)) {
            const Expr *given = choice->arguments[0];
            return either(
                binder, make_logical(binder, EXPR_IS_NULL, (ExprList){&given, 1}),
                expr_compare(binder->arena,
                             side == 0 ? test->comparison : comparison_commuted(test->comparison),
                             column, given));
        }
    }
    return test;
}

/* CASE WHEN $1 THEN a condition ELSE true END, or the reverse. */
static const Expr *open_case(Binder *binder, const Expr *choice)
{
    const Expr *const *parts = choice->arguments;
    if (expr_is_true(parts[2])) {
        return either(binder, expr_not(binder->arena, parts[0]), parts[1]);
    }
    return expr_is_true(parts[1]) ? either(binder, parts[0], parts[2]) : choice;
}

static const Expr *open_switch(void *context, const Expr *term)
{
    if (term->kind == EXPR_OPERATOR && term->comparison != COMPARE_NONE && term->has_parameters) {
        return open_coalesce(context, term);
    }
    if (expr_is_call(term, "case") && term->argument_count == 3 &&
        expr_is_known_at_bind(term->arguments[0])) {
        return open_case(context, term);
    }
    return term->kind == EXPR_AND ? NULL : term;
}

static bool becomes_join(const Expr *term)
{
    term = term->kind == EXPR_NOT ? term->arguments[0] : term;
    return term->kind == EXPR_SUBLINK &&
           (term->sublink == SUBLINK_EXISTS || term->sublink == SUBLINK_ANY);
}

/* The planner makes joins of IN and EXISTS before it folds constants, so a false term beside them
 * does not spare their tables from being opened. */
static const Expr *with_sublinks(Binder *binder, const Expr *never, ExprList terms)
{
    ExprList kept = {0};
    expr_list_add(binder->arena, &kept, never);
    for (int32_t i = 0; i < terms.count; i++) {
        if (becomes_join(terms.items[i])) {
            expr_list_add(binder->arena, &kept, terms.items[i]);
        }
    }
    return kept.count == 1 ? never
                           : expr_make(binder->arena, (Expr){.kind = EXPR_AND,
                                                             .type = never->type,
                                                             .arguments = kept.items,
                                                             .argument_count = kept.count});
}

static ExprList bind_terms(Binder *binder, Scope *scope, const json_t *node)
{
    const json_t *connective = node_get(node, "BoolExpr");
    const json_t *parts =
        node_says(connective, "boolop", "AND_EXPR") ? node_get(connective, "args") : NULL;
    ExprList terms = {0};
    for (int32_t i = 0; i < (parts != NULL ? list_length(parts) : 1); i++) {
        const Expr *term =
            binder->bind_value(binder, scope, parts != NULL ? list_item(parts, i) : node);
        expr_list_add(binder->arena, &terms, coerce_to_boolean(binder, term));
    }
    return terms;
}

const Expr *bind_condition(Binder *binder, Scope *scope, const json_t *node)
{
    if (node == NULL) {
        return NULL;
    }
    const ExprList terms = bind_terms(binder, scope, node);
    const Expr *value = terms.count == 1 ? terms.items[0] : make_logical(binder, EXPR_AND, terms);
    value = expr_condition(binder->arena, expr_replace(binder->arena, value, open_switch, binder));
    if (expr_is_never_true(value)) {
        return with_sublinks(binder, value, terms);
    }
    return expr_is_true(value) ? NULL : value;
}
