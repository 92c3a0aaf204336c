#include "results/columns.h"

#include "base/text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

// clang-format off
#define NUMBER(record, field, label) {#field, HOLDS_NUMBER, offsetof(record, field), label}
#define TEXT(record, field, label) {#field, HOLDS_TEXT, offsetof(record, field), label}
#define STORED(record, field, label) {#field, HOLDS_NUMBER, offsetof(record, storage.field), label}
#define UPKEEP(field, label) {#field, HOLDS_NUMBER, offsetof(Result, upkeep.field), label}
#define STORAGE_COLUMNS(record) \
    STORED(record, buffers, "Pages touched per transaction"), \
    STORED(record, buffer_reads, "Pages read into shared_buffers per transaction"), \
    STORED(record, disk_reads, "Pages read from disk per transaction"), \
    STORED(record, wal_bytes, "WAL per transaction (bytes)"), \
    STORED(record, full_page_images, "Full-page images per transaction")
// clang-format on

static const ResultColumn result_columns[] = {
    {"status", HOLDS_STATUS, offsetof(Result, status), "Status"},
    NUMBER(Result, tps, "Transactions per second"),
    NUMBER(Result, tps_ci, "Noise (transactions per second)"),
    NUMBER(Result, tps_low, "Transactions per second, low end"),
    NUMBER(Result, tps_high, "Transactions per second, high end"),
    NUMBER(Result, latency_ms, "Mean latency (ms)"),
    NUMBER(Result, p50_ms, "Median latency (ms)"),
    NUMBER(Result, p95_ms, "p95 latency (ms)"),
    NUMBER(Result, p99_ms, "p99 latency (ms)"),
    NUMBER(Result, max_ms, "Longest latency (ms)"),
    NUMBER(Result, first_ms, "First transaction (ms)"),
    NUMBER(Result, locks, "Locks held"),
    NUMBER(Result, fastpath_locks, "Fast-path locks held"),
    NUMBER(Result, locks_sixth, "Locks on the sixth execution"),
    NUMBER(Result, lock_table_peak, "Shared lock entries in use"),
    NUMBER(Result, lock_table_capacity, "Lock table capacity"),
    NUMBER(Result, backend_mb, "Memory per backend (MB)"),
    NUMBER(Result, errors, "Failed transactions"),
    TEXT(Result, bottleneck, "Bottleneck"),
    TEXT(Result, next_bottleneck, "Next bottleneck"),
    NUMBER(Result, total_mb, "Total memory (MB)"),
    NUMBER(Result, transactions, "Transactions"),
    NUMBER(Result, skipped, "Skipped transactions"),
    NUMBER(Result, late, "Late transactions"),
    NUMBER(Result, slower_than_100_ms, "Transactions slower than 100 ms"),
    NUMBER(Result, cpu_utilization, "CPU utilization"),
    NUMBER(Result, simulated_s, "Simulated time (s)"),
    NUMBER(Result, error_low, "Measured over predicted, low end"),
    NUMBER(Result, error_high, "Measured over predicted, high end"),
    {"run_kind", HOLDS_RUN_KIND, offsetof(Result, run_kind), "Kind of run"},
    TEXT(Result, extrapolated, "Outside the validated range"),
    TEXT(Result, reason, "Reason"),
    NUMBER(Result, max_locks, "Most locks held by a script"),
    NUMBER(Result, heap_mb, "Size of the tables (MB)"),
    NUMBER(Result, index_mb, "Size of the indexes (MB)"),
    STORAGE_COLUMNS(Result),
    UPKEEP(wal_mb_per_s, "WAL, including vacuum and retention (MB/s)"),
    UPKEEP(checkpoint_s, "Time between checkpoints (s)"),
    UPKEEP(background_cpus, "CPUs busy with background work"),
    UPKEEP(background_disk, "Share of the disk busy with background work"),
    UPKEEP(vacuum_s, "Longest vacuum pass (s)"),
    UPKEEP(vacuum_pages, "Pages read by the longest vacuum pass"),
    NUMBER(Result, overflows_per_day, "Transactions a day that find the lock table full"),
};

/* A ScriptResult starts with a Throughput, so a client group's columns are the first of these. */
enum { GROUP_COLUMN_COUNT = 8 };
_Static_assert(offsetof(ScriptResult, throughput) == 0, "scripts share the groups' columns");

