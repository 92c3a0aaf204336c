#include "import/log/constants.h"

#include "base/date.h"
#include "base/words.h"

#include <math.h>

const char *string_sql(Arena *arena, const char *type, const char *value)
{
    Text text = {0};
    text_printf(&text, "%s%s", type != NULL ? type : "", type != NULL ? " " : "");
    text_append_quoted(&text, value, '\'');
    return arena_take_text(arena, &text);
}

static const char *stand_in(Drawer *drawer, const Series *series)
{
    const char *value = series->typical != NULL ? series->typical : "";
    if (json_object_get(drawer->stand_ins, value) == NULL) {
        json_object_set_new_nocheck(
            drawer->stand_ins, value,
            json_integer((json_int_t)json_object_size(drawer->stand_ins) + 1));
    }
    return series_stand_in(drawer->arena, series,
                           (int32_t)json_integer_value(json_object_get(drawer->stand_ins, value)));
}

const char *label_of(Drawer *drawer, const Series *series, const char *value)
{
    value = value != NULL ? value : series->typical;
    return series_may_keep(drawer->arena, drawer->known, series, value) ? value
                                                                        : stand_in(drawer, series);
}

static const char *interval_text(Arena *arena, double seconds)
{
    const double months = seconds / SECONDS_PER_MONTH;
    if (fabs(months - round(months)) < 0.003 * fabs(months) &&
        fmod(seconds, SECONDS_PER_DAY) != 0) {
        return arena_printf(arena, "%.0f months", months);
    }
    return fmod(seconds, SECONDS_PER_DAY) == 0
               ? arena_printf(arena, "%.0f days", seconds / SECONDS_PER_DAY)
               : arena_printf(arena, "%s seconds", format_number(seconds).text);
}

const char *constant_sql(Drawer *drawer, const Series *series)
{
    Arena *arena = drawer->arena;
    const char *type = series->slot.type_name;
    if (series->kind == VALUE_NULL) {
        return "null";
    }
    if (series->kind == VALUE_UNTOLD && series->slot.use == USE_COUNT) {
        return "100";
    }
    if (series->kind < VALUE_NUMBER || series->kind > VALUE_INTERVAL) {
        return string_sql(arena, type,
                          series->kind == VALUE_LABEL ? label_of(drawer, series, NULL)
                                                      : stand_in(drawer, series));
    }
    const double number = draw_constant(drawer, series);
    if (series->kind == VALUE_INTERVAL) {
        return string_sql(arena, "interval", interval_text(arena, number));
    }
    if (series->kind == VALUE_TIME && series->slot.use != USE_EPOCH) {
        return string_sql(arena, type, format_date(number).text);
    }
    const char *digits = arena_string(arena, format_number(number).text);
    const bool is_bare = series->slot.is_bare_number || series->slot.use == USE_COUNT ||
                         series->slot.use == USE_EPOCH ||
                         (type == NULL && type_is_number(series_type(series)));
    /* 1.0 is not an integer, and a key that meets it is not pruned by. */
    const bool lost_point = strchr(series->typical, '.') != NULL && strchr(digits, '.') == NULL &&
                            strchr(digits, 'e') == NULL;
    return is_bare ? arena_printf(arena, "%s%s", digits, lost_point ? ".0" : "")
                   : string_sql(arena, type, digits);
}
