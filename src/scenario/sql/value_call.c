/* The values of the functions that keys are commonly made with. */
#include "base/number.h"
#include "base/words.h"
#include "scenario/sql/functions.h"
#include "scenario/sql/value.h"

#include <math.h>
#include <string.h>

/* The planner's guess for an array that it cannot see. */
enum { ASSUMED_ROWS = 10 };

static const json_t *argument_node(const json_t *node, int32_t position)
{
    return list_item(node_field(node, "FuncCall", "args"), position);
}

static Value argument(const Valuation *valuation, const json_t *node, int32_t position,
                      ValueType type)
{
    return value_read_as(valuation, value_of(valuation, argument_node(node, position)), type);
}

static Value call_now(const Valuation *valuation, const json_t *node)
{
    return value_no_sooner(value_constant(VALUE_TIMESTAMPTZ, valuation->now_s),
                           value_opaque(valuation, node).operand.known_at);
}

static Value call_date_trunc(const Valuation *valuation, const json_t *node)
{
    const double unit_s = time_unit_s(
        arena_lower(&valuation->translator->scratch, node_string(argument_node(node, 0))));
    Value time = argument(valuation, node, 1, VALUE_TIMESTAMP);
    if (time.type != VALUE_TIMESTAMP) {
        time = value_no_sooner(time, KNOWN_AT_START);
        time.type = VALUE_TIMESTAMPTZ;
    }
    if (unit_s >= SECONDS_PER_MONTH) {
        return value_derive(valuation, DERIVE_MONTHS_FLOOR, time,
                            value_constant(VALUE_NUMBER, round(unit_s / SECONDS_PER_MONTH)));
    }
    /* Weeks begin on Monday, and 1970 began on a Thursday. */
    const double shift_s = unit_s == 7 * SECONDS_PER_DAY ? 3 * SECONDS_PER_DAY : 0;
    time.is_opaque |= unit_s == 0;
    time.operand.offset += shift_s;
    time = value_floor(valuation, time, unit_s);
    time.operand.offset -= shift_s;
    return time;
}

static Value call_date(const Valuation *valuation, const json_t *node)
{
    Value date = value_floor(valuation, argument(valuation, node, 0, VALUE_DATE), SECONDS_PER_DAY);
    date.type = VALUE_DATE;
    return date;
}

static Value call_make_date(const Valuation *valuation, const json_t *node)
{
    Value months = value_scale(argument(valuation, node, 0, VALUE_NUMBER), 12);
    months = value_add(valuation, months, argument(valuation, node, 1, VALUE_NUMBER));
    months.operand.offset -= 1970 * 12 + 1;
    Value eve = value_derive(valuation, DERIVE_MONTHS_LATER, value_constant(VALUE_DATE, 0), months);
    eve.operand.offset -= SECONDS_PER_DAY;
    return value_add(valuation, eve, argument(valuation, node, 2, VALUE_NUMBER));
}

static Value call_to_timestamp(const Valuation *valuation, const json_t *node)
{
    const bool has_format = argument_node(node, 1) != NULL;
    Value time = argument(valuation, node, 0, has_format ? VALUE_TIMESTAMP : VALUE_NUMBER);
    time.type = VALUE_TIMESTAMPTZ;
    return has_format ? value_no_sooner(time, KNOWN_AT_START) : time;
}

/* AT TIME ZONE. The model's clock is in UTC. */
static Value call_timezone(const Valuation *valuation, const json_t *node)
{
    Value time = argument(valuation, node, 1, VALUE_TIMESTAMP);
    time.type = time.type == VALUE_TIMESTAMP ? VALUE_TIMESTAMPTZ : VALUE_TIMESTAMP;
    return time;
}

static Value call_extract(const Valuation *valuation, const json_t *node)
{
    Value value = strcmp(node_string(argument_node(node, 0)), "epoch") == 0
                      ? argument(valuation, node, 1, VALUE_TIMESTAMP)
                      : value_opaque(valuation, node);
    value.is_opaque |= value.type >= VALUE_DATE && valuation->now_s == 0;
    value.type = VALUE_NUMBER;
    value.has_fraction = true;
    return value;
}

