/* A schema that is opened, changed by DDL and frozen again. */
#include "support/simulation.h"

#include "postgres/cost/command_rules.h"
#include "scenario/rebind.h"
#include "schema/ddl.h"
#include "schema/partitions.h"
#include "schema/values.h"
#include "support/seeded.h"

#define SHORT_RUN "run.duration=50ms|run.warmup=0|run.replications=1"

#define DECLARED(keys)                                                                             \
    "[table t]\npartitions = 6\n" keys "\n[script read]\nsql = select * from t where k = :k\n"     \
    "[script search]\nsql = select a from t where a = :a\n"                                        \
    "[script write]\nsql = insert into t (k, a) values (:k, 1)\n"

#define ORDERS_DDL                                                                                 \
    " create table customers (id bigserial primary key, email text unique);\n"                     \
    " create table orders (id bigint, customer_id bigint references customers, total int,\n"       \
    "   note text, at date not null, primary key (id, at)) partition by range (at);\n"             \
    " create index by_customer on orders (customer_id);\n"                                         \
    " create table o1 partition of orders for values from ('2026-03-01') to ('2026-03-11');\n"     \
    " create table o2 partition of orders for values from ('2026-03-11') to ('2026-03-21');\n"     \
    " create table o3 partition of orders for values from ('2026-03-21') to ('2026-03-31');\n"     \
    " alter index o2_customer_id_idx rename to middle;\n"                                          \
    " alter table orders add constraint paid check (total > 0) not valid;\n"                       \
    " create view recent as select id, at from orders;\n"

static const char *const ORDERS =
    "[schema]\nsql = |\n" ORDERS_DDL
    "[table orders]\nrows = 3000\ndistinct.total = 40\nwidth.note = 200B\n"
    "[script day]\nsql = select total from orders where at = :at\n"
    "[script notes]\nsql = select note from orders where customer_id = :c\n";

typedef struct {
    Arena arena;
    Scenario *scenario;
    SchemaState *state;
} Opened;

static Opened opened(const char *source, const char *settings)
{
    Error error = {0};
    Opened it = {.scenario = scenario_of(source, settings)};
    it.state = schema_state_open(&it.scenario->schema, &error);
    if (it.state == NULL) {
        fail_msg("%s\n%s", error.message, source);
    }
    return it;
}

static void close_opened(Opened *it)
{
    schema_state_free(it->state);
    scenario_free(it->scenario);
    arena_free(&it->arena);
}

static const SchemaVersion *version_after(Opened *it, const char *sql)
{
    Error error = {0};
    const Words statements = words_split(&it->arena, sql, ';');
    for (int32_t i = 0; i < statements.count; i++) {
        CommandEffect effect;
        if (!schema_state_run(it->state, statements.items[i], (Origin){"m.sql", 1},
                              command_rules(&it->arena, it->scenario->mechanisms), false,
                              &it->arena, &effect, &error)) {
            fail_msg("%s\n%s", error.message, statements.items[i]);
        }
    }
    const SchemaVersion *version = schema_state_freeze(it->state, &error);
    if (version == NULL) {
        fail_msg("%s", error.message);
    }
    return version;
}

static const Schema *schema_after(Opened *it, const char *sql)
{
    return schema_version_schema(version_after(it, sql));
}

static const Table *table_in(const Schema *schema, const char *name)
{
    NamedRelation found;
    assert_true(schema_find_relation(schema, (QualifiedName){NULL, name}, &found));
    return &schema->tables[found.table];
}

static const Column *column_in(const Table *table, const char *name)
{
    assert_int_not_equal(table_find_column(table, name), NO_COLUMN);
    return &table->columns[table_find_column(table, name)];
}

static Result result_of(const Scenario *scenario)
{
    Error error = {0};
    Result result = {0};
    if (!simulate(scenario, &result, &error)) {
        fail_msg("%s", error.message);
    }
    return result;
}

