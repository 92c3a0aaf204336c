#include "simulate/overflow.h"

#include "base/date.h"
#include "base/number.h"
#include "postgres/locks/lock_table.h"
#include "postgres/session/script_mix.h"
#include "postgres/session/warm_up.h"
#include "simulate/contention.h"
#include "simulate/occupancy.h"

#include <math.h>
#include <stdlib.h>

/* The table is full at level FULL. One transaction may want more than that. */
enum { FULL = 1024, LEVELS = FULL + 2 };
enum { LEAST_RUNS = 4, MOST_RUNS = 64, SAMPLED_LOCKS = 20000 };
/* This many failures tell their rate better than the calculation does. */
enum { ENOUGH_SEEN = 100 };
/* A run of a script may take more locks than the one that the result reports. */
static const double WIDEST_OVER_REPORTED = 4;
static const double NEGLIGIBLE_CHANCE = 1e-24;
static const double LEAST_PER_DAY = 1e-6;
/* Failures that the calculation makes this unlikely have a cause that it leaves out. */
static const double LEAST_EXPLAINED = 0.01;
static const double SAMPLING_PACE_NS = 1e7;

/* A weight for each level of use of the table. */
typedef struct {
    double at[LEVELS];
} Levels;

/* A spell of a group's mean transaction, during which it holds that many entries. */
typedef struct {
    double entries;
    double fixed_ns;     /* sleeps, the network and the log's flush, which a crowd leaves alone */
    double contested_ns; /* the rest, with the queues that the simulation saw */
    double runs;         /* the share of the runs whose peak this is */
} Spell;

typedef struct {
    Spell *spells;
    int32_t spell_count;
    double busy_ns;         /* their sum */
    double widest;          /* entries of one run */
    double widest_unshared; /* of the scripts that lock other relations in each run */
    double shared;          /* the sum over the others */
    Levels held;            /* the chance that the group's backends hold that much together */
    Levels met;   /* transactions a second that find the group's other backends holding that much */
    Levels peaks; /* the chance that a run takes that much */
} GroupUse;

static Spell *add_spell(Arena *arena, GroupUse *use, double entries)
{
    if (use->spell_count == 0 || use->spells[use->spell_count - 1].entries != entries) {
        *ARENA_PUSH(arena, use->spells, use->spell_count) = (Spell){.entries = entries};
    }
    return &use->spells[use->spell_count - 1];
}

static double entries_after(const Step *step, double entries)
{
    switch (step->action) {
    case TRACE_WORK:
        return entries + step->shared_locks + step->object_locks + step->takes_xid;
    case TRACE_COMMIT:
        return 0;
    case TRACE_UNLOCK:
    case TRACE_END_STATEMENT:
        return fmax(0, entries - step->shared_locks - step->object_locks);
    default:
        return entries;
    }
}

/* Adds the run's CPU time and its own waits, unweighted. Returns the most that it holds. */
static double add_run(Arena *arena, GroupUse *use, const Trace *trace, double trip_ns)
{
    double entries = 0;
    double peak = 0;
    for (int32_t i = 0; i < trace->step_count; i++) {
        const Step *step = &trace->steps[i];
        entries = entries_after(step, entries);
        peak = fmax(peak, entries);
        Spell *spell = add_spell(arena, use, entries);
        spell->contested_ns += step->cpu_ns;
        spell->fixed_ns += step->round_trips * trip_ns + step->units[RESOURCE_PG_SLEEP] +
                           step->units[RESOURCE_CLIENT] + step->units[RESOURCE_EXTRA];
    }
    add_spell(arena, use, peak)->runs++;
    return peak;
}

/* Gives the sampled runs of a script the time that it took in the simulation, and its share. The
 * waits that a trace lacks fall where the most is held. */
