#include "study/parallel.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/progress.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

/* Without a size, a thread's stack follows `ulimit -s`, which may be far too small. */
enum { THREAD_STACK_BYTES = 8 << 20 };

typedef struct {
    Job job;
    void *context;
    int32_t count;
    Progress *progress;
    pthread_mutex_t mutex; /* guards what follows */
    int32_t next;
    int32_t failed; /* the lowest index that failed, or `count` */
    Error *error;
} Queue;

static bool take_job(Queue *queue, int32_t *index)
{
    pthread_mutex_lock(&queue->mutex);
    const bool found = queue->next < queue->count && queue->failed == queue->count;
    *index = queue->next;
    queue->next += found ? 1 : 0;
    pthread_mutex_unlock(&queue->mutex);
    return found;
}

static void record_failure(Queue *queue, int32_t index, const Error *error)
{
    pthread_mutex_lock(&queue->mutex);
    if (index < queue->failed) {
        queue->failed = index;
        *queue->error = *error;
    }
    pthread_mutex_unlock(&queue->mutex);
}

static void *work(void *shared)
{
    Queue *queue = shared;
    Error error = {0};
    int32_t index = 0;
    while (take_job(queue, &index)) {
        if (interrupt_check(&error) && queue->job(queue->context, index, &error)) {
            progress_advance(queue->progress, 1);
        } else {
            record_failure(queue, index, &error);
        }
    }
    return NULL;
}

/* A thread that cannot start is no failure: the others do its share. */
static int32_t start_threads(pthread_t *threads, int32_t wanted, Queue *queue)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    int32_t started = 0;
    while (started < wanted && pthread_create(&threads[started], &attributes, work, queue) == 0) {
        started++;
    }
    pthread_attr_destroy(&attributes);
    return started;
}

bool parallel_run(Workers workers, int32_t count, Job job, void *context, Error *error)
{
    Queue queue = {
        .job = job,
        .context = context,
        .count = count,
        .progress = workers.label != NULL ? progress_start(workers.label, count) : NULL,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .failed = count,
        .error = error,
    };
    const int32_t useful = workers.threads < count ? workers.threads : count;
    const int32_t others = useful > 1 ? useful - 1 : 0;
    pthread_t *threads = NEW(pthread_t, others);
    const int32_t started = start_threads(threads, others, &queue);
    work(&queue);
    for (int32_t i = 0; i < started; i++) {
        pthread_join(threads[i], NULL);
    }
    free(threads);
    progress_finish(queue.progress);
    pthread_mutex_destroy(&queue.mutex);
    return queue.failed == count;
}

int32_t parallel_cpu_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}
