/* Random scenarios, each asked in two ways that must give the same answer. Two figures agree if
 * their own confidence intervals allow it. METAMORPHIC_SEED and METAMORPHIC_SCENARIOS choose other
 * scenarios for a longer search. */
#include "support/seeded.h"
#include "support/simulation.h"

#include "study/capacity.h"

#include <stdlib.h>

enum { USUAL_SCENARIOS = 12, MOST_SCRIPTS = 3, SCENARIOS_PER_SEARCH = 4 };
/* Twice a 95% interval is about four standard deviations, which chance hardly ever reaches. */
static const double INTERVALS = 2;
/* A run of several thousand transactions cuts a few of them off, which its interval does not see.
 */
static const double EDGE_SHARE = 0.002;
static const double DURATION_TRANSACTIONS = 8000;

#define ONE_OF(type, ...)                                                                          \
    ((type[]){__VA_ARGS__}[draw_below(random, LENGTH_OF(((type[]){__VA_ARGS__})))])

typedef struct {
    const char *sql; /* with @ for the start of a table's name */
    double weight;
    double wait_ms;
} RandomScript;

typedef struct {
    int32_t seed;
    int32_t version;
    int32_t cores;
    const char *storage;
    int32_t rows;
    int32_t partitions;
    const char *protocol;
    int32_t clients;
    int32_t pool_size;
    double think_ms;
    double load; /* of an open one, against the closed loop's tps; else 0 */
    double rate;
    RandomScript scripts[MOST_SCRIPTS];
    int32_t script_count;
    /* What must not matter: */
    double weight_scale;
    bool is_split;
    bool is_renamed;
    double duration_s;
} Recipe;

typedef struct {
    Recipe recipe;
    Result result;
} Case;

typedef struct {
    Case *items;
    int32_t count;
} Cases;

static RandomScript draw_script(gsl_rng *random, bool is_rare)
{
    static const char *const transfer = "\\set k random(1, 4)\n  begin; update @hot set n = n + 1 "
                                        "where id = :k; insert into @big (id) values (:id); commit";
    RandomScript script = {
        .sql = ONE_OF(const char *, "select * from @big where id = :id",
                      "select * from @big where id = :id", "select * from @big where v = :v",
                      "update @big set n = 1 where id = :id", "insert into @big (id) values (:id)",
                      "update @hot set n = n + 1 where id = 1", transfer),
        .weight = is_rare ? 1 : ONE_OF(double, 100, 300)};
    script.wait_ms = is_rare ? ONE_OF(double, 0, 20, 200) : ONE_OF(double, 0, 0, 0, 1);
    return script;
}

static Recipe draw_recipe(int32_t seed)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, (unsigned long)seed);
    Recipe recipe = {.seed = seed, .weight_scale = 1};
    recipe.version = ONE_OF(int32_t, 14, 16, 18);
    recipe.cores = ONE_OF(int32_t, 2, 4, 32);
    recipe.storage = ONE_OF(const char *, "fsync = off", "fsync = on", "memory = 2GB",
                            "memory = 2GB\ndisk = network");
    recipe.rows = starts_with(recipe.storage, "memory") ? 100000000 : 100000;
    recipe.partitions = ONE_OF(int32_t, 1, 8, 40);
    recipe.protocol = ONE_OF(const char *, "simple", "prepared");
    recipe.clients = ONE_OF(int32_t, 2, 6, 24);
    recipe.pool_size = ONE_OF(int32_t, 0, 0, recipe.clients / 2);
    recipe.load = ONE_OF(double, 0, 0, 0.3, 0.7);
    recipe.think_ms = recipe.load > 0 ? 0 : ONE_OF(double, 0, 0, 2);
    recipe.script_count = 1 + draw_below(random, MOST_SCRIPTS);
    for (int32_t i = 0; i < recipe.script_count; i++) {
        recipe.scripts[i] = draw_script(random, i > 0 && draw_below(random, 2) == 0);
    }
    gsl_rng_free(random);
    return recipe;
}

static void write_named(const Recipe *recipe, const char *words, Text *text)
{
    for (; *words != '\0'; words++) {
        if (*words != '@') {
            text_append_char(text, *words);
        } else if (recipe->is_renamed) { /* which also reverses the order of the names */
            text_append(text, words[1] == 'b' ? "z_" : "a_");
        }
    }
}

