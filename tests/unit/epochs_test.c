/* Events whose commands change the schema that the traffic meets. */
#include "support/simulation.h"

static const char *const SHOP =
    "[server]\nversion = 16\n[client]\nclients = 4\nrate = 100\n"
    "[schema]\nsql = create table t (id int, owner int, note int) partition by range (id);\n"
    "  create index on t (id);\n  create table u (id int);\n"
    "  create table t0 partition of t for values from (0) to (1000);\n"
    "  create table t1 partition of t for values from (1000) to (2000);\n"
    "  create table t2 partition of t for values from (2000) to (3000);\n"
    "[table t]\nrows = 3000\n[table u]\nrows = 10\n"
    "[script find]\nsql = select note from t where owner = :owner\n"
    "[event first]\nat = 1s\nsql = select 1\n[event second]\nat = 2s\nsql = select 1\n"
    "[run]\nduration = 5s\nreplications = 1\n";

#define HOLD(table) "begin; lock table " table "; select pg_sleep(1); commit|"

static double longest_ms(const char *settings)
{
    Result result = {0};
    simulate_into(&result, SHOP, settings);
    assert_int_equal(result.status, STATUS_OK);
    const double max_ms = result.max_ms;
    result_free(&result);
    return max_ms;
}

static void assert_stalls(const char *settings)
{
    assert_near(longest_ms(settings), 1000, 0.1);
}

static void assert_flows(const char *settings)
{
    assert_between(longest_ms(settings), 0, 100);
}

static void only_a_commit_changes_what_queries_lock(void **state)
{
    (void)state;
    assert_stalls("second.sql=" HOLD("t0"));
    assert_flows("first.sql=alter table t detach partition t0|second.sql=" HOLD("t0"));
    assert_stalls(
        "first.sql=begin; alter table t detach partition t0; rollback|second.sql=" HOLD("t0"));
    assert_stalls("first.sql=begin; savepoint s; alter table t detach partition t0; rollback to s; "
                  "commit|second.sql=" HOLD("t0"));
    assert_stalls("first.sql=set statement_timeout = 10; begin; alter table t detach partition t0; "
                  "select pg_sleep(0.1); commit|second.sql=" HOLD("t0"));
    assert_stalls("first.sql=create table t3 partition of t for values from (3000) to (4000)|"
                  "second.sql=" HOLD("t3"));
}

static double late_p99_ms(const char *settings)
{
    Result result = {0};
    simulate_into(&result, SHOP, settings);
    const double p99_ms = result.timeline[result.timeline_count - 1].p99_ms;
    result_free(&result);
    return p99_ms;
}

static void a_new_index_is_planned_and_locked(void **state)
{
    (void)state;
#define LARGE "t.rows=300000|t.distinct.owner=100000|client.rate=20|run.timeline_step=1s|"
    assert_between(late_p99_ms(LARGE "first.sql=create index on t (owner)"), 0,
                   late_p99_ms(LARGE) / 5);
    /* REINDEX takes only a share lock on the table, so readers wait for the index alone. */
    assert_stalls("first.sql=create index by_owner on t0 (owner)|"
                  "second.sql=begin; reindex index by_owner; select pg_sleep(1); commit");
}

static void a_script_that_a_change_breaks_fails_from_then_on(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, SHOP, "second.sql=alter table t drop column note");
    assert_int_equal(result.failure, FAILURE_REFUSED);
    assert_non_null(strstr(result.reason, "script find"));
    assert_non_null(strstr(result.reason, "note"));
    assert_near(result.errors, 300, 0.2);
    simulate_into(&result, SHOP,
                  "first.sql=alter table t rename note to remark|"
                  "second.sql=alter table t rename remark to note");
    assert_near(result.errors, 100, 0.3);
    result_free(&result);
}

static void a_query_may_use_what_a_command_has_made(void **state)
{
    (void)state;
    assert_stalls("first.sql=begin; alter table t add flag int; update t set flag = 1; "
                  "select pg_sleep(1); commit");
    Result result;
    Error error = {0};
    assert_false(try_simulation(SHOP, "first.sql=alter table t add flag int; update t set flog = 1",
                                &result, &error));
    assert_non_null(strstr(error.message, "flog"));
    result_free(&result);
}

