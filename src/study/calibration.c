#include "study/calibration.h"

#include "assess/coverage.h"
#include "assess/evidence.h"
#include "base/number.h"
#include "base/path.h"
#include "postgres/cost/mechanisms.h"
#include "study/accuracy.h"
#include "study/fit_band.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNIFICANT_DIGITS = 4, MOST_GROUPS_SHOWN = 16 };

typedef struct {
    Observations *observations;
    FitRow *rows;
    int32_t count;
    double *fitted;               /* logarithms of predicted over measured tps */
    Folds folds[LEAVE_OUT_COUNT]; /* without rows where that way of leaving out adds nothing */
} Rows;

/* A scenario keeps the hardware that it states, as when a run was pinned to one CPU. */
static void give_profile(Observations *observations, const Machine *machine)
{
    const Hardware *facts = &machine->hardware;
    for (int32_t i = 0; i < observations->count; i++) {
        Scenario *scenario = observations->rows[i].scenario;
        const Hardware own = scenario->server.hardware;
        scenario->machine = *machine;
        scenario->server.hardware = (Hardware){
            (scenario_states(scenario, "server.cores") ? &own : facts)->cores,
            (scenario_states(scenario, "server.threads_per_core") ? &own : facts)->threads_per_core,
            (scenario_states(scenario, "server.cores_per_cache") ? &own : facts)->cores_per_cache,
            (scenario_states(scenario, "server.l2_cache") ? &own : facts)->l2_cache_bytes,
            (scenario_states(scenario, "server.l3_cache") ? &own : facts)->l3_cache_bytes,
        };
    }
}

static bool count_work(void *context, int32_t index, Error *error)
{
    const Rows *rows = context;
    return fit_row_count_work(&rows->rows[index], &rows->observations->rows[index], error);
}

static bool simulate_row(void *context, int32_t index, Error *error)
{
    return fit_row_simulate(&((const Rows *)context)->rows[index], error);
}

static double rounded_value(double value)
{
    return strtod(format_significant(value, SIGNIFICANT_DIGITS).text, NULL);
}

static void keep_profile(const Fit *fit, Calibration *calibration)
{
    Candidate candidate;
    fit_candidate(fit, &candidate);
    Machine *machine = &calibration->machine;
    *machine = candidate.machine;
    machine->version_factors = ARENA_NEW(&calibration->arena, VersionFactor, fit->version_count);
    for (int32_t i = 0; i < fit->version_count; i++) {
        machine->version_factors[i] =
            (VersionFactor){arena_string(&calibration->arena, fit->versions[i]),
                            rounded_value(candidate.factors[i].factor)};
    }
    for (int32_t cost = 0; cost < COST_COUNT; cost++) {
        machine->costs[cost] = rounded_value(machine->costs[cost]);
    }
}

static void warn_of_bounds(const Fit *fit, Calibration *calibration)
{
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        double bound = 0;
        if (fit_presses_on_bound(fit, cost, &bound)) {
            words_add(
                &calibration->arena, &calibration->warnings,
                arena_printf(&calibration->arena,
                             "the fit presses %s against its bound of %s: that cost may stand in "
                             "for something that the model lacks, or a stated cache size is wrong",
                             postgres_vocabulary()->costs[cost].name,
                             format_significant(bound, 3).text));
        }
    }
}

/* The fit runs on mean value analysis; simulations in between correct it for what that leaves out.
 */
static bool fit_profile(Rows *rows, FitStart start, int32_t threads, Calibration *calibration,
                        Error *error)
{
    Fit fit;
    fit_init(&fit, &calibration->arena, start, rows->rows, rows->count);
    if (!fit_run(&fit, rows->rows, NULL, rows->count, error)) {
        return false;
    }
    keep_profile(&fit, calibration);
    give_profile(rows->observations, &calibration->machine);
    if (!parallel_run((Workers){threads, "simulating"}, rows->count, simulate_row, rows, error) ||
        !fit_run(&fit, rows->rows, NULL, rows->count, error)) {
        return false;
    }
    keep_profile(&fit, calibration);
    warn_of_bounds(&fit, calibration);
    for (int32_t i = 0; i < rows->count; i++) {
        rows->fitted[i] = isnan(rows->rows[i].measured[TARGET_TPS])
                              ? NAN
                              : fit_row_residual(&rows->rows[i], TARGET_TPS, &calibration->machine);
    }
    return true;
}

static bool predicts_most_rows(const Rows *rows, const Folds *folds)
{
    int32_t balance = 0;
    for (int32_t i = 0; i < folds->row_count; i++) {
        balance +=
            isnan(rows->fitted[i]) ? 0 : 1 - 2 * (int32_t)(isnan(folds->rows[i].residual) != 0);
    }
    return balance > 0;
}

