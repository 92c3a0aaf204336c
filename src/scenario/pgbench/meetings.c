#include "scenario/pgbench/meetings.h"

#include <math.h>
#include <string.h>

/* Limits that keep the work linear. What lies beyond them meets nothing. */
enum { MOST_STEPS = 4000000, MOST_LINKS = 64, MOST_HOPS = 3 };

typedef struct {
    const Expr *ends[2];
} Link;

/* A bound of a range, which a free variable gives. */
typedef struct {
    const Expr *column;
    int32_t variable;
    bool is_upper;
} RangeEnd;

typedef struct {
    Builder *builder;
    Link links[MOST_LINKS]; /* columns that the statement equates */
    int32_t link_count;
    RangeEnd ends[MOST_LINKS];
    int32_t end_count;
    int32_t steps;
} Survey;

/* A value on its way to a column. */
typedef struct {
    Survey *survey;
    Meeting meeting;
    TypeKind kind; /* of the column */
} Approach;

static ScriptVariable *variable_of(const Survey *survey, const Expr *expr)
{
    return expr->is_drawn ? &survey->builder->program->variables[expr->variable] : NULL;
}

/* The text that a column is taken to hold has no letters whose case could change. */
static const Expr *column_under(const Expr *value)
{
    if (value->kind == EXPR_FUNCTION && value->argument_count == 1 &&
        name_is_among(value->name, "lower upper")) {
        value = value->arguments[0];
    }
    return column_origin(value->kind == EXPR_CAST ? value->arguments[0] : value);
}

static bool mark_as_mattering(void *context, const Expr *expr)
{
    ScriptVariable *variable = variable_of(context, expr);
    if (variable != NULL) {
        variable->matters = true;
    }
    return expr->has_parameters && ((Survey *)context)->steps++ < MOST_STEPS;
}

static bool find_table_column(void *found, const Expr *expr)
{
    *(bool *)found |= expr->kind == EXPR_COLUMN && column_origin(expr) != NULL;
    return expr->has_columns && !*(bool *)found;
}

static bool reads_table(const Expr *expr)
{
    bool found = false;
    expr_walk(expr, find_table_column, &found);
    return found;
}

static int32_t approach(Approach way, const Expr *value);

static void note_element(const Survey *survey, int32_t variable, int32_t position, int32_t length)
{
    ScriptVariable *element = &survey->builder->program->variables[variable];
    if (element->list_length == 0) {
        element->list_length = length;
        element->list_position = position;
    }
}

/* Each of several values meets the column on its own. */
static int32_t approach_each(Approach way, const Expr *const *values, int32_t count, bool is_list)
{
    int32_t found = NO_VARIABLE;
    for (int32_t i = 0; i < count; i++) {
        way.meeting.value = values[i];
        const bool is_condition = values[i]->type.kind == TYPE_BOOLEAN && way.kind != TYPE_BOOLEAN;
        const int32_t variable = is_condition ? NO_VARIABLE : approach(way, values[i]);
        if (is_list && variable != NO_VARIABLE) {
            note_element(way.survey, variable, i, count);
        }
        found = found != NO_VARIABLE ? found : variable;
    }
    return found;
}

static int32_t approach_column(Approach way, const Expr *column)
{
    const RangeEntry *entry = column->entry;
    const Expr *call = entry->function;
    int32_t found = NO_VARIABLE;
    for (int32_t i = 0; i < entry->row_count && column->column < entry->rows[i].count; i++) {
        found = approach_each(way, &entry->rows[i].items[column->column], 1, false);
    }
    if (call != NULL && call->routine == NULL && column->column < call->argument_count &&
        name_is_among(call->name, "unnest generate_series")) {
        found = approach(way, call->arguments[column->column]);
    }
    return column_definition(column) != NULL ? approach(way, column_definition(column)) : found;
}

/* Of the variables in a computation, the first is drawn from the column. */
static int32_t approach_call(Approach way, const Expr *call)
{
    int32_t found = NO_VARIABLE;
    bool is_taken = false;
    for (int32_t i = 0; i < call->argument_count; i++) {
        const Expr *argument = call->arguments[i];
        const bool is_option = call->kind == EXPR_FUNCTION && argument->type.kind == TYPE_TEXT &&
                               call->type.kind != TYPE_TEXT;
        if (is_taken || is_option) {
            expr_walk(call->returns_set ? NULL : argument, mark_as_mattering, way.survey);
        } else {
            found = approach(way, argument);
            is_taken = found != NO_VARIABLE ||
                       (argument->kind == EXPR_PARAMETER && !type_is_time(way.kind));
        }
    }
    return found;
}

