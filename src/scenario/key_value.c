/* A key's value: from text to a checked number, and back to one spelling. */
#include "scenario/keys.h"

#include "base/date.h"
#include "scenario/script.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define DAY_NS (SECONDS_PER_DAY * NS_PER_S)
#define MONTH_NS (SECONDS_PER_MONTH * NS_PER_S)
/* The range of pgbench's random_zipfian. */
#define LEAST_EXPONENT 1.001
#define MOST_EXPONENT 1000.0
#define USUAL_EXPONENT 1.1

enum { MONTHS_PER_YEAR = 12, DAYS_PER_WEEK = 7 };

static const char *format_period(Arena *arena, double period_ns)
{
    const double months = period_ns / MONTH_NS;
    const double days = period_ns / DAY_NS;
    if (period_ns > 0 && days == DAYS_PER_WEEK) {
        return "1 week";
    }
    if (period_ns > 0 && months == floor(months)) {
        return fmod(months, MONTHS_PER_YEAR) == 0
                   ? arena_counted(arena, months / MONTHS_PER_YEAR, "year")
                   : arena_counted(arena, months, "month");
    }
    return period_ns > 0 && days == floor(days)
               ? arena_counted(arena, days, "day")
               : arena_string(arena, format_duration(period_ns).text);
}

const char *key_format(Arena *arena, const Key *key, double number)
{
    switch (key->type) {
    case KEY_TYPE_PERIOD:
        return format_period(arena, number);
    case KEY_TYPE_DURATION:
        return number > 366 * DAY_NS ? format_period(arena, number)
                                     : arena_string(arena, format_duration(number).text);
    case KEY_TYPE_BYTES:
        return arena_string(arena, format_bytes(number).text);
    case KEY_TYPE_DATE:
        return arena_string(arena, format_date(number).text);
    default:
        return arena_string(arena, format_number(number).text);
    }
}

static void describe_bare_unit(const Key *key, Text *text)
{
    if (key->bare_unit > 0 && key->type != KEY_TYPE_COST) {
        const NumberText unit = key->type == KEY_TYPE_BYTES ? format_bytes(key->bare_unit)
                                                            : format_duration(key->bare_unit);
        text_printf(text, "; a bare number counts %s", unit.text + (unit.text[0] == '1' ? 1 : 0));
    }
}

void key_describe(const Key *key, Text *text)
{
    static const char *const TYPES_IN_WORDS[] = {
        [KEY_TYPE_INTEGER] = "a whole number",
        [KEY_TYPE_NUMBER] = "a number",
        [KEY_TYPE_FRACTION] = "a fraction or a percentage",
        [KEY_TYPE_DURATION] = "a duration",
        [KEY_TYPE_PERIOD] = "a duration or calendar months",
        [KEY_TYPE_BYTES] = "a size",
        [KEY_TYPE_DATE] = "a date",
        [KEY_TYPE_COST] = "a factor or a value",
        [KEY_TYPE_BOOLEAN] = "on or off",
        [KEY_TYPE_CHOICE] = "a variant or a number",
        [KEY_TYPE_SEED] = "a whole number of up to 64 bits",
        [KEY_TYPE_DISTRIBUTION] = "uniform, zipfian, zipfian EXPONENT, latest or fixed KEY",
        [KEY_TYPE_VERSION] = "a version that `partsim list` shows",
        [KEY_TYPE_MACHINE] = "a shipped profile or a file",
        [KEY_TYPE_PATH] = "a file",
        [KEY_TYPE_PATHS] = "files, separated by commas",
        [KEY_TYPE_NAMES] = "SQL names",
        [KEY_TYPE_SQL] = "SQL",
        [KEY_TYPE_TEXT] = "text",
    };
    if (key->type == KEY_TYPE_INTEGER && key->minimum == key->maximum) {
        text_printf(text, "only %.0f", key->minimum);
        return;
    }
    Arena arena = {0};
    if (key->type == KEY_TYPE_CHOICE && key->choices != NULL) {
        words_join(words_split(&arena, key->choices, ' '), ", ", text);
    } else {
        text_append(text, TYPES_IN_WORDS[key->type]);
    }
    if (key->multiple_of > 1) {
        text_printf(text, ", a multiple of %d", key->multiple_of);
    }
    if (key_is_numeric(key) && key->type != KEY_TYPE_DATE) {
        text_printf(text, ", %s ", key_format(&arena, key, key->minimum));
        const double power = log10(key->maximum);
        if (isinf(key->maximum)) {
            text_append(text, "or more");
        } else if (power >= 9 && power == floor(power) && key->type != KEY_TYPE_DURATION) {
            text_printf(text, "to 1e%.0f", power);
        } else {
            text_printf(text, "to %s", key_format(&arena, key, key->maximum));
        }
    }
    describe_bare_unit(key, text);
    arena_free(&arena);
}

