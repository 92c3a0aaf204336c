/* M/M/1 through partsim's ordinary event queue: two events a customer. */
#include "engine/clock.h"
#include "queue.h"

typedef struct {
    Queue *queue;
    Clock clock;
    Timer arrival;
    Timer departure;
} Model;

static void arrive(void *owner)
{
    Model *model = owner;
    Queue *queue = model->queue;
    queue_enter(queue, model->clock.now_ns);
    if (queue->arrived < CUSTOMERS) {
        clock_after(&model->clock, &model->arrival, draw_gap(queue));
    }
    if (queue->arrived - queue->served == 1) {
        clock_after(&model->clock, &model->departure, draw_service(queue));
    }
}

static void depart(void *owner)
{
    Model *model = owner;
    Queue *queue = model->queue;
    queue_leave(queue, model->clock.now_ns);
    if (queue->served < queue->arrived) {
        clock_after(&model->clock, &model->departure, draw_service(queue));
    }
}

static void simulate(Queue *queue)
{
    Model model = {.queue = queue,
                   .arrival = {.fire = arrive, .owner = &model},
                   .departure = {.fire = depart, .owner = &model}};
    clock_after(&model.clock, &model.arrival, draw_gap(queue));
    while (clock_step(&model.clock)) {
    }
    clock_free(&model.clock);
}

int main(void)
{
    return queue_time(simulate);
}
