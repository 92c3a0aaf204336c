#include "support/check.h"
#include "support/sample_results.h"

#include "base/path.h"
#include "results/result_csv.h"
#include "results/result_file.h"
#include "results/result_json.h"

#include <gsl/gsl_rng.h>
#include <stdlib.h>
#include <string.h>

static void columns_are_found_by_short_and_full_names(void **state)
{
    (void)state;
    ResultSet set = sample_results();
    const Result *result = &set.points[0].result;
    assert_near(result_number(result, "TPS"), 10000, 0);
    assert_near(result_number(result, "lookup.tps"), 10000.0 / 3, 0);
    assert_near(result_number(result, "client.lookup.tps"), 11, 0);
    assert_near(result_number(result, "api.p99_ms"), 7, 0);
    assert_near(result_number(result, "event.retention.runs"), 2, 0);
    assert_near(result_number(result, "phase.plan"), 0.075, 1e-12);
    assert_true(isnan(result_number(result, "absent.tps")));
    assert_null(result_column_find("lookup.speed"));
    result_set_free(&set);
}

static void json_reads_back_to_the_same_values_and_bytes(void **state)
{
    (void)state;
    ResultSet set = sample_results();
    set.baseline = "local_locks=hash_scan";
    set.plots =
        &(PlotSpec){.name = "a", .kind = PLOT_HEATMAP, .size = SIZE_TWO_COLUMN, .z = "locks"};
    set.plot_count = 1;
    Text first = {0};
    Text second = {0};
    ResultSet read;
    Error error;
    result_set_format_json(&set, &first);
    assert_true(result_set_parse_json(first.bytes, "a.json", &read, &error));
    result_set_format_json(&read, &second);
    assert_string_equal(first.bytes, second.bytes);
    const Result *result = &read.points[7].result;
    assert_true(read.seed == UINT64_MAX);
    assert_string_equal(read.title, AWKWARD_TEXT);
    assert_int_equal(read.plots[0].size, SIZE_TWO_COLUMN);
    assert_near(result->tps, sample_tps(10000, true), 0);
    assert_near(result->timeline[3].waiting[0], 3, 0);
    assert_true(isnan(result->timeline[2].p99_ms));
    assert_string_equal(result_point_setting(&read.points[7], "server.version"), "16");
    assert_string_equal(result_point_setting(&read.points[7], "table.t.partitions"), "10000");
    result_set_free(&read);
    result_set_free(&set);
    text_free(&first);
    text_free(&second);
}

static void a_set_rebuilt_from_lines_has_the_same_bytes(void **state)
{
    (void)state;
    ResultSet set = sample_results();
    ResultSet rebuilt;
    Text line = {0};
    Error error;
    result_set_format_header_line(&set, &line);
    assert_true(result_set_parse_json(line.bytes, "header", &rebuilt, &error));
    for (int32_t i = 0; i < set.point_count; i++) {
        text_clear(&line);
        result_point_format_line(&set, &set.points[i], &line);
        assert_ptr_equal(strchr(line.bytes, '\n'), line.bytes + line.length - 1);
        ResultPoint point;
        assert_true(
            result_point_parse_line(&set, line.bytes, line.length, (Origin){0}, &point, &error));
        result_set_add(&rebuilt, &point);
    }
    Text whole = {0};
    text_clear(&line);
    result_set_format_json(&set, &whole);
    result_set_format_json(&rebuilt, &line);
    assert_string_equal(whole.bytes, line.bytes);
    result_set_free(&rebuilt);
    result_set_free(&set);
    text_free(&whole);
    text_free(&line);
}

