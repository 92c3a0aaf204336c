/* The commands of ALTER TABLE that add, drop and change columns. */
#ifndef PARTSIM_SCHEMA_CHANGE_RULES_COLUMNS_H
#define PARTSIM_SCHEMA_CHANGE_RULES_COLUMNS_H

#include "schema/change/rules/change.h"
#include "schema/ddl/alter.h"

bool column_rule_add(Change *change, const Alteration *command);
bool column_rule_drop(Change *change, const Alteration *command);
bool column_rule_retype(Change *change, const Alteration *command);
/* SET and DROP NOT NULL. */
bool column_rule_null(Change *change, const Alteration *command);
/* Defaults, identity, statistics and storage. */
bool column_rule_set(Change *change, const Alteration *command);
/* Fails if this version lacks the kind of column that a ColumnDef describes. */
bool column_rule_allows(Change *change, const json_t *definition);

#endif
