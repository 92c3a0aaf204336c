/* Remedies in how clients and maintenance use the server. */
#include "study/remedy.h"

#include "base/number.h"
#include "postgres/catalog/model.h"
#include "postgres/cost/mechanisms.h"

#include <math.h>
#include <string.h>

#define SHORT_LOCK_TIMEOUT_MS 50

static void propose_pool(Proposals *proposals, const ClientGroup *group, int32_t size)
{
    const bool names_group = proposals->scenario->group_count > 1;
    const char *whose = names_group ? arena_printf(proposals->arena, " for %s", group->name) : "";
    Remedy *remedy = proposals_add(
        proposals, names_group ? arena_printf(proposals->arena, "pool%s", whose) : "pool",
        "This leaves out the pooler's own CPU time; backends that wait for disk need a larger "
        "pool.",
        "Use a transaction pool of %d connection%s%s", size, size == 1 ? "" : "s", whose);
    remedy_set(proposals->arena, remedy,
               proposals_key(proposals, "client", group->name, "pool_size"),
               format_number(size).text);
}

static void propose_pools(Proposals *proposals, const ClientGroup *group)
{
    const int32_t backends = client_group_backends(group);
    const int32_t cores = proposals->scenario->server.hardware.cores;
    int32_t size = backends / 2 < 2 * cores ? backends / 2 : 2 * cores;
    for (int32_t tried = 0; tried < 3 && size >= 1; tried++, size /= 2) {
        propose_pool(proposals, group, size);
    }
    if (backends < group->clients && backends < 2 * cores) {
        propose_pool(proposals, group,
                     2 * backends < group->clients ? 2 * backends : group->clients);
    }
}

static void propose_lasting_connections(Proposals *proposals)
{
    const Scenario *scenario = proposals->scenario;
    Remedy *remedy = NULL;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        const ClientGroup *group = &scenario->groups[i];
        if (!group->connect_per_transaction && group->connection_lifetime_ns == 0) {
            continue;
        }
        if (remedy == NULL) {
            remedy = proposals_add(proposals, "connections", NULL, "Keep connections open");
        }
        const bool each_time = group->connect_per_transaction;
        remedy_set(proposals->arena, remedy,
                   proposals_key(proposals, "client", group->name,
                                 each_time ? "connect" : "connection_lifetime"),
                   each_time ? "off" : "0");
    }
}

/* The only way to refuse generic plans before plan_cache_mode. */
static void propose_unprepared(Proposals *proposals)
{
    const Scenario *scenario = proposals->scenario;
    Remedy *remedy = NULL;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        const ClientGroup *group = &scenario->groups[i];
        if (group->protocol != PROTOCOL_PREPARED ||
            scenario->mechanisms[MECHANISM_PLAN_CACHE_MODE] != 0) {
            continue;
        }
        if (remedy == NULL) {
            remedy = proposals_add(proposals, "protocol", NULL, "Stop preparing statements");
        }
        remedy_set(proposals->arena, remedy,
                   proposals_key(proposals, "client", group->name, "protocol"), "extended");
    }
}

static void propose_lock_timeouts(Proposals *proposals)
{
    const Scenario *scenario = proposals->scenario;
    const double timeout_ns = SHORT_LOCK_TIMEOUT_MS * NS_PER_MS;
    Remedy *remedy = NULL;
    for (int32_t i = 0; i < scenario->event_count; i++) {
        const Event *event = &scenario->events[i];
        if (!script_has_commands(&scenario->scripts[event->script]) ||
            (event->lock_timeout_ns > 0 && event->lock_timeout_ns <= timeout_ns)) {
            continue;
        }
        if (remedy == NULL) {
            remedy =
                proposals_add(proposals, "lock_timeout",
                              "The maintenance then fails while a long query runs, and must "
                              "be retried.",
                              "Run maintenance with lock_timeout = %dms", SHORT_LOCK_TIMEOUT_MS);
        }
        remedy_set(proposals->arena, remedy,
                   proposals_key(proposals, "event", event->name, "lock_timeout"),
                   format_duration(timeout_ns).text);
    }
}

void propose_client_remedies(Proposals *proposals)
{
    for (int32_t i = 0; i < proposals->scenario->group_count; i++) {
        propose_pools(proposals, &proposals->scenario->groups[i]);
    }
    propose_lasting_connections(proposals);
    propose_unprepared(proposals);
    propose_lock_timeouts(proposals);
}
