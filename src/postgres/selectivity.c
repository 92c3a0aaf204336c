#include "postgres/selectivity.h"

#include <math.h>

/* PostgreSQL's guesses where it cannot see a value. */
static const double UNKNOWN_INEQUALITY = 1.0 / 3;
static const double UNKNOWN_RANGE = 0.005;

/* Pruning has gathered the matching rows into the leaves that are left. */
static double concentration(const ScanPlan *scan, int32_t column)
{
    const CatalogTable *entry = scan->table;
    const Table *table = entry->table;
    if (!column_is_key(table, column) || scan->scanned->size == 0) {
        return 1;
    }
    const int32_t filled = scan->shape->filled_leaves;
    const int32_t width = entry->leaves_per_partition;
    const double left = fmax(1, leaf_set_count_below(scan->scanned, filled));
    const int32_t first = scan->scanned->runs[0].first / width * width;
    const double subpartitions = leaf_set_count_below(scan->scanned, first + width);
    return column == table->top.column ? (double)filled / width / fmax(1, left / subpartitions)
                                       : width / subpartitions;
}

Selectivity column_selectivity(const ScanPlan *scan, const ScriptRun *run, bool generic,
                               int32_t column)
{
    const Domain domain = scan->shape->domains[column];
    const double count = fmax(1, domain.count);
    const double step = domain.step > 0 ? domain.step : 1;
    Selectivity result = {.real = 1, .expected = 1, .values = 1};
    double low = 0;
    double high = count;
    double listed = INFINITY;
    int32_t unseen_bounds = 0;
    for (int32_t i = 0; i < scan->use->predicate_count; i++) {
        const Predicate *predicate = &scan->use->predicates[i];
        if (predicate->column != column || predicate->kind == PREDICATE_OTHER) {
            continue;
        }
        result.restricted = true;
        if (predicate->kind == PREDICATE_ANY_OF) {
            listed = fmin(listed, predicate->operand_count);
            continue;
        }
        const KnownAt known_at = predicate_known_at(predicate);
        const double position =
            (script_run_operand(run, predicate->operands) - domain.first) / step;
        if (predicate->kind == PREDICATE_ABOVE) {
            low = fmax(low, predicate->inclusive ? ceil(position) : floor(position) + 1);
        } else {
            high = fmin(high, predicate->inclusive ? floor(position) + 1 : ceil(position));
        }
        unseen_bounds += known_at > KNOWN_AT_START || (generic && known_at == KNOWN_AT_BIND);
    }
    if (result.restricted) {
        result.is_range = isinf(listed);
        result.values = result.is_range ? 1 : listed;
        result.real =
            fmin(1, fmin(listed, fmax(0, high - low)) / count * concentration(scan, column));
        result.expected = result.real;
    }
    if (result.is_range && unseen_bounds > 0) {
        result.expected = low > 0 && high < count ? UNKNOWN_RANGE : UNKNOWN_INEQUALITY;
        result.expected = unseen_bounds > 1 ? UNKNOWN_RANGE : result.expected;
    }
    return result;
}

static bool column_came_before(const TableUse *use, int32_t position)
{
    for (int32_t i = 0; i < position; i++) {
        if (use->predicates[i].column == use->predicates[position].column &&
            use->predicates[i].kind != PREDICATE_OTHER) {
            return true;
        }
    }
    return false;
}

Selectivity scan_selectivity(const ScanPlan *scan, const ScriptRun *run, bool generic)
{
    Selectivity all = {.real = 1, .expected = 1, .values = 1};
    for (int32_t i = 0; i < scan->use->predicate_count; i++) {
        const Predicate *predicate = &scan->use->predicates[i];
        if (predicate->kind == PREDICATE_OTHER) {
            all.real *= UNKNOWN_INEQUALITY;
            all.expected *= UNKNOWN_INEQUALITY;
        } else if (!column_came_before(scan->use, i)) {
            const Selectivity one = column_selectivity(scan, run, generic, predicate->column);
            all.real *= one.real;
            all.expected *= one.expected;
        }
    }
    return all;
}
