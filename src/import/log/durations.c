#include "import/log/durations.h"

#include <stdint.h>

static const double LIMITS_MS[USUAL_LIMITS] = {2,   3,   5,   10,  20,   25,   30,   50,   100,
                                               200, 250, 300, 500, 1000, 2000, 3000, 5000, 10000};
static const double NEAR_FACTOR = 1.2;
enum { FEWEST_ABOVE = 15, LEAST_JUMP = 4 };

void durations_add(Durations *durations, double ms)
{
    for (int32_t i = 0; i < USUAL_LIMITS && LIMITS_MS[i] <= ms * NEAR_FACTOR; i++) {
        const double ratio = ms / LIMITS_MS[i];
        durations->just_below[i] += ratio < 1;
        durations->just_above[i] += ratio >= 1 && ratio < NEAR_FACTOR;
        durations->further_above[i] += ratio >= NEAR_FACTOR && ratio < NEAR_FACTOR * NEAR_FACTOR;
    }
}

void durations_merge(Durations *sum, const Durations *part)
{
    for (int32_t i = 0; i < USUAL_LIMITS; i++) {
        sum->just_below[i] += part->just_below[i];
        sum->just_above[i] += part->just_above[i];
        sum->further_above[i] += part->further_above[i];
    }
}

double durations_limit_ms(const Durations *durations)
{
    for (int32_t i = 0; i < USUAL_LIMITS; i++) {
        const double above = durations->just_above[i];
        const double further = durations->further_above[i];
        /* Above a real limit, the counts change slowly. A peak is only one statement's usual time.
         */
        if (above >= FEWEST_ABOVE && above > LEAST_JUMP * (durations->just_below[i] + 1) &&
            further > above / LEAST_JUMP && further < 2 * above) {
            return LIMITS_MS[i];
        }
    }
    return 0;
}
