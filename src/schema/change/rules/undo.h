/* Copies of what a statement may change. They put it back if it fails, and show what it removed. */
#ifndef PARTSIM_SCHEMA_CHANGE_RULES_UNDO_H
#define PARTSIM_SCHEMA_CHANGE_RULES_UNDO_H

#include "schema/change/rules/change.h"

void undo_begin(Change *change);
/* Call these before the change. NULL for no relation, and for one that the statement has made. */
Kept *undo_keep(Change *change, const DdlRelation *relation);
/* With its neighbours, all that are below it, and whatever depends on those. */
void undo_keep_family(Change *change, const DdlRelation *top);
void undo_keep_all(Change *change);
/* Exchanges the relations with their copies. In between, Kept.before is the changed one. */
void undo_swap(Change *change);
void undo_restore(Change *change);

#endif
