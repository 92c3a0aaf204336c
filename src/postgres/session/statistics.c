#include "postgres/session/statistics.h"

#include "postgres/cost/counter_costs.h"
#include "postgres/execute/backend.h"
#include "postgres/execute/targets.h"

#include <math.h>
#include <stdlib.h>

static const double COLLECTOR_INTERVAL_NS = 500e6;
static const double SHARED_INTERVAL_NS = 1e9;

static bool is_shared(const Model *model)
{
    return model->mechanisms[MECHANISM_TABLE_STATS] == STATS_SHARED;
}

void stats_work_init(StatsWork *work, const Model *model)
{
    *work = (StatsWork){
        .model = model,
        .entries = stats_entries_new((StatsVariant)model->mechanisms[MECHANISM_TABLE_STATS],
                                     model_variant_setup(model)),
        .count = 1,
        .interval_ns = is_shared(model) ? SHARED_INTERVAL_NS : COLLECTOR_INTERVAL_NS,
    };
    RESERVE(work->after, work->capacity, 1);
}

void stats_work_free(StatsWork *work)
{
    stats_entries_free(work->entries);
    free(work->after);
}

static void charge_entries(StatsWork *work, int32_t before, int32_t added, Ledger *ledger)
{
    const int32_t end = before + added;
    RESERVE(work->after, work->capacity, end + 1);
    for (; work->count <= end; work->count++) {
        work->after[work->count] = work->after[work->count - 1];
        (void)stats_entries_touch(work->entries, (uint32_t)work->count, &work->after[work->count]);
    }
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        const int64_t done = work->after[end].of[counter] - work->after[before].of[counter];
        if (done > 0) {
            ledger_charge(ledger, PHASE_STATISTICS, counter_cost(counter), (double)done);
        }
    }
    ledger_charge(ledger, PHASE_STATISTICS, counter_cost(COUNTER_STATS_FLUSHED), added);
}

void pending_stats_init(PendingStats *pending, const UsedTables *used)
{
    *pending = (PendingStats){
        .used = used, .tables = NEW(PendingTable, used->count), .next_flush_ns = NAN};
}

void pending_stats_free(PendingStats *pending)
{
    pending_stats_flush(pending);
    free(pending->tables);
    *pending = (PendingStats){0};
}

void pending_stats_copy(PendingStats *copy, const PendingStats *pending, const Model *model)
{
    *copy = *pending;
    copy->tables = NEW(PendingTable, pending->used->count);
    for (int32_t i = 0; i < pending->used->count; i++) {
        const int32_t leaves = model->scenario->schema.tables[pending->used->tables[i]].leaf_count;
        copy->tables[i] = (PendingTable){leaf_marks_copy(&pending->tables[i].entered, leaves),
                                         leaf_marks_copy(&pending->tables[i].counted, leaves)};
    }
}

void pending_stats_resemble(PendingStats *pending, const PendingStats *other, const Model *model)
{
    for (int32_t i = 0; i < pending->used->count; i++) {
        const int32_t leaves = model->scenario->schema.tables[pending->used->tables[i]].leaf_count;
        if (other->tables[i].entered.count == leaves) {
            pending->tables[i].entered.count = leaves;
            pending->entries += leaves;
        }
        if (other->tables[i].counted.count == leaves) {
            pending->tables[i].counted.count = leaves;
        }
    }
}

void pending_stats_flush(PendingStats *pending)
{
    for (int32_t i = 0; i < pending->used->count; i++) {
        leaf_marks_clear(&pending->tables[i].entered);
        leaf_marks_clear(&pending->tables[i].counted);
    }
    pending->entries = 0;
}

static const LeafSet *opened_leaves(const Model *model, const TableUse *use, bool planned)
{
    if (planned || use->scan == NULL || !use->has_children) {
        return use->opened;
    }
    return use->scan->scan->is_target ? modify_targets(model, use->scan) : &use->scan->started;
}

/* The leaf, and the index by which it is scanned. */
static int32_t used_relations(const Execution *execution, const TableUse *use)
{
    for (int32_t i = 0; use->scan != NULL && i < execution->plan->node_count; i++) {
        const PlanNode *node = execution->plan->nodes[i];
        const bool reads_index = node->kind == PLAN_INDEX_SCAN ||
                                 node->kind == PLAN_INDEX_ONLY_SCAN ||
                                 node->kind == PLAN_BITMAP_INDEX_SCAN;
        if (reads_index && node->scan == use->scan->scan) {
            return 2;
        }
    }
    return 1;
}

void pending_stats_count(PendingStats *pending, StatsWork *work, const TableUseWalk *walk,
                         Ledger *ledger)
{
    const TableUse *use = &walk->use;
    const bool shared = is_shared(work->model);
    const bool planned = walk->call->source != PLAN_REUSED;
    const bool is_run = walk->execution == call_execution(walk->call);
    const int32_t leaves = use->entry->table->leaf_count;
    PendingTable *table = &pending->tables[pending->used->position_of[use->entry->table_number]];
    int32_t counted = is_run ? leaf_marks_add(&table->counted, use->touched, leaves) : 0;
    counted *= counted > 0 ? used_relations(walk->execution, use) : 1;
    /* The collector's entries are made when a relation is opened, shared ones when it counts. */
    int32_t entered = counted;
    if (!shared) {
        const LeafSet *opened = opened_leaves(work->model, use, planned);
        entered = leaf_marks_add(&table->entered, opened, leaves);
        if (entered > 0) {
            entered *= planned || use->scan == NULL ? 1 + table_use_index_count(use, opened)
                                                    : used_relations(walk->execution, use);
        }
    }
    if (entered > 0) {
        charge_entries(work, pending->entries, entered, ledger);
        pending->entries += entered;
    }
    if (counted > 0) {
        ledger_charge(ledger, PHASE_STATISTICS, shared ? COST_STATS_SHARE : COST_STATS_SEND,
                      counted);
    }
}
