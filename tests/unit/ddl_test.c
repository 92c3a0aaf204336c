#include "support/messages.h"

#include "base/date.h"
#include "schema/ddl.h"
#include "schema/partitions.h"

typedef struct {
    Arena arena;
    Schema schema;
    Words warnings;
    Error error;
} DdlReading;

static bool try_reading(DdlReading *reading, const char *text)
{
    return ddl_read(&reading->arena, &(DdlFile){.path = "s.sql", .text = text}, 1, &reading->schema,
                    &reading->warnings, &reading->error);
}

static const Table *read_first_table(DdlReading *reading, const char *text)
{
    assert_done(try_reading(reading, text), &reading->error);
    return reading->schema.tables;
}

static const Table *table_named(const DdlReading *reading, const char *name)
{
    NamedRelation found;
    assert_true(schema_find_relation(&reading->schema, (QualifiedName){NULL, name}, &found));
    return &reading->schema.tables[found.table];
}

static void read_data_file(DdlReading *reading, const char *name)
{
    Text text = {0};
    const char *path =
        data_path(&reading->arena, arena_printf(&reading->arena, "tests/data/%s", name));
    assert_done(ddl_file_read(path, MAX_TEXT_FILE_BYTES, &text, &reading->error), &reading->error);
    (void)read_first_table(reading, text_string(&text));
    text_free(&text);
}

static void bounds_have_the_types_of_their_keys(void **state)
{
    (void)state;
    DdlReading reading = {0};
    const Table *table = read_first_table(
        &reading, "create table t (a int, b timestamptz) partition by range (a, b);"
                  "create table d partition of t default;"
                  "create table q partition of t for values from ('-5', '1970-01-02 01:00:00+01')"
                  "    to (10, maxvalue);"
                  "create table p partition of t for values from (minvalue, minvalue)"
                  "    to (-5, timestamptz '1970-01-02');");
    assert_string_equal(table->partitions[1].name->name, "p");
    const PartitionBound *first = &table->partitions[1].bound;
    const PartitionBound *second = &table->partitions[2].bound;
    assert_int_equal(first->values[0].kind, DATUM_MINVALUE);
    assert_int_equal(datums_compare(first->upper, second->values, 2), 0);
    assert_near(second->values[0].number, -5, 0);
    assert_near(second->values[1].number, SECONDS_PER_DAY, 0);
    assert_int_equal(second->upper[1].kind, DATUM_MAXVALUE);
    assert_int_equal(partition_default_child(table, 0), 3);
    arena_free(&reading.arena);
}

static void an_expression_gives_its_key_a_type(void **state)
{
    (void)state;
    static const struct {
        const char *key;
        const char *value;
        TypeKind kind;
    } CASES[] = {
        {"(at::date)", "'2026-01-01'", TYPE_DATE},
        {"date_trunc('month', at)", "'2026-01-01'", TYPE_TIMESTAMP},
        {"(at at time zone 'UTC')", "'2026-01-01'", TYPE_TIMESTAMPTZ},
        {"(id % 8)", "3", TYPE_BIGINT},
        {"(doc ->> 'kind')", "'7'", TYPE_TEXT},
        {"unheard_of(id)", "'x'", TYPE_TEXT},
        {"unheard_of(id)", "7", TYPE_NUMERIC},
    };
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        DdlReading reading = {0};
        const Table *table = read_first_table(
            &reading,
            arena_printf(&reading.arena,
                         "create table t (id bigint, at timestamp, doc jsonb) partition by "
                         "list (%s); create table p partition of t for values in (%s)",
                         CASES[i].key, CASES[i].value));
        assert_int_equal(table->keys[0].parts[0].column, NO_COLUMN);
        assert_int_equal(table->keys[0].parts[0].type.kind, CASES[i].kind);
        arena_free(&reading.arena);
    }
}

