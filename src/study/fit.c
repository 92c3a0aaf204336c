#include "study/fit.h"

#include "postgres/cost/mechanisms.h"
#include "study/fit_covariance.h"
#include "study/least_squares.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How far, as a logarithm, the truth is believed to lie from the prior. */
static const double WORK_SPREAD = 0.35;
static const double SYSTEM_SPREAD = 1;
static const double TIMED_SPREAD = 0.05;
static const double SPEED_SPREAD = 1.5;
static const double VERSION_SPREAD = 0.06;
/* More than measurements differ by, because the rows of one statement share the model's error. */
static const double ROW_NOISE = 0.12;
/* A cost is decided when the rows remove this share of its variance. */
static const double DECIDED_SHARE = 0.5;
/* A cost that has moved less than this, as a logarithm, was not pulled by the rows. */
static const double LEAST_PULL = 0.1;
static const double DERIVATIVE_STEP = 1e-4;
/* Keeps a wild trial step of the solver within what a double can price. */
static const double LARGEST_EXPONENT = 12;

enum { MAX_ITERATIONS = 40 };

/* What each cost is fitted on. */
typedef enum {
    FAMILY_WORK = 1 << 0,
    FAMILY_WAITING = 1 << 1,
    FAMILY_TRIMMING = 1 << 2,
    FAMILY_COLD = 1 << 3,
    FAMILY_MEMORY = 1 << 4,
    FAMILY_MEASURED = 1 << 5, /* measured directly, or confounded with another: never fitted */
} Family;

static Family family_of(int32_t parameter)
{
    if (parameter >= PARAMETER_SPEED) {
        return FAMILY_WORK;
    }
    switch ((Cost)parameter) {
    case COST_JITTER:
    case COST_WAKE_UP:
    case COST_OVERSLEEP:
        return FAMILY_MEASURED;
    case COST_WAL_FLUSH:
        return FAMILY_WORK;
    case COST_PAGE_FAULT:
    case COST_TRIM_PLANNER:
    case COST_TRIM_REUSE:
        return FAMILY_TRIMMING;
    case COST_FIRST_STATEMENT:
    case COST_LOAD_BOUND:
    case COST_LOAD_RELATION:
    case COST_LOAD_INDEX:
    case COST_LOAD_STATISTICS:
        return FAMILY_COLD;
    case COST_HEAP_RETENTION:
        return FAMILY_MEMORY;
    default:
        break;
    }
    if (parameter >= WORK_COST_COUNT) {
        return parameter >= FIRST_COMMAND_COST ? FAMILY_MEASURED : FAMILY_WAITING;
    }
    return postgres_vocabulary()->costs[parameter].kind == COST_KIND_BYTES ? FAMILY_MEMORY
                                                                           : FAMILY_WORK;
}

static double spread_of(const Fit *fit, int32_t parameter)
{
    if (parameter >= PARAMETER_SPEED) {
        return parameter == PARAMETER_SPEED ? SPEED_SPREAD : VERSION_SPREAD;
    }
    /* Rows cannot tell these two from the other quadratic costs of old versions, but perf on a real
     * server can, and agrees with their native timings. */
    if (parameter == COST_COMPARE_STATS || parameter == COST_FOLLOW_NEAR_LINK) {
        return TIMED_SPREAD;
    }
    /* The hardware and the kernel differ more between machines than PostgreSQL does, and our
     * structures are tidier in memory than its own. */
    const bool of_the_system = parameter >= COST_FOLLOW_LINK || parameter == COST_FILE_REOPEN ||
                               parameter == COST_FILE_SIZE || parameter == COST_ROUND_TRIP;
    return of_the_system ? SYSTEM_SPREAD : WORK_SPREAD * fit->start.freedom;
}

static int32_t version_position(const Fit *fit, const FitRow *row)
{
    for (int32_t i = 0; i < fit->version_count; i++) {
        if (strcmp(fit->versions[i], row->observation->scenario->server.version) == 0) {
            return i;
        }
    }
    return -1;
}

void fit_init(Fit *fit, Arena *arena, FitStart start, const FitRow *rows, int32_t row_count)
{
    *fit = (Fit){.arena = arena, .start = start, .uncertainty = start.prior->uncertainty};
    for (int32_t i = 0; i < row_count && fit->version_count < MAX_FITTED_VERSIONS; i++) {
        if (version_position(fit, &rows[i]) < 0) {
            fit->versions[fit->version_count++] = rows[i].observation->scenario->server.version;
        }
    }
}

static double factor_of(double exponent)
{
    return exp(fmax(-LARGEST_EXPONENT, fmin(LARGEST_EXPONENT, exponent)));
}

static bool follows_speed(int32_t cost)
{
    return postgres_vocabulary()->costs[cost].kind == COST_KIND_CPU;
}

static double expected_cost(const Fit *fit, Cost cost)
{
    return fit->start.prior->costs[cost] *
           factor_of(follows_speed(cost) ? fit->exponents[PARAMETER_SPEED] : 0);
}

static double cost_at(const Fit *fit, Cost cost, double exponent)
{
    const double expected = expected_cost(fit, cost);
    return cost_bounds_hold(cost_bounds(cost, expected, fit->start.freedom),
                            expected * factor_of(exponent));
}

