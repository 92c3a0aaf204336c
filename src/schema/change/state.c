/* Opening a state: the schema is written as DDL, and read again by a reader that stays open. */
#include "schema/change/version.h"
#include "schema/ddl/read.h"
#include "schema/ddl/relations.h"
#include "schema/partitions.h"

#include <stdlib.h>

static bool read_part(SchemaState *state, DdlPart part)
{
    const DdlDialect dialect = {.has_partitioned_indexes = true, .has_identity = true};
    const Words statements = ddl_write(&state->arena, state->opened, part, dialect);
    bool ok = true;
    for (int32_t i = 0; ok && i < statements.count; i++) {
        ok = reader_apply(&state->reader, statements.items[i], (Origin){"the schema", 0});
    }
    return ok;
}

static void place_table(SchemaState *state, int32_t position)
{
    const Table *table = &state->opened->tables[position];
    for (int32_t i = 0; i < table->partition_count; i++) {
        const Partition *node = &table->partitions[i];
        DdlRelation *relation =
            relation_find(&state->reader, partition_name(&state->arena, table, i));
        relation->position = position;
        relation->node = i;
        RelationFacts *facts = state_facts(state, relation);
        facts->first_table = position;
        facts->first_node = i;
        facts->rows = node->child_count > 0 ? 0 : node->rows;
    }
}

static void place_relations(SchemaState *state)
{
    const Schema *schema = state->opened;
    for (int32_t i = 0; i < schema->table_count; i++) {
        place_table(state, i);
    }
    for (int32_t i = 0; i < schema->view_count; i++) {
        relation_find(&state->reader, schema->views[i].name)->position = i;
    }
    for (int32_t i = 0; i < schema->sequence_count; i++) {
        relation_find(&state->reader, schema->sequences[i].name)->position = i;
    }
}

SchemaState *schema_state_open(const Schema *schema, Error *error)
{
    SchemaState *state = NEW(SchemaState, 1);
    state->opened = schema;
    reader_open(&state->reader, &state->arena, &state->warnings, &state->failure);
    state->reader.search_path = state->reader.application_path = schema->search_path;
    if (!read_part(state, DDL_BEFORE_ROWS) || !read_part(state, DDL_AFTER_ROWS)) {
        *error = state->failure;
        schema_state_free(state);
        return NULL;
    }
    state->warnings = (Words){0};
    state->reader.warning_count = 0;
    place_relations(state);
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
