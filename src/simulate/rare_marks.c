#include "simulate/rare_marks.h"

#include "postgres/execute/backend.h"

#include <math.h>

static bool is_marked(const BackendSlot *backend)
{
    return backend->unmarked.tables != NULL &&
           backend->marked_until_ns == backend->session->stats.next_flush_ns;
}

/* A backend flushes at even steps of the whole time, and no two backends together. */
static double next_flush_ns(const Simulation *simulation, const BackendSlot *backend)
{
    const double golden = 0.6180339887498949;
    const double interval_ns = backend->session->cluster->stats_work.interval_ns;
    const double phase = simulation_time_ns(simulation) / interval_ns + golden * backend->id;
    return simulation->clock.now_ns + interval_ns * (1 - fmod(phase, 1));
}

static void mark(const Simulation *simulation, BackendSlot *backend)
{
    Session *session = backend->session;
    if (backend->unmarked.tables != NULL) {
        pending_stats_free(&backend->unmarked);
    }
    pending_stats_copy(&backend->unmarked, &session->stats, &session->cluster->model);
    backend->unmarked.next_flush_ns -= simulation->clock.now_ns;
    if (simulation->skipped_ns > 0) {
        session->stats.next_flush_ns = next_flush_ns(simulation, backend);
    }
    backend->marked_until_ns = session->stats.next_flush_ns;
}

void rare_marks_expect(const Simulation *simulation, BackendSlot *backend)
{
    Session *session = backend->session;
    if (session->own_locks != NULL) {
        const VariantSetup setup = model_variant_setup(&session->cluster->model);
        backend->faded_at_runs = backend->runs + 1 + setup.parameters[PARAMETER_SHRINK_AFTER];
    }
    session_flush_if_due(session, simulation->clock.now_ns);
    if (!is_marked(backend)) {
        mark(simulation, backend);
    }
}

void rare_marks_assume(Simulation *simulation)
{
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        const Group *group = &simulation->groups[i];
        for (int32_t j = 0; group->deck.rare.suit_count > 0 && j < group->backend_count; j++) {
            mark(simulation, &group->backends[j]);
            pending_stats_flush(&group->backends[j].unmarked);
        }
    }
}

static void age(BackendSlot *backend, double now_ns, double skipped_ns)
{
    Session *session = backend->session;
    backend->marked_until_ns -= skipped_ns;
    session->stats.next_flush_ns = backend->marked_until_ns;
    if (backend->marked_until_ns <= now_ns) {
        pending_stats_free(&session->stats);
        session->stats = backend->unmarked;
        session->stats.next_flush_ns += now_ns;
        backend->unmarked = (PendingStats){0};
        session_forget_repeats(session);
    }
}

void rare_marks_age(Simulation *simulation, double skipped_ns)
{
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        const Group *group = &simulation->groups[i];
        for (int32_t j = 0; j < group->backend_count; j++) {
            if (is_marked(&group->backends[j])) {
                age(&group->backends[j], simulation->clock.now_ns, skipped_ns);
            }
        }
    }
}

bool rare_marks_have_faded(const Simulation *simulation)
{
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        const Group *group = &simulation->groups[i];
        for (int32_t j = 0; j < group->backend_count; j++) {
            if (group->backends[j].runs < group->backends[j].faded_at_runs) {
                return false;
            }
        }
    }
    return true;
}
