#include "study/accuracy.h"

#include "base/memory.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

void sample_add(Sample *sample, double value)
{
    RESERVE(sample->values, sample->capacity, sample->count + 1);
    sample->values[sample->count++] = value;
}

void sample_free(Sample *sample)
{
    free(sample->values);
    *sample = (Sample){0};
}

double sample_quantile(Sample *sample, double share)
{
    if (sample->count == 0) {
        return NAN;
    }
    gsl_sort(sample->values, 1, (size_t)sample->count);
    return sample->values[(int32_t)fmax(0, ceil(share * sample->count - 1e-9) - 1)];
}

double relative_error(double predicted, double measured)
{
    if (predicted == measured) {
        return 0;
    }
    return isnan(predicted) || measured == 0 ? INFINITY : fabs(predicted / measured - 1);
}
