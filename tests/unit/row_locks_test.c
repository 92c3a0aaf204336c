/* Waits for row locks, against formulas and the conflict table of PostgreSQL's manual. */
#include "support/simulation.h"

#include "simulate/analytic.h"

#include <math.h>
#include <stdlib.h>

/* On so fast a server, only the pauses take time. */
static const char SCENARIO[] =
    "[server]\nversion = 16\nfsync = off\ncpu_speed = 1000\n"
    "[costs]\nwake_up = 1\n"
    "[schema]\nfile = %s/tests/data/row-locks.sql\n"
    "[table teams]\nrows = 10\n"
    "[table users]\nrows = 1000\n"
    "[table posts]\nrows = 1000\n"
    "[table lists]\nrows = 1000\n[table items]\nrows = 1000\n[table notes]\nrows = 1000\n"
    "[script one]\nsql = select 1\n[script two]\nsql = select 1\n"
    "[client a]\nclients = 1\nscripts = one\n"
    "[client b]\nclients = 1\nscripts = two\n"
    "[run]\nduration = 2s\n";

#define HOLD(sql) "begin;\n" sql ";\n\\sleep 10 ms\ncommit;"
#define USER_5 "update users set score = 1 where id = 5"
#define LOCK_5(mode) "select 1 from users where id = 5 for " mode

static Scenario *pair_scenario(const char *one, const char *two, const char *settings)
{
    Arena arena = {0};
    Scenario *scenario = scenario_of(arena_printf(&arena, SCENARIO, getenv("srcdir")),
                                     arena_printf(&arena, "one.sql=%s|two.sql=%s%s%s", one, two,
                                                  *settings ? "|" : "", settings));
    arena_free(&arena);
    return scenario;
}

static void run_pair(Result *result, const char *one, const char *two, const char *settings)
{
    Error error = {0};
    Scenario *scenario = pair_scenario(one, two, settings);
    result_free(result);
    assert_true(simulate(scenario, result, &error));
    scenario_free(scenario);
}

static double pair_tps(const char *one, const char *two, const char *settings)
{
    Result result = {0};
    run_pair(&result, one, two, settings);
    const double tps = result.tps;
    result_free(&result);
    return tps;
}

/* Two who hold their rows for 10 ms end 100 times a second if they meet, and else 200. */
static void expect_meeting(const char *one, const char *two, bool meet)
{
    const double tps = pair_tps(one, two, "");
    if (fabs(tps - (meet ? 100 : 200)) > 4) {
        fail_msg("%.0f tps for %s beside %s", tps, one, two);
    }
}

static void modes_conflict_as_the_manual_says(void **state)
{
    (void)state;
    static const char *const LOCKS[] = {HOLD(LOCK_5("key share")), HOLD(LOCK_5("share")),
                                        HOLD(LOCK_5("no key update")), HOLD(LOCK_5("update"))};
    static const char *const TABLE[] = {"   X", "  XX", " XXX", "XXXX"};
    for (int32_t i = 0; i < 4; i++) {
        for (int32_t j = 0; j < 4; j++) {
            expect_meeting(LOCKS[i], LOCKS[j], TABLE[i][j] == 'X');
        }
    }
    expect_meeting(LOCKS[0], HOLD(USER_5), false);
    expect_meeting(LOCKS[1], HOLD(USER_5), true);
    expect_meeting(LOCKS[0], HOLD("update users set email = 'x' where id = 5"), true);
    expect_meeting(LOCKS[0], HOLD("delete from users where id = 5"), true);
}

static void statements_meet_on_the_rows_that_they_name(void **state)
{
    (void)state;
    static const struct {
        const char *other;
        bool meets;
    } CASES[] = {
        {HOLD("update users set score = 1 where id = 6"), false},
        {HOLD("update teams set posts = 1 where id = 5"), false},
        {HOLD("update users set score = 1 where id in (9, 5)"), true},
        {HOLD("update users set score = 1 where id in (9, 4)"), false},
        {HOLD("update users set score = 1 where id between 3 and 500"), true},
        {HOLD("update users set score = 1 where id > 5"), false},
        {HOLD("update users set score = 1"), true},
        {HOLD("update users set score = 1 where badge = 5"), true},
        {HOLD("update users set score = 1 where badge = 6"), false},
        {HOLD("insert into users (id) values (5) on conflict (id) do update set score = 1"), true},
        {HOLD("insert into users (id) values (6) on conflict (id) do update set score = 1"), false},
        {HOLD("merge into users u using (values (5)) v (id) on u.id = v.id "
              "when matched then update set score = 1"),
         true},
        {HOLD("update users set score = 1 from unnest(array[7, 5]) k where id = k"), true},
    };
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        expect_meeting(HOLD(USER_5), CASES[i].other, CASES[i].meets);
    }
}