static bool parse_period(const char *text, KeyValue *value, Error *error)
{
    static const char *const NAMED[][2] = {
        {"hourly", "1h"},      {"daily", "1d"},     {"weekly", "1w"}, {"monthly", "1mon"},
        {"quarterly", "3mon"}, {"yearly", "1year"}, {"none", "0"},
    };
    for (int32_t i = 0; i < LENGTH_OF(NAMED); i++) {
        text = same_ignoring_case(text, NAMED[i][0]) ? NAMED[i][1] : text;
    }
    if (!parse_duration(text, 0, &value->number, error)) {
        return false;
    }
    const double months = value->number / MONTH_NS;
    value->months = months == floor(months) && fabs(months) < INT32_MAX ? (int32_t)months : 0;
    return true;
}

static bool parse_cost(Arena *arena, const Key *key, const char *text, KeyValue *value,
                       Error *error)
{
    const size_t length = strlen(text);
    if (length > 1 && (lower_case(text[length - 1]) == 'x' || ends_with(text, "\u00d7"))) {
        value->form = 1;
        const size_t mark = ends_with(text, "\u00d7") ? strlen("\u00d7") : 1;
        return parse_number(arena_substring(arena, text, length - mark), &value->number, error);
    }
    if (key->cost_kind == COST_KIND_RATIO) {
        return parse_fraction(text, &value->number, error);
    }
    if (key->cost_kind == COST_KIND_BYTES) {
        return parse_bytes(text, 1, &value->number, error);
    }
    return parse_number(text, &value->number, error) ||
           parse_duration(text, 1, &value->number, error);
}

static bool parse_numeric(Arena *arena, const Key *key, const char *text, KeyValue *value,
                          Error *error)
{
    int64_t whole = 0;
    switch (key->type) {
    case KEY_TYPE_INTEGER:
        if (!parse_integer(text, &whole, error)) {
            return false;
        }
        value->number = (double)whole;
        return true;
    case KEY_TYPE_FRACTION:
        return parse_fraction(text, &value->number, error);
    case KEY_TYPE_DURATION:
        return parse_duration(text, key->bare_unit, &value->number, error);
    case KEY_TYPE_PERIOD:
        return parse_period(text, value, error);
    case KEY_TYPE_BYTES:
        return parse_bytes(text, key->bare_unit, &value->number, error);
    case KEY_TYPE_DATE:
        return parse_date(text, &value->number, error);
    case KEY_TYPE_COST:
        return parse_cost(arena, key, text, value, error);
    default:
        return parse_number(text, &value->number, error);
    }
}

static bool check_range(const Key *key, const char *text, double number, Error *error)
{
    if (key->type == KEY_TYPE_DATE ||
        (number >= key->minimum && number <= key->maximum &&
         (key->multiple_of <= 1 || fmod(number, key->multiple_of) == 0))) {
        return true;
    }
    Text accepted = {0};
    key_describe(key, &accepted);
    (void)error_set(error, ERROR_INPUT, "%.80s is out of range; write %s", text,
                    text_string(&accepted));
    text_free(&accepted);
    return false;
}

/* Case does not matter, nor whether words are joined by - or _. */
static int32_t find_choice(Words choices, const char *text)
{
    for (int32_t i = 0; i < choices.count; i++) {
        const char *a = choices.items[i];
        const char *b = text;
        while (*a != '\0' && *b != '\0' &&
               (*a == lower_case(*b) || (strchr("-_", *a) != NULL && strchr("-_ ", *b) != NULL))) {
            a++;
            b++;
        }
        if (*a == '\0' && *b == '\0') {
            return i;
        }
    }
    return -1;
}

