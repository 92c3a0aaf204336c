/* The M/M/1 queue that every engine is timed on. Each program prints the mean time in the system,
 * which theory puts at 10, and the CPU seconds that the simulation took. */
#ifndef PARTSIM_BENCHMARKS_QUEUE_H
#define PARTSIM_BENCHMARKS_QUEUE_H

#include <gsl/gsl_randist.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* At a load of 0.9, a queue this long has a chance of 1e-187. */
enum { CUSTOMERS = 1000000, LONGEST_QUEUE = 4096 };

typedef struct {
    gsl_rng *random;
    uint32_t arrived;
    uint32_t served;
    double total_time;
    double arrival_times[LONGEST_QUEUE];
} Queue;

static inline double draw_gap(const Queue *queue)
{
    return gsl_ran_exponential(queue->random, 1 / 0.9);
}

static inline double draw_service(const Queue *queue)
{
    return gsl_ran_exponential(queue->random, 1);
}

static inline void queue_enter(Queue *queue, double now)
{
    queue->arrival_times[queue->arrived++ % LONGEST_QUEUE] = now;
}

static inline void queue_leave(Queue *queue, double now)
{
    queue->total_time += now - queue->arrival_times[queue->served++ % LONGEST_QUEUE];
}

static inline int queue_time(void (*simulate)(Queue *queue))
{
    Queue queue = {.random = gsl_rng_alloc(gsl_rng_taus2)};
    const clock_t start = clock();
    simulate(&queue);
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    gsl_rng_free(queue.random);
    return printf("%f %f\n", queue.total_time / CUSTOMERS, seconds) > 0 ? EXIT_SUCCESS
                                                                        : EXIT_FAILURE;
}

#endif
