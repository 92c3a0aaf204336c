/* Whether a change of a column leaves its stored values as they are. */
#ifndef PARTSIM_SCHEMA_CHANGE_RULES_VALUES_H
#define PARTSIM_SCHEMA_CHANGE_RULES_VALUES_H

#include "schema/change/rules/change.h"

typedef enum {
    RETYPE_IN_PLACE,
    RETYPE_NEW_ORDER, /* in place, but under other operators, so indexes are built again */
    RETYPE_REWRITE,
    RETYPE_NEEDS_USING,
} Retyping;

Retyping retyping_of(Change *change, DdlTypeUse from, DdlTypeUse to);
bool type_is_constrained(DdlTypeUse type);
/* A function that partsim does not know counts as volatile, and makes the statement unmodelled. */
bool expression_is_volatile(Change *change, const json_t *expression);
bool expression_text_is_volatile(Change *change, const char *sql);

#endif
