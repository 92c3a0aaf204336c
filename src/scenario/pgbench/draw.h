/* pgbench's random distributions and hash functions. Each draw is a position from 0 to count - 1.
 */
#ifndef PARTSIM_SCENARIO_PGBENCH_DRAW_H
#define PARTSIM_SCENARIO_PGBENCH_DRAW_H

#include <gsl/gsl_rng.h>
#include <stdint.h>

int64_t draw_uniform(gsl_rng *random, int64_t count);
int64_t draw_exponential(gsl_rng *random, int64_t count, double parameter);
int64_t draw_gaussian(gsl_rng *random, int64_t count, double parameter);
/* Position k has the weight (k + 1)^-exponent, for any exponent from 0 up. */
int64_t draw_zipfian(gsl_rng *random, int64_t count, double exponent);

int64_t hash_murmur2(int64_t value, int64_t seed);
int64_t hash_fnv1a(int64_t value, int64_t seed);
/* One pseudo-random permutation of 0 ... size - 1 for each seed. */
int64_t hash_permute(int64_t value, int64_t size, int64_t seed);

#endif
