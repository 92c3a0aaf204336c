#include "import/log/draws.h"

#include "base/date.h"

#include <math.h>

enum {
    VALUE_DIGITS = 2,
    END_DIGITS = 3,
    STAND_IN_DIGITS = 15,
    MOST_LOOKED_BACK = 60,
    CLOSER_FACTOR = 3
};
#define HOUR_S 3600.0

static double latest_sample_s(const Drawer *drawer)
{
    double latest_s = 0;
    for (int32_t i = 0; i < drawer->outline->sample_count; i++) {
        latest_s = fmax(latest_s, drawer->outline->times_s[i]);
    }
    return latest_s > 0 ? latest_s : drawer->now_s;
}

static double sample_time_s(const Drawer *drawer, int32_t sample)
{
    return drawer->outline->times_s[sample] > 0 ? drawer->outline->times_s[sample] : drawer->now_s;
}

/* In any time zone. */
static bool begins_month(double time_s)
{
    const double midnight_s = round(time_s / SECONDS_PER_DAY) * SECONDS_PER_DAY;
    return fmod(time_s, 900) == 0 &&
           date_month_number(midnight_s - 1) != date_month_number(midnight_s);
}

static double shifted_month(const Drawer *drawer, double time_s, double logged_s)
{
    const double midnight_s = round(time_s / SECONDS_PER_DAY) * SECONDS_PER_DAY;
    return date_add_months(midnight_s,
                           date_month_number(drawer->now_s) - date_month_number(logged_s)) +
           time_s - midnight_s;
}

static Rounding rounding_for(const Series *series)
{
    return series->slot.use == USE_UPPER_END   ? ROUND_UP
           : series->slot.use == USE_LOWER_END ? ROUND_DOWN
                                               : ROUND_NEAREST;
}

/* A time that only has to be equal, such as a day of birth, keeps two digits of its age. */
static double constant_time_s(const Drawer *drawer, const Series *series, double time_s)
{
    static const double STEPS_S[] = {HOUR_S, 60, 1};
    const double logged_s = latest_sample_s(drawer);
    const bool is_origin = series->slot.use == USE_ORIGIN;
    if (series->slot.use == USE_VALUE && series_strategy(series) == PARTITION_NONE &&
        fabs(logged_s - time_s) > 100 * SECONDS_PER_DAY) {
        const double days = (logged_s - time_s) / SECONDS_PER_DAY;
        return (floor(drawer->now_s / SECONDS_PER_DAY) -
                fit_rounded((Scale){0}, days, VALUE_DIGITS, ROUND_NEAREST)) *
               SECONDS_PER_DAY;
    }
    if (begins_month(time_s) && !is_origin) {
        return shifted_month(drawer, time_s, logged_s);
    }
    time_s += (floor(drawer->now_s / SECONDS_PER_DAY) - floor(logged_s / SECONDS_PER_DAY)) *
              SECONDS_PER_DAY;
    for (int32_t i = 0; i < LENGTH_OF(STEPS_S); i++) {
        const double steps = time_s / STEPS_S[i];
        const double rounded_s =
            STEPS_S[i] * (rounding_for(series) == ROUND_UP ? ceil(steps) : floor(steps));
        if (known_bounds_agree(drawer->known, time_s, rounded_s)) {
            return rounded_s;
        }
    }
    return floor(time_s);
}

/* Of a number that is no stand-in. The end of a range loses at least its last digit. */
static int32_t digits_of(const Series *series, double number)
{
    if (series->slot.use == USE_VALUE) {
        return series->slot.is_measure && fabs(number) < 1000 ? END_DIGITS : VALUE_DIGITS;
    }
    return series->slot.use <= USE_ORIGIN && fabs(number) < 10000 ? VALUE_DIGITS : END_DIGITS;
}

static double median_of(const Drawer *drawer, const Series *series)
{
    return numbers_quantile(
        numbers_sorted(drawer->arena, series->numbers, drawer->outline->sample_count), 0.5);
}

