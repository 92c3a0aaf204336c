/* Maintenance, and SQL at the edge of the model: assumed with a warning, or refused. */
#include "support/workload_cases.h"

static void maintenance_names_its_table_and_partition(void **state)
{
    (void)state;
    const Case cases[] = {
        {"create table t_new partition of t for values from (1000) to (1100)", "command t"},
        {"create table :next(t) (check (id > 5)) inherits (t)", "command t"},
        {"create table :next(t) partition of t", "command t"},
        {"alter table t attach partition :next(t);", "command t"},
        {"alter table t detach partition :partition(t, 3) concurrently", "command t"},
        {"drop table if exists :oldest(t), :oldest(u)", "command t u"},
        {"create index on t (id); vacuum u", "command t; command u"},
        {"begin; lock only t; rollback", "begin; lock t; rollback"},
        {"create table staged (like t); insert into staged select 1", "command t; late"},
        {"insert into staged select 1; create table staged (like t)", "!staged"},
        {"drop table :oldest(plain)", "!has no partitions"},
        {"drop database shop", "!outside the model"},
        {"alter role app rename to other", "!outside the model"},
        {"grant all on database shop to app", "!outside the model"},
        {"reindex database shop", "!outside the model"},
        {"begin; vacuum t; commit", "!inside a transaction block"},
        {"begin; alter table t detach partition :oldest(t) concurrently; commit",
         "!inside a transaction block"},
    };
    check_cases(FROM_SECTIONS, cases, LENGTH_OF(cases));
}

static void every_assumption_is_stated(void **state)
{
    (void)state;
    const WarnedCase cases[] = {
        {"--\nselect audit(1)", "select", "test.sql:2: audit() is unknown"},
        {"select 1 from t where id = pick()", "read t[id=@row:any]", "and to prune nothing"},
        {"select 1 from t where id = hashint8(:x)", "read t[id=any]", "cannot be computed"},
        {"with recursive r(n) as (select id from t union select n + 1 from r) select * from r",
         "read t[]", "recursive"},
        {"select 1 from t where id = any($1)", "read t[id=1,100,200,300,400,500,600,700,800,900]",
         "array_length"},
        {"copy t from stdin", "insert t[id=1..999 rows 1000]", "copy_rows"},
        {"select * from t natural join u", "*", "NATURAL"},
        {"select * from t tablesample system (1)", "read t[]", "TABLESAMPLE"},
        {"select a.attname from pg_attribute a join pg_catalog.pg_class c on c.oid = attrelid",
         "select", "system catalog pg_class"},
        {"select 1 from generate_series(1, $1)", "select", "assumed to give 10 rows"},
        {"select * from t limit $1", "read t[limit 100]", "LIMIT is not known"},
        {"select 1 from t where id between $1 and $2", "read t[id>=1 id<=1]", "neither end"},
        {"select 1 from t where id between :a and :a + :n", "read t[id>=1 id<=2]", ":n is not set"},
        {"select 1 from t where id > now()", "read t[id>@start:any]",
         "not the key of a table with an `interval`"},
        {"select 1 from events where created_at > now() - interval $1",
         "read events[created_at>@start:2026-01-30 11:59:59]", "any time"},
        {"select 1 from t, u where other = 1", "read t[other=1] read u[]", "several tables"},
        {"insert into t select hashint8(g) from generate_series(1, 50) g",
         "insert t[id=any..any rows 50]", "cannot be computed"},
        {"insert into events values (1)",
         "insert events[created_at=2026-01-30 12:00:00 tenant=1 rows 1]", "no column list"},
        {"\\set d 2\nselect 1 from events where created_at > now() - interval ':d days'",
         "read events[created_at>@start:2026-01-28 12:00:00]", "inside quotes"},
        {"\\set s random(2000, 2001)\nselect pg_sleep(:s / 1000.0)", "select", "mean of 2 s"},
        {"set synchronous_commit = off", "trivial", "SET synchronous_commit"},
        {"\\set d 12\nselect 1 from events where created_at = '2026-01-:d'",
         "read events[created_at=2026-01-12]", "inside quotes"},
        {"\\set a 7\nselect 1 from t where id = any('{:a, 3}')", "read t[id=7,3]", "inside quotes"},
        {"select x.i1 from (select id from t) x", "read t[]",
         "x has no column i1; a server would refuse"},
        {"\\set s 3\n\\if :client_id = 7\nselect pg_sleep(:s)\n\\endif", "select", "mean of 3 s"},
        {"begin isolation level serializable; end", "begin; commit", "SERIALIZABLE"},
        {"begin; savepoint a; end", "begin; trivial; commit", "savepoint"},
        {"\\set x random(1000, 1999) - 500\nselect 1 from t where id = :x", "*",
         "about 50% of the time"},
        {"select 1 from t where id > 1000", "read t[id>1000]",
         "reads none; they hold the keys from 0 to below 1000"},
        {"select 1 from events where created_at < '2024-03-01'",
         "read events[created_at<2024-03-01]",
         "such as 2024-03-01, and so reads only the default one"},
        {"delete from t where ctid = '(0,1)'", "*", "ctid"},
        {"select * from u where id = 1 \\gset\n\\sleep :i2", "read u[id=1]; sleep 1s",
         ":i2 comes from a query"},
        {"lock table t", "lock t", "needs BEGIN"},
    };
    check_warned_cases(FROM_SECTIONS, cases, LENGTH_OF(cases));
}

