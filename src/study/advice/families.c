#include "study/advice/families.h"

#include "base/number.h"

#include <math.h>

enum { MOST_COLUMNS = 6, MOST_COUNTED = 4096, MOST_SUBPARTITIONS = 64 };
/* With fewer values in each, a hash leaves some partitions empty. A value that a script spells out
 * is not among those that the model makes up, and must not find an empty one. */
enum { LEAST_VALUES_EACH = 2, LEAST_MADE_UP_VALUES_EACH = 16 };

static const Interval INTERVALS[] = {
    {12, 0},
    {3, 0},
    {1, 0},
    {0, 7 * SECONDS_PER_DAY},
    {0, 3 * SECONDS_PER_DAY},
    {0, SECONDS_PER_DAY},
    {0, SECONDS_PER_DAY / 4},
    {0, SECONDS_PER_DAY / 24},
};

/* How the statements use one column. The weights are those of their scripts. */
typedef struct {
    double equality_weight;
    double range_weight;
    bool meets_literal;
    bool equals_constant;
    bool is_left_null; /* by an INSERT */
    bool takes_sequence;
} ColumnRole;

typedef struct {
    int32_t table;
    double weight;
    ColumnRole *roles;
} Survey;

static ColumnRole *role_of(const Survey *survey, const Expr *value)
{
    const Expr *column = column_origin(value);
    return column != NULL && column->entry->kind == ENTRY_TABLE &&
                   column->entry->table_number == survey->table && column->column >= 0
               ? &survey->roles[column->column]
               : NULL;
}

static bool is_literal(const Expr *value)
{
    return !value->has_columns && !(value->kind == EXPR_PARAMETER && value->is_drawn);
}

static bool note_comparison(void *context, const Expr *expr)
{
    const Survey *survey = context;
    if ((expr->kind != EXPR_OPERATOR && expr->kind != EXPR_ANY && expr->kind != EXPR_SUBLINK &&
         expr->kind != EXPR_ROW_COMPARE) ||
        expr->comparison == COMPARE_NONE || expr->comparison == COMPARE_UNEQUAL) {
        return true;
    }
    for (int32_t i = 0; i < expr->argument_count; i++) {
        ColumnRole *role = role_of(survey, expr->arguments[i]);
        if (role != NULL) {
            *(expr->comparison == COMPARE_EQUAL ? &role->equality_weight : &role->range_weight) +=
                survey->weight;
            role->meets_literal |= expr->argument_count == 2 && is_literal(expr->arguments[1 - i]);
            role->equals_constant |= expr->argument_count == 2 &&
                                     expr->comparison == COMPARE_EQUAL &&
                                     expr->arguments[1 - i]->kind == EXPR_CONSTANT;
        }
    }
    return true;
}

static void note_insert(const Survey *survey, const WriteAction *insert)
{
    for (int32_t i = 0; i < insert->assignment_count; i++) {
        const Expr *value = insert->assignments[i].value;
        ColumnRole *role = &survey->roles[insert->assignments[i].column];
        const bool is_null = value == NULL || expr_is_null(value);
        role->is_left_null |= is_null;
        role->takes_sequence |= !is_null && expr_is_call(value, "nextval");
        role->meets_literal |= !is_null && is_literal(value);
    }
}

static void note_statement(Survey *survey, const Statement *statement)
{
    for (int32_t i = 0; i < statement->query_count; i++) {
        const Query *query = statement->queries[i];
        query_walk(query, note_comparison, survey);
        /* Ranges are read in order, and only as far as the limit needs. */
        ColumnRole *sorted = query->limit != NULL && query->order.count > 0
                                 ? role_of(survey, query->order.keys[0].expr)
                                 : NULL;
        if (sorted != NULL) {
            sorted->range_weight += survey->weight;
        }
        const bool writes = query->target != NULL && query->target->kind == ENTRY_TABLE &&
                            query->target->table_number == survey->table;
        for (int32_t j = 0; writes && j < query->action_count; j++) {
            if (query->actions[j].command == COMMAND_INSERT) {
                note_insert(survey, &query->actions[j]);
            }
        }
    }
    for (int32_t i = 0; i < statement->nested_count; i++) {
        note_statement(survey, statement->nested[i].statement);
    }
}

static ColumnRole *survey_columns(Arena *arena, const Scenario *scenario, int32_t table)
{
    Survey survey = {
        table, .roles = ARENA_NEW(arena, ColumnRole, scenario->schema.tables[table].column_count)};
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        const Script *script = &scenario->scripts[i];
        survey.weight = script->weight;
        for (int32_t j = 0; j < script->statement_count; j++) {
            note_statement(&survey, &script->statements[j]);
        }
    }
    return survey.roles;
}

typedef struct {
    Arena *arena;
    const Table *table;
    const ColumnRole *roles;
    Families families;
} Gathering;

static bool can_be_key(const Gathering *gathering, int32_t position)
{
    const Column *column = &gathering->table->columns[position];
    return !column->type.is_array && column->type.kind <= TYPE_BYTEA &&
           column->type.kind != TYPE_BOOLEAN && column->generated_sql == NULL &&
           column->null_fraction == 0 &&
           !(gathering->table->is_from_ddl && gathering->roles[position].is_left_null);
}

static void add_layout(Arena *arena, Family *family, Layout layout)
{
    if (layout_leaves(layout) <= MOST_ADVISED_LEAVES) {
        *ARENA_PUSH(arena, family->layouts, family->count) = layout;
    }
}

