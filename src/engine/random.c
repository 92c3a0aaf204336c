#include "engine/random.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

gsl_rng *random_stream_new(void)
{
    return gsl_rng_alloc(gsl_rng_taus2);
}

/* A step of Steele, Lea and Flood's SplitMix64. */
static uint64_t scramble(uint64_t bits)
{
    bits += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ (bits >> 30U)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27U)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31U);
}

void random_stream_seed(gsl_rng *stream, uint64_t seed, uint32_t replication, uint32_t purpose)
{
    const uint64_t bits = scramble(scramble(seed) ^ ((uint64_t)replication << 32U | purpose));
    /* GSL reads 32 bits of a seed, and takes 0 for 1. */
    gsl_rng_set(stream, (unsigned long)(bits % UINT32_MAX + 1));
}

void jitter_init(Jitter *jitter, double coefficient_of_variation)
{
    const double sigma = sqrt(log1p(coefficient_of_variation * coefficient_of_variation));
    double sum = 0;
    for (int32_t i = 0; i < JITTER_QUANTILES; i++) {
        jitter->factors[i] = exp(sigma * gsl_cdf_ugaussian_Pinv((i + 0.5) / JITTER_QUANTILES));
        sum += jitter->factors[i];
    }
    for (int32_t i = 0; i < JITTER_QUANTILES; i++) {
        jitter->factors[i] *= JITTER_QUANTILES / sum;
    }
}
