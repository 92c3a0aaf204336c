#include "postgres/execute/query.h"

#include "postgres/execute/executor.h"
#include "postgres/execute/heap.h"
#include "postgres/execute/operators.h"
#include "postgres/execute/planner.h"
#include "postgres/execute/table_locks.h"
#include "postgres/execute/toast.h"
#include "sql/scan.h"

#include <math.h>

/* Where a view's own query names the view, expanding it locks it for reading too. */
static void lock_changed_view(Backend *backend, const Query *query)
{
    const Model *model = backend->model;
    if (query->instead_of != NULL && query->instead_action->command != COMMAND_INSERT &&
        model->mechanisms[MECHANISM_VIEW_READ_LOCK] != 0) {
        lock_acquire(backend, catalog_view(model->catalog, query->instead_of->view),
                     LOCK_ACCESS_SHARE);
    }
}

/* Where the plan cache chooses the modes, the entry for EXCLUDED counts as read. */
static void lock_excluded(Backend *backend, const Call *call, const Query *query)
{
    if (query->on_conflict == CONFLICT_DO_UPDATE && call->source != PLANNED_ONCE &&
        backend->model->mechanisms[MECHANISM_EXECUTOR_LOCKS] == EXECUTOR_LOCKS_OWN) {
        lock_partition(backend, query->target, query->target->partition, LOCK_ACCESS_SHARE);
    }
}

/* A plan cache that chooses its own modes takes a view to be only read, unless the view itself
 * is the target. */
static void lock_view(Backend *backend, const Call *call, const RangeEntry *entry)
{
    const RelationId view = catalog_view(backend->model->catalog, entry->view);
    const bool is_read = call->source != PLANNED_ONCE &&
                         entry != call->statement->query->instead_of &&
                         backend->model->mechanisms[MECHANISM_EXECUTOR_LOCKS] == EXECUTOR_LOCKS_OWN;
    if (call->parses || !is_read) {
        lock_acquire(backend, view, lock_mode_of(entry));
    }
    if (is_read) {
        lock_acquire(backend, view, LOCK_ACCESS_SHARE);
    }
}

/* The rewriter and the plan cache lock the same relations as the parser does. */
static void parse(Backend *backend, const Call *call)
{
    const Statement *statement = call->statement;
    double relations = 0;
    backend_enter(backend, PHASE_PARSE);
    for (int32_t i = 0; i < statement->entry_count; i++) {
        const RangeEntry *entry = statement->entries[i];
        if (entry->kind == ENTRY_TABLE) {
            lock_partition(backend, entry,
                           call->leaf != NO_LEAF ? entry->table->leaves[call->leaf]
                                                 : entry->partition,
                           lock_mode_of(entry));
            relations++;
        } else if (entry->kind == ENTRY_SUBQUERY && entry->view != NO_VIEW) {
            lock_view(backend, call, entry);
            relations++;
        } else if (entry->kind == ENTRY_FUNCTION && entry->sequence != NO_SEQUENCE) {
            lock_acquire(backend, catalog_sequence(backend->model->catalog, entry->sequence),
                         LOCK_ACCESS_SHARE);
            relations++;
        }
    }
    for (int32_t i = 0; i < statement->query_count; i++) {
        lock_changed_view(backend, statement->queries[i]);
        lock_excluded(backend, call, statement->queries[i]);
    }
    if (call->parses) {
        charge(backend, COST_PARSE_STATEMENT, 1);
        charge(backend, COST_PARSE_TABLE, relations);
        charge(backend, COST_PARSE_NODE, statement->node_count);
    }
}

/* COPY reads or writes a table without the planner, unless it is given a query. */
static bool needs_planner(const Statement *statement)
{
    if (!statement->is_copy) {
        return true;
    }
    SqlPiece piece = sql_scan(statement->sql);
    while (piece.kind == PIECE_SPACE || sql_piece_is(&piece, "copy")) {
        piece = sql_scan(piece.end);
    }
    return *piece.start == '(';
}

