#include "postgres/rewrite/columns.h"

typedef struct {
    ColumnVisitor *visit;
    void *context;
} ColumnWalk;

static bool visit_node(void *context, const Expr *expr)
{
    const ColumnWalk *walk = context;
    if (expr->kind == EXPR_COLUMN) {
        walk->visit(walk->context, expr);
    } else if (expr->kind == EXPR_SUBLINK) {
        query_visit_columns(expr->query, walk->visit, walk->context);
    }
    return expr->has_columns || expr->has_sublinks;
}

void expr_visit_columns(const Expr *expr, ColumnVisitor *visit, void *context)
{
    expr_walk(expr, visit_node, &(ColumnWalk){visit, context});
}

static void list_visit_columns(ExprList list, ColumnVisitor *visit, void *context)
{
    for (int32_t i = 0; i < list.count; i++) {
        expr_visit_columns(list.items[i], visit, context);
    }
}

void entry_visit_columns(const RangeEntry *entry, ColumnVisitor *visit, void *context)
{
    if (entry == NULL) {
        return;
    }
    query_visit_columns(entry->kind == ENTRY_SUBQUERY ? entry->query : NULL, visit, context);
    expr_visit_columns(entry->function, visit, context);
    for (int32_t i = 0; i < entry->row_count; i++) {
        list_visit_columns(entry->rows[i], visit, context);
    }
}

void query_visit_columns(const Query *query, ColumnVisitor *visit, void *context)
{
    for (int32_t i = 0; query != NULL && i < query->outer_columns.count; i++) {
        visit(context, query->outer_columns.items[i]);
    }
}
