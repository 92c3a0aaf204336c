/* A frozen Schema from the objects as they now are. */
#include "schema/change/version.h"
#include "schema/ddl/finish.h"
#include "schema/partition_rows.h"
#include "schema/values.h"

const SchemaVersion *schema_state_freeze(SchemaState *state, Error *error)
{
    if (!state->has_changed) {
        return state->version;
    }
    DdlReader *reader = &state->reader;
    for (int32_t i = 0; i < reader->relation_count; i++) {
        reader->relations[i]->position = -1;
    }
    Schema *schema = ARENA_NEW(&state->arena, Schema, 1);
    *schema = (Schema){.is_from_ddl = state->opened->is_from_ddl, .now_s = state->opened->now_s};
    if (!finish_schema(reader, schema)) {
        *error = state->failure;
        return NULL;
    }
    for (int32_t i = 0; i < reader->relation_count; i++) {
        const DdlRelation *relation = reader->relations[i];
        if (relation->kind == DDL_TABLE && relation->position >= 0) {
            schema->tables[relation->position].partitions[relation->node].rows =
                state_rows(state, relation);
        }
    }
    for (int32_t i = 0; i < schema->table_count; i++) {
        table_sum_rows(&schema->tables[i]);
    }
    schema_describe_data(&state->arena, schema);
    state->version = version_new(state, schema);
    state->has_changed = false;
    return state->version;
}
