/* Clients, pools and open load, against queueing formulas. The work is all extra_cpu and
 * extra_wait, as a very fast CPU makes the modelled work vanish. */
#include "support/simulation.h"

static const char *const QUEUE = "[server]\n"
                                 "cores = 1\n"
                                 "max_connections = 1000\n"
                                 "cpu_speed = 1000\n"
                                 "[costs]\n"
                                 "jitter = 0\n"
                                 "wake_up = 0\n"
                                 "oversleep = 0\n"
                                 "neighbour_slowdown = 0\n"
                                 "wal_flush = 1ms\n"
                                 "[table t]\n"
                                 "[script work]\n"
                                 "sql = select 1\n"
                                 "[script rare]\n"
                                 "weight = 0\n"
                                 "sql = select pg_sleep(10)\n";

#define ONE_MS "work.extra_wait=1ms|"

static void one_client_at_a_rate_is_an_m_d_1_queue(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, QUEUE, ONE_MS "client.rate=700|run.precision=0.4%");
    assert_int_equal(result.status, STATUS_OK);
    assert_near(result.tps, 700, 0);
    assert_near(result.transactions / result.simulated_s, 700, 0.01);
    assert_near(result.latency_ms, 1 + 0.7 / (2 * 0.3), 0.03);
    assert_near(phase_ms(&result, "Client:Backlog"), result.latency_ms - 1, 0.001);
    result_free(&result);
}

/* Welch's queue with a set-up time s: the wait grows by (2s + rate s²) / (2 (1 + rate s)). */
static void a_client_that_slept_starts_late(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, QUEUE, ONE_MS "client.rate=500|costs.oversleep=2ms|run.precision=0.4%");
    assert_near(result.latency_ms, 1 + 0.5 / (2 * 0.5) + (4 + 0.5 * 4) / (2 * 2), 0.03);
    result_free(&result);
}

static void the_band_holds_the_noise_of_a_short_run(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, QUEUE, ONE_MS "client.rate=100|run.duration=5s|run.seed=3");
    assert_between(100, result.tps_low, result.tps_high);
    result_free(&result);
}

static void the_band_shows_a_collapse_that_lies_within_the_error(void **state)
{
    (void)state;
    Result result = {0};
    Result slower = {0};
    simulate_into(
        &result, "daily-partitions",
        "events.interval=1 day|run.date=2026-01-25|run.precision=5%|server.cpu_speed=0.8");
    simulate_into(
        &slower, "daily-partitions",
        "events.interval=1 day|run.date=2026-01-25|run.precision=5%|server.cpu_speed=0.52");
    assert_int_equal(result.status, STATUS_OK);
    assert_int_equal(slower.status, STATUS_OVERLOADED);
    assert_between(slower.tps, result.tps_low, result.tps_high);
    result_free(&result);
    result_free(&slower);
}

static void latency_under_a_limit_is_not_taken_from_the_ramp(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, QUEUE, ONE_MS "client.rate=1200|client.latency_limit=2s");
    assert_int_equal(result.status, STATUS_OVERLOADED);
    assert_near(result.p50_ms, 2000, 0.03);
    result_free(&result);
}

static void a_pool_of_one_is_the_same_queue(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, QUEUE,
                  ONE_MS "client.rate=700|client.clients=200|client.threads=1|client.pool_size=1|"
                         "run.precision=0.4%");
    assert_near(result.latency_ms, 1 + 0.7 / (2 * 0.3), 0.03);
    assert_near(phase_ms(&result, "Pool:Queue"), result.latency_ms - 1, 0.01);
    result_free(&result);
}

static void a_pool_caps_the_transactions_in_progress(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, QUEUE, ONE_MS "client.clients=2000|client.pool_size=5");
    assert_int_equal(result.status, STATUS_OK);
    assert_near(result.tps, 5000, 0.01);
    assert_near(result.latency_ms, 400, 0.01);
    assert_string_equal(result.bottleneck, "Pool:Queue");
    result_free(&result);
}

