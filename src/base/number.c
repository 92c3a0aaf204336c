#include "base/number.h"

#include "base/words.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_DIGITS = 400, MAX_EXPONENT = 9999 };

/* Past this, a double skips whole numbers. */
#define LARGEST_EXACT_INTEGER 9007199254740992.0
#define NS_PER_DAY (SECONDS_PER_DAY * NS_PER_S)

typedef struct {
    const char *names; /* each ends with a space; the first is the one we write */
    double size;
    bool written;
} Unit;

typedef struct {
    const Unit *units; /* smallest first */
    int32_t unit_count;
    const char *noun;
    const char *examples;
} Quantity;

static const Unit TIME_UNITS[] = {
    {"ns nsec nanosecond nanoseconds ", 1, true},
    {"us \u00b5s \u03bcs usec microsecond microseconds ", NS_PER_US, true},
    {"ms msec millisecond milliseconds ", NS_PER_MS, true},
    {"s sec secs second seconds ", NS_PER_S, true},
    {"min mins minute minutes ", 60 * NS_PER_S, true},
    {"h hr hrs hour hours ", 3600 * NS_PER_S, true},
    {"d day days ", NS_PER_DAY, true},
    {"w week weeks ", 7 * NS_PER_DAY, false},
    {"mon mons month months ", 365.25 / 12 * NS_PER_DAY, false},
    {"y yr year years ", 365.25 * NS_PER_DAY, false},
};

static const Unit BYTE_UNITS[] = {
    {"B byte bytes ", 1, true},  {"kB k KiB ", 0x1p10, true}, {"MB M MiB ", 0x1p20, true},
    {"GB G GiB ", 0x1p30, true}, {"TB T TiB ", 0x1p40, true},
};

static const Quantity TIME = {TIME_UNITS, LENGTH_OF(TIME_UNITS), "a duration",
                              "200us, 5ms, 30s, 5min, 2h or 90 days"};
static const Quantity BYTES = {BYTE_UNITS, LENGTH_OF(BYTE_UNITS), "a size", "64kB, 512MB or 8GB"};

/* A number without its underscores. The exponent stays apart, so that 1.1k is exactly 1100. */
typedef struct {
    char digits[MAX_DIGITS + 1];
    size_t length;
    long exponent;
} Decimal;

static const char *scan_digits(const char *at, Decimal *decimal)
{
    while (is_digit(*at) && decimal->length < MAX_DIGITS - 1) {
        decimal->digits[decimal->length++] = *at++;
        at += at[0] == '_' && is_digit(at[1]) ? 1 : 0;
    }
    return at;
}

/* Where the number ends; NULL if none starts here. */
static const char *scan_decimal(const char *at, Decimal *decimal)
{
    *decimal = (Decimal){0};
    if (*at == '-' || *at == '+') {
        decimal->digits[decimal->length++] = *at++;
    }
    if (!is_digit(at[0]) && !(at[0] == '.' && is_digit(at[1]))) {
        return NULL;
    }
    at = scan_digits(at, decimal);
    if (at[0] == '.' && at[1] != '.') {
        decimal->digits[decimal->length++] = *at++;
        at = scan_digits(at, decimal);
    }
    if ((*at == 'e' || *at == 'E') && is_digit(at[at[1] == '-' || at[1] == '+' ? 2 : 1])) {
        char *end = NULL;
        const double exponent = (double)strtol(at + 1, &end, 10);
        decimal->exponent = (long)fmax(-MAX_EXPONENT, fmin(MAX_EXPONENT, exponent));
        at = end;
    }
    return is_digit(*at) ? NULL : at;
}

static double decimal_value(const Decimal *decimal)
{
    char text[MAX_DIGITS + 32];
    (void)snprintf(text, sizeof text, "%se%ld", decimal->digits, decimal->exponent);
    return strtod(text, NULL) + 0.0; /* never minus zero */
}

static bool refuse(const char *text, const char *noun, const char *examples, Error *error)
{
    if (*skip_spaces(text) == '\0') {
        return error_set(error, ERROR_INPUT, "the value is empty; write %s such as %s", noun,
                         examples);
    }
    const char *comma = strchr(text, ',');
    if (comma != NULL && comma > text && is_digit(comma[-1]) && is_digit(comma[1])) {
        return error_set(error, ERROR_INPUT,
                         "'%.80s' is ambiguous: a comma may mark decimals, thousands or a list; "
                         "write 1.5 or 1_500",
                         text);
    }
    return error_set(error, ERROR_INPUT, "'%.80s' is not %s such as %s%s", text, noun, examples,
                     strpbrk(text, ";#") != NULL ? " (a comment needs a space before it)" : "");
}

