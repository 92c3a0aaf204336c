#include "live/measure/page_counts.h"

#include "base/number.h"
#include "base/progress.h"
#include "live/measure/measure_plan.h"
#include "live/measure/script_client.h"
#include "live/measure/storage_statistics.h"
#include "live/pgbench/job.h"
#include "live/sql/statement_sql.h"
#include "postgres/cost/footprints.h"

#include <math.h>

#define LONGEST_WARM_UP_S 15.0
/* Less than the least checkpoint_timeout, so that no timed checkpoint falls into it. */
#define LONGEST_INTERVAL_S 25.0
#define SHORT_COUNT_S 0.2
#define FIRST_SLICE_S 0.02
/* Reads or images that make up less than this share of the pages or the WAL have died away. */
#define SETTLED_SHARE 0.01
#define UNKNOWN_SHARE 0.05
/* Between the values of the lock counts and those of the timed rounds. */
#define FIRST_FRESH_VALUE 5e6

enum { SLICES = 4, WARM_RUNS = 8, ENOUGH_TRANSACTIONS = 2000 };

typedef struct {
    ScriptClient client;
    PGconn *observer;
    double *shares;  /* of each client script in the mix */
    Totals *scripts; /* in the latest slice */
    Totals reading;  /* the server's counters after it */
    double transaction_s;
    bool is_refused;
} PageCounter;

static bool read_counters(PageCounter *counter, Error *error)
{
    return totals_read(counter->client.target, counter->client.connection, counter->observer,
                       &counter->reading, error);
}

static bool run_script(PageCounter *counter, const Script *script, Error *error)
{
    ScriptClient *client = &counter->client;
    script_client_start(client, script, DRAW_AT_RANDOM, 0);
    for (;;) {
        ScriptStep step;
        const StepKind kind = script_run_next(client->run, &step, error);
        if (kind == STEP_END || kind == STEP_FAILED) {
            return kind == STEP_END;
        }
        const bool only_sleeps = kind == STEP_SLEEP ||
                                 (step.statement->sleep_ns > 0 && step.statement->entry_count == 0);
        if (!only_sleeps && !script_client_execute(client, step.statement, error)) {
            counter->is_refused =
                error->kind == ERROR_SYSTEM && PQstatus(client->connection) == CONNECTION_OK;
            return false;
        }
    }
}

/* Each script runs its share of about so many transactions, and at least `least_runs` times. */
static bool run_slice(PageCounter *counter, double transactions, int32_t least_runs, Totals *all,
                      Error *error)
{
    const Scenario *scenario = counter->client.target->scenario;
    double busy_s = 0;
    *all = (Totals){0};
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        if (counter->shares[i] == 0) {
            continue;
        }
        const int64_t runs = (int64_t)fmax(least_runs, round(transactions * counter->shares[i]));
        const Totals before = counter->reading;
        const double start_s = wall_clock_s();
        counter->client.protocol = script_protocol(scenario, i);
        for (int64_t run = 0; run < runs; run++) {
            if (!run_script(counter, &scenario->scripts[i], error)) {
                return false;
            }
        }
        busy_s += (wall_clock_s() - start_s) / (double)runs * counter->shares[i];
        if (!read_counters(counter, error)) {
            return false;
        }
        counter->scripts[i] = totals_add(counter->reading, -1, before);
        counter->scripts[i].transactions = (double)runs;
        *all = totals_add(*all, 1, counter->scripts[i]);
    }
    counter->transaction_s = busy_s;
    return true;
}

