/* From a scenario file to a Scenario. */
#include "postgres/cost/costs.h"
#include "scenario/measurement.h"
#include "scenario/shipped.h"
#include "schema/partitions.h"
#include "support/scenario_text.h"

#define LOOKUP "[script q]\nsql = select * from t where id = :id\n"
#define SMALL "[table t]\npartitions = 10\nrows_per_partition = 500\n" LOOKUP

/* Written for the first release. Every later one must still read it. */
static const char FORMAT_1[] =
    "[scenario]\nformat_version = 1\ntitle = Orders\n"
    "[server]\nversion = 16   ; 9.5, 9.6, 10 ... 18\nmachine = reference\ncores = 32\n"
    "max_locks_per_transaction = 128\nlock_timeout = 500\n"
    "[client api]\nclients = 400\nrate = 8000\npool_size = 40\nscripts = lookup, add\n"
    "protocol = prepared\nhost = remote\n"
    "[client batch]\nscripts = add\nthink_time = 5 min\n"
    "[table events]\npartition_by = range\nkey = id\npartitions = 365\nrows_per_partition = "
    "100000\n"
    "indexes = id, (account_id, i1 desc)\nextra_indexes = 2\n"
    "[table orders]\nrelation = billing.\"Orders\"\npartition_by = range\nkey = created_at\n"
    "interval = 1 day\nstart = 2026-01-01\nretention = 90 days\npremake = 4\ndefault_partition = "
    "on\n"
    "subpartition_by = hash\nsubpartition_key = tenant_id\nsubpartitions = 8\n"
    "distinct.tenant_id = 5000\n"
    "[event retention]\nevery = 1 day\nsql = drop table :oldest(orders)\n"
    "[script lookup]\nweight = 10000\nsql = select * from events where id = :id\n"
    "[script add]\nsql = insert into billing.\"Orders\" (created_at, tenant_id) values (now(), "
    ":t)\n"
    "extra_cpu = 300us\n"
    "[mechanisms]\nlocal_locks = list\n[costs]\nfile_reopen = 0.5x\npage_fault = 2us\n"
    "[settings]\nautovacuum = off\nhuge_pages = off\nshared_buffers = 8GB\n[run]\nduration = "
    "60s\nseed = 7\n"
    "[plot p]\nkind = heatmap\nx = events.partitions\n"
    "[sweep]\nevents.partitions = 1, 10, 100\nserver.version = 11, 12, 18\n";

static const char *value_of(const Scenario *scenario, const char *key)
{
    const Setting *setting = scenario_setting(scenario, key);
    return setting != NULL ? setting->value : "(none)";
}

static void server_and_run_get_their_keys(void **state)
{
    (void)state;
    Scenario *scenario = scenario_of(FORMAT_1, NULL);
    Scenario *plain = scenario_of(SMALL, NULL);
    assert_string_equal(scenario->server.version, "16");
    assert_int_equal(scenario->server.hardware.cores, 32);
    assert_near(scenario->server.shared_buffers_bytes, 0x1p33, 0);
    assert_int_equal(scenario->passed_setting_count, 1);
    assert_string_equal(scenario->passed_settings[0].key, "huge_pages");
    assert_false(scenario->server.upkeep.autovacuum);
    assert_int_equal(scenario->mechanisms[MECHANISM_LOCAL_LOCKS], 1);
    assert_near(scenario->machine.costs[COST_FILE_REOPEN],
                plain->machine.costs[COST_FILE_REOPEN] / 2, 0);
    assert_near(scenario->machine.costs[COST_PAGE_FAULT], 2000, 0);
    assert_near(scenario->run.duration_ns, 6e10, 0);
    assert_true(isnan(scenario->run.warmup_ns));
    assert_int_equal(scenario->run.seed, 7);
    scenario_free(scenario);
    scenario_free(plain);
}

static void tables_and_workload_get_their_keys(void **state)
{
    (void)state;
    Scenario *scenario = scenario_of(FORMAT_1, NULL);
    const Table *events = &scenario->schema.tables[0];
    assert_near(table_rows(events), 36500000, 0);
    assert_int_equal(events->index_count, 4);
    assert_int_equal(events->indexes[1].parts[1].column, table_find_column(events, "i1"));
    assert_true(events->indexes[3].unused);
    const Table *orders = &scenario->schema.tables[1];
    assert_string_equal(orders->name.schema, "billing");
    assert_string_equal(orders->name.name, "Orders");
    assert_int_equal(orders->leaf_count, (90 + 1 + 4) * 8 + 1);
    assert_near(orders->columns[orders->keys[1].parts[0].column].stated_distinct, 5000, 0);
    assert_int_equal(scenario->groups[0].script_count, 2);
    assert_near(scenario->groups[0].round_trip_ns, 2e5, 0);
    assert_int_equal(scenario->groups[1].scripts[0], 1);
    assert_int_equal(scenario->client_script_count, 2);
    assert_int_equal(scenario->events[0].script, 2);
    assert_near(scenario->events[0].lock_timeout_ns, 5e8, 0);
    assert_int_equal(scenario->scripts[2].statements[0].kind, STATEMENT_COMMAND);
    scenario_free(scenario);
}

