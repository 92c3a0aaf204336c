/* The server drops the indexes and constraints of a retyped column, and makes them again. */
#ifndef PARTSIM_SCHEMA_CHANGE_RULES_REMAKE_H
#define PARTSIM_SCHEMA_CHANGE_RULES_REMAKE_H

#include "schema/change/rules/change.h"

/* Fails if the new type does not suit one of them. */
bool remake_for_column(Change *change, const DdlRelation *table, const char *column,
                       bool keeps_order);

#endif