/* The buffers are warm once reads have died away, or have replaced every buffer twice. */
static bool warm_buffers(PageCounter *counter, bool *is_warm, Totals *last, Error *error)
{
    const double buffers =
        counter->client.target->scenario->server.shared_buffers_bytes / PAGE_BYTES;
    const bool flushes_at_once = counter->client.target->version >= FLUSH_VERSION;
    double reads = 0;
    double spent_s = 0;
    if (!read_counters(counter, error) || !run_slice(counter, 0, WARM_RUNS, last, error)) {
        return false;
    }
    double slice_s = flushes_at_once ? FIRST_SLICE_S : SHORT_COUNT_S;
    *is_warm = false;
    while (!*is_warm && spent_s + slice_s < LONGEST_WARM_UP_S) {
        if (!run_slice(counter, slice_s / counter->transaction_s, 1, last, error)) {
            return false;
        }
        spent_s += last->transactions * counter->transaction_s;
        slice_s *= 2;
        reads += last->buffer_reads;
        *is_warm = reads >= 2 * buffers || last->buffer_reads <= SETTLED_SHARE * last->transactions;
    }
    return true;
}

/* By the scenario's rates, or else as fast as the timed rounds or this connection went. */
static double transactions_per_interval(const PageCounter *counter, const Figures *figures)
{
    const Scenario *scenario = counter->client.target->scenario;
    double rate_per_s = 0;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        rate_per_s += scenario->groups[i].rate_per_s > 0 ? scenario->groups[i].rate_per_s : NAN;
    }
    const double tps = figures->tps > 0 ? figures->tps : 1 / counter->transaction_s;
    return (isnan(rate_per_s) ? tps : rate_per_s) * scenario->server.checkpoint_timeout_ns /
           NS_PER_S;
}

static void record(const Scenario *scenario, const double *shares, const PageFigures *scripts,
                   PointCounts *counts, Figures *figures)
{
    PageFigures mean = {0};
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        if (shares[i] > 0) {
            counts->scripts[i].pages = scripts[i];
            mean.buffers += shares[i] * scripts[i].buffers;
            mean.buffer_reads += shares[i] * scripts[i].buffer_reads;
            mean.disk_reads += shares[i] * scripts[i].disk_reads;
            mean.wal_bytes += shares[i] * scripts[i].wal_bytes;
            mean.full_page_images += shares[i] * scripts[i].full_page_images;
        }
    }
    figures->pages = mean;
}

/* The transactions between two checkpoints, as far as they were run. */
typedef struct {
    Totals *scripts;
    Totals all;
    Totals last_slice;
    Totals pace;         /* stands for the rest of it */
    double transactions; /* in the whole of it */
    double distance_bytes;
    Totals *imageless; /* by script, from before the checkpoint; NULL if there were images too */
} Interval;

static double transactions_left(const Interval *interval)
{
    const Totals *slice = &interval->pace;
    const double until_forced = (interval->distance_bytes - interval->all.wal_bytes) *
                                slice->transactions / slice->wal_bytes;
    return fmax(0, fmin(interval->transactions - interval->all.transactions, until_forced));
}

static bool run_interval(PageCounter *counter, bool counts_wal, Interval *interval, Error *error)
{
    const SqlTarget *target = counter->client.target;
    const double left = transactions_left(interval);
    const bool runs_whole = counts_wal && left * counter->transaction_s < LONGEST_INTERVAL_S &&
                            (scenario_states(target->scenario, "server.checkpoint_timeout") ||
                             scenario_states(target->scenario, "server.max_wal_size"));
    const bool reads = interval->last_slice.buffer_reads > 0;
    const double planned =
        fmin(counts_wal ? left : INFINITY,
             fmin(ENOUGH_TRANSACTIONS * SLICES,
                  SHORT_COUNT_S * (reads ? 2 * SLICES : 1) / counter->transaction_s));
    const int32_t slices = counts_wal ? SLICES : 1;
    for (int32_t slice = 0; slice < slices; slice++) {
        const double transactions =
            runs_whole ? transactions_left(interval) / (slices - slice) : planned / slices;
        if (!run_slice(counter, transactions, 1, &interval->last_slice, error)) {
            return false;
        }
        interval->pace = interval->last_slice;
        interval->all = totals_add(interval->all, 1, interval->last_slice);
        for (int32_t i = 0; i < target->scenario->client_script_count; i++) {
            interval->scripts[i] = totals_add(interval->scripts[i], 1, counter->scripts[i]);
        }
    }
    return true;
}

