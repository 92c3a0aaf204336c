#include "scenario/tables/tables.h"

#include "base/date.h"
#include "scenario/tables/calendar_keys.h"
#include "scenario/tables/columns.h"
#include "scenario/tables/ddl_tables.h"
#include "scenario/tables/declared_table.h"
#include "scenario/tables/null_tests.h"
#include "scenario/tables/sharing.h"
#include "schema/calendar.h"
#include "schema/data/key_columns.h"
#include "schema/partition_rows.h"
#include "schema/partitions.h"
#include "schema/values.h"

#include <math.h>
#include <string.h>

static bool check_relations(const Resolver *resolver)
{
    const Schema *schema = &resolver->scenario->schema;
    double relations = 0;
    for (int32_t i = 0; i < schema->table_count; i++) {
        const Table *table = &schema->tables[i];
        if (table->leaf_count > 0) {
            relations += table->leaf_count *
                         (1.0 + table_leaf(table, table->leaf_count - 1)->indexes->count);
        }
    }
    return relations <= MAX_RELATIONS ||
           resolver_refuse(resolver, KEY_PARTITIONS,
                           "the scenario has %.0f tables and indexes, more than the limit of %d",
                           relations, MAX_RELATIONS);
}

static bool declare_tables(Resolver *resolver, double end_s)
{
    const Draft *draft = resolver->draft;
    for (int32_t i = 0; i < draft->section_count; i++) {
        if (draft->sections[i].kind == SECTION_TABLE) {
            resolver_open(resolver, &draft->sections[i]);
            if (!resolve_declared_table(resolver, end_s) || !check_relations(resolver)) {
                return false;
            }
            resolver_close(resolver);
        }
    }
    return true;
}

static bool scripts_read_the_clock(const Draft *draft)
{
    static const char *const CLOCKS[] = {"now", "current_", "_timestamp", "localtime", "today"};
    for (int32_t i = 0; i < draft->section_count; i++) {
        for (int32_t j = 0; j < draft->sections[i].entry_count; j++) {
            const DraftEntry *entry = &draft->sections[i].entries[j];
            const char *sql = entry->source != NULL ? entry->source : entry->value.text;
            for (int32_t k = 0; k < LENGTH_OF(CLOCKS); k++) {
                if (key_at(entry->id)->alternatives == KEY_GROUP_SOURCE &&
                    strcasestr(sql, CLOCKS[k]) != NULL) {
                    return true;
                }
            }
        }
    }
    return false;
}

/* Without run.date, each table's partitions end where their count takes them. There is one now(),
 * so if scripts ask for it, the tables that have no start are moved to end then. */
static bool resolve_declared_tables(Resolver *resolver)
{
    Scenario *scenario = resolver->scenario;
    Schema *schema = &scenario->schema;
    const int32_t resolved_count = scenario->resolved_count;
    if (!declare_tables(resolver, NAN)) {
        return false;
    }
    double earliest_s = NAN;
    double latest_s = NAN;
    double fixed_s = run_date_s(resolver);
    for (int32_t i = 0; i < schema->table_count; i++) {
        const Calendar *calendar = &schema->tables[i].calendar;
        if (calendar->is_set) {
            earliest_s = fmin(earliest_s, calendar->now_s);
            latest_s = fmax(latest_s, calendar->now_s);
            fixed_s = isnan(calendar->start_s) ? fixed_s : fmin(fixed_s, calendar->now_s);
        }
    }
    schema->now_s = isnan(fixed_s) ? latest_s : fixed_s;
    schema->now_s = isnan(schema->now_s) ? USUAL_START_S : schema->now_s;
    if (earliest_s < latest_s && scripts_read_the_clock(resolver->draft)) {
        schema->table_count = 0;
        scenario->resolved_count = resolved_count;
        return declare_tables(resolver, schema->now_s);
    }
    return true;
}

static int32_t declare_for_statement(void *declarer, int32_t position, const char *name,
                                     TypeKind type)
{
    Scenario *scenario = declarer;
    Table *table = &scenario->schema.tables[position];
    const int32_t found = declare_column(&scenario->arena, table, name);
    if (found != NO_COLUMN && type != TYPE_UNKNOWN) {
        Column *column = &table->columns[found];
        const bool is_key = column->domain.count > 0 || is_partition_key(table, found);
        column->type.kind =
            type_is_integer(column->type.kind) && !is_key ? type : column->type.kind;
    }
    return found;
}

