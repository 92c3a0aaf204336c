/* A schema from DDL, as pg_dump or people write it; and DDL from a schema. */
#ifndef PARTSIM_SCHEMA_DDL_H
#define PARTSIM_SCHEMA_DDL_H

#include "schema/schema.h"

typedef struct {
    const char *path;
    const char *text;
    int32_t first_line; /* of the text in that file; 0 is 1 */
} DdlFile;

/* As file_read_text, but an archive of pg_dump is told how to become SQL. */
bool ddl_file_read(const char *path, size_t limit_bytes, Text *text, Error *error);
/* The statements that ddl_read does not skip: no rows, privileges, owners or comments. */
const char *ddl_essentials(Arena *arena, const char *text);

/* Applies the files' statements in order. The tables have no rows yet. `warnings` gets what was
 * skipped although it might matter. */
bool ddl_read(Arena *arena, const DdlFile *files, int32_t file_count, Schema *schema,
              Words *warnings, Error *error);

/* So that rows can be stored between the two, without firing or checking anything. */
typedef enum {
    DDL_BEFORE_ROWS, /* types, sequences, routines, tables, partitions and indexes */
    DDL_AFTER_ROWS,  /* foreign keys, views, triggers and row security */
} DdlPart;

/* What the server that runs it can do. */
typedef struct {
    bool has_partitioned_indexes;
    bool has_identity;
    bool has_unchecked_parent_keys; /* NOT VALID foreign keys on partitioned tables */
} DdlDialect;

/* The statements that build that part, each without its semicolon, for one session to run. A table
 * comes with its partitioned indexes; then its partitions, depth first; then their own indexes. A
 * name whose schema is NULL is written without one. */
Words ddl_write(Arena *arena, const Schema *schema, DdlPart part, DdlDialect dialect);
/* Appends FOR VALUES ... or DEFAULT; for inheritance, the CHECK constraint of a range. */
void ddl_write_bound(Text *text, const Table *table, const PartitionKey *key,
                     const PartitionBound *bound);
/* Appends " partition by ...", or nothing if the node is not partitioned. */
void ddl_write_key(Text *text, const Table *table, int32_t partition);

#endif
