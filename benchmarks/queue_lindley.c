/* M/M/1 with no events at all, by Lindley's recursion: the least that any engine could take. */
#include "queue.h"

static void simulate(Queue *queue)
{
    double time_in_system = 0;
    for (int32_t customer = 0; customer < CUSTOMERS; customer++) {
        const double wait = time_in_system - draw_gap(queue);
        time_in_system = (wait > 0 ? wait : 0) + draw_service(queue);
        queue->total_time += time_in_system;
    }
}

int main(void)
{
    return queue_time(simulate);
}
