/* Dates as seconds since 1970, UTC, in the Gregorian calendar. */
#ifndef PARTSIM_BASE_DATE_H
#define PARTSIM_BASE_DATE_H

#include "base/number.h"

/* 2026-01-31, then optionally 12:30 or 12:30:15.5 after a space or a T, and Z, UTC or +02[:00]. */
bool parse_date(const char *text, double *seconds, Error *error);
/* 2026-01-31, with the time of day unless it is midnight. */
NumberText format_date(double seconds);
/* As PostgreSQL adds an interval: a day that the new month lacks becomes its last. */
double date_add_months(double seconds, int64_t months);
/* Months from January 1970 to the month that holds the date. */
int64_t date_month_number(double seconds);

#endif
