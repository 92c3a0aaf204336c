#include "import/script_sections.h"

#include "base/ini.h"
#include "base/interrupt.h"
#include "base/number.h"
#include "import/causes.h"
#include "import/hidden_values.h"
#include "import/ini_text.h"
#include "import/left_out.h"
#include "import/statement_kind.h"
#include "import/statement_text.h"
#include "import/trial.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A rare scan of every partition is what import must not miss. */
static const double NOTABLE_TIME_SHARE = 0.02;
/* Tools such as pg_dump read the catalogs now and then; an application does so more often. */
static const double TOOLS_CALL_SHARE = 0.01;
/* pgbench runs at most 128 scripts: so many are taken for their calls, and as many for their time.
 */
enum { MOST_OF_EACH = 60 };

typedef struct {
    ImportDraft *draft;
    ImportedScripts *imported;
    ScriptTrial *trials; /* of those */
    int32_t trial_count;
    RecordedKind *kinds; /* by statement */
    double total_calls;
    double total_ms;
    Words guessed_ranges; /* the scripts that have one */
} ScriptWriter;

static TableSection *section_of(const ImportDraft *draft, int32_t table)
{
    for (int32_t i = 0; i < draft->table_count; i++) {
        if (draft->tables[i].table == table) {
            return &draft->tables[i];
        }
    }
    return NULL;
}

/* The first that the statement names, or else one behind it. NO_TABLE if it uses none. */
static int32_t main_table(const Scenario *scenario, const Statement *statement)
{
    for (int32_t i = 0; i < statement->entry_count; i++) {
        if (statement->entries[i]->kind == ENTRY_TABLE) {
            return statement->entries[i]->table_number;
        }
    }
    for (int32_t i = 0; i < scenario->schema.table_count; i++) {
        if (scenario->table_facts[i].is_used) {
            return i;
        }
    }
    return NO_TABLE;
}

static const char *why_unusable(const ImportDraft *draft, const Scenario *scenario, bool is_script)
{
    const Script *script = &scenario->scripts[0];
    if (!is_script && (script->statement_count != 1 || !statement_is_query(script->statements))) {
        return "It is not one query.";
    }
    for (int32_t i = 0; draft->has_choice && i < script->statement_count; i++) {
        for (int32_t j = 0; j < script->statements[i].entry_count; j++) {
            const RangeEntry *entry = script->statements[i].entries[j];
            if (entry->kind == ENTRY_TABLE && entry->table->partition_count > 1 &&
                section_of(draft, entry->table_number) == NULL) {
                return "It is on a partitioned table that --table does not name.";
            }
        }
    }
    return NULL;
}

/* Its first write, or else its first query of a table; NULL if it has neither. */
static const Statement *leading_statement(const Script *script)
{
    const Statement *leading = NULL;
    for (int32_t i = script->statement_count - 1; i >= 0; i--) {
        const Statement *statement = &script->statements[i];
        const bool outranks = leading == NULL || statement->kind != STATEMENT_SELECT ||
                              (leading->kind == STATEMENT_SELECT && statement->entry_count > 0);
        leading = statement_is_query(statement) && outranks ? statement : leading;
    }
    return leading;
}

static const char *name_for(ImportDraft *draft, const Scenario *scenario)
{
    static const char *const VERBS[] = {"select", "insert", "update", "delete", "merge"};
    Arena *arena = &draft->inventory->arena;
    const Statement *leading = leading_statement(&scenario->scripts[0]);
    const int32_t table = leading != NULL ? main_table(scenario, leading) : NO_TABLE;
    if (table == NO_TABLE) {
        return section_name(arena, &draft->names, "no_table");
    }
    const TableSection *section = section_of(draft, table);
    return section_name(
        arena, &draft->names,
        arena_printf(arena, "%s_%s", VERBS[leading->kind],
                     section != NULL ? section->name : scenario->schema.tables[table].name.name));
}

/* Marks the tables that the script uses, and returns whether the sizes of all are known. */
static bool mark_tables(ImportDraft *draft, const Scenario *scenario)
{
    bool knows_sizes = true;
    for (TableSection *at = draft->tables; at != draft->tables + draft->table_count; at++) {
        const TableFacts *facts = &scenario->table_facts[at->table];
        at->is_used = at->is_used || facts->is_used;
        knows_sizes = knows_sizes && (!facts->is_used || at->has_rows);
    }
    return knows_sizes;
}

static double time_ms(const RecordedStatement *statement)
{
    return statement->planning_ms + statement->execution_ms;
}

