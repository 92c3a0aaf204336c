/* Runs steps against a scenario's traffic, and turns what happens into findings. */
#ifndef PARTSIM_STUDY_MIGRATION_STAGE_H
#define PARTSIM_STUDY_MIGRATION_STAGE_H

#include "simulate/rollout.h"
#include "study/migration/finding.h"

typedef struct {
    const Scenario *scenario;
    Rollout *rollout;
    RolloutOptions options;
    double tolerance_ms; /* the longest stall that does no harm */
} Stage;

/* A finding for each step, in the arena; NULL on failure. The steps that `is_timed` marks, or all
 * if it is NULL, meet the traffic: alone, and behind the longest transaction. */
Finding *stage_run(const Stage *stage, Arena *arena, Steps steps, const bool *is_timed,
                   Error *error);

#endif
