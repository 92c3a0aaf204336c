/* Divides a transaction that does harm into shorter ones. */
#ifndef PARTSIM_STUDY_MIGRATION_DIVISION_H
#define PARTSIM_STUDY_MIGRATION_DIVISION_H

#include "study/migration/finding.h"

/* Statements that take long, or have many locks, commit on their own; those between them stay
 * together as far as they can. No steps if it cannot be divided. */
Steps transaction_divided(Arena *arena, const Finding *findings, int32_t count,
                          double tolerance_ms);

#endif
