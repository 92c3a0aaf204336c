#include "postgres/plan/scan/restriction.h"

#include "postgres/cost/footprints.h"
#include "postgres/plan/scan/value_range.h"
#include "schema/partitions.h"

#include <math.h>
#include <string.h>

static const double DEFAULT_MATCH = 0.005;
static const double DEFAULT_CONTAINMENT = 0.01;
static const double EMPTY_RANGE = 1e-10;

static double clamped(double share)
{
    return fmax(0, fmin(1, share));
}

static bool is_one_of(const char *name, const char *const *names)
{
    while (name != NULL && *names != NULL && strcmp(name, *names) != 0) {
        names++;
    }
    return name != NULL && *names != NULL;
}

static bool is_pattern_match(const Expr *clause)
{
    static const char *const NAMES[] = {"~~", "~~*", "~", "~*", "^@", NULL};
    return is_one_of(clause->name, NAMES);
}

static bool is_pattern_mismatch(const Expr *clause)
{
    static const char *const NAMES[] = {"!~~", "!~~*", "!~", "!~*", NULL};
    return is_one_of(clause->name, NAMES);
}

static bool is_containment(const Expr *clause)
{
    static const char *const NAMES[] = {"@>", "<@", "&&", "?", "?|", "?&", "@?", "@@", "%", NULL};
    return is_one_of(clause->name, NAMES);
}

static double default_operator_selectivity(const Expr *clause)
{
    if (clause->comparison != COMPARE_NONE) {
        const double equality =
            clause->comparison == COMPARE_EQUAL ? DEFAULT_EQUALITY : 1 - DEFAULT_EQUALITY;
        return comparison_is_bound(clause->comparison) ? DEFAULT_INEQUALITY : equality;
    }
    if (is_pattern_match(clause) || is_pattern_mismatch(clause)) {
        return is_pattern_match(clause) ? DEFAULT_MATCH : 1 - DEFAULT_MATCH;
    }
    if (!is_containment(clause)) {
        return 0.5;
    }
    const SqlType type = clause->arguments[0]->type;
    return (type.kind == TYPE_JSONB && !type.is_array) || strcmp(clause->name, "&&") == 0
               ? DEFAULT_CONTAINMENT
               : DEFAULT_MATCH;
}

double default_selectivity(const Expr *clause)
{
    switch (clause->kind) {
    case EXPR_OPERATOR:
    case EXPR_ROW_COMPARE:
        return default_operator_selectivity(clause);
    case EXPR_ANY:
        return 1 - pow(1 - default_operator_selectivity(clause), DEFAULT_ARRAY_LENGTH);
    case EXPR_ALL:
        return pow(default_operator_selectivity(clause), DEFAULT_ARRAY_LENGTH);
    case EXPR_IS_NULL:
        return DEFAULT_EQUALITY;
    case EXPR_IS_NOT_NULL:
        return 1 - DEFAULT_EQUALITY;
    case EXPR_FUNCTION:
        if (clause->name != NULL && strcmp(clause->name, "is distinct from") == 0) {
            return 1 - DEFAULT_EQUALITY;
        }
        return clause->accepts_nulls && clause->routine == NULL ? 0.5 : DEFAULT_INEQUALITY;
    default:
        return 0.5;
    }
}

const char *term_pattern(const Term *term, const Bindings *bindings)
{
    const Datum pattern = expr_evaluate(term->operand, bindings);
    return pattern.kind == DATUM_TEXT ? pattern.text : NULL;
}

/* A script's pattern or element is taken to pick out one value, as an equality would. */
double operator_share(const Term *term, const Bindings *bindings, double distinct)
{
    const Expr *clause = term->clause;
    const double one = 1 / fmax(1, distinct);
    if (is_pattern_match(clause) || is_pattern_mismatch(clause)) {
        const char *pattern = term->kind == TERM_OPERATOR ? term_pattern(term, bindings) : NULL;
        const bool takes_all =
            pattern != NULL && *pattern == '%' && pattern[strspn(pattern, "%")] == '\0';
        const double share = takes_all ? 1 : fmax(one, LEAST_HISTOGRAM_SHARE);
        return is_pattern_match(clause) ? share : 1 - share;
    }
    if (!is_containment(clause)) {
        return default_operator_selectivity(clause);
    }
    const bool overlaps = term->subject->type.is_array && term_is_named(term, "&&");
    return overlaps ? fmin(1, one * array_length(term->operand, bindings))
                    : fmax(one, LEAST_HISTOGRAM_SHARE);
}