static const ResultColumn script_columns[] = {
    NUMBER(Throughput, tps, "Transactions per second"),
    NUMBER(Throughput, tps_ci, "Noise (transactions per second)"),
    NUMBER(Throughput, latency_ms, "Mean latency (ms)"),
    NUMBER(Throughput, p50_ms, "Median latency (ms)"),
    NUMBER(Throughput, p95_ms, "p95 latency (ms)"),
    NUMBER(Throughput, p99_ms, "p99 latency (ms)"),
    NUMBER(Throughput, max_ms, "Longest latency (ms)"),
    NUMBER(Throughput, errors, "Failed transactions"),
    NUMBER(ScriptResult, partitions_planned, "Partitions planned"),
    NUMBER(ScriptResult, partitions_locked, "Partitions locked"),
    NUMBER(ScriptResult, partitions_scanned, "Partitions scanned"),
    NUMBER(ScriptResult, locks, "Locks held"),
    NUMBER(ScriptResult, table_locks, "Table locks held"),
    NUMBER(ScriptResult, index_locks, "Index locks held"),
    NUMBER(ScriptResult, fastpath_locks, "Fast-path locks held"),
    NUMBER(ScriptResult, locks_sixth, "Locks on the sixth execution"),
    TEXT(ScriptResult, plan, "Plan"),
    TEXT(ScriptResult, plan_reason, "Reason for the plan"),
    NUMBER(ScriptResult, max_locks, "Locks held"),
    STORAGE_COLUMNS(ScriptResult),
};

static const ResultColumn event_columns[] = {
    NUMBER(EventResult, runs, "Runs"),
    NUMBER(EventResult, lock_timeouts, "Lock timeouts"),
    NUMBER(EventResult, deadlocks, "Deadlocks"),
    NUMBER(EventResult, failures, "Runs that gave up"),
    NUMBER(EventResult, longest_ms, "Longest run (ms)"),
};

static const ResultColumn phase_column = NUMBER(TimeShare, ms, "Time per transaction (ms)");
static const char phase_prefix[] = "phase.";

ColumnList record_columns(RecordKind kind)
{
    switch (kind) {
    case RECORD_SCRIPT:
        return (ColumnList){script_columns, LENGTH_OF(script_columns)};
    case RECORD_GROUP:
        return (ColumnList){script_columns, GROUP_COLUMN_COUNT};
    case RECORD_EVENT:
        return (ColumnList){event_columns, LENGTH_OF(event_columns)};
    case RECORD_RESULT:
        break;
    }
    return (ColumnList){result_columns, LENGTH_OF(result_columns)};
}

void record_clear_numbers(RecordKind kind, void *record)
{
    const ColumnList list = record_columns(kind);
    for (int32_t i = 0; i < list.count; i++) {
        if (list.columns[i].type == HOLDS_NUMBER) {
            column_write(&list.columns[i], record, (ColumnValue){.number = NAN});
        }
    }
}

const char *record_kind_name(RecordKind kind)
{
    static const char *const names[] = {
        [RECORD_RESULT] = "result",
        [RECORD_SCRIPT] = "script",
        [RECORD_GROUP] = "client",
        [RECORD_EVENT] = "event",
    };
    return names[kind];
}

int32_t record_count(const Result *result, RecordKind kind)
{
    if (kind == RECORD_SCRIPT) {
        return result->script_count;
    }
    return kind == RECORD_GROUP ? result->group_count : result->event_count;
}

const void *record_at(const Result *result, RecordKind kind, int32_t position)
{
    if (kind == RECORD_SCRIPT) {
        return &result->scripts[position];
    }
    if (kind == RECORD_GROUP) {
        return &result->groups[position];
    }
    return &result->events[position];
}

const char *record_name(const void *record)
{
    return *(const char *const *)record;
}

static bool is_word(const char *word, const char *start, size_t length)
{
    return strncasecmp(word, start, length) == 0 && word[length] == '\0';
}

static const void *find_record(const Result *result, RecordKind kind, const char *name,
                               size_t length)
{
    for (int32_t i = 0; i < record_count(result, kind); i++) {
        const void *record = record_at(result, kind, i);
        if (is_word(record_name(record), name, length)) {
            return record;
        }
    }
    return NULL;
}

const void *record_find(const Result *result, RecordKind kind, const char *name)
{
    return find_record(result, kind, name, strlen(name));
}

void *record_add(Result *result, RecordKind kind, const char *name)
{
    Arena *arena = &result->arena;
    void *record = NULL;
    if (kind == RECORD_SCRIPT) {
        record = ARENA_PUSH(arena, result->scripts, result->script_count);
    } else if (kind == RECORD_GROUP) {
        record = ARENA_PUSH(arena, result->groups, result->group_count);
    } else {
        record = ARENA_PUSH(arena, result->events, result->event_count);
    }
    *(const char **)record = arena_string(arena, name);
    record_clear_numbers(kind, record);
    return record;
}

