/* When one event begins while another is running, and one of them repeats. */
#ifndef PARTSIM_SIMULATE_MEETINGS_H
#define PARTSIM_SIMULATE_MEETINGS_H

#include "scenario/scenario.h"

typedef struct {
    double offset_ns; /* from the start of the first to that of the second, at the closest */
    double period_ns; /* between meetings; a mean if they meet by chance */
    bool by_chance;   /* one of them has no `at` */
    bool at_once;     /* the first run of the second is such a meeting, so it needs no search */
    double chance;    /* that they ever meet: below 1 if one of them runs only once */
} Meeting;

/* False if they never meet, or neither has a command that could hold the other up. `length_ns` is
 * the time that a run of `first` takes. */
bool events_meet(const Scenario *scenario, const Event *first, const Event *second,
                 double length_ns, Meeting *meeting);

#endif
