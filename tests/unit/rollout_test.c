/* A list of statements against the traffic, and its short cuts against the plain simulation. */
#include "simulate/rollout.h"
#include "support/simulation.h"

#include "postgres/cost/mechanisms.h"
#include "scenario/scenario_file.h"

enum { READ, WRITE, OTHER, REPORT };

static const char *const SHOP =
    "[server]\nversion = 16\ncores = 2\nshared_buffers = 8GB\n"
    "[client web]\nclients = 8\nrate = 1000\nscripts = read, write\n"
    "[client back]\nclients = 2\nrate = 500\nscripts = other\n"
    "[schema]\nsql = create table t (id int primary key, owner int, note int) partition by range "
    "(id);\n"
    "  create table t0 partition of t for values from (0) to (10000000);\n"
    "  create table u (id int primary key, total int);\n"
    "[table t]\npartitions = 50\nrows = 20M\n[table u]\nrows = 1000\n"
    "[script read]\nsql = select note from t where id = :id\n"
    "[script write]\nsql = update t set note = 1 where id = :id\n"
    "[script other]\nsql = select total from u where id = :id\n"
    "[event report]\nevery = 1 hour\n"
    "sql = begin; select * from t where id = 1; select pg_sleep(20); commit\n";

typedef struct {
    ScenarioFile *file;
    Scenario *scenario;
    Rollout *rollout;
    Arena arena;
    RolloutResult result;
} Fixture;

static int set_up(void **state)
{
    Fixture *fixture = *state = NEW(Fixture, 1);
    Error error = {0};
    fixture->file = scenario_file_parse(SHOP, "test.ini", postgres_vocabulary(), &error);
    fixture->scenario =
        fixture->file != NULL ? scenario_resolve(fixture->file, NULL, 0, &error) : NULL;
    fixture->rollout = fixture->scenario != NULL ? rollout_new(fixture->scenario, &error) : NULL;
    if (fixture->rollout == NULL) {
        print_error("%s\n", error.message);
    }
    return fixture->rollout == NULL;
}

static int tear_down(void **state)
{
    Fixture *fixture = *state;
    rollout_result_free(&fixture->result);
    rollout_free(fixture->rollout);
    scenario_free(fixture->scenario);
    scenario_file_free(fixture->file);
    arena_free(&fixture->arena);
    free(fixture);
    return 0;
}

/* The outcomes last until the next run. */
static const StatementOutcome *run(void **state, const char *sql, RolloutOptions options)
{
    Fixture *fixture = *state;
    const Words parts = words_split(&fixture->arena, sql, ';');
    RolloutStatement *statements = ARENA_NEW(&fixture->arena, RolloutStatement, parts.count);
    for (int32_t i = 0; i < parts.count; i++) {
        statements[i] = (RolloutStatement){.sql = parts.items[i], .origin = {"test.sql", i + 1}};
    }
    Error error = {0};
    rollout_result_free(&fixture->result);
    if (!rollout_run(fixture->rollout, statements, parts.count, &options, &fixture->result,
                     &error)) {
        fail_msg("%s", error.message);
    }
    return fixture->result.statements;
}

static const RolloutOptions ALONE = {.arrival = ARRIVAL_ALONE};
static const RolloutOptions BEHIND = {.arrival = ARRIVAL_BEHIND};

static void assert_blocks(const StatementOutcome *outcome, bool read, bool write, bool other)
{
    assert_int_equal(outcome->blocks[READ], read);
    assert_int_equal(outcome->blocks[WRITE], write);
    assert_int_equal(outcome->blocks[OTHER], other);
}

static void locks_add_up_until_the_commit(void **state)
{
    const StatementOutcome *outcomes =
        run(state, "begin; lock t in share mode; lock u; commit; lock only t", ALONE);
    assert_int_equal(outcomes[1].locks, 51);
    assert_int_equal(outcomes[1].strongest_mode, LOCK_SHARE);
    assert_blocks(&outcomes[1], false, true, false);
    assert_int_equal(outcomes[2].locks, 52);
    assert_blocks(&outcomes[2], false, true, true);
    assert_int_equal(outcomes[3].locks, 0);
    assert_non_null(outcomes[4].refusal);
}

static void lock_table_takes_each_of_the_eight_modes(void **state)
{
    static const char *const MODES[LOCK_MODE_COUNT] = {
        "access share", "row share",           "row exclusive", "share update exclusive",
        "share",        "share row exclusive", "exclusive",     "access exclusive"};
    Fixture *fixture = *state;
    for (LockMode mode = 0; mode < LOCK_MODE_COUNT; mode++) {
        const char *sql =
            arena_printf(&fixture->arena, "begin; lock table t in %s mode; commit", MODES[mode]);
        const StatementOutcome *outcome = run(state, sql, ALONE) + 1;
        assert_int_equal(outcome->strongest_mode, mode);
        assert_blocks(outcome, mode == LOCK_ACCESS_EXCLUSIVE, mode >= LOCK_SHARE, false);
    }
}

/* As a server does, which is why such a DROP can deadlock with readers. */
static void a_dropped_key_locks_the_referenced_partitions_before_their_parent(void **state)
{
    const StatementOutcome *drop =
        run(state, "create table r (id int references t); drop table r", ALONE) + 1;
    assert_int_equal(drop->held_count, 52);
    assert_string_equal(drop->held[0].name, "r");
    assert_string_equal(drop->held[51].name, "t");
}

