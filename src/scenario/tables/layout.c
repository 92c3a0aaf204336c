#include "scenario/tables/layout.h"

#include "base/number.h"
#include "scenario/tables/calendar_keys.h"
#include "scenario/tables/columns.h"
#include "scenario/tables/levels.h"
#include "schema/data/key_columns.h"
#include "schema/partition_rows.h"
#include "schema/partitions.h"
#include "schema/rescale.h"

#include <math.h>

static LevelRequest level_in_ddl(const Table *table, int32_t partition, KeyId count_key)
{
    const int32_t key = partition != NO_PARTITION ? table->partitions[partition].key : NO_KEY;
    if (key == NO_KEY) {
        return (LevelRequest){PARTITION_NONE, NO_COLUMN, NAN, count_key};
    }
    const PartitionKey *divider = &table->keys[key];
    const int32_t count = partition_bounded_children(table, partition);
    return (LevelRequest){divider->strategy,
                          divider->part_count > 0 ? key_part_column(table, divider->parts)
                                                  : NO_COLUMN,
                          count > 0 ? count : (double)NAN, count_key};
}

static bool has_ranges(PartitionStrategy strategy)
{
    return strategy == PARTITION_RANGE || strategy == PARTITION_INHERITANCE;
}

static bool divides_time(const Table *table, LevelRequest request)
{
    return has_ranges(request.strategy) && request.column != NO_COLUMN &&
           type_is_time(table->columns[request.column].type.kind);
}

/* The one with a span, or if there is an interval, the first. */
static int32_t time_column(const Resolver *resolver, const Table *table)
{
    int32_t first = NO_COLUMN;
    for (int32_t i = table->column_count - 1; i >= 0; i--) {
        if (table->columns[i].stated_span_s > 0) {
            return i;
        }
        first = type_is_time(table->columns[i].type.kind) ? i : first;
    }
    return resolver->given[KEY_INTERVAL] != NULL ? first : NO_COLUMN;
}

static bool read_request(Resolver *resolver, Table *table, LevelRequest *request)
{
    const DraftEntry *const *given = resolver->given;
    if (given[KEY_PARTITION_BY] != NULL) {
        request->strategy = (PartitionStrategy)given[KEY_PARTITION_BY]->value.number;
    } else if (request->strategy == PARTITION_NONE &&
               (given[KEY_PARTITIONS] != NULL || given[KEY_INTERVAL] != NULL)) {
        request->strategy = PARTITION_RANGE;
    }
    request->count = resolver_number(resolver, KEY_PARTITIONS);
    request->strategy = request->count == 0 ? PARTITION_NONE : request->strategy;
    if (given[KEY_PARTITION_KEY] != NULL) {
        return resolve_column(resolver, table, KEY_PARTITION_KEY,
                              given[KEY_PARTITION_KEY]->value.text, &request->column);
    }
    if (request->column == NO_COLUMN && has_ranges(request->strategy)) {
        request->column = time_column(resolver, table);
    }
    return true;
}

/* In a sweep over strategies or keys, they are there for the other points. */
static void warn_of_idle_keys(Resolver *resolver, const Table *table, LevelRequest request)
{
    static const KeyId DECIDING[] = {KEY_PARTITION_BY, KEY_PARTITION_KEY, KEY_PARTITIONS};
    static const KeyId OF_TIME[] = {KEY_INTERVAL, KEY_START, KEY_PREMAKE};
    const DraftEntry *const *given = resolver->given;
    for (int32_t i = 0; i < LENGTH_OF(DECIDING); i++) {
        if (given[DECIDING[i]] != NULL && !given[DECIDING[i]]->from_file &&
            (DECIDING[i] != KEY_PARTITIONS || request.count == 0)) {
            return;
        }
    }
    int32_t lesser_key = NO_COLUMN;
    (void)table_covered_s(table, &lesser_key);
    for (int32_t i = 0; !divides_time(table, request) && i < LENGTH_OF(OF_TIME); i++) {
        if (given[OF_TIME[i]] != NULL && resolver_flag(resolver, OF_TIME[i]) &&
            (OF_TIME[i] != KEY_PREMAKE ||
             (lesser_key == NO_COLUMN && request.strategy != PARTITION_RANGE))) {
            resolver_warn(resolver,
                          "table %s is not divided by ranges of time, so %s has no effect",
                          table->section, key_at(OF_TIME[i])->name);
        }
    }
    if (request.strategy == PARTITION_NONE && given[KEY_PARTITION_KEY] != NULL) {
        resolver_warn(resolver, "table %s is plain, so key has no effect; add partitions",
                      table->section);
    }
}

/* What the old bounds said of the values still holds once they are gone. */
static void keep_values(Table *table, LevelRequest old)
{
    int32_t time_key = NO_COLUMN;
    const double covered_s = table_covered_s(table, &time_key);
    if (time_key != NO_COLUMN && table->columns[time_key].stated_span_s == 0) {
        table->columns[time_key].stated_span_s = covered_s;
    }
    if (old.strategy == PARTITION_LIST && old.column != NO_COLUMN &&
        table->columns[old.column].stated_distinct == 0) {
        for (int32_t i = 0; i < old.count; i++) {
            table->columns[old.column].stated_distinct +=
                table->partitions[table->partitions[0].first_child + i].bound.value_count;
        }
    }
}

