#include "study/capacity.h"

#include "simulate/simulate.h"
#include "study/diagnosis.h"
#include "study/parallel.h"
#include "study/preview.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const Gait EXPLORING = {.stride = 2, .tolerance = 1.02, .looks_past_misses = true};
/* Away from where a ceiling usually lies. */
static const Gait HURRYING = {.stride = 8, .tolerance = 1.02, .looks_past_misses = true};
static const Gait CONFIRMING = {.stride = 1.018, .tolerance = 1.025};
static const Gait RANGING = {.stride = 1.09, .tolerance = 1.1};

#define CLIFF_STEP 1.02
/* A profile holds the model's error in time only. These cover it for space: see docs/accuracy.md.
 */
#define MEMORY_ERROR 1.3
#define LOCK_TABLE_ERROR 1.03
/* A peak lower than this above both ends of a curve is no peak. */
#define PEAK_HEIGHT 0.05

/* Probers 0 and 1 search downwards and upwards; each is followed by a cautious and a hopeful one.
 */
enum { FIRST_RANGE_PROBER = 2 };

static bool has_limit(const Limit *limit)
{
    return limit->edge.outside != NULL;
}

/* Only a rate leaves the weight of each script as it is today, and only some figures are those of
 * the frequent scripts. */
static bool is_blind_to_rare(const Capacity *capacity)
{
    bool is_blind = capacity->dial.definition.id == KEY_RATE &&
                    capacity->scenario->group_count == 1 && preview_is_coarse(capacity->scenario);
    for (int32_t i = 0; i < capacity->requirements.count; i++) {
        is_blind &= name_is_among(
            capacity->requirements.items[i].column,
            "status tps latency_ms p50_ms p95_ms p99_ms cpu_utilization " OVERFLOWS_COLUMN);
    }
    return is_blind;
}

/* Runs the scenario as it is. That tells whether its runs are long and, in a closed loop, where to
 * begin with a rate. */
static bool survey(Capacity *capacity, double *start, Error *error)
{
    const Dial *dial = &capacity->dial;
    Result unprobed = {0};
    const bool has_value = !isnan(dial->today);
    if (has_value) {
        capacity->today = prober_at(&capacity->probers[UPWARDS], dial->today, error);
    }
    const bool ok =
        has_value ? capacity->today != NULL : simulate(capacity->scenario, &unprobed, error);
    if (ok) {
        const Result *result = has_value ? &capacity->today->result : &unprobed;
        for (int32_t i = 0; dial->kind != DIAL_CHOICE && i < PROBER_COUNT; i++) {
            capacity->probers[i].preview_share = preview_share(capacity->scenario, result);
            capacity->probers[i].waives_rare =
                is_blind_to_rare(capacity) && preview_can_waive_rare(result);
        }
    }
    *start = dial->today;
    if (!has_value && dial->definition.id == KEY_RATE) {
        *start = unprobed.tps / 2;
    } else if (!has_value && dial->definition.id == KEY_POOL_SIZE) {
        *start = capacity->scenario->server.hardware.cores;
    }
    if (!has_value || *start < dial->lowest || *start > dial->highest) {
        *start = dial_round(dial, *start > 0 ? *start : dial->lowest);
    }
    result_free(&unprobed);
    return ok;
}

/* Full runs settle a limit that previews have found. */
static bool confirm_edge(Prober *prober, Direction direction, Edge *edge, Error *error)
{
    if (prober->preview_share == 0 || edge->outside == NULL) {
        return true;
    }
    /* Just short of the rate that saturates a server, short runs flatter it and full runs are at
     * their longest. One full run a step further back then settles the matter. */
    const bool is_cliff = prober->dial->definition.id == KEY_RATE && direction == UPWARDS &&
                          edge->inside->is_preview && probe_is_conclusive(edge->outside) &&
                          !probe_breaks_exactly(edge->outside);
    const double start = dial_round(prober->dial, edge->inside->position / CLIFF_STEP);
    Edge confirmed = {0};
    prober->confirms = true;
    const Probe *first = prober_at(prober, is_cliff ? start : edge->inside->position, error);
    bool ok = first != NULL;
    if (ok && is_cliff && first->meets) {
        confirmed = (Edge){first, edge->outside};
    } else if (ok) {
        ok = search_edge(prober, first->position, direction, CONFIRMING, &confirmed, error);
    }
    prober->confirms = false;
    *edge = confirmed.inside != NULL ? confirmed : *edge;
    return ok;
}

