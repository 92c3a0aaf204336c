#ifndef PARTSIM_SCHEMA_DDL_TABLES_H
#define PARTSIM_SCHEMA_DDL_TABLES_H

#include "schema/ddl/reader.h"

/* Reads CREATE TABLE and CREATE FOREIGN TABLE. */
bool tables_create(DdlReader *reader, const json_t *body);
/* Takes the storage parameters of WITH, SET or RESET. */
void tables_set_options(DdlReader *reader, DdlRelation *table, const json_t *options, bool resets);

#endif
