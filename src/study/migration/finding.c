#include "study/migration/finding.h"

#include "base/number.h"

#include <math.h>

/* Stalls that differ by less than this share may differ by chance. */
static const double LEAST_CLEAR_CHANGE = 0.2;

const char *verdict_name(Verdict verdict)
{
    static const char *const NAMES[VERDICT_COUNT] = {"safe", "risky", "unknown", "stalls", "fails"};
    return NAMES[verdict];
}

const char *duration_words(Arena *arena, double duration_ms)
{
    static const struct {
        double from_ms;
        double unit_ms;
        const char *name;
    } UNITS[] = {{7200e3, 3600e3, "h"}, {120e3, 60e3, "min"}, {999.5, 1e3, "s"}, {0, 1, "ms"}};
    for (int32_t i = 0; i < LENGTH_OF(UNITS); i++) {
        if (duration_ms >= UNITS[i].from_ms) {
            const double figure = duration_ms / UNITS[i].unit_ms;
            return arena_printf(
                arena, "%s %s",
                format_significant(round(figure * 100) / 100, figure < 10 ? 2 : 3).text,
                UNITS[i].name);
        }
    }
    return "-";
}

double finding_wait_ms(const Finding *finding)
{
    return fmax(finding->alone.stall_ms, finding->blocked_ms);
}

static bool impact_fails(const Impact *impact)
{
    return impact->failure != FAILURE_NONE || impact->errors > 0;
}

static const char *status_of(const Finding *finding, const Impact *impact)
{
    if (finding->refusal != NULL || finding->breaks_why != NULL || impact_fails(impact)) {
        return status_name(STATUS_FAILING);
    }
    if (finding->unmodelled != NULL) {
        return "unmodelled";
    }
    return status_name(isinf(impact->recovery_ms) ? STATUS_OVERLOADED : STATUS_OK);
}

static void describe_failure(const Finding *finding, const Impact *impact, Text *text)
{
    if (impact->failure == FAILURE_LOCK_TABLE_FULL) {
        text_printf(text,
                    "fails with \"%s\": its transaction needs %.0f entries of the lock table, "
                    "which has room for %.0f, and clients need some too",
                    failure_words(impact->failure), finding->own_lock_entries,
                    finding->lock_table_capacity);
    } else if (impact->failure != FAILURE_NONE) {
        text_printf(text, "fails with a %s", failure_words(impact->failure));
        if (impact->attempts > 1) {
            text_printf(text, ", in the last of %.0f attempts", impact->attempts);
        }
        if (impact->remains != NULL) {
            text_printf(text, "; %s", impact->remains);
        }
    } else {
        text_printf(text, "makes %.0f of the clients' transactions fail", impact->errors);
    }
}

static void add_sentence(Text *text, const char *lead, const char *sentence)
{
    if (sentence != NULL) {
        text_printf(text, "%s%c%s%s ", lead,
                    *lead == '\0' && *sentence >= 'a' && *sentence <= 'z' ? *sentence - 'a' + 'A'
                                                                          : *sentence,
                    sentence + 1, ends_with(sentence, ".") || ends_with(sentence, "?") ? "" : ".");
    }
}

static void describe_stall(Arena *arena, const Finding *finding, double tolerance_ms, Text *text)
{
    const Impact *alone = &finding->alone;
    if (alone->stall_ms <= tolerance_ms) {
        text_printf(text,
                    "No client waited for long in the simulation, but one that it blocks could "
                    "wait %s. ",
                    duration_words(arena, finding->blocked_ms));
        return;
    }
    text_printf(text, "Clients wait %s", duration_words(arena, alone->stall_ms));
    if (alone->backlog >= 2) {
        text_printf(text, ", and %.0f transactions pile up", alone->backlog);
    }
    text_append(text, isinf(alone->recovery_ms) ? ", which the server never works off. " : ". ");
}

static bool hurts_more_behind(const Finding *finding, double tolerance_ms)
{
    return finding->behind.stall_ms > tolerance_ms &&
           finding->behind.stall_ms > finding->alone.stall_ms * (1 + LEAST_CLEAR_CHANGE);
}

static void describe_behind(Arena *arena, const Finding *finding, double tolerance_ms, Text *text)
{
    const char *other =
        finding->behind_script != NULL ? finding->behind_script : "the longest transaction";
    if (impact_fails(&finding->behind) && !impact_fails(&finding->alone)) {
        text_printf(text, "If it arrives behind %s, it ", other);
        describe_failure(finding, &finding->behind, text);
        text_append(text, ". ");
    }
    if (hurts_more_behind(finding, tolerance_ms)) {
        text_printf(text, "If it arrives behind %s, clients wait %s. ", other,
                    duration_words(arena, finding->behind.stall_ms));
    }
}