static void the_key_of_children_is_the_column_whose_checks_are_ranges(void **state)
{
    (void)state;
    static const struct {
        const char *checks[2];
        double first_key; /* 0: it has no key */
    } CASES[] = {
        {{"a >= 0 and a < 9), check (k >= 1 and k < 11",
          "a >= 0 and a < 9), check (k >= 11 and k < 21"},
         1},
        {{"k between 1 and 10 and a > 0", "k between 11 and 20 and a > 0"}, 1},
        {{"((k <= (14)::bigint) AND (4 < k))", "((k <= (24)::bigint) AND (14 < k))"}, 5},
        {{"k between 1 and 11", "k between 11 and 20"}, 0},
        {{"((k % 8) = 0)", "((k % 8) = 1)"}, 0},
        {{"date_part('year', k) = 2025", "date_part('year', k) = 2026"}, 0},
        {{"k <> 1", "k <> 2"}, 0},
    };
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        DdlReading reading = {0};
        const Table *table = read_first_table(
            &reading, arena_printf(&reading.arena,
                                   "create table t (a int, k int); create table q (check (%s)) "
                                   "inherits (t); create table p (check (%s)) inherits (t);",
                                   CASES[i].checks[1], CASES[i].checks[0]));
        assert_int_equal(table->keys[0].strategy, PARTITION_INHERITANCE);
        assert_int_equal(table->keys[0].part_count, CASES[i].first_key != 0);
        if (CASES[i].first_key != 0) {
            assert_int_equal(table->keys[0].parts[0].column, 1);
            assert_near(table->partitions[1].bound.values[0].number, CASES[i].first_key, 0);
            assert_near(table->partitions[1].bound.upper[0].number, CASES[i].first_key + 10, 0);
        }
        arena_free(&reading.arena);
    }
}

static void checks_limit_columns_as_constraint_exclusion_sees_them(void **state)
{
    (void)state;
    static const struct {
        const char *constraint;
        int32_t values; /* -1: no limit */
    } CASES[] = {
        {"(s in ('b', 'a'))", 2},
        {"(((s)::text = ANY ((ARRAY['b'::character varying, 'a'::character varying])::text[])))",
         2},
        {"(s = any ('{b,a,\"c,d\"}'))", 3},
        {"(s = 'b' or s = 'a')", 2},
        {"(s = 'a' or n = 1)", -1},
        {"(s not in ('a'))", -1},
        {"(n::text = '1')", -1},
        {"(s in ('a')) not valid", -1},
        {"(at >= '2026-01-01')", 0},
        {"(at >= date '2026-01-01')", -1},
    };
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        DdlReading reading = {0};
        const Table *table = read_first_table(
            &reading, arena_printf(&reading.arena,
                                   "create table t (s varchar(9), n int, at timestamptz);"
                                   "alter table t add check %s",
                                   CASES[i].constraint));
        const CheckDefinition *check = &table->checks[0];
        assert_int_equal(check->limit_count > 0 ? check->limits[0].value_count : -1,
                         CASES[i].values);
        if (CASES[i].values > 0) {
            assert_string_equal(check->limits[0].values[0].text, "a");
        }
        arena_free(&reading.arena);
    }
}

static void alike_partitions_share_their_indexes(void **state)
{
    (void)state;
    DdlReading reading = {0};
    Text ddl = {0};
    text_append(&ddl, "create table public.t (a int, b text) partition by list (a);"
                      "create index t_a on only public.t (a);");
    for (int32_t i = 0; i < 6; i++) {
        text_printf(&ddl,
                    "create table public.\"P%d\" (a int, b text);"
                    "alter table only public.t attach partition public.\"P%d\" for values in (%d);"
                    "alter table only public.\"P%d\" add constraint key_%d unique (b);",
                    i, i, i, i, i);
    }
    text_append(&ddl,
                "create index on \"P4\" (lower(b)); create index on \"P5\" (( LOWER (\"b\") ));"
                "alter table \"P3\" drop constraint key_3; create index on t (a)");
    const Table *table = read_first_table(&reading, text_string(&ddl));
    const Partition *children = table->partitions + 1;
    assert_int_equal(table->index_count, 4);
    assert_int_equal(table->partitions[0].indexes->count, 2);
    assert_ptr_equal(children[0].indexes, children[2].indexes);
    assert_ptr_equal(children[3].indexes, table->partitions[0].indexes);
    assert_ptr_equal(children[4].indexes, children[5].indexes);
    assert_int_equal(children[5].indexes->count, 4);
    assert_string_equal(children[5].name->name, "P5");
    assert_int_equal(reading.warnings.count, 0);
    text_free(&ddl);
    arena_free(&reading.arena);
}

static void a_primary_key_is_not_a_unique_index_of_another_partition(void **state)
{
    (void)state;
    DdlReading reading = {0};
    const Table *table =
        read_first_table(&reading, "create table t (a int); create unique index on t (a);"
                                   "create table p (primary key (a)) inherits (t)");
    assert_int_equal(table->index_count, 2);
    assert_int_equal(table->indexes[table->partitions[1].indexes->indexes[0]].constraint,
                     BACKS_PRIMARY_KEY);
    arena_free(&reading.arena);
}

