/* The structures without variants: partition bounds, fast-path slots and open files. */
#include "structures/fast_path.h"
#include "structures/open_files.h"
#include "structures/partition_bounds.h"
#include "support/seeded.h"

static void a_binary_search_agrees_with_division_in_logarithmic_steps(void **state)
{
    (void)state;
    for (int32_t count = 1; count < 70; count++) {
        PartitionBounds bounds = partition_bounds_ranges(count, 3);
        for (int32_t key = -2; key < 3 * count + 2; key++) {
            Counters counters = {0};
            assert_int_equal(partition_bounds_find(&bounds, key, &counters),
                             key < 0 || key >= 3 * count ? NO_BOUND_MATCHES : key / 3);
            assert_between((double)counters.of[COUNTER_BOUNDS_COMPARED], floor(log2(count + 2)),
                           ceil(log2(count + 2)));
        }
        partition_bounds_free(&bounds);
    }
}

static void a_modulus_takes_one_step_and_huge_ranges_do_not_overflow(void **state)
{
    (void)state;
    Counters counters = {0};
    const PartitionBounds modulus = partition_bounds_modulus(7);
    assert_int_equal(partition_bounds_find(&modulus, 100, &counters), 2);
    assert_int_equal(counters.of[COUNTER_BOUNDS_COMPARED], 1);
    assert_in_range(partition_bounds_find(&modulus, -100, &counters), 0, 6);
    PartitionBounds huge = partition_bounds_ranges(10, INT64_MAX / 2);
    assert_int_equal(partition_bounds_find(&huge, INT64_MAX / 2, &counters), 1);
    partition_bounds_free(&huge);
}

static int32_t count_grants(int32_t slots, uint32_t oid_stride)
{
    Counters counters = {0};
    FastPath *fast_path = fast_path_new(slots);
    int32_t granted = 0;
    for (uint32_t i = 0; i < 1024; i++) {
        granted += fast_path_grant(fast_path, 16384 + i * oid_stride, 0, &counters) ? 1 : 0;
    }
    assert_int_equal(fast_path_used_slots(fast_path), granted);
    assert_int_equal(counters.of[COUNTER_FAST_PATH_SLOTS], granted * FAST_PATH_GROUP_SLOTS);
    fast_path_free(fast_path);
    return granted;
}

/* A real 18 server with 512 slots gives 128 to partitions that are four OIDs apart. */
static void an_even_oid_stride_reaches_only_some_groups(void **state)
{
    (void)state;
    assert_int_equal(count_grants(512, 4), 128);
    assert_int_equal(count_grants(512, 3), 512);
    assert_int_equal(count_grants(16, 4), 16);
    assert_int_equal(count_grants(0, 3), 0);
}

static void a_slot_holds_every_mode_and_is_freed_with_the_last(void **state)
{
    (void)state;
    Counters counters = {0};
    FastPath *fast_path = fast_path_new(16);
    assert_true(fast_path_grant(fast_path, 100, 2, &counters));
    for (uint32_t oid = 100; oid < 116; oid++) {
        assert_true(fast_path_grant(fast_path, oid, 0, &counters));
    }
    assert_false(fast_path_release(fast_path, 100, 1, &counters));
    assert_true(fast_path_release(fast_path, 100, 0, &counters));
    assert_false(fast_path_grant(fast_path, 200, 0, &counters));
    assert_true(fast_path_release(fast_path, 100, 2, &counters));
    assert_true(fast_path_grant(fast_path, 200, 0, &counters));
    fast_path_free(fast_path);
}

enum { FILES = 40 };

/* A file is open if fewer than `capacity` others were used after it. */
static bool is_recent(const int32_t *last_use, int32_t file, int32_t capacity)
{
    int32_t later = 0;
    for (int32_t other = 0; other < FILES; other++) {
        later += last_use[other] > last_use[file] ? 1 : 0;
    }
    return last_use[file] > 0 && later < capacity;
}

static void the_least_recently_used_file_is_the_one_closed(void **state)
{
    for (int32_t capacity = 1; capacity <= FILES + 1; capacity += 5) {
        OpenFiles *files = open_files_new(capacity);
        int32_t last_use[FILES] = {0};
        for (int32_t time = 1; time < 2000; time++) {
            const int32_t file = draw_below(*state, FILES);
            assert_int_equal(open_files_touch(files, file), is_recent(last_use, file, capacity));
            last_use[file] = time;
        }
        assert_int_equal(open_files_count(files), capacity < FILES ? capacity : FILES);
        open_files_free(files);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_binary_search_agrees_with_division_in_logarithmic_steps),
        cmocka_unit_test(a_modulus_takes_one_step_and_huge_ranges_do_not_overflow),
        cmocka_unit_test(an_even_oid_stride_reaches_only_some_groups),
        cmocka_unit_test(a_slot_holds_every_mode_and_is_freed_with_the_last),
        cmocka_unit_test(the_least_recently_used_file_is_the_one_closed),
    };
    return cmocka_run_group_tests(tests, seeded_setup, seeded_teardown);
}
