#include "live/server/real_server.h"

#include "base/path.h"
#include "base/progress.h"
#include "live/server/cpus.h"
#include "live/server/server_settings.h"
#include "live/server/version.h"
#include "postgres/cost/mechanisms.h"

#include <math.h>
#include <string.h>

enum { SETTING_NAME, SETTING_VALUE, SETTING_SHOWN, SETTING_CONTEXT };

bool real_server_from_binaries(RealServer *server, const char *bin_folder, Error *error)
{
    *server = (RealServer){.bin_folder = bin_folder, .is_local = true};
    const char *printed = binaries_version(&server->arena, bin_folder, error);
    if (printed == NULL) {
        return false;
    }
    server->version = version_number(printed);
    const char *number = printed + strcspn(printed, "0123456789");
    server->build =
        arena_printf(&server->arena, "PostgreSQL %.*s", (int)strcspn(number, " "), number);
    server->identity = path_absolute(&server->arena, bin_folder);
    return true;
}

static double shortest_round_trip_s(PGconn *connection)
{
    enum { TRIES = 20 };
    Error ignored;
    double shortest_s = INFINITY;
    for (int32_t i = 0; i < TRIES; i++) {
        const double start_s = wall_clock_s();
        (void)connection_run(connection, "", &ignored);
        shortest_s = fmin(shortest_s, wall_clock_s() - start_s);
    }
    return shortest_s;
}

static bool read_facts(RealServer *server, Error *error)
{
    static const char SETTINGS[] =
        "select lower(name), setting, current_setting(name), context from pg_catalog.pg_settings";
    PGconn *connection = connection_open(&server->home, error);
    server->settings = connection != NULL ? connection_query(connection, SETTINGS, error) : NULL;
    if (server->settings != NULL) {
        const char *superuser = PQparameterStatus(connection, "is_superuser");
        const char *number = PQparameterStatus(connection, "server_version");
        server->is_superuser = superuser != NULL && strcmp(superuser, "on") == 0;
        server->is_local = connection_is_local(connection);
        server->round_trip_s = shortest_round_trip_s(connection);
        server->version = PQserverVersion(connection) / 100 * 100;
        if (server->build == NULL && number != NULL) {
            server->build =
                arena_printf(&server->arena, "PostgreSQL %.*s", (int)strcspn(number, " "), number);
        }
    }
    PQfinish(connection);
    return server->settings != NULL;
}

bool real_server_from_dsn(RealServer *server, const char *dsn, Error *error)
{
    *server = (RealServer){0};
    if (!dsn_parse(&server->arena, dsn, &server->home, error)) {
        return false;
    }
    server->identity = dsn_public_text(&server->arena, &server->home);
    return read_facts(server, error);
}

bool real_server_start(RealServer *server, Error *error)
{
    if (server->bin_folder == NULL || server->throwaway != NULL) {
        return true;
    }
    server->throwaway = throwaway_create(server->bin_folder, error);
    if (server->throwaway == NULL) {
        return false;
    }
    server->home = *throwaway_dsn(server->throwaway);
    return read_facts(server, error);
}

bool real_server_close(RealServer *server, Error *error)
{
    const bool closed = server->throwaway != NULL
                            ? throwaway_destroy(server->throwaway, error)
                            : scratch_drop(&server->home, &server->scratch, error);
    PQclear(server->settings);
    arena_free(&server->arena);
    *server = (RealServer){0};
    return closed;
}

static int32_t find_setting(const RealServer *server, const char *name)
{
    for (int32_t row = 0; row < PQntuples(server->settings); row++) {
        if (strcmp(PQgetvalue(server->settings, row, SETTING_NAME), name) == 0) {
            return row;
        }
    }
    return -1;
}

bool real_server_stops_autovacuum(const RealServer *server)
{
    const int32_t row = find_setting(server, "autovacuum");
    return server->throwaway != NULL ||
           (row >= 0 && strcmp(PQgetvalue(server->settings, row, SETTING_VALUE), "off") == 0);
}

static bool changes_nothing_if_absent(const WantedSetting *wanted)
{
    return !wanted->is_stated || same_ignoring_case(wanted->value, "off") ||
           strcmp(wanted->value, "0") == 0 || strcmp(wanted->value, "auto") == 0;
}

