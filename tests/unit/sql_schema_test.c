/* SQL against DDL. tests/support/workload.h has the notation, and names the schema. */
#include "support/workload_cases.h"

#define NOON "2026-01-30 12:00:00"

static void a_column_is_cast_only_where_the_server_casts_it(void **state)
{
    (void)state;
    const Case cases[] = {
        {"select from users where email = 'a'::text and email::text = 'b' and id = 1::smallint",
         "read users[email=a email=b id=1]"},
        {"select from users where id = 1.0 and login_count::bigint = 1 and country = 'a'::text",
         "read users[id? login_count? country?]"},
        {"select from users where not is_active or is_active is true",
         "read users[(is_active=f | is_active=t)]"},
        {"select from orders where total > 5 and state in ('paid', 'open')",
         "read orders[total>5.00 state=paid,open]"},
        {"select from orders where created_at > date '2026-01-05'",
         "read orders[created_at>@start:2026-01-05]"},
        {"select from visits where day > timestamp '2026-01-05 10:00' and day <= current_date",
         "read visits[day>2026-01-05 10:00:00 day<=@start:2026-01-30]"},
        {"select from visits where day = $1 and day < '2026-01-05'::text::date",
         "read visits[day=2026-01-30 day<@start:2026-01-05]"},
        {"\\set n 7\nselect from users where email = 'user' || :n and name = :n",
         "read users[email=user7 name=7]"},
    };
    check_cases(FROM_DDL, cases, LENGTH_OF(cases));
}

static void views_are_expanded_and_written_through(void **state)
{
    (void)state;
    const Case cases[] = {
        {"select from first_users where number = 3",
         "read first_users read active_users read users[is_active=t id<100 id=3]"},
        {"select from user_orders, visits for update of user_orders",
         "lock user_orders read visits[] lock users[] lock orders[user_id~users.id]"},
        {"update first_users set number = 5 where number = 4",
         "update first_users update active_users update users[id=4 is_active=t id<100 set id]"},
        {"insert into active_users (address) values ('a')",
         "insert active_users insert users[rows 1]"},
        {"update first_users set loud = 'a'", "!a computed column of first_users"},
        {"delete from user_orders", "!the view user_orders cannot be written to"},
    };
    check_cases(FROM_DDL, cases, LENGTH_OF(cases));
}

static void policies_see_what_the_script_has_set(void **state)
{
    (void)state;
    const Case cases[] = {
        {"set app.tenant = 5; select from notes n", "trivial; read notes[tenant=@start:5]"},
        {"\\set t 8\nbegin; select set_config('app.tenant', :t::text, true); delete from notes; "
         "commit",
         "begin; select; delete notes[parent_id? tenant=@start:8]; commit"},
        {"\\set t 8\nbegin; set local app.tenant = :t; table notes; commit",
         "begin; trivial; read notes[tenant=@start:8]; commit"},
        {"table notes_0", "read notes:0[]"},
    };
    check_cases(FROM_DDL, cases, LENGTH_OF(cases));
    const WarnedCase unset[] = {
        {"begin; set local app.tenant = 5; commit; table notes",
         "begin; trivial; commit; read notes[tenant=@start:any]", "notes.tenant"},
        {"set app.tenant = 5; reset all; table notes",
         "trivial; trivial; read notes[tenant=@start:any]", "notes.tenant"},
    };
    check_warned_cases(FROM_DDL, unset, LENGTH_OF(unset));
}

static void the_search_path_chooses_among_namesakes(void **state)
{
    (void)state;
    const Case cases[] = {
        {"table archive.visits; table visits", "read archive.visits[]; read visits[]"},
        {"set search_path = queue, archive, public; table visits",
         "trivial; read archive.visits[]"},
    };
    check_cases(FROM_DDL, cases, LENGTH_OF(cases));
}

static void settings_last_as_long_as_on_a_server(void **state)
{
    (void)state;
    Workload *workload = compiled(FROM_DDL,
                                  "set jit = off; begin; set local jit = on; set local work_mem = "
                                  "'1GB'; select 1; commit; select 2; reset jit; select 3",
                                  NULL);
    const Statement *statements = workload->script->statements;
    assert_int_equal(statements[0].setting_count, 0);
    assert_int_equal(statements[4].setting_count, 3);
    assert_string_equal(statements[4].settings[1].value, "on");
    assert_int_equal(statements[6].setting_count, 1);
    assert_string_equal(statements[6].settings[0].value, "off");
    assert_int_equal(statements[8].setting_count, 0);
    assert_null(workload_warning(workload, ""));
    workload_free(workload);
}

static void functions_are_inlined_under_the_servers_conditions(void **state)
{
    (void)state;
    const Case cases[] = {
        {"select from users where id = twice(:n + 1)", "read users[id=4]"},
        {"select from users where id = guarded(:n)", "read users[id=any]"},
        {"select from users where id = twice((select 1))", "read users[id=@run:any]"},
        {"select from orders_since('2026-01-05') where id = 3",
         "read orders[created_at>=2026-01-05 limit 5 id=3]"},
        {"select from orders_since(most => 2, since => now())",
         "read orders[created_at>=@start:" NOON " limit 2]"},
        {"select amount from spent_by(1)", "select"},
        {"select from orders_since(now()) with ordinality", "select"},
    };
    check_cases(FROM_DDL, cases, LENGTH_OF(cases));
}

