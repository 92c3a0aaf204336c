/* Durations in bins at most 1.6% wide, from 1 ns to three days. `Histogram h = {0}` is empty. */
#ifndef PARTSIM_ENGINE_HISTOGRAM_H
#define PARTSIM_ENGINE_HISTOGRAM_H

#include <float.h>
#include <stdint.h>

enum {
    HISTOGRAM_OCTAVE_BITS = 6,
    HISTOGRAM_BINS_PER_OCTAVE = 1 << HISTOGRAM_OCTAVE_BITS,
    HISTOGRAM_BINS = 48 * HISTOGRAM_BINS_PER_OCTAVE,
};

typedef struct {
    int64_t count;
    double sum_ns;
    double min_ns;
    double max_ns;
    int64_t bins[HISTOGRAM_BINS];
} Histogram;

/* A double's exponent and leading digits are a logarithmic scale already. */
static inline int32_t histogram_bin(double duration_ns)
{
    const union {
        double value;
        uint64_t bits;
    } number = {.value = duration_ns < 1 ? 1 : duration_ns};
    const uint64_t bin = (number.bits >> (unsigned)(DBL_MANT_DIG - 1 - HISTOGRAM_OCTAVE_BITS)) -
                         (uint64_t)(DBL_MAX_EXP - 1) * HISTOGRAM_BINS_PER_OCTAVE;
    return bin < HISTOGRAM_BINS ? (int32_t)bin : HISTOGRAM_BINS - 1;
}

static inline void histogram_add_many(Histogram *histogram, double duration_ns, int64_t count)
{
    if (histogram->count == 0 || duration_ns < histogram->min_ns) {
        histogram->min_ns = duration_ns;
    }
    if (duration_ns > histogram->max_ns) {
        histogram->max_ns = duration_ns;
    }
    histogram->count += count;
    histogram->sum_ns += duration_ns * (double)count;
    histogram->bins[histogram_bin(duration_ns)] += count;
}

static inline void histogram_add(Histogram *histogram, double duration_ns)
{
    histogram_add_many(histogram, duration_ns, 1);
}

void histogram_clear(Histogram *histogram);
void histogram_merge(Histogram *into, const Histogram *from);
double histogram_bin_start_ns(int32_t bin);
/* Durations are taken to be spread evenly over their bin. */
double histogram_count_over(const Histogram *histogram, double duration_ns);
/* Both are NAN if the histogram is empty. */
double histogram_mean_ns(const Histogram *histogram);
double histogram_quantile_ns(const Histogram *histogram, double share);

#endif
