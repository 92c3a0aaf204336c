/* ALTER TABLE, and the statements that rename an object or move it to another schema. */
#ifndef PARTSIM_SCHEMA_DDL_ALTER_H
#define PARTSIM_SCHEMA_DDL_ALTER_H

#include "schema/ddl/reader.h"

/* One of the commands of an ALTER TABLE. */
typedef struct {
    DdlReader *reader;
    DdlRelation *table;
    const json_t *body;
    const char *kind; /* its subtype, without AT_ */
    const char *name;
    const char *text;
    bool recurses;
    const json_t *commands;
    int32_t next;
} Alteration;

/* Before the first command of that statement. */
Alteration alteration_begin(DdlReader *reader, DdlRelation *table, const json_t *body);
/* False after the last. */
bool alteration_next(Alteration *change);
bool alteration_apply(const Alteration *change);

bool alter_table(DdlReader *reader, const json_t *body);
bool alter_name(DdlReader *reader, const json_t *body);
bool alter_schema(DdlReader *reader, const json_t *body);

#endif
