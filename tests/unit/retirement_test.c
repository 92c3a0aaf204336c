/* Partitions that leave their table, and repeating events that meet. */
#include "support/simulation.h"

#include "base/text.h"

/* On a real server, no lookup took over 22 ms while the partition was retired. */
static const char *const RETIRE =
    "[server]\nversion = 16\n[client]\nclients = 2\nrate = 200\n"
    "[table t]\npartitions = 20\nindexes = i1\n"
    "[script search]\nsql = select * from t where i1 = :x\n"
    "[event early]\nat = 1s\nsql = begin; select count(*) from t; select pg_sleep(2); commit\n"
    "[event retire]\nat = 2s\nsql = alter table t detach partition :oldest(t) concurrently\n"
    "[event late]\nat = 2.5s\nsql = begin; select count(*) from t; select pg_sleep(4); commit\n"
    "[run]\nduration = 8s\nwarmup = 0\nreplications = 1\n";

#define DETACH "retire.sql=alter table t detach partition :oldest(t) concurrently;\n"

static double longest_ms(const char *source, const char *settings)
{
    Result result = {0};
    simulate_into(&result, source, settings);
    const double max_ms = result.max_ms;
    result_free(&result);
    return max_ms;
}

static void a_partition_that_has_left_holds_up_nobody(void **state)
{
    (void)state;
    assert_between(longest_ms(RETIRE, ""), 0, 100);
    assert_between(longest_ms(RETIRE, DETACH "drop table :oldest(t);"), 0, 100);
    assert_between(longest_ms(RETIRE, DETACH "drop table :oldest(t);|retire.every=2s"), 0, 100);
    assert_between(
        longest_ms(RETIRE, DETACH "begin; lock table :oldest(t); select pg_sleep(1); commit;"), 0,
        100);
}

static void a_change_that_is_undone_or_repeated_leaves_a_partition_to_lock(void **state)
{
    (void)state;
    assert_near(
        longest_ms(RETIRE, "retire.at=0|retire.every=3.5s|retire.sql=drop table :oldest(t)"), 3000,
        0.05);
    assert_near(longest_ms(RETIRE, "retire.at=0|retire.sql=begin;\n"
                                   "alter table t detach partition :oldest(t);\nrollback;\n"
                                   "select pg_sleep(3.5);\ndrop table :oldest(t);"),
                3000, 0.05);
}

/* pg_locks on 16: the table, two indexes, TOAST and its index, two types and the primary key. */
static void a_drop_locks_the_objects_that_go_with_a_partition(void **state)
{
    (void)state;
    static const char *const log =
        "[server]\nversion = 16\nmax_connections = 10\n"
        "[schema]\nsql = create table log (id int primary key, job int, body text) "
        "partition by range (id);\n  create index on log (job);\n"
        "  create table log_0 partition of log for values from (0) to (10);\n"
        "  create table log_1 partition of log for values from (10) to (20);\n"
        "[table log]\npartitions = 600\n[client]\nrate = 10\n[script idle]\nsql = select 1\n"
        "[event purge]\nat = 1s\nsql = select 1\n[run]\nreplications = 1\n";
    Result result = {0};
    for (int32_t drops = 100; drops <= 500; drops += 400) {
        Text sql = {0};
        text_append(&sql, "purge.sql=begin;\n");
        for (int32_t i = 0; i < drops; i++) {
            text_printf(&sql, "drop table :partition(log, %d);\n", i);
        }
        text_append(&sql, "commit;");
        simulate_into(&result, log, text_string(&sql));
        text_free(&sql);
        assert_int_equal(result.failure, drops == 500 ? FAILURE_LOCK_TABLE_FULL : FAILURE_NONE);
        if (drops == 100) {
            assert_near(result.lock_table_peak, 8 * drops, 0.01);
        }
    }
    result_free(&result);
}

/* pg_locks on 15 to 18 shows an AccessExclusiveLock on the referenced table only after a detach. */
static void dropping_a_detached_partition_locks_the_table_that_it_references(void **state)
{
    (void)state;
    static const char *const keyed =
        "[schema]\nsql = create table c (id int primary key);\n"
        "  create table t (id int, c int references c) partition by range (id);\n"
        "  create table t0 partition of t for values from (0) to (10);\n"
        "  create table t1 partition of t for values from (10) to (20);\n"
        "[client]\nrate = 100\n[script s]\nsql = select * from c where id = 1\n"
        "[event retire]\nat = 1s\nsql = begin; drop table t0; select pg_sleep(1); commit\n";
    assert_between(longest_ms(keyed, ""), 0, 100);
    assert_near(longest_ms(keyed, "retire.sql=begin; alter table t detach partition t0; "
                                  "drop table t0; select pg_sleep(1); commit"),
                1000, 0.05);
}

static void repeating_events_are_shown_where_they_meet(void **state)
{
    (void)state;
    static const char *const both =
        "[client]\nclients = 4\nrate = 200\n[table t]\npartitions = 5\nindexes = id\n"
        "[script s]\nsql = select * from t where id = :id\n"
        "[event report]\nevery = 13 min\n"
        "sql = begin; select count(*) from t; select pg_sleep(5); commit\n"
        "[event dropper]\nevery = 7 min\nsql = drop table :oldest(t)\n[run]\nreplications = 1\n";
    assert_near(longest_ms(both, "report.at=58s|dropper.at=0"), 3000, 0.05);
    assert_between(longest_ms(both, "report.at=50s|dropper.at=0"), 0, 100);
    Result result = {0};
    simulate_into(&result, both, "");
    assert_near(result.max_ms, 5000, 0.05);
    assert_true(warns_of(&result, "event dropper begins while report is running about once in 65"));
    /* Five seconds in thirteen minutes. */
    simulate_into(&result, both, "dropper.every=0");
    assert_near(result.max_ms, 5000, 0.05);
    assert_true(warns_of(&result, "with a chance of 0.64%"));
    result_free(&result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_partition_that_has_left_holds_up_nobody),
        cmocka_unit_test(a_change_that_is_undone_or_repeated_leaves_a_partition_to_lock),
        cmocka_unit_test(a_drop_locks_the_objects_that_go_with_a_partition),
        cmocka_unit_test(dropping_a_detached_partition_locks_the_table_that_it_references),
        cmocka_unit_test(repeating_events_are_shown_where_they_meet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
