/* A migration as transactions, for each of which other steps can be tried. One simulation tries
 * something for all of them, as each way ends in the same schema. */
#ifndef PARTSIM_STUDY_MIGRATION_PARTS_H
#define PARTSIM_STUDY_MIGRATION_PARTS_H

#include "study/migration/recipe.h"
#include "study/migration/stage.h"

typedef struct {
    Recipe recipe;
    const Finding *findings; /* for each step. Of a family, only a few have met the traffic */
    Harm harm;
} Attempt;

typedef struct {
    int32_t owner; /* the first step of the file's transaction that it comes from */
    Steps steps;
    Attempt best;
    Recipe waiting[MAX_RECIPES]; /* to be tried, in this order */
    int32_t waiting_count;
} Part;

typedef struct {
    Part *items;
    int32_t count;
} Parts;

/* Tries waiting recipes, also with retries, until a part is safe or has no more. A part that has no
 * findings yet takes its first as it is; others keep what does the least harm. */
bool parts_try(const Stage *stage, Arena *arena, Parts parts, Error *error);

#endif
