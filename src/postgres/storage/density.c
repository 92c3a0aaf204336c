/* A box is cut in two for as long as the draws in it are clearly uneven. Keys that repeat although
 * they lie evenly, as skewed ones do once they are hashed, are given a Zipf law. */
#include "postgres/storage/density.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_DEPTH = 24, LEAST_TO_CUT = 8, MAX_BANDS = 40, FIT_STEPS = 16 };
/* Kolmogorov's statistic exceeds this once in a thousand even samples. */
static const double UNEVEN = 1.95;
/* In mean gaps between neighbouring draws: a longer one at a box's end is no accident. */
static const double TELLING_GAP = 7;
/* A box that so many of the runs touch is taken as it is. */
static const double CONSTANT_SHARE = 1.0 / 8;
/* A box is a single key if it is smaller than this share of its class. */
static const double KEY_SHARE = 1.0 / 256;
static const double MOST_SKEW = 4;

typedef struct {
    RowBox box;
    double at[AXIS_COUNT]; /* a point inside it */
    double weight;
    double repeats;
} Point;

typedef struct {
    double at;
    double weight;
} Mark;

typedef struct {
    Arena *arena;
    Patches patches;
    double total_weight;
    Mark *marks;
} Estimate;

static double box_volume(const RowBox *box)
{
    return extent_length(box->on[AXIS_LEAF]) * extent_length(box->on[AXIS_KEY]) *
           extent_length(box->on[AXIS_ARRIVAL]);
}

static int compare_numbers(double one, double other)
{
    return (one > other) - (one < other);
}

static int compare_draws(const void *one, const void *other)
{
    const Extent *left = ((const Draw *)one)->box.on;
    const Extent *right = ((const Draw *)other)->box.on;
    int order = 0;
    for (Axis axis = 0; order == 0 && axis < AXIS_COUNT; axis++) {
        order = left[axis].from != right[axis].from
                    ? compare_numbers(left[axis].from, right[axis].from)
                    : compare_numbers(left[axis].to, right[axis].to);
    }
    return order;
}

static int compare_marks(const void *one, const void *other)
{
    return compare_numbers(((const Mark *)one)->at, ((const Mark *)other)->at);
}

static Patch *add_patch(Estimate *estimate, RowBox box, double weight)
{
    Patch *patch = ARENA_PUSH(estimate->arena, estimate->patches.items, estimate->patches.count);
    *patch = (Patch){.box = box, .share = weight / estimate->total_weight};
    return patch;
}

/* Zipf's law over `keys`, in bands of ranks that each end at twice the rank of the one before. */
typedef struct {
    int32_t count;
    double end[MAX_BANDS];
    double chance[MAX_BANDS]; /* of each key in the band */
    double distinct;          /* that the draws are expected to meet */
    double singles;           /* and to meet once */
    double agreement;         /* the chance that two draws meet the same key */
} Bands;

static Bands zipf_bands(double keys, double skew, double draws)
{
    Bands bands = {0};
    double sum = 0;
    double first = 0;
    while (first < keys) {
        const double end = bands.count + 1 < MAX_BANDS ? fmin(keys, 2 * first + 1) : keys;
        bands.end[bands.count] = end;
        bands.chance[bands.count] = pow((first + 1) * end, -skew / 2);
        sum += (end - first) * bands.chance[bands.count++];
        first = end;
    }
    for (int32_t i = 0; i < bands.count; i++) {
        const double width = bands.end[i] - (i > 0 ? bands.end[i - 1] : 0);
        bands.chance[i] /= sum;
        const double met = -expm1(-draws * bands.chance[i]);
        bands.distinct += width * met;
        bands.agreement += width * bands.chance[i] * bands.chance[i];
        bands.singles += width * draws * bands.chance[i] * (1 - met);
    }
    return bands;
}

static Bands fit_skew(double keys, double draws, double distinct)
{
    double low = 0;
    double high = MOST_SKEW;
    for (int32_t step = 0; step < FIT_STEPS; step++) {
        const double skew = (low + high) / 2;
        *(zipf_bands(keys, skew, draws).distinct > distinct ? &low : &high) = skew;
    }
    return zipf_bands(keys, low, draws);
}

