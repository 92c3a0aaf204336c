#include "study/advice/holdings.h"

#include "base/date.h"
#include "scenario/sql_names.h"
#include "schema/calendar.h"
#include "schema/partition_rows.h"
#include "schema/partitions.h"

#include <math.h>
#include <string.h>

/* A span this near to whole days or hours was meant to be whole. */
static const double SPAN_SLACK = 0.002;

void settings_put(Arena *arena, Settings *settings, const char *key, const char *value)
{
    int32_t at = 0;
    while (at < settings->count && strcmp(settings->items[at].key, key) != 0) {
        at++;
    }
    Setting *slot = at < settings->count ? &settings->items[at]
                                         : ARENA_PUSH(arena, settings->items, settings->count);
    *slot = (Setting){arena_string(arena, key), arena_string(arena, value), {.file = "a layout"}};
}

static const char *table_key(Arena *arena, const Table *table, const char *key)
{
    return arena_printf(arena, "table.%s.%s", table->section, key);
}

void settings_put_table(Arena *arena, Settings *settings, const Table *table, const char *key,
                        const char *value)
{
    settings_put(arena, settings, table_key(arena, table, key), value);
}

void settings_put_all(Arena *arena, Settings *settings, Settings more)
{
    for (int32_t i = 0; i < more.count; i++) {
        settings_put(arena, settings, more.items[i].key, more.items[i].value);
    }
}

double column_span_s(const Table *table, int32_t column)
{
    const Column *own = &table->columns[column];
    if (!type_is_time(own->type.kind) || own->type.is_array || own->order != VALUES_ASCEND ||
        own->domain.listed != NULL || isnan(own->rule.low)) {
        return 0;
    }
    const double span_s = fmax(1, table->calendar.now_s + 1 - own->rule.low);
    const double days = round(span_s / SECONDS_PER_DAY);
    const double slack = own->type.kind == TYPE_DATE ? 1 : SPAN_SLACK;
    return days > 0 && fabs(days * SECONDS_PER_DAY - span_s) < slack * span_s
               ? days * SECONDS_PER_DAY
               : round(span_s);
}

bool column_is_assumed_unique(const Table *table, int32_t column)
{
    const Column *own = &table->columns[column];
    bool is_known = own->stated_distinct > 0 || own->sequence != NO_SEQUENCE ||
                    type_is_time(own->type.kind) || own->rule.distinct < table_rows(table) - 1;
    for (int32_t i = 0; i < table->index_count; i++) {
        is_known |= table->indexes[i].unique && table->indexes[i].parts[0].column == column;
    }
    return !is_known;
}

int32_t table_age_column(const Table *table)
{
    for (int32_t i = 0; i < table->column_count; i++) {
        if (table->columns[i].counts_age) {
            return i;
        }
    }
    int32_t best = NO_COLUMN;
    (void)table_covered_s(table, &best);
    if (best != NO_COLUMN) {
        return best;
    }
    int32_t best_marks = -1;
    for (int32_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        const int32_t marks = 4 * (column->stated_span_s > 0) + 2 * (column->default_sql != NULL) +
                              (column->not_null ? 1 : 0);
        if (column_span_s(table, i) > 0 && column->null_fraction == 0 && marks > best_marks) {
            best = i;
            best_marks = marks;
        }
    }
    return best;
}

static void put_column(Arena *arena, Settings *settings, const Table *table, const char *key,
                       int32_t column, const char *value)
{
    const char *name = write_sql_name(arena, table->columns[column].name);
    settings_put_table(arena, settings, table, arena_printf(arena, "%s.%s", key, name), value);
}

/* Columns without a span of their own follow those that have one. */
static void put_spans(Arena *arena, Settings *settings, const Table *table, double longer_s)
{
    const int32_t age = table_age_column(table);
    for (int32_t i = 0; i < table->column_count; i++) {
        const double span_s = column_span_s(table, i);
        if (span_s > 0 && (i == age || table->columns[i].stated_span_s > 0)) {
            put_column(arena, settings, table, "span", i,
                       format_duration(round(span_s + longer_s) * NS_PER_S).text);
        }
    }
}

