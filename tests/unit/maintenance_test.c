/* Maintenance commands take the locks that real servers were seen to hold, in a real order. */
#include "base/csv.h"
#include "base/path.h"
#include "postgres/cost/mechanisms.h"
#include "postgres/locks/lock_modes.h"
#include "postgres/session/cluster.h"
#include "postgres/session/session.h"
#include "scenario/scenario_file.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Scenario *scenario;
    Cluster *cluster;
    Session *session;
    const Trace *trace;
} Planned;

static Planned plan(const char *version, const char *table, const char *sql)
{
    Error error = {0};
    Text text = {0};
    text_printf(&text,
                "[server]\nversion = %s\n%s%s\n[script read]\nsql = select * from t\n"
                "[event change]\nat = 1s\nsql = %s\n",
                version,
                table[0] == '[' ? ""
                                : "[table t]\nkey = id\npartitions = 3\nrows_per_partition = 10\n",
                table, sql);
    ScenarioFile *file =
        scenario_file_parse(text_string(&text), "test.ini", postgres_vocabulary(), &error);
    Planned planned = {.scenario = file != NULL ? scenario_resolve(file, NULL, 0, &error) : NULL};
    planned.cluster = planned.scenario != NULL ? cluster_new(planned.scenario, &error) : NULL;
    if (planned.cluster == NULL) {
        fail_msg("%s", error.message);
        abort();
    }
    planned.session = session_new(planned.cluster, EVENT_GROUP, 0, true);
    gsl_rng *random = preparation_random();
    Transaction run;
    assert_true(session_run(planned.session, 1, random, 0, &run, &error));
    planned.trace = run.trace;
    gsl_rng_free(random);
    scenario_file_free(file);
    text_free(&text);
    return planned;
}

static void planned_free(Planned *planned)
{
    session_free(planned->session);
    cluster_free(planned->cluster);
    scenario_free(planned->scenario);
}

static void assert_modes(const Planned *planned, RelationId relation, const char *measured)
{
    LockMask taken = 0;
    for (int32_t i = 0; i < planned->trace->lock_count; i++) {
        const LockRequest *lock = &planned->trace->locks[i];
        if (lock->relation == relation) {
            taken |= lock_mode_bit(lock->mode);
        }
    }
    LockMask expected = 0;
    for (const char *name = measured; strcmp(measured, "none") != 0 && *name != '\0';) {
        const size_t length = strcspn(name, "+");
        LockMode mode = 0;
        while (mode < LOCK_MODE_COUNT &&
               strncmp(lock_mode_pg_locks_name(mode), name, length) != 0) {
            mode++;
        }
        expected |= lock_mode_bit(mode);
        name += length + strspn(name + length, "+");
    }
    assert_int_equal(taken, expected);
}

static const char *sql_of(const char *command)
{
    static const char *const commands[][2] = {
        {"create", "create table :next(t) partition of t for values from (30) to (40)"},
        {"attach", "alter table t attach partition :next(t) for values from (30) to (40)"},
        {"detach", "alter table t detach partition :oldest(t)"},
        {"drop", "drop table :oldest(t)"},
        {"truncate", "truncate :oldest(t)"},
        {"analyze", "analyze t"},
    };
    for (int32_t i = 0; i < LENGTH_OF(commands); i++) {
        if (strcmp(commands[i][0], command) == 0) {
            return commands[i][1];
        }
    }
    fail_msg("no SQL for %s", command);
    return "";
}

static void lock_modes_equal_those_measured_on_real_servers(void **state)
{
    (void)state;
    enum { VERSION, COMMAND, PARENT, PARTITION, DEFAULT };
    Arena arena = {0};
    Error error = {0};
    CsvTable measured = {0};
    assert_true(csv_read(&arena, data_path(&arena, "models/measured/ddl-locks.csv"), "command",
                         &measured, &error));
    assert_true(measured.row_count >= 54);
    for (int32_t i = 0; i < measured.row_count; i++) {
        const char **cells = measured.rows[i].cells;
        const bool has_default = strcmp(cells[VERSION], "10") != 0;
        const char *sql = sql_of(cells[COMMAND]);
        Planned planned = plan(
            cells[VERSION],
            arena_printf(&arena, "partition_by = range\nindexes = none\ndefault_partition = %s",
                         has_default ? "on" : "off"),
            sql);
        const Catalog *catalog = cluster_catalog(planned.cluster);
        /* A new table is the first relation after those that there were. */
        const Numbering *numbering = &planned.cluster->numbering;
        const RelationId changed =
            strstr(sql, ":next") != NULL
                ? numbering_id(numbering, planned.cluster->stage->relation_count)
                : catalog_partition(catalog, 0, 1);
        assert_modes(&planned, catalog_partition(catalog, 0, 0), cells[PARENT]);
        assert_modes(&planned, changed, cells[PARTITION]);
        if (has_default) {
            assert_modes(&planned, catalog_partition(catalog, 0, 4), cells[DEFAULT]);
        }
        planned_free(&planned);
    }
    arena_free(&arena);
}

