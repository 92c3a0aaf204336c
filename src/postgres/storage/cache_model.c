#include "postgres/storage/cache_model.h"

#include <math.h>

enum { MAX_USAGE = 5, SEARCH_STEPS = 32 };
/* In visits for each turn of the hand: such a page is never evicted. */
static const double ALWAYS_HOT = 20;
/* The search for a cache's time covers this many powers of e above the shortest possible one. */
static const double SEARCHED_RANGE = 48;

/* Of a page that is visited `visits` times in a turn of the hand, at random. The hand takes one off
 * its usage count, and each visit adds one, so it falls by at most one in a turn. `falls[c]` is the
 * number of turns until a count of c has done so. A page is read in with a count of 1.
 * A scan in a ring raises only a count of 0, and `unscanned` is the chance that none does in a
 * turn. */
static double clock_miss(double visits, double unscanned)
{
    if (visits > ALWAYS_HOT || unscanned <= 0) {
        return 0;
    }
    const double none = exp(-visits);
    double more_than[MAX_USAGE] = {-expm1(-visits)};
    double exactly = none;
    for (int32_t i = 1; i < MAX_USAGE; i++) {
        exactly *= visits / i;
        more_than[i] = fmax(0, more_than[i - 1] - exactly);
    }
    double falls[MAX_USAGE];
    for (int32_t count = MAX_USAGE - 1; count >= 0; count--) {
        double turns = 1;
        for (int32_t higher = count + 1; higher < MAX_USAGE; higher++) {
            turns += falls[higher] * more_than[higher - count];
        }
        falls[count] = turns / none;
    }
    return 1 / (1 + visits * (falls[0] / unscanned + falls[1]));
}

typedef struct {
    double held; /* the share of the time */
    double miss;
} Presence;

/* A page that is visited at equal intervals either always returns in time, or never does. */
static Presence with_regular(Presence random, double regularity, double stay_per_interval)
{
    return (Presence){
        random.held + regularity * (fmin(1, stay_per_interval) - random.held),
        random.miss + regularity * ((stay_per_interval < 1) - random.miss),
    };
}

static Presence in_buffers(const CachedPages *group, double turn)
{
    const double visits = group->kept_rate * turn;
    const double scans = group->rate * turn - visits;
    const double unscanned =
        group->regularity * fmax(0, 1 - scans) + (1 - group->regularity) * exp(-scans);
    const double miss = clock_miss(visits, unscanned);
    return with_regular((Presence){1 - miss, miss},
                        group->regularity * group->kept_rate / group->rate, 2 * visits);
}

/* The kernel sees a page again only after it has left shared_buffers, which takes two turns at
 * least. Until then it is in both caches. */
static Presence in_kernel(const CachedPages *group, double turn, double age)
{
    if (group->buffer_miss <= 0) {
        return (Presence){0, 0};
    }
    const double interval = 1 / (group->rate * group->buffer_miss);
    const double buffered = fmin(2 * turn, interval * (1 - group->buffer_miss));
    const double rest = interval - buffered;
    const double miss = age > buffered ? exp((buffered - age) / rest) : 1;
    const double held = (fmin(age, buffered) + rest * (1 - miss)) / interval;
    return with_regular((Presence){held, miss}, group->regularity * group->buffer_miss,
                        age / interval);
}

typedef struct {
    Caches caches;
    const CachedPages *groups;
    int32_t count;
    double turn; /* NAN while it is being searched for */
} Search;

static double filled_pages(const Search *search, double time)
{
    const bool is_kernel = !isnan(search->turn);
    /* A page that has been filled row by row has the highest usage count. */
    double pages = search->caches.added_rate * time * (is_kernel ? 1 : MAX_USAGE + 1);
    for (int32_t i = 0; i < search->count; i++) {
        const CachedPages *group = &search->groups[i];
        if (group->rate > 0) {
            pages +=
                group->pages *
                (is_kernel ? in_kernel(group, search->turn, time) : in_buffers(group, time)).held;
        }
    }
    return pages;
}

/* Infinite if the cache never fills. */
static double filling_time(const Search *search, double capacity)
{
    double pages = 0;
    double rate = search->caches.added_rate;
    for (int32_t i = 0; i < search->count; i++) {
        pages += search->groups[i].rate > 0 ? search->groups[i].pages : 0;
        rate += search->groups[i].rate * search->groups[i].pages;
    }
    if (isinf(capacity) || (pages <= capacity && search->caches.added_rate <= 0)) {
        return INFINITY;
    }
    double low = log(fmax(1, capacity) / rate / (MAX_USAGE + 1));
    double high = low + SEARCHED_RANGE;
    for (int32_t step = 0; step < SEARCH_STEPS; step++) {
        const double middle = (low + high) / 2;
        *(filled_pages(search, exp(middle)) < capacity ? &low : &high) = middle;
    }
    return exp(low);
}

bool cache_model_solve(Caches caches, CachedPages *groups, int32_t count)
{
    Search search = {caches, groups, count, NAN};
    const double turn = filling_time(&search, caches.buffer_pages);
    for (int32_t i = 0; i < count; i++) {
        groups[i].buffer_miss =
            groups[i].rate > 0 && isfinite(turn) ? in_buffers(&groups[i], turn).miss : 0;
        groups[i].disk_miss = caches.kernel_pages > 0 ? 0 : groups[i].buffer_miss;
    }
    search.turn = turn;
    const double age = isfinite(turn) && caches.kernel_pages > 0
                           ? filling_time(&search, caches.kernel_pages)
                           : INFINITY;
    for (int32_t i = 0; isfinite(age) && i < count; i++) {
        groups[i].disk_miss = groups[i].buffer_miss * in_kernel(&groups[i], turn, age).miss;
    }
    return isfinite(turn);
}