static bool has_floor(Requirements requirements)
{
    bool found = false;
    for (int32_t i = 0; i < requirements.count; i++) {
        found = found || requirements.items[i].comparison >= COMPARE_AT_LEAST;
    }
    return found;
}

/* The last position that holds, as well as the two ends tell it. */
static double position_at(const Dial *dial, Edge edge)
{
    if (edge.inside == NULL || edge.outside == NULL || probe_breaks_exactly(edge.outside)) {
        return edge.inside != NULL ? edge.inside->position : NAN;
    }
    const bool is_overloaded = edge.outside->result.status == STATUS_OVERLOADED;
    const double crossing = is_overloaded ? NAN : edge_crossing(dial, edge);
    return isnan(crossing) ? sqrt(edge.inside->position * edge.outside->position) : crossing;
}

static bool find_edge(void *context, int32_t job, Error *error)
{
    Capacity *capacity = context;
    const Direction direction = job == 0 ? UPWARDS : DOWNWARDS;
    Prober *prober = &capacity->probers[direction];
    Edge *edge = &capacity->limits[direction].edge;
    if (direction == DOWNWARDS && capacity->dial.definition.id == KEY_RATE &&
        !has_floor(capacity->requirements)) {
        /* A lighter load breaks nothing, and takes as long to simulate. */
        edge->inside = capacity->foothold;
        return true;
    }
    if (direction == DOWNWARDS) {
        prober->borrowed = capacity->foothold;
    }
    const bool hurries = direction == DOWNWARDS && !has_floor(capacity->requirements);
    if (!search_edge(prober, capacity->foothold->position, direction,
                     hurries ? HURRYING : EXPLORING, edge, error)) {
        return false;
    }
    capacity->limits[direction].previewed = position_at(&capacity->dial, *edge);
    return confirm_edge(prober, direction, edge, error);
}

static bool overflows_lock_table(const Probe *probe)
{
    return probe != NULL &&
           (probe->result.failure == FAILURE_LOCK_TABLE_FULL || probe_breaks_by_overflows(probe));
}

static Deviation deviation_for(const Limit *limit, bool is_cautious)
{
    const Result *result = &limit->edge.inside->result;
    /* Where chance sets the limit, other seeds let the range show that too. */
    const bool is_chance = limit->edge.outside->result.status == STATUS_FAILING;
    return is_cautious
               ? (Deviation){fmin(result->error_low, 1), MEMORY_ERROR, is_chance ? 1 : 0}
               : (Deviation){fmax(result->error_high, 1), 1 / MEMORY_ERROR, is_chance ? 2 : 0};
}

/* Most limits move in proportion to the server's speed, or to its memory if that sets them. */
static double range_guess(const Limit *limit, Direction direction, Deviation deviation)
{
    const Probe *outside = limit->edge.outside;
    double factor = deviation.speed;
    if (probe_breaks_exactly(outside) || overflows_lock_table(outside)) {
        const bool is_memory = outside->broken != NULL && ends_with(outside->broken->column, "_mb");
        factor = is_memory ? 1 / deviation.memory : 1;
    }
    return limit->edge.inside->position * (direction == UPWARDS ? factor : 1 / factor);
}

static bool find_range_end(void *context, int32_t job, Error *error)
{
    Capacity *capacity = context;
    const Direction direction = job / 2 == 0 ? UPWARDS : DOWNWARDS;
    const bool is_cautious = job % 2 == 1;
    Limit *limit = &capacity->limits[direction];
    if (!has_limit(limit)) {
        return true;
    }
    Prober *prober = &capacity->probers[FIRST_RANGE_PROBER + job];
    prober->deviation = deviation_for(limit, is_cautious);
    const double position = limit->edge.inside->position;
    Edge edge = {0};
    const Dial *dial = &capacity->dial;
    const double guess = dial_round(dial, range_guess(limit, direction, prober->deviation));
    if (!search_edge(prober, guess, direction, RANGING, &edge, error)) {
        return false;
    }
    const bool is_above = (direction == UPWARDS) != is_cautious;
    double end = edge.inside != NULL ? position_at(dial, edge) : position;
    if (edge.outside != NULL && !probe_breaks_exactly(edge.outside) && limit->previewed > 0) {
        /* Previews err alike at the limit and here, so only their ratio is used. */
        end *= position / limit->previewed;
    }
    if (overflows_lock_table(edge.outside)) {
        end *= is_above ? LOCK_TABLE_ERROR : 1 / LOCK_TABLE_ERROR;
    }
    end = dial_round(dial, end);
    end = is_above ? fmax(end, position) : fmin(end, position);
    if (is_cautious) {
        limit->cautious = edge.inside != NULL ? end : NAN;
    } else {
        limit->hopeful = end;
        limit->hopeful_is_open = edge.outside == NULL;
    }
    return true;
}

