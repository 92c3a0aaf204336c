/* What a file of SQL does to a scenario's running workload, and how it could do less harm. */
#ifndef PARTSIM_STUDY_MIGRATION_MIGRATION_H
#define PARTSIM_STUDY_MIGRATION_MIGRATION_H

#include "scenario/scenario_file.h"
#include "study/migration/psql_file.h"
#include "study/migration/revision.h"

typedef struct {
    const MigrationFile *file;
    RolloutOptions options;
    double tolerance_ms; /* the longest stall that does no harm */
    bool wants_recipes;
} MigrationQuestion;

typedef struct {
    Arena arena;
    MigrationQuestion question;
    const Setting *point; /* of a sweep */
    int32_t point_count;
    Scenario *scenario;
    Finding *findings; /* for each of the file's steps */
    Harm harm;
    Proposals proposals;
    Harm revised_harm;   /* with all of them */
    int32_t least_locks; /* the max_locks_per_transaction that ends its overflows; else 0 */
} Migration;

/* The caller frees the migration whatever is returned. The question's file, and the point, outlive
 * it. */
bool migration_check(const ScenarioFile *file, const Setting *point, int32_t point_count,
                     MigrationQuestion question, Migration *migration, Error *error);
void migration_free(Migration *migration);

/* The whole file, with each proposal in place of what it replaces. */
void migration_write_revised(const Migration *migration, Text *text);

#endif