static bool check_finite(const char *text, double value, Error *error)
{
    return isfinite(value) || error_set(error, ERROR_INPUT, "'%.80s' is too large", text);
}

static bool scan_number(const char *text, Decimal *decimal)
{
    const char *at = scan_decimal(skip_spaces(text), decimal);
    if (at == NULL) {
        return false;
    }
    at = skip_spaces(at);
    if (*at != '\0' && strchr("kKMG", *at) != NULL) {
        decimal->exponent += *at == 'G' ? 9 : 0;
        decimal->exponent += *at == 'M' ? 6 : 0;
        decimal->exponent += *at == 'k' || *at == 'K' ? 3 : 0;
        at++;
    }
    return *skip_spaces(at) == '\0';
}

bool parse_number(const char *text, double *value, Error *error)
{
    Decimal decimal;
    if (!scan_number(text, &decimal)) {
        return refuse(text, "a number", "12, 0.5, 1_000, 10k, 2M or 1e6", error);
    }
    *value = decimal_value(&decimal);
    return check_finite(text, *value, error);
}

/* Rewrites the digits as a plain whole number. */
static bool scan_whole(const char *text, Decimal *decimal, Error *error)
{
    if (!scan_number(text, decimal)) {
        return refuse(text, "a whole number", "12, 1_000, 10k, 2M or 1e6", error);
    }
    const char *point = strchr(decimal->digits, '.');
    if (point == NULL && decimal->exponent == 0) {
        return true;
    }
    const double value = decimal_value(decimal);
    if (point != NULL && decimal->exponent == 0 && strlen(point) == 4 && fabs(value) >= 1 &&
        fabs(value) < 1000) {
        return error_set(error, ERROR_INPUT,
                         "'%.80s' is ambiguous: the point may mark decimals or thousands; write a "
                         "whole number such as 1_000",
                         text);
    }
    if (value != floor(value)) {
        return error_set(error, ERROR_INPUT, "'%.80s' is not a whole number", text);
    }
    if (fabs(value) > 1e20 || (fabs(value) > LARGEST_EXACT_INTEGER && decimal->length > 15)) {
        return error_set(error, ERROR_INPUT, "'%.80s' is too large", text);
    }
    (void)snprintf(decimal->digits, sizeof decimal->digits, "%.0f", value);
    return true;
}

bool parse_integer(const char *text, int64_t *value, Error *error)
{
    Decimal decimal;
    if (!scan_whole(text, &decimal, error)) {
        return false;
    }
    errno = 0;
    *value = strtoll(decimal.digits, NULL, 10);
    return errno == 0 || error_set(error, ERROR_INPUT, "'%.80s' is too large", text);
}

bool parse_unsigned(const char *text, uint64_t *value, Error *error)
{
    Decimal decimal;
    if (!scan_whole(text, &decimal, error)) {
        return false;
    }
    if (decimal.digits[0] == '-') {
        return error_set(error, ERROR_INPUT, "'%.80s' is negative; write 0 or more", text);
    }
    errno = 0;
    *value = strtoull(decimal.digits, NULL, 10);
    return errno == 0 || error_set(error, ERROR_INPUT, "'%.80s' is too large", text);
}

bool check_format_version(const char *text, int32_t newest, Origin origin, Error *error)
{
    int64_t version = 0;
    if (!parse_integer(text, &version, error) || version < 1) {
        return error_at(error, ERROR_INPUT, origin,
                        "format_version: '%.80s' is not a format version; this one is %d", text,
                        newest);
    }
    return version <= newest ||
           error_at(error, ERROR_INPUT, origin,
                    "format_version %s is newer than this partsim, which reads up to version %d; "
                    "install a later release",
                    text, newest);
}

static bool is_among(const char *names, const char *word, size_t length)
{
    for (const char *name = names; *name != '\0'; name += strcspn(name, " ") + 1) {
        if (strcspn(name, " ") == length && strncasecmp(name, word, length) == 0) {
            return true;
        }
    }
    return false;
}

bool parse_boolean(const char *text, bool *value, Error *error)
{
    const char *word = skip_spaces(text);
    const size_t length = strcspn(word, " \t");
    *value = is_among("on true yes 1 ", word, length);
    if (*skip_spaces(word + length) != '\0' ||
        (!*value && !is_among("off false no 0 ", word, length))) {
        return error_set(error, ERROR_INPUT, "'%.80s' is neither on nor off", text);
    }
    return true;
}

