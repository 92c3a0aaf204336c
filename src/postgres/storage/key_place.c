#include "postgres/storage/key_place.h"

#include "base/hash.h"
#include "postgres/plan/scan/index_match.h"
#include "postgres/plan/scan/value_range.h"

#include <math.h>

static double hashed_place(Datum value)
{
    uint64_t hash = value.kind == DATUM_NUMBER ? leading_bits(value.number, 53) : value.kind;
    for (const char *at = value.kind == DATUM_TEXT ? value.text : ""; *at != '\0'; at++) {
        hash = hash_mix(hash, (unsigned char)*at);
    }
    return (double)(hash_mix(hash_mix(hash, 1), 2) >> 11) * 0x1p-53;
}

static double wrapped_into(ColumnStatistics values, double number)
{
    if (!(number < values.low || number > values.high)) {
        return number;
    }
    const double room = values.high - values.low + 1;
    const double offset = fmod(number - values.low, room);
    return fmin(values.high, values.low + (offset < 0 ? offset + room : offset));
}

Datum value_among_rows(const Table *table, int32_t column, Datum value)
{
    if (column == NO_COLUMN || value.kind != DATUM_NUMBER ||
        type_is_time(table->columns[column].type.kind)) {
        return value;
    }
    value.number = wrapped_into(partition_statistics(table, 0, column), value.number);
    return value;
}

Extent value_extent(int32_t column, ColumnStatistics values, Datum value)
{
    if (value.kind == DATUM_UNKNOWN) {
        return ALL_ROWS;
    }
    if (value.kind == DATUM_NULL) {
        return (Extent){1 - fmax(LEAST_LENGTH, values.null_fraction), 1};
    }
    if (values.true_share > 0 && value.kind == DATUM_NUMBER) {
        return value.number != 0 ? (Extent){1 - values.true_share, 1}
                                 : (Extent){0, fmax(LEAST_LENGTH, 1 - values.true_share)};
    }
    const double distinct = fmax(1, fmin(1 / LEAST_LENGTH, rint(values.distinct)));
    const bool has_place =
        column != NO_COLUMN && value.kind == DATUM_NUMBER && values.low < values.high;
    const double position =
        has_place ? rint((value.number - values.low) / (values.high - values.low) * (distinct - 1))
                  : floor(hashed_place(value) * distinct);
    const double first = fmax(0, fmin(distinct - 1, position));
    return (Extent){first / distinct, (first + 1) / distinct};
}

Extent extent_within(Extent outer, Extent part)
{
    const double length = fmax(LEAST_LENGTH, extent_length(outer) * extent_length(part));
    const double from = fmin(1 - length, outer.from + extent_length(outer) * part.from);
    return (Extent){from, fmin(1, from + length)};
}

static Extent range_extent(const RelationView *view, ValueRanges *ranges, ColumnStatistics values,
                           Sought *sought)
{
    ranges_place(ranges, view->entry);
    const ValueSpan span = range_span(view, &ranges->items[0], &values);
    sought->is_exact = false;
    sought->is_vague |= isnan(span.to - span.from) || ranges->items[0].low.is_unseen ||
                        ranges->items[0].high.is_unseen;
    return isnan(span.to - span.from) ? ALL_ROWS : (Extent){span.from, fmax(span.from, span.to)};
}

/* False if the part has no condition that tells where its entries are. */
static bool part_extent(const RelationView *view, const IndexMatch *match, int32_t part,
                        double turn, Sought *sought, Extent *extent)
{
    const Table *table = view->entry->table;
    const Index *index = &table->indexes[match->index];
    const Bindings *bindings = view->context->bindings;
    const bool is_sorted = index->method == INDEX_BTREE || index->method == INDEX_BRIN;
    const int32_t column = is_sorted ? index->parts[part].column : NO_COLUMN;
    ValueRanges ranges;
    ranges.count = 0;
    ColumnStatistics values = {0};
    for (int32_t i = 0; i < match->count; i++) {
        const Term term = term_of(match->clauses[i], view->entry);
        if (match->conditions[i].part != part || term.subject == NULL ||
            term.kind == TERM_IS_NOT_NULL || term.kind == TERM_OTHER) {
            continue;
        }
        values = subject_values(view, view->node, term.subject);
        if (is_sorted && comparison_is_bound(term.comparison)) {
            ranges_add(&ranges, 0, &term, bindings, term.known_at < KNOWN_PER_ROW);
            continue;
        }
        const int32_t count = term.operand != NULL ? term_value_count(&term, bindings) : 0;
        Datum value = {.kind = term.operand != NULL ? DATUM_UNKNOWN : DATUM_NULL};
        if (count > 0) {
            value = term_value(&term, (int32_t)(turn * count), bindings);
        }
        value = value_among_rows(table, column, value);
        if (column != NO_COLUMN && value.kind == DATUM_NUMBER &&
            column_follows_arrival(table, column)) {
            const ColumnStatistics all = partition_statistics(table, 0, column);
            const double number = fmax(all.low, fmin(all.high, value.number));
            sought->side = (number > values.high) - (number < values.low);
            if (sought->is_found && sought->side != 0) {
                value.number = wrapped_into(values, number);
            }
        }
        sought->is_vague |= value.kind == DATUM_UNKNOWN || !is_sorted;
        sought->values = fmax(sought->values, count);
        *extent = value_extent(column, values, value);
        return true;
    }
    if (ranges.count > 0) {
        *extent = range_extent(view, &ranges, values, sought);
    }
    return ranges.count > 0;
}

Sought index_sought(const RelationView *view, int32_t index, ExprList conditions, double turn,
                    bool is_found)
{
    const Table *table = view->entry->table;
    const Index *definition = &table->indexes[index];
    IndexMatch match;
    index_match(view->context, view->entry, index, conditions, &match);
    Sought sought = {.box = {{ALL_ROWS, ALL_ROWS, ALL_ROWS}},
                     .is_exact = true,
                     .is_found = is_found,
                     .values = 1};
    bool is_narrowing = true; /* each part so far has one value */
    for (int32_t part = 0; part < definition->part_count; part++) {
        const int32_t column = definition->parts[part].column;
        const bool by_arrival = column != NO_COLUMN && definition->method != INDEX_HASH &&
                                column_follows_arrival(table, column);
        Extent extent = ALL_ROWS;
        const bool is_bounded = part_extent(view, &match, part, turn, &sought, &extent);
        Extent *side = &sought.box.on[by_arrival ? AXIS_ARRIVAL : AXIS_KEY];
        if (by_arrival && extent_length(extent) < extent_length(*side)) {
            *side = extent_within(ALL_ROWS, extent);
        } else if (!by_arrival && is_narrowing && extent_length(*side) > LEAST_LENGTH) {
            *side = extent_within(*side, extent);
        }
        sought.is_vague |= is_bounded && !by_arrival && !is_narrowing;
        if (is_narrowing && (!is_bounded || !sought.is_exact)) {
            sought.has_key = !by_arrival;
            is_narrowing = false;
        }
    }
    sought.is_exact &= is_narrowing;
    return sought;
}
