#include "study/advice/advice.h"

#include "base/date.h"
#include "scenario/sql_names.h"
#include "study/advice/changes.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_SLOWDOWN = 1.2;
static const double SHARE_FOR_LESS_EFFORT = 0.9;
static const double FLAT_SHARE = 0.96;
static const double FARTHEST_HORIZON_S = 100 * 365.25 * SECONDS_PER_DAY;

static bool find_table(Arena *arena, const Scenario *scenario, const char *name, int32_t *table,
                       Error *error)
{
    const Schema *schema = &scenario->schema;
    const Origin origin = {.file = "--table"};
    Words sections = {0};
    for (int32_t i = 0; i < schema->table_count; i++) {
        words_add(arena, &sections, schema->tables[i].section);
    }
    NamedRelation relation = {.table = words_find(sections, name)};
    if (relation.table < 0 && !find_written_relation(arena, schema, name, &relation)) {
        error_record(error, ERROR_INPUT, origin, "the scenario has no table %.200s", name);
        error_suggest(error, sections, name);
        return false;
    }
    *table = relation.table;
    if (relation.partition > 0) {
        return error_at(error, ERROR_INPUT, origin, "%s is a partition; name its table, %s", name,
                        schema->tables[*table].section);
    }
    return scenario->table_facts[*table].is_used ||
           error_at(error, ERROR_INPUT, origin,
                    "no script uses %s, so no layout is better than another; add its statements "
                    "to the scenario",
                    name);
}

static bool look_ahead(Advice *advice, const char *until, Error *error)
{
    Contest *contest = &advice->contest;
    const double now_s = outlook_table(&contest->last)->calendar.now_s;
    if (!parse_date(until, &advice->until_s, error)) {
        error_prefix(error, "--until: ");
        return false;
    }
    const double later_s = SECONDS_PER_DAY * ceil((advice->until_s - now_s) / SECONDS_PER_DAY);
    if (later_s < 0 || later_s > FARTHEST_HORIZON_S) {
        return error_set(error, ERROR_INPUT,
                         "--until: the date must lie within 100 years after the scenario's own, "
                         "which is %s; run.date sets that",
                         format_date(now_s).text);
    }
    const Settings growth = holdings_later(&contest->arena, advice->scenario, later_s);
    if (growth.count == 0) {
        return true;
    }
    contest->today = contest->last;
    contest->last.growth = growth;
    contest->last.reference =
        scenario_resolve(contest->last.file, growth.items, growth.count, error);
    if (contest->last.reference == NULL) {
        error_prefix(error, "on %s: ", format_date(advice->until_s).text);
    }
    return contest->last.reference != NULL;
}

static const Candidate *leader_of(const Contest *contest, const Candidate *except)
{
    const Candidate *leader = NULL;
    for (int32_t i = 0; i < contest->candidate_count; i++) {
        const Candidate *own = contest->candidates[i];
        if (own->last.is_simulated && own->last.flaw != FLAW_REFUSED && own != except &&
            (leader == NULL || candidate_is_better(own, leader))) {
            leader = own;
        }
    }
    return leader;
}

static const Ladder *ladder_of(const Contest *contest, const Candidate *candidate)
{
    for (int32_t i = 0; i < contest->ladder_count; i++) {
        if (ladder_position(&contest->ladders[i], candidate) >= 0) {
            return &contest->ladders[i];
        }
    }
    return NULL;
}

/* How much it asks of whoever adopts it. Bounds that follow the key's values need watching. */
static int32_t effort_of(const Contest *contest, const Candidate *candidate)
{
    const Layout layout = candidate->last.layout;
    if (candidate == contest->current) {
        return 0;
    }
    const bool follows_values =
        layout.strategy != PARTITION_HASH && interval_length_s(layout.interval) == 0;
    return 1 + (follows_values ? 1 : 0) + (layout.sub_count > 0 ? 2 : 0) +
           (layout_weakens_uniqueness(outlook_table(&contest->last), layout) ? 4 : 0);
}

static bool is_eligible(const Contest *contest, const Candidate *own, const Candidate *leader)
{
    return own->last.is_simulated && candidate_beats(own, contest->plain) &&
           candidate_matches(own, leader) &&
           candidate_tps(own) >= SHARE_FOR_LESS_EFFORT * candidate_tps(leader);
}

/* Of those that the model cannot tell from the leader, the one that takes the least effort; and
 * where its curve is flat, the count at which that begins. */
static const Candidate *choose(const Contest *contest)
{
    const Candidate *leader = leader_of(contest, NULL);
    const Candidate *best = NULL;
    for (int32_t i = 0; i < contest->candidate_count; i++) {
        const Candidate *own = contest->candidates[i];
        const int32_t saved = best != NULL ? effort_of(contest, best) - effort_of(contest, own) : 1;
        if (is_eligible(contest, own, leader) &&
            (saved > 0 || (saved == 0 && candidate_is_better(own, best)))) {
            best = own;
        }
    }
    if (best == NULL) {
        return contest->plain->last.flaw != FLAW_REFUSED ? contest->plain : leader;
    }
    const Ladder *ladder = best != contest->current ? ladder_of(contest, best) : NULL;
    for (int32_t i = 0; ladder != NULL && i < ladder->count; i++) {
        if (is_eligible(contest, ladder->rungs[i], leader) &&
            candidate_tps(ladder->rungs[i]) >= FLAT_SHARE * candidate_tps(best)) {
            return ladder->rungs[i];
        }
    }
    return best;
}

