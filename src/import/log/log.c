#include "base/number.h"
#include "import/log/parts.h"
#include "import/log/prefix.h"
#include "import/log/transaction.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

ServerLog *server_log_new(Inventory *inventory, LogChoice choice)
{
    ServerLog *log = NEW(ServerLog, 1);
    log->inventory = inventory;
    log->choice = choice;
    log->known = known_of(&inventory->schema, inventory->ddl);
    log->ordinals = json_object();
    log->traffic.kinds = kinds_new();
    log->sessions = sessions_new(&log->known, &log->traffic);
    log->reader =
        (LogReader){.prefix = choice.prefix, .handle = sessions_take, .context = log->sessions};
    return log;
}

void server_log_free(ServerLog *log)
{
    if (log == NULL) {
        return;
    }
    if (log->sessions != NULL) {
        sessions_finish(log->sessions);
    }
    kinds_free(&log->traffic.kinds);
    json_decref(log->ordinals);
    known_free(&log->known);
    free(log);
}

bool server_log_read_stream(ServerLog *log, FILE *file, const char *name, Error *error)
{
    Traffic *traffic = &log->traffic;
    traffic->first_s = INFINITY;
    traffic->last_s = 0;
    const bool read = (log->choice.prefix == NULL || prefix_check(log->choice.prefix, error)) &&
                      log_reader_read(&log->reader, file, name, error);
    log->span_s += fmax(0, traffic->last_s - traffic->first_s);
    log->end_s = fmax(log->end_s, traffic->last_s);
    return read;
}

bool server_log_read(ServerLog *log, const char *path, Error *error)
{
    if (strcmp(path, "-") == 0) {
        return server_log_read_stream(log, stdin, "standard input", error);
    }
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return error_set(error, ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
    }
    const bool read = server_log_read_stream(log, file, path, error);
    (void)fclose(file);
    return read;
}

static LoggedGroup sum_of_database(const Groups *groups, const char *database)
{
    LoggedGroup sum = {.first_s = INFINITY, .least_ms = INFINITY};
    for (const LoggedGroup *at = groups->items; at < groups->items + groups->count; at++) {
        if (database == NULL || strcmp(at->database, database) == 0) {
            sum.calls += at->calls;
            sum.first_s = fmin(sum.first_s, at->first_s);
            sum.last_s = fmax(sum.last_s, at->last_s);
            sum.other_calls += at->other_calls;
            sum.queries += at->queries;
            sum.reads += at->reads;
            sum.timed_queries += at->timed_queries;
            sum.untold_queries += at->untold_queries;
            sum.least_ms = fmin(sum.least_ms, at->least_ms);
            sum.quick_queries += at->quick_queries;
            durations_merge(&sum.durations, &at->durations);
            sum.write_commits += at->write_commits;
            sum.unflushed += at->unflushed;
            sum.blocks += at->blocks;
            sum.unpaired += at->unpaired;
            sum.failures += at->failures;
            sum.discards += at->discards;
            sum.unwritten += at->unwritten;
            sum.cut += at->cut;
        }
    }
    return sum;
}

static bool choose_database(ServerLog *log, Error *error)
{
    const Groups *groups = &log->traffic.groups;
    Slice origin = slice_of(log->inventory->origin);
    const bool is_live = slice_take(&origin, "database ");
    Words names = {0};
    double most = 0;
    for (int32_t i = 0; i < groups->count; i++) {
        const char *name = groups->items[i].database;
        const double calls = sum_of_database(groups, name).calls;
        const bool is_wanted = log->choice.database != NULL
                                   ? strcmp(name, log->choice.database) == 0
                                   : is_live && slice_is(origin, name);
        if (calls > 0 && *name != '\0') {
            words_add_once(&log->inventory->arena, &names, name);
        }
        if (calls > 0 && (is_wanted || (log->choice.database == NULL && calls > most))) {
            most = is_wanted ? INFINITY : calls;
            log->database = name;
        }
    }
    if (log->database != NULL) {
        log->whole = sum_of_database(groups, log->database);
        return true;
    }
    if (names.count == 0) {
        return error_set(error, ERROR_INPUT,
                         "the log does not name its databases, so --database cannot choose one");
    }
    (void)error_set(error, ERROR_INPUT, "the log has no statement on this schema in database %s",
                    log->choice.database);
    error_suggest(error, names, log->choice.database);
    return false;
}

