#include "study/advice/layout.h"

#include "base/date.h"
#include "scenario/sql_names.h"
#include "schema/calendar.h"
#include "schema/partition_rows.h"
#include "schema/partitions.h"
#include "schema/reshape.h"

#include <math.h>

enum { MONTHS_PER_YEAR = 12 };
static const double SECONDS_PER_HOUR = 3600;

static Calendar calendar_of(Interval interval)
{
    return (Calendar){.interval_months = interval.months, .interval_s = interval.seconds};
}

double interval_length_s(Interval interval)
{
    const Calendar calendar = calendar_of(interval);
    return calendar_interval_s(&calendar);
}

const char *interval_words(Arena *arena, Interval interval)
{
    static const struct {
        double seconds;
        const char *name;
    } UNITS[] = {{7 * SECONDS_PER_DAY, "week"}, {SECONDS_PER_DAY, "day"}, {3600, "hour"}};
    if (interval.months > 0) {
        return interval.months % MONTHS_PER_YEAR == 0
                   ? arena_counted(arena, (double)interval.months / MONTHS_PER_YEAR, "year")
                   : arena_counted(arena, interval.months, "month");
    }
    if (interval.seconds == 0) {
        return NULL;
    }
    for (int32_t i = 0; i < LENGTH_OF(UNITS); i++) {
        if (fmod(interval.seconds, UNITS[i].seconds) == 0) {
            return arena_counted(arena, interval.seconds / UNITS[i].seconds, UNITS[i].name);
        }
    }
    return arena_string(arena, format_duration(interval.seconds * NS_PER_S).text);
}

const char *strategy_name(PartitionStrategy strategy)
{
    static const char *const NAMES[] = {[PARTITION_NONE] = "none",
                                        [PARTITION_RANGE] = "range",
                                        [PARTITION_LIST] = "list",
                                        [PARTITION_HASH] = "hash",
                                        [PARTITION_INHERITANCE] = "inheritance"};
    return NAMES[strategy];
}

static int32_t dividing_column(const Table *table, int32_t partition)
{
    const int32_t key = table->partitions[partition].key;
    return key != NO_KEY && table->keys[key].part_count == 1 ? table->keys[key].parts[0].column
                                                             : NO_COLUMN;
}

Layout layout_of(const Table *table)
{
    Layout layout = PLAIN_LAYOUT;
    layout.strategy = partition_strategy(table, 0);
    layout.column = dividing_column(table, 0);
    layout.count = partition_bounded_children(table, 0);
    if (table->calendar.is_set && partition_time_column(table, 0) != NO_COLUMN) {
        layout.interval = (Interval){table->calendar.interval_months, table->calendar.interval_s};
    }
    const int32_t model = table_model_partition(table);
    if (model != NO_PARTITION && partition_bounded_children(table, model) > 0) {
        layout.sub_strategy = partition_strategy(table, model);
        layout.sub_column = dividing_column(table, model);
        layout.sub_count = partition_bounded_children(table, model);
    }
    return layout;
}

static int32_t premade_for_time(const Table *table)
{
    return table->calendar.is_set ? table->calendar.premake : 0;
}

/* The end of the present day, or of the present hour for shorter ranges. */
static double end_near_now_s(const Table *table, Interval interval)
{
    const double unit_s =
        interval_length_s(interval) < SECONDS_PER_DAY ? SECONDS_PER_HOUR : SECONDS_PER_DAY;
    return unit_s * (floor(table->calendar.now_s / unit_s) + 1);
}

Layout layout_by_time(const Table *table, int32_t column, Interval interval)
{
    const Calendar calendar = calendar_of(interval);
    const double span_s = column_span_s(table, column);
    const double now_s = table->calendar.now_s;
    /* Without DDL, rows fill whole partitions. With it, there are enough for either TimeBounds. */
    double filled = round(span_s / interval_length_s(interval));
    if (table->is_from_ddl) {
        const double oldest_s = now_s + 1 - span_s;
        filled =
            fmax(1 + calendar_intervals_between(&calendar, USUAL_START_S, now_s) -
                     calendar_intervals_between(&calendar, USUAL_START_S, oldest_s),
                 -calendar_intervals_between(&calendar, end_near_now_s(table, interval), oldest_s));
    }
    return (Layout){PARTITION_RANGE, column, interval,
                    (int32_t)fmin(fmax(1, filled) + premade_for_time(table), INT32_MAX),
                    .sub_column = NO_COLUMN};
}

double layout_leaves(Layout layout)
{
    return fmax(1, layout.count) * fmax(1, layout.sub_count);
}

bool layouts_are_equal(Layout left, Layout right)
{
    return left.strategy == right.strategy && left.column == right.column &&
           interval_length_s(left.interval) == interval_length_s(right.interval) &&
           (left.count == right.count || interval_length_s(left.interval) > 0) &&
           left.sub_strategy == right.sub_strategy && left.sub_column == right.sub_column &&
           left.sub_count == right.sub_count;
}

static const char *level_words(Arena *arena, const Table *table, PartitionStrategy strategy,
                               int32_t column)
{
    return column != NO_COLUMN ? arena_printf(arena, "%s on %s", strategy_name(strategy),
                                              table->columns[column].name)
                               : strategy_name(strategy);
}

