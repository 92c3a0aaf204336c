/* A ratio, such as transactions over time, estimated from batches of a run or from whole runs. */
#ifndef PARTSIM_ENGINE_ESTIMATE_H
#define PARTSIM_ENGINE_ESTIMATE_H

#include <stdint.h>

enum { ESTIMATE_BATCHES = 32 };

/* When it is full, neighbours merge: batches grow with the run, and so become independent.
 * `BatchSeries series = {0}` is empty. */
typedef struct {
    double numerators[ESTIMATE_BATCHES];
    double denominators[ESTIMATE_BATCHES];
    int32_t count; /* the last batch may still be filling */
    uint32_t merges;
    int64_t parts;
} BatchSeries;

typedef struct {
    double value;      /* NAN if the denominators are all 0 */
    double half_width; /* of the 95% interval; NAN from fewer than two batches */
} Estimate;

void batch_series_add(BatchSeries *series, double numerator, double denominator);
Estimate batch_series_estimate(const BatchSeries *series);

#endif