static void get_plan(Backend *backend, const Call *call)
{
    backend_enter(backend, PHASE_PLAN);
    if (!needs_planner(call->statement)) {
        return;
    }
    if (call->source == PLAN_REUSED) {
        executor_lock_plan(backend, call->generic);
        return;
    }
    if (call_builds_generic(call)) {
        planner_run(backend, call->generic);
    }
    if (call->source != PLANNED_GENERIC) {
        planner_run(backend, call->custom);
    }
    charge(backend, COST_PLAN_REPLAN, call->source != PLANNED_ONCE);
    work_touch(&backend->work, PHASE_PLAN, ACCESS_RESIDENT, RESIDENT_PLANNER_LINES, RESIDENT_BYTES);
}

static bool has_executor(const Call *call)
{
    return call_is_query(call) && (call->nested == NULL || call->nested->plans != PLANS_NEEDLESS);
}

static void count_entry(Backend *backend, const Call *call)
{
    const NestedStatement *nested = call->nested;
    const bool is_key = nested->kind == NESTED_KEY_CHECK || nested->kind == NESTED_KEY_ACTION;
    backend_enter(backend, PHASE_EXECUTE);
    if (call_is_query(call)) {
        charge(backend, COST_TRIGGER_CALL, is_key && !nested->reads_own_leaf);
        charge(backend, COST_NESTED_CALL, has_executor(call));
    } else {
        charge(backend, COST_TRIGGER_CALL, nested->kind == NESTED_TRIGGER);
        charge(backend, COST_ROUTINE_CALL, 1);
        charge(backend, COST_ROUTINE_STEP, call->statement->node_count);
    }
}

static void start_call(Backend *backend, const Call *call)
{
    backend->call = call;
    if (call->nested != NULL) {
        count_entry(backend, call);
    }
    if (has_executor(call)) {
        parse(backend, call);
        get_plan(backend, call);
        backend_enter(backend, PHASE_EXECUTE);
        executor_run(backend, call_execution(call));
    } else if (call_is_query(call)) {
        operators_run(backend, call_execution(call));
    }
}

static void end_call(Backend *backend, const Call *call)
{
    backend_enter(backend, PHASE_EXECUTE);
    if (has_executor(call)) {
        executor_end(backend, call_execution(call));
        heap_release(backend, call->source == PLAN_REUSED);
    }
}

static void book_counters(Backend *backend)
{
    backend_enter(backend, PHASE_EXECUTE);
    backend_book(backend, PHASE_LOCK, &backend->lock_counters);
}

/* The first unit of each kind is priced with its code out of the CPU's nearest caches. Batches of
 * inserts with a foreign key or a trigger show that a run straight after takes half as long. */
static void discount_warm_code(Work *work)
{
    for (Cost cost = 0; cost < COST_LOCAL_LOCK; cost++) {
        work->spared[cost] = fmin(1, work->phases[PHASE_EXECUTE].count[cost]) / 2;
    }
}

/* Later runs find their locks held and their code and metadata in the CPU's caches. */
static void repeat_call(Backend *backend, const Call *call)
{
    book_counters(backend);
    Work sum = backend->work;
    backend->work = (Work){0};
    backend->heap = (HeapUse){0};
    start_call(backend, call);
    end_call(backend, call);
    book_counters(backend);
    for (Access access = 0; access < ACCESS_COUNT; access++) {
        for (Phase phase = 0; access != ACCESS_DATA && phase < PHASE_COUNT; phase++) {
            backend->work.phases[phase].lines[access] = 0;
            backend->work.line_bytes[access] = 0;
        }
    }
    discount_warm_code(&backend->work);
    work_add(&sum, &backend->work, call->times - 1);
    backend->work = sum;
}

static const Call *after_subtree(const Call *call)
{
    const Call *next = call->next;
    while (next != NULL && next->depth > call->depth) {
        next = next->next;
    }
    return next;
}

static bool checks_key(const Call *call, const ForeignKey *key)
{
    bool checks = false;
    for (const Call *inner = call->next; !checks && inner != NULL && inner->depth > call->depth;
         inner = after_subtree(inner)) {
        checks = inner->nested->kind == NESTED_KEY_CHECK && inner->nested->owner == key->name;
    }
    return checks;
}

