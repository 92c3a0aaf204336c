/* Random streams. One stream serves one purpose, so that two runs which differ in a setting still
 * draw the same numbers for the same things. */
#ifndef PARTSIM_ENGINE_RANDOM_H
#define PARTSIM_ENGINE_RANDOM_H

#include <gsl/gsl_rng.h>
#include <stdint.h>

/* Release it with gsl_rng_free. */
gsl_rng *random_stream_new(void);
void random_stream_seed(gsl_rng *stream, uint64_t seed, uint32_t replication, uint32_t purpose);

enum { JITTER_QUANTILES = 256 };

/* A lognormal factor whose mean is exactly 1, tabulated because it is drawn so often. */
typedef struct {
    double factors[JITTER_QUANTILES];
} Jitter;

void jitter_init(Jitter *jitter, double coefficient_of_variation);

static inline double jitter_draw(const Jitter *jitter, const gsl_rng *stream)
{
    return jitter->factors[gsl_rng_get(stream) % JITTER_QUANTILES];
}

#endif
