#include "live/measure/measure.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/number.h"
#include "base/path.h"
#include "base/progress.h"
#include "live/measure/measure_point.h"
#include "live/measure/turns.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_ROUND_S 1.0

/* A row's fingerprint is its point's identity, a dash, and its content. */
enum { IDENTITY_DIGITS = 12, ROWS_PER_POINT = 1000, RATE_DIGITS = 4 };

static const char FINGERPRINT[] = "fingerprint";

typedef struct {
    Arena arena;
    const MeasureRequest *request;
    RealServer *servers;
    int32_t server_count;
    MeasurePlan plan;
    TimingMethod method;
    MeasuredRows *rows;
    Words told; /* each warning is given once */
} Campaign;

static void warn(Campaign *campaign, const char *warning)
{
    if (words_find(campaign->told, warning) < 0) {
        words_add(&campaign->arena, &campaign->told, arena_string(&campaign->arena, warning));
        campaign->request->tell(warning, true);
    }
}

static bool open_servers(Campaign *campaign, Error *error)
{
    const ServerChoice *choice = &campaign->request->server;
    if ((choice->dsn != NULL) == (choice->pg_bins.count > 0)) {
        return error_set(error, ERROR_INPUT,
                         "name the server with either --pg-bin DIR, for a throwaway cluster, or "
                         "--dsn DSN; partsim never picks one");
    }
    if (choice->dsn != NULL && campaign->request->lock_capacity) {
        return error_set(error, ERROR_INPUT,
                         "--lock-capacity fills the lock table, so it needs --pg-bin");
    }
    campaign->servers = ARENA_NEW(&campaign->arena, RealServer, choice->pg_bins.count + 1);
    bool opened =
        choice->dsn == NULL ||
        real_server_from_dsn(&campaign->servers[campaign->server_count++], choice->dsn, error);
    for (int32_t i = 0; opened && i < choice->pg_bins.count; i++) {
        opened = real_server_from_binaries(&campaign->servers[campaign->server_count++],
                                           choice->pg_bins.items[i], error);
    }
    return opened;
}

/* Row 0 of a point is its own run; the others are those under a load. */
static const char *fingerprint(Arena *arena, const PlannedPoint *point, int32_t row)
{
    const NumberText load = format_number(row == 0 ? 0 : point->scenario->loads[row - 1]);
    const uint64_t identity = hash_text(point->identity, load.text);
    return arena_printf(arena, "%0*llx-%08llx", IDENTITY_DIGITS,
                        (unsigned long long)(identity >> 16),
                        (unsigned long long)(point->content >> 32));
}

static MeasuredRow *find_row(const Campaign *campaign, const char *wanted, size_t length)
{
    for (int32_t i = 0; i < campaign->rows->count; i++) {
        if (strncmp(measured_row_cell(&campaign->rows->items[i], FINGERPRINT), wanted, length) ==
            0) {
            return &campaign->rows->items[i];
        }
    }
    return NULL;
}

static int64_t row_order(const PlannedPoint *point, int32_t row)
{
    return (int64_t)point->position * ROWS_PER_POINT + row;
}

/* Takes over the rows that the file has of the point; true if none is missing. */
static bool resume_point(Campaign *campaign, const PlannedPoint *point)
{
    for (int32_t i = 0; i <= point->scenario->load_count; i++) {
        const char *wanted = fingerprint(&campaign->arena, point, i);
        MeasuredRow *row = find_row(campaign, wanted, strlen(wanted));
        if (row == NULL) {
            return false;
        }
        row->order = row_order(point, i);
        if (i == 0 && measured_row_cell(row, "tps")[0] == '\0') {
            break;
        }
    }
    return true;
}

static bool save(const Campaign *campaign, Error *error)
{
    if (campaign->request->out_path == NULL) {
        return true;
    }
    Text text = {0};
    measured_rows_format(campaign->rows, &text);
    const bool saved = file_write_text(campaign->request->out_path, &text, error);
    text_free(&text);
    return saved;
}

static void record_script(MeasuredRows *rows, MeasuredRow *row, const ScriptCounts *script)
{
    const char *const names[] = {"locks",        "locks_sixth", "latency_ms", "buffers",
                                 "buffer_reads", "disk_reads",  "wal_bytes",  "full_page_images"};
    const PageFigures *pages = &script->pages;
    const double values[] = {script->locks,    script->locks_sixth,    script->latency_ms,
                             pages->buffers,   pages->buffer_reads,    pages->disk_reads,
                             pages->wal_bytes, pages->full_page_images};
    for (int32_t i = 0; i < LENGTH_OF(names); i++) {
        measured_row_set_number(rows, row,
                                arena_printf(&rows->arena, "script.%s.%s", script->name, names[i]),
                                values[i]);
    }
    measured_row_set(rows, row, arena_printf(&rows->arena, "script.%s.plan", script->name),
                     script->plan != NULL ? script->plan : "");
}

