/* The five published experiments. */
#include "support/simulation.h"

#include <stdio.h>

typedef struct {
    const char *scenario;
    const char *key;
    const char *before;
    const char *after;
    int32_t partitions;
    double published_before;
    double least_gain;
    double most_gain;
} Experiment;

static const Experiment EXPERIMENTS[] = {
    {"range-table", "range_table", "list", "array", 300, 561.3, 1.12, 1.35},
    {"tuple-routing", "tuple_routing", "lock_all", "lazy", 10000, 95.84, 130, 260},
    {"table-stats", "table_stats", "scan", "hash", 10000, 6.061, 1.2, 1.55},
    {"local-locks", "local_locks", "hash_scan", "list", 4096, 18111, 1.06, 1.22},
    {"check-constraints", "check_constraints", "parse", "cached", 100, 1 / 14.33, 1.3, 1.65},
};

enum { TUPLE_ROUTING = 1, CHECK_CONSTRAINTS = 4 };

static double tps_of(const Experiment *experiment, const char *variant, int32_t partitions,
                     const char *more)
{
    char settings[200];
    (void)snprintf(settings, sizeof settings, "mechanisms.%s=%s|t.partitions=%d|%s",
                   experiment->key, variant, partitions, more);
    return simulated_tps(experiment->scenario, settings);
}

static double gain_of(const Experiment *experiment, int32_t partitions, const char *more)
{
    return tps_of(experiment, experiment->after, partitions, more) /
           tps_of(experiment, experiment->before, partitions, more);
}

static void gains_are_near_the_published_ones(void **state)
{
    (void)state;
    for (int32_t i = 0; i < LENGTH_OF(EXPERIMENTS); i++) {
        const Experiment *experiment = &EXPERIMENTS[i];
        assert_between(gain_of(experiment, experiment->partitions, ""), experiment->least_gain,
                       experiment->most_gain);
    }
}

static void machines_are_scaled_to_the_figures_before_the_patches(void **state)
{
    (void)state;
    for (int32_t i = 0; i < LENGTH_OF(EXPERIMENTS); i++) {
        const Experiment *experiment = &EXPERIMENTS[i];
        assert_near(tps_of(experiment, experiment->before, experiment->partitions, ""),
                    experiment->published_before, 0.05);
    }
}

static void gains_vanish_at_a_few_partitions(void **state)
{
    (void)state;
    for (int32_t i = 0; i < CHECK_CONSTRAINTS; i++) {
        assert_near(gain_of(&EXPERIMENTS[i], 2, ""), 1, 0.05);
    }
}

static void lazy_routing_comes_close_to_a_plain_table(void **state)
{
    (void)state;
    const Experiment *routing = &EXPERIMENTS[TUPLE_ROUTING];
    assert_between(tps_of(routing, "lazy", routing->partitions, "") /
                       tps_of(routing, "lazy", 0, ""),
                   0.82, 0.97);
}

static void a_bulk_insert_into_the_child_gains_nothing(void **state)
{
    (void)state;
    assert_near(gain_of(&EXPERIMENTS[CHECK_CONSTRAINTS], 100, "routed.weight=0|bulk.weight=1"), 1,
                0.03);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gains_are_near_the_published_ones),
        cmocka_unit_test(machines_are_scaled_to_the_figures_before_the_patches),
        cmocka_unit_test(gains_vanish_at_a_few_partitions),
        cmocka_unit_test(lazy_routing_comes_close_to_a_plain_table),
        cmocka_unit_test(a_bulk_insert_into_the_child_gains_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
