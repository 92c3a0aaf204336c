#include "simulate/overload.h"

#include "simulate/clients.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_SHARE_ON_TIME = 0.005;
/* Long runs swing a backlog far more than chance arrivals do. While clients are this often free,
 * its growth is such a swing. */
static const double AMPLE_SHARE_ON_TIME = 0.1;
static const double STANDARD_DEVIATIONS = 3;
/* Over the second half of a run, a backlog doubles in overload; at exactly full load it grows by
 * the square root of 2. */
static const double LEAST_GROWTH = 1.6;
static const double LEAST_ARRIVALS = 20;

void load_history_mark(LoadHistory *history, const Simulation *simulation)
{
    const double now_ns = simulation->clock.now_ns;
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        const Group *group = &simulation->groups[i];
        RESERVE(history->marks, history->capacity, history->count + 1);
        history->marks[history->count++] =
            (LoadMark){simulation_time_ns(simulation), group_backlog(group, now_ns), group->ended,
                       group->on_time};
    }
}

void load_history_free(LoadHistory *history)
{
    free(history->marks);
}

static bool falls_behind(const ClientGroup *settings, LoadMark middle, LoadMark last, bool by_trend)
{
    const double arrivals = settings->rate_per_s * (last.time_ns - middle.time_ns) / 1e9;
    if (arrivals < LEAST_ARRIVALS) {
        return false;
    }
    const double chance = STANDARD_DEVIATIONS * sqrt(arrivals);
    const double on_time = (double)(last.on_time - middle.on_time);
    const double unserved = arrivals - (double)(last.ended - middle.ended);
    if (unserved > chance && on_time < LEAST_SHARE_ON_TIME * arrivals) {
        return true;
    }
    if (settings->latency_limit_ns > 0) { /* skipping bounds the backlog, and frees clients */
        return unserved > fmax(chance, arrivals / 10);
    }
    return by_trend && on_time < AMPLE_SHARE_ON_TIME * arrivals &&
           last.backlog - middle.backlog > chance && last.backlog > LEAST_GROWTH * middle.backlog;
}

bool group_is_overloaded(const LoadHistory *history, const Scenario *scenario, int32_t group,
                         bool by_trend)
{
    const int32_t groups = scenario->group_count;
    const LoadMark *first = &history->marks[group];
    const LoadMark *last = &history->marks[history->count - groups + group];
    const LoadMark *middle = last;
    while (middle > first && middle->time_ns > (first->time_ns + last->time_ns) / 2) {
        middle -= groups;
    }
    return falls_behind(&scenario->groups[group], *middle, *last, by_trend);
}
