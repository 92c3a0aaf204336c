#include "scenario/resolve_workload.h"

#include "base/number.h"

#include <math.h>

#define REMOTE_ROUND_TRIP_NS (200 * NS_PER_US)
/* More often than this, an event is a client. */
#define SHORTEST_PERIOD_NS NS_PER_MS
#define LEAST_RATE_PER_S 1e-6

static bool take_source(Resolver *resolver, KeyId sql, KeyId file, Script *script)
{
    Arena *arena = &resolver->scenario->arena;
    const DraftEntry *const *given = resolver->given;
    const DraftEntry *builtin = given[sql == KEY_SCRIPT_SQL ? KEY_BUILTIN : KEY_EVENT_BUILTIN];
    if (given[file] != NULL) {
        script->source = arena_string(arena, given[file]->source);
        script->origin = (Origin){arena_string(arena, given[file]->path), 1};
    } else if (given[sql] != NULL) {
        script->source = arena_string(arena, given[sql]->value.text);
        script->origin = resolver_origin(resolver, sql);
    } else if (builtin != NULL) {
        script->source = script_builtin(builtin->value.text);
        script->origin = (Origin){arena_printf(arena, "builtin %s", builtin->value.text), 1};
    } else {
        return resolver_refuse(resolver, sql, "there is nothing to run; add sql, file or builtin");
    }
    return true;
}

static bool add_script(Resolver *resolver, Script script, KeyId sql, KeyId file, int32_t scale)
{
    Scenario *scenario = resolver->scenario;
    script.name = arena_string(&scenario->arena, resolver->section->name);
    if (!take_source(resolver, sql, file, &script)) {
        return false;
    }
    Script *added = &scenario->scripts[scenario->script_count++];
    *added = script;
    return script_compile(&resolver->binding, scale, added, resolver->error);
}

static double stated_number(Resolver *resolver, KeyId id)
{
    return resolver->given[id] != NULL ? resolver_number(resolver, id) : 0;
}

bool resolve_script(Resolver *resolver)
{
    const KeyValue *distribution = &resolver->values[KEY_DISTRIBUTION];
    const Script script = {
        .weight = resolver_number(resolver, KEY_WEIGHT),
        .distribution = {(DistributionKind)distribution->form, distribution->number},
        .extra_cpu_ns = resolver_number(resolver, KEY_EXTRA_CPU),
        .extra_wait_ns = resolver_number(resolver, KEY_EXTRA_WAIT),
        .rows = resolver_number(resolver, KEY_MATCHED_ROWS),
        .plan_scale = stated_number(resolver, KEY_PLAN_SCALE),
        .execute_scale = stated_number(resolver, KEY_EXECUTE_SCALE),
        .block_scale = stated_number(resolver, KEY_BLOCK_SCALE),
        .limit = stated_number(resolver, KEY_LIMIT),
        .range_share = stated_number(resolver, KEY_RANGE_SHARE),
        .array_length = stated_number(resolver, KEY_ARRAY_LENGTH),
        .copy_rows = stated_number(resolver, KEY_COPY_ROWS),
    };
    resolver->scenario->client_script_count++;
    return add_script(resolver, script, KEY_SCRIPT_SQL, KEY_SCRIPT_FILE,
                      (int32_t)resolver_derive(resolver, KEY_SCALE, resolver->scale));
}

bool resolve_event(Resolver *resolver)
{
    Scenario *scenario = resolver->scenario;
    const bool is_dump = resolver->given[KEY_EVENT_BUILTIN] != NULL;
    Event *event = ARENA_PUSH(&scenario->arena, scenario->events, scenario->event_count);
    *event = (Event){
        .name = arena_string(&scenario->arena, resolver->section->name),
        .at_ns = resolver_number(resolver, KEY_AT),
        .every_ns = resolver_number(resolver, KEY_EVERY),
        .lock_timeout_ns = resolver_derive(resolver, KEY_EVENT_LOCK_TIMEOUT,
                                           is_dump ? 0 : scenario->server.lock_timeout_ns),
        .retries = resolver_whole(resolver, KEY_RETRIES),
        .retry_delay_ns = resolver_number(resolver, KEY_RETRY_DELAY),
        .script = scenario->script_count,
    };
    if (event->every_ns > 0 && event->every_ns < SHORTEST_PERIOD_NS) {
        return resolver_refuse(resolver, KEY_EVERY,
                               "write 1ms or more; a [client] with a rate can run it more often");
    }
    return add_script(resolver, (Script){.weight = 1, .rows = NAN}, KEY_EVENT_SQL, KEY_EVENT_FILE,
                      resolver->scale);
}

