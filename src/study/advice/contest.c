#include "study/advice/contest.h"

#include "study/advice/families.h"
#include "study/parallel.h"

#include <math.h>

enum { BATCH = 6, MOST_CLIMBED = 3 };
/* Screening starts at about so many partitions, and goes on by at least that ratio. */
static const double STRIDE = 6;
/* The search gives up a ladder that falls to these shares of its own best, or of the plain table.
 */
static const double FALLEN_SHARE = 0.85;
static const double HOPELESS_SHARE = 0.5;
/* Past so many partitions, it goes on only while they gain. */
static const double MANY_LEAVES = 300;
/* An estimate of this share of the best capacity may still win. */
static const double IN_REACH = 0.75;
/* A narrow peak may lie between two screened rungs that have only this share. */
static const double PEAK_IN_REACH = 0.25;

static Candidate *add_candidate(Contest *contest, Layout layout)
{
    for (int32_t i = 0; i < contest->candidate_count; i++) {
        if (layouts_are_equal(contest->candidates[i]->last.layout, layout)) {
            return contest->candidates[i];
        }
    }
    Candidate *candidate = ARENA_NEW(&contest->arena, Candidate, 1);
    candidate->last.layout = layout;
    *ARENA_PUSH(&contest->arena, contest->candidates, contest->candidate_count) = candidate;
    return candidate;
}

static bool differ_only_in_count(Layout left, Layout right)
{
    return left.strategy == right.strategy && left.column == right.column && left.sub_count == 0 &&
           right.sub_count == 0;
}

/* Today's layout takes its place among those like it. */
static void add_ladder(Contest *contest, Family family)
{
    Arena *arena = &contest->arena;
    Ladder *ladder = ARENA_PUSH(arena, contest->ladders, contest->ladder_count);
    for (int32_t i = 0; i < family.count; i++) {
        *ARENA_PUSH(arena, ladder->rungs, ladder->count) =
            add_candidate(contest, family.layouts[i]);
    }
    const Layout today = contest->current->last.layout;
    if (family.count > 0 && differ_only_in_count(today, family.layouts[0]) &&
        ladder_position(ladder, contest->current) < 0) {
        (void)ARENA_PUSH(arena, ladder->rungs, ladder->count);
        int32_t at = ladder->count - 1;
        for (; at > 0 && ladder->rungs[at - 1]->last.layout.count > today.count; at--) {
            ladder->rungs[at] = ladder->rungs[at - 1];
        }
        ladder->rungs[at] = contest->current;
    }
}

/* Ranges keep their width, so there are fewer of them before the table has grown. */
static Layout layout_today(const Contest *contest, Layout later)
{
    const Table *table = outlook_table(&contest->today);
    Layout layout = later;
    if (interval_length_s(later.interval) > 0) {
        layout.count = layout_by_time(table, later.column, later.interval).count;
    } else if (later.strategy == PARTITION_RANGE) {
        const double share = table->columns[later.column].rule.distinct /
                             outlook_table(&contest->last)->columns[later.column].rule.distinct;
        layout.count = (int32_t)ceil(later.count * fmin(1, share));
    }
    return layout;
}

typedef struct {
    Contest *contest;
    Candidate **items;
    int32_t count;
} Batch;

static void batch_add(Batch *batch, Candidate *candidate)
{
    for (int32_t i = 0; i < batch->count; i++) {
        if (batch->items[i] == candidate) {
            return;
        }
    }
    if (!candidate->last.is_simulated) {
        *ARENA_PUSH(&batch->contest->arena, batch->items, batch->count) = candidate;
    }
}

static bool simulate_candidate(void *context, int32_t index, Error *error)
{
    const Batch *batch = context;
    const Contest *contest = batch->contest;
    Candidate *candidate = batch->items[index];
    if (!trial_simulate(&contest->last, &candidate->last, error)) {
        return false;
    }
    if (contest->today.reference == NULL || candidate->last.flaw == FLAW_REFUSED) {
        return true;
    }
    Trial *today = &candidate->today;
    today->is_kept = candidate->last.is_kept;
    today->layout = today->is_kept ? layout_of(outlook_table(&contest->today))
                                   : layout_today(contest, candidate->last.layout);
    /* They are to be set once. */
    settings_put_all(&today->arena, &today->mends, candidate->last.mends);
    return trial_simulate(&contest->today, today, error);
}

static bool batch_run(Batch *batch, Error *error)
{
    return parallel_run((Workers){batch->contest->threads, "simulating layouts"}, batch->count,
                        simulate_candidate, batch, error);
}

/* What it might carry at best. */
static double promise_tps(const Candidate *candidate)
{
    const Trial *trial = &candidate->last;
    return trial->estimated_tps > 0 || !trial->is_simulated
               ? trial->estimated_tps
               : fmax(0, trial_at_full_speed(trial)->tps);
}