static void add_family(Gathering *gathering, Family family)
{
    if (family.count > 0) {
        *ARENA_PUSH(gathering->arena, gathering->families.items, gathering->families.count) =
            family;
    }
}

static void add_times(Gathering *gathering, int32_t column)
{
    const Table *table = gathering->table;
    const double span_s = column_span_s(table, column);
    const double least_s = table->columns[column].type.kind == TYPE_DATE ? SECONDS_PER_DAY : 0;
    Family family = {0};
    for (int32_t i = 0; i < LENGTH_OF(INTERVALS); i++) {
        const double length_s = interval_length_s(INTERVALS[i]);
        /* Two months are a little less than twice the mean one. */
        if (length_s >= least_s && 1.9 * length_s <= span_s) {
            add_layout(gathering->arena, &family, layout_by_time(table, column, INTERVALS[i]));
        }
    }
    add_family(gathering, family);
}

static void add_counts(Gathering *gathering, PartitionStrategy strategy, int32_t column,
                       double most)
{
    Family family = {0};
    for (int32_t count = 2; count <= fmin(most, MOST_COUNTED); count *= 2) {
        add_layout(gathering->arena, &family,
                   (Layout){strategy, column, .count = count, .sub_column = NO_COLUMN});
    }
    add_family(gathering, family);
}

static bool counts_rows(const Table *table, int32_t position)
{
    const Column *column = &table->columns[position];
    return type_is_integer(column->type.kind) && column->order == VALUES_ASCEND &&
           column->domain.listed == NULL;
}

static void add_ranges(Gathering *gathering, int32_t column)
{
    if (column_span_s(gathering->table, column) > 0) {
        add_times(gathering, column);
    } else {
        add_counts(gathering, PARTITION_RANGE, column,
                   gathering->table->columns[column].rule.distinct / LEAST_VALUES_EACH);
    }
}

static void add_hash_and_list(Gathering *gathering, int32_t position)
{
    const Column *column = &gathering->table->columns[position];
    const double distinct = column->rule.distinct;
    const bool knows_values = type_is_integer(column->type.kind) ||
                              column->type.kind == TYPE_ENUM || column->domain.listed != NULL ||
                              !gathering->roles[position].meets_literal;
    add_counts(gathering, PARTITION_HASH, position,
               distinct / (knows_values ? LEAST_VALUES_EACH : LEAST_MADE_UP_VALUES_EACH));
    /* A list suits a closed set of values, which a key with one for each row is not. */
    if (knows_values && distinct >= 2 && distinct <= MOST_COUNTED &&
        distinct * LEAST_VALUES_EACH <= table_rows(gathering->table)) {
        Family family = {0};
        add_layout(gathering->arena, &family,
                   (Layout){PARTITION_LIST, position, .count = (int32_t)round(distinct),
                            .sub_column = NO_COLUMN});
        add_family(gathering, family);
    }
}

/* The heaviest columns first. The weights are used up. */
static void add_by_weight(Gathering *gathering, double *weights,
                          void (*add)(Gathering *gathering, int32_t column))
{
    const Table *table = gathering->table;
    for (int32_t taken = 0;; taken++) {
        int32_t heaviest = 0;
        for (int32_t i = 1; i < table->column_count; i++) {
            heaviest = weights[i] > weights[heaviest] ? i : heaviest;
        }
        if (weights[heaviest] == 0) {
            return;
        }
        weights[heaviest] = 0;
        if (taken < MOST_COLUMNS) {
            add(gathering, heaviest);
        } else {
            words_add_once(gathering->arena, &gathering->families.passed_over,
                           table->columns[heaviest].name);
        }
    }
}

Families families_for(Arena *arena, const Scenario *scenario, int32_t position)
{
    const Table *table = &scenario->schema.tables[position];
    Gathering gathering = {arena, table, survey_columns(arena, scenario, position), {0}};
    double *range_weights = ARENA_NEW(arena, double, table->column_count);
    double *equality_weights = ARENA_NEW(arena, double, table->column_count);
    const int32_t age = table_age_column(table);
    const Layout today = layout_of(table);
    for (int32_t i = 0; i < table->column_count; i++) {
        const ColumnRole *role = &gathering.roles[i];
        const bool is_time = column_span_s(table, i) > 0;
        /* Ranges of these two keep new rows together, whether or not a statement names them. */
        const bool is_serial = role->takes_sequence || table->columns[i].sequence != NO_SEQUENCE;
        if (can_be_key(&gathering, i) && (is_time || counts_rows(table, i))) {
            range_weights[i] = i == age ? INFINITY
                                        : role->equality_weight + role->range_weight +
                                              (is_serial || i == today.column ? 1 : 0);
        }
        /* A constant suggests a few values, and a hash would gain only by the guess that there are
         * many. */
        if (can_be_key(&gathering, i) && !type_is_time(table->columns[i].type.kind) &&
            !(role->equals_constant && column_is_assumed_unique(table, i))) {
            equality_weights[i] = role->equality_weight;
        }
    }
    add_by_weight(&gathering, range_weights, add_ranges);
    add_by_weight(&gathering, equality_weights, add_hash_and_list);
    return gathering.families;
}

Family family_of_two_levels(Arena *arena, const Table *table, Layout top, int32_t column)
{
    const double most = table->columns[column].rule.distinct / LEAST_VALUES_EACH;
    Family family = {0};
    top.sub_strategy = PARTITION_HASH;
    top.sub_column = column;
    for (top.sub_count = 2; top.sub_count <= fmin(most, MOST_SUBPARTITIONS); top.sub_count *= 2) {
        add_layout(arena, &family, top);
    }
    return family;
}
