/* Turns a scenario file and one point's settings into a Scenario. This file resolves the [server]
 * and [run] sections itself. */
#include "scenario/resolver.h"

#include "base/number.h"
#include "scenario/pgbench_tables.h"
#include "scenario/resolve_workload.h"
#include "scenario/scenario_file_parts.h"
#include "scenario/tables/tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool load_machine(Resolver *resolver)
{
    const DraftEntry *given = resolver->given[KEY_MACHINE];
    const Machine *machine = model_files_machine(
        resolver->draft->models,
        given != NULL && given->path != NULL ? given->path : resolver->values[KEY_MACHINE].text,
        resolver->error);
    if (machine != NULL) {
        resolver->scenario->machine = machine_copy(&resolver->scenario->arena, machine);
        resolver->scenario->model_texts[MODEL_FILE_PRIOR] = machine->prior_source;
        resolver->scenario->model_texts[MODEL_FILE_PROFILE] = machine->source;
    }
    return machine != NULL;
}

static Hardware hardware_of(Resolver *resolver, const Hardware *profile)
{
    return (Hardware){
        .cores = (int32_t)resolver_derive(resolver, KEY_CORES, profile->cores),
        .threads_per_core =
            (int32_t)resolver_derive(resolver, KEY_THREADS_PER_CORE, profile->threads_per_core),
        .cores_per_cache =
            (int32_t)resolver_derive(resolver, KEY_CORES_PER_CACHE, profile->cores_per_cache),
        .l2_cache_bytes = resolver_derive(resolver, KEY_L2_CACHE, profile->l2_cache_bytes),
        .l3_cache_bytes = resolver_derive(resolver, KEY_L3_CACHE, profile->l3_cache_bytes),
    };
}

/* docs/storage.md gives the sources of the presets. */
static Disk disk_of(Resolver *resolver)
{
    static const Disk PRESETS[] = {{100e3, 500e3, 2000 * BYTES_PER_MB},
                                   {1e6, 3000, 125 * BYTES_PER_MB}};
    const Disk *preset = &PRESETS[resolver_whole(resolver, KEY_DISK)];
    return (Disk){
        .latency_ns = resolver_derive(resolver, KEY_DISK_LATENCY, preset->latency_ns),
        .iops = resolver_derive(resolver, KEY_DISK_IOPS, preset->iops),
        .bytes_per_s = resolver_derive(resolver, KEY_DISK_BANDWIDTH, preset->bytes_per_s),
    };
}

static bool resolve_server(Resolver *resolver)
{
    Scenario *scenario = resolver->scenario;
    const char *version = resolver->values[KEY_VERSION].text;
    if (model_files_version(resolver->draft->models, version, resolver->error) == NULL ||
        !load_machine(resolver)) {
        return false;
    }
    scenario->server = (Server){
        .version = arena_string(&scenario->arena, version),
        .hardware = hardware_of(resolver, &scenario->machine.hardware),
        .cpu_speed = resolver_number(resolver, KEY_CPU_SPEED),
        .memory_bytes = resolver_number(resolver, KEY_MEMORY),
        .disk = disk_of(resolver),
    };
    for (KeyId id = 0; id < KEY_COUNT; id++) {
        if (key_at(id)->is_setting) {
            server_set(&scenario->server, id, resolver_number(resolver, id));
        }
    }
    return true;
}

static bool resolve_mechanisms(Resolver *resolver)
{
    Scenario *scenario = resolver->scenario;
    const Version *version =
        model_files_version(resolver->draft->models, scenario->server.version, resolver->error);
    if (version == NULL) {
        return false;
    }
    scenario->model_texts[MODEL_FILE_VERSION] = version->source;
    bool is_given[MAX_MECHANISMS] = {false};
    memcpy(scenario->mechanisms, version->mechanisms, sizeof scenario->mechanisms);
    for (int32_t i = 0; i < resolver->section->entry_count; i++) {
        const DraftEntry *entry = &resolver->section->entries[i];
        scenario->mechanisms[entry->position] = (int32_t)entry->value.number;
        is_given[entry->position] = true;
    }
    const Vocabulary *vocabulary = resolver->draft->vocabulary;
    for (int32_t i = 0; i < vocabulary->mechanism_count; i++) {
        if (!is_given[i]) {
            resolver_record(resolver, vocabulary->mechanisms[i].name, version->texts[i],
                            (Origin){0});
        }
    }
    return true;
}