static void a_lock_on_one_partition_blocks_whoever_may_draw_it(void **state)
{
    assert_blocks(run(state, "truncate :partition(t, 17)", ALONE), true, true, false);
    assert_blocks(
        run(state, "alter table t detach partition :oldest(t); truncate :oldest(t)", ALONE) + 1,
        false, false, false);
}

/* An open load of r a second that is stopped for s seconds has r times s waiting. */
static void behind_a_report_the_stall_is_as_long_as_the_report(void **state)
{
    static const char *const sql = "alter table t add flag int";
    assert_between(run(state, sql, ALONE)->stall_ns, 0, 0.1e9);
    const StatementOutcome *outcome = run(state, sql, BEHIND);
    assert_int_equal(outcome->behind_script, REPORT);
    assert_near(outcome->waited_ns, 20e9, 0.01);
    assert_near(outcome->stall_ns, 20e9, 0.01);
    assert_near(outcome->peak_backlog, 20 * 1000, 0.02);
    assert_true(outcome->waited[READ] && !outcome->waited[OTHER]);
    outcome = run(state, sql,
                  (RolloutOptions){.arrival = ARRIVAL_BEHIND,
                                   .lock_timeout_ns = 0.5e9,
                                   .retries = 9,
                                   .retry_delay_ns = 4e9});
    assert_int_equal(outcome->attempts, 6);
    assert_int_equal(outcome->failure, FAILURE_NONE);
    assert_near(outcome->stall_ns, 0.5e9, 0.05);
    assert_int_equal(
        run(state, "set lock_timeout = '1s'; drop table :oldest(t)", BEHIND)[1].failure,
        FAILURE_LOCK_TIMEOUT);
}

static void a_change_that_breaks_a_script_is_named_until_it_is_mended(void **state)
{
    const StatementOutcome *outcomes =
        run(state, "alter table u rename to v; analyze v; create view u as select * from v", ALONE);
    assert_non_null(outcomes[0].breaks[OTHER]);
    assert_null(outcomes[0].breaks[READ]);
    assert_non_null(outcomes[1].breaks[OTHER]);
    assert_null(outcomes[2].breaks[OTHER]);
}

static void a_backfill_holds_up_the_writers_of_its_rows(void **state)
{
    const StatementOutcome *outcome =
        run(state, "alter table t add flag int; update t set flag = 0", ALONE) + 1;
    assert_blocks(outcome, false, true, false);
    assert_true(outcome->waited[WRITE]);
    assert_near(outcome->stall_ns, outcome->duration_ns, 0.1);
}

static void short_cuts_agree_with_the_plain_simulation(void **state)
{
    static const char *const lists[] = {
        "create index on t (owner)",
        "analyze t",
        "create index concurrently on :oldest(t) (owner)",
        "alter table t add check (owner >= 0)",
    };
    for (int32_t i = 0; i < 2 * LENGTH_OF(lists); i++) {
        RolloutOptions options = i % 2 == 0 ? ALONE : BEHIND;
        const StatementOutcome quick = *run(state, lists[i / 2], options);
        options.takes_no_short_cuts = true;
        const StatementOutcome *plain = run(state, lists[i / 2], options);
        print_message("# %s: %.0f and %.0f ms, recovery %.0f and %.0f ms\n", lists[i / 2],
                      quick.duration_ns / 1e6, plain->duration_ns / 1e6, quick.recovery_ns / 1e6,
                      plain->recovery_ns / 1e6);
        assert_near(quick.duration_ns, plain->duration_ns, 0.03);
        assert_near(quick.stall_ns + 1e8, plain->stall_ns + 1e8, 0.03);
        assert_near(quick.peak_backlog + 100, plain->peak_backlog + 100, 0.1);
        assert_near(quick.recovery_ns + 1e8, plain->recovery_ns + 1e8, 0.1);
    }
}

/* Simulated in full, this would pass the scenario's limit on events many times over. */
static void a_day_costs_no_more_than_a_moment(void **state)
{
    Fixture *fixture = *state;
    const int64_t limit = fixture->scenario->run.max_events;
    fixture->scenario->run.max_events = 200000;
    const StatementOutcome *outcomes =
        run(state, "begin; lock u; select pg_sleep(86400); commit", ALONE);
    assert_near(outcomes[2].stall_ns, 86400e9, 0.001);
    assert_near(outcomes[2].peak_backlog, 86400 * 500, 0.001);
    assert_between(outcomes[2].recovery_ns, 100e9, 86400e9);
    fixture->scenario->run.max_events = limit;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locks_add_up_until_the_commit),
        cmocka_unit_test(lock_table_takes_each_of_the_eight_modes),
        cmocka_unit_test(a_dropped_key_locks_the_referenced_partitions_before_their_parent),
        cmocka_unit_test(a_lock_on_one_partition_blocks_whoever_may_draw_it),
        cmocka_unit_test(behind_a_report_the_stall_is_as_long_as_the_report),
        cmocka_unit_test(a_change_that_breaks_a_script_is_named_until_it_is_mended),
        cmocka_unit_test(a_backfill_holds_up_the_writers_of_its_rows),
        cmocka_unit_test(short_cuts_agree_with_the_plain_simulation),
        cmocka_unit_test(a_day_costs_no_more_than_a_moment),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