static bool wants_default(const Resolver *resolver, const Table *table, PartitionStrategy strategy)
{
    const bool is_wanted = resolver->given[KEY_DEFAULT_PARTITION] != NULL
                               ? resolver_flag(resolver, KEY_DEFAULT_PARTITION)
                               : partition_default_child(table, 0) != NO_PARTITION;
    return is_wanted && (strategy == PARTITION_RANGE || strategy == PARTITION_LIST);
}

static bool check_leaves(const Resolver *resolver, const Table *table, double count)
{
    const int32_t model = table_model_partition(table);
    const Partition *node = &table->partitions[model != NO_PARTITION ? model : 0];
    return check_partition_count(resolver, KEY_PARTITIONS,
                                 count * fmax(1, node->end_leaf - node->first_leaf));
}

/* A span that only another column has suggests that rows age by that one. */
static void warn_of_retention_key(Resolver *resolver, const Table *table, const Column *key)
{
    const Column *other = NULL;
    for (int32_t i = 0; i < table->column_count; i++) {
        other = table->columns[i].stated_span_s > 0 ? &table->columns[i] : other;
    }
    if (table->calendar.retention_s > 0 && resolver->given[KEY_RETENTION_KEY] == NULL &&
        key->stated_span_s == 0 && other != NULL) {
        resolver_warn(resolver,
                      "the retention of %s is taken to go by %s, so that partitions are dropped; "
                      "if it goes by %s, set retention_key",
                      table->section, key->name, other->name);
    }
}

static bool repartition(Resolver *resolver, Table *table, LevelRequest old, LevelRequest request)
{
    Arena *arena = &resolver->scenario->arena;
    if (request.column == NO_COLUMN) {
        return resolver_refuse(
            resolver, resolver->given[KEY_PARTITION_BY] != NULL ? KEY_PARTITION_BY : KEY_PARTITIONS,
            "add key, the column that divides %s", table->section);
    }
    if (request.strategy == PARTITION_INHERITANCE && old.strategy != PARTITION_INHERITANCE) {
        return resolver_refuse(resolver, KEY_PARTITION_BY,
                               "inheritance needs a trigger that routes rows; write it in the DDL");
    }
    keep_values(table, old);
    Column *key = &table->columns[request.column];
    if (divides_time(table, request)) {
        warn_of_retention_key(resolver, table, key);
    }
    for (int32_t i = 0; divides_time(table, request) && i < table->column_count; i++) {
        key->stated_span_s =
            key->stated_span_s > 0 ? key->stated_span_s : table->columns[i].stated_span_s;
    }
    const bool follows_interval = divides_time(table, request) && table->calendar.is_set;
    request.count = isnan(request.count) && !follows_interval ? old.count : request.count;
    LevelShape level;
    if (!resolve_level(resolver, table, request, &level)) {
        return false;
    }
    const LevelRequest lesser =
        level_in_ddl(table, table_model_partition(table), KEY_SUBPARTITIONS);
    if (old.strategy == PARTITION_INHERITANCE && request.strategy != old.strategy) {
        table_merge_partitions(arena, table);
    } else if (old.strategy == PARTITION_INHERITANCE || lesser.column == request.column ||
               (lesser.column == old.column && old.column != NO_COLUMN)) {
        table_set_subpartitions(arena, table, &(LevelShape){0});
    }
    if (!check_leaves(resolver, table, level.count)) {
        return false;
    }
    table_set_partitions(arena, table, &level, wants_default(resolver, table, request.strategy));
    return true;
}

/* A scenario that says how partitions come and go has them follow run.date. */
static int32_t shift_by_date(const Resolver *resolver, const Table *table)
{
    const DraftEntry *const *given = resolver->given;
    const bool is_maintained =
        given[KEY_PREMAKE] != NULL || given[KEY_RETENTION] != NULL || given[KEY_START] != NULL;
    return is_maintained ? ranges_short_of(table, table->calendar.now_s) + table->calendar.premake
                         : 0;
}

static bool rescale(Resolver *resolver, Table *table, LevelRequest old, LevelRequest request)
{
    Arena *arena = &resolver->scenario->arena;
    const Calendar *calendar = &table->calendar;
    const bool has_calendar = partition_calendar(table, 0).is_set;
    const int32_t shift = has_calendar ? shift_by_date(resolver, table) : 0;
    double count = request.count;
    count = isnan(count) && has_calendar ? implied_partitions(calendar, calendar->now_s) : count;
    count = isnan(count) ? fmax(old.count + shift, shift != 0 ? calendar->premake + 1 : 1) : count;
    const bool has_default = wants_default(resolver, table, old.strategy);
    if (count == old.count && shift == 0 &&
        has_default == (partition_default_child(table, 0) != NO_PARTITION)) {
        return true;
    }
    if (!check_leaves(resolver, table, count)) {
        return false;
    }
    /* The present partition stays, however few there are. */
    const int32_t too_new = has_calendar ? (int32_t)fmax(0, calendar->premake + 1 - count) : 0;
    LevelShape level;
    if (rescale_level(arena, table, (int32_t)count, shift - too_new, &level)) {
        table_set_partitions(arena, table, &level, has_default);
        return true;
    }
    if (level.key.part_count == 1 && old.column != NO_COLUMN && old.strategy == PARTITION_RANGE &&
        (old.count <= 2 || table->columns[old.column].type.kind >= TYPE_TEXT)) {
        return repartition(resolver, table, old, request);
    }
    return resolver_refuse(resolver, KEY_PARTITIONS,
                           "the bounds of %s cannot be continued to %.0f partitions; choose fewer, "
                           "or another key or strategy",
                           table->section, count);
}

