#include "simulate/decision.h"

#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EVERY_SCRIPT = -1, LEAST_BATCHES = 8 };
/* The judgement is asked for after every batch, so a 95% interval would be wrong too often. */
static const double HALF_WIDTHS = 2;
/* So many transactions would lie beyond a percentile that was just at its limit. */
static const double LEAST_IN_TAIL = 100;

typedef enum { STATISTIC_TPS, STATISTIC_MEAN, STATISTIC_PERCENTILE } StatisticKind;

typedef struct {
    const char *column;
    StatisticKind kind;
    double tail; /* the share of transactions beyond a percentile */
} Statistic;

static const Statistic STATISTICS[] = {
    {"tps", STATISTIC_TPS, 0},
    {"latency_ms", STATISTIC_MEAN, 0},
    {"p50_ms", STATISTIC_PERCENTILE, 0.5},
    {"p95_ms", STATISTIC_PERCENTILE, 0.05},
    {"p99_ms", STATISTIC_PERCENTILE, 0.01},
};

typedef struct {
    double numerator;
    double denominator;
} Fraction;

/* A percentile is under its limit if few enough transactions are over that, which is a ratio too.
 */
typedef struct {
    const Statistic *statistic;
    int32_t script;
    double limit;
    bool is_ceiling;
    Fraction so_far;
    BatchSeries series;
} Threshold;

struct Decision {
    Threshold *bounds;
    int32_t bound_count;
    bool has_others;
    bool needs_status_ok;
    bool admits_errors;
    bool has_deadlocked;
    bool waives_rare;
};

static const Statistic *find_statistic(const char *column)
{
    for (int32_t i = 0; i < LENGTH_OF(STATISTICS); i++) {
        if (strcmp(STATISTICS[i].column, column) == 0) {
            return &STATISTICS[i];
        }
    }
    return NULL;
}

static bool find_script(const Scenario *scenario, const char *name, size_t length, int32_t *script)
{
    for (*script = 0; *script < scenario->client_script_count; ++*script) {
        const char *other = scenario->scripts[*script].name;
        if (strlen(other) == length && strncmp(other, name, length) == 0) {
            return true;
        }
    }
    return false;
}

static bool read_bound(const Scenario *scenario, const Requirement *requirement, Threshold *bound)
{
    const char *column = requirement->column;
    const char *dot = strrchr(column, '.');
    const Comparison comparison = requirement->comparison;
    *bound = (Threshold){.statistic = find_statistic(dot != NULL ? dot + 1 : column),
                         .script = EVERY_SCRIPT,
                         .limit = requirement->limit,
                         .is_ceiling = comparison == COMPARE_LESS || comparison == COMPARE_AT_MOST};
    return bound->statistic != NULL && comparison != COMPARE_EQUAL &&
           comparison != COMPARE_UNEQUAL &&
           (dot == NULL || find_script(scenario, column, (size_t)(dot - column), &bound->script));
}

Decision *decision_new(const Scenario *scenario, Requirements requirements, bool waives_rare)
{
    Decision *decision = NEW(Decision, 1);
    decision->waives_rare = waives_rare;
    decision->bounds = NEW(Threshold, requirements.count);
    for (int32_t i = 0; i < requirements.count; i++) {
        const Requirement *requirement = &requirements.items[i];
        if (strcmp(requirement->column, "status") == 0 &&
            requirement->comparison == COMPARE_EQUAL && strcmp(requirement->word, "ok") == 0) {
            decision->needs_status_ok = true;
            decision->admits_errors = requirement->admits_errors;
        } else if (read_bound(scenario, requirement, &decision->bounds[decision->bound_count])) {
            decision->bound_count++;
        } else { /* Overflows are calculated, so a longer run tells little more of them. */
            decision->has_others |= strcmp(requirement->column, "overflows_per_day") != 0;
        }
    }
    return decision;
}

bool decision_waives_rare(const Decision *decision)
{
    return decision != NULL && decision->waives_rare;
}

void decision_free(Decision *decision)
{
    if (decision != NULL) {
        free(decision->bounds);
        free(decision);
    }
}

static Fraction ratio_of(const Threshold *bound, const Tally *tally)
{
    double count = 0;
    double sum_ns = 0;
    double over = 0;
    for (int32_t i = 0; i < tally->scenario->client_script_count; i++) {
        const Histogram *latencies = &tally->scripts[i].latencies;
        if (bound->script == EVERY_SCRIPT || bound->script == i) {
            count += (double)latencies->count;
            sum_ns += latencies->sum_ns;
            over += bound->statistic->kind == STATISTIC_PERCENTILE
                        ? histogram_count_over(latencies, bound->limit * NS_PER_MS)
                        : 0;
        }
    }
    if (bound->statistic->kind == STATISTIC_TPS) {
        return (Fraction){count, tally->measured_ns / 1e9};
    }
    return (Fraction){bound->statistic->kind == STATISTIC_MEAN ? sum_ns / NS_PER_MS : over, count};
}

void decision_add_batch(Decision *decision, const Tally *tally)
{
    decision->has_deadlocked = tally->outcomes[FAILURE_DEADLOCK] > 0;
    for (Threshold *bound = decision->bounds; bound < decision->bounds + decision->bound_count;
         bound++) {
        const Fraction ratio = ratio_of(bound, tally);
        batch_series_add(&bound->series, ratio.numerator - bound->so_far.numerator,
                         ratio.denominator - bound->so_far.denominator);
        bound->so_far = ratio;
    }
}

static Decided judge(const Threshold *bound)
{
    const bool is_percentile = bound->statistic->kind == STATISTIC_PERCENTILE;
    const double limit = is_percentile ? bound->statistic->tail : bound->limit;
    const double count = bound->statistic->kind == STATISTIC_TPS ? bound->so_far.numerator
                                                                 : bound->so_far.denominator;
    if (bound->series.parts < LEAST_BATCHES ||
        count * (is_percentile ? limit : 1) < LEAST_IN_TAIL) {
        return JUDGED_OPEN;
    }
    const Estimate estimate = batch_series_estimate(&bound->series);
    if (!(fabs(estimate.value - limit) > HALF_WIDTHS * estimate.half_width)) {
        return JUDGED_OPEN;
    }
    return (estimate.value < limit) == bound->is_ceiling ? JUDGED_MET : JUDGED_UNMET;
}

Decided decision_judge(const Decision *decision, bool is_overloaded)
{
    if (is_overloaded || (decision->has_deadlocked && !decision->admits_errors)) {
        return decision->needs_status_ok ? JUDGED_UNMET : JUDGED_OPEN;
    }
    bool are_all_met = decision->bound_count > 0 && !decision->has_others;
    for (int32_t i = 0; i < decision->bound_count; i++) {
        const Threshold *bound = &decision->bounds[i];
        const Decided judgement = judge(bound);
        /* Rare runs that are yet to come can only slow the others, so only that is sure. */
        if (judgement == JUDGED_UNMET &&
            bound->is_ceiling != (bound->statistic->kind == STATISTIC_TPS)) {
            return JUDGED_UNMET;
        }
        are_all_met = are_all_met && judgement == JUDGED_MET;
    }
    return are_all_met ? JUDGED_MET : JUDGED_OPEN;
}

bool decision_is_close(const Decision *decision)
{
    bool is_close = false;
    for (int32_t i = 0; decision != NULL && i < decision->bound_count; i++) {
        const Threshold *bound = &decision->bounds[i];
        is_close |= bound->statistic->kind == STATISTIC_PERCENTILE && judge(bound) == JUDGED_OPEN;
    }
    return is_close;
}