static void write_recipe(const Recipe *recipe, Text *text)
{
    text_printf(text, "[server]\nversion = %d\ncores = %d\n%s\n", recipe->version, recipe->cores,
                recipe->storage);
    write_named(recipe, "[table @hot]\nrows = 4\nprimary_key = id\n", text);
    write_named(recipe, "[table @big]\nindexes = id, v\n", text);
    text_printf(text, "rows = %d\npartitions = %d\n", recipe->rows, recipe->partitions);
    const int32_t groups = recipe->is_split ? 2 : 1;
    for (int32_t i = 0; i < groups; i++) {
        text_printf(text,
                    "[client g%d]\nclients = %d\nprotocol = %s\npool_size = %d\n"
                    "think_time = %gms\nrate = %g\n",
                    i, recipe->clients / groups, recipe->protocol, recipe->pool_size,
                    recipe->think_ms, recipe->rate / groups);
    }
    for (int32_t i = 0; i < recipe->script_count; i++) {
        const RandomScript *script = &recipe->scripts[i];
        text_printf(text, "[script s%d]\nweight = %g\nextra_wait = %gms\nsql = ", i,
                    script->weight * recipe->weight_scale, script->wait_ms);
        write_named(recipe, script->sql, text);
        text_append_char(text, '\n');
    }
    text_printf(text, "[run]\nseed = %d\nprecision = 3%%\nduration = %.6fs\n", recipe->seed,
                recipe->duration_s);
}

/* Reports every disagreement with its scenario, and counts it. */
static int32_t disagrees(const Recipe *recipe, const char *what, double found, double expected,
                         double interval)
{
    if (fabs(found - expected) <= INTERVALS * interval + EDGE_SHARE * expected) {
        return 0;
    }
    Text text = {0};
    write_recipe(recipe, &text);
    print_error("seed %d: %s is %g, not %g +- %g\n", recipe->seed, what, found, expected, interval);
    print_error("%s", text_string(&text));
    text_free(&text);
    return 1;
}

/* Holds for every result that does not say that it has not converged. */
static int32_t broken_laws(const Recipe *recipe, const Result *result)
{
    if (result->is_unconverged || result->status != STATUS_OK) {
        return 0;
    }
    int32_t faults = 0;
    if (recipe->rate > 0) {
        faults += disagrees(recipe, "tps", result->tps, recipe->rate, result->tps_ci);
    } else {
        faults += disagrees(recipe, "tps by Little's law",
                            1000 * recipe->clients / (result->latency_ms + recipe->think_ms),
                            result->tps, result->tps_ci);
    }
    double weights = 0;
    for (int32_t i = 0; i < recipe->script_count; i++) {
        weights += recipe->scripts[i].weight;
    }
    for (int32_t i = 0; i < recipe->script_count; i++) {
        const Throughput *flow = &result->scripts[i].throughput;
        const double share = recipe->scripts[i].weight / weights;
        faults += disagrees(recipe, "a script's tps", flow->tps, share * result->tps,
                            hypot(flow->tps_ci, share * result->tps_ci));
    }
    return faults;
}

static int32_t cook(const Recipe *recipe, Result *result)
{
    Text text = {0};
    write_recipe(recipe, &text);
    simulate_into(result, text_string(&text), "");
    text_free(&text);
    return broken_laws(recipe, result);
}

static int32_t differs(const Case *original, const Recipe *changed)
{
    const Result *first = &original->result;
    Result second = {0};
    int32_t faults = cook(changed, &second);
    if (!second.is_unconverged || changed->duration_s == 0) {
        faults += disagrees(changed, "the status", second.status, first->status, 0);
        faults += disagrees(changed, "the changed scenario's tps", second.tps, first->tps,
                            hypot(first->tps_ci, second.tps_ci));
        faults += disagrees(changed, "max_locks", second.max_locks, first->max_locks, 0);
    }
    result_free(&second);
    return faults;
}

static int32_t number_from_environment(const char *name, int32_t otherwise)
{
    const char *value = getenv(name);
    return value != NULL ? (int32_t)strtol(value, NULL, 10) : otherwise;
}

static int draw_cases(void **state)
{
    Cases *cases = NEW(Cases, 1);
    cases->count = number_from_environment("METAMORPHIC_SCENARIOS", USUAL_SCENARIOS);
    cases->items = NEW(Case, cases->count);
    for (int32_t i = 0; i < cases->count; i++) {
        cases->items[i].recipe = draw_recipe(number_from_environment("METAMORPHIC_SEED", 1) + i);
    }
    *state = cases;
    return 0;
}

static int free_cases(void **state)
{
    Cases *cases = *state;
    for (int32_t i = 0; i < cases->count; i++) {
        result_free(&cases->items[i].result);
    }
    free(cases->items);
    free(cases);
    return 0;
}

/* First, since the others compare with its results. */
static void results_obey_littles_law_and_the_weights(void **state)
{
    const Cases *cases = *state;
    int32_t faults = 0;
    for (Case *item = cases->items; item < cases->items + cases->count; item++) {
        faults += cook(&item->recipe, &item->result);
        if (item->recipe.load > 0) {
            item->recipe.rate = item->recipe.load * item->result.tps;
            faults += cook(&item->recipe, &item->result);
        }
        faults += disagrees(&item->recipe, "the status", item->result.status, STATUS_OK, 0);
        faults += disagrees(&item->recipe, "is_unconverged", item->result.is_unconverged, 0, 0);
    }
    assert_int_equal(faults, 0);
}

