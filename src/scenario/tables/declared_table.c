#include "scenario/tables/declared_table.h"

#include "base/number.h"
#include "scenario/pgbench_tables.h"
#include "scenario/sql_names.h"
#include "scenario/tables/calendar_keys.h"
#include "scenario/tables/columns.h"
#include "scenario/tables/indexes.h"
#include "schema/calendar.h"
#include "schema/partition_rows.h"
#include "schema/partitions.h"

#include <math.h>
#include <string.h>

/* Keys are doubles, which skip whole numbers past this. */
#define LARGEST_KEY 9e15

typedef struct {
    PartitionStrategy strategy; /* PARTITION_NONE: no such level */
    int32_t column;
    int32_t count;
} Division;

/* What the section's keys come to, before any partition is made. */
typedef struct {
    Division top;
    Division sub;
    bool has_default;
    bool has_time_key;
    int32_t intervals; /* that hold rows, also in a plain table */
    double rows;
    double first_key;
    double keys_per_partition;
} Shape;

static void take_pgbench_defaults(Resolver *resolver, const PgbenchTable *pgbench)
{
    const DraftEntry *const *given = resolver->given;
    (void)resolver_derive_text(resolver, KEY_COLUMNS, pgbench->columns);
    (void)resolver_derive_text(resolver, KEY_PARTITION_KEY, pgbench->key);
    (void)resolver_derive(resolver, KEY_FIRST_KEY, 1);
    if (pgbench->key_is_primary && given[KEY_INDEXES] == NULL &&
        given[KEY_UNIQUE_INDEXES] == NULL) {
        (void)resolver_derive_text(resolver, KEY_PRIMARY_KEY, pgbench->key);
    }
    if (given[KEY_ROWS_PER_PARTITION] == NULL && given[KEY_ROWS_PER_DAY] == NULL) {
        (void)resolver_derive(resolver, KEY_ROWS, pgbench->rows_per_scale * resolver->scale);
    }
}

static bool resolve_relation(Resolver *resolver, Table *table)
{
    const bool is_given = resolver->given[KEY_RELATION] != NULL;
    const char *text = is_given ? resolver->values[KEY_RELATION].text : table->section;
    QualifiedName *name = &table->name;
    *name = read_relation_name(&resolver->scenario->arena, text);
    if (name->name == NULL && is_given) {
        return resolver_refuse(resolver, KEY_RELATION,
                               "'%.80s' is not a name such as orders or billing.\"Orders\"", text);
    }
    name->name = name->name != NULL ? name->name : table->section;
    name->schema = name->schema != NULL ? name->schema : "public";
    for (const Table *other = resolver->scenario->schema.tables; other < table; other++) {
        if (strcmp(other->name.name, name->name) == 0 &&
            strcmp(other->name.schema, name->schema) == 0) {
            return resolver_refuse(resolver, KEY_RELATION, "[table %s] already defines %s",
                                   other->section, text);
        }
    }
    return true;
}

static bool resolve_names(Resolver *resolver, Table *table, Shape *shape)
{
    const Words columns =
        words_split(resolver->draft->arena, resolver->values[KEY_COLUMNS].text, ',');
    int32_t column = 0;
    bool valid = resolve_relation(resolver, table);
    for (int32_t i = 0; valid && i < columns.count; i++) {
        valid = resolve_column(resolver, table, KEY_COLUMNS, columns.items[i], &column);
    }
    /* A plain table that declares its columns need not have the default key among them. */
    if (valid && resolver->given[KEY_COLUMNS] != NULL && columns.count > 0 &&
        table_find_column(table, resolver->values[KEY_PARTITION_KEY].text) == NO_COLUMN) {
        (void)resolver_derive_text(resolver, KEY_PARTITION_KEY, columns.items[0]);
    }
    const char *sub_key = resolver->values[KEY_SUBPARTITION_KEY].text;
    return valid &&
           resolve_column(resolver, table, KEY_PARTITION_KEY,
                          resolver->values[KEY_PARTITION_KEY].text, &shape->top.column) &&
           (sub_key == NULL ||
            resolve_column(resolver, table, KEY_SUBPARTITION_KEY, sub_key, &shape->sub.column)) &&
           resolve_column_keys(resolver, table);
}

/* Then the keys that the strategy has no use for are there for the other points of a sweep. */
static bool is_laid_over(const Resolver *resolver, KeyId id)
{
    return resolver->given[id] != NULL && !resolver->given[id]->from_file;
}

