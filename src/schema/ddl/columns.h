/* Defining, changing, renaming and dropping columns; and the sequences that they draw from. */
#ifndef PARTSIM_SCHEMA_DDL_COLUMNS_H
#define PARTSIM_SCHEMA_DDL_COLUMNS_H

#include "schema/ddl/reader.h"

/* Reads a ColumnDef, but for the constraints that constraints_add reads. */
bool columns_define(DdlReader *reader, DdlRelation *table, const json_t *definition);
/* Copies a column as LIKE does, with its `options`. */
bool columns_copy(DdlReader *reader, DdlRelation *table, DdlColumn column, uint32_t options);
/* An ALTER COLUMN command, whose text begins at `text`. */
bool columns_alter(DdlReader *reader, DdlRelation *table, const json_t *command, const char *text);
/* With the indexes and constraints that use it. */
bool columns_drop(DdlReader *reader, DdlRelation *table, const char *name);
bool columns_rename(DdlReader *reader, DdlRelation *table, const char *from, const char *to);
/* Reads CREATE SEQUENCE. */
bool columns_create_sequence(DdlReader *reader, const json_t *body);
bool columns_alter_sequence(DdlReader *reader, const json_t *body);

/* The bits of a TableLikeClause's options. */
enum {
    LIKE_CONSTRAINTS = 1 << 2,
    LIKE_DEFAULTS = 1 << 3,
    LIKE_GENERATED = 1 << 4,
    LIKE_IDENTITY = 1 << 5,
    LIKE_INDEXES = 1 << 6,
};

/* Whether the partition key has the column as a part, or in an expression. */
bool ddl_key_reads_column(const DdlRelation *table, const char *name);

#endif
