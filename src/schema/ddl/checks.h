/* CHECK constraints, and the limits that they put on columns. */
#ifndef PARTSIM_SCHEMA_DDL_CHECKS_H
#define PARTSIM_SCHEMA_DDL_CHECKS_H

#include "schema/ddl/reader.h"

bool checks_add(DdlReader *reader, DdlRelation *table, const json_t *constraint);
/* Gives `table` those that `source` has or inherits, but for names that it has already. */
bool checks_copy(DdlReader *reader, const DdlRelation *source, DdlRelation *table);
/* Among the table's own; -1 if it has none of that name. */
int32_t checks_find(const DdlRelation *table, const char *name);
/* The table's own of that name, or else the one that it inherits; NULL if it has neither. */
const DdlCheck *checks_nearest(const DdlRelation *table, const char *name);
bool checks_is_inherited(const DdlRelation *table, const char *name);
void checks_rename_column(DdlReader *reader, DdlRelation *table, const char *from, const char *to);
/* With its limits, on the columns of the finished table. */
CheckDefinition checks_finish(DdlReader *reader, const Table *table, const DdlCheck *check);

#endif
