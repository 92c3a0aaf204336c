#include "scenario/scenario.h"

#include "base/words.h"
#include "scenario/pooling.h"
#include "scenario/schema_files.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Whether `key` is client.rate where `full` is client.api.rate. */
static bool leaves_out_name(const char *key, const char *full)
{
    const size_t kind_length = strcspn(full, ".") + 1;
    const char *after_name = strchr(full + kind_length, '.');
    return after_name != NULL && strncasecmp(key, full, kind_length) == 0 &&
           same_ignoring_case(key + kind_length, after_name + 1);
}

const Setting *scenario_setting(const Scenario *scenario, const char *key)
{
    const Setting *shortened = NULL;
    int32_t shortened_count = 0;
    for (int32_t i = 0; i < scenario->resolved_count; i++) {
        const char *full = scenario->resolved[i].key;
        if (same_ignoring_case(full, key)) {
            return &scenario->resolved[i];
        }
        const char *after_kind = strchr(full, '.') + 1;
        if (strchr(after_kind, '.') != NULL &&
            (same_ignoring_case(after_kind, key) || leaves_out_name(key, full))) {
            shortened = &scenario->resolved[i];
            shortened_count++;
        }
    }
    return shortened_count == 1 ? shortened : NULL;
}

void scenario_free(Scenario *scenario)
{
    if (scenario != NULL) {
        schema_source_release(scenario->schema_source);
        arena_free(&scenario->arena);
        free(scenario);
    }
}

bool scenario_states(const Scenario *scenario, const char *key)
{
    const Setting *setting = scenario_setting(scenario, key);
    return setting != NULL && setting->origin.file != NULL;
}

int64_t scenario_backends(const Scenario *scenario)
{
    int64_t backends = 0;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        backends += client_group_backends(&scenario->groups[i]);
    }
    return backends;
}