static Bands fit_agreement(double keys, double draws, double agreement)
{
    double low = 0;
    double high = MOST_SKEW;
    for (int32_t step = 0; step < FIT_STEPS; step++) {
        const double skew = (low + high) / 2;
        *(zipf_bands(keys, skew, draws).agreement < agreement ? &low : &high) = skew;
    }
    return zipf_bands(keys, low, draws);
}

/* Too few keys that were met once show that the script draws from only some of them. */
static Bands fit_keys(double keys, double draws, double distinct, double singles)
{
    Bands bands = fit_skew(keys, draws, distinct);
    while (bands.singles > singles + sqrt(bands.singles) && keys > 2 * distinct) {
        keys = ceil(keys / 2);
        const Bands fewer = fit_skew(keys, draws, distinct);
        if (fewer.distinct < distinct - 1) {
            break;
        }
        bands = fewer;
    }
    return bands;
}

static void finish_box(Estimate *estimate, const Point *points, int32_t count, RowBox box)
{
    double weight = 0;
    double draws = 0;
    double singles = 0;
    double pairs = 0;
    double volume = 0;
    for (int32_t i = 0; i < count; i++) {
        weight += points[i].weight;
        draws += points[i].repeats;
        singles += points[i].repeats == 1;
        pairs += points[i].repeats * (points[i].repeats - 1);
        volume += box_volume(&points[i].box) / count;
    }
    const double keys = fmax(count, ceil(box_volume(&box) / volume));
    const double even = keys * -expm1(-draws / keys);
    /* Once the draws have met most keys, only the repeats of each show skew, by Pearson's test. */
    const bool meets_most = draws > keys && 2 * count > keys;
    const double pearson = (pairs + draws) * keys / draws - draws;
    if (meets_most ? pearson <= keys + 4 * sqrt(2 * keys)
                   : count >= even - 3 * sqrt(fmin(keys / 8, draws - even) + 1)) {
        add_patch(estimate, box, weight);
        return;
    }
    /* Any falling distribution is a sum of even ones, each over the keys up to some rank. */
    const Bands bands = meets_most ? fit_agreement(keys, draws, pairs / draws / (draws - 1))
                                   : fit_keys(keys, draws, count, singles);
    for (int32_t i = 0; i < bands.count; i++) {
        const double step = bands.chance[i] - (i + 1 < bands.count ? bands.chance[i + 1] : 0);
        if (step > 0) {
            Patch *patch = add_patch(estimate, box, weight * step * bands.end[i]);
            patch->unit_count = bands.end[i] < keys ? bands.end[i] : 0;
            patch->unit = points[0].box;
        }
    }
}

static Extent shrink(const Point *points, int32_t count, Axis axis, Extent extent)
{
    Extent met = points[0].box.on[axis];
    double length = 0;
    for (int32_t i = 0; i < count; i++) {
        met.from = fmin(met.from, points[i].box.on[axis].from);
        met.to = fmax(met.to, points[i].box.on[axis].to);
        length += extent_length(points[i].box.on[axis]) / count;
    }
    if (count == 1 && points[0].repeats == 1) {
        return extent;
    }
    const double gap = fmax(0, extent_length(met) - length) / fmax(1, count - 1);
    const double margin = axis == AXIS_LEAF ? floor(gap) : gap;
    return (Extent){met.from - extent.from > TELLING_GAP * gap ? met.from - margin : extent.from,
                    extent.to - met.to > TELLING_GAP * gap ? met.to + margin : extent.to};
}

typedef struct {
    Axis axis;
    double at;
    double statistic;
} Cut;

