#include "live/server/adaptation.h"

#include "live/sql/plain_tables.h"
#include "live/sql/variables.h"

#include <math.h>
#include <string.h>

static bool is_same_key(const Scenario *scenario, const char *a, const char *b)
{
    const Setting *resolved = scenario != NULL ? scenario_setting(scenario, a) : NULL;
    return same_ignoring_case(a, b) ||
           (resolved != NULL && resolved == scenario_setting(scenario, b));
}

void adaptation_set(Adaptation *adaptation, const Scenario *scenario, const char *key,
                    const char *value)
{
    Arena *arena = adaptation->arena;
    for (int32_t i = 0; i < adaptation->setting_count; i++) {
        if (is_same_key(scenario, adaptation->settings[i].key, key)) {
            adaptation->settings[i].value = arena_string(arena, value);
            return;
        }
    }
    *ARENA_PUSH(arena, adaptation->settings, adaptation->setting_count) =
        (Setting){arena_string(arena, key), arena_string(arena, value), {"measure", 0}};
}

void adaptation_note(Adaptation *adaptation, const char *format, ...)
{
    Text note = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&note, format, arguments);
    va_end(arguments);
    if (words_find(adaptation->notes, text_string(&note)) < 0) {
        words_add(adaptation->arena, &adaptation->notes,
                  arena_string(adaptation->arena, text_string(&note)));
    }
    text_free(&note);
}

const char *group_key(Arena *arena, const ClientGroup *group, const char *key)
{
    return strcmp(group->name, "client") == 0
               ? arena_printf(arena, "client.%s", key)
               : arena_printf(arena, "client.%s.%s", group->name, key);
}

static void adapt_group(Adaptation *adaptation, const Scenario *scenario, const ClientGroup *group)
{
    Arena *arena = adaptation->arena;
    if (group->pool_size > 0) {
        const int32_t clients =
            group->pool_size < group->clients ? group->pool_size : group->clients;
        const char *key = group_key(arena, group, "pool_size");
        adaptation_note(adaptation, "%s is not applied: pgbench has no pool, and runs %d clients",
                        key, clients);
        adaptation_set(adaptation, scenario, key, "0");
        adaptation_set(adaptation, scenario, group_key(arena, group, "clients"),
                       arena_printf(arena, "%d", clients));
    }
    if (group->connection_lifetime_ns > 0) {
        const char *key = group_key(arena, group, "connection_lifetime");
        adaptation_note(adaptation, "%s is not applied: pgbench keeps its connections", key);
        adaptation_set(adaptation, scenario, key, "0");
    }
    if (group->think_time_ns > 0) {
        adaptation_note(adaptation, "%s is a fixed \\sleep, not an exponential one",
                        group_key(arena, group, "think_time"));
    }
}

static void adapt_script(Adaptation *adaptation, const Scenario *scenario, const Script *script)
{
    Arena *arena = adaptation->arena;
    const char *const keys[] = {"extra_cpu", "extra_wait"};
    const double amounts[] = {script->extra_cpu_ns, script->extra_wait_ns};
    for (int32_t i = 0; i < LENGTH_OF(keys); i++) {
        if (amounts[i] > 0) {
            adaptation_note(adaptation, "%s is not applied: the statements do only their real work",
                            keys[i]);
            adaptation_set(adaptation, scenario,
                           arena_printf(arena, "script.%s.%s", script->name, keys[i]), "0");
        }
    }
    const char *const scales[] = {"plan_scale", "execute_scale", "block_scale"};
    const double factors[] = {script->plan_scale, script->execute_scale, script->block_scale};
    for (int32_t i = 0; i < LENGTH_OF(scales); i++) {
        if (factors[i] > 0 && factors[i] != 1) {
            adaptation_note(adaptation, "%s is not applied: it describes another server",
                            scales[i]);
            adaptation_set(adaptation, scenario,
                           arena_printf(arena, "script.%s.%s", script->name, scales[i]), "1");
        }
    }
    if (!isnan(script->rows)) {
        adaptation_note(adaptation,
                        "a script's `rows` is not applied: its statements match what they find");
    }
    for (int32_t i = 0; i < script->free_variable_count; i++) {
        const FreeVariable *variable = &script->free_variables[i];
        if (variable->name != NULL && variable->element_count > MAX_SENT_ELEMENTS) {
            adaptation_note(adaptation,
                            "script %s sends arrays of %d elements, the most in pgbench",
                            script->name, MAX_SENT_ELEMENTS);
            adaptation_set(adaptation, scenario,
                           arena_printf(arena, "script.%s.array_length", script->name),
                           arena_printf(arena, "%d", MAX_SENT_ELEMENTS));
        }
    }
    if (script->distribution.kind == DISTRIBUTION_ZIPFIAN && script->distribution.parameter <= 1) {
        adaptation_note(adaptation, "script %s draws with exponent 1.001, the least in pgbench",
                        script->name);
    }
}

static void adapt_table(Adaptation *adaptation, const Scenario *scenario, const Table *table)
{
    if (table->unpriced_foreign_keys > 0 || table->unpriced_triggers > 0) {
        adaptation_note(adaptation, "table %s is built without its foreign keys and triggers",
                        table->section);
    }
    if (table_loses_uniqueness(scenario, table)) {
        adaptation_note(adaptation,
                        "the indexes of table %s are not unique, since drawn values are inserted",
                        table->section);
    }
}

void adapt_to_pgbench(Adaptation *adaptation, const Scenario *scenario)
{
    for (int32_t i = 0; i < scenario->group_count; i++) {
        adapt_group(adaptation, scenario, &scenario->groups[i]);
    }
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        adapt_script(adaptation, scenario, &scenario->scripts[i]);
    }
    for (int32_t i = 0; i < scenario->schema.table_count; i++) {
        adapt_table(adaptation, scenario, &scenario->schema.tables[i]);
    }
    for (int32_t i = 0; i < scenario->resolved_count; i++) {
        const Setting *setting = &scenario->resolved[i];
        if (setting->origin.file != NULL && starts_with(setting->key, "mechanisms.") &&
            strcmp(setting->key, "mechanisms.allocator") != 0) {
            adaptation_note(adaptation, "%s is not applied: it is up to the server's binaries",
                            setting->key);
        }
    }
}