static void add_script(Arena *arena, GroupUse *use, const GroupUse *sampled, int32_t runs,
                       const FlowTally *flow, double share)
{
    double cpu_ns = 0;
    double fixed_ns = 0;
    for (int32_t i = 0; i < sampled->spell_count; i++) {
        cpu_ns += sampled->spells[i].contested_ns / runs;
        fixed_ns += sampled->spells[i].fixed_ns / runs;
    }
    const double ended = fmax(1, (double)flow->latencies.count);
    const double *waits = flow->wait_ns;
    const double outside_ns =
        (waits[RESOURCE_BACKLOG] + waits[RESOURCE_POOL] + waits[RESOURCE_RELATION]) / ended;
    const double flush_ns = waits[RESOURCE_WAL_FLUSH] / ended;
    const double queued_ns = (waits[RESOURCE_ROW] + waits[RESOURCE_ADVISORY] +
                              waits[RESOURCE_DATA_READ] + waits[RESOURCE_DATA_WRITE]) /
                             ended;
    const double running_ns = fmax(cpu_ns, histogram_mean_ns(&flow->latencies) - outside_ns -
                                               flush_ns - queued_ns - fixed_ns);
    for (int32_t i = 0; i < sampled->spell_count; i++) {
        const Spell *each = &sampled->spells[i];
        const double weight = share / runs;
        Spell *spell = add_spell(arena, use, each->entries);
        spell->runs += weight * each->runs;
        spell->fixed_ns += weight * (each->fixed_ns + each->runs * flush_ns);
        spell->contested_ns +=
            weight * (each->contested_ns * running_ns / fmax(1, cpu_ns) + each->runs * queued_ns);
    }
    use->busy_ns += share * (fixed_ns + flush_ns + running_ns + queued_ns);
}

static bool sample_group(Arena *arena, Cluster *cluster, const Tally *tally, int32_t position,
                         GroupUse *use, Error *error)
{
    ScriptMix mix = script_mix_new(tally->scenario, position);
    const ClientGroup *group = mix.group;
    const double trip_ns = group->host == HOST_REMOTE ? group->round_trip_ns : 0;
    Session *session = warm_session_new(cluster, position, 0);
    gsl_rng *random = preparation_random();
    GroupUse *sampled = ARENA_NEW(arena, GroupUse, 1);
    bool ok = true;
    for (int32_t i = 0; ok && i < group->script_count; i++) {
        int32_t runs = 0;
        int64_t locks = 0;
        double widest = 0;
        bool same_relations = true;
        sampled->spell_count = 0;
        while (ok && mix.shares[i] > 0 &&
               (runs < LEAST_RUNS || (runs < MOST_RUNS && locks < SAMPLED_LOCKS))) {
            Transaction run;
            if (group->connect_per_transaction && group->pool_size == 0) {
                session_reconnect(session);
            }
            if ((ok = session_run(session, group->scripts[i], random, 0, &run, error))) {
                widest = fmax(widest, add_run(arena, sampled, run.trace, trip_ns));
                same_relations &= run.trace->same_relations;
                locks += run.trace->lock_count;
                runs++;
            }
        }
        if (runs > 0) {
            add_script(arena, use, sampled, runs, &tally->scripts[group->scripts[i]],
                       mix.shares[i]);
        }
        use->widest = fmax(use->widest, widest);
        use->shared += same_relations ? widest : 0;
        use->widest_unshared = fmax(use->widest_unshared, same_relations ? 0 : widest);
    }
    gsl_rng_free(random);
    session_free(session);
    script_mix_free(&mix);
    return ok;
}

/* Each entry is a PROCLOCK, and each of up to `relations` distinct relations needs a LOCK too. */
static bool fits(const Scenario *scenario, double relations, double entries)
{
    LockTableSpace space = lock_table_space(scenario);
    return lock_table_admit(&space, (int64_t)fmin(relations, entries), (int64_t)entries);
}