static void copies_of_keys_and_triggers_count_once(void **state)
{
    (void)state;
    DdlReading reading = {0};
    const Table *table = read_first_table(
        &reading, "create table t (a int primary key, b int references t) partition by hash (a);"
                  "create table p partition of t for values with (modulus 1, remainder 0);"
                  "alter table p add foreign key (b) references t (a);"
                  "alter table t add foreign key (b) references p (a);"
                  "alter table p add foreign key (a) references t (a);"
                  "create trigger x after insert on t for each row execute function f();"
                  "create trigger x after insert on p for each row execute function f();");
    assert_int_equal(table->foreign_key_count, 2);
    assert_int_equal(table->foreign_keys[1].partition, 1);
    assert_int_equal(table->trigger_count, 1);
    arena_free(&reading.arena);
}

static void real_dumps_hold_the_same_tables(void **state)
{
    (void)state;
    static const char *const DUMPS[] = {"pg_dump/9.5.sql", "pg_dump/10.sql", "pg_dump/11.sql",
                                        "pg_dump/18.sql"};
    for (int32_t i = 0; i < LENGTH_OF(DUMPS); i++) {
        DdlReading reading = {0};
        read_data_file(&reading, DUMPS[i]);
        assert_int_equal(reading.warnings.count, 0);
        const Table *table = table_named(&reading, "measurements");
        assert_int_equal(table->leaf_count, 7);
        assert_string_equal(table->columns[table->keys[0].parts[0].column].name, "taken");
        assert_string_equal(format_date(table->partitions[1].bound.values[0].number).text,
                            "2024-01-01");
        assert_int_equal(table->index_count, 1);
        assert_int_equal(table->trigger_count, 1);
        if (i >= 1) {
            table = table_named(&reading, "Aufträge; neu");
            assert_near(table->partitions[4].bound.upper[0].number, 9000, 0);
            assert_int_equal(table->partitions[0].indexes->count, 0);
            assert_int_equal(table->partitions[4].indexes->count, 2);
        }
        if (i >= 2) {
            table = table_named(&reading, "events");
            assert_int_equal(partition_default_child(table, 0), 13);
            assert_int_equal(table->index_count, 2);
            assert_int_equal(table->foreign_key_count, 1);
            table = table_named(&reading, "sessions");
            assert_int_equal(table->leaf_count, 12);
            assert_int_equal(table->keys[table->partitions[1].key].strategy, PARTITION_HASH);
        }
        arena_free(&reading.arena);
    }
}

static void routines_keep_their_bodies_and_traits(void **state)
{
    (void)state;
    DdlReading reading = {0};
    read_data_file(&reading, "schemas/everything.sql");
    const Schema *schema = &reading.schema;
    const Routine *routine = schema_find_routine(schema, (QualifiedName){NULL, "twice"}, 1);
    assert_string_equal(routine->body_sql, "select $1 * $2");
    assert_string_equal(routine->arguments[1].default_sql, "2");
    assert_true(routine->is_strict && routine->volatility == VOLATILITY_IMMUTABLE);
    routine = schema_find_routine(schema, (QualifiedName){NULL, "happy_ones"}, 0);
    assert_true(routine->returns_set && routine->is_security_definer && routine->has_settings);
    assert_string_equal(routine->returned_table.name, "happy");
    assert_string_equal(schema_find_routine(schema, (QualifiedName){NULL, "answer"}, 0)->body_sql,
                        "select 42");
    assert_true(ends_with(schema_find_routine(schema, (QualifiedName){NULL, "tally"}, 0)->body_sql,
                          "end from people;"));
    const Table *table = table_named(&reading, "newest");
    assert_true(table->columns[0].not_null && table->columns[1].not_null);
    assert_int_equal(table->index_count + table->check_count, 0);
    assert_string_equal(table->columns[2].generated_sql, "a + 1");
    table = table_named(&reading, "not_yet");
    assert_true(partition_is_partitioned(table, 0) && table->leaf_count == 0);
    arena_free(&reading.arena);
}

static void temporal_keys_are_read(void **state)
{
    (void)state;
    DdlReading reading = {0};
    const Table *table = read_first_table(
        &reading,
        "create table t (a int4range, period daterange, enforced bool check (not enforced),"
        "    primary key (a, period without overlaps));"
        "alter table t add foreign key (a, period period) references t (a, period period) enforced,"
        "    add foreign key (a, period period) references t not enforced");
    assert_int_equal(table->indexes[0].method, INDEX_GIST);
    assert_int_equal(table->foreign_key_count, 1);
    assert_string_equal(table->checks[0].sql, "not enforced");
    arena_free(&reading.arena);
}

