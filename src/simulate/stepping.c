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

/* At the lower of the pace so far and the pace of late: a burst or a stall says little. */
static double projected_steps(const Simulation *simulation, double must_reach_ns)
{
    const double now_ns = simulation->clock.now_ns;
    if (must_reach_ns <= now_ns || simulation->ended <= 2 * (int64_t)simulation->client_count) {
        return 0;
    }
    const double recent =
        (double)(simulation->steps - simulation->checked_steps) / (now_ns - simulation->checked_ns);
    return fmin(recent, (double)simulation->steps / now_ns) * (must_reach_ns - now_ns);
}

static bool diagnose_standstill(const Simulation *simulation, const char *cause)
{
    return error_set(simulation->error, ERROR_INPUT,
                     "%s: the simulation makes no progress: at %g s, %s",
                     simulation->scenario->path, simulation->clock.now_ns / 1e9, cause);
}

bool simulation_diagnose_instant_transactions(const Simulation *simulation)
{
    return diagnose_standstill(simulation, "transactions take no time; give each script a "
                                           "statement or a \\sleep, and check [costs]");
}

static bool is_within_limits(Simulation *simulation, double must_reach_ns)
{
    const int64_t limit = simulation->scenario->run.max_events;
    const double now_ns = simulation->clock.now_ns;
    if (now_ns == simulation->checked_ns) {
        return simulation->steps - simulation->checked_steps <
                   STEPS_BETWEEN_CHECKS +
                       (int64_t)MOST_STEPS_AT_ONCE_PER_CLIENT * simulation->client_count ||
               simulation_diagnose_instant_transactions(simulation);
    }
    if (simulation->steps >= limit ||
        projected_steps(simulation, must_reach_ns) > PROJECTION_MARGIN * (double)limit) {
        return error_set(simulation->error, ERROR_INPUT,
                         "%s: the run needs more than run.max_events = %" PRId64
                         " simulated events (%" PRId64 " took it to %g s); shorten run.duration "
                         "or the longest event, or raise the limit",
                         simulation->scenario->path, limit, simulation->steps, now_ns / 1e9);
    }
    simulation->checked_ns = now_ns;
    simulation->checked_steps = simulation->steps;
    return interrupt_check(simulation->error);
}

static bool diagnose_endless_wait(const Simulation *simulation)
{
    return diagnose_standstill(simulation, "every client waits for another; set "
                                           "server.lock_timeout or server.statement_timeout");
}

static bool count_step(Simulation *simulation, double must_reach_ns)
{
    return (++simulation->steps % STEPS_BETWEEN_CHECKS != 0 &&
            simulation->steps < simulation->scenario->run.max_events) ||
           is_within_limits(simulation, must_reach_ns);
}

bool simulation_step(Simulation *simulation)
{
    return clock_step(&simulation->clock) ? count_step(simulation, 0) && !simulation->failed
                                          : diagnose_endless_wait(simulation);
}

static bool step_until(Simulation *simulation, double until_ns, int64_t until_ended,
                       double must_reach_ns)
{
    Clock *clock = &simulation->clock;
    while (simulation->ended < until_ended && !simulation->failed) {
        const TimerEntry *next = timer_heap_first(&clock->pending);
        if (next == NULL && isinf(until_ns)) {
            return diagnose_endless_wait(simulation);
        }
        if (next == NULL || next->time > until_ns) {
            clock->now_ns = until_ns;
            break;
        }
        (void)clock_step(clock);
        if (!count_step(simulation, must_reach_ns)) {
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
