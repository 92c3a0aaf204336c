/* M/M/1 in SimGrid: two actors and a semaphore. The argument is simgrid-platform.xml. */
#include "queue.h"

#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <simgrid/semaphore.h>

typedef struct {
    Queue *queue;
    sg_sem_t waiting;
} Model;

static void arrive(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    const Model *model = sg_actor_self_get_data();
    while (model->queue->arrived < CUSTOMERS) {
        sg_actor_sleep_for(draw_gap(model->queue));
        queue_enter(model->queue, simgrid_get_clock());
        sg_sem_release(model->waiting);
    }
}

static void serve(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    const Model *model = sg_actor_self_get_data();
    while (model->queue->served < CUSTOMERS) {
        sg_sem_acquire(model->waiting);
        sg_actor_sleep_for(draw_service(model->queue));
        queue_leave(model->queue, simgrid_get_clock());
    }
}

static void simulate(Queue *queue)
{
    Model model = {.queue = queue, .waiting = sg_sem_init(0)};
    sg_host_t host = sg_host_by_name("host");
    sg_actor_set_data(sg_actor_create("arrivals", host, arrive, 0, NULL), &model);
    sg_actor_set_data(sg_actor_create("server", host, serve, 0, NULL), &model);
    simgrid_run();
    sg_sem_destroy(model.waiting);
}

int main(int argc, char **argv)
{
    simgrid_init(&argc, argv);
    if (argc != 2) {
        return EXIT_FAILURE;
    }
    simgrid_load_platform(argv[1]);
    return queue_time(simulate);
}
