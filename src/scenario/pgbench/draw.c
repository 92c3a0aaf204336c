#include "scenario/pgbench/draw.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* Up to here, the bias of scaling one 32-bit draw stays below 0.4% of a value's chance. */
enum { ONE_DRAW_COUNT = 1 << 24 };

static uint64_t draw_32_bits(gsl_rng *random)
{
    return (uint64_t)(gsl_rng_uniform(random) * 0x1p32);
}

int64_t draw_uniform(gsl_rng *random, int64_t count)
{
    if (count <= ONE_DRAW_COUNT) {
        return (int64_t)(gsl_rng_uniform(random) * (double)count);
    }
    const uint64_t surplus = (0 - (uint64_t)count) % (uint64_t)count;
    uint64_t bits = 0;
    do {
        bits = draw_32_bits(random) << 32;
        bits |= draw_32_bits(random);
    } while (bits < surplus);
    return (int64_t)(bits % (uint64_t)count);
}

static int64_t position_below(double position, int64_t count)
{
    if (position >= (double)count) {
        return count - 1;
    }
    return position > 0 ? (int64_t)position : 0;
}

int64_t draw_exponential(gsl_rng *random, int64_t count, double parameter)
{
    const double fraction = -log1p(gsl_rng_uniform(random) * expm1(-parameter)) / parameter;
    return position_below(fraction * (double)count, count);
}

int64_t draw_gaussian(gsl_rng *random, int64_t count, double parameter)
{
    double deviations = 0;
    do {
        deviations = gsl_ran_gaussian_ziggurat(random, 1);
    } while (fabs(deviations) >= parameter);
    return position_below((deviations / parameter + 1) / 2 * (double)count, count);
}

/* The integral of t^(power - 1) from 1 to x, and its inverse. */
static double area_up_to(double x, double power)
{
    return power == 0 ? log(x) : expm1(power * log(x)) / power;
}

static double end_of_area(double area, double power)
{
    return exp(power == 0 ? area : log1p(fmax(power * area, -1)) / power);
}

/* Rejection-inversion (Hörmann and Derflinger, 1996): exact, and in constant time for any count. */
int64_t draw_zipfian(gsl_rng *random, int64_t count, double exponent)
{
    const double power = 1 - exponent;
    const double first_end = area_up_to(1.5, power);
    const double total = area_up_to((double)count + 0.5, power) - first_end + 1;
    for (;;) {
        const double area = first_end - 1 + total * gsl_rng_uniform(random);
        if (!(area > first_end)) {
            return 0;
        }
        const int64_t position = position_below(end_of_area(area, power) - 0.5, count);
        const double rank = (double)position + 1;
        if (rank > 0x1p32 || area >= area_up_to(rank + 0.5, power) - pow(rank, -exponent)) {
            return position;
        }
    }
}

/* MurmurHash64A, by Austin Appleby, of one 8-byte block. */
int64_t hash_murmur2(int64_t value, int64_t seed)
{
    const uint64_t multiplier = 0xc6a4a7935bd1e995U;
    const uint64_t scaled = (uint64_t)value * multiplier;
    const uint64_t block = (scaled ^ (scaled >> 47)) * multiplier;
    const uint64_t merged = ((uint64_t)seed ^ (8 * multiplier) ^ block) * multiplier;
    const uint64_t mixed = (merged ^ (merged >> 47)) * multiplier;
    return (int64_t)(mixed ^ (mixed >> 47));
}

int64_t hash_fnv1a(int64_t value, int64_t seed)
{
    uint64_t hash = 0xcbf29ce484222325U ^ (uint64_t)seed;
    for (unsigned shift = 0; shift < 64; shift += 8) {
        hash = (hash ^ (((uint64_t)value >> shift) & 0xffU)) * 0x100000001b3U;
    }
    return (int64_t)hash;
}

/* A Feistel network over the next power of four, repeated until it lands inside the range. */
int64_t hash_permute(int64_t value, int64_t size, int64_t seed)
{
    const unsigned half_bits = (65U - (unsigned)__builtin_clzll((uint64_t)size)) / 2;
    const uint64_t half_mask = (UINT64_C(1) << half_bits) - 1;
    const int64_t remainder = value % size;
    uint64_t position = (uint64_t)(remainder < 0 ? remainder + size : remainder);
    do {
        for (uint64_t round = 0; round < 4; round++) {
            const uint64_t low = position & half_mask;
            const uint64_t noise = (uint64_t)hash_murmur2((int64_t)(low * 4 + round), seed);
            position = (low << half_bits) | (((position >> half_bits) ^ noise) & half_mask);
        }
    } while (position >= (uint64_t)size);
    return (int64_t)position;
}
