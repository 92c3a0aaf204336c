#include "engine/timer.h"

#include "base/memory.h"

#include <stdlib.h>

void timer_heap_free(TimerHeap *heap)
{
    free(heap->entries);
    *heap = (TimerHeap){0};
}

void timer_heap_grow(TimerHeap *heap)
{
    RESERVE(heap->entries, heap->capacity, heap->length + 1);
}

void timer_cancel(Timer *timer)
{
    TimerHeap *heap = timer->heap;
    if (heap == NULL) {
        return;
    }
    timer->heap = NULL;
    (void)timer_heap_first(heap); /* fills a vacant root, which may move the timer */
    const int32_t hole = timer->position;
    if (hole == 0) {
        heap->root_vacant = true;
        return;
    }
    const TimerEntry last = heap->entries[--heap->length];
    if (hole == heap->length) {
        return;
    }
    if (timer_entry_precedes(&last, &heap->entries[hole])) {
        timer_heap_sift_up(heap, hole, last);
    } else {
        timer_heap_sift_down(heap, hole, last);
    }
}
