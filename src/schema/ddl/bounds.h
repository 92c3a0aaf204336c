/* The keys and bounds of a finished table. */
#ifndef PARTSIM_SCHEMA_DDL_BOUNDS_H
#define PARTSIM_SCHEMA_DDL_BOUNDS_H

#include "schema/ddl/reader.h"

/* Gives `parent`'s node its key, and its children's nodes their bounds, which it checks as the
 * server would. The nodes are not arranged yet, and have their checks. */
bool bounds_finish(DdlReader *reader, Table *table, const DdlRelation *parent);
/* Only checks the bounds of a partitioned table's children. */
bool bounds_check(DdlReader *reader, const DdlRelation *parent);
KeyPart bounds_finish_part(const Table *table, const DdlKeyPart *part);

#endif
