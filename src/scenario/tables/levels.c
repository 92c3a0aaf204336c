#include "scenario/tables/levels.h"

#include "base/number.h"
#include "scenario/tables/calendar_keys.h"
#include "scenario/tables/ddl_rows.h"
#include "schema/calendar.h"
#include "schema/values.h"

#include <math.h>

enum { MAX_LIST_VALUES = 2000000 };

static bool refuse_unknown_count(const Resolver *resolver, LevelRequest request)
{
    const bool is_top = request.count_key == KEY_PARTITIONS;
    return resolver_refuse(resolver, is_top ? KEY_PARTITION_BY : KEY_SUBPARTITION_BY,
                           is_top ? "the partition count is unknown; add partitions = 100, say"
                                  : "their count is unknown; add subpartitions = 8, say");
}

/* A span that comes with the layout holds, so that layouts can be compared on the same rows. */
static bool has_span_laid_over(const Resolver *resolver, const Column *column)
{
    const DraftSection *section = resolver->section;
    for (int32_t i = 0; resolver->given[KEY_PARTITIONS] != NULL && i < section->entry_count; i++) {
        const DraftEntry *entry = &section->entries[i];
        if (entry->id == KEY_SPAN && !entry->from_file &&
            entry->value.number / NS_PER_S == column->stated_span_s) {
            return true;
        }
    }
    return false;
}

/* The partitions line up with the calendar. Without a count, they cover the key's span. */
static bool level_of_intervals(Resolver *resolver, Table *table, LevelRequest request,
                               LevelShape *level)
{
    Arena *arena = &resolver->scenario->arena;
    Calendar *calendar = &table->calendar;
    Column *column = &table->columns[request.column];
    if (column->type.kind == TYPE_DATE && fmod(calendar->interval_s, SECONDS_PER_DAY) != 0) {
        return resolver_refuse(resolver, KEY_INTERVAL, "%s is a date, so write whole days",
                               column->name);
    }
    double count =
        isnan(request.count) ? implied_partitions(calendar, calendar->now_s) : request.count;
    if (!isnan(count)) {
        column->stated_span_s = has_span_laid_over(resolver, column) ? column->stated_span_s : 0;
    } else if (column->stated_span_s > 0) {
        const double present_s = place_in_time(calendar, 1, calendar->now_s);
        const double oldest_s = calendar->now_s + 1 - column->stated_span_s;
        count = 1 - calendar_intervals_between(calendar, present_s, oldest_s) + calendar->premake;
    } else {
        return resolver_refuse(resolver, KEY_INTERVAL,
                               "the partition count is unknown; add partitions, or retention, or "
                               "span.%s",
                               column->name);
    }
    if (!check_partition_count(resolver, KEY_INTERVAL, count)) {
        return false;
    }
    const int32_t filled = (int32_t)fmax(1, count - calendar->premake);
    *level =
        calendar_level(arena, key_of_column(arena, table, request.strategy, request.column),
                       calendar, place_in_time(calendar, filled, calendar->now_s), (int32_t)count);
    return true;
}

static bool level_of_span(Resolver *resolver, Table *table, LevelRequest request, LevelShape *level)
{
    Arena *arena = &resolver->scenario->arena;
    Column *column = &table->columns[request.column];
    const double unit_s = column->type.kind == TYPE_DATE ? SECONDS_PER_DAY : 1;
    const double span_s = column->stated_span_s > 0 ? column->stated_span_s : USUAL_SPAN_S;
    const double units = ceil(span_s / unit_s);
    const double filled = fmax(1, request.count - table->calendar.premake);
    if (filled > units) {
        return resolver_refuse(resolver, KEY_PARTITIONS,
                               "the span of %s has only %.0f %s to divide; lengthen span.%s",
                               column->name, units, unit_s > 1 ? "days" : "seconds", column->name);
    }
    const double end = floor(table->calendar.now_s / unit_s) + 1;
    const int32_t count = (int32_t)request.count;
    Datum *edges = ARENA_NEW(arena, Datum, count + 1);
    for (int32_t i = 0; i <= count; i++) {
        edges[i] = datum_number(unit_s * (end - units + round(units * i / filled)));
    }
    *level = range_level(arena, key_of_column(arena, table, request.strategy, request.column),
                         edges, count);
    return true;
}

/* The rows that a foreign key of this column alone references; 0 if there is none. */
static double referenced_rows(const Schema *schema, const Table *table, int32_t column)
{
    for (int32_t i = 0; i < table->foreign_key_count; i++) {
        const ForeignKey *key = &table->foreign_keys[i];
        if (key->column_count == 1 && key->columns[0] == column) {
            return fmax(1, table_rows(&schema->tables[key->referenced_table]));
        }
    }
    return 0;
}