static double operator_selectivity(const RelationView *view, const Term *term)
{
    const SubjectStatistics statistics = subject_statistics(view, term->subject);
    if (!statistics.is_known || !term_is_seen(term, view->context) ||
        term->subject->type.kind == TYPE_OTHER) {
        return default_operator_selectivity(term->clause);
    }
    const double distinct = statistics.values.distinct;

    return operator_share(term, view->context->bindings, distinct) *
           (1 - statistics.values.null_fraction);
}

/* Whether the bounds above a node let a column of it have that value. */
static bool node_admits(const Table *table, int32_t node, int32_t column, Datum value)
{
    for (int32_t parent = table->partitions[node].parent; parent != NO_PARTITION;
         node = parent, parent = table->partitions[node].parent) {
        const PartitionKey *key = &table->keys[table->partitions[parent].key];
        if (key->part_count == 1 && key->parts[0].column == column &&
            partition_child_for(table, parent, &value) != node) {
            return false;
        }
    }
    return true;
}

/* A value is taken to exist, unless the statistics list them all and the bounds rule it out. */
static double equality_selectivity(const RelationView *view, const Term *term,
                                   const SubjectStatistics *statistics, int32_t position)
{
    const double share = (1 - statistics->values.null_fraction) / statistics->values.distinct;
    if (statistics->values.true_share > 0 && term_is_seen(term, view->context)) {
        return flag_share(statistics->values, term_value(term, position, view->context->bindings));
    }
    const int32_t column = subject_column(term->subject);
    if (!statistics->lists_all || column == NO_COLUMN || !term_is_seen(term, view->context) ||
        !is_partition_key(view->entry->table, column)) {
        return share;
    }
    const Datum value = term_value(term, position, view->context->bindings);
    return node_admits(view->entry->table, view->node, column, value) ? share : 0;
}

/* Of one end on its own; NAN if the planner has to guess. */
static double end_selectivity(RangeEnd end, double share, double least)
{
    if (!range_end_is_seen(end) || isnan(share)) {
        return range_end_is_seen(end) || end.is_unseen ? NAN : 1;
    }
    share = fmax(least, fmin(1 - least, share));
    return end.is_unseen && share > DEFAULT_INEQUALITY ? NAN : share;
}

static double range_selectivity(const RelationView *view, const ValueRange *range)
{
    const SubjectStatistics statistics = subject_statistics(view, range->subject);
    const ValueSpan span =
        statistics.is_known ? range_span(view, range, &statistics.values) : (ValueSpan){NAN, NAN};
    const bool is_exact = statistics.lists_all || subject_leads_index(view, range->subject);
    const double least = is_exact ? 0 : LEAST_HISTOGRAM_SHARE;
    const double above = end_selectivity(range->low, 1 - span.from, least);
    const double below = end_selectivity(range->high, span.to, least);
    const bool is_pair = (range_end_is_seen(range->low) || range->low.is_unseen) &&
                         (range_end_is_seen(range->high) || range->high.is_unseen);
    if (isnan(above) || isnan(below)) {
        return is_pair ? DEFAULT_RANGE : DEFAULT_INEQUALITY;
    }
    const double share = (above + below - 1) * (1 - statistics.values.null_fraction);
    if (is_pair && share <= 0) {
        return share < -0.01 ? DEFAULT_RANGE : EMPTY_RANGE;
    }
    return share;
}

static double bound_selectivity(const RelationView *view, const Term *term)
{
    ValueRanges ranges;
    ranges.count = 0;
    if (!ranges_add(&ranges, 0, term, view->context->bindings, term_is_seen(term, view->context))) {
        return DEFAULT_INEQUALITY;
    }
    ranges_place(&ranges, view->entry);
    return range_selectivity(view, &ranges.items[0]);
}

static double element_selectivity(const RelationView *view, const Term *term,
                                  const SubjectStatistics *statistics, int32_t position)
{
    if (term->comparison == COMPARE_NONE) {
        return operator_selectivity(view, term);
    }
    if (comparison_is_bound(term->comparison)) {
        return bound_selectivity(view, term);
    }
    const double equal = equality_selectivity(view, term, statistics, position);
    return term->comparison == COMPARE_EQUAL ? equal : 1 - equal - statistics->values.null_fraction;
}

