#include "scenario/table.h"

#include "base/words.h"
#include "scenario/calendar.h"

#include <math.h>
#include <string.h>

static bool is_partitioned(const PartitionLevel *level)
{
    return level->strategy != PARTITION_NONE;
}

int32_t table_leaf_count(const Table *table)
{
    if (!is_partitioned(&table->top)) {
        return 1;
    }
    const int32_t leaves_each = is_partitioned(&table->sub) ? table->sub.partitions : 1;
    return table->top.partitions * leaves_each + (table->default_partition ? 1 : 0);
}

int32_t table_filled_partitions(const Table *table)
{
    const int32_t filled = table->top.partitions - table->calendar.premake;
    return is_partitioned(&table->top) && filled > 1 ? filled : 1;
}

int32_t table_find_column(const Table *table, const char *name)
{
    int32_t in_other_case = NO_COLUMN;
    for (int32_t i = 0; i < table->column_count; i++) {
        if (same_ignoring_case(table->columns[i].name, name)) {
            if (strcmp(table->columns[i].name, name) == 0) {
                return i;
            }
            in_other_case = i;
        }
    }
    return in_other_case;
}

int32_t table_add_column(Arena *arena, Table *table, const char *name)
{
    const int32_t found = table_find_column(table, name);
    if (found != NO_COLUMN) {
        return found;
    }
    Column *column = ARENA_PUSH(arena, table->columns, table->column_count);
    column->name = arena_string(arena, name);
    return table->column_count - 1;
}

static double top_lower_bound(const Table *table, int32_t partition)
{
    if (table->calendar.is_set) {
        return calendar_advance(&table->calendar, table->first_key, partition);
    }
    return table->first_key + partition * table->keys_per_partition;
}

/* Rows of a time-keyed table are spread evenly over the partitions that are not premade. */
static Domain time_domain(const Table *table)
{
    const int32_t filled = is_partitioned(&table->top) ? table_filled_partitions(table)
                                                       : table->calendar.plain_intervals;
    const double span_s = top_lower_bound(table, filled > 1 ? filled : 1) - table->first_key;
    const double distinct = table->columns[table->top.column].distinct;
    /* At least one value falls in every partition, also in February. */
    const double least = table->calendar.interval_months > 0 ? 2.0 * filled : filled;
    const double count = fmax(fmax(1, least), floor(distinct > 0 ? distinct : table->rows));
    return (Domain){table->first_key, span_s / count, count};
}

bool is_partition_key(const Table *table, int32_t column)
{
    return (table->top.strategy != PARTITION_NONE && column == table->top.column) ||
           (table->sub.strategy != PARTITION_NONE && column == table->sub.column);
}

bool is_time_key(const Table *table, int32_t column)
{
    return table->calendar.is_set && column == table->top.column;
}

Domain table_column_domain(const Table *table, int32_t column)
{
    const bool is_key = column == table->top.column && column != NO_COLUMN;
    if (is_key && table->calendar.is_set) {
        return time_domain(table);
    }
    if (is_key && is_partitioned(&table->top)) {
        return (Domain){table->first_key, 1, table->top.partitions * table->keys_per_partition};
    }
    const double distinct = column != NO_COLUMN ? table->columns[column].distinct : 0;
    double count = fmax(1, floor(distinct > 0 ? distinct : table->rows));
    if (is_partitioned(&table->sub) && column == table->sub.column && distinct == 0) {
        count = fmax(count, table->sub.partitions);
    }
    return (Domain){is_key ? table->first_key : 0, 1, count};
}

/* The share of its column's values that each partition of a subpartition level holds. */
static double sub_run(const Table *table, const Domain *domain)
{
    return fmax(1, domain->count / table->sub.partitions);
}

double table_lower_bound(const Table *table, const PartitionLevel *level, int32_t partition)
{
    if (level != &table->sub) {
        return top_lower_bound(table, partition);
    }
    const Domain domain = table_column_domain(table, level->column);
    return domain.first + domain.step * ceil(partition * sub_run(table, &domain));
}

static double position_of(const Table *table, const PartitionLevel *level, double key)
{
    if (level == &table->sub) {
        const Domain domain = table_column_domain(table, level->column);
        return floor(floor((key - domain.first) / domain.step) / sub_run(table, &domain));
    }
    if (table->calendar.is_set) {
        return calendar_intervals_between(&table->calendar, table->first_key, key);
    }
    return floor((key - table->first_key) / table->keys_per_partition);
}

int32_t table_partition_of(const Table *table, const PartitionLevel *level, double key)
{
    if (!is_partitioned(level)) {
        return 0;
    }
    if (level->strategy == PARTITION_HASH) {
        const double remainder = isfinite(key) ? fmod(floor(key), level->partitions) : 0;
        return (int32_t)(remainder < 0 ? remainder + level->partitions : remainder);
    }
    const double position = position_of(table, level, key);
    if (!(position >= 0)) {
        return BELOW_ALL_PARTITIONS;
    }
    int32_t partition = position < level->partitions ? (int32_t)position : level->partitions;
    if (level == &table->sub) {
        /* Division can round a key at a bound to the wrong side of it. */
        if (partition < level->partitions &&
            key >= table_lower_bound(table, level, partition + 1)) {
            partition++;
        } else if (key < table_lower_bound(table, level, partition)) {
            partition--;
        }
    }
    return partition;
}