bool parse_fraction(const char *text, double *value, Error *error)
{
    Decimal decimal;
    const char *at = scan_decimal(skip_spaces(text), &decimal);
    if (at != NULL && *skip_spaces(at) == '%') {
        decimal.exponent -= 2;
        at = skip_spaces(at) + 1;
    }
    if (at == NULL || *skip_spaces(at) != '\0') {
        return refuse(text, "a fraction", "0.05 or 5%", error);
    }
    *value = decimal_value(&decimal);
    return check_finite(text, *value, error);
}

static double unit_size(const Quantity *quantity, const char *name, size_t length)
{
    for (int32_t i = 0; i < quantity->unit_count; i++) {
        if (is_among(quantity->units[i].names, name, length)) {
            return quantity->units[i].size;
        }
    }
    return 0;
}

/* 0.7ms is 700000ns, although 0.7 has no exact double. */
static double in_base_units(double count, double size)
{
    const double product = count * size;
    const double whole = round(product);
    return size != 1 && fabs(product - whole) <= 1e-15 * fabs(product) ? whole : product;
}

static bool parse_quantity(const Quantity *quantity, const char *text, double bare_unit,
                           double *value, Error *error)
{
    Decimal decimal;
    const char *at = skip_spaces(text);
    const char *end = scan_decimal(at, &decimal);
    if (end != NULL && *skip_spaces(end) == '\0') {
        if (bare_unit == 0 && decimal_value(&decimal) != 0) {
            return error_set(error, ERROR_INPUT, "'%.80s' needs a unit, as in %s", text,
                             quantity->examples);
        }
        *value = in_base_units(decimal_value(&decimal), bare_unit);
        return check_finite(text, *value, error);
    }
    *value = 0;
    double larger = INFINITY;
    do {
        end = scan_decimal(at, &decimal);
        const char *name = end != NULL ? skip_spaces(end) : "";
        const size_t length = strcspn(name, " \t0123456789");
        const double size = unit_size(quantity, name, length);
        /* 1h 30min is a sum, so each unit is smaller than the last and nothing is negative. */
        if (size == 0 || size >= larger || (isfinite(larger) && (*value < 0 || !is_digit(*at)))) {
            return refuse(text, quantity->noun, quantity->examples, error);
        }
        *value += in_base_units(decimal_value(&decimal), size);
        larger = size;
        at = skip_spaces(name + length);
    } while (*at != '\0');
    return check_finite(text, *value, error);
}

bool parse_duration(const char *text, double bare_unit_ns, double *value_ns, Error *error)
{
    return parse_quantity(&TIME, text, bare_unit_ns, value_ns, error);
}

bool parse_bytes(const char *text, double bare_unit_bytes, double *value_bytes, Error *error)
{
    return parse_quantity(&BYTES, text, bare_unit_bytes, value_bytes, error);
}

NumberText format_number(double value)
{
    NumberText number;
    if (value == floor(value) && fabs(value) <= LARGEST_EXACT_INTEGER) {
        (void)snprintf(number.text, sizeof number.text, "%.0f", value + 0.0);
        return number;
    }
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value) {
            break;
        }
    }
    return number;
}

NumberText format_significant(double value, int32_t digits)
{
    NumberText rounded;
    (void)snprintf(rounded.text, sizeof rounded.text, "%.*g", digits < 17 ? digits : 17, value);
    return format_number(strtod(rounded.text, NULL));
}

static NumberText format_quantity(const Quantity *quantity, double value)
{
    if (value == 0) {
        return format_number(0);
    }
    const Unit *unit = &quantity->units[quantity->unit_count - 1];
    while (unit > quantity->units && !(unit->written && fmod(value, unit->size) == 0 &&
                                       value / unit->size * unit->size == value)) {
        unit--;
    }
    NumberText number = format_number(value / unit->size);
    const size_t length = strlen(number.text);
    (void)snprintf(number.text + length, sizeof number.text - length, "%.*s",
                   (int)strcspn(unit->names, " "), unit->names);
    return number;
}

NumberText format_duration(double value_ns)
{
    return format_quantity(&TIME, value_ns);
}

NumberText format_bytes(double value_bytes)
{
    return format_quantity(&BYTES, value_bytes);
}
