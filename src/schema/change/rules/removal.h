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
/* The policy of another table whose subquery reads the table, or that column of it; else NULL. */
const char *removal_policy_on(const Change *change, const DdlRelation *table, const char *column);
/* Drops all such policies, or fails if there is one and it may not. */
bool removal_drop_policies_on(Change *change, const DdlRelation *table, const char *column,
                              bool cascades);
/* Its default and its NOT NULL, where those are objects of their own. */
int32_t removal_column_objects(const Change *change, const DdlRelation *table,
                               const DdlColumn *column);
/* Fails unless it cascades. */
bool removal_allows(Change *change, bool cascades, const char *name, const char *dependent);
/* The name of something that the statement has removed so far, or NULL. */
const char *removal_first(Change *change);

#endif
