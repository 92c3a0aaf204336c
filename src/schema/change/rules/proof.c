#include "schema/change/rules/proof.h"

#include "schema/ddl/expressions.h"

#include <string.h>

/* The server takes longer lists as a whole, and then proves nothing of their values. */
enum { LONGEST_PROVED_LIST = 100 };

typedef enum {
    GOAL_NOT_NULL,
    GOAL_FROM,
    GOAL_BELOW,
    GOAL_OUTSIDE,
    GOAL_AMONG,
    GOAL_NOT_AMONG
} GoalKind;

/* What must hold of a column. All but the first allow NULL, as a check does. */
typedef struct {
    Arena *arena;
    const char *column;
    SqlType type;
    GoalKind kind;
    Datum lower;
    Datum upper;
    const Datum *values;
    int32_t value_count;
} Goal;

/* A bit for each side of the constant on which a comparison lets the column be. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, ANY_SIDE = 7 };

static uint32_t sides_of(const char *operator)
{
    static const char *const NAMES[] = {"", "<", "=", "<=", ">", "<>", ">="};
    for (uint32_t sides = 1; sides < LENGTH_OF(NAMES); sides++) {
        if (strcmp(operator, NAMES[sides]) == 0) {
            return sides;
        }
    }
    return 0;
}

static bool allows(uint32_t sides, Datum constant, Datum value)
{
    const int32_t order = datum_compare(value, constant);
    return (sides & (order < 0 ? LESS : (order > 0 ? GREATER : EQUAL))) != 0;
}

static bool is_from(uint32_t sides, Datum constant, Datum bound)
{
    return (sides & LESS) == 0 && datum_compare(constant, bound) >= 0;
}

static bool is_below(uint32_t sides, Datum constant, Datum bound)
{
    return (sides & GREATER) == 0 && datum_compare(constant, bound) < ((sides & EQUAL) == 0);
}

static bool comparison_proves(const Goal *goal, uint32_t sides, Datum constant)
{
    bool allows_some = false;
    for (int32_t i = 0; i < goal->value_count; i++) {
        allows_some = allows_some || allows(sides, constant, goal->values[i]);
    }
    switch (goal->kind) {
    case GOAL_FROM:
        return is_from(sides, constant, goal->lower);
    case GOAL_BELOW:
        return is_below(sides, constant, goal->upper);
    case GOAL_OUTSIDE:
        return is_below(sides, constant, goal->lower) || is_from(sides, constant, goal->upper);
    case GOAL_AMONG:
        return sides == EQUAL && allows_some;
    case GOAL_NOT_AMONG:
        return !allows_some;
    default:
        return false;
    }
}

static TypeKind cast_of(const json_t *node)
{
    const json_t *cast = node_field(node, "TypeCast", "typeName");
    return cast != NULL ? type_kind_named(node_name(node_get(cast, "names"), 0)) : TYPE_UNKNOWN;
}

static bool is_column(const Goal *goal, const json_t *node)
{
    const json_t *fields = node_field(ddl_without_casts(node), "ColumnRef", "fields");
    return strcmp(node_name(fields, 0), goal->column) == 0 &&
           (cast_of(node) == TYPE_UNKNOWN || cast_of(node) == goal->type.kind);
}

static bool constant_proves(const Goal *goal, uint32_t sides, const json_t *node)
{
    const char *literal = ddl_literal(goal->arena, node);
    const TypeKind cast = cast_of(node);
    /* Comparing a time that has a zone with one that has none depends on a setting. */
    const bool is_stable =
        type_is_time(cast) && (cast == TYPE_TIMESTAMPTZ) != (goal->type.kind == TYPE_TIMESTAMPTZ);
    Datum constant;
    return sides != 0 && literal != NULL && !is_stable &&
           datum_parse(goal->arena, goal->type, literal, &constant) &&
           constant.kind != DATUM_UNKNOWN && comparison_proves(goal, sides, constant);
}