static void check_same_predictions(const char *source, const char *settings)
{
    Arena arena = {0};
    Opened it = opened(source, arena_printf(&arena, "%s|%s", SHORT_RUN, settings));
    const char **failures = NULL;
    const Schema *frozen = schema_after(&it, "create sequence unused; drop sequence unused");
    assert_ptr_not_equal(frozen, &it.scenario->schema);
    Scenario *again = scenario_rebind(it.scenario, frozen, &failures);
    for (int32_t i = 0; i < again->client_script_count; i++) {
        assert_null(failures[i]);
    }
    Result first = result_of(it.scenario);
    Result second = result_of(again);
    if (fabs(second.tps / first.tps - 1) > 1e-9) {
        print_error("%.9g became %.9g tps in\n%s\n%s\n", first.tps, second.tps, source, settings);
        fail();
    }
    result_free(&first);
    result_free(&second);
    scenario_free(again);
    close_opened(&it);
    arena_free(&arena);
}

static void freezing_an_unchanged_schema_changes_no_prediction(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {DECLARED("key = k"), ""},
        {DECLARED("key = k"), "t.partitions=0"},
        {DECLARED("key = k\nindexes = k, a\nextra_indexes = 2\ncheck_terms = 3"), ""},
        {DECLARED("key = k\npartition_by = hash\nindexes = a"), ""},
        {DECLARED("key = k\npartition_by = list\nindexes = k"), ""},
        {DECLARED("key = k\npartition_by = inheritance\nindexes = k\ncheck_terms = 2"), ""},
        {DECLARED("key = k\nindexes = k\ndefault_partition = on"),
         "server.version=10|t.default_partition=off"},
        {DECLARED("key = k\nindexes = k\ndefault_partition = on\nsubpartitions = "
                  "3\nsubpartition_key = a"),
         ""},
        {DECLARED("key = k\nindexes = k\ninterval = 1 month\npremake = 1"), ""},
        {"[script b]\nbuiltin = tpcb-like\n", ""},
        {"shop", "orders.partitions=14"},
        {"shop", "orders.partitions=0|order_items.partitions=0"},
    };
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        check_same_predictions(CASES[i][0], CASES[i][1]);
    }
    static const char *const APPS[] = {"apps/saas", "apps/shop", "apps/telemetry",
                                       "apps-held-out/helpdesk", "apps-held-out/ledger"};
    Arena arena = {0};
    for (int32_t i = 0; i < LENGTH_OF(APPS); i++) {
        check_same_predictions(
            arena_printf(&arena, "%s/models/measured/%s/scenario.ini", getenv("srcdir"), APPS[i]),
            "");
    }
    arena_free(&arena);
}

static const char *definitions_of(Arena *arena, const Schema *schema)
{
    Text text = {0};
    for (DdlPart part = DDL_BEFORE_ROWS; part <= DDL_AFTER_ROWS; part++) {
        words_join(ddl_write(arena, schema, part, (DdlDialect){true, true, true}), ";\n", &text);
    }
    const char *sql = arena_string(arena, text_string(&text));
    text_free(&text);
    return sql;
}

static void ddl_on_a_state_gives_what_the_files_would_with_it(void **random)
{
    static const char *const CHANGES[] = {
        "alter table orders add column gift boolean default false",
        "alter table orders rename column note to remark",
        "alter table orders alter column total type bigint",
        "alter table orders validate constraint paid",
        "alter table orders detach partition o1",
        "drop table o3",
        "create table o4 partition of orders for values from ('2026-03-31') to ('2026-04-10')",
        "create table rest partition of orders default",
        "create index by_total on orders (total) where total > 5",
        "create index on o2 (at desc)",
        "alter index middle rename to centre",
        "alter table customers drop column email",
        "create table notes (id serial primary key, customer_id bigint references customers)",
        "drop view recent",
    };
    for (int32_t round = 0; round < 40; round++) {
        Opened it = opened(ORDERS, "");
        const Schema *frozen = &it.scenario->schema;
        const char *all = ORDERS_DDL;
        const int32_t first = draw_below(*random, LENGTH_OF(CHANGES));
        for (int32_t i = 0; i < LENGTH_OF(CHANGES); i++) {
            const char *change = CHANGES[(first + 3 * i) % LENGTH_OF(CHANGES)];
            if (draw_below(*random, 2) == 0) {
                frozen = schema_after(&it, change);
                all = arena_printf(&it.arena, "%s%s;\n", all, change);
            }
        }
        Schema read;
        Words warnings = {0};
        Error error = {0};
        assert_true(ddl_read(&it.arena, &(DdlFile){"s.sql", all, 1}, 1, &read, &warnings, &error));
        assert_string_equal(definitions_of(&it.arena, frozen), definitions_of(&it.arena, &read));
        close_opened(&it);
    }
}