static bool parse_choice(Arena *arena, const Key *key, const char *text, KeyValue *value,
                         Error *error)
{
    const Words choices = words_split(arena, key->choices != NULL ? key->choices : "", ' ');
    int32_t position = find_choice(choices, text);
    bool on = position >= 0;
    if (key->type == KEY_TYPE_BOOLEAN) {
        if (!on && !parse_boolean(text, &on, error)) {
            return false;
        }
        value->number = on ? 1 : 0;
        value->text = on ? "on" : "off";
        value->text = position >= 0 ? choices.items[position] : value->text;
        return true;
    }
    if (position < 0 && parse_boolean(text, &on, error)) {
        position = words_find(choices, on ? "on" : "off");
    }
    if (position < 0) {
        (void)error_set(error, ERROR_INPUT, "unknown value '%.80s'", text);
        error_suggest(error, choices, text);
        return false;
    }
    value->number = position;
    value->text = choices.items[position];
    return true;
}

static bool parse_distribution(Arena *arena, const char *text, KeyValue *value, Error *error)
{
    const Words kinds = words_split(arena, "uniform zipfian latest fixed", ' ');
    size_t length = 0;
    while (is_letter(text[length])) {
        length++;
    }
    const char *name = arena_substring(arena, text, length);
    value->form = length > 0 ? words_find(kinds, name) : (int32_t)DISTRIBUTION_FIXED;
    if (value->form < 0) {
        (void)error_set(error, ERROR_INPUT, "unknown distribution '%.80s'", text);
        error_suggest(error, kinds, name);
        return false;
    }
    const char *rest = skip_spaces(text + length);
    const size_t bracket = rest[0] == '(' && ends_with(rest, ")") ? 1 : 0;
    const size_t skipped = rest[0] == ':' || rest[0] == '=' ? 1 : bracket;
    const char *parameter = arena_trimmed(arena, rest + skipped, strlen(rest) - skipped - bracket);
    value->text = kinds.items[value->form];
    if (value->form == DISTRIBUTION_UNIFORM || value->form == DISTRIBUTION_LATEST) {
        return parameter[0] == '\0' ||
               error_set(error, ERROR_INPUT, "%s takes no parameter", value->text);
    }
    if (value->form == DISTRIBUTION_ZIPFIAN && parameter[0] == '\0') {
        value->number = USUAL_EXPONENT;
    } else if (!(value->form == DISTRIBUTION_FIXED &&
                 parse_date(parameter, &value->number, error)) &&
               !parse_number(parameter, &value->number, error)) {
        return false;
    }
    value->text = arena_printf(arena, "%s %s", value->text, format_number(value->number).text);
    return value->form == DISTRIBUTION_FIXED ||
           (value->number >= LEAST_EXPONENT && value->number <= MOST_EXPONENT) ||
           error_set(error, ERROR_INPUT, "the exponent must be from %g to %g, as in pgbench",
                     LEAST_EXPONENT, MOST_EXPONENT);
}

bool key_parse(Arena *arena, const Key *key, const char *text, KeyValue *value, Error *error)
{
    *value = (KeyValue){
        .text = key->type == KEY_TYPE_SQL ? arena_string(arena, text)
                                          : arena_trimmed(arena, text, strlen(text)),
    };
    text = value->text;
    if (key_is_numeric(key)) {
        if (!parse_numeric(arena, key, text, value, error) ||
            !check_range(key, text, value->number, error)) {
            return false;
        }
        value->text = key_format(arena, key, value->number);
        if (key->type == KEY_TYPE_COST && value->form == 1) {
            value->text = arena_printf(arena, "%sx", value->text);
        } else if (key->type == KEY_TYPE_DATE && strchr(text, ':') != NULL &&
                   strchr(value->text, ':') == NULL) {
            value->text = arena_printf(arena, "%s 00:00:00", value->text);
        }
        return true;
    }
    if (*skip_spaces(text) == '\0' && (key->type != KEY_TYPE_TEXT || key->id == KEY_SCRIPTS)) {
        return error_set(error, ERROR_INPUT, "the value is empty; write one, or leave the key out");
    }
    if (key->type == KEY_TYPE_BOOLEAN || key->type == KEY_TYPE_CHOICE) {
        return parse_choice(arena, key, text, value, error);
    }
    if (key->type == KEY_TYPE_SEED) {
        uint64_t seed = 0;
        const bool valid = parse_unsigned(text, &seed, error);
        value->text = arena_printf(arena, "%" PRIu64, seed);
        value->number = (double)seed;
        return valid;
    }
    return key->type != KEY_TYPE_DISTRIBUTION || parse_distribution(arena, text, value, error);
}
