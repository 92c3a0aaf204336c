/* Processor sharing at load-dependent rates.
 *
 * Jobs run in lanes. All jobs of a lane advance at one speed, which may depend on how many jobs
 * each lane has. A lane counts the work that each of its jobs has received, so a job's end is a
 * fixed point on that scale and a change of speed touches no job. */
#ifndef PARTSIM_ENGINE_PROCESSOR_H
#define PARTSIM_ENGINE_PROCESSOR_H

#include "engine/clock.h"

enum { PROCESSOR_LANES = 4 };

/* Sets, for each lane that has jobs, the positive nanoseconds that a unit of a job's work takes. */
typedef void (*PaceFunction)(void *owner, const int32_t *jobs, double *pace_ns);

typedef struct {
    Clock *clock;
    PaceFunction set_paces;
    void *owner;
    TimerHeap lanes[PROCESSOR_LANES];
    double work_given[PROCESSOR_LANES];
    double pace_ns[PROCESSOR_LANES];
    int32_t jobs[PROCESSOR_LANES];
    double updated_ns;
    Timer next_end;
    int32_t ending_lane;
    bool ending; /* a job's timer is firing: paces are set once, afterwards */
} Processor;

void processor_init(Processor *processor, Clock *clock, PaceFunction set_paces, void *owner);
void processor_free(Processor *processor);
/* `done` fires when the job has received its work. */
void processor_run(Processor *processor, int32_t lane, double work, Timer *done);
/* Drops the job that would fire `done`; false if there is none. */
bool processor_cancel(Processor *processor, Timer *done);

#endif
