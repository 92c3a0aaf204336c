/* Random scenarios. The simulator itself fails a run in which conflicting locks are granted, a
 * lock outlives its transaction or a transaction never ends; the rest is checked here. */
#include "support/seeded.h"
#include "support/simulation.h"

#include "results/result_json.h"

#include <stdlib.h>

enum { SCENARIOS = 150 };

#define ONE_OF(random, ...)                                                                        \
    ((const char *[]){__VA_ARGS__}[draw_below(random, LENGTH_OF(((const char *[]){__VA_ARGS__})))])

static const char *random_query(gsl_rng *random)
{
    return ONE_OF(random, "select * from t where id = :id", "select count(*) from t",
                  "insert into t values (:id)", "update t set i2 = 1 where id = :id",
                  "select * from t where id = :id for update", "select * from u where id = :id",
                  "select pg_sleep(0.003)");
}

static const char *random_lock(gsl_rng *random, Arena *arena)
{
    const char *target = ONE_OF(random, "t", "only t", "u", ":oldest(t)", ":newest(t)");
    return arena_printf(arena, "lock table %s in %s mode", target,
                        ONE_OF(random, "access share", "row share", "row exclusive",
                               "share update exclusive", "share", "share row exclusive",
                               "exclusive", "access exclusive"));
}

static const char *random_command(gsl_rng *random)
{
    return ONE_OF(random, "drop table :oldest(t)", "truncate :newest(t)", "analyze t",
                  "alter table t detach partition :oldest(t)",
                  "alter table t detach partition :oldest(t) concurrently",
                  "alter table t attach partition :next(t) for values from (-9) to (-1)",
                  "create table :next(t) partition of t for values from (-9) to (-1)");
}

static void write_block(gsl_rng *random, Text *text, int32_t locks_in_ten)
{
    Arena arena = {0};
    text_append(text, "sql = begin; ");
    for (int32_t i = draw_below(random, 3); i >= 0; i--) {
        text_printf(text, "%s; ",
                    draw_below(random, 10) < locks_in_ten ? random_lock(random, &arena)
                                                          : random_query(random));
    }
    text_append(text, "commit\n");
    arena_free(&arena);
}

#define WRITE_KEY(key, ...) text_printf(text, key " = %s\n", ONE_OF(random, __VA_ARGS__))

static void write_group(gsl_rng *random, Text *text, int32_t group, bool closed)
{
    text_printf(text, "[client g%d]\nclients = %d\n", group, 1 + draw_below(random, 12));
    WRITE_KEY("protocol", "simple", "extended", "prepared");
    WRITE_KEY("threads", "0", "0", "1");
    WRITE_KEY("pool_size", "0", "0", "1", "3");
    WRITE_KEY("host", "server", "remote");
    WRITE_KEY("connection_lifetime", "0", "0", "50ms");
    if (!closed) {
        WRITE_KEY("rate", "0", "200", "5000");
        WRITE_KEY("think_time", "0", "0", "2ms");
        WRITE_KEY("latency_limit", "0", "20ms");
    }
}

/* A `closed` one has no pauses and no errors: every client is always in a transaction that counts.
 */
static void write_scenario(gsl_rng *random, Text *text, bool closed)
{
    text_append(text, "[server]\n");
    WRITE_KEY("version", "14", "16", "18");
    WRITE_KEY("cores", "1", "2", "16");
    if (!closed) {
        WRITE_KEY("deadlock_timeout", "5ms", "50ms");
        WRITE_KEY("lock_timeout", "0", "0", "10ms");
        WRITE_KEY("statement_timeout", "0", "0", "2ms");
    }
    text_append(text,
                "[table u]\nindexes = id\n[table t]\nindexes = id\nrows_per_partition = 20\n");
    WRITE_KEY("partitions", "2", "5", "40");
    for (int32_t i = draw_below(random, 2); i >= 0; i--) {
        write_group(random, text, i, closed);
    }
    for (int32_t i = draw_below(random, 3); i >= 0; i--) {
        text_printf(text, "[script s%d]\nextra_cpu = 300us\n", i);
        write_block(random, text, closed ? 0 : draw_below(random, 3));
    }
    for (int32_t i = closed ? 0 : draw_below(random, 4); i > 0; i--) {
        text_printf(text, "[event e%d]\nat = %dms\nretry_delay = 5ms\n", i,
                    draw_below(random, 100));
        WRITE_KEY("every", "0", "30ms");
        WRITE_KEY("retries", "0", "2");
        if (draw_below(random, 2) == 0) {
            text_printf(text, "sql = %s\n", random_command(random));
        } else {
            write_block(random, text, 6);
        }
    }
    text_printf(text, "[run]\nseed = %d\nreplications = 1\n", draw_below(random, 1000));
    if (!closed) {
        text_append(text, "duration = 200ms\ntimeline_step = 10ms\n");
        WRITE_KEY("exact", "off", "off", "on");
    }
}

