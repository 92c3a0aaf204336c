#include "postgres/execute/operators.h"

#include "postgres/execute/expressions.h"
#include "postgres/execute/locks.h"

#include <math.h>
#include <string.h>

/* A value of an IN list is a bare comparison, and a list of this many is hashed. */
enum { HASHED_VALUES = 9, VALUES_PER_TEST = 3 };

static Cost operator_cost(SqlType type)
{
    if (type.is_array || type.kind >= TYPE_JSON) {
        return COST_JSON_OPERATOR;
    }
    if (type.kind == TYPE_TEXT || type.kind == TYPE_BYTEA) {
        return COST_TEXT_OPERATOR;
    }
    return type.kind == TYPE_NUMERIC ? COST_NUMERIC_OPERATOR : COST_OPERATOR;
}

void operators_compare(Backend *backend, SqlType type, double times)
{
    const Cost cost = operator_cost(type);
    charge(backend, cost, cost == COST_OPERATOR ? 0 : times);
}

typedef struct {
    Backend *backend;
    double times;
    const Expr *test; /* a filter's own comparison, which test_row pays for */
} Evaluation;

static void draw_from_sequence(const Evaluation *evaluation, int32_t sequence)
{
    Backend *backend = evaluation->backend;
    lock_acquire(backend, catalog_sequence(backend->model->catalog, sequence), LOCK_ROW_EXCLUSIVE);
    charge(backend, COST_NEXT_VALUE, evaluation->times);
}

static bool is_time(SqlType type)
{
    return !type.is_array && type.kind >= TYPE_DATE && type.kind <= TYPE_INTERVAL;
}

/* The values that a function or an aggregate makes a document or an array of; else 0. */
static double values_gathered(const Expr *expr)
{
    const bool gathers = expr->kind == EXPR_AGGREGATE ||
                         (expr->kind == EXPR_FUNCTION && strstr(expr->name, "json") != NULL);
    double values = 0;
    for (int32_t i = 0;
         gathers && operator_cost(expr->type) == COST_JSON_OPERATOR && i < expr->argument_count;
         i++) {
        const Expr *argument = expr->arguments[i];
        const bool is_row = argument->kind == EXPR_COLUMN && argument->column == WHOLE_ROW;
        values += is_row ? 2 * entry_column_count(argument->entry) : 1;
    }
    return values;
}

static Cost call_cost(const Expr *expr, SqlType input)
{
    const SqlType last =
        expr->argument_count > 0 ? expr->arguments[expr->argument_count - 1]->type : input;
    if (is_time(last) &&
        (expr->kind == EXPR_FUNCTION ? !expr->accepts_nulls : expr->comparison == COMPARE_NONE)) {
        return COST_TIME_FUNCTION;
    }
    const Cost of_input = operator_cost(input);
    const Cost of_result = operator_cost(expr->type);
    return of_input > of_result ? of_input : of_result;
}

static void apply_operator(const Evaluation *evaluation, const Expr *expr)
{
    const SqlType input = expr->argument_count > 0 ? expr->arguments[0]->type : expr->type;
    const double gathered = values_gathered(expr);
    if (gathered > 0) {
        charge(evaluation->backend, COST_JSON_BUILD, gathered * evaluation->times);
    } else if (expr == evaluation->test || expr->kind == EXPR_AGGREGATE) {
        operators_compare(evaluation->backend, input, evaluation->times);
    } else {
        charge(evaluation->backend, call_cost(expr, input), evaluation->times);
    }
}

/* An aggregate with DISTINCT or ORDER BY sorts its input first. */
static void advance_aggregate(const Evaluation *evaluation, const Expr *expr)
{
    Backend *backend = evaluation->backend;
    charge(backend, COST_AGGREGATE_STEP, evaluation->times);
    apply_operator(evaluation, expr);
    if (expr->is_distinct && expr->argument_count > 0) {
        const double comparisons = evaluation->times * log2(fmax(2, evaluation->times));
        charge(backend, COST_START_SORT, 1);
        charge(backend, COST_SORT_ROW, evaluation->times);
        charge(backend, COST_SORT_COMPARE, comparisons);
        operators_compare(backend, expr->arguments[0]->type, comparisons);
    }
}

static bool evaluate(void *context, const Expr *expr)
{
    const Evaluation *evaluation = context;
    if (is_folded(expr, call_execution(evaluation->backend->call)->plan->generic)) {
        return false;
    }
    switch (expr->kind) {
    case EXPR_FUNCTION:
        if (expr->sequence != NO_SEQUENCE) {
            draw_from_sequence(evaluation, expr->sequence);
        } else {
            apply_operator(evaluation, expr);
        }
        break;
    case EXPR_ANY:
    case EXPR_ALL:
        charge(evaluation->backend, COST_TEST_ROW,
               evaluation->times *
                   fmin(HASHED_VALUES, fmax(0, expr->arguments[1]->argument_count - 1)) /
                   VALUES_PER_TEST);
        apply_operator(evaluation, expr);
        break;
    case EXPR_AGGREGATE:
    case EXPR_WINDOW:
        advance_aggregate(evaluation, expr);
        break;
    case EXPR_OPERATOR:
    case EXPR_CAST:
    case EXPR_ROW_COMPARE:
        apply_operator(evaluation, expr);
        break;
    default:
        break;
    }
    return true;
}

static void run_expression(void *context, const Expr *expr, ExprUse use, double times)
{
    Evaluation evaluation = {context, times, use == USE_FILTER ? expr : NULL};
    if (times > 0) {
        charge(evaluation.backend, COST_TEST_ROW, use == USE_FILTER ? times : 0);
        expr_walk(expr, evaluate, &evaluation);
    }
}

void operators_run(Backend *backend, const Execution *execution)
{
    execution_visit_expressions(execution, run_expression, backend);
}