static void checks_and_triggers_lock_rows_too(void **state)
{
    (void)state;
    const char *const post = HOLD("insert into posts (user_id, team_id) values (5, 1)");
    expect_meeting(post, HOLD(USER_5), false);
    expect_meeting(post, HOLD(LOCK_5("update")), true);
    expect_meeting(post, HOLD("insert into posts (user_id, team_id) values (6, 1)"), true);
    expect_meeting(post, HOLD("insert into posts (user_id, team_id) values (5, 2)"), false);
    expect_meeting(post, HOLD("insert into posts (user_id, team_id) values (6, 3), (7, 1)"), true);
}

static void new_rows_and_queues_are_each_client_s_own(void **state)
{
    (void)state;
    static const char *const SCRIPTS[] = {
        HOLD("insert into users (score) values (1) returning id \\gset\n"
             "update users set score = 2 where id = :id"),
        HOLD("update users set score = 2 where id = (select id from users where score > 0 "
             "order by id limit 1 for update skip locked)"),
        HOLD("update users set score = 2 where id = (select 1 + floor(random() * 999)::int)"),
    };
    for (int32_t i = 0; i < LENGTH_OF(SCRIPTS); i++) {
        expect_meeting(SCRIPTS[i], SCRIPTS[i], false);
    }
    const char *const head =
        HOLD("select 1 from users where score > 0 order by id limit 1 for update");
    assert_near(pair_tps(head, "\\sleep 1 s", "a.clients=4"), 101, 0.03);
}

static void advisory_locks_meet_by_their_keys(void **state)
{
    (void)state;
    const char *const lock = HOLD("select pg_advisory_xact_lock(hashtext('a'))");
    expect_meeting(lock, lock, true);
    expect_meeting(lock, HOLD("select pg_advisory_xact_lock(hashtext('b'))"), false);
    expect_meeting(HOLD("select pg_advisory_xact_lock_shared(1)"),
                   HOLD("select pg_advisory_xact_lock_shared(1)"), false);
}

/* Clients who think for an exponential time and then hold one row for a fixed time are the
 * machine-repair queue M/D/1//N, which Takács solved. */
static void one_hot_row_is_a_closed_queue(void **state)
{
    (void)state;
    enum { CLIENTS = 6 };
    const double hold_s = 0.01;
    const double think_s = 0.05;
    double sum = 1;
    double term = 1;
    for (int32_t k = 1; k < CLIENTS; k++) {
        term *= (double)(CLIENTS - k) / k * expm1(k * hold_s / think_s);
        sum += term;
    }
    const double busy_s = hold_s * sum;
    const double tps = busy_s / (busy_s + think_s / CLIENTS) / hold_s;
    assert_near(pair_tps(HOLD(USER_5), HOLD(USER_5),
                         "a.clients=3|b.clients=3|a.think_time=50ms|b.think_time=50ms|"
                         "run.duration=200s"),
                tps, 0.015);
}

static void a_row_is_held_until_its_commit_is_flushed(void **state)
{
    (void)state;
    assert_near(pair_tps(USER_5, USER_5,
                         "a.clients=7|server.fsync=on|server.cpu_speed=1000|"
                         "costs.wal_flush=5000000"),
                200, 0.02);
}

/* One of two clients finds the other on its row with the chance that two draws are equal. */
static void nowait_fails_as_often_as_two_draws_agree(void **state)
{
    (void)state;
    double sum = 0;
    double squares = 0;
    for (int32_t k = 1; k <= 100; k++) {
        sum += pow(k, -1.5);
        squares += pow(k, -3);
    }
    Result result = {0};
    run_pair(
        &result,
        "\\set k random_zipfian(1, 100, 1.5)\n" HOLD("update users set score = 1 where id = :k"),
        "\\set k random_zipfian(1, 100, 1.5)\n"
        "select 1 from users where id = :k for update nowait;",
        "b.think_time=10ms|run.duration=200s");
    assert_int_equal(result.failure, FAILURE_ROW_LOCKED);
    assert_near(result.groups[1].tps, 100 * (1 - squares / (sum * sum)), 0.025);
    result_free(&result);
}

static void timeouts_end_a_wait(void **state)
{
    (void)state;
    const char *const holder = "begin;\n" USER_5 ";\n\\sleep 100 ms\ncommit;";
    Result result = {0};
    run_pair(&result, holder, USER_5, "server.lock_timeout=5ms");
    assert_int_equal(result.failure, FAILURE_LOCK_TIMEOUT);
    run_pair(&result, holder, "begin;\nset local lock_timeout = '5ms';\n" USER_5 ";\ncommit;", "");
    assert_int_equal(result.failure, FAILURE_LOCK_TIMEOUT);
    run_pair(&result, holder, USER_5, "server.statement_timeout=5ms");
    assert_int_equal(result.failure, FAILURE_STATEMENT_TIMEOUT);
    run_pair(&result, holder, USER_5, "server.lock_timeout=150ms");
    assert_int_equal(result.status, STATUS_OK);
    result_free(&result);
}

