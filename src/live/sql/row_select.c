#include "live/sql/row_select.h"

#include "base/number.h"
#include "live/sql/value_sql.h"
#include "schema/values.h"

#include <math.h>
#include <string.h>

#define LARGEST_BIGINT 9e18

/* A whole number in SQL, and what it can be. */
typedef struct {
    const char *sql;
    RowWindow window;
} SqlNumber;

typedef struct {
    Arena *arena;
    Text sources; /* FROM, which names the numbers that are used more than once */
    int32_t name_count;
} RowQuery;

static const char *named(RowQuery *query, const char *sql)
{
    if (strchr(sql, ' ') == NULL) {
        return sql;
    }
    const char *name = arena_printf(query->arena, "n%d", ++query->name_count);
    text_printf(&query->sources, ", lateral (select %s as %s) %s", sql, name, name);
    return name;
}

static SqlNumber cycle(RowQuery *query, const RowStep *step, SqlNumber number)
{
    Arena *arena = query->arena;
    if (step->multiplier == 1 && step->run == 0 && number.window.end <= step->count) {
        return number;
    }
    const char *input = step->run > 0 ? named(query, number.sql) : number.sql;
    const bool overflows = number.window.end * (step->multiplier + 1) > LARGEST_BIGINT;
    const char *sum = step->multiplier == 1
                          ? input
                          : arena_printf(arena, "(%s)%s * %.0f", input,
                                         overflows ? "::numeric" : "", step->multiplier);
    sum = step->run > 0 ? arena_printf(arena, "%s + %s / %.0f", sum, input, step->run) : sum;
    const char *sql = arena_printf(arena, "(%s) %% %.0f", sum, step->count);
    return (SqlNumber){overflows ? arena_printf(arena, "(%s)::bigint", sql) : sql,
                       {0, step->count}};
}

/* One field of whichever stretch `choice` picks, counted from 1. */
static const char *stretch_field(Arena *arena, const Stretch *stretches, int32_t count,
                                 size_t offset, const char *choice)
{
    Text values = {0};
    double first = 0;
    bool differs = false;
    for (int32_t i = 0; i < count; i++) {
        const double value = *(const double *)((const char *)&stretches[i] + offset);
        first = i == 0 ? value : first;
        differs = differs || value != first;
        text_printf(&values, "%s%.0f", i > 0 ? "," : "", floor(value));
    }
    const char *array = arena_printf(arena, "('{%s}'::bigint[])", arena_take_text(arena, &values));
    if (choice == NULL) {
        return array;
    }
    return differs ? arena_printf(arena, "%s[%s]", array, choice)
                   : arena_printf(arena, "%.0f", floor(first));
}

static SqlNumber spread(RowQuery *query, const RowStep *step, SqlNumber number)
{
    Arena *arena = query->arena;
    const Stretch *first = step->stretches;
    const Stretch *last = first + step->stretch_count - 1;
    while (first < last && first[1].first_row <= number.window.first) {
        first++;
    }
    while (last > first && last->first_row >= number.window.end) {
        last--;
    }
    const int32_t count = (int32_t)(last - first) + 1;
    if (count == 1 && first->count == first->rows && first->first == first->first_row &&
        number.window.end <= first->first_row + first->rows) {
        return number;
    }
    RowWindow window = {INFINITY, 0};
    double largest_product = 0;
    for (const Stretch *stretch = first; stretch <= last; stretch++) {
        window = (RowWindow){fmin(window.first, stretch->first),
                             fmax(window.end, stretch->first + fmax(1, stretch->count))};
        largest_product = fmax(largest_product, stretch->rows * stretch->count);
    }
    const char *input = count > 1 ? named(query, number.sql) : number.sql;
    const char *starts = stretch_field(arena, first, count, offsetof(Stretch, first_row), NULL);
    const char *choice =
        count > 1 ? named(query, arena_printf(arena, "width_bucket(%s, %s)", input, starts)) : "1";
    const char *rows = stretch_field(arena, first, count, offsetof(Stretch, rows), choice);
    const char *offset = arena_printf(
        arena, "least(%s - %s, %s - 1)", input,
        stretch_field(arena, first, count, offsetof(Stretch, first_row), choice), rows);
    const char *width = stretch_field(arena, first, count, offsetof(Stretch, count), choice);
    const char *share =
        largest_product > LARGEST_BIGINT
            ? arena_printf(arena, "div(%s::numeric * %s, %s)::bigint", offset, width, rows)
            : arena_printf(arena, "%s * %s / %s", offset, width, rows);
    const char *start = stretch_field(arena, first, count, offsetof(Stretch, first), choice);
    return (SqlNumber){arena_printf(arena, "%s + %s", start, share), window};
}

static const char *position_sql(RowQuery *query, const ValueRule *rule, RowWindow rows)
{
    SqlNumber number = {"n", rows};
    for (int32_t i = 0; i < rule->step_count; i++) {
        const RowStep *step = &rule->steps[i];
        number = step->stretch_count > 0 ? spread(query, step, number) : cycle(query, step, number);
    }
    return number.window.end <= rule->values.count
               ? number.sql
               : arena_printf(query->arena, "least(%s, %.0f)", number.sql, rule->values.count - 1);
}

static const char *value_sql(RowQuery *query, const Column *column, RowWindow rows)
{
    const char *value = position_as_sql(query->arena, column, &column->rule.values, column->type,
                                        position_sql(query, &column->rule, rows));
    if (!(column->null_fraction > 0)) {
        return value;
    }
    return arena_printf(query->arena, "case when n %% %d * %d %% %d >= %s then %s end", NULL_PERIOD,
                        NULL_MULTIPLIER, NULL_PERIOD,
                        format_number(column->null_fraction * NULL_PERIOD).text, value);
}

bool column_is_filled(const Column *column)
{
    return column->generated_sql == NULL && (type_has_made_up_values(column->type) ||
                                             (column->not_null && column->default_sql == NULL));
}

const char *row_select_sql(const SqlTarget *target, const Table *table, RowWindow rows,
                           int32_t position_column)
{
    Arena scratch = {0};
    RowQuery query = {.arena = &scratch};
    text_printf(&query.sources, "(select generate_series(%.0f::bigint, %.0f) as n) n", rows.first,
                rows.end - 1);
    Text sql = {0};
    for (int32_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if (column_is_filled(column)) {
            text_printf(&sql, "%s%s as %s", sql.length == 0 ? "select " : ", ",
                        value_sql(&query, column, rows),
                        sql_name_in_quotes(&scratch, column->name));
        }
    }
    text_append(&sql, sql.length == 0 ? "select" : "");
    if (position_column != NO_COLUMN) {
        text_printf(&sql, ", %s as partsim_position",
                    position_sql(&query, &table->columns[position_column].rule, rows));
    }
    text_printf(&sql, " from %s", text_string(&query.sources));
    text_free(&query.sources);
    arena_free(&scratch);
    return arena_take_text(target->arena, &sql);
}
