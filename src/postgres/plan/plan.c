#include "postgres/plan/plan.h"

#include "base/hash.h"
#include "bind/stored_value.h"
#include "postgres/cost/costs.h"
#include "postgres/plan/finish.h"
#include "postgres/plan/run.h"
#include "postgres/plan/tree/block_plan.h"
#include "postgres/plan/writes.h"
#include "postgres/rewrite/rewrite.h"
#include "structures/dynahash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Once its remembered plans have taken this many nodes, a planner remembers no more. */
    MOST_KEPT_NODES = 200000,
    /* Sizes that agree in this many leading bits count as the same. */
    LEAF_BITS = 6,
    ROW_BITS = 4,
};

/* Plans whose estimates are within a tenth change places when reads cost so much more or less. */
static const double RIVAL_PAGE_FACTORS[] = {0.9, 1.1};

/* The latest execution with one kind of plan. */
typedef struct {
    Execution execution;
    int32_t run_capacity;
    int32_t write_capacity;
    Arena passing; /* of a plan that is not remembered */
} ExecutionSlot;

struct Planner {
    const Scenario *scenario;
    const Catalog *catalog;
    const Statement *statement;
    double matched_rows;
    Server server;
    Arena arena;
    const Block *block;
    TableScanList scans;
    Scanner **scanners;
    ExprList sizes; /* the LIMITs, OFFSETs and functions whose values a custom plan depends on */
    Dynahash *custom_plans; /* by signature */
    int64_t kept_nodes;
    ExecutionSlot slots[2]; /* custom, generic */
};

static PlanContext context_of(const Planner *planner, const Bindings *bindings, bool generic)
{
    return (PlanContext){.catalog = planner->catalog,
                         .mechanisms = planner->scenario->mechanisms,
                         .server = &planner->server,
                         .bindings = bindings,
                         .generic = generic};
}

static void note_size(Planner *planner, const Expr *size)
{
    if (size != NULL && size->has_parameters && !size->has_columns) {
        expr_list_add(&planner->arena, &planner->sizes, size);
    }
}

Planner *planner_new(const Scenario *scenario, const Catalog *catalog, const Statement *statement,
                     double matched_rows)
{
    Planner *planner = NEW(Planner, 1);
    *planner = (Planner){.scenario = scenario,
                         .catalog = catalog,
                         .statement = statement,
                         .matched_rows = matched_rows,
                         .server = scenario_server_for(scenario, statement),
                         .custom_plans = dynahash_new(4, sizeof(Plan *), false)};
    Arena *arena = &planner->arena;
    planner->block = rewrite_query(arena, scenario->mechanisms, statement->query, &planner->scans);
    planner->scanners = ARENA_NEW(arena, Scanner *, planner->scans.count);
    const Bindings unbound = {.now_s = scenario->schema.now_s, .scratch = arena};
    PlanContext context = context_of(planner, &unbound, false);
    context.arena = arena;
    for (int32_t i = 0; i < planner->scans.count; i++) {
        planner->scanners[i] = scanner_new(&context, planner->scans.items[i]);
    }
    for (int32_t i = 0; i < statement->query_count; i++) {
        note_size(planner, statement->queries[i]->limit);
        note_size(planner, statement->queries[i]->offset);
    }
    for (int32_t i = 0; i < statement->entry_count; i++) {
        note_size(planner, statement->entries[i]->function);
    }
    for (int32_t i = 0; i < LENGTH_OF(planner->slots); i++) {
        planner->slots[i].execution.scans = ARENA_NEW(arena, ScanLeaves, planner->scans.count);
        planner->slots[i].execution.scan_count = planner->scans.count;
    }
    return planner;
}

static void slot_free(ExecutionSlot *slot)
{
    for (int32_t i = 0; i < slot->execution.scan_count; i++) {
        scan_leaves_free(&slot->execution.scans[i]);
    }
    for (int32_t i = 0; i < slot->write_capacity; i++) {
        write_free(&slot->execution.writes[i]);
    }
    free(slot->execution.writes);
    free(slot->execution.runs);
    arena_free(&slot->passing);
}

void planner_free(Planner *planner)
{
    if (planner == NULL) {
        return;
    }
    for (int32_t i = 0; i < LENGTH_OF(planner->slots); i++) {
        slot_free(&planner->slots[i]);
    }
    for (int32_t i = 0; i < planner->scans.count; i++) {
        scanner_free(planner->scanners[i]);
    }
    dynahash_free(planner->custom_plans);
    arena_free(&planner->arena);
    free(planner);
}

