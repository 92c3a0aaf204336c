/* Runs numbered jobs on threads. */
#ifndef PARTSIM_STUDY_PARALLEL_H
#define PARTSIM_STUDY_PARALLEL_H

#include "base/error.h"

/* `Workers workers = {0}` is the calling thread alone, in silence. */
typedef struct {
    int32_t threads;
    const char *label; /* of a progress bar; NULL for none */
} Workers;

/* Jobs share `context`, so each may write only to its own part of it. */
typedef bool (*Job)(void *context, int32_t index, Error *error);

/* Starts jobs 0 to count - 1 in that order. After a failure or Ctrl-C no more are started. The
 * error is that of the failed job with the lowest index, so it does not depend on the threads. */
bool parallel_run(Workers workers, int32_t count, Job job, void *context, Error *error);

/* The CPUs that this process may use. */
int32_t parallel_cpu_count(void);

#endif
