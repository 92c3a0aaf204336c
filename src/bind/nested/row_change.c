#include "bind/nested/row_change.h"

bool change_reaches(const RowChange *change, int32_t partition)
{
    const Table *table = change->entry->table;
    const Partition *named = &table->partitions[change->entry->partition];
    const Partition *node = &table->partitions[partition];
    const int32_t named_end = change->entry->is_only ? named->first_leaf + 1 : named->end_leaf;
    const int32_t node_end =
        partition_is_partitioned(table, partition) ? node->end_leaf : node->first_leaf + 1;
    return node->first_leaf < named_end && named->first_leaf < node_end;
}

const Expr *change_assigned(const RowChange *change, int32_t column)
{
    return assigned_value(change->action, column);
}

/* What WHERE says that the column equals; NULL if nothing. */
static const Expr *sought_value(Arena *arena, const RowChange *change, int32_t column)
{
    const Expr *own = expr_column(arena, change->entry, column);
    ExprList terms = {0};
    expr_list_add_terms(arena, &terms, change->query->where);
    for (int32_t i = 0; i < terms.count; i++) {
        const Expr *term = terms.items[i];
        const bool is_equality = term->kind == EXPR_OPERATOR && term->comparison == COMPARE_EQUAL;
        for (int32_t side = 0; is_equality && side < 2; side++) {
            if (expr_equal(term->arguments[side], own)) {
                return term->arguments[1 - side];
            }
        }
    }
    return NULL;
}

const Expr *change_old_value(Arena *arena, const RowChange *change, int32_t column)
{
    /* No scan finds the row that an INSERT conflicts with, but it is like the one offered. */
    const Expr *offered = change->query->on_conflict == CONFLICT_DO_UPDATE
                              ? assigned_value(&change->query->actions[0], column)
                              : sought_value(arena, change, column);
    const bool is_offered = change->query->on_conflict == CONFLICT_DO_UPDATE;
    return offered != NULL && (is_offered || (!offered->has_columns && !offered->has_sublinks))
               ? offered
               : expr_column(arena, change->entry, column);
}

const Expr *change_new_value(Arena *arena, const RowChange *change, int32_t column)
{
    const Expr *value = change_assigned(change, column);
    return value != NULL ? value : change_old_value(arena, change, column);
}

/* The value that all rows of VALUES have in that column; NULL if they differ. */
static const Expr *common_value(const Expr *column)
{
    const RangeEntry *entry = column->entry;
    if (entry->kind != ENTRY_VALUES || entry->rows == NULL || column->column < 0 ||
        column->column >= entry->rows[0].count) {
        return NULL;
    }
    const Expr *first = entry->rows[0].items[column->column];
    for (int32_t i = 1; i < entry->row_count; i++) {
        if (!expr_equal(first, entry->rows[i].items[column->column])) {
            return NULL;
        }
    }
    return first;
}

static const Expr *source_of(const Expr *value)
{
    const Expr *source = value->kind == EXPR_CAST ? value->arguments[0] : value->value;
    if (value->kind == EXPR_COLUMN) {
        source =
            value->entry->kind == ENTRY_VALUES ? common_value(value) : column_definition(value);
    }
    return source != NULL ? source_of(source) : value;
}

static bool same_value(const Expr *one, const Expr *other)
{
    return one != NULL && other != NULL && expr_equal(source_of(one), source_of(other));
}

bool change_alters(Arena *arena, const RowChange *change, int32_t column)
{
    const Expr *value = change_assigned(change, column);
    return value != NULL && !same_value(value, expr_column(arena, change->entry, column)) &&
           !same_value(value, sought_value(arena, change, column));
}

bool change_revisits(Arena *arena, const RowChange *update, const RowChange *earlier)
{
    const Table *table = update->entry->table;
    const bool inserted = earlier->action->command == COMMAND_INSERT;
    int32_t agreeing = 0;
    for (int32_t i = 0; i < table->column_count; i++) {
        const Expr *sought = sought_value(arena, update, i);
        const Expr *known =
            inserted ? change_assigned(earlier, i) : sought_value(arena, earlier, i);
        if (sought == NULL || known == NULL) {
            continue;
        }
        /* A key that a sequence gave comes back through RETURNING or currval. */
        if (!same_value(sought, known) &&
            !same_value(sought, expr_column(arena, earlier->entry, i)) &&
            source_of(known)->volatility != VOLATILITY_VOLATILE) {
            return false;
        }
        agreeing++;
    }
    return agreeing > 0;
}

static bool find_varying(void *context, const Expr *expr)
{
    const Expr *source = source_of(expr);
    if (source != expr) {
        expr_walk(source, find_varying, context);
        return false;
    }
    *(bool *)context |= expr->kind == EXPR_COLUMN || expr->own_volatility == VOLATILITY_VOLATILE ||
                        (expr->kind == EXPR_PARAMETER && expr->variable == NO_VARIABLE);
    return true;
}

bool change_has_fixed_rows(Arena *arena, const RowChange *update)
{
    bool is_sought = false;
    bool varies = false;
    for (int32_t i = 0; i < update->entry->table->column_count; i++) {
        const Expr *sought = sought_value(arena, update, i);
        is_sought |= sought != NULL;
        expr_walk(sought, find_varying, &varies);
    }
    return is_sought && !varies;
}
