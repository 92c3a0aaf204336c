/* Columns that must agree with others: those of foreign keys, and those that are unique together.
 */
#include "schema/data/describe.h"
#include "schema/data/key_columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED_ROWS = 200000, MOST_OWN_STEPS = 2 };

/* The steps that a table's own rows take: to a value, or to a referenced row. The columns of one
 * foreign key share one. */
typedef struct {
    RowStep steps[MOST_OWN_STEPS];
    int32_t step_count;
    bool is_changed;
} Lead;

typedef struct {
    Lead *lead;
    const Column *source; /* the referenced column, or NULL */
} Link;

typedef struct {
    Arena *arena;
    Arena *scratch;
    Schema *schema;
    ColumnBounds *const *bounds;
    bool *is_visited;
} Linker;

static double last_number(const Column *column)
{
    return domain_number(column->type, &column->domain, column->domain.count - 1);
}

static void list_first(Arena *arena, Column *parent, const Column *child)
{
    const int32_t count = (int32_t)parent->domain.count;
    Datum *values = ARENA_NEW(arena, Datum, count);
    for (int32_t i = 0; i < count; i++) {
        values[i] = i < child->domain.count
                        ? column_value(arena, child, i)
                        : column_value_of(arena, parent, fmax(0, child->rule.high) + i);
    }
    parent->domain = (Domain){0, 1, count, values};
}

/* Bounds dictate a key's values, so a free column that it references must have them. */
static void adopt_values(Arena *arena, const Table *table, Column *parent, const Column *child,
                         bool is_range)
{
    const double count = parent->domain.count;
    const bool is_run = child->domain.listed == NULL && parent->domain.listed == NULL;
    if (parent->domain.listed == NULL && parent->domain.step == 1 &&
        parent->rule.low <= child->rule.low && parent->rule.high >= child->rule.high) {
        return;
    }
    if (is_range && is_run) {
        const double span = last_number(child) + child->domain.step - child->domain.first;
        parent->domain = (Domain){child->domain.first, fmax(1, floor(span / count)), count, NULL};
    } else if (child->rule.high - child->rule.low < count) {
        parent->domain = (Domain){child->rule.low, 1, count, NULL};
    } else if (count <= MOST_LISTED_ROWS && parent->domain.listed == NULL) {
        list_first(arena, parent, child);
    }
    const RowStep in_order = cycle_step(count, false);
    column_take_steps(arena, parent, &in_order, 1, described_rows(table));
}

static void adopt_bounded_values(const Linker *linker, int32_t position)
{
    const Table *table = &linker->schema->tables[position];
    for (int32_t i = 0; i < table->foreign_key_count; i++) {
        const ForeignKey *key = &table->foreign_keys[i];
        const ColumnBounds *own = &linker->bounds[position][key->columns[0]];
        const Table *parent = &linker->schema->tables[key->referenced_table];
        Column *referenced = &parent->columns[key->referenced_columns[0]];
        if (key->column_count == 1 && own->is_bounded && !parent->is_described &&
            !type_is_time(referenced->type.kind) &&
            !linker->bounds[key->referenced_table][key->referenced_columns[0]].is_bounded) {
            adopt_values(linker->arena, parent, referenced, &table->columns[key->columns[0]],
                         own->extents.count > 0);
        }
    }
}

