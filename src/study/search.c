#include "study/search.h"

#include <math.h>

#define LONGEST_STRIDE 4.0
/* Whether a run meets a deadlock is chance, so a closer look at such a limit shows only noise. */
#define CHANCE_RATIO 1.3
#define PEAK_TOLERANCE 1.15
/* A margin this small may be the simulation's noise. */
#define NOISE_MARGIN 0.05
/* The first guess at a rate's limit, as a share of what an overloaded server gets done. */
#define USUAL_TOP_LOAD 0.9
#define LEAST_ADVANCE 1.03
/* A step of the whole tolerance might be rounded to just beyond it. */
#define ROUNDING_ROOM 0.75

static double widened_for_chance(const Edge *edge, double ratio)
{
    return edge->outside->result.failure == FAILURE_DEADLOCK ? fmax(ratio, CHANCE_RATIO) : ratio;
}

static bool is_at_end(const Dial *dial, double position, Direction direction)
{
    return direction == UPWARDS ? position >= dial->highest : position <= dial->lowest;
}

static double step_from(const Dial *dial, double position, Direction direction, double stride)
{
    const double least = dial->least_step;
    return dial_round(dial, direction == UPWARDS ? fmax(position * stride, position + least)
                                                 : fmin(position / stride, position - least));
}

/* NAN if there is no position between them. */
static double between(const Dial *dial, double a, double b)
{
    double middle = dial_round(dial, sqrt(a * b));
    if (dial->kind == DIAL_WHOLE && (middle <= fmin(a, b) || middle >= fmax(a, b))) {
        middle = floor((a + b) / 2);
    }
    return middle > fmin(a, b) && middle < fmax(a, b) ? middle : NAN;
}

static double ratio_between(double a, double b)
{
    return fmax(a / b, b / a);
}

const Probe *search_peak(Prober *prober, Score score, double low, const Probe *middle, double high,
                         Error *error)
{
    while (high / low > PEAK_TOLERANCE && !isinf(score(prober, middle))) {
        const double below = between(prober->dial, low, middle->position);
        const double above = between(prober->dial, middle->position, high);
        if (isnan(below) && isnan(above)) {
            break;
        }
        const bool goes_up =
            isnan(below) || (!isnan(above) && high / middle->position > middle->position / low);
        const Probe *probe = prober_at(prober, goes_up ? above : below, error);
        if (probe == NULL) {
            return NULL;
        }
        if (score(prober, probe) > score(prober, middle)) {
            *(goes_up ? &low : &high) = middle->position;
            middle = probe;
        } else {
            *(goes_up ? &high : &low) = probe->position;
        }
    }
    return middle;
}

/* One end of what a search for a foothold has covered. */
typedef struct {
    const Probe *probe;
    double stride;
    int32_t setbacks; /* steps in a row that made things worse */
} Frontier;

static bool is_open(const Dial *dial, const Frontier *frontier, Direction direction)
{
    return frontier->setbacks < 2 && !is_at_end(dial, frontier->probe->position, direction);
}

static bool advance(Prober *prober, Frontier *frontier, Direction direction, Error *error)
{
    const Probe *last = frontier->probe;
    frontier->probe = prober_at(
        prober, step_from(prober->dial, last->position, direction, frontier->stride), error);
    if (frontier->probe == NULL) {
        return false;
    }
    const bool is_worse = frontier->probe->margin < last->margin - NOISE_MARGIN;
    frontier->setbacks = is_worse ? frontier->setbacks + 1 : 0;
    frontier->stride = fmin(frontier->stride * M_SQRT2, LONGEST_STRIDE);
    return true;
}

static double score_by_margin(const Prober *prober, const Probe *probe)
{
    (void)prober;
    return probe->meets ? INFINITY : probe->margin;
}

/* The steps may have passed over a narrow window around the top of a curve. */
static const Probe *look_around(Prober *prober, const Probe *best, Error *error)
{
    double low = 0;
    double high = INFINITY;
    for (int32_t i = 0; i < prober->probe_count; i++) {
        const double position = prober->probes[i]->position;
        low = position < best->position ? fmax(low, position) : low;
        high = position > best->position ? fmin(high, position) : high;
    }
    return search_peak(prober, score_by_margin, low > 0 ? low : best->position, best,
                       isfinite(high) ? high : best->position, error);
}

const Probe *search_foothold(Prober *prober, double start, Error *error)
{
    const Probe *best = prober_at(prober, start, error);
    Frontier ends[] = {[DOWNWARDS] = {best, 2, 0}, [UPWARDS] = {best, 2, 0}};
    while (best != NULL && !best->meets) {
        const bool down = is_open(prober->dial, &ends[DOWNWARDS], DOWNWARDS);
        const bool up = is_open(prober->dial, &ends[UPWARDS], UPWARDS);
        if (!down && !up) {
            return look_around(prober, best, error);
        }
        /* Downwards when in doubt: small values are quick to simulate. */
        const bool up_is_better =
            ends[UPWARDS].probe->margin > ends[DOWNWARDS].probe->margin + NOISE_MARGIN;
        const Direction direction = !down || (up && up_is_better) ? UPWARDS : DOWNWARDS;
        if (!advance(prober, &ends[direction], direction, error)) {
            return NULL;
        }
        const Probe *probe = ends[direction].probe;
        best = probe->meets || probe->margin > best->margin ? probe : best;
    }
    return best;
}

