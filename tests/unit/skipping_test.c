/* Skipping steady stretches gives the figures of a run that simulates every transaction. */
#include "support/simulation.h"

#include "simulate/row_order.h"
#include "simulate/script_deck.h"

/* A time series needs every transaction, and changes nothing else. */
#define PLAIN "|run.timeline_step=1h"
#define COARSE "run.precision=2%|"

static const char *const MIX =
    "[server]\nversion = 16\ncores = 4\nfsync = off\nmax_locks_per_transaction = 256\n"
    "[client]\nclients = 4\nprotocol = prepared\n"
    "[table t]\npartitions = 50\n[table u]\npartition_by = none\nrows = 100\nindexes = id\n"
    "[script often]\nweight = 3000\nsql = select id from u where id = 1\nextra_cpu = 200us\n"
    "[script rare]\nweight = 1\nsql = select count(*) from t\nrows = 1\n";

typedef struct {
    Result skipped;
    Result plain;
} Pair;

static void simulate_pair(Pair *pair, const char *source, const char *settings)
{
    Arena arena = {0};
    simulate_into(&pair->skipped, source, settings);
    simulate_into(&pair->plain, source, arena_printf(&arena, "%s" PLAIN, settings));
    arena_free(&arena);
}

static void pair_free(Pair *pair)
{
    result_free(&pair->skipped);
    result_free(&pair->plain);
}

static bool is_same_run(const Pair *pair)
{
    return pair->skipped.transactions == pair->plain.transactions &&
           fabs(pair->skipped.latency_ms / pair->plain.latency_ms - 1) < 1e-9;
}

static void the_figures_are_those_of_the_plain_run(void **state)
{
    (void)state;
    static const char *const cases[] = {
        COARSE "often.weight=10000",
        COARSE "often.weight=10000|mechanisms.local_locks=shrink",
        COARSE "run.duration=10s|rare.weight=0|client.clients=16",
        COARSE "run.duration=10s|client.clients=12|client.pool_size=3|client.think_time=1ms",
        COARSE "run.duration=20s|client.rate=6000",
        COARSE "run.duration=10s|often.sql=update u set i1 = 1 where id = :id",
    };
    Pair pair = {0};
    for (int32_t i = 0; i < LENGTH_OF(cases); i++) {
        print_message("# %s\n", cases[i]);
        simulate_pair(&pair, MIX, cases[i]);
        const Result *result = &pair.skipped;
        const Result *plain = &pair.plain;
        assert_false(is_same_run(&pair));
        assert_int_equal(result->status, plain->status);
        assert_true(fabs(result->tps - plain->tps) < 1.5 * hypot(result->tps_ci, plain->tps_ci));
        assert_true(result->tps_ci < 0.02 * result->tps);
        assert_near(result->latency_ms, plain->latency_ms, 0.04);
        assert_near(result->p50_ms, plain->p50_ms, 0.03);
        assert_near(result->p99_ms, plain->p99_ms, 0.1);
        assert_near(result->max_ms, plain->max_ms, 0.3);
        assert_near(result->cpu_utilization, plain->cpu_utilization, 0.02);
        assert_near(result->transactions, plain->transactions, 0.02);
        if (plain->scripts[1].throughput.tps > 0) {
            assert_near(result->scripts[1].throughput.latency_ms,
                        plain->scripts[1].throughput.latency_ms, 0.15);
        }
    }
    pair_free(&pair);
}

/* Only the first scan between two flushes of the statistics makes their entries. */
static void a_rare_run_finds_the_statistics_as_old_as_they_are(void **state)
{
    (void)state;
    Pair pair = {0};
    simulate_pair(&pair, MIX,
                  COARSE "run.duration=100s|client.clients=1|often.extra_cpu=500us|"
                         "often.weight=1000|costs.stats_share=1000000");
    assert_false(is_same_run(&pair));
    assert_near(pair.skipped.scripts[1].throughput.latency_ms,
                pair.plain.scripts[1].throughput.latency_ms, 0.2);
    pair_free(&pair);
}

static void a_rare_run_meets_the_others_as_often_as_chance_has_it(void **state)
{
    (void)state;
    Result result = {0};
    simulate_into(&result, MIX,
                  "run.precision=5%|run.duration=1500s|client.rate=1000|often.weight=1000|"
                  "often.extra_cpu=0|"
                  "rare.sql=begin;\nupdate u set i1 = 1 where id = 1;\n\\sleep 50 ms\ncommit;|"
                  "client.clients=8");
    /* One row is an M/D/1 queue at 5% load, which an eighth of the arrivals cannot join. */
    assert_near(phase_ms(&result, "Lock:transactionid") * 1001, 50 * 0.05 / 2 * 7 / 8, 0.4);
    result_free(&result);
}

