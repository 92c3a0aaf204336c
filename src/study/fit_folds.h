/* Cross-validation: each row predicted by a fit that saw no row of its scenario, or none with its
 * partition count. */
#ifndef PARTSIM_STUDY_FIT_FOLDS_H
#define PARTSIM_STUDY_FIT_FOLDS_H

#include "study/fit.h"
#include "study/parallel.h"

typedef enum { LEAVE_OUT_SCENARIO, LEAVE_OUT_PARTITIONS, LEAVE_OUT_COUNT } LeaveOut;

/* Fills the logarithm of predicted over measured tps for each row; NAN where there is none. */
bool fit_folds(const Machine *prior, const FitRow *rows, int32_t row_count, LeaveOut leave_out,
               Workers workers, double *residuals, Error *error);

#endif
