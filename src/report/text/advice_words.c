#include "report/text/advice_words.h"

#include "base/date.h"
#include "report/text/advice_writer.h"
#include "report/text/rounding.h"
#include "study/diagnosis.h"

#include <math.h>
#include <string.h>

enum { MOST_SLOWDOWNS = 5 };

static const char *named(const Writer *writer, const Candidate *candidate)
{
    return layout_words(writer->arena, writer->table, candidate->last.layout);
}

static void write_ratio(Writer *writer, const Candidate *candidate, const Candidate *baseline,
                        const char *baseline_name)
{
    const Ratio ratio = candidate_ratio(candidate, baseline);
    text_printf(&writer->text, "%s times as much as %s (likely %s to %s)",
                rounded_to(ratio.value, ratio.value < 2 ? 3 : 2).text, baseline_name,
                rounded_down(ratio.low).text, rounded_up(ratio.high).text);
}

static void write_against(Writer *writer, const Candidate *other, const char *name)
{
    const Trial *trial = candidate_worst(other);
    if (trial->flaw == FLAW_NONE || trial->flaw == candidate_worst(writer->advice->best)->flaw) {
        text_append(&writer->text, other == writer->contest->plain ? "That is " : "It is ");
        write_ratio(writer, writer->advice->best, other, name);
        text_append(&writer->text, ". ");
    } else {
        text_printf(&writer->text, "With %s, %s. ", name, trial->trouble);
    }
}

static void write_capacity(Writer *writer, const char *subject)
{
    const Advice *advice = writer->advice;
    const Candidate *best = advice->best;
    Text *text = &writer->text;
    text_printf(text, "%s carries %s transactions a second", subject,
                rounded(best->last.result.tps).text);
    if (writer->contest->last.requirements.count > 0) {
        text_append(text, " within the requirements");
    }
    if (writer->contest->today.reference != NULL) {
        text_printf(text, " on %s", format_date(advice->until_s).text);
    }
    if (best->today.is_simulated && best->today.flaw <= FLAW_VACUUM) {
        text_printf(text, ", and %s today", rounded(best->today.result.tps).text);
    }
    text_append(text, ". ");
}

static void write_plain_verdict(Writer *writer)
{
    const Advice *advice = writer->advice;
    const Contest *contest = writer->contest;
    Text *text = &writer->text;
    text_printf(text, "Do not partition %s. ", writer->table->section);
    write_capacity(writer, "As a plain table it");
    const Candidate *rival = advice->rival;
    if (rival == NULL) {
        text_append(text, "No other layout could be tried. ");
    } else if (candidate_tps(rival) == 0) {
        text_append(text, "No layout with partitions meets the requirements. ");
    } else {
        text_printf(text, "The best other layout (%s) carries ", named(writer, rival));
        write_ratio(writer, rival, contest->plain, "that");
        text_append(text, candidate_tps(rival) > candidate_tps(contest->plain) &&
                                  candidate_ratio(rival, contest->plain).low <= 1
                              ? ", which is within the model's error. "
                              : ". ");
    }
    if (contest->current == contest->plain) {
        return;
    }
    end_paragraph(writer);
    const Trial *today = candidate_worst(contest->current);
    text_printf(text, "Today's layout (%s) ", named(writer, contest->current));
    if (candidate_matches(contest->current, contest->plain)) {
        text_append(text, "is as good within the model's error, so there is no need to undo it.");
    } else if (today->flaw != FLAW_NONE) {
        text_printf(text, "will not do: %s.", today->trouble);
    } else {
        text_append(text, "carries ");
        write_ratio(writer, contest->current, contest->plain, "the plain table");
        text_append(text, ".");
    }
}

static void write_verdict(Writer *writer)
{
    const Advice *advice = writer->advice;
    const Contest *contest = writer->contest;
    const Candidate *best = advice->best;
    Text *text = &writer->text;
    if (!advice_is_met(advice)) {
        text_printf(text, "No layout of %s will do. With %s, %s.", writer->table->section,
                    named(writer, best), candidate_worst(best)->trouble);
    } else if (best == contest->plain) {
        write_plain_verdict(writer);
    } else {
        text_printf(text, best == contest->current ? "Keep %s as it is: %s" : "Partition %s by %s",
                    writer->table->section, named(writer, best));
        if (best->today.is_simulated && best->today.layout.count != best->last.layout.count) {
            text_printf(text, " (%d partitions today)", best->today.layout.count);
        }
        text_append(text, ". ");
        write_capacity(writer, "The server then");
        if (contest->plain->last.flaw != FLAW_REFUSED) {
            write_against(writer, contest->plain, "a plain table");
        }
        if (contest->current != contest->plain && contest->current != best) {
            write_against(writer, contest->current, "today's layout");
        }
    }
    end_paragraph(writer);
}

