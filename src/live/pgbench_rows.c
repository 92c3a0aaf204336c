#include "live/pgbench_rows.h"

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "live/adaptation.h"
#include "live/pgbench_log.h"
#include "live/pgbench_summary.h"
#include "postgres/mechanisms.h"
#include "scenario/scenario_file.h"

#include <math.h>
#include <string.h>

#define WARM_UP_SHARE 0.2

typedef struct {
    const char *name; /* its files' path, without the thread's number */
    TransactionLog log;
} LoggedRun;

typedef struct {
    Arena arena;
    const char *cell;
    Scenario *scenario;
    const Setting *settings;
    int32_t setting_count;
    PgbenchSummary *summaries;
    Words summary_paths;
    LoggedRun *runs;
    int32_t run_count;
    MeasuredRows rows;
} Converter;

bool is_pgbench_file(const char *path)
{
    Text text = {0};
    Error unreadable;
    const bool is_one =
        file_read_text(path, MAX_LOG_BYTES, &text, &unreadable) &&
        (pgbench_text_is_log(text_string(&text)) || pgbench_text_has_summary(text_string(&text)));
    text_free(&text);
    return is_one;
}

/* The length of the path without a final dot and number. */
static size_t before_number(const char *path, size_t length)
{
    size_t end = length;
    while (end > 0 && is_digit(path[end - 1])) {
        end--;
    }
    return end > 0 && end < length && path[end - 1] == '.' ? end - 1 : length;
}

static LoggedRun *run_of(Converter *converter, const char *path)
{
    const size_t without_one = before_number(path, strlen(path));
    const bool has_thread = before_number(path, without_one) < without_one;
    const char *name =
        arena_substring(&converter->arena, path, has_thread ? without_one : strlen(path));
    for (int32_t i = 0; i < converter->run_count; i++) {
        if (strcmp(converter->runs[i].name, name) == 0) {
            return &converter->runs[i];
        }
    }
    LoggedRun *run = ARENA_PUSH(&converter->arena, converter->runs, converter->run_count);
    run->name = name;
    return run;
}

static bool read_file(Converter *converter, const char *path, Error *error)
{
    Text text = {0};
    PgbenchSummaries summaries = {0};
    const bool read =
        file_read_text(path, MAX_LOG_BYTES, &text, error) &&
        (pgbench_text_is_log(text_string(&text))
             ? pgbench_log_parse(text_string(&text), path, &run_of(converter, path)->log, error)
             : pgbench_summaries_parse(&converter->arena, text_string(&text), path, &summaries,
                                       error));
    text_free(&text);
    for (int32_t i = 0; read && i < summaries.count; i++) {
        int32_t count = converter->summary_paths.count;
        *ARENA_PUSH(&converter->arena, converter->summaries, count) = summaries.items[i];
        words_add(&converter->arena, &converter->summary_paths, path);
    }
    return read;
}

static void set_group_number(const Converter *converter, Adaptation *keys, const char *key,
                             double value)
{
    if (!isnan(value)) {
        adaptation_set(keys, converter->scenario,
                       group_key(keys->arena, converter->scenario->groups, key),
                       format_number(value).text);
    }
}

static void set_accounts(const Converter *converter, const PgbenchSummary *summary,
                         Adaptation *keys)
{
    for (int32_t i = 0; i < converter->scenario->table_count; i++) {
        const Table *table = &converter->scenario->tables[i];
        if (strcmp(table->relation, "pgbench_accounts") == 0 && summary->partition_method != NULL &&
            summary->partitions > 0) {
            adaptation_set(keys, converter->scenario,
                           arena_printf(keys->arena, "table.%s.partition_by", table->name),
                           summary->partition_method);
            adaptation_set(keys, converter->scenario,
                           arena_printf(keys->arena, "table.%s.partitions", table->name),
                           format_number(summary->partitions).text);
        }
    }
}

static bool take_summary(const Converter *converter, const PgbenchSummary *summary, Origin origin,
                         Adaptation *keys, Figures *figures, Error *error)
{
    const Scenario *scenario = converter->scenario;
    const ClientGroup *group = scenario->groups;
    if (summary->aborted || !(summary->tps > 0)) {
        return error_at(error, ERROR_INPUT, origin,
                        "this run was aborted, so its tps means nothing");
    }
    if (!isnan(summary->schedule_lag_ms) && group->rate_per_s == 0) {
        return error_at(
            error, ERROR_INPUT, origin,
            "this run had -R, whose value pgbench does not print; give it with --set %s=N",
            group_key(keys->arena, group, "rate"));
    }
    if (isnan(summary->schedule_lag_ms) && group->rate_per_s > 0) {
        set_group_number(converter, keys, "rate", 0);
    }
    set_group_number(converter, keys, "clients", summary->clients);
    set_group_number(converter, keys, "threads", summary->threads);
    if (summary->protocol != NULL) {
        adaptation_set(keys, scenario, group_key(keys->arena, group, "protocol"),
                       summary->protocol);
    }
    if (summary->reconnects) {
        adaptation_set(keys, scenario, group_key(keys->arena, group, "connect"), "on");
    }
    if (summary->server_version != NULL) {
        adaptation_set(keys, scenario, "server.version", summary->server_version);
    }
    set_accounts(converter, summary, keys);
    const bool counts_connecting =
        group->connect_per_transaction && summary->tps_with_connecting > 0;
    figures->tps = counts_connecting ? summary->tps_with_connecting : summary->tps;
    figures->latency_ms = summary->latency_ms;
    figures->latency_sd_ms = summary->latency_sd_ms;
    figures->schedule_lag_ms = summary->schedule_lag_ms;
    figures->transactions = summary->transactions;
    figures->errors = summary->failed;
    figures->skipped = summary->skipped;
    figures->late = summary->late;
    return true;
}

