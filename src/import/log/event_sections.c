/* A log's DDL and long transactions as [event] sections. */
#include "base/ini.h"
#include "base/interrupt.h"
#include "base/number.h"
#include "import/ini_text.h"
#include "import/log/event_check.h"
#include "import/log/parts.h"
#include "import/log/script.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_EVENTS = 20, MOST_TRIED = 100 };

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

/* Kinds that come out as one script, as the partitions of one table do. */
typedef struct {
    const char *name;
    const char *sql;
    bool is_builtin;
    double calls;
    double elapsed_s;
    double first_s;
    double last_s;
} LoggedEvent;

static LoggedEvent event_of(const ServerLog *log, const ScenarioFile *trial, const Kind *kind)
{
    Inventory *inventory = log->inventory;
    const bool is_dump = kind->samples[0].steps[0].shape.verb == VERB_DUMP;
    const ScriptRequest request = {&log->known,
                                   trial,
                                   isnan(inventory->now_s) ? inventory->schema.now_s
                                                           : inventory->now_s,
                                   PROTOCOL_SIMPLE,
                                   sleep_ms_of(kind),
                                   log->ordinals,
                                   NULL};
    const char *name = kind->has_ddl ? "ddl" : "long_transaction";
    return (LoggedEvent){is_dump ? "backup" : name,
                         is_dump ? kind->samples[0].texts
                                 : logged_script(&inventory->arena, &request, kind).sql,
                         is_dump,
                         kind->totals.calls,
                         kind->totals.elapsed_s,
                         kind->first_s,
                         kind->last_s};
}

static void add_event(LoggedEvent *events, int32_t *count, LoggedEvent event)
{
    for (LoggedEvent *at = events; at < events + *count; at++) {
        if (strcmp(at->sql, event.sql) == 0) {
            at->calls += event.calls;
            at->elapsed_s += event.elapsed_s;
            at->first_s = fmin(at->first_s, event.first_s);
            at->last_s = fmax(at->last_s, event.last_s);
            return;
        }
    }
    events[(*count)++] = event;
}

/* `accepted` gains its script if it will run. */
static void write_event(const ServerLog *log, const ScenarioFile *trial, const LoggedEvent *event,
                        Words *names, Words *accepted, Text *text)
{
    Arena *arena = &log->inventory->arena;
    const CheckedEvent checked = event->is_builtin
                                     ? (CheckedEvent){event->sql, NULL, true}
                                     : event_check(arena, trial, *accepted, event->sql);
    Text section = {0};
    ini_write_header(&section, "event", section_name(arena, names, event->name));
    ini_write_entry(&section, event->is_builtin ? "builtin" : "sql", checked.sql);
    const double every_s = round((event->last_s - event->first_s) / fmax(event->calls - 1, 1));
    if (checked.can_repeat && event->calls >= 3 && every_s >= 1 &&
        every_s * event->calls > log->span_s / 2) {
        ini_write_entry(&section, "every", format_duration(every_s * NS_PER_S).text);
    }
    write_comment(text, "The log has this %.0f time%s, for %s s%s.", event->calls,
                  event->calls > 1 ? "s" : "",
                  format_significant(event->elapsed_s / event->calls, 2).text,
                  event->calls > 1 ? " each" : "");
    if (checked.refusal != NULL) {
        write_comment(text, "It cannot run as it is: %s", checked.refusal);
        write_as_comment(arena, text_string(&section), text);
    } else {
        text_append(text, text_string(&section));
        words_add(arena, accepted, checked.sql);
    }
    text_append_char(text, '\n');
    text_free(&section);
}

void server_log_write_events(const ServerLog *log, const ScenarioFile *trial, Words *names,
                             Text *text)
{
    const Kinds *kinds = &log->traffic.kinds;
    const Kind **sorted = NEW(const Kind *, kinds->count + 1);
    int32_t kind_count = 0;
    for (const Kind *kind = kinds->items; kind < kinds->items + kinds->count; kind++) {
        if (server_log_has_kind(log, kind) && kind_is_event(log, kind)) {
            sorted[kind_count++] = kind;
        }
    }
    qsort(sorted, (size_t)kind_count, sizeof(const Kind *), compare_events);
    LoggedEvent events[MOST_EVENTS];
    int32_t count = 0;
    int32_t taken = 0;
    for (; taken < kind_count && taken < MOST_TRIED && count < MOST_EVENTS; taken++) {
        const LoggedEvent event = event_of(log, trial, sorted[taken]);
        if (event.sql != NULL) {
            add_event(events, &count, event);
        }
    }
    Words accepted = {0};
    for (int32_t i = 0; i < count && !interrupt_requested(); i++) {
        write_event(log, trial, &events[i], names, &accepted, text);
    }
    if (kind_count > 0) {
        inventory_warn(log->inventory,
                       "the log has DDL or long transactions: %d are events, %d are comments%s; "
                       "delete the events that do not belong to a usual day",
                       accepted.count, count - accepted.count,
                       taken < kind_count ? ", and the shortest are left out" : "");
    }
    free(sorted);
}
