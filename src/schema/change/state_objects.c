#include "schema/change/state_objects.h"

#include "schema/ddl/relations.h"
#include "schema/ddl/types.h"

RelationNumber state_new_number(SchemaState *state, RelationKind kind, const DdlRelation *table)
{
    *ARENA_PUSH(&state->arena, state->numbered, state->numbered_count) =
        (NumberedRelation){.kind = kind, .relation = table};
    return state->numbered_count - 1;
}

RelationFacts *state_facts(SchemaState *state, const DdlRelation *relation)
{
    while (state->fact_count <= relation->number) {
        *ARENA_PUSH(&state->arena, state->facts, state->fact_count) = (RelationFacts){
            .number = NO_RELATION_NUMBER, .toast = NO_RELATION_NUMBER, .first_table = NO_TABLE};
    }
    return &state->facts[relation->number];
}

static bool is_partitioned(const DdlRelation *table)
{
    return table->strategy != PARTITION_NONE && table->strategy != PARTITION_INHERITANCE;
}

RelationNumber state_number(SchemaState *state, const DdlRelation *relation)
{
    RelationFacts *facts = state_facts(state, relation);
    if (facts->number == NO_RELATION_NUMBER) {
        const RelationKind kind = relation->kind == DDL_VIEW       ? RELATION_VIEW
                                  : relation->kind == DDL_SEQUENCE ? RELATION_SEQUENCE
                                  : is_partitioned(relation)       ? RELATION_PARTITIONED_TABLE
                                                                   : RELATION_TABLE;
        facts->number = state_new_number(state, kind, relation);
    }
    return facts->number;
}

RelationNumber state_index_number(SchemaState *state, const DdlRelation *table,
                                  const DdlIndex *index)
{
    while (state->index_number_count <= index->serial) {
        *ARENA_PUSH(&state->arena, state->index_numbers, state->index_number_count) =
            NO_RELATION_NUMBER;
    }
    RelationNumber *number = &state->index_numbers[index->serial];
    if (*number == NO_RELATION_NUMBER) {
        *number = state_new_number(
            state, is_partitioned(table) ? RELATION_PARTITIONED_INDEX : RELATION_INDEX, table);
    }
    state->numbered[*number].index_serial = index->serial;
    state->numbered[*number].index_name = index->index.name;
    return *number;
}

static bool needs_toast(SchemaState *state, const DdlRelation *relation)
{
    if (relation->kind != DDL_TABLE || is_partitioned(relation) || relation->is_foreign) {
        return false;
    }
    Arena scratch = {0};
    Table table = {.is_from_ddl = true};
    for (const DdlRelation *at = relation; at != NULL; at = at->parent) {
        const int32_t first = state_facts(state, at)->first_table;
        table.is_from_ddl =
            table.is_from_ddl && (first == NO_TABLE || state->opened->tables[first].is_from_ddl);
        for (int32_t i = 0; i < at->column_count; i++) {
            ARENA_PUSH(&scratch, table.columns, table.column_count)->type =
                types_finish_use(&scratch, at->columns[i].type);
        }
    }
    const bool needs = table_has_toast(&table);
    arena_free(&scratch);
    return needs;
}

RelationNumber state_toast_number(SchemaState *state, const DdlRelation *table)
{
    if (state_facts(state, table)->toast == NO_RELATION_NUMBER && needs_toast(state, table)) {
        state_facts(state, table)->toast = state_new_number(state, RELATION_TOAST_TABLE, table);
        (void)state_new_number(state, RELATION_TOAST_INDEX, table);
    }
    return state_facts(state, table)->toast;
}

RelationNumber state_toast_index_number(SchemaState *state, const DdlRelation *table)
{
    const RelationNumber toast = state_toast_number(state, table);
    return toast != NO_RELATION_NUMBER ? toast + 1 : NO_RELATION_NUMBER;
}

double state_rows(SchemaState *state, const DdlRelation *table)
{
    return state_facts(state, table)->rows;
}

double state_rows_below(SchemaState *state, const DdlRelation *table)
{
    double rows = 0;
    for (const DdlRelation *at = table; at != NULL; at = relation_walk(table, at)) {
        rows += state_rows(state, at);
    }
    return rows;
}

void state_set_rows(SchemaState *state, const DdlRelation *table, double rows)
{
    state->has_changed = state->has_changed || rows != state_rows(state, table);
    state_facts(state, table)->rows = rows;
}

int32_t schema_state_relation_count(const SchemaState *state)
{
    return state->numbered_count;
}

RelationKind schema_state_kind(const SchemaState *state, RelationNumber relation)
{
    return state->numbered[relation].kind;
}

const char *schema_state_name(Arena *arena, const SchemaState *state, RelationNumber relation)
{
    const NumberedRelation *numbered = &state->numbered[relation];
    const DdlRelation *table = numbered->relation;
    if (numbered->kind == RELATION_TOAST_TABLE || numbered->kind == RELATION_TOAST_INDEX) {
        return arena_printf(arena, "%s (TOAST%s)", table->name.name,
                            numbered->kind == RELATION_TOAST_INDEX ? " index" : "");
    }
    if (numbered->index_name == NULL) {
        return table->name.name;
    }
    for (int32_t i = 0; i < table->index_count; i++) {
        if (table->indexes[i].serial == numbered->index_serial) {
            return table->indexes[i].index.name;
        }
    }
    return numbered->index_name;
}