static bool operator_proves(const Goal *goal, const json_t *body, bool is_negated)
{
    const json_t *left = node_get(body, "lexpr");
    const json_t *right = node_get(body, "rexpr");
    const json_t *items = node_items(ddl_without_casts(right));
    if (node_says(body, "kind", "AEXPR_BETWEEN") || node_says(body, "kind", "AEXPR_NOT_BETWEEN")) {
        const bool is_between = node_says(body, "kind", "AEXPR_BETWEEN") != is_negated;
        const bool first =
            constant_proves(goal, is_between ? GREATER | EQUAL : LESS, list_item(items, 0));
        const bool second =
            constant_proves(goal, is_between ? LESS | EQUAL : GREATER, list_item(items, 1));
        return is_column(goal, left) && (is_between ? first || second : first && second);
    }
    uint32_t sides = sides_of(node_name(node_get(body, "name"), 0));
    const bool is_any = node_says(body, "kind", "AEXPR_OP_ANY") ||
                        (node_says(body, "kind", "AEXPR_IN") && sides == EQUAL);
    sides = is_negated && sides != 0 ? sides ^ ANY_SIDE : sides;
    if (node_says(body, "kind", "AEXPR_OP")) {
        const uint32_t mirrored = (sides & EQUAL) | (sides & LESS) << 2U | (sides & GREATER) >> 2U;
        return is_column(goal, left)
                   ? constant_proves(goal, sides, right)
                   : is_column(goal, right) && constant_proves(goal, mirrored, left);
    }
    const int32_t count = list_length(items);
    int32_t proving = 0;
    for (int32_t i = 0; count <= LONGEST_PROVED_LIST && i < count; i++) {
        proving += constant_proves(goal, sides, list_item(items, i));
    }
    return is_column(goal, left) && proving > 0 && (is_any == is_negated || proving == count);
}

static bool expression_proves(const Goal *goal, const json_t *node, bool is_negated)
{
    const json_t *test = node_get(node, "NullTest");
    if (test != NULL) {
        const bool is_null = node_says(test, "nulltesttype", "IS_NULL") != is_negated;
        return is_column(goal, node_get(test, "arg")) && is_null != (goal->kind == GOAL_NOT_NULL);
    }
    const json_t *logic = node_get(node, "BoolExpr");
    const json_t *arms = node_get(logic, "args");
    if (logic == NULL) {
        return operator_proves(goal, node_get(node, "A_Expr"), is_negated);
    }
    if (node_says(logic, "boolop", "NOT_EXPR")) {
        return expression_proves(goal, list_item(arms, 0), !is_negated);
    }
    int32_t proving = 0;
    for (int32_t i = 0; i < list_length(arms); i++) {
        proving += expression_proves(goal, list_item(arms, i), is_negated);
    }
    return node_says(logic, "boolop", "AND_EXPR") != is_negated ? proving > 0
                                                                : proving == list_length(arms);
}

static bool check_proves(const Goal *goal, const DdlCheck *check)
{
    if (!check->is_valid || !ddl_text_names_column(check->check.sql, goal->column)) {
        return false;
    }
    size_t offset;
    Error ignored;
    json_t *tree = tree_parse(arena_printf(goal->arena, "select where %s", check->check.sql),
                              &offset, &ignored);
    const json_t *select = node_get(list_item(node_get(tree, "stmts"), 0), "stmt");
    const bool proves =
        expression_proves(goal, node_field(select, "SelectStmt", "whereClause"), false);
    json_decref(tree);
    return proves;
}

static bool checks_prove(const DdlRelation *table, const Goal *goal)
{
    for (const DdlRelation *at = table; at != NULL; at = at->parent) {
        for (int32_t i = 0; i < at->check_count; i++) {
            if ((at == table || at->checks[i].is_inheritable) &&
                check_proves(goal, &at->checks[i])) {
                return true;
            }
        }
    }
    return false;
}

bool proves_not_null(Change *change, const DdlRelation *table, const char *column)
{
    return relation_is_not_null(table, column) ||
           checks_prove(table, &(Goal){.arena = &change->scratch, .column = column});
}

static Datum typed(const Goal *goal, Datum literal)
{
    Datum value = literal;
    return literal.kind != DATUM_TEXT || datum_parse(goal->arena, goal->type, literal.text, &value)
               ? value
               : literal;
}

