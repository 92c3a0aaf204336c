/* WAL, vacuum and retention, against real servers' counts and against the server's own rules. */
#include "support/simulation.h"

#include "base/path.h"
#include "postgres/storage/expiry.h"
#include "postgres/storage/vacuum.h"
#include "postgres/storage/wal_records.h"
#include "study/observations.h"

#include <stdlib.h>

/* Two billion events of a year, whose random keys lie in indexes far larger than the memory. */
static const char EVENTS[] =
    "[server]\ncores = 4\nfsync = off\nshared_buffers = 1GB\nmax_locks_per_transaction = 512\n"
    "[client]\nclients = 4\nrate = 1000\n[run]\ndate = 2026-03-05\nduration = 2s\n"
    "[schema]\nsql = create table events (id bigserial, token uuid not null, created_at "
    "timestamptz "
    "not null); create index on events (token); create index on events (created_at);\n"
    "[table events]\nrows = 2e9\nspan.created_at = 360 days\n"
    "[script q]\nsql = insert into events (token, created_at) values (gen_random_uuid(), now())\n";
#define MONTHLY "events.partition_by=range|events.key=created_at|events.partitions=12"

static Observations load(const char *name)
{
    Arena arena = {0};
    Error error = {0};
    Observations observations = {0};
    MeasurementFile *file = measurement_file_load(data_path(&arena, name), &error);
    if (file == NULL || !observations_add(&observations, file, &(ObservationFilter){0}, &error)) {
        fail_msg("%s", error.message);
    }
    arena_free(&arena);
    return observations;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double predicted_wal_bytes(Scenario *scenario)
{
    Error error = {0};
    Result result;
    scenario->run.duration_ns = 200e9 / scenario->groups[0].rate_per_s;
    assert_true(simulate(scenario, &result, &error));
    const double bytes = result.storage.wal_bytes;
    result_free(&result);
    return bytes;
}

static void check_wal(const char *name, double most_median, double most)
{
    Observations all = load(name);
    double *errors = NEW(double, all.count);
    assert_true(all.count > 10);
    for (int32_t i = 0; i < all.count; i++) {
        errors[i] = fabs(
            predicted_wal_bytes(all.rows[i].scenario) / observed(&all.rows[i], "wal_bytes") - 1);
    }
    qsort(errors, (size_t)all.count, sizeof *errors, compare_numbers);
    assert_between(errors[all.count / 2], 0, most_median);
    assert_between(errors[all.count - 1], 0, most);
    free(errors);
    observations_free(&all);
}

static void wal_is_that_of_real_servers(void **state)
{
    (void)state;
    check_wal("models/measured/wal/bank/measured.csv", 0.15, 0.25);
    check_wal("models/measured/wal/fleet/measured.csv", 0.20, 0.30);
}

/* The rows that the case changed lie evenly in that share of the table. */
static LeafChanges recorded_changes(const Observation *row, const LeafClass *leaf, double leaves,
                                    double leaf_share)
{
    const double rows = observed(row, "rows") / leaves;
    if (strcmp(measurement_text(row->file, row->row, "case"), "expired") == 0) {
        return (LeafChanges){.expired_rows = rows};
    }
    const double span = leaf->pages * leaf_share;
    return (LeafChanges){.scattered_rows = rows,
                         .scattered_span = span,
                         .scattered_pages = distinct_pages(span, rows)};
}

static void check_vacuum(const Observation *row, const Model *model)
{
    const Table *table = &row->scenario->schema.tables[0];
    const LeafClass *leaf = catalog_leaf_class(model->catalog, 0, 0, NULL);
    const char *name = measurement_text(row->file, row->row, "case");
    /* The last eight of the 64 days are one partition by time, and the first four are in one. */
    const bool is_in_one = partition_strategy(table, 0) == PARTITION_RANGE && name[0] != 'a';
    const double leaves = is_in_one ? 1 : table->leaf_count;
    const double share = strcmp(name, "recent") == 0 && !is_in_one ? 1.0 / 8 : 1;
    const VacuumWork work =
        vacuum_work(model, table, leaf, recorded_changes(row, leaf, leaves, share));
    assert_near(leaves * (work.heap_pages + work.index_pages),
                observed(row, "heap_pages") + observed(row, "index_pages"), 0.25);
    assert_near(leaves * work.heap_pages, observed(row, "heap_pages"), 0.25);
    assert_near(leaves * work.wal_bytes, observed(row, "vacuum_wal_bytes"), 0.25);
}

static void a_vacuum_and_a_delete_are_those_of_real_servers(void **state)
{
    (void)state;
    Observations all = load("models/measured/wal/events/vacuum.csv");
    assert_int_equal(all.count, 18);
    for (const Observation *row = all.rows; row < all.rows + all.count; row++) {
        const double deleted_bytes = observed(row, "delete_wal_bytes");
        Table *table = &row->scenario->schema.tables[0];
        Model model;
        table->calendar.retention_s = 64 * 86400;
        model_init(&model, row->scenario);
        check_vacuum(row, &model);
        if (!isnan(deleted_bytes) && partition_strategy(table, 0) != PARTITION_RANGE) {
            assert_near(expiry_work(&model, 0, observed(row, "rows"), 1).wal_bytes, deleted_bytes,
                        0.25);
        }
        model_free(&model);
        table->calendar.retention_s = 0;
        if (!isnan(deleted_bytes)) {
            assert_near(predicted_wal_bytes(row->scenario), deleted_bytes, 0.25);
        }
    }
    observations_free(&all);
}

static double checkpoint_mb(const Result *result)
{
    return result->upkeep.checkpoint_s * result->upkeep.wal_mb_per_s;
}

/* Of 64 segments, a checkpoint may use 1 / 1.9; before 14, 1 / 1.5; and before 11, 1 / 2.5. */
static void max_wal_size_forces_checkpoints(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, EVENTS, "server.version=18");
    assert_near(checkpoint_mb(&result), 33 * 16, 0.01);
    simulate_into(&result, EVENTS, "server.version=11");
    assert_near(checkpoint_mb(&result), 42 * 16, 0.01);
    simulate_into(&result, EVENTS, "server.version=10");
    assert_near(checkpoint_mb(&result), 25 * 16, 0.01);
    simulate_into(&result, EVENTS, "server.max_wal_size=100GB");
    assert_near(result.upkeep.checkpoint_s, 300, 1e-9);
    assert_between(result.storage.full_page_images, 0.95, 1.05);
    simulate_into(&result, EVENTS, "settings.full_page_writes=off");
    assert_true(result.storage.full_page_images == 0);
    assert_between(result.storage.wal_bytes, 250, 330);
    result_free(&result);
}