/* Wide enough for every way of leaving rows out. Without one, they stay the prior's. */
static void set_residuals(const Rows *rows, Uncertainty *uncertainty)
{
    const Uncertainty prior = *uncertainty;
    bool is_first = true;
    for (const Folds *folds = rows->folds; folds < rows->folds + LEAVE_OUT_COUNT; folds++) {
        if (!predicts_most_rows(rows, folds)) {
            continue;
        }
        Uncertainty found = prior;
        fit_band_set_residuals(rows->rows, folds, -1, found.residuals);
        for (Residual kind = 0; kind < RESIDUAL_COUNT; kind++) {
            uncertainty->residuals[kind] = fmax(is_first ? 0 : uncertainty->residuals[kind],
                                                rounded_value(found.residuals[kind]));
        }
        is_first = false;
    }
}

/* Each fold is judged by a band that was set without it. */
static bool *rows_inside_band(Arena *arena, const Rows *rows, const Folds *folds,
                              const Uncertainty *prior)
{
    bool *inside = ARENA_NEW(arena, bool, rows->count);
    for (int32_t fold = 0; fold < folds->count; fold++) {
        double residuals[RESIDUAL_COUNT];
        memcpy(residuals, prior->residuals, sizeof residuals);
        fit_band_set_residuals(rows->rows, folds, fold, residuals);
        for (int32_t i = 0; i < rows->count; i++) {
            inside[i] |= folds->rows[i].fold == fold && fit_band_holds(folds, i, residuals);
        }
    }
    return inside;
}

typedef struct {
    const char *name;
    const Folds *folds; /* NULL: the rows are in the fit */
    const bool *inside;
    bool steady;
    int32_t group; /* -1: all */
} Trial;

static double add_score(const Rows *rows, Trial trial, const char *which, Calibration *calibration)
{
    Sample errors = {0};
    double inside = 0;
    for (int32_t i = 0; i < rows->count; i++) {
        const double residual =
            trial.folds != NULL ? trial.folds->rows[i].residual : rows->fitted[i];
        if (rows->rows[i].observation->steady == trial.steady && !isnan(residual) &&
            (trial.folds == NULL || trial.group < 0 || trial.folds->rows[i].group == trial.group)) {
            sample_add(&errors, fabs(expm1(residual)));
            inside += trial.inside != NULL ? (double)trial.inside[i] : NAN;
        }
    }
    const double median = sample_quantile(&errors, 0.5);
    if (errors.count > 0) {
        *ARENA_PUSH(&calibration->arena, calibration->scores, calibration->score_count) =
            (CalibrationScore){which,
                               trial.name,
                               errors.count,
                               median,
                               sample_quantile(&errors, 0.9),
                               inside / errors.count};
    }
    sample_free(&errors);
    return median;
}

/* Its last two parts, since the scenarios of several folders may have one name. */
static const char *short_path(Arena *arena, const char *path)
{
    return path_join(arena, path_base_name(path_folder(arena, path)), path_base_name(path));
}

/* Returns the largest median error of the steady rows, by any way of leaving them out. */
static double add_scores(const Rows *rows, const Uncertainty *prior, Calibration *calibration)
{
    static const char *const NAMES[LEAVE_OUT_COUNT] = {"partition count left out",
                                                       "scenario left out", "folder left out"};
    Arena *arena = &calibration->arena;
    Trial trials[LEAVE_OUT_COUNT + 1] = {{.name = "in the fit"}};
    int32_t count = 1;
    for (LeaveOut way = 0; way < LEAVE_OUT_COUNT; way++) {
        const Folds *folds = &rows->folds[way];
        if (folds->count > 0) {
            trials[count++] =
                (Trial){NAMES[way], folds, rows_inside_band(arena, rows, folds, prior), false, -1};
        }
    }
    double largest = NAN;
    for (int32_t i = 0; i < 2 * count; i++) {
        Trial trial = trials[i % count];
        trial.steady = i < count;
        const double median =
            add_score(rows, trial, trial.steady ? "steady" : "erratic", calibration);
        largest = trial.steady && trial.folds != NULL && predicts_most_rows(rows, trial.folds)
                      ? fmax(largest, median)
                      : largest;
    }
    Trial last = trials[count - 1];
    last.steady = true;
    const Words groups = last.folds != NULL ? last.folds->groups : (Words){0};
    for (last.group = 0;
         groups.count > 1 && groups.count <= MOST_GROUPS_SHOWN && last.group < groups.count;
         last.group++) {
        (void)add_score(rows, last, short_path(arena, groups.items[last.group]), calibration);
    }
    return largest;
}

