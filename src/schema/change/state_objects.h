/* The inside of a SchemaState, for the code in this folder: the DDL reader's objects, with their
 * numbers and their rows. */
#ifndef PARTSIM_SCHEMA_CHANGE_STATE_OBJECTS_H
#define PARTSIM_SCHEMA_CHANGE_STATE_OBJECTS_H

#include "schema/change/state.h"
#include "schema/ddl/reader.h"

/* What a RelationNumber stands for. */
typedef struct {
    RelationKind kind;
    const DdlRelation *relation; /* itself, or the table of an index or a TOAST table */
    int32_t index_serial;
    const char *index_name; /* when it was last seen */
} NumberedRelation;

/* What the state adds to a DdlRelation. */
typedef struct {
    RelationNumber number;
    RelationNumber toast; /* its index has the next number */
    double rows;          /* its own, without those of its children */
    /* Where it was in the schema that the state was opened with; NO_TABLE if it is new. */
    int32_t first_table;
    int32_t first_node;
} RelationFacts;

struct SchemaState {
    Arena arena;
    const Schema *opened;
    DdlReader reader;
    Words warnings; /* the reader's, about the statements applied since the state was opened */
    Error failure;
    NumberedRelation *numbered;
    int32_t numbered_count;
    RelationFacts *facts; /* by DdlRelation.number */
    int32_t fact_count;
    RelationNumber *index_numbers; /* by DdlIndex.serial */
    int32_t index_number_count;
    const SchemaVersion *version; /* the latest */
    bool has_changed;             /* since then */
};

/* A number that no schema will have, as for the new heap of a rewrite of `table`. */
RelationNumber state_new_number(SchemaState *state, RelationKind kind, const DdlRelation *table);
RelationFacts *state_facts(SchemaState *state, const DdlRelation *relation);
/* These also answer for a dropped relation, and for a copy of a DdlIndex that is gone. */
RelationNumber state_number(SchemaState *state, const DdlRelation *relation);
RelationNumber state_index_number(SchemaState *state, const DdlRelation *table,
                                  const DdlIndex *index);
/* NO_RELATION_NUMBER if it has none. A table gets one when it is first seen with columns that need
 * it, and keeps it. */
RelationNumber state_toast_number(SchemaState *state, const DdlRelation *table);
RelationNumber state_toast_index_number(SchemaState *state, const DdlRelation *table);

/* Its own rows, without those of its children. */
double state_rows(SchemaState *state, const DdlRelation *table);
/* With those of all that are below it. */
double state_rows_below(SchemaState *state, const DdlRelation *table);
/* As by TRUNCATE. */
void state_set_rows(SchemaState *state, const DdlRelation *table, double rows);

#endif
