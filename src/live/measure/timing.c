#include "live/measure/timing.h"

#include "base/number.h"
#include "base/path.h"
#include "live/measure/control.h"
#include "live/measure/event_runs.h"
#include "live/measure/script_client.h"
#include "live/sql/script_file.h"

#include <math.h>
#include <stdlib.h>

#define WARM_UP_SHARE 0.2
/* Opening a partition for the first time, roughly. */
#define COLD_VISIT_S 0.0002
#define CONNECTING_S 0.003
#define LONGEST_LAP_S 60.0
/* A round grows by up to this factor, so that its rarest script runs a few times. */
#define MOST_STRETCH 4.0
#define SHORTEST_TURN_S 0.014
#define TRANSACTIONS_IN_A_TURN 4
#define MOST_LOGGED 4e6

enum { COLD_TRANSACTIONS = 7, LEAST_TRANSACTIONS = 12, RARE_RUNS = 10, SEEDED_VERSION = 110000 };

typedef struct {
    const ClientGroup *group;
    const char *folder;
    PgbenchJob job;
    double period_s;         /* between one client's transactions */
    double lap_s;            /* for all its clients */
    double lap_transactions; /* of each client */
    double rarest_share;
    Process *process;
} GroupRun;

typedef struct {
    const SqlTarget *target;
    const Dsn *dsn;
    const TimingMethod *method;
    const PointCounts *counts;
    GroupRun *groups;
    int32_t group_count;
    bool has_rate;
    Turns turns;
    int32_t started_count;
    double *latencies_ms; /* of each client script, in the last round */
} Timer;

static double crowding(const Scenario *scenario)
{
    double clients = 0;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        clients += scenario->groups[i].clients;
    }
    return fmax(1, clients / scenario->server.hardware.cores);
}

static void estimate_pace(const Scenario *scenario, const ScriptCounts *counts, GroupRun *run)
{
    const ClientGroup *group = run->group;
    run->period_s = group->think_time_ns / NS_PER_S +
                    (group->connect_per_transaction ? CONNECTING_S * crowding(scenario) : 0);
    run->rarest_share = 1;
    for (int32_t i = 0; i < group->script_count; i++) {
        const double share = script_share(scenario, group, i);
        const ScriptCounts *script = &counts[group->scripts[i]];
        if (share > 0) {
            run->period_s += share * (script->busy_s * crowding(scenario) + script->asleep_s);
            run->rarest_share = fmin(run->rarest_share, share);
        }
    }
    if (group->rate_per_s > 0) {
        run->period_s = fmax(run->period_s, group->clients / group->rate_per_s);
    }
}

/* Only the lap of scripts that make up much of the run is waited for. */
static void plan_lap(const Timer *timer, const ScriptCounts *counts, GroupRun *run,
                     int32_t *lap_runs)
{
    const Scenario *scenario = timer->target->scenario;
    const ClientGroup *group = run->group;
    if (group->connect_per_transaction || scenario->event_count > 0) {
        return;
    }
    for (int32_t i = 0; i < group->script_count; i++) {
        const double share = script_share(scenario, group, i);
        const int32_t runs = counts[group->scripts[i]].lap_runs;
        if (runs == 0 || share * group->script_count < WARM_UP_SHARE) {
            continue;
        }
        const double lap_s = runs * (run->period_s / share + COLD_VISIT_S * crowding(scenario));
        if (lap_s > LONGEST_LAP_S) {
            adaptation_note(timer->counts->adaptation,
                            "the connections are not fully warm: visiting every partition from "
                            "each would take over %.0f s a round",
                            LONGEST_LAP_S);
            continue;
        }
        lap_runs[group->scripts[i]] = runs;
        run->lap_transactions = fmax(run->lap_transactions, runs / share);
        run->lap_s = fmax(run->lap_s, lap_s);
    }
}

