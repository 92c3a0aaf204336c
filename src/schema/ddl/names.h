/* Objects by name, as the server finds them along the search path, and the names that it makes up.
 *
 * A name that is read from a tree has no schema unless one was written, and lives in the tree. */
#ifndef PARTSIM_SCHEMA_DDL_NAMES_H
#define PARTSIM_SCHEMA_DDL_NAMES_H

#include "schema/ddl/reader.h"

typedef enum { NAME_OF_RELATION, NAME_OF_INDEX, NAME_OF_TYPE, NAME_OF_ROUTINE } NameKind;

QualifiedName name_of_range(const json_t *range_var);
QualifiedName name_of_list(const json_t *names);
/* The lasting name, with its schema, of an object that is being made. */
bool name_new(DdlReader *reader, QualifiedName written, QualifiedName *name);
bool name_add_schema(DdlReader *reader, const char *schema);

/* An index stands for the position of its table. */
void name_enter(DdlReader *reader, NameKind kind, QualifiedName name, int32_t position);
void name_forget(DdlReader *reader, NameKind kind, QualifiedName name);
/* Takes back the changes that DdlReader.old_names has recorded. */
void names_restore(DdlReader *reader, json_t *old_names);
/* -1 if nothing has the name. */
int32_t name_find(const DdlReader *reader, NameKind kind, QualifiedName name);
/* The same, but a name that the path does not lead to may be in any one schema: the files do not
 * show the search path of the role that runs them. */
int32_t name_find_anywhere(const DdlReader *reader, NameKind kind, QualifiedName name);
/* Relations and indexes share their names. */
bool name_is_taken(const DdlReader *reader, QualifiedName name);
/* Enters a new relation's or index's name, unless it is taken or there are too many. */
bool name_claim(DdlReader *reader, NameKind kind, QualifiedName name, int32_t position);

/* The first result of name_made_up that no relation or index of the table's schema has. */
const char *name_unused(DdlReader *reader, QualifiedName table, Words columns, const char *label);

#endif