/* The partition's bound on the first column of its key. False if no check can speak of it. */
static bool read_goal(Change *change, const DdlRelation *partition, Goal *goal, bool *has_null)
{
    const DdlRelation *parent = partition->parent;
    const PartitionBound *bound = &partition->bound;
    *goal = (Goal){.arena = &change->scratch, .column = parent->key[0].column};
    *has_null = false;
    if (goal->column == NULL || bound->kind == BOUND_HASH) {
        return false;
    }
    goal->type = relation_column(parent, goal->column)->type.type;
    if (bound->kind == BOUND_RANGE) {
        goal->lower = typed(goal, bound->values[0]);
        goal->upper = typed(goal, bound->upper[0]);
        return parent->key_count == 1;
    }
    Datum *values = ARENA_NEW(goal->arena, Datum, bound->value_count);
    for (int32_t i = 0; i < bound->value_count; i++) {
        if (bound->values[i].kind == DATUM_NULL) {
            *has_null = true;
        } else {
            values[goal->value_count++] = typed(goal, bound->values[i]);
        }
    }
    goal->values = values;
    return goal->value_count <= LONGEST_PROVED_LIST;
}

static bool proves_as(const DdlRelation *table, Goal goal, GoalKind kind)
{
    goal.kind = kind;
    return checks_prove(table, &goal);
}

bool proves_outside(Change *change, const DdlRelation *table, const DdlRelation *partition)
{
    Goal goal;
    bool has_null;
    if (!read_goal(change, partition, &goal, &has_null)) {
        return false;
    }
    if (partition->bound.kind == BOUND_RANGE) {
        return proves_as(table, goal, GOAL_OUTSIDE);
    }
    const Datum *values = goal.values;
    const int32_t count = goal.value_count;
    goal.value_count = 1;
    for (int32_t i = 0; i < count; i++) {
        goal.values = &values[i];
        if (!proves_as(table, goal, GOAL_NOT_AMONG)) {
            return false;
        }
    }
    return !has_null || proves_not_null(change, table, goal.column);
}

static bool proves_bound(Change *change, const DdlRelation *table, const DdlRelation *partition)
{
    if (partition->bound.kind == BOUND_DEFAULT) {
        const DdlRelation *other = partition->parent->first_child;
        while (other != NULL && (other == partition || proves_outside(change, table, other))) {
            other = other->next;
        }
        return other == NULL;
    }
    Goal goal;
    bool has_null;
    if (!read_goal(change, partition, &goal, &has_null) ||
        !(has_null || proves_not_null(change, table, goal.column))) {
        return false;
    }
    if (partition->bound.kind == BOUND_LIST) {
        return proves_as(table, goal, GOAL_AMONG);
    }
    return (goal.lower.kind == DATUM_MINVALUE || proves_as(table, goal, GOAL_FROM)) &&
           (goal.upper.kind == DATUM_MAXVALUE || proves_as(table, goal, GOAL_BELOW));
}

bool proves_within(Change *change, const DdlRelation *table, const DdlRelation *partition)
{
    while (partition->parent != NULL && proves_bound(change, table, partition)) {
        partition = partition->parent;
    }
    return partition->parent == NULL;
}

static void write_bound(Text *sql, const Goal *goal, BoundKind kind, bool has_null)
{
    const char *column = sql_name_in_quotes(goal->arena, goal->column);
    text_printf(sql, "(%s is %s", column, has_null ? "null" : "not null");
    if (kind == BOUND_RANGE && goal->lower.kind != DATUM_MINVALUE) {
        text_printf(sql, " and %s >= ", column);
        datum_write_sql(sql, goal->type, goal->lower);
    }
    if (kind == BOUND_RANGE && goal->upper.kind != DATUM_MAXVALUE) {
        text_printf(sql, " and %s < ", column);
        datum_write_sql(sql, goal->type, goal->upper);
    }
    if (goal->value_count > 0) {
        text_printf(sql, " %s %s in (", has_null ? "or" : "and", column);
    }
    for (int32_t i = 0; i < goal->value_count; i++) {
        datum_write_sql(sql, goal->type, goal->values[i]);
        text_append(sql, i + 1 < goal->value_count ? ", " : ")");
    }
    text_append(sql, ")");
}

const char *proof_bounds_sql(Change *change, const DdlRelation *partition)
{
    Text sql = {0};
    for (; partition->parent != NULL; partition = partition->parent) {
        Goal goal;
        bool has_null;
        if (partition->bound.kind != BOUND_DEFAULT &&
            read_goal(change, partition, &goal, &has_null)) {
            text_append(&sql, sql.length > 0 ? " and " : "");
            write_bound(&sql, &goal, partition->bound.kind, has_null);
        }
    }
    const char *kept = arena_string(&change->scratch, sql.length > 0 ? text_string(&sql) : "true");
    text_free(&sql);
    return kept;
}