/* A log that was sampled has gaps in each client's numbers. */
static double logged_share(const TransactionLog *log)
{
    int64_t last = 0;
    double seen = 0;
    for (int32_t i = 0; i < log->count; i++) {
        if (log->items[i].client == log->items[0].client) {
            last = log->items[i].number > last ? log->items[i].number : last;
            seen++;
        }
    }
    return seen < (double)last ? seen / (double)last : 0;
}

static bool take_log(const Converter *converter, const LoggedRun *run, Adaptation *keys,
                     Figures *figures, Error *error)
{
    const LogWindow window = {.warm_up_share =
                                  converter->scenario->event_count > 0 ? 0 : WARM_UP_SHARE,
                              .has_rate = converter->scenario->groups->rate_per_s > 0,
                              .sampling_rate = logged_share(&run->log)};
    *figures = transaction_log_figures(&run->log, &window);
    set_group_number(converter, keys, "clients", transaction_log_clients(&run->log));
    return figures->tps > 0 || error_at(error, ERROR_INPUT, ((Origin){run->name, 0}),
                                        "no transaction of this log completed");
}

/* Either of `summary` and `run` may be -1. */
static bool add_row(Converter *converter, int32_t summary, int32_t run, Error *error)
{
    Adaptation keys = {.arena = &converter->arena};
    Figures figures = figures_unknown();
    Figures stated = figures_unknown();
    if ((run >= 0 && !take_log(converter, &converter->runs[run], &keys, &figures, error)) ||
        (summary >= 0 && !take_summary(converter, &converter->summaries[summary],
                                       (Origin){converter->summary_paths.items[summary],
                                                converter->summaries[summary].line},
                                       &keys, &stated, error))) {
        return false;
    }
    figures_merge(&figures, &stated);
    for (int32_t i = 0; i < converter->setting_count; i++) {
        adaptation_set(&keys, converter->scenario, converter->settings[i].key,
                       converter->settings[i].value);
    }
    MeasuredRows *rows = &converter->rows;
    MeasuredRow *row = measured_rows_add(rows, rows->count);
    measured_row_set(rows, row, "scenario", converter->cell);
    measured_row_set_keys(rows, row, keys.settings, keys.setting_count);
    measured_row_set(rows, row, "status", "ok");
    measured_row_set_figures(rows, row, &figures);
    return true;
}

static bool add_rows(Converter *converter, Error *error)
{
    const int32_t summary_count = converter->summary_paths.count;
    if (summary_count == 1 && converter->run_count == 1) {
        return add_row(converter, 0, 0, error);
    }
    bool added = true;
    for (int32_t i = 0; added && i < summary_count; i++) {
        added = add_row(converter, i, -1, error);
    }
    for (int32_t i = 0; added && i < converter->run_count; i++) {
        added = add_row(converter, -1, i, error);
    }
    return added;
}

static bool load_scenario(Converter *converter, const char *path, Error *error)
{
    ScenarioFile *file = scenario_file_load(path, postgres_vocabulary(), error);
    bool loaded = file != NULL;
    for (int32_t i = 0; loaded && i < converter->setting_count; i++) {
        loaded = scenario_file_set(file, converter->settings[i], error);
    }
    converter->scenario = loaded ? scenario_resolve(file, NULL, 0, error) : NULL;
    converter->cell = scenario_cell(&converter->arena, path, NULL);
    scenario_file_free(file);
    return converter->scenario != NULL &&
           (converter->scenario->group_count == 1 ||
            error_at(error, ERROR_INPUT, ((Origin){path, 0}),
                     "a pgbench run is one client group, and this scenario has %d",
                     converter->scenario->group_count));
}

MeasurementFile *pgbench_measurements(Words paths, const char *scenario, const Setting *settings,
                                      int32_t setting_count, Error *error)
{
    Converter converter = {.settings = settings, .setting_count = setting_count};
    bool going = load_scenario(&converter, scenario, error);
    for (int32_t i = 0; going && i < paths.count; i++) {
        going = read_file(&converter, paths.items[i], error);
    }
    MeasurementFile *file = going && add_rows(&converter, error)
                                ? measured_rows_as_file(&converter.rows, paths.items[0], error)
                                : NULL;
    for (int32_t i = 0; i < converter.run_count; i++) {
        transaction_log_free(&converter.runs[i].log);
    }
    measured_rows_free(&converter.rows);
    scenario_free(converter.scenario);
    arena_free(&converter.arena);
    return file;
}
