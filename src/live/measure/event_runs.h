/* A scenario's events on a real server, each on a connection and a thread of its own. */
#ifndef PARTSIM_LIVE_MEASURE_EVENT_RUNS_H
#define PARTSIM_LIVE_MEASURE_EVENT_RUNS_H

#include "live/measure/counts.h"

typedef struct EventRuns EventRuns;

/* Seconds from the start of the run to an event's first time. */
double event_start_s(const Scenario *scenario, const Event *event);
/* How long a run without a duration must be to hold every event. */
double events_window_s(const Scenario *scenario);

/* Connects, and starts the clock. Finish them whatever is returned. */
bool event_runs_start(const SqlTarget *target, const Dsn *dsn, double length_s, EventRuns **runs,
                      Error *error);
/* Waits for those under way, and adds their figures. Timeouts, deadlocks and a full lock table
 * become notes; other failures are errors. */
bool event_runs_finish(EventRuns *runs, const PointCounts *counts, Figures *figures, Error *error);

#endif
