/* The rows that `measure` stores through SQL, beside those that the model takes a table to hold. */
#include "base/path.h"
#include "live/measure/build.h"
#include "live/server/real_server.h"
#include "live/sql/value_sql.h"
#include "schema/values.h"
#include "support/scenario_text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char TYPED[] =
    "[run]\ndate = 2026-03-10\n"
    "[schema]\nsql = |\n"
    "  create type mood as enum ('calm', 'it''s late', 'glad');\n"
    "  create table people (id int generated always as identity primary key, email varchar(40) "
    "unique,\n"
    "    token uuid, mood mood, moods mood[], tags text[], doc jsonb, raw bytea, price numeric(6, "
    "2),\n"
    "    share real, born date, seen timestamp, wakes time, waits interval, is_new boolean,\n"
    "    address inet, stay tstzrange, spot point, code char(3), note text,\n"
    "    size text check (size in ('s', 'm', 'l')));\n"
    "  create table visits (id bigserial, person int not null references people, at timestamptz,\n"
    "    primary key (id, at)) partition by range (at);\n"
    "  create table visits_1 partition of visits for values from ('2026-01-01') to "
    "('2026-02-01');\n"
    "  create table visits_2 partition of visits for values from ('2026-02-01') to "
    "('2026-03-01');\n"
    "  create table visits_3 partition of visits for values from ('2026-03-01') to "
    "('2026-04-01');\n"
    "  create table steps (visit bigint, at timestamptz, line int, zone text,\n"
    "    foreign key (visit, at) references visits) partition by hash (zone);\n"
    "  create table steps_0 partition of steps for values with (modulus 2, remainder 0);\n"
    "  create table steps_1 partition of steps for values with (modulus 2, remainder 1);\n"
    "[table people]\nrows = 211\ndistinct.tags = 7\nnull_fraction.note = 30%\nwidth.note = 50B\n"
    "[table visits]\nrows = 1000\n"
    "[table steps]\nrows = 2500\ndistinct.line = 3\n"
    "[script s]\nsql = select 1\n";

static const char PLAIN[] = "[table t]\nrows = 1500\nindexes = id, i2\ndistinct.i3 = 12\n"
                            "[script s]\nsql = select 1\n";

static int start_server(void **state)
{
    Arena arena = {0};
    const Words versions = folder_list(&arena, "/usr/lib/postgresql", "");
    const char *folder = getenv("PARTSIM_PG_BIN");
    if (folder == NULL) {
        folder = arena_printf(&arena, "/usr/lib/postgresql/%s/bin",
                              versions.count > 0 ? versions.items[versions.count - 1] : "none");
    }
    Error error = {0};
    RealServer *server = *state = NEW(RealServer, 1);
    const bool started =
        real_server_from_binaries(server, folder, &error) && real_server_start(server, &error);
    print_error("%s", error.message);
    arena_free(&arena);
    return !started;
}

static int stop_server(void **state)
{
    Error error = {0};
    const bool is_gone = real_server_close(*state, &error);
    free(*state);
    return !is_gone;
}

static void write_as_text(Text *sql, SqlType type, Datum value)
{
    text_append(sql, "cast(");
    datum_write_sql(sql, type, value);
    text_printf(sql, " as %s)::text", type_name(type));
}

