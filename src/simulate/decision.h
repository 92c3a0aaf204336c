/* Whether a run has already made clear that some requirements are met, or that one is not. */
#ifndef PARTSIM_SIMULATE_DECISION_H
#define PARTSIM_SIMULATE_DECISION_H

#include "results/requirement.h"
#include "simulate/tally.h"

typedef struct Decision Decision;

typedef enum { JUDGED_OPEN, JUDGED_MET, JUDGED_UNMET } Decided;

Decision *decision_new(const Scenario *scenario, Requirements requirements, bool waives_rare);
/* Whether the run may end before its rare scripts have run. False for NULL. */
bool decision_waives_rare(const Decision *decision);
void decision_free(Decision *decision);
/* Takes in what the tally has gained as one batch. */
void decision_add_batch(Decision *decision, const Tally *tally);
/* It can tell of tps, mean latency and percentiles. Any other figure leaves "met" open. */
Decided decision_judge(const Decision *decision, bool is_overloaded);
/* Whether some percentile may yet be on either side of its limit. False for NULL. */
bool decision_is_close(const Decision *decision);

#endif
