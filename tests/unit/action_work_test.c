/* A command's time follows the rows and pages that it reads and writes. */
#include "support/simulation.h"

#include "base/text.h"
#include "postgres/execute/action_work.h"

static const char *const TABLE =
    "[server]\nversion = 16\nfsync = off\nmax_parallel_maintenance_workers = 0\n"
    "[schema]\nsql = create table t (id bigint primary key, few int, note text);\n"
    "  create index on t (few);\n"
    "[table t]\nrows = 1M\ndistinct.few = 1000\n"
    "[script q]\nsql = select * from t where id = :id\n";

enum { IN_ORDER, SCATTERED };

/* `index` is NO_INDEX for an action on the table. */
static ActionTime time_of(ActionKind kind, int32_t index, const char *settings)
{
    Error error = {0};
    Scenario *scenario = scenario_of(TABLE, settings);
    SchemaState *state = schema_state_open(&scenario->schema, &error);
    assert_non_null(state);
    const SchemaVersion *version = schema_state_freeze(state, &error);
    Model model;
    model_init(&model, scenario);
    const RelationNumber table =
        schema_version_number(version, (RelationInfo){RELATION_TABLE, 0, 0, NO_INDEX});
    const CommandAction action = {
        .kind = kind,
        .relation = index == NO_INDEX ? table
                                      : schema_version_number(
                                            version, (RelationInfo){RELATION_INDEX, 0, 0, index}),
        .other = table,
        .rows = table_rows(scenario->schema.tables)};
    ActionTime time;
    (void)command_time(
        &(CommandContext){.model = &model, .state = state, .before = version, .after = version},
        &(CommandEffect){.actions = &action, .action_count = 1}, &time);
    model_free(&model);
    schema_state_free(state);
    scenario_free(scenario);
    return time;
}

static double growth(ActionKind kind, int32_t index, const char *from, const char *to)
{
    return time_of(kind, index, to).cpu_ns / time_of(kind, index, from).cpu_ns;
}

static void passes_over_a_table_follow_its_rows_and_their_width(void **state)
{
    (void)state;
    static const ActionKind KINDS[] = {ACT_SCAN, ACT_CHECK_KEY, ACT_REWRITE, ACT_COPY_OUT};
    for (int32_t i = 0; i < LENGTH_OF(KINDS); i++) {
        assert_near(growth(KINDS[i], NO_INDEX, "t.rows=10M", "t.rows=100M"), 10, 0.05);
        assert_between(growth(KINDS[i], NO_INDEX, "", "t.width.note=1000B"), 1.5, 20);
    }
    /* 24 bytes of header and 36 of data, padded to 64, and a line pointer: 120 rows a page. */
    assert_near(time_of(ACT_SCAN, NO_INDEX, "").pages, 1e6 / 120, 0.001);
    assert_near(time_of(ACT_REWRITE, NO_INDEX, "").pages, 2e6 / 120, 0.001);
}

static void a_build_sorts_unless_its_rows_are_in_order(void **state)
{
    (void)state;
    assert_near(growth(ACT_BUILD_INDEX, IN_ORDER, "t.rows=10M", "t.rows=1000M"), 100, 0.03);
    assert_between(growth(ACT_BUILD_INDEX, SCATTERED, "t.rows=10M", "t.rows=1000M"), 110, 129);
    assert_between(growth(ACT_BUILD_INDEX, IN_ORDER, "", "server.maintenance_work_mem=1MB"), 1.05,
                   1.5);
}

static void workers_help_a_build_that_has_cores_and_memory_for_them(void **state)
{
    (void)state;
#define WORKERS "server.max_parallel_maintenance_workers=2|"
    assert_between(growth(ACT_BUILD_INDEX, SCATTERED, "", WORKERS), 0.5, 0.8);
    assert_between(growth(ACT_BUILD_INDEX, SCATTERED, "", WORKERS "server.cores=1"), 1, 1.2);
    assert_between(
        growth(ACT_BUILD_INDEX, SCATTERED, "", WORKERS "server.maintenance_work_mem=60MB"), 1, 1.1);
    assert_near(
        growth(ACT_BUILD_INDEX, SCATTERED, "server.version=10", WORKERS "server.version=10"), 1, 0);
}

static void analyze_reads_no_more_pages_than_it_wants_rows(void **state)
{
    (void)state;
    assert_near(time_of(ACT_SAMPLE, NO_INDEX, "t.rows=1000M").pages, 30000, 1e-9);
    assert_near(
        time_of(ACT_SAMPLE, NO_INDEX, "t.rows=1000M|server.default_statistics_target=1000").pages,
        300000, 1e-9);
    assert_near(growth(ACT_SAMPLE, NO_INDEX, "t.rows=100M", "t.rows=1000M"), 1, 0.01);
    assert_between(growth(ACT_SAMPLE, NO_INDEX, "t.rows=3000", "t.rows=30000"), 8, 13);
}

static void the_disk_is_waited_for_by_durable_writes_and_by_tables_beyond_memory(void **state)
{
    (void)state;
    assert_near(time_of(ACT_REWRITE, NO_INDEX, "").wait_ns, 0, 0);
    /* 65MB, to the log and to the file. */
    assert_near(
        time_of(ACT_REWRITE, NO_INDEX, "server.fsync=on|server.disk_bandwidth=65MB").wait_ns, 2e9,
        0.01);
    assert_near(
        time_of(ACT_SCAN, NO_INDEX, "t.rows=1000M|server.memory=1GB|server.disk_bandwidth=65MB")
            .wait_ns,
        1000e9, 0.02);
}

static void vacuum_has_work_only_where_clients_leave_dead_rows(void **state)
{
    (void)state;
    assert_between(time_of(ACT_VACUUM, NO_INDEX, "").pages, 0, 100);
    assert_between(time_of(ACT_VACUUM, NO_INDEX, "q.sql=update t set few = 1 where id = :id").pages,
                   8334, 30000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_over_a_table_follow_its_rows_and_their_width),
        cmocka_unit_test(a_build_sorts_unless_its_rows_are_in_order),
        cmocka_unit_test(workers_help_a_build_that_has_cores_and_memory_for_them),
        cmocka_unit_test(analyze_reads_no_more_pages_than_it_wants_rows),
        cmocka_unit_test(the_disk_is_waited_for_by_durable_writes_and_by_tables_beyond_memory),
        cmocka_unit_test(vacuum_has_work_only_where_clients_leave_dead_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