/* Gives the free variable that meets the column, or NO_VARIABLE. */
static int32_t approach(Approach way, const Expr *value)
{
    if (way.survey->steps++ > MOST_STEPS) {
        return NO_VARIABLE;
    }
    if (value->is_drawn) {
        variable_meet(way.survey->builder, value->variable, way.meeting);
        return value->variable;
    }
    if (value->value != NULL) {
        return approach(way, value->value);
    }
    if (value->kind == EXPR_COLUMN) {
        return value->column >= 0 ? approach_column(way, value) : NO_VARIABLE;
    }
    if (value->kind == EXPR_SUBLINK) {
        return value->sublink == SUBLINK_SCALAR ? approach(way, value->query->outputs.items[0])
                                                : NO_VARIABLE;
    }
    if (value->kind == EXPR_ARRAY || (value->kind == EXPR_FUNCTION &&
                                      name_is_among(value->name, "case coalesce least greatest"))) {
        return approach_each(way, value->arguments, value->argument_count,
                             value->kind == EXPR_ARRAY);
    }
    /* In total + :amount, the variable is no total. */
    const bool is_computed = value->kind <= EXPR_CAST && value->routine == NULL;
    return is_computed && (value->argument_count == 1 || !reads_table(value))
               ? approach_call(way, value)
               : NO_VARIABLE;
}

/* The strongest claim among a column and those that are equal to it. */
static Meeting strongest_meeting(Survey *survey, const Expr *column, Claim claim, int32_t hops)
{
    Meeting best = meeting_at(survey->builder->context->schema, column->entry->table_number,
                              column->column, claim);
    for (int32_t i = 0; hops > 0 && i < 2 * survey->link_count && survey->steps++ < MOST_STEPS;
         i++) {
        const Link *link = &survey->links[i / 2];
        if (expr_equal(link->ends[i % 2], column)) {
            const Meeting other = strongest_meeting(survey, link->ends[1 - i % 2], claim, hops - 1);
            best = other.claim > best.claim && other.claim > CLAIM_PLAIN_KEY ? other : best;
        }
    }
    return best;
}

static int32_t meet(Survey *survey, const Expr *column, const Expr *value, Claim claim)
{
    Approach way = {
        survey, strongest_meeting(survey, column, claim, claim == CLAIM_COMPARED ? MOST_HOPS : 0),
        column->type.kind};
    way.meeting.value = value;
    return approach(way, value);
}

static void note_range_end(Survey *survey, RangeEnd end)
{
    ScriptVariable *variables = survey->builder->program->variables;
    variables[end.variable].begins_range |= !end.is_upper;
    for (int32_t i = 0; i < survey->end_count; i++) {
        const RangeEnd *other = &survey->ends[i];
        if (other->is_upper != end.is_upper && other->variable != end.variable &&
            expr_equal(other->column, end.column)) {
            variables[end.is_upper ? end.variable : other->variable].range_start =
                end.is_upper ? other->variable : end.variable;
        }
    }
    if (survey->end_count < MOST_LINKS) {
        survey->ends[survey->end_count++] = end;
    }
}

static void compare(Survey *survey, Comparison comparison, const Expr *left, const Expr *right)
{
    for (int32_t side = 0; side < 2; side++) {
        const Expr *column = column_under(side == 0 ? left : right);
        const Expr *value = side == 0 ? right : left;
        const Comparison seen = side == 0 ? comparison : comparison_commuted(comparison);
        if (column == NULL || (column->type.is_array && !value->type.is_array)) {
            continue;
        }
        const int32_t variable =
            meet(survey, column, value, comparison == COMPARE_NONE ? CLAIM_STORED : CLAIM_COMPARED);
        if (variable != NO_VARIABLE && seen >= COMPARE_LESS) {
            note_range_end(survey, (RangeEnd){column, variable, seen <= COMPARE_AT_MOST});
        }
    }
}