static const char *phase_words(const char *phase)
{
    static const char *const WORDS[][2] = {
        {"plan", "planning"},
        {"lock", "taking locks"},
        {"execute", "execution"},
        {"statistics", "keeping statistics"},
        {"commit", "committing"},
        {"LWLock:LockManager", "the wait for the lock manager"},
        {"IO:DataFileRead", "reading from disk"},
        {"IO:DataFileWrite", "writing dirty pages"},
        {"IO:WALSync", "flushing WAL"},
        {"Kernel:FileOpen", "reopening files"},
        {"Kernel:PageFault", "growing the backends' memory"},
    };
    for (int32_t i = 0; i < LENGTH_OF(WORDS); i++) {
        if (strcmp(WORDS[i][0], phase) == 0) {
            return WORDS[i][1];
        }
    }
    return phase;
}

/* The part of a transaction's time that grows most. */
static void write_cause(Writer *writer, const Result *worse, const Result *best)
{
    TimeShare cause = {0};
    double most_ms = 0;
    for (int32_t i = 0; i < worse->phases.count; i++) {
        const TimeShare share = worse->phases.shares[i];
        const double added_ms = share.ms - time_split_ms(&best->phases, share.name);
        if (added_ms > most_ms && resource_find(share.name) != RESOURCE_BACKLOG &&
            resource_find(share.name) != RESOURCE_POOL) {
            most_ms = added_ms;
            cause = share;
        }
    }
    if (cause.name == NULL) {
        return;
    }
    text_printf(&writer->text, ": %s takes %s ms of a transaction instead of %s",
                phase_words(cause.name), rounded_to(cause.ms, 2).text,
                rounded_to(round(1e4 * time_split_ms(&best->phases, cause.name)) / 1e4, 2).text);
    if (strcmp(cause.name, "execute") == 0 &&
        worse->storage.buffer_reads > 1.5 * best->storage.buffer_reads + 0.1) {
        text_printf(&writer->text, ", as %s pages are not in shared_buffers instead of %s",
                    rounded_to(worse->storage.buffer_reads, 2).text,
                    rounded_to(round(1e2 * best->storage.buffer_reads) / 1e2, 2).text);
    }
}

static const char *count_words(const Writer *writer, const Candidate *candidate)
{
    const Layout layout = candidate->last.layout;
    const char *interval = interval_words(writer->arena, layout.interval);
    const Rounded count = rounded_count(layout.sub_count > 0 ? layout.sub_count : layout.count);
    return interval != NULL && layout.sub_count == 0
               ? arena_printf(writer->arena, "%s (%s each)", count.text, interval)
               : arena_string(writer->arena, count.text);
}

static void write_limit(Writer *writer, RangeEnd end, const char *side)
{
    if (end.outside == NULL || end.outside->last.flaw == FLAW_REFUSED) {
        return;
    }
    const Candidate *best = writer->advice->best;
    const Trial *trial = candidate_worst(end.outside);
    if (end.outside == writer->contest->plain) {
        text_append(&writer->text, "With none, ");
    } else {
        text_printf(&writer->text, "With %s%s, at %s, ", side,
                    best->last.layout.sub_count > 0 ? " subpartitions" : "",
                    count_words(writer, end.outside));
    }
    if (trial->flaw != candidate_worst(best)->flaw) {
        text_printf(&writer->text, "%s. ", trial->trouble);
        return;
    }
    text_printf(&writer->text, "the server carries %.0f%% less",
                floor(100 * (1 - candidate_ratio(end.outside, best).value)));
    write_cause(writer, trial_at_full_speed(trial), trial_at_full_speed(candidate_worst(best)));
    text_append(&writer->text, ". ");
}

static void write_range(Writer *writer)
{
    const Advice *advice = writer->advice;
    if (advice->fewer.inside == NULL || !advice_is_met(advice)) {
        return;
    }
    if (advice->fewer.inside != advice->more.inside) {
        text_printf(
            &writer->text, "Within the model's error, any count of %s from %s to %s is as good. ",
            advice->best->last.layout.sub_count > 0 ? "subpartitions" : "partitions",
            count_words(writer, advice->fewer.inside), count_words(writer, advice->more.inside));
    } else if (advice->ladder->count > 1) {
        text_append(&writer->text, "No other count that was tried is as good. ");
    }
    write_limit(writer, advice->fewer, "fewer");
    write_limit(writer, advice->more, "more");
    if (advice->more.outside == NULL && advice->ladder->count > 1) {
        text_append(&writer->text, "More were not tried.");
    }
    end_paragraph(writer);
}

