/* How many partitions a time-keyed table has on a date.
 *
 * Partition k begins k intervals after `start`. The present one and `premake` more exist, and one
 * is dropped once all its rows are older than `retention`, as pg_partman does it. */
#ifndef PARTSIM_SCHEMA_CALENDAR_H
#define PARTSIM_SCHEMA_CALENDAR_H

#include "schema/table.h"

/* 2026-01-01. The wall clock never enters a simulation. */
#define USUAL_START_S 1767225600.0

/* With months at their mean length. */
double calendar_interval_s(const Calendar *calendar);
double calendar_advance(const Calendar *calendar, double from_s, double intervals);
/* Whole intervals, rounded down. */
double calendar_intervals_between(const Calendar *calendar, double from_s, double to_s);

/* Bounds at local midnight lie some hours from the start of a month in UTC. These keep that
 * distance. The first is 0 unless the two times are whole months apart. */
int32_t whole_months_between(double from_s, double to_s);
double time_months_later(double from_s, int64_t months);
/* Moves a time as far as `from_s` moves to `to_s`: by months if it can. */
double time_moved_alike(double time_s, double from_s, double to_s);

double calendar_partitions_on(const Calendar *calendar, double date_s);
/* The first date with that many top-level partitions; NAN if there is no start, or if retention
 * keeps the count below it. */
double calendar_date_of(const Calendar *calendar, int32_t partitions);
/* The longest retention, in seconds, that keeps the count at or below that; NAN if none does. */
double calendar_retention_for(const Calendar *calendar, int32_t partitions);

#endif
