/* A schema that DDL goes on changing. It starts from a scenario's Schema, and gives a new frozen
 * Schema whenever one is needed. */
#ifndef PARTSIM_SCHEMA_CHANGE_STATE_H
#define PARTSIM_SCHEMA_CHANGE_STATE_H

#include "schema/change/effect.h"
#include "schema/relation.h"
#include "schema/schema.h"

typedef struct SchemaState SchemaState;

/* A frozen Schema, and the number of each of its relations. */
typedef struct SchemaVersion SchemaVersion;

/* The schema's data are described already, and it outlives the state. NULL on failure. */
SchemaState *schema_state_open(const Schema *schema, Error *error);
void schema_state_free(SchemaState *state);

/* Rows, and what is known of each column's values, go with their relation. The version lives as
 * long as the state. Before any change, its Schema is the one that the state was opened with. */
const SchemaVersion *schema_state_freeze(SchemaState *state, Error *error);
const Schema *schema_version_schema(const SchemaVersion *version);
RelationNumber schema_version_number(const SchemaVersion *version, RelationInfo relation);
/* False if the relation does not exist in that version. */
bool schema_version_find(const SchemaVersion *version, RelationNumber number, RelationInfo *found);

/* Of all relations that have existed so far. */
int32_t schema_state_relation_count(const SchemaState *state);
RelationKind schema_state_kind(const SchemaState *state, RelationNumber relation);
/* Its latest name, which a dropped relation keeps. */
const char *schema_state_name(Arena *arena, const SchemaState *state, RelationNumber relation);

#endif
