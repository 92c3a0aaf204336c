#include "support/messages.h"

#include "import/import.h"
#include "import/statement_text.h"
#include "import/trial.h"
#include "live/server/dsn.h"
#include "postgres/cost/mechanisms.h"

/* A table of ranges between those bounds, which have so many rows; `rows` may be NULL. */
static Scenario *import_ranges(const char *type, const char *const *bounds, const double *rows,
                               int32_t count, Text *text)
{
    Inventory inventory;
    Error error;
    Text dump = {0};
    inventory_init(&inventory);
    text_printf(&dump, "create table t (k %s) partition by range (k);\n", type);
    for (int32_t i = 0; i + 1 < count; i++) {
        const char *name = arena_printf(&inventory.arena, "p%d", i);
        text_printf(&dump, "create table %s partition of t for values from (%s) to (%s);\n", name,
                    bounds[i], bounds[i + 1]);
        if (rows != NULL) {
            *inventory_add_facts(&inventory, (QualifiedName){"public", name}) =
                (RelationFacts){.oid = 20000 + 7 * i, .rows = rows[i]};
        }
    }
    if (rows != NULL) {
        inventory_add_facts(&inventory, (QualifiedName){"public", "t"})->retention = "30 days";
        inventory.now_s = 10.5 * 86400;
    }
    assert_done(inventory_take_ddl(&inventory, text_string(&dump), "dump", &error) &&
                    import_scenario(&inventory, &(ImportChoice){.statements = 1}, text,
                                    &(ImportedScripts){0}, &error),
                &error);
    ScenarioFile *file =
        scenario_file_parse(text_string(text), "t.ini", postgres_vocabulary(), &error);
    Scenario *scenario = file != NULL ? trial_resolve(file, NULL, 0, &error) : NULL;
    assert_done(scenario != NULL, &error);
    scenario_file_free(file);
    text_free(&dump);
    inventory_free(&inventory);
    return scenario;
}

static void partitions_keep_their_interval(void **state)
{
    (void)state;
    static const struct {
        const char *bounds[4];
        int32_t months;
        double days;
    } CASES[] = {
        {{"'2026-03-27 00:00+01'", "'2026-03-28 00:00+01'", "'2026-03-29 00:00+01'",
          "'2026-03-30 00:00+02'"},
         0,
         1},
        {{"'2026-01-05'", "'2026-02-02'", "'2026-03-02'", "'2026-03-30'"}, 0, 28},
        {{"'2026-01-01'", "'2026-02-01'", "'2026-03-01'", "'2026-04-01'"}, 1, 0},
        {{"'1960-01-01'", "'1970-02-01'", "'1970-03-01'", "'1970-04-01'"}, 1, 0},
        {{"'1960-01-01'", "'1970-01-03'", "'1970-01-04'", "'1970-01-05'"}, 0, 1},
    };
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        Text text = {0};
        Scenario *scenario = import_ranges("timestamptz", CASES[i].bounds, NULL, 4, &text);
        const Calendar *calendar = &scenario->schema.tables[0].calendar;
        assert_int_equal(calendar->interval_months, CASES[i].months);
        assert_near(calendar->interval_s, CASES[i].days * 86400, 0);
        scenario_free(scenario);
        text_free(&text);
    }
}

static void partitions_that_differ_get_their_own_rows(void **state)
{
    (void)state;
    const char *const bounds[] = {"minvalue", "25001", "50001", "75001", "100001", "maxvalue"};
    const double rows[] = {900000, 25000, 24000, 26000, 0};
    Text text = {0};
    Scenario *scenario = import_ranges("bigint", bounds, rows, LENGTH_OF(bounds), &text);
    const Table *table = &scenario->schema.tables[0];
    assert_int_equal(table->leaf_count, LENGTH_OF(rows));
    assert_int_equal(table->oid_stride, 7);
    assert_near(table_rows(table), 975000, 1e-9);
    for (int32_t i = 0; i < LENGTH_OF(rows); i++) {
        assert_near(table_leaf(table, i)->rows, rows[i], 0.05);
    }
    assert_mentions(text_string(&text), "[table p0]\nrows = 900000\n");
    assert_null(strstr(text_string(&text), "[table p2]"));
    scenario_free(scenario);
    text_free(&text);
}

