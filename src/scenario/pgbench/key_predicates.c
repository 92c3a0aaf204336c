/* Changes a compiled script so that all its scans prune. */
#include "scenario/pgbench/builder.h"

static bool prunes(const Predicate *predicate)
{
    bool is_known = predicate->kind != PREDICATE_OTHER;
    for (int32_t i = 0; i < predicate->operand_count; i++) {
        is_known &= predicate->operands[i].known_at < KNOWN_PER_ROW;
    }
    return is_known;
}

static bool lacks_key(const Table *table, const TableUse *use)
{
    bool lacks = use->role != ROLE_INSERT && use->partition == WHOLE_TABLE &&
                 table->top.strategy != PARTITION_NONE;
    for (int32_t i = 0; i < use->predicate_count; i++) {
        const Predicate *predicate = &use->predicates[i];
        const bool fits =
            table->top.strategy != PARTITION_HASH || predicate->kind == PREDICATE_ANY_OF;
        lacks &= !(predicate->column == table->top.column && fits && prunes(predicate));
    }
    for (int32_t i = 0; i < use->join_count; i++) {
        lacks &= use->joins[i].column != table->top.column || use->joins[i].keeps_all_rows;
    }
    return lacks;
}

static void add_key_predicate(Arena *arena, const Table *tables, Script *script, TableUse *use)
{
    const Meeting meeting = {
        .claim = CLAIM_KEY, .table = use->table, .column = tables[use->table].top.column};
    FreeVariable *variable = ARENA_PUSH(arena, script->free_variables, script->free_variable_count);
    *variable = free_variable_at(tables, script->distribution, meeting);
    variable->variable = script->variable_count++;
    Operand *key = ARENA_NEW(arena, Operand, 1);
    *key = (Operand){KNOWN_AT_BIND, variable->variable, 1, 0};
    *ARENA_PUSH(arena, use->predicates, use->predicate_count) =
        (Predicate){.kind = PREDICATE_ANY_OF,
                    .column = meeting.column,
                    .inclusive = true,
                    .operands = key,
                    .operand_count = 1};
}

static void make_room_for_variables(Arena *arena, Script *script, int32_t old_count)
{
    ScriptProgram *program = arena_copy(arena, script->program, 1, sizeof *program);
    const char **names = ARENA_NEW(arena, const char *, script->variable_count);
    program->initial_values = ARENA_NEW(arena, Scalar, script->variable_count);
    for (int32_t i = 0; i < old_count; i++) {
        program->initial_values[i] = script->program->initial_values[i];
        names[i] = script->variable_names[i];
    }
    script->program = program;
    script->variable_names = names;
}

int32_t script_add_key_predicates(Arena *arena, const Table *tables, Script *script)
{
    const int32_t old_count = script->variable_count;
    for (int32_t i = 0; i < script->statement_count; i++) {
        Statement *statement = &script->statements[i];
        for (int32_t j = 0; j < statement->use_count && statement_is_query(statement); j++) {
            if (lacks_key(&tables[statement->uses[j].table], &statement->uses[j])) {
                add_key_predicate(arena, tables, script, &statement->uses[j]);
                statement->parameter_count++;
                statement->node_count += 3;
                script->is_constant = false;
            }
        }
    }
    make_room_for_variables(arena, script, old_count);
    return script->variable_count - old_count;
}