static RangeEnd range_end(const Advice *advice, int32_t step)
{
    const Ladder *ladder = advice->ladder;
    RangeEnd end = {advice->best, NULL};
    for (int32_t at = ladder_position(ladder, advice->best) + step; at >= 0 && at < ladder->count;
         at += step) {
        const Candidate *rung = ladder->rungs[at];
        if (rung->last.flaw == FLAW_REFUSED) {
            continue;
        }
        if (!rung->last.is_simulated || !candidate_matches(rung, advice->best)) {
            end.outside = rung->last.is_simulated ? rung : NULL;
            return end;
        }
        end.inside = rung;
    }
    const bool has_one_level = advice->best->last.layout.sub_count == 0;
    end.outside = step < 0 && has_one_level ? advice->contest.plain : NULL;
    return end;
}

static bool decide(Advice *advice, Error *error)
{
    Contest *contest = &advice->contest;
    /* The search for a range may come upon a better layout. */
    for (const Candidate *before = NULL; (advice->best = choose(contest)) != before;
         before = advice->best) {
        advice->ladder = ladder_of(contest, advice->best);
        if (advice->ladder != NULL &&
            !contest_find_range(contest, advice->ladder, advice->best, error)) {
            return false;
        }
    }
    advice->rival = leader_of(contest, contest->plain);
    if (advice->ladder != NULL) {
        advice->fewer = range_end(advice, -1);
        advice->more = range_end(advice, 1);
    } else {
        advice->ladder = ladder_of(contest, advice->rival);
    }
    return true;
}

static void rank(Advice *advice)
{
    Contest *contest = &advice->contest;
    const Candidate **ranked =
        ARENA_NEW(&contest->arena, const Candidate *, contest->candidate_count);
    ranked[advice->ranked_count++] = advice->best;
    for (int32_t i = 0; i < contest->candidate_count; i++) {
        const Candidate *own = contest->candidates[i];
        if (!own->last.is_simulated || own->last.flaw == FLAW_REFUSED || own == advice->best) {
            continue;
        }
        int32_t at = advice->ranked_count++;
        for (; at > 1 && candidate_is_better(own, ranked[at - 1]); at--) {
            ranked[at] = ranked[at - 1];
        }
        ranked[at] = own;
    }
    advice->ranked = ranked;
}

/* A rare script may not have run, but its work is known. */
static double script_ms(const ScriptResult *script)
{
    double ms = 0;
    for (int32_t i = 0; i < script->phases.count; i++) {
        ms += script->phases.shares[i].ms;
    }
    return isnan(script->throughput.latency_ms) ? ms : script->throughput.latency_ms;
}

static int compare_slowdowns(const void *left, const void *right)
{
    const Slowdown *a = left;
    const Slowdown *b = right;
    const double difference = b->after_ms / b->before_ms - a->after_ms / a->before_ms;
    return (difference > 0) - (difference < 0);
}

static bool find_slowdowns(Advice *advice, Error *error)
{
    Contest *contest = &advice->contest;
    Result before = {0};
    Result after = {0};
    const bool ran =
        trial_simulate_alone(&contest->last, &contest->current->last, &before, error) &&
        trial_simulate_alone(&contest->last, &advice->best->last, &after, error);
    for (int32_t i = 0; ran && i < before.script_count; i++) {
        const Slowdown slowdown = {advice->scenario->scripts[i].name, script_ms(&before.scripts[i]),
                                   script_ms(&after.scripts[i])};
        if (slowdown.before_ms > 0 && slowdown.after_ms > LEAST_SLOWDOWN * slowdown.before_ms) {
            *ARENA_PUSH(&contest->arena, advice->slowdowns, advice->slowdown_count) = slowdown;
        }
    }
    if (advice->slowdown_count > 1) {
        qsort(advice->slowdowns, (size_t)advice->slowdown_count, sizeof(Slowdown),
              compare_slowdowns);
    }
    result_free(&before);
    result_free(&after);
    return ran;
}

static bool describe_best(Advice *advice, Error *error)
{
    Contest *contest = &advice->contest;
    const Candidate *best = advice->best;
    const bool suits_today = best->today.is_simulated && best->today.flaw != FLAW_REFUSED;
    const Trial *trial = suits_today ? &best->today : &best->last;
    const Outlook *outlook = suits_today ? &contest->today : &contest->last;
    advice->mends = trial->mends;
    advice->built = trial_scenario(outlook, trial, BOUNDS_BY_CALENDAR, error);
    if (advice->built == NULL || best == contest->current) {
        return advice->built != NULL;
    }
    advice->changes = layout_changes(&contest->arena, outlook->reference, advice->built,
                                     outlook->table, trial->layout);
    return find_slowdowns(advice, error);
}

bool advice_find(const ScenarioFile *file, AdviceQuestion question, int32_t threads, Advice *advice,
                 Error *error)
{
    *advice = (Advice){.contest = {.last.file = file, .threads = threads}, .until_s = NAN};
    Contest *contest = &advice->contest;
    Outlook *outlook = &contest->last;
    if (!requirements_parse(&contest->arena, question.conditions, &outlook->requirements, error)) {
        return false;
    }
    advice->scenario = outlook->reference = scenario_resolve(file, NULL, 0, error);
    if (advice->scenario == NULL ||
        !find_table(&contest->arena, advice->scenario, question.table, &outlook->table, error) ||
        (question.until != NULL && !look_ahead(advice, question.until, error)) ||
        !contest_run(contest, error) || !decide(advice, error)) {
        return false;
    }
    rank(advice);
    return describe_best(advice, error);
}

bool advice_is_met(const Advice *advice)
{
    return candidate_worst(advice->best)->flaw <= FLAW_VACUUM;
}

void advice_free(Advice *advice)
{
    scenario_free(advice->built);
    contest_free(&advice->contest);
}