static void nothing_is_skipped_where_a_sample_could_miss_something(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "client.rate=30000",
        "client.connection_lifetime=1h",
        "server.statement_timeout=500us",
        "often.sql=\\if random(1, 1000000) = 1\nselect 1;\n\\endif\nselect 2;",
        ("often.sql=begin;\nupdate u set i1 = 1 where id = :a;\n"
         "update u set i1 = 1 where id = :b;\ncommit;|u.rows=100000000"),
        "often.sql=select 1 from u where id = :id for update nowait|u.rows=100000000",
    };
    Arena arena = {0};
    Pair pair = {0};
    const char *const common = "run.precision=10%|run.duration=2s|rare.weight=0";
    simulate_pair(&pair, MIX, common);
    assert_false(is_same_run(&pair));
    for (int32_t i = 0; i < LENGTH_OF(cases); i++) {
        print_message("# case %d\n", i);
        simulate_pair(&pair, MIX, arena_printf(&arena, "%s|%s", common, cases[i]));
        assert_true(is_same_run(&pair));
    }
    pair_free(&pair);
    arena_free(&arena);
}

static void one_in_a_million_obeys_littles_law_and_repeats(void **state)
{
    (void)state;
    const char *const settings = "often.weight=1000000|run.max_events=2000000";
    Pair pair = {0};
    simulate_into(&pair.skipped, MIX, settings);
    simulate_into(&pair.plain, MIX, settings);
    assert_true(is_same_run(&pair));
    assert_false(pair.skipped.is_unconverged);
    assert_near(pair.skipped.tps * pair.skipped.latency_ms / 1000, 4, 0.002);
    assert_near(pair.skipped.scripts[1].throughput.tps, pair.skipped.tps / 1000001, 0.1);
    pair_free(&pair);
}

static void rare_cards_have_their_share(void **state)
{
    (void)state;
    enum { DECKS = 300 };
    Scenario *scenario = scenario_of(MIX, "often.weight=1000");
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    for (int32_t dealt = 0; dealt < 2; dealt++) {
        ScriptDeck deck = script_deck_make(scenario, &scenario->groups[0], dealt);
        double rare = 0;
        double early = 0;
        for (int32_t i = 0; i < DECKS * (int32_t)deck.size; i++) {
            const DeckCard card = script_deck_draw(&deck, random);
            assert_int_equal(card.is_rare, card.script == 1);
            rare += card.is_rare;
            early += card.is_rare && fmod(i, deck.size) < deck.size / 2;
        }
        assert_near(rare, 2 * DECKS, dealt ? 0 : 0.12);
        assert_near(early, rare / 2, 0.12);
        script_deck_free(&deck);
    }
    gsl_rng_free(random);
    scenario_free(scenario);
}

static void only_a_circle_of_tables_can_deadlock(void **state)
{
    (void)state;
    static const Table tables[3];
    RowOrder order = {0};
    for (int32_t i = 0; i < 3; i++) {
        assert_false(order.may_fail);
        RowClaim claims[] = {{.table = &tables[i]}, {.table = &tables[(i + 1) % 3]}};
        row_order_note(&order, &(RowClaims){.items = claims, .count = 2});
    }
    assert_true(order.may_fail);
}

static void a_run_stops_once_a_requirement_is_decided(void **state)
{
    (void)state;
    static const char *const texts[] = {"p99_ms<=0.1", "often.latency_ms<0.1", "tps>=100000",
                                        "p50_ms<=100"};
    Result whole = {0};
    Scenario *scenario = scenario_of(MIX, "client.rate=4000|often.weight=20000|rare.extra_wait=1s");
    Error error = {0};
    assert_true(simulate(scenario, &whole, &error));
    for (int32_t i = 0; i < LENGTH_OF(texts); i++) {
        Arena arena = {0};
        Requirement requirement;
        Result result;
        assert_true(
            requirement_parse(&arena, texts[i], (Origin){.file = "test"}, &requirement, &error));
        assert_true(
            simulate_to_decide(scenario, (Requirements){&requirement, 1}, false, &result, &error));
        assert_int_equal(requirement_is_met(&requirement, &result),
                         requirement_is_met(&requirement, &whole));
        assert_true(result.transactions < 0.6 * whole.transactions);
        result_free(&result);
        arena_free(&arena);
    }
    result_free(&whole);
    scenario_free(scenario);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_figures_are_those_of_the_plain_run),
        cmocka_unit_test(a_rare_run_finds_the_statistics_as_old_as_they_are),
        cmocka_unit_test(a_rare_run_meets_the_others_as_often_as_chance_has_it),
        cmocka_unit_test(nothing_is_skipped_where_a_sample_could_miss_something),
        cmocka_unit_test(one_in_a_million_obeys_littles_law_and_repeats),
        cmocka_unit_test(rare_cards_have_their_share),
        cmocka_unit_test(only_a_circle_of_tables_can_deadlock),
        cmocka_unit_test(a_run_stops_once_a_requirement_is_decided),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
