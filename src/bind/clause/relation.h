/* Names of tables, partitions and views, and the entries that they become. */
#ifndef PARTSIM_BIND_CLAUSE_RELATION_H
#define PARTSIM_BIND_CLAUSE_RELATION_H

#include "bind/scope.h"

/* The parser sees a partition macro as a name of this, and its position in Binder.macros. */
#define MACRO_PREFIX "partsim:partition:"

/* NULL unless the name stands for a partition macro. */
const SqlPiece *macro_named(const Binder *binder, const char *name);
/* What its parentheses name. */
NamedRelation macro_parent(Binder *binder, const SqlPiece *macro, const json_t *place);
/* `schema` may be empty. An unknown name is a failure, and gives -1 throughout. */
NamedRelation binder_find_relation(Binder *binder, const char *schema, const char *name,
                                   const json_t *place);
/* `range` is the body of a RangeVar, here and below. */
NamedRelation relation_of_range(Binder *binder, const json_t *range);
bool range_is_catalog(const Binder *binder, const json_t *range);
const char *range_alias(const Binder *binder, const json_t *range);

RangeEntry *table_entry(Binder *binder, NamedRelation relation, const json_t *range);
/* Makes the outputs of a query the entry's columns. */
Source subquery_source(Binder *binder, RangeEntry *entry, const Scope *inner);
/* With the names that the view gives its columns. */
Source view_source(Binder *binder, int32_t view, const char *alias);
/* Enters the view's passage, and gives its SELECT. */
const json_t *view_enter(Binder *binder, int32_t view, Passage *passage);
/* Gives the first columns other names. */
void source_rename(Binder *binder, Source *source, Words names);
/* The strings of a list of String nodes. */
Words names_of(Binder *binder, const json_t *strings);
/* A scope in which the table's own expressions are bound. */
Scope *table_scope(Binder *binder, const RangeEntry *entry);

#endif
