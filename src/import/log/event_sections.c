/* A log's DDL and long transactions as [event] sections. */
#include "base/ini.h"
#include "base/interrupt.h"
#include "base/number.h"
#include "import/ini_text.h"
#include "import/log/parts.h"
#include "import/log/script.h"
#include "import/trial.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_EVENTS = 20 };

static double worth_as_event(const Kind *kind)
{
    return kind->totals.elapsed_s + kind->totals.calls;
}

static int compare_events(const void *left, const void *right)
{
    const Kind *a = *(const Kind *const *)left;
    const Kind *b = *(const Kind *const *)right;
    return worth_as_event(a) != worth_as_event(b) ? (worth_as_event(a) < worth_as_event(b) ? 1 : -1)
                                                  : (a > b) - (a < b);
}

/* The model prices DDL and pg_sleep itself. Any other time must pass with the locks held. */
static double sleep_ms_of(const Kind *kind)
{
    const Totals *totals = &kind->totals;
    const Instance *sample = kind->samples;
    const bool sleeps = memmem(sample->texts, sample->text_bytes, "pg_sleep", strlen("pg_sleep"));
    const bool is_priced = kind->has_ddl || sleeps;
    const double ms =
        (1000 * totals->elapsed_s - (is_priced ? totals->busy_ms : 0)) / totals->calls;
    return ms >= 500 && !(is_priced && totals->busy_ms == 0) ? ms : 0;
}

static void write_as_comment(Arena *arena, const char *section, Text *text)
{
    for (const char *line = section; *line != '\0'; line += strcspn(line, "\n") + 1) {
        write_comment(text, "%s", arena_substring(arena, line, strcspn(line, "\n")));
    }
}

/* NULL if the scenario can hold it. */
static const char *why_refused(Arena *arena, const ScenarioFile *trial, const char *sql)
{
    Error error;
    Scenario *scenario =
        trial_resolve(trial, &(Setting){TRIAL_SCRIPT ".sql", sql, {"import", 1}}, 1, &error);
    scenario_free(scenario);
    return scenario == NULL ? trial_cause(arena, &error) : NULL;
}

/* False unless it will run. */
static bool write_event(const ServerLog *log, const ScenarioFile *trial, const Kind *kind,
                        Words *names, Text *text)
{
    Inventory *inventory = log->inventory;
    Arena *arena = &inventory->arena;
    const ScriptRequest request = {
        &log->known, trial, isnan(inventory->now_s) ? inventory->schema.now_s : inventory->now_s,
        PROTOCOL_SIMPLE, sleep_ms_of(kind)};
    const char *sql = logged_script(arena, &request, kind).sql;
    if (sql == NULL) {
        return false;
    }
    const Totals *totals = &kind->totals;
    Text section = {0};
    ini_write_header(&section, "event",
                     section_name(arena, names, kind->has_ddl ? "ddl" : "long_transaction"));
    ini_write_entry(&section, "sql", sql);
    const double every_s = round((kind->last_s - kind->first_s) / fmax(totals->calls - 1, 1));
    if (totals->calls >= 3 && every_s >= 1 && every_s * totals->calls > log->span_s / 2) {
        ini_write_entry(&section, "every", format_duration(every_s * NS_PER_S).text);
    }
    const char *refusal = why_refused(arena, trial, sql);
    write_comment(text, "The log has this %.0f time%s, for %s s%s.", totals->calls,
                  totals->calls > 1 ? "s" : "",
                  format_significant(totals->elapsed_s / totals->calls, 2).text,
                  totals->calls > 1 ? " each" : "");
    if (refusal != NULL) {
        write_comment(text, "It cannot run as it is: %s", refusal);
        write_as_comment(arena, text_string(&section), text);
    } else {
        text_append(text, text_string(&section));
    }
    text_append_char(text, '\n');
    text_free(&section);
    return refusal == NULL;
}

void server_log_write_events(const ServerLog *log, const ScenarioFile *trial, Words *names,
                             Text *text)
{
    const Kinds *kinds = &log->traffic.kinds;
    const Kind **events = NEW(const Kind *, kinds->count + 1);
    int32_t count = 0;
    for (const Kind *kind = kinds->items; kind < kinds->items + kinds->count; kind++) {
        if (server_log_has_kind(log, kind) && kind_is_event(log, kind)) {
            events[count++] = kind;
        }
    }
    qsort(events, (size_t)count, sizeof(const Kind *), compare_events);
    int32_t written = 0;
    for (int32_t i = 0; i < count && i < MOST_EVENTS && !interrupt_requested(); i++) {
        written += write_event(log, trial, events[i], names, text);
    }
    if (count > 0) {
        inventory_warn(log->inventory,
                       "%d of the log's %d kinds of DDL and long transaction are events; delete "
                       "those that do not belong to a usual day",
                       written, count);
    }
    free(events);
}
