/* Looks for a better way to run each transaction of a migration that does harm. */
#ifndef PARTSIM_STUDY_MIGRATION_REVISION_H
#define PARTSIM_STUDY_MIGRATION_REVISION_H

#include "study/migration/recipe.h"
#include "study/migration/stage.h"

typedef struct {
    int32_t first; /* of the steps that it replaces, which are one transaction */
    int32_t end;
    Recipe recipe;
    Harm before;
    Harm after;
} Proposal;

typedef struct {
    Proposal *items; /* in the order of their steps */
    int32_t count;
} Proposals;

/* `findings` has one for each step. Each proposal was simulated, and did less harm. */
bool revise(const Stage *stage, Arena *arena, Steps steps, const Finding *findings,
            Proposals *proposals, Error *error);

#endif