static bool keeps_bounds(const Resolver *resolver, const Table *table, LevelRequest old,
                         LevelRequest request)
{
    const DraftEntry *const *given = resolver->given;
    if (request.strategy != old.strategy || isnan(old.count) ||
        (given[KEY_PARTITION_KEY] != NULL && request.column != old.column)) {
        return false;
    }
    if (!divides_time(table, request)) {
        return request.strategy == PARTITION_HASH ||
               (given[KEY_FIRST_KEY] == NULL && given[KEY_KEYS_PER_PARTITION] == NULL);
    }
    const Calendar own = partition_calendar(table, 0);
    if (given[KEY_INTERVAL] != NULL) {
        return own.interval_s == table->calendar.interval_s &&
               own.interval_months == table->calendar.interval_months;
    }
    return isnan(request.count) || table->columns[request.column].stated_span_s == 0;
}

static bool resolve_top_level(Resolver *resolver, Table *table)
{
    const LevelRequest old = level_in_ddl(table, 0, KEY_PARTITIONS);
    LevelRequest request = old;
    if (!read_request(resolver, table, &request)) {
        return false;
    }
    warn_of_idle_keys(resolver, table, request);
    if (request.strategy == PARTITION_NONE) {
        keep_values(table, old);
        table_merge_partitions(&resolver->scenario->arena, table);
        return true;
    }
    if (table->is_materialized_view) {
        return resolver_refuse(resolver, KEY_PARTITIONS,
                               "a materialized view cannot be partitioned");
    }
    if (keeps_bounds(resolver, table, old, request)) {
        return rescale(resolver, table, old, request);
    }
    const bool has_interval = resolver->given[KEY_INTERVAL] != NULL;
    if (request.strategy == old.strategy && isnan(old.count) && isnan(request.count) &&
        !has_interval) {
        return true;
    }
    table->calendar.is_set = has_interval;
    return repartition(resolver, table, old, request);
}

static bool resolve_sub_level(Resolver *resolver, Table *table)
{
    const DraftEntry *const *given = resolver->given;
    const LevelRequest old = level_in_ddl(table, table_model_partition(table), KEY_SUBPARTITIONS);
    LevelRequest request = old;
    if (given[KEY_SUBPARTITION_KEY] != NULL &&
        !resolve_column(resolver, table, KEY_SUBPARTITION_KEY,
                        given[KEY_SUBPARTITION_KEY]->value.text, &request.column)) {
        return false;
    }
    if (given[KEY_SUBPARTITIONS] != NULL) {
        request.count = given[KEY_SUBPARTITIONS]->value.number;
        request.strategy = old.strategy != PARTITION_NONE ? old.strategy : PARTITION_HASH;
    }
    if (given[KEY_SUBPARTITION_BY] != NULL) {
        request.strategy = (PartitionStrategy)given[KEY_SUBPARTITION_BY]->value.number;
    }
    request.strategy = request.count == 0 ? PARTITION_NONE : request.strategy;
    if (table->partition_count == 1 ||
        (request.strategy == old.strategy &&
         (old.strategy == PARTITION_NONE ||
          (request.column == old.column && !(fabs(request.count - old.count) > 0))))) {
        return true;
    }
    if (partition_strategy(table, 0) == PARTITION_INHERITANCE) {
        return resolver_refuse(resolver, KEY_SUBPARTITIONS,
                               "under inheritance, only the DDL can give a second level");
    }
    if (request.strategy != PARTITION_NONE && request.column == NO_COLUMN) {
        return resolver_refuse(resolver, KEY_SUBPARTITIONS,
                               "add subpartition_key, the column that divides each partition");
    }
    LevelShape level = {0};
    if (request.strategy != PARTITION_NONE &&
        (!resolve_level(resolver, table, request, &level) ||
         !check_partition_count(resolver, KEY_SUBPARTITIONS,
                                (double)level.count * partition_bounded_children(table, 0)))) {
        return false;
    }
    table_set_subpartitions(&resolver->scenario->arena, table, &level);
    return true;
}

bool resolve_layout(Resolver *resolver, Table *table)
{
    table->calendar = stated_calendar(resolver, table->calendar);
    return check_start(resolver, table->calendar.now_s) && resolve_top_level(resolver, table) &&
           resolve_sub_level(resolver, table);
}