static void think_time_slows_a_closed_loop_but_is_not_latency(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, QUEUE, ONE_MS "client.clients=50|client.think_time=9ms");
    assert_near(result.tps, 5000, 0.02);
    assert_near(result.latency_ms, 1, 0.001);
    simulate_into(&result, QUEUE, "work.extra_cpu=1ms|client.clients=90|client.think_time=100ms");
    assert_between(result.tps_high, result.tps, 900 + result.tps_ci);
    result_free(&result);
}

static void overload_is_reported_instead_of_a_latency(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, QUEUE, ONE_MS "client.clients=10|client.rate=10300");
    assert_int_equal(result.status, STATUS_OVERLOADED);
    assert_between(result.tps, 9800, 10001);
    assert_true(isnan(result.p99_ms));
    simulate_into(&result, QUEUE, ONE_MS "client.clients=10|client.rate=9500");
    assert_int_equal(result.status, STATUS_OK);
    result_free(&result);
}

static void an_overloaded_backlog_grows_by_the_excess(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, QUEUE, ONE_MS "client.rate=2000|run.duration=20s|run.timeline_step=1s");
    assert_int_equal(result.status, STATUS_OVERLOADED);
    assert_int_equal(result.timeline_count, 20);
    assert_near(result.timeline[19].backlog, 20000, 0.04);
    assert_near(result.max_ms, 10000, 0.04);
    result_free(&result);
}

static void a_latency_limit_skips_what_cannot_be_served(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, QUEUE,
                  ONE_MS "client.rate=3000|client.latency_limit=10ms|run.duration=20s");
    assert_int_equal(result.status, STATUS_OVERLOADED);
    assert_near(result.transactions + result.skipped, 60000, 0.02);
    assert_between(result.max_ms, 10, 11.01);
    assert_between(result.late, 1, result.transactions);
    result_free(&result);
}

static void commits_share_a_flush(void **state)
{
    (void)state;
#define WRITE "work.sql=insert into t values (1)|"
    assert_near(simulated_tps(QUEUE, WRITE), 1000, 0.01);
    assert_near(simulated_tps(QUEUE, WRITE "client.clients=64"), 64 * 1000 / 2.0, 0.02);
    assert_between(simulated_tps(QUEUE, WRITE "server.synchronous_commit=off"), 1e5, INFINITY);
}

static void a_remote_client_pays_for_each_round_trip(void **state)
{
    (void)state;
    assert_near(simulated_tps(QUEUE, "work.sql=begin; select 1; commit|client.clients=6|"
                                     "client.host=remote|client.round_trip=1ms"),
                2000, 0.01);
}

static void a_shared_client_thread_is_a_ceiling(void **state)
{
    (void)state;
    assert_near(simulated_tps(QUEUE, "costs.client_statement=1s|server.cores=64|client.clients=32|"
                                     "client.threads=2"),
                2000, 0.02);
}

static void a_connection_is_replaced_once_in_each_lifetime(void **state)
{
    (void)state;
#define SLOW_CONNECT ONE_MS "costs.connect=4s|"
    assert_near(simulated_tps(QUEUE, SLOW_CONNECT "client.connect=on"), 200, 0.01);
    assert_near(simulated_tps(QUEUE, SLOW_CONNECT "client.connection_lifetime=40ms"), 900, 0.01);
}

static void groups_keep_their_own_loads(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result,
                  "[server]\ncpu_speed = 1000\n"
                  "[client api]\nclients = 20\nrate = 2000\nscripts = quick\n"
                  "[client batch]\nclients = 2\nscripts = slow\n"
                  "[script quick]\nsql = select 1\nextra_wait = 1ms\n"
                  "[script slow]\nsql = select pg_sleep(0.1)\n",
                  "");
    assert_near(result.groups[0].tps, 2000, 0.02);
    assert_near(result.groups[1].tps, 20, 0.01);
    assert_near(result.groups[1].p50_ms, 100, 0.01);
    assert_near(result.tps, result.groups[0].tps + result.groups[1].tps, 1e-9);
    result_free(&result);
}

