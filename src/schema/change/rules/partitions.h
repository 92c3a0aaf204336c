/* Making, attaching and detaching partitions, and joining and leaving a parent by inheritance. */
#ifndef PARTSIM_SCHEMA_CHANGE_RULES_PARTITIONS_H
#define PARTSIM_SCHEMA_CHANGE_RULES_PARTITIONS_H

#include "schema/change/rules/change.h"
#include "schema/ddl/alter.h"

/* After the reader has made a table that is PARTITION OF another. */
bool partition_rule_create(Change *change, const DdlRelation *partition);
bool partition_rule_attach(Change *change, const Alteration *command);
/* Also CONCURRENTLY and FINALIZE. */
bool partition_rule_detach(Change *change, const Alteration *command);
/* INHERIT and NO INHERIT. */
bool partition_rule_inherit(Change *change, const Alteration *command);

#endif