static void rows_and_values_go_with_their_relation(void **state)
{
    (void)state;
    Opened it = opened(ORDERS, "");
    const Table *old = table_in(&it.scenario->schema, "orders");
    const ColumnStatistics oldest = partition_statistics(old, 1, table_find_column(old, "at"));
    const Schema *schema = schema_after(&it, "alter table orders detach partition o1");
    assert_near(table_rows(table_in(schema, "o1")), 1000, 1e-9);
    assert_near(table_rows(table_in(schema, "orders")), 2000, 1e-9);
    assert_near(column_in(table_in(schema, "o1"), "at")->rule.low, oldest.low, 0);
    assert_near(column_in(table_in(schema, "o1"), "at")->rule.high, oldest.high, 0);
    assert_near(column_in(table_in(schema, "o1"), "note")->width_bytes, 200, 0);
    assert_true(column_in(table_in(schema, "orders"), "at")->rule.low > oldest.high);
    assert_near(column_in(table_in(schema, "orders"), "id")->rule.low, 1001, 0);
    assert_near(column_in(table_in(schema, "orders"), "id")->rule.high, 3000, 0);

    const Table *orders = table_in(
        schema_after(
            &it,
            "alter table orders attach partition o1 for values from ('2026-03-01') to "
            "('2026-03-11');"
            "alter table orders rename total to sum; alter table orders alter sum type bigint;"
            "alter table orders add extra text;"
            "create table o4 partition of orders for values from ('2026-03-31') to ('2026-04-10')"),
        "orders");
    assert_near(table_rows(orders), 3000, 1e-9);
    assert_near(table_leaf(orders, 3)->rows, 0, 0);
    assert_near(column_in(orders, "sum")->rule.distinct, 40, 0);
    assert_near(column_in(orders, "sum")->width_bytes, 8, 0);
    assert_true(column_in(orders, "extra")->width_bytes > 0);
    for (int32_t row = 0; row < 3000; row += 97) {
        assert_int_equal(row_leaf(orders, row), row_leaf(old, row));
        for (int32_t i = 0; i < old->column_count; i++) {
            assert_int_equal(datum_compare(table_value(&it.arena, orders, i, row),
                                           table_value(&it.arena, old, i, row)),
                             0);
        }
    }
    close_opened(&it);
}

static void keys_are_drawn_from_the_partitions_that_remain(void **state)
{
    (void)state;
    static const char *const STRATEGIES[] = {"t.partition_by=range", "t.partition_by=list",
                                             "t.partition_by=inheritance", "t.interval=1 day"};
    for (int32_t i = 0; i < LENGTH_OF(STRATEGIES); i++) {
        Opened it = opened(DECLARED("key = k\nrows = 6000"), STRATEGIES[i]);
        const Table *table = table_in(schema_after(&it, "drop table t_p0"), "t");
        const int32_t key = table_find_column(table, "k");
        assert_near(table_rows(table), 5000, 1e-9);
        assert_string_equal(partition_name(&it.arena, table, 1).name, "t_p1");
        const Domain *domain = &table->columns[key].domain;
        for (int32_t step = 0; step <= 4; step++) {
            const Datum value =
                column_value(&it.arena, &table->columns[key], (domain->count - 1) * step / 4);
            assert_int_equal(partition_child_for(table, 0, &value), 1 + step);
        }
        close_opened(&it);
    }
}