static int32_t next_to_screen(const Ladder *ladder, int32_t after)
{
    const double leaves = after >= 0 ? layout_leaves(ladder->rungs[after]->last.layout) : 1;
    int32_t next = after + 1;
    while (next + 1 < ladder->count &&
           layout_leaves(ladder->rungs[next]->last.layout) < STRIDE * leaves) {
        next++;
    }
    return next;
}

typedef struct {
    Contest *contest;
    int32_t first;
} Screening;

static bool screen_ladder(void *context, int32_t index, Error *error)
{
    const Screening *screening = context;
    const Contest *contest = screening->contest;
    const Ladder *ladder = &contest->ladders[screening->first + index];
    double best_tps = 0;
    for (int32_t at = next_to_screen(ladder, -1); at < ladder->count;
         at = next_to_screen(ladder, at)) {
        Trial *trial = &ladder->rungs[at]->last;
        if (!trial->is_simulated && !trial_screen(&contest->last, trial, error)) {
            return false;
        }
        const double tps = promise_tps(ladder->rungs[at]);
        const double needed =
            layout_leaves(trial->layout) > MANY_LEAVES ? LEAST_TELLING_GAIN : FALLEN_SHARE;
        if (trial->flaw != FLAW_REFUSED &&
            (tps < needed * best_tps || tps < HOPELESS_SHARE * promise_tps(contest->plain))) {
            break;
        }
        best_tps = fmax(best_tps, tps);
    }
    return true;
}

static bool screen_from(Contest *contest, int32_t first, Error *error)
{
    Screening screening = {contest, first};
    return parallel_run((Workers){contest->threads, "screening layouts"},
                        contest->ladder_count - first, screen_ladder, &screening, error);
}

static Candidate *most_promising(const Ladder *ladder)
{
    Candidate *best = ladder->rungs[0];
    for (int32_t i = 1; i < ladder->count; i++) {
        best = promise_tps(ladder->rungs[i]) > promise_tps(best) ? ladder->rungs[i] : best;
    }
    return best;
}

/* A second level can pay only where a range of time and a hash each gain by themselves. */
static void add_two_levels(Contest *contest)
{
    const Candidate *by_time = NULL;
    const Candidate *by_value = NULL;
    const Ladder *times = NULL;
    for (int32_t i = 0; i < contest->ladder_count; i++) {
        const Candidate *own = most_promising(&contest->ladders[i]);
        const Layout layout = own->last.layout;
        const bool is_time = interval_length_s(layout.interval) > 0;
        const Candidate **best = is_time ? &by_time : &by_value;
        if ((is_time || layout.strategy != PARTITION_RANGE) &&
            promise_tps(own) > LEAST_TELLING_GAIN * promise_tps(contest->plain) &&
            (*best == NULL || promise_tps(own) > promise_tps(*best))) {
            *best = own;
            times = is_time ? &contest->ladders[i] : times;
        }
    }
    if (by_time == NULL || by_value == NULL) {
        return;
    }
    /* Its partitions multiply, so longer ranges may suit it better. */
    const int32_t at = ladder_position(times, by_time);
    const Layout tops[] = {by_time->last.layout, times->rungs[at > 1 ? at - 2 : 0]->last.layout};
    for (int32_t i = 0; i < (at > 0 ? 2 : 1); i++) {
        const Family family = family_of_two_levels(&contest->arena, outlook_table(&contest->last),
                                                   tops[i], by_value->last.layout.column);
        bool has_todays = false;
        for (int32_t j = 0; j < family.count; j++) {
            has_todays |= layouts_are_equal(family.layouts[j], contest->current->last.layout);
        }
        if (family.count > (has_todays ? 1 : 0)) {
            add_ladder(contest, family);
        }
    }
}

static double best_tps(const Contest *contest)
{
    double tps = 0;
    for (int32_t i = 0; i < contest->candidate_count; i++) {
        const Candidate *candidate = contest->candidates[i];
        if (candidate_worst(candidate)->flaw == FLAW_NONE) {
            tps = fmax(tps, candidate_tps(candidate));
        }
    }
    return tps;
}

/* The most promising rung that is still to be simulated, unless a better one kept its promise. */
static Candidate *next_finalist(const Ladder *ladder)
{
    const Candidate *leader = ladder_leader(ladder);
    const double known_tps =
        leader != NULL && candidate_worst(leader)->flaw == FLAW_NONE ? candidate_tps(leader) : 0;
    Candidate *best = NULL;
    for (int32_t i = 0; i < ladder->count; i++) {
        Candidate *rung = ladder->rungs[i];
        if (!rung->last.is_simulated && promise_tps(rung) > LEAST_TELLING_GAIN * known_tps &&
            (best == NULL || promise_tps(rung) > promise_tps(best))) {
            best = rung;
        }
    }
    return best;
}

