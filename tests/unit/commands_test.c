/* What DDL and maintenance commands do. tests/servers/commands.test holds their locks against a
 * real server; here are its recorded answers, and what pg_locks cannot show. */
#include "support/scenario_text.h"

#include "base/csv.h"
#include "postgres/cost/command_rules.h"
#include "postgres/locks/lock_modes.h"
#include "schema/ddl.h"
#include "sql/statements.h"

#include <stdlib.h>

static const char SCHEMA[] =
    "[server]\nversion = 16\n[script s]\nsql = select 1\n[table t]\nrows = 300\n[schema]\nsql = |\n"
    " create table p (id bigserial primary key, note varchar(10));\n"
    " create table t (id bigint, p_id bigint references p, k int not null, v int)\n"
    "   partition by range (k);\n"
    " create index t_v on t (v);\n"
    " create table t1 partition of t for values from (0) to (10);\n"
    " create table t2 partition of t for values from (10) to (20);\n"
    " create view notes as select p.note, t.id from t join p on p.id = t.p_id;\n";

typedef struct {
    Arena arena;
    Scenario *scenario;
    SchemaState *state;
    const CommandRules *rules;
    CommandEffect effect;
    Error error;
} Session;

static Session session_on(Scenario *scenario)
{
    Session session = {.scenario = scenario};
    assert_non_null(scenario);
    session.state = schema_state_open(&scenario->schema, &session.error);
    assert_non_null(session.state);
    session.rules = command_rules(&session.arena, scenario->mechanisms);
    return session;
}

static void session_end(Session *session)
{
    schema_state_free(session->state);
    scenario_free(session->scenario);
    arena_free(&session->arena);
}

static bool try_sql(Session *session, const char *sql)
{
    return schema_state_run(session->state, sql, (Origin){"m.sql", 1}, session->rules, false,
                            &session->arena, &session->effect, &session->error);
}

static void run_sql(Session *session, const char *sql)
{
    if (!try_sql(session, sql)) {
        fail_msg("%s: %s", sql, session->error.message);
    }
}

/* The last effect's waits, commits and work on rows. */
static const char *outline(Session *session)
{
    static const char *const NAMES[] = {[ACT_LOCK_FOR_SESSION] = "keep",
                                        [ACT_UNLOCK] = "release",
                                        [ACT_WAIT_FOR_LOCKERS] = "lockers",
                                        [ACT_WAIT_FOR_SNAPSHOTS] = "snapshots",
                                        [ACT_SCAN] = "scan",
                                        [ACT_CHECK_KEY] = "check",
                                        [ACT_REWRITE] = "rewrite",
                                        [ACT_BUILD_INDEX] = "build",
                                        [ACT_VALIDATE_INDEX] = "validate",
                                        [ACT_SAMPLE] = "sample",
                                        [ACT_VACUUM] = "vacuum",
                                        [ACT_COPY_OUT] = "copy",
                                        [ACT_COMMIT] = "commit"};
    const char *text = "";
    for (int32_t i = 0; i < session->effect.action_count; i++) {
        const CommandAction *action = &session->effect.actions[i];
        const bool has_name = action->relation != NO_RELATION_NUMBER;
        if (NAMES[action->kind] != NULL) {
            text = arena_printf(
                &session->arena, "%s%s%s%s%s", text, *text != '\0' ? ", " : "", NAMES[action->kind],
                has_name ? " " : "",
                has_name ? schema_state_name(&session->arena, session->state, action->relation)
                         : "");
        }
    }
    return text;
}

static Scenario *shop_of(Arena *arena, const CsvTable *measured, const CsvRow *row,
                         const char *folder)
{
    static const char *const KEYS[] = {"server.version", "orders.partitions",
                                       "order_items.partitions"};
    Error error;
    ScenarioFile *file = scenario_file_load(arena_printf(arena, "%s/scenario.ini", folder),
                                            postgres_vocabulary(), &error);
    assert_non_null(file);
    for (int32_t i = 0; i < LENGTH_OF(KEYS); i++) {
        const Setting setting = {
            KEYS[i], row->cells[words_find(measured->columns, KEYS[i])], {"row", 0}};
        assert_true(scenario_file_set(file, setting, &error));
    }
    Scenario *scenario = scenario_resolve(file, NULL, 0, &error);
    scenario_file_free(file);
    return scenario;
}

static const struct {
    const char *column;
    const char *tables; /* that the probe locks, beside their indexes */
    LockMode mode;
} PROBES[] = {{"blocks_read", "orders orders_20261221", LOCK_ACCESS_SHARE},
              {"blocks_write", "orders orders_20261221", LOCK_ROW_EXCLUSIVE},
              {"blocks_other_write", "customers", LOCK_ROW_EXCLUSIVE}};

