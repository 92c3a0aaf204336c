#include "engine/latch.h"

static void retry(void *owner)
{
    Latch *latch = owner;
    Waiter *waiter = latch->waking;
    latch->waking = NULL;
    if (latch_acquire(latch, waiter)) {
        latch->granted(waiter->owner);
    }
}

void latch_init(Latch *latch, Clock *clock, double wake_up_ns, void (*granted)(void *sleeper))
{
    *latch = (Latch){
        .clock = clock,
        .wake_up_ns = wake_up_ns,
        .retry = {.fire = retry, .owner = latch},
        .granted = granted,
    };
}

bool latch_acquire(Latch *latch, Waiter *waiter)
{
    if (latch->held) {
        wait_queue_push(&latch->sleepers, waiter);
        return false;
    }
    latch->held = true;
    return true;
}

void latch_release(Latch *latch)
{
    latch->held = false;
    if (latch->waking == NULL && latch->sleepers.first != NULL) {
        latch->waking = latch->sleepers.first;
        (void)wait_queue_pop(&latch->sleepers);
        clock_after(latch->clock, &latch->retry, latch->wake_up_ns);
    }
}
