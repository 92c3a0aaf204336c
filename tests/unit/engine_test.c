/* The engine against queueing theory and against naive references. */
#include "support/check.h"

#include "base/memory.h"
#include "engine/estimate.h"
#include "engine/histogram.h"
#include "engine/latch.h"
#include "engine/processor.h"
#include "engine/random.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort.h>
#include <stdlib.h>

static gsl_rng *stream_for(uint32_t purpose)
{
    gsl_rng *stream = random_stream_new();
    random_stream_seed(stream, 1, 0, purpose);
    return stream;
}

enum { ALARMS = 50 };

typedef struct Alarm {
    Timer timer;
    double time_ns; /* infinite while it is not set */
    int32_t order;
    struct Alarm **last_fired;
} Alarm;

static void ring(void *owner)
{
    Alarm *alarm = owner;
    *alarm->last_fired = alarm;
}

static Alarm *earliest_by_scan(Alarm *alarms)
{
    Alarm *earliest = alarms;
    for (Alarm *alarm = alarms; alarm < alarms + ALARMS; alarm++) {
        if (alarm->time_ns < earliest->time_ns ||
            (alarm->time_ns == earliest->time_ns && alarm->order < earliest->order)) {
            earliest = alarm;
        }
    }
    return isinf(earliest->time_ns) ? NULL : earliest;
}

static void timers_fire_by_time_then_by_when_they_were_set(void **state)
{
    (void)state;
    gsl_rng *random = stream_for(0);
    Clock clock = {0};
    Alarm alarms[ALARMS];
    Alarm *fired = NULL;
    for (int32_t i = 0; i < ALARMS; i++) {
        alarms[i] = (Alarm){{.fire = ring, .owner = &alarms[i]}, INFINITY, 0, &fired};
    }
    for (int32_t step = 0; step < 100000; step++) {
        Alarm *alarm = &alarms[gsl_rng_uniform_int(random, ALARMS)];
        const unsigned long action = gsl_rng_uniform_int(random, 4);
        if (action == 0) {
            Alarm *expected = earliest_by_scan(alarms);
            assert_int_equal(clock_step(&clock), expected != NULL);
            if (expected != NULL) {
                assert_ptr_equal(fired, expected);
                assert_near(clock.now_ns, expected->time_ns, 0);
                expected->time_ns = INFINITY;
            }
            continue;
        }
        timer_cancel(&alarm->timer);
        alarm->time_ns = INFINITY;
        if (action > 1) {
            alarm->time_ns = clock.now_ns + (double)gsl_rng_uniform_int(random, 5);
            alarm->order = step;
            clock_at(&clock, &alarm->timer, alarm->time_ns);
        }
    }
    clock_free(&clock);
    gsl_rng_free(random);
}

/* Customers who think, then use `cpus` shared CPUs, then perhaps a single shared server. */
typedef struct Network Network;

typedef struct {
    Timer timer;
    Network *network;
    double arrived_ns;
    Waiter waiter;
} Customer;

struct Network {
    Clock clock;
    Processor processor;
    Latch latch;
    gsl_rng *random;
    double cpus;
    double think_ns;
    double cpu_ns;
    double server_ns;
    Timer arrival;
    WaitQueue spare_customers;
    Histogram *responses;
};

enum { CUSTOMERS = 500, COMPLETIONS = 300000 };

static void share_cpus(void *owner, const int32_t *jobs, double *pace_ns)
{
    const Network *network = owner;
    pace_ns[0] = fmax(1, jobs[0] / network->cpus);
    pace_ns[1] = jobs[1];
}

static double draw(const Network *network, double mean)
{
    return gsl_ran_exponential(network->random, mean);
}

static void record_response(const Customer *customer)
{
    histogram_add(customer->network->responses,
                  customer->network->clock.now_ns - customer->arrived_ns);
}

static Customer *open_network(Network *network)
{
    network->random = stream_for(1);
    network->responses = NEW(Histogram, 1);
    processor_init(&network->processor, &network->clock, share_cpus, network);
    Customer *customers = NEW(Customer, CUSTOMERS);
    for (int32_t i = 0; i < CUSTOMERS; i++) {
        customers[i] = (Customer){
            .timer.owner = &customers[i], .network = network, .waiter.owner = &customers[i]};
        wait_queue_push(&network->spare_customers, &customers[i].waiter);
    }
    return customers;
}

