#include "scenario/tables/ddl_rows.h"

#include "base/number.h"
#include "schema/partition_rows.h"

#include <math.h>
#include <stdlib.h>

/* The time that the table's rows cover, by its ranges or by a column's span; 0 if neither says. */
static double rows_span_s(const Table *table)
{
    int32_t key = NO_COLUMN;
    double span_s = table_covered_s(table, &key);
    for (int32_t i = 0; key == NO_COLUMN && span_s == 0 && i < table->column_count; i++) {
        span_s = table->columns[i].stated_span_s;
    }
    return span_s;
}

double expected_rows(const Resolver *resolver, const Table *table, double partitions)
{
    const DraftEntry *const *given = resolver->given;
    if (given[KEY_ROWS] != NULL) {
        return given[KEY_ROWS]->value.number;
    }
    if (given[KEY_ROWS_PER_DAY] != NULL) {
        return round(given[KEY_ROWS_PER_DAY]->value.number * rows_span_s(table) / SECONDS_PER_DAY);
    }
    return partitions * (given[KEY_ROWS_PER_PARTITION] != NULL
                             ? given[KEY_ROWS_PER_PARTITION]->value.number
                             : USUAL_ROWS_PER_PARTITION);
}

static bool refuse_rows_per_day(const Resolver *resolver, const Table *table)
{
    for (int32_t i = 0; i < table->column_count; i++) {
        if (type_is_time(table->columns[i].type.kind)) {
            return resolver_refuse(
                resolver, KEY_ROWS_PER_DAY,
                "this needs the time that the rows cover; add span.%s = 1 year, say",
                table->columns[i].name);
        }
    }
    return resolver_refuse(resolver, KEY_ROWS_PER_DAY,
                           "%s has no column of time; write rows instead", table->section);
}

bool resolve_ddl_rows(Resolver *resolver, Table *table, int32_t plain_partitions)
{
    const DraftEntry *const *given = resolver->given;
    int32_t key = NO_COLUMN;
    if (table->leaf_count > 0 && table_covered_s(table, &key) == 0 && key != NO_COLUMN) {
        resolver_warn(resolver,
                      "table %s is empty, since no partition of it begins before run.date",
                      table->section);
    } else if (given[KEY_ROWS_PER_DAY] != NULL && table->leaf_count > 0 &&
               rows_span_s(table) == 0) {
        return refuse_rows_per_day(resolver, table);
    }
    if (given[KEY_ROWS] == NULL && given[KEY_ROWS_PER_DAY] == NULL) {
        const double each =
            resolver_derive(resolver, KEY_ROWS_PER_PARTITION, USUAL_ROWS_PER_PARTITION);
        table_fill_partitions(table, table->partition_count > 1 ? each : each * plain_partitions);
    } else {
        partition_spread_rows(table, 0, expected_rows(resolver, table, 0));
    }
    return true;
}

bool take_partition_rows(Table *table, const PartitionRows *stated, int32_t count, bool keeps_total)
{
    const double total = table_rows(table);
    bool *is_stated = NEW(bool, table->leaf_count);
    /* Parents come first among the nodes, so that a subpartition's own figure stands. */
    for (int32_t node = 0; node < table->partition_count; node++) {
        for (int32_t i = 0; i < count; i++) {
            if (stated[i].partition != node) {
                continue;
            }
            partition_spread_rows(table, node, stated[i].rows);
            const Partition *named = &table->partitions[node];
            for (int32_t leaf = named->first_leaf; leaf < named->end_leaf; leaf++) {
                is_stated[leaf] = true;
            }
        }
    }
    double sums[2] = {0}; /* of the other leaves, and of the stated ones */
    for (int32_t leaf = 0; leaf < table->leaf_count; leaf++) {
        sums[is_stated[leaf]] +=
            table_leaf(table, leaf)->child_count == 0 ? table_leaf(table, leaf)->rows : 0;
    }
    const double factor = keeps_total && sums[0] > 0 ? fmax(0, total - sums[1]) / sums[0] : 1;
    for (int32_t leaf = 0; leaf < table->leaf_count; leaf++) {
        table->partitions[table->leaves[leaf]].rows *= is_stated[leaf] ? 1 : factor;
    }
    free(is_stated);
    table_sum_rows(table);
    return !keeps_total || sums[1] <= total + 0.5;
}
