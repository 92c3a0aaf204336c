#include "simulate/stepping.h"

#include "base/interrupt.h"
#include "simulate/clients.h"
#include "simulate/relation_locks.h"
#include "simulate/timeline.h"

#include <inttypes.h>
#include <math.h>

enum { STEPS_BETWEEN_CHECKS = 1 << 16 };
/* Many clients may act at one instant, but each only so often. */
enum { MOST_STEPS_AT_ONCE_PER_CLIENT = 64 };
/* A stall to come may make the rest of a run cheaper than its beginning. */
static const double PROJECTION_MARGIN = 2;

static bool is_within_limits(Simulation *simulation, double must_reach_ns)
{
    const int64_t limit = simulation->scenario->run.max_events;
    const double now_ns = simulation->clock.now_ns;
    if (!interrupt_check(simulation->error)) {
        return false;
    }
    if (now_ns > simulation->checked_ns) {
        simulation->checked_ns = now_ns;
        simulation->checked_steps = simulation->steps;
    } else if (simulation->steps - simulation->checked_steps >
               (int64_t)MOST_STEPS_AT_ONCE_PER_CLIENT * simulation->client_count) {
        return error_set(simulation->error, ERROR_INPUT,
                         "%s: the simulation makes no progress: at %g s, transactions take no "
                         "time; give each script a statement or a \\sleep, and check [costs]",
                         simulation->scenario->path, now_ns / 1e9);
    }
    const double projected = now_ns > 0 ? (double)simulation->steps * must_reach_ns / now_ns : 0;
    const bool settled = simulation->ended > 2 * (int64_t)simulation->client_count;
    if (simulation->steps >= limit || (settled && projected > PROJECTION_MARGIN * (double)limit)) {
        return error_set(simulation->error, ERROR_INPUT,
                         "%s: the run needs more than run.max_events = %" PRId64
                         " simulated events (%" PRId64 " took it to %g s); shorten run.duration "
                         "or the longest event, or raise the limit",
                         simulation->scenario->path, limit, simulation->steps, now_ns / 1e9);
    }
    return true;
}

static bool step_until(Simulation *simulation, double until_ns, int64_t until_ended,
                       double must_reach_ns)
{
    Clock *clock = &simulation->clock;
    const int64_t limit = simulation->scenario->run.max_events;
    while (simulation->ended < until_ended && !simulation->failed) {
        const TimerEntry *next = timer_heap_first(&clock->pending);
        if (next == NULL && isinf(until_ns)) {
            return error_set(simulation->error, ERROR_INPUT,
                             "%s: the simulation makes no progress: at %g s, every client waits "
                             "for another; set server.lock_timeout or server.statement_timeout",
                             simulation->scenario->path, clock->now_ns / 1e9);
        }
        if (next == NULL || next->time > until_ns) {
            clock->now_ns = until_ns;
            break;
        }
        (void)clock_step(clock);
        if ((++simulation->steps % STEPS_BETWEEN_CHECKS == 0 || simulation->steps >= limit) &&
            !is_within_limits(simulation, must_reach_ns)) {
            return false;
        }
    }
    return !simulation->failed;
}

bool simulation_advance(Simulation *simulation, double until_ns, int64_t until_ended,
                        double must_reach_ns)
{
    Timeline *timeline = simulation->timeline;
    while (timeline != NULL && timeline_sample_due_ns(timeline) <= until_ns) {
        if (!step_until(simulation, timeline_sample_due_ns(timeline), until_ended, must_reach_ns)) {
            return false;
        }
        if (simulation->ended >= until_ended) {
            return true;
        }
        timeline_sample(timeline, clients_backlog(simulation));
        if (isinf(until_ns) && timer_heap_count(&simulation->clock.pending) == 0) {
            break;
        }
    }
    return step_until(simulation, until_ns, until_ended, must_reach_ns) &&
           interrupt_check(simulation->error);
}

const char *simulation_close(Simulation *simulation)
{
    const RelationLocks *locks = simulation->relation_locks;
    const char *broken = locks != NULL ? relation_locks_check(locks, false) : NULL;
    simulation->closing = true;
    while (broken == NULL && clock_step(&simulation->clock)) {
    }
    const LockSpace *space = &simulation->lock_space;
    if (broken == NULL && simulation->begun != simulation->ended) {
        broken = "a transaction began and never ended";
    }
    if (broken == NULL && (space->proclocks != 0 || space->relations != 0 || space->xids != 0)) {
        broken = "an entry of the shared lock table has outlived its transaction";
    }
    return broken == NULL && locks != NULL ? relation_locks_check(locks, true) : broken;
}