static void writes_fill_in_what_they_leave_out(void **state)
{
    (void)state;
    const Case cases[] = {
        {"insert into orders (user_id) values (1)", "insert orders[created_at=" NOON " rows 1]"},
        {"insert into orders (user_id, created_at) values (1, '2026-01-02'), (2, default)",
         "insert orders[created_at=2026-01-02.." NOON " rows 2]"},
        {"insert into visits (day) select now() - g * interval '1 day' from generate_series(0, 2) "
         "g",
         "insert visits[day=2026-01-30..2026-01-28 rows 3]"},
        {"insert into visits (day) select * from unnest('{2026-01-01,2026-01-09}'::date[])",
         "insert visits[day=2026-01-01..2026-01-09 rows 2]"},
        {"update orders set total = 1; update orders set note = ''",
         "update orders[set total taxed]; update orders[set note]"},
        {"merge into visits v using (values (current_date)) s(d) on v.day = d when matched then "
         "update set hits = 2 "
         "when not matched then insert values (d)",
         "merge visits[day=@run:2026-01-30 set hits day=2026-01-30 rows 1]"},
        {"insert into orders (user_id) values (1) returning created_at as at \\gset\nselect from "
         "orders where created_at = :at",
         "insert orders[created_at=" NOON " rows 1]; read orders[created_at=" NOON "]"},
        {"delete from users where id = 0x1_0 and name is json returning old.name, new.*",
         "delete users[id=16 name?]"},
        {"copy visits_2026 (day) to stdout", "read visits:1[]"},
        {"alter table orders detach partition orders_2025_12; drop table :oldest(visits)",
         "command orders; command visits"},
    };
    check_cases(FROM_DDL, cases, LENGTH_OF(cases));
}

static void mistakes_get_their_line_and_the_nearest_name(void **state)
{
    (void)state;
    const Case cases[] = {
        {"select 1\nfrom\n  userz",
         "!test.sql:3: the schema has no table or view userz; did you mean users"},
        {"select\n  emial from users",
         "!test.sql:2: users has no column emial; did you mean email"},
        {"select o.totl from orders o", "!orders has no column totl; did you mean total"},
        {"select totl from orders, visits",
         "!no table in FROM has a column totl; did you mean total"},
        {"select id from orders, users", "!the column id is ambiguous"},
        {"update users set nme = ''", "!did you mean name"},
        {"select from users u, (select u.id) x", "!no table in FROM is called u"},
        {"select from orders where state = 'payd'", "!did you mean paid"},
        {"insert into orders (user_id) values (1) on conflict (id) do nothing",
         "!no unique index of orders matches"},
        {"insert into users (email) values ('') on conflict (lower(name)) do nothing",
         "!no unique index of users matches"},
        {"insert into notes values (1) on conflict on constraint note_key do nothing",
         "!did you mean notes_key"},
        {"select id + 1 from users order by 2", "!the select list has no position 2"},
        {"select 1 union select 1, 2", "!have 1 and 2 columns"},
        {"call paid(now())", "!define the procedure"},
    };
    check_cases(FROM_DDL, cases, LENGTH_OF(cases));
}

static void an_upsert_survives_a_new_partition_key(void **state)
{
    (void)state;
    Workload *workload =
        workload_new(FROM_DDL, "users.partition_by=hash|users.key=id|users.partitions=4");
    assert_true(workload_compile(
        workload, "insert into users (email) values ('') on conflict (email) do nothing"));
    assert_non_null(workload_warning(workload, "new partition key of users"));
    workload_free(workload);
}

static void check_meets(const char *source, const char *expected)
{
    Workload *workload = compiled(FROM_DDL, source, "s.array_length=3");
    const FreeVariable *variable = &workload->script->free_variables[0];
    Text met = {0};
    if (variable->table != NO_TABLE) {
        const Table *table = &workload->scenario->schema.tables[variable->table];
        text_printf(&met, "%s.%s %d", table->name.name, table->columns[variable->column].name,
                    variable->element_count);
    }
    assert_string_equal(text_string(&met), expected);
    text_free(&met);
    workload_free(workload);
}

static void parameters_meet_columns_through_views_functions_and_arrays(void **state)
{
    (void)state;
    check_meets("select from first_users where number = $1", "users.id 0");
    check_meets("select from orders_since($1)", "orders.created_at 0");
    check_meets("select from spent_by($1)", "orders.user_id 0");
    check_meets("call pay($1)", "orders.created_at 0");
    check_meets("select from users where token = any ($1)", "users.token 3");
    check_meets("select from users join unnest($1::text[]) e on e = email", "users.email 3");
    check_meets("insert into visits (day) values (current_date), ($1)", "visits.day 0");
    check_meets("select set_config('app.tenant', $1, false); table notes", "notes.tenant 0");
    check_meets("select from orders where created_at > to_timestamp(:s)", "orders.created_at 0");
    check_meets("update users set login_count = login_count + $1", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_column_is_cast_only_where_the_server_casts_it),
        cmocka_unit_test(views_are_expanded_and_written_through),
        cmocka_unit_test(policies_see_what_the_script_has_set),
        cmocka_unit_test(the_search_path_chooses_among_namesakes),
        cmocka_unit_test(settings_last_as_long_as_on_a_server),
        cmocka_unit_test(functions_are_inlined_under_the_servers_conditions),
        cmocka_unit_test(writes_fill_in_what_they_leave_out),
        cmocka_unit_test(mistakes_get_their_line_and_the_nearest_name),
        cmocka_unit_test(an_upsert_survives_a_new_partition_key),
        cmocka_unit_test(parameters_meet_columns_through_views_functions_and_arrays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
