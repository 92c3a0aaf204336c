/* Making, copying and emptying the files of a table, and the locks that this takes on its indexes,
 * its TOAST table and the relations that exist only meanwhile. */
#ifndef PARTSIM_SCHEMA_CHANGE_RULES_STORAGE_H
#define PARTSIM_SCHEMA_CHANGE_RULES_STORAGE_H

#include "schema/change/rules/change.h"

/* If its columns need one. */
void storage_make_toast(Change *change, const DdlRelation *table);
/* The indexes that the statement has given the table, or has attached to its parent's. */
void storage_make_indexes(Change *change, const DdlRelation *table, bool builds);
/* A table, view or sequence that the statement has made. */
void storage_make_relation(Change *change, const DdlRelation *relation);
void storage_make_sequences(Change *change);

void storage_reindex(Change *change, const DdlRelation *leaf, bool with_toast);
/* CLUSTER and VACUUM FULL fill the old TOAST table anew, where ALTER TABLE replaces it. */
void storage_rewrite(Change *change, const DdlRelation *leaf, bool keeps_toast);
void storage_truncate(Change *change, const DdlRelation *leaf);
/* The locks of a query that reads the table and its partitions. */
void storage_plan_read(Change *change, const DdlRelation *table);

#endif
