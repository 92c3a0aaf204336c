/* Making, comparing and walking expressions. */
#include "bind/query.h"

#include <string.h>

enum { LARGEST_COUNT = 1 << 29 };

static int32_t add_counts(int32_t left, int32_t right)
{
    return left + right < LARGEST_COUNT ? left + right : LARGEST_COUNT;
}

static void include_extent(Expr *node, const Expr *part)
{
    node->size = add_counts(node->size, part->size);
    node->height = part->height >= node->height ? part->height + 1 : node->height;
}

static void include_argument(Expr *node, const Expr *argument)
{
    if (argument->volatility > node->volatility) {
        node->volatility = argument->volatility;
    }
    node->has_columns |= argument->has_columns;
    node->has_parameters |= argument->has_parameters;
    node->has_sublinks |= argument->has_sublinks;
    node->has_aggregates |= argument->has_aggregates;
    node->operator_count = add_counts(node->operator_count, argument->operator_count);
    include_extent(node, argument);
}

/* The planner expects to try half of a list. */
static int32_t own_operator_count(const Expr *node)
{
    switch (node->kind) {
    case EXPR_OPERATOR:
        return 1;
    case EXPR_CAST:
        /* A client's parameter simply takes that type. */
        return node->arguments[0]->kind != EXPR_PARAMETER ||
               node->arguments[0]->variable == NO_VARIABLE;
    case EXPR_FUNCTION:
        return !expr_is_call(node, "case") && !expr_is_call(node, "coalesce") &&
               !expr_is_call(node, "row");
    case EXPR_ROW_COMPARE:
        return node->argument_count / 2;
    case EXPR_ANY:
    case EXPR_ALL:
        return node->arguments[1]->kind == EXPR_ARRAY ? (node->arguments[1]->argument_count + 1) / 2
                                                      : 5;
    default:
        return 0;
    }
}

/* The expression that evaluation follows from this node, besides its arguments. */
static const Expr *hidden_part(const Expr *node)
{
    const Query *query = node->query;
    int32_t output = 0;
    if (node->kind == EXPR_COLUMN) {
        query = node->entry->kind == ENTRY_CTE ? node->entry->cte->query : node->entry->query;
        output = node->column;
    }
    return query != NULL && output >= 0 && output < query->outputs.count
               ? query->outputs.items[output]
               : node->value;
}

bool expr_is_known_at_bind(const Expr *expr)
{
    return expr->has_parameters && expr->volatility == VOLATILITY_IMMUTABLE && !expr->has_columns &&
           !expr->has_sublinks && !expr->has_aggregates;
}

/* A parameter is taken to have a value, so a custom plan drops the rest of COALESCE($1, now()). */
static bool is_decided_by_parameter(const Expr *node)
{
    return node->volatility == VOLATILITY_STABLE && !node->has_columns &&
           node->argument_count > 0 && expr_is_known_at_bind(node->arguments[0]) &&
           expr_is_call(node, "coalesce");
}

const Expr *expr_make(Arena *arena, Expr node)
{
    const Query *query = node.kind == EXPR_SUBLINK ? node.query : NULL;
    node.volatility = query != NULL && query->volatility > node.own_volatility
                          ? query->volatility
                          : node.own_volatility;
    node.has_columns =
        node.kind == EXPR_COLUMN || (query != NULL && query->outer_columns.count > 0);
    node.has_parameters = node.kind == EXPR_PARAMETER || (query != NULL && query->has_parameters);
    node.has_sublinks = node.kind == EXPR_SUBLINK;
    node.has_aggregates = node.kind == EXPR_AGGREGATE;
    node.operator_count = own_operator_count(&node);
    node.size = 1;
    node.height = 1;
    for (int32_t i = 0; i < node.argument_count; i++) {
        include_argument(&node, node.arguments[i]);
    }
    if (hidden_part(&node) != NULL) {
        include_extent(&node, hidden_part(&node));
    }
    if (is_decided_by_parameter(&node)) {
        node.volatility = VOLATILITY_IMMUTABLE;
    }
    /* The server has folded what the model may be unable to compute. */
    if (node.volatility == VOLATILITY_IMMUTABLE && !node.has_columns && !node.has_parameters &&
        !node.has_sublinks && !node.has_aggregates) {
        node.operator_count = 0;
    }
    if (node.argument_count > 0) {
        node.arguments = arena_copy(arena, (const void *)node.arguments,
                                    (size_t)node.argument_count, sizeof(const Expr *));
    }
    if (node.kind != EXPR_FUNCTION) {
        node.sequence = NO_SEQUENCE;
    }
    if (node.kind != EXPR_PARAMETER) {
        node.variable = NO_VARIABLE;
    }
    return arena_copy(arena, &node, 1, sizeof node);
}

const Expr *expr_constant(Arena *arena, SqlType type, Datum value)
{
    return expr_make(arena, (Expr){.kind = EXPR_CONSTANT, .type = type, .constant = value});
}

const Expr *expr_boolean(Arena *arena, bool value)
{
    return expr_constant(arena, (SqlType){.kind = TYPE_BOOLEAN}, datum_number(value));
}

const Expr *expr_column(Arena *arena, const RangeEntry *entry, int32_t column)
{
    SqlType type = {.kind = TYPE_OTHER};
    if (column >= 0 && entry->kind == ENTRY_TABLE) {
        type = entry->table->columns[column].type;
    } else if (column >= 0 && entry->column_types != NULL) {
        type = entry->column_types[column];
    }
    return expr_make(arena,
                     (Expr){.kind = EXPR_COLUMN, .type = type, .entry = entry, .column = column});
}