static bool refuse_without_interval(const Resolver *resolver, const Shape *shape)
{
    static const KeyId NEEDY[] = {KEY_START, KEY_RETENTION, KEY_PREMAKE, KEY_ROWS_PER_DAY};
    const bool has_ranges =
        shape->top.strategy == PARTITION_RANGE || shape->top.strategy == PARTITION_INHERITANCE;
    const bool are_idle = is_laid_over(resolver, KEY_PARTITION_BY) && !has_ranges;
    for (int32_t i = 0; i < LENGTH_OF(NEEDY); i++) {
        if (resolver->given[NEEDY[i]] != NULL && resolver_flag(resolver, NEEDY[i]) &&
            (!are_idle || NEEDY[i] == KEY_ROWS_PER_DAY) &&
            (has_ranges || NEEDY[i] != KEY_RETENTION)) {
            return resolver_refuse(
                resolver, NEEDY[i],
                "this needs the length of a partition; add interval = 1 day, say");
        }
    }
    return true;
}

static bool check_calendar(const Resolver *resolver, Shape *shape)
{
    const bool has_ranges =
        shape->top.strategy != PARTITION_HASH && shape->top.strategy != PARTITION_LIST;
    if (!has_ranges && !is_laid_over(resolver, KEY_PARTITION_BY)) {
        return resolver_refuse(resolver, KEY_INTERVAL,
                               "an interval needs partition_by = range or inheritance");
    }
    shape->has_time_key = has_ranges || !is_laid_over(resolver, KEY_PARTITION_KEY);
    static const KeyId NUMERIC[] = {KEY_FIRST_KEY, KEY_KEYS_PER_PARTITION};
    for (int32_t i = 0; shape->has_time_key && i < LENGTH_OF(NUMERIC); i++) {
        if (resolver->given[NUMERIC[i]] != NULL) {
            return resolver_refuse(resolver, NUMERIC[i],
                                   "with an interval the key is a timestamp; leave this out");
        }
    }
    return check_start(resolver, run_date_s(resolver));
}

static bool resolve_calendar(Resolver *resolver, Table *table, Shape *shape, double end_s)
{
    const double date_s = run_date_s(resolver);
    Calendar *calendar = &table->calendar;
    *calendar = (Calendar){.start_s = NAN, .now_s = isnan(date_s) ? USUAL_START_S : date_s};
    if (resolver->given[KEY_INTERVAL] == NULL) {
        calendar->retention_s = resolver->values[KEY_RETENTION].number / NS_PER_S;
        return refuse_without_interval(resolver, shape);
    }
    *calendar = stated_calendar(resolver, *calendar);
    if (!check_calendar(resolver, shape)) {
        return false;
    }
    const double implied = implied_partitions(calendar, date_s);
    const double stated = resolver_number(resolver, KEY_PARTITIONS);
    const bool is_plain = shape->top.strategy == PARTITION_NONE || stated == 0;
    if (isnan(implied) && isnan(stated) && !is_plain) {
        return resolver_refuse(resolver, KEY_INTERVAL,
                               "the partition count is unknown; add partitions, or retention, or "
                               "start and run.date");
    }
    const double kept = stated == 0 ? resolver->given[KEY_PARTITIONS]->displaced_count : stated;
    const double count = kept > 0 ? kept : fmax(1, implied);
    if (!check_partition_count(resolver, KEY_INTERVAL, count)) {
        return false;
    }
    calendar->premake = (int32_t)fmin(calendar->premake, count - 1);
    shape->intervals = (int32_t)count - calendar->premake;
    shape->first_key = place_in_time(calendar, shape->intervals,
                                     isnan(date_s) && isnan(calendar->start_s) ? end_s : date_s);
    (void)resolver_derive(resolver, KEY_PARTITIONS, is_plain ? 0 : count);
    return true;
}

static bool resolve_top_level(Resolver *resolver, Table *table, Shape *shape, double end_s)
{
    Division *top = &shape->top;
    const bool stated = resolver_flag(resolver, KEY_PARTITIONS);
    const bool has_interval = resolver->given[KEY_INTERVAL] != NULL;
    top->strategy = (PartitionStrategy)resolver_derive_text(
        resolver, KEY_PARTITION_BY, stated || has_interval ? "range" : "none");
    if (!resolve_calendar(resolver, table, shape, end_s)) {
        return false;
    }
    if (top->strategy != PARTITION_NONE && isnan(resolver_number(resolver, KEY_PARTITIONS))) {
        return resolver_refuse(resolver, KEY_PARTITION_BY,
                               "the partition count is unknown; add partitions = 100, say");
    }
    if (top->strategy == PARTITION_NONE && stated && resolver->given[KEY_PARTITION_BY]->from_file) {
        resolver_warn(resolver, "table %s has partition_by = none, so partitions has no effect",
                      table->section);
    }
    top->count = (int32_t)resolver_derive(resolver, KEY_PARTITIONS,
                                          resolver_whole(resolver, KEY_PARTITIONS));
    if (top->strategy == PARTITION_NONE || top->count == 0) {
        *top = (Division){PARTITION_NONE, top->column, 0};
        return true;
    }
    const bool may_have_default =
        top->strategy == PARTITION_RANGE || top->strategy == PARTITION_LIST;
    shape->has_default = may_have_default && resolver_flag(resolver, KEY_DEFAULT_PARTITION);
    return may_have_default || !resolver_flag(resolver, KEY_DEFAULT_PARTITION) ||
           is_laid_over(resolver, KEY_PARTITION_BY) ||
           resolver_refuse(resolver, KEY_DEFAULT_PARTITION,
                           "only range and list partitioning have a default partition");
}

