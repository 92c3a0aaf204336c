#include "postgres/storage/autovacuum.h"

#include "base/number.h"
#include "postgres/cost/footprints.h"
#include "postgres/storage/vacuum.h"
#include "postgres/storage/wal_records.h"

#include <math.h>
#include <stdlib.h>

/* The server's defaults. */
static const double FREEZE_MIN_AGE = 50e6;
static const double FREEZE_MAX_AGE = 200e6;
enum { HIT_COST = 1, DIRTY_COST = 20, USUAL_COST_LIMIT = 200 };

enum { MOST_ROUNDS = 60, MOST_STEPS = 100 };
static const double STEP_FACTOR = 1.15;
static const double TOLERANCE = 1e-3;

typedef struct {
    const Traffic *traffic;
    const Server *server;
    VacuumClock clock;
} Scheduler;

/* One visit of a worker to one leaf. */
typedef struct {
    Background work;
    double asleep_s; /* if it has the whole cost limit to itself */
    double awake_s;
    double heap_pages;
    double index_pages;
    bool frees_rows; /* else the dead ones are left for a later pass */
} Visit;

typedef struct {
    Activity *activity;
    double due_s; /* the time between passes that the thresholds ask for */
    Visit vacuum; /* the mean one */
    Visit longest;
    double passes; /* for each of that kind */
    double analyze_every_s;
    Visit analyze;
} Schedule;

static double time_to_reach(double threshold, double per_s)
{
    return per_s > 0 ? threshold / per_s : INFINITY;
}

static double vacuum_due_s(const Scheduler *scheduler, const Activity *activity)
{
    const UpkeepSettings *settings = &scheduler->server->upkeep;
    const int32_t *mechanisms = scheduler->traffic->model->mechanisms;
    const double commits_per_s = scheduler->clock.commits_per_s;
    const double rows = activity->class->rows;
    double most_dead = settings->dead_threshold + settings->dead_scale_factor * rows;
    if (mechanisms[MECHANISM_VACUUM_CEILING] != 0 && settings->max_threshold >= 0) {
        most_dead = fmin(most_dead, settings->max_threshold);
    }
    double due_s =
        fmin(time_to_reach(most_dead, activity->dead_rows_per_s + activity->expired_rows_per_s),
             time_to_reach(FREEZE_MAX_AGE, commits_per_s));
    if (mechanisms[MECHANISM_INSERT_VACUUM] != INSERT_VACUUM_OFF &&
        settings->insert_threshold >= 0 && activity->new_rows_per_s > 0) {
        const double counted = mechanisms[MECHANISM_INSERT_VACUUM] == INSERT_VACUUM_UNFROZEN
                                   ? fmin(rows, activity->new_rows_per_s *
                                                    time_to_reach(FREEZE_MIN_AGE, commits_per_s))
                                   : rows;
        due_s = fmin(due_s, (settings->insert_threshold + settings->insert_scale_factor * counted) /
                                activity->new_rows_per_s);
    }
    return fmax(due_s, settings->naptime_ns / NS_PER_S);
}

static LeafChanges changes_in(const Scheduler *scheduler, const Activity *activity, double span_s)
{
    const Traffic *traffic = scheduler->traffic;
    const double checkpoint_s = scheduler->clock.checkpoint_s;
    LeafChanges changes = {
        .new_rows = activity->new_rows_per_s * span_s,
        .expired_rows = activity->expired_rows_per_s * span_s,
        .scattered_rows = activity->dead_rows_per_s * span_s,
        .toast_pages = activity->toast_pages_per_s * span_s,
        .imaged_share =
            span_s < checkpoint_s ? 1 - span_s / checkpoint_s / 2 : checkpoint_s / span_s / 2,
    };
    for (int32_t i = 0; i < activity->changer_count; i++) {
        const PageUse *use = &traffic->map->uses[activity->changers[i]];
        const double pages = use->pages / extent_length(use->leaves);
        changes.scattered_pages += distinct_pages(
            pages, use->counts.dirtied * use_rate_per_leaf(traffic, use, activity) * span_s);
        changes.scattered_span += pages;
    }
    changes.scattered_span = fmin(changes.scattered_span, activity->class->pages);
    changes.scattered_pages = fmin(changes.scattered_pages, changes.scattered_span);
    return changes;
}

