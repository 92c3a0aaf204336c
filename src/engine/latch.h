/* A sleeping lock that is not handed over. A release wakes the first sleeper, who needs time to
 * run again; if a newcomer has taken the latch by then, the sleeper goes to the back of the queue.
 * Nobody else is woken in between. */
#ifndef PARTSIM_ENGINE_LATCH_H
#define PARTSIM_ENGINE_LATCH_H

#include "engine/clock.h"
#include "engine/wait_queue.h"

typedef struct {
    Clock *clock;
    double wake_up_ns;
    bool held;
    WaitQueue sleepers;
    Waiter *waking;
    Timer retry;
    void (*granted)(void *sleeper);
} Latch;

/* `granted` is called with the owner of a waiter that has slept and now holds the latch. */
void latch_init(Latch *latch, Clock *clock, double wake_up_ns, void (*granted)(void *sleeper));
/* False: the waiter sleeps. */
bool latch_acquire(Latch *latch, Waiter *waiter);
void latch_release(Latch *latch);

#endif
