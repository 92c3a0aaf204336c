#include "simulate/disk.h"

#include "simulate/waiting.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* Beyond so many chances to miss, the count of requests hardly varies. */
enum { MOST_TRIALS = 100000 };

static const Storage *storage_of(const Simulation *simulation)
{
    return &simulation->epochs.cluster->storage;
}

static void set_pace(void *owner, const int32_t *jobs, double *pace_ns)
{
    pace_ns[0] = fmax(1, jobs[0] / storage_of(owner)->disk_parallelism);
}

void disk_init(Simulation *simulation)
{
    processor_init(&simulation->disk, &simulation->clock, set_pace, simulation);
}

bool disk_visit(Client *client, Resource resource, double alone_ns)
{
    Simulation *simulation = client->simulation;
    if (simulation->lone || alone_ns <= 0) {
        const double pace = fmax(1, 1 / storage_of(simulation)->disk_parallelism);
        return spend_off_cpu(client, alone_ns * pace, resource, 0);
    }
    wait_begin(client, resource, 0);
    processor_run(&simulation->disk, 0, alone_ns, &client->resume);
    return true;
}

/* A binomial count with the mean and the variance of the statement's. */
static double draw_requests(gsl_rng *random, const StatementReads *reads)
{
    const double chance = 1 - reads->variance / reads->requests;
    const double trials = fmin(MOST_TRIALS, ceil(reads->requests / fmax(chance, 1e-3)));
    return reads->requests >= trials
               ? reads->requests
               : gsl_ran_binomial(random, reads->requests / trials, (unsigned)trials);
}

bool disk_read_pages(Client *client)
{
    const StatementReads *reads = &client->cluster->storage.statements[client->unread->id];
    client->unread = NULL;
    return reads->requests > 0 &&
           disk_visit(client, RESOURCE_DATA_READ,
                      reads->wait_ns / reads->requests *
                          draw_requests(client->group->streams[STREAM_JITTER], reads));
}

bool disk_write_pages(Client *client)
{
    client->owes_writes = false;
    return disk_visit(client, RESOURCE_DATA_WRITE,
                      client->cluster->storage.scripts[client->script].write_wait_ns);
}