static void keep_servers_value(const RealServer *server, const Scenario *scenario,
                               const WantedSetting *wanted, int32_t row, Adaptation *adaptation)
{
    const char *shown = PQgetvalue(server->settings, row, SETTING_SHOWN);
    if (same_ignoring_case(wanted->value, shown) ||
        same_ignoring_case(wanted->value, PQgetvalue(server->settings, row, SETTING_VALUE))) {
        return;
    }
    const bool is_modelled = starts_with(wanted->key, "server.");
    if (is_modelled || wanted->is_stated) {
        adaptation_note(adaptation,
                        "%s is not applied: the server has %s, and a session cannot change it",
                        wanted->key, shown);
    }
    if (is_modelled) {
        adaptation_set(adaptation, scenario, wanted->key, shown);
    }
}

static void plan_setting(const RealServer *server, const Scenario *scenario,
                         const WantedSetting *wanted, Adaptation *adaptation, ServerSetup *setup)
{
    Arena *arena = adaptation->arena;
    const int32_t row = find_setting(server, wanted->name);
    const bool is_an_extensions = row < 0 && strchr(wanted->name, '.') != NULL;
    const char *context = row < 0 ? "" : PQgetvalue(server->settings, row, SETTING_CONTEXT);
    const char *assignment = arena_printf(arena, "%s=%s", wanted->name, wanted->value);
    if (row < 0 && !is_an_extensions) {
        if (!changes_nothing_if_absent(wanted)) {
            adaptation_note(adaptation, "%s is not applied: %s has no such setting", wanted->key,
                            server->build);
        }
    } else if (server->is_superuser && strcmp(context, "superuser") == 0) {
        words_add(arena, &setup->role_settings, assignment);
    } else if (strcmp(context, "user") == 0 || (is_an_extensions && server->throwaway == NULL)) {
        words_add(arena, &setup->session_settings, assignment);
    } else if (server->throwaway != NULL && strcmp(wanted->name, "data_checksums") != 0) {
        words_add(arena, &setup->start.settings, assignment);
    } else {
        keep_servers_value(server, scenario, wanted, row, adaptation);
    }
}

static void plan_cpus(const RealServer *server, const Scenario *scenario, Adaptation *adaptation,
                      ServerSetup *setup)
{
    const int32_t wanted = scenario->server.hardware.cores;
    const int32_t available = cpus_available();
    const bool pins = server->throwaway != NULL && wanted < available;
    const int32_t cores = pins || !server->is_local ? wanted : available;
    setup->start.cpus = pins ? wanted : 0;
    if (!server->is_local) {
        adaptation_note(adaptation, "server.cores is not applied: it is taken to be the server's");
    } else if (cores != wanted && scenario_states(scenario, "server.cores")) {
        adaptation_note(adaptation, "server.cores is not applied: the server runs on %d", cores);
    }
    adaptation_set(adaptation, scenario, "server.cores",
                   arena_printf(adaptation->arena, "%d", cores));
    if (cores % scenario->server.hardware.threads_per_core != 0) {
        adaptation_set(adaptation, scenario, "server.threads_per_core", "1");
    }
}

static void plan_clients(const RealServer *server, const Scenario *scenario, Adaptation *adaptation)
{
    Arena *arena = adaptation->arena;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        const ClientGroup *group = &scenario->groups[i];
        const char *key = group_key(arena, group, "host");
        if (server->is_local && group->host == HOST_REMOTE) {
            adaptation_note(adaptation, "%s is not applied: pgbench runs beside the server", key);
            adaptation_set(adaptation, scenario, key, "server");
            adaptation_set(adaptation, scenario, group_key(arena, group, "round_trip"), "0");
        } else if (!server->is_local) {
            adaptation_set(adaptation, scenario, key, "remote");
            adaptation_set(adaptation, scenario, group_key(arena, group, "round_trip"),
                           arena_printf(arena, "%.0fus", server->round_trip_s * 1e6));
        }
    }
}

bool real_server_plan(const RealServer *server, const Scenario *scenario, Adaptation *adaptation,
                      ServerSetup *setup, Error *error)
{
    WantedSettings wanted;
    *setup = (ServerSetup){0};
    if (!wanted_settings(adaptation->arena, scenario, &wanted, error)) {
        return false;
    }
    for (int32_t i = 0; i < wanted.count; i++) {
        plan_setting(server, scenario, &wanted.items[i], adaptation, setup);
    }
    plan_cpus(server, scenario, adaptation, setup);
    plan_clients(server, scenario, adaptation);
    setup->start.keeps_heap = scenario->mechanisms[MECHANISM_ALLOCATOR] == ALLOCATOR_POOL;
    if (setup->start.keeps_heap && server->throwaway == NULL) {
        adaptation_note(adaptation, "mechanisms.allocator is not applied: it takes a restart");
        adaptation_set(adaptation, scenario, "mechanisms.allocator", "malloc");
    }
    return true;
}
