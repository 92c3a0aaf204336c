#include "simulate/occupancy.h"

#include "simulate/analytic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Between counts this far apart, the rate of service is interpolated. */
static const double GRID_RATIO = 1.1;
/* At full load a backlog has no mean. This stands for it. */
static const double FULLEST_LOAD = 0.999;
static const double MOST_MISMATCH = 1000;
enum { MATCHING_ROUNDS = 24 };

static bool is_closed(const ClientGroup *group)
{
    return group->rate_per_s == 0 && group->think_time_ns == 0;
}

/* A state of the chain: so many clients have a transaction under way. */
typedef struct {
    double all_taken;  /* the chance that an arrival finds no free client on its thread */
    double backlog;    /* the mean count of such arrivals that wait */
    double log_weight; /* of the state's chance, not yet scaled */
} Crowd;

static int32_t threads_of(const ClientGroup *group)
{
    return group->threads > 0 && group->threads < group->clients ? group->threads : group->clients;
}

static Crowd *crowds_new(const ClientGroup *group)
{
    const double per_thread = (double)group->clients / threads_of(group);
    Crowd *crowds = NEW(Crowd, group->clients + 1);
    crowds[group->clients].all_taken = 1;
    for (int32_t n = group->clients; n > 0; n--) {
        crowds[n - 1].all_taken = crowds[n].all_taken * fmax(0, n - per_thread) / n;
    }
    return crowds;
}

/* Returns the highest weight. Under a rate each thread keeps its own schedule, so a client becomes
 * free only if its thread has no backlog. A server that slows down in a crowd would in the end
 * collapse for good; a run that has not is on the near side of that ridge, so the weights past it
 * do not rise again. */
static double weigh_crowds(const Occupancy *occupancy, double speed, Crowd *crowds)
{
    const ClientGroup *group = &occupancy->group;
    bool has_kept_up = false;
    double highest = 0;
    for (int32_t n = 1; n <= group->clients; n++) {
        const int32_t busy = n < occupancy->backends ? n : occupancy->backends;
        const double served_per_s = speed * occupancy->served_per_s[busy];
        double growth = 0;
        if (group->rate_per_s > 0) {
            const double load = group->rate_per_s / served_per_s;
            const double thread_load = fmin(FULLEST_LOAD, load * n / group->clients);
            const double stays = crowds[n].all_taken * group->clients / n * thread_load;
            growth = load * (1 - crowds[n - 1].all_taken) / (1 - stays);
            crowds[n].backlog =
                threads_of(group) * crowds[n].all_taken * thread_load / (1 - thread_load);
        } else {
            growth = (group->clients - n + 1) * 1e9 / group->think_time_ns / served_per_s;
        }
        has_kept_up |= growth < 1;
        crowds[n].log_weight =
            crowds[n - 1].log_weight + log(has_kept_up ? fmin(growth, 1) : growth);
        highest = fmax(highest, crowds[n].log_weight);
    }
    return highest;
}

static void solve(Occupancy *occupancy, double speed)
{
    const ClientGroup *group = &occupancy->group;
    const int32_t backends = occupancy->backends;
    Crowd *crowds = crowds_new(group);
    const double highest = is_closed(group) ? 0 : weigh_crowds(occupancy, speed, crowds);
    double total = 0;
    double present = 0;
    memset(occupancy->chance, 0, (size_t)(backends + 1) * sizeof(double));
    for (int32_t n = is_closed(group) ? group->clients : 0; n <= group->clients; n++) {
        const double weight = exp(crowds[n].log_weight - highest);
        occupancy->chance[n < backends ? n : backends] += weight;
        total += weight;
        present += weight * (n + crowds[n].backlog);
    }
    occupancy->mean_busy = occupancy->tps = 0;
    for (int32_t n = 0; n <= backends; n++) {
        occupancy->chance[n] /= total;
        occupancy->mean_busy += n * occupancy->chance[n];
        occupancy->tps += speed * occupancy->served_per_s[n] * occupancy->chance[n];
    }
    occupancy->latency_ns = 1e9 * present / total / occupancy->tps;
    free(crowds);
}

Occupancy occupancy_make(const Scenario *scenario, const ClientGroup *group, const Demand *demand,
                         const Prices *prices)
{
    const int32_t backends = client_group_backends(group);
    Occupancy occupancy = {.group = *group,
                           .backends = backends,
                           .served_per_s = NEW(double, backends + 1),
                           .chance = NEW(double, backends + 1)};
    double *served = occupancy.served_per_s;
    ClientGroup busy = *group;
    busy.think_time_ns = 0;
    busy.pool_size = 0;
    for (int32_t known = 0; known < backends; known = busy.clients) {
        busy.clients = (int32_t)fmin(backends, fmax(known + 1, known * GRID_RATIO));
        served[busy.clients] = analytic_group_tps(scenario, &busy, demand, prices);
        const double slope = (served[busy.clients] - served[known]) / (busy.clients - known);
        for (int32_t n = known + 1; n < busy.clients; n++) {
            served[n] = served[n - 1] + slope;
        }
    }
    solve(&occupancy, 1);
    return occupancy;
}

void occupancy_match(Occupancy *occupancy, double mean_busy)
{
    if (is_closed(&occupancy->group)) {
        return;
    }
    double slow = 1 / MOST_MISMATCH;
    double fast = MOST_MISMATCH;
    for (int32_t round = 0; round < MATCHING_ROUNDS; round++) {
        const double speed = sqrt(slow * fast);
        solve(occupancy, speed);
        *(occupancy->mean_busy > mean_busy ? &slow : &fast) = speed;
    }
    for (int32_t n = 1; n <= occupancy->backends; n++) {
        occupancy->served_per_s[n] *= fast;
    }
    solve(occupancy, 1);
}

void occupancy_free(Occupancy *occupancy)
{
    free(occupancy->served_per_s);
    free(occupancy->chance);
}
