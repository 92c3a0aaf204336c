#include "import/log/values.h"

#include "base/date.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LABELS = 24 };
/* pgbench's integers end a little above this. */
#define LARGEST_NUMBER 4e18

PartitionStrategy series_strategy(const Series *series)
{
    for (int32_t i = 0; series->table != NULL && i < series->table->key_count; i++) {
        const PartitionKey *key = &series->table->keys[i];
        if (key_parts_have(key->parts, key->part_count, series->column)) {
            return key->strategy == PARTITION_INHERITANCE ? PARTITION_RANGE : key->strategy;
        }
    }
    return PARTITION_NONE;
}

TypeKind series_type(const Series *series)
{
    if (series->slot.declared != TYPE_UNKNOWN && series->slot.declared != TYPE_OTHER) {
        return series->slot.declared;
    }
    if (series->expected.kind != TYPE_UNKNOWN || series->table == NULL) {
        return series->expected.kind;
    }
    return series_column(series)->type.kind;
}

double value_number(const char *text, bool is_time)
{
    double number = NAN;
    Error ignored;
    if (is_time) {
        return parse_date(text, &number, &ignored) ? number : NAN;
    }
    char *end = NULL;
    number = strtod(text, &end);
    return end > text && *end == '\0' && fabs(number) < LARGEST_NUMBER ? number : NAN;
}

Words value_elements(Arena *arena, const char *array)
{
    const size_t length = strlen(array);
    if (length < 2 || array[0] != '{' || array[length - 1] != '}') {
        return (Words){0};
    }
    const Words elements = words_split(arena, arena_substring(arena, array + 1, length - 2), ',');
    for (int32_t i = 0; i < elements.count; i++) {
        elements.items[i] = arena_unquoted(arena, elements.items[i]);
    }
    return elements;
}

static bool is_array(const Series *series, const char *value)
{
    const TypeKind type = series_type(series);
    const bool is_json = type == TYPE_JSON || type == TYPE_JSONB || strstr(value, "\":") != NULL;
    return *value == '{' && (series->expected.is_array || !is_json);
}