static bool check_found(const ServerLog *log, Error *error)
{
    const LoggedGroup all = sum_of_database(&log->traffic.groups, NULL);
    if (all.calls > 0) {
        return true;
    }
    if (all.queries > 0) {
        return error_set(error, ERROR_INPUT,
                         "no whole transaction of the log names a table of %s; give the schema of "
                         "the database that the log is from",
                         log->inventory->origin);
    }
    if (log->reader.unprefixed_lines > 0) {
        return error_set(error, ERROR_INPUT,
                         "the log's lines do not begin with %s; give --log-line-prefix what SHOW "
                         "log_line_prefix prints",
                         log->choice.prefix != NULL ? "that prefix" : "a prefix that is known");
    }
    return error_set(error, ERROR_INPUT, "%s",
                     log->reader.entries == 0
                         ? "--log needs a server's stderr, csvlog or jsonlog file with messages in "
                           "English, as the server wrote it and not as a spreadsheet saves it; "
                           "this has no such line"
                         : "the log has no statements; set log_min_duration_statement = 0 for a "
                           "while, or log_transaction_sample_rate, and lc_messages = 'C'");
}

static void warn_of_weights(ServerLog *log)
{
    const LoggedGroup *whole = &log->whole;
    log->is_only_slow = whole->untold_queries > whole->queries / 10 ||
                        (whole->timed_queries > whole->queries / 10 &&
                         whole->quick_queries < whole->timed_queries / 50);
    if (log->is_only_slow) {
        inventory_warn(
            log->inventory,
            "the log seems to hold only slow statements, mostly of %s ms or more, so its weights, "
            "rates and transactions are false; set log_min_duration_statement = 0 for a "
            "while, or log_transaction_sample_rate",
            format_significant(isfinite(whole->least_ms) ? whole->least_ms : QUICK_MS, 2).text);
    } else if (durations_limit_ms(&whole->durations) > 0) {
        inventory_warn(
            log->inventory,
            "the log seems to hold every statement of %.0f ms or more, and only a sample "
            "of the others, so slow ones have too much weight; set "
            "log_min_duration_statement = -1 while you sample",
            durations_limit_ms(&whole->durations));
    } else if (whole->unpaired > whole->blocks / 2 && whole->unpaired > whole->queries / 20 + 10) {
        inventory_warn(log->inventory,
                       "most COMMITs of the log have no BEGIN; if it samples statements, its "
                       "transactions are false, and log_transaction_sample_rate keeps them whole");
    } else if (whole->reads == 0 && whole->timed_queries == 0) {
        inventory_warn(log->inventory,
                       "the log has no SELECT; if log_statement is mod or ddl, its weights and "
                       "transactions are false");
    } else if (log->choice.sample_rate < 1 && whole->quick_queries < whole->timed_queries) {
        inventory_warn(log->inventory,
                       "if log_min_duration_statement was on beside the sampling, slow statements "
                       "have up to %s times too much weight",
                       format_significant(1 / log->choice.sample_rate, 3).text);
    }
}

/* A dump has no settings, and a flush that the server did not wait for is most of a short write. */
static void infer_commit_setting(const ServerLog *log)
{
    enum { FEWEST_COMMITS = 10 };
    Inventory *inventory = log->inventory;
    const LoggedGroup *whole = &log->whole;
    if (inventory->role == NULL && whole->write_commits >= FEWEST_COMMITS &&
        whole->unflushed > whole->write_commits / 2) {
        *ARENA_PUSH(&inventory->arena, inventory->settings, inventory->setting_count) =
            (Setting){.key = "synchronous_commit", .value = "off"};
        inventory_warn(inventory, "most commits of the log are too quick for a flush, so "
                                  "synchronous_commit is taken to be off");
    }
}

