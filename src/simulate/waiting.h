/* How a transaction lets time pass, and to which resource that time is put down. */
#ifndef PARTSIM_SIMULATE_WAITING_H
#define PARTSIM_SIMULATE_WAITING_H

#include "simulate/state.h"
#include "simulate/timeline.h"

static inline void wait_add(Client *client, Resource resource, double duration_ns)
{
    client->wait_ns[resource] += duration_ns;
    client->has_waited = true;
}

/* `free_ns` of what follows is not waiting: it would pass on an idle machine too. */
static inline void wait_begin(Client *client, Resource resource, double free_ns)
{
    const Simulation *simulation = client->simulation;
    client->waiting = resource;
    client->wait_began_ns = simulation->clock.now_ns + free_ns;
    if (simulation->timeline != NULL && resource != RESOURCE_NONE) {
        timeline_count_waiter(simulation->timeline, resource, 1, simulation->clock.now_ns);
    }
}

static inline void wait_end(Client *client)
{
    if (client->waiting == RESOURCE_NONE) {
        return;
    }
    const Simulation *simulation = client->simulation;
    const double now_ns = simulation->clock.now_ns;
    if (now_ns > client->wait_began_ns) {
        wait_add(client, client->waiting, now_ns - client->wait_began_ns);
    }
    if (simulation->timeline != NULL) {
        timeline_count_waiter(simulation->timeline, client->waiting, -1, now_ns);
    }
    client->waiting = RESOURCE_NONE;
}

/* Both are true if the client must now wait for its `resume` timer. */
static inline bool spend_off_cpu(Client *client, double duration_ns, Resource resource,
                                 double free_ns)
{
    Simulation *simulation = client->simulation;
    if (duration_ns <= 0) {
        return false;
    }
    if (simulation->lone) {
        client->owed_ns += duration_ns;
        if (resource != RESOURCE_NONE) {
            wait_add(client, resource, duration_ns - free_ns);
        }
        return false;
    }
    wait_begin(client, resource, free_ns);
    clock_after(&simulation->clock, &client->resume, duration_ns);
    return true;
}

static inline bool spend_on_cpu(Client *client, double work_ns)
{
    Simulation *simulation = client->simulation;
    if (work_ns <= 0) {
        return false;
    }
    if (simulation->lone) {
        const Contention *contention = &simulation->setup->contention;
        const double free_cpus = contention->cpus - contention->background_cpus;
        client->owed_ns += free_cpus < 1 ? work_ns / free_cpus : work_ns;
        simulation->busy_cpu_ns += work_ns;
        return false;
    }
    processor_run(&simulation->processor, LANE_CPU, work_ns, &client->resume);
    return true;
}

/* Resumes a client that waits in a queue, after whatever is due now. */
static inline void wake(Client *client)
{
    clock_after(&client->simulation->clock, &client->resume, 0);
}

#endif
