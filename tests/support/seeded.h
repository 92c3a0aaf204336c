/* A random stream with a fixed seed, as the state of a cmocka group. */
#ifndef PARTSIM_TESTS_SEEDED_H
#define PARTSIM_TESTS_SEEDED_H

#include "support/check.h"

#include <gsl/gsl_rng.h>

static inline int seeded_setup(void **state)
{
    *state = gsl_rng_alloc(gsl_rng_taus2);
    return *state == NULL;
}

static inline int seeded_teardown(void **state)
{
    gsl_rng_free(*state);
    return 0;
}

static inline int32_t draw_below(gsl_rng *random, int32_t limit)
{
    return (int32_t)gsl_rng_uniform_int(random, (unsigned long)limit);
}

#endif