/* A key's trigger opens the referenced table before it sees that a new row's key is NULL. */
static void open_unchecked_references(Backend *backend, const Call *call)
{
    const Execution *execution = call_execution(call);
    for (int32_t i = 0; i < execution->write_count; i++) {
        const Write *write = &execution->writes[i];
        const RangeEntry *target = write->node->query->target;
        for (int32_t j = 0; write->inserted_rows > 0 && j < target->table->foreign_key_count; j++) {
            const ForeignKey *key = &target->table->foreign_keys[j];
            const Partition *owner = &target->table->partitions[key->partition];
            const bool fires =
                key->partition == 0 || leaf_set_count_below(&write->routed, owner->end_leaf) >
                                           leaf_set_count_below(&write->routed, owner->first_leaf);
            if (fires && !checks_key(call, key)) {
                const RelationId referenced = catalog_partition(
                    backend->model->catalog, key->referenced_table, key->referenced_partition);
                lock_acquire(backend, referenced, LOCK_ROW_SHARE);
                lock_release(backend, referenced, LOCK_ROW_SHARE);
            }
        }
    }
}

static void run_call(Backend *backend, const Call *call);

/* Each statement has memory of its own, which it frees before the one around it goes on. */
static void run_nested(Backend *backend, const Call *call)
{
    const HeapUse outer = backend->heap;
    backend->heap = (HeapUse){0};
    run_call(backend, call);
    if (call->times > 1) {
        repeat_call(backend, call);
    }
    backend->nested_heap_bytes = fmax(backend->nested_heap_bytes,
                                      backend->heap.planner_bytes + backend->heap.executor_bytes);
    backend->heap = outer;
}

static void run_call(Backend *backend, const Call *call)
{
    start_call(backend, call);
    for (const Call *inner = call->next; inner != NULL && inner->depth > call->depth;
         inner = after_subtree(inner)) {
        if (inner->is_deferred && !backend->is_committing) {
            RESERVE(backend->deferred, backend->deferred_capacity, backend->deferred_count + 1);
            backend->deferred[backend->deferred_count++] = inner;
        } else {
            run_nested(backend, inner);
        }
    }
    if (has_executor(call)) {
        open_unchecked_references(backend, call);
    }
    end_call(backend, call);
}

static bool is_formatted(SqlType type)
{
    return type.is_array || type.kind == TYPE_JSONB ||
           (type.kind >= TYPE_NUMERIC && type.kind <= TYPE_INTERVAL);
}

static void send_rows(Backend *backend, const Execution *execution)
{
    const ExprList outputs = execution->plan->statement->query->outputs;
    const double rows = execution->runs[execution->plan->root->id].rows;
    charge(backend, COST_DESCRIBE_COLUMN, outputs.count);
    charge(backend, COST_SEND_ROW, rows);
    charge(backend, COST_SEND_VALUE, outputs.count * rows);
    for (int32_t i = 0; i < outputs.count; i++) {
        charge(backend, COST_SEND_BYTE, rows * value_bytes(outputs.items[i], GUESSED_VALUE_BYTES));
        charge(backend, COST_FORMAT_VALUE, is_formatted(outputs.items[i]->type) ? rows : 0);
    }
}

void query_execute(Backend *backend, const Call *call, Protocol protocol)
{
    backend->nested_heap_bytes = 0;
    run_call(backend, call);
    backend->heap.executor_bytes += backend->nested_heap_bytes;
    backend_enter(backend, PHASE_PROTOCOL);
    if (call->statement->returns_rows) {
        send_rows(backend, call_execution(call));
    }
    charge(backend, COST_BIND_PARAMETER,
           protocol != PROTOCOL_SIMPLE ? call->statement->parameter_count : 0);
}

void query_run_deferred(Backend *backend, bool commits)
{
    backend->is_committing = true;
    for (int32_t i = 0; commits && i < backend->deferred_count; i++) {
        run_nested(backend, backend->deferred[i]);
    }
    backend->is_committing = false;
    backend->deferred_count = 0;
}
