/* From a scenario file and one point's settings to a Scenario; the server's and the run's part. */
#include "scenario/resolver.h"

#include "base/number.h"
#include "scenario/pgbench_tables.h"
#include "scenario/scenario_file_parts.h"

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
        .shared_buffers_bytes = resolver_number(resolver, KEY_SHARED_BUFFERS),
        .max_connections = resolver_whole(resolver, KEY_MAX_CONNECTIONS),
        .max_locks_per_transaction = resolver_whole(resolver, KEY_MAX_LOCKS),
        .max_prepared_transactions = resolver_whole(resolver, KEY_MAX_PREPARED),
        .max_files_per_process = resolver_whole(resolver, KEY_MAX_FILES),
        .plan_cache_mode = (PlanCacheMode)resolver_whole(resolver, KEY_PLAN_CACHE_MODE),
        .fsync = resolver_flag(resolver, KEY_FSYNC),
        .synchronous_commit = resolver_flag(resolver, KEY_SYNCHRONOUS_COMMIT),
        .enable_partition_pruning = resolver_flag(resolver, KEY_PARTITION_PRUNING),
        .jit = (Switch)resolver_whole(resolver, KEY_JIT),
        .jit_above_cost = resolver_number(resolver, KEY_JIT_ABOVE_COST),
        .random_page_cost = resolver_number(resolver, KEY_RANDOM_PAGE_COST),
        .deadlock_timeout_ns = resolver_number(resolver, KEY_DEADLOCK_TIMEOUT),
        .lock_timeout_ns = resolver_number(resolver, KEY_LOCK_TIMEOUT),
        .statement_timeout_ns = resolver_number(resolver, KEY_STATEMENT_TIMEOUT),
    };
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

static void warn_of_idle_scripts(const Resolver *resolver)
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

static bool resolve_sections(Resolver *resolver)
{
    static const struct {
        SectionKind kind;
        bool (*resolve)(Resolver *);
    } STEPS[] = {
        {SECTION_SERVER, resolve_server}, {SECTION_MECHANISMS, resolve_mechanisms},
        {SECTION_COSTS, resolve_costs},   {SECTION_SETTINGS, resolve_settings},
        {SECTION_RUN, resolve_run},       {SECTION_TABLE, resolve_table},
        {SECTION_SCRIPT, resolve_script}, {SECTION_EVENT, resolve_event},
        {SECTION_CLIENT, resolve_client},
    };
    const Draft *draft = resolver->draft;
    if (draft_first(draft, SECTION_SCRIPT) == NULL) {
        return error_set(resolver->error, ERROR_INPUT,
                         "%s: there is nothing to run; add a [script NAME] section with sql, file "
                         "or builtin",
                         draft->path);
    }
    /* Compiled scripts may point at their Script, so this array never moves. */
    resolver->scenario->scripts =
        ARENA_NEW(&resolver->scenario->arena, Script, draft->section_count);
    for (int32_t step = 0; step < LENGTH_OF(STEPS); step++) {
        for (int32_t i = 0; i < draft->section_count; i++) {
            if (draft->sections[i].kind != STEPS[step].kind) {
                continue;
            }
            resolver_open(resolver, &draft->sections[i]);
            if (!STEPS[step].resolve(resolver)) {
                return false;
            }
            resolver_close(resolver);
        }
    }
    warn_of_idle_scripts(resolver);
    return true;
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
    valid = valid && resolve_sections(&resolver);
    arena_free(&scratch);
    if (!valid) {
        scenario_free(scenario);
        return NULL;
    }
    return scenario;
}