static void put_date(Arena *arena, Settings *settings, const Scenario *scenario, const Table *table)
{
    const double now_s = table->calendar.now_s;
    if (!scenario_states(scenario, "run.date")) {
        settings_put(arena, settings, "run.date",
                     arena_printf(arena, "%s%s", format_date(now_s).text,
                                  fmod(now_s, SECONDS_PER_DAY) == 0 ? " 00:00:00" : ""));
    }
}

/* Without DDL, the key would come first among the columns that no list names. */
static void put_columns(Arena *arena, Settings *settings, const Table *table)
{
    Text names = {0};
    for (int32_t i = 0; i < table->column_count; i++) {
        text_printf(&names, "%s%s", i > 0 ? ", " : "",
                    write_sql_name(arena, table->columns[i].name));
    }
    settings_put_table(arena, settings, table, "columns", text_string(&names));
    text_free(&names);
}

Settings holdings_stated(Arena *arena, const Scenario *scenario, const Table *table)
{
    Settings settings = {0};
    const double rows = round(table_rows(table));
    if (table->is_from_ddl || table_age_column(table) != NO_COLUMN) {
        put_date(arena, &settings, scenario, table);
    }
    settings_put_table(arena, &settings, table, "rows", format_number(rows).text);
    put_spans(arena, &settings, table, 0);
    const int32_t age = table_age_column(table);
    if (table->calendar.retention_s > 0 && age != NO_COLUMN) {
        settings_put_table(arena, &settings, table, "retention_key",
                           write_sql_name(arena, table->columns[age].name));
    }
    for (int32_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if (is_partition_key(table, i) && !type_is_time(column->type.kind) &&
            column->stated_distinct == 0 && column->rule.distinct < rows - 1) {
            put_column(arena, &settings, table, "distinct", i,
                       format_number(fmax(1, round(column->rule.distinct))).text);
        }
    }
    if (!table->is_from_ddl) {
        put_columns(arena, &settings, table);
    }
    return settings;
}

static double inserted_rows(const Script *script, const Statement *statement, int32_t table)
{
    double rows = 0;
    for (int32_t i = 0; i < statement->query_count; i++) {
        const Query *query = statement->queries[i];
        if (query->command != COMMAND_INSERT || query->target == NULL ||
            query->target->table == NULL || query->target->table_number != table) {
            continue;
        }
        const RangeEntry *source = query->from != NULL ? query->from->entry : NULL;
        rows += statement->is_copy                               ? fmax(1, script->copy_rows)
                : source != NULL && source->kind == ENTRY_VALUES ? source->row_count
                                                                 : 1;
    }
    for (int32_t i = 0; i < statement->nested_count; i++) {
        rows += inserted_rows(script, statement->nested[i].statement, table);
    }
    return rows;
}

double script_inserted_rows(const Script *script, int32_t table)
{
    double rows = 0;
    for (int32_t i = 0; i < script->statement_count; i++) {
        rows += inserted_rows(script, &script->statements[i], table);
    }
    return rows;
}

static double inserted_per_s(const Scenario *scenario, const ClientGroup *group, int32_t table)
{
    double weights = 0;
    double rows = 0;
    for (int32_t i = 0; i < group->script_count; i++) {
        const Script *script = &scenario->scripts[group->scripts[i]];
        weights += script->weight;
        rows += script->weight * script_inserted_rows(script, table);
    }
    const double paused_per_s =
        group->think_time_ns > 0 ? NS_PER_S * group->clients / group->think_time_ns : 0;
    return (group->rate_per_s > 0 ? group->rate_per_s : paused_per_s) * rows / weights;
}

/* A span that nothing states is only the usual guess, and tells no pace. */
static double known_span_s(const Table *table)
{
    const int32_t age = table_age_column(table);
    return age != NO_COLUMN && (table->columns[age].stated_span_s > 0 ||
                                is_partition_key(table, age) || table->calendar.is_set)
               ? column_span_s(table, age)
               : 0;
}

