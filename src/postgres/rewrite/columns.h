/* Finding the columns that an expression or a query reads, at any depth. */
#ifndef PARTSIM_POSTGRES_REWRITE_COLUMNS_H
#define PARTSIM_POSTGRES_REWRITE_COLUMNS_H

#include "bind/query.h"

typedef void ColumnVisitor(void *context, const Expr *column);

/* Each accepts NULL. Of a sublink or a subquery, it visits the columns from outside that. */
void expr_visit_columns(const Expr *expr, ColumnVisitor *visit, void *context);
void query_visit_columns(const Query *query, ColumnVisitor *visit, void *context);
/* What the entry's own definition reads: that of a subquery, a function or VALUES. */
void entry_visit_columns(const RangeEntry *entry, ColumnVisitor *visit, void *context);

#endif