static WorkloadShare share_of(const ScriptWriter *writer, const RecordedStatement *statement)
{
    return (WorkloadShare){statement->calls / writer->total_calls,
                           writer->total_ms > 0 ? time_ms(statement) / writer->total_ms : NAN};
}

static void write_section(const ScriptTrial *trial, const ImportedScript *script, Text *text)
{
    const Agreement *agreement = &script->agreement;
    ini_write_header(text, "script", script->name);
    if (agreement->observed.execution_ms > 0) {
        write_comment(text,
                      "%.2f%% of the calls and %.2f%% of the time. A call took %s ms, and the "
                      "model gave %s ms before it was scaled.",
                      100 * script->share.calls, 100 * script->share.time,
                      format_significant(agreement->observed.execution_ms, 3).text,
                      format_significant(agreement->modelled.execution_ms, 3).text);
    }
    if (agreement->cause != NULL) {
        write_comment(text, "The model differs much from the server. The likely cause: %s.",
                      agreement->cause);
    }
    for (int32_t i = 0; i < trial->assumptions.count; i++) {
        write_comment(text, "%s", trial->assumptions.items[i]);
    }
    write_count(text, "weight", trial->statement->calls);
    for (int32_t i = 0; i < trial->keys.count; i++) {
        ini_write_entry(text, trial->keys.items[i], trial->values.items[i]);
    }
    text_append_char(text, '\n');
}

static ScriptTrial begin_trial(const ImportDraft *draft, const RecordedStatement *statement)
{
    Arena *arena = &draft->inventory->arena;
    ScriptTrial trial = {.arena = arena, .file = draft->trial, .statement = statement};
    script_trial_set(
        &trial, "sql",
        statement->is_script
            ? statement->sql
            : statement_text(arena, statement, draft->inventory->version, &trial.assumptions));
    for (const char *line = statement->keys; line != NULL && *line != '\0';) {
        const size_t length = strcspn(line, "\n");
        const char *equals = memchr(line, '=', length);
        if (*line == ';') {
            words_add(arena, &trial.assumptions, arena_trimmed(arena, line + 1, length - 1));
        } else if (equals != NULL) {
            script_trial_set(
                &trial, arena_trimmed(arena, line, (size_t)(equals - line)),
                arena_trimmed(arena, equals + 1, length - (size_t)(equals + 1 - line)));
        }
        line += length + (line[length] == '\n');
    }
    return trial;
}

/* Returns why the statement cannot be a script, or NULL once it is written. */
static const char *take_statement(ScriptWriter *writer, RecordedStatement *statement)
{
    ImportDraft *draft = writer->draft;
    Arena *arena = &draft->inventory->arena;
    ScriptTrial trial = begin_trial(draft, statement);
    Error error;
    Scenario *scenario = script_trial_resolve(&trial, &error);
    if (scenario == NULL) {
        return trial_cause(arena, &error);
    }
    const char *reason = why_unusable(draft, scenario, statement->is_script);
    if (reason == NULL) {
        ImportedScripts *imported = writer->imported;
        statement->section = name_for(draft, scenario);
        trial.knows_sizes = mark_tables(draft, scenario);
        trial.guesses_range = !statement->is_script && recover_hidden_values(&trial, scenario);
        if (trial.guesses_range) {
            words_add(arena, &writer->guessed_ranges, statement->section);
        }
        const ImportedScript script = {statement->section, share_of(writer, statement),
                                       anchor_script(&trial)};
        *ARENA_PUSH(arena, writer->trials, writer->trial_count) = trial;
        *ARENA_PUSH(arena, imported->scripts, imported->count) = script;
        imported->calls += statement->calls;
        imported->covered.calls += script.share.calls;
        imported->covered.time += script.share.time;
    }
    scenario_free(scenario);
    return reason;
}

