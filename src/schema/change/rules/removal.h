/* The locks for whatever a statement has dropped, found by comparing before and after. */
#ifndef PARTSIM_SCHEMA_CHANGE_RULES_REMOVAL_H
#define PARTSIM_SCHEMA_CHANGE_RULES_REMOVAL_H

#include "schema/change/rules/change.h"

/* Call it once, after the reader has applied the statement. */
void removal_account(Change *change);
/* Drops the sequences of columns that are gone. Fails if another table draws from one. */
bool removal_drop_sequences(Change *change, bool cascades);
/* Drops the foreign keys that need the index, or fails if there is one and it may not. */
bool removal_drop_keys_on(Change *change, const DdlRelation *table, const DdlIndex *index,
                          bool cascades);
bool removal_drop_key(Change *change, DdlRelation *table, const DdlForeignKey *key);
/* Fails unless it cascades. */
bool removal_allows(Change *change, bool cascades, const char *name, const char *dependent);
/* The name of something that the statement has removed so far, or NULL. */
const char *removal_first(Change *change);

#endif