static void a_retention_job_moves_the_window(void **state)
{
    (void)state;
#define RETENTION                                                                                  \
    "first.at=0|first.every=300ms|first.sql=create table :next(t) partition of t;\n"               \
    "alter table t detach partition :oldest(t);\ndrop table :oldest(t);|"
    Result result = {0};
    simulate_into(&result, SHOP, RETENTION);
    assert_near(result.events[0].runs, 17, 0);
    assert_false(warns_of(&result, "change nothing"));
    simulate_into(&result, SHOP, RETENTION "second.sql=" HOLD("t2"));
    assert_non_null(strstr(result.reason, "event second"));
    simulate_into(&result, SHOP, RETENTION "first.every=20ms");
    assert_true(warns_of(&result, "more often than partsim follows"));
    simulate_into(&result, SHOP, "first.every=1s|first.sql=drop table t0");
    assert_int_equal(result.status, STATUS_OK);
    assert_true(warns_of(&result, "cannot repeat as written"));
    result_free(&result);
}

static void changes_that_overlap_are_both_kept(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, SHOP,
                  "first.sql=begin; alter table u add extra int; select pg_sleep(2); commit|"
                  "second.sql=alter table t drop column note");
    assert_near(result.errors, 300, 0.2);
    result_free(&result);
}

static void set_limits_the_wait_of_later_statements(void **state)
{
    (void)state;
#define READER "first.sql=begin; select count(*) from t; select pg_sleep(2); commit|"
    assert_stalls(READER "second.sql=drop table t0");
    assert_near(longest_ms(READER "second.sql=set lock_timeout = '300ms'; drop table t0"), 300,
                0.15);
    assert_near(longest_ms(READER "second.sql=set statement_timeout = 400; drop table t0"), 400,
                0.15);
    assert_stalls(READER "second.sql=begin; set local lock_timeout = 300; commit; drop table t0");
}

static void rolling_back_to_a_savepoint_releases_later_locks(void **state)
{
    (void)state;
#define THEN_SLEEP "; select pg_sleep(1); commit"
    assert_flows("first.sql=begin; savepoint s; lock table t; rollback to s" THEN_SLEEP);
    assert_stalls("first.sql=begin; lock table t; savepoint s; rollback to s" THEN_SLEEP);
    assert_stalls("first.sql=begin; savepoint s; lock table t; release s" THEN_SLEEP);
    assert_flows("first.sql=begin; savepoint s; select count(*) from t; rollback to s; "
                 "select pg_sleep(2); commit|second.sql=drop table t0");
}

static double second_event_ms(const char *settings)
{
    Result result = {0};
    simulate_into(&result, SHOP, settings);
    assert_between(result.max_ms, 0, 100);
    const double event_ms = result.events[1].longest_ms;
    result_free(&result);
    return event_ms;
}

static void a_concurrent_build_waits_for_writers_and_for_snapshots(void **state)
{
    (void)state;
#define BUILD "|second.sql=create index concurrently on t0 (owner)"
#define IDLE ";\n\\sleep 2 s\ncommit;"
    assert_between(second_event_ms("first.sql=begin;\nselect * from t" IDLE BUILD), 0, 100);
    assert_near(second_event_ms("first.sql=begin;\ninsert into t values (1)" IDLE BUILD), 1000,
                0.05);
    assert_near(second_event_ms("first.sql=select pg_sleep(2)" BUILD), 1000, 0.05);
    assert_near(second_event_ms("first.sql=begin isolation level repeatable read;\n"
                                "select * from u" IDLE BUILD),
                1000, 0.05);
    /* Its session lock outlasts its commits, so the writer's own request closes a circle. */
    Result result = {0};
    simulate_into(&result, SHOP,
                  "first.sql=begin; insert into t values (1); select pg_sleep(1.5); "
                  "lock table t0 in share mode; commit" BUILD);
    assert_int_equal(result.failure, FAILURE_DEADLOCK);
    result_free(&result);
}

/* As seen on 18, with a lock_timeout. */
static void concurrent_commands_wait_for_whom_a_server_waits(void **state)
{
    (void)state;
    static const char *const COMMANDS[] = {
        "create index concurrently on t0 (owner)", "reindex index concurrently t0_id_idx",
        "create index i on t0 (owner);\n\\sleep 1500 ms\ndrop index concurrently i;"};
    static const struct {
        const char *sql;
        bool holds_up[3];
    } OTHERS[] = {
        {"begin;\nselect * from t", {false, true, true}},
        {"begin;\ninsert into t values (1)", {true, true, true}},
        {"begin;\nselect * from t for update", {false, true, true}},
        {"begin;\ninsert into u values (1)", {false, false, false}},
        {"begin isolation level repeatable read;\nselect * from u", {true, true, false}},
    };
    Arena arena = {0};
    for (int32_t i = 0; i < LENGTH_OF(OTHERS); i++) {
        for (int32_t j = 0; j < LENGTH_OF(COMMANDS); j++) {
            const double start_ms = j == 2 ? 500 : 2000;
            const double took_ms = second_event_ms(
                arena_printf(&arena, "first.sql=%s" IDLE "|second.at=%.0fms|second.sql=%s",
                             OTHERS[i].sql, start_ms, COMMANDS[j]));
            assert_near(start_ms + took_ms, OTHERS[i].holds_up[j] ? 3000 : 2000, 0.05);
        }
    }
    arena_free(&arena);
}