typedef struct {
    LockMask *modes; /* by relation */
    int32_t capacity;
    int32_t count;
    bool blocks[LENGTH_OF(PROBES)];
} Held;

static void take_locks(Session *session, Held *held)
{
    RESERVE(held->modes, held->capacity, schema_state_relation_count(session->state));
    for (int32_t i = 0; i < session->effect.action_count; i++) {
        const CommandAction action = session->effect.actions[i];
        if (action.kind != ACT_LOCK ||
            (held->modes[action.relation] & lock_mode_bit(action.mode)) != 0) {
            continue;
        }
        held->modes[action.relation] |= lock_mode_bit(action.mode);
        held->count++;
        const char *name = schema_state_name(&session->arena, session->state, action.relation);
        for (int32_t j = 0; j < LENGTH_OF(PROBES); j++) {
            held->blocks[j] |= name_is_among(name, PROBES[j].tables) &&
                               lock_modes_conflict(action.mode, PROBES[j].mode);
        }
    }
}

static void the_shop_s_migrations_hold_the_measured_locks(void **unused)
{
    (void)unused;
    Arena arena = {0};
    Error error;
    CsvTable measured;
    const char *folder = arena_printf(&arena, "%s/models/measured/apps/shop",
                                      getenv("srcdir") != NULL ? getenv("srcdir") : ".");
    assert_true(csv_read(&arena, arena_printf(&arena, "%s/migrations.csv", folder), "sql",
                         &measured, &error));
    assert_int_equal(measured.row_count, 92);
    for (const CsvRow *row = measured.rows; row < measured.rows + measured.row_count; row++) {
        Session session = session_on(shop_of(&arena, &measured, row, folder));
        const char *sql = row->cells[words_find(measured.columns, "sql")];
        Held held = {0};
        for (SqlStatements at = {.rest = sql}; statements_next(&at);) {
            assert_true(schema_state_run(session.state, sql_slice(&arena, at.start, at.end),
                                         (Origin){0}, session.rules, true, &arena, &session.effect,
                                         &error));
            assert_null(session.effect.unmodelled);
            take_locks(&session, &held);
        }
        free(held.modes);
        if (held.count != strtol(row->cells[words_find(measured.columns, "locks")], NULL, 10)) {
            fail_msg("line %d, %s: %d locks", row->line, sql, held.count);
        }
        for (int32_t j = 0; j < LENGTH_OF(PROBES); j++) {
            if (held.blocks[j] !=
                (*row->cells[words_find(measured.columns, PROBES[j].column)] == 'y')) {
                fail_msg("line %d, %s: %s is wrong", row->line, sql, PROBES[j].column);
            }
        }
        session_end(&session);
    }
    arena_free(&arena);
}

static void commands_commit_and_wait_in_the_server_s_order(void **unused)
{
    (void)unused;
    static const char *const CASES[][2] = {
        {"create index concurrently i on t1 (id)",
         "keep t1, commit, lockers t1, build i, commit, lockers t1, validate i, commit, snapshots, "
         "commit, release t1"},
        {"drop index concurrently i",
         "keep t1, commit, lockers t1, commit, lockers t1, commit, release t1"},
        {"reindex index t_v", "commit, build t1_v_idx, commit, build t2_v_idx"},
        {"vacuum analyze t1", "vacuum t1, commit, sample t1"},
        {"analyze t", "sample t, commit, sample t1, commit, sample t2"},
        {"alter table t detach partition t1 concurrently", "commit, lockers t"},
        /* It has kept its bounds as a check, and its index and its key. */
        {"alter table t attach partition t1 for values from (0) to (10)", ""},
        {"alter table t detach partition t2 finalize", "snapshots"},
        {"alter table t attach partition t2 for values from (10) to (20)", "scan t2"},
        {"alter table t add column a float8 default random(), alter id type int, add check (k >= "
         "0)",
         NULL},
        {"alter table t add column a float8 default random(), alter v type bigint, add check (k >= "
         "0)",
         "rewrite t1, build t1_v_idx, rewrite t2, build t2_v_idx"},
        {"alter table t add foreign key (id) references p", "check t1, check t2"},
        {"create table t0 partition of t default", "build t0_v_idx"},
        {"create table t3 partition of t for values from (20) to (30)", "scan t0, build t3_v_idx"},
        {"alter table t0 add check (k < 30 or k >= 40)", "scan t0"},
        {"create table t4 partition of t for values from (30) to (40)", "build t4_v_idx"},
    };
    Session session = session_on(scenario_of(SCHEMA, NULL));
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        if (CASES[i][1] == NULL) {
            assert_false(try_sql(&session, CASES[i][0]));
        } else {
            run_sql(&session, CASES[i][0]);
            assert_string_equal(outline(&session), CASES[i][1]);
        }
    }
    session_end(&session);
}

