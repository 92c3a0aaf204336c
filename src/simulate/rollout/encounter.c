#include "simulate/rollout/encounter.h"

#include "base/interrupt.h"
#include "simulate/clients.h"
#include "simulate/relation_locks.h"
#include "simulate/rollout/holdings.h"
#include "simulate/rollout/pauses.h"
#include "simulate/simulation.h"
#include "simulate/stepping.h"
#include "simulate/transaction.h"

#include <math.h>
#include <stdlib.h>

/* The two sessions that take the place of the scenario's events. */
enum { MIGRATION, BLOCKER, SESSION_COUNT };
/* A cycle is one transaction of every client. */
enum { WARM_UP_CYCLES = 4, AFTERMATH_CYCLES = 3, DRAIN_PROBE = 2000 };

typedef struct Encounter {
    const Batch *batch;
    const Blocker *blocker; /* NULL once it has begun */
    const RolloutOptions *options;
    Simulation *simulation;
    Client *migration;
    Pauses pauses;
    RowClaims rows;
    bool **waited;                         /* by statement, and then by script */
    void (*end_client)(Client *, Failure); /* as clients.c does it */
    int32_t statement;
    int32_t strong_locks;
    double statement_began_ns;
    double waited_before_ns;
    int32_t attempts;
    bool is_over;
} Encounter;

static bool is_lock_wait(const Encounter *encounter, Resource resource)
{
    return resource == RESOURCE_RELATION || (resource == RESOURCE_ROW && encounter->rows.count > 0);
}

static void note_wait(Encounter *encounter, const Client *client, double wait_ns)
{
    StatementOutcome *outcome = &encounter->batch->outcomes[encounter->statement];
    outcome->stall_ns = fmax(outcome->stall_ns, wait_ns);
    encounter->waited[encounter->statement][client->script] |= wait_ns > 0;
}

static void look_at_clients(Encounter *encounter)
{
    const Simulation *simulation = encounter->simulation;
    StatementOutcome *outcome = &encounter->batch->outcomes[encounter->statement];
    double backlog = clients_backlog(simulation);
    for (int32_t i = 0; i < simulation->client_count; i++) {
        const Client *client = &simulation->clients[i];
        if (is_lock_wait(encounter, client->waiting)) {
            note_wait(encounter, client, simulation->clock.now_ns - client->wait_began_ns);
        }
        backlog += is_lock_wait(encounter, client->waiting) || client->waiting == RESOURCE_POOL;
    }
    outcome->peak_backlog = fmax(outcome->peak_backlog, backlog);
}

/* Puts all since the latest change down to the statement at hand. */
static void take_stock(Encounter *encounter)
{
    const Simulation *simulation = encounter->simulation;
    const double *wait_ns = encounter->migration->wait_ns;
    const double waited_ns =
        wait_ns[RESOURCE_RELATION] + wait_ns[RESOURCE_LOCKERS] + wait_ns[RESOURCE_ROW];
    StatementOutcome *outcome = &encounter->batch->outcomes[encounter->statement];
    outcome->failed_transactions += llround(pauses_end(&encounter->pauses));
    outcome->duration_ns += simulation->clock.now_ns - encounter->statement_began_ns;
    outcome->waited_ns += waited_ns - encounter->waited_before_ns;
    outcome->peak_lock_entries = simulation->lock_space.peak_proclocks;
    encounter->statement_began_ns = simulation->clock.now_ns;
    encounter->waited_before_ns = waited_ns;
    look_at_clients(encounter);
}

static int32_t strong_locks(const Encounter *encounter)
{
    return lock_manager_counts(relation_locks_manager(encounter->simulation->relation_locks))
        .strong_locks;
}

static void end_client(Client *client, Failure outcome)
{
    Encounter *encounter = client->simulation->encounter;
    StatementOutcome *statement = &encounter->batch->outcomes[encounter->statement];
    const double row_wait_ns = encounter->rows.count > 0 ? client->wait_ns[RESOURCE_ROW] : 0;
    note_wait(encounter, client, client->wait_ns[RESOURCE_RELATION] + row_wait_ns);
    statement->failed_transactions += outcome != FAILURE_NONE && outcome != FAILURE_REFUSED;
    encounter->end_client(client, outcome);
    if (!encounter->options->takes_no_short_cuts && !encounter->is_over) {
        const bool holds_up = strong_locks(encounter) > 0 || encounter->rows.count > 0;
        pauses_note_end(&encounter->pauses, client->group, outcome,
                        holds_up ? statement->blocks : NULL);
    }
}

static void end_blocker(Client *client, Failure outcome)
{
    (void)client;
    (void)outcome;
}

static void start_blocker_if_due(Encounter *encounter)
{
    const Blocker *blocker = encounter->blocker;
    Client *client = encounter->migration + BLOCKER;
    if (blocker != NULL && encounter->statement >= blocker->statement) {
        encounter->blocker = NULL;
        encounter->batch->outcomes[encounter->statement].behind_script = blocker->script;
        client->cluster = encounter->batch->traffic;
        client->script = blocker->script;
        client->ended = end_blocker;
        client->usual_lock_timeout_ns = 0;
        transaction_play(client, &(Transaction){.trace = &blocker->run.trace});
    }
}

