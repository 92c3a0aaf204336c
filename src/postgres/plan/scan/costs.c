#include "postgres/plan/scan/costs.h"

#include "postgres/cost/footprints.h"
#include "postgres/cost/mechanisms.h"
#include "postgres/plan/scan/term.h"

#include <math.h>
#include <string.h>

enum {
    ROUTINE_OPERATORS = 100, /* the COST of a function that is not built in */
    LEAST_HASHED_VALUES = 9,
    LEAST_MERGE_INPUTS = 6,
    MOST_MERGE_INPUTS = 500,
};

static bool is_folded(const PlanContext *context, const Expr *expr)
{
    return !expr->has_columns && !expr->has_sublinks && !expr->has_aggregates &&
           expr->volatility == VOLATILITY_IMMUTABLE &&
           (!expr->has_parameters || (context != NULL && !context->generic));
}

/* The planner expects to try half of a list, unless it hashes it. */
static double list_operators(const PlanContext *context, const Expr *expr)
{
    const Expr *array = expr->arguments[1];
    double length = array->kind == EXPR_ARRAY ? array->argument_count : DEFAULT_ARRAY_LENGTH;
    if (context == NULL || !is_folded(context, array)) {
        return length / 2;
    }
    length = array_length(array, context->bindings);
    const bool is_hashed =
        context->mechanisms[MECHANISM_HASHED_LISTS] != 0 && length >= LEAST_HASHED_VALUES &&
        expr->comparison == (expr->kind == EXPR_ANY ? COMPARE_EQUAL : COMPARE_UNEQUAL);
    return is_hashed ? 2 : length / 2;
}

static double operators(const PlanContext *context, const Expr *expr)
{
    if (expr->operator_count == 0 || is_folded(context, expr)) {
        return 0;
    }
    double own = expr->operator_count;
    double below = 0;
    for (int32_t i = 0; i < expr->argument_count; i++) {
        own -= expr->arguments[i]->operator_count;
        below += operators(context, expr->arguments[i]);
    }
    if (expr->kind == EXPR_ANY || expr->kind == EXPR_ALL) {
        own = list_operators(context, expr);
    } else if (expr->kind == EXPR_FUNCTION) {
        const bool parses_text = expr->name != NULL && (strstr(expr->name, "to_tsvector") != NULL ||
                                                        strstr(expr->name, "to_tsquery") != NULL);
        own = expr->routine != NULL || parses_text ? ROUTINE_OPERATORS : own;
    } else if (expr->kind == EXPR_OPERATOR && expr->comparison == COMPARE_EQUAL &&
               expr->arguments[1]->type.kind == TYPE_BOOLEAN &&
               is_folded(context, expr->arguments[1])) {
        own = 0;
    }
    return fmax(0, own) + below;
}

double planned_exprs_cost(const PlanContext *context, ExprList exprs)
{
    double count = 0;
    for (int32_t i = 0; i < exprs.count; i++) {
        count += operators(context, exprs.items[i]);
    }
    return count * CPU_OPERATOR_COST;
}

double exprs_cost(ExprList exprs)
{
    return planned_exprs_cost(NULL, exprs);
}

double pages_fetched(const PlanContext *context, double rows, double pages, double other_pages)
{
    pages = fmax(1, pages);
    const double cache = context->server->effective_cache_size_bytes / PAGE_BYTES;
    const double cached = ceil(fmax(1, cache * pages / fmax(1, other_pages)));
    const double first_reads = 2 * pages * rows / (2 * pages + rows);
    if (pages <= cached) {
        return first_reads >= pages ? pages : ceil(first_reads);
    }
    const double rows_to_fill = 2 * pages * cached / (2 * pages - cached);
    return ceil(rows <= rows_to_fill ? first_reads
                                     : cached + (rows - rows_to_fill) * (pages - cached) / pages);
}

double sort_cost(const PlanContext *context, double rows, double width_bytes, double limit_rows)
{
    const Server *server = context->server;
    const double row_bytes = ceil(width_bytes / 8) * 8 + TUPLE_HEADER_BYTES;
    const double input_bytes = rows * row_bytes;
    rows = fmax(2, rows);
    const double kept = limit_rows > 0 && limit_rows < rows ? limit_rows : rows;
    const double comparisons = 2 * CPU_OPERATOR_COST * rows;
    if (kept * row_bytes > server->work_mem_bytes) {
        const double runs = input_bytes / server->work_mem_bytes;
        const double inputs =
            fmax(LEAST_MERGE_INPUTS,
                 fmin(MOST_MERGE_INPUTS, floor(server->work_mem_bytes / MERGE_INPUT_BYTES)));
        const double passes = runs > inputs ? ceil(log(runs) / log(inputs)) : 1;
        return comparisons * log2(rows) +
               2 * ceil(input_bytes / PAGE_BYTES) * passes *
                   (0.75 * server->seq_page_cost + 0.25 * server->random_page_cost);
    }
    const bool keeps_few = rows > 2 * kept || input_bytes > server->work_mem_bytes;
    return comparisons * log2(keeps_few ? 2 * kept : rows);
}
