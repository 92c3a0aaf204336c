/* Maintenance on a timeline: the stalls measured on real servers, timeouts and deadlocks. */
#include "support/simulation.h"

#include "base/csv.h"

#include <stdlib.h>

/* The set-up of models/measured/ddl-stalls.csv. */
static const char *const STALL =
    "[client]\nclients = 8\nrate = 1000\n"
    "[table t]\npartitions = 2\nindexes = id\n[table u]\n"
    "[script lookup]\nsql = select * from t where id = 1\n"
    "[event reader]\nat = 2s\n"
    "sql = begin; select * from t where id = 1; select pg_sleep(3); commit\n"
    "[event command]\nat = 3s\nsql = drop table :newest(t)\n"
    "[run]\nduration = 8s\n";

static const char *sql_of(const char *command)
{
    static const char *const commands[][2] = {
        {"create", "create table :next(t) partition of t for values from (2000) to (3000)"},
        {"attach", "alter table t attach partition :next(t) for values from (2000) to (3000)"},
        {"drop", "drop table :newest(t)"},
        {"detach concurrently", "alter table t detach partition :newest(t) concurrently"},
    };
    for (int32_t i = 0; i < LENGTH_OF(commands); i++) {
        if (strcmp(commands[i][0], command) == 0) {
            return commands[i][1];
        }
    }
    return command;
}

static void stalls_are_those_of_real_servers(void **state)
{
    (void)state;
    Arena arena = {0};
    Error error = {0};
    CsvTable table;
    Result result = {0};
    const char *path = arena_printf(&arena, "%s/models/measured/ddl-stalls.csv", getenv("srcdir"));
    assert_true(csv_read(&arena, path, "command", &table, &error));
    assert_int_equal(table.row_count, 9);
    for (int32_t i = 0; i < table.row_count; i++) {
        const char **cells = table.rows[i].cells;
        const double longest_ms = strtod(cells[3], NULL);
        const double delayed = strtod(cells[4], NULL);
        simulate_into(&result, STALL,
                      arena_printf(&arena,
                                   "server.version=%s|command.sql=%s|command.lock_timeout=%s",
                                   cells[0], sql_of(cells[1]), cells[2]));
        print_message("# %s %s: %.0f ms, %.0f delayed\n", cells[0], cells[1], result.max_ms,
                      result.slower_than_100_ms);
        assert_int_equal(result.status, STATUS_OK);
        assert_near(result.slower_than_100_ms, delayed, 0.2);
        if (delayed > 0) {
            assert_near(result.max_ms, longest_ms, 0.05);
        } else {
            assert_between(result.max_ms, 0, 2 * longest_ms);
        }
    }
    result_free(&result);
    arena_free(&arena);
}

static double waiting_at(const Result *result, double time_s, const char *wait_event)
{
    const TimelineSample *sample = result->timeline;
    while (sample->time_s < time_s) {
        sample++;
    }
    for (int32_t i = 0; i < result->wait_event_count; i++) {
        if (strcmp(result->wait_events[i], wait_event) == 0) {
            return sample->waiting[i];
        }
    }
    return 0;
}

static void the_time_series_shows_who_waits_and_when(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, STALL, "run.timeline_step=500ms");
    assert_int_equal(result.timeline_count, 16);
    assert_near(waiting_at(&result, 2.5, "Lock:relation"), 0, 0);
    assert_near(waiting_at(&result, 4.5, "Lock:relation"), 9, 1e-6);
    assert_near(waiting_at(&result, 4.5, "Timeout:PgSleep"), 1, 1e-6);
    assert_near(result.timeline[8].tps, 0, 0);
    assert_near(result.timeline[8].backlog, 1500, 0.05);
    assert_near(result.timeline[15].tps, 1000, 0.15);
    result_free(&result);
}

static void a_concurrent_detach_waits_for_older_transactions(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, STALL,
                  "command.sql=alter table t detach partition :newest(t) concurrently");
    assert_near(result.events[1].longest_ms, 2000, 0.01);
    assert_near(waiting_at(&result, 4, "Lock:virtualxid"), 1, 1e-6);
    result_free(&result);
}

static void retries_go_on_until_the_lock_is_free(void **state)
{
    (void)state;
    Result result = {0};
#define IMPATIENT "command.lock_timeout=100ms|command.retry_delay=600ms|"
    simulate_into(&result, STALL, IMPATIENT "command.retries=5");
    assert_near(result.events[1].lock_timeouts, 3, 0);
    assert_near(result.events[1].failures, 0, 0);
    assert_near(result.max_ms, 100, 0.05);
    simulate_into(&result, STALL, IMPATIENT "command.retries=1");
    assert_near(result.errors, 2, 0);
    assert_near(result.events[1].failures, 1, 0);
    assert_true(warns_of(&result, "gave up"));
    result_free(&result);
}