ColumnValue column_read(const ResultColumn *column, const void *record)
{
    const void *field = (const char *)record + column->offset;
    if (column->type == HOLDS_NUMBER) {
        return (ColumnValue){.number = *(const double *)field};
    }
    if (column->type == HOLDS_RUN_KIND) {
        return (ColumnValue){
            .is_text = true, .number = NAN, .text = run_kind_name(*(const RunKind *)field)};
    }
    const char *text = column->type == HOLDS_STATUS ? status_name(*(const Status *)field)
                                                    : *(const char *const *)field;
    return (ColumnValue){.is_text = true, .number = NAN, .text = text};
}

bool column_write(const ResultColumn *column, void *record, ColumnValue value)
{
    void *field = (char *)record + column->offset;
    if (column->type == HOLDS_NUMBER) {
        *(double *)field = value.number;
        return true;
    }
    if (column->type == HOLDS_TEXT) {
        *(const char **)field = value.text;
        return true;
    }
    if (column->type == HOLDS_RUN_KIND) {
        RunKind kind = 0;
        while (kind < RUN_KIND_COUNT &&
               (value.text == NULL || strcasecmp(value.text, run_kind_name(kind)) != 0)) {
            kind++;
        }
        *(RunKind *)field = kind;
        return true;
    }
    for (Status status = STATUS_OK; status <= STATUS_UNSUPPORTED && value.text != NULL; status++) {
        if (strcasecmp(value.text, status_name(status)) == 0) {
            *(Status *)field = status;
            return true;
        }
    }
    return false;
}

const ResultColumn *record_column_find(RecordKind kind, const char *name)
{
    const ColumnList list = record_columns(kind);
    for (int32_t i = 0; i < list.count; i++) {
        if (strcasecmp(list.columns[i].name, name) == 0) {
            return &list.columns[i];
        }
    }
    return NULL;
}

const char *column_phase_name(const char *name)
{
    const size_t length = sizeof phase_prefix - 1;
    return strncasecmp(name, phase_prefix, length) == 0 ? name + length : NULL;
}

const ResultColumn *result_column_find(const char *name)
{
    const char *dot = strrchr(name, '.');
    if (dot == NULL) {
        return record_column_find(RECORD_RESULT, name);
    }
    const ResultColumn *column = record_column_find(RECORD_SCRIPT, dot + 1);
    if (column_phase_name(name) != NULL) {
        return &phase_column;
    }
    return column != NULL ? column : record_column_find(RECORD_EVENT, dot + 1);
}

const ResultColumn *result_column_require(const char *name, Origin origin, Error *error)
{
    const ResultColumn *column = result_column_find(name);
    if (column == NULL) {
        Text names = {0};
        for (int32_t i = 0; i < LENGTH_OF(result_columns); i++) {
            text_printf(&names, "%s, ", result_columns[i].name);
        }
        error_record(error, ERROR_INPUT, origin,
                     "\"%s\" is not a result column; use %sor SCRIPT.tps and the like", name,
                     text_string(&names));
        text_free(&names);
    }
    return column;
}

/* `owner` is NAME or KIND.NAME. */
static const void *find_owner(const Result *result, RecordKind kind, const char *owner,
                              size_t length)
{
    const char *prefix = record_kind_name(kind);
    const size_t skipped = strlen(prefix) + 1;
    const void *record = NULL;
    if (length > skipped && is_word(prefix, owner, skipped - 1) && owner[skipped - 1] == '.') {
        record = find_record(result, kind, owner + skipped, length - skipped);
    }
    return record != NULL ? record : find_record(result, kind, owner, length);
}

bool result_value(const Result *result, const char *name, ColumnValue *value)
{
    const char *dot = strrchr(name, '.');
    if (dot == NULL) {
        const ResultColumn *column = record_column_find(RECORD_RESULT, name);
        if (column != NULL) {
            *value = column_read(column, result);
        }
        return column != NULL;
    }
    if (column_phase_name(name) != NULL) {
        *value = (ColumnValue){.number = time_split_ms(&result->phases, column_phase_name(name))};
        return true;
    }
    for (RecordKind kind = RECORD_SCRIPT; kind <= RECORD_EVENT; kind++) {
        const ResultColumn *column = record_column_find(kind, dot + 1);
        const void *record = find_owner(result, kind, name, (size_t)(dot - name));
        if (column != NULL && record != NULL) {
            *value = column_read(column, record);
            return true;
        }
    }
    return false;
}

double result_number(const Result *result, const char *name)
{
    ColumnValue value;
    return result_value(result, name, &value) ? value.number : NAN;
}