/* A lock is written as its mode and its relation's id, or + for a new relation. */
static void assert_steps(const char *table, const char *sql, const char *expected)
{
    static const char *const modes[] = {"AS", "RS", "RX", "SUX", "S", "SRX", "X", "AX"};
    Planned planned = plan("18", table, sql);
    Text text = {0};
    const Trace *trace = planned.trace;
    for (const Step *step = trace->steps; step < trace->steps + trace->step_count; step++) {
        for (int32_t i = 0; step->action == TRACE_LOCK && i < step->lock_count; i++) {
            const LockRequest *lock = &trace->locks[step->first_lock + i];
            const bool is_new =
                lock->relation >= catalog_relation_count(cluster_catalog(planned.cluster));
            text_printf(&text, is_new ? " %s+" : " %s%d", modes[lock->mode], lock->relation);
        }
        text_append(&text, step->action == TRACE_COMMIT && step->inside_command ? " commit" : "");
        text_append(&text, step->action == TRACE_WAIT_FOR_LOCKERS ? " wait" : "");
    }
    assert_string_equal(text_string(&text) + 1, expected);
    text_free(&text);
    planned_free(&planned);
}

#define RANGE "partition_by = range\nindexes = none\n"

static void the_parent_is_locked_first_and_the_default_partition_in_its_turn(void **state)
{
    (void)state;
    const char *table = RANGE "default_partition = on";
    assert_steps(table, sql_of("drop"), "AX0 AX1 AX4");
    assert_steps(table, sql_of("attach"), "SUX0 AX4 AX+");
    assert_steps(table, sql_of("detach"), "AX0 AX4 AX1");
}

static void a_concurrent_detach_waits_between_two_transactions(void **state)
{
    (void)state;
    assert_steps(RANGE, "alter table t detach partition :oldest(t) concurrently",
                 "SUX0 SUX1 commit wait SUX0 AX1 SUX1");
}

static void analyze_samples_the_tree_and_then_each_partition(void **state)
{
    (void)state;
    assert_steps(RANGE, "analyze t",
                 "SUX0 AS1 AS2 AS3 "
                 "commit SUX1 commit SUX2 commit SUX3");
}

static void lock_table_reaches_descendants_unless_it_says_only(void **state)
{
    (void)state;
    assert_steps(RANGE, "lock table t in share mode", "S0 S1 S2 S3");
    assert_steps(RANGE, "lock table only t", "AX0");
    assert_steps(RANGE "subpartition_by = hash\nsubpartition_key = i1\nsubpartitions = 2",
                 "lock table :newest(t)", "AX3 AX8 AX9");
}

static void dropping_an_inheritance_child_locks_its_index_and_spares_the_parent(void **state)
{
    (void)state;
    assert_steps("partition_by = inheritance\nindexes = id", sql_of("drop"), "AX1 AX2");
}

static const char DEEP_SCHEMA[] =
    "[schema]\nsql = create table owners (id int primary key);\n"
    "  create table t (a int, b int, c int references owners, note text) partition by list (a);\n"
    "  create table t1 partition of t for values in (1) partition by list (b);\n"
    "  create table t11 partition of t1 for values in (1) partition by list (c);\n"
    "  create table t1d partition of t1 default;\n"
    "  create table t111 partition of t11 for values in (1);\n"
    "  create table t2 partition of t for values in (2);\n";

/* The names of the relations that are locked in that mode. A TOAST table or its index is "toast".
 */
