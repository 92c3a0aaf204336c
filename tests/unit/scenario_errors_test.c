/* Bad scenarios: each is refused with its place, its key and what would be right. */
#include "support/scenario_text.h"

#define SCRIPT "\n[script q]\nsql = select 1\n"

static void check_refusals(const char *const (*cases)[2], int32_t count, const char *text)
{
    for (int32_t i = 0; i < count; i++) {
        Error error = {0};
        Scenario *scenario = text != NULL ? try_scenario(text, cases[i][0], &error)
                                          : try_scenario(cases[i][0], NULL, &error);
        scenario_free(scenario);
        assert_mentions(error.message, cases[i][1]);
        assert_null(scenario);
        assert_int_equal(error.kind, ERROR_INPUT);
    }
}

static void unknown_names_get_the_nearest(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"[table t]\npartitons = 3",
         "s.ini:2: unknown key partitons in [table]; did you mean partitions?"},
        {"[sever]", "s.ini:1: unknown section [sever]; did you mean server?"},
        {"[server]\nclients = 3", "it belongs in [client]"},
        {"[server]\nwal_level = logical", "goes in [settings]"},
        {"[settings]\nversion = 12", "it belongs in [server]"},
        {"[settings]\nmax_lock_per_transaction = 9" SCRIPT,
         "did you mean max_locks_per_transaction?"},
        {"version = 12", "s.ini:1: unknown key version in [scenario]; it belongs in [server]"},
        {"[client]\nprotocol = prepard",
         "s.ini:2: client.protocol: unknown value 'prepard'; did you mean prepared?"},
        {"[mechanisms]\nlocal_locks = tree", "choose from hash_scan, list"},
        {"[costs]\npage_falt = 2x", "did you mean page_fault?"},
        {"[server]\nversion = 8.4", "choose from 9.5, 9.6, 10"},
        {"[server]\nmachine = refrence", "did you mean reference?"},
        {"[client]\nscripts = q, r" SCRIPT,
         "s.ini:2: client.scripts: no [script] section defines 'r'"},
        {"[table events]\n[sweep]\nevnts.partitions = 1",
         "s.ini:3: evnts.partitions: no section of s.ini defines evnts; did you mean events?"},
        {"[table t]\n[script q]\nsql = select * from u", "s.ini:3:"},
    };
    check_refusals(CASES, LENGTH_OF(CASES), NULL);
}

static void contradictions_and_gaps_are_named(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"", "s.ini: there is nothing to run"},
        {"[script q]\nweight = 1", "s.ini:1: q.sql: there is nothing to run"},
        {"[script q]\nfile = gone.sql", "s.ini:2: q.file: cannot read gone.sql"},
        {"[table]", "needs a name"},
        {"[run fast]", "takes no name"},
        {"[table t]\nrows = 1\nrows_per_partition = 2",
         "s.ini:3: rows_per_partition: line 2 already sets rows"},
        {"[server]\nfsync = on\n[settings]\nfsync = off", "s.ini:4: fsync: line 2 already"},
        {"[table t]\npartition_by = hash" SCRIPT,
         "s.ini:2: t.partition_by: the partition count is unknown"},
        {"[table t]\ninterval = 1 day" SCRIPT, "add partitions, or retention"},
        {"[table t]\npartitions = 4\nretention = 1 day" SCRIPT, "add interval"},
        {"[table t]\ninterval = 1d\nstart = 2026-05-01\n[run]\ndate = 2026-04-01" SCRIPT,
         "after run.date"},
        {"[table t]\npartitions = 2\nsubpartitions = 2" SCRIPT, "add subpartition_key"},
        {"[table t]\npartitions = 2\npartition_by = hash\ndefault_partition = on" SCRIPT,
         "only range and list"},
        {"[table t]\npartitions = 2\nkey = day\nprimary_key = id" SCRIPT, "add day to id"},
        {"[table t]\nindexes = id; i2" SCRIPT, "'id; i2' is not one column name"},
        {"[table t]\n[table u]\nrelation = public.t" SCRIPT, "[table t] already defines"},
        {SCRIPT "weight = 0", "has weight 0"},
        {SCRIPT "extra_cpu = 300", "needs a unit"},
        {"[mechanisms]\nfast_path_slots = 20", "a multiple of 16"},
        {"[future]\n[scenario]\nformat_version = 2", "s.ini:3: format_version 2 is newer"},
    };
    check_refusals(CASES, LENGTH_OF(CASES), NULL);
}

static void settings_and_limits_are_checked(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"partitions=3", "--set: partitions lacks its section; did you mean t.partitions?"},
        {"client.clients=3", "could mean 2 sections"},
        {"t.partitions=-1",
         "--set: t.partitions: -1 is out of range; write a whole number, 0 to 1000000"},
        {"t.partitions=1000001", "out of range"},
        {"t.partitions=4294967297", "out of range"},
        {"t.partitions=1M;t.subpartitions=2;t.subpartition_key=i1",
         "2000000 partitions, more than the limit"},
        {"t.partitions=1M;t.extra_indexes=100", "more than the limit of 20000000"},
        {"t.interval=1s;t.retention=1 year", "more than the limit of 1000000"},
        {"a.clients=60k;b.clients=60k", "more clients than the limit"},
        {"a.rate=1e-300", "a.rate: write 0, or at least"},
        {"sweep.run.seed=1, 1", "the value 1 is repeated"},
        {"sweep.t.rows=1..1e12", "limit of 100000 points"},
        {"sweep.t.rows=1..1000;sweep.a.clients=1..1000", "1000000 points, more than the limit"},
        {"sweep.t.rows=0..10 log 3", "cannot reach 0"},
        {"sweep.t.rows=1,000, 2,000", "ambiguous"},
        {"sweep.t.rows=1, , 3", "empty"},
        {"sweep.a.rate=1..10", "is not a range"},
        {"sweep.scenario.title=a, b", "cannot be swept"},
    };
    check_refusals(CASES, LENGTH_OF(CASES),
                   "[table t]\npartitions = 2\n[client a]\n[client b]" SCRIPT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unknown_names_get_the_nearest),
        cmocka_unit_test(contradictions_and_gaps_are_named),
        cmocka_unit_test(settings_and_limits_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
