#include "base/number.h"
#include "simulate/accounting.h"
#include "simulate/contention.h"
#include "simulate/meetings.h"
#include "simulate/summary.h"

#include <inttypes.h>
#include <math.h>

/* A few timeouts are what a timeout is for; this share of the transactions is an outage. */
static const double FAILING_SHARE = 0.01;

static Failure commonest_error(const int64_t *outcomes)
{
    Failure commonest = FAILURE_LOCK_TABLE_FULL;
    for (Failure outcome = commonest; outcome < FAILURE_COUNT; outcome++) {
        commonest = outcomes[outcome] > outcomes[commonest] ? outcome : commonest;
    }
    return commonest;
}

/* The first reason stands; later ones become warnings. */
static void set_status(Result *result, Failure failure, const char *reason)
{
    result->is_overloaded |= failure == FAILURE_OVERLOAD;
    if (result->status == STATUS_OK) {
        result->status = failure == FAILURE_OVERLOAD ? STATUS_OVERLOADED : STATUS_FAILING;
        result->failure = failure;
        result->reason = reason;
    } else {
        result_warn(result, "%s", reason);
    }
}

static void judge_connections(const Scenario *scenario, Result *result)
{
    const int64_t backends = scenario_backends(scenario);
    if (backends > scenario->server.max_connections) {
        set_status(result, FAILURE_CONNECTIONS,
                   arena_printf(&result->arena,
                                "too many clients: %" PRId64 " connections, but "
                                "server.max_connections is %" PRId32 "; the figures are those of "
                                "a server that admits them all",
                                backends, scenario->server.max_connections));
    }
}

static void judge_client_errors(const Tally *tally, Result *result)
{
    double errors = 0;
    for (Failure outcome = FAILURE_NONE + 1; outcome < FAILURE_COUNT; outcome++) {
        errors += (double)tally->outcomes[outcome];
    }
    if (errors == 0) {
        return;
    }
    const double share = errors / (errors + (double)tally->outcomes[FAILURE_NONE]);
    const bool table_full = tally->outcomes[FAILURE_LOCK_TABLE_FULL] > 0;
    const char *reason =
        arena_printf(&result->arena, "%.3g%% of transactions fail: %s", 100 * share,
                     table_full ? "out of shared memory, as the lock table is full; raise "
                                  "server.max_locks_per_transaction"
                                : failure_words(commonest_error(tally->outcomes)));
    if (table_full || tally->outcomes[FAILURE_DEADLOCK] > 0 || share >= FAILING_SHARE) {
        set_status(result, table_full ? FAILURE_LOCK_TABLE_FULL : commonest_error(tally->outcomes),
                   reason);
    } else {
        result_warn(result, "%s", reason);
    }
}

static void judge_commands(const Tally *tally, int32_t script, Result *result)
{
    const Scenario *scenario = tally->scenario;
    const CommandNotes *notes = &tally->notes[script];
    const char *kind = script < scenario->client_script_count ? "script" : "event";
    const char *name = scenario->scripts[script].name;
    if (notes->refusal != NULL) {
        set_status(result, FAILURE_REFUSED,
                   arena_printf(&result->arena, "%s %s fails, as %s it: %s", kind, name,
                                failure_words(FAILURE_REFUSED), notes->refusal));
    }
    if (notes->assumed != NULL) {
        const StagedCommand *command = notes->assumed;
        result_warn(result, "%s %s: %s", kind, name,
                    command->note != NULL ? command->note : command->effect.unmodelled);
    }
}

static void judge_event(const EventTally *event, const char *name, Result *result)
{
    if (event->outcomes[FAILURE_LOCK_TABLE_FULL] > 0) {
        set_status(result, FAILURE_LOCK_TABLE_FULL,
                   arena_printf(&result->arena,
                                "event %s fails: out of shared memory, as the lock table is full; "
                                "raise server.max_locks_per_transaction",
                                name));
    } else if (event->outcomes[FAILURE_DEADLOCK] > 0) {
        set_status(result, FAILURE_DEADLOCK,
                   arena_printf(&result->arena, "event %s fails: deadlock", name));
    } else if (event->given_up > event->outcomes[FAILURE_REFUSED]) {
        result_warn(result, "event %s gave up: %s", name,
                    failure_words(commonest_error(event->outcomes)));
    }
    if (event->unrepeatable != NULL) {
        result_warn(result,
                    "event %s cannot repeat as written, so its later runs take the locks and the "
                    "time of the last run that worked, and change nothing (%s)",
                    name, event->unrepeatable);
    }
    if (event->has_outrun_epochs) {
        result_warn(result,
                    "event %s changes the schema more often than partsim follows, so its later "
                    "runs take their locks and their time, and change nothing",
                    name);
    }
    if (event->runs == 0) {
        result_warn(result, "event %s never ran: it comes after the end of run.duration", name);
    } else if (event->cut_short) {
        result_warn(result,
                    "event %s was still running at the end of run.duration, so some of the delay "
                    "that it causes is not counted",
                    name);
    }
}

