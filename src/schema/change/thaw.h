#ifndef PARTSIM_SCHEMA_CHANGE_THAW_H
#define PARTSIM_SCHEMA_CHANGE_THAW_H

#include "schema/ddl/reader.h"

/* Gives an empty reader the objects that `measure` would build for the schema. */
bool thaw_schema(DdlReader *reader, const Schema *schema);

#endif
