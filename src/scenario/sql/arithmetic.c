/* Sums and products stay linear in one variable where they can. The rest is computed by the
 * script, into a variable of its own, just before the statement. */
#include "base/number.h"
#include "scenario/sql/value.h"

enum { DERIVATION_STEPS = 16 };

Value value_constant(ValueType type, double number)
{
    return (Value){.type = type,
                   .operand = {KNOWN_AT_PARSE, NO_VARIABLE, 0, number},
                   .principal = NO_VARIABLE};
}

Value value_of_variable(const Builder *builder, int32_t variable)
{
    return (Value){.operand = {KNOWN_AT_BIND, variable, 1, 0},
                   .principal = builder->variables[variable].is_free ? variable : NO_VARIABLE};
}

bool value_is_constant(Value value)
{
    return !value.is_opaque && value.operand.variable == NO_VARIABLE;
}

Value value_no_sooner(Value value, KnownAt known_at)
{
    value.operand.known_at = known_at > value.operand.known_at ? known_at : value.operand.known_at;
    return value;
}

Value value_scale(Value value, double factor)
{
    value.operand.scale *= factor;
    value.operand.offset *= factor;
    value.months *= factor;
    value.slope *= (factor > 0) - (factor < 0);
    return value;
}

static Value in_seconds(Value value)
{
    value.operand.offset += value.months * SECONDS_PER_MONTH;
    value.months = 0;
    return value;
}

/* The left value, with all that the right one adds to it except its number. */
static Value merge(Value left, Value right)
{
    left.is_opaque |= right.is_opaque || left.type == VALUE_TEXT || right.type == VALUE_TEXT ||
                      left.slope * right.slope < 0;
    left.type = right.type > left.type ? right.type : left.type;
    left.reads_columns |= right.reads_columns;
    left.has_fraction |= right.has_fraction;
    left.counts_months = false;
    left.slope = left.slope != 0 ? left.slope : right.slope;
    if (left.principal == NO_VARIABLE) {
        left.principal = right.principal;
        left.unit_s = right.unit_s;
        left.origin_s = right.origin_s;
    }
    return value_no_sooner(left, right.operand.known_at);
}

static bool is_factor(Value value)
{
    return value_is_constant(value) && value.slope == 0;
}

/* Whether the ends of a series stay its ends. */
static bool keeps_order(Derivation derivation, Value right)
{
    if (derivation == DERIVE_QUOTIENT || derivation == DERIVE_WHOLE_QUOTIENT) {
        return is_factor(right) && right.operand.offset > 0;
    }
    return derivation != DERIVE_PRODUCT && derivation != DERIVE_REMAINDER;
}

Value value_derive(const Valuation *valuation, Derivation derivation, Value left, Value right)
{
    Builder *builder = valuation->translator->builder;
    left = in_seconds(left);
    right = in_seconds(right);
    Value result = merge(left, right);

    result.is_opaque |= result.slope != 0 && !keeps_order(derivation, right);
    if (value_is_constant(left) && value_is_constant(right)) {
        result.operand.offset =
            derivation_apply(derivation, left.operand.offset, right.operand.offset);
        return result;
    }
    result.is_opaque |=
        valuation->only_type || !translator_spend(valuation->translator, DERIVATION_STEPS);
    if (!result.is_opaque) {
        result.operand =
            (Operand){result.operand.known_at, variable_add(builder, NULL, false), 1, 0};
        builder_emit(builder, (Instruction){.kind = INSTRUCTION_DERIVE,
                                            .target = result.operand.variable,
                                            .derivation = derivation,
                                            .left = left.operand,
                                            .right = right.operand});
        if (right.principal != NO_VARIABLE) {
            builder->variables[right.principal].matters = true;
        }
    }
    return result;
}

Value value_floor(const Valuation *valuation, Value value, double unit)
{
    return value_derive(valuation, DERIVE_FLOOR, value, value_constant(VALUE_NUMBER, unit));
}

static Value add_numbers(const Valuation *valuation, Value left, Value right)
{
    const bool counts_months = right.counts_months && is_factor(left) && left.operand.offset == 0;
    const int32_t variable = right.operand.variable;
    if (left.operand.variable != NO_VARIABLE && variable != NO_VARIABLE &&
        left.operand.variable != variable) {
        return value_derive(valuation, DERIVE_SUM, left, right);
    }
    Value sum = merge(left, right);
    sum.operand.variable = variable != NO_VARIABLE ? variable : left.operand.variable;
    sum.operand.scale += right.operand.scale;
    sum.operand.offset += right.operand.offset;
    sum.months += right.months;
    sum.counts_months = counts_months;
    if (sum.operand.scale == 0) {
        sum.operand.variable = NO_VARIABLE;
        sum.principal = NO_VARIABLE;
    }
    return sum;
}

static Value add_to_time(const Valuation *valuation, Value time, Value span)
{
    const bool is_days = time.type == VALUE_DATE && span.type <= VALUE_NUMBER;
    span = is_days ? value_scale(span, SECONDS_PER_DAY) : span;
    if (span.months != 0) {
        time = value_derive(valuation, DERIVE_MONTHS_LATER, time,
                            value_constant(VALUE_NUMBER, span.months));
        span.months = 0;
    }
    Value sum = span.counts_months ? value_derive(valuation, DERIVE_MONTHS_LATER, time,
                                                  value_scale(span, 1 / SECONDS_PER_MONTH))
                                   : add_numbers(valuation, time, span);
    if (time.operand.variable == NO_VARIABLE && span.operand.variable == sum.principal) {
        sum.unit_s = span.operand.scale;
        sum.origin_s = time.operand.offset + span.operand.offset;
    }
    sum.type = is_days || time.type == VALUE_TIMESTAMPTZ ? time.type : VALUE_TIMESTAMP;
    /* With a time zone, the sum depends on the session's. */
    return time.type == VALUE_TIMESTAMPTZ ? value_no_sooner(sum, KNOWN_AT_START) : sum;
}

Value value_add(const Valuation *valuation, Value left, Value right)
{
    if (left.type >= VALUE_DATE && right.type >= VALUE_DATE) {
        const bool is_days = left.type == VALUE_DATE && right.type == VALUE_DATE;
        Value difference = add_numbers(valuation, left, right);
        difference.type = is_days ? VALUE_NUMBER : VALUE_INTERVAL;
        return is_days ? value_scale(difference, 1 / SECONDS_PER_DAY) : difference;
    }
    if (right.type >= VALUE_DATE || (left.type == VALUE_INTERVAL && right.type == VALUE_UNTYPED)) {
        return add_to_time(valuation, right, left);
    }
    if (left.type >= VALUE_DATE || (left.type == VALUE_UNTYPED && right.type == VALUE_INTERVAL)) {
        return add_to_time(valuation, left, right);
    }
    return add_numbers(valuation, left, right);
}

Value value_multiply(const Valuation *valuation, Value left, Value right)
{
    /* Scaling the interval, where there is a choice, keeps its months. */
    const bool by_right = is_factor(right) && (right.type != VALUE_INTERVAL || !is_factor(left));
    const Value factor = by_right ? right : left;
    if (!is_factor(factor)) {
        return value_derive(valuation, DERIVE_PRODUCT, left, right);
    }
    const Value scaled = by_right ? left : right;
    Value product = merge(value_scale(scaled, in_seconds(factor).operand.offset), factor);
    product.counts_months =
        scaled.counts_months || (factor.months != 0 && factor.operand.offset == 0);
    return product;
}
