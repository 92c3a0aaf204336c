#include "study/probe.h"

#include "base/interrupt.h"
#include "base/number.h"
#include "postgres/cost/mechanisms.h"
#include "postgres/cost/work.h"
#include "simulate/simulate.h"
#include "study/diagnosis.h"
#include "study/preview.h"

#include <math.h>
#include <string.h>

/* Below any margin that a figure can have, so that a search moves towards a working server. */
#define UNKNOWN_MARGIN (-100.0)
#define OVERLOADED_MARGIN (-200.0)
#define FAILING_MARGIN (-300.0)
#define REFUSED_MARGIN (-400.0)
/* A miss by half as much again is beyond the noise of a preview. */
#define CLEAR_MISS (-0.4)

static bool requirement_is_counted(const Requirement *requirement)
{
    const char *column = requirement->column;
    return strstr(column, "locks") != NULL || strstr(column, "partitions_") != NULL ||
           ends_with(column, "_mb") || strcmp(column, "lock_table_capacity") == 0;
}

bool probe_breaks_exactly(const Probe *probe)
{
    const Failure failure = probe->result.failure;
    return probe->broken == NULL || requirement_is_counted(probe->broken) ||
           failure == FAILURE_LOCK_TABLE_FULL || failure == FAILURE_CONNECTIONS ||
           failure == FAILURE_REFUSED;
}

bool probe_breaks_by_overflows(const Probe *probe)
{
    return probe->broken != NULL && strcmp(probe->broken->column, OVERFLOWS_COLUMN) == 0;
}

static double margin_of(const Requirement *requirement, const Scenario *scenario,
                        const Result *result)
{
    const bool is_met = requirement_is_met(requirement, result);
    if (!is_met && strcmp(requirement->column, "status") == 0) {
        return result->status == STATUS_OVERLOADED
                   ? OVERLOADED_MARGIN + fmax(result->tps / offered_tps(scenario), 0)
                   : FAILING_MARGIN;
    }
    const double value = requirement_value(requirement, result);
    if (isnan(value) || requirement->comparison == COMPARE_EQUAL ||
        requirement->comparison == COMPARE_UNEQUAL) {
        return is_met ? INFINITY : UNKNOWN_MARGIN;
    }
    if (value == 0 && is_met && strcmp(requirement->column, OVERFLOWS_COLUMN) == 0) {
        return INFINITY;
    }
    const double distance = value > 0 && requirement->limit > 0
                                ? fabs(log(value / requirement->limit))
                                : log1p(fabs(value - requirement->limit));
    return is_met ? distance : -distance;
}

double probe_slack(const Probe *probe, const Requirement *requirement)
{
    const double value = requirement != NULL ? requirement_value(requirement, &probe->result) : NAN;
    if (!(value > 0 && requirement->limit > 0) || requirement->comparison == COMPARE_EQUAL ||
        requirement->comparison == COMPARE_UNEQUAL) {
        return NAN;
    }
    const double excess = log(value / requirement->limit);
    return requirement->comparison >= COMPARE_AT_LEAST ? excess : -excess;
}

static const Requirement *memory_requirement(Arena *arena, const Scenario *scenario)
{
    Requirement *requirement = ARENA_NEW(arena, Requirement, 1);
    *requirement = (Requirement){.text = "total_mb<=server.memory",
                                 .column = "total_mb",
                                 .comparison = COMPARE_AT_MOST,
                                 .limit = scenario->server.memory_bytes / BYTES_PER_MB};
    return requirement;
}

static void judge(Prober *prober, const Scenario *scenario, Probe *probe)
{
    const Requirements stated = prober->requirements;
    double worst = INFINITY;
    probe->margin = INFINITY;
    for (int32_t i = 0; i < stated.count + (scenario->server.memory_bytes > 0); i++) {
        const Requirement *requirement =
            i < stated.count ? &stated.items[i] : memory_requirement(&prober->arena, scenario);
        const double margin = margin_of(requirement, scenario, &probe->result);
        probe->margin = fmin(probe->margin, margin);
        if (!requirement_is_met(requirement, &probe->result) && margin < worst) {
            worst = margin;
            probe->broken = requirement;
        }
    }
    probe->meets = probe->broken == NULL;
}

