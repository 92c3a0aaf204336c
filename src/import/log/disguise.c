#include "import/log/disguise.h"

#include "base/number.h"
#include "import/log/fit.h"
#include "import/log/values.h"

#include <math.h>

enum { MOST_TRIES = 20 };

static bool is_data(const Outline *outline, const Series *series)
{
    if (series->slot.use == USE_SETTING_VALUE) {
        const char *name = series > outline->series ? series[-1].typical : NULL;
        return name == NULL || strchr(name, '.') != NULL;
    }
    /* What is no time itself and leads to one is a span. */
    return series->slot.use == USE_VALUE && !series->slot.is_measure &&
           (series->table == NULL || !type_is_time(series_column(series)->type.kind));
}

/* A few values that fill their range, as in 1 to 8, are a distribution. So are a few calls that
 * each had another. */
static bool repeats_a_few(Numbers numbers)
{
    const int32_t distinct = numbers_distinct(numbers);
    const double width = numbers.items[numbers.count - 1] - numbers.items[0];
    return distinct == 1 || (distinct < FEWEST_FOR_A_SHAPE && numbers.count >= 2 * distinct &&
                             (distinct == 2 || width >= 2 * distinct));
}

static bool is_schemas(const Known *known, double number)
{
    return known_has_constant(known, format_number(number).text);
}

static double stand_in_for(const Known *known, json_t *ordinals, double number,
                           bool keeps_partition)
{
    if (isnan(number) || (fabs(number) < 10 && number == floor(number)) ||
        is_schemas(known, number)) {
        return number;
    }
    char key[32];
    (void)snprintf(key, sizeof key, "%.17g", number);
    if (json_object_get(ordinals, key) == NULL) {
        json_object_set_new_nocheck(ordinals, key,
                                    json_integer((json_int_t)json_object_size(ordinals) + 1));
    }
    const double ordinal = (double)json_integer_value(json_object_get(ordinals, key));
    const double power = pow(10, floor(log10(fabs(number))));
    /* Under twice the power, it fits every type that the number did. */
    const double step = power < 10 ? power / 10 : 1;
    double stand_in = copysign(power + fmod(ordinal * step, power), number);
    /* A value of a list partition would lead there. */
    for (int32_t i = 0; i < MOST_TRIES && is_schemas(known, stand_in); i++) {
        stand_in += step;
    }
    if (!keeps_partition || known_bounds_agree(known, number, stand_in)) {
        return stand_in;
    }
    const double bound = known_bound_near(known, number);
    stand_in = bound > number ? bound - ordinal : bound + ordinal;
    return bound > number || known_bounds_agree(known, number, stand_in) ? stand_in : bound;
}

void outline_disguise(Arena *arena, const Known *known, json_t *ordinals, const Outline *outline)
{
    /* Those that follow a leader are drawn from its numbers. */
    bool *keeps_partition = ARENA_NEW(arena, bool, outline->series_count);
    for (int32_t i = 0; i < outline->series_count; i++) {
        const Series *at = &outline->series[i];
        keeps_partition[at->leader - outline->series] |=
            at->table == NULL || series_strategy(at) == PARTITION_RANGE;
    }
    for (int32_t position = 0; position < outline->series_count; position++) {
        Series *at = &outline->series[position];
        Arena scratch = {0};
        at->is_disguised =
            at->kind == VALUE_NUMBER && is_data(outline, at) &&
            repeats_a_few(numbers_sorted(&scratch, at->numbers, outline->sample_count));
        arena_free(&scratch);
        for (int32_t i = 0; at->is_disguised && i < outline->sample_count; i++) {
            at->numbers[i] = stand_in_for(known, ordinals, at->numbers[i],
                                          keeps_partition[at->leader - outline->series]);
        }
    }
}
