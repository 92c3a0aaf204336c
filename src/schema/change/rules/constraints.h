/* The commands of ALTER TABLE that add, validate and drop constraints. */
#ifndef PARTSIM_SCHEMA_CHANGE_RULES_CONSTRAINTS_H
#define PARTSIM_SCHEMA_CHANGE_RULES_CONSTRAINTS_H

#include "schema/change/rules/change.h"
#include "schema/ddl/alter.h"

bool constraint_rule_add(Change *change, const Alteration *command);
bool constraint_rule_drop(Change *change, const Alteration *command);
/* VALIDATE and ALTER CONSTRAINT. */
bool constraint_rule_alter(Change *change, const Alteration *command);

typedef struct {
    int32_t indexes;
    int32_t checks;
    int32_t keys;
} ConstraintCounts;

ConstraintCounts constraint_rule_count(const DdlRelation *table);
/* For those that the command has added since the count. */
bool constraint_rule_added(Change *change, const Alteration *command, ConstraintCounts before,
                           bool checks_keys);
/* Before the column becomes NOT NULL. */
bool constraint_rule_forbid_nulls(Change *change, const Alteration *command, const char *column,
                                  bool verifies);
/* Fails if this version cannot have such an index on the table. */
bool constraint_rule_allows_index(Change *change, const DdlRelation *table, const DdlIndex *index);

#endif
