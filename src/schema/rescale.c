#include "schema/rescale.h"

#include "base/date.h"
#include "schema/calendar.h"
#include "schema/partitions.h"
#include "schema/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The years 1 and 9999. */
#define EARLIEST_S (-62135596800.0)
#define LATEST_S 253402214400.0
/* Bounds at local midnight move by an hour with summer time. */
#define CLOCK_CHANGE_S 3600.0

/* The children that have a number at both ends, which lie between any open ones. */
typedef struct {
    const Partition *nodes;
    int32_t first;
    int32_t count;
    bool is_open_below;
    bool is_open_above;
    double width;
    int32_t months;
} ClosedRanges;

static double width_of(const Partition *node)
{
    return node->bound.upper[0].number - node->bound.values[0].number;
}

static int compare_widths(const void *left, const void *right)
{
    const double difference = width_of(left) - width_of(right);
    return (difference > 0) - (difference < 0);
}

static void find_width(ClosedRanges *ranges, bool is_time)
{
    enum { SAMPLE = 15 };
    Partition newest[SAMPLE];
    const int32_t count = ranges->count < SAMPLE ? ranges->count : SAMPLE;
    for (int32_t i = 0; i < count; i++) {
        newest[i] = ranges->nodes[ranges->first + ranges->count - 1 - i];
    }
    qsort(newest, (size_t)count, sizeof newest[0], compare_widths);
    const Partition *middle = &newest[(count - 1) / 2];
    ranges->width = width_of(middle);
    if (is_time) {
        const double days_s = round(ranges->width / SECONDS_PER_DAY) * SECONDS_PER_DAY;
        ranges->width =
            days_s > 0 && fabs(days_s - ranges->width) <= CLOCK_CHANGE_S ? days_s : ranges->width;
        ranges->months =
            whole_months_between(middle->bound.values[0].number, middle->bound.upper[0].number);
        /* No three months in a row are equally long, so these are four weeks, or 30 days. */
        if (ranges->months == 1 && count > 2 &&
            width_of(&newest[count - 1]) - width_of(&newest[0]) <= 2 * CLOCK_CHANGE_S) {
            ranges->months = 0;
        }
    }
}

static bool is_finite(Datum datum)
{
    return datum.kind == DATUM_NUMBER && isfinite(datum.number);
}

static ClosedRanges closed_ranges(const Table *table, int32_t partition)
{
    const Partition *node = &table->partitions[partition];
    ClosedRanges ranges = {.nodes = table->partitions, .first = node->first_child};
    const int32_t count = partition_bounded_children(table, partition);
    if (count == 0 || ranges.nodes[ranges.first].bound.kind != BOUND_RANGE ||
        table->keys[node->key].part_count > 1 ||
        table->keys[node->key].parts[0].type.kind > TYPE_TIME) {
        return ranges;
    }
    ranges.is_open_below = !is_finite(ranges.nodes[ranges.first].bound.values[0]);
    ranges.is_open_above = !is_finite(ranges.nodes[ranges.first + count - 1].bound.upper[0]);
    ranges.first += ranges.is_open_below ? 1 : 0;
    ranges.count = (int32_t)fmax(0, count - ranges.is_open_below - ranges.is_open_above);
    if (ranges.count > 0) {
        find_width(&ranges, type_is_time(table->keys[node->key].parts[0].type.kind));
    }
    return ranges;
}

/* Where the range at a position begins, also before the first closed one and after the last. */
static double edge_at(const ClosedRanges *ranges, int32_t position)
{
    if (position >= 0 && position < ranges->count) {
        return ranges->nodes[ranges->first + position].bound.values[0].number;
    }
    const double from =
        position < 0 ? ranges->nodes[ranges->first].bound.values[0].number
                     : ranges->nodes[ranges->first + ranges->count - 1].bound.upper[0].number;
    const int32_t steps = position < 0 ? position : position - ranges->count;
    return ranges->months > 0 ? time_months_later(from, (int64_t)steps * ranges->months)
                              : from + steps * ranges->width;
}

Calendar partition_calendar(const Table *table, int32_t partition)
{
    const ClosedRanges ranges = closed_ranges(table, partition);
    const int32_t key = table->partitions[partition].key;
    if (ranges.count == 0 || !type_is_time(table->keys[key].parts[0].type.kind)) {
        return (Calendar){.start_s = NAN};
    }
    return (Calendar){.is_set = true,
                      .interval_months = ranges.months,
                      .interval_s = ranges.months > 0 ? 0 : ranges.width,
                      .start_s = edge_at(&ranges, 0)};
}

