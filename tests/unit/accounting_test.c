/* Every result passes Little's law or says that it has not converged, and pools act as PgBouncer.
 */
#include "support/simulation.h"

#include "results/requirement.h"

static const char *const RARE = "[server]\ncores = 8\n[client]\nclients = 16\n[table t]\n"
                                "[script often]\nweight = 1000\nsql = select 1\n"
                                "[script rare]\nweight = 1\nsql = select 2\nextra_wait = 1min\n";

static bool meets(const Result *result, const char *text)
{
    Arena arena = {0};
    Error error = {0};
    Requirement requirement;
    assert_true(requirement_parse(&arena, text, (Origin){.file = "test"}, &requirement, &error));
    const bool is_met = requirement_is_met(&requirement, result);
    arena_free(&arena);
    return is_met;
}

static void a_rare_long_script_has_its_share_of_the_time(void **state)
{
    (void)state;
    static const char *const variants[] = {"", "run.warmup=0", "run.replications=2",
                                           "client.clients=3", "client.clients=64"};
    static const double clients[] = {16, 16, 16, 3, 64};
    Result result = {0};
    for (int32_t i = 0; i < LENGTH_OF(variants); i++) {
        simulate_into(&result, RARE, variants[i]);
        assert_near(result.tps, clients[i] * 1001 / 60, 0.03);
        assert_near(result.tps * result.latency_ms / 1000, clients[i], 0.03);
        assert_near(result.scripts[1].throughput.tps, result.tps / 1001, 0.07);
        assert_true(meets(&result, "max_ms>=60000"));
    }
    result_free(&result);
}

static void long_runs_can_use_up_the_clients_of_an_open_load(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, RARE, "client.rate=2000");
    assert_int_equal(result.status, STATUS_OVERLOADED);
    result_free(&result);
}

static void a_duration_that_cuts_long_runs_off_meets_no_requirement(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, RARE, "run.duration=1s");
    assert_true(warns_of(&result, "has not converged: no run of script rare"));
    assert_false(meets(&result, "tps>1"));
    result.status = STATUS_FAILING;
    assert_false(meets(&result, "tps>1"));
    assert_true(meets(&result, "status=failing"));
    simulate_into(&result, RARE, "run.duration=90s");
    assert_true(warns_of(&result, "has not converged: scripts that were still running"));
    assert_false(meets(&result, "status=ok"));
    result.is_unconverged = false;
    result_complete(&result);
    assert_true(result.is_unconverged);
    simulate_into(&result, RARE, "run.duration=1s|rare.extra_wait=1ms|client.rate=10000");
    assert_true(meets(&result, "status=ok"));
    result_free(&result);
}

static void a_short_run_over_capacity_is_overloaded(void **state)
{
    (void)state;
    static const char *const waits = "[client]\nclients = 4\n[table t]\n"
                                     "[script s]\nsql = select 1\nextra_wait = 10ms\n";
    Arena arena = {0};
    Result result = {0};
    const double capacity = simulated_tps(waits, "");
    for (int32_t seed = 1; seed <= 4; seed++) {
        const char *run = arena_printf(&arena, "run.duration=1s|run.seed=%d", seed);
        simulate_into(&result, waits,
                      arena_printf(&arena, "%s|client.rate=%.0f", run, 1.08 * capacity));
        assert_int_equal(result.status, STATUS_OVERLOADED);
        simulate_into(&result,
                      arena_printf(&arena, "%s[event e]\nat = 0.1s\nsql = select 2\n", waits),
                      arena_printf(&arena, "%s|client.rate=%.0f", run, 1.08 * capacity));
        assert_int_equal(result.status, STATUS_OVERLOADED);
        simulate_into(&result, waits,
                      arena_printf(&arena, "%s|client.rate=%.0f", run, 0.8 * capacity));
        assert_int_equal(result.status, STATUS_OK);
    }
    result_free(&result);
    arena_free(&arena);
}

