#include "scenario/rebind.h"

#include "scenario/faults.h"

#include <string.h>

/* Without DDL, the statements have declared their columns already, so any other is gone. */
typedef struct {
    const Schema *schema;
    const char *missing;
    int32_t table;
} Declared;

static int32_t find_column(void *declarer, int32_t table, const char *name, TypeKind type)
{
    (void)type;
    Declared *declared = declarer;
    const int32_t found = table_find_column(&declared->schema->tables[table], name);
    if (found == NO_COLUMN) {
        declared->missing = name;
        declared->table = table;
    }
    return found;
}

static bool bind_script(BindContext *context, Script *script, Error *error)
{
    Declared *declared = context->declarer;
    declared->missing = NULL;
    const bool is_compiled = script_compile(context, script->scale, script, error);
    if (declared->missing != NULL) {
        return error_at(error, ERROR_INPUT, script->origin, "%s has no column %s",
                        declared->schema->tables[declared->table].name.name, declared->missing);
    }
    return is_compiled && script_finish(context, script, error);
}

/* A detached partition is new to the scenario, and its rows are as well known as they were. */
static TableFacts facts_of(const Scenario *scenario, const Table *table)
{
    for (int32_t i = 0; i < scenario->schema.table_count; i++) {
        if (strcmp(scenario->schema.tables[i].section, table->section) == 0) {
            return scenario->table_facts[i];
        }
    }
    return (TableFacts){.has_stated_rows = true};
}

static void note_used_tables(Scenario *scenario, const Statement *statement)
{
    for (int32_t i = 0; i < statement->entry_count; i++) {
        if (statement->entries[i]->kind == ENTRY_TABLE) {
            scenario->table_facts[statement->entries[i]->table_number].is_used = true;
        }
    }
    for (int32_t i = 0; i < statement->nested_count; i++) {
        note_used_tables(scenario, statement->nested[i].statement);
    }
}

Scenario *scenario_rebind(const Scenario *scenario, const Schema *schema, const char ***failures)
{
    Scenario *changed = NEW(Scenario, 1);
    *changed = *scenario;
    changed->arena = (Arena){0};
    Arena *arena = &changed->arena;
    changed->schema = *schema;
    changed->schema_source = NULL;
    changed->scripts =
        arena_copy(arena, scenario->scripts, (size_t)changed->script_count, sizeof(Script));
    changed->table_facts = ARENA_NEW(arena, TableFacts, schema->table_count);
    for (int32_t i = 0; i < schema->table_count; i++) {
        changed->table_facts[i] = facts_of(scenario, &schema->tables[i]);
    }
    Words warnings = {0};
    BindContext context = {.arena = arena,
                           .schema = &changed->schema,
                           .declare_column = schema->is_from_ddl ? NULL : find_column,
                           .declarer = &(Declared){.schema = &changed->schema}};
    *failures = ARENA_NEW(arena, const char *, changed->script_count);
    for (int32_t i = 0; i < changed->script_count; i++) {
        Script *script = &changed->scripts[i];
        context.follows_change = false;
        Words own_warnings = {0};
        context.warnings = &own_warnings;
        const BindContext before = context;
        Error error;
        const bool is_bound = bind_script(&context, script, &error);
        (*failures)[i] = is_bound ? script_new_fault(scenario, &scenario->scripts[i], changed,
                                                     script, own_warnings)
                                  : arena_string(arena, error.message);
        for (int32_t j = 0; j < own_warnings.count; j++) {
            words_add(arena, &warnings, own_warnings.items[j]);
        }
        if (!is_bound) {
            /* What was bound on the way may be half made, so later scripts must not share it. */
            context = before;
            context.nesting = NULL;
            script->source = "select 1";
            (void)bind_script(&context, script, &error);
        }
        for (int32_t j = 0; j < script->statement_count; j++) {
            note_used_tables(changed, &script->statements[j]);
        }
    }
    changed->warnings = warnings.items;
    changed->warning_count = warnings.count;
    changed->statement_count = context.statement_count;
    return changed;
}