static Scenario *resolve(const Prober *prober, double share, const Probe *probe, Error *error)
{
    const Setting setting = {prober->dial->key, probe->value, {.file = "--vary"}};
    Scenario *scenario = scenario_resolve(prober->file, &setting, 1, error);
    if (scenario != NULL) {
        scenario->server.cpu_speed *= prober->deviation.speed;
        scenario->run.seed += prober->deviation.seed_offset;
        preview_shorten(scenario, share);
    }
    return scenario;
}

static void deviate_memory(const Scenario *scenario, double factor, Result *result)
{
    const double shared_mb = scenario->server.shared_buffers_bytes / BYTES_PER_MB;
    result->backend_mb *= factor;
    result->total_mb += (result->total_mb - shared_mb) * (factor - 1);
}

/* A run that collapses or deadlocks is slow to reach its precision, and has missed already. So a
 * confirming run may stop once its status is bad. With rare scripts that would change the random
 * numbers, and the run would no longer be that of `partsim run`. */
static Requirements fatal_ones(const Prober *prober)
{
    const Requirements all = prober->requirements;
    const bool may_stop = prober->confirms && !preview_has_rare(&prober->probes[0]->result) &&
                          all.count > 0 && strcmp(all.items[0].column, "status") == 0;
    return (Requirements){all.items, may_stop ? 1 : 0};
}

static bool run_probe(Prober *prober, double share, Probe *probe, Error *error)
{
    Scenario *scenario = resolve(prober, share, probe, error);
    const Requirements deciding = probe->is_preview ? prober->requirements : fatal_ones(prober);
    const bool waives_rare = probe->is_preview && prober->waives_rare;
    const bool ran = scenario != NULL &&
                     simulate_to_decide(scenario, deciding, waives_rare, &probe->result, error);
    bool ok = ran || error->kind == ERROR_INPUT || error->kind == ERROR_UNSUPPORTED;
    if (ran) {
        deviate_memory(scenario, prober->deviation.memory, &probe->result);
        /* A preview may stop as soon as it misses, before a rare script has run. */
        const bool is_unconverged = probe->result.is_unconverged;
        probe->result.is_unconverged &= !probe->is_preview;
        judge(prober, scenario, probe);
        probe->result.is_unconverged |= is_unconverged && probe->meets && !waives_rare;
        ok = requirements_apply(prober->requirements, &probe->result, error);
    } else if (ok) {
        result_free(&probe->result);
        result_init(&probe->result);
        probe->result.status = STATUS_UNSUPPORTED;
        probe->refusal = arena_string(&prober->arena, error->message);
        probe->margin = REFUSED_MARGIN;
    }
    scenario_free(scenario);
    return ok;
}

bool probe_is_conclusive(const Probe *probe)
{
    const Result *result = &probe->result;
    return !probe->is_preview ||
           (!probe->meets && (probe_breaks_exactly(probe) || result->status == STATUS_OVERLOADED ||
                              result->failure == FAILURE_DEADLOCK ||
                              (!probe_breaks_by_overflows(probe) &&
                               probe_slack(probe, probe->broken) < CLEAR_MISS)));
}

static const Probe *add_probe(Prober *prober, double position, double share, Error *error)
{
    Probe *probe = ARENA_NEW(&prober->arena, Probe, 1);
    probe->position = position;
    probe->is_preview = share > 0;
    probe->value = dial_text(&prober->arena, prober->dial, position);
    *ARENA_PUSH(&prober->arena, prober->probes, prober->probe_count) = probe;
    return interrupt_check(error) && run_probe(prober, share, probe, error) ? probe : NULL;
}

/* The latest at that position, or NULL. */
static const Probe *known_probe(const Prober *prober, double position)
{
    for (int32_t i = prober->probe_count - 1; i >= 0; i--) {
        if (prober->probes[i]->position == position) {
            return prober->probes[i];
        }
    }
    const Probe *borrowed = prober->borrowed;
    return borrowed != NULL && borrowed->position == position ? borrowed : NULL;
}

const Probe *prober_at(Prober *prober, double position, Error *error)
{
    const Probe *probe = known_probe(prober, position);
    if (probe == NULL) {
        probe = add_probe(prober, position, prober->preview_share, error);
    }
    const bool needs_full_run =
        probe != NULL && probe->is_preview &&
        (probe->result.is_unconverged || (prober->confirms && !probe_is_conclusive(probe)));
    return needs_full_run ? add_probe(prober, position, 0, error) : probe;
}

void prober_free(Prober *prober)
{
    for (int32_t i = 0; i < prober->probe_count; i++) {
        result_free(&prober->probes[i]->result);
    }
    arena_free(&prober->arena);
}
