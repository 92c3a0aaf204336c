/* The search among layouts: the analytic model screens them, and the finalists are simulated. */
#ifndef PARTSIM_STUDY_ADVICE_CONTEST_H
#define PARTSIM_STUDY_ADVICE_CONTEST_H

#include "study/advice/candidate.h"

typedef struct {
    Arena arena;
    Outlook last;  /* at the horizon, or today */
    Outlook today; /* its reference is NULL unless there is a horizon */
    int32_t threads;
    Candidate **candidates; /* each once, tried or not */
    int32_t candidate_count;
    Candidate *plain;
    Candidate *current; /* today's layout; it may be the plain one */
    Ladder *ladders;
    int32_t ladder_count;
    Words passed_over; /* as in Families */
} Contest;

/* The outlooks and the threads must be set. The outcome does not depend on the threads. */
bool contest_run(Contest *contest, Error *error);
/* Simulates outwards from a rung, until on each side one does not match it. */
bool contest_find_range(Contest *contest, const Ladder *ladder, const Candidate *from,
                        Error *error);
/* With the outlooks' scenarios. */
void contest_free(Contest *contest);

#endif
