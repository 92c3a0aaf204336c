#include "cli/list_topics.h"

#include "base/number.h"
#include "postgres/cost/mechanisms.h"
#include "results/columns.h"
#include "scenario/scenario_file.h"
#include "scenario/shipped.h"

#include <string.h>

PRINTF_LIKE(3, 4)
static void add(Listing *listing, const char *name, const char *format, ...)
{
    Text description = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&description, format, arguments);
    va_end(arguments);
    Arena *arena = &listing->arena;
    words_add(arena, &listing->names, name);
    words_add(arena, &listing->descriptions, arena_take_text(arena, &description));
}

static Scenario *resolve_version(const char *version, Error *error)
{
    ScenarioFile *file = scenario_file_parse("[table t]\npartitions = 0\n"
                                             "[script s]\nsql = select * from t\n",
                                             "list", postgres_vocabulary(), error);
    if (file == NULL) {
        return NULL;
    }
    const Setting setting = {.key = "server.version", .value = version};
    Scenario *scenario = scenario_resolve(file, &setting, 1, error);
    scenario_file_free(file);
    return scenario;
}

static void add_version(Listing *listing, const char *name, const int32_t *mechanisms,
                        const int32_t *before)
{
    const Vocabulary *vocabulary = postgres_vocabulary();
    Text changes = {0};
    for (int32_t m = 0; before != NULL && m < vocabulary->mechanism_count; m++) {
        const MechanismName *mechanism = &vocabulary->mechanisms[m];
        if (mechanism->variants != NULL && mechanisms[m] != before[m]) {
            const Words variants = words_split(&listing->arena, mechanism->variants, ' ');
            text_printf(&changes, "%s%s=%s", changes.length > 0 ? ", " : "brings ", mechanism->name,
                        variants.items[mechanisms[m]]);
        }
    }
    const char *unchanged = before == NULL ? "the oldest" : "the mechanisms of the one before";
    add(listing, name, "%s", changes.length > 0 ? text_string(&changes) : unchanged);
    text_free(&changes);
}

static bool fill_versions(Listing *listing, Error *error)
{
    const Words versions = shipped_versions(&listing->arena);
    int32_t before[MAX_MECHANISMS];
    for (int32_t i = 0; i < versions.count; i++) {
        Scenario *scenario = resolve_version(versions.items[i], error);
        if (scenario == NULL) {
            return false;
        }
        add_version(listing, versions.items[i], scenario->mechanisms, i > 0 ? before : NULL);
        memcpy(before, scenario->mechanisms, sizeof before);
        scenario_free(scenario);
    }
    return true;
}

static bool fill_machines(Listing *listing, Error *error)
{
    const Words names = shipped_machines(&listing->arena);
    for (int32_t i = 0; i < names.count; i++) {
        Machine machine = {0};
        if (!machine_load(&listing->arena, names.items[i], postgres_vocabulary(), &machine,
                          error)) {
            return false;
        }
        add(listing, names.items[i], "%s (logical CPUs: %d)",
            machine.description != NULL ? machine.description : "", machine.hardware.cores);
    }
    return true;
}

static bool fill_mechanisms(Listing *listing, Error *error)
{
    (void)error;
    const Vocabulary *vocabulary = postgres_vocabulary();
    for (int32_t i = 0; i < vocabulary->mechanism_count; i++) {
        const MechanismName *mechanism = &vocabulary->mechanisms[i];
        Text values = {0};
        if (mechanism->variants != NULL) {
            words_join(words_split(&listing->arena, mechanism->variants, ' '), ", ", &values);
        } else {
            text_printf(&values, "%d to %d", mechanism->minimum, mechanism->maximum);
        }
        add(listing, mechanism->name, "%s (%s)", mechanism->help, text_string(&values));
        text_free(&values);
    }
    return true;
}

static bool fill_scenarios(Listing *listing, Error *error)
{
    const Words names = shipped_scenarios(&listing->arena);
    for (int32_t i = 0; i < names.count; i++) {
        ScenarioFile *file = scenario_file_load(
            shipped_scenario_path(&listing->arena, names.items[i]), postgres_vocabulary(), error);
        if (file == NULL) {
            return false;
        }
        const char *title = scenario_file_title(file);
        add(listing, names.items[i], "%s", title != NULL ? title : "");
        scenario_file_free(file);
    }
    return true;
}

static bool fill_keys(Listing *listing, Error *error)
{
    (void)error;
    for (KeyId id = 0; id < KEY_COUNT; id++) {
        const Key *key = key_at(id);
        const char *usual = key->default_value != NULL ? key->default_value : key->default_note;
        const bool is_named = section_kind_is_named(key->section) && key->section != SECTION_CLIENT;
        Text values = {0};
        key_describe(key, &values);
        add(listing,
            arena_printf(&listing->arena, "%s.%s%s", section_kind_name(key->section),
                         is_named ? "NAME." : "", key->name),
            "%s Takes %s%s%s.", key->help, text_string(&values), usual != NULL ? "; default: " : "",
            usual != NULL ? usual : "");
        text_free(&values);
    }
    return true;
}

/* With the values of the profile that a scenario gets if it names none. */
static bool fill_costs(Listing *listing, Error *error)
{
    static const char *const UNITS[] = {[COST_KIND_CPU] = " ns",
                                        [COST_KIND_WAIT] = " ns",
                                        [COST_KIND_RATIO] = "",
                                        [COST_KIND_BYTES] = " bytes"};
    const Vocabulary *vocabulary = postgres_vocabulary();
    Machine machine = {0};
    if (!machine_load(&listing->arena, key_at(KEY_MACHINE)->default_value, vocabulary, &machine,
                      error)) {
        return false;
    }
    for (int32_t i = 0; i < vocabulary->cost_count; i++) {
        const CostName *cost = &vocabulary->costs[i];
        add(listing, cost->name, "%s%s, %s: %s", format_significant(machine.costs[i], 3).text,
            UNITS[cost->kind], machine.fitted[i] ? "fitted" : "borrowed", cost->help);
    }
    return true;
}

static bool fill_columns(Listing *listing, Error *error)
{
    (void)error;
    for (RecordKind kind = RECORD_RESULT; kind <= RECORD_EVENT; kind++) {
        const ColumnList list = record_columns(kind);
        for (const ResultColumn *column = list.columns; column < list.columns + list.count;
             column++) {
            add(listing,
                kind == RECORD_RESULT ? column->name
                                      : arena_printf(&listing->arena, "%s.NAME.%s",
                                                     record_kind_name(kind), column->name),
                "%s", column->label);
        }
    }
    return true;
}

const ListTopic *list_topic_at(int32_t position)
{
    static const ListTopic topics[] = {
        {"versions", false, fill_versions},
        {"machines", false, fill_machines},
        {"mechanisms", false, fill_mechanisms},
        {"scenarios", false, fill_scenarios},
        {"keys", true, fill_keys},
        {"costs", true, fill_costs},
        {"columns", true, fill_columns},
    };
    return position < LENGTH_OF(topics) ? &topics[position] : NULL;
}
