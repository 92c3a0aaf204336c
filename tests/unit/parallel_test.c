#include "study/parallel.h"
#include "support/check.h"

#include <stdatomic.h>
#include <unistd.h>

enum { JOB_COUNT = 1000, FIRST_BAD_JOB = 300 };

typedef struct {
    int32_t runs[JOB_COUNT];
    int32_t first_bad;
    atomic_int arrived;
} Jobs;

static bool count_run(void *context, int32_t index, Error *error)
{
    Jobs *jobs = context;
    jobs->runs[index]++;
    return index < jobs->first_bad || error_set(error, ERROR_INPUT, "job %d", index);
}

static void every_job_runs_once(void **state)
{
    (void)state;
    for (int32_t threads = 0; threads <= 9; threads += 3) {
        Jobs jobs = {.first_bad = JOB_COUNT};
        Error error = {0};
        assert_true(parallel_run((Workers){threads, NULL}, JOB_COUNT, count_run, &jobs, &error));
        for (int32_t i = 0; i < JOB_COUNT; i++) {
            assert_int_equal(jobs.runs[i], 1);
        }
    }
}

static void the_first_failure_is_reported_and_ends_the_run(void **state)
{
    (void)state;
    for (int32_t threads = 1; threads <= 8; threads++) {
        Jobs jobs = {.first_bad = FIRST_BAD_JOB};
        Error error = {0};
        assert_false(parallel_run((Workers){threads, NULL}, JOB_COUNT, count_run, &jobs, &error));
        assert_string_equal(error.message, "job 300");
        assert_int_equal(jobs.runs[FIRST_BAD_JOB + threads], 0);
    }
}

static bool meet_the_other(void *context, int32_t index, Error *error)
{
    (void)index;
    (void)error;
    Jobs *jobs = context;
    jobs->arrived++;
    while (jobs->arrived < 2) {
    }
    return true;
}

/* On one thread this would never end. */
static void jobs_run_at_the_same_time(void **state)
{
    (void)state;
    Jobs jobs = {0};
    Error error = {0};
    alarm(60);
    assert_true(parallel_run((Workers){2, NULL}, 2, meet_the_other, &jobs, &error));
    alarm(0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_job_runs_once),
        cmocka_unit_test(the_first_failure_is_reported_and_ends_the_run),
        cmocka_unit_test(jobs_run_at_the_same_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