static bool prepare_groups(Timer *timer, const ScriptCounts *counts, Error *error)
{
    Arena *arena = timer->target->arena;
    const Scenario *scenario = timer->target->scenario;
    for (int32_t i = 0; i < timer->group_count; i++) {
        GroupRun *run = &timer->groups[i];
        int32_t *lap_runs = ARENA_NEW(arena, int32_t, scenario->client_script_count);
        run->group = &scenario->groups[i];
        run->folder = path_join(arena, timer->method->folder, arena_printf(arena, "group-%d", i));
        timer->has_rate = timer->has_rate || run->group->rate_per_s > 0;
        estimate_pace(scenario, counts, run);
        plan_lap(timer, counts, run, lap_runs);
        run->job = pgbench_job(timer->target, run->group, lap_runs);
        if ((path_exists(run->folder) && !folder_remove(run->folder, error)) ||
            !pgbench_job_write(&run->job, run->folder, error)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    double seconds;
    double transactions; /* of each client; 0 if the round goes by the clock */
    LogWindow window;
} RoundPlan;

/* How long the part that counts is meant to be, with the fifth that is cut. */
static double wanted_length_s(const Timer *timer)
{
    const Scenario *scenario = timer->target->scenario;
    if (scenario->run.duration_ns > 0) {
        return scenario->run.duration_ns / NS_PER_S;
    }
    if (scenario->event_count > 0) {
        return events_window_s(scenario);
    }
    const GroupRun *first = &timer->groups[0];
    const double round_s = timer->method->round_s;
    const double rare_s = RARE_RUNS / first->rarest_share * first->period_s / first->group->clients;
    const bool needs_samples = timer->has_rate || timer->group_count > 1;
    return needs_samples ? MOST_STRETCH * round_s
                         : fmin(fmax(round_s, rare_s), MOST_STRETCH * round_s);
}

static RoundPlan plan_round(const Timer *timer, double stretch)
{
    const Scenario *scenario = timer->target->scenario;
    const GroupRun *first = &timer->groups[0];
    const double length_s = wanted_length_s(timer) * stretch;
    double lap_s = 0;
    double tps = 0;
    for (int32_t i = 0; i < timer->group_count; i++) {
        lap_s = fmax(lap_s, timer->groups[i].lap_s * stretch);
        tps += timer->groups[i].group->clients / timer->groups[i].period_s;
    }
    RoundPlan plan = {.seconds = ceil(length_s + lap_s - WARM_UP_SHARE * fmin(lap_s, length_s))};
    plan.window.has_rate = timer->has_rate;
    plan.window.sampling_rate =
        tps * plan.seconds > MOST_LOGGED ? MOST_LOGGED / tps / plan.seconds : 0;
    plan.window.warm_up_share = scenario->event_count > 0 ? 0 : WARM_UP_SHARE;
    if (timer->group_count > 1) {
        plan.window.warm_up_share = fmax(plan.window.warm_up_share, lap_s / plan.seconds);
        return plan;
    }
    const double cold = first->group->connect_per_transaction
                            ? 0
                            : ceil(fmax(COLD_TRANSACTIONS, first->lap_transactions));
    plan.window.warm_up_transactions = (int64_t)cold;
    if (scenario->event_count > 0) {
        return plan;
    }
    const double least = cold + LEAST_TRANSACTIONS * stretch;
    plan.seconds = fmax(plan.seconds, ceil(least * first->period_s));
    /* pgbench's clock has whole seconds; a count can be shorter, and surely outlasts the lap. */
    if (!timer->has_rate && (scenario->run.duration_ns == 0 || length_s < 1)) {
        const double count = length_s / first->period_s;
        plan.transactions =
            fmin(INT32_MAX, ceil(fmax(least, fmax(count, cold + count * (1 - WARM_UP_SHARE)))));
        plan.window.until_first_client_ends = stretch == 1;
    }
    return plan;
}

static bool start_group(Timer *timer, GroupRun *run, const RoundPlan *plan, int32_t round,
                        Error *error)
{
    Arena *arena = timer->target->arena;
    Words options = {0};
    for (int32_t i = 0; i < run->job.options.count; i++) {
        words_add(arena, &options, run->job.options.items[i]);
    }
    words_add(arena, &options,
              plan->transactions > 0
                  ? arena_printf(arena, "--transactions=%.0f", plan->transactions)
                  : arena_printf(arena, "--time=%.0f", plan->seconds));
    words_add(arena, &options, fresh_values_option(arena, ++timer->started_count));
    if (plan->window.sampling_rate > 0) {
        words_add(arena, &options,
                  arena_printf(arena, "--sampling-rate=%s",
                               format_number(plan->window.sampling_rate).text));
    }
    if (timer->method->pgbench.version >= SEEDED_VERSION) {
        const uint64_t stream =
            (uint64_t)round * (uint64_t)timer->group_count + (uint64_t)(run - timer->groups);
        const uint64_t seed = (timer->target->scenario->run.seed * 1000003 + stream) % INT32_MAX;
        words_add(arena, &options, arena_printf(arena, "--random-seed=%d", (int32_t)seed));
    }
    run->process = pgbench_start(&timer->method->pgbench, options, timer->dsn, run->folder, error);
    return run->process != NULL;
}

/* pgbench numbers the scripts that have weight. */
static int32_t logged_script(const Scenario *scenario, const ClientGroup *group, int32_t number)
{
    for (int32_t i = 0; i < group->script_count; i++) {
        if (scenario->scripts[group->scripts[i]].weight > 0 && number-- == 0) {
            return group->scripts[i];
        }
    }
    return -1;
}

static bool finish_group(const Scenario *scenario, GroupRun *run, const RoundPlan *plan,
                         TransactionLog *log, Error *error)
{
    const int32_t first = log->count;
    const int64_t think_us = (int64_t)(run->group->think_time_ns / NS_PER_US);
    const bool done =
        pgbench_finish(run->process, run->folder, plan->window.sampling_rate > 0, log, error);
    run->process = NULL;
    for (int32_t i = first; i < log->count; i++) {
        log->items[i].latency_us -= log->items[i].latency_us > think_us ? think_us : 0;
        log->items[i].script = logged_script(scenario, run->group, log->items[i].script);
    }
    return done;
}

static bool waits_for_disk(const Scenario *scenario)
{
    bool writes = false;
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        for (int32_t j = 0; j < scenario->scripts[i].statement_count; j++) {
            const Statement *statement = &scenario->scripts[i].statements[j];
            writes |= statement_is_query(statement) && statement->kind != STATEMENT_SELECT;
        }
    }
    return writes && scenario->server.fsync && scenario->server.synchronous_commit;
}

/* The control says nothing of a disk. A pause would upset a schedule, an event's timing, another
 * group or a backend's start. */
static bool run_control(const Timer *timer, const RoundPlan *plan, Pauses *pauses, Error *error)
{
    const GroupRun *run = &timer->groups[0];
    const double turn_s = fmax(SHORTEST_TURN_S, TRANSACTIONS_IN_A_TURN * run->period_s);
    return !timer->method->has_control || waits_for_disk(timer->target->scenario) ||
           timer->group_count > 1 || timer->has_rate || timer->target->scenario->event_count > 0 ||
           plan->window.sampling_rate > 0 || run->group->think_time_ns > 0 ||
           run->group->connect_per_transaction ||
           control_interleave(timer->dsn, run->process, run->lap_s + turn_s, turn_s,
                              timer->target->arena, pauses, error);
}

static double first_latency_ms(const Timer *timer, const RoundPlan *plan, const TransactionLog *log)
{
    const bool is_known = log->count > 0 && timer->group_count == 1 &&
                          timer->groups[0].group->clients == 1 && !timer->has_rate &&
                          log->items[0].script == 0 && plan->window.sampling_rate == 0;
    return is_known ? (double)log->items[0].latency_us * NS_PER_US / NS_PER_MS : NAN;
}

static bool run_round(Timer *timer, const RoundPlan *plan, int32_t round, Figures *figures,
                      Error *error)
{
    EventRuns *events = NULL;
    TransactionLog log = {0};
    bool going = event_runs_start(timer->target, timer->dsn, plan->seconds, &events, error);
    for (int32_t i = 0; going && i < timer->group_count; i++) {
        going = start_group(timer, &timer->groups[i], plan, round, error);
    }
    Pauses pauses = {0};
    going = going && run_control(timer, plan, &pauses, error);
    for (int32_t i = 0; i < timer->group_count; i++) {
        going =
            going && finish_group(timer->target->scenario, &timer->groups[i], plan, &log, error);
        process_stop(timer->groups[i].process);
        timer->groups[i].process = NULL;
    }
    Error second;
    Figures of_events = figures_unknown();
    going = event_runs_finish(events, timer->counts, &of_events, going ? error : &second) && going;
    const double first_ms = first_latency_ms(timer, plan, &log);
    turns_add(timer->target->arena, &timer->turns, pauses, &plan->window, &log);
    *figures = transaction_log_figures(&log, &plan->window);
    figures->first_ms = first_ms;
    figures_merge(figures, &of_events);
    for (int32_t i = 0; i < timer->target->scenario->client_script_count; i++) {
        timer->latencies_ms[i] = transaction_log_latency_ms(&log, &plan->window, i);
    }
    transaction_log_free(&log);
    return going;
}

/* A round whose warm-up took longer than was thought is run again, longer. */
static bool run_fruitful_round(Timer *timer, int32_t round, Figures *figures, Error *error)
{
    const int32_t attempts = timer->target->scenario->event_count > 0 ? 1 : 3;
    for (int32_t attempt = 0; attempt < attempts; attempt++) {
        const RoundPlan plan = plan_round(timer, pow(3, attempt));
        if (!run_round(timer, &plan, round, figures, error)) {
            return false;
        }
        if (figures->transactions >= LEAST_TRANSACTIONS / 2.0) {
            return true;
        }
    }
    return figures->tps > 0 ||
           error_set(error, ERROR_SYSTEM,
                     "no transaction ended after the warm-up; give a longer run.duration");
}

/* Under a rate every round has the same tps, and the one with the least latency is the fastest. */
static bool keep_fastest(const Timer *timer, const Figures *round, Figures *best)
{
    const double first_ms = fmin(best->first_ms, round->first_ms);
    const bool is_faster =
        isnan(best->tps) ||
        (timer->has_rate ? round->latency_ms < best->latency_ms : round->tps > best->tps);
    const double second = is_faster ? best->tps : fmax(best->tps_second_best, round->tps);
    *best = is_faster ? *round : *best;
    best->first_ms = first_ms;
    best->tps_second_best = timer->has_rate ? NAN : second;
    return is_faster;
}

bool take_timings(const SqlTarget *target, const Dsn *dsn, const TimingMethod *method,
                  PointCounts *counts, Figures *figures, Error *error)
{
    const Scenario *scenario = target->scenario;
    Timer timer = {.target = target,
                   .dsn = dsn,
                   .method = method,
                   .counts = counts,
                   .groups = ARENA_NEW(target->arena, GroupRun, scenario->group_count),
                   .group_count = scenario->group_count,
                   .latencies_ms =
                       ARENA_NEW(target->arena, double, scenario->client_script_count + 1)};
    if (!prepare_groups(&timer, counts->scripts, error)) {
        return false;
    }
    Figures best = figures_unknown();
    for (int32_t round = 0; round < (scenario->event_count > 0 ? 1 : method->rounds); round++) {
        Figures latest;
        if (!run_fruitful_round(&timer, round, &latest, error)) {
            explain_script_failure(&scenario->schema, error);
            return false;
        }
        const bool is_fastest = keep_fastest(&timer, &latest, &best);
        for (int32_t i = 0; is_fastest && i < scenario->client_script_count; i++) {
            counts->scripts[i].latency_ms = timer.latencies_ms[i];
        }
        if (timer.group_count == 1 && !timer.has_rate) {
            timer.groups[0].period_s = scenario->groups[0].clients / best.tps;
        }
    }
    turns_describe(timer.turns, &best);
    figures_merge(figures, &best);
    return true;
}