static Value call_make_interval(const Valuation *valuation, const json_t *node)
{
    static const char *const units[] = {"years", "months", "weeks", "days",
                                        "hours", "mins",   "secs"};
    Value sum = value_constant(VALUE_INTERVAL, 0);
    for (int32_t i = 0; i < LENGTH_OF(units) && argument_node(node, i) != NULL; i++) {
        const json_t *named = node_get(argument_node(node, i), "NamedArgExpr");
        const double unit_s = time_unit_s(named != NULL ? node_text(named, "name") : units[i]);
        const Value amount =
            value_of(valuation, named != NULL ? node_get(named, "arg") : argument_node(node, i));
        Value unit = value_constant(VALUE_INTERVAL, unit_s < SECONDS_PER_MONTH ? unit_s : 0);
        unit.months = unit_s < SECONDS_PER_MONTH ? 0 : round(unit_s / SECONDS_PER_MONTH);
        sum = value_add(valuation, sum, value_multiply(valuation, amount, unit));
    }
    return sum;
}

static Value call_floor(const Valuation *valuation, const json_t *node)
{
    return value_floor(valuation, argument(valuation, node, 0, VALUE_NUMBER), 1);
}

static Value call_mod(const Valuation *valuation, const json_t *node)
{
    const Value left = argument(valuation, node, 0, VALUE_NUMBER);
    return value_derive(valuation, DERIVE_REMAINDER, left,
                        argument(valuation, node, 1, VALUE_NUMBER));
}

static Value series_step(const Valuation *valuation, const json_t *node)
{
    return argument_node(node, 2) != NULL ? argument(valuation, node, 2, VALUE_INTERVAL)
                                          : value_constant(VALUE_NUMBER, 1);
}

static Value series_end(const Valuation *valuation, const json_t *node, bool is_last, Value step)
{
    return argument(valuation, node, is_last,
                    step.type == VALUE_INTERVAL ? VALUE_TIMESTAMP : VALUE_NUMBER);
}

static Value call_generate_series(const Valuation *valuation, const json_t *node)
{
    const Value step = series_step(valuation, node);
    Value value = series_end(valuation, node, valuation->at_series_end, step);
    value.slope = step.operand.offset + step.months < 0 ? -1 : 1;
    return value;
}

static const struct {
    const char *names;
    Value (*evaluate)(const Valuation *valuation, const json_t *node);
} CALLS[] = {
    {"now transaction_timestamp statement_timestamp clock_timestamp", call_now},
    {"date_trunc", call_date_trunc},
    {"date", call_date},
    {"make_date", call_make_date},
    {"to_timestamp", call_to_timestamp},
    {"timezone", call_timezone},
    {"extract date_part", call_extract},
    {"make_interval", call_make_interval},
    {"floor", call_floor},
    {"mod", call_mod},
    {"generate_series", call_generate_series},
};

Value value_of_call(const Valuation *valuation, const json_t *node)
{
    const char *name = node_function(node);
    for (int32_t i = 0; i < LENGTH_OF(CALLS); i++) {
        if (name_is_among(name, CALLS[i].names)) {
            return CALLS[i].evaluate(valuation, node);
        }
    }
    Value value = value_opaque(valuation, node);
    if (name_is_among(name, "md5 repeat concat lower upper format to_char lpad rpad substr")) {
        value.type = VALUE_TEXT;
    }
    return value;
}

static bool count_series(const Valuation *valuation, const json_t *node, double *rows)
{
    const Value step = series_step(valuation, node);
    Value first = series_end(valuation, node, false, step);
    Value last = series_end(valuation, node, true, step);
    first.type = VALUE_NUMBER;
    last.type = VALUE_NUMBER;
    double span = 0;
    double stride = 0;
    if (!estimate_value(valuation->translator, value_add(valuation, last, value_scale(first, -1)),
                        &span) ||
        !estimate_value(valuation->translator, step, &stride) || stride == 0) {
        return false;
    }
    /* Calendar months are a little longer or shorter than their mean. */
    *rows = fmin(fmax(floor(span / stride + (step.months != 0 ? 0.1 : 1e-9)) + 1, 1), 1e15);
    return true;
}

double rows_of_call(Translator *translator, Query *scope, const json_t *node)
{
    const Valuation valuation = {.translator = translator, .scope = scope};
    const char *name = node_function(node);
    if (function_kind(name) != FUNCTION_SET) {
        return 1;
    }
    double rows = list_length(node_items(argument_node(node, 0)));
    if (strcmp(name, "unnest") == 0 ? rows > 0 : count_series(&valuation, node, &rows)) {
        return rows;
    }
    builder_warn(translator->builder, "%s() is assumed to give %d rows", name, ASSUMED_ROWS);
    return ASSUMED_ROWS;
}