static int compare_probes(const void *left, const void *right)
{
    const double a = (*(const Probe *const *)left)->position;
    const double b = (*(const Probe *const *)right)->position;
    return (a > b) - (a < b);
}

static void gather_probe(Capacity *capacity, const Probe *probe)
{
    for (int32_t i = 0; i < capacity->probe_count; i++) {
        if (capacity->probes[i]->position == probe->position) {
            capacity->probes[i] = probe->is_preview ? capacity->probes[i] : probe;
            return;
        }
    }
    *ARENA_PUSH(&capacity->arena, capacity->probes, capacity->probe_count) = probe;
}

static void gather_probes(Capacity *capacity)
{
    for (const Prober *prober = capacity->probers; prober < capacity->probers + FIRST_RANGE_PROBER;
         prober++) {
        for (int32_t i = 0; i < prober->probe_count; i++) {
            gather_probe(capacity, prober->probes[i]);
        }
    }
    qsort(capacity->probes, (size_t)capacity->probe_count, sizeof(const Probe *), compare_probes);
}

/* The first condition on throughput or latency. Without one, only a pool has a best size. */
static const Requirement *objective_of(const Capacity *capacity)
{
    static const Requirement throughput = {.column = "tps", .comparison = COMPARE_AT_LEAST};
    static const Requirement latency = {.column = "latency_ms", .comparison = COMPARE_AT_MOST};
    const Requirements requirements = capacity->requirements;
    for (const Requirement *each = requirements.items;
         each != requirements.items + requirements.count; each++) {
        if (!isnan(each->limit) && each->comparison != COMPARE_EQUAL &&
            each->comparison != COMPARE_UNEQUAL &&
            (strstr(each->column, "tps") != NULL || ends_with(each->column, "_ms"))) {
            return each;
        }
    }
    if (capacity->dial.definition.id != KEY_POOL_SIZE) {
        return NULL;
    }
    return is_paced(capacity->scenario) ? &latency : &throughput;
}

static double score_by_objective(const Prober *prober, const Probe *probe)
{
    const Requirement *objective = prober->objective;
    const double size = log(fmax(requirement_value(objective, &probe->result), 1e-9));
    if (!probe->meets) {
        return -HUGE_VAL;
    }
    return objective->comparison >= COMPARE_AT_LEAST ? size : -size;
}

static bool find_best(Capacity *capacity, Error *error)
{
    Prober *prober = &capacity->probers[UPWARDS];
    const Probe *const *probes = capacity->probes;
    const int32_t last = capacity->probe_count - 1;
    int32_t top = 0;
    for (int32_t i = 1; i <= last; i++) {
        const double lead =
            score_by_objective(prober, probes[i]) - score_by_objective(prober, probes[top]);
        top = lead > 0 ? i : top;
    }
    const double ends =
        fmax(score_by_objective(prober, probes[0]), score_by_objective(prober, probes[last]));
    const bool is_beside_limit = probes[top] == capacity->limits[DOWNWARDS].edge.inside ||
                                 probes[top] == capacity->limits[UPWARDS].edge.inside;
    const bool is_peak =
        !is_beside_limit && score_by_objective(prober, probes[top]) > ends + PEAK_HEIGHT;
    if (capacity->dial.definition.id != KEY_POOL_SIZE &&
        (!is_peak || capacity->dial.definition.id == KEY_RATE)) {
        return true;
    }
    /* A peak is flat, and the noise of a coarse run would decide where it lies. */
    prober->confirms = preview_is_coarse(capacity->scenario);
    const Probe *middle = prober_at(prober, probes[top]->position, error);
    if (middle == NULL) {
        return false;
    }
    middle = middle->meets ? middle : probes[top];
    capacity->best =
        search_peak(prober, score_by_objective, probes[top > 0 ? top - 1 : top]->position, middle,
                    probes[top < last ? top + 1 : top]->position, error);
    gather_probes(capacity);
    return capacity->best != NULL;
}