/* Adds the reading of pages, the writing of dirty ones, and the sleep that both earn. */
static void move_pages(const Scheduler *scheduler, const Activity *activity, double read_pages,
                       double pages_per_request, Visit *visit)
{
    const Model *model = scheduler->traffic->model;
    const Server *server = scheduler->server;
    const double among = leaf_all_pages(activity->class) * extent_length(activity->leaves);
    const double miss = uncached_share(among, server->shared_buffers_bytes);
    const double cost = read_pages * (HIT_COST * (1 - miss) +
                                      model->mechanisms[MECHANISM_VACUUM_MISS_COST] * miss) +
                        visit->work.written_pages * DIRTY_COST;
    const double limit =
        server->upkeep.cost_limit > 0 ? server->upkeep.cost_limit : USUAL_COST_LIMIT;
    const double delay_ns = isnan(server->upkeep.cost_delay_ns)
                                ? model->mechanisms[MECHANISM_VACUUM_DELAY_MS] * NS_PER_MS
                                : fmax(0, server->upkeep.cost_delay_ns);
    const Background reading = background_read(model, read_pages, pages_per_request, among);
    const double requests =
        reading.disk_ns / disk_busy_ns(server, pages_per_request, pages_per_request);
    background_add(&visit->work, reading, 1);
    visit->work.disk_ns += disk_busy_ns(server, visit->work.written_pages, pages_per_request);
    visit->asleep_s = cost / limit * delay_ns / NS_PER_S;
    visit->awake_s =
        (visit->work.cpu_ns + fmax(visit->work.disk_ns, requests * server->disk.latency_ns)) /
        NS_PER_S;
}

static Visit vacuum_with(const Scheduler *scheduler, const Activity *activity, LeafChanges changes)
{
    const Model *model = scheduler->traffic->model;
    const VacuumWork work = vacuum_work(model, &model->scenario->schema.tables[activity->table],
                                        activity->class, changes);
    Visit visit = {.work = {work.cpu_ns, 0, work.wal_bytes, work.dirtied_pages},
                   .heap_pages = work.heap_pages,
                   .index_pages = work.index_pages,
                   .frees_rows = work.index_passes > 0 || activity->class->indexes->count == 0};
    /* A changed page far from the others takes a request of its own. */
    const double lone_pages =
        changes.scattered_pages *
        pow(1 - changes.scattered_pages / fmax(1, changes.scattered_span), JOINED_PAGES);
    const double pages = vacuum_read_pages(&work);
    move_pages(scheduler, activity, pages,
               fmax(1, pages / fmax(1, lone_pages + pages / JOINED_PAGES)), &visit);
    return visit;
}

/* Passes that inserts bring about may find too few dead rows to read the indexes for. Then one in
 * so many does. Bloat is not modelled, so however late a pass is, it finds at most a whole leaf. */
static void plan_passes(const Scheduler *scheduler, Schedule *schedule)
{
    const Activity *activity = schedule->activity;
    const double span_s =
        fmin(activity->vacuum_every_s,
             fmax(schedule->due_s, activity->class->rows / activity->changed_rows_per_s));
    schedule->passes = 1;
    const LeafChanges one = changes_in(scheduler, activity, span_s);
    schedule->vacuum = schedule->longest = vacuum_with(scheduler, activity, one);
    if (schedule->longest.frees_rows || one.expired_rows + one.scattered_rows <= 0) {
        return;
    }
    double passes = 1;
    for (int32_t step = 0; !schedule->longest.frees_rows && step < MOST_STEPS; step++) {
        passes *= STEP_FACTOR;
        LeafChanges piled = changes_in(scheduler, activity, passes * span_s);
        piled.new_rows = one.new_rows;
        schedule->longest = vacuum_with(scheduler, activity, piled);
    }
    const Visit light =
        vacuum_with(scheduler, activity,
                    (LeafChanges){.new_rows = one.new_rows, .imaged_share = one.imaged_share});
    const double share = 1 / passes;
    Visit *mean = &schedule->vacuum;
    *mean = (Visit){.asleep_s = share * schedule->longest.asleep_s + (1 - share) * light.asleep_s,
                    .awake_s = share * schedule->longest.awake_s + (1 - share) * light.awake_s};
    background_add(&mean->work, schedule->longest.work, share);
    background_add(&mean->work, light.work, 1 - share);
    schedule->passes = passes;
}

static Visit analyze(const Scheduler *scheduler, const Activity *activity)
{
    const Model *model = scheduler->traffic->model;
    const double *price = model->prices.of;
    const LeafClass *leaf = activity->class;
    const double wanted = SAMPLE_ROWS_PER_TARGET * scheduler->server->default_statistics_target;
    const double pages = fmin(leaf->pages, wanted);
    const double rows = fmax(1, fmin(leaf->rows, wanted));
    const double column_ns =
        price[COST_STORE_STATISTICS] +
        rows * (price[COST_SAMPLE_VALUE] + log2(rows) * price[COST_BUILD_COMPARE]);
    Visit visit = {.work.cpu_ns =
                       pages * leaf->rows / fmax(1, leaf->pages) * price[COST_SCAN_ROW] +
                       rows * price[COST_SAMPLE_ROW] +
                       model->scenario->schema.tables[activity->table].column_count * column_ns};
    move_pages(scheduler, activity, pages, pages < leaf->pages ? 1 : JOINED_PAGES, &visit);
    return visit;
}

