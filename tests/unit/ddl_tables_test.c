/* What the keys of a [table] section do to a table of the DDL. */
#include "base/date.h"
#include "support/schemas.h"

#define PARTED(columns, by) " create table t (" columns ") partition by " by ";\n"
#define PART(name, bound) " create table " name " partition of t for values " bound ";\n"
#define HASHED                                                                                     \
    PARTED("id int primary key, at date", "hash (id)")                                             \
    PART("t_p0", "with (modulus 2, remainder 0)") PART("t_p1", "with (modulus 2, remainder 1)")
#define LISTED PARTED("k int, s text", "list (k)") PART("a", "in (1, 2)") PART("b", "in (3, 4)")
#define PLAIN                                                                                      \
    " create table t (id bigint primary key, kind text check (kind in ('x', 'y')), at "            \
    "timestamptz);\n"                                                                              \
    " create table u (t bigint references t);\n"

static const struct {
    const char *ddl;
    const char *sets;
    const char *leaves; /* of the table t, or else of orders */
} LAYOUTS[] = {
    {SHOP_DDL, "orders.partitions=2",
     "orders_3 2026-03-03..2026-03-04 1000; orders_4 2026-03-04..2026-03-05 1000; "
     "orders_rest default 0"},
    {SHOP_DDL, "orders.partitions=5;orders.premake=2;orders.rows_per_day=10;orders_rest.rows=7",
     "orders_n0 2026-02-28..2026-03-01 10; orders_1 2026-03-01..2026-03-02 10; "
     "orders_2 2026-03-02..2026-03-03 10; orders_3 2026-03-03..2026-03-04 0; "
     "orders_4 2026-03-04..2026-03-05 0; orders_rest default 7"},
    {SHOP_DDL, "run.date=2026-03-02 11:59:59;orders.rows=90;orders.default_partition=off",
     "orders_1 2026-03-01..2026-03-02 60; orders_2 2026-03-02..2026-03-03 30; "
     "orders_3 2026-03-03..2026-03-04 0; orders_4 2026-03-04..2026-03-05 0"},
    {SHOP_DDL, "orders.rows=100;orders_1.rows=70;orders.default_partition=off",
     "orders_1 2026-03-01..2026-03-02 70; orders_2 2026-03-02..2026-03-03 10; "
     "orders_3 2026-03-03..2026-03-04 10; orders_4 2026-03-04..2026-03-05 10"},
    {SHOP_DDL, "run.date=2026-03-05;orders.retention=1 day;orders.premake=1",
     "orders_4 2026-03-04..2026-03-05 1000; orders_n1 2026-03-05..2026-03-06 1000; "
     "orders_n2 2026-03-06..2026-03-07 0; orders_rest default 0"},
    {SHOP_DDL, "orders.partitions=0;orders.rows_per_day=10", "orders all 40"},
    {SHOP_DDL, "orders.interval=1 month;orders.rows_per_day=10",
     "orders_n0 2026-03-01..2026-04-01 40; orders_rest default 0"},
    {SHOP_DDL, "orders.partitions=2;orders.span.at=10 days;orders.rows=8",
     "orders_n0 2026-02-23..2026-02-28 4; orders_n1 2026-02-28..2026-03-05 4; "
     "orders_rest default 0"},
    {SHOP_DDL,
     "orders.interval=1 week;orders.partition_by=hash;orders.key=id;orders.partitions=2;"
     "orders.rows_per_day=1000",
     "orders_n0 0/2 2000; orders_n1 1/2 2000"},
    {PARTED("i int", "range (i)") PART("a", "from (0) to (10)") PART("b", "from (10) to (20)"),
     "t.partitions=3;t.premake=1;t.rows=8", "t_n0 -10..0 4; a 0..10 4; b 10..20 0"},
    {HASHED, "t.partitions=3", "t_p0 0/3 1000; t_p1 1/3 1000; t_n2 2/3 1000"},
    {LISTED, "t.partitions=3", "a 1,2 1000; b 3,4 1000; t_n2 5,6 1000"},
    {LISTED, "t.partitions=1;t.subpartition_key=s;t.subpartitions=2",
     "t_n0_0 0/2 500; t_n0_1 1/2 500"},
    {PLAIN, "t.key=id;t.partitions=3;t.rows=300",
     "t_n0 MINVALUE..101 100; t_n1 101..201 100; t_n2 201..MAXVALUE 100"},
    {PLAIN, "t.key=kind;t.partition_by=list", "t_n0 x 1000; t_n1 y 1000"},
    {PLAIN, "t.span.at=59 days;t.interval=1 month;t.rows_per_day=1;run.date=2026-02-28",
     "t_n0 2026-01-01..2026-02-01 31; t_n1 2026-02-01..2026-03-01 28"},
    {PLAIN, "t.span.at=2 days;t.interval=1 month;t.interval=;t.partitions=2;t.rows=6",
     "t_n0 2025-12-30..2025-12-31 3; t_n1 2025-12-31..2026-01-01 3"},
    {PARTED("at timestamptz", "range (at)")
         PART("old", "from (minvalue) to ('2026-05-01 00:00+02')")
             PART("may", "from ('2026-05-01 00:00+02') to ('2026-06-01 00:00+02')"),
     "t.partitions=3",
     "old MINVALUE..2026-03-31 22:00:00+00 1000; "
     "t_n1 2026-03-31 22:00:00+00..2026-04-30 22:00:00+00 1000; "
     "may 2026-04-30 22:00:00+00..2026-05-31 22:00:00+00 1000"},
    {PARTED("d date", "range (d)") " create table y partition of t for values from ('2025-01-01') "
                                   "to ('2026-01-01') partition by range (d);\n"
                                   " create table h1 partition of y for values from ('2025-01-01') "
                                   "to ('2025-07-01');\n"
                                   " create table h2 partition of y for values from ('2025-07-01') "
                                   "to ('2026-01-01');\n",
     "t.partitions=2;t.rows_per_day=1",
     "t_n0_0 2024-01-01..2024-07-01 182; t_n0_1 2024-07-01..2025-01-01 184; "
     "h1 2025-01-01..2025-07-01 181; h2 2025-07-01..2026-01-01 184"},
    {PARTED("d date", "range (d)"), "t.partitions=1;t.interval=1 day",
     "t_n0 2025-12-31..2026-01-01 1000"},
};

