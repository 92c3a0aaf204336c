#ifndef PARTSIM_SCHEMA_DDL_DETAILS_H
#define PARTSIM_SCHEMA_DDL_DETAILS_H

#include "schema/ddl/reader.h"

/* Notes in the schema what its tables leave out, but later DDL depends on. */
void details_finish(DdlReader *reader, Schema *schema);

#endif
