/* The best layout for one table, and what comes with it. */
#ifndef PARTSIM_STUDY_ADVICE_ADVICE_H
#define PARTSIM_STUDY_ADVICE_ADVICE_H

#include "study/advice/contest.h"

typedef struct {
    const char *table;
    const char *until; /* a date; may be NULL */
    Words conditions;
} AdviceQuestion;

/* A script's mean time with one client, in today's layout and in the best one. */
typedef struct {
    const char *script;
    double before_ms;
    double after_ms;
} Slowdown;

/* One end of the range of counts that are as good as the best. */
typedef struct {
    const Candidate *inside;
    const Candidate *outside; /* the next one, or the plain table; NULL if none was tried */
} RangeEnd;

typedef struct {
    Contest contest;
    const Scenario *scenario; /* as it is today */
    double until_s;           /* NAN without a horizon */
    const Candidate *best;
    const Candidate *rival;   /* the partitioned layout that carries most; may be NULL */
    const Candidate **ranked; /* those that were simulated, `best` first */
    int32_t ranked_count;
    const Ladder *ladder; /* of the best one, or else of the rival; may be NULL */
    RangeEnd fewer;       /* their `inside` is NULL unless the best one is on the ladder */
    RangeEnd more;
    Slowdown *slowdowns; /* the worst first */
    int32_t slowdown_count;
    Words changes;
    Settings mends;  /* of the server, on any date */
    Scenario *built; /* with the best layout, as it would be made today */
} Advice;

/* Free the advice whatever is returned. */
bool advice_find(const ScenarioFile *file, AdviceQuestion question, int32_t threads, Advice *advice,
                 Error *error);
/* Whether the best layout meets the requirements. */
bool advice_is_met(const Advice *advice);
void advice_free(Advice *advice);

#endif
