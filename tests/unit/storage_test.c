/* Sizes and counts of pages against a real server's, and the disk against its own limits. */
#include "support/check.h"

#include "base/path.h"
#include "postgres/session/demand.h"
#include "simulate/analytic.h"
#include "simulate/simulate.h"
#include "study/validation.h"
#include "support/scenario_text.h"

#include <stdlib.h>

static int32_t quantity(const Validation *validation, const char *name)
{
    const int32_t position = words_find(validation->quantities, name);
    assert_true(position >= 0);
    return position;
}

static void check_order(const Validation *validation, int32_t column, double least_pages)
{
    const Prediction *end = validation->rows + validation->row_count;
    for (const Prediction *one = validation->rows; one < end; one++) {
        for (const Prediction *other = validation->rows; other < end; other++) {
            const bool is_same_script = strcmp(one->observation->row->settings[0].value,
                                               other->observation->row->settings[0].value) == 0;
            if (is_same_script && one->measured[column] > 1.25 * other->measured[column] &&
                one->measured[column] > other->measured[column] + least_pages) {
                assert_true(one->predicted[column] > other->predicted[column]);
            }
        }
    }
}

static void check_file(const char *name, double median_error, double least_pages)
{
    Arena arena = {0};
    Error error = {0};
    Observations observations = {0};
    Validation validation = {0};
    const Setting quick = {"run.precision", "20%", {"--set", 0}};
    MeasurementFile *file = measurement_file_load(data_path(&arena, name), &error);
    assert_done(file != NULL &&
                    observations_add(&observations, file,
                                     &(ObservationFilter){.settings = &quick, .setting_count = 1},
                                     &error) &&
                    validate(&observations, parallel_cpu_count(), &validation, &error),
                &error);
    const struct {
        const char *name;
        double limit;
    } SIZES[] = {{"heap_mb", 0.03}, {"index_mb", 0.15}};
    for (int32_t i = 0; i < LENGTH_OF(SIZES); i++) {
        const int32_t column = quantity(&validation, SIZES[i].name);
        assert_between(validation_score(&validation, column, NULL, NULL).largest_error, 0,
                       SIZES[i].limit);
    }
    const char *const COUNTS[] = {"buffers", "buffer_reads"};
    for (int32_t i = 0; i < LENGTH_OF(COUNTS); i++) {
        const int32_t column = quantity(&validation, COUNTS[i]);
        assert_between(validation_score(&validation, column, NULL, NULL).median_error, 0,
                       median_error);
        check_order(&validation, column, least_pages);
    }
    arena_free(&validation.arena);
    observations_free(&observations);
    arena_free(&arena);
}

static void pages_are_those_of_a_real_server(void **state)
{
    (void)state;
    check_file("models/measured/storage/measured.csv", 0.15, 0);
    check_file("models/measured/storage/chat/measured.csv", 0.2, 0.5);
    check_file("models/measured/storage/meters/measured.csv", 0.2, 0.5);
}

static const char LOOKUPS[] =
    "[server]\ncores = 16\nmemory = 1GB\ndisk = network\n[client]\nclients = 1\n"
    "[table t]\nrows = 1e10\nprimary_key = id\n[script q]\n"
    "sql = select * from t where id = :id\n";

static Result result_of(const char *text, const char *sets, double *analytic)
{
    Scenario *scenario = scenario_of(text, sets);
    Error error = {0};
    Result result;
    assert_done(simulate(scenario, &result, &error), &error);
    if (analytic != NULL) {
        Cluster *cluster = cluster_new(scenario, &error);
        Demand *demand = NEW(Demand, 1);
        assert_done(cluster != NULL && demand_measure(cluster, 0, 0, demand, &error), &error);
        *analytic = analytic_tps(scenario, demand, cluster_prices(cluster));
        free(demand);
        cluster_free(cluster);
    }
    scenario_free(scenario);
    return result;
}

static void the_disk_limits_by_latency_iops_and_bandwidth(void **state)
{
    static const struct {
        const char *sets;
        double pages_per_s;
    } CASES[] = {
        {"server.disk_latency=10ms", 100},
        {"client.clients=32", 3000},
        {"client.clients=32;server.disk_bandwidth=8MB", 1024},
        {"t.rows=1e8;q.sql=select sum(i1) from t;server.jit=off;server.disk_bandwidth=50MB;"
         "server.memory=200MB;server.cpu_speed=1000",
         6400},
    };
    (void)state;
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        double analytic = 0;
        Result result = result_of(LOOKUPS, CASES[i].sets, &analytic);
        assert_near(result.tps * result.storage.disk_reads, CASES[i].pages_per_s, 0.04);
        assert_near(analytic, result.tps, 0.04);
        assert_string_equal(result.bottleneck, "IO:DataFileRead");
        result_free(&result);
    }
}

