/* What is wrong with a simulated server, and so by which figure a change should be judged. */
#ifndef PARTSIM_STUDY_DIAGNOSIS_H
#define PARTSIM_STUDY_DIAGNOSIS_H

#include "results/result.h"
#include "scenario/scenario.h"

/* From the mildest to the worst. */
typedef enum {
    TROUBLE_NONE,
    TROUBLE_LOCK_TABLE_TIGHT, /* one transaction nearly fills it, or several do now and then */
    TROUBLE_EVENT_FAILS,
    TROUBLE_STALL,  /* clients queue behind a heavyweight lock */
    TROUBLE_MEMORY, /* more than server.memory */
    TROUBLE_OVERLOADED,
    TROUBLE_FAILING,
} Trouble;

typedef struct {
    const char *column;
    bool lower_is_better;
} Yardstick;

/* The worst that it has. */
Trouble trouble_of(const Scenario *scenario, const Result *result);
const char *trouble_name(Trouble trouble);
Yardstick yardstick_for(const Scenario *scenario, const Result *result);

/* Whether an event gave up, after all its retries. */
bool has_failed_event(const Result *result);

/* Whether the clients, not the server, set the throughput. */
bool is_paced(const Scenario *scenario);

/* The sum of the groups' rates; NAN if a group has none. */
double offered_tps(const Scenario *scenario);

/* The most locks that a script holds, on its sixth execution too. */
double most_locks_held(const Result *result);

#endif
