/* The backend's work: short cuts against --exact, and each mechanism's mark on the counts. */
#include "support/simulation.h"

#include "postgres/session/demand.h"
#include "results/columns.h"

#include <stdio.h>
#include <stdlib.h>

static const char SCENARIO[] = "[server]\nversion = 16\nfsync = off\n"
                               "[client]\nprotocol = simple\n"
                               "[table t]\npartition_by = range\nkey = id\npartitions = 60\n"
                               "rows_per_partition = 1000\nindexes = id\n"
                               "[script s]\nsql = select * from t where id = :id\n";

#define UPDATE "s.sql=update t set i1 = 1 where id = :id"
#define INSERT "s.sql=insert into t (id) values (:id)"
#define GENERIC "client.protocol=prepared|server.plan_cache_mode=force_generic_plan"

static void measure_demand(const char *settings, Demand *demand)
{
    Error error = {0};
    Scenario *scenario = scenario_of(SCENARIO, settings);
    Cluster *cluster = cluster_new(scenario, &error);
    assert_string_equal(error.message, "");
    assert_true(demand_measure(cluster, 0, 1e6, demand, &error));
    cluster_free(cluster);
    scenario_free(scenario);
}

static double count_of(const char *settings, Cost cost)
{
    Demand demand;
    measure_demand(settings, &demand);
    return work_count(&demand.work, cost);
}

static void short_cuts_count_what_walking_does(void **state)
{
    (void)state;
    const char *const cases[] = {
        "server.version=9.6|t.partition_by=inheritance",
        "server.version=10|" INSERT,
        "server.version=11|" UPDATE,
        "server.version=11|mechanisms.plan_cache_mode=on|" GENERIC "|" UPDATE,
        "server.version=12|s.sql=select * from t where i2 = :x order by i3",
        "server.version=18|" GENERIC,
    };
    for (int32_t i = 0; i < LENGTH_OF(cases); i++) {
        char settings[300];
        Demand quick;
        Demand exact;
        (void)snprintf(settings, sizeof settings, "%s|s.distribution=fixed 43210", cases[i]);
        measure_demand(settings, &quick);
        (void)snprintf(settings, sizeof settings, "%s|s.distribution=fixed 43210|run.exact=on",
                       cases[i]);
        measure_demand(settings, &exact);
        for (Cost cost = 0; cost < WORK_COST_COUNT; cost++) {
            assert_near(work_count(&quick.work, cost), work_count(&exact.work, cost), 1e-9);
        }
        /* With random keys the quick mode takes the mean of a sample. */
        const double tps = simulated_tps(SCENARIO, cases[i]);
        /* With fewer than 400 transactions, their jitter alone would come near 2%. */
        (void)snprintf(settings, sizeof settings, "%s|run.exact=on|run.duration=%.1fs", cases[i],
                       fmax(0.3, 400 / tps));
        assert_near(tps, simulated_tps(SCENARIO, settings), 0.02);
    }
}

static void planning_each_child_copies_the_square_of_their_number(void **state)
{
    (void)state;
    assert_near(count_of("server.version=11|" UPDATE, COST_COPY_RANGE_ENTRY), 60 * 62, 1e-9);
    assert_near(count_of("server.version=12|" UPDATE, COST_COPY_RANGE_ENTRY), 2, 1e-9);
    assert_near(count_of("server.version=14|" UPDATE, COST_COPY_RANGE_ENTRY), 0, 0);
}

static void ranges_of_keys_make_the_planner_ask_the_indexes(void **state)
{
    (void)state;
    const char *const five_partitions = "s.sql=select * from t where id between 1500 and 5500";
    assert_near(count_of(five_partitions, COST_PLAN_RANGE_END), 10, 1e-9);
    assert_near(count_of(five_partitions, COST_PLAN_INDEX_END), 8, 1e-9);
    assert_near(count_of("t.indexes=i2|s.sql=select * from t where id > 1500", COST_PLAN_INDEX_END),
                0, 0);
}

static void an_or_of_equalities_probes_an_index_for_each(void **state)
{
    (void)state;
    const char *const either = "t.indexes=i1, i2|s.sql=select * from t where i1 = :a or i2 = :b";
    assert_near(count_of(either, COST_INDEX_PROBE), 2 * 60, 1e-9);
    assert_near(count_of(either, COST_BITMAP_ROW), 2, 1e-6);
    assert_near(count_of("s.sql=select * from t where id = :a or i2 = :b", COST_SCAN_ROW), 60000,
                1e-9);
}

