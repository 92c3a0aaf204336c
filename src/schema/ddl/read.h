/* A reader that outlasts its files, for those who go on applying statements. */
#ifndef PARTSIM_SCHEMA_DDL_READ_H
#define PARTSIM_SCHEMA_DDL_READ_H

#include "schema/ddl.h"
#include "schema/ddl/reader.h"

void reader_open(DdlReader *reader, Arena *arena, Words *warnings, Error *error);
void reader_close(DdlReader *reader);
/* One statement, without its semicolon. */
bool reader_apply(DdlReader *reader, const char *sql, Origin origin);
bool reader_apply_file(DdlReader *reader, const DdlFile *file);

#endif
