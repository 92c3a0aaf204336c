/* Opening a state: each of the reader's objects is matched with its place in the schema. */
#include "schema/change/thaw.h"
#include "schema/change/version.h"
#include "schema/ddl/indexes.h"
#include "schema/ddl/read.h"
#include "schema/ddl/relations.h"
#include "schema/partitions.h"

#include <stdlib.h>
#include <string.h>

static bool is_made_from(const DdlIndex *made, const Table *table, const Index *index)
{
    bool same = made->index.method == index->method && made->index.unique == index->unique &&
                made->index.part_count == index->part_count &&
                made->included.count == index->included_count &&
                same_text(made->index.predicate_sql, index->predicate_sql);
    for (int32_t i = 0; same && i < index->part_count; i++) {
        const KeyPart *part = &index->parts[i];
        same = same_text(made->parts[i].column,
                         part->column != NO_COLUMN ? table->columns[part->column].name : NULL) &&
               same_text(made->parts[i].part.expression_sql, part->expression_sql) &&
               made->parts[i].part.descending == part->descending;
    }
    return same;
}

static const char *own_index_name(const Partition *node, const Index *index)
{
    for (int32_t i = 0; node->name != NULL && i < node->index_names.count; i += 2) {
        if (same_text(node->index_names.items[i], index->name)) {
            return node->index_names.items[i + 1];
        }
    }
    return NULL;
}

/* Puts them in the order of the node's set, and gives them what the written DDL lacks. */
static void match_indexes(SchemaState *state, DdlRelation *relation, const Table *table)
{
    const Partition *node = &table->partitions[relation->node];
    for (int32_t i = 0; i < node->indexes->count && i < relation->index_count; i++) {
        const Index *index = &table->indexes[node->indexes->indexes[i]];
        int32_t found = i;
        while (found < relation->index_count &&
               !is_made_from(&relation->indexes[found], table, index)) {
            found++;
        }
        if (found == relation->index_count) {
            continue;
        }
        DdlIndex made = relation->indexes[found];
        memmove(&relation->indexes[i + 1], &relation->indexes[i],
                (size_t)(found - i) * sizeof made);
        const char *made_name = made.index.name;
        made.index = *index;
        made.index.name = made_name;
        relation->indexes[i] = made;
        const char *name = own_index_name(node, index);
        if (name != NULL && strcmp(name, made.index.name) != 0 &&
            !name_is_taken(&state->reader, (QualifiedName){relation->name.schema, name})) {
            (void)indexes_rename(&state->reader, relation, i, name);
        }
    }
}

static void match_root(SchemaState *state, DdlRelation *root, const Table *table)
{
    root->is_materialized_view = table->is_materialized_view;
    root->origin = table->origin;
    for (int32_t i = 0; i < root->column_count; i++) {
        const Column *column = &table->columns[i];
        root->columns[i].described = column;
        /* A later table may draw from the same sequence, as one made by LIKE does. */
        if (root->columns[i].sequence != NULL && root->columns[i].sequence->owner == NULL &&
            state->opened->sequences[column->sequence].is_owned) {
            state->reader.relations[root->columns[i].sequence->number]->owner = root;
        }
    }
    /* Scripts may name a [table] by its section, and in any case. */
    const QualifiedName aliases[] = {
        {table->name.schema, arena_lower(&state->arena, table->name.name)},
        {table->name.schema,
         table->section != NULL ? arena_lower(&state->arena, table->section) : ""}};
    for (int32_t i = 0; !table->is_from_ddl && i < LENGTH_OF(aliases); i++) {
        if (!name_is_taken(&state->reader, aliases[i])) {
            name_enter(&state->reader, NAME_OF_RELATION, aliases[i], root->number);
        }
    }
}

static DdlRelation *place(SchemaState *state, QualifiedName name, int32_t position)
{
    DdlRelation *relation = relation_find(&state->reader, name);
    if (relation == NULL) {
        (void)error_set(&state->failure, ERROR_INPUT,
                        "DDL cannot be applied to %s, since a server would cut that name short",
                        name.name);
        return NULL;
    }
    relation->position = position;
    return relation;
}

static bool place_table(SchemaState *state, int32_t position)
{
    const Table *table = &state->opened->tables[position];
    for (int32_t i = 0; i < table->partition_count; i++) {
        DdlRelation *relation = place(state, partition_name(&state->arena, table, i), position);
        if (relation == NULL) {
            return false;
        }
        relation->node = i;
        RelationFacts *facts = state_facts(state, relation);
        facts->first_table = position;
        facts->first_node = i;
        facts->rows = table->partitions[i].child_count > 0 ? 0 : table->partitions[i].rows;
        match_indexes(state, relation, table);
        if (i == 0) {
            match_root(state, relation, table);
        }
    }
    return true;
}

static bool place_relations(SchemaState *state)
{
    const Schema *schema = state->opened;
    bool ok = true;
    for (int32_t i = 0; ok && i < schema->table_count; i++) {
        ok = place_table(state, i);
    }
    for (int32_t i = 0; ok && i < schema->view_count; i++) {
        ok = place(state, schema->views[i].name, i) != NULL;
    }
    for (int32_t i = 0; ok && i < schema->sequence_count; i++) {
        ok = place(state, schema->sequences[i].name, i) != NULL;
    }
    return ok;
}

SchemaState *schema_state_open(const Schema *schema, Error *error)
{
    SchemaState *state = NEW(SchemaState, 1);
    state->opened = schema;
    reader_open(&state->reader, &state->arena, &state->warnings, &state->failure);
    state->reader.search_path = state->reader.application_path = schema->search_path;
    if (!thaw_schema(&state->reader, schema) || !place_relations(state)) {
        *error = state->failure;
        schema_state_free(state);
        return NULL;
    }
    state->warnings = (Words){0};
    state->reader.warning_count = 0;
    state->version = version_new(state, schema);
    return state;
}

void schema_state_free(SchemaState *state)
{
    if (state != NULL) {
        reader_close(&state->reader);
        arena_free(&state->arena);
        free(state);
    }
}