static void equal_text_is_one_key(void **state)
{
    (void)state;
    Workload *workload =
        compiled(FROM_SECTIONS, "select 1 from orders where region in ('eu', 'us', 'eu')", NULL);
    (void)workload_describe(workload);
    const Expr *test = workload->script->statements[0].query->where;
    const Column *region = &test->arguments[0]->entry->table->columns[test->arguments[0]->column];
    double keys[3];
    for (int32_t i = 0; i < LENGTH_OF(keys); i++) {
        Bindings bindings = *script_run_bindings(workload->run);
        bindings.seed = (uint64_t)i;
        keys[i] = array_element_for(test->arguments[1], i, &bindings, region).number;
    }
    assert_true(keys[0] == keys[2] && keys[0] != keys[1]);
    assert_between(keys[0], 0, 299);
    assert_non_null(workload_warning(workload, "'us' is assumed to be one of them"));
    workload_free(workload);
}

static void what_cannot_be_modelled_is_refused_with_its_line(void **state)
{
    (void)state;
    const Case cases[] = {
        {"select 1;\n\ncheckpoint", "!test.sql:3: checkpoint is outside the model"},
        {"select 1;\nselect é,\n  1 frm t", "!test.sql:3: syntax error at or near \"t\""},
        {"update t set i1 = 1\nupdate t set i1 = 2", "!is a semicolon missing"},
        {"select 1 from t order :by", "!syntax error at :by"},
        {"select 1 from t_:n", "!cannot be part of a name"},
        {"select $0", "!parameters run from $1"},
        {"select id", "!write :id"},
        {"select '\xff'", "!not UTF-8"},
        {"call archive()", "!put the statements that it runs"},
        {"execute lookup(1)", "!protocol = prepared"},
        {"create schema other", "!create schema is outside"},
        {"select * into x from t", "!SELECT INTO"},
        {"delete from t where current of c", "!CURRENT OF"},
        {"insert into t (id, i1) values (1)", "!names 2 columns but gives 1"},
        {"select pg_sleep(:s)", "!pg_sleep needs a number"},
        {"begin; commit and chain", "!AND CHAIN"},
    };
    check_cases(FROM_SECTIONS, cases, LENGTH_OF(cases));
}