static bool choose_scripts(Resolver *resolver, ClientGroup *group)
{
    Scenario *scenario = resolver->scenario;
    Arena *scratch = resolver->draft->arena;
    Words defined = {0};
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        words_add(scratch, &defined, scenario->scripts[i].name);
    }
    const char *list = resolver->values[KEY_SCRIPTS].text;
    const bool all =
        list == NULL || (same_ignoring_case(list, "all") && words_find(defined, list) < 0);
    const Words chosen = all ? defined : words_split(scratch, list, ',');
    double weight = 0;
    for (int32_t i = 0; i < chosen.count; i++) {
        const char *name = all ? chosen.items[i] : arena_unquoted(scratch, chosen.items[i]);
        const int32_t script = all ? i : words_find(defined, name);
        if (script < 0) {
            (void)resolver_refuse(resolver, KEY_SCRIPTS, "no [script] section defines '%.80s'",
                                  name);
            error_suggest(resolver->error, defined, name);
            return false;
        }
        if (!all && words_find(chosen, chosen.items[i]) < i) {
            return resolver_refuse(resolver, KEY_SCRIPTS, "%s is repeated", name);
        }
        *ARENA_PUSH(&scenario->arena, group->scripts, group->script_count) = script;
        weight += scenario->scripts[script].weight;
    }
    return weight > 0 || resolver_refuse(resolver, KEY_SCRIPTS,
                                         "each of its scripts has weight 0; give one a weight");
}

static double round_trip_ns(Resolver *resolver, ClientHost host)
{
    if (host == HOST_REMOTE) {
        return resolver_derive(resolver, KEY_ROUND_TRIP, REMOTE_ROUND_TRIP_NS);
    }
    /* A sweep over the host needs no such warning. */
    if (resolver_derive(resolver, KEY_ROUND_TRIP, 0) > 0 && resolver->given[KEY_HOST]->from_file) {
        resolver_warn(resolver, "round_trip has no effect with host = server; set host = remote");
    }
    return 0;
}

bool resolve_client(Resolver *resolver)
{
    Scenario *scenario = resolver->scenario;
    const char *name = resolver->section->name;
    const ClientHost host = (ClientHost)resolver_derive_text(
        resolver, KEY_HOST, resolver->given[KEY_ROUND_TRIP] != NULL ? "remote" : "server");
    ClientGroup *group = ARENA_PUSH(&scenario->arena, scenario->groups, scenario->group_count);
    *group = (ClientGroup){
        .name = arena_string(&scenario->arena, name != NULL ? name : "client"),
        .clients = resolver_whole(resolver, KEY_CLIENTS),
        .threads = resolver_whole(resolver, KEY_THREADS),
        .protocol = (Protocol)resolver_whole(resolver, KEY_PROTOCOL),
        .host = host,
        .round_trip_ns = round_trip_ns(resolver, host),
        .rate_per_s = resolver_number(resolver, KEY_RATE),
        .latency_limit_ns = resolver_number(resolver, KEY_LATENCY_LIMIT),
        .think_time_ns = resolver_number(resolver, KEY_THINK_TIME),
        .connection_lifetime_ns = resolver_number(resolver, KEY_CONNECTION_LIFETIME),
        .pool_size = resolver_whole(resolver, KEY_POOL_SIZE),
        .connect_per_transaction = resolver_flag(resolver, KEY_CONNECT),
    };
    if (group->rate_per_s > 0 && group->rate_per_s < LEAST_RATE_PER_S) {
        return resolver_refuse(resolver, KEY_RATE, "write 0, or at least %g", LEAST_RATE_PER_S);
    }
    int64_t clients = 0;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        clients += scenario->groups[i].clients;
    }
    if (clients > MAX_CLIENTS) {
        return resolver_refuse(resolver, KEY_CLIENTS,
                               "the groups have more clients than the limit of %d", MAX_CLIENTS);
    }
    return choose_scripts(resolver, group);
}
