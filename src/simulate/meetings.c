#include "simulate/meetings.h"

#include <math.h>

/* A shorter run holds nothing up for long. */
static const double LEAST_LENGTH_NS = 20e6;
/* At the worst, the second comes when the first has taken its locks: after this share of it. */
static const double HEAD_START = 0.02;

static double common_divisor(double one, double other)
{
    while (other > 0) {
        const double rest = fmod(one, other);
        one = other;
        other = rest;
    }
    return one;
}

bool events_meet(const Scenario *scenario, const Event *first, const Event *second,
                 double length_ns, Meeting *meeting)
{
    if (first == second || first->every_ns == 0 || second->every_ns == 0 ||
        length_ns < LEAST_LENGTH_NS ||
        !(script_has_commands(&scenario->scripts[first->script]) ||
          script_has_commands(&scenario->scripts[second->script]))) {
        return false;
    }
    const double head_start_ns = HEAD_START * length_ns;
    if (isnan(first->at_ns) || isnan(second->at_ns)) {
        *meeting = (Meeting){head_start_ns, first->every_ns * fmax(1, second->every_ns / length_ns),
                             true, false};
        return true;
    }
    /* The distances between their starts are all those that differ by the periods' common divisor.
     * Of two that are due together, either may be first. */
    const double step_ns = common_divisor(round(first->every_ns), round(second->every_ns));
    const double rest_ns = fmod(round(second->at_ns - first->at_ns), step_ns);
    const double offset_ns = rest_ns < 0 ? rest_ns + step_ns : rest_ns;
    const double per_cycle = ceil((length_ns - offset_ns) / step_ns);
    *meeting = (Meeting){
        fmax(offset_ns, head_start_ns),
        first->every_ns * fmax(1, second->every_ns / step_ns / fmax(1, per_cycle)), false,
        offset_ns > 0 && fmod(round(second->at_ns - first->at_ns), first->every_ns) == offset_ns};
    return offset_ns < length_ns;
}
