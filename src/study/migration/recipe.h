/* Other ways to the schema that a statement makes. Only a simulation says if one is better. */
#ifndef PARTSIM_STUDY_MIGRATION_RECIPE_H
#define PARTSIM_STUDY_MIGRATION_RECIPE_H

#include "scenario/scenario.h"
#include "schema/change/state.h"
#include "study/migration/finding.h"

typedef struct {
    Words names;        /* such as not_valid */
    Words explanations; /* what it does, and what to watch for, in whole sentences */
    Steps steps;
} Recipe;

enum { MAX_RECIPES = 3 };

/* A statement that commits on its own, and the recipes for it, in the order in which to try them.
 */
typedef struct {
    Arena *arena;
    const Scenario *scenario;
    const Finding *finding;
    const SchemaVersion *before;
    const SchemaVersion *after;
    Recipe recipes[MAX_RECIPES];
    int32_t recipe_count;
} Subject;

/* Adds the names and explanations of another that it lacks. */
void recipe_add_remarks(Arena *arena, Recipe *recipe, const Recipe *other);

/* Whether a statement that begins so may have any. */
bool may_have_recipe(const char *sql);
void recipes_propose(Subject *subject);

/* Adds the statement as several, if it names several tables or makes several changes that have
 * recipes of their own; else as it is. */
void steps_add_divided(Arena *arena, Steps *steps, MigrationStep step);

#endif