static void autovacuum_comes_by_its_thresholds(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, EVENTS, "server.version=15|events.rows=1e7");
    assert_near(result.upkeep.tables[0].vacuum_every_s, (1000 + 0.2 * 1e7) / result.tps, 0.01);
    assert_true(result.upkeep.tables[0].index_pages == 0);
    /* Each page is dirtied for a cost of 20 and found for 1 or 2, and 200 earn a sleep of 2 ms. */
    assert_near(result.upkeep.vacuum_s, result.upkeep.vacuum_pages * 21.5 / 200 * 0.002, 0.15);
    simulate_into(&result, EVENTS, "server.version=12|events.rows=1e7");
    assert_near(result.upkeep.tables[0].vacuum_every_s, 200e6 / result.tps, 0.01);
    simulate_into(&result, EVENTS, "settings.autovacuum=off");
    assert_true(result.upkeep.vacuum_s == 0);
    result_free(&result);
}

static void retention_is_delete_and_vacuum_or_else_drop(void **state)
{
    (void)state;
    Result plain = {0};
    Result other = {0};
    simulate_into(&plain, EVENTS, "events.retention=360 days");
    assert_int_equal(plain.upkeep.tables[0].expiry, EXPIRY_DELETE);
    assert_near(plain.upkeep.tables[0].expired_rows_per_s, plain.tps, 1e-6);
    assert_between(plain.upkeep.tables[0].index_pages * PAGE_BYTES / 0x1p20 / plain.index_mb, 0.99,
                   10);
    simulate_into(&other, EVENTS, "events.retention=360 days|" MONTHLY);
    assert_int_equal(other.upkeep.tables[0].expiry, EXPIRY_DROP);
    assert_true(other.upkeep.tables[0].index_pages == 0);
    assert_true(other.upkeep.tables[0].wal_bytes_per_s <
                plain.upkeep.tables[0].wal_bytes_per_s / 3);
    simulate_into(&other, EVENTS,
                  "events.retention=360 days|events.partition_by=hash|events.key=id|"
                  "events.partitions=16");
    assert_int_equal(other.upkeep.tables[0].expiry, EXPIRY_DELETE);
    assert_true(other.upkeep.vacuum_s < plain.upkeep.vacuum_s / 4);
    assert_false(warns_of(&plain, "cannot keep up"));
    simulate_into(&other, EVENTS,
                  "events.retention=360 days|server.autovacuum_vacuum_cost_limit=1");
    assert_true(warns_of(&other, "autovacuum cannot keep up with table events"));
    assert_between(other.upkeep.vacuum_s, plain.upkeep.vacuum_s, 1e9);
    result_free(&plain);
    result_free(&other);
}