/* Sets the kinds, and the totals of the statements that are the application's work. */
static void classify(ScriptWriter *writer)
{
    Inventory *inventory = writer->draft->inventory;
    double calls = 0;
    double transactions = 0;
    writer->kinds = ARENA_NEW(&inventory->arena, RecordedKind, inventory->statement_count);
    for (int32_t i = 0; i < inventory->statement_count; i++) {
        const RecordedStatement *statement = &inventory->statements[i];
        writer->kinds[i] = statement->is_script ? RECORDED_QUERY
                                                : recorded_kind(&inventory->schema, statement->sql);
        calls += writer->kinds[i] < RECORDED_BEGIN ? statement->calls : 0;
        transactions += writer->kinds[i] == RECORDED_BEGIN ? statement->calls : 0;
    }
    for (int32_t i = 0; i < inventory->statement_count; i++) {
        const RecordedStatement *statement = &inventory->statements[i];
        if (writer->kinds[i] == RECORDED_CATALOG_QUERY &&
            (statement->calls < TOOLS_CALL_SHARE * calls || statement->calls == 1)) {
            writer->kinds[i] = RECORDED_TOOL_QUERY;
        }
        writer->total_calls += writer->kinds[i] < RECORDED_BEGIN ? statement->calls : 0;
        writer->total_ms += writer->kinds[i] < RECORDED_BEGIN ? time_ms(statement) : 0;
    }
    writer->total_calls += inventory->unlisted.calls;
    writer->total_ms += time_ms(&inventory->unlisted);
    if (transactions > TOOLS_CALL_SHARE * calls && transactions > 1) {
        inventory_warn(inventory,
                       "the application groups statements into transactions, whose locks add up, "
                       "but here each statement is a transaction of its own; --log recovers them");
    }
}

/* The time that the statements which take most of it exceed. */
static double notable_time_ms(const ScriptWriter *writer)
{
    const Inventory *inventory = writer->draft->inventory;
    double *times = NEW(double, inventory->statement_count + MOST_OF_EACH + 1);
    for (int32_t i = 0; i < inventory->statement_count; i++) {
        times[i] = writer->kinds[i] == RECORDED_QUERY ? time_ms(&inventory->statements[i]) : 0;
    }
    gsl_sort(times, 1, (size_t)inventory->statement_count + MOST_OF_EACH + 1);
    const double notable_ms = times[inventory->statement_count];
    free(times);
    return notable_ms;
}

static const char *why_no_query(RecordedKind kind)
{
    switch (kind) {
    case RECORDED_HIDDEN:
        return "These are other roles' statements, which this role may not see; grant it "
               "pg_read_all_stats.";
    case RECORDED_CATALOG_QUERY:
        return "It reads only the system catalogs.";
    case RECORDED_UTILITY:
        return "It is not a query. Maintenance belongs in an [event] section.";
    default:
        return NULL;
    }
}

static void warn_of_guessed_ranges(const ScriptWriter *writer)
{
    if (writer->guessed_ranges.count > 0) {
        Text names = {0};
        words_join(writer->guessed_ranges, ", ", &names);
        inventory_warn(
            writer->draft->inventory,
            "the range on a partition key is a guess in %s, and decides how many partitions "
            "are locked; correct range_share there, or import from a log",
            text_string(&names));
        text_free(&names);
    }
}

bool write_scripts(ImportDraft *draft, int32_t most, Text *text, ImportedScripts *imported,
                   Error *error)
{
    Inventory *inventory = draft->inventory;
    *imported = (ImportedScripts){0};
    ScriptWriter writer = {.draft = draft, .imported = imported};
    classify(&writer);
    const double notable_ms =
        most > 0 ? NOTABLE_TIME_SHARE * writer.total_ms : notable_time_ms(&writer);
    LeftOut *left = NULL;
    int32_t left_count = 0;
    for (int32_t i = 0; i < inventory->statement_count && interrupt_check(error); i++) {
        RecordedStatement *statement = &inventory->statements[i];
        if (writer.kinds[i] >= RECORDED_BEGIN) {
            continue;
        }
        /* What ran once beside a workload is its set-up. */
        const bool recurs =
            statement->is_script || statement->calls > 1 || inventory->statements[0].calls < 10;
        const bool is_slow = time_ms(statement) > notable_ms;
        const char *reason = why_no_query(writer.kinds[i]);
        if (reason == NULL && recurs &&
            (is_slow || imported->count < (most > 0 ? most : MOST_OF_EACH))) {
            reason = take_statement(&writer, statement);
        } else if (reason == NULL && is_slow) {
            reason = "It ran only once.";
        }
        if (statement->section == NULL) {
            *ARENA_PUSH(&inventory->arena, left, left_count) =
                (LeftOut){statement->sql, reason, writer.kinds[i] == RECORDED_UTILITY,
                          share_of(&writer, statement)};
        }
    }
    name_causes(imported, writer.trials);
    for (int32_t i = 0; i < writer.trial_count; i++) {
        write_section(&writer.trials[i], &imported->scripts[i], text);
    }
    write_left_out(left, left_count, text);
    warn_of_guessed_ranges(&writer);
    return interrupt_check(error);
}
