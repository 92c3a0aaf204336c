/* Indexes, the constraints that they back, and their copies on partitions. */
#ifndef PARTSIM_SCHEMA_DDL_INDEXES_H
#define PARTSIM_SCHEMA_DDL_INDEXES_H

#include "schema/ddl/reader.h"

/* Reads CREATE INDEX. */
bool indexes_create(DdlReader *reader, const json_t *body);
/* PRIMARY KEY, UNIQUE or EXCLUDE. `column` is the one that it is written at, or NULL. */
bool indexes_add_constraint(DdlReader *reader, DdlRelation *table, const json_t *constraint,
                            const char *column, bool recurses);
/* Gives `table` an index like each of `source`. A partition may keep an equal one instead. */
bool indexes_copy(DdlReader *reader, const DdlRelation *source, DdlRelation *table);

/* NO_INDEX if the table has none of that name. */
int32_t indexes_find(const DdlRelation *table, const char *name);
/* How many equal ones the table has before it. */
int32_t indexes_rank(const DdlRelation *table, int32_t index);
/* The partitioned index that it is a copy of, or NO_INDEX. */
int32_t indexes_parent(const DdlRelation *table, int32_t index);
/* The partition's copy of that partitioned index, or NULL. */
DdlIndex *indexes_attached(const DdlRelation *partition, const DdlIndex *parents);
/* Whether it can be attached to that partitioned index. */
bool indexes_match(const DdlIndex *index, const DdlIndex *parents);
/* With its copies on partitions. */
void indexes_drop(DdlReader *reader, DdlRelation *table, int32_t index);
bool indexes_rename(DdlReader *reader, DdlRelation *table, int32_t index, const char *name);
bool indexes_use_column(const DdlIndex *index, const char *column);
void indexes_rename_column(DdlReader *reader, DdlRelation *table, const char *from, const char *to);
/* Among storage parameters; 0 if it is not there, or is none that the server takes. */
int32_t options_fillfactor(const json_t *options);

#endif
