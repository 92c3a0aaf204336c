/* What commands do on the two sides of a foreign key. The server keeps a copy of the key on each
 * partition of either table, and triggers on both. */
#ifndef PARTSIM_SCHEMA_CHANGE_RULES_KEYS_H
#define PARTSIM_SCHEMA_CHANGE_RULES_KEYS_H

#include "schema/change/rules/change.h"

typedef struct {
    DdlRelation *table; /* that declares it */
    DdlForeignKey *key;
} KeyUse;

typedef struct {
    KeyUse *items;
    int32_t count;
} KeyUses;

/* The keys of the table, with those that it has as a partition. */
KeyUses keys_from(Change *change, const DdlRelation *table);
/* The keys that reference the table, or one that it is a partition of. */
KeyUses keys_to(Change *change, const DdlRelation *table);
/* The index of the referenced table, or of one of its partitions, on which the key relies. */
const DdlIndex *keys_index(const DdlRelation *table, const DdlForeignKey *key);
/* The table at or above it whose foreign key of that name it has; NULL if there is none. */
const DdlRelation *keys_owner(const DdlRelation *table, const char *name);
/* Gives a partition a copy of the key that it inherits, to change that alone. NULL if it has none
 * of that name. */
DdlForeignKey *keys_make_own(Change *change, DdlRelation *table, const char *name);
/* Whether the partition's own key has become a copy of one above it. */
bool keys_is_attached(const DdlRelation *table, const DdlForeignKey *key);

/* A key that the statement has given the table. Fails if the server cannot have it. */
bool keys_add(Change *change, const DdlRelation *table, const DdlForeignKey *key, bool checks_rows);
void keys_remove(Change *change, const DdlRelation *table, const DdlForeignKey *key);
void keys_validate(Change *change, const DdlRelation *table, const DdlForeignKey *key);
/* The keys of `parent` and those to it, for a table that is about to become its partition. */
void keys_attach(Change *change, const DdlRelation *parent, const DdlRelation *child);
/* Makes sure that no row references the partition. */
void keys_check_unreferenced(Change *change, const DdlRelation *partition);
void keys_detach(Change *change, const DdlRelation *partition);
/* After the reader has detached the table. */
void keys_end_detach(Change *change, const DdlRelation *parent, DdlRelation *table);
/* The checks of rows that the functions above have put off. */
void keys_run_checks(Change *change);
/* The constraint and triggers that a key has on one relation of either side. */
int32_t keys_objects_on(const Change *change, const DdlRelation *relation);

#endif
