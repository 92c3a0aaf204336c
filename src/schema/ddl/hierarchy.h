/* Partition keys, and putting tables under others and taking them out again. */
#ifndef PARTSIM_SCHEMA_DDL_HIERARCHY_H
#define PARTSIM_SCHEMA_DDL_HIERARCHY_H

#include "schema/ddl/reader.h"

/* Reads PARTITION BY. */
bool hierarchy_set_key(DdlReader *reader, DdlRelation *table, const json_t *specification);
/* `bound` is a PartitionBoundSpec, or NULL for inheritance. The child gives up the columns that it
 * now inherits. */
bool hierarchy_attach(DdlReader *reader, DdlRelation *parent, DdlRelation *child,
                      const json_t *bound);
/* The child keeps what it inherited. */
bool hierarchy_detach(DdlReader *reader, DdlRelation *child);
/* These two check nothing, and move no columns. */
void hierarchy_link(const DdlReader *reader, DdlRelation *parent, DdlRelation *child);
void hierarchy_unlink(DdlRelation *child);

#endif