/* The mean response time. */
static double run_and_close(Network *network, Customer *customers)
{
    while (network->responses->count < COMPLETIONS) {
        assert_true(clock_step(&network->clock));
    }
    const double response_ns = histogram_mean_ns(network->responses);
    processor_free(&network->processor);
    clock_free(&network->clock);
    gsl_rng_free(network->random);
    free(network->responses);
    free(customers);
    return response_ns;
}

static Customer *next_arrival(Network *network)
{
    Customer *customer = wait_queue_pop(&network->spare_customers);
    assert_non_null(customer);
    customer->arrived_ns = network->clock.now_ns;
    clock_after(&network->clock, &network->arrival, draw(network, network->think_ns));
    return customer;
}

static void depart(void *owner)
{
    Customer *customer = owner;
    record_response(customer);
    wait_queue_push(&customer->network->spare_customers, &customer->waiter);
}

static void arrive_at_cpus(void *owner)
{
    Network *network = owner;
    Customer *customer = next_arrival(network);
    customer->timer.fire = depart;
    processor_run(&network->processor, 0, draw(network, network->cpu_ns), &customer->timer);
}

static double erlang_c_response(int32_t servers, double service_ns, double gap_ns)
{
    const double load = service_ns / gap_ns;
    double blocking = 1;
    for (int32_t k = 1; k <= servers; k++) {
        blocking = load * blocking / (k + load * blocking);
    }
    const double waiting = blocking / (1 - load / servers * (1 - blocking));
    return service_ns + waiting * service_ns / (servers - load);
}

static void shared_cpus_respond_as_m_m_1_and_m_m_c(void **state)
{
    (void)state;
    for (int32_t cpus = 1; cpus <= 16; cpus *= 4) {
        Network network = {.cpus = cpus, .cpu_ns = 700.0 * cpus, .think_ns = 1000};
        Customer *customers = open_network(&network);
        network.arrival = (Timer){.fire = arrive_at_cpus, .owner = &network};
        clock_at(&network.clock, &network.arrival, 0);
        assert_near(run_and_close(&network, customers),
                    erlang_c_response(cpus, network.cpu_ns, network.think_ns), 0.03);
    }
}

static void leave_latch(void *owner)
{
    latch_release(&((Customer *)owner)->network->latch);
    depart(owner);
}

static void hold_latch(void *owner)
{
    Customer *customer = owner;
    customer->timer.fire = leave_latch;
    clock_after(&customer->network->clock, &customer->timer, customer->network->server_ns);
}

static void arrive_at_latch(void *owner)
{
    Network *network = owner;
    Customer *customer = next_arrival(network);
    if (latch_acquire(&network->latch, &customer->waiter)) {
        hold_latch(customer);
    }
}

static void a_latch_that_wakes_at_once_responds_as_m_d_1(void **state)
{
    (void)state;
    Network network = {.server_ns = 700, .think_ns = 1000};
    Customer *customers = open_network(&network);
    latch_init(&network.latch, &network.clock, 0, hold_latch);
    network.arrival = (Timer){.fire = arrive_at_latch, .owner = &network};
    clock_at(&network.clock, &network.arrival, 0);
    assert_near(run_and_close(&network, customers), 700 * (1 + 0.7 / (2 * 0.3)), 0.03);
}

static void count_grant(void *owner)
{
    (*(int32_t *)owner)++;
}

static void a_woken_sleeper_can_lose_to_a_newcomer_and_queues_again(void **state)
{
    (void)state;
    Clock clock = {0};
    Latch latch;
    int32_t grants[3] = {0};
    Waiter first = {.owner = &grants[0]};
    Waiter second = {.owner = &grants[1]};
    Waiter runner = {.owner = &grants[2]};
    latch_init(&latch, &clock, 5000, count_grant);
    assert_true(latch_acquire(&latch, &runner));
    assert_false(latch_acquire(&latch, &first));
    assert_false(latch_acquire(&latch, &second));
    latch_release(&latch);
    assert_true(latch_acquire(&latch, &runner));
    assert_true(clock_step(&clock));
    assert_false(clock_step(&clock));
    assert_int_equal(grants[0] + grants[1], 0);
    latch_release(&latch);
    assert_true(clock_step(&clock));
    assert_int_equal(grants[0], 0);
    assert_int_equal(grants[1], 1);
    assert_near(clock.now_ns, 10000, 0);
    clock_free(&clock);
}

