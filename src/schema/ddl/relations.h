/* Making and finding relations, and finding their columns. */
#ifndef PARTSIM_SCHEMA_DDL_RELATIONS_H
#define PARTSIM_SCHEMA_DDL_RELATIONS_H

#include "schema/ddl/names.h"

/* `name` has its schema. NULL on failure. */
DdlRelation *relation_create(DdlReader *reader, DdlKind kind, QualifiedName name);
/* The table that a CREATE statement names. NULL on failure, or with `exists` set if IF NOT EXISTS
 * leaves nothing to do. */
DdlRelation *relation_create_table(DdlReader *reader, const json_t *body, const json_t *range,
                                   bool *exists);
/* NULL if there is none. */
DdlRelation *relation_find(const DdlReader *reader, QualifiedName name);
/* The same, with a message that suggests a name. */
DdlRelation *relation_require(DdlReader *reader, QualifiedName name);
DdlRelation *relation_require_table(DdlReader *reader, const json_t *range_var);
void relation_add_dependent(DdlReader *reader, DdlRelation *relation, DdlRelation *dependent);

/* The next of `top` and all that are below it, parents first; NULL after the last. */
DdlRelation *relation_walk(const DdlRelation *top, const DdlRelation *at);
bool relation_is_within(const DdlRelation *relation, const DdlRelation *top);
bool relation_is_partition(const DdlRelation *relation);

/* NULL if it has none, or only inherits it. */
DdlColumn *relation_own_column(const DdlRelation *relation, const char *name);
const DdlColumn *relation_column(const DdlRelation *relation, const char *name);
/* The same, with a message that suggests a name. */
const DdlColumn *relation_require_column(DdlReader *reader, DdlRelation *relation,
                                         const char *name);
bool relation_require_columns(DdlReader *reader, DdlRelation *relation, Words names);
/* Of every column that an expression's tree names. */
bool relation_require_columns_of(DdlReader *reader, DdlRelation *relation,
                                 const json_t *expression);
bool relation_is_not_null(const DdlRelation *relation, const char *column);
/* A child cannot allow what its parent forbids. */
void relation_set_not_null(DdlReader *reader, DdlRelation *relation, const char *column,
                           bool not_null);
/* Those that it inherits, and then its own. */
Words relation_column_names(Arena *arena, const DdlRelation *relation);
bool relation_add_column(DdlReader *reader, DdlRelation *relation, DdlColumn column);

#endif
