/* A layout with its trials on each date, and how two of them compare. */
#ifndef PARTSIM_STUDY_ADVICE_CANDIDATE_H
#define PARTSIM_STUDY_ADVICE_CANDIDATE_H

#include "results/ratio.h"
#include "study/advice/trial.h"

/* Smaller gains are within the model's error between two like runs, whatever its terms say. */
#define LEAST_TELLING_GAIN 1.07

typedef struct {
    Trial last;  /* at the horizon, or today if there is none */
    Trial today; /* is_simulated only if there is a horizon */
} Candidate;

/* Candidates that differ only in their count, the fewest partitions first. */
typedef struct {
    Candidate **rungs;
    int32_t count;
} Ladder;

/* The trial of the date on which it does worse. */
const Trial *candidate_worst(const Candidate *candidate);
/* Its capacity on that date; 0 if it has none that meets the requirements. */
double candidate_tps(const Candidate *candidate);
bool candidate_is_better(const Candidate *candidate, const Candidate *than);
/* Of their capacities, with the model's error. */
Ratio candidate_ratio(const Candidate *candidate, const Candidate *baseline);
/* Better by more than that error. */
bool candidate_beats(const Candidate *candidate, const Candidate *other);
/* Not beaten by it, nor so far behind that only a very wide error could excuse it. */
bool candidate_matches(const Candidate *own, const Candidate *best);

/* The best of those that are simulated; NULL if none is. */
Candidate *ladder_leader(const Ladder *ladder);
/* -1 if it is not among them. */
int32_t ladder_position(const Ladder *ladder, const Candidate *candidate);

#endif