static void warn_of_meetings(const Tally *tally, int32_t position, Result *result)
{
    const Scenario *scenario = tally->scenario;
    const Event *first = &scenario->events[position];
    for (int32_t i = 0; i < scenario->event_count; i++) {
        Meeting meeting;
        if (events_meet(scenario, first, &scenario->events[i], tally->events[position].first_ns,
                        &meeting)) {
            const char *how_often =
                isinf(meeting.period_ns)
                    ? arena_printf(&result->arena, "with a chance of %s%%",
                                   format_significant(100 * meeting.chance, 2).text)
                    : arena_printf(&result->arena, "about once in %s s",
                                   format_significant(meeting.period_ns / 1e9, 3).text);
            result_warn(result, "event %s begins while %s is running %s%s; %s",
                        scenario->events[i].name, first->name, how_often,
                        meeting.by_chance ? ", if their times are left to chance" : "",
                        scenario->run.duration_ns > 0
                            ? "leave out run.duration to be sure of seeing the worst case"
                            : "the window shows the worst case");
        }
    }
}

static void withdraw_latencies(Throughput *flow)
{
    flow->latency_ms = flow->p50_ms = flow->p95_ms = flow->p99_ms = flow->max_ms = NAN;
}

static void judge_overload(const Tally *tally, int32_t position, Result *result)
{
    const ClientGroup *group = &tally->scenario->groups[position];
    const bool skips = group->latency_limit_ns > 0;
    set_status(result, FAILURE_OVERLOAD,
               arena_printf(&result->arena, "%s asks for %s tps and gets %s: %s", group->name,
                            format_significant(group->rate_per_s, 6).text,
                            format_significant(result->groups[position].tps, 3).text,
                            skips ? "the rest pass the latency limit and are skipped"
                                  : "the backlog grows, and latency with it, without end"));
    if ((skips && !tally->imprecise_latency) || tally->scenario->run.duration_ns > 0 ||
        tally->scenario->event_count > 0) {
        return;
    }
    /* They would only tell how long the simulator chose to run. */
    result->latency_ms = result->p50_ms = result->p95_ms = result->p99_ms = result->max_ms = NAN;
    result->slower_than_100_ms = NAN;
    result->skipped = skips ? NAN : result->skipped;
    result->late = skips ? NAN : result->late;
    result->latency_bin_count = 0;
    result->phases.count = 0;
    withdraw_latencies(&result->groups[position]);
    for (int32_t i = 0; i < group->script_count; i++) {
        withdraw_latencies(&result->scripts[group->scripts[i]].throughput);
        result->scripts[group->scripts[i]].phases.count = 0;
    }
}

static void judge_convergence(const Tally *tally, Result *result)
{
    const Scenario *scenario = tally->scenario;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        for (int32_t j = 0; j < scenario->groups[i].script_count; j++) {
            const int32_t script = scenario->groups[i].scripts[j];
            const FlowTally *flow = &tally->scripts[script];
            if (scenario->scripts[script].weight > 0 && flow->latencies.count + flow->errors == 0) {
                result->is_unconverged = true;
                result_warn(result,
                            UNCONVERGED_WORDS
                            ": no run of script %s ended in the simulated time; set a longer "
                            "run.duration",
                            scenario->scripts[script].name);
            }
        }
    }
    if (tally->unfinished_share > MOST_UNFINISHED_SHARE) {
        result->is_unconverged = true;
        result_warn(result,
                    UNCONVERGED_WORDS ": scripts that were still running at its end take %.0f%% of "
                                      "their clients' time, which tps and latency leave out; set a "
                                      "longer run.duration",
                    100 * tally->unfinished_share);
    }
}

/* The last guard, whatever the cause: clients that never pause are always in some latency. */
static void check_littles_law(const Scenario *scenario, Result *result)
{
    for (int32_t i = 0; scenario->event_count == 0 && i < scenario->group_count; i++) {
        const ClientGroup *group = &scenario->groups[i];
        const Throughput *flow = &result->groups[i];
        const double missing = 1 - flow->tps * flow->latency_ms / 1000 / group->clients;
        if (!result->is_unconverged && group->rate_per_s == 0 && group->think_time_ns == 0 &&
            flow->errors == 0 && missing > 2 * MOST_UNFINISHED_SHARE) {
            result->is_unconverged = true;
            result_warn(result,
                        UNCONVERGED_WORDS ": tps and latency leave out %.0f%% of the time of %s; "
                                          "set a longer run.warmup or run.duration",
                        100 * missing, group->name);
        }
    }
}

static void warn_of_thin_samples(const Tally *tally, Result *result)
{
    if (tally->imprecise_rate) {
        result_warn(result, "tps is not known to run.precision: it varies too much (see tps_ci)");
    }
    if (tally->imprecise_latency && result->status == STATUS_OK) {
        result_warn(result, "latency had not settled when the run ended: the load is close to "
                            "what the server can take, or rare transactions stall it");
    }
    if (tally->undrained && result->status == STATUS_OK) {
        result_warn(result, "the run ended before the backlog of its events was served");
    }
}

void summarize_verdict(const Tally *tally, Result *result)
{
    const Scenario *scenario = tally->scenario;
    judge_connections(scenario, result);
    for (int32_t i = 0; i < scenario->script_count; i++) {
        judge_commands(tally, i, result);
    }
    judge_client_errors(tally, result);
    for (int32_t i = 0; i < scenario->event_count; i++) {
        judge_event(&tally->events[i], scenario->events[i].name, result);
        warn_of_meetings(tally, i, result);
    }
    for (int32_t i = 0; i < scenario->group_count; i++) {
        if (tally->overloaded[i]) {
            judge_overload(tally, i, result);
        }
    }
    judge_convergence(tally, result);
    check_littles_law(scenario, result);
    warn_of_thin_samples(tally, result);
    if (scenario->event_count > 0 && scenario->run.duration_ns == 0) {
        result_warn(result, "tps and latencies describe a window around the events, not the time "
                            "between them; set run.duration to choose the span");
    }
}
