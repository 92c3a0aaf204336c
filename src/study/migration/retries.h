/* Timeouts in recipes: short ones with retries where clients queue, and none where they do not. */
#ifndef PARTSIM_STUDY_MIGRATION_RETRIES_H
#define PARTSIM_STUDY_MIGRATION_RETRIES_H

#include "study/migration/recipe.h"

/* The recipe that gave those findings, in which each transaction that makes clients queue behind it
 * gives up waiting and tries again. False if there is none that can. */
bool recipe_with_retries(Arena *arena, const Recipe *tried, const Finding *findings,
                         double tolerance_ms, Recipe *recipe);

/* Lifts the session's lock_timeout for the recipe's concurrent commands, which it would leave half
 * done. `restoring_sql` sets it again. */
void recipe_lift_timeout(Arena *arena, Recipe *recipe, const char *restoring_sql);

#endif
