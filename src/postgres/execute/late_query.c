#include "postgres/execute/late_query.h"

#include "postgres/execute/transaction.h"
#include "scenario/rebind.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    CommandAction *actions;
    int32_t count;
} Summary;

static void add_locks(Summary *summary, const Trace *trace, const Numbering *numbering,
                      ActionKind kind)
{
    for (const LockRequest *lock = trace->locks; lock != trace->locks + trace->lock_count; lock++) {
        const RelationNumber number = numbering_number(numbering, lock->relation);
        if (number != NO_RELATION_NUMBER && (kind == ACT_LOCK || lock->transient)) {
            *ARENA_PUSH(summary->arena, summary->actions, summary->count) =
                (CommandAction){.kind = kind, .relation = number, .mode = (LockMode)lock->mode};
        }
    }
}

static void summarize(Arena *arena, const Trace *trace, const Numbering *numbering,
                      StagedCommand *command)
{
    Summary summary = {.arena = arena};
    add_locks(&summary, trace, numbering, ACT_LOCK);
    const int32_t work = summary.count;
    *ARENA_PUSH(arena, summary.actions, summary.count) =
        (CommandAction){.kind = ACT_SCAN, .relation = NO_RELATION_NUMBER};
    add_locks(&summary, trace, numbering, ACT_UNLOCK);
    ActionTime *times = ARENA_NEW(arena, ActionTime, summary.count);
    times[work].cpu_ns = trace->server_ns;
    for (int32_t i = 0; i < trace->step_count; i++) {
        const double *units = trace->steps[i].units;
        times[work].wait_ns += units[RESOURCE_DATA_READ] + units[RESOURCE_DATA_WRITE];
        command->sleep_ns += units[RESOURCE_PG_SLEEP];
    }
    command->effect =
        (CommandEffect){.tag = "", .actions = summary.actions, .action_count = summary.count};
    command->times = times;
}

static void add_rows(Arena *arena, StagedCommand *command, HeldRows rows)
{
    for (int32_t i = 0; i < command->row_set_count; i++) {
        HeldRows *known = &command->rows[i];
        if (known->table.name == rows.table.name && known->mode == rows.mode) {
            known->count += rows.count;
            return;
        }
    }
    if (rows.count > 0) {
        *ARENA_PUSH(arena, command->rows, command->row_set_count) = rows;
    }
}

/* In a subquery, FOR UPDATE is taken to lock all that the scans of its table find. */
static double locked_rows(const Execution *execution, const RangeEntry *entry)
{
    const Plan *plan = execution->plan;
    if (plan->statement->query->locks_rows) {
        return execution->runs[plan->root->id].rows;
    }
    double rows = 0;
    for (int32_t i = 0; i < plan->node_count; i++) {
        const PlanNode *node = plan->nodes[i];
        if (node->scan != NULL && node->scan->entry == entry && node->group >= 0) {
            rows += execution->runs[i].rows;
        }
    }
    return rows;
}

static void note_rows(Arena *arena, const Call *call, StagedCommand *command)
{
    const Execution *execution = call_execution(call);
    for (int32_t i = 0; i < execution->write_count; i++) {
        const Write *write = &execution->writes[i];
        const QualifiedName table = write->node->query->target->table->name;
        add_rows(arena, command,
                 (HeldRows){table, ROW_NO_KEY_UPDATE, call->times * write->updated_rows});
        add_rows(arena, command, (HeldRows){table, ROW_UPDATE, call->times * write->deleted_rows});
    }
    for (int32_t i = 0; i < call->statement->entry_count; i++) {
        const RangeEntry *entry = call->statement->entries[i];
        if (entry->kind == ENTRY_TABLE && entry->role == ROLE_LOCK_ROWS) {
            add_rows(arena, command,
                     (HeldRows){entry->table->name, entry->row_mode,
                                call->times * locked_rows(execution, entry)});
        }
    }
}

static void execute(History *history, StagedCommand *command, const SchemaVersion *version,
                    ScriptRun *run)
{
    const Scenario *scenario = command->query;
    const Script *script = &scenario->scripts[0];
    Model *model = NEW(Model, 1);
    model_init(model, scenario);
    Numbering numbering = numbering_make(model->catalog, version);
    Backend *backend = backend_new(model);
    CallSite *site = call_site_new(model, script->statements, script->rows);
    CachedPlan *plans = NEW(CachedPlan, scenario->statement_count);
    const Call *call = call_site_run(site, plans, PROTOCOL_SIMPLE, script_run_bindings(run));
    for (const Call *each = call; each != NULL; each = each->next) {
        if (call_is_query(each)) {
            note_rows(&history->arena, each, command);
        }
    }
    TraceBuffer out = {0};
    Work work = {0};
    (void)transaction_execute(
        backend, &(ScriptCalls){.script = script, .calls = &call, .call_count = 1}, &out, &work);
    summarize(&history->arena, &out.trace, &numbering, command);
    trace_buffer_free(&out);
    free(plans);
    call_site_free(site);
    backend_free(backend);
    numbering_free(&numbering);
    model_free(model);
    free(model);
}

bool late_query_run(History *history, StagedCommand *command, Error *error)
{
    const SchemaVersion *version = history_version(history, command->before, error);
    if (version == NULL) {
        return false;
    }
    Scenario alone = *history->model->scenario;
    alone.scripts = &(Script){.name = "query",
                              .rows = NAN,
                              .scale = alone.scripts[0].scale,
                              .source = command->applied.items[0],
                              .origin = command->statement.origin};
    alone.script_count = alone.client_script_count = 1;
    alone.event_count = 0;
    const char **failures = NULL;
    Scenario *scenario = scenario_rebind(&alone, schema_version_schema(version), &failures);
    *ARENA_PUSH(&history->arena, history->queries, history->query_count) = scenario;
    if (failures[0] != NULL) {
        return error_set(error, ERROR_INPUT, "%s", failures[0]);
    }
    const Script *script = &scenario->scripts[0];
    if (script->statement_count != 1 || !statement_is_query(script->statements)) {
        return error_at(error, ERROR_INPUT, script->origin, "there must be one query here");
    }
    command->query = scenario;
    ScriptRun *run = script_run_new(script);
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    ScriptStep step;
    script_run_start(run, random, 0, false);
    const bool has_run = script_run_next(run, &step, error) == STEP_STATEMENT;
    if (has_run) {
        execute(history, command, version, run);
    }
    gsl_rng_free(random);
    script_run_free(run);
    return has_run;
}