static void keys_rescale_and_repartition(void **state)
{
    Arena *arena = &((Workspace *)*state)->arena;
    for (int32_t i = 0; i < LENGTH_OF(LAYOUTS); i++) {
        Scenario *scenario =
            scenario_of(scenario_with_ddl(arena, LAYOUTS[i].ddl, ""), LAYOUTS[i].sets);
        const Table *table =
            table_named(scenario, strstr(LAYOUTS[i].sets, "orders") != NULL ? "orders" : "t");
        assert_string_equal(leaves_in_words(arena, table), LAYOUTS[i].leaves);
        for (int32_t node = 0; node < table->partition_count; node++) {
            NamedRelation found;
            assert_true(schema_find_relation(&scenario->schema, partition_name(arena, table, node),
                                             &found));
            assert_int_equal(found.partition, node);
        }
        scenario_free(scenario);
    }
}

static void mistakes_get_their_place_and_a_way_out(void **state)
{
    static const char *const CASES[][4] = {
        {SHOP_DDL, "[table ordres]\n", NULL,
         "s.ini:19: [table ordres]: the schema has no table ordres; did you mean orders?"},
        {SHOP_DDL, "[table orders]\ndistinct.stat = 3\n", NULL,
         "s.ini:20: orders.distinct.stat: orders has no column stat; did you mean state?"},
        {SHOP_DDL, "", "itmes.rows=3", "did you mean items?"},
        {SHOP_DDL, "", "items.row=3", "did you mean rows?"},
        {SHOP_DDL, "[table orders]\n[table public.orders]\n", NULL, "[table orders] already names"},
        {SHOP_DDL, "", "orders_1.partitions=3", "a partition takes only rows"},
        {SHOP_DDL, "", "orders.rows=5;orders_1.rows=6", "raise orders.rows"},
        {SHOP_DDL, "", "orders.span.id=1 day", "only dates and timestamps have a span"},
        {SHOP_DDL, "", "orders.null_fraction.at=1%", "NOT NULL"},
        {SHOP_DDL, "", "orders.drop_indexes=by_not", "did you mean by_note?"},
        {SHOP_DDL, "", "orders.columns=a", "the [schema] defines them"},
        {SHOP_DDL, "", "orders.partitions=1M", "cannot be continued"},
        {SHOP_DDL, "", "orders.key=state;orders.partition_by=list", "has only 3 values"},
        {SHOP_DDL, "", "customers.partitions=4", "add key"},
        {SHOP_DDL, "", "customers.rows_per_day=4", "add span.since"},
        {SHOP_DDL, "", "customers.interval=1 day", "the partition count is unknown"},
        {SHOP_DDL, "", "schema.file=none.sql", "none.sql: no such file"},
        {PARTED("d date", "range (d)"), "", "q.sql=select * from t",
         "set partitions = 100 and interval"},
        {" create table a.t (i int); create table b.t (i int);\n", "[table t]\n", NULL,
         "give its schema"},
        {" create table t (i int);\n create table (;\n", "", NULL, "s.ini:6"},
    };
    Workspace *workspace = *state;
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        assert_null(try_scenario(scenario_with_ddl(&workspace->arena, CASES[i][0], CASES[i][1]),
                                 CASES[i][2], &workspace->error));
        assert_int_equal(workspace->error.kind, ERROR_INPUT);
        assert_mentions(workspace->error.message, CASES[i][3]);
    }
}

