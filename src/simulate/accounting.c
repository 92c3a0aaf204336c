#include "simulate/accounting.h"

#include <math.h>

static bool chooses_its_span(const Scenario *scenario)
{
    return scenario->run.duration_ns == 0 && scenario->event_count == 0;
}

static void count(Tally *tally, const Client *client)
{
    const double latency_ns = client->ended_ns - client->started_ns;
    const int64_t weight = client->simulation->weight;
    client->group->counted_ns += latency_ns * (double)weight;
    if (client->outcome == FAILURE_REFUSED || client->trace->has_commands) {
        tally_note_commands(tally, client->script, client->trace->assumed,
                            client->outcome == FAILURE_REFUSED ? client->refusal : NULL);
    }
    tally_transaction(tally, client->group->index, client->script, client->outcome, latency_ns,
                      client->has_waited ? client->wait_ns : NULL, weight);
}

/* The time of such a run is known when it begins, and it leaves the server to the others. */
static bool is_long_wait(const Client *client)
{
    const Simulation *simulation = client->simulation;
    const Scenario *scenario = simulation->scenario;
    const Group *group = client->group;
    const bool is_open = group->arrival_gap_ns > 0;
    return chooses_its_span(scenario) && !group->pooled &&
           (is_open || scenario->group_count == 1) && scenario->server.statement_timeout_ns == 0 &&
           client->trace->wait_ns > simulation->long_run_ns;
}

void account_for_run(Client *client)
{
    const Simulation *simulation = client->simulation;
    if (client->drawn_ns <= simulation->measured_from_ns) {
        if (is_long_wait(client)) {
            return;
        }
        client->group->carried_in_ns += client->ended_ns - client->started_ns;
    }
    count(simulation->tally, client);
}

double accounting_owed_ns(const Simulation *simulation)
{
    const double now_ns = simulation->clock.now_ns;
    double owed_ns = 0;
    for (int32_t i = 0; i < simulation->client_count; i++) {
        const Client *client = &simulation->clients[i];
        if (!client->is_running || client->group->arrival_gap_ns > 0 || !is_long_wait(client)) {
            continue;
        }
        owed_ns += fmax(0, client->drawn_ns + client->trace->wait_ns - now_ns);
    }
    return owed_ns / simulation->client_count;
}

/* An open load shows only after a whole wait whether it has clients enough. */
static bool is_provided_for(const Client *client)
{
    const Simulation *simulation = client->simulation;
    return is_long_wait(client) &&
           (client->group->arrival_gap_ns == 0 ||
            simulation->measured_until_ns - simulation->measured_from_ns > client->trace->wait_ns);
}

/* Of the runs in progress, or after the end, of the stragglers. */
static double unfinished_share(const Simulation *simulation, const Group *group)
{
    double unfinished_ns = 0;
    double longest_ns = 0;
    for (int32_t i = 0; i < simulation->client_count; i++) {
        const Client *client = &simulation->clients[i];
        if (client->group == group && (client->is_running || client->is_straggler) &&
            !is_provided_for(client)) {
            const double until_ns =
                client->is_running ? simulation->clock.now_ns : client->ended_ns;
            unfinished_ns += until_ns - client->started_ns;
            longest_ns = fmax(longest_ns, until_ns - client->started_ns);
        }
    }
    return longest_ns > simulation->long_run_ns
               ? (unfinished_ns - group->carried_in_ns) / (unfinished_ns + group->counted_ns)
               : 0;
}

static bool has_run_every_script(const Group *group, const Tally *tally)
{
    for (int32_t i = 0; i < group->deck.suit_count; i++) {
        const FlowTally *flow = &tally->scripts[group->deck.suits[i].script];
        if (flow->latencies.count + flow->errors == 0) {
            return false;
        }
    }
    return true;
}

bool accounting_is_complete(const Simulation *simulation)
{
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        const Group *group = &simulation->groups[i];
        /* The runs in progress have taken about half of their time. */
        if (!has_run_every_script(group, simulation->tally) ||
            unfinished_share(simulation, group) > MOST_UNFINISHED_SHARE / 4) {
            return false;
        }
    }
    return true;
}

bool accounting_is_far_off(const Simulation *simulation)
{
    bool is_far_off = false;
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        is_far_off |= unfinished_share(simulation, &simulation->groups[i]) > MOST_UNFINISHED_SHARE;
    }
    return is_far_off;
}

void accounting_mark_stragglers(Simulation *simulation)
{
    for (int32_t i = 0; i < simulation->client_count; i++) {
        simulation->clients[i].is_straggler = simulation->clients[i].is_running;
    }
}

void accounting_settle(const Simulation *simulation, Tally *tally)
{
    for (int32_t i = 0; i < simulation->client_count; i++) {
        const Client *client = &simulation->clients[i];
        if (client->is_straggler && is_long_wait(client) &&
            client->drawn_ns > simulation->measured_from_ns) {
            count(tally, client);
        }
    }
    tally_extend_batch(tally);
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        if (!tally->overloaded[i]) {
            tally->unfinished_share =
                fmax(tally->unfinished_share, unfinished_share(simulation, &simulation->groups[i]));
        }
    }
}
