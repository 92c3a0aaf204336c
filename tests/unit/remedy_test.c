/* Remedies in the schema name only what can go, and their settings do what they say. */
#include "study/remedy.h"
#include "support/schemas.h"

static const char DDL[] =
    " create table p (id int primary key);\n"
    " create table t (id int unique, p int references p, a int, b text, c int, d int, e int);\n"
    " create index by_p on t (p); create index by_a on t (a); create index by_b on t (lower(b));\n"
    " create index by_c on t (c) where d > 0; create index by_e on t (e);\n"
    " create view v as select * from t where a = 1;\n"
    " create function f() returns trigger language plpgsql as\n"
    "  $$ begin perform 1 from t where e = new.id; return new; end $$;\n"
    " create trigger g after insert on p for each row execute function f();\n";

/* The indexes of t that are left once the remedy for unused ones is applied. */
static const char *indexes_left(Arena *arena, const char *sets)
{
    ScenarioFile *file = file_of(scenario_with_ddl(arena, DDL, ""), sets);
    Error error;
    Scenario *before = scenario_resolve(file, NULL, 0, &error);
    assert_done(before != NULL, &error);
    Result unknown;
    result_init(&unknown);
    Proposals proposals = {.arena = arena, .file = file, .scenario = before, .result = &unknown};
    propose_schema_remedies(&proposals);
    assert_int_equal(proposals.remedies.count, 1);
    const Remedy *remedy = &proposals.remedies.items[0];
    Scenario *after = scenario_resolve(file, remedy->settings, remedy->setting_count, &error);
    assert_done(after != NULL, &error);
    const Table *table = table_named(after, "t");
    const char *names = "";
    for (int32_t i = 0; i < table->index_count; i++) {
        names = arena_printf(arena, "%s %s", names, partition_index_name(arena, table, 0, i));
    }
    scenario_free(after);
    scenario_free(before);
    scenario_file_free(file);
    return names;
}

static void only_indexes_that_nothing_needs_are_dropped(void **state)
{
    static const char *const CASES[][2] = {
        {"q.sql=select * from t", " t_id_key by_p"},
        {"q.sql=select id from v", " t_id_key by_p by_a"},
        {"q.sql=select id from v order by e", " t_id_key by_p by_a by_e"},
        {"q.sql=select 1 from p where id in (select e from t)", " t_id_key by_p by_e"},
        {"q.sql=select max(a) from t where lower(b) = 'x'", " t_id_key by_p by_a by_b"},
        {"q.sql=delete from t where d > 0", " t_id_key by_p by_c"},
        {"q.sql=insert into p values (1)", " t_id_key by_p by_e"},
        {"q.sql=select 1 from t order by d;t.add_indexes=d, "
         "b;t.drop_indexes=by_c;t.extra_indexes=2",
         " t_id_key by_p t_d_idx"},
    };
    Arena *arena = &((Workspace *)*state)->arena;
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        assert_string_equal(indexes_left(arena, CASES[i][0]), CASES[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_indexes_that_nothing_needs_are_dropped)};
    return cmocka_run_group_tests(tests, workspace_open, workspace_close);
}
