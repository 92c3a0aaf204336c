#include "engine/histogram.h"

#include <math.h>

void histogram_clear(Histogram *histogram)
{
    const int32_t last = histogram_bin(histogram->max_ns);
    for (int32_t bin = histogram_bin(histogram->min_ns); bin <= last; bin++) {
        histogram->bins[bin] = 0;
    }
    histogram->count = 0;
    histogram->sum_ns = 0;
    histogram->min_ns = 0;
    histogram->max_ns = 0;
}

void histogram_merge(Histogram *into, const Histogram *from)
{
    if (from->count == 0) {
        return;
    }
    into->min_ns = into->count == 0 ? from->min_ns : fmin(into->min_ns, from->min_ns);
    into->max_ns = fmax(into->max_ns, from->max_ns);
    into->count += from->count;
    into->sum_ns += from->sum_ns;
    const int32_t last = histogram_bin(from->max_ns);
    for (int32_t bin = histogram_bin(from->min_ns); bin <= last; bin++) {
        into->bins[bin] += from->bins[bin];
    }
}

double histogram_bin_start_ns(int32_t bin)
{
    const double step = bin % HISTOGRAM_BINS_PER_OCTAVE;
    return ldexp(1 + step / HISTOGRAM_BINS_PER_OCTAVE, bin / HISTOGRAM_BINS_PER_OCTAVE);
}

double histogram_count_over(const Histogram *histogram, double duration_ns)
{
    if (duration_ns >= histogram->max_ns || duration_ns < histogram->min_ns) {
        return duration_ns >= histogram->max_ns ? 0 : (double)histogram->count;
    }
    const int32_t first = histogram_bin(duration_ns);
    const int32_t last = histogram_bin(histogram->max_ns);
    const double low_ns = fmax(histogram_bin_start_ns(first), histogram->min_ns);
    const double high_ns = first == last ? histogram->max_ns : histogram_bin_start_ns(first + 1);
    double count = (double)histogram->bins[first] * (high_ns - duration_ns) / (high_ns - low_ns);
    for (int32_t bin = first + 1; bin <= last; bin++) {
        count += (double)histogram->bins[bin];
    }
    return count;
}

double histogram_mean_ns(const Histogram *histogram)
{
    return histogram->count > 0 ? histogram->sum_ns / (double)histogram->count : NAN;
}

double histogram_quantile_ns(const Histogram *histogram, double share)
{
    if (histogram->count == 0) {
        return NAN;
    }
    double rank = share * (double)histogram->count;
    const int32_t last = histogram_bin(histogram->max_ns);
    int32_t bin = histogram_bin(histogram->min_ns);
    for (; bin < last && rank > (double)histogram->bins[bin]; bin++) {
        rank -= (double)histogram->bins[bin];
    }
    const double low_ns = fmax(histogram_bin_start_ns(bin), histogram->min_ns);
    const double high_ns = bin == last ? histogram->max_ns : histogram_bin_start_ns(bin + 1);
    return low_ns + (high_ns - low_ns) * fmin(1, rank / (double)histogram->bins[bin]);
}