static void the_swings_of_a_backlog_are_no_overload(void **state)
{
    (void)state;
    Arena arena = {0};
    Result result = {0};
    for (int32_t seed = 1; seed <= 6; seed++) { /* at 70% of what the clients can do */
        simulate_into(&result, RARE,
                      arena_printf(&arena,
                                   "often.weight=100|rare.extra_wait=200ms|client.rate=5500|"
                                   "run.precision=5%%|run.duration=%ds|run.seed=%d",
                                   seed % 2, seed));
        assert_int_equal(result.status, STATUS_OK);
    }
    result_free(&result);
    arena_free(&arena);
}

static void groups_that_share_a_disk_share_its_upkeep(void **state)
{
    (void)state;
    static const char *const writes = "[server]\ncores = 4\nmemory = 2GB\ndisk = network\n"
                                      "[table t]\nrows = 100M\nindexes = id\n"
                                      "[script s]\nsql = update t set n = 1 where id = :id\n";
    Arena arena = {0};
    assert_near(
        simulated_tps(
            arena_printf(&arena, "%s[client a]\nclients = 8\n[client b]\nclients = 16\n", writes),
            ""),
        simulated_tps(writes, "client.clients=24"), 0.04);
    arena_free(&arena);
}

static void a_run_that_misses_its_clients_time_has_not_converged(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(
        &result,
        "[client]\nclients = 16\n[table t]\n[script s]\nsql = select 1\nextra_wait = 10ms\n",
        "run.warmup=0|run.duration=15ms");
    assert_true(result.tps * result.latency_ms / 1000 < 0.9 * 16);
    assert_false(meets(&result, "tps>1"));
    result_free(&result);
}

/* Clients begin spread over the estimated cycle, so a wild estimate leaves some of them out. */
static void all_clients_of_a_hot_row_are_counted(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result,
                  "[server]\ncores = 32\nfsync = off\n[client]\nclients = 24\nprotocol = prepared\n"
                  "[table t]\nrows = 4\nprimary_key = id\n[script reads]\nsql = select * from t\n"
                  "[script writes]\nsql = update t set n = n + 1 where id = 1\n",
                  "run.precision=3%");
    assert_near(result.tps * result.latency_ms / 1000, 24, 0.02);
    result_free(&result);
}

static void a_pool_keeps_its_few_busy_backends_warm(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result,
                  "[client]\nclients = 40\nthreads = 1\npool_size = 40\nrate = 100\n"
                  "connection_lifetime = 30s\n[table t]\npartitions = 200\nindexes = id\n"
                  "[script s]\nsql = select * from t where id = :id\n[run]\nduration = 60s\n",
                  "server.version=16");
    assert_between(result.p99_ms, 0, 2);
    result_free(&result);
}

static void a_pause_keeps_a_pooled_backend_only_inside_a_transaction(void **state)
{
    (void)state;
    static const char *const pooled =
        "[client]\nclients = 10\npool_size = 1\n[table t]\n[script s]\nsql = select 1\n";
    assert_near(simulated_tps(pooled, "s.sql=select 1;\n\\sleep 100 ms\nselect 2;"), 100, 0.03);
    assert_near(simulated_tps(pooled, "s.sql=\\sleep 100 ms\nselect 2;"), 100, 0.03);
    assert_near(simulated_tps(pooled, "s.sql=begin;\n\\sleep 100 ms\ncommit;"), 10, 0.03);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rare_long_script_has_its_share_of_the_time),
        cmocka_unit_test(long_runs_can_use_up_the_clients_of_an_open_load),
        cmocka_unit_test(a_duration_that_cuts_long_runs_off_meets_no_requirement),
        cmocka_unit_test(a_short_run_over_capacity_is_overloaded),
        cmocka_unit_test(the_swings_of_a_backlog_are_no_overload),
        cmocka_unit_test(groups_that_share_a_disk_share_its_upkeep),
        cmocka_unit_test(all_clients_of_a_hot_row_are_counted),
        cmocka_unit_test(a_run_that_misses_its_clients_time_has_not_converged),
        cmocka_unit_test(a_pool_keeps_its_few_busy_backends_warm),
        cmocka_unit_test(a_pause_keeps_a_pooled_backend_only_inside_a_transaction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
