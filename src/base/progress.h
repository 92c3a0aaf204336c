/* A progress bar with the time left, on standard error if that is a terminal. */
#ifndef PARTSIM_BASE_PROGRESS_H
#define PARTSIM_BASE_PROGRESS_H

#include "base/error.h"

typedef struct Progress Progress;

/* Nothing is drawn for work that ends within a moment. Every call below accepts NULL. */
Progress *progress_start(const char *label, int64_t total);
/* Any thread may call it. */
void progress_advance(Progress *progress, int64_t steps);
/* Erases and releases it. */
void progress_finish(Progress *progress);

/* Seconds on a clock that never goes back. Not for use inside a simulation. */
double wall_clock_s(void);

#endif