static double median_over_rows(const Rows *rows, double (*figure)(const Observation *))
{
    Sample values = {0};
    for (int32_t i = 0; i < rows->count; i++) {
        const Observation *observation = rows->rows[i].observation;
        if (observation->steady && isfinite(figure(observation))) {
            sample_add(&values, figure(observation));
        }
    }
    const double median = sample_quantile(&values, 0.5);
    sample_free(&values);
    return isnan(median) ? NAN : rounded_value(median);
}

static double noise_of(const Observation *observation)
{
    return 1 - observed(observation, "tps_second_best") / observed(observation, "tps");
}

/* A lone client that repeats one script waits for nothing, so its spread is the machine's. The
 * percentiles give it as a log-normal's; the deviation would be all outliers. */
static double jitter_of(const Observation *observation)
{
    const Scenario *scenario = observation->scenario;
    const bool alone = scenario->group_count == 1 && scenario->groups[0].clients == 1 &&
                       scenario->groups[0].rate_per_s == 0 && scenario->script_count == 1;
    const double sigma = log(observed(observation, "p95_ms") / observed(observation, "p50_ms")) /
                         gsl_cdf_ugaussian_Pinv(0.95);
    return alone ? sqrt(expm1(sigma * sigma)) : NAN;
}

static void record_accuracy(const Rows *rows, Calibration *calibration)
{
    Machine *machine = &calibration->machine;
    Coverage coverage = {0};
    machine->validated_rows = machine->validated_bytes = machine->validated_writers = 0;
    for (int32_t i = 0; i < rows->count; i++) {
        if (!isnan(rows->fitted[i])) {
            const Scenario *scenario = rows->rows[i].observation->scenario;
            coverage_add(&coverage, scenario);
            evidence_add(machine, scenario, &rows->rows[i].demand.work);
        }
    }
    coverage_store(&coverage, &calibration->arena, machine);
    const double median_error = add_scores(rows, &machine->uncertainty, calibration);
    machine->median_error = isnan(median_error) ? NAN : rounded_value(median_error);
    set_residuals(rows, &machine->uncertainty);
    machine->noise = median_over_rows(rows, noise_of);
    const double jitter = median_over_rows(rows, jitter_of);
    machine->costs[COST_JITTER] = isnan(jitter) ? machine->costs[COST_JITTER] : jitter;
    machine->fitted[COST_JITTER] = !isnan(jitter);
}

static bool has_tps(const Rows *rows, Error *error)
{
    for (int32_t i = 0; i < rows->count; i++) {
        if (!isnan(rows->rows[i].measured[TARGET_TPS]) && rows->rows[i].observation->steady) {
            return true;
        }
    }
    return error_set(error, ERROR_INPUT,
                     "nothing to fit: no steady row has the tps of one group of clients that runs "
                     "without a rate, events or errors");
}

static bool cross_validate(Arena *arena, Rows *rows, FitStart start, int32_t threads, Error *error)
{
    for (LeaveOut way = 0; way < LEAVE_OUT_COUNT; way++) {
        Folds folds = folds_assign(arena, rows->rows, rows->count, way);
        const int32_t groups = folds.groups.count;
        if (way == LEAVE_OUT_FOLDER &&
            (groups == 1 || groups == rows->folds[LEAVE_OUT_SCENARIO].groups.count)) {
            continue;
        }
        if (!folds_predict(&folds, start, rows->rows, (Workers){threads, "cross-validating"},
                           error)) {
            return false;
        }
        rows->folds[way] = folds;
    }
    return true;
}

bool calibrate(Observations *observations, FitStart start, bool is_checked, int32_t threads,
               Calibration *calibration, Error *error)
{
    const int32_t count = observations->count;
    Arena arena = {0};
    Rows rows = {.observations = observations,
                 .rows = ARENA_NEW(&arena, FitRow, count),
                 .count = count,
                 .fitted = ARENA_NEW(&arena, double, count)};
    *calibration = (Calibration){0};
    give_profile(observations, start.prior);
    const bool done =
        parallel_run((Workers){threads, "counting work"}, count, count_work, &rows, error) &&
        has_tps(&rows, error) && fit_profile(&rows, start, threads, calibration, error) &&
        (!is_checked || cross_validate(&arena, &rows, start, threads, error));
    if (done) {
        record_accuracy(&rows, calibration);
        give_profile(observations, &calibration->machine);
    }
    arena_free(&arena);
    return done;
}