static void an_interrupted_detach_takes_finalize_and_no_retry(void **state)
{
    (void)state;
#define INTERRUPTED                                                                                \
    "first.sql=begin; select * from t; select pg_sleep(2); "                                       \
    "commit|second.lock_timeout=100ms|second.sql=alter table t detach partition t0 concurrently"
    Result result = {0};
    simulate_into(&result, SHOP, INTERRUPTED "|second.retries=20");
    assert_int_equal(result.failure, FAILURE_REFUSED);
    assert_true(result.events[1].failures > 0);
    Arena arena = {0};
    simulate_into(
        &result,
        arena_printf(&arena,
                     "%s[event third]\nat = 4s\nsql = alter table t detach partition t0 finalize\n",
                     SHOP),
        INTERRUPTED);
    assert_int_not_equal(result.failure, FAILURE_REFUSED);
    assert_true(result.events[2].failures == 0);
    arena_free(&arena);
    result_free(&result);
}

static void a_dump_holds_every_partition_while_it_reads(void **state)
{
    (void)state;
    Result result = {0};
#define DUMP "u.rows=10000000|run.duration=0|second.at=1.1s|second.sql=drop table t0|first.builtin="
    simulate_into(&result, SHOP, DUMP "pg_dump");
    assert_between(result.events[0].longest_ms, 500, 60000);
    assert_near(result.max_ms, result.events[0].longest_ms - 100, 0.1);
    simulate_into(&result, SHOP, DUMP "pg_dump-schema-only");
    assert_between(result.max_ms, 0, 100);
    /* Up to 17 it also keeps the sequences that it has read. */
    Arena arena = {0};
    const char *numbered =
        arena_printf(&arena, "%s[event make]\nat = 0.5s\nsql = create sequence s\n", SHOP);
#define RENAME DUMP "pg_dump|second.sql=alter sequence s rename to r|server.version="
    simulate_into(&result, numbered, RENAME "15");
    assert_near(result.events[1].longest_ms, result.events[0].longest_ms - 100, 0.1);
    simulate_into(&result, numbered, RENAME "18");
    assert_between(result.events[1].longest_ms, 0, 100);
    arena_free(&arena);
    result_free(&result);
}

static void commands_that_a_server_refuses_from_the_start_are_errors(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"first.sql=alter table t detach partition t_old", "t_old"},
        {"first.sql=create table x partition of u default", "partitioned"},
        {"first.sql=drop table :partition(t, 3)", "has partitions 0 to 2"},
        {"find.sql=truncate nothing", "nothing"},
    };
    for (int32_t i = 0; i < LENGTH_OF(cases); i++) {
        Result result;
        Error error = {0};
        assert_false(try_simulation(SHOP, cases[i][0], &result, &error));
        assert_non_null(strstr(error.message, cases[i][1]));
        result_free(&result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_commit_changes_what_queries_lock),
        cmocka_unit_test(a_new_index_is_planned_and_locked),
        cmocka_unit_test(a_script_that_a_change_breaks_fails_from_then_on),
        cmocka_unit_test(a_query_may_use_what_a_command_has_made),
        cmocka_unit_test(a_retention_job_moves_the_window),
        cmocka_unit_test(changes_that_overlap_are_both_kept),
        cmocka_unit_test(set_limits_the_wait_of_later_statements),
        cmocka_unit_test(rolling_back_to_a_savepoint_releases_later_locks),
        cmocka_unit_test(a_concurrent_build_waits_for_writers_and_for_snapshots),
        cmocka_unit_test(concurrent_commands_wait_for_whom_a_server_waits),
        cmocka_unit_test(an_interrupted_detach_takes_finalize_and_no_retry),
        cmocka_unit_test(a_dump_holds_every_partition_while_it_reads),
        cmocka_unit_test(commands_that_a_server_refuses_from_the_start_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