static void assert_table_holds_its_rows(const SqlTarget *target, PGconn *connection,
                                        const Table *table)
{
    Text stored = {0};
    Text modelled = {0};
    for (int32_t column = 0; column < table->column_count; column++) {
        text_printf(&stored, "%s%s::text", column > 0 ? ", " : "select ",
                    sql_column_name(target, table, column));
    }
    text_printf(&stored, " from %s", sql_partition_name(target, table, 0));
    for (int32_t row = 0; row < lround(table_rows(table)); row++) {
        for (int32_t column = 0; column < table->column_count; column++) {
            const char *opening = row > 0 ? "), (" : "values (";
            text_append(&modelled, column > 0 ? ", " : opening);
            write_as_text(&modelled, table->columns[column].type,
                          table_value(target->arena, table, column, row));
        }
    }
    Error error = {0};
    const char *odd_row = connection_value(
        target->arena, connection,
        arena_printf(target->arena,
                     "with s as (%s), m as (%s)) select r::text from ((table s except all table m) "
                     "union all (table m except all table s)) r order by 1",
                     arena_take_text(target->arena, &stored),
                     arena_take_text(target->arena, &modelled)),
        &error);
    assert_done(odd_row != NULL, &error);
    assert_string_equal(odd_row, "");
}

static void assert_draws_are_the_columns_values(Arena *arena, PGconn *connection,
                                                const Column *column)
{
    const double position = floor(column->domain.count * 0.7);
    Text sql = {0};
    text_printf(&sql, "select cast(%s as %s)::text = ",
                position_as_sql(arena, column, &column->domain, column->type,
                                arena_printf(arena, "%.0f", position)),
                type_name(column->type));
    write_as_text(&sql, column->type, column_value(arena, column, position));
    Error error = {0};
    const char *query = arena_take_text(arena, &sql);
    const char *is_same = connection_value(arena, connection, query, &error);
    if (is_same == NULL || strcmp(is_same, "t") != 0) {
        fail_msg("%s: %s", query, error.message);
    }
}

static void assert_built_as_modelled(RealServer *server, const char *text, const char *sets)
{
    Arena arena = {0};
    Error error = {0};
    Words notes = {0};
    Scenario *scenario = scenario_of(text, sets);
    const SqlTarget target = {&arena, scenario, server->version, NULL};
    assert_done(scratch_create(&server->arena, &server->home, &server->scratch, &error) &&
                    build_tables(&target, &server->scratch, &notes, &error),
                &error);
    assert_int_equal(notes.count, 0);
    const Dsn dsn = scratch_session(&server->scratch, &target, (Words){0});
    PGconn *connection = connection_open(&dsn, &error);
    assert_done(connection != NULL, &error);
    for (int32_t i = 0; i < scenario->schema.table_count; i++) {
        const Table *table = &scenario->schema.tables[i];
        assert_table_holds_its_rows(&target, connection, table);
        for (int32_t column = 0; column < table->column_count; column++) {
            assert_draws_are_the_columns_values(&arena, connection, &table->columns[column]);
        }
    }
    PQfinish(connection);
    assert_done(scratch_drop(&server->home, &server->scratch, &error), &error);
    scenario_free(scenario);
    arena_free(&arena);
}

static void every_type_has_the_models_values(void **state)
{
    if (((RealServer *)*state)->version < 120000) {
        skip();
    }
    assert_built_as_modelled(*state, TYPED, NULL);
}

/* With so many partitions, the rows are stored by several statements. */
static void every_way_to_store_rows_gives_the_same(void **state)
{
    static const char *const LAYOUTS[] = {
        "t.partitions=7;t.partition_by=inheritance",
        "t.partitions=410",
        "t.partitions=410;t.partition_by=hash",
        "t.partitions=3;t.partition_by=list;t.subpartition_by=hash;t.subpartition_key=i3;t."
        "subpartitions=2",
    };
    const int32_t count = ((RealServer *)*state)->version < 110000 ? 1 : LENGTH_OF(LAYOUTS);
    for (int32_t i = 0; i < count; i++) {
        assert_built_as_modelled(*state, PLAIN, LAYOUTS[i]);
    }
}

int main(void)
{
    if (getenv("PARTSIM_SKIP_SERVERS") != NULL) {
        return puts("1..0 # SKIP PARTSIM_SKIP_SERVERS is set") < 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_has_the_models_values),
        cmocka_unit_test(every_way_to_store_rows_gives_the_same),
    };
    return cmocka_run_group_tests(tests, start_server, stop_server);
}