static double most_that_fit(const Scenario *scenario, double relations, double too_many)
{
    double enough = 0;
    while (too_many - enough > 1) {
        const double middle = floor((enough + too_many) / 2);
        *(fits(scenario, relations, middle) ? &enough : &too_many) = middle;
    }
    return enough;
}

/* Shares the weight between two levels, which keeps the mean of a sum. */
static void levels_add(Levels *levels, double share_of_table, double weight)
{
    const double level = fmin(share_of_table * FULL, FULL + 1);
    const int32_t below = (int32_t)fmin(level, FULL);
    levels->at[below] += weight * (below + 1 - level);
    levels->at[below + 1] += weight * (level - below);
}

/* Adds an independent amount. What no longer fits is dropped: that transaction has failed. */
static void levels_convolve(Levels *sum, const Levels *term)
{
    Levels next = {0};
    int32_t top = FULL;
    while (top > 0 && sum->at[top] < NEGLIGIBLE_CHANCE) {
        top--;
    }
    for (int32_t step = 0; step <= FULL; step++) {
        const double chance = term->at[step];
        for (int32_t i = 0; chance > NEGLIGIBLE_CHANCE && i <= top && i + step <= FULL; i++) {
            next.at[i + step] += chance * sum->at[i];
        }
    }
    *sum = next;
}

/* What one busy backend holds, in a crowd that makes its transaction take `busy_ns`. */
static Levels backend_levels(const GroupUse *use, double room, double busy_ns)
{
    double contested_ns = 0;
    for (int32_t i = 0; i < use->spell_count; i++) {
        contested_ns += use->spells[i].contested_ns;
    }
    const double added_ns = contested_ns > 0 ? fmax(0, busy_ns - use->busy_ns) : 0;
    const double slowdown = 1 + added_ns / fmax(1, contested_ns);
    Levels levels = {0};
    for (int32_t i = 0; i < use->spell_count; i++) {
        const Spell *each = &use->spells[i];
        levels_add(&levels, each->entries / room,
                   (each->fixed_ns + slowdown * each->contested_ns) / (use->busy_ns + added_ns));
    }
    return levels;
}

static void spread_over_levels(GroupUse *use, const Occupancy *occupancy, double room)
{
    /* The mix of scripts that matters is that of the smallest crowd that can fill the table. */
    const int32_t crowd = (int32_t)fmin(
        occupancy->backends, ceil(fmax(occupancy->mean_busy, room / fmax(1, use->widest))));
    const bool is_larger = crowd > occupancy->mean_busy + 1;
    const Levels one = backend_levels(
        use, room, is_larger ? NS_PER_S * crowd / occupancy->served_per_s[crowd] : 0);
    int32_t most = occupancy->backends;
    while (most > 1 && occupancy->chance[most] < NEGLIGIBLE_CHANCE) {
        most--;
    }
    Levels sum = {.at = {1}};
    for (int32_t n = 0; n <= most; n++) {
        /* In a steady state, the count rises from n as often as it falls back to n. */
        const double begun_per_s =
            n < most ? occupancy->chance[n + 1] * occupancy->served_per_s[n + 1] : 0;
        for (int32_t level = 0; level <= FULL; level++) {
            use->held.at[level] += occupancy->chance[n] * sum.at[level];
            use->met.at[level] += begun_per_s * sum.at[level];
        }
        levels_convolve(&sum, &one);
    }
    for (int32_t i = 0; i < use->spell_count; i++) {
        levels_add(&use->peaks, use->spells[i].entries / room, use->spells[i].runs);
    }
}