static void a_rare_heavy_script_gets_its_share(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, QUEUE, ONE_MS "work.weight=10000|rare.weight=1");
    assert_near(result.tps, 10001 / 20.0, 0.005);
    assert_near(result.scripts[1].throughput.tps, 1 / 20.0, 0.005);
    assert_near(result.max_ms, 10000, 0.001);
    result_free(&result);
}

static void more_connections_than_the_server_allows_fail(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, QUEUE, ONE_MS "client.clients=11|server.max_connections=10");
    assert_int_equal(result.status, STATUS_FAILING);
    assert_non_null(strstr(result.reason, "max_connections"));
    result_free(&result);
}

static void a_statement_timeout_cuts_work_and_sleep_short(void **state)
{
    (void)state;
    Result result = {0};
#define TIMEOUT "server.statement_timeout=10ms|run.duration=1s|"
    simulate_into(&result, QUEUE, TIMEOUT "work.sql=select pg_sleep(5)");
    assert_int_equal(result.status, STATUS_FAILING);
    assert_near(result.errors, 100, 0.02);
    simulate_into(&result, QUEUE, TIMEOUT "work.extra_cpu=1s|client.clients=3");
    assert_near(result.errors, 300, 0.02);
    assert_near(result.tps, 0, 0);
    result_free(&result);
}

static void a_run_in_which_nothing_ends_gives_no_tps(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, QUEUE, "work.extra_wait=1s|run.duration=10ms");
    assert_true(isnan(result.tps));
    assert_true(warns_of(&result, "run.duration"));
    result_free(&result);
}

static void assert_refused(const char *settings, const char *words)
{
    Result result;
    Error error = {0};
    assert_false(try_simulation(QUEUE, settings, &result, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    assert_non_null(strstr(error.message, words));
    result_free(&result);
}

static void a_run_that_cannot_end_is_diagnosed(void **state)
{
    (void)state;
    assert_refused(ONE_MS "run.duration=365 days|run.exact=on", "run.max_events");
    assert_refused("work.sql=\\sleep 0|run.duration=1s", "no progress");
    assert_refused("work.sql=\\sleep 0", "no progress");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_client_at_a_rate_is_an_m_d_1_queue),
        cmocka_unit_test(a_client_that_slept_starts_late),
        cmocka_unit_test(the_band_holds_the_noise_of_a_short_run),
        cmocka_unit_test(the_band_shows_a_collapse_that_lies_within_the_error),
        cmocka_unit_test(latency_under_a_limit_is_not_taken_from_the_ramp),
        cmocka_unit_test(a_pool_of_one_is_the_same_queue),
        cmocka_unit_test(a_pool_caps_the_transactions_in_progress),
        cmocka_unit_test(think_time_slows_a_closed_loop_but_is_not_latency),
        cmocka_unit_test(overload_is_reported_instead_of_a_latency),
        cmocka_unit_test(an_overloaded_backlog_grows_by_the_excess),
        cmocka_unit_test(a_latency_limit_skips_what_cannot_be_served),
        cmocka_unit_test(commits_share_a_flush),
        cmocka_unit_test(a_remote_client_pays_for_each_round_trip),
        cmocka_unit_test(a_shared_client_thread_is_a_ceiling),
        cmocka_unit_test(a_connection_is_replaced_once_in_each_lifetime),
        cmocka_unit_test(groups_keep_their_own_loads),
        cmocka_unit_test(a_rare_heavy_script_gets_its_share),
        cmocka_unit_test(more_connections_than_the_server_allows_fail),
        cmocka_unit_test(a_statement_timeout_cuts_work_and_sleep_short),
        cmocka_unit_test(a_run_in_which_nothing_ends_gives_no_tps),
        cmocka_unit_test(a_run_that_cannot_end_is_diagnosed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