static const char *warnings_of(Arena *arena, const Scenario *scenario)
{
    const char *all = "";
    for (int32_t i = 0; i < scenario->warning_count; i++) {
        all = arena_printf(arena, "%s%s\n", all, scenario->warnings[i]);
    }
    return all;
}

static void constraints_follow_a_new_key(void **state)
{
    Arena *arena = &((Workspace *)*state)->arena;
    Scenario *scenario = scenario_of(
        scenario_with_ddl(arena, PLAIN " create table v (t bigint references t, at timestamptz);\n",
                          ""),
        "t.key=at;t.partitions=3");
    const Table *table = table_named(scenario, "t");
    assert_int_equal(table->indexes[0].part_count, 2);
    assert_int_equal(table_leaf(table, 2)->indexes->count, 1);
    assert_int_equal(table_named(scenario, "u")->foreign_key_count, 0);
    assert_int_equal(table_named(scenario, "v")->foreign_keys[0].column_count, 2);
    assert_mentions(warnings_of(arena, scenario), "t_pkey of t gains at");
    assert_mentions(warnings_of(arena, scenario), "u_t_fkey of u is left out");
    scenario_free(scenario);
}

static void indexes_can_be_added_and_dropped(void **state)
{
    Arena *arena = &((Workspace *)*state)->arena;
    Scenario *scenario =
        scenario_of(scenario_with_ddl(arena, SHOP_DDL, ""),
                    "orders.drop_indexes=by_customer;orders.add_indexes=(state, at)");
    const Table *orders = table_named(scenario, "orders");
    const IndexSet *set = table_leaf(orders, 0)->indexes;
    assert_int_equal(set->count, 3);
    assert_string_equal(partition_index_name(arena, orders, 0, set->indexes[1]), "by_note");
    assert_string_equal(partition_index_name(arena, orders, 1, set->indexes[2]),
                        "orders_1_state_at_idx");
    assert_string_equal(warnings_of(arena, scenario), "");
    scenario_free(scenario);
}

static void used_tables_of_unknown_size_get_one_warning(void **state)
{
    Arena *arena = &((Workspace *)*state)->arena;
    Scenario *scenario = scenario_of(scenario_with_ddl(arena, SHOP_DDL, ""),
                                     "q.sql=select * from orders, items where id = 1 and line = 1");
    assert_int_equal(scenario->warning_count, 2);
    assert_mentions(scenario->warnings[0], "now() is taken to be 2026-03-04 23:59:59");
    assert_mentions(scenario->warnings[1], "the size of orders, items is not stated");
    assert_string_equal(format_date(scenario->schema.now_s).text, "2026-03-04 23:59:59");
    scenario_free(scenario);
}