static const char *written(Session *session)
{
    /* A change has the schema frozen anew. */
    run_sql(session, "alter table p alter note set default 'x'");
    const SchemaVersion *version = schema_state_freeze(session->state, &session->error);
    assert_non_null(version);
    Text text = {0};
    for (DdlPart part = DDL_BEFORE_ROWS; part <= DDL_AFTER_ROWS; part++) {
        words_join(ddl_write(&session->arena, schema_version_schema(version), part,
                             (DdlDialect){.has_partitioned_indexes = true}),
                   ";\n", &text);
    }
    const char *sql = arena_string(&session->arena, text_string(&text));
    text_free(&text);
    return sql;
}

static void a_refused_statement_says_why_and_changes_nothing(void **unused)
{
    (void)unused;
    static const char *const CASES[][2] = {
        {"alter table t add column a int, drop column v, add unique (id)",
         "must include its partition key"},
        {"alter table t add column a int not null", "needs a default"},
        {"create table t3 partition of t for values from (15) to (30)", "would overlap"},
        {"drop table t1, p", "without CASCADE"},
        {"alter table p drop column note", "notes depends on it"},
        {"alter table p alter note type text", "while notes uses it"},
        {"drop schema public", "without CASCADE"},
        {"create index concurrently on t (id)", "cannot be built CONCURRENTLY"},
        {"alter table t add foreign key (id) references p not valid", "cannot be NOT VALID"},
        {"drop index t1_v_idx", "is attached"},
        {"do $$ begin alter table t add g int generated always as (k) stored; "
         "create table n (like t); alter table t attach partition n default; end $$",
         "must be generated"},
        {"do $$ begin create table n (a int generated always as identity); end $$; select",
         "one statement"},
        {"truncate p", "truncated together"},
        {"do $$ begin create table n (a int); create index on n (b); end $$", "no column b"},
        {"alter tabel t", "m.sql:1: syntax error"},
    };
    Session session = session_on(scenario_of(SCHEMA, NULL));
    const char *before = written(&session);
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        if (try_sql(&session, CASES[i][0]) || strstr(session.error.message, CASES[i][1]) == NULL) {
            fail_msg("%s: %s", CASES[i][0], session.error.message);
        }
        assert_int_equal(session.effect.action_count, 0);
        assert_string_equal(written(&session), before);
    }
    run_sql(&session, "create table n (a int generated always as identity)");
    assert_false(try_sql(&session, "drop sequence n_a_seq cascade"));
    run_sql(&session, "create table t3 partition of t for values from (20) to (30)");
    /* This column of another table has the name of one in the view. */
    run_sql(&session, "alter table t add column note text");
    run_sql(&session, "alter table t drop column note");
    session_end(&session);
}

static void what_cannot_be_known_is_named(void **unused)
{
    (void)unused;
    static const char *const UNKNOWN[] = {
        "do $$ begin execute 'drop table t'; end $$",
        "do $$ begin update t set v = 1; end $$",
        "call partman.run_maintenance_proc()",
        "select partman.create_parent('public.t', 'k', '10')",
        "alter table t add column a int default somebody_s_function()",
        "alter table t alter v set expression as (1)",
        "create table copied as select * from t where k = 1",
        "drop extension hstore cascade",
        "alter extension postgis update",
        "create extension postgis",
        "cluster",
    };
    Session session = session_on(scenario_of(SCHEMA, NULL));
    for (int32_t i = 0; i < LENGTH_OF(UNKNOWN); i++) {
        run_sql(&session, UNKNOWN[i]);
        if (session.effect.unmodelled == NULL) {
            fail_msg("%s", UNKNOWN[i]);
        }
    }
    session_end(&session);
}

static void a_dump_copies_every_leaf(void **unused)
{
    (void)unused;
    Session session = session_on(scenario_of(SCHEMA, NULL));
    const char *names[] = {"public.T"};
    assert_true(schema_state_dump(session.state, (Words){names, 1}, true, (Origin){0},
                                  session.rules, &session.arena, &session.effect, &session.error));
    assert_string_equal(outline(&session), "copy t1, copy t2");
    assert_true(schema_state_dump(session.state, (Words){0}, false, (Origin){0}, session.rules,
                                  &session.arena, &session.effect, &session.error));
    assert_string_equal(outline(&session), "");
    assert_int_equal(session.effect.action_count, 4);
    session_end(&session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shop_s_migrations_hold_the_measured_locks),
        cmocka_unit_test(commands_commit_and_wait_in_the_server_s_order),
        cmocka_unit_test(a_refused_statement_says_why_and_changes_nothing),
        cmocka_unit_test(what_cannot_be_known_is_named),
        cmocka_unit_test(a_dump_copies_every_leaf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
