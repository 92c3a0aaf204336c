#include "base/date.h"

#include "base/words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* Some thirty million years: far inside what the C library's calendar can hold. */
#define FARTHEST_S 1e15
#define FARTHEST_MONTHS 4e8

static struct tm calendar_of(double seconds)
{
    const time_t whole = (time_t)floor(fmax(-FARTHEST_S, fmin(FARTHEST_S, seconds)));
    struct tm fields = {0};
    (void)gmtime_r(&whole, &fields);
    return fields;
}

/* `month` counts from January of `year`, and may lie outside it. */
static double month_start_s(int year, int month)
{
    struct tm fields = {.tm_year = year - 1900, .tm_mon = month, .tm_mday = 1};
    return (double)timegm(&fields);
}

static int days_in_month(int year, int month)
{
    return (int)((month_start_s(year, month + 1) - month_start_s(year, month)) / SECONDS_PER_DAY);
}

static bool take(const char **at, const char *characters)
{
    const bool found = **at != '\0' && strchr(characters, **at) != NULL;
    *at += found ? 1 : 0;
    return found;
}

static bool take_field(const char **at, int least_digits, int most_digits, int maximum, int *value)
{
    int digits = 0;
    for (*value = 0; digits < most_digits && is_digit(**at); digits++) {
        *value = *value * 10 + (*(*at)++ - '0');
    }
    return digits >= least_digits && *value <= maximum;
}

static bool take_day(const char **at, double *seconds)
{
    int year = 0;
    int month = 0;
    int day = 0;
    if (!take_field(at, 4, 4, 9999, &year) || !take(at, "-/") ||
        !take_field(at, 1, 2, 12, &month) || month == 0 || !take(at, "-/") ||
        !take_field(at, 1, 2, days_in_month(year, month - 1), &day) || day == 0) {
        return false;
    }
    *seconds = month_start_s(year, month - 1) + (day - 1) * SECONDS_PER_DAY;
    return true;
}

static bool take_time(const char **at, double *seconds)
{
    int hour = 0;
    int minute = 0;
    int second = 0;
    if (!take_field(at, 1, 2, 24, &hour) || !take(at, ":") || !take_field(at, 2, 2, 59, &minute) ||
        (take(at, ":") && !take_field(at, 2, 2, 60, &second))) {
        return false;
    }
    *seconds += hour * 3600 + minute * 60 + second;
    if (take(at, ".")) {
        double place = 1;
        while (is_digit(**at)) {
            place /= 10;
            *seconds += place * (*(*at)++ - '0');
        }
    }
    return true;
}

static bool take_zone(const char *at, double *seconds)
{
    if (*at == '\0' || same_ignoring_case(at, "Z") || same_ignoring_case(at, "UTC")) {
        return true;
    }
    const int sign = *at == '-' ? -1 : 1;
    int hours = 0;
    int minutes = 0;
    if (!take(&at, "+-") || !take_field(&at, 1, 2, 15, &hours) ||
        ((take(&at, ":") || is_digit(*at)) && !take_field(&at, 2, 2, 59, &minutes))) {
        return false;
    }
    *seconds -= sign * (hours * 3600 + minutes * 60);
    return *skip_spaces(at) == '\0';
}

bool parse_date(const char *text, double *seconds, Error *error)
{
    const char *at = skip_spaces(text);
    bool valid = take_day(&at, seconds);
    if (valid && take(&at, " Tt") && is_digit(*at)) {
        valid = take_time(&at, seconds);
    }
    return (valid && take_zone(skip_spaces(at), seconds)) ||
           error_set(error, ERROR_INPUT,
                     "'%.80s' is not a date; write year, month and day, as in 2026-01-31 or "
                     "2026-01-31 12:30",
                     text);
}

NumberText format_date(double seconds)
{
    const struct tm fields = calendar_of(seconds);
    NumberText date;
    const size_t length =
        (size_t)snprintf(date.text, sizeof date.text, "%04d-%02d-%02d", fields.tm_year + 1900,
                         fields.tm_mon + 1, fields.tm_mday);
    if (fields.tm_hour + fields.tm_min + fields.tm_sec > 0) {
        (void)strftime(date.text + length, sizeof date.text - length, " %H:%M:%S", &fields);
    }
    return date;
}

double date_add_months(double seconds, int64_t months)
{
    const struct tm fields = calendar_of(seconds);
    const int year = fields.tm_year + 1900;
    const int month =
        fields.tm_mon + (int)fmax(-FARTHEST_MONTHS, fmin(FARTHEST_MONTHS, (double)months));
    const double day =
        fields.tm_mday <= 28 ? fields.tm_mday : fmin(fields.tm_mday, days_in_month(year, month));
    const double time_of_day_s = seconds - floor(seconds / SECONDS_PER_DAY) * SECONDS_PER_DAY;
    return month_start_s(year, month) + (day - 1) * SECONDS_PER_DAY + time_of_day_s;
}

int64_t date_month_number(double seconds)
{
    const struct tm fields = calendar_of(seconds);
    return ((int64_t)fields.tm_year - 70) * 12 + fields.tm_mon;
}
