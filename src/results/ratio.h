/* Throughput as a ratio to that of a baseline. */
#ifndef PARTSIM_RESULTS_RATIO_H
#define PARTSIM_RESULTS_RATIO_H

#include "results/result_set.h"

/* With the 95% interval of the simulation's own noise. NAN where it is not known. */
typedef struct {
    double value;
    double low;
    double high;
} Ratio;

/* Replications that used the same random streams are paired, so the noise they share cancels. */
Ratio ratio_of_tps(const Result *result, const Result *baseline);

/* For each point, the position of the one that differs from it only in having KEY=VALUE, or -1.
 * Release with free(). NULL, with the error, if the key is not swept or no point has the value. */
int32_t *ratio_find_baselines(const ResultSet *set, const char *baseline, Origin origin,
                              int32_t *key, Error *error);
/* Checks KEY=VALUE against a sweep that has not run yet. */
bool ratio_check_baseline(const ResultSet *set, const ScenarioFile *file, const char *baseline,
                          Origin origin, Error *error);

#endif
