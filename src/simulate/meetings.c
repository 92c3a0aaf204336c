#include "simulate/meetings.h"

#include <math.h>

/* A shorter run holds nothing up for long. */
static const double LEAST_LENGTH_NS = 20e6;
/* At the worst, the second comes when the first has taken its locks: after this share of it. */
static const double HEAD_START = 0.02;

/* A dump holds nobody up by itself. */
static bool can_hold_up(const Script *script)
{
    bool can = false;
    for (int32_t i = 0; i < script->statement_count; i++) {
        const StatementKind kind = script->statements[i].kind;
        can |= kind == STATEMENT_COMMAND || kind == STATEMENT_LOCK;
    }
    return can;
}

/* One that runs once, at a time that is left open, may meet any run of one that repeats. */
static bool may_recur(const Event *event, const Event *other)
{
    return event->every_ns > 0 || (isnan(event->at_ns) && other->every_ns > 0);
}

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
    if (first == second || !may_recur(first, second) || !may_recur(second, first) ||
        length_ns < LEAST_LENGTH_NS ||
        !(can_hold_up(&scenario->scripts[first->script]) ||
          can_hold_up(&scenario->scripts[second->script]))) {
        return false;
    }
    const double head_start_ns = HEAD_START * length_ns;
    if (first->every_ns == 0 || second->every_ns == 0) {
        *meeting = (Meeting){.offset_ns = head_start_ns,
                             .period_ns = INFINITY,
                             .by_chance = true,
                             .chance = fmin(1, length_ns / (first->every_ns + second->every_ns))};
        return true;
    }
    if (isnan(first->at_ns) || isnan(second->at_ns)) {
        *meeting = (Meeting){head_start_ns, first->every_ns * fmax(1, second->every_ns / length_ns),
                             true, false, 1};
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
        offset_ns > 0 && fmod(round(second->at_ns - first->at_ns), first->every_ns) == offset_ns,
        1};
    return offset_ns < length_ns;
}