#define BOTH(first, second) "begin;\n" first ";\n\\sleep 10 ms\n" second ";\ncommit;"
#define USER_6 "update users set score = 1 where id = 6"

static void cycles_are_deadlocks(void **state)
{
    (void)state;
    Result result = {0};
    run_pair(&result, BOTH(USER_5, USER_6), BOTH(USER_5, USER_6), "server.deadlock_timeout=2ms");
    assert_int_equal(result.status, STATUS_OK);
    run_pair(&result, BOTH(USER_5, USER_6), BOTH(USER_6, USER_5), "server.deadlock_timeout=20ms");
    assert_int_equal(result.failure, FAILURE_DEADLOCK);
    run_pair(&result, BOTH(USER_5, "select 1 from teams"), BOTH("lock table teams", USER_5),
             "server.deadlock_timeout=20ms");
    assert_int_equal(result.failure, FAILURE_DEADLOCK);
    result_free(&result);
}

/* The holder of a row queues behind a LOCK, which waits for one who waits for that row. */
static void a_cycle_through_a_queue_is_undone(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(
        &result,
        "[server]\nversion = 16\ndeadlock_timeout = 50ms\n[table t]\n[table u]\n"
        "[script idle]\nsql = select 1\n[client]\nrate = 10\n[run]\nduration = 3s\n"
        "[event holder]\nat = 100ms\n"
        "sql = begin; update t set i1 = 1 where id = 5; select pg_sleep(0.5); "
        "select 1 from u where id = 1; commit;\n"
        "[event waiter]\nat = 200ms\n"
        "sql = begin; select 1 from u where id = 1; update t set i1 = 1 where id = 5; commit;\n"
        "[event strong]\nat = 300ms\nsql = begin; lock table u; commit;\n",
        "");
    assert_int_equal(result.status, STATUS_OK);
    assert_near(result.events[2].longest_ms, 350, 0.05);
    result_free(&result);
}

/* A real server holds six locks on 14, where the row's ON DELETE CASCADE runs. */
static void a_moved_row_counts_as_deleted_up_to_14(void **state)
{
    (void)state;
    const char *const move = "update lists set shelf = 2 where id = 5 and shelf = 1";
    Result result = {0};
    run_pair(&result, move, "select 1", "server.version=14|run.duration=1ms");
    assert_near(result.scripts[0].locks, 6, 0);
    run_pair(&result, move, "select 1", "server.version=15|run.duration=1ms");
    assert_near(result.scripts[0].locks, 5, 0);
    result_free(&result);
}

static void the_analytic_model_knows_of_hot_rows(void **state)
{
    (void)state;
    static const char *const CASES[] = {"s.scale=1|client.clients=4", "s.scale=1|client.clients=32",
                                        "s.scale=10|client.clients=16",
                                        "s.scale=1|client.clients=16|server.fsync=off"};
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        Error error = {0};
        Result result = {0};
        Scenario *scenario = scenario_of(
            "[server]\nversion = 16\ncores = 16\n[script s]\nbuiltin = tpcb-like\n", CASES[i]);
        Cluster *cluster = cluster_new(scenario, &error);
        Demand *demand = NEW(Demand, 1);
        assert_true(demand_measure(cluster, 0, 0, demand, &error));
        assert_true(simulate(scenario, &result, &error));
        const double tps = analytic_tps(scenario, demand, cluster_prices(cluster));
        print_message("# %.0f tps, analytically %.0f\n", result.tps, tps);
        assert_near(tps, result.tps, 0.2);
        assert_string_equal(result.awaited_table, "pgbench_branches");
        result_free(&result);
        free(demand);
        cluster_free(cluster);
        scenario_free(scenario);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(modes_conflict_as_the_manual_says),
        cmocka_unit_test(statements_meet_on_the_rows_that_they_name),
        cmocka_unit_test(checks_and_triggers_lock_rows_too),
        cmocka_unit_test(new_rows_and_queues_are_each_client_s_own),
        cmocka_unit_test(advisory_locks_meet_by_their_keys),
        cmocka_unit_test(one_hot_row_is_a_closed_queue),
        cmocka_unit_test(a_row_is_held_until_its_commit_is_flushed),
        cmocka_unit_test(nowait_fails_as_often_as_two_draws_agree),
        cmocka_unit_test(timeouts_end_a_wait),
        cmocka_unit_test(cycles_are_deadlocks),
        cmocka_unit_test(a_cycle_through_a_queue_is_undone),
        cmocka_unit_test(a_moved_row_counts_as_deleted_up_to_14),
        cmocka_unit_test(the_analytic_model_knows_of_hot_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