static void warn_of_count(Inventory *inventory, double count, const char *what)
{
    if (count > 0) {
        inventory_warn(inventory, "%s: %.0f", what, count);
    }
}

static void warn_of_omissions(const ServerLog *log)
{
    Inventory *inventory = log->inventory;
    const LoggedGroup *whole = &log->whole;
    const double elsewhere = sum_of_database(&log->traffic.groups, NULL).queries - whole->queries;
    if (elsewhere > 0 || log->traffic.lacks_groups) {
        inventory_warn(inventory,
                       "the workload is that of database %s; %.0f statements of other databases "
                       "are left out, and --database chooses another",
                       *log->database != '\0' ? log->database : "(unnamed)", elsewhere);
    }
    warn_of_count(inventory, (double)log->reader.skipped_lines,
                  log->reader.unprefixed_lines > 0
                      ? "lines of the log that are skipped, since they are cut or foreign, or need "
                        "another --log-line-prefix"
                      : "lines of the log that are skipped, since they are cut or foreign");
    warn_of_count(inventory, whole->cut,
                  "transactions that are left out, since they are cut or too large");
    warn_of_count(inventory, whole->failures, "statements that failed, and are left out");
    warn_of_count(inventory, whole->unwritten,
                  "statements that are left out, since they are neither queries nor DDL on tables "
                  "(DO, EXPLAIN, CREATE FUNCTION, ALTER ROLE and the like)");
    if (whole->other_calls > 0.05 * whole->calls) {
        warn_of_count(inventory, whole->other_calls,
                      "transactions that are left out, since they name nothing of the schema (SET, "
                      "DISCARD, health checks and the like)");
    }
    if (log->traffic.lacks_sessions) {
        inventory_warn(inventory, "the log's prefix has neither %%p nor %%c, so each statement is "
                                  "taken for a transaction, and the clients are unknown");
    }
    if (log->traffic.has_unknown_zone) {
        inventory_warn(inventory, "the log's time zone is ambiguous, and is taken to be UTC");
    }
}

bool server_log_finish(ServerLog *log, Error *error)
{
    sessions_finish(log->sessions);
    log->sessions = NULL;
    if (!check_found(log, error) || !choose_database(log, error)) {
        return false;
    }
    /* Without a prefix that has the time, both are 0. */
    log->span_s = fmin(log->span_s, log->whole.last_s - log->whole.first_s);
    warn_of_weights(log);
    warn_of_omissions(log);
    infer_commit_setting(log);
    if (isnan(log->inventory->now_s) && log->end_s > 0) {
        /* A bare day would mean its last second. */
        log->inventory->now_s = floor(log->end_s) + (fmod(floor(log->end_s), SECONDS_PER_DAY) == 0);
    }
    return true;
}

bool kind_is_event(const ServerLog *log, const Kind *kind)
{
    enum { FEW_CALLS = 3, LONG_STATEMENT_FACTOR = 10, LEAST_PERIOD_S = 10 };
    const Totals *totals = &kind->totals;
    if (kind->has_ddl) {
        return totals->calls < 100 || totals->calls * LEAST_PERIOD_S < log->span_s;
    }
    const double least_s =
        LONG_TRANSACTION_S * (kind->samples[0].step_count > 1 ? 1 : LONG_STATEMENT_FACTOR);
    return !log->is_only_slow && totals->elapsed_s >= least_s * totals->calls &&
           totals->calls <= fmax(FEW_CALLS, 0.01 * log->whole.calls) &&
           totals->calls < log->whole.calls / 2;
}