static void subqueries_run_as_often_and_as_far_as_on_a_server(void **state)
{
    (void)state;
    assert_near(
        count_of(
            "s.sql=select (select count(*) from t b where b.i2 = a.i1) from t a where a.id < 10",
            COST_SCAN_ROW),
        10 * 60000, 0.01);
    assert_near(count_of("s.sql=delete from t where id in (select id from t order by id limit 7)",
                         COST_DELETE_ROW),
                7, 1e-9);
    assert_near(
        count_of("s.sql=select * from t order by id desc nulls last limit 1", COST_SCAN_ROW), 60000,
        1e-9);
}

static double rows_read(const char *settings)
{
    Demand demand;
    measure_demand(settings, &demand);
    return work_count(&demand.work, COST_SCAN_ROW) + work_count(&demand.work, COST_FETCH_ROW) +
           work_count(&demand.work, COST_INDEX_ONLY_ROW);
}

static void a_limit_stops_a_scan_and_an_extreme_reads_one_row(void **state)
{
    (void)state;
    assert_between(rows_read("s.sql=select * from t limit 10"), 10, 11);
    assert_between(rows_read("s.sql=select * from t order by id desc limit 10 offset 5"), 15, 16);
    assert_near(rows_read("s.sql=select * from t order by id + 1 limit 10"), 60000, 1e-9);
    assert_between(rows_read("s.sql=select max(id) from t"), 0.5, 1.5);
    assert_between(rows_read("s.sql=select min(id), max(id) from t"), 1.5, 2.5);
    assert_near(rows_read("s.sql=select max(id), count(i2) from t"), 60000, 1e-9);
}

/* A real 11 peaks at 359 MB for this statement. */
static void total_memory_counts_what_a_statement_frees_again(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(
        &result, SCENARIO,
        "server.version=11|t.partitions=1000|t.indexes=none|t.rows_per_partition=0|" UPDATE);
    assert_near(result.total_mb - 128, 359, 0.35);
    result_free(&result);
}

static void work_that_grows_is_not_shown_as_fixed(void **state)
{
    (void)state;
    const char *const cases[] = {
        "s.sql=select * from t where i2 = 5 and i3 = 5",
        "s.sql=select * from t where id > 0 and id < 59999 order by id limit 1",
    };
    Result lookup = {0};
    Result result = {0};
    simulate_into(&lookup, SCENARIO, "");
    const double fixed_ms = time_split_ms(&lookup.scripts[0].structures, "fixed costs");
    for (int32_t i = 0; i < LENGTH_OF(cases); i++) {
        simulate_into(&result, SCENARIO, cases[i]);
        assert_between(time_split_ms(&result.scripts[0].structures, "fixed costs"), fixed_ms / 2,
                       2 * fixed_ms);
    }
    result_free(&lookup);
    result_free(&result);
}

/* An LRU cache of c files that is asked for one of n at random misses 1 - c/n of the time, and one
 * that is swept misses always. */
static void files_are_reopened_beyond_the_limit(void **state)
{
    (void)state;
    const char *const small = "server.max_files_per_process=74";
    assert_near(count_of("", COST_FILE_REOPEN), 0, 0);
    assert_near(count_of(small, COST_FILE_REOPEN), 2 * (1 - 60.0 / 120), 0.15);
    assert_near(count_of("server.max_files_per_process=74|server.version=11", COST_FILE_REOPEN),
                120, 1e-9);
}

static void the_plan_cache_weighs_planning_against_unpruned_scans(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, SCENARIO, "client.protocol=prepared");
    assert_string_equal(result.scripts[0].plan, "custom");
    simulate_into(&result, SCENARIO, "client.protocol=prepared|t.partitions=1");
    assert_string_equal(result.scripts[0].plan, "generic");
    simulate_into(&result, SCENARIO,
                  "client.protocol=prepared|s.sql=select * from t where i2 = :x");
    assert_string_equal(result.scripts[0].plan, "generic");
    simulate_into(&result, SCENARIO, GENERIC "|mechanisms.generic_plan_locks=unpruned");
    assert_near(result.locks, 3, 0);
    result_free(&result);
}

/* As pg_locks shows on 13: a parent is locked for its partitions' constraints only once. */
static void generic_plans_of_the_extended_protocol_meet_familiar_partitions(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, SCENARIO,
                  "server.version=13|t.partitions=5|t.index_on=partitions|client.protocol=extended|"
                  "server.plan_cache_mode=force_generic_plan|" UPDATE);
    assert_near(result.locks, 11, 0);
    result_free(&result);
}

static void the_probed_key_lies_in_the_table_and_a_partition_counts_once(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, SCENARIO,
                  "t.first_key=1000000|s.sql=select * from t where id = :id; select * from t where "
                  "id = :id for update");
    assert_near(result.scripts[0].partitions_locked, 1, 0);
    assert_near(result.scripts[0].partitions_planned, 1, 0);
    result_free(&result);
}

