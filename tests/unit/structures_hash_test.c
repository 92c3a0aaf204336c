/* The linear-hashing table, against an array indexed by key. */
#include "structures/dynahash.h"
#include "support/seeded.h"

enum { KEYS = 700 };

typedef struct {
    Dynahash *hash;
    int64_t values[KEYS]; /* 0: absent */
    int32_t visited;
    Counters counters;
} Model;

/* Far apart, and differing only in their high bits. */
static uint64_t key_of(int32_t index)
{
    return (uint64_t)index << 40U;
}

static void check_and_thin_out(void *context, uint64_t key, void *value)
{
    Model *model = context;
    const uint64_t index = key >> 40U;
    assert_int_not_equal(model->values[index], 0);
    assert_int_equal(*(int64_t *)value, model->values[index]);
    model->visited++;
    if (index % 3 == 0) {
        assert_true(dynahash_remove(model->hash, key, &model->counters));
        model->values[index] = 0;
    }
}

static void change_one_key(Model *model, gsl_rng *random)
{
    const int32_t index = draw_below(random, KEYS);
    const bool present = model->values[index] != 0;
    const int64_t *found = dynahash_find(model->hash, key_of(index), &model->counters);
    assert_int_equal(found != NULL ? *found : 0, model->values[index]);
    if (draw_below(random, 3) == 0) {
        assert_int_equal(dynahash_remove(model->hash, key_of(index), &model->counters), present);
        model->values[index] = 0;
        return;
    }
    bool is_new = false;
    int64_t *value = dynahash_enter(model->hash, key_of(index), &is_new, &model->counters);
    assert_int_equal(is_new, !present);
    assert_int_equal(*value, model->values[index]);
    *value = model->values[index] = 1 + draw_below(random, 1000);
}

static Counters run_random_changes(gsl_rng *random, bool walk)
{
    gsl_rng_set(random, 1);
    Model model = {.hash = dynahash_new(4, sizeof(int64_t), walk)};
    for (int32_t round = 0; round < 40; round++) {
        for (int32_t step = 0; step < 500; step++) {
            change_one_key(&model, random);
        }
        int32_t present = 0;
        for (int32_t i = 0; i < KEYS; i++) {
            present += model.values[i] != 0 ? 1 : 0;
        }
        assert_int_equal(dynahash_entry_count(model.hash), present);
        model.visited = 0;
        dynahash_scan(model.hash, check_and_thin_out, &model, &model.counters);
        assert_int_equal(model.visited, present);
    }
    dynahash_free(model.hash);
    return model.counters;
}

static void random_changes_match_an_array_and_count_alike_without_walking(void **state)
{
    const Counters walked = run_random_changes(*state, true);
    const Counters charged = run_random_changes(*state, false);
    assert_memory_equal(&walked, &charged, sizeof walked);
}

static void buckets_follow_the_peak_one_split_at_a_time_and_never_shrink(void **state)
{
    (void)state;
    Model model = {.hash = dynahash_new(10, 0, true)};
    bool is_new = false;
    for (int32_t i = 0; i < KEYS; i++) {
        dynahash_enter(model.hash, key_of(i), &is_new, &model.counters);
        assert_int_equal(dynahash_bucket_count(model.hash), i < 16 ? 16 : i + 1);
    }
    /* A find never splits; entering a key that is already there does. */
    assert_non_null(dynahash_find(model.hash, 0, &model.counters));
    assert_int_equal(dynahash_bucket_count(model.hash), KEYS);
    dynahash_enter(model.hash, 0, &is_new, &model.counters);
    for (int32_t i = 0; i < KEYS; i++) {
        assert_true(dynahash_remove(model.hash, key_of(i), &model.counters));
    }
    dynahash_scan(model.hash, check_and_thin_out, &model, &model.counters);
    assert_int_equal(model.counters.of[COUNTER_BUCKETS_SCANNED], KEYS + 1);
    assert_int_equal(model.counters.of[COUNTER_ENTRIES_VISITED], 0);
    dynahash_free(model.hash);
}

static void growing_keeps_the_entries_and_a_reset_drops_them(void **state)
{
    (void)state;
    Counters counters = {0};
    Dynahash *hash = dynahash_new(16, 0, false);
    bool is_new = false;
    for (uint64_t key = 0; key < 40; key++) {
        dynahash_enter(hash, key, &is_new, &counters);
    }
    dynahash_grow(hash, 4099);
    assert_int_equal(dynahash_bucket_count(hash), 4099);
    for (uint64_t key = 0; key < 40; key++) {
        assert_non_null(dynahash_find(hash, key, &counters));
    }
    dynahash_reset(hash);
    assert_int_equal(dynahash_bucket_count(hash), 16);
    dynahash_grow(hash, 4099);
    for (uint64_t key = 0; key < 40; key++) {
        assert_null(dynahash_find(hash, key, &counters));
    }
    dynahash_free(hash);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_changes_match_an_array_and_count_alike_without_walking),
        cmocka_unit_test(buckets_follow_the_peak_one_split_at_a_time_and_never_shrink),
        cmocka_unit_test(growing_keeps_the_entries_and_a_reset_drops_them),
    };
    return cmocka_run_group_tests(tests, seeded_setup, seeded_teardown);
}