static void a_materialized_view_is_a_table_of_its_outputs(void **state)
{
    (void)state;
    DdlReading reading = {0};
    const Table *view =
        1 + read_first_table(&reading,
                             "create table t (a uuid, b date);"
                             "create materialized view m as select t.*, count(*) n, max(b) from t "
                             "group by 1, 2 with no data; create unique index on m (a, b)");
    static const TypeKind KINDS[] = {TYPE_UUID, TYPE_DATE, TYPE_BIGINT, TYPE_DATE};
    assert_true(view->is_materialized_view && view->index_count == 1);
    assert_int_equal(view->column_count, LENGTH_OF(KINDS));
    for (int32_t i = 0; i < LENGTH_OF(KINDS); i++) {
        assert_int_equal(view->columns[i].type.kind, KINDS[i]);
    }
    assert_string_equal(view->columns[3].name, "max");
    arena_free(&reading.arena);
}

static void what_does_not_matter_is_skipped(void **state)
{
    (void)state;
    static const char DUMP[] =
        "\\restrict key\n"
        "create publication from the future;\n"
        "create role r password 'secret';\n"
        "copy x (a) from stdin;\nit's; create table data (a int);\n\\.\n"
        "create table t (a int generated always as (1) virtual, b int[] default array[1, 2],\n"
        "  not null a, unique nulls not distinct (a, b)) partition by hash (a);\n"
        "alter table t owner to r; insert into t values ('secret');\n"
        "comment on table t is 'unclosed;\n";
    DdlReading reading = {0};
    const Table *table = read_first_table(&reading, DUMP);
    assert_int_equal(reading.schema.table_count, 1);
    assert_int_equal(table->column_count, 2);
    assert_string_equal(table->columns[1].default_sql, "array[1, 2]");
    assert_int_equal(table->indexes[0].part_count, 2);
    assert_int_equal(reading.warnings.count, 0);
    const char *essentials = ddl_essentials(&reading.arena, DUMP);
    assert_true(starts_with(essentials, "create table t") && ends_with(essentials, "hash (a);\n"));
    arena_free(&reading.arena);
}

#define RANGES "create table t (a int, b int) partition by range (a);\n"
#define HASHES                                                                                     \
    "create table t (a int) partition by hash (a);"                                                \
    "create table p partition of t for values with (modulus 2, remainder 0);"                      \
    "create table q partition of t for values with (modulus 2, remainder 1);\n"

static void what_a_server_refuses_is_named_with_its_line(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"create table t (a int,\n b int c);", "syntax error at or near \"c\""},
        {"create table t (a int default 1_000,\n b int c);", "syntax error at or near \"c\""},
        {"\ncrate table t (a int);", "syntax error at or near \"crate\""},
        {"\ncreate table\xc2\xa0t (a int);", "no-break space"},
        {RANGES "create table t (a int)", "t already exists"},
        {RANGES "create index on tt (a)",
         "no table tt has been created at this point; choose from t"},
        {"create table t (amount int,\n check (amont > 0))",
         "no column amont; did you mean amount"},
        {RANGES "create unique index on t (b)", "must include its partition key; add a"},
        {RANGES "alter table t drop column a", "in the partition key"},
        {RANGES "create table p partition of t for values in (1)", "partitioned by range"},
        {RANGES "create table p partition of t for values from (2) to (2)", "p is empty"},
        {RANGES "create table p partition of t for values from ('x') to (2)",
         "not a value of its key's type"},
        {RANGES "create table p partition of t for values from (1, 2) to (3, 4)", "need 1 value"},
        {RANGES "create table p partition of t for values from (f()) to (3)", "must be a constant"},
        {RANGES "create table p (a int); alter table t attach partition p default",
         "lacks some columns"},
        {RANGES "alter table t attach partition t default", "partition of itself"},
        {RANGES "create table p partition of t default; create table q partition of t default",
         "q would be a second default"},
        {RANGES "create table p partition of t for values from (5) to (9);"
                "create table q partition of t for values from (1) to (6)",
         "q would overlap partition p"},
        {"create table t (a int) partition by list (a); create table p partition of t for values "
         "in (1, null);\ncreate table q partition of t for values in (null)",
         "q would overlap partition p"},
        {HASHES "create table r partition of t for values with (modulus 4, remainder 3)",
         "r would overlap partition q"},
        {HASHES "create table r partition of t for values with (modulus 3, remainder 2)",
         "no multiple or factor"},
        {HASHES "create table r partition of t default", "no default partition"},
        {"create table t (a int);\ncreate table p partition of t default", "not partitioned"},
        {"create table t (a int);\ncreate table u (a int references t)", "no primary key"},
        {"create table t (a int primary key); create table u (a int references t);\ndrop table t",
         "u depends on it"},
        {"create view v as select 1;\ncreate view w as select * from v;"
         "create or replace view v as select * from w",
         "reads itself"},
    };
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        DdlReading reading = {0};
        assert_false(try_reading(&reading, CASES[i][0]));
        assert_mentions(reading.error.message, CASES[i][1]);
        assert_mentions(reading.error.message, "s.sql:2: ");
        assert_int_equal(reading.error.kind, ERROR_INPUT);
        arena_free(&reading.arena);
    }
}

