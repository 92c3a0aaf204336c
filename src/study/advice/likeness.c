#include "study/advice/likeness.h"

#include "study/advice/holdings.h"

#include <math.h>
#include <string.h>

/* Without DDL, rows fill whole partitions, so spans and counts of keys are rounded. */
static const double MOST_DIFFERENCE = 0.1;

static bool is_near(double value, double wanted)
{
    return fabs(value - wanted) <= MOST_DIFFERENCE * fmax(wanted, 1);
}

static bool check_column(const Table *table, const Table *reference, int32_t column, Error *error)
{
    const Column *own = &table->columns[column];
    const Column *wanted = &reference->columns[column];
    const double span_s = column_span_s(reference, column);
    const char *difference = NULL;
    if (span_s > 0) {
        difference = is_near(column_span_s(table, column), span_s) ? NULL : "span";
    } else if (!is_near(own->rule.distinct, wanted->rule.distinct)) {
        difference = "count of values";
    }
    return difference == NULL ||
           error_set(error, ERROR_INPUT, "it would give %s another %s", wanted->name, difference);
}

/* Without DDL, whichever column is the key has its equal values side by side. */
static void hold_order(Table *table, const Table *reference, int32_t column)
{
    Column *own = &table->columns[column];
    const Column *wanted = &reference->columns[column];
    if (own->order == wanted->order || (table->is_from_ddl && is_partition_key(table, column))) {
        return;
    }
    own->domain = wanted->domain;
    own->rule = wanted->rule;
    own->order = wanted->order;
    const int32_t key = table->partitions[0].key;
    if (own->order == VALUES_CYCLE && key != NO_KEY &&
        key_parts_have(table->keys[key].parts, table->keys[key].part_count, column)) {
        for (int32_t i = 1; i < table->partition_count; i++) {
            table->partitions[i].first_row = table->partitions[0].first_row;
            table->partitions[i].end_row = table->partitions[0].end_row;
        }
    }
}

/* The same share of the column's last values, which may have other numbers here. */
static Domain domain_like(const Column *own, const Column *wanted, const FreeVariable *drawn)
{
    if (type_is_time(wanted->type.kind) && !drawn->is_position) {
        return drawn->domain;
    }
    const bool is_position = own->domain.listed != NULL || !type_is_integer(own->type.kind);
    const Domain all = is_position ? (Domain){0, 1, own->domain.count, NULL} : own->domain;
    const double count = fmax(
        1, fmin(floor(all.count), round(all.count * drawn->domain.count / wanted->domain.count)));
    return (Domain){all.first + all.step * (floor(all.count) - count), all.step, count, NULL};
}

/* `latest` means the newest partition, and a variable that meets several columns prefers a key. */
static void hold_draws(Script *script, const Script *wanted, const Schema *schema,
                       const Schema *reference)
{
    for (int32_t i = 0; i < script->free_variable_count && i < wanted->free_variable_count; i++) {
        FreeVariable *own = &script->free_variables[i];
        const FreeVariable *drawn = &wanted->free_variables[i];
        if (drawn->table == NO_TABLE || own->variable != drawn->variable) {
            continue;
        }
        if (own->table != drawn->table || own->column != drawn->column) {
            const char *name = own->name;
            *own = *drawn;
            own->name = name;
        } else if (script->distribution.kind == DISTRIBUTION_LATEST) {
            own->domain = domain_like(&schema->tables[own->table].columns[own->column],
                                      &reference->tables[own->table].columns[own->column], drawn);
        }
    }
}

void scenario_hold_draws(Scenario *scenario, const Scenario *reference)
{
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        hold_draws(&scenario->scripts[i], &reference->scripts[i], &scenario->schema,
                   &reference->schema);
    }
}

bool scenario_hold_alike(Scenario *scenario, const Scenario *reference, int32_t table, Error *error)
{
    Table *own = &scenario->schema.tables[table];
    const Table *wanted = &reference->schema.tables[table];
    if (own->column_count != wanted->column_count ||
        !is_near(table_rows(own), table_rows(wanted))) {
        return error_set(error, ERROR_INPUT, "it would hold other rows");
    }
    for (int32_t i = 0; i < own->column_count; i++) {
        if (strcmp(own->columns[i].name, wanted->columns[i].name) != 0) {
            return error_set(error, ERROR_INPUT, "it would have other columns");
        }
        if (!check_column(own, wanted, i, error)) {
            return false;
        }
        hold_order(own, wanted, i);
    }
    scenario_hold_draws(scenario, reference);
    return true;
}