static bool record(Campaign *campaign, const PlannedPoint *point, int32_t number,
                   const PointOutcome *outcome, Error *error)
{
    MeasuredRows *rows = campaign->rows;
    const Adaptation *adaptation = &outcome->adaptation;
    const char *print = fingerprint(&campaign->arena, point, number);
    MeasuredRow *row = find_row(campaign, print, IDENTITY_DIGITS);
    row = row != NULL ? row : measured_rows_add(rows, 0);
    *row = (MeasuredRow){.order = row_order(point, number)};
    measured_row_set(rows, row, "scenario", point->cell);
    measured_row_set_keys(rows, row, adaptation->settings, adaptation->setting_count);
    for (int32_t i = 0; i < point->scenario->key_count; i++) {
        const Setting *key = &point->scenario->keys[i];
        if (ends_with(key->key, ".file")) {
            measured_row_set(
                rows, row, key->key,
                scenario_cell(&campaign->arena, key->value, campaign->request->out_path));
        }
    }
    measured_row_set(rows, row, "status", status_name(outcome->status));
    measured_row_set_figures(rows, row, &outcome->figures);
    for (int32_t i = 0; i < outcome->script_count; i++) {
        record_script(rows, row, &outcome->scripts[i]);
    }
    for (const EventTime *event = outcome->events;
         event != NULL && event < outcome->events + outcome->event_count; event++) {
        measured_row_set_number(rows, row,
                                arena_printf(&rows->arena, "event.%s.longest_ms", event->name),
                                event->longest_ms);
    }
    if (number > 0) {
        measured_row_set(rows, row, "load", format_number(point->scenario->loads[number - 1]).text);
    }
    Text notes = {0};
    for (int32_t i = 0; i < adaptation->notes.count; i++) {
        warn(campaign, adaptation->notes.items[i]);
        const Words lines = words_split(adaptation->arena, adaptation->notes.items[i], '\n');
        text_append(&notes, i > 0 ? "; " : "");
        words_join(lines, " ", &notes);
    }
    measured_row_set(rows, row, "measured_on", campaign->servers[point->server].build);
    measured_row_set(rows, row, FINGERPRINT, print);
    measured_row_set(rows, row, "notes", text_string(&notes));
    text_free(&notes);
    return save(campaign, error);
}

static PointOutcome blank_outcome(Arena *arena, const PlannedPoint *point)
{
    PointOutcome outcome = {
        .status = STATUS_OK, .figures = figures_unknown(), .adaptation = {.arena = arena}};
    for (int32_t i = 0; i < point->setting_count; i++) {
        adaptation_set(&outcome.adaptation, NULL, point->settings[i].key, point->settings[i].value);
    }
    return outcome;
}

static bool set_rate(const PlannedPoint *point, double rate_per_s, Adaptation *adaptation,
                     Error *error)
{
    Scenario *scenario =
        scenario_resolve(point->scenario->file, point->settings, point->setting_count, error);
    const bool has_one_loop =
        scenario != NULL &&
        ((scenario->group_count == 1 && scenario->groups[0].rate_per_s == 0) ||
         error_set(error, ERROR_INPUT, "--load needs one client group, without a rate of its own"));
    if (has_one_loop) {
        adaptation_set(adaptation, scenario, group_key(adaptation->arena, scenario->groups, "rate"),
                       format_significant(rate_per_s, RATE_DIGITS).text);
    }
    scenario_free(scenario);
    return has_one_loop;
}

static bool run_point(Campaign *campaign, Workbench *bench, const PlannedPoint *point, Error *error)
{
    const ScenarioToMeasure *scenario = point->scenario;
    Arena arena = {0};
    PointOutcome outcome = blank_outcome(&arena, point);
    if (point->unsupported != NULL) {
        outcome.status = STATUS_UNSUPPORTED;
        adaptation_note(&outcome.adaptation, "%s", point->unsupported);
    }
    bool going =
        (point->unsupported != NULL || measure_point(bench, campaign->request, &campaign->method,
                                                     scenario->file, &outcome, error)) &&
        record(campaign, point, 0, &outcome, error);
    const double tps = outcome.figures.tps;
    for (int32_t i = 0; going && tps > 0 && i < scenario->load_count; i++) {
        outcome = blank_outcome(&arena, point);
        going = set_rate(point, scenario->loads[i] * tps, &outcome.adaptation, error) &&
                measure_point(bench, campaign->request, &campaign->method, scenario->file, &outcome,
                              error) &&
                record(campaign, point, i + 1, &outcome, error);
    }
    if (!going && error->kind == ERROR_SYSTEM && bench->server->throwaway != NULL) {
        throwaway_explain(bench->server->throwaway, error);
    }
    arena_free(&arena);
    return going;
}