/* head, `count` times each of opening and closing with the core between them. */
static void check_repeated(const char *head, const char *opening, const char *core,
                           const char *closing, int32_t count, const char *expected)
{
    Text source = {0};
    text_append(&source, head);
    for (int32_t i = 0; i < count; i++) {
        text_append(&source, opening);
    }
    text_append(&source, core);
    for (int32_t i = 0; i < count; i++) {
        text_append(&source, closing);
    }
    check_cases(FROM_SECTIONS, &(Case){text_string(&source), expected}, 1);
    text_free(&source);
}

static void deep_and_long_input_is_refused_before_a_stack_overflows(void **state)
{
    (void)state;
    check_repeated("select ", "(", "1", ")", 100000, "!nested too deeply");
    check_repeated("select ", "1+", "1", "", 400000, "!nested too deeply");
    check_repeated("select ", "not ", "true", "", 100000, "!nested too deeply");
    check_repeated("select ", "case when 1=1 and 1=1 then ", "1", " end", 10000,
                   "!nested too deeply");
    check_repeated("", "select 1, 2 union ", "select 1, 2", "", 50000, "!nested too deeply");
    check_repeated("select 1 from t ", "join t on true and true ", "", "", 40000,
                   "!nested too deeply");
    check_repeated("select 1", " between 1 and 2 is null", "", "", 40000, "!nested too deeply");
    check_repeated("select 1 from t", ", t", "", "", 300, "!at most 256 tables");
    check_repeated("", "--------\n", "", "", 200000, "!at most 1048576 bytes");
    check_repeated("", "\\sleep 0\n", "", "", 10001, "!at most 10000 commands");
    check_repeated("", "\\if 1\n", "", "\\endif\n", 201, "!nested more than 200");
    check_repeated("\\set x ", "(", "1", ")", 100000, "!nested more than 200");
    check_repeated("\\set x ", "1+", "1", "", 100000, "!nested more than 200");
    check_repeated("\\set x ", "-", "1", "", 100000, "!nested more than 200");
}

static void input_well_above_real_use_is_accepted(void **state)
{
    (void)state;
    check_repeated("select 1 from t where id = ", "(", "1", ")", 190, "read t[id=1]");
    check_repeated("select 1 from t where id = ", "1+", "1", "", 450, "read t[id=451]");
    check_repeated("select 1 where ", "1 = 2 or ", "true", "", 3000, "select");
    check_repeated("insert into plain values ", "(1, 2), ", "(1, 2)", "", 4999,
                   "insert plain[rows 5000]");
}

static void ctes_that_double_at_each_step_do_not_take_for_ever(void **state)
{
    (void)state;
    Text source = {0};
    text_append(&source, "with c0 as (select * from t)");
    for (int32_t i = 1; i <= 60; i++) {
        text_printf(&source, ", c%d as not materialized (select a.id from c%d a, c%d b)", i, i - 1,
                    i - 1);
    }
    text_append(&source, " select id from c60");
    check_cases(FROM_SECTIONS, &(Case){text_string(&source), "!at most 1000 subqueries"}, 1);
    text_clear(&source);
    text_append(&source, "with c0 as (select :x + 0 as n)");
    for (int32_t i = 1; i <= 60; i++) {
        text_printf(&source, ", c%d as (select n + n as n from c%d)", i, i - 1);
    }
    text_append(&source, " select n from c60");
    check_cases(FROM_SECTIONS, &(Case){text_string(&source), "!too intricate"}, 1);
    text_free(&source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maintenance_names_its_table_and_partition),
        cmocka_unit_test(every_assumption_is_stated),
        cmocka_unit_test(equal_text_is_one_key),
        cmocka_unit_test(what_cannot_be_modelled_is_refused_with_its_line),
        cmocka_unit_test(deep_and_long_input_is_refused_before_a_stack_overflows),
        cmocka_unit_test(input_well_above_real_use_is_accepted),
        cmocka_unit_test(ctes_that_double_at_each_step_do_not_take_for_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
