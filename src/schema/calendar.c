#include "schema/calendar.h"

#include "base/date.h"

#include <math.h>

enum { MONTHS_IN_LEAP_CYCLE = 48 };

double calendar_advance(const Calendar *calendar, double from_s, double intervals)
{
    if (calendar->interval_months > 0) {
        return date_add_months(from_s, (int64_t)intervals * calendar->interval_months);
    }
    return from_s + intervals * calendar->interval_s;
}

double calendar_intervals_between(const Calendar *calendar, double from_s, double to_s)
{
    if (calendar->interval_months == 0) {
        return floor((to_s - from_s) / calendar->interval_s);
    }
    const double months = (double)(date_month_number(to_s) - date_month_number(from_s));
    const double intervals = floor(months / calendar->interval_months);
    return calendar_advance(calendar, from_s, intervals) > to_s ? intervals - 1 : intervals;
}

/* These two need a start. The first gives the k of the oldest partition that is left. */
static double calendar_oldest_kept(const Calendar *calendar, double date_s)
{
    if (calendar->retention_s == 0) {
        return 0;
    }
    const double cutoff_s = calendar->retention_months > 0
                                ? date_add_months(date_s, -calendar->retention_months)
                                : date_s - calendar->retention_s;
    return fmax(0, calendar_intervals_between(calendar, calendar->start_s, cutoff_s));
}

double calendar_partitions_on(const Calendar *calendar, double date_s)
{
    const double present = calendar_intervals_between(calendar, calendar->start_s, date_s);
    return present - calendar_oldest_kept(calendar, date_s) + 1 + calendar->premake;
}

double calendar_date_of(const Calendar *calendar, int32_t partitions)
{
    if (!calendar->is_set || isnan(calendar->start_s)) {
        return NAN;
    }
    /* The count peaks as a partition begins, and past retention it only wavers with the months. */
    const double first = fmax(0, partitions - 1 - calendar->premake);
    for (int32_t later = 0; later < MONTHS_IN_LEAP_CYCLE; later++) {
        const double date_s = calendar_advance(calendar, calendar->start_s, first + later);
        if (calendar_partitions_on(calendar, date_s) >= partitions) {
            return date_s;
        }
    }
    return NAN;
}

double calendar_retention_for(const Calendar *calendar, int32_t partitions)
{
    const double intervals = partitions - 1 - calendar->premake;
    return intervals >= 1 ? intervals * calendar_interval_s(calendar) : (double)NAN;
}

double calendar_interval_s(const Calendar *calendar)
{
    return calendar->interval_s + calendar->interval_months * SECONDS_PER_MONTH;
}

/* From the nearest start of a month; 0 if no time zone explains it. */
static double zone_offset_s(double time_s)
{
    const double farthest_s = 14 * 3600;
    const double offset_s = time_s - date_add_months(0, date_month_number(time_s + farthest_s));
    return offset_s <= farthest_s ? offset_s : 0;
}

double time_months_later(double from_s, int64_t months)
{
    const double offset_s = zone_offset_s(from_s);
    return date_add_months(from_s - offset_s, months) + offset_s;
}

int32_t whole_months_between(double from_s, double to_s)
{
    const double clock_change_s = 3600;
    const double months = round((to_s - from_s) / SECONDS_PER_MONTH);
    return fabs(months) < INT32_MAX &&
                   fabs(time_months_later(from_s, (int64_t)months) - to_s) <= clock_change_s
               ? (int32_t)months
               : 0;
}

double time_moved_alike(double time_s, double from_s, double to_s)
{
    const int32_t months = whole_months_between(from_s, to_s);
    const bool are_months = months != 0 && whole_months_between(from_s, time_s) != 0;
    return are_months ? time_months_later(time_s, months) : time_s + to_s - from_s;
}