/* How many times too much the schedules ask of the workers, or of the cost limit that they share.
 * `sharers` gets the mean number of workers that one of them finds at work, with itself. */
static double overload(const Scheduler *scheduler, const Schedule *schedules, int32_t count,
                       double *sharers)
{
    double asleep = 0;
    double awake = 0;
    double largest = 0;
    for (const Schedule *schedule = schedules; schedule < schedules + count; schedule++) {
        const double leaves = extent_length(schedule->activity->leaves);
        const double every_s = schedule->activity->vacuum_every_s;
        const double each = schedule->vacuum.asleep_s / every_s +
                            schedule->analyze.asleep_s / schedule->analyze_every_s;
        asleep += leaves * each;
        awake += leaves * (schedule->vacuum.awake_s / every_s +
                           schedule->analyze.awake_s / schedule->analyze_every_s);
        largest = fmax(largest, each);
    }
    const double workers = scheduler->server->upkeep.max_workers;
    *sharers = fmin(workers, 1 / fmax(1 / workers, 1 - fmax(0, asleep - largest)));
    return asleep + awake / workers;
}

/* A pass that comes late finds more to do. Returns the workers that share the cost limit. */
static double settle(const Scheduler *scheduler, Schedule *schedules, int32_t count)
{
    const UpkeepSettings *settings = &scheduler->server->upkeep;
    double stretch = 1;
    double sharers = 1;
    for (int32_t round = 0; round < MOST_ROUNDS; round++) {
        bool has_moved = round == 0;
        for (Schedule *schedule = schedules; schedule < schedules + count; schedule++) {
            Activity *activity = schedule->activity;
            const double every_s =
                fmax(schedule->due_s * stretch,
                     schedule->vacuum.awake_s + sharers * schedule->vacuum.asleep_s);
            const double threshold = settings->analyze_threshold +
                                     settings->analyze_scale_factor * activity->class->rows;
            has_moved |= fabs(every_s - activity->vacuum_every_s) > TOLERANCE * every_s;
            activity->vacuum_every_s = every_s;
            schedule->analyze_every_s =
                stretch * fmax(settings->naptime_ns / NS_PER_S,
                               time_to_reach(threshold, activity->changed_rows_per_s));
            if (isfinite(every_s)) {
                plan_passes(scheduler, schedule);
            }
        }
        const double load = overload(scheduler, schedules, count, &sharers);
        if (!has_moved && load < 1 + TOLERANCE) {
            break;
        }
        stretch *= fmax(1, load);
    }
    return sharers;
}

void autovacuum_plan(const Traffic *traffic, Activities activities, VacuumClock clock,
                     TableUpkeep *tables, Background *work)
{
    const Scheduler scheduler = {traffic, &traffic->model->scenario->server, clock};
    const int32_t count = scheduler.server->upkeep.autovacuum ? activities.count : 0;
    Schedule *schedules = NEW(Schedule, count + 1);
    for (int32_t i = 0; i < count; i++) {
        Activity *activity = &activities.items[i];
        schedules[i] = (Schedule){.activity = activity,
                                  .due_s = vacuum_due_s(&scheduler, activity),
                                  .analyze = analyze(&scheduler, activity)};
    }
    const double sharers = settle(&scheduler, schedules, count);
    for (const Schedule *schedule = schedules; schedule < schedules + count; schedule++) {
        const Activity *activity = schedule->activity;
        const double leaves = extent_length(activity->leaves);
        const double pass_s = schedule->longest.awake_s + sharers * schedule->longest.asleep_s;
        TableUpkeep *table = &tables[activity->table];
        background_add(&work[activity->table], schedule->vacuum.work,
                       leaves / activity->vacuum_every_s);
        background_add(&work[activity->table], schedule->analyze.work,
                       leaves / schedule->analyze_every_s);
        table->vacuumed_leaves += pass_s > 0 ? leaves : 0;
        if (pass_s > table->vacuum_s) {
            table->vacuum_s = pass_s;
            table->vacuum_every_s = activity->vacuum_every_s * schedule->passes;
            table->heap_pages = schedule->longest.heap_pages;
            table->index_pages = schedule->longest.index_pages;
        }
        table->lateness = fmax(table->lateness, activity->vacuum_every_s / schedule->due_s);
    }
    free(schedules);
}