static bool resolve_sub_level(Resolver *resolver, Shape *shape)
{
    const int32_t count = resolver_whole(resolver, KEY_SUBPARTITIONS);
    const PartitionStrategy strategy = (PartitionStrategy)resolver_derive_text(
        resolver, KEY_SUBPARTITION_BY, count > 0 ? "hash" : "none");
    if (strategy != PARTITION_NONE && resolver->given[KEY_SUBPARTITIONS] == NULL) {
        return resolver_refuse(resolver, KEY_SUBPARTITION_BY,
                               "their count is unknown; add subpartitions = 8, say");
    }
    if (strategy == PARTITION_NONE || count == 0 || shape->top.strategy == PARTITION_NONE) {
        return true;
    }
    if (shape->sub.column == NO_COLUMN) {
        return resolver_refuse(resolver, KEY_SUBPARTITIONS,
                               "add subpartition_key, the column that divides each partition");
    }
    if (shape->top.strategy == PARTITION_INHERITANCE) {
        return resolver_refuse(resolver, KEY_SUBPARTITIONS,
                               "inheritance is modelled with one level only");
    }
    shape->sub.strategy = strategy;
    shape->sub.count = count;
    return check_partition_count(resolver, KEY_SUBPARTITIONS, (double)count * shape->top.count);
}

static bool resolve_rows(Resolver *resolver, const Table *table, Shape *shape)
{
    const Calendar *calendar = &table->calendar;
    const double filled = fmax(1, shape->top.count - calendar->premake);
    if (resolver->given[KEY_ROWS_PER_DAY] != NULL) {
        const double days = shape->intervals * calendar_interval_s(calendar) / SECONDS_PER_DAY;
        shape->rows = round(resolver->values[KEY_ROWS_PER_DAY].number * days);
    } else if (resolver->values[KEY_ROWS].text != NULL) {
        shape->rows = resolver_number(resolver, KEY_ROWS);
    } else {
        shape->rows =
            filled * resolver_derive(resolver, KEY_ROWS_PER_PARTITION, USUAL_ROWS_PER_PARTITION);
    }
    if (shape->has_time_key) {
        resolver->values[KEY_FIRST_KEY].text = NULL;
        return true;
    }
    const double distinct = table->columns[shape->top.column].stated_distinct;
    const double keys = distinct > 0 ? distinct : shape->rows;
    shape->first_key = resolver_number(resolver, KEY_FIRST_KEY);
    shape->keys_per_partition =
        resolver_derive(resolver, KEY_KEYS_PER_PARTITION, fmax(1, ceil(keys / filled)));
    return shape->first_key + filled * shape->keys_per_partition <= LARGEST_KEY ||
           resolver_refuse(resolver, KEY_KEYS_PER_PARTITION,
                           "the keys would pass the limit of %g; use fewer rows or keys",
                           LARGEST_KEY);
}

/* A key keeps its values where no bounds give them: in a plain table, and under a hash. */
static void describe_keys(Table *table, const Shape *shape)
{
    Column *key = &table->columns[shape->top.column];
    const double count = fmax(1, key->stated_distinct > 0 ? key->stated_distinct : shape->rows);
    if (shape->sub.strategy != PARTITION_NONE) {
        table->columns[shape->sub.column].type.kind = TYPE_BIGINT;
    }
    key->type.kind = shape->has_time_key ? TYPE_TIMESTAMPTZ : TYPE_BIGINT;
    key->domain = (Domain){shape->first_key, 1, count, NULL};
    if (shape->has_time_key) {
        const double end_s = calendar_advance(&table->calendar, shape->first_key, shape->intervals);
        key->domain.count = fmax(count, shape->intervals);
        key->domain.step = (end_s - shape->first_key) / key->domain.count;
    } else if (shape->top.strategy != PARTITION_NONE) {
        key->domain.count = shape->top.count * shape->keys_per_partition;
    }
}