static Verdict verdict_of(const Finding *finding, double tolerance_ms)
{
    if (finding->refusal != NULL || finding->breaks_why != NULL || impact_fails(&finding->alone)) {
        return VERDICT_FAILS;
    }
    if (finding_wait_ms(finding) > tolerance_ms || isinf(finding->alone.recovery_ms)) {
        return VERDICT_STALLS;
    }
    if (finding->unmodelled != NULL) {
        return VERDICT_UNKNOWN;
    }
    return finding->behind.stall_ms > tolerance_ms || impact_fails(&finding->behind) ? VERDICT_RISKY
                                                                                     : VERDICT_SAFE;
}

void finding_judge(Arena *arena, Finding *finding, double tolerance_ms)
{
    finding->alone.status = status_of(finding, &finding->alone);
    finding->behind.status = status_of(finding, &finding->behind);
    finding->verdict = verdict_of(finding, tolerance_ms);
    finding->verdict_name = verdict_name(finding->verdict);
    if (finding->verdict == VERDICT_SAFE) {
        return;
    }
    Text text = {0};
    add_sentence(&text, "The server would refuse it: ", finding->refusal);
    add_sentence(&text, "", finding->breaks_why);
    add_sentence(&text, "Not modelled: ", finding->unmodelled);
    if (impact_fails(&finding->alone)) {
        text_append(&text, "It ");
        describe_failure(finding, &finding->alone, &text);
        text_append(&text, ". ");
    }
    if (finding_wait_ms(finding) > tolerance_ms) {
        describe_stall(arena, finding, tolerance_ms, &text);
    } else if (isinf(finding->alone.recovery_ms)) {
        text_append(&text, "The server does not keep up with its clients afterwards. ");
    }
    describe_behind(arena, finding, finding->verdict == VERDICT_RISKY ? 0 : tolerance_ms, &text);
    if (text.length == 0) {
        text_printf(&text, "Clients may wait %s. ",
                    duration_words(arena, finding->behind.stall_ms));
    }
    finding->reason = arena_trimmed(arena, text_string(&text), text.length);
    text_free(&text);
}

static Harm harm_of_one(const Finding *finding)
{
    const Impact *alone = &finding->alone;
    return (Harm){
        .verdict = finding->verdict,
        .duration_ms = fmax(0, isnan(alone->duration_ms) ? finding->work_ms : alone->duration_ms),
        .stall_ms = finding_wait_ms(finding),
        .behind_stall_ms = fmax(finding->behind.stall_ms, finding->blocked_ms),
        .backlog = alone->backlog,
        .locks = finding->locks,
        .lock_table_need = finding->lock_table_need,
        .refused = finding->refusal != NULL,
        .unmodelled = finding->unmodelled != NULL,
        .breaking = finding->breaks_why != NULL,
        .fails = impact_fails(alone),
        .fails_behind = impact_fails(&finding->behind),
        .overflows = alone->failure == FAILURE_LOCK_TABLE_FULL ||
                     finding->behind.failure == FAILURE_LOCK_TABLE_FULL,
    };
}

Harm harm_of_both(Harm one, Harm other)
{
    return (Harm){
        .verdict = one.verdict > other.verdict ? one.verdict : other.verdict,
        .duration_ms = one.duration_ms + other.duration_ms,
        .stall_ms = fmax(one.stall_ms, other.stall_ms),
        .behind_stall_ms = fmax(one.behind_stall_ms, other.behind_stall_ms),
        .backlog = fmax(one.backlog, other.backlog),
        .locks = fmax(one.locks, other.locks),
        .lock_table_need = fmax(one.lock_table_need, other.lock_table_need),
        .refused = one.refused + other.refused,
        .unmodelled = one.unmodelled + other.unmodelled,
        .breaking = one.breaking + other.breaking,
        .fails = one.fails || other.fails,
        .fails_behind = one.fails_behind || other.fails_behind,
        .overflows = one.overflows || other.overflows,
    };
}

Harm harm_of(const Finding *findings, int32_t count)
{
    Harm harm = {0};
    for (int32_t i = 0; i < count; i++) {
        harm = harm_of_both(harm, harm_of_one(&findings[i]));
    }
    return harm;
}

static bool is_clearly_longer(double stall_ms, double other_ms, double tolerance_ms)
{
    return stall_ms > tolerance_ms && stall_ms * (1 - LEAST_CLEAR_CHANGE) > other_ms;
}

bool harm_is_less(Harm after, Harm before, double tolerance_ms)
{
    if (after.refused > 0 || after.fails || after.unmodelled > before.unmodelled ||
        after.breaking > before.breaking) {
        return false;
    }
    if (before.refused > 0 || before.fails) {
        return true;
    }
    const double worst_after_ms = fmax(after.stall_ms, after.behind_stall_ms);
    const double worst_before_ms = fmax(before.stall_ms, before.behind_stall_ms);
    if ((after.fails_behind && !before.fails_behind) ||
        is_clearly_longer(after.stall_ms, before.stall_ms, tolerance_ms) ||
        is_clearly_longer(worst_after_ms, worst_before_ms, tolerance_ms)) {
        return false;
    }
    return (before.fails_behind && !after.fails_behind) ||
           is_clearly_longer(before.stall_ms, after.stall_ms, tolerance_ms) ||
           is_clearly_longer(worst_before_ms, worst_after_ms, tolerance_ms);
}
