/* Timers, and a heap that orders them totally: by time, then by when they were set. */
#ifndef PARTSIM_ENGINE_TIMER_H
#define PARTSIM_ENGINE_TIMER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct TimerHeap TimerHeap;

/* Lives inside its owner, so setting one allocates nothing. It is in at most one heap. */
typedef struct {
    void (*fire)(void *owner);
    void *owner;
    TimerHeap *heap; /* NULL unless it is set */
    int32_t position;
} Timer;

typedef struct {
    double time;
    uint64_t order;
    Timer *timer;
} TimerEntry;

/* `TimerHeap heap = {0}` is empty. A timer that fires usually sets another, so the root that it
 * leaves stays vacant for that one: one sift instead of two. */
struct TimerHeap {
    TimerEntry *entries;
    int32_t length; /* a vacant root included */
    int32_t capacity;
    uint64_t next_order;
    bool root_vacant;
};

void timer_heap_free(TimerHeap *heap);
void timer_heap_grow(TimerHeap *heap);
/* Does nothing to a timer that is not set. */
void timer_cancel(Timer *timer);

static inline int32_t timer_heap_count(const TimerHeap *heap)
{
    return heap->length - (heap->root_vacant ? 1 : 0);
}

static inline bool timer_entry_precedes(const TimerEntry *a, const TimerEntry *b)
{
    return a->time < b->time || (a->time == b->time && a->order < b->order);
}

static inline void timer_heap_place(TimerHeap *heap, int32_t position, TimerEntry entry)
{
    heap->entries[position] = entry;
    entry.timer->position = position;
}

static inline void timer_heap_sift_up(TimerHeap *heap, int32_t hole, TimerEntry entry)
{
    while (hole > 0 && timer_entry_precedes(&entry, &heap->entries[(hole - 1) / 2])) {
        timer_heap_place(heap, hole, heap->entries[(hole - 1) / 2]);
        hole = (hole - 1) / 2;
    }
    timer_heap_place(heap, hole, entry);
}

static inline void timer_heap_sift_down(TimerHeap *heap, int32_t hole, TimerEntry entry)
{
    const TimerEntry *entries = heap->entries;
    const int32_t length = heap->length;
    for (int32_t child = 2 * hole + 1; child < length; child = 2 * hole + 1) {
        if (child + 1 < length) {
            child += timer_entry_precedes(&entries[child + 1], &entries[child]) ? 1 : 0;
        }
        if (timer_entry_precedes(&entry, &entries[child])) {
            break;
        }
        timer_heap_place(heap, hole, entries[child]);
        hole = child;
    }
    timer_heap_place(heap, hole, entry);
}

/* The timer must not be set. */
static inline void timer_heap_push(TimerHeap *heap, Timer *timer, double time)
{
    const TimerEntry entry = {.time = time, .order = heap->next_order++, .timer = timer};
    timer->heap = heap;
    if (heap->root_vacant) {
        heap->root_vacant = false;
        timer_heap_sift_down(heap, 0, entry);
        return;
    }
    if (heap->length == heap->capacity) {
        timer_heap_grow(heap);
    }
    timer_heap_sift_up(heap, heap->length++, entry);
}

/* NULL if the heap is empty. */
static inline const TimerEntry *timer_heap_first(TimerHeap *heap)
{
    if (heap->root_vacant) {
        heap->root_vacant = false;
        if (--heap->length > 0) {
            timer_heap_sift_down(heap, 0, heap->entries[heap->length]);
        }
    }
    return heap->length > 0 ? heap->entries : NULL;
}

/* Takes out and fires the entry that timer_heap_first has just returned. */
static inline void timer_heap_fire_first(TimerHeap *heap)
{
    Timer *timer = heap->entries[0].timer;
    heap->root_vacant = true;
    timer->heap = NULL;
    timer->fire(timer->owner);
}

#endif