static void note_mention(Survey *survey, const Expr *expr)
{
    ScriptVariable *variable = variable_of(survey, expr);
    if (variable != NULL && (variable->type.kind == TYPE_UNKNOWN || expr->type.is_array)) {
        variable->type = expr->type;
        variable->array_length = fmax(variable->array_length, expr->array_length);
    }
    /* Such a value is drawn anew in each run. */
    survey->builder->draws |=
        expr->kind == EXPR_FUNCTION && expr->own_volatility != VOLATILITY_IMMUTABLE &&
        expr->compute == NULL && expr->value == NULL && !starts_with(expr->name, "pg_");
}

static bool visit(void *context, const Expr *expr)
{
    Survey *survey = context;
    const Expr *const *arguments = expr->arguments;
    const int32_t half = expr->argument_count / 2;
    note_mention(survey, expr);
    if (expr->kind == EXPR_OPERATOR && half == 1 && expr->type.kind == TYPE_BOOLEAN &&
        (expr->comparison != COMPARE_NONE || arguments[0]->type.kind == arguments[1]->type.kind)) {
        compare(survey, expr->comparison, arguments[0], arguments[1]);
    } else if (expr->kind == EXPR_ANY || expr->kind == EXPR_ALL) {
        compare(survey, COMPARE_EQUAL, arguments[0], arguments[1]);
    }
    for (int32_t i = 0; expr->kind == EXPR_ROW_COMPARE && i < half; i++) {
        compare(survey, COMPARE_EQUAL, arguments[i], arguments[half + i]);
    }
    for (int32_t i = 0; expr->kind == EXPR_SUBLINK && i < expr->argument_count; i++) {
        compare(survey, COMPARE_EQUAL, arguments[i], expr->query->outputs.items[i]);
    }
    return true;
}

static bool find_links(void *context, const Expr *expr)
{
    Survey *survey = context;
    if (expr->comparison == COMPARE_EQUAL && expr->argument_count > 0 &&
        survey->link_count < MOST_LINKS) {
        const Link link = {{column_origin(expr->arguments[0]),
                            column_origin(expr->kind == EXPR_SUBLINK
                                              ? expr->query->outputs.items[0]
                                              : expr->arguments[expr->argument_count - 1])}};
        survey->links[survey->link_count] = link;
        survey->link_count += link.ends[0] != NULL && link.ends[1] != NULL;
    }
    return expr->kind == EXPR_AND;
}

static void note_count(Survey *survey, const Expr *count, const char *clause)
{
    while (count != NULL && (count->value != NULL || count->argument_count > 0)) {
        count = count->value != NULL ? count->value : count->arguments[0];
    }
    if (count != NULL && count->is_drawn) {
        variable_of(survey, count)->counts = clause;
    }
}

static void survey_query(Survey *survey, const Query *query)
{
    survey->end_count = 0;
    query_walk(query, visit, survey);
    note_count(survey, query->offset, "OFFSET");
    note_count(survey, query->limit, "LIMIT");
    for (int32_t i = 0; i < query->action_count; i++) {
        for (int32_t j = 0; j < query->actions[i].assignment_count; j++) {
            const Assignment *assignment = &query->actions[i].assignments[j];
            (void)meet(survey,
                       expr_column(&survey->builder->scratch, query->target, assignment->column),
                       assignment->value, CLAIM_STORED);
        }
    }
}

static bool mark_as_sleeping(void *context, const Expr *expr)
{
    if (expr->is_drawn) {
        variable_of(context, expr)->sleeps = true;
    }
    return true;
}

static void survey_statement(Survey *survey, const Statement *statement)
{
    survey->link_count = 0;
    for (int32_t i = 0; i < statement->query_count; i++) {
        query_walk(statement->queries[i], find_links, survey);
    }
    for (int32_t i = 0; i < statement->query_count; i++) {
        survey_query(survey, statement->queries[i]);
    }
    for (int32_t i = 0; i < statement->varying_sleeps.count; i++) {
        expr_walk(statement->varying_sleeps.items[i], mark_as_sleeping, survey);
    }
    /* A foreign key's column already holds values of the column that it refers to. */
    for (int32_t i = 0; i < statement->nested_count && survey->steps++ < MOST_STEPS; i++) {
        if (statement->nested[i].kind >= NESTED_TRIGGER && statement->nested[i].statement != NULL) {
            survey_statement(survey, statement->nested[i].statement);
        }
    }
}

void note_meetings(Builder *builder, const Statement *statement)
{
    Survey survey = {.builder = builder};
    survey_statement(&survey, statement);
}
