#include "study/migration/parts.h"

#include "base/interrupt.h"
#include "study/migration/retries.h"

#include <stdlib.h>
#include <string.h>

/* Of the steps of one family that block different scripts. */
enum { MAX_SAMPLES = 4 };

typedef struct {
    const Stage *stage;
    Arena *arena;
    Parts parts;
    Steps steps;
    int32_t *firsts; /* by part, in those steps */
    int32_t part_count;
} Round;

static void drop_first_waiting(Part *part)
{
    part->waiting_count--;
    memmove(part->waiting, part->waiting + 1, (size_t)part->waiting_count * sizeof(Recipe));
}

/* Whatever follows the last part with something to try has no bearing on it. */
static void list_steps(Round *round, Arena *scratch)
{
    round->steps = (Steps){0};
    round->part_count = 0;
    for (int32_t i = 0; i < round->parts.count; i++) {
        round->part_count = round->parts.items[i].waiting_count > 0 ? i + 1 : round->part_count;
    }
    for (int32_t i = 0; i < round->part_count; i++) {
        const Part *part = &round->parts.items[i];
        round->firsts[i] = round->steps.count;
        steps_add_all(scratch, &round->steps,
                      part->waiting_count > 0 ? part->waiting[0].steps : part->steps);
    }
}

static Harm harm_of_waiting(const Round *round, int32_t part, const Finding *findings)
{
    return harm_of(findings + round->firsts[part], round->parts.items[part].waiting[0].steps.count);
}

/* A recipe that the server refuses leaves later steps another schema, so only the first counts. */
static bool drop_refused(const Round *round, const Finding *findings)
{
    for (int32_t i = 0; i < round->part_count; i++) {
        Part *part = &round->parts.items[i];
        if (part->waiting_count > 0 && part->best.findings != NULL &&
            harm_of_waiting(round, i, findings).refused > 0) {
            drop_first_waiting(part);
            return true;
        }
    }
    return false;
}

/* Of a family's steps that block the same scripts, the longest stands for all. */
static void mark_family(const Finding *findings, int32_t count, int32_t family, bool *is_timed)
{
    int32_t samples[MAX_SAMPLES];
    int32_t sample_count = 0;
    for (int32_t i = 0; i < count; i++) {
        if (findings[i].step.family != family) {
            continue;
        }
        int32_t like = 0;
        while (like < sample_count &&
               strcmp(findings[samples[like]].blocks, findings[i].blocks) != 0) {
            like++;
        }
        if (like == sample_count && like < MAX_SAMPLES) {
            samples[sample_count++] = i;
        }
        like -= like == MAX_SAMPLES;
        samples[like] = findings[i].work_ms >= findings[samples[like]].work_ms ? i : samples[like];
    }
    for (int32_t i = 0; i < sample_count; i++) {
        is_timed[samples[i]] = true;
    }
}

static void mark_timed(const Finding *findings, int32_t count, bool *is_timed)
{
    int32_t families = 0;
    for (int32_t i = 0; i < count; i++) {
        const MigrationStep *step = &findings[i].step;
        is_timed[i] = step->family == 0 && !step->is_implied;
        families = step->family > families ? step->family : families;
    }
    for (int32_t family = 1; family <= families; family++) {
        mark_family(findings, count, family, is_timed);
    }
}

static void keep_the_better(const Round *round, int32_t position, const Finding *findings)
{
    Part *part = &round->parts.items[position];
    const Attempt attempt = {part->waiting[0], findings + round->firsts[position],
                             harm_of_waiting(round, position, findings)};
    if (part->best.findings == NULL ||
        harm_is_less(attempt.harm, part->best.harm, round->stage->tolerance_ms)) {
        part->best = attempt;
    }
}

