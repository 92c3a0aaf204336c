/* cmocka with the headers it needs, and a comparison of doubles that refuses NaN. */
#ifndef PARTSIM_TESTS_CHECK_H
#define PARTSIM_TESTS_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static inline void check_between(double value, double low, double high, const char *expression,
                                 const char *file, int line)
{
    if (!(value >= low && value <= high)) {
        print_error("%s is %.10g, not in [%.10g, %.10g]\n", expression, value, low, high);
        _fail(file, line);
    }
}

static inline void check_near(double value, double expected, double relative,
                              const char *expression, const char *file, int line)
{
    const double margin = fabs(expected) * relative;
    check_between(value, expected - margin, expected + margin, expression, file, line);
}

#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, expected, relative)                                                     \
    check_near(value, expected, relative, #value, __FILE__, __LINE__)

#endif