static double rounded_number(const Drawer *drawer, const Series *series, double number)
{
    if (series->is_disguised || known_has_constant(drawer->known, series->typical) ||
        number == HOUR_S || number == SECONDS_PER_DAY) {
        return number;
    }
    return fit_rounded((Scale){.known = drawer->known, .unit = 1}, number,
                       digits_of(series, number), ROUND_NEAREST);
}

static bool share_column(const Series *left, const Series *right)
{
    return left->table == right->table && left->column == right->column;
}

/* Rounding both ends of a narrow range would close it, so its end keeps its distance. */
static double constant_number(const Drawer *drawer, const Series *series, double number)
{
    const Series *start = series > drawer->outline->series ? series - 1 : series;
    if (series->slot.use == USE_UPPER_END && start->slot.use == USE_LOWER_END &&
        start->kind == VALUE_NUMBER && !start->varies && share_column(series, start)) {
        const double from = median_of(drawer, start);
        const double end = rounded_number(drawer, start, from) +
                           fit_rounded((Scale){0}, number - from, VALUE_DIGITS, ROUND_NEAREST);
        if (known_bounds_agree(drawer->known, number, end)) {
            return end;
        }
    }
    return rounded_number(drawer, series, number);
}

double draw_constant(const Drawer *drawer, const Series *series)
{
    const double number = median_of(drawer, series);
    if (series->kind == VALUE_TIME) {
        return constant_time_s(drawer, series, number);
    }
    if (series->kind == VALUE_INTERVAL) {
        const double unit_s = fmod(number, SECONDS_PER_DAY) == 0 ? SECONDS_PER_DAY
                              : fmod(number, 60) == 0            ? 60
                                                                 : 1;
        return unit_s * fit_rounded((Scale){0}, number / unit_s, END_DIGITS, ROUND_NEAREST);
    }
    return constant_number(drawer, series, number);
}

static Numbers differences(const Drawer *drawer, const Series *series, const Series *base,
                           Arena *arena)
{
    const int32_t count = drawer->outline->sample_count;
    double *items = ARENA_NEW(arena, double, count);
    for (int32_t i = 0; i < count; i++) {
        const double from = base != NULL                 ? base->numbers[i]
                            : series->kind == VALUE_TIME ? sample_time_s(drawer, i)
                                                         : 0;
        items[i] = floor(series->numbers[i] - from + 1e-6);
    }
    return numbers_sorted(arena, items, count);
}

static double spread_of(Numbers numbers)
{
    return numbers_quantile(numbers, 0.9) - numbers_quantile(numbers, 0.1);
}

bool draw_keeps_distance(const Drawer *drawer, const Series *series, const Series *base)
{
    return spread_of(differences(drawer, series, base, drawer->arena)) <
           spread_of(differences(drawer, series, NULL, drawer->arena)) / CLOSER_FACTOR;
}

Series *draw_find_base(const Drawer *drawer, const Series *series)
{
    Arena scratch = {0};
    Series *best = NULL;
    double least = spread_of(differences(drawer, series, NULL, &scratch)) / CLOSER_FACTOR;
    int32_t looked = 0;
    for (int64_t at = series - drawer->outline->series - 1; at >= 0 && looked < MOST_LOOKED_BACK;
         at--) {
        Series *other = &drawer->outline->series[at];
        looked++;
        if (other->kind != series->kind || !other->varies ||
            (series->kind == VALUE_NUMBER && !share_column(series, other))) {
            continue;
        }
        const Numbers distances = differences(drawer, series, other, &scratch);
        /* A range must not end before it begins. */
        const bool ends_range = looked == 1 && share_column(series, other) &&
                                series->table != NULL && distances.items[0] >= 0 &&
                                series->slot.use != USE_VALUE && other->slot.use != USE_VALUE;
        if (distances.count > 2 && (spread_of(distances) < least || ends_range)) {
            least = fmin(least, spread_of(distances));
            best = other->leader;
        }
    }
    arena_free(&scratch);
    return best;
}

bool draw_is_monthly(const Drawer *drawer, const Series *series)
{
    bool is_monthly = series->kind == VALUE_TIME && series->varies;
    for (int32_t i = 0; is_monthly && i < drawer->outline->sample_count; i++) {
        is_monthly = isnan(series->numbers[i]) || begins_month(series->numbers[i]);
    }
    return is_monthly;
}

