#include "simulate/rollout.h"

#include "base/interrupt.h"
#include "postgres/locks/lock_table.h"
#include "simulate/rollout/breaks.h"
#include "simulate/rollout/encounter.h"
#include "simulate/rollout/holdings.h"
#include "simulate/simulate.h"
#include "sql/fragments.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The share of what it could serve that an open load asks of a busy server. */
static const double BUSY_LOAD = 0.5;
enum { MOST_PASSED_RELINKS = 16 };

struct Rollout {
    Setup setup;
    ScriptLocks *script_locks; /* of each cluster that has carried traffic */
    int32_t script_lock_count;
    int32_t script_lock_capacity;
};

/* One list on its way through the schema's history. */
typedef struct {
    Rollout *rollout;
    const RolloutOptions *options;
    RolloutResult *result;
    StagedCommand **commands; /* by statement */
    SchemaStage *stage;
    Cluster *traffic;
    SchemaStage *traffic_stage; /* the latest that the traffic can tell from those before it */
    int32_t relinks;            /* partitions that have come or gone since */
    const char *const *breaks;
    bool has_unbound;
    const bool
        *is_homeless; /* by script: its rows have lost their partition; NULL if no script's have */
    TraceBuffer buffer;
    Error *error;
} ListRun;

Rollout *rollout_new(const Scenario *scenario, Error *error)
{
    Rollout *rollout = NEW(Rollout, 1);
    Setup *setup = &rollout->setup;
    if (!setup_make(scenario, setup, error) || !cluster_open_history(setup->cluster, error)) {
        rollout_free(rollout);
        return NULL;
    }
    return rollout;
}

void rollout_free(Rollout *rollout)
{
    if (rollout == NULL) {
        return;
    }
    for (int32_t i = 0; i < rollout->script_lock_count; i++) {
        script_locks_free(&rollout->script_locks[i]);
    }
    setup_free(&rollout->setup);
    free(rollout->script_locks);
    free(rollout);
}

void rollout_result_free(RolloutResult *result)
{
    arena_free(&result->arena);
}

/* They last until the next call. */
static const ScriptLocks *locks_of(const ListRun *run, Cluster *cluster)
{
    Rollout *rollout = run->rollout;
    for (int32_t i = rollout->script_lock_count - 1; i >= 0; i--) {
        if (rollout->script_locks[i].cluster == cluster) {
            return &rollout->script_locks[i];
        }
    }
    RESERVE(rollout->script_locks, rollout->script_lock_capacity, rollout->script_lock_count + 1);
    ScriptLocks *locks = &rollout->script_locks[rollout->script_lock_count];
    if (!script_locks_find(cluster, locks, run->error)) {
        script_locks_free(locks);
        return NULL;
    }
    rollout->script_lock_count++;
    return locks;
}

static bool find_homeless(ListRun *run, SchemaStage *stage)
{
    const ScriptLocks *locks = locks_of(run, run->rollout->setup.cluster);
    const bool *missed = locks != NULL ? locks->misses_partition : NULL;
    Cluster *cluster = locks != NULL ? cluster_at(run->traffic, stage, run->error) : NULL;
    if (cluster == NULL || (locks = locks_of(run, cluster)) == NULL) {
        return false;
    }
    bool *is_homeless = ARENA_NEW(&run->result->arena, bool, locks->script_count);
    run->is_homeless = NULL;
    for (int32_t i = 0; i < locks->script_count; i++) {
        is_homeless[i] = locks->misses_partition[i] && !missed[i];
        run->is_homeless = is_homeless[i] ? is_homeless : run->is_homeless;
    }
    return true;
}

