/* Whatever decides a plan keeps its form: a literal that never varies stays one, since a generic
 * plan prunes by it, and a prepared statement's parameter stays a variable even if it never does.
 */
#include "import/log/script.h"

#include "base/number.h"
#include "import/log/choices.h"
#include "import/log/constants.h"
#include "import/log/disguise.h"
#include "import/log/meetings.h"
#include "import/log/numbered.h"

#include <math.h>

enum { MOST_VARIABLES = 1000, MOST_ELEMENTS_DRAWN = 200 };

typedef struct {
    Drawer drawer;
    Choices choices;
    bool is_prepared;
    int32_t variable_count;
    double array_elements;
    double arrays;
    double zipf_exponent;
    bool lacks_parameters;
} Writer;

static const char *new_variable(Writer *writer, const Series *series)
{
    const char *wanted = series->slot.use == USE_COUNT ? "count" : "value";
    char *name = arena_lower(writer->drawer.arena,
                             series->table != NULL ? series_column(series)->name : wanted);
    for (char *at = name; *at != '\0'; at++) {
        *at = *(is_letter(*at) || (is_digit(*at) && at > name) ? at : "_");
    }
    return arena_printf(writer->drawer.arena, "%s_%d", name, ++writer->variable_count);
}

static const char *set_variable(Writer *writer, const Series *series, const char *expression)
{
    const char *name = new_variable(writer, series);
    text_printf(&writer->drawer.commands, "\\set %s %s\n", name, expression);
    return name;
}

/* Each form is immutable, and has the type that the value had, so the planner can prune by it. */
static const char *variable_sql(Arena *arena, const Series *series, bool is_time, const char *name)
{
    const TypeKind type = series_type(series);
    if (series->kind == VALUE_INTERVAL) {
        return arena_printf(arena, "(:%s * interval '1 second')", name);
    }
    if (series->slot.use == USE_SETTING_VALUE ||
        (series->kind == VALUE_NUMBER && type == TYPE_TEXT && !series->slot.is_bare_number)) {
        return arena_printf(arena, "cast(:%s as text)", name);
    }
    if (!is_time || series->slot.use == USE_EPOCH) {
        return series->slot.type_name != NULL
                   ? arena_printf(arena, "cast(:%s as %s)", name, series->slot.type_name)
                   : arena_printf(arena, ":%s", name);
    }
    if (type != TYPE_DATE && type != TYPE_TIMESTAMP) {
        return arena_printf(arena, "to_timestamp(:%s)", name);
    }
    return arena_printf(arena, "%s(timestamp '1970-01-01' + :%s * interval '1 second'%s)",
                        type == TYPE_DATE ? "cast" : "", name, type == TYPE_DATE ? " as date" : "");
}

static const char *label_sql(Writer *writer, const Series *series)
{
    Arena *arena = writer->drawer.arena;
    const Column *column = series_column(series);
    const bool is_array = *series->typical == '{' && column != NULL;
    const char **results = ARENA_NEW(arena, const char *, writer->choices.count);
    for (int32_t i = 0; i < writer->choices.count; i++) {
        results[i] = string_sql(
            arena, NULL,
            label_of(&writer->drawer, series, series->values[writer->choices.samples[i]]));
        if (column != NULL && (is_array || column->type.kind != TYPE_TEXT)) {
            results[i] =
                arena_printf(arena, "%s::%s%s", results[i], type_name(column->type),
                             series->expected.is_array && !column->type.is_array ? "[]" : "");
        }
    }
    return choices_case(&writer->drawer, &writer->choices, results);
}

static const char *month_expression(Writer *writer, const Series *series)
{
    const char **results = ARENA_NEW(writer->drawer.arena, const char *, writer->choices.count);
    for (int32_t i = 0; i < writer->choices.count; i++) {
        results[i] =
            arena_printf(writer->drawer.arena, "%.0f",
                         draw_shifted_month(&writer->drawer, series, writer->choices.samples[i]));
    }
    return choices_case(&writer->drawer, &writer->choices, results);
}

static double commonest_text(const Outline *outline, const Series *series, double *present)
{
    int32_t most = 0;
    for (int32_t i = 0; i < outline->sample_count; i++) {
        int32_t count = 0;
        for (int32_t j = i; series->values[i] != NULL && j < outline->sample_count; j++) {
            count += series->values[j] != NULL && strcmp(series->values[i], series->values[j]) == 0;
        }
        most = count > most ? count : most;
        *present += count > 0;
    }
    return most;
}

static double skew_of(const Outline *outline, const Series *series, double values)
{
    double present = 0;
    const double top = commonest_text(outline, series, &present);
    return fit_zipf_exponent(top, present, fmax(values, 2));
}

static bool is_foreign_key(const Series *series)
{
    for (int32_t i = 0; i < series->table->foreign_key_count; i++) {
        const ForeignKey *key = &series->table->foreign_keys[i];
        for (int32_t j = 0; j < key->column_count; j++) {
            if (key->columns[j] == series->column) {
                return true;
            }
        }
    }
    return false;
}

