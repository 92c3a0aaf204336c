#include "simulate/stations.h"

#include "simulate/disk.h"
#include "simulate/waiting.h"

static void begin_batch(BatchQueue *queue)
{
    queue->serving = queue->next;
    queue->next = (WaitQueue){0};
    if (queue->serving.first != NULL) {
        clock_after(queue->clock, &queue->served, queue->batch_ns);
    }
}

static void end_batch(void *owner)
{
    BatchQueue *queue = owner;
    while (queue->serving.first != NULL) {
        wake(wait_queue_pop(&queue->serving));
    }
    begin_batch(queue);
}

void batch_queues_init(Simulation *simulation)
{
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        BatchQueue *queue = &simulation->batches[resource];
        *queue = (BatchQueue){.clock = &simulation->clock,
                              .batch_ns = simulation->setup->contention.stations[resource].unit_ns,
                              .served = {.fire = end_batch, .owner = queue}};
    }
}

static bool join_batch(Client *client, Resource resource)
{
    BatchQueue *queue = &client->simulation->batches[resource];
    if (client->simulation->lone || queue->batch_ns <= 0) {
        return spend_off_cpu(client, queue->batch_ns, resource, 0);
    }
    wait_begin(client, resource, 0);
    wait_queue_push(&queue->next, &client->queued);
    if (queue->served.heap == NULL) {
        begin_batch(queue);
    }
    return true;
}

bool station_visit(Client *client, Resource resource, double units)
{
    Simulation *simulation = client->simulation;
    const Station *station = &simulation->setup->contention.stations[resource];
    if (station->kind == SERVICE_DELAY) {
        return spend_off_cpu(client, units, resource, 0);
    }
    if (station->kind == SERVICE_DISK) {
        return disk_visit(client, resource, units);
    }
    if (station->kind == SERVICE_BATCHES) {
        return join_batch(client, resource);
    }
    if (units * station->unit_ns <= 0) {
        return false;
    }
    wait_begin(client, resource, units * client->jitter * station->unit_ns);
    processor_run(&simulation->processor, station->lane, units * client->jitter, &client->resume);
    return true;
}

double stations_cpu_ns(const Contention *contention, const Step *step)
{
    double ns = 0;
    for (int32_t lane = LANE_LOCKS + 1; step->resources != 0 && lane < LANE_COUNT; lane++) {
        const Station *station = &contention->lanes[lane];
        ns += step->units[station->resource] * station->unit_ns;
    }
    return ns;
}
