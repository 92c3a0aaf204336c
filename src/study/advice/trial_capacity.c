/* Finds the highest load that a layout can carry, after changing the settings that it needs. */
#include "study/advice/trial.h"

#include "assess/upkeep_facts.h"
#include "base/number.h"
#include "simulate/contention.h"
#include "simulate/simulate.h"
#include "study/advice/load.h"
#include "study/diagnosis.h"

#include <math.h>
#include <string.h>

enum { MOST_MENDS = 4, USUAL_COST_LIMIT = 200, MOST_COST_LIMIT = 10000, MOST_LOAD_STEPS = 12 };
static const double FIRST_LOAD = 0.8;
static const double LEAST_LOAD = 0.02;
/* A load is found to LOAD_RESOLUTION, so its runs need not be much more precise. */
static const double LOAD_PRECISION = 0.025;
static const double LOAD_RESOLUTION = 1.06;
static const char LOCKS_KEY[] = "server.max_locks_per_transaction";
static const char COST_LIMIT_KEY[] = "server.autovacuum_vacuum_cost_limit";

static double lateness(const Outlook *outlook, const Result *result)
{
    return outlook->table < result->upkeep.table_count
               ? result->upkeep.tables[outlook->table].lateness
               : 0;
}

bool trial_vacuum_lags(const Outlook *outlook, const Result *result)
{
    return lateness(outlook, result) > VACUUM_FAR_TOO_LATE;
}

static double power_of_two_from(double number)
{
    return exp2(ceil(log2(fmax(number, 1))));
}

static bool mend(Trial *trial, const char *key, double value, double old_value)
{
    if (value > old_value) {
        settings_put(&trial->arena, &trial->mends, key, format_number(value).text);
    }
    return value > old_value;
}

/* False if no setting is left to try. */
static bool mend_trouble(const Outlook *outlook, Trial *trial, const Scenario *scenario,
                         const Result *result)
{
    const Server *server = &scenario->server;
    if (result->failure == FAILURE_LOCK_TABLE_FULL ||
        trouble_of(scenario, result) == TROUBLE_LOCK_TABLE_TIGHT) {
        /* Room for every backend to hold that many at once. */
        const double backends = fmin((double)scenario_backends(scenario), server->max_connections);
        const double needed = most_locks_held(result) * fmax(2, backends) / server->max_connections;
        return mend(trial, LOCKS_KEY,
                    power_of_two_from(fmax(needed, server->max_locks_per_transaction + 1)),
                    server->max_locks_per_transaction);
    }
    const double limit =
        server->upkeep.cost_limit > 0 ? server->upkeep.cost_limit : USUAL_COST_LIMIT;
    const double late = lateness(outlook, result);
    return late > VACUUM_FAR_TOO_LATE &&
           mend(trial, COST_LIMIT_KEY, fmin(MOST_COST_LIMIT, 1000 * ceil(2 * late * limit / 1000)),
                limit);
}

/* A search for the highest load at which all is well. */
typedef struct {
    const Outlook *outlook;
    Trial *trial;
    Scenario *scenario;
    const double *shares; /* of the load, by group */
    double full_tps;
} LoadSearch;

static bool run_at(LoadSearch *search, double tps, Result *result, Error *error)
{
    for (int32_t mends = 0;; mends++) {
        if (search->scenario == NULL) {
            search->scenario = trial_steady_scenario(search->outlook, search->trial, error);
        }
        result_free(result);
        result_init(result);
        if (search->scenario == NULL) {
            return false;
        }
        load_set(search->scenario, search->outlook->reference, search->shares, tps);
        if (tps > 0) {
            RunOptions *run = &search->scenario->run;
            run->precision = fmax(run->precision, LOAD_PRECISION);
        }
        if (!simulate(search->scenario, result, error)) {
            return false;
        }
        if (mends == MOST_MENDS ||
            !mend_trouble(search->outlook, search->trial, search->scenario, result)) {
            return true;
        }
        scenario_free(search->scenario);
        search->scenario = NULL;
    }
}

typedef struct {
    Flaw flaw;
    const char *trouble;

    bool eases; /* a lighter load may end it */
} Judgement;

static bool eases_with_load(const Requirement *requirement)
{
    const char *column = requirement->column;
    const bool is_upper_limit =
        requirement->comparison == COMPARE_LESS || requirement->comparison == COMPARE_AT_MOST;
    return is_upper_limit && strstr(column, "locks") == NULL &&
           strstr(column, "partitions_") == NULL && !ends_with(column, "_mb");
}

static Judgement judge(const LoadSearch *search, const Result *result)
{
    Arena *arena = &search->trial->arena;
    const Requirements requirements = search->outlook->requirements;
    const Requirement *unmet = requirements_first_unmet(requirements, result);
    if (result->status != STATUS_OK && (requirements.count == 0 || unmet == requirements.items)) {
        return (Judgement){FLAW_FAILING,
                           arena_string(arena, result->reason != NULL
                                                   ? result->reason
                                                   : status_name(result->status)),
                           result->failure != FAILURE_CONNECTIONS};
    }
    if (result->is_unconverged && unmet == NULL) {
        return (Judgement){FLAW_UNMET, UNCONVERGED_WORDS, true};
    }
    if (trouble_of(search->scenario, result) == TROUBLE_MEMORY) {
        return (Judgement){FLAW_MEMORY, "its backends need more than server.memory", false};
    }
    if (unmet == NULL) {
        return (Judgement){FLAW_NONE};
    }
    bool eases = true;
    for (int32_t i = requirements.count - 1; i >= 0; i--) {
        const Requirement *each = &requirements.items[i];
        if (!requirement_is_met(each, result) && !eases_with_load(each)) {
            unmet = each;
            eases = false;
        }
    }
    Text words = {0};
    text_printf(&words, "it misses %s, as ", unmet->text);
    requirement_describe_value(unmet, result, &words);
    const Judgement judgement = {FLAW_UNMET, arena_string(arena, text_string(&words)), eases};
    text_free(&words);
    return judgement;
}