static void attempt(void *owner)
{
    Client *client = owner;
    Encounter *encounter = client->simulation->encounter;
    take_stock(encounter);
    encounter->statement = 0;
    encounter->attempts++;
    start_blocker_if_due(encounter);
    transaction_play(client,
                     &(Transaction){.trace = encounter->batch->trace, .rows = &encounter->rows});
}

static void follow_statements(Encounter *encounter)
{
    const Batch *batch = encounter->batch;
    const ptrdiff_t step = encounter->migration->step - batch->trace->steps;
    while (encounter->statement + 1 < batch->count &&
           step >= batch->first_steps[encounter->statement + 1]) {
        take_stock(encounter);
        encounter->statement++;
        start_blocker_if_due(encounter);
    }
}

static void end_attempt(Client *client, Failure outcome)
{
    Simulation *simulation = client->simulation;
    Encounter *encounter = simulation->encounter;
    const RolloutStatement *first = encounter->batch->given;
    const RolloutOptions *options = encounter->options;
    follow_statements(encounter);
    take_stock(encounter);
    const char *remains = outcome != FAILURE_NONE ? transaction_remains(client) : NULL;
    if (outcome != FAILURE_NONE && outcome != FAILURE_LOCK_TABLE_FULL && remains == NULL &&
        encounter->attempts <= (first->retries > 0 ? first->retries : options->retries)) {
        client->resume.fire = attempt;
        clock_after(&simulation->clock, &client->resume,
                    first->retries > 0 ? first->retry_delay_ns : options->retry_delay_ns);
        return;
    }
    encounter->batch->outcomes[encounter->statement].failure = outcome;
    encounter->batch->outcomes[encounter->statement].remains = remains;
    encounter->is_over = true;
}

static bool is_on_cpu(const Client *client)
{
    return client->resume.heap == &client->simulation->processor.lanes[LANE_CPU];
}

/* False if nothing is left to happen, or on failure. */
static bool step(Encounter *encounter)
{
    Simulation *simulation = encounter->simulation;
    const bool works = is_on_cpu(encounter->migration) || is_on_cpu(encounter->migration + BLOCKER);
    const double pace_ns = simulation->processor.pace_ns[LANE_CPU];
    const double before_ns = simulation->clock.now_ns;
    if (!simulation_step(simulation)) {
        return false;
    }
    if (works) {
        encounter->pauses.on_cpu_ns += simulation->clock.now_ns - before_ns;
        encounter->pauses.work_done_ns += (simulation->clock.now_ns - before_ns) / pace_ns;
    }
    return true;
}

static bool run_batch(Encounter *encounter)
{
    attempt(encounter->migration);
    while (!encounter->is_over) {
        if (!step(encounter)) {
            return false;
        }
        if (encounter->migration->is_playing) {
            follow_statements(encounter);
        }
        if (!encounter->is_over && strong_locks(encounter) != encounter->strong_locks) {
            encounter->strong_locks = strong_locks(encounter);
            take_stock(encounter);
        }
    }
    return true;
}

static bool run_until(Encounter *encounter, int64_t transactions, bool stops_if_drained)
{
    Simulation *simulation = encounter->simulation;
    const int64_t until = simulation->ended + transactions;
    const int64_t stride = simulation->client_count / 8 + 1;
    while (simulation->ended < until && !(stops_if_drained && clients_have_drained(simulation))) {
        const int64_t next = simulation->ended + stride;
        while (simulation->ended < next) {
            if (!step(encounter)) {
                return false;
            }
        }
        look_at_clients(encounter);
    }
    return true;
}

/* How much longer the slowest group needs, at the pace at which its backlog has fallen. */
static double drain_left_ns(const Simulation *simulation, const double *backlogs, double span_ns)
{
    double left_ns = 0;
    for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
        const Group *group = &simulation->groups[i];
        const double backlog = group_backlog(group, simulation->clock.now_ns);
        if (!group_has_drained(group, simulation->clock.now_ns)) {
            left_ns =
                fmax(left_ns, backlog < backlogs[i] ? span_ns * backlog / (backlogs[i] - backlog)
                                                    : INFINITY);
        }
    }
    return left_ns;
}

/* Sessions first rebuild their caches and plans. A backlog that is then left is followed until it
 * is served, or until its pace is known. */