static void write_slowdowns(Writer *writer)
{
    const Advice *advice = writer->advice;
    const bool is_plain = advice->best == writer->contest->plain;
    if (advice->best == writer->contest->current || !advice_is_met(advice) ||
        (is_plain && advice->slowdown_count == 0)) {
        return;
    }
    text_append(&writer->text, advice->slowdown_count == 0
                                   ? "No script gets more than a fifth slower than it is today"
                                   : "Slower than in today's layout, on an idle server: ");
    for (int32_t i = 0; i < advice->slowdown_count && i < MOST_SLOWDOWNS; i++) {
        const Slowdown *slowdown = &advice->slowdowns[i];
        text_printf(&writer->text, "%s%s, from %s to %s ms", i > 0 ? "; " : "", slowdown->script,
                    rounded_to(slowdown->before_ms, 2).text,
                    rounded_to(slowdown->after_ms, 2).text);
    }
    if (advice->slowdown_count > MOST_SLOWDOWNS) {
        text_printf(&writer->text, "; and %d more", advice->slowdown_count - MOST_SLOWDOWNS);
    }
    text_append(&writer->text, ".");
    end_paragraph(writer);
    if (advice->changes.count == 0 && !is_plain) {
        text_append(&writer->text, "No unique constraint or foreign key has to change.");
    }
    words_join(advice->changes, " ", &writer->text);
    end_paragraph(writer);
}

Words mend_words(Arena *arena, Settings mends)
{
    Words words = {0};
    for (int32_t i = 0; i < mends.count; i++) {
        words_add(arena, &words,
                  arena_printf(arena, "%s = %s", strchr(mends.items[i].key, '.') + 1,
                               mends.items[i].value));
    }
    return words;
}

static void write_needs(Writer *writer)
{
    const Advice *advice = writer->advice;
    const Trial *worst = candidate_worst(advice->best);
    Text *text = &writer->text;
    if (!advice_is_met(advice)) {
        return;
    }
    if (advice->mends.count > 0) {
        text_append(text, "To carry that much, the server needs ");
        words_join(mend_words(writer->arena, advice->mends), " and ", text);
        text_append(text, ". ");
    }
    if (worst->flaw == FLAW_VACUUM) {
        text_append(text, "Autovacuum cannot keep up in any layout that was tried, even at the "
                          "highest cost limit, so the capacity would not last. ");
    } else if (trial_vacuum_lags(&writer->contest->last, &worst->result)) {
        text_append(text,
                    "Autovacuum keeps up with the clients' own pace, but not with that capacity. ");
    }
    const double offered = offered_tps(advice->scenario);
    if (offered > worst->result.tps) {
        text_printf(text, "The clients send %s a second, which is more than that.",
                    rounded(offered).text);
    }
    end_paragraph(writer);
}

static void write_assumed_key(Writer *writer, int32_t column)
{
    if (column != NO_COLUMN && writer->advice->best != writer->contest->current &&
        column_is_assumed_unique(writer->table, column)) {
        const char *name = writer->table->columns[column].name;
        text_printf(&writer->text,
                    "This takes %s to have another value in each row. If it does not, set "
                    "%s.distinct.%s and ask again.",
                    name, writer->table->section, name);
        end_paragraph(writer);
    }
}

Words advice_sentences(Arena *arena, const Advice *advice)
{
    Writer writer = writer_for(arena, advice);
    write_verdict(&writer);
    if (advice->scenario->server.memory_bytes == 0) {
        text_append(&writer.text,
                    "The scenario gives no server.memory, so all data are taken to be cached, and "
                    "the main gain of partitions, fewer reads from disk, cannot show. Set "
                    "server.memory and ask again.");
        end_paragraph(&writer);
    }
    if (!advice->scenario->table_facts[advice->contest.last.table].has_stated_rows &&
        writer.table->is_from_ddl) {
        text_printf(&writer.text,
                    "The scenario does not say how large %s is, so it was taken to have %s rows. "
                    "Set %s.rows and ask again.",
                    writer.table->section, rounded_count(table_rows(writer.table)).text,
                    writer.table->section);
        end_paragraph(&writer);
    }
    write_assumed_key(&writer, advice->best->last.layout.column);
    write_assumed_key(&writer, advice->best->last.layout.sub_column);
    write_range(&writer);
    write_slowdowns(&writer);
    write_needs(&writer);
    return writer.paragraphs;
}
