/* The widths of all columns, and the values of those that only their type and checks restrict. */
#include "schema/data/describe.h"

#include "base/number.h"
#include "sql/fragments.h"

#include <math.h>
#include <string.h>

/* Guesses, which `width.COLUMN` replaces. */
enum { USUAL_TEXT_BYTES = 24, USUAL_NUMERIC_BYTES = 7, USUAL_DOCUMENT_BYTES = 64 };
enum { ARRAY_HEADER_BYTES = 21, ELEMENT_BYTES = 12, LONGEST_SHORT_BYTES = 127 };
/* What surrounds the digits of a made-up document, and the longest lexeme. */
enum { JSON_FRAME_BYTES = 9, JSONB_FRAME_BYTES = 13, MOST_LEXEME_BYTES = 2000 };
enum { MOST_NUMBER_DIGITS = 16 };

static double with_header(double bytes)
{
    return bytes + (bytes < LONGEST_SHORT_BYTES ? 1 : 4);
}

static double usual_width_bytes(SqlType type)
{
    if (type.is_array) {
        type.is_array = false;
        return ARRAY_HEADER_BYTES +
               (type_fixed_bytes(type) > 0 ? type_fixed_bytes(type) : ELEMENT_BYTES);
    }
    if (type.kind == TYPE_NUMERIC) {
        return USUAL_NUMERIC_BYTES;
    }
    if (type.kind >= TYPE_JSON && type.kind <= TYPE_TSVECTOR) {
        return USUAL_DOCUMENT_BYTES;
    }
    return type.length > 0 && (type.is_padded || type.length < USUAL_TEXT_BYTES)
               ? with_header(type.length)
               : USUAL_TEXT_BYTES;
}

static double padding_digits(SqlType type, double width_bytes)
{
    double digits = width_bytes - (width_bytes <= LONGEST_SHORT_BYTES ? 1 : 4);
    digits -= type.is_array ? ARRAY_HEADER_BYTES + 3 : 0;
    switch (type.kind) {
    case TYPE_BYTEA:
        return 2 * fmax(digits, MOST_NUMBER_DIGITS / 2.0);
    case TYPE_JSON:
        return digits - JSON_FRAME_BYTES;
    case TYPE_JSONB:
        return digits - JSONB_FRAME_BYTES;
    case TYPE_TSVECTOR:
        return fmin(digits - JSON_FRAME_BYTES, MOST_LEXEME_BYTES);
    default:
        return type.length > 0 ? fmin(digits, type.length) : digits;
    }
}

void describe_width(const Table *table, Column *column)
{
    const int32_t fixed_bytes = type_fixed_bytes(column->type);
    if (fixed_bytes > 0) {
        column->width_bytes = fixed_bytes;
    } else if (column->stated_width_bytes > 0 || table->is_from_ddl) {
        column->width_bytes = column->stated_width_bytes > 0 ? column->stated_width_bytes
                                                             : usual_width_bytes(column->type);
        column->rule.digits =
            (int32_t)fmax(0, padding_digits(column->type, round(column->width_bytes)));
    } else {
        /* Without DDL, text is a bare number. */
        const double count =
            column->stated_distinct > 0 ? column->stated_distinct : described_rows(table);
        column->width_bytes = with_header(fmax(1, ceil(log10(count))));
    }
}

/* The numbers that a column may hold, both ends included, or else a list. */
typedef struct {
    double least;
    double most;
    const ColumnLimit *list;
} Allowed;

static double greatest_of_type(SqlType type)
{
    switch (type.kind) {
    case TYPE_BOOLEAN:
        return 1;
    case TYPE_SMALLINT:
        return INT16_MAX;
    case TYPE_INTEGER:
        return INT32_MAX;
    case TYPE_TIME:
        return SECONDS_PER_DAY - 1;
    case TYPE_ENUM:
        return type.labels != NULL ? fmax(0, type.labels->count - 1) : 0;
    case TYPE_NUMERIC:
        return type.length > 0 ? pow(10, type.length - type.scale) - type_unit(type) : INFINITY;
    case TYPE_TEXT:
        return type.length > 0 ? pow(10, fmin(type.length, MOST_NUMBER_DIGITS)) - 1 : INFINITY;
    default:
        return INFINITY;
    }
}

static void apply_limit(Allowed *allowed, const ColumnLimit *limit, double unit)
{
    if (limit->value_count > 0) {
        if (allowed->list == NULL || limit->value_count < allowed->list->value_count) {
            allowed->list = limit;
        }
        return;
    }
    if (limit->lower.kind == DATUM_NUMBER) {
        const double units = limit->lower.number / unit;
        allowed->least =
            fmax(allowed->least, unit * (limit->excludes_lower ? floor(units) + 1 : ceil(units)));
    }
    if (limit->upper.kind == DATUM_NUMBER) {
        const double units = limit->upper.number / unit;
        allowed->most =
            fmin(allowed->most, unit * (limit->excludes_upper ? ceil(units) - 1 : floor(units)));
    }
}

static Allowed allowed_values(const Table *table, SqlType type, int32_t column)
{
    Allowed allowed = {-INFINITY, greatest_of_type(type), NULL};
    for (int32_t i = 0; !type.is_array && i < table->check_count; i++) {
        const CheckDefinition *check = &table->checks[i];
        for (int32_t j = 0; j < check->limit_count; j++) {
            if (check->limits[j].column == column) {
                apply_limit(&allowed, &check->limits[j], type_unit(type));
            }
        }
    }
    return allowed;
}

