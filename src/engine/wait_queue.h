/* A first-in, first-out queue whose links live inside those who wait. `{0}` is empty. */
#ifndef PARTSIM_ENGINE_WAIT_QUEUE_H
#define PARTSIM_ENGINE_WAIT_QUEUE_H

#include <stddef.h>

typedef struct Waiter {
    struct Waiter *next;
    void *owner;
} Waiter;

typedef struct {
    Waiter *first;
    Waiter *last;
} WaitQueue;

static inline void wait_queue_push(WaitQueue *queue, Waiter *waiter)
{
    waiter->next = NULL;
    if (queue->first == NULL) {
        queue->first = waiter;
    } else {
        queue->last->next = waiter;
    }
    queue->last = waiter;
}

/* The owner of the first waiter; NULL if nobody waits. */
static inline void *wait_queue_pop(WaitQueue *queue)
{
    const Waiter *waiter = queue->first;
    if (waiter == NULL) {
        return NULL;
    }
    queue->first = waiter->next;
    return waiter->owner;
}

#endif
