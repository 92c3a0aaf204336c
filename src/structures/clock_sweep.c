#include "structures/clock_sweep.h"

#include "base/memory.h"

#include <stdlib.h>

enum { HIGHEST_USAGE = 5, RING_BUFFERS = 32, NONE = -1 };

struct ClockSweep {
    int32_t buffer_count;
    int32_t *page_in;   /* by buffer */
    uint8_t *usage;     /* by buffer */
    int32_t *buffer_of; /* by page */
    int32_t hand;
    int32_t ring[RING_BUFFERS];
    int32_t ring_position;
};

static void fill_with_none(int32_t *numbers, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        numbers[i] = NONE;
    }
}

ClockSweep *clock_sweep_new(int32_t buffer_count, int32_t page_count)
{
    ClockSweep *sweep = NEW(ClockSweep, 1);
    sweep->buffer_count = buffer_count;
    sweep->page_in = NEW(int32_t, buffer_count);
    sweep->usage = NEW(uint8_t, buffer_count);
    sweep->buffer_of = NEW(int32_t, page_count);
    fill_with_none(sweep->page_in, buffer_count);
    fill_with_none(sweep->buffer_of, page_count);
    clock_sweep_begin_ring(sweep);
    return sweep;
}

void clock_sweep_free(ClockSweep *sweep)
{
    free(sweep->page_in);
    free(sweep->usage);
    free(sweep->buffer_of);
    free(sweep);
}

void clock_sweep_begin_ring(ClockSweep *sweep)
{
    fill_with_none(sweep->ring, RING_BUFFERS);
}

static int32_t find_victim(ClockSweep *sweep)
{
    for (;;) {
        const int32_t buffer = sweep->hand;
        sweep->hand = (buffer + 1) % sweep->buffer_count;
        if (sweep->usage[buffer] == 0) {
            return buffer;
        }
        sweep->usage[buffer]--;
    }
}

static void read_into(ClockSweep *sweep, int32_t buffer, int32_t page)
{
    if (sweep->page_in[buffer] != NONE) {
        sweep->buffer_of[sweep->page_in[buffer]] = NONE;
    }
    sweep->page_in[buffer] = page;
    sweep->buffer_of[page] = buffer;
    sweep->usage[buffer] = 1;
}

static bool pin(ClockSweep *sweep, int32_t page, uint8_t highest_usage)
{
    const int32_t buffer = sweep->buffer_of[page];
    if (buffer != NONE && sweep->usage[buffer] < highest_usage) {
        sweep->usage[buffer]++;
    }
    return buffer != NONE;
}

bool clock_sweep_visit(ClockSweep *sweep, int32_t page)
{
    if (pin(sweep, page, HIGHEST_USAGE)) {
        return true;
    }
    read_into(sweep, find_victim(sweep), page);
    return false;
}

bool clock_sweep_visit_in_ring(ClockSweep *sweep, int32_t page)
{
    if (pin(sweep, page, 1)) {
        return true;
    }
    sweep->ring_position = (sweep->ring_position + 1) % RING_BUFFERS;
    int32_t *slot = &sweep->ring[sweep->ring_position];
    if (*slot == NONE || sweep->usage[*slot] > 1) {
        *slot = find_victim(sweep);
    }
    read_into(sweep, *slot, page);
    return false;
}