static bool renew_breaks(ListRun *run, SchemaStage *stage, bool reroutes)
{
    const Epoch *epoch = cluster_epoch_at(run->traffic, stage, run->error);
    if (epoch == NULL || (reroutes && !find_homeless(run, stage))) {
        return false;
    }
    const int32_t count = epoch->scenario->script_count;
    const char **breaks = ARENA_NEW(&run->result->arena, const char *, count);
    run->has_unbound = false;
    for (int32_t i = 0; i < count; i++) {
        const bool is_homeless = run->is_homeless != NULL && run->is_homeless[i];
        run->has_unbound |= epoch->failures[i] != NULL;
        breaks[i] =
            is_homeless ? "no partition is left for the rows that it writes" : epoch->failures[i];
    }
    run->breaks = breaks;
    return true;
}

/* Others see a transaction whole, so what it breaks is put down to its last likely statement. */
static bool find_breaks(ListRun *run, const Batch *batch, const ScriptLocks *scripts)
{
    int32_t culprit = -1;
    int32_t mender = -1;
    bool reroutes = false;
    for (int32_t i = 0; i < batch->count; i++) {
        const StagedCommand *command = batch->commands[i];
        const bool removes = command_removes_destination(batch, command, scripts);
        const bool may_house = run->is_homeless != NULL && command != NULL &&
                               sql_has(command->statement.sql, "partition rename");
        reroutes |= removes || may_house;
        if (removes || command_may_break_scripts(run->rollout->setup.scenario, command)) {
            culprit = i;
        } else if (may_house || (run->has_unbound && command_may_mend_scripts(command))) {
            mender = i;
        }
    }
    culprit = culprit >= 0 ? culprit : mender;
    const char *const *before = run->breaks;
    if (culprit >= 0 && batch->after != batch->before &&
        !renew_breaks(run, batch->after, reroutes)) {
        return false;
    }
    for (int32_t i = 0; i < batch->count; i++) {
        batch->outcomes[i].breaks = i < culprit ? before : run->breaks;
    }
    return true;
}

/* A few partitions more or less make no difference to the traffic, unless it knows the table that
 * is attached. */
static bool relinks_much(ListRun *run, const PartitionLink *link)
{
    const Schema *schema = &run->traffic->model.scenario->schema;
    Arena scratch = {0};
    NamedRelation found;
    const bool is_known =
        link->kind == LINK_ATTACH && token_is_name(link->child) &&
        schema_find_relation(schema, name_at_piece(&scratch, link->child), &found);
    arena_free(&scratch);
    return is_known || ++run->relinks > MOST_PASSED_RELINKS;
}

/* Whether it is worth a new cluster. A column or a CHECK constraint changes too little for that,
 * and so does a new index or table, unless the server is busy or a later statement locks it. */
static bool alters_traffic(ListRun *run, const StagedCommand *command)
{
    if (command == NULL || command->after == command->before) {
        return false;
    }
    const char *sql = command->statement.sql;
    const char *tag = command->effect.tag;
    const PartitionLink link = partition_link_read(sql);
    if (run->options->takes_no_short_cuts || !command->effect.changes_schema) {
        return run->options->takes_no_short_cuts;
    }
    if (link.kind != LINK_NONE || (strcmp(tag, "DROP TABLE") == 0 && !sql_has(sql, "cascade"))) {
        return relinks_much(run, &link);
    }
    if (strcmp(tag, "CREATE INDEX") == 0 || strcmp(tag, "ALTER INDEX") == 0) {
        return run->rollout->setup.saturation.load > BUSY_LOAD;
    }
    if (strcmp(tag, "ALTER TABLE") == 0) {
        return sql_has(sql, "references trigger security schema") ||
               (sql_has(sql, "rename") && !sql_has(sql, "column")) ||
               (sql_has(sql, "drop") &&
                (sql_has(sql, "constraint") || command_has_action(command, ACT_REMOVE)));
    }
    return !starts_with(tag, "CREATE") || sql_has(sql, "replace trigger policy rule");
}

/* Whether it contests a relation that is newer than the traffic's cluster, or that may have left
 * its table since. */