static bool is_setting_name(const char *value)
{
    return strlen(value) < 64 && is_letter(*value) &&
           value[strspn(
               value, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.")] == '\0';
}

static bool names_relation(Arena *arena, const Known *known, const char *value)
{
    const Words parts = words_split(arena, value, '.');
    return parts.count >= 1 && parts.count <= 2 &&
           known_has_name(known, arena_unquoted(arena, parts.items[parts.count - 1])) &&
           (parts.count == 1 || known_has_constant(known, arena_unquoted(arena, parts.items[0])));
}

bool series_may_keep(Arena *arena, const Known *known, const Series *series, const char *value)
{
    const char *word = arena_lower(arena, value);
    switch (series->slot.use) {
    case USE_UNIT:
        return name_is_among(word, "microseconds milliseconds second minute hour day week month "
                                   "quarter year decade epoch dow isodow doy");
    case USE_SETTING_NAME:
        return is_setting_name(value);
    case USE_RELATION:
        return names_relation(arena, known, value);
    case USE_SETTING_VALUE:
        return known_has_constant(known, value) ||
               name_is_among(word, "on off auto force_generic_plan force_custom_plan");
    default:
        break;
    }
    const Words elements = is_array(series, value) ? value_elements(arena, value) : (Words){0};
    bool are_known = elements.count > 0;
    for (int32_t i = 0; i < elements.count; i++) {
        are_known = are_known && known_has_constant(known, elements.items[i]);
    }
    return are_known || known_has_constant(known, value) || *value == '\0' ||
           name_is_among(word, "t f true false {} [] % infinity -infinity now today epoch utc "
                               "english simple hex base64 yyyy-mm-dd yyyy-mm");
}

static int32_t count_distinct(const Series *series, int32_t sample_count)
{
    int32_t distinct = 0;
    for (int32_t i = 0; i < sample_count && distinct <= MOST_LABELS; i++) {
        int32_t first = 0;
        while (series->values[i] != NULL &&
               (series->values[first] == NULL ||
                strcmp(series->values[first], series->values[i]) != 0)) {
            first++;
        }
        distinct += series->values[i] != NULL && first == i;
    }
    return distinct;
}

static bool has_labels(Arena *arena, const Known *known, int32_t sample_count, const Series *series)
{
    int32_t balance = 0;
    for (int32_t i = 0; i < sample_count && (series->varies || balance == 0); i++) {
        if (series->values[i] != NULL) {
            balance += series_may_keep(arena, known, series, series->values[i]) ? 1 : -1;
        }
    }
    return balance > 0 && (!series->varies || count_distinct(series, sample_count) <= MOST_LABELS);
}

static double interval_seconds(Arena *arena, const char *text)
{
    Datum interval;
    return datum_parse(arena, (SqlType){.kind = TYPE_INTERVAL}, text, &interval) &&
                   fabs(interval.number) < 1e12
               ? interval.number + interval.months * SECONDS_PER_MONTH
               : NAN;
}

static ValueKind kind_of_text(Arena *arena, const Series *series, const char *text)
{
    const TypeKind type = series_type(series);
    const double number = value_number(text, false);
    const bool meets_time = series->table != NULL && type_is_time(series_column(series)->type.kind);
    if (type == TYPE_INTERVAL ||
        (isnan(number) && (type == TYPE_UNKNOWN || meets_time) && strpbrk(text, "dhmswy") != NULL &&
         !isnan(interval_seconds(arena, text)))) {
        return isnan(interval_seconds(arena, text)) ? VALUE_TEXT : VALUE_INTERVAL;
    }
    if (!isnan(number)) {
        const bool is_epoch = series->slot.use == USE_EPOCH && number > 1e8 && number < 1e11;
        const bool is_text = !series->slot.is_bare_number && type >= TYPE_DATE &&
                             series->slot.use != USE_SETTING_VALUE &&
                             (type != TYPE_TEXT || series->table != NULL || !series->varies);
        return is_epoch ? VALUE_TIME : is_text ? VALUE_TEXT : VALUE_NUMBER;
    }
    return (type == TYPE_UNKNOWN || type_is_time(type)) && !isnan(value_number(text, true))
               ? VALUE_TIME
               : VALUE_TEXT;
}

static double number_of(Arena *arena, const Series *series, const char *text)
{
    if (series->kind == VALUE_INTERVAL) {
        return interval_seconds(arena, text);
    }
    const Words elements = series->kind == VALUE_ARRAY ? value_elements(arena, text) : (Words){0};
    text = elements.count > 0 ? elements.items[0] : text;
    const double number = value_number(text, false);
    if (series->kind == VALUE_TIME && !isnan(number)) {
        return fabs(number) < 1e11 ? number : NAN;
    }
    return isnan(number) && series->kind != VALUE_NUMBER ? value_number(text, true) : number;
}

void series_classify(Arena *arena, const Known *known, int32_t sample_count, Series *series)
{
    if (series->typical == NULL) {
        series->kind = series->slot.is_null ? VALUE_NULL : VALUE_UNTOLD;
        return;
    }
    Arena scratch = {0};
    series->kind = is_array(series, series->typical)
                       ? VALUE_ARRAY
                       : kind_of_text(&scratch, series, series->typical);
    const bool is_listed = series_strategy(series) == PARTITION_LIST;
    const bool is_of_numbers =
        series->kind == VALUE_ARRAY && strpbrk(series->typical, "0123456789");
    if ((series->kind == VALUE_TEXT || (is_listed && series->kind != VALUE_TIME) ||
         (series->kind == VALUE_ARRAY && !is_of_numbers)) &&
        has_labels(&scratch, known, sample_count, series)) {
        series->kind = VALUE_LABEL;
    }
    series->numbers = ARENA_NEW(arena, double, sample_count);
    for (int32_t i = 0; i < sample_count; i++) {
        series->numbers[i] = series->values[i] != NULL && series->kind <= VALUE_ARRAY
                                 ? number_of(&scratch, series, series->values[i])
                                 : NAN;
    }
    arena_free(&scratch);
}

static const char *array_stand_in(Arena *arena, const Series *series, int32_t number)
{
    Text text = {0};
    const Words elements = value_elements(arena, series->typical);
    for (int32_t i = 0; i < elements.count; i++) {
        const Series element = {.typical = elements.items[i], .slot.declared = series_type(series)};
        text_printf(&text, "%s%s", i > 0 ? "," : "",
                    *element.typical == '{' || *element.typical == '['
                        ? "0"
                        : series_stand_in(arena, &element, number + i));
    }
    const char *array = arena_printf(arena, "{%s}", text_string(&text));
    text_free(&text);
    return array;
}

static const char *stand_in_of_type(Arena *arena, TypeKind type, const char *value, int32_t number)
{
    Datum parsed;
    if (type == TYPE_UUID ||
        (strlen(value) == 36 && datum_parse(arena, (SqlType){.kind = TYPE_UUID}, value, &parsed))) {
        return arena_printf(arena, "80000000-0000-4000-8000-%012d", number);
    }
    if (type == TYPE_JSON || type == TYPE_JSONB || *value == '{' || *value == '[') {
        return *value == '[' ? "[0]" : "{\"x\": 0}";
    }
    if (type_is_time(type) || (type == TYPE_UNKNOWN && !isnan(value_number(value, true)))) {
        return "2000-01-01";
    }
    if (type == TYPE_TIME || type == TYPE_INTERVAL) {
        return "12:00";
    }
    if (type == TYPE_BOOLEAN) {
        return "true";
    }
    if (type_is_number(type) || !isnan(value_number(value, false))) {
        return arena_printf(arena, "%d", number);
    }
    const bool is_address =
        strchr(value, '.') != NULL && value[strspn(value, "0123456789./")] == '\0';
    return is_address ? "192.0.2.1" : arena_printf(arena, "x%d", number);
}

const char *series_stand_in(Arena *arena, const Series *series, int32_t number)
{
    const char *value = series->typical != NULL ? series->typical : "";
    const Words *labels = series->table != NULL ? series_column(series)->type.labels : NULL;
    switch (series->slot.use) {
    case USE_UNIT:
        return "day";
    case USE_ZONE:
        return "UTC";
    case USE_LANGUAGE:
        return "simple";
    case USE_SETTING_NAME:
        return "app.setting";
    case USE_PATTERN:
        return arena_printf(arena, "%sx%d%s", *value == '%' || *value == '_' ? "%" : "", number,
                            *value != '\0' && strchr(value + 1, '%') != NULL ? "%" : "");
    default:
        break;
    }
    if (series->kind == VALUE_ARRAY) {
        return array_stand_in(arena, series, number);
    }
    return labels != NULL && labels->count > 0
               ? labels->items[0]
               : stand_in_of_type(arena, series_type(series), value, number);
}
