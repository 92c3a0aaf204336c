/* Triggers and row-security policies. */
#ifndef PARTSIM_SCHEMA_DDL_TRIGGERS_H
#define PARTSIM_SCHEMA_DDL_TRIGGERS_H

#include "schema/ddl/reader.h"

bool triggers_create(DdlReader *reader, const json_t *body);
/* -1 if the relation itself has none of that name. */
int32_t triggers_find(const DdlRelation *relation, const char *name);
/* `name` is NULL for all. */
void triggers_enable(DdlRelation *table, const char *name, bool enabled);
const char *triggers_definition(Arena *arena, const DdlRelation *relation, const DdlTrigger *made);
/* Adds those that fire, but not a partition's copies of its parent's. `table` is NULL for a view.
 */
void triggers_finish(Arena *arena, const DdlRelation *relation, const Table *table,
                     Trigger **triggers, int32_t *count);

bool policies_create(DdlReader *reader, const json_t *body);
bool policies_alter(DdlReader *reader, const json_t *body);
int32_t policies_find(const DdlRelation *table, const char *name);

#endif