bool resolve_tables(Resolver *resolver)
{
    Scenario *scenario = resolver->scenario;
    const DraftSection *section = draft_first(resolver->draft, SECTION_SCHEMA);
    SchemaSource *source = NULL;
    if (!draft_schema(resolver->draft, &source, resolver->error)) {
        return false;
    }
    resolver_open(resolver, section);
    resolver_close(resolver);
    if (source == NULL) {
        resolver->binding.declare_column = declare_for_statement;
        resolver->binding.declarer = scenario;
        const bool valid = resolve_declared_tables(resolver);
        scenario->table_facts =
            ARENA_NEW(&scenario->arena, TableFacts, scenario->schema.table_count);
        return valid;
    }
    scenario->schema_source = schema_source_retain(source);
    for (int32_t i = 0; i < source->warnings.count; i++) {
        words_add(&scenario->arena, &resolver->warnings, source->warnings.items[i]);
    }
    return resolve_ddl_tables(resolver) && check_relations(resolver);
}

/* The rows that are there are taken to have come as those that the statement adds. */
static void note_ordered_uuids(Scenario *scenario, const Query *query)
{
    for (int32_t i = 0;
         query->target != NULL && query->target->kind == ENTRY_TABLE && i < query->action_count;
         i++) {
        const WriteAction *action = &query->actions[i];
        for (int32_t j = 0; action->command == COMMAND_INSERT && j < action->assignment_count;
             j++) {
            const Expr *value = action->assignments[j].value;
            if (value != NULL && expr_is_call(value, "uuidv7")) {
                stop_sharing(scenario, query->target->table_number);
                Column *column = &query->target->table->columns[action->assignments[j].column];
                column->stated_order =
                    column->stated_order == ORDER_UNSTATED ? ORDER_ASCENDING : column->stated_order;
            }
        }
    }
}

static void note_uses(Resolver *resolver, const Statement *statement)
{
    Scenario *scenario = resolver->scenario;
    if (scenario->schema_source != NULL) {
        assume_tested_nulls(resolver, statement);
        for (int32_t i = 0; i < statement->query_count; i++) {
            note_ordered_uuids(scenario, statement->queries[i]);
        }
    }
    for (int32_t i = 0; i < statement->entry_count; i++) {
        if (statement->entries[i]->kind == ENTRY_TABLE) {
            scenario->table_facts[statement->entries[i]->table_number].is_used = true;
        }
    }
    for (int32_t i = 0; i < statement->named_table_count; i++) {
        scenario->table_facts[statement->named_tables[i]].is_used = true;
    }
    for (int32_t i = 0; i < statement->nested_count; i++) {
        note_uses(resolver, statement->nested[i].statement);
    }
}

static bool check_partitions(const Resolver *resolver, const Table *table)
{
    if (table->leaf_count > 0) {
        return true;
    }
    const PartitionKey *key = &table->keys[table->partitions[0].key];
    const bool is_time = key->strategy == PARTITION_RANGE && type_is_time(key->parts[0].type.kind);
    return error_at(resolver->error, ERROR_INPUT, table->origin,
                    "%s is partitioned, but the DDL gives it no partitions; under [table %s], set "
                    "partitions = 100%s, say",
                    table->section, table->section, is_time ? " and interval = 1 day" : "");
}

static void warn_of_the_date(Resolver *resolver, const Table *table)
{
    const int32_t count = partition_bounded_children(table, 0);
    if (count == 0 || partition_time_column(table, 0) == NO_COLUMN) {
        return;
    }
    const Partition *newest = &table->partitions[table->partitions[0].first_child + count - 1];
    const double end_s = bound_number(newest->bound.upper[0]);
    if (end_s <= table->calendar.now_s) {
        resolver_warn(resolver,
                      "the partitions of %s end on %s, before now(), which is %s; set run.date, or "
                      "%s.premake to have them follow it",
                      table->section, format_date(end_s).text,
                      format_date(table->calendar.now_s).text, table->section);
    }
}