/* The column's values in order: at least one for each partition, if its type has so many. */
static Column values_to_divide(Resolver *resolver, Table *table, LevelRequest request)
{
    Arena *arena = &resolver->scenario->arena;
    Column *column = &table->columns[request.column];
    const double stated = column->stated_distinct;
    const double referenced = referenced_rows(&resolver->scenario->schema, table, request.column);
    double count = request.strategy == PARTITION_LIST && !isnan(request.count)
                       ? request.count
                       : expected_rows(resolver, table, fmax(1, request.count));
    count = referenced > 0 ? referenced : count;
    count = fmax(stated > 0 ? stated : count, request.count);
    /* Referenced keys begin at 1, and stated values at 0. */
    column->stated_distinct = stated > 0 && referenced == 0 ? count : 0;
    Column values = column_unbounded(arena, table, request.column, fmax(1, count));
    column->stated_distinct = stated;
    if (type_is_integer(column->type.kind) && request.count_key == KEY_PARTITIONS &&
        values.domain.listed == NULL) {
        const DraftEntry *first = resolver->given[KEY_FIRST_KEY];
        const DraftEntry *each = resolver->given[KEY_KEYS_PER_PARTITION];
        values.domain.first = first != NULL ? first->value.number : values.domain.first;
        values.domain.count = each != NULL && !isnan(request.count)
                                  ? each->value.number * request.count
                                  : values.domain.count;
    }
    return values;
}

static LevelShape level_of_lists(Arena *arena, PartitionKey key, const Column *values,
                                 int32_t count)
{
    const int32_t value_count = (int32_t)values->domain.count;
    Datum *listed = ARENA_NEW(arena, Datum, value_count);
    for (int32_t i = 0; i < value_count; i++) {
        listed[i] = column_value(arena, values, i);
    }
    const LevelShape level = {key, ARENA_NEW(arena, PartitionBound, count), NULL, count};
    for (int64_t i = 0; i < count; i++) {
        const int64_t first = i * value_count / count;
        level.bounds[i] =
            (PartitionBound){BOUND_LIST, .values = listed + first,
                             .value_count = (int32_t)((i + 1) * value_count / count - first)};
    }
    return level;
}

/* The outer ranges are open, since real keys may lie anywhere. */
static LevelShape level_of_ranges(Arena *arena, PartitionKey key, const Column *values,
                                  int32_t count)
{
    Datum *edges = ARENA_NEW(arena, Datum, count + 1);
    edges[0].kind = DATUM_MINVALUE;
    for (int32_t i = 1; i < count; i++) {
        edges[i] = column_value(arena, values, ceil(values->domain.count * i / count));
    }
    edges[count].kind = DATUM_MAXVALUE;
    return range_level(arena, key, edges, count);
}

static bool level_of_values(Resolver *resolver, Table *table, LevelRequest request,
                            LevelShape *level)
{
    Arena *arena = &resolver->scenario->arena;
    const Column values = values_to_divide(resolver, table, request);
    const double available = values.domain.count;
    const bool is_known = values.domain.listed != NULL || values.type.kind == TYPE_ENUM ||
                          values.type.kind == TYPE_BOOLEAN ||
                          table->columns[request.column].stated_distinct > 0;
    const double count = isnan(request.count) && is_known && request.strategy == PARTITION_LIST
                             ? available
                             : request.count;
    if (isnan(count)) {
        return refuse_unknown_count(resolver, request);
    }
    if (count > available) {
        return resolver_refuse(resolver, request.count_key, "%s has only %.0f values to divide",
                               values.name, available);
    }
    if (request.strategy == PARTITION_LIST && available > MAX_LIST_VALUES) {
        return resolver_refuse(resolver, request.count_key,
                               "the lists would name %.0f values, more than the limit of %d; lower "
                               "distinct.%s, or choose a range or a hash",
                               available, MAX_LIST_VALUES, values.name);
    }
    if (!check_partition_count(resolver, request.count_key, count)) {
        return false;
    }
    const PartitionKey key = key_of_column(arena, table, request.strategy, request.column);
    *level = request.strategy == PARTITION_LIST
                 ? level_of_lists(arena, key, &values, (int32_t)count)
                 : level_of_ranges(arena, key, &values, (int32_t)count);
    return true;
}

bool resolve_level(Resolver *resolver, Table *table, LevelRequest request, LevelShape *level)
{
    const Column *column = &table->columns[request.column];
    const bool is_top = request.count_key == KEY_PARTITIONS;
    const KeyId key_id = is_top ? KEY_PARTITION_KEY : KEY_SUBPARTITION_KEY;
    if (column->type.is_array || column->type.kind > TYPE_BYTEA) {
        return resolver_refuse(resolver, key_id, "a key of type %s is not modelled; choose another",
                               type_name(column->type));
    }
    if (column->generated_sql != NULL) {
        return resolver_refuse(resolver, key_id, "PostgreSQL takes no generated column as a key");
    }
    const bool divides_time = is_top && type_is_time(column->type.kind) &&
                              request.strategy != PARTITION_HASH &&
                              request.strategy != PARTITION_LIST;
    if (divides_time && table->calendar.is_set) {
        return level_of_intervals(resolver, table, request, level);
    }
    if (isnan(request.count) && request.strategy != PARTITION_LIST) {
        return refuse_unknown_count(resolver, request);
    }
    if (request.strategy == PARTITION_HASH) {
        Arena *arena = &resolver->scenario->arena;
        *level = hash_level(arena, key_of_column(arena, table, PARTITION_HASH, request.column),
                            (int32_t)request.count);
        return true;
    }
    return divides_time ? level_of_span(resolver, table, request, level)
                        : level_of_values(resolver, table, request, level);
}