double draw_shifted_month(const Drawer *drawer, const Series *series, int32_t sample)
{
    return isnan(series->numbers[sample])
               ? draw_constant(drawer, series)
               : shifted_month(drawer, series->numbers[sample], sample_time_s(drawer, sample));
}

/* The longest usual step that lies between all of them, and where its multiples begin. */
static double step_of_times(Numbers times, double *phase_s)
{
    static const double STEPS_S[] = {7 * SECONDS_PER_DAY, SECONDS_PER_DAY, HOUR_S, 60};
    for (int32_t i = 0; i < LENGTH_OF(STEPS_S); i++) {
        *phase_s = floor(times.items[0] - floor(times.items[0] / STEPS_S[i]) * STEPS_S[i]);
        /* A time zone moves midnight by quarters of an hour, and a range may end a second early. */
        bool fits = fmod(*phase_s + 1, fmin(900, STEPS_S[i])) < 2;
        for (int32_t j = 0; fits && j < times.count; j++) {
            fits = fmod(floor(times.items[j]) - *phase_s, STEPS_S[i]) == 0;
        }
        if (fits) {
            return STEPS_S[i];
        }
    }
    *phase_s = 0;
    return 1;
}

static const char *lengths_expression(Drawer *drawer, Numbers lengths, bool is_time)
{
    Scale scale = {.unit = 1};
    if (is_time) {
        scale.unit = step_of_times(lengths, &scale.origin);
    }
    for (int32_t i = 0; i < lengths.count; i++) {
        lengths.items[i] = floor((lengths.items[i] - scale.origin) / scale.unit);
    }
    return fit_expression(drawer->arena, scale, lengths, true, &drawer->commands);
}

static const char *time_expression(Drawer *drawer, const Series *series)
{
    const int32_t count = drawer->outline->sample_count;
    double phase_s = 0;
    const double step_s =
        step_of_times(numbers_sorted(drawer->arena, series->numbers, count), &phase_s);
    double *steps = ARENA_NEW(drawer->arena, double, count);
    for (int32_t i = 0; i < count; i++) {
        steps[i] = floor((series->numbers[i] - phase_s) / step_s) -
                   floor((sample_time_s(drawer, i) - phase_s) / step_s);
    }
    const Scale scale = {drawer->known,
                         phase_s + floor((drawer->now_s - phase_s) / step_s) * step_s, step_s, 0};
    return fit_expression(drawer->arena, scale, numbers_sorted(drawer->arena, steps, count), true,
                          &drawer->commands);
}

const char *draw_expression(Drawer *drawer, const Series *series, bool is_time)
{
    Arena *arena = drawer->arena;
    if (series->base != NULL) {
        return arena_printf(
            arena, ":%s + %s", series->base->variable,
            lengths_expression(drawer, differences(drawer, series, series->base, arena), is_time));
    }
    if (!series->varies && series->kind != VALUE_ARRAY) {
        return arena_string(arena, format_number(draw_constant(drawer, series)).text);
    }
    if (is_time) {
        return time_expression(drawer, series);
    }
    const Numbers numbers = numbers_sorted(arena, series->numbers, drawer->outline->sample_count);
    if (series->kind == VALUE_INTERVAL) {
        return lengths_expression(drawer, numbers, true);
    }
    Scale scale = {drawer->known, 0, 1,
                   series->is_disguised ? STAND_IN_DIGITS
                                        : digits_of(series, numbers.items[numbers.count - 1])};
    for (int32_t i = 0; i < numbers.count; i++) {
        scale.unit = numbers.items[i] != floor(numbers.items[i]) && fabs(numbers.items[i]) < 100
                         ? 0.001
                         : scale.unit;
    }
    for (int32_t i = 0; i < numbers.count; i++) {
        numbers.items[i] = round(fmax(-4e18, fmin(4e18, numbers.items[i] / scale.unit)));
    }
    return fit_expression(arena, scale, numbers,
                          series_strategy(series) == PARTITION_RANGE ||
                              series->slot.use != USE_VALUE,
                          &drawer->commands);
}
