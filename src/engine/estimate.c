#include "engine/estimate.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stddef.h>

static void merge_neighbours(double *values)
{
    for (size_t i = 0; i < ESTIMATE_BATCHES; i++) {
        values[i] = i < ESTIMATE_BATCHES / 2 ? values[2 * i] + values[2 * i + 1] : 0;
    }
}

void batch_series_add(BatchSeries *series, double numerator, double denominator)
{
    if ((uint64_t)series->parts >> series->merges == ESTIMATE_BATCHES) {
        merge_neighbours(series->numerators);
        merge_neighbours(series->denominators);
        series->merges++;
    }
    const int32_t batch = (int32_t)((uint64_t)series->parts++ >> series->merges);
    series->numerators[batch] += numerator;
    series->denominators[batch] += denominator;
    series->count = batch + 1;
}

Estimate batch_series_estimate(const BatchSeries *series)
{
    const int32_t count = series->count;
    double numerator = 0;
    double denominator = 0;
    for (int32_t i = 0; i < count; i++) {
        numerator += series->numerators[i];
        denominator += series->denominators[i];
    }
    Estimate estimate = {.value = denominator > 0 ? numerator / denominator : NAN,
                         .half_width = NAN};
    if (count < 2 || denominator <= 0) {
        return estimate;
    }
    double squares = 0;
    for (int32_t i = 0; i < count; i++) {
        const double residual = series->numerators[i] - estimate.value * series->denominators[i];
        squares += residual * residual;
    }
    const double standard_error = sqrt(squares * count / (count - 1)) / denominator;
    estimate.half_width = gsl_cdf_tdist_Pinv(0.975, count - 1) * standard_error;
    return estimate;
}
