/* The analytic cache model against a real clock sweep with a real LRU list behind it, and the
 * estimate of a distribution against the one that was drawn from. */
#include "support/check.h"

#include "postgres/storage/cache_model.h"
#include "postgres/storage/density.h"
#include "structures/clock_sweep.h"

#include <gsl/gsl_randist.h>
#include <stdlib.h>

enum { PAGES = 4000, VISITS = 200000 };

typedef struct {
    int32_t newer[PAGES + 1]; /* a ring through the cached pages and PAGES, its head */
    int32_t older[PAGES + 1];
    bool has[PAGES];
    int32_t room;
} Lru;

static void lru_remove(Lru *lru, int32_t page)
{
    lru->newer[lru->older[page]] = lru->newer[page];
    lru->older[lru->newer[page]] = lru->older[page];
    lru->has[page] = false;
    lru->room++;
}

static bool lru_visit(Lru *lru, int32_t page)
{
    const bool hit = lru->has[page];
    if (hit || lru->room == 0) {
        lru_remove(lru, hit ? page : lru->newer[PAGES]);
    }
    lru->older[page] = lru->older[PAGES];
    lru->newer[page] = PAGES;
    lru->newer[lru->older[PAGES]] = page;
    lru->older[PAGES] = page;
    lru->has[page] = true;
    lru->room--;
    return hit;
}

static void compare_at(double skew, int32_t buffers, int32_t kernel_pages)
{
    double *rates = NEW(double, PAGES);
    CachedPages *pages = NEW(CachedPages, PAGES);
    double sum = 0;
    for (int32_t i = 0; i < PAGES; i++) {
        sum += rates[i] = pow(i + 1, -skew);
        pages[i] = (CachedPages){.pages = 1, .rate = rates[i], .kept_rate = rates[i]};
    }
    assert_true(cache_model_solve((Caches){buffers, kernel_pages, 0}, pages, PAGES));
    double buffer_miss = 0;
    double disk_miss = 0;
    for (int32_t i = 0; i < PAGES; i++) {
        buffer_miss += rates[i] / sum * pages[i].buffer_miss;
        disk_miss += rates[i] / sum * pages[i].disk_miss;
    }
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    gsl_ran_discrete_t *table = gsl_ran_discrete_preproc(PAGES, rates);
    ClockSweep *sweep = clock_sweep_new(buffers, PAGES);
    Lru *lru = NEW(Lru, 1);
    lru->newer[PAGES] = lru->older[PAGES] = PAGES;
    lru->room = kernel_pages;
    double reads = 0;
    double disk_reads = 0;
    for (int32_t i = -VISITS; i < VISITS; i++) {
        const int32_t page = (int32_t)gsl_ran_discrete(random, table);
        if (!clock_sweep_visit(sweep, page)) {
            reads += i >= 0;
            disk_reads += !lru_visit(lru, page) && i >= 0;
        }
    }
    assert_near(buffer_miss, reads / VISITS, 0.04);
    assert_near(disk_miss, disk_reads / VISITS, 0.05);
    free(lru);
    clock_sweep_free(sweep);
    gsl_ran_discrete_free(table);
    gsl_rng_free(random);
    free(pages);
    free(rates);
}

static void misses_are_those_of_real_caches(void **state)
{
    (void)state;
    for (int32_t skew = 0; skew <= 12; skew += 4) {
        compare_at(skew / 10.0, 200, 2000);
        compare_at(skew / 10.0, 1000, 1000);
        compare_at(skew / 10.0, 2000, 500);
    }
}