/* Takes over the result. */
static char *bytes_of(Result *result)
{
    Text text = {0};
    const ResultSet set = {0};
    ResultPoint point = result_point_make(0, NULL, 0, NULL, result);
    result_point_format_line(&set, &point, &text);
    result_free(&point.result);
    *result = (Result){0};
    return text.bytes;
}

static void assert_accounted_for(const Result *result)
{
    double by_script = 0;
    double by_group = 0;
    double by_sample = 0;
    double by_phase = 0;
    for (int32_t i = 0; i < result->script_count; i++) {
        by_script += result->scripts[i].throughput.tps * result->simulated_s;
    }
    for (int32_t i = 0; i < result->group_count; i++) {
        by_group += result->groups[i].tps * result->simulated_s;
    }
    for (int32_t i = 0; i < result->timeline_count; i++) {
        by_sample += result->timeline[i].tps * result->timeline[0].time_s;
    }
    for (int32_t i = 0; i < result->phases.count; i++) {
        by_phase += result->phases.shares[i].ms;
    }
    assert_near(by_script, result->transactions, 1e-9);
    assert_near(by_group, result->transactions, 1e-9);
    assert_near(by_sample, result->transactions, 1e-9);
    if (result->transactions > 0) {
        assert_near(by_phase, result->latency_ms, 1e-6);
        assert_between(result->p95_ms, result->p50_ms, result->p99_ms);
        assert_between(result->p99_ms, 0, result->max_ms);
    }
    assert_between(result->cpu_utilization, 0, 1);
}

static void random_runs_account_for_everything_and_repeat_exactly(void **state)
{
    Result result = {0};
    Text text = {0};
    int32_t with_errors = 0;
    for (int32_t i = 0; i < SCENARIOS; i++) {
        text_clear(&text);
        write_scenario(*state, &text, false);
        simulate_into(&result, text_string(&text), "");
        assert_accounted_for(&result);
        with_errors += result.errors > 0 ? 1 : 0;
        char *first = bytes_of(&result);
        simulate_into(&result, text_string(&text), "");
        char *second = bytes_of(&result);
        assert_string_equal(first, second);
        free(first);
        free(second);
    }
    assert_in_range(with_errors, SCENARIOS / 5, SCENARIOS - SCENARIOS / 5);
    text_free(&text);
}

static void closed_loops_obey_littles_law(void **state)
{
    Result result = {0};
    Text text = {0};
    for (int32_t i = 0; i < SCENARIOS / 10; i++) {
        text_clear(&text);
        write_scenario(*state, &text, true);
        simulate_into(&result, text_string(&text), "run.precision=5%");
        Scenario *scenario = scenario_of(text_string(&text), "");
        for (int32_t group = 0; group < result.group_count; group++) {
            assert_near(result.groups[group].tps * result.groups[group].latency_ms / 1000,
                        scenario->groups[group].clients, 0.02);
        }
        scenario_free(scenario);
    }
    result_free(&result);
    text_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_runs_account_for_everything_and_repeat_exactly),
        cmocka_unit_test(closed_loops_obey_littles_law),
    };
    return cmocka_run_group_tests(tests, seeded_setup, seeded_teardown);
}