static bool recover(Encounter *encounter, double *recovery_ns)
{
    Simulation *simulation = encounter->simulation;
    const double ended_ns = simulation->clock.now_ns;
    const int64_t cycles = (int64_t)AFTERMATH_CYCLES * simulation->client_count;
    const int64_t probe = cycles > DRAIN_PROBE ? cycles : DRAIN_PROBE;
    const int64_t ended = simulation->ended;
    bool ok = run_until(encounter, cycles, true);
    *recovery_ns = simulation->clock.now_ns - ended_ns;
    ok = ok && run_until(encounter, ended + cycles - simulation->ended, false);
    double *backlogs = NEW(double, simulation->scenario->group_count);
    for (int32_t round = 0; ok && !clients_have_drained(simulation); round++) {
        const double began_ns = simulation->clock.now_ns;
        for (int32_t i = 0; i < simulation->scenario->group_count; i++) {
            backlogs[i] = group_backlog(&simulation->groups[i], began_ns);
        }
        ok = run_until(encounter, probe << (round < 4 ? round : 4), true);
        const double span_ns = simulation->clock.now_ns - began_ns;
        const double left_ns = drain_left_ns(simulation, backlogs, span_ns);
        *recovery_ns = simulation->clock.now_ns - ended_ns + left_ns;
        if (isinf(left_ns) ? round > 0
                           : !encounter->options->takes_no_short_cuts && left_ns > span_ns) {
            break;
        }
    }
    free(backlogs);
    return ok;
}

/* A backfill is taken to lock all its rows as it begins, and those to be a random share. */
static void claim_rows(Encounter *encounter, int32_t statement, const HeldRows *rows)
{
    const int32_t number = batch_table_of(encounter->batch, rows);
    if (number == NO_TABLE) {
        return;
    }
    const Table *table = &encounter->batch->traffic->model.scenario->schema.tables[number];
    row_claims_add(&encounter->rows,
                   &(RowClaim){.table = table,
                               .statement = statement,
                               .mode = rows->mode,
                               .is_set = true,
                               .key = (uint64_t)encounter->rows.count + 1,
                               .row = NAN,
                               .rows = rows->count,
                               .share = fmin(1, rows->count / fmax(1, table_rows(table))),
                               .lock_timeout_ns = NAN,
                               .end_leaf = table->leaf_count});
}

static bool begin(Arena *arena, Encounter *encounter)
{
    const Batch *batch = encounter->batch;
    Simulation *simulation = encounter->simulation;
    const double timeout_ns = encounter->options->lock_timeout_ns;
    simulation_seed(simulation, 0);
    cluster_name_true_relations(batch->traffic, encounter->options->takes_no_short_cuts ||
                                                    batch_contests_single_partitions(batch));
    clients_start(simulation);
    if (!simulation_advance(simulation, INFINITY,
                            (int64_t)WARM_UP_CYCLES * simulation->client_count, 0)) {
        return false;
    }
    simulation->encounter = encounter;
    encounter->end_client = simulation->clients[0].ended;
    for (int32_t i = 0; i < simulation->client_count; i++) {
        simulation->clients[i].ended = end_client;
    }
    Client *migration = encounter->migration;
    migration->cluster = batch->traffic;
    migration->ended = end_attempt;
    migration->usual_lock_timeout_ns =
        isnan(timeout_ns) ? simulation->scenario->server.lock_timeout_ns : timeout_ns;
    if (batch->alters_traffic) {
        migration->stage = batch->before;
        simulation->epochs.stage = simulation->epochs.cluster_stage = batch->before;
    }
    encounter->statement_began_ns = simulation->clock.now_ns;
    encounter->pauses = pauses_make(simulation);
    encounter->waited = (bool **)ARENA_NEW(arena, void *, batch->count);
    for (int32_t i = 0; i < batch->count; i++) {
        StatementOutcome *outcome = &batch->outcomes[i];
        outcome->waited = encounter->waited[i] =
            ARENA_NEW(arena, bool, simulation->scenario->script_count);
        outcome->duration_ns = outcome->waited_ns = outcome->stall_ns = outcome->peak_backlog = 0;
        const StagedCommand *command = batch->commands[i];
        for (int32_t j = 0; command != NULL && j < command->row_set_count; j++) {
            claim_rows(encounter, i, &command->rows[j]);
        }
    }
    return true;
}

bool batch_meet_traffic(Arena *arena, const Batch *batch, const Blocker *blocker,
                        const Setup *setup, const RolloutOptions *options, Error *error)
{
    Scenario scenario = *batch->traffic->model.scenario;
    Event sessions[SESSION_COUNT] = {0};
    scenario.events = sessions;
    scenario.event_count = SESSION_COUNT;
    Setup own = *setup;
    own.scenario = &scenario;
    own.cluster = batch->traffic;
    Simulation *simulation = simulation_new(&own, error);
    Encounter encounter = {.batch = batch,
                           .blocker = blocker->script >= 0 ? blocker : NULL,
                           .options = options,
                           .simulation = simulation,
                           .migration = &simulation->clients[simulation->client_count + MIGRATION]};
    double recovery_ns = NAN;
    const bool ok =
        begin(arena, &encounter) && run_batch(&encounter) && recover(&encounter, &recovery_ns);
    for (int32_t i = 0; i < batch->count; i++) {
        batch->outcomes[i].attempts = encounter.attempts;
        batch->outcomes[i].recovery_ns = recovery_ns;
    }
    free(encounter.rows.items);
    pauses_free(&encounter.pauses);
    simulation_free(simulation);
    return ok;
}