static bool occupy(Cluster *cluster, const Tally *tally, int32_t position, double tps, double room,
                   GroupUse *use, Error *error)
{
    ClientGroup group = tally->scenario->groups[position];
    if (tally->overloaded[position]) {
        group.rate_per_s = group.think_time_ns = 0;
    }
    Demand *demand = NEW(Demand, 1);
    const bool ok = demand_measure(cluster, position, SAMPLING_PACE_NS, demand, error);
    if (ok) {
        Occupancy occupancy =
            occupancy_make(tally->scenario, &group, demand, cluster_prices(cluster));
        /* Little's law. It brings in the other groups, and what the analytic model leaves out. */
        const double served_per_s = group.rate_per_s > 0 ? group.rate_per_s : tps;
        occupancy_match(&occupancy, served_per_s * use->busy_ns / NS_PER_S);
        spread_over_levels(use, &occupancy, room);
        occupancy_free(&occupancy);
    }
    free(demand);
    return ok;
}

static double failures_per_s(const GroupUse *uses, int32_t count, int32_t position)
{
    Levels met = uses[position].met;
    for (int32_t i = 0; i < count; i++) {
        if (i != position) {
            levels_convolve(&met, &uses[i].held);
        }
    }
    double too_wide = 0;
    double rate = 0;
    for (int32_t level = 0; level <= FULL; level++) {
        too_wide += uses[position].peaks.at[FULL + 1 - level];
        rate += met.at[level] * too_wide;
    }
    return rate;
}

static bool calculate(Arena *arena, Cluster *cluster, const Tally *tally, Result *result,
                      Error *error)
{
    const Scenario *scenario = tally->scenario;
    GroupUse *uses = ARENA_NEW(arena, GroupUse, scenario->group_count);
    double worst = 0;
    double relations = 0;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        if (!sample_group(arena, cluster, tally, i, &uses[i], error)) {
            return false;
        }
        const double backends = client_group_backends(&scenario->groups[i]);
        worst += backends * uses[i].widest;
        relations += uses[i].shared + backends * uses[i].widest_unshared;
    }
    relations = fmin(relations, (double)catalog_relation_count(cluster_catalog(cluster)));
    if (fits(scenario, relations, worst)) {
        return true;
    }
    const double room = most_that_fit(scenario, relations, worst);
    for (int32_t i = 0; i < scenario->group_count; i++) {
        if (!occupy(cluster, tally, i, fmax(0, result->groups[i].tps), room, &uses[i], error)) {
            return false;
        }
    }
    for (int32_t i = 0; i < scenario->group_count; i++) {
        result->overflows_per_day +=
            SECONDS_PER_DAY * failures_per_s(uses, scenario->group_count, i);
    }
    return true;
}

static bool has_ample_room(const Scenario *scenario, const Result *result)
{
    double widest = 1;
    for (int32_t i = 0; i < result->script_count; i++) {
        widest = fmax(widest, fmax(result->scripts[i].locks, result->scripts[i].mean_locks));
    }
    return WIDEST_OVER_REPORTED * widest * (double)scenario_backends(scenario) <=
           result->lock_table_capacity;
}

bool overflow_assess(Cluster *cluster, const Tally *tally, Result *result, Error *error)
{
    const double seen = (double)tally->outcomes[FAILURE_LOCK_TABLE_FULL];
    const double seen_per_day = seen * SECONDS_PER_DAY * NS_PER_S / tally->measured_ns;
    result->overflows_per_day = 0;
    if (seen < ENOUGH_SEEN && !has_ample_room(tally->scenario, result)) {
        Arena arena = {0};
        const bool ok = calculate(&arena, cluster, tally, result, error);
        arena_free(&arena);
        if (!ok) {
            return false;
        }
    }
    if (!(result->overflows_per_day >= fmax(LEAST_PER_DAY, seen_per_day * LEAST_EXPLAINED))) {
        result->overflows_per_day = seen > 0 ? seen_per_day : 0;
    }
    if (seen == 0 && result->overflows_per_day > TOLERATED_OVERFLOWS_PER_DAY) {
        result_warn(result,
                    "the lock table did not fill in this run, but it does when enough transactions "
                    "coincide: expect about %s a day to fail with \"out of shared memory\"; raise "
                    "server.max_locks_per_transaction",
                    format_significant(result->overflows_per_day, 1).text);
    }
    return true;
}