static bool find_limits(Capacity *capacity, double start, int32_t threads, Error *error)
{
    capacity->foothold = search_foothold(&capacity->probers[UPWARDS], start, error);
    if (capacity->foothold == NULL) {
        return false;
    }
    if (capacity->foothold->meets &&
        !(parallel_run((Workers){threads, "searching"}, 2, find_edge, capacity, error) &&
          parallel_run((Workers){threads, "allowing for error"}, PROBER_COUNT - FIRST_RANGE_PROBER,
                       find_range_end, capacity, error))) {
        return false;
    }
    gather_probes(capacity);
    return !capacity->foothold->meets || capacity->objective == NULL || find_best(capacity, error);
}

static bool try_choices(void *context, int32_t job, Error *error)
{
    Capacity *capacity = context;
    const Dial *dial = &capacity->dial;
    for (int32_t i = (int32_t)dial->lowest + job; i <= dial->highest; i += FIRST_RANGE_PROBER) {
        if (prober_at(&capacity->probers[job], i, error) == NULL) {
            return false;
        }
    }
    return true;
}

static bool find_choices(Capacity *capacity, int32_t threads, Error *error)
{
    if (!parallel_run((Workers){threads, "searching"}, FIRST_RANGE_PROBER, try_choices, capacity,
                      error)) {
        return false;
    }
    gather_probes(capacity);
    for (int32_t i = 0; i < capacity->probe_count; i++) {
        const Probe *probe = capacity->probes[i];
        const Probe *held = capacity->foothold;
        if (held == NULL || (!held->meets && (probe->meets || probe->margin > held->margin))) {
            capacity->foothold = probe;
        }
    }
    return true;
}

/* A limit must not rest on whether one short run happened to see a rare failure. Conditions on
 * errors or on status say for themselves what is tolerated. */
static void imply_rare_overflows(Arena *arena, Requirements *requirements)
{
    for (int32_t i = 0; i < requirements->count; i++) {
        const Requirement *each = &requirements->items[i];
        const bool admits_failing =
            strcmp(each->column, "status") == 0 &&
            requirement_admits(each, (ColumnValue){.text = status_name(STATUS_FAILING)});
        if (admits_failing || each->admits_errors || strcmp(each->column, OVERFLOWS_COLUMN) == 0) {
            return;
        }
    }
    Requirement *items = ARENA_NEW(arena, Requirement, requirements->count + 1);
    memcpy(items, requirements->items, (size_t)requirements->count * sizeof *items);
    items[requirements->count++] = (Requirement){
        .text = arena_printf(arena, "%s<=%g", OVERFLOWS_COLUMN, TOLERATED_OVERFLOWS_PER_DAY),
        .column = OVERFLOWS_COLUMN,
        .comparison = COMPARE_AT_MOST,
        .limit = TOLERATED_OVERFLOWS_PER_DAY};
    requirements->items = items;
}

bool capacity_find(const ScenarioFile *file, CapacityQuestion question, int32_t threads,
                   Capacity *capacity, Error *error)
{
    *capacity = (Capacity){.scenario = scenario_resolve(file, NULL, 0, error)};
    if (capacity->scenario == NULL ||
        !requirements_parse(&capacity->arena, question.conditions, &capacity->requirements,
                            error) ||
        !dial_init(&capacity->arena, file, capacity->scenario, question.key, question.from,
                   question.to, &capacity->dial, error)) {
        return false;
    }
    imply_rare_overflows(&capacity->arena, &capacity->requirements);
    capacity->objective = objective_of(capacity);
    for (int32_t i = 0; i < PROBER_COUNT; i++) {
        capacity->probers[i] = (Prober){
            .file = file,
            .dial = &capacity->dial,
            .requirements = capacity->requirements,
            .objective = capacity->objective,
            .deviation = NO_DEVIATION,
        };
    }
    double start = 0;
    const bool found =
        survey(capacity, &start, error) &&
        (capacity->dial.kind == DIAL_CHOICE ? find_choices(capacity, threads, error)
                                            : find_limits(capacity, start, threads, error));
    if (found && capacity->foothold->refusal != NULL) {
        return error_set(error, ERROR_INPUT, "%s", capacity->foothold->refusal);
    }
    return found;
}

void capacity_free(Capacity *capacity)
{
    for (int32_t i = 0; i < PROBER_COUNT; i++) {
        prober_free(&capacity->probers[i]);
    }
    scenario_free(capacity->scenario);
    arena_free(&capacity->arena);
}