static Domain numbers_within(SqlType type, Allowed allowed, double first, double count)
{
    const double unit = type_unit(type);
    first = fmax(first, unit < 1 && allowed.most - allowed.least >= count ? ceil(allowed.least)
                                                                          : allowed.least);
    if (first + count - 1 <= allowed.most) {
        return (Domain){first, 1, count, NULL};
    }
    first = fmax(allowed.least, allowed.most >= 0 ? 0 : allowed.most - count + 1);
    const double room = fmax(0, allowed.most - first);
    const double step = unit < 1 ? fmin(1, fmax(1, floor(room / count / unit)) * unit) : 1;
    return (Domain){first, step, fmin(count, floor(room / step + 1e-9) + 1), NULL};
}

static void describe_times(Arena *arena, const Table *table, Column *column, Allowed allowed,
                           Extents times)
{
    const double end_s = table->calendar.now_s + 1;
    const double span_s = column->stated_span_s > 0 ? column->stated_span_s : USUAL_SPAN_S;
    Extent own = {end_s - span_s, end_s, 1};
    if (column->stated_span_s == 0 && times.count > 0) {
        own = (Extent){times.items[0].lower, times.items[times.count - 1].upper, 1};
    }
    if (own.lower < allowed.least || own.upper > allowed.most) {
        const double length_s = own.upper - own.lower;
        own.upper =
            fmin(own.upper > allowed.least ? own.upper : allowed.least + length_s, allowed.most);
        own.lower = fmax(own.lower < own.upper ? own.lower : own.upper - length_s, allowed.least);
        own.upper = fmax(own.upper, own.lower + 1);
        times.count = 0;
    }
    column_ascend(arena, column,
                  column->stated_span_s == 0 && times.count > 0 ? times : (Extents){&own, 1},
                  described_rows(table), false);
}

static Domain free_domain(const Table *table, const Column *column, Allowed allowed)
{
    const bool is_stated = column->stated_distinct > 0;
    const double count = is_stated ? column->stated_distinct : described_rows(table);
    if (allowed.list != NULL) {
        return (Domain){0, 1, fmin(allowed.list->value_count, is_stated ? count : INFINITY),
                        allowed.list->values};
    }
    const TypeKind kind = column->type.kind;
    if (kind == TYPE_UUID) {
        const double step = fmax(1, floor(UUID_NUMBERS / count));
        return (Domain){floor(step / 2), step, fmin(count, UUID_NUMBERS), NULL};
    }
    if (kind == TYPE_BOOLEAN || kind == TYPE_ENUM) {
        return numbers_within(column->type, allowed, 0, is_stated ? count : allowed.most + 1);
    }
    return numbers_within(column->type, allowed, is_stated || !table->is_from_ddl ? 0 : 1, count);
}

/* Most rows keep a flag's default. False for any other column. */
static bool describe_flag(Arena *arena, Column *column, double rows)
{
    const double default_share = 0.95;
    if (column->type.kind != TYPE_BOOLEAN || column->type.is_array || column->default_sql == NULL ||
        column->stated_distinct > 0 || column->domain.count < 2 || rows < 1 / (1 - default_share)) {
        return false;
    }
    const bool is_true = sql_has(column->default_sql, "true");
    if (is_true == sql_has(column->default_sql, "false")) {
        return false;
    }
    const double true_share = is_true ? default_share : 1 - default_share;
    Extent values[] = {{0, 1, 1 - true_share}, {1, 2, true_share}};
    const RowStep spread = stretch_step(arena, (Extents){values, LENGTH_OF(values)}, rows);
    column_take_steps(arena, column, &spread, 1, rows);
    column_scatter(arena, column, rows);
    column->rule.true_share = true_share;
    return true;
}

static bool is_said_to_ascend(const Column *column)
{
    if (column->stated_order != ORDER_UNSTATED) {
        return column->stated_order == ORDER_ASCENDING;
    }
    return column->type.kind == TYPE_UUID && column->default_sql != NULL &&
           strstr(column->default_sql, "v7") != NULL;
}

static void climb_domain(Arena *arena, Column *column, double rows)
{
    Extent all = {0, column->domain.count, 1};
    const RowStep spread = stretch_step(arena, (Extents){&all, 1}, rows);
    column_take_steps(arena, column, &spread, 1, rows);
}

void describe_free_column(Arena *arena, const Table *table, Column *column, int32_t position,
                          Extents times)
{
    const double rows = described_rows(table);
    if (column->domain.count > 0) {
        climb_domain(arena, column, rows);
        return;
    }
    const Allowed allowed = allowed_values(table, column->type, position);
    if (type_is_time(column->type.kind) && allowed.list == NULL) {
        describe_times(arena, table, column, allowed, times);
        return;
    }
    column->domain = free_domain(table, column, allowed);
    if (is_said_to_ascend(column)) {
        column->stated_order = ORDER_ASCENDING;
        climb_domain(arena, column, rows);
        return;
    }
    if (allowed.list == NULL && describe_flag(arena, column, rows)) {
        return;
    }
    const double count = column->domain.count;
    const bool repeats = count < rows || column->stated_distinct > 0;
    const RowStep step =
        cycle_step(count, column->stated_order == ORDER_SCATTERED ||
                              (table->is_from_ddl && (repeats || column->type.kind == TYPE_UUID)));
    column_take_steps(arena, column, &step, 1, rows);
}