static void keys_that_do_not_fit_get_a_warning(void **state)
{
    static const char *const CASES[][2] = {
        {"orders.width.id=4", "always takes 8 bytes"},
        {"items.start=2026-01-01", "start has no effect"},
        {"items.retention=1 day", NULL},
        {"run.date=2026-03-09", "the partitions of orders end on 2026-03-05"},
        {"items.interval=1 day;items.partitions=5", "items has partitions from before"},
        {"items.interval=1 day;items.partitions=4", NULL},
    };
    Arena *arena = &((Workspace *)*state)->arena;
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        Scenario *scenario = scenario_of(
            scenario_with_ddl(
                arena, SHOP_DDL,
                "[run]\ndate = 2026-03-04\n[table orders]\nrows = 9\n[table items]\nrows = 9\n"),
            arena_printf(arena, "q.sql=select * from orders, items;%s", CASES[i][0]));
        assert_int_equal(scenario->warning_count, CASES[i][1] != NULL);
        assert_mentions(warnings_of(arena, scenario), CASES[i][1] != NULL ? CASES[i][1] : "");
        scenario_free(scenario);
    }
}

static void points_share_one_reading_of_the_files(void **state)
{
    Workspace *workspace = *state;
    Error *error = &workspace->error;
    const char *ddl = workspace_write(workspace, "db/a.sql",
                                      "create schema \"B\"; set search_path = \"B\";\n" HASHED);
    (void)workspace_write(workspace, "db/b c.sql", "create table t (i int)");
    const char *path =
        workspace_write(workspace, "s.ini",
                        "[schema]\nfile = db/a.sql, db/b c.sql\n[script q]\nsql = select 1\n"
                        "[sweep]\n\"B\".t.partitions = 4, 2\npublic.t.rows = 5\n");
    ScenarioFile *file = scenario_file_load(path, postgres_vocabulary(), error);
    assert_done(file != NULL && folder_remove(path_folder(&workspace->arena, ddl), error), error);
    Text text = {0};
    scenario_file_format(file, &text);
    ScenarioFile *alone = file_of(text_string(&text), NULL);
    for (int32_t point = 0; point < 4; point++) {
        Setting settings[2];
        scenario_file_point(point < 2 ? file : alone, point % 2, settings);
        Scenario *scenario = scenario_resolve(point < 2 ? file : alone, settings, 2, error);
        assert_done(scenario != NULL, error);
        assert_int_equal(table_named(scenario, "\"B\".t")->leaf_count, point % 2 == 0 ? 4 : 2);
        assert_near(table_rows(table_named(scenario, "public.t")), 5, 0);
        scenario_free(scenario);
    }
    text_free(&text);
    scenario_file_free(alone);
    scenario_file_free(file);
}

static void set_changes_the_server_for_later_statements(void **state)
{
    (void)state;
    Scenario *scenario =
        scenario_of("[settings]\nwork_mem = 64MB\nenable_hashjoin = off\n"
                    "[script q]\nsql = |\n set work_mem = '1MB';\n set enable_seqscan to off;\n"
                    " select 1;\n reset work_mem;\n select 2;\n",
                    NULL);
    const Statement *statements = scenario->scripts[0].statements;
    assert_false(scenario->server.enable_hashjoin);
    assert_true(scenario->server.enable_seqscan);
    assert_near(scenario_server_for(scenario, &statements[2]).work_mem_bytes, 0x1p20, 0);
    assert_near(scenario_server_for(scenario, &statements[4]).work_mem_bytes, 0x1p26, 0);
    assert_false(scenario_server_for(scenario, &statements[4]).enable_seqscan);
    scenario_free(scenario);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_rescale_and_repartition),
        cmocka_unit_test(mistakes_get_their_place_and_a_way_out),
        cmocka_unit_test(constraints_follow_a_new_key),
        cmocka_unit_test(indexes_can_be_added_and_dropped),
        cmocka_unit_test(used_tables_of_unknown_size_get_one_warning),
        cmocka_unit_test(keys_that_do_not_fit_get_a_warning),
        cmocka_unit_test(points_share_one_reading_of_the_files),
        cmocka_unit_test(set_changes_the_server_for_later_statements),
    };
    return cmocka_run_group_tests(tests, workspace_open, workspace_close);
}
