/* The spread of a set of errors. */
#ifndef PARTSIM_STUDY_ACCURACY_H
#define PARTSIM_STUDY_ACCURACY_H

#include <stdint.h>

/* `Sample sample = {0}` is empty. */
typedef struct {
    double *values;
    int32_t count;
    int32_t capacity;
} Sample;

void sample_add(Sample *sample, double value);
void sample_free(Sample *sample);
/* The least value that this share of them does not exceed; NAN if there are none. Sorts them. */
double sample_quantile(Sample *sample, double share);

/* 0.1 if the prediction is 10% above or below the measurement; infinite if there is none. */
double relative_error(double predicted, double measured);

#endif
