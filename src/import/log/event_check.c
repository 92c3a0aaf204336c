#include "import/log/event_check.h"

#include "import/log/lexer.h"
#include "import/trial.h"
#include "postgres/cost/command_rules.h"
#include "sql/fragments.h"

static bool is_command(const char *line)
{
    return lexeme_is(lexeme_at(line), "create alter drop truncate vacuum analyze analyse reindex "
                                      "cluster refresh") &&
           strstr(line, ":next(") == NULL && strstr(line, ":oldest(") == NULL;
}

/* The scripts would fail after it. */
static bool takes_away(const char *line)
{
    return sql_after(line, "drop table") != NULL ||
           (sql_after(line, "alter table") != NULL &&
            (sql_has(line, "rename") || (sql_has(line, "drop") && sql_has(line, "column"))));
}

/* A script from a log has one statement on each line. */
static bool apply(Arena *arena, const Scenario *scenario, SchemaState *state, const char *sql,
                  Error *error)
{
    const CommandRules *rules = command_rules(arena, scenario->mechanisms);
    for (const char *at = sql; *at != '\0'; at = skip_spaces(at + strcspn(at, "\n"))) {
        size_t length = strcspn(at, "\n");
        while (length > 0 && strchr("; \\", at[length - 1]) != NULL) {
            length--;
        }
        const char *line = arena_substring(arena, at, length);
        CommandEffect effect;
        if (is_command(line) && !schema_state_run(state, line, (Origin){"import", 1}, rules, false,
                                                  arena, &effect, error)) {
            return false;
        }
        if (is_command(line) && takes_away(line)) {
            return error_set(error, ERROR_INPUT, "it drops or renames what the scripts may need");
        }
    }
    return true;
}

static bool runs_after(const Scenario *scenario, Words earlier, const char *sql, Error *error)
{
    Arena arena = {0};
    SchemaState *state = schema_state_open(&scenario->schema, error);
    bool runs = state != NULL;
    for (int32_t i = 0; runs && i <= earlier.count; i++) {
        runs = apply(&arena, scenario, state, i < earlier.count ? earlier.items[i] : sql, error);
    }
    schema_state_free(state);
    arena_free(&arena);
    return runs;
}

/* Each name after CREATE INDEX, ADD COLUMN or ADD CONSTRAINT gains a suffix. */
static const char *with_new_names(Arena *arena, const char *sql)
{
    Text text = {0};
    bool awaits_name = false;
    Lexeme last = {0};
    for (Lexeme at = lexeme_at(sql); at.kind > LEXEME_CUT; last = at, at = lexeme_at(at.end)) {
        if (awaits_name && !lexeme_is(at, "concurrently column constraint")) {
            const char *end = at.end - (at.kind == LEXEME_QUOTED_NAME);
            if (!lexeme_is(at, "if on primary unique foreign check exclude")) {
                text_printf(&text, "%.*s_again", (int)(end - sql), sql);
                sql = end;
            }
            awaits_name = false;
        }
        awaits_name |=
            lexeme_is(at, "add") || (lexeme_is(at, "index") && lexeme_is(last, "create unique"));
    }
    const char *renamed = arena_printf(arena, "%s%s", text_string(&text), sql);
    text_free(&text);
    return renamed;
}

static bool runs_either_way(const Scenario *scenario, Words earlier, const char *sql, Error *error)
{
    return runs_after(scenario, (Words){0}, sql, error) &&
           (earlier.count == 0 || runs_after(scenario, earlier, sql, error));
}

CheckedEvent event_check(Arena *arena, const ScenarioFile *trial, Words earlier, const char *sql)
{
    Error error;
    Error ignored;
    Scenario *scenario =
        trial_resolve(trial, &(Setting){TRIAL_SCRIPT ".sql", sql, {"import", 1}}, 1, &error);
    bool runs = scenario != NULL && runs_either_way(scenario, earlier, sql, &error);
    if (!runs && scenario != NULL) {
        const char *renamed = with_new_names(arena, sql);
        runs = strcmp(renamed, sql) != 0 && runs_either_way(scenario, earlier, renamed, &ignored);
        sql = runs ? renamed : sql;
    }
    const CheckedEvent checked = {sql, runs ? NULL : trial_cause(arena, &error),
                                  runs && runs_after(scenario, (Words){&sql, 1}, sql, &ignored)};
    scenario_free(scenario);
    return checked;
}