void expr_list_add(Arena *arena, ExprList *list, const Expr *expr)
{
    *ARENA_PUSH(arena, list->items, list->count) = expr;
}

void expr_list_add_terms(Arena *arena, ExprList *list, const Expr *condition)
{
    if (condition == NULL || expr_is_true(condition)) {
        return;
    }
    if (condition->kind != EXPR_AND) {
        expr_list_add(arena, list, condition);
        return;
    }
    for (int32_t i = 0; i < condition->argument_count; i++) {
        expr_list_add(arena, list, condition->arguments[i]);
    }
}

Comparison comparison_commuted(Comparison comparison)
{
    static const Comparison commuted[] = {
        [COMPARE_EQUAL] = COMPARE_EQUAL,  [COMPARE_UNEQUAL] = COMPARE_UNEQUAL,
        [COMPARE_LESS] = COMPARE_GREATER, [COMPARE_AT_MOST] = COMPARE_AT_LEAST,
        [COMPARE_GREATER] = COMPARE_LESS, [COMPARE_AT_LEAST] = COMPARE_AT_MOST,
    };
    return commuted[comparison];
}

bool comparison_holds(Comparison comparison, int32_t order)
{
    switch (comparison) {
    case COMPARE_EQUAL:
        return order == 0;
    case COMPARE_LESS:
        return order < 0;
    case COMPARE_AT_MOST:
        return order <= 0;
    case COMPARE_GREATER:
        return order > 0;
    case COMPARE_AT_LEAST:
        return order >= 0;
    default:
        return order != 0;
    }
}

const char *comparison_name(Comparison comparison)
{
    static const char *const names[] = {"", "=", "<>", "<", "<=", ">", ">="};
    return names[comparison];
}

bool expr_is_call(const Expr *expr, const char *name)
{
    return (expr->kind == EXPR_FUNCTION || expr->kind == EXPR_AGGREGATE) && expr->routine == NULL &&
           expr->name != NULL && strcmp(expr->name, name) == 0;
}

bool expr_is_null(const Expr *expr)
{
    return expr->kind == EXPR_CONSTANT && expr->constant.kind == DATUM_NULL;
}

bool expr_is_true(const Expr *expr)
{
    return expr->kind == EXPR_CONSTANT && expr->type.kind == TYPE_BOOLEAN &&
           expr->constant.kind == DATUM_NUMBER && expr->constant.number != 0;
}

bool expr_is_never_true(const Expr *expr)
{
    return expr->kind == EXPR_CONSTANT &&
           (expr->constant.kind == DATUM_NULL ||
            (expr->type.kind == TYPE_BOOLEAN && expr->constant.kind == DATUM_NUMBER &&
             expr->constant.number == 0));
}

static bool same_constant(Datum left, Datum right)
{
    return left.kind == right.kind && left.kind != DATUM_UNKNOWN &&
           (left.kind == DATUM_NULL || datum_compare(left, right) == 0);
}

static bool same_node(const Expr *left, const Expr *right)
{
    switch (left->kind) {
    case EXPR_CONSTANT:
        return same_constant(left->constant, right->constant);
    case EXPR_PARAMETER:
        return left->variable == right->variable && same_text(left->name, right->name) &&
               left->value == right->value;
    case EXPR_COLUMN:
        return left->entry == right->entry && left->column == right->column;
    case EXPR_CAST:
        return left->type.kind == right->type.kind && left->type.is_array == right->type.is_array;
    default:
        return left->comparison == right->comparison && same_text(left->name, right->name) &&
               left->query == right->query && left->is_distinct == right->is_distinct;
    }
}

bool expr_equal(const Expr *left, const Expr *right)
{
    if (left == right) {
        return true;
    }
    if (left == NULL || right == NULL || left->kind != right->kind ||
        left->argument_count != right->argument_count || !same_node(left, right)) {
        return false;
    }
    for (int32_t i = 0; i < left->argument_count; i++) {
        if (!expr_equal(left->arguments[i], right->arguments[i])) {
            return false;
        }
    }
    return true;
}

bool expr_list_holds(ExprList list, const Expr *expr)
{
    for (int32_t i = 0; i < list.count; i++) {
        if (expr_equal(list.items[i], expr)) {
            return true;
        }
    }
    return false;
}

void expr_walk(const Expr *expr, ExprVisitor *visit, void *context)
{
    if (expr == NULL || !visit(context, expr)) {
        return;
    }
    for (int32_t i = 0; i < expr->argument_count; i++) {
        expr_walk(expr->arguments[i], visit, context);
    }
}

bool expr_reads_entry(const Expr *expr, const RangeEntry *entry)
{
    if (expr == NULL || !expr->has_columns) {
        return false;
    }
    bool reads = expr->kind == EXPR_COLUMN && expr->entry == entry;
    for (int32_t i = 0; !reads && i < expr->argument_count; i++) {
        reads = expr_reads_entry(expr->arguments[i], entry);
    }
    for (int32_t i = 0; !reads && expr->query != NULL && i < expr->query->outer_columns.count;
         i++) {
        reads = expr_reads_entry(expr->query->outer_columns.items[i], entry);
    }
    return reads;
}