/* How its logarithm moves with its exponent: 1, except near a bound. */
static double cost_slope(const Fit *fit, Cost cost)
{
    const double exponent = fit->exponents[cost];
    const double step =
        log(cost_at(fit, cost, exponent + DERIVATIVE_STEP) / cost_at(fit, cost, exponent));
    return isfinite(step) ? step / DERIVATIVE_STEP : 0;
}

bool fit_presses_on_bound(const Fit *fit, Cost cost, double *bound)
{
    const double expected = expected_cost(fit, cost);
    const double exponent = fit->exponents[cost];
    const CostBounds bounds = cost_bounds(cost, expected, fit->start.freedom);
    const double wanted = expected * factor_of(exponent);
    *bound = exponent > 0 ? bounds.most : bounds.least;
    return fabs(exponent) > LEAST_PULL &&
           (exponent > 0 ? wanted > bounds.most : wanted < bounds.least);
}

void fit_candidate(const Fit *fit, Candidate *candidate)
{
    Machine *machine = &candidate->machine;
    *machine = *fit->start.prior;
    machine->uncertainty = fit->uncertainty;
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        machine->costs[cost] = cost_at(fit, cost, fit->exponents[cost]);
        machine->fitted[cost] = fit->decided[cost];
    }
    for (int32_t i = 0; i < fit->version_count; i++) {
        candidate->factors[i] = (VersionFactor){
            fit->versions[i], factor_of(fit->exponents[PARAMETER_FIRST_VERSION + i])};
    }
    machine->version_factors = candidate->factors;
    machine->version_factor_count = fit->version_count;
}

typedef enum { ROWS_ALL, ROWS_STEADY, ROWS_STEADY_ALONE, ROWS_ERRATIC } RowChoice;

typedef struct {
    Fit *fit;
    Target target;
    const FitRow **rows;
    int32_t row_count;
    int32_t free[PARAMETER_COUNT];
    int32_t free_count;
} Stage;

static bool moves_row(const Stage *stage, int32_t parameter, const FitRow *row)
{
    if (parameter >= PARAMETER_FIRST_VERSION) {
        return version_position(stage->fit, row) == parameter - PARAMETER_FIRST_VERSION;
    }
    return stage->target != TARGET_TPS || parameter == PARAMETER_SPEED ||
           fit_row_depends_on(row, (Cost)parameter);
}

static bool has_known_slope(const Stage *stage, int32_t parameter, const FitRow *row)
{
    return stage->target == TARGET_TPS && parameter < COST_COUNT &&
           fit_row_has_slope(row, (Cost)parameter);
}

static void differentiate(const Stage *stage, int32_t column, const double *residuals,
                          double *jacobian)
{
    const int32_t parameter = stage->free[column];
    Candidate candidate;
    bool is_stepped = false;
    for (int32_t i = 0; i < stage->row_count; i++) {
        const FitRow *row = stage->rows[i];
        if (has_known_slope(stage, parameter, row) || !moves_row(stage, parameter, row)) {
            continue;
        }
        if (!is_stepped) {
            Fit stepped = *stage->fit;
            stepped.exponents[parameter] += DERIVATIVE_STEP;
            fit_candidate(&stepped, &candidate);
            is_stepped = true;
        }
        jacobian[i * stage->free_count + column] =
            (fit_row_residual(row, stage->target, &candidate.machine) - residuals[i]) /
            DERIVATIVE_STEP;
    }
}

static void fill_known_slopes(const Stage *stage, const Machine *machine, const double *residuals,
                              double *jacobian)
{
    double bends[PARAMETER_COUNT];
    for (int32_t j = 0; j < stage->free_count; j++) {
        bends[j] = stage->free[j] < WORK_COST_COUNT ? cost_slope(stage->fit, stage->free[j]) : 0;
    }
    for (int32_t i = 0; i < stage->row_count; i++) {
        double slopes[WORK_COST_COUNT] = {0};
        if (stage->target == TARGET_TPS) {
            fit_row_slopes(stage->rows[i], machine, residuals[i], slopes);
        }
        for (int32_t j = 0; j < stage->free_count; j++) {
            jacobian[i * stage->free_count + j] =
                bends[j] != 0 ? bends[j] * slopes[stage->free[j]] : 0;
        }
    }
}

static void evaluate(void *context, const double *parameters, double *residuals, double *jacobian)
{
    const Stage *stage = context;
    Candidate candidate;
    for (int32_t j = 0; j < stage->free_count; j++) {
        stage->fit->exponents[stage->free[j]] = parameters[j];
    }
    fit_candidate(stage->fit, &candidate);
    for (int32_t i = 0; i < stage->row_count; i++) {
        residuals[i] = fit_row_residual(stage->rows[i], stage->target, &candidate.machine);
    }
    if (jacobian != NULL) {
        fill_known_slopes(stage, &candidate.machine, residuals, jacobian);
    }
    for (int32_t j = 0; jacobian != NULL && j < stage->free_count; j++) {
        differentiate(stage, j, residuals, jacobian);
    }
}

