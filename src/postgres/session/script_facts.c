#include "postgres/session/script_facts.h"

#include "base/number.h"

#include <math.h>
#include <stdlib.h>

static const double UNTYPICAL_FACTOR = 1.5;
/* A plan's rival is worth a warning if it takes this many times as long, or as short. */
static const double TELLING_FACTOR = 1.25;

static void count_locks(const Catalog *catalog, HeldLocks held, ScriptResult *facts)
{
    facts->locks = facts->max_locks = held.held;
    facts->fastpath_locks = facts->index_locks = 0;
    for (int32_t i = 0; i < held.lock_count; i++) {
        const LockRequest *lock = &held.locks[i];
        const RelationKind kind = catalog_describe(catalog, lock->relation).kind;
        if (lock_lasts(lock)) {
            facts->fastpath_locks += lock->fast_path;
            facts->index_locks += kind == RELATION_INDEX || kind == RELATION_PARTITIONED_INDEX ||
                                  kind == RELATION_TOAST_INDEX;
        }
    }
    facts->table_locks = facts->locks - facts->index_locks;
}

/* Each once, in whatever modes and transactions. */
static double locked_partitions(const Catalog *catalog, const Trace *trace)
{
    bool *seen = NEW(bool, catalog_relation_count(catalog));
    double locked = 0;
    for (int32_t i = 0; i < trace->lock_count; i++) {
        const RelationId relation = trace->locks[i].relation;
        const RelationInfo info = catalog_describe(catalog, relation);
        if (info.kind == RELATION_TABLE && info.partition > 0) {
            locked += !seen[relation];
            seen[relation] = true;
        }
    }
    free(seen);
    return locked;
}

/* Of the statement that has most. */
static void count_partitions(const Model *model, const Call *call, ScriptResult *facts)
{
    double planned = 0;
    double scanned = 0;
    for (TableUseWalk walk = table_use_walk(model, call, call_execution(call));
         table_use_next(&walk);) {
        const TableUse *use = &walk.use;
        const bool plans = call->source != PLAN_REUSED && use->scan != NULL;
        planned += plans ? table_use_children(use, use->opened) : 0;
        scanned += table_use_children(use, use->touched);
    }
    facts->partitions_planned = fmax(facts->partitions_planned, planned);
    facts->partitions_scanned = fmax(facts->partitions_scanned, scanned);
}

static void warn_of_ties(const Script *script, const Call *call, double factor, Result *result)
{
    if (call->cached != NULL && plan_cache_is_close_call(call->cached)) {
        result_warn(result,
                    "script %s: a custom and a generic plan are estimated within 10%%, and a real "
                    "server may choose the other; set plan_cache_mode to simulate each",
                    script->name);
    }
    if (factor > TELLING_FACTOR || factor < 1 / TELLING_FACTOR) {
        result_warn(
            result,
            "script %s: two plans of a statement are estimated within 10%%, and a real "
            "server may choose the other, which runs %s; compare explain --plan with EXPLAIN",
            script->name, factor > 1 ? "slower" : "faster");
    }
}

/* A custom plan of one partition of each table, which is what planning anew takes at least. */
static double least_planning_ms(const Prices *prices, const Execution *execution)
{
    const double *ns = prices->of;
    const double scan_ns = ns[COST_PLAN_PARTITIONED] + ns[COST_OPEN_RELATION] + ns[COST_PLAN_SCAN] +
                           ns[COST_PLAN_INDEX_PATH] + ns[COST_PLAN_FIRST_INDEX_PATH];
    return (ns[COST_PLAN_REPLAN] + ns[COST_PLAN_QUERY] + execution->scan_count * scan_ns) /
           NS_PER_MS;
}

/* The statement with the tie may be the one that takes all of the script's planning or execution.
 */
static void weigh_ties(const Model *model, const Call *call, double factor, ScriptResult *facts)
{
    double change_ms = (factor - 1) * time_split_ms(&facts->phases, phase_name(PHASE_EXECUTE));
    if (call->cached != NULL && plan_cache_is_close_call(call->cached)) {
        const double switch_ms = call->source >= PLANNED_GENERIC
                                     ? least_planning_ms(&model->prices, call_execution(call))
                                     : -time_split_ms(&facts->phases, phase_name(PHASE_PLAN));
        change_ms = fabs(switch_ms) > fabs(change_ms) ? switch_ms : change_ms;
    }
    facts->rival_saving = fmax(facts->rival_saving, -change_ms / facts->throughput.latency_ms);
    facts->rival_loss = fmax(facts->rival_loss, change_ms / facts->throughput.latency_ms);
}

