/* What a table's valid CHECK constraints prove, so that the server need not read its rows. */
#ifndef PARTSIM_SCHEMA_CHANGE_RULES_PROOF_H
#define PARTSIM_SCHEMA_CHANGE_RULES_PROOF_H

#include "schema/change/rules/change.h"

bool proves_not_null(Change *change, const DdlRelation *table, const char *column);
/* That every row of `table` belongs in the partition, by its own bound and all above it. The table
 * is that partition, or is below it. */
bool proves_within(Change *change, const DdlRelation *table, const DdlRelation *partition);
/* That none of its rows is within the partition's own bound. */
bool proves_outside(Change *change, const DdlRelation *table, const DdlRelation *partition);
/* The condition of its bound and of those above it, as far as checks can speak of them. */
const char *proof_bounds_sql(Change *change, const DdlRelation *partition);

#endif