static void tell_progress(const Campaign *campaign, const PlannedPoint *point, int32_t done,
                          int32_t total, double elapsed_s)
{
    Text line = {0};
    text_printf(&line, "[%d/%d] %s on %s", done + 1, total, point->label,
                campaign->servers[point->server].build);
    if (done > 0) {
        const double left_s = elapsed_s / done * (total - done);
        text_printf(&line, ", about %.0f %s left", left_s < 90 ? left_s : left_s / 60,
                    left_s < 90 ? "s" : "min");
    }
    campaign->request->tell(text_string(&line), false);
    text_free(&line);
}

static bool has_content(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

/* Better to learn it now than after the first point. */
static bool can_be_written(Arena *arena, const char *path, Error *error)
{
    const char *folder = path_folder(arena, path);
    return folder_make(folder, error) &&
           (access(path_exists(path) ? path : folder, W_OK) == 0 ||
            error_set(error, ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno)));
}

/* Leaves in the plan the points that are still to be measured. */
static bool resume(Campaign *campaign, Error *error)
{
    const MeasureRequest *request = campaign->request;
    MeasurePlan *plan = &campaign->plan;
    if (request->out_path != NULL && has_content(request->out_path) &&
        !measured_rows_load(campaign->rows, request->out_path, error)) {
        error_prefix(error, "--out names a file that cannot be added to: ");
        return false;
    }
    int32_t left = 0;
    for (int32_t i = 0; i < plan->count; i++) {
        if (request->fresh || !resume_point(campaign, &plan->points[i])) {
            plan->points[left++] = plan->points[i];
        }
    }
    if (left < plan->count) {
        request->tell(
            arena_printf(&campaign->arena,
                         "%s has %d of the %d points already; --fresh measures them again",
                         request->out_path, plan->count - left, plan->count),
            false);
    }
    plan->count = left;
    return left == 0 || request->out_path == NULL ||
           can_be_written(&campaign->arena, request->out_path, error);
}

static bool run_points(Campaign *campaign, Error *error)
{
    const MeasurePlan *plan = &campaign->plan;
    const double start_s = wall_clock_s();
    Workbench bench = {0};
    for (int32_t i = 0; i < plan->count; i++) {
        const PlannedPoint *point = &plan->points[i];
        RealServer *server = &campaign->servers[point->server];
        if (bench.server != server) {
            if (bench.server != NULL && !real_server_close(bench.server, error)) {
                return false;
            }
            bench = (Workbench){.server = server};
        }
        tell_progress(campaign, point, i, plan->count, wall_clock_s() - start_s);
        if (!interrupt_check(error) || !run_point(campaign, &bench, point, error)) {
            return false;
        }
    }
    return true;
}

static bool correct_rows(const Campaign *campaign, Error *error)
{
    if (!campaign->request->has_control || campaign->plan.count == 0) {
        return true;
    }
    turns_correct_rows(campaign->rows);
    return save(campaign, error);
}

static bool prepare(Campaign *campaign, Error *error)
{
    const MeasureRequest *request = campaign->request;
    TimingMethod *method = &campaign->method;
    for (int32_t i = 0; i < campaign->plan.warnings.count; i++) {
        warn(campaign, campaign->plan.warnings.items[i]);
    }
    method->rounds = request->rounds;
    method->has_control = request->has_control;
    method->round_s = request->round_s > 0 ? request->round_s : DEFAULT_ROUND_S;
    if (!request->counts_only && pgbench_find(&campaign->arena, request->server.pgbench,
                                              request->server.pg_bins, &method->pgbench, error)) {
        method->folder = folder_make_temporary(&campaign->arena, "partsim-pgbench.", error);
    }
    return (request->counts_only || method->folder != NULL) && resume(campaign, error);
}

/* A failure to clean up is the error if there is no other, and otherwise a warning. */
static bool clean_up(Campaign *campaign, bool went_well, Error *error)
{
    for (int32_t i = 0; i <= campaign->server_count; i++) {
        Error failure;
        const char *folder = campaign->method.folder;
        if (i < campaign->server_count ? real_server_close(&campaign->servers[i], &failure)
                                       : folder == NULL || folder_remove(folder, &failure)) {
            continue;
        }
        if (went_well) {
            *error = failure;
        } else {
            warn(campaign, failure.message);
        }
        went_well = false;
    }
    return went_well;
}

bool measure(const MeasureRequest *request, MeasuredRows *rows, Error *error)
{
    Campaign campaign = {.request = request, .rows = rows};
    const bool is_planned = open_servers(&campaign, error) &&
                            measure_plan(&campaign.arena, request, campaign.servers,
                                         campaign.server_count, &campaign.plan, error);
    interrupt_hold(); /* From here on there are clusters, databases and folders to remove. */
    const bool went_well =
        clean_up(&campaign,
                 is_planned && prepare(&campaign, error) && run_points(&campaign, error) &&
                     correct_rows(&campaign, error),
                 error);
    interrupt_release();
    int32_t kept = 0;
    for (int32_t i = 0; i < rows->count; i++) {
        if (rows->items[i].order >= 0) {
            rows->items[kept++] = rows->items[i];
        }
    }
    rows->count = kept;
    arena_free(&campaign.arena);
    return went_well;
}