static void defaults_are_told_from_what_was_written(void **state)
{
    (void)state;
    Scenario *scenario = scenario_of(SMALL, "mechanisms.fast_path_slots=32");
    assert_string_equal(value_of(scenario, "server.version"), "18");
    assert_null(scenario_setting(scenario, "server.version")->origin.file);
    assert_null(scenario_setting(scenario, "mechanisms.range_table")->origin.file);
    assert_string_equal(scenario_setting(scenario, "mechanisms.fast_path_slots")->origin.file,
                        "--set");
    assert_int_equal(scenario_setting(scenario, "t.partitions")->origin.line, 2);
    assert_string_equal(value_of(scenario, "table.t.partition_by"), "range");
    assert_string_equal(value_of(scenario, "t.keys_per_partition"), "500");
    assert_string_equal(value_of(scenario, "t.nothing"), "(none)");
    scenario_free(scenario);
}

static void a_set_replaces_the_other_way_to_say_it(void **state)
{
    (void)state;
    Scenario *scenario = scenario_of(SMALL, "t.rows=70;q.builtin=select-only");
    assert_near(table_rows(&scenario->schema.tables[0]), 70, 0);
    assert_near(table_leaf(&scenario->schema.tables[0], 0)->bound.upper->number, 7, 0);
    assert_mentions(scenario->scripts[0].source, "pgbench_accounts");
    scenario_free(scenario);
    scenario = scenario_of(SMALL, "T.Partitions=0");
    assert_int_equal(partition_strategy(&scenario->schema.tables[0], 0), PARTITION_NONE);
    assert_near(table_rows(&scenario->schema.tables[0]), 500, 0);
    scenario_free(scenario);
}

static void a_round_trip_is_never_silently_ignored(void **state)
{
    (void)state;
    Scenario *scenario = scenario_of(SMALL, "client.round_trip=1ms");
    assert_int_equal(scenario->groups[0].host, HOST_REMOTE);
    assert_near(scenario->groups[0].round_trip_ns, 1e6, 0);
    scenario_free(scenario);
    scenario = scenario_of(SMALL "[client]\nhost = server\n", "client.round_trip=1ms");
    assert_near(scenario->groups[0].round_trip_ns, 0, 0);
    assert_int_equal(scenario->warning_count, 1);
    assert_mentions(scenario->warnings[0], "round_trip has no effect");
    scenario_free(scenario);
}

static void clashing_names_need_the_full_form(void **state)
{
    static const char CLASH[] =
        "[table t]\npartitions = 2\n[table run]\n[script t]\nsql = select 1\n";
    Error *error = &((Workspace *)*state)->error;
    assert_null(try_scenario(CLASH, "t.rows=5", error));
    assert_mentions(error->message, "in full");
    Scenario *scenario = scenario_of(CLASH, "table.t.rows=8;t.weight=3;run.seed=4;run.rows=6");
    assert_near(table_rows(&scenario->schema.tables[0]), 8, 0);
    assert_near(table_rows(&scenario->schema.tables[1]), 6, 0);
    assert_near(scenario->scripts[0].weight, 3, 0);
    assert_int_equal(scenario->run.seed, 4);
    scenario_free(scenario);
}

static void builtin_scripts_bring_pgbench_tables(void **state)
{
    (void)state;
    Scenario *scenario = scenario_of("[script q]\nbuiltin = tpcb-like\nscale = 10\n",
                                     "pgbench_accounts.partitions=4");
    assert_int_equal(scenario->schema.table_count, 4);
    const Table *accounts = &scenario->schema.tables[0];
    assert_near(table_rows(accounts), 1e6, 0);
    assert_true(accounts->indexes[0].unique);
    assert_int_equal(partition_child_for(accounts, 0, (Datum[]){datum_number(250000)}), 1);
    assert_int_equal(partition_child_for(accounts, 0, (Datum[]){datum_number(1000000)}), 4);
    assert_near(table_rows(&scenario->schema.tables[2]), 100, 0);
    assert_int_equal(scenario->schema.tables[3].index_count, 0);
    scenario_free(scenario);
}

