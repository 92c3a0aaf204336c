#include "assess/plan_report.h"

#include "postgres/locks/lock_modes.h"
#include "postgres/plan/explain.h"
#include "postgres/session/cluster.h"
#include "postgres/session/script_facts.h"
#include "results/columns.h"
#include "schema/partitions.h"

#include <string.h>

typedef struct {
    Arena *arena;
    ScriptReport *script;
    const ClientGroup *group;
    Result *facts; /* for its warnings */
} Reporter;

static ReportedNode report_node(Arena *arena, const PlanNode *node)
{
    ReportedNode reported = {.kind = plan_kind_name(node->kind)};
    if (node->scan != NULL) {
        const Table *table = node->scan->entry->table;
        reported.table = arena_string(arena, table->name.name);
        reported.leaves = node->group >= 0 ? node->leaf_count : 0;
        if (node->index != NO_INDEX && node->group >= 0) {
            reported.index =
                arena_string(arena, partition_index_name(arena, table, 0, node->index));
        }
    }
    return reported;
}

/* A statement in a body is owned by a name that says its kind already. */
static const char *name_cause(Arena *arena, const NestedStatement *nested)
{
    static const char *const FIRED_BY[] = {[NESTED_KEY_CHECK] = "foreign key",
                                           [NESTED_KEY_ACTION] = "foreign key",
                                           [NESTED_TRIGGER] = "trigger",
                                           [NESTED_ROUTINE] = "routine"};
    const char *owner = nested->owner != NULL ? nested->owner : "";
    return strchr(owner, ' ') != NULL && nested->kind >= NESTED_TRIGGER
               ? arena_string(arena, owner)
               : arena_printf(arena, "%s %s", FIRED_BY[nested->kind], owner);
}

static ReportedPlan report_plan(Arena *arena, const Session *session, const Call *call)
{
    const Execution *execution = call_execution(call);
    const NestedStatement *nested = call->nested;
    ReportedPlan plan = {
        .sql = call->statement->sql != NULL ? arena_string(arena, call->statement->sql) : "",
        .fired_by = nested != NULL ? name_cause(arena, nested) : NULL,
        .depth = call->depth,
        .times = call->times,
        .is_generic = call->source >= PLANNED_GENERIC,
    };
    Text text = {0};
    plan_cache_explain(
        call->cached != NULL ? call->cached : &(CachedPlan){0}, session->cluster->model.scenario,
        nested != NULL ? PROTOCOL_PREPARED : session->protocol, call->statement, &text);
    plan.reason = arena_take_text(arena, &text);
    execution_explain(execution, 0, &text);
    plan.tree = arena_take_text(arena, &text);
    for (int32_t i = 0; i < execution->plan->node_count; i++) {
        *ARENA_PUSH(arena, plan.nodes, plan.node_count) =
            report_node(arena, execution->plan->nodes[i]);
        plan.nodes[i].loops = execution->runs[i].loops;
    }
    for (int32_t i = 0; i < execution->scan_count; i++) {
        plan.leaves_scanned += execution->scans[i].scanned.size;
    }
    return plan;
}

static ReportedExecution report_execution(Arena *arena, const InspectedRun *run)
{
    const Catalog *catalog = cluster_catalog(run->session->cluster);
    ReportedExecution execution = {.number = run->number,
                                   .locks = ARENA_NEW(arena, ReportedLock, run->locks.held)};
    for (int32_t i = 0; i < run->locks.lock_count; i++) {
        const LockRequest *lock = &run->locks.locks[i];
        if (lock_lasts(lock)) {
            execution.locks[execution.lock_count++] = (ReportedLock){
                arena_string(arena, catalog_relation_name(arena, catalog, lock->relation)),
                lock_mode_pg_locks_name(lock->mode), lock->fast_path};
        }
    }
    return execution;
}

static void report_run(void *context, const InspectedRun *run)
{
    const Reporter *reporter = context;
    Arena *arena = reporter->arena;
    ScriptReport *script = reporter->script;
    script_facts_note(run, reporter->group, reporter->facts);
    if (run->number == 1 || run->number == FIRST_GENERIC_RUN ||
        run->number == RUNS_TO_STEADY_STATE) {
        *ARENA_PUSH(arena, script->executions, script->execution_count) =
            report_execution(arena, run);
    }
    if (!run->is_steadier) {
        return;
    }
    script->locks = run->locks.held;
    script->plan_count = 0;
    for (int32_t i = 0; i < run->trace->step_count; i++) {
        for (const Call *call = inspected_call(run, &run->trace->steps[i]); call != NULL;
             call = call_next_query(call)) {
            *ARENA_PUSH(arena, script->plans, script->plan_count) =
                report_plan(arena, run->session, call);
        }
    }
}

/* -1 if no group runs the script. */
static int32_t first_group_of(const Scenario *scenario, int32_t script)
{
    for (int32_t i = 0; scenario->scripts[script].weight > 0 && i < scenario->group_count; i++) {
        for (int32_t j = 0; j < scenario->groups[i].script_count; j++) {
            if (scenario->groups[i].scripts[j] == script) {
                return i;
            }
        }
    }
    return -1;
}

bool plan_report_make(const Scenario *scenario, PlanReport *report, Error *error)
{
    *report = (PlanReport){0};
    Arena *arena = &report->arena;
    Cluster *cluster = cluster_new(scenario, error);
    Result facts;
    result_init(&facts);
    for (int32_t i = 0; i < scenario->warning_count; i++) {
        result_warn(&facts, "%s", scenario->warnings[i]);
    }
    bool ran = cluster != NULL;
    for (int32_t i = 0; ran && i < scenario->client_script_count; i++) {
        const int32_t group = first_group_of(scenario, i);
        (void)record_add(&facts, RECORD_SCRIPT, scenario->scripts[i].name);
        if (group < 0) {
            continue;
        }
        Reporter reporter = {arena, ARENA_PUSH(arena, report->scripts, report->script_count),
                             &scenario->groups[group], &facts};
        Session *session = inspection_session_new(cluster, group);
        reporter.script->name = arena_string(arena, scenario->scripts[i].name);
        ran = inspect_script(session, i, report_run, &reporter, error);
        session_free(session);
    }
    for (int32_t i = 0; i < facts.warning_count; i++) {
        words_add(arena, &report->warnings, arena_string(arena, facts.warnings[i]));
    }
    result_free(&facts);
    cluster_free(cluster);
    return ran;
}
