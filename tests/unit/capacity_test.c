/* The search, on curves whose limits are known: this file's simulate() replaces the library's. */
#include "base/date.h"
#include "postgres/cost/mechanisms.h"
#include "simulate/simulate.h"
#include "study/forecast.h"
#include "support/check.h"

#include <gsl/gsl_randist.h>

static double noise_of(const Scenario *scenario)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random,
                scenario->run.seed * 1000003 + (uint64_t)scenario->schema.tables[0].leaf_count);
    const double noise = gsl_ran_flat(random, 0.97, 1.03);
    gsl_rng_free(random);
    return noise;
}

bool simulate(const Scenario *scenario, Result *result, Error *error)
{
    return simulate_to_decide(scenario, (Requirements){0}, false, result, error);
}

bool simulate_to_decide(const Scenario *scenario, Requirements requirements, bool waives_rare,
                        Result *result, Error *error)
{
    (void)requirements;
    (void)waives_rare;
    (void)error;
    const double partitions = scenario->schema.tables[0].leaf_count;
    const double clients = scenario->groups[0].clients;
    const double speed = scenario->server.cpu_speed;
    result_init(result);
    result->overflows_per_day = 0;
    result->error_low = 0.8;
    result->error_high = 1.25;
    result->locks = 3 * partitions;
    result->lock_table_capacity = 100.0 * scenario->server.max_locks_per_transaction;
    result->backend_mb = partitions / 100;
    result->total_mb = 128 + clients * result->backend_mb;
    result->p99_ms = partitions / 100 / speed;
    result->p50_ms = result->p99_ms * noise_of(scenario);
    /* The Universal Scalability Law, with its peak of 20,253 tps at 40 clients. */
    result->tps = 1000 * speed * clients / (1 + clients * (clients - 1) / 1600);
    if (result->locks > result->lock_table_capacity) {
        result->status = STATUS_FAILING;
        result->failure = FAILURE_LOCK_TABLE_FULL;
    }
    return true;
}

static Capacity *ask(const char *table, const char *key, const char *condition)
{
    Text text = {0};
    Error error = {0};
    text_printf(&text,
                "[server]\nmachine = prior\n[script s]\nsql = select * from t\n"
                "[table t]\nkey = at\ninterval = 1 day\nstart = 2026-01-01\n%s\n",
                table);
    ScenarioFile *file =
        scenario_file_parse(text_string(&text), "test.ini", postgres_vocabulary(), &error);
    assert_non_null(file);
    Capacity *capacity = test_malloc(sizeof *capacity);
    const CapacityQuestion question = {.key = key, .conditions = {&condition, 1}};
    assert_true(capacity_find(file, question, 2, capacity, &error));
    scenario_file_free(file);
    text_free(&text);
    return capacity;
}

static void release(Capacity *capacity)
{
    capacity_free(capacity);
    test_free(capacity);
}

static double limit_of(const Capacity *capacity, Direction direction)
{
    assert_non_null(capacity->limits[direction].edge.outside);
    return capacity->limits[direction].edge.inside->position;
}

static void the_range_follows_the_models_error(void **state)
{
    (void)state;
    Capacity *capacity = ask("partitions = 30", "t.partitions", "p99_ms<=5");
    assert_between(limit_of(capacity, UPWARDS), 490, 500);
    assert_between(capacity->limits[UPWARDS].cautious, 400 / 1.05, 400);
    assert_between(capacity->limits[UPWARDS].hopeful, 625 / 1.05, 625);
    assert_null(capacity->limits[DOWNWARDS].edge.outside);
    assert_null(capacity->best);
    release(capacity);
}

static void a_limit_behind_today_is_found_too(void **state)
{
    (void)state;
    Capacity *capacity = ask("partitions = 20000", "t.partitions", "p99_ms<=5");
    assert_false(capacity->today->meets);
    assert_between(limit_of(capacity, UPWARDS), 490, 500);
    release(capacity);
}