/* A free variable takes values that the scenario's rows have, so it is the better choice where the
 * log shows nothing more than "any of them". But locks are counted with all free variables equal,
 * which would put keys that differ in one partition. */
static bool needs_number(const Writer *writer, const Series *series)
{
    const Outline *outline = writer->drawer.outline;
    if (series->table == NULL) {
        return series->slot.use != USE_VALUE;
    }
    const Numbers numbers =
        numbers_sorted(writer->drawer.arena, series->numbers, outline->sample_count);
    const double width = numbers.items[numbers.count - 1] - numbers.items[0] + 1;
    return (series->slot.use != USE_VALUE && series->slot.use != USE_SETTING_VALUE) ||
           !type_is_number(series_column(series)->type.kind) ||
           series_strategy(series) != PARTITION_NONE || series->has_siblings ||
           series->is_disguised || (series->is_inserted && !is_foreign_key(series)) ||
           !fit_is_uniform(numbers) || skew_of(outline, series, width) > 0;
}

static void find_needs(const Writer *writer)
{
    const Outline *outline = writer->drawer.outline;
    for (int32_t i = 0; i < outline->series_count; i++) {
        Series *series = &outline->series[i];
        if (series->leader->kind != series->kind) {
            series->leader = series;
        }
        if (!series->varies || series->kind > VALUE_INTERVAL || i > 4 * MOST_VARIABLES) {
            continue;
        }
        const bool is_placed = series->kind == VALUE_TIME || series->slot.use != USE_VALUE ||
                               series_strategy(series) == PARTITION_RANGE;
        Series *base = series->leader == series && is_placed && series->kind != VALUE_INTERVAL
                           ? draw_find_base(&writer->drawer, series)
                           : NULL;
        if (base != NULL) {
            base->needs_number = true;
            series->base = base;
        }
        series->leader->needs_number |= base != NULL || needs_number(writer, series);
    }
}

/* On a range key, it matters how near to each other the elements are. */
static const char *array_of_keys_sql(Writer *writer, const Series *series, double length)
{
    Drawer *drawer = &writer->drawer;
    const bool is_time = type_is_time(series_column(series)->type.kind);
    double *distances = ARENA_NEW(drawer->arena, double, drawer->outline->sample_count);
    for (int32_t i = 0; i < drawer->outline->sample_count; i++) {
        Arena scratch = {0};
        const Words elements = value_elements(&scratch, series->values[i] ? series->values[i] : "");
        distances[i] = elements.count > 1
                           ? value_number(elements.items[1 + i % (elements.count - 1)], is_time)
                           : NAN;
        arena_free(&scratch);
    }
    Series first = *series;
    first.kind = is_time ? VALUE_TIME : VALUE_NUMBER;
    first.varies = true;
    Series other = first;
    other.numbers = distances;
    other.base = draw_keeps_distance(drawer, &other, &first) ? &first : NULL;
    first.variable = set_variable(writer, series, draw_expression(drawer, &first, is_time));
    const char *sql = variable_sql(drawer->arena, &first, is_time, first.variable);
    for (int32_t i = 1; i < length && i < MOST_ELEMENTS_DRAWN; i++) {
        const char *name = set_variable(writer, series, draw_expression(drawer, &other, is_time));
        sql = arena_printf(drawer->arena, "%s, %s", sql,
                           variable_sql(drawer->arena, &other, is_time, name));
    }
    return arena_printf(drawer->arena, "array[%s]::%s[]", sql,
                        type_name(series_column(series)->type));
}

static double mean_length(const Outline *outline, const Series *series)
{
    double elements = 0;
    double arrays = 0;
    for (int32_t i = 0; i < outline->sample_count; i++) {
        Arena scratch = {0};
        arrays += series->values[i] != NULL;
        elements +=
            series->values[i] != NULL ? value_elements(&scratch, series->values[i]).count : 0;
        arena_free(&scratch);
    }
    return round(elements / fmax(arrays, 1));
}

/* Further keys of text in one transaction must hash to other partitions than the first. */
static const char *scattered_key_sql(Writer *writer, Series *series)
{
    Arena *arena = writer->drawer.arena;
    Series *leader = series->leader;
    if (leader->variable == NULL) {
        leader->variable = set_variable(writer, series, "random(1, 1000000)");
        leader->needs_number = true;
    }
    const char *sql = arena_printf(arena, "md5(cast(:%s as text))", leader->variable);
    return series_type(series) == TYPE_UUID ? arena_printf(arena, "cast(%s as uuid)", sql) : sql;
}

static const char *free_sql(Writer *writer, Series *series)
{
    const Outline *outline = writer->drawer.outline;
    const Column *column = series_column(series);
    if (series->kind == VALUE_ARRAY && (column == NULL || !column->type.is_array)) {
        const double length = mean_length(outline, series);
        if (series_strategy(series) == PARTITION_RANGE && !isnan(series->numbers[0])) {
            return array_of_keys_sql(writer, series, length);
        }
        writer->array_elements += length;
        writer->arrays++;
    } else if (series->kind == VALUE_TEXT && series_strategy(series) != PARTITION_NONE &&
               writer->zipf_exponent == 0) {
        writer->zipf_exponent = skew_of(outline, series, column->domain.count);
    }
    if (series->leader->variable == NULL) {
        series->leader->variable = new_variable(writer, series);
    }
    return variable_sql(writer->drawer.arena, series, false, series->leader->variable);
}