static void keep(Trial *trial, Result *result, Judgement judgement)
{
    result_free(&trial->result);
    trial->result = *result;
    result_init(result);
    trial->flaw = judgement.flaw;
    trial->trouble = judgement.trouble;
}

/* `low` meets the conditions, and is 0 while none is known to; `high` does not. */
static double next_load(double low, double high)
{
    if (low > 0) {
        return isinf(high) ? 1.5 * low : sqrt(low * high);
    }
    return high > FIRST_LOAD ? FIRST_LOAD : high == FIRST_LOAD ? FIRST_LOAD / 2 : LEAST_LOAD;
}

static bool search_load(LoadSearch *search, double high, Error *error)
{
    Trial *trial = search->trial;
    Result result;
    result_init(&result);
    double low = 0;
    bool ok = true;
    for (int32_t step = 0;
         ok && step < MOST_LOAD_STEPS && high > low * LOAD_RESOLUTION && high > LEAST_LOAD;
         step++) {
        const double load = next_load(low, high);
        ok = run_at(search, load * search->full_tps, &result, error) &&
             requirements_apply(search->outlook->requirements, &result, error);
        const Judgement judgement = ok ? judge(search, &result) : (Judgement){0};
        if (judgement.flaw == FLAW_NONE || low == 0) {
            keep(trial, &result, judgement);
        }
        if (judgement.flaw == FLAW_NONE) {
            low = load;
        } else if (judgement.eases || low > 0) {
            high = load;
        } else {
            break;
        }
    }
    result_free(&result);
    return ok;
}

/* Clients with a rate also wait to be sent, which a run at full speed does not show. */
static bool limits_a_rate(const Outlook *outlook)
{
    for (int32_t i = 0; i < outlook->requirements.count; i++) {
        if (eases_with_load(&outlook->requirements.items[i])) {
            return !isnan(offered_tps(outlook->reference));
        }
    }
    return false;
}

static bool find_capacity(LoadSearch *search, Error *error)
{
    Trial *trial = search->trial;
    const Scenario *reference = search->outlook->reference;
    if (load_keeps_proportions(reference)) {
        search->scenario = trial_steady_scenario(search->outlook, trial, error);
        if (search->scenario == NULL ||
            (trial->estimated_tps == 0 &&
             !trial_estimate(search->outlook, trial, search->scenario, error))) {
            return false;
        }
        search->shares = load_paced_shares(&trial->arena, reference);
        search->full_tps = trial->estimated_tps;
        return search_load(search, INFINITY, error);
    }
    if (!run_at(search, 0, &trial->result, error)) {
        return false;
    }
    const Judgement judgement = judge(search, &trial->result);
    trial->flaw = judgement.flaw;
    trial->trouble = judgement.trouble;
    const bool needs_rate =
        judgement.flaw == FLAW_NONE ? limits_a_rate(search->outlook) : judgement.eases;
    if (!needs_rate || !(trial->result.tps > 0)) {
        return true;
    }
    double *shares = ARENA_NEW(&trial->arena, double, reference->group_count);
    for (int32_t i = 0; i < reference->group_count; i++) {
        shares[i] = fmax(trial->result.groups[i].tps / trial->result.tps, 1e-9);
    }
    search->shares = shares;
    search->full_tps = trial->result.tps;
    trial->full_speed = trial->result;
    result_init(&trial->result);
    return search_load(search, 1, error);
}

/* Where the clients have a pace of their own, autovacuum need only keep up with that. */
static bool judge_vacuum(LoadSearch *search, Error *error)
{
    Trial *trial = search->trial;
    const Scenario *reference = search->outlook->reference;
    bool lags = trial_vacuum_lags(search->outlook, &trial->result);
    if (trial->flaw != FLAW_NONE || !lags) {
        return true;
    }
    double own_tps = 0;
    for (int32_t i = 0; i < reference->group_count; i++) {
        own_tps += group_paced_tps(&reference->groups[i]);
    }
    bool ok = true;
    if (is_paced(reference) && own_tps < trial->result.tps) {
        Result result;
        result_init(&result);
        search->shares = load_paced_shares(&trial->arena, reference);
        ok = run_at(search, own_tps, &result, error);
        lags = trial_vacuum_lags(search->outlook, &result);
        result_free(&result);
    }
    if (lags) {
        trial->flaw = FLAW_VACUUM;
        trial->trouble = "autovacuum cannot keep up with it, even at the highest cost limit";
    }
    return ok;
}

bool trial_simulate(const Outlook *outlook, Trial *trial, Error *error)
{
    LoadSearch search = {outlook, trial, NULL, NULL, 0};
    result_init(&trial->result);
    trial->is_simulated = true;

    const bool ran = find_capacity(&search, error) && judge_vacuum(&search, error);
    scenario_free(search.scenario);
    return ran || trial_note_refusal(trial, error);
}