/* Equal runs of a domain's values. A list of single values names them. */
static LevelShape level_of(Arena *arena, const Table *table, Division division, Domain values,
                           double run)
{
    const PartitionKey key = key_of_column(arena, table, division.strategy, division.column);
    if (division.strategy == PARTITION_HASH) {
        return hash_level(arena, key, division.count);
    }
    Datum *edges = ARENA_NEW(arena, Datum, division.count + 1);
    for (int32_t i = 0; i <= division.count; i++) {
        edges[i] = datum_number(values.first + values.step * ceil(i * run));
    }
    const LevelShape level = range_level(arena, key, edges, division.count);
    for (int32_t i = 0; division.strategy == PARTITION_LIST && run == 1 && i < level.count; i++) {
        level.bounds[i] = (PartitionBound){BOUND_LIST, .value_count = 1, .values = &edges[i]};
    }
    return level;
}

static LevelShape top_level(Arena *arena, const Table *table, const Shape *shape)
{
    const Division top = shape->top;
    if (!shape->has_time_key) {
        return level_of(arena, table, top, table->columns[top.column].domain,
                        shape->keys_per_partition);
    }
    if (top.strategy == PARTITION_HASH || top.strategy == PARTITION_LIST) {
        const Domain starts = {shape->first_key, calendar_interval_s(&table->calendar), 0, NULL};
        return level_of(arena, table, top, starts, 1);
    }
    return calendar_level(arena, key_of_column(arena, table, top.strategy, top.column),
                          &table->calendar, shape->first_key, top.count);
}

static void make_partitions(Arena *arena, Table *table, const Shape *shape)
{
    if (shape->top.strategy != PARTITION_NONE) {
        const LevelShape top = top_level(arena, table, shape);
        table_set_partitions(arena, table, &top, shape->has_default);
    }
    if (shape->sub.strategy != PARTITION_NONE) {
        const Column *key = &table->columns[shape->sub.column];
        const Domain own = {0, 1, key->stated_distinct > 0 ? key->stated_distinct : shape->rows,
                            NULL};
        const Domain values = key->domain.count > 0 ? key->domain : own;
        const LevelShape sub =
            level_of(arena, table, shape->sub, values, fmax(1, values.count / shape->sub.count));
        table_set_subpartitions(arena, table, &sub);
    }
    partition_spread_rows(table, 0, shape->rows);
}

bool resolve_declared_table(Resolver *resolver, double date_s)
{
    Arena *arena = &resolver->scenario->arena;
    Schema *schema = &resolver->scenario->schema;
    const Partition root = {.parent = NO_PARTITION, .key = NO_KEY};
    Table *table = ARENA_PUSH(arena, schema->tables, schema->table_count);
    *table = (Table){
        .section = arena_string(arena, resolver->section->name),
        .origin = resolver_origin(resolver, KEY_TITLE),
        .partitions = arena_copy(arena, &root, 1, sizeof root),
        .partition_count = 1,
        .oid_stride = resolver_whole(resolver, KEY_OID_STRIDE),
        .check_terms = resolver_whole(resolver, KEY_CHECK_TERMS),
        .unpriced_foreign_keys = resolver_whole(resolver, KEY_FOREIGN_KEYS),
        .unpriced_triggers = resolver_whole(resolver, KEY_TRIGGERS),
    };
    partitions_arrange(arena, table, NULL);
    const PgbenchTable *pgbench = pgbench_table_of(resolver->section);
    if (pgbench != NULL) {
        take_pgbench_defaults(resolver, pgbench);
    }
    Shape shape = {.sub.column = NO_COLUMN};
    if (!resolve_names(resolver, table, &shape) ||
        !resolve_top_level(resolver, table, &shape, date_s) ||
        !resolve_sub_level(resolver, &shape) || !resolve_rows(resolver, table, &shape)) {
        return false;
    }
    describe_keys(table, &shape);
    const bool is_on_parent = shape.top.strategy != PARTITION_INHERITANCE &&
                              strcmp(resolver->values[KEY_INDEX_ON].text, "parent") == 0;
    const bool needs_keys = is_on_parent && shape.top.strategy != PARTITION_NONE;
    const IndexedKeys keys = {
        shape.top.column,
        {needs_keys ? shape.top.column : NO_COLUMN,
         needs_keys && shape.sub.strategy != PARTITION_NONE ? shape.sub.column : NO_COLUMN}};
    if (!resolve_indexes(resolver, table, keys)) {
        return false;
    }
    make_partitions(arena, table, &shape);
    if (!is_on_parent) {
        table_unindex_parents(arena, table);
    }
    return true;
}
