/* A reader that outlasts its files, for those who go on applying statements. */
#ifndef PARTSIM_SCHEMA_DDL_READ_H
#define PARTSIM_SCHEMA_DDL_READ_H

#include "schema/ddl.h"
#include "schema/ddl/reader.h"

void reader_open(DdlReader *reader, Arena *arena, Words *warnings, Error *error);
void reader_close(DdlReader *reader);
/* One statement, without its semicolon. */
bool reader_apply(DdlReader *reader, const char *sql, Origin origin);
/* The same, for the tree of the statement that is in DdlReader.sql. */
bool reader_apply_node(DdlReader *reader, const json_t *node);
/* The DDL of one statement of a DO block: "" if it has none, and NULL if it must be run to tell.
 * A test that something does not exist yet is left to the statement itself. */
const char *block_statement_ddl(const char *sql);

#endif
