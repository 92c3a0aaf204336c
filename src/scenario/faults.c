#include "scenario/faults.h"

#include "sql/fragments.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Schema *schema;
    Words found;
} Faults;

static bool may_fill_in(const Table *table)
{
    bool may = false;
    for (int32_t i = 0; i < table->trigger_count; i++) {
        const Trigger *trigger = &table->triggers[i];
        may |= trigger->timing == FIRES_BEFORE && trigger->for_each_row &&
               (trigger->commands & ON_INSERT) != 0;
    }
    return may;
}

static void find_null_values(Faults *faults, const Query *query)
{
    const Table *table = query->target != NULL ? query->target->table : NULL;
    for (int32_t i = 0; table != NULL && table->is_from_ddl && i < query->action_count; i++) {
        const WriteAction *action = &query->actions[i];
        for (int32_t j = 0; action->command == COMMAND_INSERT && j < action->assignment_count;
             j++) {
            const Column *column = &table->columns[action->assignments[j].column];
            if (column->not_null && column->generated_sql == NULL &&
                column->identity == IDENTITY_NONE && expr_is_null(action->assignments[j].value) &&
                !may_fill_in(table)) {
                words_add(faults->arena, &faults->found,
                          arena_printf(faults->arena,
                                       "its INSERT leaves %s.%s NULL, and that column is NOT NULL",
                                       table->name.name, column->name));
            }
        }
    }
}

/* The server reads a function's text only when it runs, so nothing keeps its columns in place. */
static void find_lost_fields(Faults *faults, const Table *table, const Trigger *trigger)
{
    const Routine *routine = schema_find_routine(faults->schema, trigger->function, 0);
    if (routine == NULL || routine->language != LANGUAGE_PLPGSQL || routine->body_sql == NULL) {
        return;
    }
    for (SqlPiece row = token_at(routine->body_sql); row.kind != PIECE_END;
         row = token_at(row.end)) {
        const char *field = token_is(row, "new old") ? sql_after(row.end, ".") : NULL;
        const char *name = field != NULL && token_is_name(token_at(field))
                               ? token_name(faults->arena, token_at(field))
                               : NULL;
        if (name != NULL && table_find_column(table, name) == NO_COLUMN &&
            !name_is_among(name, "tableoid ctid xmin xmax")) {
            words_add(faults->arena, &faults->found,
                      arena_printf(faults->arena, "trigger %s uses the column %s, which %s lacks",
                                   trigger->name, name, table->name.name));
        }
    }
}

static void find_faults(Faults *faults, const Statement *statement)
{
    for (int32_t i = 0; i < statement->query_count; i++) {
        find_null_values(faults, statement->queries[i]);
    }
    for (int32_t i = 0; i < statement->nested_count; i++) {
        const NestedStatement *nested = &statement->nested[i];
        const Table *table =
            nested->kind == NESTED_TRIGGER && nested->target != NULL ? nested->target->table : NULL;
        for (int32_t j = 0; table != NULL && j < table->trigger_count; j++) {
            if (strcmp(table->triggers[j].name, nested->owner) == 0) {
                find_lost_fields(faults, table, &table->triggers[j]);
            }
        }
        find_faults(faults, nested->statement);
    }
}

static Words faults_of(Arena *arena, const Schema *schema, const Script *script)
{
    Faults faults = {arena, schema, {0}};
    for (int32_t i = 0; i < script->statement_count; i++) {
        find_faults(&faults, &script->statements[i]);
    }
    return faults.found;
}

static bool has_beginning(Words texts, const char *text, size_t bytes)
{
    bool has = false;
    for (int32_t i = 0; i < texts.count; i++) {
        has |= strncmp(texts.items[i], text, bytes) == 0;
    }
    return has;
}

/* A statement of a routine that does not bind is only warned of, as the cause may be the model's.
 * It is the schema's if the statement has bound before. */
static const char *broken_routine(Arena *arena, const Scenario *scenario, Words warnings)
{
    static const char JOINT[] = " is not counted: ";
    const Words earlier = {(const char **)scenario->warnings, scenario->warning_count};
    for (int32_t i = 0; earlier.count < MAX_BIND_WARNINGS && i < warnings.count; i++) {
        const char *warning = warnings.items[i];
        const char *cause = strstr(warning, JOINT);
        if (cause != NULL &&
            (strstr(cause, "no column") != NULL || strstr(cause, "no table or view") != NULL) &&
            !has_beginning(earlier, warning, (size_t)(cause - warning))) {
            return arena_printf(arena, "%.*s fails: %s", (int)(cause - warning), warning,
                                cause + strlen(JOINT));
        }
    }
    return NULL;
}

/* The binder finds a name in any schema, but a server's usual search_path has only public. */
static const char *moved_table(Arena *arena, const Statement *was, const Statement *is)
{
    for (int32_t i = 0; was->entry_count == is->entry_count && i < is->entry_count; i++) {
        const Table *old = was->entries[i]->table;
        const Table *new = is->entries[i]->table;
        if (old != NULL && new != NULL && is->setting_count == 0 &&
            strcmp(old->name.name, new->name.name) == 0 &&
            strcmp(old->name.schema, "public") == 0 && strcmp(new->name.schema, "public") != 0 &&
            strcasestr(is->sql, new->name.name) != NULL) {
            return arena_printf(arena, "%s has moved to %s, which the default search_path lacks",
                                new->name.name, new->name.schema);
        }
    }
    return NULL;
}

const char *script_new_fault(const Scenario *scenario, const Script *original, Scenario *changed,
                             const Script *script, Words warnings)
{
    Arena *arena = &changed->arena;
    const Words faults = faults_of(arena, &changed->schema, script);
    const Words known =
        faults.count > 0 ? faults_of(arena, &scenario->schema, original) : (Words){0};
    for (int32_t i = 0; i < faults.count; i++) {
        if (!has_beginning(known, faults.items[i], strlen(faults.items[i]))) {
            return faults.items[i];
        }
    }
    if (original->statement_count != script->statement_count) {
        return NULL;
    }
    const char *fault = broken_routine(arena, scenario, warnings);
    for (int32_t i = 0; fault == NULL && i < script->statement_count; i++) {
        fault = moved_table(arena, &original->statements[i], &script->statements[i]);
    }
    return fault;
}