static void visit_cpus(void *owner);

static void think(void *owner)
{
    Customer *customer = owner;
    Network *network = customer->network;
    record_response(customer);
    customer->timer.fire = visit_cpus;
    clock_after(&network->clock, &customer->timer, draw(network, network->think_ns));
}

static void visit_server(void *owner)
{
    Customer *customer = owner;
    Network *network = customer->network;
    customer->timer.fire = think;
    processor_run(&network->processor, 1, draw(network, network->server_ns), &customer->timer);
}

static void visit_cpus(void *owner)
{
    Customer *customer = owner;
    Network *network = customer->network;
    customer->arrived_ns = network->clock.now_ns;
    customer->timer.fire = visit_server;
    processor_run(&network->processor, 0, draw(network, network->cpu_ns), &customer->timer);
}

/* Reiser and Lavenberg's exact recursion, with a load-dependent station for the CPUs. */
static double mean_value_response(const Network *network, int32_t population)
{
    double at_cpus[CUSTOMERS + 1] = {1};
    double at_server = 0;
    double response_ns = 0;
    for (int32_t n = 1; n <= population; n++) {
        double cpus_ns = 0;
        for (int32_t k = 1; k <= n; k++) {
            cpus_ns += k * network->cpu_ns / fmin(k, network->cpus) * at_cpus[k - 1];
        }
        const double server_ns = network->server_ns * (1 + at_server);
        response_ns = cpus_ns + server_ns;
        const double rate = n / (network->think_ns + response_ns);
        double occupied = 0;
        for (int32_t k = n; k >= 1; k--) {
            at_cpus[k] = rate * network->cpu_ns / fmin(k, network->cpus) * at_cpus[k - 1];
            occupied += at_cpus[k];
        }
        at_cpus[0] = 1 - occupied;
        at_server = rate * server_ns;
    }
    return response_ns;
}

static void a_closed_network_responds_as_mean_value_analysis_says(void **state)
{
    (void)state;
    for (int32_t population = 2; population <= 32; population *= 4) {
        Network network = {.cpus = 4, .think_ns = 2000, .cpu_ns = 1000, .server_ns = 220};
        Customer *customers = open_network(&network);
        for (int32_t i = 0; i < population; i++) {
            visit_cpus(&customers[i]);
        }
        assert_near(run_and_close(&network, customers), mean_value_response(&network, population),
                    0.015);
    }
}

static void a_cancelled_job_leaves_its_share_to_the_others(void **state)
{
    (void)state;
    Network network = {.cpus = 1};
    Alarm *fired = NULL;
    Alarm kept = {.timer = {.fire = ring, .owner = &kept}, .last_fired = &fired};
    Alarm dropped = {.timer = {.fire = ring, .owner = &dropped}, .last_fired = &fired};
    Alarm pause = {.timer = {.fire = ring, .owner = &pause}, .last_fired = &fired};
    processor_init(&network.processor, &network.clock, share_cpus, &network);
    processor_run(&network.processor, 0, 100, &kept.timer);
    processor_run(&network.processor, 0, 50, &dropped.timer);
    clock_at(&network.clock, &pause.timer, 40);
    assert_false(processor_cancel(&network.processor, &pause.timer));
    assert_true(clock_step(&network.clock));
    assert_true(processor_cancel(&network.processor, &dropped.timer));
    assert_true(clock_step(&network.clock));
    assert_ptr_equal(fired, &kept);
    assert_near(network.clock.now_ns, 120, 1e-12);
    assert_false(clock_step(&network.clock));
    processor_free(&network.processor);
    clock_free(&network.clock);
}