static void upkeep_takes_from_the_cpus_and_the_disk(void **state)
{
    (void)state;
    static const char BUSY[] = "client.rate=0|server.cores=1|events.rows=2e8|";
    Arena arena = {0};
    Result with = {0};
    Result without = {0};
    simulate_into(&without, EVENTS, arena_printf(&arena, "%sserver.autovacuum=off", BUSY));
    simulate_into(&with, EVENTS, arena_printf(&arena, "%sevents.retention=360 days", BUSY));
    assert_true(with.upkeep.background_cpus > without.upkeep.background_cpus + 0.02);
    assert_near(with.tps / (1 - with.upkeep.background_cpus),
                without.tps / (1 - without.upkeep.background_cpus), 0.02);
    /* Each insert dirties a page of its own. */
    simulate_into(&with, EVENTS, "client.rate=0|server.disk_iops=1000");
    assert_between(with.tps, 850, 1000);
    assert_true(warns_of(&with, "keep the disk busy"));
    result_free(&with);
    result_free(&without);
    arena_free(&arena);
}

static void only_ranges_of_the_retention_key_are_dropped(void **state)
{
#define BY_DUE                                                                                     \
    "schema.sql=create table events (token uuid, created_at timestamptz, due date default now())|" \
    "events.retention=360 days|events.key=due|events.partitions=12"
    (void)state;
    Result result = {0};
    simulate_into(&result, EVENTS, BY_DUE);
    assert_int_equal(result.upkeep.tables[0].expiry, EXPIRY_DROP);
    assert_true(warns_of(&result, "if it goes by created_at, set retention_key"));
    simulate_into(&result, EVENTS, BY_DUE "|events.retention_key=created_at");
    assert_int_equal(result.upkeep.tables[0].expiry, EXPIRY_DELETE);
    assert_false(warns_of(&result, "retention_key"));
    result_free(&result);
}

static void storage_parameters_are_named(void **state)
{
    (void)state;
    static const char *const OPTIONS[] = {"fillfactor = '100'", "fillfactor = 70",
                                          "autovacuum_enabled = false"};
    Arena arena = {0};
    for (int32_t i = 0; i < LENGTH_OF(OPTIONS); i++) {
        Scenario *scenario = scenario_of(
            arena_printf(
                &arena,
                "[schema]\nsql = create table t (id int) with (%s); create table u (id int) "
                "with (%s);\n[script q]\nsql = select 1\n",
                OPTIONS[i], OPTIONS[i]),
            "");
        int32_t count = 0;
        for (int32_t j = 0; j < scenario->warning_count; j++) {
            count += strstr(scenario->warnings[j], "own autovacuum") != NULL;
        }
        assert_int_equal(count, i >= 2);
        scenario_free(scenario);
    }
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wal_is_that_of_real_servers),
        cmocka_unit_test(a_vacuum_and_a_delete_are_those_of_real_servers),
        cmocka_unit_test(max_wal_size_forces_checkpoints),
        cmocka_unit_test(autovacuum_comes_by_its_thresholds),
        cmocka_unit_test(retention_is_delete_and_vacuum_or_else_drop),
        cmocka_unit_test(only_ranges_of_the_retention_key_are_dropped),
        cmocka_unit_test(upkeep_takes_from_the_cpus_and_the_disk),
        cmocka_unit_test(storage_parameters_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
