#include "study/advice/candidate.h"

#include <math.h>

/* The error terms are those of unit costs, and cancel where both runs wait for the same disk. The
 * counts of pages err too, so at least this much of a gain is in doubt. */
static const double DOUBTED_SHARE = 0.25;
static const double LEAST_MATCHING_SHARE = 0.8;

static double trial_tps(const Trial *trial)
{
    return trial->is_simulated && trial->flaw <= FLAW_VACUUM ? trial->result.tps : 0;
}

const Trial *candidate_worst(const Candidate *candidate)
{
    const Trial *last = &candidate->last;
    const Trial *today = &candidate->today;
    /* A young table may be too short for ranges that suit it later. */
    if (!today->is_simulated || today->flaw == FLAW_REFUSED) {
        return last;
    }
    if (today->flaw != last->flaw) {
        return today->flaw > last->flaw ? today : last;
    }
    return trial_tps(today) < trial_tps(last) ? today : last;
}

double candidate_tps(const Candidate *candidate)
{
    return trial_tps(candidate_worst(candidate));
}

bool candidate_is_better(const Candidate *candidate, const Candidate *than)
{
    const Flaw own = candidate_worst(candidate)->flaw;
    const Flaw other = candidate_worst(than)->flaw;
    if (own != other) {
        return own < other;
    }
    if (candidate_tps(candidate) != candidate_tps(than)) {
        return candidate_tps(candidate) > candidate_tps(than);
    }
    return layout_leaves(candidate->last.layout) < layout_leaves(than->last.layout);
}

Ratio candidate_ratio(const Candidate *candidate, const Candidate *baseline)
{
    if (candidate_tps(candidate) == 0 || candidate_tps(baseline) == 0) {
        return (Ratio){NAN, NAN, NAN};
    }
    const Trial *own = candidate_worst(candidate);
    const Trial *other = candidate_worst(baseline);
    Ratio ratio = ratio_of_tps(&own->result, &other->result);
    /* Under a rate, tps is what was sent and has no error. That of full speed stands in for it. */
    const Ratio full = ratio_of_tps(trial_at_full_speed(own), trial_at_full_speed(other));
    const double least = candidate != baseline
                             ? fmax(LEAST_TELLING_GAIN, exp(DOUBTED_SHARE * fabs(log(ratio.value))))
                             : 1;
    ratio.low = fmin(ratio.low, ratio.value * fmin(1 / least, full.low / full.value));
    ratio.high = fmax(ratio.high, ratio.value * fmax(least, full.high / full.value));
    return ratio;
}

bool candidate_beats(const Candidate *candidate, const Candidate *other)
{
    const Flaw own = candidate_worst(candidate)->flaw;
    const Flaw others = candidate_worst(other)->flaw;
    return own != others ? own < others && own <= FLAW_VACUUM
                         : candidate_ratio(candidate, other).low > 1;
}

bool candidate_matches(const Candidate *own, const Candidate *best)
{
    return candidate_tps(own) > 0 && !candidate_beats(best, own) &&
           candidate_tps(own) >= LEAST_MATCHING_SHARE * candidate_tps(best);
}

Candidate *ladder_leader(const Ladder *ladder)
{
    Candidate *leader = NULL;
    for (int32_t i = 0; i < ladder->count; i++) {
        Candidate *rung = ladder->rungs[i];
        if (rung->last.is_simulated && (leader == NULL || candidate_is_better(rung, leader))) {
            leader = rung;
        }
    }
    return leader;
}

int32_t ladder_position(const Ladder *ladder, const Candidate *candidate)
{
    int32_t position = ladder->count - 1;
    while (position >= 0 && ladder->rungs[position] != candidate) {
        position--;
    }
    return position;
}