static void warn_of_plans_per_child(const Script *script, const Execution *execution,
                                    Result *result)
{
    for (int32_t i = 0; execution->scan_count > 1 && i < execution->scan_count; i++) {
        if (execution->scans[i].plans_per_child && execution->scans[i].planned.size > 1) {
            result_warn(
                result,
                "script %s: this version plans and runs the joins and subqueries of an "
                "UPDATE or DELETE for each of its %d partitions, but they are counted once, "
                "so a real server is slower; a condition on the partition key avoids it",
                script->name, execution->scans[i].planned.size);
        }
    }
}

static void warn_of_upserts(const Script *script, const Execution *execution, Result *result)
{
    for (int32_t i = 0; i < execution->write_count; i++) {
        const Write *write = &execution->writes[i];
        const Query *query = write->node->query;
        if (query->on_conflict == CONFLICT_DO_UPDATE && write->conflicts > 0 &&
            query->target->table->is_from_ddl) {
            result_warn(
                result,
                "script %s: ON CONFLICT DO UPDATE is taken to find its row in %s; if your "
                "keys are mostly new, leave the clause out to count the insert and its checks",
                script->name, query->target->table->name.name);
        }
    }
}

static void describe_plans(const InspectedRun *run, Result *result)
{
    const Model *model = &run->session->cluster->model;
    ScriptResult *facts = &result->scripts[run->script];
    const Call *widest = NULL;
    int32_t generic = 0;
    int32_t queries = 0;
    facts->partitions_planned = facts->partitions_scanned = 0;
    for (int32_t i = 0; i < run->trace->step_count; i++) {
        const Call *call = inspected_call(run, &run->trace->steps[i]);
        if (call == NULL) {
            continue;
        }
        for (const Call *each = call; each != NULL; each = call_next_query(each)) {
            count_partitions(model, each, facts);
            warn_of_plans_per_child(&model->scenario->scripts[run->script], call_execution(each),
                                    result);
            warn_of_upserts(&model->scenario->scripts[run->script], call_execution(each), result);
            const double factor = call_rival_factor(each);
            warn_of_ties(&model->scenario->scripts[run->script], each, factor, result);
            weigh_ties(model, each, factor, facts);
        }
        queries++;
        generic += call->source >= PLANNED_GENERIC;
        if (widest == NULL ||
            call_execution(call)->range_entries > call_execution(widest)->range_entries) {
            widest = call;
        }
    }
    Text reason = {0};
    if (widest != NULL) {
        plan_cache_explain(&run->session->plans[widest->statement->id], model->scenario,
                           run->session->protocol, widest->statement, &reason);
    }
    const char *const kinds[] = {"custom", "mixed", "generic"};
    facts->plan = queries == 0 ? "none" : kinds[(generic > 0) + (generic == queries)];
    facts->plan_reason = arena_take_text(&result->arena, &reason);
}

static void warn_of_pooled_sleep(const Script *script, const Trace *trace, Result *result)
{
    for (int32_t i = 0; i < trace->step_count; i++) {
        const Step *step = &trace->steps[i];
        if (step->action == TRACE_SEND && step->statement == NULL &&
            (i == 0 || step[-1].action == TRACE_COMMIT)) {
            result_warn(result,
                        "script %s keeps its pooled backend during \\sleep, where PgBouncer would "
                        "free it; use client.think_time instead",
                        script->name);
            return;
        }
    }
}

void script_facts_note(const InspectedRun *run, const ClientGroup *group, Result *result)
{
    const Model *model = &run->session->cluster->model;
    const Script *script = &model->scenario->scripts[run->script];
    ScriptResult *facts = &result->scripts[run->script];
    if (run->number == FIRST_GENERIC_RUN) {
        facts->locks_sixth = run->locks.held;
    }
    if (!run->is_steadier) {
        return;
    }
    count_locks(model->catalog, run->locks, facts);
    facts->partitions_locked = locked_partitions(model->catalog, run->trace);
    if (run->session->cluster->epoch_count == 0 &&
        facts->mean_locks > UNTYPICAL_FACTOR * run->trace->lock_count) {
        result_warn(result,
                    "script %s takes far more locks with its drawn values than its `locks` and "
                    "partition counts say, which are for variables equal to 1",
                    script->name);
    } else {
        facts->mean_locks = 0;
    }
    describe_plans(run, result);
    if (group->pool_size > 0) {
        warn_of_pooled_sleep(script, run->trace, result);
    }
}