/* `change` returns false where it does not apply. */
static void assert_no_difference(const Cases *cases, bool (*change)(const Case *, Recipe *))
{
    int32_t faults = 0;
    int32_t compared = 0;
    for (const Case *item = cases->items; item < cases->items + cases->count; item++) {
        Recipe changed = item->recipe;
        if (change(item, &changed)) {
            faults += differs(item, &changed);
            compared++;
        }
    }
    assert_int_equal(faults, 0);
    assert_true(compared >= cases->count / 4);
}

static bool scale_weights(const Case *item, Recipe *changed)
{
    changed->weight_scale = item->recipe.seed % 2 == 0 ? 0.007 : 3e6;
    return item->recipe.script_count > 1;
}

static bool split_group(const Case *item, Recipe *changed)
{
    changed->is_split = true;
    return item->recipe.pool_size == 0; /* Two pools are not one. */
}

static bool rename_tables(const Case *item, Recipe *changed)
{
    (void)item;
    changed->is_renamed = true;
    return true;
}

static bool set_duration(const Case *item, Recipe *changed)
{
    changed->duration_s = DURATION_TRANSACTIONS / item->result.tps;
    return true;
}

static void scaled_weights_change_nothing(void **state)
{
    assert_no_difference(*state, scale_weights);
}

static void a_split_group_changes_nothing(void **state)
{
    assert_no_difference(*state, split_group);
}

static void the_names_of_tables_change_nothing(void **state)
{
    assert_no_difference(*state, rename_tables);
}

static void a_duration_changes_nothing(void **state)
{
    assert_no_difference(*state, set_duration);
}

/* It asks for the tps that a run has shown to be there, less a fifth, so there is a limit to find.
 */
static int32_t capacity_disagrees(const Case *item)
{
    Arena arena = {0};
    Error error = {0};
    Text text = {0};
    write_recipe(&item->recipe, &text);
    const double wanted_tps = 0.8 * item->result.tps;
    CapacityQuestion question = {.key = "s0.extra_cpu", .from = "1us", .to = "1min"};
    words_add(&arena, &question.conditions, arena_printf(&arena, "tps>=%.17g", wanted_tps));
    ScenarioFile *file =
        scenario_file_parse(text_string(&text), "test.ini", postgres_vocabulary(), &error);
    Capacity capacity = {0};
    if (file == NULL || !capacity_find(file, question, 1, &capacity, &error)) {
        fail_msg("%s\n%s", error.message, text_string(&text));
    }
    const Edge edge = capacity.limits[UPWARDS].edge;
    const bool has_limit = edge.inside != NULL && edge.outside != NULL;
    int32_t faults = disagrees(&item->recipe, "the number of limits", has_limit, 1, 0);
    Result run = {0};
    for (int32_t side = 0; has_limit && side < 2; side++) {
        const Probe *probe = side == 0 ? edge.inside : edge.outside;
        simulate_into(&run, text_string(&text),
                      arena_printf(&arena, "s0.extra_cpu=%s|run.seed=0", probe->value));
        const double on_its_side =
            side == 0 ? fmax(run.tps, wanted_tps) : fmin(run.tps, wanted_tps);
        faults += disagrees(&item->recipe, probe->value, run.tps, on_its_side,
                            hypot(run.tps_ci, probe->result.tps_ci));
    }
    result_free(&run);
    capacity_free(&capacity);
    scenario_file_free(file);
    text_free(&text);
    arena_free(&arena);
    return faults;
}

static void runs_confirm_the_limit_that_capacity_finds(void **state)
{
    const Cases *cases = *state;
    int32_t faults = 0;
    int32_t searches = 0;
    for (const Case *item = cases->items; item < cases->items + cases->count; item++) {
        if (item->recipe.rate == 0 && searches <= (item - cases->items) / SCENARIOS_PER_SEARCH) {
            faults += capacity_disagrees(item);
            searches++;
        }
    }
    assert_int_equal(faults, 0);
    assert_true(searches > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_obey_littles_law_and_the_weights),
        cmocka_unit_test(scaled_weights_change_nothing),
        cmocka_unit_test(a_split_group_changes_nothing),
        cmocka_unit_test(the_names_of_tables_change_nothing),
        cmocka_unit_test(a_duration_changes_nothing),
        cmocka_unit_test(runs_confirm_the_limit_that_capacity_finds),
    };
    return cmocka_run_group_tests(tests, draw_cases, free_cases);
}
