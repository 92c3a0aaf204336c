#include "study/search.h"

#include <math.h>

#define LONGEST_STRIDE 4.0
#define PEAK_TOLERANCE 1.15
/* A margin this small may be the simulation's noise. */
#define NOISE_MARGIN 0.05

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

/* One narrow miss does not end the walk: if the next step holds, it was noise or a dip. */
static bool walk_out(Prober *prober, Direction direction, double stride, Edge *edge, Error *error)
{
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
            if (probe_breaks_exactly(last) || last->margin < -NOISE_MARGIN) {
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

static bool bisect(Prober *prober, double tolerance, Edge *edge, Error *error)
{
    while (edge->inside != NULL && edge->outside != NULL) {
        const double inside = edge->inside->position;
        const double outside = edge->outside->position;
        const double middle = between(prober->dial, inside, outside);
        if (isnan(middle) ||
            (ratio_between(inside, outside) <= tolerance && !probe_breaks_exactly(edge->outside))) {
            break;
        }
        const Probe *probe = prober_at(prober, middle, error);
        if (probe == NULL) {
            return false;
        }
        *(probe->meets ? &edge->inside : &edge->outside) = probe;
    }
    return true;
}

bool search_edge(Prober *prober, double start, Direction direction, double stride, double tolerance,
                 Edge *edge, Error *error)
{
    const Probe *first = prober_at(prober, start, error);
    if (first == NULL) {
        return false;
    }
    *edge = first->meets ? (Edge){.inside = first} : (Edge){.outside = first};
    const Direction back = direction == UPWARDS ? DOWNWARDS : UPWARDS;
    return (first->meets ? walk_out(prober, direction, stride, edge, error)
                         : walk_back(prober, back, stride, edge, error)) &&
           bisect(prober, tolerance, edge, error);
}