/* A dump does not say which of its partitions were made in advance. */
static void warn_of_implied_date(Resolver *resolver, const Table *table, const Table *in_ddl)
{
    const int32_t count = partition_bounded_children(in_ddl, 0);
    if (count < 2 || partition_time_column(in_ddl, 0) == NO_COLUMN || table->calendar.premake > 0 ||
        !isnan(run_date_s(resolver))) {
        return;
    }
    const Partition *newest = &in_ddl->partitions[in_ddl->partitions[0].first_child + count - 1];
    if (bound_number(newest->bound.upper[0]) == table->calendar.now_s + 1) {
        resolver_warn(resolver,
                      "now() is taken to be %s, where the partitions of %s end, so all hold rows; "
                      "if some are premade, set run.date",
                      format_date(table->calendar.now_s).text, table->section);
    }
}

/* Rescaling one of two tables that are divided alike easily leads to this. */
static void warn_of_orphans(Resolver *resolver, const Table *table)
{
    const int32_t column = partition_time_column(table, 0);
    for (int32_t i = 0; column != NO_COLUMN && i < table->foreign_key_count; i++) {
        const ForeignKey *key = &table->foreign_keys[i];
        const Table *parent = &resolver->scenario->schema.tables[key->referenced_table];
        for (int32_t j = 0; j < key->column_count; j++) {
            const double oldest_s = parent->columns[key->referenced_columns[j]].rule.low;
            if (key->columns[j] == column && table_rows(table) > 0 &&
                table->columns[column].rule.low + calendar_interval_s(&table->calendar) <=
                    oldest_s &&
                table->calendar.is_set) {
                resolver_warn(resolver,
                              "%s has partitions from before the oldest rows of %s, which it "
                              "references; a real table would have them empty",
                              table->section, parent->section);
            }
        }
    }
}

static void warn_of_usual_rows(Resolver *resolver, Words names)
{
    enum { MOST_NAMED = 8 };
    Text list = {0};
    words_join((Words){names.items, names.count < MOST_NAMED ? names.count : MOST_NAMED}, ", ",
               &list);
    if (names.count > MOST_NAMED) {
        text_printf(&list, " and %d more", names.count - MOST_NAMED);
    }
    resolver_warn(resolver,
                  "the size of %s is not stated, so each table or partition is taken to hold %.0f "
                  "rows, and plans may differ from yours; set rows under [table %s]",
                  text_string(&list), USUAL_ROWS_PER_PARTITION, names.items[0]);
    text_free(&list);
}

static bool check_used_tables(Resolver *resolver)
{
    const Scenario *scenario = resolver->scenario;
    Words unsized = {0};
    for (int32_t i = 0; i < scenario->schema.table_count; i++) {
        const Table *table = &scenario->schema.tables[i];
        if (!scenario->table_facts[i].is_used || !table->is_from_ddl) {
            continue;
        }
        if (!check_partitions(resolver, table)) {
            return false;
        }
        warn_of_the_date(resolver, table);
        warn_of_implied_date(resolver, table, &scenario->schema_source->schema.tables[i]);
        warn_of_orphans(resolver, table);
        if (!scenario->table_facts[i].has_stated_rows) {
            words_add(resolver->draft->arena, &unsized, table->section);
        }
    }
    if (unsized.count > 0) {
        warn_of_usual_rows(resolver, unsized);
    }
    return true;
}

/* Statements have given columns their types, and large values need a wide one. */
static void settle_types(Table *table)
{
    for (Column *column = table->columns; column != table->columns + table->column_count;
         column++) {
        const double count =
            column->stated_distinct > 0 ? column->stated_distinct : table_rows(table);
        if (column->type.kind == TYPE_INTEGER && count > INT32_MAX) {
            column->type.kind = TYPE_BIGINT;
        }
    }
    for (int32_t i = 0; i < table->index_count; i++) {
        for (int32_t j = 0; j < table->indexes[i].part_count; j++) {
            KeyPart *part = &table->indexes[i].parts[j];
            part->type = table->columns[part->column].type;
        }
    }
}

bool finish_tables(Resolver *resolver)
{
    Scenario *scenario = resolver->scenario;
    for (int32_t i = 0; i < scenario->script_count; i++) {
        for (int32_t j = 0; j < scenario->scripts[i].statement_count; j++) {
            note_uses(resolver, &scenario->scripts[i].statements[j]);
        }
    }
    for (int32_t i = 0; !scenario->schema.is_from_ddl && i < scenario->schema.table_count; i++) {
        settle_types(&scenario->schema.tables[i]);
    }
    if (scenario->schema_source != NULL) {
        describe_own_tables(scenario);
    } else {
        schema_describe_data(&scenario->arena, &scenario->schema);
    }
    return check_used_tables(resolver);
}