const char *layout_words(Arena *arena, const Table *table, Layout layout)
{
    if (layout.strategy == PARTITION_NONE) {
        return "a plain table";
    }
    const char *interval = interval_words(arena, layout.interval);
    const char *lesser =
        layout.sub_count > 0
            ? arena_printf(arena, ", each in %d by %s", layout.sub_count,
                           level_words(arena, table, layout.sub_strategy, layout.sub_column))
            : "";
    return arena_printf(arena, "%s, %s%s%s%s",
                        level_words(arena, table, layout.strategy, layout.column),
                        arena_counted(arena, layout.count, "partition"),
                        interval != NULL ? " of " : "", interval != NULL ? interval : "", lesser);
}

int32_t layout_lacking_columns(Layout layout, const Index *index, int32_t *columns)
{
    const int32_t keys[] = {layout.column, layout.sub_column};
    int32_t count = 0;
    for (int32_t i = 0; layout.strategy != PARTITION_INHERITANCE && i < LENGTH_OF(keys); i++) {
        if (index->unique && keys[i] != NO_COLUMN &&
            !key_parts_have(index->parts, index->part_count, keys[i])) {
            columns[count++] = keys[i];
        }
    }
    return count;
}

static const char *column_name(Arena *arena, const Table *table, int32_t column)
{
    return write_sql_name(arena, table->columns[column].name);
}

/* Those of a [schema] gain the key by themselves. */
static void put_unique_indexes(Arena *arena, Settings *settings, const Table *table, Layout layout)
{
    Text list = {0};
    bool changes = false;
    for (const Index *index = table->indexes; index < table->indexes + table->index_count;
         index++) {
        int32_t lacking[2];
        const int32_t count = layout_lacking_columns(layout, index, lacking);
        changes |= count > 0;
        for (int32_t i = 0; index->unique && i < index->part_count + count; i++) {
            const bool is_own = i < index->part_count;
            text_printf(
                &list, "%s%s%s",
                i > 0             ? ", "
                : list.length > 0 ? "), ("
                                  : "(",
                column_name(arena, table,
                            is_own ? index->parts[i].column : lacking[i - index->part_count]),
                is_own && index->parts[i].descending ? " desc" : "");
        }
    }
    if (changes) {
        text_append_char(&list, ')');
        settings_put_table(arena, settings, table, "primary_key", "none");
        settings_put_table(arena, settings, table, "unique_indexes", text_string(&list));
    }
    text_free(&list);
}

static double start_for_end_now_s(const Table *table, Layout layout)
{
    const Calendar calendar = calendar_of(layout.interval);
    const double end_s = end_near_now_s(table, layout.interval);
    const double filled = layout.count - premade_for_time(table);
    double start_s = calendar_advance(&calendar, end_s, -filled);
    /* A short month may have cut the day. */
    while (calendar_advance(&calendar, start_s, filled) < end_s) {
        start_s += SECONDS_PER_DAY;
    }
    return start_s;
}

static void put_calendar(Arena *arena, Settings *settings, const Table *table, Layout layout,
                         TimeBounds bounds)
{
    const char *interval = interval_words(arena, layout.interval);
    const bool has_premade = interval != NULL && premade_for_time(table) > 0;
    settings_put_table(arena, settings, table, "interval", interval != NULL ? interval : "");
    settings_put_table(arena, settings, table, "premake",
                       has_premade ? format_number(premade_for_time(table)).text : "");
    settings_put_table(arena, settings, table, "start",
                       interval != NULL && bounds == BOUNDS_END_NOW
                           ? format_date(start_for_end_now_s(table, layout)).text
                           : "");
    if (interval != NULL) {
        settings_put_table(arena, settings, table,
                           arena_printf(arena, "span.%s", column_name(arena, table, layout.column)),
                           format_duration(column_span_s(table, layout.column) * NS_PER_S).text);
    }
}

Settings layout_settings(Arena *arena, const Scenario *scenario, const Table *table, Layout layout,
                         TimeBounds bounds)
{
    Settings settings = holdings_stated(arena, scenario, table);
    settings_put_table(arena, &settings, table, "partition_by", strategy_name(layout.strategy));
    if (layout.strategy == PARTITION_NONE) {
        return settings;
    }
    settings_put_table(arena, &settings, table, "key", column_name(arena, table, layout.column));
    put_calendar(arena, &settings, table, layout, bounds);
    settings_put_table(arena, &settings, table, "partitions", format_number(layout.count).text);
    settings_put_table(arena, &settings, table, "keys_per_partition", "");
    const Column *key = &table->columns[layout.column];
    const bool keeps_first = type_is_integer(key->type.kind) && key->domain.listed == NULL &&
                             (!table->is_from_ddl || layout.strategy != PARTITION_HASH);
    settings_put_table(arena, &settings, table, "first_key",
                       keeps_first ? format_number(key->domain.first).text : "");
    if (layout.sub_count > 0 || table_has_subpartitions(table)) {
        settings_put_table(arena, &settings, table, "subpartition_by",
                           strategy_name(layout.sub_strategy));
        settings_put_table(arena, &settings, table, "subpartitions",
                           format_number(layout.sub_count).text);
        settings_put_table(arena, &settings, table, "subpartition_key",
                           layout.sub_count > 0 ? column_name(arena, table, layout.sub_column)
                                                : "");
    }
    if (!table->is_from_ddl) {
        put_unique_indexes(arena, &settings, table, layout);
    }
    return settings;
}
