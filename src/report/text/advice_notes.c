#include "report/text/advice_words.h"

#include "base/date.h"
#include "report/text/advice_writer.h"
#include "report/text/rounding.h"

#include <math.h>

enum { FAR_ABOVE_PACE = 3 };

static void note_horizon(Writer *writer)
{
    const Advice *advice = writer->advice;
    const int32_t position = writer->contest->last.table;
    const double rows = table_rows(&advice->scenario->schema.tables[position]);
    if (isnan(advice->until_s)) {
        return;
    }
    if (table_rows(writer->table) > rows) {
        text_printf(&writer->text, "By %s, %s grows from %s to %s rows. The load stays the same.",
                    format_date(advice->until_s).text, writer->table->section, rounded(rows).text,
                    rounded(table_rows(writer->table)).text);
    } else if (table_rows_per_day(advice->scenario, position) == 0) {
        text_printf(&writer->text,
                    "Nothing says how fast %s grows, so --until leaves it as it is. Give it a "
                    "span and rows_per_day, or give the clients that insert a rate.",
                    writer->table->section);
    } else if (writer->table->calendar.retention_s > 0) {
        text_printf(&writer->text, "Retention keeps %s at today's size.", writer->table->section);
    }
    end_paragraph(writer);
}

/* The table keeps its size at any load. */
static void note_pace(Writer *writer)
{
    const Advice *advice = writer->advice;
    const Trial *best = &advice->best->last;
    const int32_t table = writer->contest->last.table;
    const double own_per_day = table_rows_per_day(advice->scenario, table);
    double per_day = 0;
    for (int32_t i = 0; i < best->result.script_count; i++) {
        per_day += SECONDS_PER_DAY * fmax(0, best->result.scripts[i].throughput.tps) *
                   script_inserted_rows(&advice->scenario->scripts[i], table);
    }
    if (interval_length_s(best->layout.interval) > 0 && own_per_day > 0 &&
        per_day > FAR_ABOVE_PACE * own_per_day) {
        text_printf(&writer->text,
                    "That capacity is for peaks. Kept up all day, it would add %s times the rows "
                    "that %s gains now, and the larger partitions would carry less.",
                    rounded_to(per_day / own_per_day, 2).text, writer->table->section);
        end_paragraph(writer);
    }
}

static void note_bounds(Writer *writer)
{
    const Candidate *best = writer->advice->best;
    if (best != writer->contest->current && writer->table->is_from_ddl &&
        interval_length_s(best->last.layout.interval) > 0) {
        text_append(&writer->text, "New ranges of time are judged with the newest partition full. "
                                   "While that fills, partsim run may give more.");
        end_paragraph(writer);
    }
}

static void note_refusals(Writer *writer)
{
    const Contest *contest = writer->contest;
    const Candidate *first = NULL;
    int32_t count = 0;
    for (int32_t i = 0; i < contest->candidate_count; i++) {
        if (contest->candidates[i]->last.flaw == FLAW_REFUSED) {
            first = count++ == 0 ? contest->candidates[i] : first;
        }
    }
    if (first != NULL) {
        text_printf(&writer->text, "%d layout%s could not be tried, such as %s: %s. ", count,
                    count == 1 ? "" : "s",
                    layout_words(writer->arena, writer->table, first->last.layout),
                    first->last.trouble);
    }
    if (contest->passed_over.count > 0) {
        text_append(&writer->text, "These columns are filtered on least, and were not tried: ");
        words_join(contest->passed_over, ", ", &writer->text);
        text_append(&writer->text, ".");
    }
    end_paragraph(writer);
}

static void note_workload(Writer *writer)
{
    const Scenario *scenario = writer->advice->scenario;
    Words latest = {0};
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        if (scenario->scripts[i].distribution.kind == DISTRIBUTION_LATEST) {
            words_add(writer->arena, &latest, scenario->scripts[i].name);
        }
    }
    if (latest.count > 0) {
        text_append(&writer->text, "In every layout, distribution = latest (");
        words_join(latest, ", ", &writer->text);
        text_append(&writer->text, writer->contest->current == writer->contest->plain
                                       ? ") draws from all rows, as it does in today's plain "
                                         "table. To read recent rows, compare with now(). "
                                       : ") draws from today's newest partition. ");
    }
    if (scenario->event_count > 0) {
        text_append(&writer->text, "The scenario's events were left out.");
    }
    end_paragraph(writer);
}

Words advice_notes(Arena *arena, const Advice *advice)
{
    Writer writer = writer_for(arena, advice);
    int32_t screened = 0;
    for (int32_t i = 0; i < advice->contest.candidate_count; i++) {
        const Trial *trial = &advice->contest.candidates[i]->last;
        screened += !trial->is_simulated && trial->estimated_tps > 0 ? 1 : 0;
    }
    if (screened > 0) {
        text_printf(&writer.text, "The analytic model ruled out %d more layout%s.", screened,
                    screened == 1 ? "" : "s");
        end_paragraph(&writer);
    }
    note_horizon(&writer);
    note_bounds(&writer);
    note_pace(&writer);
    note_refusals(&writer);
    note_workload(&writer);
    const char *extrapolated = advice->best->last.result.extrapolated;
    if (extrapolated != NULL) {
        text_printf(&writer.text, "Outside the validated range: %s.", extrapolated);
        end_paragraph(&writer);
    }
    return writer.paragraphs;
}
