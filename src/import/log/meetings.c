#include "import/log/meetings.h"

#include "import/log/values.h"
#include "import/trial.h"

#include <stdlib.h>

enum { MOST_ASKED = 1000 };

static const char *quoted(Arena *arena, const char *value)
{
    Text text = {0};
    text_append_quoted(&text, value, '\'');
    return arena_take_text(arena, &text);
}

/* NULL where a variable can stand, and would tell something. This text is never written out. */
static const char *fixed_sql(Arena *arena, const Known *known, const Series *series)
{
    const Slot *slot = &series->slot;
    const char *logged = arena_substring(arena, slot->start, (size_t)(slot->end - slot->start));
    if (series->verb == VERB_DDL || (slot->is_bare_number && !series->varies) ||
        (slot->declared == TYPE_INTERVAL && !slot->is_parameter)) {
        return logged;
    }
    if (slot->use == USE_COUNT) {
        return slot->is_parameter ? "1" : logged;
    }
    if (slot->use < USE_UNIT || slot->use == USE_SETTING_VALUE) {
        return NULL;
    }
    return quoted(arena,
                  series->typical != NULL && series_may_keep(arena, known, series, series->typical)
                      ? series->typical
                      : series_stand_in(arena, series, 1));
}

static void fill_with_variables(Arena *arena, const Known *known, const Outline *outline)
{
    int32_t asked = 0;
    for (int32_t i = 0; i < outline->series_count; i++) {
        Series *series = &outline->series[i];
        series->sql = fixed_sql(arena, known, series);
        if (series->sql == NULL && asked++ >= MOST_ASKED) {
            series->sql = series->elder->sql != NULL ? series->elder->sql : "null";
        } else if (series->sql == NULL && series->slot.type_name != NULL) {
            series->sql = arena_printf(arena, "cast(:v%d as %s)", i, series->slot.type_name);
        } else if (series->sql == NULL) {
            series->sql = arena_printf(arena, ":v%d", i);
        }
    }
}

static void take_meetings(const Scenario *scenario, const Outline *outline)
{
    const Script *script = &scenario->scripts[0];
    for (int32_t i = 0; i < script->free_variable_count; i++) {
        const FreeVariable *variable = &script->free_variables[i];
        const long position = variable->name != NULL && *variable->name == 'v'
                                  ? strtol(variable->name + 1, NULL, 10)
                                  : -1;
        if (position >= 0 && position < outline->series_count) {
            Series *series = &outline->series[position];
            series->expected = variable->type;
            series->column = variable->column;
            series->table =
                variable->table != NO_TABLE ? &scenario->schema.tables[variable->table] : NULL;
        }
    }
    for (int32_t i = 0; i < outline->series_count; i++) {
        Series *series = &outline->series[i];
        if (series->sql == series->elder->sql) {
            series->expected = series->elder->expected;
            series->column = series->elder->column;
            series->table = series->elder->table;
        }
    }
}

Scenario *outline_meet_columns(Arena *arena, const Known *known, const ScenarioFile *trial,
                               const Outline *outline)
{
    if (outline->series_count == 0) {
        return NULL;
    }
    fill_with_variables(arena, known, outline);
    Text text = {0};
    outline_write(outline, false, 0, &text);
    Error ignored;
    const Setting setting = {TRIAL_SCRIPT ".sql", text_string(&text), {"import", 1}};
    Scenario *scenario = scenario_resolve(trial, &setting, 1, &ignored);
    if (scenario != NULL) {
        take_meetings(scenario, outline);
    }
    text_free(&text);
    return scenario;
}