static void a_counted_limit_is_exact_and_gives_the_date(void **state)
{
    (void)state;
    Capacity *capacity = ask("partitions = 30\npremake = 4", "t.partitions", "locks<=1000");
    assert_near(limit_of(capacity, UPWARDS), 333, 0);
    assert_near(capacity->limits[UPWARDS].cautious, 333, 0);
    assert_near(capacity->limits[UPWARDS].hopeful, 333, 0);
    /* Day 330 of the year has 330 partitions with rows, and 4 more. */
    assert_string_equal(format_date(forecast_of(capacity).date_s).text, "2026-11-26");
    assert_near(forecast_of(capacity).retention_s, 328 * SECONDS_PER_DAY, 0);
    release(capacity);
}

static void retention_can_keep_a_table_within_its_limit(void **state)
{
    (void)state;
    Capacity *capacity = ask("retention = 90 days", "t.partitions", "locks<=1000");
    assert_true(isnan(forecast_of(capacity).date_s));
    release(capacity);
}

static void the_smallest_lock_table_is_found_from_a_failing_one(void **state)
{
    (void)state;
    Capacity *capacity = ask("partitions = 10000", "server.max_locks_per_transaction", "status=ok");
    assert_near(limit_of(capacity, DOWNWARDS), 300, 0);
    assert_near(capacity->limits[DOWNWARDS].cautious, 309, 0);
    assert_null(capacity->limits[UPWARDS].edge.outside);
    release(capacity);
}

static void memory_has_an_error_of_its_own(void **state)
{
    (void)state;
    Capacity *capacity = ask("partitions = 1000", "client.clients", "total_mb<=1128");
    assert_near(limit_of(capacity, UPWARDS), 100, 0);
    assert_near(capacity->limits[UPWARDS].cautious, 76, 0);
    release(capacity);
}

static void a_narrow_window_around_a_peak_is_found(void **state)
{
    (void)state;
    Capacity *capacity = ask("partitions = 30", "client.clients", "tps>=20200");
    assert_near(limit_of(capacity, DOWNWARDS), 38, 0);
    assert_near(limit_of(capacity, UPWARDS), 42, 0);
    assert_true(isnan(capacity->limits[UPWARDS].cautious));
    release(capacity);
}

static void the_peak_is_the_best_value(void **state)
{
    (void)state;
    Capacity *capacity = ask("partitions = 30", "client.clients", "tps>=5000");
    assert_between(capacity->best->position, 36, 44);
    release(capacity);
}

static void what_nothing_meets_gets_the_closest_value(void **state)
{
    (void)state;
    Capacity *capacity = ask("partitions = 30", "client.clients", "tps>=30000");
    assert_false(capacity->foothold->meets);
    assert_between(capacity->foothold->position, 36, 44);
    release(capacity);
}

static void noise_moves_the_limit_no_further_than_itself(void **state)
{
    (void)state;
    for (int32_t seed = 1; seed <= 20; seed++) {
        Text table = {0};
        text_printf(&table, "partitions = %d\n[run]\nseed = %d", 25 * seed, seed);
        Capacity *capacity = ask(text_string(&table), "t.partitions", "p50_ms<=5");
        assert_between(limit_of(capacity, UPWARDS), 500 / 1.03 / 1.02, 500 / 0.97);
        release(capacity);
        text_free(&table);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_range_follows_the_models_error),
        cmocka_unit_test(a_limit_behind_today_is_found_too),
        cmocka_unit_test(a_counted_limit_is_exact_and_gives_the_date),
        cmocka_unit_test(retention_can_keep_a_table_within_its_limit),
        cmocka_unit_test(the_smallest_lock_table_is_found_from_a_failing_one),
        cmocka_unit_test(memory_has_an_error_of_its_own),
        cmocka_unit_test(a_narrow_window_around_a_peak_is_found),
        cmocka_unit_test(the_peak_is_the_best_value),
        cmocka_unit_test(what_nothing_meets_gets_the_closest_value),
        cmocka_unit_test(noise_moves_the_limit_no_further_than_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