/* Each turn scans `scanned` pages, and visits `lookups` of `hot` others at random. */
static void compare_scan(bool has_ring, int32_t scanned, int32_t hot, int32_t lookups)
{
    enum { BUFFERS = 1000, TURNS = 300 };
    const double each = (double)lookups / hot;
    CachedPages pages[] = {
        {.pages = scanned, .rate = 1, .kept_rate = has_ring ? 32.0 / scanned : 1, .regularity = 1},
        {.pages = hot, .rate = each, .kept_rate = each},
    };
    (void)cache_model_solve((Caches){BUFFERS, 0, 0}, pages, 2);
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    ClockSweep *sweep = clock_sweep_new(BUFFERS, scanned + hot);
    double scan_reads = 0;
    double lookup_reads = 0;
    for (int32_t turn = -TURNS; turn < TURNS; turn++) {
        clock_sweep_begin_ring(sweep);
        for (int32_t page = 0; page < scanned; page++) {
            const bool hit =
                (has_ring ? clock_sweep_visit_in_ring : clock_sweep_visit)(sweep, page);
            scan_reads += !hit && turn >= 0;
        }
        for (int32_t i = 0; i < lookups; i++) {
            const int32_t page = scanned + (int32_t)gsl_rng_uniform_int(random, (unsigned)hot);
            lookup_reads += !clock_sweep_visit(sweep, page) && turn >= 0;
        }
    }
    assert_between(pages[0].buffer_miss - scan_reads / TURNS / scanned, -0.08, 0.08);
    assert_between(pages[1].buffer_miss - lookup_reads / TURNS / lookups, -0.08, 0.08);
    clock_sweep_free(sweep);
    gsl_rng_free(random);
}

static void a_ring_spares_other_pages_and_a_plain_scan_does_not(void **state)
{
    (void)state;
    compare_scan(true, 3000, 500, 200);
    compare_scan(false, 3000, 500, 200);
    compare_scan(false, 1300, 10, 10);
    compare_scan(false, 800, 10, 10);
}

/* The share of the draws that goes to the most popular hundredth of a million keys. */
static double estimated_top_share(double skew, bool is_scrambled)
{
    enum { KEYS = 1000000, DRAWS = 1024 };
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    Draw *draws = NEW(Draw, DRAWS);
    for (int32_t i = 0; i < DRAWS; i++) {
        const double top = pow(KEYS, 1 - skew);
        const double rank = floor(pow(1 + gsl_rng_uniform(random) * (top - 1), 1 / (1 - skew))) - 1;
        const double key = is_scrambled ? fmod(rank * 618031 + 12345, KEYS) : rank;
        draws[i] = (Draw){{{{0, 1}, {key / KEYS, (key + 1) / KEYS}, ALL_ROWS}}, 1};
    }
    Arena arena = {0};
    const Patches patches = density_estimate(&arena, draws, DRAWS, DRAWS, 1);
    double share = 0;
    double all = 0;
    for (int32_t i = 0; i < patches.count; i++) {
        const Patch *patch = &patches.items[i];
        const double keys = patch->unit_count > 0 ? patch->unit_count / KEYS
                                                  : extent_length(patch->box.on[AXIS_KEY]);
        const double room = 0.01 - (is_scrambled ? 0 : patch->box.on[AXIS_KEY].from);
        share += patch->share * fmax(0, fmin(1, room / keys));
        all += patch->share;
    }
    assert_near(all, 1, 1e-9);
    arena_free(&arena);
    free(draws);
    gsl_rng_free(random);
    return share;
}

static void a_small_sample_shows_how_skewed_keys_are(void **state)
{
    static const double SKEWS[] = {0, 0.8, 1.1, 1.5};
    (void)state;
    for (int32_t i = 0; i < LENGTH_OF(SKEWS); i++) {
        const double share = (pow(1e4, 1 - SKEWS[i]) - 1) / (pow(1e6, 1 - SKEWS[i]) - 1);
        assert_between(estimated_top_share(SKEWS[i], false), share - 0.05, share + 0.05);
        assert_between(estimated_top_share(SKEWS[i], true), share - 0.1, share + 0.1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(misses_are_those_of_real_caches),
        cmocka_unit_test(a_ring_spares_other_pages_and_a_plain_scan_does_not),
        cmocka_unit_test(a_small_sample_shows_how_skewed_keys_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
