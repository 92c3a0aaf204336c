#include "bind/query.h"

typedef struct {
    ExprVisitor *visit;
    void *context;
} Walk;

static void walk_list(const Walk *walk, ExprList list)
{
    for (int32_t i = 0; i < list.count; i++) {
        expr_walk(list.items[i], walk->visit, walk->context);
    }
}

static void walk_entry(const Walk *walk, const RangeEntry *entry)
{
    walk_list(walk, entry->policies);
    expr_walk(entry->function, walk->visit, walk->context);
    for (int32_t i = 0; i < entry->row_count; i++) {
        walk_list(walk, entry->rows[i]);
    }
}

static void walk_from(const Walk *walk, const JoinTree *tree)
{
    if (tree == NULL) {
        return;
    }
    if (tree->entry != NULL) {
        walk_entry(walk, tree->entry);
    }
    walk_from(walk, tree->left);
    walk_from(walk, tree->right);
    expr_walk(tree->condition, walk->visit, walk->context);
}

static void walk_action(const Walk *walk, const WriteAction *action)
{
    expr_walk(action->condition, walk->visit, walk->context);
    for (int32_t i = 0; i < action->assignment_count; i++) {
        expr_walk(action->assignments[i].value, walk->visit, walk->context);
    }
}

void query_walk(const Query *query, ExprVisitor *visit, void *context)
{
    const Walk walk = {visit, context};
    walk_from(&walk, query->from);
    walk_list(
        &walk,
        (ExprList){(const Expr *[]){query->where, query->having, query->limit, query->offset}, 4});
    for (int32_t i = 0; i < query->action_count; i++) {
        walk_action(&walk, &query->actions[i]);
    }
    if (query->instead_action != NULL) {
        walk_action(&walk, query->instead_action);
    }
    if (query->command == COMMAND_INSERT) {
        walk_entry(&walk, query->target);
    }
    walk_list(&walk, query->outputs);
    /* A key that is also an output is computed once. */
    const ExprList *keys[] = {&query->groups, &query->distinct};
    for (int32_t list = 0; list < LENGTH_OF(keys); list++) {
        for (int32_t i = 0; i < keys[list]->count; i++) {
            if (!expr_list_holds(query->outputs, keys[list]->items[i])) {
                expr_walk(keys[list]->items[i], visit, context);
            }
        }
    }
    for (int32_t i = 0; i < query->order.count; i++) {
        if (!expr_list_holds(query->outputs, query->order.keys[i].expr)) {
            expr_walk(query->order.keys[i].expr, visit, context);
        }
    }
}

const Query *entry_query(const RangeEntry *entry)
{
    return entry->kind == ENTRY_CTE ? entry->cte->query : entry->query;
}

const Expr *column_definition(const Expr *column)
{
    const Query *query = column->kind == EXPR_COLUMN ? entry_query(column->entry) : NULL;
    return query != NULL && column->column >= 0 && column->column < query->outputs.count
               ? query->outputs.items[column->column]
               : NULL;
}

const Expr *column_origin(const Expr *value)
{
    while (column_definition(value) != NULL) {
        value = column_definition(value);
    }
    return value->kind == EXPR_COLUMN && value->entry->kind == ENTRY_TABLE && value->column >= 0
               ? value
               : NULL;
}

static bool expr_reads_column(const Expr *expr, int32_t column)
{
    bool reads = expr->kind == EXPR_COLUMN && expr->column == column;
    for (int32_t i = 0; !reads && i < expr->argument_count; i++) {
        reads = expr_reads_column(expr->arguments[i], column);
    }
    return reads;
}

bool entry_key_reads(const RangeEntry *entry, int32_t column)
{
    for (int32_t key = 0; key < entry->table->key_count; key++) {
        const PartitionKey *definition = &entry->table->keys[key];
        for (int32_t i = 0; i < definition->part_count; i++) {
            if (definition->parts[i].column == NO_COLUMN &&
                expr_reads_column(entry->expressions.key_parts[key][i], column)) {
                return true;
            }
        }
    }
    return is_partition_key(entry->table, column);
}

const Expr *assigned_value(const WriteAction *action, int32_t column)
{
    for (int32_t i = 0; i < action->assignment_count; i++) {
        if (action->assignments[i].column == column) {
            return action->assignments[i].value;
        }
    }
    return NULL;
}

int32_t entry_column_count(const RangeEntry *entry)
{
    return entry->kind == ENTRY_TABLE ? entry->table->column_count : entry->column_names.count;
}
