#include "import/log/fit.h"

#include "base/number.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BOUND_DIGITS = 3, ALL_DIGITS = 15 };
/* pgbench takes no less. */
#define LEAST_EXPONENT 1.001

double fit_rounded(Scale scale, double number, int32_t digits, Rounding rounding)
{
    for (; fabs(number) > 1e-15 && digits <= ALL_DIGITS; digits++) {
        const double exponent = floor(log10(fabs(number))) + 1 - digits;
        const double power = pow(10, fabs(exponent));
        const double steps = exponent < 0 ? number * power : number / power;
        const double whole = rounding == ROUND_NEAREST ? round(steps)
                             : rounding == ROUND_DOWN  ? floor(steps + 1e-9)
                                                       : ceil(steps - 1e-9);
        const double rounded = exponent < 0 ? whole / power : whole * power;
        if (scale.known == NULL ||
            known_bounds_agree(scale.known, scale.origin + scale.unit * number,
                               scale.origin + scale.unit * rounded)) {
            return rounded;
        }
    }
    return digits > ALL_DIGITS ? number : 0;
}

Numbers numbers_sorted(Arena *arena, const double *items, int32_t count)
{
    Numbers numbers = {ARENA_NEW(arena, double, count + 1), 0};
    for (int32_t i = 0; i < count; i++) {
        if (!isnan(items[i])) {
            numbers.items[numbers.count++] = items[i];
        }
    }
    numbers.count += numbers.count == 0;
    gsl_sort(numbers.items, 1, (size_t)numbers.count);
    return numbers;
}

double numbers_quantile(Numbers numbers, double share)
{
    return numbers.items[(int32_t)round(share * (numbers.count - 1))];
}

static double width_of(Numbers numbers)
{
    return numbers.items[numbers.count - 1] - numbers.items[0] + 1;
}

/* Kolmogorov and Smirnov's test, which a uniform sample fails about once in a thousand times. */
bool fit_is_uniform(Numbers numbers)
{
    double distance = 0;
    for (int32_t i = 0; i < numbers.count; i++) {
        const double below = (numbers.items[i] - numbers.items[0]) / width_of(numbers);
        distance = fmax(distance, fmax(below - (double)i / numbers.count,
                                       (i + 1.0) / numbers.count - below - 1 / width_of(numbers)));
    }
    return numbers.count < FEWEST_FOR_A_SHAPE || distance < 1.95 / sqrt(numbers.count);
}

static double share_of_first(double values, double exponent)
{
    enum { SUMMED = 20 };
    double sum = 0;
    for (int32_t k = 1; k <= SUMMED && k <= values; k++) {
        sum += pow(k, -exponent);
    }
    if (values > SUMMED) {
        sum += (pow(SUMMED + 0.5, 1 - exponent) - pow(values + 0.5, 1 - exponent)) / (exponent - 1);
    }
    return 1 / sum;
}

double fit_zipf_exponent(double top, double count, double values)
{
    const double expected = count / values;
    if (top < 6 || top < 2 * expected + 5 * sqrt(expected) ||
        top / count < share_of_first(values, LEAST_EXPONENT) / 2) {
        return 0;
    }
    double exponent = LEAST_EXPONENT;
    for (int32_t step = 1; step <= 80 && share_of_first(values, exponent) < top / count; step++) {
        exponent = 1 + 0.05 * step;
    }
    return exponent;
}

static double commonest_count(Numbers numbers)
{
    int32_t most = 0;
    for (int32_t i = 0, run = 0; i < numbers.count; i++) {
        run = i > 0 && numbers.items[i] == numbers.items[i - 1] ? run + 1 : 1;
        most = run > most ? run : most;
    }
    return most;
}

int32_t numbers_distinct(Numbers numbers)
{
    int32_t distinct = 1;
    for (int32_t i = 1; i < numbers.count; i++) {
        distinct += numbers.items[i] != numbers.items[i - 1];
    }
    return distinct;
}

/* Many different values that lie close together get enough digits to show where. */
static int32_t digits_for(Scale scale, Numbers numbers)
{
    const double largest = fmax(fabs(numbers.items[0]), fabs(numbers.items[numbers.count - 1]));
    const double needed = 2 + ceil(log10((largest + 1) / width_of(numbers)));
    if (numbers_distinct(numbers) >= FEWEST_FOR_A_SHAPE) {
        return (int32_t)fmax(BOUND_DIGITS, fmin(needed, ALL_DIGITS));
    }
    return scale.digits_of_few > 0 ? scale.digits_of_few : BOUND_DIGITS;
}

static double bound_at(Scale scale, Numbers numbers, double share)
{
    return round(fit_rounded(scale, numbers_quantile(numbers, share), digits_for(scale, numbers),
                             ROUND_NEAREST));
}

static const char *between(Arena *arena, double low, double high)
{
    return low >= high ? arena_printf(arena, "%.0f", low)
                       : arena_printf(arena, "random(%.0f, %.0f)", low, high);
}

/* Uniform between each two of these percentiles, which follows a preference for recent keys. */
static const char *by_percentiles(Arena *arena, Scale scale, Numbers numbers, Text *commands)
{
    static const int32_t PERCENTS[] = {0, 3, 10, 25, 50, 75, 90, 97, 100};
    text_append(commands, "\\set percentile random(1, 100)\n");
    const char *arms = "";
    const char *last = NULL;
    for (int32_t i = 1; i < LENGTH_OF(PERCENTS); i++) {
        const char *draw = between(arena, bound_at(scale, numbers, PERCENTS[i - 1] / 100.0),
                                   bound_at(scale, numbers, PERCENTS[i] / 100.0));
        if (last != NULL && strcmp(last, draw) != 0) {
            arms = arena_printf(arena, "%s when :percentile <= %d then %s", arms, PERCENTS[i - 1],
                                last);
        }
        last = draw;
    }
    return *arms != '\0' ? arena_printf(arena, "(case%s else %s end)", arms, last) : last;
}

static const char *draw_of(Arena *arena, Scale scale, Numbers numbers, bool keeps_places,
                           Text *commands)
{
    const double low = bound_at(scale, numbers, 0);
    const double high = bound_at(scale, numbers, 1);
    const double width = width_of(numbers) - 1;
    /* Rounding must not turn a narrow range of large numbers into one of them. */
    if (high - low < width / 2) {
        return between(arena, low, low + fit_rounded((Scale){0}, width, 1, ROUND_DOWN));
    }
    const double exponent =
        keeps_places ? 0 : fit_zipf_exponent(commonest_count(numbers), numbers.count, width + 1);
    if (exponent > 0) {
        return arena_printf(arena, "random_zipfian(%.0f, %.0f, %s)", low, high,
                            format_significant(exponent, 4).text);
    }
    return fit_is_uniform(numbers) ? between(arena, low, high)
                                   : by_percentiles(arena, scale, numbers, commands);
}

const char *fit_expression(Arena *arena, Scale scale, Numbers numbers, bool keeps_places,
                           Text *commands)
{
    if (width_of(numbers) == 1) {
        return arena_string(
            arena, format_number(scale.origin + scale.unit * bound_at(scale, numbers, 0)).text);
    }
    const char *draw = draw_of(arena, scale, numbers, keeps_places, commands);
    if (scale.unit != 1) {
        draw = arena_printf(arena, "%s * %s", format_number(scale.unit).text, draw);
    }
    return scale.origin != 0 ? arena_printf(arena, "%.0f + %s", scale.origin, draw) : draw;
}