/* Puts the recipe with retries in place of the one that was just tried, and adds its marks. */
static bool add_retries(const Round *round, Part *part, const Finding *findings,
                        const bool *was_timed, bool *is_timed)
{
    Recipe retrying;
    const Steps tried = part->waiting[0].steps;
    if (tried.items == part->steps.items ||
        !recipe_with_retries(round->arena, &part->waiting[0], findings, round->stage->tolerance_ms,
                             &retrying)) {
        return false;
    }
    for (int32_t i = 0, old = 0; i < retrying.steps.count; i++) {
        if (old < tried.count && retrying.steps.items[i].sql == tried.items[old].sql) {
            is_timed[i] = was_timed[old++];
        }
    }
    part->waiting[0] = retrying;
    return true;
}

/* At once, since the same statements in the same order need no new work on the schema. */
static bool simulate_retries(Round *round, Arena *scratch, const Finding *findings,
                             const bool *was_timed, Error *error)
{
    enum { MOST_STEPS_FOR_ONE = 4 };
    bool *is_timed = ARENA_NEW(scratch, bool, round->steps.count *MOST_STEPS_FOR_ONE);
    bool *retries = ARENA_NEW(scratch, bool, round->part_count);
    int32_t length = 0;
    bool has_any = false;
    for (int32_t i = 0; i < round->part_count; i++) {
        Part *part = &round->parts.items[i];
        retries[i] =
            part->waiting_count > 0 && add_retries(round, part, findings + round->firsts[i],
                                                   was_timed + round->firsts[i], is_timed + length);
        has_any |= retries[i];
        length += part->waiting_count > 0 ? part->waiting[0].steps.count : part->steps.count;
    }
    if (!has_any) {
        return true;
    }
    list_steps(round, scratch);
    findings = stage_run(round->stage, round->arena, round->steps, is_timed, error);
    for (int32_t i = 0; findings != NULL && i < round->part_count; i++) {
        if (retries[i]) {
            keep_the_better(round, i, findings);
        }
    }
    return findings != NULL;
}

static bool simulate_round(Round *round, Arena *scratch, const Finding *rehearsed, bool *is_timed,
                           Error *error)
{
    Part *parts = round->parts.items;
    for (int32_t i = 0; i < round->part_count; i++) {
        if (parts[i].waiting_count > 0) {
            mark_timed(rehearsed + round->firsts[i], parts[i].waiting[0].steps.count,
                       is_timed + round->firsts[i]);
        }
    }
    const Finding *findings = stage_run(round->stage, round->arena, round->steps, is_timed, error);
    for (int32_t i = 0; findings != NULL && i < round->part_count; i++) {
        if (parts[i].waiting_count > 0) {
            keep_the_better(round, i, findings);
        }
    }
    if (findings == NULL || !simulate_retries(round, scratch, findings, is_timed, error)) {
        return false;
    }
    for (int32_t i = 0; i < round->part_count; i++) {
        if (parts[i].waiting_count > 0) {
            drop_first_waiting(&parts[i]);
        }
        parts[i].waiting_count =
            parts[i].best.harm.verdict == VERDICT_SAFE ? 0 : parts[i].waiting_count;
    }
    return true;
}

static bool run_round(Round *round, Error *error)
{
    Arena scratch = {0};
    list_steps(round, &scratch);
    bool ran = interrupt_check(error);
    if (ran && round->part_count > 0) {
        bool *is_timed = ARENA_NEW(&scratch, bool, round->steps.count);
        const Finding *rehearsed = stage_run(round->stage, &scratch, round->steps, is_timed, error);
        ran = rehearsed != NULL && (drop_refused(round, rehearsed) ||
                                    simulate_round(round, &scratch, rehearsed, is_timed, error));
    }
    arena_free(&scratch);
    return ran;
}

bool parts_try(const Stage *stage, Arena *arena, Parts parts, Error *error)
{
    Round round = {stage, arena, parts, .firsts = NEW(int32_t, parts.count)};
    bool ran = true;
    do {
        ran = run_round(&round, error);
    } while (ran && round.part_count > 0);
    free(round.firsts);
    return ran;
}
