#include "study/advice/load.h"

#include "base/number.h"
#include "study/diagnosis.h"

double group_paced_tps(const ClientGroup *group)
{
    return group->rate_per_s > 0      ? group->rate_per_s
           : group->think_time_ns > 0 ? NS_PER_S * group->clients / group->think_time_ns
                                      : 0;
}

/* Where some groups go at full speed, the paced ones are a background that stays as it is. */
static bool is_background(const Scenario *reference, int32_t group)
{
    return group_paced_tps(&reference->groups[group]) > 0 && !is_paced(reference);
}

bool load_keeps_proportions(const Scenario *reference)
{
    return reference->group_count > 1 && is_paced(reference);
}

void load_set(Scenario *scenario, const Scenario *reference, const double *shares, double tps)
{
    for (int32_t i = 0; i < scenario->group_count; i++) {
        if (!is_background(reference, i)) {
            scenario->groups[i].rate_per_s = tps > 0 ? tps * shares[i] : 0;
            scenario->groups[i].think_time_ns = 0;
            scenario->groups[i].latency_limit_ns = 0;
        }
    }
}

double *load_paced_shares(Arena *arena, const Scenario *reference)
{
    double *shares = ARENA_NEW(arena, double, reference->group_count);
    double total = 0;
    for (int32_t i = 0; i < reference->group_count; i++) {
        total += group_paced_tps(&reference->groups[i]);
    }
    for (int32_t i = 0; i < reference->group_count; i++) {
        shares[i] = group_paced_tps(&reference->groups[i]) / total;
    }
    return shares;
}