static bool walk_out(Prober *prober, Direction direction, Gait gait, Edge *edge, Error *error)
{
    double stride = gait.stride;
    for (const Probe *last = edge->inside; !is_at_end(prober->dial, last->position, direction);) {
        last = prober_at(prober, step_from(prober->dial, last->position, direction, stride), error);
        if (last == NULL) {
            return false;
        }
        if (last->meets) {
            *edge = (Edge){.inside = last};
        } else if (edge->outside != NULL) {
            break;
        } else {
            edge->outside = last;
            if (!gait.looks_past_misses || probe_breaks_exactly(last) ||
                last->margin < -NOISE_MARGIN) {
                break;
            }
        }
        stride = fmin(stride * stride, LONGEST_STRIDE);
    }
    return true;
}

static bool walk_back(Prober *prober, Direction back, double stride, Edge *edge, Error *error)
{
    while (edge->inside == NULL && !is_at_end(prober->dial, edge->outside->position, back)) {
        stride = widened_for_chance(edge, stride);
        const Probe *probe = prober_at(
            prober, step_from(prober->dial, edge->outside->position, back, stride), error);
        if (probe == NULL) {
            return false;
        }
        *(probe->meets ? &edge->inside : &edge->outside) = probe;
        stride = fmin(stride * stride, LONGEST_STRIDE);
    }
    return true;
}

double edge_crossing(const Dial *dial, Edge edge)
{
    const double inside = edge.inside->position;
    const double outside = edge.outside->position;
    const Result *beyond = &edge.outside->result;
    if (dial->definition.id == KEY_RATE && beyond->status == STATUS_OVERLOADED &&
        beyond->group_count == 1) {
        const double rate = USUAL_TOP_LOAD * beyond->tps;
        const double top = fmin(outside, beyond->tps);
        return rate > inside * LEAST_ADVANCE ? rate : top > inside * LEAST_ADVANCE ? top : NAN;
    }
    const double kept = probe_slack(edge.inside, edge.outside->broken);
    const double missed = probe_slack(edge.outside, edge.outside->broken);
    return kept >= 0 && missed <= 0 && kept > missed && inside > 0 && outside > 0
               ? inside * pow(outside / inside, kept / (kept - missed))
               : NAN;
}

/* Keeps a whole tolerance from both ends, so that a good guess beside one closes the gap. */
static double next_guess(const Dial *dial, Edge edge, double tolerance)
{
    const double low = fmin(edge.inside->position, edge.outside->position);
    const double high = fmax(edge.inside->position, edge.outside->position);
    const double crossing = edge_crossing(dial, edge);
    const double step = probe_breaks_exactly(edge.outside) ? 1 : pow(tolerance, ROUNDING_ROOM);
    if (isnan(crossing) || high < low * step * step) {
        return between(dial, low, high);
    }
    const double guess =
        dial_round(dial, fmin(fmax(crossing, fmax(low * step, low + dial->least_step)),
                              fmin(high / step, high - dial->least_step)));
    return guess > low && guess < high ? guess : between(dial, low, high);
}

/* Interpolates, but halves the gap whenever two guesses in a row have not. */
static bool narrow(Prober *prober, double tolerance, Edge *edge, Error *error)
{
    double last_gap = INFINITY;
    double gap_before = INFINITY;
    while (edge->inside != NULL && edge->outside != NULL) {
        const double inside = edge->inside->position;
        const double outside = edge->outside->position;
        const double gap = ratio_between(inside, outside);
        const double guess = gap * gap > gap_before ? between(prober->dial, inside, outside)
                                                    : next_guess(prober->dial, *edge, tolerance);
        if (isnan(guess) ||
            (gap <= widened_for_chance(edge, tolerance) && !probe_breaks_exactly(edge->outside))) {
            break;
        }
        const Probe *probe = prober_at(prober, guess, error);
        if (probe == NULL) {
            return false;
        }
        *(probe->meets ? &edge->inside : &edge->outside) = probe;
        gap_before = last_gap;
        last_gap = gap;
    }
    return true;
}

bool search_edge(Prober *prober, double start, Direction direction, Gait gait, Edge *edge,
                 Error *error)
{
    const Probe *first = prober_at(prober, start, error);
    if (first == NULL) {
        return false;
    }
    *edge = first->meets ? (Edge){.inside = first} : (Edge){.outside = first};
    const Direction back = direction == UPWARDS ? DOWNWARDS : UPWARDS;
    return (first->meets ? walk_out(prober, direction, gait, edge, error)
                         : walk_back(prober, back, gait.stride, edge, error)) &&
           narrow(prober, gait.tolerance, edge, error);
}
