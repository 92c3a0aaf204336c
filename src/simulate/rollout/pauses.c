#include "simulate/rollout/pauses.h"

#include "simulate/clients.h"

#include <math.h>
#include <stdlib.h>

/* Transactions. A group that a lock may stop is watched for long, as the lock may be seldom met. */
enum { LEAST_PROBE = 200, CYCLES_PER_PROBE = 5, SATURATED_PROBE = 3000, LONGEST_PROBE = 20000 };
/* Shares of the arrivals that find their client free. */
static const double KEEPING_UP = 0.2;
static const double FALLING_BEHIND = 0.01;

static void begin_probe(Probe *probe, const Group *group, double now_ns, int64_t length)
{
    *probe = (Probe){.began_ns = now_ns,
                     .began_ended = group->ended,
                     .began_on_time = group->on_time,
                     .length = length};
}

Pauses pauses_make(Simulation *simulation)
{
    Pauses pauses = {.simulation = simulation,
                     .probes = NEW(Probe, simulation->scenario->group_count)};
    (void)pauses_end(&pauses);
    return pauses;
}

void pauses_free(Pauses *pauses)
{
    free(pauses->probes);
}

static bool may_be_blocked(const Simulation *simulation, const Group *group, const bool *blocks)
{
    for (int32_t i = 0; blocks != NULL && i < group->settings->script_count; i++) {
        const int32_t script = group->settings->scripts[i];
        if (blocks[script] && simulation->scenario->scripts[script].weight > 0) {
            return true;
        }
    }
    return false;
}

/* One that has waited for half of the probe is stuck, and the others will follow it. */
static bool has_stuck_client(const Simulation *simulation, const Group *group, const Probe *probe)
{
    for (int32_t i = 0; probe->failures == 0 && i < simulation->client_count; i++) {
        const Client *client = &simulation->clients[i];
        const bool has_waited_long =
            2 * client->wait_began_ns < probe->began_ns + simulation->clock.now_ns;
        if (client->group == group && (client->waiting == RESOURCE_RELATION ||
                                       (client->waiting == RESOURCE_ROW && has_waited_long))) {
            return true;
        }
    }
    return false;
}

static bool is_steady(const Simulation *simulation, const Group *group, const Probe *probe,
                      double on_time_share, const bool *blocks)
{
    if (may_be_blocked(simulation, group, blocks) &&
        (probe->length < LONGEST_PROBE || has_stuck_client(simulation, group, probe))) {
        return false;
    }
    return group->arrival_gap_ns == 0 || on_time_share >= KEEPING_UP ||
           probe->length >= LONGEST_PROBE ||
           (on_time_share <= FALLING_BEHIND && probe->length >= SATURATED_PROBE);
}

void pauses_note_end(Pauses *pauses, Group *group, Failure outcome, const bool *blocks)
{
    Simulation *simulation = pauses->simulation;
    Probe *probe = &pauses->probes[group->index];
    const double now_ns = simulation->clock.now_ns;
    const double ended = (double)(group->ended - probe->began_ended);
    probe->failures += outcome != FAILURE_NONE && outcome != FAILURE_REFUSED;
    if (group->is_paused || ended < (double)probe->length) {
        return;
    }
    const double on_time_share = (double)(group->on_time - probe->began_on_time) / ended;
    if (!is_steady(simulation, group, probe, on_time_share, blocks)) {
        const int64_t longer = probe->length < SATURATED_PROBE ? 4 * probe->length : LONGEST_PROBE;
        begin_probe(probe, group, now_ns, longer > probe->length ? longer : probe->length);
        return;
    }
    const double span_ns = now_ns - probe->began_ns;
    const bool keeps_up = group->arrival_gap_ns == 0 || on_time_share > FALLING_BEHIND;
    probe->served_share = keeps_up ? INFINITY : 1e9 * ended / span_ns / group->settings->rate_per_s;
    probe->failures_per_ns = (double)probe->failures / span_ns;
    probe->began_ns = now_ns;
    group->is_paused = true;
    if (pauses->work_done_ns > 0) {
        simulation->least_cpu_pace = pauses->on_cpu_ns / pauses->work_done_ns;
    }
}

double pauses_end(Pauses *pauses)
{
    Simulation *simulation = pauses->simulation;
    const double now_ns = simulation->clock.now_ns;
    double failures = 0;
    simulation->least_cpu_pace = pauses->on_cpu_ns = pauses->work_done_ns = 0;
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        Group *group = &simulation->groups[i];
        Probe *probe = &pauses->probes[i];
        if (group->is_paused) {
            const double paused_ns = now_ns - probe->began_ns;
            failures += probe->failures_per_ns * paused_ns;
            clients_resume(simulation, group, paused_ns > 0 ? paused_ns * probe->served_share : 0);
        }
        begin_probe(
            probe, group, now_ns,
            (int64_t)fmax(LEAST_PROBE, CYCLES_PER_PROBE * (double)group->settings->clients));
    }
    return failures;
}