static void quoted_names_keep_their_case(void **state)
{
    (void)state;
    Scenario *scenario = scenario_of("[table t]\nrelation = \"Big One\"\nindexes = \"id, i2\"\n"
                                     "[table U]\n[script q]\nsql = select 1\n",
                                     NULL);
    assert_string_equal(scenario->schema.tables[0].name.name, "Big One");
    assert_int_equal(scenario->schema.tables[0].index_count, 2);
    assert_string_equal(scenario->schema.tables[1].name.name, "u");
    scenario_free(scenario);
}

static void check_same_settings(const ScenarioFile *a, const ScenarioFile *b, Error *error)
{
    assert_int_equal(scenario_file_point_count(a), scenario_file_point_count(b));
    Scenario *first = scenario_resolve(a, NULL, 0, error);
    assert_done(first != NULL, error);
    Scenario *second = scenario_resolve(b, NULL, 0, error);
    assert_done(second != NULL, error);
    /* DDL in place is not among the resolved keys. */
    assert_int_equal(first->resolved_count - scenario_states(first, "schema.file"),
                     second->resolved_count);
    assert_int_equal(first->schema.table_count, second->schema.table_count);
    for (int32_t i = 0; i < first->resolved_count; i++) {
        const Setting *setting = &first->resolved[i];
        if (!ends_with(setting->key, ".file") && !ends_with(setting->key, ".machine")) {
            assert_string_equal(value_of(second, setting->key), setting->value);
        }
    }
    scenario_free(first);
    scenario_free(second);
}

static void check_stands_alone(ScenarioFile *file, Error *error)
{
    assert_done(file != NULL, error);
    Text text = {0};
    scenario_file_format(file, &text);
    ScenarioFile *again = file_of(text_string(&text), NULL);
    check_same_settings(file, again, error);
    text_free(&text);
    scenario_file_free(again);
    scenario_file_free(file);
}

static void a_formatted_file_stands_alone(void **state)
{
    Workspace *workspace = *state;
    Error *error = &workspace->error;
    check_stands_alone(file_of(FORMAT_1, "sweep.events.indexes=id | id, i2;api.rate=10k"), error);
    (void)workspace_write(workspace, "in/q.sql", "\\set a 1\r\nselect :a # 2\r\n;\r\n");
    (void)workspace_write(workspace, "in/box.ini", "[machine]\ncores = 7\n");
    const char *path =
        workspace_write(workspace, "in/s.ini",
                        "[server]\nmachine = box.ini\n[table t]\n[script q]\nfile = q.sql\n");
    check_stands_alone(scenario_file_load(path, postgres_vocabulary(), error), error);
}

static void shipped_scenarios_load_by_name(void **state)
{
    Workspace *workspace = *state;
    const Words names = shipped_scenarios(&workspace->arena);
    assert_true(names.count > 0);
    for (int32_t i = 0; i < names.count; i++) {
        check_stands_alone(scenario_file_load(path_base_name(names.items[i]), postgres_vocabulary(),
                                              &workspace->error),
                           &workspace->error);
    }
}

static void every_shipped_measurement_resolves(void **state)
{
    Workspace *workspace = *state;
    Error *error = &workspace->error;
    MeasurementFile *measured =
        measurement_file_load(data_path(&workspace->arena, "models/measured/measured.csv"), error);
    assert_done(measured != NULL, error);
    assert_true(measured->row_count > 100);
    for (int32_t i = 0; i < measured->row_count; i++) {
        const Measurement *row = &measured->rows[i];
        ScenarioFile *file = scenario_file_load(row->scenario_path, postgres_vocabulary(), error);
        assert_done(file != NULL, error);
        Scenario *scenario = scenario_resolve(file, row->settings, row->setting_count, error);
        assert_done(scenario != NULL, error);
        assert_string_equal(scenario->server.version,
                            measurement_text(measured, row, "server.version"));
        scenario_free(scenario);
        scenario_file_free(file);
    }
    measurement_file_free(measured);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(server_and_run_get_their_keys),
        cmocka_unit_test(tables_and_workload_get_their_keys),
        cmocka_unit_test(defaults_are_told_from_what_was_written),
        cmocka_unit_test(a_set_replaces_the_other_way_to_say_it),
        cmocka_unit_test(a_round_trip_is_never_silently_ignored),
        cmocka_unit_test(clashing_names_need_the_full_form),
        cmocka_unit_test(builtin_scripts_bring_pgbench_tables),
        cmocka_unit_test(quoted_names_keep_their_case),
        cmocka_unit_test(a_formatted_file_stands_alone),
        cmocka_unit_test(shipped_scenarios_load_by_name),
        cmocka_unit_test(every_shipped_measurement_resolves),
    };
    return cmocka_run_group_tests(tests, workspace_open, workspace_close);
}