static void what_may_make_partitions_gets_a_warning(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"do $$ begin for i in 1..9 loop execute format('create table p%s partition of t', i); end "
         "loop; end $$",
         "DO block is not run"},
        {"select partman.create_parent('public.t', 'a', '1000')", "create_parent() is not run"},
        {"create procedure grow() as 'create table p partition of t default' language sql; call "
         "grow()",
         "grow() is not run"},
        {"select format('create table p%s', 1) \\gexec", "\\gexec is not run"},
        {"\\i partitions.sql", "\\i is not run"},
        {"create rule r as on insert to t do instead nothing", "rule r on t is not modelled"},
        {"select pg_catalog.setval('s', 1); do $$ begin perform 1; end $$", NULL},
    };
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        DdlReading reading = {0};
        (void)read_first_table(&reading, arena_printf(&reading.arena, RANGES "%s", CASES[i][0]));
        assert_int_equal(reading.warnings.count, CASES[i][1] != NULL);
        if (CASES[i][1] != NULL) {
            assert_mentions(reading.warnings.items[0], CASES[i][1]);
            assert_mentions(reading.warnings.items[0], "s.sql:2: ");
        }
        arena_free(&reading.arena);
    }
}

static void partitions_may_be_nested_up_to_the_limit(void **state)
{
    (void)state;
    Text ddl = {0};
    text_append(&ddl, "create table p0 (a int) partition by list (a);");
    for (int32_t depth = 1; depth <= 101; depth++) {
        text_printf(&ddl, "create table p%d partition of p%d default partition by list (a);", depth,
                    depth - 1);
        if (depth >= 100) {
            DdlReading reading = {0};
            assert_int_equal(try_reading(&reading, text_string(&ddl)), depth == 100);
            assert_mentions(reading.error.message, depth == 100 ? "" : "more than 100 deep");
            arena_free(&reading.arena);
        }
    }
    text_free(&ddl);
}

static void endless_changes_to_many_partitions_are_refused(void **state)
{
    (void)state;
    Text ddl = {0};
    text_append(&ddl, "create table t (a int) partition by list (a);");
    for (int32_t i = 0; i < 100; i++) {
        text_printf(&ddl, "create table p%d partition of t for values in (%d);", i, i);
    }
    for (int32_t i = 0; i < 900; i++) {
        text_printf(&ddl, "create index on t ((a + %d));", i);
    }
    DdlReading reading = {0};
    assert_false(try_reading(&reading, text_string(&ddl)));
    assert_mentions(reading.error.message, "too many columns, indexes and partitions");
    text_free(&ddl);
    arena_free(&reading.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_have_the_types_of_their_keys),
        cmocka_unit_test(an_expression_gives_its_key_a_type),
        cmocka_unit_test(the_key_of_children_is_the_column_whose_checks_are_ranges),
        cmocka_unit_test(checks_limit_columns_as_constraint_exclusion_sees_them),
        cmocka_unit_test(alike_partitions_share_their_indexes),
        cmocka_unit_test(a_primary_key_is_not_a_unique_index_of_another_partition),
        cmocka_unit_test(copies_of_keys_and_triggers_count_once),
        cmocka_unit_test(real_dumps_hold_the_same_tables),
        cmocka_unit_test(routines_keep_their_bodies_and_traits),
        cmocka_unit_test(temporal_keys_are_read),
        cmocka_unit_test(a_materialized_view_is_a_table_of_its_outputs),
        cmocka_unit_test(what_does_not_matter_is_skipped),
        cmocka_unit_test(what_a_server_refuses_is_named_with_its_line),
        cmocka_unit_test(what_may_make_partitions_gets_a_warning),
        cmocka_unit_test(partitions_may_be_nested_up_to_the_limit),
        cmocka_unit_test(endless_changes_to_many_partitions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