static void csv_has_the_promised_columns_and_reads_back(void **state)
{
    (void)state;
    ResultSet set = sample_results();
    set.points[1].result.status = STATUS_FAILING;
    set.points[1].result.reason = AWKWARD_TEXT;
    Text first = {0};
    Text second = {0};
    ResultSet read;
    Error error;
    result_set_format_csv(&set, &first);
    assert_true(starts_with(
        first.bytes, "t.partitions,mechanisms.local_locks,status,tps,tps_ci,tps_low,tps_high,"
                     "latency_ms,p50_ms,p95_ms,p99_ms,max_ms,first_ms,locks,fastpath_locks,"
                     "locks_sixth,lock_table_peak,lock_table_capacity,backend_mb,errors,"
                     "bottleneck,"));
    assert_non_null(strstr(first.bytes, ",\"'=`touch"));
    assert_true(result_set_parse_csv(first.bytes, "a.csv", &read, &error));
    result_set_format_csv(&read, &second);
    assert_string_equal(first.bytes, second.bytes);
    assert_string_equal(read.points[1].result.reason, AWKWARD_TEXT);
    assert_near(read.points[5].result.tps, sample_tps(100, true), 0);
    result_set_free(&read);
    result_set_free(&set);
    text_free(&first);
    text_free(&second);
}

static void the_samples_of_format_1_still_open(void **state)
{
    (void)state;
    Arena arena = {0};
    const char *const names[] = {"tests/samples/results-1.json", "tests/samples/results-1.csv"};
    for (int32_t i = 0; i < LENGTH_OF(names); i++) {
        ResultSet set;
        Error error;
        assert_true(result_set_load(path_join(&arena, getenv("srcdir"), names[i]), &set, &error));
        assert_int_equal(set.point_count, 4);
        assert_string_equal(set.keys[0], "t.partitions");
        assert_string_equal(set.points[3].values[1], "list");
        assert_near(result_number(&set.points[3].result, "lookup.locks"), 201, 0);
        assert_near(set.points[3].result.tps, 430, 0);
        result_set_free(&set);
    }
    arena_free(&arena);
}

static void a_newer_format_is_refused_by_name(void **state)
{
    (void)state;
    ResultSet set;
    Error error;
    assert_false(result_set_parse_json("{\"format\": \"partsim-results\", \"format_version\": 2}",
                                       "new.json", &set, &error));
    assert_non_null(strstr(error.message, "new.json: format_version 2 is newer"));
    assert_false(result_set_parse_csv("status,format_version\nok,7\n", "new.csv", &set, &error));
    assert_non_null(strstr(error.message, "new.csv:2: format_version 7 is newer"));
    assert_int_equal(error.kind, ERROR_INPUT);
}

/* Under the sanitizers, this also shows that no path through the reader leaks. */
static void damaged_json_is_refused_or_read_but_never_crashes(void **state)
{
    (void)state;
    static const char replacements[] = "0-\"[{n x";
    ResultSet set = sample_results();
    Text whole = {0};
    result_set_format_json(&set, &whole);
    result_set_free(&set);
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    int32_t refused = 0;
    for (int32_t round = 0; round < 200; round++) {
        char *at = whole.bytes + gsl_rng_uniform_int(random, whole.length);
        const char original = *at;
        *at = replacements[gsl_rng_uniform_int(random, sizeof replacements)];
        Error error = {0};
        if (!result_set_parse_json(whole.bytes, "damaged.json", &set, &error)) {
            assert_true(starts_with(error.message, "damaged.json"));
            refused++;
        }
        result_set_free(&set);
        *at = original;
    }
    assert_in_range(refused, 50, 199);
    gsl_rng_free(random);
    text_free(&whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_are_found_by_short_and_full_names),
        cmocka_unit_test(json_reads_back_to_the_same_values_and_bytes),
        cmocka_unit_test(a_set_rebuilt_from_lines_has_the_same_bytes),
        cmocka_unit_test(csv_has_the_promised_columns_and_reads_back),
        cmocka_unit_test(the_samples_of_format_1_still_open),
        cmocka_unit_test(a_newer_format_is_refused_by_name),
        cmocka_unit_test(damaged_json_is_refused_or_read_but_never_crashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