/* Of an ascending column. */
static double first_row_from(const Column *column, double rows, double number)
{
    const double position = domain_position(column->type, &column->rule.values, number);
    double low = 0;
    for (double high = rows; low < high;) {
        const double middle = floor((low + high) / 2);
        if (rule_position(&column->rule, middle) < position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Each run of rows references those whose value lies in the same range. The rows of a range that
 * the referenced table does not reach go to the others. */
static bool follow_ranges(const Linker *linker, const Column *column, const Column *source,
                          const Table *parent, Lead *lead, double rows)
{
    const RowStep *spread = &column->rule.steps[column->rule.step_count - 1];
    Extents runs = {0};
    for (int32_t i = 0; i < spread->stretch_count; i++) {
        const Stretch *stretch = &spread->stretches[i];
        const double ends[] = {
            domain_number(column->type, &column->domain, stretch->first),
            domain_number(column->type, &column->domain, stretch->first + stretch->count)};
        const Extent run = {first_row_from(source, described_rows(parent), ends[0]),
                            first_row_from(source, described_rows(parent), ends[1]), stretch->rows};
        if (run.upper > run.lower) {
            *ARENA_PUSH(linker->scratch, runs.items, runs.count) = run;
        }
    }
    if (runs.count > 0) {
        *lead = (Lead){{column->rule.steps[0]}, column->rule.step_count, true};
        lead->steps[lead->step_count - 1] = stretch_step(linker->arena, runs, rows);
    }
    return runs.count > 0;
}

/* As many rows as leave every cycling column at the end of a round. Then two foreign keys that
 * share a column, such as a tenant, agree on its value. */
static double whole_rounds(const Table *parent, const ForeignKey *key, double rows)
{
    for (int32_t i = 0; i < key->column_count; i++) {
        const Column *source = &parent->columns[key->referenced_columns[i]];
        const double period = source->rule.distinct;
        if (source->order == VALUES_CYCLE && period < rows) {
            return floor(rows / period) * period;
        }
    }
    return rows;
}

/* False if the key's columns keep the values that their bounds give them. */
static bool choose_lead(const Linker *linker, int32_t position, const ForeignKey *key, Lead *lead)
{
    const Table *table = &linker->schema->tables[position];
    const Table *parent = &linker->schema->tables[key->referenced_table];
    const double rows = described_rows(table);
    const bool is_single = key->column_count == 1;
    double count = fmin(described_rows(parent), rows);
    bool in_order = false;
    for (int32_t i = 0; i < key->column_count; i++) {
        const Column *column = &table->columns[key->columns[i]];
        const Column *source = &parent->columns[key->referenced_columns[i]];
        const ColumnBounds *bounds = &linker->bounds[position][key->columns[i]];
        const bool ascends = source->order == VALUES_ASCEND && source->rule.values.listed == NULL;
        if (bounds->extents.count > 0 && ascends) {
            return follow_ranges(linker, column, source, parent, lead, rows);
        }
        if (bounds->is_bounded && is_single) {
            return false;
        }
        in_order |= ascends && column->stated_order != ORDER_SCATTERED &&
                    (type_is_time(source->type.kind) || column->stated_order == ORDER_ASCENDING);
        if (column->stated_distinct > 0 && source->rule.distinct >= described_rows(parent)) {
            count = fmin(count, column->stated_distinct);
        }
    }
    Extent all = {0, described_rows(parent), 1};
    *lead = (Lead){
        {in_order ? stretch_step(linker->arena, (Extents){&all, 1}, rows)
                  : cycle_step(count < rows ? whole_rounds(parent, key, count) : count, is_single)},
        1,
        true};
    return true;
}

static void link_key(const Linker *linker, int32_t position, const ForeignKey *key, Link *links)
{
    const Table *table = &linker->schema->tables[position];
    const Table *parent = &linker->schema->tables[key->referenced_table];
    Lead *lead = ARENA_NEW(linker->scratch, Lead, 1);
    if (!choose_lead(linker, position, key, lead)) {
        return;
    }
    for (int32_t i = 0; i < key->column_count; i++) {
        Column *column = &table->columns[key->columns[i]];
        const Column *source = &parent->columns[key->referenced_columns[i]];
        if (table_rows(parent) < 1) {
            const bool may_be_null = !column->not_null && !is_partition_key(table, key->columns[i]);
            column->null_fraction = may_be_null ? 1 : column->null_fraction;
        } else if (links[key->columns[i]].source == NULL && source != column) {
            links[key->columns[i]] = (Link){lead, source};
        }
    }
}

/* Wider keys go first, since a narrower one mostly follows from them. A table's references to
 * itself go last. */
static void link_keys(const Linker *linker, int32_t position, Link *links)
{
    const Table *table = &linker->schema->tables[position];
    for (int32_t width = MAX_INDEX_COLUMNS; width >= 0; width--) {
        for (int32_t i = 0; i < table->foreign_key_count; i++) {
            const ForeignKey *key = &table->foreign_keys[i];
            if ((key->referenced_table == position ? 0 : key->column_count) == width) {
                link_key(linker, position, key, links);
            }
        }
    }
}

static double distinct_values(const Column *column, const Link *link)
{
    if (link->source == NULL) {
        return column->rule.distinct;
    }
    const RowStep *last = &link->lead->steps[link->lead->step_count - 1];
    double reached = last->count;
    for (int32_t i = 0; i < last->stretch_count; i++) {
        reached += fmin(last->stretches[i].rows, last->stretches[i].count);
    }
    return fmin(reached, link->source->rule.distinct);
}

static bool is_plain_cycle(const Lead *lead)
{
    return lead->step_count == 1 && lead->steps[0].stretch_count == 0;
}

/* Cycles whose lengths share a divisor repeat their combinations early. Shifting the later one
 * after each common round gives every combination, and leaves each value its share. */
static void combine_cycles(const Table *table, const Link *links, const int32_t *columns,
                           int32_t count, double needed)
{
    double period = 1;
    bool is_shifted = false;
    for (int32_t i = 0; i < count && period < needed; i++) {
        Lead *lead = links[columns[i]].lead;
        bool is_new = is_plain_cycle(lead);
        for (int32_t j = 0; j < i; j++) {
            is_new = is_new && links[columns[j]].lead != lead;
        }
        if (!is_new) {
            continue;
        }
        RowStep *step = &lead->steps[0];
        const double common = period / greatest_divisor(period, step->count) * step->count;
        if (step->run == 0 && (is_shifted || common < fmin(needed, period * step->count)) &&
            step->count < described_rows(table)) {
            step->run = is_shifted ? period : common;
            step->multiplier = is_shifted ? 0 : step->multiplier;
            lead->is_changed = true;
        }
        is_shifted = is_shifted || step->run > 0;
        period *= step->count;
    }
}

static void make_unique(const Table *table, const Link *links, const Index *index)
{
    const double rows = described_rows(table);
    double needed = rows;
    int32_t columns[MAX_INDEX_COLUMNS];
    int32_t count = 0;
    for (int32_t i = 0; i < index->part_count; i++) {
        const int32_t column = index->parts[i].column;
        if (column == NO_COLUMN) {
            return;
        }
        const double distinct = distinct_values(&table->columns[column], &links[column]);
        if (distinct >= rows || !is_plain_cycle(links[column].lead)) {
            needed = fmin(needed, ceil(rows / distinct));
        }
        columns[count++] = column;
    }
    combine_cycles(table, links, columns, count, needed);
}

/* Otherwise most subpartitions could stay empty. */
static void combine_partition_keys(const Table *table, const Link *links)
{
    int32_t columns[MAX_INDEX_COLUMNS];
    int32_t count = 0;
    for (int32_t i = 0; i < table->key_count && count < MAX_INDEX_COLUMNS; i++) {
        const PartitionKey *key = &table->keys[i];
        const int32_t column =
            key->part_count == 1 ? key_part_column(table, key->parts) : NO_COLUMN;
        if (column != NO_COLUMN) {
            columns[count++] = column;
        }
    }
    combine_cycles(table, links, columns, count, described_rows(table));
}

/* The part of the referenced column's values that the referenced rows have. */
static Domain referenced_domain(const Link *link)
{
    const Column *source = link->source;
    const RowStep *last = &link->lead->steps[link->lead->step_count - 1];
    if (source->order != VALUES_ASCEND) {
        return source->domain;
    }
    const Stretch *newest =
        last->stretch_count > 0 ? &last->stretches[last->stretch_count - 1] : NULL;
    const double first =
        rule_position(&source->rule, newest != NULL ? last->stretches[0].first : 0);
    const double end_row = newest != NULL ? newest->first + newest->count : last->count;
    Domain domain = source->rule.values;
    domain.count = fmax(1, rule_position(&source->rule, end_row - 1) - first + 1);
    domain.first += domain.listed == NULL ? domain.step * first : 0;
    domain.listed = domain.listed != NULL ? domain.listed + (size_t)first : NULL;
    return domain;
}

static void apply_link(const Linker *linker, Column *column, const Link *link, bool is_bounded,
                       double rows)
{
    const Lead *lead = link->lead;
    if (link->source == NULL) {
        column_take_steps(linker->arena, column, lead->steps, lead->step_count, rows);
        return;
    }
    const Column source = *link->source;
    const double distinct = fmin(rows, distinct_values(column, link));
    column->domain = is_bounded ? column->domain : referenced_domain(link);
    column_take_steps(linker->arena, column, lead->steps, lead->step_count, rows);
    ValueRule *rule = &column->rule;
    RowStep *steps = ARENA_NEW(linker->arena, RowStep, lead->step_count + source.rule.step_count);
    memcpy(steps, lead->steps, (size_t)lead->step_count * sizeof *steps);
    memcpy(steps + lead->step_count, source.rule.steps,
           (size_t)source.rule.step_count * sizeof *steps);
    rule->steps = steps;
    rule->step_count += source.rule.step_count;
    rule->values = source.rule.values;
    rule->digits = source.rule.digits;
    rule->distinct = distinct;
    column->order = source.order == VALUES_CYCLE ? VALUES_CYCLE : column->order;
    column->width_bytes =
        type_fixed_bytes(column->type) > 0 ? column->width_bytes : source.width_bytes;
}

static void link_table(const Linker *linker, int32_t position)
{
    const Table *table = &linker->schema->tables[position];
    linker->is_visited[position] = true;
    for (int32_t i = 0; i < table->foreign_key_count; i++) {
        if (!linker->is_visited[table->foreign_keys[i].referenced_table]) {
            link_table(linker, table->foreign_keys[i].referenced_table);
        }
    }
    Link *links = NEW(Link, table->column_count);
    Lead *leads = NEW(Lead, table->column_count);
    for (int32_t i = 0; i < table->column_count; i++) {
        const ValueRule *rule = &table->columns[i].rule;
        leads[i].step_count = rule->step_count;
        memcpy(leads[i].steps, rule->steps, (size_t)rule->step_count * sizeof(RowStep));
        links[i].lead = &leads[i];
    }
    link_keys(linker, position, links);
    combine_partition_keys(table, links);
    for (int32_t i = 0; i < table->index_count; i++) {
        if (table->indexes[i].unique) {
            make_unique(table, links, &table->indexes[i]);
        }
    }
    for (int32_t i = 0; i < table->column_count; i++) {
        if (links[i].lead->is_changed) {
            apply_link(linker, &table->columns[i], &links[i],
                       linker->bounds[position][i].is_bounded, described_rows(table));
        }
    }
    free(leads);
    free(links);
}

void describe_references(Arena *arena, Arena *scratch, Schema *schema, ColumnBounds *const *bounds)
{
    const Linker linker = {arena, scratch, schema, bounds,
                           ARENA_NEW(scratch, bool, schema->table_count)};
    for (int32_t i = 0; i < schema->table_count; i++) {
        linker.is_visited[i] = schema->tables[i].is_described;
        if (!linker.is_visited[i]) {
            adopt_bounded_values(&linker, i);
        }
    }
    for (int32_t i = 0; i < schema->table_count; i++) {
        if (!linker.is_visited[i]) {
            link_table(&linker, i);
        }
    }
}