double table_rows_per_day(const Scenario *scenario, int32_t table)
{
    const Table *own = &scenario->schema.tables[table];
    const double span_s = known_span_s(own);
    if (span_s > 0) {
        return table_rows(own) * SECONDS_PER_DAY / span_s;
    }
    double per_s = 0;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        per_s += inserted_per_s(scenario, &scenario->groups[i], table);
    }
    return per_s * SECONDS_PER_DAY;
}

static bool has_growing_ranges(const Table *table)
{
    const int32_t key = table->partitions[0].key;
    return key != NO_KEY && table->keys[key].part_count > 0 &&
           table->partitions[0].child_count > 0 &&
           table->partitions[table->partitions[0].first_child].bound.kind == BOUND_RANGE &&
           table->keys[key].strategy != PARTITION_LIST &&
           (table->calendar.is_set ||
            (table->keys[key].parts[0].column != NO_COLUMN &&
             table->columns[table->keys[key].parts[0].column].stated_distinct == 0));
}

/* Returns the factor by which its rows grow. */
static double put_growth(Arena *arena, Settings *settings, const Table *table, double per_day,
                         double later_s)
{
    const Calendar *calendar = &table->calendar;
    const double rows = table_rows(table);
    const double held_s = rows * SECONDS_PER_DAY / per_day;
    if (calendar->retention_s > 0) {
        later_s = fmin(later_s, calendar->retention_s - held_s);
    }
    if (later_s < SPAN_SLACK * held_s) {
        return 1;
    }
    const double later_rows = round(rows + per_day * later_s / SECONDS_PER_DAY);
    settings_put_table(arena, settings, table, "rows", format_number(later_rows).text);
    if (known_span_s(table) > 0) {
        put_spans(arena, settings, table, later_s);
    }
    const double factor = later_rows / fmax(1, rows);
    if (!has_growing_ranges(table)) {
        return factor;
    }
    const double count = partition_bounded_children(table, 0);
    const double added =
        calendar->is_set ? later_s / calendar_interval_s(calendar) : count * (factor - 1);
    if (calendar->is_set) {
        settings_put_table(arena, settings, table, "start", "");
        settings_put_table(
            arena, settings, table, "interval",
            calendar->interval_months > 0
                ? arena_printf(arena, "%d months", calendar->interval_months)
                : arena_string(arena, format_duration(calendar->interval_s * NS_PER_S).text));
    }
    settings_put_table(arena, settings, table, "partitions",
                       format_number(count + ceil(added - SPAN_SLACK)).text);
    return factor;
}

/* A range of recent values stays as wide as it is, and so becomes a smaller share. */
static void put_range_shares(Arena *arena, Settings *settings, const Scenario *scenario,
                             int32_t table, double factor)
{
    for (const Script *script = scenario->scripts;
         script < scenario->scripts + scenario->client_script_count; script++) {
        for (int32_t i = 0; script->range_share > 0 && i < script->free_variable_count; i++) {
            const FreeVariable *start = &script->free_variables[i];
            if (start->begins_range && start->table == table &&
                scenario->schema.tables[table].columns[start->column].order == VALUES_ASCEND) {
                settings_put(arena, settings,
                             arena_printf(arena, "script.%s.range_share", script->name),
                             format_significant(script->range_share / factor, 4).text);
            }
        }
    }
}

Settings holdings_later(Arena *arena, const Scenario *scenario, double later_s)
{
    Settings settings = {0};
    for (int32_t i = 0; i < scenario->schema.table_count; i++) {
        const Table *table = &scenario->schema.tables[i];
        const double per_day =
            scenario->table_facts[i].is_used ? table_rows_per_day(scenario, i) : 0;
        const double factor =
            per_day > 0 ? put_growth(arena, &settings, table, per_day, later_s) : 1;
        if (factor == 1) {
            continue;
        }
        put_range_shares(arena, &settings, scenario, i, factor);
        if (table->is_from_ddl || table->calendar.is_set) {
            put_date(arena, &settings, scenario, table);
        }
    }
    return settings;
}
