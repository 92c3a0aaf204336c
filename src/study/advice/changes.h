/* What must change in a schema and its statements for a table to take another layout. */
#ifndef PARTSIM_STUDY_ADVICE_CHANGES_H
#define PARTSIM_STUDY_ADVICE_CHANGES_H

#include "study/advice/layout.h"

/* Whether a unique index would no longer make its own columns unique. */
bool layout_weakens_uniqueness(const Table *table, Layout layout);
/* A sentence for each unique index, foreign key and ON CONFLICT clause. `after` is `before` with
 * that layout. */
Words layout_changes(Arena *arena, const Scenario *before, const Scenario *after, int32_t table,
                     Layout layout);

#endif