static bool has_few_images(const Totals *slice)
{
    return slice->images * PAGE_BYTES <= SETTLED_SHARE * slice->wal_bytes;
}

/* Pages that were changed since the last checkpoint need no image, so this is the WAL of the
 * records alone. */
static bool count_records(PageCounter *counter, Interval *interval, Totals *all, Error *error)
{
    const SqlTarget *target = counter->client.target;
    const int32_t count = target->scenario->client_script_count;
    if (!run_slice(counter, SHORT_COUNT_S / counter->transaction_s, 1, all, error)) {
        return false;
    }
    interval->imageless = has_few_images(all) ? ARENA_NEW(target->arena, Totals, count) : NULL;
    for (int32_t i = 0; interval->imageless != NULL && i < count; i++) {
        interval->imageless[i] = counter->scripts[i];
    }
    return true;
}

typedef struct {
    bool reads;
    bool wal;
    bool images;
} Knowledge;

/* An interval that was cut short can be completed if its images have died away. Its WAL can also be
 * if images of all pages would add little. */
static void complete_interval(PageCounter *counter, const Figures *figures, Totals records,
                              Interval *interval, Knowledge *known)
{
    known->wal = known->images = transactions_left(interval) < interval->all.transactions / 20 ||
                                 has_few_images(&interval->last_slice);
    if (!known->wal && interval->imageless != NULL) {
        interval->pace = records;
        counter->scripts = interval->imageless;
        known->wal =
            (figures->heap_mb + figures->index_mb) * BYTES_PER_MB <=
            UNKNOWN_SHARE * transactions_left(interval) * records.wal_bytes / records.transactions;
    }
}

static PageFigures script_figures(const PageCounter *counter, const Interval *interval,
                                  int32_t script, Knowledge known)
{
    const Totals *counted = &interval->scripts[script];
    const Totals *latest = &counter->scripts[script];
    const double rest = known.wal ? transactions_left(interval) * counter->shares[script] : 0;
    const Totals whole = totals_add(*counted, rest / latest->transactions, *latest);
    const double reads = known.reads ? counted->buffer_reads / counted->transactions : NAN;
    const bool knows_disk =
        reads == 0 || counter->client.target->scenario->server.bypasses_page_cache;
    return (PageFigures){.buffers = counted->buffers / counted->transactions,
                         .buffer_reads = reads,
                         .disk_reads = knows_disk ? reads : NAN,
                         .wal_bytes = known.wal ? whole.wal_bytes / whole.transactions : NAN,
                         .full_page_images =
                             known.images ? whole.images / whole.transactions : NAN};
}

static bool locks_rows(const Scenario *scenario)
{
    bool found = false;
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        for (int32_t j = 0; j < scenario->scripts[i].statement_count; j++) {
            found |= statement_has_role(&scenario->scripts[i].statements[j], ROLE_LOCK_ROWS);
        }
    }
    return found;
}