const Server *planner_settings(const Planner *planner)
{
    return &planner->server;
}

static Datum inserted_value(const Execution *execution, const Bindings *bindings,
                            const Expr *column)
{
    const Statement *statement = execution->plan->statement;
    for (int32_t i = 0; i < statement->query_count; i++) {
        const Query *query = statement->queries[i];
        const WriteAction *insert =
            query->target == column->entry ? query_action(query, COMMAND_INSERT) : NULL;
        for (int32_t j = 0; insert != NULL && j < insert->assignment_count; j++) {
            if (insert->assignments[j].column == column->column) {
                return expr_evaluate_stored(insert->assignments[j].value, bindings,
                                            column->entry->table, column->column);
            }
        }
    }
    return (Datum){.kind = DATUM_UNKNOWN};
}

static Datum read_row(const Bindings *bindings, const Expr *column)
{
    const Execution *execution = bindings->rows;
    for (int32_t i = 0; column->column >= 0 && i < execution->scan_count; i++) {
        const ScanLeaves *leaves = &execution->scans[i];
        if (leaves->scan != NULL && leaves->scan->entry == column->entry &&
            leaves->found.size > 0) {
            return scan_found_value(leaves, bindings, column->column);
        }
    }
    if (column->entry->role >= ROLE_INSERT && execution->plan != NULL) {
        const Datum inserted = inserted_value(execution, bindings, column);
        if (inserted.kind != DATUM_UNKNOWN) {
            return inserted;
        }
    }
    return (Datum){.kind = DATUM_UNKNOWN};
}

static uint64_t survey(Planner *planner, const PlanContext *context, Execution *execution)
{
    uint64_t signature = 1;
    for (int32_t i = 0; i < execution->scan_count; i++) {
        scan_survey(planner->scanners[i], context, &execution->scans[i]);
        signature = hash_mix(signature, execution->scans[i].signature);
    }
    for (int32_t i = 0; i < planner->sizes.count; i++) {
        const Expr *size = planner->sizes.items[i];
        const double value = size->returns_set ? array_length(size, context->bindings)
                                               : limit_value(size, context->bindings);
        signature = hash_mix(signature, leading_bits(value, ROW_BITS));
    }
    return signature;
}

static const Plan *make_plan(Planner *planner, PlanContext context, Arena *arena)
{
    context.arena = arena;
    Planning planning = {.context = &context,
                         .scanners = planner->scanners,
                         .leaves = planner->slots[context.generic].execution.scans};
    const Plan *plan =
        plan_make(&planning, planner->statement, planner->block, planner->scans.count);
    planner->kept_nodes += arena == &planner->arena ? planning.node_count : 0;
    return plan;
}

static const Plan *custom_plan(Planner *planner, const PlanContext *context, ExecutionSlot *slot)
{
    Counters uncounted;
    memset(&uncounted, 0, sizeof uncounted);
    const uint64_t signature = survey(planner, context, &slot->execution);
    const Plan **known = dynahash_find(planner->custom_plans, signature, &uncounted);
    if (known != NULL) {
        return *known;
    }
    if (planner->kept_nodes > MOST_KEPT_NODES) {
        slot->execution.plan = NULL;
        arena_free(&slot->passing);
        return make_plan(planner, *context, &slot->passing);
    }
    bool is_new = false;
    known = dynahash_enter(planner->custom_plans, signature, &is_new, &uncounted);
    *known = make_plan(planner, *context, &planner->arena);
    return *known;
}

static uint64_t shape_of(const Execution *execution)
{
    uint64_t shape = hash_mix(1, (uint64_t)execution->range_entries);
    for (int32_t i = 0; i < execution->scan_count; i++) {
        const ScanLeaves *leaves = &execution->scans[i];
        shape = hash_mix(shape, leading_bits(leaves->started.size, LEAF_BITS) << 32U |
                                    leading_bits(leaves->scanned.size, LEAF_BITS));
    }
    for (int32_t i = 0; i < execution->plan->node_count; i++) {
        const PlanNode *node = execution->plan->nodes[i];
        const NodeRun *run = &execution->runs[i];
        shape = hash_mix(shape, leading_bits(run->rows_read + run->rows, ROW_BITS) << 32U |
                                    (uint64_t)(uint16_t)node->index << 8U | node->kind);
    }
    for (int32_t i = 0; i < execution->write_count; i++) {
        const Write *write = &execution->writes[i];
        shape = hash_mix(shape, leading_bits(write->routed.size, LEAF_BITS) << 32U |
                                    leading_bits(write->changed.size, LEAF_BITS));
    }
    return shape;
}

