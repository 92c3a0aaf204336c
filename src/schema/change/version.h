/* The numbers of the relations of one frozen Schema. */
#ifndef PARTSIM_SCHEMA_CHANGE_VERSION_H
#define PARTSIM_SCHEMA_CHANGE_VERSION_H

#include "schema/change/state_objects.h"

/* The reader's relations have their `position` and `node` in that schema. */
const SchemaVersion *version_new(SchemaState *state, const Schema *schema);

#endif