static void quantiles_match_a_sort_even_with_a_rare_slow_mode(void **state)
{
    (void)state;
    enum { SAMPLES = 50000 };
    gsl_rng *random = stream_for(2);
    double *samples = NEW(double, SAMPLES);
    Histogram *halves = NEW(Histogram, 2);
    histogram_add(&halves[0], 1e12);
    histogram_clear(&halves[0]);
    for (int32_t i = 0; i < SAMPLES; i++) {
        samples[i] = gsl_ran_exponential(random, gsl_rng_uniform(random) < 0.008 ? 1e9 : 5e4);
        histogram_add(&halves[i % 2], samples[i]);
    }
    histogram_merge(&halves[0], &halves[1]);
    gsl_sort(samples, 1, SAMPLES);
    const double shares[] = {0.1, 0.5, 0.95, 0.99, 0.999, 1};
    for (int32_t i = 0; i < LENGTH_OF(shares); i++) {
        assert_near(histogram_quantile_ns(halves, shares[i]),
                    samples[lround(shares[i] * SAMPLES) - 1], 0.016);
    }
    free(halves);
    free(samples);
    gsl_rng_free(random);
}

static void intervals_cover_the_truth_nineteen_times_in_twenty(void **state)
{
    (void)state;
    enum { TRIALS = 2000 };
    gsl_rng *random = stream_for(3);
    for (int32_t parts = 4; parts <= 100; parts *= 5) {
        double covered = 0;
        for (int32_t trial = 0; trial < TRIALS; trial++) {
            BatchSeries series = {0};
            for (int32_t i = 0; i < parts; i++) {
                batch_series_add(&series, 100, gsl_ran_gamma(random, 100, 0.5));
            }
            const Estimate estimate = batch_series_estimate(&series);
            covered += fabs(estimate.value - 2) <= estimate.half_width ? 1 : 0;
        }
        assert_between(covered / TRIALS, 0.93, 0.97);
    }
    gsl_rng_free(random);
}

static unsigned long first_number(uint64_t seed, uint32_t replication, uint32_t purpose)
{
    gsl_rng *stream = random_stream_new();
    random_stream_seed(stream, seed, replication, purpose);
    const unsigned long number = gsl_rng_get(stream);
    gsl_rng_free(stream);
    return number;
}

static void streams_differ_in_every_part_of_their_name(void **state)
{
    (void)state;
    assert_int_equal(first_number(1, 2, 3), first_number(1, 2, 3));
    assert_int_not_equal(first_number(0, 0, 0), first_number(1, 0, 0));
    assert_int_not_equal(first_number(1, 0, 0), first_number(1 + (UINT64_C(1) << 32U), 0, 0));
    assert_int_not_equal(first_number(1, 0, 1), first_number(1, 1, 0));
}

static void jitter_has_mean_one_and_the_spread_asked_for(void **state)
{
    (void)state;
    Jitter jitter;
    jitter_init(&jitter, 0.2);
    double sum = 0;
    double squares = 0;
    for (int32_t i = 0; i < JITTER_QUANTILES; i++) {
        sum += jitter.factors[i];
        squares += (jitter.factors[i] - 1) * (jitter.factors[i] - 1);
    }
    assert_near(sum / JITTER_QUANTILES, 1, 1e-12);
    assert_near(sqrt(squares / JITTER_QUANTILES), 0.2, 0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timers_fire_by_time_then_by_when_they_were_set),
        cmocka_unit_test(shared_cpus_respond_as_m_m_1_and_m_m_c),
        cmocka_unit_test(a_latch_that_wakes_at_once_responds_as_m_d_1),
        cmocka_unit_test(a_woken_sleeper_can_lose_to_a_newcomer_and_queues_again),
        cmocka_unit_test(a_closed_network_responds_as_mean_value_analysis_says),
        cmocka_unit_test(a_cancelled_job_leaves_its_share_to_the_others),
        cmocka_unit_test(quantiles_match_a_sort_even_with_a_rare_slow_mode),
        cmocka_unit_test(intervals_cover_the_truth_nineteen_times_in_twenty),
        cmocka_unit_test(streams_differ_in_every_part_of_their_name),
        cmocka_unit_test(jitter_has_mean_one_and_the_spread_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
