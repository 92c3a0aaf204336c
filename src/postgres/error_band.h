/* Where a real server should land, from the profile's errors on runs of the same kind. */
#ifndef PARTSIM_POSTGRES_ERROR_BAND_H
#define PARTSIM_POSTGRES_ERROR_BAND_H

#include "postgres/model.h"
#include "postgres/work.h"
#include "results/result.h"

/* `work` is the mean transaction's; `waits` are the result's wait events alone. */
void error_band_apply(const Model *model, const Work *work, TimeSplit waits, Result *result);

#endif