static void forget_rows(Execution *execution)
{
    for (int32_t i = 0; i < execution->scan_count; i++) {
        ScanLeaves *leaves = &execution->scans[i];
        leaf_set_clear(&leaves->started);
        leaf_set_clear(&leaves->scanned);
        leaf_set_clear(&leaves->found);
        leaves->found_rows = 0;
    }
}

static void run_plan(const Planner *planner, const PlanContext *context, ExecutionSlot *slot,
                     const Plan *plan)
{
    Execution *execution = &slot->execution;
    execution->plan = plan;
    execution->range_entries = plan->range_entries;
    RESERVE(execution->runs, slot->run_capacity, plan->node_count);
    plan_run(&(PlanRun){context, planner->scanners, execution, planner->matched_rows});
    execution->write_count = 0;
    for (int32_t i = 0; i < plan->node_count; i++) {
        if (plan->nodes[i]->kind == PLAN_MODIFY_TABLE) {
            RESERVE(execution->writes, slot->write_capacity, execution->write_count + 1);
            write_describe(execution, plan->nodes[i], &execution->writes[execution->write_count++]);
        }
    }
    execution->shape = shape_of(execution);
}

const Execution *planner_execute(Planner *planner, const Bindings *bindings, bool generic)
{
    ExecutionSlot *slot = &planner->slots[generic];
    Execution *execution = &slot->execution;
    execution->bindings = *bindings;
    execution->bindings.read_row = read_row;
    execution->bindings.rows = execution;
    const PlanContext context = context_of(planner, &execution->bindings, generic);
    const Plan *plan = execution->plan;
    forget_rows(execution);
    if (!generic) {
        plan = custom_plan(planner, &context, slot);
    } else if (plan == NULL) {
        (void)survey(planner, &context, execution);
        plan = make_plan(planner, context, &planner->arena);
    }
    run_plan(planner, &context, slot, plan);
    return execution;
}

/* Rough, as only the ratio of two plans' times is wanted. */
static double execution_ns(const Execution *execution, const Prices *prices)
{
    const double *price = prices->of;
    double ns = price[COST_CLIENT_STATEMENT] + price[COST_ROUND_TRIP] + price[COST_TRANSACTION] +
                price[COST_EXECUTE_STATEMENT];
    for (int32_t i = 0; i < execution->scan_count && !execution->plan->generic; i++) {
        ns += price[COST_PLAN_QUERY] + execution->scans[i].planned.size *
                                           (price[COST_OPEN_RELATION] + price[COST_PLAN_SCAN]);
    }
    for (int32_t i = 0; i < execution->plan->node_count; i++) {
        const PlanNode *node = execution->plan->nodes[i];
        const NodeRun *run = &execution->runs[i];
        double row_ns = node->group >= 0 ? price[COST_FETCH_ROW] : price[COST_UPPER_ROW];
        row_ns = node->kind == PLAN_SEQ_SCAN ? price[COST_SCAN_ROW] + price[COST_TEST_ROW] : row_ns;
        ns += run->rows_read * row_ns + run->probes * price[COST_INDEX_PROBE];
    }
    return ns;
}

double planner_rival_factor(Planner *planner, bool generic)
{
    ExecutionSlot *slot = &planner->slots[generic];
    const Plan *chosen = slot->execution.plan;
    if (chosen == NULL) {
        return 1;
    }
    const Prices prices = prices_for(planner->scenario, &planner->scenario->machine);
    const double chosen_ns = execution_ns(&slot->execution, &prices);
    const PlanContext context = context_of(planner, &slot->execution.bindings, generic);
    double farthest = 1;
    Arena arena = {0};
    for (int32_t i = 0; i < LENGTH_OF(RIVAL_PAGE_FACTORS); i++) {
        Server server = planner->server;
        PlanContext shifted = context;
        server.random_page_cost *= RIVAL_PAGE_FACTORS[i];
        shifted.server = &server;
        forget_rows(&slot->execution);
        run_plan(planner, &context, slot, make_plan(planner, shifted, &arena));
        const double factor = execution_ns(&slot->execution, &prices) / chosen_ns;
        farthest = fabs(log(factor)) > fabs(log(farthest)) ? factor : farthest;
    }
    forget_rows(&slot->execution);
    run_plan(planner, &context, slot, chosen);
    arena_free(&arena);
    return farthest;
}
