#include "study/diagnosis.h"

#include "base/number.h"
#include "results/columns.h"

#include <math.h>

#define TIGHT_SHARE_OF_LOCK_TABLE 0.8
/* A stall is a wait that a user would notice, and far longer than the usual transaction. */
#define STALL_MS 100.0
#define STALL_OVER_USUAL 10.0
/* With fewer errors than this leaves, throughput cannot tell remedies apart. */
#define SERVED_SHARE 0.9

double most_locks_held(const Result *result)
{
    double most = fmax(result->locks, result->locks_sixth);
    for (int32_t i = 0; i < result->script_count; i++) {
        most = fmax(most, fmax(result->scripts[i].locks, result->scripts[i].locks_sixth));
    }
    return most;
}

/* A long stall moves the median too, but not the time outside the lock and the queues behind it. */
static bool has_stall(const Result *result)
{
    const double rows_ms =
        result->event_count > 0 ? time_split_waited_ms(&result->phases, RESOURCE_ROW) : 0;
    const double locked_ms = rows_ms + time_split_waited_ms(&result->phases, RESOURCE_RELATION);
    const double queued_ms = time_split_blamed_ms(&result->phases, BLAME_LOAD);
    const double usual_ms = fmin(result->p50_ms, result->latency_ms - locked_ms - queued_ms);
    return locked_ms > 0 && result->max_ms > STALL_MS &&
           result->max_ms > STALL_OVER_USUAL * usual_ms;
}

bool has_failed_event(const Result *result)
{
    for (int32_t i = 0; i < result->event_count; i++) {
        if (result->events[i].failures > 0) {
            return true;
        }
    }
    return false;
}

Trouble trouble_of(const Scenario *scenario, const Result *result)
{
    const double memory_mb = scenario->server.memory_bytes / BYTES_PER_MB;
    if (result->status != STATUS_OK) {
        return result->status == STATUS_OVERLOADED ? TROUBLE_OVERLOADED : TROUBLE_FAILING;
    }
    if (memory_mb > 0 && result->total_mb > memory_mb) {
        return TROUBLE_MEMORY;
    }
    if (has_stall(result)) {
        return TROUBLE_STALL;
    }
    if (has_failed_event(result)) {
        return TROUBLE_EVENT_FAILS;
    }
    return most_locks_held(result) > TIGHT_SHARE_OF_LOCK_TABLE * result->lock_table_capacity ||
                   result->overflows_per_day > TOLERATED_OVERFLOWS_PER_DAY
               ? TROUBLE_LOCK_TABLE_TIGHT
               : TROUBLE_NONE;
}

const char *trouble_name(Trouble trouble)
{
    static const char *const names[] = {
        [TROUBLE_NONE] = "none",
        [TROUBLE_LOCK_TABLE_TIGHT] = "lock_table_tight",
        [TROUBLE_EVENT_FAILS] = "event_fails",
        [TROUBLE_STALL] = "stall",
        [TROUBLE_MEMORY] = "memory",
        [TROUBLE_OVERLOADED] = "overloaded",
        [TROUBLE_FAILING] = "failing",
    };
    return names[trouble];
}

bool is_paced(const Scenario *scenario)
{
    for (int32_t i = 0; i < scenario->group_count; i++) {
        if (scenario->groups[i].rate_per_s == 0 && scenario->groups[i].think_time_ns == 0) {
            return false;
        }
    }
    return true;
}

Yardstick yardstick_for(const Scenario *scenario, const Result *result)
{
    const Trouble trouble = trouble_of(scenario, result);
    const bool mostly_served =
        trouble < TROUBLE_OVERLOADED ||
        (trouble == TROUBLE_FAILING && result->tps >= SERVED_SHARE * offered_tps(scenario));
    if (trouble == TROUBLE_MEMORY) {
        return (Yardstick){"total_mb", true};
    }
    if (trouble == TROUBLE_STALL) {
        return (Yardstick){"max_ms", true};
    }
    return mostly_served && is_paced(scenario) ? (Yardstick){"latency_ms", true}
                                               : (Yardstick){"tps", false};
}

double offered_tps(const Scenario *scenario)
{
    double sum = 0;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        sum += scenario->groups[i].rate_per_s > 0 ? scenario->groups[i].rate_per_s : NAN;
    }
    return sum;
}
