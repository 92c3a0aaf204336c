#include "study/preview.h"

#include <math.h>

#define PREVIEW_TRANSACTIONS 40000.0
#define PREVIEW_PRECISION 0.05
#define RARE_SHARE 0.001 /* of the transactions */
#define LIGHT_SHARE 0.03 /* of their time */
/* Rare, slow transactions need time rather than numbers. */
#define DURATION_OVER_LONGEST 2.0

static bool has_timed_events(const Scenario *scenario)
{
    for (int32_t i = 0; i < scenario->event_count; i++) {
        const Event *event = &scenario->events[i];
        if (!isnan(event->at_ns) ||
            (event->every_ns > 0 && event->every_ns < scenario->run.duration_ns)) {
            return true;
        }
    }
    return false;
}

bool preview_is_coarse(const Scenario *scenario)
{
    return scenario->run.duration_ns == 0 && scenario->event_count == 0;
}

double preview_share(const Scenario *scenario, const Result *result)
{
    const double duration_ns = scenario->run.duration_ns;
    const double replications = fmax(result->replication_count, 1);
    if (preview_is_coarse(scenario)) {
        return scenario->run.precision < PREVIEW_PRECISION ? 1 : 0;
    }
    if (!(result->transactions > PREVIEW_TRANSACTIONS)) {
        return 0;
    }
    const double needed = fmax(PREVIEW_TRANSACTIONS / result->transactions,
                               DURATION_OVER_LONGEST * result->max_ms * 1e6 / duration_ns);
    const double share = has_timed_events(scenario) ? 1 : fmin(needed, 1);
    const bool replicates = scenario->event_count > 0 || scenario->run.replications > 1;
    return (replicates ? replications : 1) / share >= LEAST_PREVIEW_SAVING ? share : 0;
}

bool preview_has_rare(const Result *result)
{
    bool found = false;
    for (int32_t i = 0; i < result->script_count; i++) {
        found |= result->scripts[i].throughput.tps < RARE_SHARE * result->tps;
    }
    return found;
}

bool preview_can_waive_rare(const Result *result)
{
    double rare_ms = 0;
    for (int32_t i = 0; i < result->script_count; i++) {
        const Throughput *flow = &result->scripts[i].throughput;
        if (flow->tps > 0 && flow->tps < RARE_SHARE * result->tps) {
            rare_ms += flow->latency_ms * flow->tps / result->tps;
        }
    }
    return result->status == STATUS_OK && !result->is_unconverged && rare_ms > 0 &&
           rare_ms < LIGHT_SHARE * result->latency_ms;
}

void preview_shorten(Scenario *scenario, double share)
{
    if (share > 0) {
        scenario->run.duration_ns *= share;
        scenario->run.replications = 1;
        scenario->run.precision = fmax(scenario->run.precision, PREVIEW_PRECISION);
    }
}
