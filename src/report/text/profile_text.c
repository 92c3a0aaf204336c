#include "report/text/profile_text.h"

#include "base/number.h"
#include "report/text/rounding.h"
#include "report/text/storage_text.h"
#include "report/text/upkeep_text.h"
#include "report/text/wrap.h"
#include "results/columns.h"
#include "simulate/contention.h"
#include "study/diagnosis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { VALUE_COLUMN = 14, MAX_SHARES = 5, MAX_SCRIPTS = 4 };
#define LEAST_SHARE 0.01

static void start_row(Text *text, const char *label)
{
    text_printf(text, "%s ", label);
}

static int compare_shares(const void *left, const void *right)
{
    const TimeShare *a = left;
    const TimeShare *b = right;
    if (a->ms != b->ms) {
        return a->ms > b->ms ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

/* A backlog is a symptom, and would dwarf the wait that causes it. */
static double served_ms(const TimeSplit *split)
{
    double total = 0;
    for (int32_t i = 0; i < split->count; i++) {
        total += resource_find(split->shares[i].name) != RESOURCE_BACKLOG ? split->shares[i].ms : 0;
    }
    return total;
}

/* "plan 61%, execute 30%" */
static void format_split(const char *label, const TimeSplit *split, double whole_ms, Text *text)
{
    if (split->count == 0 || !(whole_ms > 0)) {
        return;
    }
    Arena arena = {0};
    TimeShare *sorted = arena_copy(&arena, split->shares, (size_t)split->count, sizeof *sorted);
    qsort(sorted, (size_t)split->count, sizeof *sorted, compare_shares);
    Text list = {0};
    for (int32_t i = 0, shown = 0; i < split->count && shown < MAX_SHARES; i++) {
        if (sorted[i].ms >= LEAST_SHARE * whole_ms &&
            resource_find(sorted[i].name) != RESOURCE_BACKLOG) {
            text_printf(&list, "%s%s %.0f%%", shown++ > 0 ? ", " : "", sorted[i].name,
                        100 * sorted[i].ms / whole_ms);
        }
    }
    start_row(text, label);
    wrap_words(text, VALUE_COLUMN, list.length > 0 ? text_string(&list) : "each under 1%");
    text_free(&list);
    arena_free(&arena);
}

static void format_throughput(const Result *result, Text *text)
{
    start_row(text, "Throughput");
    Text line = {0};
    text_printf(&line, "%s tps", rounded(result->tps).text);
    if (result->tps_high > result->tps_low) {
        text_printf(&line, " (a real server: %s to %s)", rounded(result->tps_low).text,
                    rounded(result->tps_high).text);
    }
    if (!isnan(result->cpu_utilization)) {
        text_printf(&line, ", CPUs %.0f%% busy", 100 * result->cpu_utilization);
    }
    if (result->errors > 0) {
        text_printf(&line, ", %s in %s s", rounded_errors(result->errors).text,
                    rounded(result->simulated_s).text);
    }
    wrap_words(text, VALUE_COLUMN, text_string(&line));
    text_free(&line);
    if (!isnan(result->latency_ms)) {
        start_row(text, "Latency");
        wrap_printf(text, VALUE_COLUMN, "mean %s ms, p99 %s, longest %s; a connection's first %s",
                    rounded(result->latency_ms).text, rounded(result->p99_ms).text,
                    rounded(result->max_ms).text, rounded(result->first_ms).text);
    }
}

static void format_bottleneck(const Result *result, Text *text)
{
    if (result->bottleneck != NULL) {
        const bool has_next = result->next_bottleneck != NULL;
        start_row(text, "Bottleneck");
        wrap_printf(text, VALUE_COLUMN, "%s%s%s%s", result->bottleneck,
                    bottleneck_gloss(result->bottleneck), has_next ? "; behind it, " : "",
                    has_next ? result->next_bottleneck : "");
        if (result->awaited_table != NULL && resource_find(result->bottleneck) == RESOURCE_ROW) {
            start_row(text, "Hot rows");
            wrap_printf(text, VALUE_COLUMN, "mostly in %s", result->awaited_table);
        }
    }
}

static void format_time(const Result *timed, bool is_closed_loop, Text *text)
{
    const double backlog_ms = time_split_waited_ms(&timed->phases, RESOURCE_BACKLOG);
    const double backlog_share = backlog_ms / (backlog_ms + served_ms(&timed->phases));
    format_split("Time", &timed->phases, served_ms(&timed->phases), text);
    if (is_closed_loop) {
        start_row(text, "Backlog");
        wrap_words(text, VALUE_COLUMN,
                   "grows without end; the shares of time are those of a closed loop");
    } else if (backlog_share >= LEAST_SHARE) {
        start_row(text, "Backlog");
        wrap_printf(
            text, VALUE_COLUMN,
            "%.0f%% of the latency is a wait to be sent; the shares are of the remaining time",
            100 * backlog_share);
    }
}

static void format_space(const Scenario *scenario, const Result *result, Text *text)
{
    const int64_t backends = scenario_backends(scenario);
    const double memory_mb = scenario->server.memory_bytes / BYTES_PER_MB;
    start_row(text, "Memory");
    wrap_printf(text, VALUE_COLUMN,
                "%s MB gained by each backend; %s MB%s%s in all (backends: %s, and shared_buffers)",
                rounded(result->backend_mb).text, rounded(result->total_mb).text,
                memory_mb > 0 ? " of " : "", memory_mb > 0 ? rounded(memory_mb).text : "",
                rounded_count((double)backends).text);
    start_row(text, "Lock table");
    wrap_printf(text, VALUE_COLUMN, "%s entries at the peak; one transaction can hold %s locks",
                rounded_count(result->lock_table_peak).text,
                rounded_count(result->lock_table_capacity).text);
}

static void format_events(const Result *result, Text *text)
{
    for (int32_t i = 0; i < result->event_count; i++) {
        const EventResult *event = &result->events[i];
        start_row(text, i == 0 ? "Events" : "");
        wrap_printf(text, VALUE_COLUMN,
                    "%s: longest %s ms; runs %s, lock timeouts %s, deadlocks %s, given up %s",
                    event->name, rounded(event->longest_ms).text, rounded_count(event->runs).text,
                    rounded_count(event->lock_timeouts).text, rounded_count(event->deadlocks).text,
                    rounded_count(event->failures).text);
    }
}

static void format_script(const ScriptResult *script, const ScriptResult *timed, Text *text)
{
    const Throughput *throughput = &script->throughput;
    text_printf(text, "\nScript %s: %s tps", throughput->name, rounded(throughput->tps).text);
    if (!isnan(throughput->latency_ms)) {
        text_printf(text, ", mean %s ms, p99 %s", rounded(throughput->latency_ms).text,
                    rounded(throughput->p99_ms).text);
    }
    text_append_char(text, '\n');
    format_split("  phases", &timed->phases, served_ms(&timed->phases), text);
    format_split("  structures", &timed->structures, served_ms(&timed->phases), text);
    start_row(text, "  partitions");
    wrap_printf(text, VALUE_COLUMN, "%s planned, %s locked, %s scanned",
                rounded_count(script->partitions_planned).text,
                rounded_count(script->partitions_locked).text,
                rounded_count(script->partitions_scanned).text);
    const bool sixth_differs = script->locks_sixth > script->locks;
    start_row(text, "  locks");
    wrap_printf(text, VALUE_COLUMN, "%s on tables, %s on indexes; %s fast path, %s slow%s%s",
                rounded_count(script->table_locks).text, rounded_count(script->index_locks).text,
                rounded_count(script->fastpath_locks).text,
                rounded_count(script->locks - script->fastpath_locks).text,
                sixth_differs ? "; on the sixth execution " : "",
                sixth_differs ? rounded_count(script->locks_sixth).text : "");
    if (script->mean_locks > 0) {
        start_row(text, "");
        wrap_printf(
            text, VALUE_COLUMN,
            "those counts are with every variable at 1; with drawn values, %s locks on average",
            rounded_count(round(script->mean_locks)).text);
    }
    if (script->storage.buffer_reads > 0) {
        start_row(text, "  pages");
        pages_format(&script->storage, VALUE_COLUMN, text);
    }
    if (script->plan != NULL) {
        start_row(text, "  plan");
        wrap_printf(text, VALUE_COLUMN, "%s%s%s", script->plan,
                    script->plan_reason != NULL ? ": " : "",
                    script->plan_reason != NULL ? script->plan_reason : "");
    }
}

/* The time that clients spend in it each second. */
static double load_of(const ScriptResult *script)
{
    return fmax(script->throughput.tps * script->throughput.latency_ms, 0);
}

static void format_scripts(const Result *result, const Result *timed, Text *text)
{
    for (int32_t i = 0; i < result->script_count; i++) {
        const double load = load_of(&timed->scripts[i]);
        int32_t heavier = 0;
        for (int32_t other = 0; other < result->script_count; other++) {
            const double other_load = load_of(&timed->scripts[other]);
            heavier += other_load > load || (other_load == load && other < i) ? 1 : 0;
        }
        if (heavier < MAX_SCRIPTS && result->scripts[i].plan != NULL) {
            format_script(&result->scripts[i], &timed->scripts[i], text);
        }
    }
    if (result->script_count > MAX_SCRIPTS) {
        text_printf(text,
                    "\nThese are the %d scripts that take most time; --format json has all %d.\n",
                    MAX_SCRIPTS, result->script_count);
    }
}

void profile_format(const Scenario *scenario, const Result *result, const Result *closed_loop,
                    Text *text)
{
    const Result *timed = closed_loop != NULL ? closed_loop : result;
    format_throughput(result, text);
    format_bottleneck(result, text);
    format_time(timed, closed_loop != NULL, text);
    format_space(scenario, result, text);
    storage_format(scenario, result, VALUE_COLUMN, text);
    upkeep_format(scenario, result, VALUE_COLUMN, text);
    format_events(result, text);
    if (result->extrapolated != NULL) {
        start_row(text, "Extrapolated");
        wrap_words(text, VALUE_COLUMN, result->extrapolated);
    }
    format_scripts(result, timed, text);
}
