/* Numbers and units as people write them. The whole text must be the value: nothing is cut or
 * guessed. Failures are ERROR_INPUT without a place, which the caller adds with error_prefix. */
#ifndef PARTSIM_BASE_NUMBER_H
#define PARTSIM_BASE_NUMBER_H

#include "base/error.h"

/* 12, -0.5, 1e6, 1_000, 10k, 2.5M; 010 is ten. Never NaN or infinite. */
bool parse_number(const char *text, double *value, Error *error);
bool parse_integer(const char *text, int64_t *value, Error *error);
bool parse_unsigned(const char *text, uint64_t *value, Error *error);
/* on, off, true, false, yes, no, 1 or 0, in any case. */
bool parse_boolean(const char *text, bool *value, Error *error);
/* 0.05 or 5%. */
bool parse_fraction(const char *text, double *value, Error *error);
/* 200us, 5 min, 1h 30min, 90 days. A bare number counts in `bare_unit_ns`; if that is 0, only a
 * bare 0 is accepted. A month is a twelfth of a year of 365.25 days. */
bool parse_duration(const char *text, double bare_unit_ns, double *value_ns, Error *error);
/* 512MB, 8 kB, 1.5GiB; units are powers of 1024, as in PostgreSQL. Bare numbers as above. */
bool parse_bytes(const char *text, double bare_unit_bytes, double *value_bytes, Error *error);
/* Refuses, at `origin`, the format_version of a file that a later release wrote. */
bool check_format_version(const char *text, int32_t newest, Origin origin, Error *error);

#define NS_PER_US 1e3
#define NS_PER_MS 1e6
#define NS_PER_S 1e9
#define SECONDS_PER_DAY 86400.0
#define SECONDS_PER_MONTH (365.25 / 12 * SECONDS_PER_DAY)
#define BYTES_PER_MB 1048576.0

/* Returned by value, so that `format_number(x).text` can be an argument of printf. */
typedef struct {
    char text[48];
} NumberText;

/* The shortest text that reads back as exactly `value`; whole numbers have no exponent. */
NumberText format_number(double value);
/* Rounded to `digits` significant digits, without trailing zeros. */
NumberText format_significant(double value, int32_t digits);
/* In the largest unit that keeps the number whole: 200us, 90d, 512MB. These read back exactly. */
NumberText format_duration(double value_ns);
NumberText format_bytes(double value_bytes);

#endif