static void assert_locked(const char *sql, LockMode mode, const char *expected)
{
    Planned planned = plan("18", DEEP_SCHEMA, sql);
    const Catalog *catalog = cluster_catalog(planned.cluster);
    Arena arena = {0};
    Text text = {0};
    for (int32_t i = 0; i < planned.trace->lock_count; i++) {
        const LockRequest *lock = &planned.trace->locks[i];
        const RelationKind kind = catalog_describe(catalog, lock->relation).kind;
        const bool is_toast = kind == RELATION_TOAST_TABLE || kind == RELATION_TOAST_INDEX;
        if (lock->mode == mode) {
            text_printf(&text, "%s%s", text.length > 0 ? " " : "",
                        is_toast ? "toast"
                                 : catalog_relation_name(&arena, catalog, lock->relation));
        }
    }
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
    arena_free(&arena);
    planned_free(&planned);
}

static void commands_reach_any_depth_and_toast_tables(void **state)
{
    (void)state;
    assert_locked("lock table t", LOCK_ACCESS_EXCLUSIVE, "t t1 t2 t11 t1d t111");
    assert_locked("drop table t11", LOCK_ACCESS_EXCLUSIVE, "t1 t11 t111 toast toast t1d");
    assert_locked("truncate t11", LOCK_SHARE, "t111 toast");
    assert_locked("lock table t2, owners in share mode", LOCK_SHARE, "t2 owners");
}

static void detaching_a_partition_blocks_writes_to_the_table_that_it_references(void **state)
{
    (void)state;
    assert_locked("alter table t detach partition t2", LOCK_SHARE_ROW_EXCLUSIVE, "owners");
}

static const char KEYS_SCHEMA[] =
    "[schema]\nsql = create table c (id int primary key) partition by range (id);\n"
    "  create table c0 partition of c for values from (0) to (10);\n"
    "  create table t (id int primary key, c int references c) partition by range (id);\n"
    "  create table t0 partition of t for values from (0) to (10);\n"
    "  create table t1 partition of t for values from (10) to (20);\n"
    "  create table i (id int, t int references t) partition by range (id);\n"
    "  create table i0 partition of i for values from (0) to (10);\n";

static void assert_table_modes(const char *version, const char *sql, const char *expected)
{
    Planned planned = plan(version, KEYS_SCHEMA, sql);
    static const char *const modes[] = {"AS", "RS", "RX", "SUX", "S", "SRX", "X", "AX"};
    const Trace *trace = planned.trace;
    const int32_t own = planned.scenario->scripts[1].statements[0].named_tables[0];
    Arena arena = {0};
    Text text = {0};
    for (const Step *step = trace->steps; step < trace->steps + trace->step_count; step++) {
        for (int32_t i = 0; step->action == TRACE_LOCK && i < step->lock_count; i++) {
            const LockRequest *lock = &trace->locks[step->first_lock + i];
            const int32_t table =
                catalog_describe(cluster_catalog(planned.cluster), lock->relation).table;
            if (table != own && table != NO_TABLE && lock_mode_is_strong(lock->mode)) {
                text_printf(
                    &text, "%s%s:%s", text.length > 0 ? " " : "",
                    catalog_relation_name(&arena, cluster_catalog(planned.cluster), lock->relation),
                    modes[lock->mode]);
            }
        }
    }
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
    arena_free(&arena);
    planned_free(&planned);
}

/* From pg_locks, without the weak locks. */
static void foreign_keys_lock_the_tables_on_both_sides(void **state)
{
    (void)state;
    assert_table_modes("15", sql_of("create"), "c:SRX c0:SRX i:SRX");
    assert_table_modes("15", sql_of("attach"), "c:SRX c0:SRX i:SRX");
    assert_table_modes("14", sql_of("attach"), "c:SRX c0:SRX");
    assert_table_modes("15", sql_of("detach"), "i:S c:SRX c0:SRX i:AX");
    assert_table_modes("12", sql_of("detach"), "i:S c:SRX i:AX");
    assert_table_modes("15", "drop table i0", "");
    assert_table_modes("15", "drop table t0 cascade", "i:AX i0:AX");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lock_modes_equal_those_measured_on_real_servers),
        cmocka_unit_test(the_parent_is_locked_first_and_the_default_partition_in_its_turn),
        cmocka_unit_test(a_concurrent_detach_waits_between_two_transactions),
        cmocka_unit_test(analyze_samples_the_tree_and_then_each_partition),
        cmocka_unit_test(lock_table_reaches_descendants_unless_it_says_only),
        cmocka_unit_test(dropping_an_inheritance_child_locks_its_index_and_spares_the_parent),
        cmocka_unit_test(commands_reach_any_depth_and_toast_tables),
        cmocka_unit_test(detaching_a_partition_blocks_writes_to_the_table_that_it_references),
        cmocka_unit_test(foreign_keys_lock_the_tables_on_both_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