/* As pg_locks shows on 11. */
static void a_reused_update_locks_each_partitioned_table_twice(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, SCENARIO,
                  "server.version=11|client.protocol=prepared|t.partitions=40|t.rows_per_partition="
                  "20|t.index_on=partitions|t.subpartition_by=range|t.subpartition_key=i3|t."
                  "subpartitions=3|" UPDATE);
    assert_near(result.locks, 202, 0);
    assert_near(result.fastpath_locks, 21, 0);
    result_free(&result);
}

static void the_stride_of_oids_decides_the_fast_path_groups(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, SCENARIO, "server.version=18|t.indexes=none|t.oid_stride=4|" GENERIC);
    assert_near(result.fastpath_locks, 16, 0);
    simulate_into(&result, SCENARIO, "server.version=18|t.indexes=none|t.oid_stride=5|" GENERIC);
    assert_near(result.fastpath_locks, 61, 0);
    result_free(&result);
}

static void what_is_not_priced_is_said(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, SCENARIO, "");
    assert_int_equal(result.warning_count, 0);
    assert_null(result.extrapolated);
    simulate_into(&result, SCENARIO, "t.rows_per_partition=1M|s.sql=select count(*) from t");
    assert_true(warns_of(&result, "JIT"));
    simulate_into(&result, SCENARIO, "t.foreign_keys=1|" INSERT);
    assert_true(warns_of(&result, "foreign keys"));
    simulate_into(&result, SCENARIO, "client.clients=8|s.sql=update t set i1 = 1 where id = 5");
    assert_string_equal(result.bottleneck, "Lock:transactionid");
    simulate_into(&result, SCENARIO, "s.sql=insert into t (id) values (-1)");
    assert_true(warns_of(&result, "no partition takes"));
    simulate_into(&result, SCENARIO,
                  "server.max_connections=10|server.max_locks_per_transaction=10");
    assert_true(warns_of(&result, "may overflow at half"));
    simulate_into(&result, SCENARIO,
                  "client.clients=4|client.pool_size=2|s.sql=select 1;\n\\sleep 1 ms");
    assert_true(warns_of(&result, "pooled backend"));
    simulate_into(&result, SCENARIO, "s.sql=select * from t where id < :last");
    assert_true(warns_of(&result, "far more locks"));
    simulate_into(&result, SCENARIO, "server.version=13|t.partitions=500|" GENERIC "|" UPDATE);
    assert_true(warns_of(&result, "gives it back"));
    simulate_into(&result, SCENARIO, "t.partitions=20000");
    assert_non_null(strstr(result.extrapolated, "20000 partitions"));
    result_free(&result);
}

static void what_a_version_lacks_is_refused_by_key(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"server.version=9.6", "partition_by"},
        {"server.version=10|t.partition_by=hash", "hash partitioning"},
        {"server.version=10|t.default_partition=on", "default_partition"},
        {"server.version=11|" GENERIC, "plan_cache_mode"},
        {"server.version=10|server.jit=on", "server.jit"},
        {"t.default_partition=on|s.sql=alter table t detach partition :oldest(t) concurrently",
         "default partition"},
    };
    for (int32_t i = 0; i < LENGTH_OF(cases); i++) {
        Result result;
        Error error = {0};
        assert_false(try_simulation(SCENARIO, cases[i][0], &result, &error));
        assert_int_equal(error.kind, ERROR_UNSUPPORTED);
        assert_non_null(strstr(error.message, cases[i][1]));
        result_free(&result);
    }
    assert_true(simulated_tps(SCENARIO,
                              "server.version=10|server.jit=off|server.plan_cache_mode=auto") > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_cuts_count_what_walking_does),
        cmocka_unit_test(a_limit_stops_a_scan_and_an_extreme_reads_one_row),
        cmocka_unit_test(planning_each_child_copies_the_square_of_their_number),
        cmocka_unit_test(ranges_of_keys_make_the_planner_ask_the_indexes),
        cmocka_unit_test(an_or_of_equalities_probes_an_index_for_each),
        cmocka_unit_test(subqueries_run_as_often_and_as_far_as_on_a_server),
        cmocka_unit_test(total_memory_counts_what_a_statement_frees_again),
        cmocka_unit_test(work_that_grows_is_not_shown_as_fixed),
        cmocka_unit_test(files_are_reopened_beyond_the_limit),
        cmocka_unit_test(the_plan_cache_weighs_planning_against_unpruned_scans),
        cmocka_unit_test(generic_plans_of_the_extended_protocol_meet_familiar_partitions),
        cmocka_unit_test(the_probed_key_lies_in_the_table_and_a_partition_counts_once),
        cmocka_unit_test(a_reused_update_locks_each_partitioned_table_twice),
        cmocka_unit_test(the_stride_of_oids_decides_the_fast_path_groups),
        cmocka_unit_test(what_is_not_priced_is_said),
        cmocka_unit_test(what_a_version_lacks_is_refused_by_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