static bool outruns_traffic(const ListRun *run, const Batch *batch)
{
    const Trace *trace = batch->trace;
    const int32_t known = catalog_relation_count(cluster_catalog(batch->traffic));
    bool outruns = run->relinks > 0 && batch_contests_single_partitions(batch);
    for (const LockRequest *lock = trace->locks; lock != trace->locks + trace->lock_count; lock++) {
        outruns |= lock->relation >= known && !lock->is_private && lock_mode_is_strong(lock->mode);
    }
    return outruns && batch->traffic->stage != batch->before;
}

static bool are_broken_alike(const Scenario *scenario, const char *const *one,
                             const char *const *other)
{
    bool are_alike = true;
    for (int32_t i = 0; i < scenario->script_count; i++) {
        are_alike &= (one[i] == NULL) == (other[i] == NULL);
    }
    return are_alike;
}

static void renew_traffic(ListRun *run)
{
    run->traffic_stage = run->stage;
    run->relinks = 0;
}

static bool trace_in_traffic(ListRun *run, Batch *batch, bool is_timed)
{
    if (is_timed) {
        run->traffic = cluster_at(run->traffic, run->traffic_stage, run->error);
    }
    batch->traffic = run->traffic;
    batch->before = run->stage;
    if (run->traffic != NULL) {
        batch_trace(batch, is_timed, &run->buffer);
    }
    return run->traffic != NULL;
}

static void describe_command(Arena *arena, const StagedCommand *command, StatementOutcome *outcome)
{
    const bool is_query = command->statement.kind == STATEMENT_LATE_QUERY;
    outcome->before = command->before;
    outcome->after = command->after;
    if (command->refusal != NULL) {
        const bool is_beyond = strstr(command->refusal->message, "outside the model") != NULL;
        *(is_beyond ? &outcome->unmodelled : &outcome->refusal) = command->refusal->message;
        return;
    }
    outcome->effect = is_query ? NULL : &command->effect;
    outcome->unmodelled = command->effect.unmodelled;
    if (is_query && command->query->scripts->statements->is_copy) {
        outcome->unmodelled = "How many rows COPY reads or writes is not known.";
    }
    /* Of a query that names no table, only the routines that it calls can matter. */
    for (int32_t i = 0; is_query && i < command->query->warning_count; i++) {
        const char *warning = command->query->warnings[i];
        if (command->query->scripts->statements->entry_count == 0 ||
            strstr(warning, "not counted") != NULL) {
            outcome->unmodelled = arena_string(arena, warning);
        }
    }
}

static bool meet_traffic(const ListRun *run, const Batch *batch, const ScriptLocks *scripts)
{
    Blocker blocker = {.script = -1};
    bool ok = run->options->arrival == ARRIVAL_ALONE ||
              blocker_find(batch, scripts, &blocker, run->error);
    if (blocker.script < 0 && run->options->alone != NULL) {
        memcpy(batch->outcomes, run->options->alone + (batch->outcomes - run->result->statements),
               (size_t)batch->count * sizeof *batch->outcomes);
    } else {
        ok = ok && batch_meet_traffic(&run->result->arena, batch, &blocker, &run->rollout->setup,
                                      run->options, run->error);
    }
    trace_buffer_free(&blocker.run);
    return ok;
}

static bool run_transaction(ListRun *run, Batch *batch)
{
    bool is_timed = false;
    for (int32_t i = 0; i < batch->count; i++) {
        is_timed |= !batch->given[i].is_untimed;
    }
    bool ok = trace_in_traffic(run, batch, is_timed);
    if (ok && is_timed && outruns_traffic(run, batch)) {
        renew_traffic(run);
        ok = trace_in_traffic(run, batch, is_timed);
    }
    const ScriptLocks *scripts = ok ? locks_of(run, run->traffic) : NULL;
    if (scripts == NULL) {
        return false;
    }
    batch_describe_locks(&run->result->arena, batch, scripts);
    for (int32_t i = 0; i < batch->count; i++) {
        if (batch->commands[i] != NULL) {
            describe_command(&run->result->arena, batch->commands[i], &batch->outcomes[i]);
            batch->alters_traffic |= alters_traffic(run, batch->commands[i]);
        }
    }
    run->stage = batch->after;
    const char *const *broken = run->breaks;
    if (!find_breaks(run, batch, scripts) || (scripts = locks_of(run, batch->traffic)) == NULL) {
        return false;
    }
    batch->alters_traffic |= !are_broken_alike(run->rollout->setup.scenario, broken, run->breaks);
    if (batch->alters_traffic) {
        renew_traffic(run);
    }
    return (!is_timed || meet_traffic(run, batch, scripts)) && interrupt_check(run->error);
}

