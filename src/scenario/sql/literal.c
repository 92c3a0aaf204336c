/* Quoted literals, read as the type that their place in an expression gives them. */
#include "base/date.h"
#include "base/words.h"
#include "scenario/sql/functions.h"
#include "scenario/sql/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *names;
    double seconds;
} UNITS[] = {
    {"us usec usecs microsecond microseconds", 1e-6},
    {"ms msec msecs millisecond milliseconds", 1e-3},
    {"s sec secs second seconds", 1},
    {"m min mins minute minutes", 60},
    {"h hr hrs hour hours", 3600},
    {"d day days", SECONDS_PER_DAY},
    {"w week weeks", 7 * SECONDS_PER_DAY},
    {"mon mons month months", SECONDS_PER_MONTH},
    {"quarter", 3 * SECONDS_PER_MONTH},
    {"y yr yrs year years", 12 * SECONDS_PER_MONTH},
};

double time_unit_s(const char *unit)
{
    for (int32_t i = 0; i < LENGTH_OF(UNITS); i++) {
        if (name_is_among(unit, UNITS[i].names)) {
            return UNITS[i].seconds;
        }
    }
    return 0;
}

/* With the simple protocol, pgbench also replaces variables inside quotes: interval ':n days'. */
Value value_of_string(const Valuation *valuation, const char *text)
{
    Builder *builder = valuation->translator->builder;
    Value value = value_constant(VALUE_TEXT, 0);
    value.text = text;
    for (const char *colon = strchr(text, ':'); colon != NULL; colon = strchr(colon + 1, ':')) {
        const size_t length = sql_variable_name_length(colon + 1);
        const int32_t variable =
            length > 0 ? variable_find(builder, colon + 1, length) : NO_VARIABLE;
        if (variable == NO_VARIABLE || !builder->variables[variable].is_set ||
            !translator_spend(valuation->translator, 16)) {
            continue;
        }
        builder_warn(builder,
                     ":%s stands inside quotes; assumed to be replaced there, as it is "
                     "only with protocol = simple",
                     builder->variables[variable].name);
        require_variable(builder, variable);
        value.is_opaque |= colon != text;
        value.operand = value_of_variable(builder, variable).operand;
        value.text = colon + 1 + length;
    }
    return value;
}

/* 12:30 or 12:30:15.5, from the first colon on. */
static const char *read_clock(const char *at, double hours, double *seconds)
{
    double part_s = copysign(60, hours);
    *seconds += hours * 3600;
    while (*at == ':' && is_digit(at[1])) {
        char *end = NULL;
        *seconds += strtod(at + 1, &end) * part_s;
        part_s /= 60;
        at = end;
    }
    return at;
}

static bool read_interval(Arena *scratch, const char *text, Value *value)
{
    const char *at = skip_spaces(text + (*text == '@'));
    while (*at != '\0' && strcmp(at, "ago") != 0) {
        char *end = NULL;
        const double amount = strtod(at, &end);
        if (end == at || !isfinite(amount)) {
            return false;
        }
        if (*end == ':') {
            at = skip_spaces(read_clock(end, amount, &value->operand.offset));
            continue;
        }
        at = skip_spaces(end);
        const size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz");
        const double unit_s = *at == '\0' ? 1 : time_unit_s(arena_substring(scratch, at, length));
        if (unit_s == 0) {
            return false;
        }
        if (unit_s >= SECONDS_PER_MONTH) {
            value->months += amount * round(unit_s / SECONDS_PER_MONTH);
        } else {
            value->operand.offset += amount * unit_s;
        }
        at = skip_spaces(at + length);
    }
    *value = value_scale(*value, *at != '\0' ? -1 : 1);
    return *text != '\0';
}

static bool read_time(const char *text, double now_s, double *seconds)
{
    static const char *const days[] = {"yesterday", "today", "tomorrow"};
    for (int32_t i = 0; i < LENGTH_OF(days); i++) {
        if (strcmp(text, days[i]) == 0) {
            *seconds = (floor(now_s / SECONDS_PER_DAY) + i - 1) * SECONDS_PER_DAY;
            return true;
        }
    }
    if (name_is_among(text, "infinity -infinity")) {
        *seconds = *text == '-' ? -1e15 : 1e15;
        return true;
    }
    Error ignored = {0};
    *seconds = strcmp(text, "now") == 0 ? now_s : 0;
    return name_is_among(text, "now epoch") || parse_date(text, seconds, &ignored);
}

static bool read_number(const char *text, double *number)
{
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*number);
}

Value value_read_as(const Valuation *valuation, Value value, ValueType type)
{
    if (value.type != VALUE_TEXT) {
        return value;
    }
    value.type = type;
    if (value.is_opaque) {
        return value;
    }
    Arena *scratch = &valuation->translator->scratch;
    (void)translator_spend(valuation->translator, (int32_t)(strlen(value.text) / 16));
    const char *text = arena_lower(scratch, arena_trimmed(scratch, value.text, strlen(value.text)));
    bool is_read = false;
    if (value.operand.variable != NO_VARIABLE || value.slope != 0) {
        const double unit_s = *text == '\0' ? 1 : time_unit_s(text);
        is_read = *text == '\0' || (type == VALUE_INTERVAL && unit_s > 0);
        value = value_scale(value, is_read ? unit_s : 1);
        value.counts_months = unit_s >= SECONDS_PER_MONTH;
    } else if (type == VALUE_INTERVAL) {
        is_read = read_interval(scratch, text, &value);
    } else if (type >= VALUE_DATE) {
        is_read = read_time(text, valuation->now_s, &value.operand.offset);
    } else {
        is_read = read_number(text, &value.operand.offset);
    }
    value.is_opaque = !is_read;
    return value;
}