static bool resolve_costs(Resolver *resolver)
{
    for (int32_t i = 0; i < resolver->section->entry_count; i++) {
        const DraftEntry *entry = &resolver->section->entries[i];
        double *cost = &resolver->scenario->machine.costs[entry->position];
        *cost = entry->value.number * (entry->value.form == 1 ? *cost : 1);
    }
    return true;
}

/* The modelled setting that `name` misses by a letter or two, or NULL. */
static const char *misspelt_setting(Arena *arena, const char *name)
{
    enum { MOST_SLIPS = 2 };
    Words modelled = {0};
    for (KeyId id = 0; id < KEY_COUNT; id++) {
        if (key_at(id)->is_setting) {
            words_add(arena, &modelled, key_at(id)->name);
        }
    }
    const char *nearest = words_nearest(modelled, name);
    return nearest != NULL && word_distance(nearest, name) <= MOST_SLIPS ? nearest : NULL;
}

static bool resolve_settings(Resolver *resolver)
{
    Scenario *scenario = resolver->scenario;
    Arena *arena = &scenario->arena;
    for (int32_t i = 0; i < resolver->section->entry_count; i++) {
        const DraftEntry *entry = &resolver->section->entries[i];
        resolver->given[KEY_SETTING] = entry;
        const Origin origin = resolver_origin(resolver, KEY_SETTING);
        const char *meant = misspelt_setting(resolver->draft->arena, entry->name);
        if (meant != NULL) {
            return error_at(resolver->error, ERROR_INPUT, origin,
                            "unknown setting %s; did you mean %s?", entry->name, meant);
        }
        if (same_ignoring_case(entry->name, "debug_io_direct")) {
            scenario->server.bypasses_page_cache =
                strstr(arena_lower(resolver->draft->arena, entry->value.text), "data") != NULL;
        }
        *ARENA_PUSH(arena, scenario->passed_settings, scenario->passed_setting_count) = (Setting){
            arena_string(arena, entry->name), arena_string(arena, entry->value.text), origin};
    }
    return true;
}

static bool resolve_run(Resolver *resolver)
{
    RunOptions *run = &resolver->scenario->run;
    *run = (RunOptions){
        .duration_ns = resolver_number(resolver, KEY_DURATION),
        .warmup_ns = resolver_number(resolver, KEY_WARMUP),
        .precision = resolver_number(resolver, KEY_PRECISION),
        .replications = resolver_whole(resolver, KEY_REPLICATIONS),
        .exact = resolver_flag(resolver, KEY_EXACT),
        .timeline_step_ns = resolver_number(resolver, KEY_TIMELINE_STEP),
        .max_events = (int64_t)resolver_number(resolver, KEY_MAX_EVENTS),
    };
    return parse_unsigned(resolver->values[KEY_SEED].text, &run->seed, resolver->error);
}

static void warn_of_idle_scripts(Resolver *resolver)
{
    const Scenario *scenario = resolver->scenario;
    bool *is_run = ARENA_NEW(resolver->draft->arena, bool, scenario->client_script_count);
    for (int32_t i = 0; i < scenario->group_count; i++) {
        const ClientGroup *group = &scenario->groups[i];
        for (int32_t j = 0; j < group->script_count; j++) {
            is_run[group->scripts[j]] = true;
        }
    }
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        if (!is_run[i]) {
            resolver_warn(resolver, "script %s is in no client's scripts, so it never runs",
                          scenario->scripts[i].name);
        }
    }
}

static bool resolve_each(Resolver *resolver, SectionKind kind, bool (*resolve)(Resolver *))
{
    const Draft *draft = resolver->draft;
    for (int32_t i = 0; i < draft->section_count; i++) {
        if (draft->sections[i].kind == kind) {
            resolver_open(resolver, &draft->sections[i]);
            if (!resolve(resolver)) {
                return false;
            }
            resolver_close(resolver);
        }
    }
    return true;
}

/* Statements may declare columns, so the data are described between compiling and finishing. */
static bool resolve_scripts(Resolver *resolver)
{
    Scenario *scenario = resolver->scenario;
    /* Compiled scripts may point at their Script, so this array never moves. */
    scenario->scripts = ARENA_NEW(&scenario->arena, Script, resolver->draft->section_count);
    bool valid = resolve_each(resolver, SECTION_SCRIPT, resolve_script) &&
                 resolve_each(resolver, SECTION_EVENT, resolve_event) && finish_tables(resolver);
    for (int32_t i = 0; valid && i < scenario->script_count; i++) {
        valid = script_finish(&resolver->binding, &scenario->scripts[i], resolver->error);
    }
    scenario->statement_count = resolver->binding.statement_count;
    return valid;
}