/* The values of = ANY and <> ALL are taken to differ, unless that gives an impossible share. */
static double list_selectivity(const RelationView *view, const Term *term)
{
    const SubjectStatistics statistics = subject_statistics(view, term->subject);
    const bool is_listed = term->operand->kind == EXPR_ARRAY || term_is_seen(term, view->context);
    const int32_t count =
        is_listed ? term_value_count(term, view->context->bindings) : DEFAULT_ARRAY_LENGTH;
    const bool is_any = term->kind == TERM_ANY;
    double independent = 1;
    double disjoint = 0;
    for (int32_t i = 0; i < count; i++) {
        const double one = element_selectivity(view, term, &statistics, i);
        independent *= is_any ? 1 - one : one;
        disjoint += is_any ? one : 1 - one;
    }
    const bool is_disjoint = is_listed && disjoint <= 1 &&
                             term->comparison == (is_any ? COMPARE_EQUAL : COMPARE_UNEQUAL);
    const double hit = is_disjoint ? disjoint : 1 - independent;
    return is_any ? hit : 1 - hit;
}

static double any_arm_selectivity(const RelationView *view, const Expr *clause)
{
    double missed = 1;
    for (int32_t i = 0; i < clause->argument_count; i++) {
        const Expr *const *arm = &clause->arguments[i];
        const bool is_guessed =
            !(*arm)->has_columns &&
            clause_truth(*arm, view->context->bindings, planner_knows(view->context)) == TRUTH_OPEN;
        missed *= 1 - (is_guessed ? default_selectivity(*arm)
                                  : restrictions_selectivity(view, clause_terms(arm)));
    }
    return 1 - missed;
}

/* A value among the elements of a column is estimated as containment. */
static double membership_selectivity(const RelationView *view, const Expr *clause)
{
    if (clause->comparison != COMPARE_EQUAL ||
        !expr_reads_entry(clause->arguments[1], view->entry)) {
        return default_selectivity(clause);
    }
    const SubjectStatistics statistics = subject_statistics(view, clause->arguments[1]);
    const bool is_seen = !(view->context->generic && clause->has_parameters);
    return statistics.is_known && is_seen
               ? fmax(LEAST_HISTOGRAM_SHARE, 1 / statistics.values.distinct)
               : DEFAULT_MATCH;
}

static double other_selectivity(const RelationView *view, const Expr *clause)
{
    if (!expr_reads_entry(clause, view->entry)) {
        const PlanContext *context = view->context;
        const bool is_false =
            clause_truth(clause, context->bindings, planner_knows(context)) == TRUTH_FALSE;
        return clause->volatility == VOLATILITY_VOLATILE ? default_selectivity(clause) : !is_false;
    }
    switch (clause->kind) {
    case EXPR_AND:
        return restrictions_selectivity(view, clause_arguments(clause));
    case EXPR_OR:
        return any_arm_selectivity(view, clause);
    case EXPR_NOT:
        return 1 - restrictions_selectivity(view, clause_arguments(clause));
    case EXPR_ANY:
        return membership_selectivity(view, clause);
    default:
        return default_selectivity(clause);
    }
}

static double term_selectivity(const RelationView *view, const Term *term)
{
    if (term->kind == TERM_OTHER) {
        return other_selectivity(view, term->clause);
    }
    if (term->kind == TERM_ANY || term->kind == TERM_ALL) {
        return list_selectivity(view, term);
    }
    const SubjectStatistics statistics = subject_statistics(view, term->subject);
    if (term->operand != NULL) {
        return element_selectivity(view, term, &statistics, 0);
    }
    const double nulls = statistics.is_known ? statistics.values.null_fraction : DEFAULT_EQUALITY;
    return term->kind == TERM_IS_NULL ? nulls : 1 - nulls;
}

double restrictions_selectivity(const RelationView *view, ExprList clauses)
{
    const PlanContext *context = view->context;
    ValueRanges ranges;
    ranges.count = 0;
    double share = 1;
    for (int32_t i = 0; i < clauses.count; i++) {
        const Term term = term_of(clauses.items[i], view->entry);
        if (term.kind != TERM_COMPARE ||
            !ranges_add(&ranges, 0, &term, context->bindings, term_is_seen(&term, context))) {
            share *= clamped(term_selectivity(view, &term));
        }
    }
    ranges_place(&ranges, view->entry);
    for (int32_t i = 0; i < ranges.count; i++) {
        share *= clamped(range_selectivity(view, &ranges.items[i]));
    }
    return share;
}
