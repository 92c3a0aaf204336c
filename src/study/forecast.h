/* When a table that gains partitions with time passes a limit, and the retention that avoids it. */
#ifndef PARTSIM_STUDY_FORECAST_H
#define PARTSIM_STUDY_FORECAST_H

#include "study/capacity.h"

/* Dates are those of the first partition past the limit. Each figure is NAN where it has no value:
 * a date, if there is no start or the table's retention keeps it within the limit. */
typedef struct {
    double date_s;
    double earliest_date_s;
    double latest_date_s;
    double retention_s;
    double cautious_retention_s;
} Forecast;

/* NULL unless the capacity is an upper limit on the partitions of a table with an interval. */
const Calendar *forecast_calendar(const Capacity *capacity);
Forecast forecast_of(const Capacity *capacity);

#endif
