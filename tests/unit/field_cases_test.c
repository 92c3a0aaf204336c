/* Each scenario of scenarios/field shows what its comment says. */
#include "support/simulation.h"

#include <stdlib.h>

static int make_result(void **state)
{
    *state = NEW(Result, 1);
    return 0;
}

static int free_result(void **state)
{
    result_free(*state);
    free(*state);
    return 0;
}

static void daily_partitions_fall_over_within_weeks_and_weekly_ones_hold(void **state)
{
    Result *result = *state;
#define DAILY "field/daily-partitions", "run.precision=5%|"
    simulate_into(result, DAILY "events.interval=1 day|run.date=2026-01-11");
    assert_int_equal(result->status, STATUS_OK);
    simulate_into(result, DAILY "events.interval=1 day|run.date=2026-02-13");
    assert_int_equal(result->status, STATUS_OVERLOADED);
    assert_string_equal(result->bottleneck, "LWLock:LockManager");
    assert_between(result->locks, 900, 950);
    simulate_into(result, DAILY "events.interval=1 week|run.date=2026-02-22");
    assert_int_equal(result->status, STATUS_OK);
}

static void many_indexes_leave_little_headroom_before_18(void **state)
{
    Result *result = *state;
#define INDEXES "field/many-indexes", "run.precision=5%|"
    simulate_into(result, INDEXES "server.version=14|client.rate=40000");
    assert_int_equal(result->status, STATUS_OK);
    assert_between(result->fastpath_locks / result->locks, 0.25, 0.3);
    simulate_into(result, INDEXES "server.version=14|client.rate=180000");
    assert_int_equal(result->status, STATUS_OVERLOADED);
    assert_string_equal(result->bottleneck, "LWLock:LockManager");
    simulate_into(result, INDEXES "server.version=18|client.rate=180000");
    assert_int_equal(result->status, STATUS_OK);
}

static void a_new_pool_reaches_its_sixth_execution_together(void **state)
{
    Result *result = *state;
    simulate_into(result, "field/sixth-execution", "events.partitions=12");
    assert_near(result->locks, 8, 0);
    assert_near(result->locks_sixth, 52, 0);
    assert_near(result->lock_table_peak, 0, 0);
    const double warm_ms = result->max_ms;
    simulate_into(result, "field/sixth-execution",
                  "events.partitions=365|client.connection_lifetime=1 hour");
    assert_between(result->lock_table_peak, 25 * result->locks_sixth, 50 * result->locks_sixth);
    assert_between(result->max_ms, 20 * warm_ms, INFINITY);
}

static double plan_tps(const char *mode, int32_t partitions)
{
    Arena arena = {0};
    const double tps = simulated_tps(
        "field/generic-plans",
        arena_printf(&arena, "server.plan_cache_mode=force_%s_plan|accounts.partitions=%d", mode,
                     partitions));
    arena_free(&arena);
    return tps;
}

static void generic_plans_win_on_few_partitions_and_lose_on_many(void **state)
{
    (void)state;
    assert_between(plan_tps("generic", 8) / plan_tps("custom", 8), 1.2, INFINITY);
    assert_between(plan_tps("generic", 2048) / plan_tps("custom", 2048), 0, 0.5);
    assert_near(plan_tps("generic", 32) / plan_tps("generic", 2048), 20500.0 / 1300, 0.5);
}

static void a_cold_connection_pays_for_every_partition(void **state)
{
    Result *result = *state;
    simulate_into(result, "field/cold-connections", "events.partitions=1000");
    const double first_ms = result->first_ms;
    assert_between(first_ms, 12.4 / 3, 12.4 * 3);
    assert_between(result->latency_ms, 0, first_ms / 30);
    simulate_into(result, "field/cold-connections", "events.partitions=1000|client.connect=on");
    assert_between(result->latency_ms, first_ms * 0.95, first_ms * 2);
}

static void the_retention_job_fits_only_a_larger_lock_table(void **state)
{
    Result *result = *state;
    simulate_into(result, "field/lock-table-full", "server.max_locks_per_transaction=64");
    assert_int_equal(result->status, STATUS_FAILING);
    assert_near(result->events[0].failures, 1, 0);
    simulate_into(result, "field/lock-table-full", "server.max_locks_per_transaction=128");
    assert_int_equal(result->status, STATUS_OK);
    assert_near(result->lock_table_peak, 17500, 0.01);
}

static void cached_plans_outgrow_the_memory(void **state)
{
    Result *result = *state;
    simulate_into(result, "field/backend-memory", "client.protocol=simple|client.clients=200");
    const double unprepared_mb = result->backend_mb;
    assert_false(warns_of(result, "server.memory"));
    simulate_into(result, "field/backend-memory", "client.protocol=prepared|client.clients=200");
    assert_between(result->backend_mb, 2 * unprepared_mb, INFINITY);
    assert_true(warns_of(result, "server.memory"));
}

static void a_lock_timeout_bounds_the_stall_behind_a_scan(void **state)
{
    Result *result = *state;
#define STALL "field/maintenance-stall", "run.replications=1|"
    simulate_into(result, STALL "attach.lock_timeout=0");
    assert_near(result->max_ms, 540000, 0.01);
    simulate_into(result, STALL "attach.lock_timeout=2s");
    assert_near(result->max_ms, 2000, 0.02);
    assert_near(result->events[1].failures, 0, 0);
}

static void only_locking_the_child_first_deadlocks(void **state)
{
    Result *result = *state;
    simulate_into(result, "field/drop-deadlock", "");
    assert_between(result->errors, 1, INFINITY);
    assert_between(fmax(result->max_ms, result->events[0].longest_ms), 1000, 2500);
    Arena arena = {0};
    simulate_into(result, "field/drop-deadlock",
                  arena_printf(&arena, "retention.file=%s/scenarios/field/drop-parent-first.sql",
                               getenv("srcdir")));
    arena_free(&arena);
    assert_near(result->errors, 0, 0);
    assert_between(result->max_ms, 0, 150);
}

static void pruned_lookups_are_no_problem(void **state)
{
    (void)state;
    assert_near(simulated_tps("field/no-problem", "server.version=12|events.partitions=4096"),
                simulated_tps("field/no-problem", "server.version=12|events.partitions=4"), 0.2);
    assert_near(simulated_tps("field/no-problem", "server.version=18|events.partitions=4096"),
                simulated_tps("field/no-problem", "server.version=18|events.partitions=4"), 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(daily_partitions_fall_over_within_weeks_and_weekly_ones_hold),
        cmocka_unit_test(many_indexes_leave_little_headroom_before_18),
        cmocka_unit_test(a_new_pool_reaches_its_sixth_execution_together),
        cmocka_unit_test(generic_plans_win_on_few_partitions_and_lose_on_many),
        cmocka_unit_test(a_cold_connection_pays_for_every_partition),
        cmocka_unit_test(the_retention_job_fits_only_a_larger_lock_table),
        cmocka_unit_test(cached_plans_outgrow_the_memory),
        cmocka_unit_test(a_lock_timeout_bounds_the_stall_behind_a_scan),
        cmocka_unit_test(only_locking_the_child_first_deadlocks),
        cmocka_unit_test(pruned_lookups_are_no_problem),
    };
    return cmocka_run_group_tests(tests, make_result, free_result);
}