static bool resolve_sections(Resolver *resolver)
{
    if (draft_first(resolver->draft, SECTION_SCRIPT) == NULL) {
        return error_set(resolver->error, ERROR_INPUT,
                         "%s: there is nothing to run; add a [script NAME] section with sql, file "
                         "or builtin",
                         resolver->draft->path);
    }
    if (!resolve_each(resolver, SECTION_SERVER, resolve_server) ||
        !resolve_each(resolver, SECTION_MECHANISMS, resolve_mechanisms) ||
        !resolve_each(resolver, SECTION_COSTS, resolve_costs) ||
        !resolve_each(resolver, SECTION_SETTINGS, resolve_settings) ||
        !resolve_each(resolver, SECTION_RUN, resolve_run) || !resolve_tables(resolver) ||
        !resolve_scripts(resolver) || !resolve_each(resolver, SECTION_CLIENT, resolve_client)) {
        return false;
    }
    warn_of_idle_scripts(resolver);
    resolver->scenario->warnings = resolver->warnings.items;
    resolver->scenario->warning_count = resolver->warnings.count;
    return true;
}

/* In a sweep over the count alone, the plain table stands beside the largest. */
static void widen_plain_table(const ScenarioFile *file, int32_t axis, Draft *draft)
{
    const Address *address = &file->axis_addresses[axis];
    DraftSection *section = &draft->sections[address->section];
    if (address->key.id != KEY_PARTITIONS || draft_entry(section, KEY_RETENTION) != NULL ||
        draft_entry(section, KEY_START) != NULL) {
        return;
    }
    for (int32_t i = 0; i < section->entry_count; i++) {
        DraftEntry *entry = &section->entries[i];
        if (entry->id != KEY_PARTITIONS || entry->value.number > 0 || entry->displaced_count > 0) {
            continue;
        }
        for (int32_t j = 0; j < file->axes[axis].value_count; j++) {
            entry->displaced_count =
                fmax(entry->displaced_count, strtod(file->axes[axis].values[j], NULL));
        }
    }
}

static bool has_value(const Draft *draft, const Address *address)
{
    const DraftSection *section = &draft->sections[address->section];
    for (int32_t i = 0; i < section->entry_count; i++) {
        const DraftEntry *entry = &section->entries[i];
        const Address written = {address->section, 0, entry->name, *key_at(entry->id)};
        if (draft_replaces(address, &written)) {
            return true;
        }
    }
    return false;
}

static bool lay_over(const ScenarioFile *file, const Setting *settings, int32_t setting_count,
                     Draft *draft, Error *error)
{
    Address address;
    bool valid = true;
    for (int32_t i = 0; valid && i < setting_count; i++) {
        valid = draft_set(draft, settings[i], &address, error);
    }
    for (int32_t i = 0; valid && i < file->axis_count; i++) {
        const SweepAxis *axis = &file->axes[i];
        valid =
            has_value(draft, &file->axis_addresses[i]) ||
            draft_set(draft, (Setting){axis->key, axis->values[0], axis->origin}, &address, error);
        widen_plain_table(file, i, draft);
    }
    pgbench_tables_add_if_needed(draft);
    return valid;
}

Scenario *scenario_resolve(const ScenarioFile *file, const Setting *settings, int32_t setting_count,
                           Error *error)
{
    Arena scratch = {0};
    Draft draft = draft_copy(&scratch, &file->draft);
    Scenario *scenario = NEW(Scenario, 1);
    scenario->path = arena_string(&scenario->arena, draft.path);
    bool valid = lay_over(file, settings, setting_count, &draft, error);
    Resolver resolver = {
        .draft = &draft, .scenario = scenario, .error = error, .scale = pgbench_scale(&draft)};
    resolver.binding = (BindContext){
        .arena = &scenario->arena, .schema = &scenario->schema, .warnings = &resolver.warnings};
    valid = valid && resolve_sections(&resolver);
    arena_free(&scratch);
    if (!valid) {
        scenario_free(scenario);
        return NULL;
    }
    return scenario;
}