/* A cost's logarithm is its own exponent plus that of the speed. */
static void keep_covariance(const Stage *stage, const double *covariance)
{
    const int32_t count = stage->free_count;
    int32_t speed = 0;
    while (stage->free[speed] != PARAMETER_SPEED) {
        speed++;
    }
    int32_t columns[WORK_COST_COUNT];
    double slopes[WORK_COST_COUNT];
    int32_t kept = 0;
    for (int32_t j = 0; j < count; j++) {
        if (stage->free[j] < WORK_COST_COUNT && follows_speed(stage->free[j])) {
            slopes[kept] = cost_slope(stage->fit, stage->free[j]);
            columns[kept++] = j;
        }
    }
    CostMatrix *matrix = NEW(CostMatrix, 1);
    for (int32_t a = 0; a < kept; a++) {
        for (int32_t b = 0; b < kept; b++) {
            const int32_t i = columns[a];
            const int32_t j = columns[b];
            matrix->of[stage->free[i]][stage->free[j]] =
                slopes[a] * slopes[b] *
                (covariance[i * count + j] + covariance[i * count + speed] +
                 covariance[speed * count + j] + covariance[speed * count + speed]);
        }
    }
    covariance_to_loadings(stage->fit->arena, matrix, &stage->fit->uncertainty);
    free(matrix);
}

typedef struct {
    const FitRow *rows;
    const bool *left_out;
    int32_t count;
} RowList;

static bool is_chosen(const RowList *list, int32_t position, Target target, RowChoice choice)
{
    const FitRow *row = &list->rows[position];
    if ((list->left_out != NULL && list->left_out[position]) || isnan(row->measured[target])) {
        return false;
    }
    return choice == ROWS_ALL || (row->observation->steady != (choice == ROWS_ERRATIC) &&
                                  (choice != ROWS_STEADY_ALONE || row->demand.backends == 1));
}

static bool run_stage(Fit *fit, const RowList *list, Target target, RowChoice choice,
                      uint32_t families, Error *error)
{
    Stage stage = {.fit = fit, .target = target, .rows = NEW(const FitRow *, list->count)};
    double values[PARAMETER_COUNT];
    double spreads[PARAMETER_COUNT];
    for (int32_t i = 0; i < list->count; i++) {
        if (is_chosen(list, i, target, choice)) {
            stage.rows[stage.row_count++] = &list->rows[i];
        }
    }
    for (int32_t parameter = 0; parameter < PARAMETER_FIRST_VERSION + fit->version_count;
         parameter++) {
        if ((family_of(parameter) & families) != 0) {
            values[stage.free_count] = fit->exponents[parameter];
            spreads[stage.free_count] = spread_of(fit, parameter);
            stage.free[stage.free_count++] = parameter;
        }
    }
    const Problem problem = {stage.row_count, stage.free_count, evaluate,      &stage,
                             ROW_NOISE,       spreads,          MAX_ITERATIONS};
    double *covariance = NEW(double, stage.free_count *stage.free_count);
    const bool solved =
        stage.row_count == 0 || least_squares_solve(&problem, values, covariance, error);
    for (int32_t j = 0; solved && stage.row_count > 0 && j < stage.free_count; j++) {
        fit->exponents[stage.free[j]] = values[j];
        fit->decided[stage.free[j]] =
            covariance[j * stage.free_count + j] < (1 - DECIDED_SHARE) * spreads[j] * spreads[j];
    }
    if (solved && stage.row_count > 0 && (families & FAMILY_WORK) != 0) {
        keep_covariance(&stage, covariance);
    }
    free(covariance);
    free(stage.rows);
    return solved;
}

bool fit_run(Fit *fit, const FitRow *rows, const bool *left_out, int32_t row_count, Error *error)
{
    const RowList list = {rows, left_out, row_count};
    bool has_erratic = false;
    bool has_crowds = false;
    for (int32_t i = 0; i < row_count; i++) {
        has_erratic |= is_chosen(&list, i, TARGET_TPS, ROWS_ERRATIC);
        has_crowds |= is_chosen(&list, i, TARGET_TPS, ROWS_STEADY) && rows[i].demand.backends > 1;
    }
    /* Erratic rows teach the cost of trimming, and nothing else. */
    const uint32_t work = FAMILY_WORK | (has_erratic ? 0 : FAMILY_TRIMMING);
    return run_stage(fit, &list, TARGET_TPS, ROWS_STEADY_ALONE, work, error) &&
           (!has_crowds ||
            (run_stage(fit, &list, TARGET_TPS, ROWS_STEADY, FAMILY_WAITING, error) &&
             run_stage(fit, &list, TARGET_TPS, ROWS_STEADY, work | FAMILY_WAITING, error))) &&
           run_stage(fit, &list, TARGET_TPS, ROWS_ERRATIC, FAMILY_TRIMMING, error) &&
           (left_out != NULL ||
            (run_stage(fit, &list, TARGET_FIRST_MS, ROWS_ALL, FAMILY_COLD, error) &&
             run_stage(fit, &list, TARGET_BACKEND_MB, ROWS_ALL, FAMILY_MEMORY, error)));
}