static void a_retention_leaves_the_real_partitions(void **state)
{
    (void)state;
    const char *const bounds[] = {"'1970-01-09'", "'1970-01-10'", "'1970-01-11'", "'1970-01-12'",
                                  "'1970-01-13'"};
    const double rows[] = {1000, 1000, 500, 0};
    Text text = {0};
    Scenario *scenario = import_ranges("timestamp", bounds, rows, LENGTH_OF(bounds), &text);
    const Table *table = &scenario->schema.tables[0];
    assert_near(table->calendar.retention_s, 30 * 86400, 0);
    assert_int_equal(table->calendar.premake, 1);
    assert_int_equal(table->leaf_count, LENGTH_OF(rows));
    for (int32_t i = 0; i < LENGTH_OF(rows); i++) {
        assert_near(table_leaf(table, i)->rows, rows[i], 0.01);
    }
    scenario_free(scenario);
    text_free(&text);
}

static void a_statement_changes_only_where_it_is_no_sql(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"SELECT a /* why */\n FROM t WHERE id=$1::uuid;", "SELECT a FROM t WHERE id=$1::uuid"},
        {"select 1 from t where at > now() - interval $1 limit $2 offset $3",
         "select 1 from t where at > now() - interval $1 limit $2 offset $3"},
        {"select 1 from t where id in ($1 /*, ... */)",
         "select 1 from t where id in ($1 /*, ... */)"},
        {"select date_trunc($1, at) from t where at>now()-$2",
         "select date_trunc('day', at) from t where at>now()-$2::interval"},
        {"select 1 from t where id=any($1::int[]) and at < timestamp $2",
         "select 1 from t where id=any($1::int[]) and at < $2::timestamp"},
    };
    Arena arena = {0};
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        Words assumptions = {0};
        const RecordedStatement statement = {.sql = CASES[i][0], .calls = 4, .rows = 100};
        assert_string_equal(statement_text(&arena, &statement, 160000, &assumptions), CASES[i][1]);
        assert_int_equal(assumptions.count > 0, strstr(CASES[i][0], "date_trunc") != NULL);
    }
    const RecordedStatement old = {.sql = "update t set a = ? where b = ?", .calls = 1};
    assert_string_equal(statement_text(&arena, &old, 90600, &(Words){0}),
                        "update t set a = $1 where b = $2");
    arena_free(&arena);
}

static void a_connection_string_must_name_a_server_and_keeps_its_secret(void **state)
{
    (void)state;
    static const char *const REFUSED[] = {"",
                                          "  ",
                                          "dbname=app password=hunter2",
                                          "postgresql:///app",
                                          "host='' dbname=app",
                                          "host=db password=x hunter2",
                                          "postgresql://u:x@hunter2@db/app",
                                          "postgresql://u:hunter2/x@db/app",
                                          "postgresql://u:hunter2@[::1/app"};
    const char *const variables[] = {"PGHOST", "PGHOSTADDR", "PGSERVICE"};
    for (int32_t i = 0; i < LENGTH_OF(variables); i++) {
        assert_int_equal(unsetenv(variables[i]), 0);
    }
    Arena arena = {0};
    Dsn dsn;
    Error error;
    for (int32_t i = 0; i < LENGTH_OF(REFUSED); i++) {
        assert_false(dsn_parse(&arena, REFUSED[i], &dsn, &error));
        assert_null(strstr(error.message, "hunter2"));
    }
    assert_true(dsn_parse(&arena, "postgresql://o'brien:hunter%402@db:5433/app", &dsn, &error));
    assert_string_equal(dsn_value(&dsn, "password"), "hunter@2");
    assert_string_equal(dsn_public_text(&arena, &dsn),
                        "user='o\\'brien' dbname='app' host='db' port='5433'");
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(partitions_keep_their_interval),
        cmocka_unit_test(partitions_that_differ_get_their_own_rows),
        cmocka_unit_test(a_retention_leaves_the_real_partitions),
        cmocka_unit_test(a_statement_changes_only_where_it_is_no_sql),
        cmocka_unit_test(a_connection_string_must_name_a_server_and_keeps_its_secret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