static void find_cut(Mark *marks, int32_t count, Axis axis, Extent extent, Cut *best)
{
    double total = 0;
    double squares = 0;
    for (int32_t i = 0; i < count; i++) {
        total += marks[i].weight;
        squares += marks[i].weight * marks[i].weight;
    }
    qsort(marks, (size_t)count, sizeof *marks, compare_marks);
    double below = 0;
    for (int32_t i = 1; i < count; i++) {
        below += marks[i - 1].weight;
        const bool is_whole = axis == AXIS_LEAF;
        const double at = is_whole ? floor(marks[i].at) : (marks[i - 1].at + marks[i].at) / 2;
        const double even = (at - extent.from) / extent_length(extent);
        const double statistic = fabs(below - even * total) / sqrt(squares);
        if (at > marks[i - 1].at && at > extent.from && at < extent.to &&
            statistic > best->statistic) {
            *best = (Cut){axis, at, statistic};
        }
    }
}

static void divide(Estimate *estimate, Point *points, int32_t count, RowBox box, int32_t depth)
{
    Cut cut = {.statistic = UNEVEN};
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        box.on[axis] = shrink(points, count, axis, box.on[axis]);
        const bool is_spanned =
            extent_length(points[0].box.on[axis]) >= extent_length(box.on[axis]) &&
            extent_length(points[count - 1].box.on[axis]) >= extent_length(box.on[axis]) &&
            extent_length(points[count / 2].box.on[axis]) >= extent_length(box.on[axis]);
        if (is_spanned || count < LEAST_TO_CUT || depth == MAX_DEPTH) {
            continue;
        }
        for (int32_t i = 0; i < count; i++) {
            estimate->marks[i] = (Mark){points[i].at[axis], points[i].weight / points[i].repeats};
        }
        find_cut(estimate->marks, count, axis, box.on[axis], &cut);
    }
    if (cut.statistic <= UNEVEN) {
        finish_box(estimate, points, count, box);
        return;
    }
    int32_t below = 0;
    for (int32_t i = 0; i < count; i++) {
        if (points[i].at[cut.axis] < cut.at) {
            const Point point = points[i];
            points[i] = points[below];
            points[below++] = point;
        }
    }
    RowBox upper = box;
    upper.on[cut.axis].from = box.on[cut.axis].to = cut.at;
    divide(estimate, points, below, box, depth + 1);
    divide(estimate, points + below, count - below, upper, depth + 1);
}

/* The steps are 1/g, 1/g^2 and 1/g^3, where g^4 = g + 1. Their multiples fill a cube evenly. */
static Point point_in(const RowBox *box, int32_t number, double weight, double repeats)
{
    static const double STEPS[AXIS_COUNT] = {0.8191725134, 0.6710436067, 0.5497004779};
    Point point = {.box = *box, .weight = weight, .repeats = repeats};
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        const double place = 0.5 + number * STEPS[axis];
        point.at[axis] = box->on[axis].from + (place - floor(place)) * extent_length(box->on[axis]);
    }
    return point;
}

Patches density_estimate(Arena *arena, Draw *draws, int32_t count, int32_t runs, double leaves)
{
    Estimate estimate = {.arena = arena, .marks = NEW(Mark, count)};
    Point *points = NEW(Point, count);
    int32_t point_count = 0;
    for (int32_t i = 0; i < count; i++) {
        estimate.total_weight += draws[i].weight;
    }
    qsort(draws, (size_t)count, sizeof *draws, compare_draws);
    for (int32_t first = 0, end = 0; first < count; first = end) {
        const RowBox *box = &draws[first].box;
        double weight = 0;
        while (end < count && compare_draws(&draws[first], &draws[end]) == 0) {
            weight += draws[end++].weight;
        }
        const bool is_key = box_volume(box) < KEY_SHARE * leaves;
        const bool is_constant = end - first >= fmax(2, CONSTANT_SHARE * runs);
        if (is_constant && (!is_key || weight > (1 - CONSTANT_SHARE) * estimate.total_weight ||
                            end - first >= runs)) {
            add_patch(&estimate, *box, weight);
        } else if (is_key) {
            points[point_count++] = point_in(box, first, weight, end - first);
        } else {
            for (int32_t i = first; i < end; i++) {
                points[point_count++] = point_in(box, i, draws[i].weight, 1);
            }
        }
    }
    if (point_count > 0) {
        divide(&estimate, points, point_count, (RowBox){{{0, leaves}, {0, 1}, {0, 1}}}, 0);
    }
    free(points);
    free(estimate.marks);
    return estimate.patches;
}
