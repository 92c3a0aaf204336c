#include "schema/change/version.h"

typedef struct {
    RelationNumber number;
    RelationNumber toast;
    const RelationNumber *indexes; /* in the order of its IndexSet */
} NodeNumbers;

struct SchemaVersion {
    const Schema *schema;
    NodeNumbers **nodes; /* by table and node */
    RelationNumber *views;
    RelationNumber *sequences;
    RelationInfo *places; /* by number */
    bool *exists;
    int32_t count;
};

static void number_node(SchemaState *state, SchemaVersion *version, const DdlRelation *relation)
{
    const Table *table = &version->schema->tables[relation->position];
    const IndexSet *set = table->partitions[relation->node].indexes;
    RelationNumber *indexes = ARENA_NEW(&state->arena, RelationNumber, set->count);
    NodeNumbers *node = &version->nodes[relation->position][relation->node];
    node->number = state_number(state, relation);
    for (int32_t i = 0; i < set->count; i++) {
        indexes[i] = i < relation->index_count
                         ? state_index_number(state, relation, &relation->indexes[i])
                         : NO_RELATION_NUMBER;
    }
    node->indexes = indexes;
    node->toast = state_toast_number(state, relation);
}

static void place(const SchemaState *state, SchemaVersion *version, RelationNumber number,
                  RelationInfo where)
{
    if (number != NO_RELATION_NUMBER) {
        where.kind = state->numbered[number].kind;
        version->places[number] = where;
        version->exists[number] = true;
    }
}

static void place_all(SchemaState *state, SchemaVersion *version)
{
    const Schema *schema = version->schema;
    version->count = state->numbered_count;
    version->places = ARENA_NEW(&state->arena, RelationInfo, version->count);
    version->exists = ARENA_NEW(&state->arena, bool, version->count);
    for (int32_t i = 0; i < schema->table_count; i++) {
        for (int32_t j = 0; j < schema->tables[i].partition_count; j++) {
            const NodeNumbers *node = &version->nodes[i][j];
            const IndexSet *set = schema->tables[i].partitions[j].indexes;
            RelationInfo where = {.table = i, .partition = j, .index = NO_INDEX};
            place(state, version, node->number, where);
            if (node->toast != NO_RELATION_NUMBER) {
                place(state, version, node->toast, where);
                place(state, version, node->toast + 1, where);
            }
            for (int32_t k = 0; k < set->count; k++) {
                where.index = set->indexes[k];
                place(state, version, node->indexes[k], where);
            }
        }
    }
    for (int32_t i = 0; i < schema->view_count; i++) {
        place(state, version, version->views[i], (RelationInfo){.table = NO_TABLE, .index = i});
    }
    for (int32_t i = 0; i < schema->sequence_count; i++) {
        place(state, version, version->sequences[i], (RelationInfo){.table = NO_TABLE, .index = i});
    }
}

const SchemaVersion *version_new(SchemaState *state, const Schema *schema)
{
    Arena *arena = &state->arena;
    SchemaVersion *version = ARENA_NEW(arena, SchemaVersion, 1);
    version->schema = schema;
    version->nodes = (NodeNumbers **)ARENA_NEW(arena, void *, schema->table_count);
    for (int32_t i = 0; i < schema->table_count; i++) {
        version->nodes[i] = ARENA_NEW(arena, NodeNumbers, schema->tables[i].partition_count);
    }
    version->views = ARENA_NEW(arena, RelationNumber, schema->view_count);
    version->sequences = ARENA_NEW(arena, RelationNumber, schema->sequence_count);
    for (int32_t i = 0; i < state->reader.relation_count; i++) {
        const DdlRelation *relation = state->reader.relations[i];
        if (relation->position < 0) {
            continue;
        }
        if (relation->kind == DDL_TABLE) {
            number_node(state, version, relation);
        } else {
            (relation->kind == DDL_VIEW ? version->views : version->sequences)[relation->position] =
                state_number(state, relation);
        }
    }
    place_all(state, version);
    return version;
}

const Schema *schema_version_schema(const SchemaVersion *version)
{
    return version->schema;
}

RelationNumber schema_version_number(const SchemaVersion *version, RelationInfo relation)
{
    if (relation.kind == RELATION_VIEW || relation.kind == RELATION_SEQUENCE) {
        return (relation.kind == RELATION_VIEW ? version->views
                                               : version->sequences)[relation.index];
    }
    const NodeNumbers *node = &version->nodes[relation.table][relation.partition];
    if (relation.kind == RELATION_TABLE || relation.kind == RELATION_PARTITIONED_TABLE) {
        return node->number;
    }
    if (relation.kind == RELATION_TOAST_TABLE || relation.kind == RELATION_TOAST_INDEX) {
        return node->toast == NO_RELATION_NUMBER
                   ? NO_RELATION_NUMBER
                   : node->toast + (relation.kind == RELATION_TOAST_INDEX);
    }
    const IndexSet *set =
        version->schema->tables[relation.table].partitions[relation.partition].indexes;
    for (int32_t i = 0; i < set->count; i++) {
        if (set->indexes[i] == relation.index) {
            return node->indexes[i];
        }
    }
    return NO_RELATION_NUMBER;
}

bool schema_version_find(const SchemaVersion *version, RelationNumber number, RelationInfo *found)
{
    if (number < 0 || number >= version->count || !version->exists[number]) {
        return false;
    }
    *found = version->places[number];
    return true;
}