static double idle_time_ns(const StagedCommand *command)
{
    double ns = command->first_ns + command->sleep_ns;
    for (int32_t i = 0; i < command->effect.action_count; i++) {
        ns += command->times[i].cpu_ns + command->times[i].wait_ns;
    }
    return ns;
}

/* From the last statement back, so that each finds the nearest version that has its indexes. */
static bool price_commands(const ListRun *run)
{
    History *history = run->traffic->history;
    const SchemaVersion *later = NULL;
    for (int32_t i = run->result->statement_count - 1; i >= 0; i--) {
        StagedCommand *command = run->commands[i];
        if (command == NULL || command->refusal != NULL) {
            continue;
        }
        later = command->after->version != NULL ? command->after->version : later;
        if (later == NULL && command->times == NULL &&
            command_has_action(command, ACT_BUILD_INDEX) &&
            (later = history_version(history, run->stage, run->error)) == NULL) {
            return false;
        }
        command_price(history, command, later, command->before->depth > 0);
        run->result->statements[i].work_ns = idle_time_ns(command);
    }
    return true;
}

static void begin_result(const Scenario *scenario, int32_t count, RolloutResult *result)
{
    *result =
        (RolloutResult){.statement_count = count, .lock_capacity = lock_table_capacity(scenario)};
    result->statements = ARENA_NEW(&result->arena, StatementOutcome, count);
    const bool *nobody = ARENA_NEW(&result->arena, bool, scenario->script_count);
    for (int32_t i = 0; i < count; i++) {
        result->statements[i] = (StatementOutcome){.behind_script = -1,
                                                   .duration_ns = NAN,
                                                   .waited_ns = NAN,
                                                   .stall_ns = NAN,
                                                   .peak_backlog = NAN,
                                                   .recovery_ns = NAN,
                                                   .waited = nobody};
    }
}

bool rollout_run(Rollout *rollout, const RolloutStatement *statements, int32_t count,
                 const RolloutOptions *options, RolloutResult *result, Error *error)
{
    const Scenario *scenario = rollout->setup.scenario;
    Cluster *first = rollout->setup.cluster;
    begin_result(scenario, count, result);
    Arena scratch = {0};
    ListRun run = {.rollout = rollout,
                   .options = options,
                   .result = result,
                   .commands = (StagedCommand **)ARENA_NEW(&scratch, void *, count),
                   .stage = first->stage,
                   .traffic = first,
                   .traffic_stage = first->stage,
                   .breaks = ARENA_NEW(&result->arena, const char *, scenario->script_count),
                   .error = error};
    const Statement *read =
        rollout_statements_read(&result->arena, scenario, statements, count, result->statements);
    int32_t *first_steps = ARENA_NEW(&scratch, int32_t, count + 1);
    bool ok = true;
    for (int32_t at = 0; ok && at < count;) {
        Batch batch = {.given = statements + at,
                       .statements = read + at,
                       .outcomes = result->statements + at,
                       .commands = run.commands + at,
                       .count = batch_length(read + at, count - at),
                       .first_steps = first_steps};
        ok = run_transaction(&run, &batch);
        at += batch.count;
    }
    ok = ok && price_commands(&run);
    trace_buffer_free(&run.buffer);
    arena_free(&scratch);
    return ok;
}

const SchemaVersion *rollout_version(Rollout *rollout, SchemaStage *stage, Error *error)
{
    return history_version(rollout->setup.cluster->history, stage, error);
}
