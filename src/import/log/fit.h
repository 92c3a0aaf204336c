/* Describes a sample of numbers as an expression of pgbench. Every number that is written is
 * rounded, so that it tells of the distribution and not of one value. */
#ifndef PARTSIM_IMPORT_LOG_FIT_H
#define PARTSIM_IMPORT_LOG_FIT_H

#include "import/log/known.h"

/* A number x of the sample stands for origin + unit * x. */
typedef struct {
    const Known *known; /* rounding crosses none of its bounds; NULL for a difference */
    double origin;
    double unit;
    int32_t digits_of_few; /* for bounds of a few different numbers; 0 for the usual */
} Scale;

/* Fewer different numbers show no distribution. */
enum { FEWEST_FOR_A_SHAPE = 12 };

typedef enum { ROUND_NEAREST, ROUND_DOWN, ROUND_UP } Rounding;

/* To so many significant digits, or to more if a partition's bound is in the way. */
double fit_rounded(Scale scale, double number, int32_t digits, Rounding rounding);

/* Sorted, and not empty. */
typedef struct {
    double *items;
    int32_t count;
} Numbers;

/* Of those that are not NAN. */
Numbers numbers_sorted(Arena *arena, const double *items, int32_t count);
int32_t numbers_distinct(Numbers numbers);
double numbers_quantile(Numbers numbers, double share);
bool fit_is_uniform(Numbers numbers);
/* The exponent with which the commonest of `values` has `top` of `count` draws; 0 if chance or a
 * milder skew explains that. */
double fit_zipf_exponent(double top, double count, double values);
/* `keeps_places` if it matters which values are common, and not only how common they are. Lines
 * that the expression needs are added to `commands`. */
const char *fit_expression(Arena *arena, Scale scale, Numbers numbers, bool keeps_places,
                           Text *commands);

#endif
