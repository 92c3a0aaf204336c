/* Finds what remedies gain. The analytic model and short runs rule out those that cannot win, and
 * the rest are simulated in full. */
#ifndef PARTSIM_STUDY_AUDITION_H
#define PARTSIM_STUDY_AUDITION_H

#include "study/remedy.h"

/* Smaller gains are within the model's error between two like runs. */
#define LEAST_GAIN 1.07
/* A stronger remedy of a kind is preferred only if it gains this much over a milder one. */
#define WORTH_MORE_EFFORT 1.1

/* The scenario as it is. */
typedef struct {
    const ScenarioFile *file;
    const Scenario *scenario;
    const Result *result;
    Trouble trouble;
    Yardstick yardstick;
} Audition;

/* A remedy that is ruled out has a gain of 1; one that the scenario does not admit, of NAN. */
bool audition_all(const Audition *audition, Remedies remedies, int32_t threads, Error *error);
bool audition_one(const Audition *audition, Remedy *remedy, Error *error);

/* The factor by which one is better than the other. A cure beats any gain. */
double remedy_lead(const Remedy *remedy, const Remedy *than);

#endif