static void a_relation_keeps_its_number(void **state)
{
    (void)state;
    Opened it = opened(ORDERS, "");
    const SchemaVersion *before = version_after(&it, "");
    assert_ptr_equal(schema_version_schema(before), &it.scenario->schema);
    const int32_t count = schema_state_relation_count(it.state);
    const SchemaVersion *after = version_after(
        &it, "drop table o1; alter table orders detach partition o2; alter table o2 rename to old");
    int32_t gone = 0;
    for (RelationNumber number = 0; number < count; number++) {
        RelationInfo place;
        assert_true(schema_version_find(before, number, &place));
        assert_int_equal(schema_version_number(before, place), number);
        if (!schema_version_find(after, number, &place)) {
            assert_true(starts_with(schema_state_name(&it.arena, it.state, number), "o1"));
            gone++;
            continue;
        }
        assert_int_equal(schema_version_number(after, place), number);
        if (strcmp(schema_state_name(&it.arena, it.state, number), "middle") == 0) {
            const Table *table = &schema_version_schema(after)->tables[place.table];
            assert_string_equal(table->name.name, "old");
            assert_int_equal(table->indexes[place.index].parts[0].column, 1);
        }
    }
    /* The table, two indexes, and TOAST with its index. */
    assert_int_equal(gone, 5);
    assert_int_equal(schema_state_relation_count(it.state), count);
    close_opened(&it);
}

static void what_only_ddl_depends_on_is_kept(void **state)
{
    (void)state;
    Opened it =
        opened("[schema]\nsql = |\n" ORDERS_DDL " create domain price as int check (value > 0);\n"
               " create table goods (id int, cost price);\n"
               " create materialized view sums as select at, sum(total) from orders group by at;\n"
               " alter table o1 alter note set not null;\n"
               " create trigger quiet before update on goods for each row\n"
               "   execute function suppress_redundant_updates_trigger();\n"
               " alter table goods disable trigger quiet;\n"
               "[script q]\nsql = select 1\n",
               "");
    const Schema *first = &it.scenario->schema;
    const Schema *again = schema_after(&it, "create sequence unused");
    assert_int_equal(first->detail_count, 4);
    assert_int_equal(again->detail_count, 4);
    for (int32_t i = 0; i < first->detail_count; i++) {
        assert_string_equal(again->details[i].text, first->details[i].text);
    }
    const Schema *later =
        schema_after(&it, "alter table goods enable trigger quiet; drop table orders cascade");
    assert_int_equal(table_in(later, "goods")->trigger_count, 1);
    assert_false(schema_find_relation(later, (QualifiedName){NULL, "sums"}, &(NamedRelation){0}));
    close_opened(&it);
}

static void a_script_that_no_longer_binds_is_told_why(void **state)
{
    (void)state;
    Opened it = opened(ORDERS, SHORT_RUN);
    const char **failures = NULL;
    Scenario *changed = scenario_rebind(
        it.scenario, schema_after(&it, "alter table orders drop column note"), &failures);
    assert_null(failures[0]);
    assert_non_null(strstr(failures[1], "note"));
    Result result = result_of(changed);
    assert_true(result.tps > 0);
    result_free(&result);
    scenario_free(changed);
    close_opened(&it);

    it = opened(DECLARED("key = k"), "");
    changed =
        scenario_rebind(it.scenario, schema_after(&it, "alter table t rename a to b"), &failures);
    assert_null(failures[0]);
    assert_non_null(failures[1]);
    scenario_free(changed);
    close_opened(&it);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(freezing_an_unchanged_schema_changes_no_prediction),
        cmocka_unit_test(ddl_on_a_state_gives_what_the_files_would_with_it),
        cmocka_unit_test(rows_and_values_go_with_their_relation),
        cmocka_unit_test(keys_are_drawn_from_the_partitions_that_remain),
        cmocka_unit_test(a_relation_keeps_its_number),
        cmocka_unit_test(what_only_ddl_depends_on_is_kept),
        cmocka_unit_test(a_script_that_no_longer_binds_is_told_why),
    };
    return cmocka_run_group_tests(tests, seeded_setup, seeded_teardown);
}