static void without_memory_large_data_are_cached_with_a_warning(void **state)
{
    Result result = result_of(LOOKUPS, "server.memory=0", NULL);
    bool is_warned = false;
    (void)state;
    for (int32_t i = 0; i < result.warning_count; i++) {
        is_warned |= strstr(result.warnings[i], "set server.memory") != NULL;
    }
    assert_true(is_warned);
    assert_true(result.storage.buffer_reads > 2 && result.storage.disk_reads == 0);
    result_free(&result);
}

/* Two clients that read the same rows share their pages, and two that read others compete. */
static void scripts_share_the_pages_that_they_have_in_common(void **state)
{
    static const char TEXT[] =
        "[server]\nshared_buffers = 100MB\n[table t]\nrows = 1e8\nprimary_key = id\n"
        "[script a]\nsql = \\set id random(0, 999999)\n select * from t where id = :id\n"
        "[script b]\nsql = \\set id random(0, 999999)\n select i1 from t where id = :id\n";
    Result same = result_of(TEXT, NULL, NULL);
    Result apart = result_of(
        TEXT, "b.sql=\\set id random(5000000, 5999999)\nselect i1 from t where id = :id", NULL);
    (void)state;
    assert_true(same.storage.buffer_reads == 0);
    assert_between(apart.storage.buffer_reads, 0.3, 0.7);
    result_free(&same);
    result_free(&apart);
}

/* As on a real server, where updates of a freshly loaded table read its other indexes too. */
static void an_update_of_a_full_page_reads_every_index(void **state)
{
    static const char TEXT[] = "[client]\nrate = 100\n[table t]\nrows = 1e10\nprimary_key = id\n"
                               "[script q]\nsql = update t set i1 = 0 where id = :id\n";
    Result one = result_of(TEXT, NULL, NULL);
    Result two = result_of(TEXT, "t.indexes=i2", NULL);
    Result small = result_of(TEXT, "t.rows=1000", NULL);
    Result small_two = result_of(TEXT, "t.rows=1000;t.indexes=i2", NULL);
    (void)state;
    assert_between(two.storage.buffer_reads - one.storage.buffer_reads, 1, 3);
    assert_near(small_two.storage.buffers, small.storage.buffers, 0.01);
    result_free(&one);
    result_free(&two);
    result_free(&small);
    result_free(&small_two);
}

static StorageCounts counts_of(const char *text, const char *sets)
{
    Result result = result_of(text, sets, NULL);
    const StorageCounts counts = result.storage;
    result_free(&result);
    return counts;
}

/* A hundred rows of 60 bytes fill one page, or else lie on a hundred. */
static void equal_values_lie_together_if_their_column_ascends(void **state)
{
    static const char SECTION[] = "[table order]\nrows = 1e7\nindexes = i1\ndistinct.i1 = 1e5\n"
                                  "[script q]\nsql = select sum(i2) from \"order\" where i1 = :n\n";
    static const char DDL[] =
        "[schema]\nsql = create table p (id int primary key); create table t (p int references p, "
        "day date, x int); create index on t (p); create index on t (day);\n"
        "[table p]\nrows = 1e5\n[table t]\nrows = 1e7\nspan.day = 36000 days\n"
        "[script q]\nsql = select sum(x) from t where p = :n\n";
#define OF_DAY "q.sql=select sum(x) from t where day = current_date - 900"
    (void)state;
    assert_between(counts_of(SECTION, NULL).buffers, 100, 105);
    assert_between(counts_of(SECTION, "order.order.i1=ascending").buffers, 4, 6);
    assert_between(counts_of(DDL, NULL).buffers, 100, 105);
    assert_between(counts_of(DDL, "t.order.p=ascending").buffers, 4, 6);
    assert_between(counts_of(DDL, OF_DAY).buffers, 4, 7);
    assert_between(counts_of(DDL, OF_DAY ";t.order.day=scattered").buffers, 270, 290);
}

static void uuids_of_version_7_land_at_the_end_of_their_index(void **state)
{
    static const char TEXT[] =
        "[server]\nversion = 18\n[schema]\n"
        "sql = create table t (id uuid primary key);\n[table t]\nrows = 1e8\n"
        "[script q]\nsql = insert into t values (uuidv7())\n";
    (void)state;
    assert_between(counts_of(TEXT, NULL).buffer_reads, 0, 0.01);
    assert_between(counts_of(TEXT, "q.sql=insert into t values (uuidv4())").buffer_reads, 0.9, 1.3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pages_are_those_of_a_real_server),
        cmocka_unit_test(the_disk_limits_by_latency_iops_and_bandwidth),
        cmocka_unit_test(without_memory_large_data_are_cached_with_a_warning),
        cmocka_unit_test(scripts_share_the_pages_that_they_have_in_common),
        cmocka_unit_test(an_update_of_a_full_page_reads_every_index),
        cmocka_unit_test(equal_values_lie_together_if_their_column_ascends),
        cmocka_unit_test(uuids_of_version_7_land_at_the_end_of_their_index),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