static bool count_pages(PageCounter *counter, const Dsn *superuser, PointCounts *counts,
                        Figures *figures, Error *error)
{
    const SqlTarget *target = counter->client.target;
    const Scenario *scenario = target->scenario;
    const bool writes = scenario_changes_tables(scenario) || locks_rows(scenario);
    const bool counts_wal = writes && superuser != NULL;
    Interval interval = {.scripts = ARENA_NEW(target->arena, Totals, scenario->client_script_count),
                         .distance_bytes = INFINITY};
    Knowledge known = {0};
    Totals records = {0};
    if (!warm_buffers(counter, &known.reads, &interval.last_slice, error) ||
        (counts_wal && !count_records(counter, &interval, &records, error))) {
        return false;
    }
    interval.pace = interval.last_slice;
    interval.transactions = transactions_per_interval(counter, figures);
    if (counts_wal) {
        interval.distance_bytes = take_checkpoint(target, superuser, error);
    }
    const double start_s = wall_clock_s();
    if (isnan(interval.distance_bytes) || (counts_wal && !read_counters(counter, error)) ||
        !run_interval(counter, counts_wal, &interval, error)) {
        return false;
    }
    /* Otherwise the server has taken a checkpoint of its own meanwhile. */
    if (counts_wal &&
        wall_clock_s() - start_s < scenario->server.checkpoint_timeout_ns / NS_PER_S) {
        complete_interval(counter, figures, records, &interval, &known);
    }
    PageFigures *scripts = ARENA_NEW(target->arena, PageFigures, scenario->client_script_count);
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        scripts[i] = script_figures(counter, &interval, i, known);
    }
    record(scenario, counter->shares, scripts, counts, figures);
    if (!known.reads) {
        adaptation_note(counts->adaptation,
                        "buffer_reads is not measured: shared_buffers were still filling after "
                        "%.0f s",
                        LONGEST_WARM_UP_S);
    }
    if (writes && !known.wal && scenario_states(scenario, "server.checkpoint_timeout")) {
        adaptation_note(counts->adaptation,
                        "wal_bytes is not measured: it needs --pg-bin, and a client.rate so low "
                        "that one connection runs the transactions of one checkpoint_timeout in "
                        "%.0f s",
                        LONGEST_INTERVAL_S);
    }
    return true;
}

/* Groups count by their rates if all have one, and else by their clients. NULL if a script
 * changes the schema, since the tables would not stay as they were built. */
static double *mix_shares(Arena *arena, const Scenario *scenario)
{
    double *shares = ARENA_NEW(arena, double, scenario->client_script_count + 1);
    double rate_per_s = 0;
    double clients = 0;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        rate_per_s += scenario->groups[i].rate_per_s > 0 ? scenario->groups[i].rate_per_s : NAN;
        clients += scenario->groups[i].clients;
    }
    for (const ClientGroup *group = scenario->groups;
         group < scenario->groups + scenario->group_count; group++) {
        const double share =
            isnan(rate_per_s) ? group->clients / clients : group->rate_per_s / rate_per_s;
        for (int32_t i = 0; i < group->script_count; i++) {
            const Script *script = &scenario->scripts[group->scripts[i]];
            shares[group->scripts[i]] += share * script_share(scenario, group, i);
            for (int32_t j = 0; script->weight > 0 && j < script->statement_count; j++) {
                if (statement_is_maintenance(&script->statements[j])) {
                    return NULL;
                }
            }
        }
    }
    return shares;
}

bool take_page_counts(const SqlTarget *target, const Dsn *dsn, const Dsn *superuser,
                      PointCounts *counts, Figures *figures, Error *error)
{
    const Scenario *scenario = target->scenario;
    PageCounter counter = {.shares = mix_shares(target->arena, scenario),
                           .scripts =
                               ARENA_NEW(target->arena, Totals, scenario->client_script_count + 1)};
    if (counter.shares == NULL || scenario->event_count > 0) {
        return true;
    }
    counter.observer = connection_open(dsn, error);
    bool going = counter.observer != NULL &&
                 connection_run(counter.observer, "set statement_timeout = 0", error) &&
                 script_client_open(&counter.client, target, dsn, PROTOCOL_SIMPLE, error);
    counter.client.fresh_values = FIRST_FRESH_VALUE;
    going = going && count_pages(&counter, superuser, counts, figures, error);
    if (counter.is_refused) {
        adaptation_note(counts->adaptation, "pages and WAL are not counted: %s", error->message);
        *error = (Error){0};
    }
    script_client_close(&counter.client);
    PQfinish(counter.observer);
    return going || counter.is_refused;
}
