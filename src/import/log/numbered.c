#include "import/log/numbered.h"

#include "import/log/fit.h"

#include <math.h>
#include <string.h>

/* The largest value is so many times the least, and the assumed count so many times that. */
static const double LEAST_RATIO = 4;
enum { COUNT_DIGITS = 2 };

static bool is_unique_alone(const Table *table, int32_t column)
{
    bool is_unique = false;
    for (int32_t i = 0; i < table->index_count; i++) {
        const Index *index = &table->indexes[i];
        is_unique |= index->unique && index->part_count == 1 && index->parts[0].column == column;
    }
    return is_unique;
}

/* 0 if the series does not tell. */
static double count_of_values(const Series *series, int32_t sample_count)
{
    const Column *column = &series->table->columns[series->column];
    if (series->kind != VALUE_NUMBER || series->slot.use != USE_VALUE || series->is_disguised ||
        !type_is_integer(column->type.kind) || is_partition_key(series->table, series->column) ||
        is_unique_alone(series->table, series->column)) {
        return 0;
    }
    Arena scratch = {0};
    const Numbers numbers = numbers_sorted(&scratch, series->numbers, sample_count);
    const bool has_shape = numbers.count > 0 && numbers_distinct(numbers) >= FEWEST_FOR_A_SHAPE;
    const double most = has_shape ? numbers.items[numbers.count - 1] : 0;
    const bool tells = has_shape && numbers.items[0] >= 0 &&
                       LEAST_RATIO * numbers.items[0] < most &&
                       LEAST_RATIO * most < column->rule.distinct;
    arena_free(&scratch);
    return tells ? fit_rounded((Scale){0}, most, COUNT_DIGITS, ROUND_UP) : 0;
}

static void note_count(Arena *arena, RelationFacts *facts, const char *name, double count)
{
    for (int32_t i = 0; i < facts->column_count; i++) {
        if (strcmp(facts->columns[i].name, name) == 0) {
            facts->columns[i].distinct = fmax(facts->columns[i].distinct, count);
            return;
        }
    }
    *ARENA_PUSH(arena, facts->columns, facts->column_count) =
        (ColumnSample){.name = arena_string(arena, name),
                       .distinct = count,
                       .correlation = NAN,
                       .earliest_s = NAN};
}

void note_numbered_columns(Inventory *inventory, const Outline *outline)
{
    for (int32_t i = 0; i < outline->series_count; i++) {
        const Series *series = &outline->series[i];
        if (series->table == NULL) {
            continue;
        }
        RelationFacts *facts = inventory_facts(inventory, series->table->name);
        const double count = count_of_values(series, outline->sample_count);
        if (facts != NULL && facts->is_stated && count > 0) {
            note_count(&inventory->arena, facts, series->table->columns[series->column].name,
                       count);
        }
    }
}
