#include "postgres/plan/scan/leaf_run.h"

#include "postgres/cost/footprints.h"
#include "postgres/plan/scan/index_search.h"

#include <math.h>

/* Of one whole search of an index in one leaf. */
typedef struct {
    double entries;
    double rows; /* whose addresses it gives */
    double probes;
    double correlation;
    ValueSpan arrived; /* where in the leaf those rows lie, if the filters leave fewer */
} IndexReading;

static IndexReading read_index(const PlanNode *node, const LeafVisit *visit)
{
    const RelationView *view = &visit->leaf.view;
    const Index *index = &view->entry->table->indexes[node->index];
    const Expr *predicate = index_predicate(view->entry, node->index);
    const double held =
        view->class->rows *
        (predicate != NULL ? real_share(&visit->leaf, clause_terms(&predicate), NULL) : 1);
    IndexMatch match;
    index_match(view->context, view->entry, node->index, node->conditions, &match);
    IndexReading reading = {.probes = 1, .rows = visit->rows, .arrived = visit->arrived};
    if (!visit->is_stated && (node->filters.count > 0 || node->kind == PLAN_BITMAP_INDEX_SCAN)) {
        reading.rows = held * real_share(&visit->leaf, node->conditions, &reading.arrived);
    }
    reading.entries = reading.rows;
    if (index->method == INDEX_BTREE) {
        const BtreeDescent descent =
            btree_descent(view, &match, view->class->index_sizes[node->index].pages);
        reading.probes = descent.descents;
        if (descent.bound_count < match.count) {
            reading.entries =
                held *
                real_share(&visit->leaf, index_match_clauses(&match, descent.bound_count), NULL);
        }
    }
    for (int32_t i = 0; index->method != INDEX_BTREE && i < match.count; i++) {
        reading.probes *= match.conditions[i].values;
    }
    if (reading.rows > 1 || index->method == INDEX_BRIN) {
        reading.correlation = fabs(index_part_statistics(view, node->index, 0).values.correlation);
    }
    if (index->method == INDEX_BRIN) {
        /* It names whole ranges of pages: those that hold the rows, one more at their ends,
         * and the last, which VACUUM does not summarize until it is full. */
        const double range_rows = view->class->rows / view->class->pages * BRIN_RANGE_PAGES;
        const double last_rows =
            fmod(view->class->rows, range_rows) * (1 - reading.arrived.to + reading.arrived.from);
        const double in_order = (reading.rows > 0 ? reading.rows + range_rows : 0) + last_rows;
        reading.entries = ceil(view->class->pages / BRIN_RANGE_PAGES);
        reading.rows = fmin(view->class->rows, reading.correlation > 0.5 ? in_order : INFINITY);
    }
    return reading;
}

static double heap_pages(const LeafClass *class, double rows, double correlation)
{
    if (rows <= 1) {
        return rows;
    }
    const double scattered = class->pages * -expm1(-rows / class->pages);
    const double in_order = 1 + (rows - 1) * class->pages / class->rows;
    return fmin(class->pages, scattered + correlation * correlation * (in_order - scattered));
}

/* The share of `range` that a scan in the order of arrival reads before it has enough rows. */
static double share_until_enough(const LeafVisit *visit, ValueSpan range, bool is_backward)
{
    if (visit->fraction >= 1 || range.to <= range.from) {
        return visit->fraction;
    }
    const ValueSpan span = visit->arrived;
    const double rejected = fmax(0, is_backward ? range.to - span.to : span.from - range.from);
    return fmin(1, (rejected + visit->fraction * (span.to - span.from)) / (range.to - range.from));
}

static bool follows_arrival(const PlanNode *node, double correlation)
{
    if (node->order.count == 0) {
        return correlation >= 1;
    }
    const int32_t column = subject_column(node->order.keys[0].expr);
    return column != NO_COLUMN && node->scan->entry->table->columns[column].order == VALUES_ASCEND;
}

static void run_sequential(const LeafVisit *visit, NodeRun *run)
{
    const LeafClass *class = visit->leaf.view.class;
    const double share = share_until_enough(visit, (ValueSpan){0, 1}, false);
    run->rows_read += visit->loops * fmax(visit->returned, share * class->rows);
    run->pages += visit->loops * ceil(share * class->pages);
}

static void run_index(const PlanNode *node, const LeafVisit *visit, NodeRun *run)
{
    const IndexReading reading = read_index(node, visit);
    const double share =
        follows_arrival(node, reading.correlation)
            ? share_until_enough(visit, reading.arrived,
                                 node->order.count > 0 && node->order.keys[0].descending)
            : visit->fraction;
    const double rows = fmax(visit->returned, share * reading.rows);
    run->probes += visit->loops * fmax(1, share * reading.probes);
    run->index_entries += visit->loops * fmax(rows, share * reading.entries);
    run->rows_read += visit->loops * rows;
    if (node->kind == PLAN_INDEX_SCAN) {
        run->pages += visit->loops * heap_pages(visit->leaf.view.class, rows, reading.correlation);
    }
}

/* A bitmap is built whole, however few of its rows are wanted. */
static IndexReading run_bitmap(const PlanNode *node, const LeafVisit *visit, NodeRun *runs)
{
    const double all_rows = visit->leaf.view.class->rows;
    IndexReading reading = {.rows = node->kind == PLAN_BITMAP_AND ? all_rows : 0};
    NodeRun *run = &runs[node->id];
    if (node->kind == PLAN_BITMAP_INDEX_SCAN && all_rows > 0) {
        reading = read_index(node, visit);
        run->probes += visit->loops * reading.probes;
        run->index_entries += visit->loops * reading.entries;
    }
    for (int32_t i = 0; i < node->child_count; i++) {
        const IndexReading part = run_bitmap(node->children[i], visit, runs);
        reading.rows = node->kind == PLAN_BITMAP_AND ? reading.rows * part.rows / fmax(1, all_rows)
                                                     : fmin(all_rows, reading.rows + part.rows);
        reading.correlation = fmax(reading.correlation, part.correlation);
    }
    run->loops += visit->loops;
    run->rows += visit->loops * reading.rows;
    return reading;
}

static void run_bitmap_heap(const PlanNode *node, const LeafVisit *visit, NodeRun *runs)
{
    const IndexReading reading = run_bitmap(node->children[0], visit, runs);
    const double named = visit->is_stated ? visit->rows : reading.rows;
    const double rows = fmax(visit->returned, visit->fraction * named);
    runs[node->id].rows_read += visit->loops * rows;
    runs[node->id].pages +=
        visit->loops * visit->fraction *
        heap_pages(visit->leaf.view.class, fmax(named, visit->rows), reading.correlation);
}

void visit_leaves(const PlanNode *node, const LeafVisit *visit, NodeRun *runs)
{
    NodeRun *run = &runs[node->id];
    run->loops += visit->loops;
    run->rows += visit->loops * visit->returned;
    if (node->kind == PLAN_SORT) {
        LeafVisit whole = *visit;
        whole.fraction = 1;
        whole.returned = visit->rows;
        run->rows_read += visit->loops * visit->rows;
        visit_leaves(node->children[0], &whole, runs);
    } else if (node->kind == PLAN_BITMAP_HEAP_SCAN) {
        run_bitmap_heap(node, visit, runs);
    } else if (node->kind == PLAN_SEQ_SCAN) {
        run_sequential(visit, run);
    } else if (visit->leaf.view.class->rows > 0) {
        run_index(node, visit, run);
    }
}