int32_t ranges_short_of(const Table *table, double time_s)
{
    enum { FARTHEST = 1 << 24 };
    const ClosedRanges ranges = closed_ranges(table, 0);
    int32_t low = -FARTHEST;
    for (int32_t high = FARTHEST; low < high;) {
        const int32_t middle = low + (high - low + 1) / 2;
        if (edge_at(&ranges, middle) <= time_s) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low - (ranges.count - 1);
}

static bool fits_type(SqlType type, double number)
{
    if (type_is_time(type.kind)) {
        return number >= EARLIEST_S && number <= LATEST_S;
    }
    if (type.kind == TYPE_TIME) {
        return number >= 0 && number <= SECONDS_PER_DAY;
    }
    if (type.kind == TYPE_ENUM || type.kind == TYPE_BOOLEAN) {
        return number < (type.labels != NULL ? type.labels->count : 2);
    }
    const double most = type.kind == TYPE_SMALLINT ? INT16_MAX : INT32_MAX;
    return fabs(number) <= (type.kind == TYPE_SMALLINT || type.kind == TYPE_INTEGER ? most : 9e15);
}

static void put(LevelShape *level, PartitionBound bound, int32_t kept)
{
    level->bounds[level->count] = bound;
    level->kept[level->count++] = kept;
}

static bool continue_ranges(Arena *arena, ClosedRanges ranges, int32_t count, int32_t shift,
                            LevelShape *level)
{
    ranges.is_open_below = ranges.is_open_below && count > 1 + ranges.is_open_above;
    ranges.is_open_above = ranges.is_open_above && count > 1;
    const int32_t closed = count - ranges.is_open_below - ranges.is_open_above;
    const int32_t oldest = ranges.count + shift - closed;
    Datum *edges = ARENA_NEW(arena, Datum, closed + 1);
    for (int32_t i = 0; i <= closed; i++) {
        edges[i] = datum_number(edge_at(&ranges, oldest + i));
    }
    if (ranges.is_open_below) {
        PartitionBound bound = ranges.nodes[ranges.first - 1].bound;
        bound.upper = oldest != 0 ? edges : bound.upper;
        put(level, bound, ranges.first - 1);
    }
    for (int32_t i = 0; i < closed; i++) {
        const int32_t old = ranges.first + oldest + i;
        if (oldest + i >= 0 && oldest + i < ranges.count) {
            put(level, ranges.nodes[old].bound, old);
        } else {
            put(level, (PartitionBound){BOUND_RANGE, .values = &edges[i], .upper = &edges[i + 1]},
                NO_PARTITION);
        }
    }
    if (ranges.is_open_above) {
        PartitionBound bound = ranges.nodes[ranges.first + ranges.count].bound;
        bound.values = shift != 0 ? &edges[closed] : bound.values;
        put(level, bound, ranges.first + ranges.count);
    }
    const SqlType type = level->key.parts[0].type;
    return fits_type(type, edges[0].number) && fits_type(type, edges[closed].number);
}

/* The next value that no list has. Times go into the past, and numbers upwards. */
static bool take_fresh_value(Arena *arena, const Table *table, double *number, Datum *value)
{
    const SqlType type = table->keys[table->partitions[0].key].parts[0].type;
    const int32_t unlisted = partition_default_child(table, 0);
    const Column plain = {.type = type};
    do {
        *number += type_is_time(type.kind) ? -SECONDS_PER_DAY : 1;
        *value = column_value_of(arena, &plain, *number);
    } while (partition_child_for(table, 0, value) != unlisted);
    return value->kind == DATUM_TEXT
               ? type.length == 0 || strlen(value->text) <= (size_t)type.length
               : fits_type(type, *number);
}

static bool add_lists(Arena *arena, const Table *table, int32_t count, LevelShape *level)
{
    enum { MOST_VALUES = 2000000 };
    const SqlType type = level->key.parts[0].type;
    const PartitionBound *last = &level->bounds[level->count - 1];
    const bool is_closed = type.kind == TYPE_ENUM || type.kind == TYPE_BOOLEAN;
    const int32_t each =
        is_closed ? 1 : (int32_t)fmax(1, fmin(last->value_count, (double)MOST_VALUES / count));
    const Datum from =
        type_is_time(type.kind) ? level->bounds[0].values[0] : last->values[last->value_count - 1];
    double number = is_finite(from) && !is_closed ? floor(from.number) : -1;
    while (level->count < count) {
        Datum *values = ARENA_NEW(arena, Datum, each);
        for (int32_t i = 0; i < each; i++) {
            if (!take_fresh_value(arena, table, &number, &values[i])) {
                return false;
            }
        }
        qsort(values, (size_t)each, sizeof *values, datum_order);
        put(level, (PartitionBound){BOUND_LIST, .value_count = each, .values = values},
            NO_PARTITION);
    }
    return true;
}

bool rescale_level(Arena *arena, const Table *table, int32_t count, int32_t shift,
                   LevelShape *level)
{
    const Partition *top = table->partitions;
    const int32_t old_count = partition_bounded_children(table, 0);
    const PartitionKey key = table->keys[top->key];
    const bool rehashes = key.strategy == PARTITION_HASH && count != old_count;
    *level = rehashes ? hash_level(arena, key, count)
                      : (LevelShape){key, ARENA_NEW(arena, PartitionBound, count), NULL, 0};
    level->kept = ARENA_NEW(arena, int32_t, count);
    for (int32_t i = 0; rehashes && i < count; i++) {
        level->kept[i] = i < old_count ? top->first_child + i : NO_PARTITION;
    }
    const ClosedRanges ranges = closed_ranges(table, 0);
    if (rehashes || ranges.count > 0) {
        return rehashes || continue_ranges(arena, ranges, count, shift, level);
    }
    const bool is_list = key.strategy == PARTITION_LIST;
    const int32_t skipped = !is_list && old_count > count ? old_count - count : 0;
    for (int32_t i = skipped; i < old_count && level->count < count; i++) {
        put(level, table->partitions[top->first_child + i].bound, top->first_child + i);
    }
    return level->count == count ||
           (is_list && old_count > 0 && add_lists(arena, table, count, level));
}
