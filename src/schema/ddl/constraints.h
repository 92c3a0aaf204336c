/* A table's constraints of every kind, and its foreign keys in particular. */
#ifndef PARTSIM_SCHEMA_DDL_CONSTRAINTS_H
#define PARTSIM_SCHEMA_DDL_CONSTRAINTS_H

#include "schema/ddl/reader.h"

/* Adds the constraints among ColumnDef and Constraint nodes, in the order that the server does.
 * Without `recurses`, partitions do not get their indexes. */
bool constraints_add(DdlReader *reader, DdlRelation *table, const json_t *elements, bool recurses);
/* Among the table's own foreign keys; -1 if it has none of that name. */
int32_t constraints_find_key(const DdlRelation *table, const char *name);
/* The oldest index that makes those columns unique, or NO_INDEX. */
int32_t constraints_unique_index(const DdlRelation *table, Words columns);
/* Whether one of them can stand for the other on a partition. */
bool constraints_keys_match(const DdlForeignKey *left, const DdlForeignKey *right);
/* Returns whether there was one. */
bool constraints_drop(DdlReader *reader, DdlRelation *table, const char *name);
/* These three do nothing to a name that is unknown: it may be that of a NOT NULL constraint. */
bool constraints_rename(DdlReader *reader, DdlRelation *table, const char *from, const char *to);
void constraints_alter(DdlRelation *table, const char *name, const json_t *attributes);
void constraints_validate(DdlRelation *table, const char *name);
/* Gives a partition that is being detached the foreign keys that it inherited. */
bool constraints_keep_foreign_keys(DdlReader *reader, DdlRelation *partition);
/* Whether a relation above the table gives it that foreign key anyway, or whether the key only
 * repeats, for one partition, another that references a partitioned table. */
bool constraints_is_copy(const DdlRelation *table, const DdlForeignKey *key);

#endif
