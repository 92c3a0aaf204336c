/* Simulated time and the event queue. `Clock clock = {0}` stands at time 0.
 *
 *     Timer bell = {.fire = ring, .owner = &tower};
 *     clock_after(&clock, &bell, 1000);
 *     while (clock_step(&clock)) {
 *     }
 */
#ifndef PARTSIM_ENGINE_CLOCK_H
#define PARTSIM_ENGINE_CLOCK_H

#include "engine/timer.h"

typedef struct {
    double now_ns;
    TimerHeap pending;
} Clock;

/* For both, the timer must not be set, and the time must not be in the past. */
static inline void clock_at(Clock *clock, Timer *timer, double time_ns)
{
    timer_heap_push(&clock->pending, timer, time_ns);
}

static inline void clock_after(Clock *clock, Timer *timer, double delay_ns)
{
    clock_at(clock, timer, clock->now_ns + delay_ns);
}

/* Fires the next timer; false if there is none. */
static inline bool clock_step(Clock *clock)
{
    const TimerEntry *next = timer_heap_first(&clock->pending);
    if (next == NULL) {
        return false;
    }
    clock->now_ns = next->time;
    timer_heap_fire_first(&clock->pending);
    return true;
}

static inline void clock_free(Clock *clock)
{
    timer_heap_free(&clock->pending);
}

#endif
