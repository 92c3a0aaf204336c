/* Numbers, units, dates and suggestions. */
#include "base/date.h"
#include "support/messages.h"

#include <gsl/gsl_rng.h>

typedef struct {
    const char *text;
    double value;
} Reading;

static void numbers_are_read_as_people_mean_them(void **state)
{
    static const Reading READINGS[] = {
        {"010", 10},     {"08", 8},      {"1e6", 1e6},  {"10k", 1e4}, {"1.1k", 1100},
        {"2.5M", 2.5e6}, {"1_000", 1e3}, {" 12\t", 12}, {"+7", 7},    {"-3", -3},
        {"10 K", 1e4},   {"1.0", 1},     {"1E+3", 1e3}, {"3G", 3e9},
    };
    Error *error = &((Workspace *)*state)->error;
    for (int32_t i = 0; i < LENGTH_OF(READINGS); i++) {
        double number = 0;
        int64_t whole = 0;
        assert_done(parse_number(READINGS[i].text, &number, error), error);
        assert_done(parse_integer(READINGS[i].text, &whole, error), error);
        assert_near(number, READINGS[i].value, 0);
        assert_near((double)whole, READINGS[i].value, 0);
    }
}

static void nothing_is_cut_from_a_number(void **state)
{
    static const char *const REFUSED[][2] = {
        {"", "empty"},
        {"abc", "not a"},
        {"12abc", "not a"},
        {"1,5", "ambiguous"},
        {"1,000", "ambiguous"},
        {"1.000", "ambiguous"},
        {"1 000", "not a"},
        {"0x10", "not a"},
        {"nan", "not a"},
        {"inf", "not a"},
        {"1.5", "whole"},
        {"1__0", "not a"},
        {"1;2", "comment"},
        {"10m", "not a"},
        {"1e", "not a"},
        {"1e999", "too large"},
        {"9223372036854775808", "too large"},
    };
    Error *error = &((Workspace *)*state)->error;
    for (int32_t i = 0; i < LENGTH_OF(REFUSED); i++) {
        int64_t whole = 0;
        assert_false(parse_integer(REFUSED[i][0], &whole, error));
        assert_int_equal(error->kind, ERROR_INPUT);
        assert_mentions(error->message, REFUSED[i][1]);
    }
    uint64_t seed = 0;
    assert_true(parse_unsigned("18446744073709551615", &seed, error));
    assert_true(seed == UINT64_MAX);
    assert_false(parse_unsigned("-1", &seed, error));
}

static void durations_and_sizes_take_units(void **state)
{
    static const Reading DURATIONS[] = {
        {"200us", 2e5},       {"200 \u00b5s", 2e5},  {"0.7ms", 7e5},         {"5 min", 3e11},
        {"1h 30min", 5.4e12}, {"90 Days", 7.776e15}, {"2 weeks", 1.2096e15}, {"250", 2.5e8},
    };
    Error *error = &((Workspace *)*state)->error;
    double value = 0;
    for (int32_t i = 0; i < LENGTH_OF(DURATIONS); i++) {
        assert_done(parse_duration(DURATIONS[i].text, NS_PER_MS, &value, error), error);
        assert_near(value, DURATIONS[i].value, 0);
    }
    assert_false(parse_duration("300", 0, &value, error));
    assert_mentions(error->message, "needs a unit");
    assert_false(parse_duration("5m", 0, &value, error));
    assert_false(parse_duration("5s 5s", 0, &value, error));
    assert_false(parse_duration("1h 30", NS_PER_S, &value, error));
    assert_true(parse_bytes("512MB", 0, &value, error));
    assert_near(value, 536870912, 0);
    assert_true(parse_bytes("16384", 8192, &value, error));
    assert_string_equal(format_bytes(value).text, "128MB");
    assert_true(parse_fraction("2.5 %", &value, error));
    assert_near(value, 0.025, 0);
}

static void booleans_are_whole_words(void **state)
{
    Error *error = &((Workspace *)*state)->error;
    bool value = false;
    assert_true(parse_boolean("ON", &value, error) && value);
    assert_true(parse_boolean("Off", &value, error) && !value);
    assert_true(parse_boolean("yes", &value, error) && value);
    assert_false(parse_boolean("nan", &value, error));
    assert_false(parse_boolean("on off", &value, error));
    assert_false(parse_boolean("", &value, error));
}

static void formatted_values_read_back_exactly(void **state)
{
    Error *error = &((Workspace *)*state)->error;
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    for (int32_t i = 0; i < 5000; i++) {
        const double drawn = gsl_rng_uniform(random) * pow(10, gsl_rng_uniform(random) * 24 - 6);
        const double written = i % 2 == 0 ? drawn : 1000 * round(drawn);
        double back = 0;
        assert_done(parse_number(format_number(written).text, &back, error), error);
        assert_near(back, written, 0);
        assert_done(parse_duration(format_duration(written).text, 0, &back, error), error);
        assert_near(back, written, 0);
        assert_done(parse_bytes(format_bytes(written).text, 0, &back, error), error);
        assert_near(back, written, 0);
    }
    gsl_rng_free(random);
    assert_string_equal(format_number(1e6).text, "1000000");
    assert_string_equal(format_significant(123456.7, 3).text, "123000");
}

/* The expected values are those of `date -u -d DATE +%s`. */
static void dates_agree_with_the_calendar(void **state)
{
    static const Reading DATES[] = {
        {"1970-01-01", 0},
        {"2026-01-01", 1767225600},
        {"2024-02-29 12:30", 1709209800},
        {"2024-02-29T12:30:15+02:00", 1709202615},
        {"1969-12-31 23:59:59Z", -1},
    };
    Error *error = &((Workspace *)*state)->error;
    double seconds = 0;
    for (int32_t i = 0; i < LENGTH_OF(DATES); i++) {
        assert_done(parse_date(DATES[i].text, &seconds, error), error);
        assert_near(seconds, DATES[i].value, 0);
    }
    assert_false(parse_date("2026-02-29", &seconds, error));
    assert_false(parse_date("01/02/2026", &seconds, error));
    assert_false(parse_date("2026-01-01 noon", &seconds, error));
    assert_true(parse_date("2024-01-31 06:00", &seconds, error));
    assert_string_equal(format_date(date_add_months(seconds, 1)).text, "2024-02-29 06:00:00");
    assert_string_equal(format_date(date_add_months(seconds, -14)).text, "2022-11-30 06:00:00");
}

static void slips_get_the_nearest_word(void **state)
{
    Arena *arena = &((Workspace *)*state)->arena;
    const Words words = words_split(arena, "clients, (a, b), \"x,y\", partitions, protocol", ',');
    assert_int_equal(words.count, 5);
    assert_string_equal(words.items[1], "(a, b)");
    assert_string_equal(words_nearest(words, "partitons"), "partitions");
    assert_string_equal(words_nearest(words, "cleints"), "clients");
    assert_null(words_nearest(words, "banana"));
    assert_int_equal(word_distance("kitten", "sitting"), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_as_people_mean_them),
        cmocka_unit_test(nothing_is_cut_from_a_number),
        cmocka_unit_test(durations_and_sizes_take_units),
        cmocka_unit_test(booleans_are_whole_words),
        cmocka_unit_test(formatted_values_read_back_exactly),
        cmocka_unit_test(dates_agree_with_the_calendar),
        cmocka_unit_test(slips_get_the_nearest_word),
    };
    return cmocka_run_group_tests(tests, workspace_open, workspace_close);
}