/* The first batch is simulated however it compares, to show what the other ways would give. */
static bool simulate_finalists(Contest *contest, Error *error)
{
    for (bool is_first = true;; is_first = false) {
        const double least_tps = is_first ? 0 : IN_REACH * best_tps(contest);
        Batch batch = {contest, NULL, 0};
        for (int32_t taken = 0; taken < BATCH; taken++) {
            Candidate *best = NULL;
            for (int32_t i = 0; i < contest->ladder_count; i++) {
                Candidate *own = next_finalist(&contest->ladders[i]);
                if (own != NULL && promise_tps(own) > least_tps &&
                    ladder_position(&(Ladder){batch.items, batch.count}, own) < 0 &&
                    (best == NULL || promise_tps(own) > promise_tps(best))) {
                    best = own;
                }
            }
            if (best != NULL) {
                batch_add(&batch, best);
            }
        }
        if (batch.count == 0) {
            return true;
        }
        if (!batch_run(&batch, error)) {
            return false;
        }
    }
}

/* A flawed leader may have a sound neighbour, which could carry what it promised. */
static double ladder_hope_tps(const Ladder *ladder)
{
    const Candidate *leader = ladder_leader(ladder);
    if (leader == NULL) {
        return 0;
    }
    return candidate_worst(leader)->flaw == FLAW_NONE ? candidate_tps(leader)
                                                      : promise_tps(most_promising(ladder));
}

static bool is_worth_climbing(const Contest *contest, const Ladder *ladder)
{
    const double hope_tps = ladder_hope_tps(ladder);
    int32_t ahead = 0;
    for (int32_t i = 0; i < contest->ladder_count; i++) {
        ahead += ladder_hope_tps(&contest->ladders[i]) > hope_tps ? 1 : 0;
    }
    const double plain_tps =
        candidate_worst(contest->plain)->flaw == FLAW_NONE ? candidate_tps(contest->plain) : 0;
    return hope_tps > 0 &&
           (ahead == 0 || (ahead < MOST_CLIMBED && hope_tps > PEAK_IN_REACH * best_tps(contest) &&
                           hope_tps > plain_tps));
}

/* Screening skips rungs, so the peak may lie beside the leader. */
static bool climb(Contest *contest, Error *error)
{
    for (;;) {
        Batch batch = {contest, NULL, 0};
        for (int32_t i = 0; i < contest->ladder_count; i++) {
            const Ladder *ladder = &contest->ladders[i];
            if (!is_worth_climbing(contest, ladder)) {
                continue;
            }
            const int32_t at = ladder_position(ladder, ladder_leader(ladder));
            batch_add(&batch, ladder->rungs[at > 0 ? at - 1 : at]);
            batch_add(&batch, ladder->rungs[at + 1 < ladder->count ? at + 1 : at]);
        }
        if (batch.count == 0) {
            return true;
        }
        if (!batch_run(&batch, error)) {
            return false;
        }
    }
}

bool contest_run(Contest *contest, Error *error)
{
    contest->current = add_candidate(contest, layout_of(outlook_table(&contest->last)));
    contest->current->last.is_kept = true;
    contest->plain = add_candidate(contest, PLAIN_LAYOUT);
    Batch baselines = {contest, NULL, 0};
    batch_add(&baselines, contest->current);
    batch_add(&baselines, contest->plain);
    if (!batch_run(&baselines, error)) {
        return false;
    }
    const Trial *current = &contest->current->last;
    if (current->flaw == FLAW_REFUSED) {
        return error_set(error, ERROR_INPUT, "%s", current->trouble);
    }
    const Families families =
        families_for(&contest->arena, contest->last.reference, contest->last.table);
    contest->passed_over = families.passed_over;
    for (int32_t i = 0; i < families.count; i++) {
        add_ladder(contest, families.items[i]);
    }
    if (!requirements_apply(contest->last.requirements, &current->result, error) ||
        !screen_from(contest, 0, error)) {
        return false;
    }
    add_two_levels(contest);
    return screen_from(contest, families.count, error) && simulate_finalists(contest, error) &&
           climb(contest, error);
}

bool contest_find_range(Contest *contest, const Ladder *ladder, const Candidate *from, Error *error)
{
    for (;;) {
        Batch batch = {contest, NULL, 0};
        for (int32_t step = -1; step <= 1; step += 2) {
            for (int32_t at = ladder_position(ladder, from) + step; at >= 0 && at < ladder->count;
                 at += step) {
                Candidate *rung = ladder->rungs[at];
                batch_add(&batch, rung);
                if (!rung->last.is_simulated || !candidate_matches(rung, from)) {
                    break;
                }
            }
        }
        if (batch.count == 0) {
            return true;
        }
        if (!batch_run(&batch, error)) {
            return false;
        }
    }
}

void contest_free(Contest *contest)
{
    for (int32_t i = 0; i < contest->candidate_count; i++) {
        trial_free(&contest->candidates[i]->last);
        trial_free(&contest->candidates[i]->today);
    }
    scenario_free(contest->last.reference);
    scenario_free(contest->today.reference);
    arena_free(&contest->arena);
}