static void a_lock_on_another_partition_stalls_nobody(void **state)
{
    (void)state;
    Result result = {0};
#define HOLD(what) "command.sql=begin; lock table " what "; select pg_sleep(1); commit|"
    simulate_into(&result, STALL, "reader.at=7s|" HOLD(":newest(t)"));
    assert_near(result.slower_than_100_ms, 0, 0);
    simulate_into(&result, STALL, "reader.at=7s|" HOLD(":oldest(t)"));
    assert_near(result.max_ms, 1000, 0.02);
    simulate_into(&result, STALL,
                  "reader.at=7s|lookup.sql=select * from t where id = :id|" HOLD(":newest(t)"));
    assert_near(result.max_ms, 1000, 0.02);
    result_free(&result);
}

static void a_share_lock_stops_writers_and_moves_readers_off_the_fast_path(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, STALL, "reader.at=7s|" HOLD("t in share mode"));
    assert_near(result.slower_than_100_ms, 0, 0);
    assert_between(result.lock_table_peak, 5, 30);
    simulate_into(&result, STALL,
                  "reader.at=7s|lookup.sql=insert into t values (1)|" HOLD("t in share mode"));
    assert_near(result.max_ms, 1000, 0.02);
    result_free(&result);
}

static void opposite_lock_orders_deadlock_after_deadlock_timeout(void **state)
{
    (void)state;
    Result result = {0};
#define CROSS(first, second)                                                                       \
    "sql=begin; lock table " first "; select pg_sleep(2); lock table " second "; commit|"
    simulate_into(&result, STALL,
                  "server.deadlock_timeout=1500ms|"
                  "reader." CROSS("u", ":newest(t)") "command." CROSS(":newest(t)", "u"));
    assert_near(result.events[0].deadlocks, 1, 0);
    assert_near(result.events[0].longest_ms, 3500, 0.01);
    assert_near(result.events[1].failures, 0, 0);
    result_free(&result);
}

static void a_daily_event_is_a_window_that_keeps_overlaps(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, STALL,
                  "run.duration=0|reader.at=0|reader.every=1 hour|command.at=86401s|"
                  "command.every=1 day");
    assert_between(result.simulated_s, 6, 15);
    assert_near(result.events[0].runs, 2, 0);
    assert_near(result.max_ms, 2000, 0.02);
    assert_true(warns_of(&result, "window"));
    result_free(&result);
}

static void a_new_partition_makes_every_backend_rebuild(void **state)
{
    (void)state;
    Result result = {0};
#define MANY "t.partitions=5000|reader.at=1 day|client.rate=100|"
    simulate_into(&result, STALL, MANY "command.sql=select 1");
    const double calm_ms = result.max_ms;
    assert_true(warns_of(&result, "never ran"));
    simulate_into(&result, STALL,
                  MANY "command.sql=alter table t attach partition :next(t) for values from (-9) "
                       "to (-1)");
    assert_between(result.max_ms, 5 * calm_ms, INFINITY);
    result_free(&result);
}

static void an_endless_event_is_refused_early(void **state)
{
    (void)state;
    Result result;
    Error error = {0};
    assert_false(
        try_simulation(STALL, "run.duration=0|command.sql=select pg_sleep(1e8)", &result, &error));
    assert_non_null(strstr(error.message, "run.max_events"));
    result_free(&result);
}

static void concurrent_transactions_fill_the_lock_table(void **state)
{
    (void)state;
    static const char *const wide = "[table t]\npartitions = 2000\nrows = 0\n"
                                    "[script all]\nsql = select count(*) from t\nextra_wait = 1s\n";
    Result result = {0};
    simulate_into(&result, wide, "client.clients=4");
    assert_int_equal(result.status, STATUS_OK);
    assert_near(result.lock_table_peak, 4 * (result.locks - result.fastpath_locks), 0.001);
    simulate_into(&result, wide, "client.clients=40");
    assert_int_equal(result.status, STATUS_FAILING);
    assert_non_null(strstr(result.reason, "out of shared memory"));
    assert_between(result.errors, 1, INFINITY);
    result_free(&result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stalls_are_those_of_real_servers),
        cmocka_unit_test(the_time_series_shows_who_waits_and_when),
        cmocka_unit_test(a_concurrent_detach_waits_for_older_transactions),
        cmocka_unit_test(retries_go_on_until_the_lock_is_free),
        cmocka_unit_test(a_lock_on_another_partition_stalls_nobody),
        cmocka_unit_test(a_share_lock_stops_writers_and_moves_readers_off_the_fast_path),
        cmocka_unit_test(opposite_lock_orders_deadlock_after_deadlock_timeout),
        cmocka_unit_test(a_daily_event_is_a_window_that_keeps_overlaps),
        cmocka_unit_test(a_new_partition_makes_every_backend_rebuild),
        cmocka_unit_test(an_endless_event_is_refused_early),
        cmocka_unit_test(concurrent_transactions_fill_the_lock_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
