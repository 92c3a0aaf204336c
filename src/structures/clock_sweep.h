/* PostgreSQL's way of choosing the buffer to reuse. It is the reference for the cache model. */
#ifndef PARTSIM_STRUCTURES_CLOCK_SWEEP_H
#define PARTSIM_STRUCTURES_CLOCK_SWEEP_H

#include <stdbool.h>
#include <stdint.h>

typedef struct ClockSweep ClockSweep;

/* Pages are numbered from 0. */
ClockSweep *clock_sweep_new(int32_t buffer_count, int32_t page_count);
void clock_sweep_free(ClockSweep *sweep);
/* True if the page was in a buffer. It is afterwards. */
bool clock_sweep_visit(ClockSweep *sweep, int32_t page);
/* The same for a large scan, which reuses a small ring of buffers unless others have used them. */
bool clock_sweep_visit_in_ring(ClockSweep *sweep, int32_t page);
/* A new scan has a ring of its own. */
void clock_sweep_begin_ring(ClockSweep *sweep);

#endif