static const char *number_sql(Writer *writer, Series *series)
{
    Series *leader = series->leader;
    const bool is_time = series->kind == VALUE_TIME;
    if (series->varies && series->kind == VALUE_NUMBER && !leader->needs_number &&
        leader->table != NULL) {
        return free_sql(writer, series);
    }
    if (leader->variable == NULL) {
        leader->base = leader->base != NULL && leader->base->variable != NULL ? leader->base : NULL;
        leader->variable = set_variable(writer, leader,
                                        draw_is_monthly(&writer->drawer, leader)
                                            ? month_expression(writer, leader)
                                            : draw_expression(&writer->drawer, leader, is_time));
    }
    return variable_sql(writer->drawer.arena, series, is_time, leader->variable);
}

static const char *series_sql(Writer *writer, Series *series)
{
    const Use use = series->slot.use;
    /* Stand-ins for its elements would lie in other partitions. */
    const bool is_array_of_keys = series->kind == VALUE_ARRAY && !writer->is_prepared &&
                                  series_strategy(series) == PARTITION_RANGE;
    const bool is_variable = series->varies || is_array_of_keys || series->kind == VALUE_UNTOLD ||
                             (series->slot.is_parameter && writer->is_prepared);
    writer->lacks_parameters |= series->kind == VALUE_UNTOLD;
    if (!is_variable || series->kind == VALUE_NULL || series->verb == VERB_DDL ||
        (use >= USE_PATTERN && use != USE_SETTING_VALUE)) {
        return constant_sql(&writer->drawer, series);
    }
    if (writer->variable_count >= MOST_VARIABLES) {
        return series->elder != series ? series->elder->sql : constant_sql(&writer->drawer, series);
    }
    if (series->kind == VALUE_LABEL) {
        return series->table != NULL || (series->varies && series_type(series) == TYPE_TEXT)
                   ? label_sql(writer, series)
                   : constant_sql(&writer->drawer, series);
    }
    if (series->kind >= VALUE_NUMBER && series->kind <= VALUE_INTERVAL) {
        return number_sql(writer, series);
    }
    if (series->kind == VALUE_TEXT &&
        (series->leader->needs_number ||
         (series->leader == series && series->elder != series && series->varies &&
          series_strategy(series) == PARTITION_HASH &&
          (series_type(series) == TYPE_TEXT || series_type(series) == TYPE_UUID)))) {
        return scattered_key_sql(writer, series);
    }
    return series->table != NULL || series->leader->variable != NULL || series->expected.is_array ||
                   series->kind == VALUE_UNTOLD
               ? free_sql(writer, series)
               : constant_sql(&writer->drawer, series);
}

static const char *keys_of(Arena *arena, const Writer *writer)
{
    const char *keys = "";
    if (writer->arrays > 0) {
        keys = arena_printf(arena, "array_length = %.0f\n",
                            fmin(fmax(writer->array_elements / writer->arrays, 1), 100000));
    }
    if (writer->zipf_exponent > 0) {
        keys = arena_printf(arena, "%sdistribution = zipfian %s\n", keys,
                            format_significant(writer->zipf_exponent, 4).text);
    }
    return *keys != '\0' ? keys : NULL;
}

LoggedScript logged_script(Arena *arena, const ScriptRequest *request, const Kind *kind)
{
    Arena scratch = {0};
    Outline outline;
    if (!outline_of(&scratch, request->known, kind, &outline)) {
        arena_free(&scratch);
        return (LoggedScript){0};
    }
    Scenario *bound = outline_meet_columns(&scratch, request->known, request->trial, &outline);
    for (int32_t i = 0; i < outline.series_count; i++) {
        series_classify(&scratch, request->known, outline.sample_count, &outline.series[i]);
    }
    outline_disguise(&scratch, request->known, request->ordinals, &outline);
    if (request->inventory != NULL) {
        note_numbered_columns(request->inventory, &outline);
    }
    Writer writer = {
        .drawer = {&scratch, request->known, &outline, request->now_s, {0}, json_object()},
        .is_prepared = request->protocol == PROTOCOL_PREPARED};
    writer.choices = choices_of(&writer.drawer);
    find_needs(&writer);
    for (int32_t i = 0; i < outline.series_count; i++) {
        outline.series[i].sql = series_sql(&writer, &outline.series[i]);
    }
    Text *text = &writer.drawer.commands;
    outline_write(&outline, request->protocol == PROTOCOL_SIMPLE, request->sleep_ms, text);
    const LoggedScript script = {arena_trimmed(arena, text_string(text), text->length),
                                 keys_of(arena, &writer), writer.lacks_parameters};
    text_free(text);
    json_decref(writer.drawer.stand_ins);
    scenario_free(bound);
    arena_free(&scratch);
    return script;
}
